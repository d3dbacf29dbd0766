//! A cheap estimate of o200k tokens.
//!
//! It counts the pieces that the tokenizer's first pass cuts text into, plus a little for long
//! ones. It is wrong about rare words, but equally so before and after compaction, so the
//! difference between two estimates is far closer than either.

use crate::text::scan::{Block, between, digits, one_of};

/// How far back a byte's part in a piece can depend on others.
const CONTEXT_BYTES: usize = 11;

pub fn estimate(text: &[u8]) -> usize {
    let later = (64..text.len()).step_by(64 - CONTEXT_BYTES);
    count(text, 0) + later.map(|at| count(&text[at - CONTEXT_BYTES..], CONTEXT_BYTES)).sum::<usize>()
}

/// The same from evenly spread samples, where the text is long enough to have many.
pub fn sampled_estimate(text: &[u8]) -> usize {
    const SAMPLE_BYTES: usize = 64 + 2 * (64 - CONTEXT_BYTES);
    const SAMPLES: usize = 128;
    if text.len() < 4 * SAMPLES * SAMPLE_BYTES {
        return estimate(text);
    }
    let stride = text.len() / SAMPLES;
    // Each sample starts at another place in its stride, so that none falls in with the length of a line.
    let starts = (0..SAMPLES).map(|index| index * stride + index * index % (stride - SAMPLE_BYTES));
    starts.map(|start| estimate(&text[start..start + SAMPLE_BYTES])).sum::<usize>() * text.len()
        / (SAMPLES * SAMPLE_BYTES)
}

/// The bytes that stand `OFFSET` bytes into a run of `class`.
#[inline(always)]
fn at<const OFFSET: u32>(class: u64) -> u64 {
    (1..OFFSET + 1).fold(class, |run, distance| run & class << distance) & !(class << (OFFSET + 1))
}

/// The pieces that start in the first 64 bytes of `text`, after `skipped` bytes. Each mask has a bit for each byte.
#[inline(always)]
fn count(text: &[u8], skipped: usize) -> usize {
    let block = Block::new(text);
    let valid = !u64::MAX.unbounded_shl(text.len().min(64) as u32);
    let upper = block.mask(|bytes| between(bytes, b'A', b'Z'));
    let foreign = block.mask(|bytes| between(bytes, 0x80, 0xFF));
    let no_break = if foreign == 0 { 0 } else { block.mask(one_of(b"\xC2")) & block.mask(one_of(b"\xA0")) >> 1 };
    let no_break = no_break | no_break << 1;
    let lower = block.mask(|bytes| between(bytes, b'a', b'z')) | foreign & !no_break;
    let (letter, digit) = (upper | lower, block.mask(digits));
    let (space, newline) = (block.mask(one_of(b" \t")) & valid | no_break, block.mask(one_of(b"\n\r")));
    let mark = valid & !(letter | digit | space | newline);
    let joiner = block.mask(|bytes| between(bytes, b'-', b'/') | one_of(b"_")(bytes));

    let words = at::<0>(letter) | upper & lower << 1 | at::<3>(upper) | at::<10>(lower);
    let numbers = at::<0>(digit) | at::<3>(digit) | at::<6>(digit) | at::<9>(digit);
    let marks = at::<0>(mark) | at::<3>(mark) & !joiner;
    let pieces = words | numbers | marks | at::<1>(space) | at::<0>(newline) & !(mark << 1);
    let space_before_number = digit & space << 1;
    let mark_joins_word = lower & joiner << 1 & !(mark << 2) & !(space << 2);
    let spaces_join_newline = newline & space << 1 & space << 2;
    let counted = |mask: u64| (mask >> skipped).count_ones() as usize;
    counted(pieces & !(mark_joins_word | spaces_join_newline)) + counted(space_before_number)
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
