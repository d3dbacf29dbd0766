//! Cuts text into the lines that are searched, and skips those that no rule could match.

use aho_corasick::{AhoCorasick, Input};
use bstr::ByteSlice;

use super::rules::fold;
use crate::text::scan::{self, one_of};

/// A line of JSON or XML that is longer than this is searched in pieces, so it need not be held whole.
const MIN_PIECE_BYTES: usize = 256;

/// Bytes that a terminal acts on, and that can therefore hide a clue. NULs also fill UTF-16.
pub const CONTROLS: &[u8; 3] = b"\x1B\x08\0";

/// A line, or a piece of a long one.
pub struct Piece {
    /// Before any line end.
    pub end: usize,
    pub next: usize,
}

/// The piece that starts at `start`, or `None` if more bytes could change where it ends.
pub fn piece_at(text: &[u8], start: usize) -> Option<Piece> {
    let head = &text[start..text.len().min(start + MIN_PIECE_BYTES)];
    let end = match memchr::memchr2(b'\n', b'\r', head) {
        Some(length) => start + length,
        None => end_of_long(text, start, start + head.len())?,
    };
    let returns = text[end..].iter().take_while(|&&byte| byte == b'\r').count();
    let has_feed = *text.get(end + returns)? == b'\n';
    Some(Piece { end, next: end + returns + usize::from(has_feed) })
}

/// The first line end from `from` on, or the first place that is surely between two members or elements.
fn end_of_long(text: &[u8], start: usize, from: usize) -> Option<usize> {
    let is_xml = text[start..from].trim_ascii_start().starts_with(b"<");
    let mut quote = text[start..from].find_byteset("\"'").map(|at| text[start + at]);
    let mut searched = from;
    for at in memchr::memchr3_iter(b'\n', b'\r', if is_xml { b'>' } else { b',' }, &text[from..]) {
        let at = from + at;
        if matches!(text[at], b'\n' | b'\r') {
            return Some(at);
        }
        quote = quote.or_else(|| text[searched..at].find_byteset("\"'").map(|found| text[searched + found]));
        searched = at;
        let next = &text[at + 1..];
        let member = next.strip_prefix(b" ").unwrap_or(next);
        let is_between = match (member.strip_prefix(b"{").unwrap_or(member), quote) {
            _ if is_xml => matches!(next, [b'<', b'a'..=b'z' | b'A'..=b'Z', ..]),
            // Within a string this quote would be escaped, and a closing quote has no letter after it.
            ([mark, first, ..], Some(quote)) => *mark == quote && first.is_ascii_alphanumeric(),
            ([first, ..], None) => first.is_ascii_digit(),
            _ => false,
        };
        if is_between {
            return Some(at + 1);
        }
    }
    None
}

/// Finds the places in some text that are worth a closer look.
pub struct Clues<'a> {
    words: &'a AhoCorasick,
    text: &'a [u8],
    folded: Vec<u8>,
    /// The last results of the two searches. Each stands until it has been passed.
    word: Option<usize>,
    mark: Option<usize>,
}

impl<'a> Clues<'a> {
    pub fn new(words: &'a AhoCorasick, text: &'a [u8]) -> Clues<'a> {
        Clues { words, text, folded: text.iter().copied().map(fold).collect(), word: None, mark: None }
    }

    /// The first clue from `at` on, or else the end of the text. `at` never goes back.
    pub fn next(&mut self, at: usize) -> usize {
        let end = self.text.len();
        let word = self.word.filter(|&word| word >= at).unwrap_or_else(|| {
            self.words.find(Input::new(&self.folded).range(at..)).map_or(end, |found| found.start())
        });
        // A hash has a `$`. As a clue among the words, one byte would slow their search.
        let mark = self
            .mark
            .filter(|&mark| mark >= at)
            .unwrap_or_else(|| scan::first(&self.text[at..], one_of(b"$\x1B\x08\0")).map_or(end, |found| at + found));
        (self.word, self.mark) = (Some(word), Some(mark));
        word.min(mark)
    }
}
