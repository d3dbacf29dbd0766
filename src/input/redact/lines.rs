//! Cuts text into the lines that are searched, and skips those that no rule could match.

use super::rules::{Finder, fold};
use crate::text::scan::{self, one_of};

/// A line of JSON or XML that is longer than this is searched in pieces, so it need not be held whole.
const MIN_PIECE_BYTES: usize = 256;

/// So many bytes of numbers are a list, and not a part of a secret.
const MIN_LIST_BYTES: usize = 64;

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
    // A terminal server may double the CR of a CRLF. With no LF, each CR ends a line.
    let length = match text[end..] {
        [] | [b'\r'] | [b'\r', b'\r'] => return None,
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    };
    Some(Piece { end, next: end + length })
}

/// The first line end from `from` on, or the first place that is surely between two members or elements.
fn end_of_long(text: &[u8], start: usize, from: usize) -> Option<usize> {
    let is_xml = text[start..from].trim_ascii_start().starts_with(b"<");
    let is_in_numbers = |byte: &u8| byte.is_ascii_digit() || b" ,.-+eE[]".contains(byte);
    let (mut quote, mut searched, mut is_in_string) = (None, start, false);
    for at in memchr::memchr3_iter(b'\n', b'\r', if is_xml { b'>' } else { b',' }, &text[from..]) {
        let at = from + at;
        if matches!(text[at], b'\n' | b'\r') {
            return Some(at);
        }
        while let Some(found) = text.get(searched..at).and_then(|rest| memchr::memchr3(b'"', b'\'', b'\\', rest)) {
            let mark = text[searched + found];
            searched += found + if mark == b'\\' { 2 } else { 1 };
            is_in_string ^= mark != b'\\' && *quote.get_or_insert(mark) == mark;
        }
        searched = searched.max(at);
        let next = &text[at + 1..];
        let member = next.strip_prefix(b" ").unwrap_or(next);
        let is_between = match (member.strip_prefix(b"{").unwrap_or(member), quote) {
            _ if is_xml => matches!(next, [b'<', b'a'..=b'z' | b'A'..=b'Z', ..]),
            _ if is_in_string => false,
            ([mark, first, ..], Some(quote)) if *mark == quote => first.is_ascii_alphanumeric(),
            ([first, ..], _) => first.is_ascii_digit() && text[at - MIN_LIST_BYTES..at].iter().all(is_in_numbers),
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
    words: &'a [Finder; 2],
    text: &'a [u8],
    folded: Vec<u8>,
    /// The last result of each search, which stands until it has been passed.
    found: [Option<usize>; 3],
}

impl<'a> Clues<'a> {
    pub fn new(words: &'a [Finder; 2], text: &'a [u8]) -> Clues<'a> {
        Clues { words, text, folded: text.iter().copied().map(fold).collect(), found: [None; 3] }
    }

    /// The first clue from `at` on, or else the end of the text. `at` never goes back.
    pub fn next(&mut self, at: usize) -> usize {
        let mut first = self.text.len();
        for (search, found) in self.found.iter_mut().enumerate() {
            let search = || match self.words.get(search) {
                Some(words) => words.find(&self.folded, at),
                // A hash has a `$`, which is too short a clue for the other searches.
                None => scan::first(&self.text[at..], one_of(b"$\x1B\x08\0")).map(|found| at + found),
            };
            let next = found.filter(|&found| found >= at).or_else(search).unwrap_or(self.text.len());
            (*found, first) = (Some(next), first.min(next));
        }
        first
    }
}
