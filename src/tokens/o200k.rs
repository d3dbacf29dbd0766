//! Exact o200k_base token counts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};

use super::table;

static VOCABULARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/o200k"));

/// How much text a [`TokenCounter`] holds while it waits for a line to end.
const MOST_HELD_BYTES: usize = 256 * 1024;

/// The Unicode classes take ten times as long to compile, and most output never needs them.
static ASCII_PIECES: LazyLock<Regex> = LazyLock::new(|| pieces("[A-Z]", "[a-z]", "A-Za-z", "[0-9]"));
static UNICODE_PIECES: LazyLock<Regex> =
    LazyLock::new(|| pieces(r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]", r"\p{L}", r"\p{N}"));
/// The pattern that stands for o200k's `\s+(?!\S)`. Its last character belongs to the next piece.
const SPACES_BEFORE_WORD: usize = 1;

fn pieces(upper: &str, lower: &str, letter: &str, digit: &str) -> Regex {
    let word = format!(r"[^\r\n{letter}{digit}]?");
    let suffix = "(?i:'s|'t|'re|'ve|'m|'ll|'d)?";
    let most = format!(
        r"{word}{upper}*{lower}+{suffix}|{word}{upper}+{lower}*{suffix}|{digit}{{1,3}}| ?[^\s{letter}{digit}]+[\r\n/]*|\s*[\r\n]+|\s+\z"
    );
    Regex::new_many(&[&most, r"\s+\s", r"\s"]).expect("the patterns are valid")
}

/// The number of o200k_base tokens in `text`. Bytes that are not UTF-8 count as U+FFFD.
pub fn count_tokens(text: &[u8]) -> usize {
    let text = String::from_utf8_lossy(text);
    let pieces = if text.is_ascii() { &ASCII_PIECES } else { &UNICODE_PIECES };
    let (mut start, mut count) = (0, 0);
    while let Some(found) = pieces.search_half(&Input::new(&*text).range(start..).anchored(Anchored::Yes)) {
        let end =
            text.floor_char_boundary(found.offset() - usize::from(found.pattern().as_usize() == SPACES_BEFORE_WORD));
        count += count_piece(&text.as_bytes()[start..end]);
        start = end;
    }
    count
}

/// Byte-pair encoding: joins neighbouring parts, lowest rank first, until no two make a token.
fn count_piece(piece: &[u8]) -> usize {
    if piece.len() == 1 || table::rank(VOCABULARY, piece).is_some() {
        return 1;
    }
    let pair = |start: usize, end: usize| Some(Reverse((table::rank(VOCABULARY, piece.get(start..end)?)?, start, end)));
    let mut pairs: BinaryHeap<_> = (0..piece.len()).filter_map(|start| pair(start, start + 2)).collect();
    // For each byte that starts a part: where the part before starts, and where this one ends.
    let mut parts: Vec<_> = (0..=piece.len()).map(|start| Some((start.checked_sub(1), start + 1))).collect();
    let mut count = piece.len();
    while let Some(Reverse((_, start, end))) = pairs.pop() {
        let Some((before, middle)) = parts[start] else { continue };
        if parts[middle].is_none_or(|(_, second_end)| second_end != end) {
            continue;
        }
        (parts[start], parts[middle]) = (Some((before, end)), None);
        count -= 1;
        pairs.extend(before.and_then(|before| pair(before, end)));
        if let Some((before_next, next_end)) = &mut parts[end] {
            *before_next = Some(start);
            pairs.extend(pair(start, *next_end));
        }
    }
    count
}

/// Counts the tokens of a stream in bounded memory. The count is exact unless a line is over 256 KiB.
#[derive(Debug, Default)]
pub struct TokenCounter {
    held: Vec<u8>,
    counted: usize,
}

impl TokenCounter {
    /// Takes more text.
    pub fn push(&mut self, text: &[u8]) {
        for chunk in text.chunks(MOST_HELD_BYTES / 4) {
            self.held.extend_from_slice(chunk);
            if self.held.len() > MOST_HELD_BYTES {
                // No token joins a letter or digit to a space after it, nor a line end to a letter or digit.
                let is_seam =
                    |pair: &[u8]| matches!(*pair, [word, b' '] | [b'\n', word] if word.is_ascii_alphanumeric());
                let end = self.held.windows(2).rposition(is_seam).map_or(self.held.len(), |at| at + 1);
                self.counted += count_tokens(&self.held[..end]);
                self.held.drain(..end);
            }
        }
    }

    /// The tokens in all the text so far.
    pub fn total(&self) -> usize {
        self.counted + count_tokens(&self.held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_agree_with_tiktoken() {
        let parts = [
            " ",
            " ",
            "   ",
            "\n",
            "\r\n",
            "\t",
            "/",
            "-",
            "--------",
            ",",
            ".",
            "'s",
            "'LL",
            "0",
            "192",
            "48213",
            "a",
            "Gi",
            "Ethernet",
            "CRC",
            "notconnect",
            "é",
            "Ü",
            "端口",
            "\u{301}",
            "\u{a0}",
            "\u{3000}",
            "٣",
            "🙂",
            "\x1b",
            "\x0b",
        ];
        let tiktoken = tiktoken_rs::o200k_base().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut all = String::new();
        for round in 0..4000 {
            let kinds = if round % 2 == 0 { 21 } else { parts.len() };
            let text: String = (0..random.usize(..50)).map(|_| parts[random.usize(..kinds)]).collect();
            assert_eq!(count_tokens(text.as_bytes()), tiktoken.encode_ordinary(&text).len(), "{text:?}");
            all += &text;
        }
        let mut counter = TokenCounter::default();
        counter.push(all.as_bytes());
        assert!(counter.counted > 0);
        assert_eq!(counter.total(), count_tokens(all.as_bytes()));
    }
}
