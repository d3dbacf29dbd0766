//! Classifies bytes and finds words, 64 bytes at a time.

use wide::u8x16;

use crate::text::Span;

/// Picks some of 16 bytes.
pub trait Test: Fn(u8x16) -> u8x16 + Copy {}

impl<F: Fn(u8x16) -> u8x16 + Copy> Test for F {}

/// The spans of the runs of bytes other than spaces.
#[inline]
pub fn word_spans(text: &[u8]) -> Runs<'_, impl Test> {
    Runs::new(text, one_of(b" "))
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    word_spans(text).map(|word| &text[word.range()])
}

/// The first 64 bytes of some text. Bytes past its end count as spaces.
pub struct Block {
    /// In short text the lanes overlap, which is far quicker than copying it to pad it.
    lanes: [(u8x16, usize); 4],
    past_end: u64,
}

impl Block {
    #[inline(always)]
    pub fn new(text: &[u8]) -> Block {
        let lane = |at: usize| (u8x16::from_array(*text[at..].first_chunk().expect("a whole lane")), at);
        let lanes = match text.len() {
            64.. => return Block { lanes: [lane(0), lane(16), lane(32), lane(48)], past_end: 0 },
            length @ 16.. => [lane(0), lane(16.min(length - 16)), lane(32.min(length - 16)), lane(length - 16)],
            _ => [(u8x16::from_array(packed(text).to_le_bytes()), 0); 4],
        };
        Block { lanes, past_end: u64::MAX << text.len() }
    }

    /// A bit for each byte that `test` picks.
    #[inline(always)]
    pub fn mask(&self, test: impl Test) -> u64 {
        let [a, b, c, d] = self.lanes;
        let (a, b, c, d) = (picked(a, test), picked(b, test), picked(c, test), picked(d, test));
        if test(u8x16::splat(b' ')).any() { a | b | c | d | self.past_end } else { (a | b | c | d) & !self.past_end }
    }
}

#[inline(always)]
fn picked((lane, at): (u8x16, usize), test: impl Test) -> u64 {
    u64::from(test(lane).to_bitmask()) << at
}

/// Up to 16 bytes as one number, the first lowest.
#[inline(always)]
pub fn packed(text: &[u8]) -> u128 {
    let length = text.len();
    if let (Some(first), Some(last)) = (text.first_chunk(), text.last_chunk()) {
        let rest = u64::from_le_bytes(*last).unbounded_shr(8 * (16 - length as u32));
        u128::from(u64::from_le_bytes(*first)) | u128::from(rest) << 64
    } else if let (Some(first), Some(last)) = (text.first_chunk(), text.last_chunk()) {
        u128::from(u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (8 * (length - 4)))
    } else if length > 0 {
        let byte = |at: usize| u32::from(text[at]) << (8 * at);
        u128::from(byte(0) | byte(length / 2) | byte(length - 1))
    } else {
        0
    }
}

/// `a == b`, without the call that would take most of the time for a word or a cell.
#[inline(always)]
pub fn same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && if a.len() <= 16 { packed(a) == packed(b) } else { a == b }
}

/// A word or a cell 16 bytes at a time, padded with NULs.
#[inline(always)]
pub fn lanes(word: &[u8]) -> impl Iterator<Item = u8x16> {
    word.chunks(16).map(|chunk| u8x16::from_array(packed(chunk).to_le_bytes()))
}

/// Whether `test` picks any byte. It must not pick spaces.
#[inline(always)]
pub fn any(text: &[u8], test: impl Test) -> bool {
    if text.len() <= 16 {
        return test(u8x16::from_array(packed(text).to_le_bytes())).to_bitmask() & !(u32::MAX << text.len()) != 0;
    }
    let mut at = 0;
    while at < text.len() {
        if Block::new(&text[at..]).mask(test) != 0 {
            return true;
        }
        at += 64;
    }
    false
}

/// Where the first byte that `test` picks stands. In one line this is quicker than a call to `memchr`.
#[inline(always)]
pub fn first(text: &[u8], test: impl Test) -> Option<usize> {
    let mut at = 0;
    while at < text.len() {
        let found = Block::new(&text[at..]).mask(test);
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize);
        }
        at += 64;
    }
    None
}

/// How many bytes `test` picks.
#[inline(always)]
pub fn count(text: &[u8], test: impl Test) -> usize {
    let mut count = 0;
    for chunk in text.chunks(64) {
        let block = Block::new(chunk);
        count += (block.mask(test) & !block.past_end).count_ones() as usize;
    }
    count
}

/// For each block, its offset and a bit for each byte that `second` picks right after one that `first` picks.
#[inline(always)]
fn pairs(text: &[u8], first: impl Test, second: impl Test) -> impl Iterator<Item = (usize, u64)> {
    let mut carried = 0;
    text.chunks(64).map(Block::new).enumerate().map(move |(index, block)| {
        let firsts = block.mask(first);
        (
            64 * index,
            (firsts << 1 | std::mem::replace(&mut carried, firsts >> 63)) & block.mask(second) & !block.past_end,
        )
    })
}

#[inline(always)]
pub fn has_pair(text: &[u8], first: impl Test, second: impl Test) -> bool {
    pairs(text, first, second).any(|(_, found)| found != 0)
}

#[inline(always)]
pub fn count_pairs(text: &[u8], first: impl Test, second: impl Test) -> usize {
    pairs(text, first, second).map(|(_, found)| found.count_ones() as usize).sum()
}

/// Where the second byte of the last such pair stands.
#[inline(always)]
pub fn last_pair(text: &[u8], first: impl Test, second: impl Test) -> Option<usize> {
    pairs(text, first, second).filter_map(|(offset, found)| Some(offset + found.checked_ilog2()? as usize)).last()
}

/// Whether two spaces stand together.
#[inline(always)]
pub fn has_gap(text: &[u8]) -> bool {
    has_pair(text, one_of(b" "), one_of(b" "))
}

/// A test for any of `wanted`.
#[inline(always)]
pub fn one_of<const N: usize>(wanted: &[u8; N]) -> impl Test {
    #[inline(always)]
    move |bytes: u8x16| {
        let (mut any, mut at) = (u8x16::splat(0), 0);
        while at < N {
            (any, at) = (any | bytes.simd_eq(u8x16::splat(wanted[at])), at + 1);
        }
        any
    }
}

#[inline(always)]
pub fn digits(bytes: u8x16) -> u8x16 {
    between(bytes, b'0', b'9')
}

/// Each line with its offset, and without its LF.
#[inline]
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let (mut start, mut scanned, mut ends) = (0, 0, 0u64);
    std::iter::from_fn(move || {
        while ends == 0 && scanned < text.len() {
            ends = Block::new(&text[scanned..]).mask(one_of(b"\n"));
            scanned += 64;
        }
        let end = if ends == 0 { text.len() } else { scanned - 64 + ends.trailing_zeros() as usize };
        ends &= ends.wrapping_sub(1);
        let line = (start < text.len()).then(|| (start, &text[start..end]));
        start = end + 1;
        line
    })
}

#[inline(always)]
pub fn between(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    let above = bytes - u8x16::splat(low);
    above.min(u8x16::splat(high - low)).simd_eq(above)
}

/// The runs of bytes between separators. A space must be one.
pub struct Runs<'a, F> {
    text: &'a [u8],
    is_separator: F,
    block: usize,
    /// Where in this block runs start or end.
    edges: u64,
    in_run: bool,
}

impl<'a, F: Test> Runs<'a, F> {
    #[inline(always)]
    pub fn new(text: &'a [u8], is_separator: F) -> Self {
        let mut runs = Runs { text, is_separator, block: 0, edges: 0, in_run: false };
        runs.load();
        runs
    }

    #[inline(always)]
    fn load(&mut self) {
        let inside = !Block::new(&self.text[self.block..]).mask(self.is_separator);
        self.edges = inside ^ (inside << 1 | u64::from(self.in_run));
        self.in_run = inside >> 63 == 1;
    }

    #[inline(always)]
    fn edge(&mut self) -> Option<u32> {
        while self.edges == 0 {
            if self.block + 64 > self.text.len() {
                return None;
            }
            self.block += 64;
            self.load();
        }
        let edge = self.block as u32 + self.edges.trailing_zeros();
        self.edges &= self.edges - 1;
        Some(edge)
    }
}

impl<F: Test> Iterator for Runs<'_, F> {
    type Item = Span;

    #[inline(always)]
    fn next(&mut self) -> Option<Span> {
        Some(Span { start: self.edge()?, end: self.edge()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_match_plain_ones_at_every_length() {
        let mut random = fastrand::Rng::with_seed(2);
        for length in (0..200).cycle().take(2000) {
            let text: Vec<u8> = (0..length).map(|_| b"  abc\n1\0"[random.usize(..8)]).collect();
            let expected: Vec<_> = bstr::ByteSlice::lines(&text[..]).collect();
            assert_eq!(lines(&text).map(|(_, line)| line).collect::<Vec<_>>(), expected);
            let gaps = text.windows(2).filter(|pair| *pair == b"  ").count();
            assert_eq!(count_pairs(&text, one_of(b" "), one_of(b" ")), gaps);
            let last = text.windows(2).rposition(|pair| pair == b"1 ").map(|at| at + 1);
            assert_eq!(last_pair(&text, digits, one_of(b" ")), last);
            assert_eq!(any(&text, one_of(b"\0")), text.contains(&0));
            let mut other = text.clone();
            assert!(same(&text, &other));
            if length > 0 {
                other[random.usize(..length)] ^= 1;
                assert!(!same(&text, &other));
            }
        }
    }

    #[test]
    fn words_match_a_plain_split_at_every_length() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let text: Vec<u8> = (0..length).map(|_| b"  abc"[random.usize(..5)]).collect();
            let expected: Vec<_> = text.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).collect();
            assert_eq!(words(&text).collect::<Vec<_>>(), expected);
        }
    }
}
