//! What a word looks like: a number, a name such as `Gi0/1`, or an address.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

/// How many words into a line its subject may stand, as in `O E2 192.0.2.0/24`.
const SUBJECT_WORDS: usize = 3;

pub fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Hashes a sequence without collecting it.
pub fn hash_all<T: Hash>(items: impl IntoIterator<Item = T>) -> u64 {
    items.into_iter().fold(0, |sum, item| hash((sum, item)))
}

/// Where the words of `text` are. A label's colon ends a word even with no space after it.
pub fn ranges(text: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &text[start..];
        let word = &rest[..rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())];
        let is_first_part = start == 0 || start > at;
        let colon = word.iter().position(|&byte| byte == b':').filter(|_| is_first_part);
        let label = colon.filter(|&colon| !has_digit(&word[..colon]) && !is_address(word));
        at = start + label.map_or(word.len(), |colon| colon + 1);
        Some(start..at)
    })
}

pub fn split(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    ranges(text).map(|word| &text[word])
}

/// `word` without the punctuation around it.
pub fn bare(word: &[u8]) -> &[u8] {
    let is_part = |byte: &u8| !byte.is_ascii_punctuation();
    match (word.iter().position(is_part), word.iter().rposition(is_part)) {
        (Some(first), Some(last)) => &word[first..=last],
        _ => &[],
    }
}

pub fn has_digit(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_digit)
}

/// An IP or MAC address, a prefix, or a system id.
pub fn is_address(word: &[u8]) -> bool {
    let count = |wanted| word.iter().filter(|&&byte| byte == wanted).count();
    let is_hex = || bare(word).iter().all(|byte| byte.is_ascii_hexdigit() || b".:/-".contains(byte));
    let is_ipv6 = || word.windows(2).any(|pair| pair == b"::");
    let groups = |mark| count(mark) >= 2 && word.len() >= 14 && count(b':') == 0;
    has_digit(word) && is_hex() && (count(b'.') >= 3 || count(b':') >= 5 || groups(b'.') || is_ipv6())
}

/// An address, or a word that starts with a letter and holds a digit.
pub fn is_identifier(word: &[u8]) -> bool {
    has_digit(word) && (bare(word).first().is_some_and(u8::is_ascii_alphabetic) || is_address(word))
}

/// A count, a time or any other word with digits that names nothing.
pub fn is_figure(word: &[u8]) -> bool {
    has_digit(word) && !is_identifier(word)
}

/// Whether a line is about an address, as routes and neighbours are.
pub fn leads_with_address(text: &[u8]) -> bool {
    split(text).take(SUBJECT_WORDS).any(is_address)
}

/// What lines of one sort share: their first two words, or their label, apart from any values.
pub fn sort_of(text: &[u8]) -> u64 {
    let mut words = split(text).map(|word| match word.iter().position(|byte| b":=".contains(byte)) {
        Some(mark) if !has_digit(&word[..mark]) && !is_address(word) => &word[..=mark],
        _ if has_digit(word) => b"0",
        _ => word,
    });
    let first = words.next().unwrap_or_default();
    hash((first, words.next().filter(|_| !matches!(first, [.., b':' | b'=']))))
}
