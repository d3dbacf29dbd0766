//! The reasons to take an old and a new record for the same one.

use super::keys::Keys;
use super::labels;
use super::timers::Timers;
use crate::outline::words::{self, bare, has_digit, hash, hash_all, is_figure, is_identifier};
use crate::outline::{Form, Record};

/// How many words into a line its name may stand, as in `BGP neighbor is 192.0.2.1`.
const NAME_WORDS: usize = 6;
/// How many lines into a record the labels that a spec calls its key may stand.
const DECLARED_KEY_LINES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// Everything but volatile values.
    Content,
    Key,
    /// The first line.
    Head,
    /// The name, and all words but figures.
    NameAndWording,
    /// All words but figures, in a single line.
    Wording,
    Name,
    Label,
    /// All lines but the first, if that names nothing.
    Body,
}

impl Likeness {
    /// From the strongest.
    pub const ALL: [Likeness; 8] = {
        use Likeness::*;
        [Content, Key, Head, NameAndWording, Wording, Name, Label, Body]
    };

    /// Whether it counts only where no other record on either side shares it.
    pub fn must_be_unique(self) -> bool {
        matches!(self, Likeness::Name | Likeness::Label | Likeness::Body)
    }

    /// A hash that records share if they are alike in this way, or `None` if it does not apply.
    pub fn signature(self, record: Record, timers: &Timers, keys: &Keys) -> Option<u64> {
        let (text, form) = (record.text(), record.form());
        let wording = || hash_all(words::split(text).map(|word| if is_figure(word) { b"0" } else { word }));
        // A sum, since the order of the lines is judged later.
        let content = |from| record.lines().skip(from).fold(0, |sum, line| timers.steady(line).wrapping_add(sum));
        match self {
            Likeness::Content => Some(content(0)),
            Likeness::Key => keys.signature(record, timers).or_else(|| declared_key(record)),
            // A row may be text on the other side, or stand under other columns.
            Likeness::Head if record.is_row() => Some(timers.steady(record)),
            Likeness::Name if record.is_row() => Some(name(text)),
            _ if keys.signature(record, timers).is_some() || record.is_row() => None,
            Likeness::Head => Some(timers.steady(record)),
            // `vlan 10` and `vlan 20` are two things, however alike.
            _ if form == Form::Verbatim && record.has_parts() => None,
            Likeness::Label => Some(labels::of_line(text)),
            _ if form == Form::Tree => None,
            Likeness::NameAndWording => Some(hash((name(text), wording()))),
            _ if form == Form::Verbatim => None,
            Likeness::Wording => (!record.has_parts()).then(wording),
            Likeness::Name => Some(name(text)),
            Likeness::Body => (record.has_parts() && !has_digit(text)).then(|| content(1)),
        }
    }
}

/// The first value of each label that the spec calls a key, near the top of a record.
fn declared_key(record: Record) -> Option<u64> {
    let spec = record.setting().spec.as_ref().filter(|_| record.has_parts() && record.form() == Form::Show)?;
    let value = |label| {
        let mut lines = record.lines().take(DECLARED_KEY_LINES).map(Record::text);
        lines.find_map(|text| Some(&text[labels::values(label, text).next()?]))
    };
    let values: Vec<_> = spec.key.iter().map(|label| value(label)).collect();
    // The name keeps a label that only describes, such as `Interface`, from joining two records.
    values.iter().any(Option::is_some).then(|| hash((name(record.text()), values)))
}

/// A line's first identifier, or else its words up to a comma, a figure or `is`.
fn name(text: &[u8]) -> u64 {
    let opening = words::split(text).take(NAME_WORDS);
    let address = opening.clone().take(3).find(|word| words::is_address(word));
    if let Some(identifier) = address.or_else(|| opening.clone().find(|word| is_identifier(word))) {
        return hash(bare(identifier));
    }
    let last = opening.clone().position(|word| has_digit(word) || word.ends_with(b",") || word == b"is");
    hash_all(opening.take(last.map_or(NAME_WORDS, |at| at + 1)).map(bare))
}
