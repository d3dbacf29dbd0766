//! A fixed list of words or phrases that is quick to search in any letter case.

/// It is built at compile time, so it costs nothing at start-up.
pub struct WordSet {
    words: &'static [&'static str],
    /// For each first letter, a bit for each length that some word has. Most searches end here.
    lengths: [u32; 32],
    /// For each first letter, a bit for each third letter, or all bits if some word is shorter.
    thirds: [u32; 32],
}

impl WordSet {
    pub const fn new(words: &'static [&'static str]) -> WordSet {
        let (mut lengths, mut thirds, mut at) = ([0; 32], [0; 32], 0);
        while at < words.len() {
            let word = words[at].as_bytes();
            lengths[word[0] as usize % 32] |= 1 << (word.len() % 32);
            thirds[word[0] as usize % 32] |= if word.len() < 3 { u32::MAX } else { 1 << (word[2] % 32) };
            at += 1;
        }
        WordSet { words, lengths, thirds }
    }

    #[inline]
    pub fn contains(&self, word: &[u8]) -> bool {
        let Some(&first) = word.first() else { return false };
        self.lengths[usize::from(first) % 32] >> (word.len() % 32) & 1 == 1
            && self.iter().any(|known| known.eq_ignore_ascii_case(word))
    }

    /// Whether `text` starts with one of the words.
    #[inline]
    pub fn opens(&self, text: &[u8]) -> bool {
        let starts = |known: &[u8]| text.get(..known.len()).is_some_and(|start| start.eq_ignore_ascii_case(known));
        self.may_open(text) && self.iter().any(starts)
    }

    /// A quick test that nearly all text fails unless [`WordSet::opens`] holds.
    #[inline]
    pub fn may_open(&self, text: &[u8]) -> bool {
        let third = text.get(2).map_or(0, |third| third % 32);
        text.first().is_some_and(|&first| self.thirds[usize::from(first) % 32] >> third & 1 == 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static [u8]> + Clone {
        self.words.iter().map(|word| word.as_bytes())
    }
}
