//! Reads each field of a line by itself, and by the labels around it.

use std::ops::Range;

use foldhash::HashMap;

use super::value::{FAULT, NOTICE, is_nothing, is_stuck_adjacency, read_duplex};
use super::{Column, Judge, Judged, Meaning, Reading, Severity, figures, marks};
use crate::analyze::terms::is;
use crate::model::{Document, Kind, Syntax, Type, ValueKind};
use crate::parse::names::{Named, Names, Place};
use crate::spec::Spec;
use crate::spec::common::health as words;
use crate::text::{Span, has_digit, hash, mix, scan};

/// A line of fewer words is a heading or a phrase, and no list of labels.
const MIN_LOOSE_COLUMNS: usize = 3;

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
pub(super) struct LineReader<'d, 'j> {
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
    pub(super) fn new(judge: &'j Judge, document: &'d Document, spec: Option<&'j Spec>) -> Self {
        let (names, columns) = (Names::new(document), HashMap::default());
        let table = (usize::MAX, Vec::new());
        LineReader { judge, spec, document, names, named: Vec::new(), columns, table, loose_header: None }
    }

    /// Appends the fields of line `at`. Returns the line that its labels came from, if not its own.
    pub(super) fn read(&mut self, at: usize, set: u64, fields: &mut Vec<Judged<'d>>) -> Option<usize> {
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
        if !line.has_cells() || line.kind == Kind::Row && fields[first..].iter().any(|field| field.is_state()) {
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
            // Whatever its column, a cell that says only `Critical` or `Bad` is worth a look.
            Meaning::Plain if is_row && words::FAILED_AS_STATE.contains(field.value) => Reading::Bad(Severity::Odd),
            _ => reading,
        }
    }

    /// Reads a field of running text, where the fields `before` it on its line may explain it.
    fn read_phrase(&self, text: &[u8], field: &mut Judged<'d>, before: &[Judged<'d>]) {
        let Place::Text { value, .. } = field.place else { return };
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
                if last.kind == ValueKind::Time
                    && before[0].kind == ValueKind::Address
                    && field.label.is_empty()
                    && ["active", "idle", "connect"].iter().any(|state| is(field.value, state)) =>
            {
                field.column = Column { meaning: Meaning::State, of_session: true, ..field.column };
            }
            _ => {}
        }
        // A line's first label may say what its later shares are of: `CPU for five seconds: 9%; one minute: 99%`.
        let shares_label =
            field.value.ends_with(b"%") && before.first().is_some_and(|first| first.value.ends_with(b"%"));
        let label = if shares_label && !field.column.counts_errors() { before[0].label } else { field.label };
        field.reading = self.judge.read(field.column, label, field.value);
        if has_digit(field.label) {
            field.reading = field.reading.max(marks::read(field.label));
        }
        // With no colon, a label may be a sentence that runs into a name: `Link down on Gi0/1`.
        if !field.is_assigned(text) && figures::count(field.value).is_none() && !figures::is_zero(field.value) {
            match self.judge.read_state(false, field.label) {
                FAULT => field.reading = FAULT,
                Reading::Good if words::GOOD_STATES.contains(field.label) => {
                    field.reading = field.reading.max(Reading::Good)
                }
                _ => {}
            }
        }
        if !field.is_assigned(text) {
            field.reading = field.reading.max(read_duplex(b"", field.label).unwrap_or(Reading::Silent));
        }
        // A neighbour's row that no header explains: `192.0.2.1  ge-0/0/0.0  Init  203.0.113.1`.
        let is_in_row = before.first().is_some_and(|first| first.label.is_empty() && first.kind == ValueKind::Address);
        let is_stuck = |word| words::STUCK_ADJACENCIES.contains(word);
        if is_stuck_adjacency(field.label) || is_in_row && (is_stuck(field.label) || is_stuck(field.value)) {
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
        let labels: Vec<&[u8]> = document
            .text(&document.lines[header])
            .split(|byte| b" \t|".contains(byte))
            .filter(|label| !label.is_empty())
            .collect();
        let words: Vec<Range<usize>> = scan::word_spans(text).map(Span::range).collect();
        let titles = labels.iter().rposition(|label| label.ends_with(b":")).map_or(0, |last| last + 1);
        let is_number = |word: &Range<usize>| figures::count(&text[word.clone()]).is_some();
        let is_numbers = words.iter().all(is_number);
        let columns = labels.len() - titles;
        let has_name = titles > 0 && words.len() == columns + 1 && !is_numbers;
        let is_assigned =
            words.iter().skip(1).any(|word| text[word.clone()].ends_with(b":") || text[word.clone()].ends_with(b","));
        // `Hold time: 90` is no row, but `eth0: 52468 307 0` is.
        let is_assigned = is_assigned || text[words[0].clone()].ends_with(b":") && !words[1..].iter().all(is_number);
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
