//! Whole lines that `brief` can do without: legal notices, hex dumps and certificates.

use bstr::ByteSlice;

use crate::model::{Document, Kind};
use crate::spec::common::brief as words;
use crate::text::{has_digit, scan};

/// A line of a legal notice has at least this many words, unless it ends a sentence.
const MIN_SENTENCE_WORDS: usize = 6;
/// A shorter run of hex or base64 may be a name, a key's fingerprint or an address.
pub const MIN_ENCODED_BYTES: usize = 44;

/// For each line, whether it is in a legal notice: a line with a legal phrase, or a sentence that adjoins one.
pub fn legal_lines(document: &Document) -> Vec<bool> {
    let text =
        |at: usize| Some(&document.lines[at]).filter(|line| line.kind == Kind::Text).map(|line| document.text(line));
    let count = document.lines.len();
    let mut is_legal: Vec<bool> = (0..count).map(|at| text(at).is_some_and(has_legal_phrase)).collect();
    for at in 1..count {
        is_legal[at] |= is_legal[at - 1] && !document.lines[at].after_gap && text(at).is_some_and(is_sentence);
    }
    for at in (1..count).rev() {
        is_legal[at - 1] |= is_legal[at] && !document.lines[at].after_gap && text(at - 1).is_some_and(is_sentence);
    }
    is_legal
}

fn has_legal_phrase(text: &[u8]) -> bool {
    let mut starts = scan::word_spans(text).map(|word| word.range().start);
    // `Software, Version 15.2, Copyright ...` has a fact first.
    starts.find(|&start| words::LEGAL.opens(&text[start..])).is_some_and(|start| !has_digit(&text[..start]))
        && text.find_byte(b':').is_none_or(|colon| words::LEGAL.opens(text) || text[colon..].starts_with(b"://"))
}

fn is_sentence(text: &[u8]) -> bool {
    let count = scan::words(text).count();
    let lower_case = scan::words(text).filter(|word| word[0].is_ascii_lowercase() && !has_digit(word)).count();
    let is_prose =
        lower_case * 2 >= count && !text.contains_str(": ") && !text.contains_str(" is ") || !has_digit(text);
    text.starts_with(b"http") || is_prose && (count >= MIN_SENTENCE_WORDS || text.ends_with(b"."))
}

/// Whether a line is only hex or base64, as in a certificate or a dump of memory.
pub fn is_encoded(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let is_hex_word = |word: &[u8]| {
        let digits = word.strip_prefix(b"0x").unwrap_or(word);
        let digits = digits.strip_suffix(b":").unwrap_or(digits);
        digits.len() > 1 && digits.iter().all(u8::is_ascii_hexdigit)
    };
    let is_base64 = || text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
    text.len() >= MIN_ENCODED_BYTES
        && has_digit(text)
        && text.iter().any(u8::is_ascii_alphabetic)
        && (scan::words(text).all(is_hex_word) || is_base64())
}
