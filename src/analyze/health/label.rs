//! What a label or a column's name says about its values.

use super::{Finding, Judge, Reading, Severity};
use crate::analyze::terms::{has_term, is, is_pair, terms, with_previous};
use crate::spec::common::health as words;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    Plain,
    /// An operator's own words, which say nothing of health.
    FreeText,
    /// The state of the record itself: `Oper status`.
    State,
    /// The state of some feature of it: `Coupled state`.
    Detail,
    /// Why it is as it is.
    Reason,
    /// Bad unless it is empty: `Active alarms`, `Last error`.
    Alarm,
    /// Bad if it is false: `is_up`.
    MustBeTrue,
    /// Bad if it is true: `lacp-expired`.
    MustBeFalse,
}

/// A column or a label. Make it once for a table, since its name is read only here.
#[derive(Clone, Copy, Debug, Default)]
pub struct Column {
    pub meaning: Meaning,
    /// How bad a count above zero is.
    pub(super) counter: Option<Severity>,
    /// It belongs to a BGP session, whose state `Active` means that it is down.
    pub(super) of_session: bool,
}

impl Column {
    pub fn new(name: &[u8]) -> Column {
        Judge::default().column(name)
    }

    /// The columns of a whole header.
    pub fn all<'a>(names: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<Column> {
        Judge::default().columns(names)
    }

    pub fn counts_errors(&self) -> bool {
        self.counter.is_some()
    }

    pub fn is_state(&self) -> bool {
        matches!(self.meaning, Meaning::State | Meaning::Detail)
    }

    /// What is known to be unhealthy in one of this column's cells.
    pub fn in_cell(&self, cell: &[u8]) -> Vec<Finding> {
        match Judge::default().read(*self, b"", cell) {
            Reading::Bad(severity) => vec![Finding { range: 0..cell.len(), severity }],
            _ => Vec::new(),
        }
    }
}

impl Judge {
    pub(super) fn column(&self, name: &[u8]) -> Column {
        let meaning = meaning(name, has_term(name, words::LACP_LABELS));
        Column { meaning, counter: self.counter(name), of_session: has_term(name, words::SESSION_LABELS) }
    }

    /// A header's names explain one another: beside `Aggr`, the short ones are LACP's state bits.
    pub(super) fn columns<'a>(&self, names: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<Column> {
        let of_session = names.clone().any(|name| has_term(name, words::SESSION_LABELS) || name == b"Up/Down");
        let of_lacp = names.clone().any(|name| has_term(name, words::LACP_LABELS));
        names.map(|name| Column { meaning: meaning(name, of_lacp), counter: self.counter(name), of_session }).collect()
    }

    /// How bad a count above zero is under `label`, if it is bad at all.
    pub(super) fn counter(&self, label: &[u8]) -> Option<Severity> {
        if self.own.error_counters.contains(label) || is(label, "frame") {
            return Some(Severity::Fault);
        }
        let (mut severity, mut last) = (None, &label[..0]);
        for (previous, term) in with_previous(label) {
            if self.counts_errors(term) || is_pair(previous, term, words::ERROR_COUNTER_PAIRS) {
                severity = Some(Severity::Fault);
            } else if words::EVENT_COUNTERS.contains(term) {
                severity = severity.max(Some(Severity::Notice));
            } else if words::SETTINGS.contains(term) {
                severity = None;
            }
            last = if words::BY_CHOICE.contains(previous) || is(previous, "up") { b"" } else { term };
        }
        // `Peers down: 2`
        if words::FAILED_STATES.contains(last) { Some(Severity::Fault) } else { severity }
    }

    fn counts_errors(&self, term: &[u8]) -> bool {
        let ends_with = |end: &[u8]| term.len() > end.len() && term[term.len() - end.len()..].eq_ignore_ascii_case(end);
        words::ERROR_COUNTERS.contains(term)
            || words::ERROR_COUNTER_STARTS.opens(term) && !is(term, "failover")
            || words::ERROR_COUNTER_ENDS.iter().any(ends_with)
            || self.own.error_counters.contains(term)
    }
}

/// The last term that has a meaning decides, but a state stays one: `State/PfxRcd`.
fn meaning(label: &[u8], of_lacp: bool) -> Meaning {
    let (mut meaning, mut is_own_state) = (Meaning::Plain, true);
    for (previous, term) in with_previous(label) {
        let is_state = words::STATE_LABELS.contains(term) || is(previous, "line") && is(term, "protocol");
        is_own_state &= is_state || words::OWN_STATE_WORDS.contains(term);
        meaning = match meaning {
            _ if is_state => Meaning::State,
            _ if words::NAME_LABELS.contains(term) => Meaning::FreeText,
            _ if words::REASON_LABELS.contains(term) => Meaning::Reason,
            _ if words::ALARM_LABELS.contains(term) => Meaning::Alarm,
            _ if of_lacp && words::LACP_MUST_BE_TRUE.contains(term) => Meaning::MustBeTrue,
            _ if of_lacp && words::LACP_MUST_BE_FALSE.contains(term) => Meaning::MustBeFalse,
            // `Oper MTU` is no state.
            Meaning::State if is(previous, "oper") => Meaning::Plain,
            Meaning::State => Meaning::State,
            Meaning::Plain if words::MUST_BE_TRUE.contains(term) => Meaning::MustBeTrue,
            _ if words::FAILED_STATES.contains(term) && !is(previous, "up") => Meaning::MustBeFalse,
            _ => Meaning::Plain,
        };
    }
    // In `Down on failure: yes` or `Bring up: no`, the flag is a setting.
    let is_short = || of_lacp || terms(label).count() <= 2;
    match meaning {
        Meaning::State if !is_own_state => Meaning::Detail,
        Meaning::MustBeTrue | Meaning::MustBeFalse if !is_short() => Meaning::Plain,
        _ => meaning,
    }
}
