//! Finds a label in a line or a header, and the value that it labels.

use std::ops::Range;

use bstr::ByteSlice;

use super::duration::Duration;
use crate::outline::words::{self, has_digit, hash, hash_all, is_figure};

/// A label as lower-case words, however it was spelt: `Up/Down`, `up_down` or `upDown`.
#[derive(PartialEq)]
pub struct Phrase(Vec<u8>);

impl Phrase {
    /// A unit in brackets, as in `Age (min)`, is left out.
    pub fn new(label: &[u8]) -> Phrase {
        let label = label.strip_suffix(b")").and_then(|rest| Some(&rest[..rest.rfind_byte(b'(')?])).unwrap_or(label);
        let (mut words, mut last) = (Vec::with_capacity(label.len()), b' ');
        for &byte in label {
            let starts_word = !last.is_ascii_alphanumeric() || (byte.is_ascii_uppercase() && last.is_ascii_lowercase());
            if byte.is_ascii_alphanumeric() {
                words.extend((starts_word && !words.is_empty()).then_some(b' '));
                words.push(byte.to_ascii_lowercase());
            }
            last = byte;
        }
        Phrase(words)
    }

    pub fn has_any(&self, phrases: &Phrases) -> bool {
        self.ends_of(phrases).next().is_some()
    }

    pub fn ends_with_any(&self, phrases: &Phrases) -> bool {
        self.ends_of(phrases).any(|end| end == self.0.len())
    }

    pub fn last_word(&self) -> &[u8] {
        self.0.rsplit_str(" ").next().unwrap_or_default()
    }

    fn ends_of(&self, phrases: &Phrases) -> impl Iterator<Item = usize> {
        let starts = (0..self.0.len()).filter(|&at| at == 0 || self.0[at - 1] == b' ');
        let found = starts.flat_map(move |start| {
            let here = phrases
                .iter()
                .filter(move |it| it.as_bytes()[0] == self.0[start] && self.0[start..].starts_with_str(it));
            here.map(move |phrase| start + phrase.len())
        });
        found.filter(|&end| self.0.get(end).is_none_or(|&next| next == b' '))
    }
}

/// Phrases in lower case.
pub type Phrases = [&'static str];

/// Whether a spec's `label` names `column`, or one key of a column such as `timers.hold`.
pub fn names_column(label: &str, column: &[u8]) -> bool {
    let initial = |name: &[u8]| name.iter().find(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase);
    let label = label.as_bytes();
    column
        .split_str(".")
        .chain([column])
        .any(|name| initial(name) == initial(label) && Phrase::new(name) == Phrase::new(label))
}

/// The label of a `label: value` line.
pub fn before_colon(text: &[u8]) -> Option<&[u8]> {
    let spaced = text.find(": ").or(text.ends_with(b":").then(|| text.len() - 1));
    let tight = text.find_byteset(":=").filter(|&at| !has_digit(&text[..at]));
    // A colon within one word, as in `junos:seconds: 5`, is part of the label.
    Some(&text[..spaced.filter(|&at| !text[..at].contains(&b' ')).or(tight).or(spaced)?])
}

/// A hash of a line's label, or else of its first word. A count's label is the words after it.
pub fn of_line(text: &[u8]) -> u64 {
    match (before_colon(text).filter(|label| !label.contains(&b',')), words::split(text).next()) {
        (Some(label), _) => hash_all(words::split(label)),
        (None, Some(first)) if is_figure(first) => hash_all(words::split(text).filter(|word| !is_figure(word))),
        (None, first) => hash(first),
    }
}

/// `label` without the marks and small words that join it to its value.
pub fn trim(label: &[u8]) -> &[u8] {
    let label = label.trim_with(|c| " \t:=(\"".contains(c));
    label.strip_suffix(b" is").unwrap_or(label)
}

/// The end of `label` that is its own, and not part of the field before it.
pub fn last_words(label: &[u8]) -> &[u8] {
    const MAX_WORDS: usize = 4;
    let after_field = label.rfind_byteset(":)").filter(|at| at + 1 < label.len()).map_or(0, |at| at + 1);
    let after_word = label.rfind_iter(" ").nth(MAX_WORDS - 1).unwrap_or(0);
    label[after_field.max(after_word)..].trim_with(|c| " .-".contains(c))
}

/// Whether `at` is outside any word, number or address.
pub fn starts_value(text: &[u8], at: usize) -> bool {
    match text[..at] {
        [.., letter, b':'] => letter.is_ascii_alphabetic() && !text[..at - 1].ends_with(b":"),
        [.., last] => b" \t=(,\"".contains(&last),
        [] => true,
    }
}

/// Where the values of `label` are in `text`, as in `Age: 12`, `age is 3w0d` or `633 packets/sec`.
pub fn values<'a>(label: &'a str, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    let label = label.as_bytes();
    let in_word = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_alphanumeric);
    let first = label.first().copied().unwrap_or_default();
    let starts = memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text);
    starts
        .map(move |start| start..start + label.len())
        .filter(move |at| text.get(at.clone()).is_some_and(|found| found.eq_ignore_ascii_case(label)))
        .filter(move |at| !in_word(at.start.checked_sub(1)) && !in_word(Some(at.end)))
        .filter_map(move |at| {
            // A line that starts with a figure puts each count before its label.
            let counts_first = text[0].is_ascii_digit() && text[at.end..].trim_start().first() != Some(&b':');
            let (before, after) = (figure_before(text, at.clone()), value_after(text, at.clone()));
            if counts_first && !text[..at.start].ends_with(b", ") { before.or(after) } else { after.or(before) }
        })
}

fn figure_before(text: &[u8], label: Range<usize>) -> Option<Range<usize>> {
    // `5 output errors` does not count `output`.
    let goes_on = text[label.end..].trim_start().first().is_some_and(u8::is_ascii_alphabetic);
    let before = text[..label.start].strip_suffix(b" ").filter(|_| !goes_on)?;
    let start = before.rfind_byteset(" (").map_or(0, |gap| gap + 1);
    Duration::parse(&before[start..]).filter(|found| start + found.length == before.len())?;
    Some(start..before.len())
}

fn value_after(text: &[u8], label: Range<usize>) -> Option<Range<usize>> {
    let unit = text[label.end..].strip_prefix(b" (").and_then(|rest| rest.find("):")).filter(|&length| length < 16);
    let label = label.start..label.end + unit.map_or(0, |length| length + " ()".len());
    let mut rest = text[label.end..].trim_start_with(|c| " \t:=".contains(c));
    let is_marked = text[label.end..text.len() - rest.len()].find_byteset(":=").is_some();
    for link in ["is ", "in ", "for ", "was "] {
        rest = rest.strip_prefix(link.as_bytes()).unwrap_or(rest);
    }
    let start = text.len() - rest.len();
    let word = rest.find_byteset(" ,;)").unwrap_or(rest.len());
    let length = match Duration::parse(rest) {
        // Counts side by side, such as sent and received.
        Some(_) if rest.iter().all(|byte| byte.is_ascii_digit() || *byte == b' ') => rest.len(),
        Some(time) if time.is_bare && rest[word..].get(2..5) == Some(b"bps") => word + " Mbps".len(),
        Some(time) => time.length.max(word),
        None if is_marked && label.start == 0 => clause_length(rest),
        None if is_marked || rest.first().is_some_and(u8::is_ascii_digit) => word,
        None => 0,
    };
    (length > 0).then_some(start..start + length)
}

/// Up to the next comma, or the word that starts the next label.
fn clause_length(text: &[u8]) -> usize {
    let clause = &text[..text.find(", ").unwrap_or(text.len())];
    match clause.find(": ") {
        Some(_) => clause.find_byte(b' ').unwrap_or(clause.len()),
        None => clause.len(),
    }
}
