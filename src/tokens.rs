//! A cheap estimate of o200k tokens.

pub fn estimate(text: &[u8]) -> usize {
    text.len().div_ceil(3)
}
