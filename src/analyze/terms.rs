//! A label or a state as the terms that a vocabulary lists. `inCRCErrors` and `in_crc_errors` have the same three.

use crate::text::WordSet;

/// The runs of letters in `text`, cut where a capital starts a new word.
pub fn terms(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].iter().position(u8::is_ascii_alphabetic)?;
        at = start + 1;
        while continues_term(text, at) {
            at += 1;
        }
        Some(&text[start..at])
    })
}

fn continues_term(text: &[u8], at: usize) -> bool {
    match text.get(at) {
        Some(b'a'..=b'z') => true,
        Some(b'A'..=b'Z') => text[at - 1].is_ascii_uppercase() && !text.get(at + 1).is_some_and(u8::is_ascii_lowercase),
        _ => false,
    }
}

/// Each term after the one before it, which is empty for the first.
pub fn with_previous(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut previous = &text[..0];
    terms(text).map(move |term| (std::mem::replace(&mut previous, term), term))
}

pub fn has_term(text: &[u8], list: &WordSet) -> bool {
    terms(text).any(|term| list.contains(term))
}

/// Whether a list of two-word phrases has `first second`.
pub fn is_pair(first: &[u8], second: &[u8], pairs: &WordSet) -> bool {
    let matches = |pair: &[u8]| {
        pair.len() == first.len() + 1 + second.len()
            && pair[..first.len()].eq_ignore_ascii_case(first)
            && pair[first.len() + 1..].eq_ignore_ascii_case(second)
    };
    !first.is_empty() && pairs.iter().any(matches)
}

pub fn is(term: &[u8], word: &str) -> bool {
    term.eq_ignore_ascii_case(word.as_bytes())
}
