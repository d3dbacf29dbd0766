//! Where a full window ends.

/// The length of the part of `held` to compact now, or `None` if it has no whole line.
pub fn best(held: &[u8]) -> Option<usize> {
    memchr::memrchr(b'\n', held).map(|newline| newline + 1)
}
