//! The health of a whole document's fields, lines and records.

use std::ops::Range;

use foldhash::HashMap;

use super::value::{FAULT, NOTICE, is_nothing};
use super::{Column, Judge, Meaning, Reading, Severity, fellows, figures, limits, marks};
use crate::analyze::terms::{is, terms};
use crate::input::is_device_error;
use crate::model::{Document, Kind, Role, Syntax, Type, ValueKind};
use crate::parse::names::{Named, Names, Place};
use crate::spec::Spec;
use crate::spec::common::health as words;
use crate::text::{Span, has_digit, hash, mix, scan};

/// A line of fewer words is a heading or a phrase, and no list of labels.
const MIN_LOOSE_COLUMNS: usize = 3;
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

impl Judge {
    /// The fields of one line of text, each read by itself.
    pub(super) fn line(&self, text: &[u8]) -> Vec<Judged<'static>> {
        let mut document = Document::new(Syntax::Text);
        document.push_text(Kind::Text, 0, text);
        let mut fields = Vec::new();
        LineReader::new(self, &document, None).read(0, 0, &mut fields);
        fields.into_iter().map(|field| Judged { label: b"", value: b"", ..field }).collect()
    }
}

/// Reads the fields of a document's lines, in order.
struct LineReader<'d, 'j> {
    judge: &'j Judge,
    spec: Option<&'j Spec>,
    document: &'d Document,
    names: Names<'d>,
    named: Vec<Named<'d>>,
    columns: HashMap<&'d [u8], Column>,
    /// The header of the last row, and its columns.
    table: (usize, Vec<Column>),
    /// The last line with no digit, while the lines after it have a word for each of its own.
    loose_header: Option<usize>,
}

impl<'d, 'j> LineReader<'d, 'j> {
    fn new(judge: &'j Judge, document: &'d Document, spec: Option<&'j Spec>) -> Self {
        let (names, columns) = (Names::new(document), HashMap::default());
        let table = (usize::MAX, Vec::new());
        LineReader { judge, spec, document, names, named: Vec::new(), columns, table, loose_header: None }
    }

    /// Appends the fields of line `at`. Returns the line that its labels came from, if not its own.
    fn read(&mut self, at: usize, set: u64, fields: &mut Vec<Judged<'d>>) -> Option<usize> {
        let (document, line) = (self.document, &self.document.lines[at]);
        self.named.clear();
        let labels = self.read_loose_row(at);
        if labels.is_none() {
            self.names.of_line(at, &mut self.named);
        }
        let header = if line.kind == Kind::Row { document.header(at) } else { labels };
        if let Some(header) = header.filter(|&header| header != self.table.0) {
            let columns = self.judge.columns(self.named.iter().map(|field| field.label));
            let refined = columns.into_iter().zip(&self.named).map(|(column, field)| self.refined(column, field.label));
            self.table = (header, refined.collect());
        }
        // In a table of statistics, a row's name is the label of its counts: `CRC errors   312   0`.
        let name = self.named.first().map(|name| name.value).filter(|name| header.is_some() && !has_digit(name));
        let row_counter = name.and_then(|name| self.column(name).counter);
        let first = fields.len();
        for index in 0..self.named.len() {
            let Named { label, value, kind, place, .. } = self.named[index];
            let (column, key) = match header {
                Some(header) => {
                    let column = self.table.1.get(index).copied().unwrap_or_default();
                    let column = Column { counter: column.counter.or(row_counter), ..column };
                    (column, mix(document.lines[header].shape.into(), index as u64))
                }
                None if line.has_cells() => (self.column(label), 0),
                None if label.is_empty() => (Column::default(), mix(line.shape.into(), index as u64)),
                // Labels tell most fields apart, but `bytes` may follow both `packets input` and `packets output`.
                None => (self.column(label), mix(hash(label), if index == 0 { 0 } else { hash(self.named[0].label) })),
            };
            let (reading, severity, key) = (Reading::Silent, None, mix(set, key));
            fields.push(Judged { label, value, kind, place, column, reading, severity, key, fellows: 1, alike: 1 });
            let (field, before) = fields[first..].split_last_mut()?;
            match line.kind {
                Kind::Member(Type::Null) => {}
                Kind::Text | Kind::Exact if labels.is_none() => self.read_phrase(document.text(line), field, before),
                _ => field.reading = self.read_cell(field, line.kind == Kind::Row),
            }
        }
        if !line.has_cells() {
            excuse_results(&mut fields[first..]);
        } else if line.kind == Kind::Row && fields[first..].iter().any(|field| field.is_state()) {
            excuse_results(&mut fields[first..]);
        }
        labels
    }

    fn column(&mut self, label: &'d [u8]) -> Column {
        if let Some(&column) = self.columns.get(label) {
            return column;
        }
        let column = self.refined(self.judge.column(label), label);
        self.columns.insert(label, column);
        column
    }

    /// A spec can name more error counters.
    fn refined(&self, column: Column, label: &[u8]) -> Column {
        let is_listed = self.spec.is_some_and(|spec| spec.error_counters.iter().any(|listed| is(label, listed)));
        Column { counter: column.counter.or(is_listed.then_some(Severity::Fault)), ..column }
    }

    fn read_cell(&self, field: &Judged, is_row: bool) -> Reading {
        let reading = self.judge.read(field.column, field.label, field.value);
        match field.column.meaning {
            // A blank state is not a good one: the row may be cut short.
            Meaning::State if is_row && reading == Reading::Silent && !has_digit(field.value) => Reading::Unknown,
            Meaning::Reason if is_row && !is_nothing(field.value) => reading.max(NOTICE),
            _ => reading,
        }
    }

    /// Reads a field of running text, where the fields `before` it on its line may explain it.
    fn read_phrase(&self, text: &[u8], field: &mut Judged<'d>, before: &[Judged<'d>]) {
        let Place::Text { phrase, value } = field.place else { return };
        if field.kind == ValueKind::FreeText {
            return;
        }
        match before.last() {
            // In `Errors   0   312   312`, one label serves all the numbers.
            Some(last) if field.label.is_empty() && field.kind == ValueKind::Number && last.kind == field.kind => {
                field.column = last.column;
            }
            // `Gi0/1 is disabled`
            Some(_)
                if field.label.is_empty() && text[..value.start as usize].ends_with(b" is ") && before.len() == 1 =>
            {
                field.column.meaning = Meaning::State;
            }
            // A BGP peer's row with no header: `192.0.2.1 ... 3w0d Active`.
            Some(last)
                if last.kind == ValueKind::Time && before[0].kind == ValueKind::Address && field.label.is_empty() =>
            {
                if ["active", "idle", "connect"].iter().any(|state| is(field.value, state)) {
                    field.column = Column { meaning: Meaning::State, of_session: true, ..field.column };
                }
            }
            _ => {}
        }
        // A line's first label may say what its later shares are of: `CPU for five seconds: 9%; one minute: 99%`.
        let shares_label =
            field.value.ends_with(b"%") && before.first().is_some_and(|first| first.value.ends_with(b"%"));
        let label = if shares_label && !field.column.counts_errors() { before[0].label } else { field.label };
        field.reading = self.judge.read(field.column, label, field.value);
        let phrase = phrase.of(text);
        let is_assigned = phrase[field.label.len().min(phrase.len())..]
            .trim_ascii_start()
            .first()
            .is_some_and(|mark| b":=.".contains(mark));
        if has_digit(field.label) {
            field.reading = field.reading.max(marks::read(field.label));
        }
        // With no colon, a label may be a sentence that runs into a name: `Link down on Gi0/1`.
        if !is_assigned && figures::count(field.value).is_none() && self.judge.read_state(false, field.label) == FAULT {
            field.reading = FAULT;
        }
        // The lexer parts a sensor's reading from the mark after it.
        if field.kind == ValueKind::Flags && marks::has_alarm_mark(&text[..value.end as usize]) && field.value.len() > 1
        {
            field.reading = FAULT;
        }
    }

    /// Labels a line's words by those of a line above, as `ip -s link` needs. They pair off from the right.
    fn read_loose_row(&mut self, at: usize) -> Option<usize> {
        let (document, line, above) = (self.document, &self.document.lines[at], self.loose_header.take());
        let text = (line.kind == Kind::Text).then(|| document.text(line))?;
        if !has_digit(text) {
            self.loose_header = Some(at);
            return None;
        }
        let header = above.filter(|_| scan::has_gap(text) || text[0].is_ascii_digit())?;
        let labels: Vec<&[u8]> = scan::words(document.text(&document.lines[header])).collect();
        let words: Vec<Range<usize>> = scan::word_spans(text).map(Span::range).collect();
        let titles = labels.iter().rposition(|label| label.ends_with(b":")).map_or(0, |last| last + 1);
        let is_numbers = words.iter().all(|word| figures::count(&text[word.clone()]).is_some());
        let columns = labels.len() - titles;
        let has_name = titles > 0 && words.len() == columns + 1 && !is_numbers;
        let is_assigned =
            words.iter().any(|word| text[word.clone()].ends_with(b":") || text[word.clone()].ends_with(b","));
        if words.len() < MIN_LOOSE_COLUMNS || is_assigned || words.len() != columns && !has_name {
            return None;
        }
        for (&label, word) in labels[labels.len() - words.len()..].iter().zip(words) {
            let place = Place::Text { phrase: Span::new(word.clone()), value: Span::new(word.clone()) };
            self.named.push(Named::new(label, &text[word], ValueKind::Text, at, place));
        }
        self.loose_header = above;
        above
    }
}

/// On a port that is shut or unused, the other layers are down only as a result.
fn excuse_results(fields: &mut [Judged]) {
    if fields.iter().any(|field| field.reading == NOTICE && !has_digit(field.value)) {
        for field in fields.iter_mut().filter(|field| field.reading == FAULT && is(field.value, "down")) {
            field.reading = NOTICE;
        }
    }
}
