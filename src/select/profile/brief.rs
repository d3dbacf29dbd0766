//! What `brief` can do without, field by field.

use foldhash::HashMap;

use super::omitted::Cut;
use crate::analyze::health::{Judged, Meaning, Reading, is_zero};
use crate::analyze::terms::{has_term, is_pair, with_previous};
use crate::model::ValueKind;
use crate::spec::common::brief as words;
use crate::text::class::Class;
use crate::text::{WordSet, has_digit, scan};

/// A value is usual if so many fields have it, and they are at least two in three of their fellows.
const MIN_USUAL_FIELDS: u32 = 2;

/// What a label is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// How a thing has fared: its up time, its last reset, a reason, an access list's hits.
    History,
    Essential,
    Identifier,
    Total,
    Timer,
    Internal,
    Other,
}

/// Remembers each label's topic.
#[derive(Default)]
pub struct Topics<'d>(HashMap<&'d [u8], Topic>);

impl<'d> Topics<'d> {
    pub fn of(&mut self, label: &'d [u8]) -> Topic {
        *self.0.entry(label).or_insert_with(|| topic(label))
    }

    /// Whether `field` stays however many others its record has.
    pub fn is_needed(&mut self, field: &Judged<'d>) -> bool {
        field.severity.is_some()
            || field.is_state()
            || field.kind == ValueKind::FreeText
            || matches!(field.kind, ValueKind::Address | ValueKind::Prefix | ValueKind::Interface)
            || matches!(self.of(field.label), Topic::History | Topic::Essential)
            || has_essential_value(field)
    }

    /// Why `field` can go, if it can.
    pub fn cut(&mut self, field: &Judged<'d>) -> Option<Cut> {
        if field.severity.is_some() || field.is_state() {
            return None;
        }
        let (topic, value) = (self.of(field.label), field.value);
        let is_free_text = field.kind == ValueKind::FreeText || field.column.meaning == Meaning::FreeText;
        let is_figure = has_digit(value) && !is_identifier(field);
        match topic {
            _ if is_default(field) => Some(Cut::Default),
            _ if is_free_text => None,
            Topic::History => None,
            _ if value.starts_with(b"0x") && topic != Topic::Essential => Some(Cut::Internal),
            Topic::Essential | Topic::Identifier if field.reading != Reading::Clean => None,
            _ if (is_zero(value) || value.ends_with(b" 0") && !has_digit(&value[..value.len() - 1])) && is_figure => {
                Some(Cut::Zero)
            }
            Topic::Total if is_figure && !value.contains(&b'.') => Some(Cut::Total),
            Topic::Timer if is_figure || field.kind == ValueKind::Time => Some(Cut::Timer),
            Topic::Internal => Some(Cut::Internal),
            _ if is_usual(field) && field.reading != Reading::Good => Some(Cut::Usual),
            _ => None,
        }
    }
}

fn topic(label: &[u8]) -> Topic {
    let has = |list: &WordSet| has_term(label, list);
    let last = with_previous(label).last().map_or(&b""[..], |(_, last)| last);
    match () {
        () if has(words::HISTORY) => Topic::History,
        () if with_previous(label).any(|(first, second)| is_pair(first, second, words::HISTORY_PAIRS)) => {
            Topic::History
        }
        () if has(words::INTERNALS) => Topic::Internal,
        () if words::ESSENTIALS.contains(last) => Topic::Essential,
        () if words::IDENTIFIERS.contains(last) => Topic::Identifier,
        () if has(words::TIMERS) => Topic::Timer,
        () if has(words::TOTALS) && !has(words::NOT_TOTALS) => Topic::Total,
        () => Topic::Other,
    }
}

fn is_default(field: &Judged) -> bool {
    let value = field.value;
    let says_not_set = || {
        scan::word_spans(value).any(|word| words::DEFAULT_STARTS.opens(&value[word.range().start..]))
            && !has_digit(value)
    };
    match field.label.is_empty() {
        true => says_not_set(),
        false => value.is_empty() || words::DEFAULTS.contains(value) || says_not_set(),
    }
}

/// Whether a value is an address, or a name such as `Gi0/1`.
pub fn is_identifier(field: &Judged) -> bool {
    let first = scan::words(field.value).next().unwrap_or_default();
    field.kind == ValueKind::Interface || matches!(Class::of(first), Class::Address | Class::Name)
}

fn is_usual(field: &Judged) -> bool {
    field.alike >= MIN_USUAL_FIELDS
        && field.alike * 3 >= field.fellows * 2
        && !is_identifier(field)
        && !has_essential_value(field)
}

/// `Full-duplex`, `1000Mb/s`, `permit`.
pub fn has_essential_value(field: &Judged) -> bool {
    let without_figure = |word: &'_ [u8]| word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut words = scan::words(field.value).chain(scan::words(field.label).take(1));
    words.any(|word| words::ESSENTIAL_VALUES.contains(&word[without_figure(word)..]))
}
