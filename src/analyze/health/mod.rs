//! The one definition of "unhealthy", for profiles, the token budget and the pager's colours.
//!
//! It needs no spec: it reads error counters above zero, abnormal states with their reasons, alarm
//! flags and the device's own error messages from the words alone.

mod counters;
mod flags;
mod loose;
mod states;
mod vocabulary;

use std::cell::RefCell;
use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;

pub use self::counters::{is_count, is_zero_error, under_labels};
pub use self::flags::has_unknown_flag;
pub use self::loose::{LooseRow, column_names, loose_rows};
use self::vocabulary::{Role, words};
pub use self::vocabulary::{is_good_state, tells_history};
pub use crate::input::is_device_error;
use crate::model::{Document, Kind, Line};

/// How much a finding matters, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Often intended or harmless: an unused or shut port, a count of resets.
    Notice,
    /// An error count, a failed state or an alarm.
    Fault,
    /// The device refused the command or cut its output short.
    DeviceError,
}

/// The bytes of a line or cell that are unhealthy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub range: Range<usize>,
    pub severity: Severity,
}

/// The worst finding in a document's line. A row is read under `header`, its table's header.
pub fn of_line(document: &Document, header: Option<&Line>, line: &Line) -> Option<Severity> {
    match (line.kind, header) {
        (Kind::Text | Kind::Exact, _) => worst(in_text(document.text(line))),
        (Kind::Row, Some(header)) => {
            let cells = Column::all(document.cells(header)).into_iter().zip(document.cells(line));
            cells.filter_map(|(column, cell)| worst(column.in_cell(cell))).max()
        }
        (Kind::Row, None) => document.cells(line).filter_map(|cell| worst(in_text(cell))).max(),
        (Kind::Header | Kind::Member(_) | Kind::Note, _) => None,
    }
}

/// Whether `value` is a count of errors or drops above zero.
pub fn is_error_count(label: &[u8], value: &[u8]) -> bool {
    is_count(value) && !counters::is_zero(value) && vocabulary::counter(label) == Some(Severity::Fault)
}

pub fn worst(findings: Vec<Finding>) -> Option<Severity> {
    findings.iter().map(|finding| finding.severity).max()
}

/// What is unhealthy in a line of text or a `key: value` line, in order and with no overlaps.
pub fn in_text(text: &[u8]) -> Vec<Finding> {
    if is_device_error(text) {
        return vec![Finding { range: 0..text.len(), severity: Severity::DeviceError }];
    }
    scan(text, Role::Plain)
}

/// [`in_text`] for the lines of one document, most of which recur from record to record.
#[derive(Default)]
pub struct Readings<'a>(RefCell<HashMap<&'a [u8], Vec<Finding>>>);

impl<'a> Readings<'a> {
    pub fn in_text(&self, text: &'a [u8]) -> Vec<Finding> {
        self.0.borrow_mut().entry(text).or_insert_with(|| in_text(text)).clone()
    }
}

/// A table column. Make it once for a table, since its name is read only here.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    counter: Option<Severity>,
    role: Role,
}

impl Column {
    pub fn new(name: &[u8]) -> Column {
        Column { counter: vocabulary::counter(name), role: vocabulary::role(name) }
    }

    /// The columns of a whole header. Beside message counts, a bare `State` is a BGP session's; beside
    /// `Aggr`, the short names are LACP's state bits.
    pub fn all<'a>(names: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<Column> {
        let of_peers = names.clone().any(|name| matches!(name, b"Up/Down" | b"MsgRcvd" | b"InPkt" | b"Last Up/Dwn"));
        let of_lacp = names.clone().any(|name| name == b"Aggr");
        let in_context = |name: &[u8]| {
            let column = Column::new(name);
            let role = match name {
                b"Dist" | b"Col" | b"Syn" | b"Aggr" if of_lacp => Role::Up,
                b"Exp" | b"Def" if of_lacp => Role::Down,
                _ if of_peers && column.role == Role::State => Role::SessionState,
                _ => column.role,
            };
            Column { role, ..column }
        };
        names.map(in_context).collect()
    }

    pub fn counts_errors(&self) -> bool {
        self.counter.is_some()
    }

    /// What is unhealthy in one of this column's cells, in order and with no overlaps.
    pub fn in_cell(&self, cell: &[u8]) -> Vec<Finding> {
        if counters::is_count(cell) {
            let severity = self.counter.filter(|_| !counters::is_zero(cell));
            return severity.map(|severity| Finding { range: 0..cell.len(), severity }).into_iter().collect();
        }
        scan(cell, self.role)
    }
}

/// Whether a line holds an operator's own words, such as a description.
pub fn is_free_text(line: &[u8]) -> bool {
    let (label, value) = line.split_at(value_start(line));
    // A name is one word, which other fields may follow; a description may hold anything.
    let has_more_fields =
        || words(label).last().is_some_and(|word| word.lower() == b"name") && value.contains_str(": ");
    vocabulary::role(label) == Role::FreeText && !has_more_fields()
}

fn scan(text: &[u8], role: Role) -> Vec<Finding> {
    let mut findings = Vec::new();
    if role == Role::FreeText || is_free_text(text) {
        return findings;
    }
    for phrase in phrases(text) {
        let (offset, phrase) = (phrase.start, &text[phrase]);
        let mut found = |Finding { range, severity }| {
            findings.push(Finding { range: offset + range.start..offset + range.end, severity });
        };
        let value_start = value_start(phrase);
        let role = if value_start == 0 { role } else { vocabulary::role(&phrase[..value_start]) };
        counters::scan(phrase, &mut found);
        states::scan_value(phrase, value_start, role, &mut found);
        states::scan(phrase, role, &mut found);
        flags::scan(phrase, &mut found);
    }
    findings.sort_by_key(|finding| finding.range.start);
    findings.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            kept.severity = kept.severity.max(next.severity);
        }
        overlaps
    });
    // On a port that is shut or unused, the other layers are down only as a result.
    if findings.iter().any(|it| is_down(text, it) && it.severity == Severity::Notice) {
        findings
            .iter_mut()
            .filter(|it| text[it.range.clone()].eq_ignore_ascii_case(b"down"))
            .for_each(|it| it.severity = Severity::Notice);
    }
    findings
}

fn is_down(text: &[u8], finding: &Finding) -> bool {
    words(&text[finding.range.clone()]).any(|word| word.lower() == b"down")
}

/// The parts of a line between commas and semicolons, trimmed. `1,204` is not cut.
pub fn phrases(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let in_number =
        |at: usize| at > 0 && text[at - 1].is_ascii_digit() && text.get(at + 1).is_some_and(u8::is_ascii_digit);
    let ends = memchr::memchr2_iter(b',', b';', text).filter(move |&at| !in_number(at)).chain([text.len()]);
    let mut start = 0;
    ends.filter_map(move |end| {
        let opened = text[std::mem::replace(&mut start, end + 1)..end].trim_ascii_start();
        let first = end - opened.len();
        (!opened.is_empty()).then(|| first..first + opened.trim_ascii_end().len())
    })
}

/// Where the value of `label: value` or `label = value` starts; 0 if there is no label.
fn value_start(phrase: &[u8]) -> usize {
    let sign = memchr::memchr2(b':', b'=', phrase).filter(|&at| at > 0 && !phrase[at - 1].is_ascii_digit());
    sign.map_or(0, |at| phrase.len() - phrase[at + 1..].trim_ascii_start().len())
}

#[cfg(test)]
mod tests;
