//! The writing half of the pipeline: documents in, bytes out.

mod format;
mod gate;
mod people;
mod queue;

pub use format::{Candidate, Formatter, candidates};
pub use gate::Gate;
pub use people::ForPeople;
