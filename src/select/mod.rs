//! What may be left out on request: profiles, queries and the token budget.

pub mod budget;
mod profile;
pub mod query;
mod selection;

pub use self::profile::Profiler;
pub use self::selection::{Selection, Shown, marker};
