//! The push interface that joins the stages, and the checks on what comes out.

mod candidates;
mod compactor;
mod gate;
mod queue;
#[cfg(test)]
mod tests;
pub mod verify;

pub use self::candidates::{Candidate, candidates};
pub use self::compactor::{Compacted, Compactor, compact};
pub use self::verify::verify;
