//! A cheap estimate of o200k tokens.
//!
//! It counts the pieces that the tokenizer's first pass cuts text into, plus a little for long
//! ones. It is wrong about rare words, but equally so before and after compaction, so the
//! difference between two estimates is far closer than either.

use wide::u8x16;

use crate::scan::{Block, between};

pub fn estimate(text: &[u8]) -> usize {
    let mut counter = Counter::default();
    text.chunks(64).map(|chunk| counter.count(chunk)).sum()
}

/// One class of bytes: a bit for each byte of this block, and of the block before.
#[derive(Clone, Copy, Default)]
struct Class {
    now: u64,
    before: u64,
}

impl Class {
    fn advance(&mut self, now: u64) -> Class {
        *self = Class { now, before: self.now };
        *self
    }

    /// The bytes that have this class `distance` bytes before them.
    fn back(self, distance: u32) -> u64 {
        self.now << distance | self.before >> (64 - distance)
    }

    /// The bytes that stand `offset` bytes into a run of this class.
    fn at(self, offset: u32) -> u64 {
        (1..=offset).fold(self.now, |run, distance| run & self.back(distance)) & !self.back(offset + 1)
    }
}

#[derive(Default)]
struct Counter {
    upper: Class,
    lower: Class,
    letter: Class,
    digit: Class,
    space: Class,
    newline: Class,
    mark: Class,
    joiner: Class,
}

impl Counter {
    #[inline]
    fn count(&mut self, chunk: &[u8]) -> usize {
        let block = Block::new(chunk);
        let valid = u64::MAX >> (64 - chunk.len());
        let is = |bytes: u8x16, byte: u8| bytes.simd_eq(u8x16::splat(byte));
        let upper = self.upper.advance(block.mask(|bytes| between(bytes, b'A', b'Z')));
        let lower = self.lower.advance(block.mask(|bytes| between(bytes, b'a', b'z') | between(bytes, 0x80, 0xFF)));
        let letter = self.letter.advance(upper.now | lower.now);
        let digit = self.digit.advance(block.mask(|bytes| between(bytes, b'0', b'9')));
        let space = self.space.advance(block.mask(|bytes| is(bytes, b' ') | is(bytes, b'\t')) & valid);
        let newline = self.newline.advance(block.mask(|bytes| is(bytes, b'\n') | is(bytes, b'\r')));
        let mark = self.mark.advance(valid & !(letter.now | digit.now | space.now | newline.now));
        let joiner = self.joiner.advance(block.mask(|bytes| between(bytes, b'-', b'/') | is(bytes, b'_')));

        let words = letter.at(0) | upper.now & lower.back(1) | upper.at(3) | lower.at(10);
        let numbers = digit.at(0) | digit.at(3) | digit.at(6) | digit.at(9);
        let marks = mark.at(0) | mark.at(3) & !joiner.now;
        let pieces = words | numbers | marks | space.at(1) | newline.at(0) & !mark.back(1);
        let space_before_number = digit.now & space.back(1);
        let mark_joins_word = lower.now & joiner.back(1) & !mark.back(2) & !space.back(2);
        let spaces_join_newline = newline.now & space.back(1) & space.back(2);
        let added = pieces.count_ones() + space_before_number.count_ones();
        added.saturating_sub((mark_joins_word | spaces_join_newline).count_ones()) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::estimate;

    #[test]
    fn padding_is_cheap_and_numbers_are_not() {
        assert_eq!(estimate(b"input errors\n"), 3);
        assert_eq!(estimate(b"input          errors\n"), 4);
        assert_eq!(estimate(b"errors: 0\n"), 5);
        assert_eq!(estimate(b"errors:1234567\n"), 6);
    }

    #[test]
    fn block_edges_change_nothing() {
        let line = b"Gi1/0/1   up  1000 Full-duplex, 48213 errors\n";
        assert_eq!(estimate(&line.repeat(64)), 64 * estimate(line));
    }
}
