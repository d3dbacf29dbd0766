//! What may be left out: zero error counters by default, and on request profiles and the token budget.

pub mod budget;
pub mod health;
mod profile;
mod zeros;

pub use self::profile::Profiler;
pub use self::zeros::drop_zero_errors;
