//! Bytes, lines and words, with no knowledge of any device.

pub mod class;
pub mod duration;
pub mod lexer;
pub mod scan;
pub mod shape;
mod span;
pub mod squeeze;
pub mod width;
mod word_set;

use std::hash::{BuildHasher, Hash};

pub use self::span::Span;
pub use self::word_set::WordSet;

/// A hash that is the same in every run, so that output never depends on it.
#[inline]
pub fn hash(value: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(value)
}

/// Adds `more` to a running hash.
#[inline]
pub fn mix(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(23) ^ more).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline]
pub fn has_digit(text: &[u8]) -> bool {
    scan::any(text, scan::digits)
}

/// The value that most of `values` have and how many do, if any has a majority. Otherwise it is just one of them.
pub fn majority<'a>(values: impl Iterator<Item = &'a [u8]> + Clone) -> Option<(&'a [u8], usize)> {
    let (mut leader, mut lead) = (None, 0);
    for value in values.clone() {
        if lead == 0 {
            leader = Some(value);
        }
        lead += if leader.is_some_and(|leader| scan::same(leader, value)) { 1 } else { -1 };
    }
    leader.map(|leader| (leader, values.filter(|value| scan::same(leader, value)).count()))
}

/// Whether `text` opens a double quote that it does not close.
#[inline]
pub fn ends_in_quotes(text: &[u8]) -> bool {
    scan::count(text, scan::one_of(b"\"")) % 2 == 1
}

/// How many spaces `line` starts with.
#[inline]
pub fn indent(line: &[u8]) -> usize {
    line.iter().take_while(|&&byte| byte == b' ').count()
}
