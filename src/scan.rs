//! Finds the words of a line, 64 bytes at a time.

use wide::u8x16;

use crate::document::Span;

/// The spans of the runs of bytes other than spaces.
pub fn word_spans(text: &[u8]) -> Runs<'_, impl Fn(u8x16) -> u8x16> {
    Runs::new(text, |bytes| bytes.simd_eq(u8x16::splat(b' ')))
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    word_spans(text).map(|word| &text[word.range()])
}

/// A bit for each of the first 64 bytes of `text` that `test` picks. Bytes past the end count as spaces.
#[inline]
pub fn mask(text: &[u8], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let mut padded = [b' '; 64];
    let block: &[u8; 64] = match text.first_chunk() {
        Some(block) => block,
        None => {
            padded[..text.len()].copy_from_slice(text);
            &padded
        }
    };
    let lanes = block.as_chunks().0.iter().map(|&lane| u64::from(test(u8x16::new(lane)).to_bitmask()));
    lanes.enumerate().fold(0, |mask, (index, lane)| mask | lane << (16 * index))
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

impl<'a, F: Fn(u8x16) -> u8x16> Runs<'a, F> {
    #[inline]
    pub fn new(text: &'a [u8], is_separator: F) -> Self {
        let mut runs = Runs { text, is_separator, block: 0, edges: 0, in_run: false };
        runs.load();
        runs
    }

    #[inline]
    fn load(&mut self) {
        let inside = !mask(&self.text[self.block..], &self.is_separator);
        self.edges = inside ^ (inside << 1 | u64::from(self.in_run));
        self.in_run = inside >> 63 == 1;
    }

    #[inline]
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

impl<F: Fn(u8x16) -> u8x16> Iterator for Runs<'_, F> {
    type Item = Span;

    #[inline]
    fn next(&mut self) -> Option<Span> {
        Some(Span { start: self.edge()?, end: self.edge()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
