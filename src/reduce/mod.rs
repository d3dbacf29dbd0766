//! Loss on request: profiles and the token budget.

pub mod budget;
pub mod health;
mod profile;

pub use self::profile::Profiler;
