//! The health of a whole document's fields, lines and records.

use std::ops::Range;

use foldhash::HashMap;

use super::lines::LineReader;
use super::value::FAULT;
use super::{Column, Judge, Meaning, Reading, Severity, fellows, limits};
use crate::analyze::terms::{is, terms};
use crate::input::is_device_error;
use crate::model::{Document, Kind, Role, Type, ValueKind};
use crate::parse::names::Place;
use crate::spec::Spec;
use crate::spec::common::health as words;
use crate::text::{hash, mix, scan};

/// With no good state, so many error counters at zero show that a record is fine. One may be an aside.
const MIN_CLEAN_COUNTERS: u32 = 2;

/// What is known of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has fellows and something known to be good, and no finding.
    Fine,
    /// It has no finding, but nor does anything show that it is fine.
    Unknown,
    Flagged(Severity),
}

/// A field, and what it says.
#[derive(Clone, Copy, Debug)]
pub struct Judged<'d> {
    pub label: &'d [u8],
    pub value: &'d [u8],
    pub kind: ValueKind,
    pub place: Place,
    pub column: Column,
    /// What it says by itself.
    pub reading: Reading,
    /// The finding, with all the evidence weighed.
    pub severity: Option<Severity>,
    /// The same for this field in each of the record's fellows.
    pub key: u64,
    /// How many fields have its key, and how many of those have its value too.
    pub fellows: u32,
    pub alike: u32,
}

impl Judged<'_> {
    /// Where it is on a line of text, with its label.
    pub fn phrase(&self) -> Range<usize> {
        if let Place::Text { phrase, .. } = self.place { phrase.range() } else { 0..0 }
    }

    /// Whether a colon, an equals sign or a row of dots leads from its label to its value in `text`, its line.
    pub fn is_assigned(&self, text: &[u8]) -> bool {
        let after_label = text[self.phrase()].strip_prefix(self.label).filter(|_| !self.label.is_empty());
        after_label.is_some_and(|rest| matches!(rest.trim_ascii_start(), [b':' | b'=' | b'.', ..]))
    }

    /// Whether it holds the state of its record, or of a part of it.
    pub fn is_state(&self) -> bool {
        self.column.meaning == Meaning::State
            || self.label.is_empty() && self.kind == ValueKind::State
            || self.reading == Reading::Good
                && (!matches!(self.place, Place::Text { .. })
                    || terms(self.label).all(|term| words::OWN_STATE_WORDS.contains(term)))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct LineHealth {
    /// Where its fields end.
    fields_end: u32,
    pub severity: Option<Severity>,
    /// The line that has its labels, if it is a row that stayed text.
    pub labels: Option<u32>,
    /// What it and the lines under it show.
    node: Evidence,
    /// What its fellows are, as a hash of the shapes of the records that it is in.
    pub set: u64,
}

#[derive(Clone, Copy, Default)]
struct Evidence {
    worst: Option<Severity>,
    has_good_state: bool,
    has_doubt: bool,
    clean_counters: u32,
}

pub struct Judgement<'d> {
    pub(super) document: &'d Document,
    pub(super) fields: Vec<Judged<'d>>,
    pub(super) lines: Vec<LineHealth>,
    /// How many records each set has.
    sets: HashMap<u64, u32>,
}

impl<'d> Judgement<'d> {
    pub(super) fn new(judge: &Judge, document: &'d Document, spec: Option<&Spec>) -> Judgement<'d> {
        let mut judgement = Judgement::of_words(judge, document, spec);
        limits::compare(&mut judgement);
        fellows::compare(judge, &mut judgement);
        judgement.sum_up();
        judgement
    }

    /// Reads each field by itself.
    fn of_words(judge: &Judge, document: &'d Document, spec: Option<&Spec>) -> Judgement<'d> {
        let lines = Vec::with_capacity(document.lines.len());
        let mut judgement = Judgement { document, fields: Vec::new(), lines, sets: HashMap::default() };
        let mut reader = LineReader::new(judge, document, spec);
        for (at, line) in document.lines.iter().enumerate() {
            let mut health = LineHealth::default();
            let parent = document.parent(at).map(|parent| judgement.lines[parent].set).unwrap_or_default();
            health.set = match line.kind {
                Kind::Member(_) if line.role != Role::Record => mix(parent, hash(document.cell(line, 0))),
                _ if line.role == Role::Record => mix(parent, line.shape.into()),
                _ => parent,
            };
            if line.role == Role::Record {
                *judgement.sets.entry(health.set).or_default() += 1;
            }
            if !line.has_cells() && line.kind != Kind::Note && is_device_error(document.text(line)) {
                health.severity = Some(Severity::DeviceError);
            } else if line.role == Role::Host && !line.has_cells() && !line.reminder {
                // `edge2 | UNREACHABLE! => {`
                let outcomes = scan::words(document.text(line)).filter(|word| !word.iter().any(u8::is_ascii_lowercase));
                health.severity =
                    outcomes.map(|word| judge.read_state(true, word)).any(|it| it == FAULT).then_some(Severity::Fault);
            } else if !line.reminder && line.role != Role::Command && line.kind != Kind::Exact {
                health.labels = reader.read(at, health.set, &mut judgement.fields).map(|labels| labels as u32);
            }
            // Each command's output within a tree is judged by itself.
            health.node.has_doubt = line.kind == Kind::Member(Type::Output);
            health.fields_end = judgement.fields.len() as u32;
            judgement.lines.push(health);
        }
        judgement.find_sessions();
        judgement
    }

    /// `State: Active` is a fault in a record that speaks of BGP peers.
    fn find_sessions(&mut self) {
        for record in self.document.records() {
            let range = self.range(record..self.document.end(record));
            let fields = &mut self.fields[range];
            if fields.iter().any(|field| field.column.of_session) {
                for field in fields.iter_mut().filter(|field| field.column.meaning == Meaning::State) {
                    field.reading = if is(field.value, "active") { FAULT } else { field.reading };
                }
            }
        }
    }

    fn sum_up(&mut self) {
        for at in (0..self.lines.len()).rev() {
            let mut line = self.lines[at];
            for field in self.fields(at) {
                line.severity = line.severity.max(field.severity);
                line.node.has_good_state |= matches!(field.reading, Reading::Good | Reading::Qualified);
                line.node.has_doubt |= field.reading == Reading::Unknown && field.column.meaning == Meaning::State;
                line.node.clean_counters += u32::from(field.reading == Reading::Clean);
            }
            line.node.worst = line.node.worst.max(line.severity);
            self.lines[at] = line;
            if let Some(parent) = self.document.parent(at) {
                let parent = &mut self.lines[parent].node;
                parent.worst = parent.worst.max(line.node.worst);
                parent.has_good_state |= line.node.has_good_state;
                parent.has_doubt |= line.node.has_doubt;
                parent.clean_counters += line.node.clean_counters;
            }
        }
    }

    /// Where the fields of `lines` are among [`Judgement::all_fields`].
    pub fn range(&self, lines: Range<usize>) -> Range<usize> {
        let end = |line: usize| line.checked_sub(1).map_or(0, |last| self.lines[last].fields_end as usize);
        end(lines.start)..end(lines.end)
    }

    pub fn all_fields(&self) -> &[Judged<'d>] {
        &self.fields
    }

    /// The fields of line `at`. Configuration and prompts have none.
    pub fn fields(&self, at: usize) -> &[Judged<'d>] {
        &self.fields[self.range(at..at + 1)]
    }

    /// The worst finding on line `at`.
    pub fn of_line(&self, at: usize) -> Option<Severity> {
        self.lines[at].severity
    }

    /// The worst finding on line `at` or under it.
    pub fn of_node(&self, at: usize) -> Option<Severity> {
        self.lines[at].node.worst
    }

    /// The line above `at` that has its labels, if it is a row that stayed text.
    pub fn labels_line(&self, at: usize) -> Option<usize> {
        self.lines[at].labels.map(|line| line as usize)
    }

    /// How many records are of a kind with the record at `at`, itself included.
    pub fn set_size(&self, at: usize) -> u32 {
        self.sets.get(&self.lines[at].set).copied().unwrap_or(0)
    }

    /// What is known of the record at `at`.
    pub fn verdict(&self, at: usize) -> Verdict {
        let node = self.lines[at].node;
        let is_known_good = node.has_good_state || node.clean_counters >= MIN_CLEAN_COUNTERS;
        match node.worst {
            Some(severity) => Verdict::Flagged(severity),
            None if is_known_good && !node.has_doubt && self.set_size(at) > 1 => Verdict::Fine,
            None => Verdict::Unknown,
        }
    }
}
