//! Classifies bytes and finds words, 64 bytes at a time.

use wide::u8x16;

use crate::document::Span;

/// The spans of the runs of bytes other than spaces.
pub fn word_spans(text: &[u8]) -> Runs<'_, impl Fn(u8x16) -> u8x16> {
    Runs::new(text, |bytes| bytes.simd_eq(u8x16::splat(b' ')))
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    word_spans(text).map(|word| &text[word.range()])
}

/// The first 64 bytes of some text. Bytes past its end count as spaces.
pub struct Block([u8x16; 4]);

impl Block {
    #[inline]
    pub fn new(text: &[u8]) -> Block {
        let mut padded = [b' '; 64];
        let bytes: &[u8; 64] = match text.first_chunk() {
            Some(bytes) => bytes,
            None => {
                padded[..text.len()].copy_from_slice(text);
                &padded
            }
        };
        Block(std::array::from_fn(|lane| u8x16::from_array(bytes.as_chunks().0[lane])))
    }

    /// A bit for each byte that `test` picks.
    #[inline]
    pub fn mask(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        self.0
            .iter()
            .enumerate()
            .fold(0, |mask, (index, &lane)| mask | u64::from(test(lane).to_bitmask()) << (16 * index))
    }
}

#[inline]
pub fn between(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    bytes.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(bytes)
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
        let inside = !Block::new(&self.text[self.block..]).mask(&self.is_separator);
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
