//! Tokens of o200k_base: a quick estimate for choices, and exact counts for caps and reports.

mod estimate;
mod o200k;
mod table;

pub use self::estimate::{estimate, sampled_estimate};
pub use self::o200k::{TokenCounter, count_tokens};
