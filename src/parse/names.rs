//! A record's fields, each with a name that is its own within the record, and the record's name and state.

use std::borrow::Cow;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::fields::FieldReader;
use super::records::name_column;
use crate::input::prompt::host_of;
use crate::model::{Document, Kind, Role, Type, ValueKind};
use crate::spec::common::{fields as words, legends};
use crate::text::{Span, has_digit};

/// How many rows show whether a column with no heading holds comments.
const MAX_COMMENT_ROWS: usize = 16;
/// Of the lines right above a table or a run of records, this many give it their fields.
const MAX_TITLE_LINES: usize = 12;
/// A longer heading makes too long a name.
const MAX_SECTION_BYTES: usize = 48;

/// A field of a text line, a row's cell or a tree's scalar.
#[derive(Clone, Debug)]
pub struct Named<'d> {
    /// Its label. Where a record has that label twice, its section comes first, as in `RX packets`.
    pub name: Cow<'d, [u8]>,
    /// The device's own label, column name or key. Empty if it printed none.
    pub label: &'d [u8],
    pub value: &'d [u8],
    pub kind: ValueKind,
    pub line: usize,
    pub place: Place,
}

/// Where a field is on its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Text { phrase: Span, value: Span },
    Cell(usize),
    Member,
}

impl<'d> Named<'d> {
    pub fn new(label: &'d [u8], value: &'d [u8], kind: ValueKind, line: usize, place: Place) -> Named<'d> {
        let name = if label.is_empty() { kind.name().as_bytes() } else { label };
        Named { name: name.into(), label, value, kind, line, place }
    }

    /// Whether it is words that are neither a label nor a value.
    pub fn is_text(&self) -> bool {
        self.label.is_empty() && *self.name == *ValueKind::Text.name().as_bytes()
    }

    /// Whether it is a record's name, if it comes first.
    pub fn names_its_record(&self) -> bool {
        self.label.is_empty() && matches!(self.kind, ValueKind::Interface | ValueKind::Name | ValueKind::Text)
    }

    pub fn is_state(&self) -> bool {
        if self.label.is_empty() {
            matches!(self.kind, ValueKind::State | ValueKind::AdminState)
        } else {
            is_state_label(self.label)
        }
    }
}

/// Whether a label ends in a word such as `state` or `status`: `Oper state`, `linkStatus`.
pub fn is_state_label(label: &[u8]) -> bool {
    let last = label.rsplit(|byte| b" _-.".contains(byte)).next().unwrap_or_default();
    let camel = last.iter().rposition(u8::is_ascii_uppercase).map_or(last, |capital| &last[capital..]);
    words::STATE_LABELS.contains(last) || words::STATE_LABELS.contains(camel)
}

/// Reads the fields of one document's nodes, and reuses its buffers.
pub struct Names<'d> {
    document: &'d Document,
    reader: FieldReader,
}

impl<'d> Names<'d> {
    pub fn new(document: &'d Document) -> Names<'d> {
        Names { document, reader: FieldReader::default() }
    }

    /// Appends the fields of line `at` alone, named by their labels.
    pub fn of_line(&mut self, at: usize, fields: &mut Vec<Named<'d>>) {
        let (document, line) = (self.document, &self.document.lines[at]);
        match line.kind {
            Kind::Text | Kind::Exact => {
                let whole = document.text(line);
                let (text, offset) = (whole.trim_ascii(), (whole.len() - whole.trim_ascii_start().len()) as u32);
                let shifted = |span: Span| Span { start: span.start + offset, end: span.end + offset };
                let is_heading = document.lines.get(at + 1).is_some_and(|next| next.depth > line.depth);
                let is_statement = line.kind == Kind::Exact && line.shape != 0;
                for field in
                    if is_statement { self.reader.read_statement(text) } else { self.reader.read(text, is_heading) }
                {
                    if !field.in_label || line.role == Role::Record {
                        let place = Place::Text { phrase: shifted(field.phrase), value: shifted(field.value) };
                        fields.push(Named::new(field.label.of(text), field.value.of(text), field.kind, at, place));
                    }
                }
            }
            Kind::Row => {
                let Some(header) = document.header(at) else { return };
                for (column, (label, value)) in
                    document.cells(&document.lines[header]).zip(document.cells(line)).enumerate()
                {
                    let label = if label.is_empty() { column_name(document, header, column) } else { label };
                    fields.push(Named::new(label, value, ValueKind::Text, at, Place::Cell(column)));
                }
            }
            Kind::Member(Type::String | Type::Literal | Type::Null) => {
                let label = std::iter::once(at).chain(document.ancestors(at)).find_map(|member| self.key(member));
                let value = document.cell(line, 1);
                fields.push(Named::new(label.unwrap_or_default(), value, ValueKind::Figure, at, Place::Member));
            }
            Kind::Member(_) | Kind::Header | Kind::Note => {}
        }
    }

    /// A member's key, unless it is an item or only wraps a value, as `data` does in Junos's JSON.
    fn key(&self, at: usize) -> Option<&'d [u8]> {
        let (document, line) = (self.document, &self.document.lines[at]);
        let key = matches!(line.kind, Kind::Member(_)).then(|| document.cell(line, 0))?;
        let is_in_item =
            || document.parent(at).is_some_and(|parent| document.cell(&document.lines[parent], 0).is_empty());
        let is_wrapper = key == b"#text" || key == b"data" && document.end(at) == at + 1 && is_in_item();
        (!key.is_empty() && !is_wrapper).then_some(key)
    }

    /// The fields of node `at` and of the lines under it, but not those of the records and tables within it.
    pub fn of_record(&mut self, at: usize) -> Vec<Named<'d>> {
        let (document, mut fields) = (self.document, Vec::new());
        let mut line = at;
        while line < document.end(at) {
            if line > at && matches!(document.lines[line].role, Role::Record | Role::Table) {
                line = document.end(line);
                continue;
            }
            self.of_line(line, &mut fields);
            line += 1;
        }
        if let Some(first) = fields.first_mut().filter(|first| first.line == at && first.names_its_record()) {
            first.name = ValueKind::Name.name().as_bytes().into();
        }
        self.qualify(&|_| at, &mut fields);
        number(&mut fields, false);
        fields
    }

    /// What the table or the run of records that starts at `at` is under: its `host`, and the fields of its
    /// headings and titles.
    pub fn context(&mut self, at: usize) -> Vec<Named<'d>> {
        let document = self.document;
        let is_title = |line: &usize| {
            let is_listed = |node: usize| matches!(document.lines[node].role, Role::Record | Role::Table);
            document.lines[*line].kind == Kind::Text && !is_listed(*line) && !document.ancestors(*line).any(is_listed)
        };
        let mut lines: Vec<usize> = (0..at).rev().take(MAX_TITLE_LINES).take_while(is_title).collect();
        for scope in document.ancestors(at).filter(|&above| document.lines[above].kind == Kind::Text) {
            let below = (scope + 1..at).take(MAX_TITLE_LINES).take_while(is_title);
            lines.extend(below.filter(|&line| document.parent(line) == Some(scope) && document.end(line) == line + 1));
            lines.push(scope);
        }
        lines.sort_unstable();
        lines.dedup();
        let mut openings =
            document.ancestors(at).filter(|&above| matches!(document.lines[above].role, Role::Host | Role::Command));
        let host = openings.find_map(|above| Some((above, host_of(document.text(&document.lines[above]))?)));
        let mut fields: Vec<_> = host
            .map(|(line, host)| Named::new(b"host", host, ValueKind::Name, line, Place::Member))
            .into_iter()
            .collect();
        // A legend, such as `Codes: S - static`, says nothing of any one record.
        for line in lines.into_iter().filter(|&line| !is_legend(document.text(&document.lines[line]))) {
            self.of_line(line, &mut fields);
        }
        fields.retain(|field| !field.is_text() && !field.value.is_empty());
        number(&mut fields, false);
        fields
    }

    /// Tells repeated labels apart: by the heading above, else by the line's first label. `record_of` takes a line.
    pub fn qualify(&self, record_of: &dyn Fn(usize) -> usize, fields: &mut [Named<'d>]) {
        for by_heading in [true, false] {
            let repeated = repeated(fields);
            if !repeated.contains(&true) {
                return;
            }
            let mut first_of_line = 0;
            for index in 0..fields.len() {
                if fields[first_of_line].line != fields[index].line {
                    first_of_line = index;
                }
                let section = match by_heading {
                    _ if !repeated[index] || fields[index].label.is_empty() => None,
                    true => self.section(record_of(fields[index].line), &fields[index]),
                    false => Some(fields[first_of_line].label).filter(|first| *first != fields[index].label),
                };
                let is_text = matches!(fields[index].place, Place::Text { .. });
                if let Some(section) = section.filter(|section| !section.is_empty() && (by_heading || is_text)) {
                    fields[index].name =
                        [section, if is_text { b" " } else { b"." }, &fields[index].name].concat().into();
                }
            }
        }
    }

    /// The nearest heading over `field` within its record.
    fn section(&self, record: usize, field: &Named) -> Option<&'d [u8]> {
        let document = self.document;
        let mut within = document.ancestors(field.line).take_while(|&above| above > record);
        if field.place == Place::Member {
            return within.filter_map(|above| self.key(above)).find(|key| *key != field.label);
        }
        let text =
            |at: usize| Some(&document.lines[at]).filter(|line| !line.has_cells()).map(|line| document.text(line));
        // With no indentation, a line that ends in a colon heads those after it.
        let mut above = (record + 1..field.line).rev().take(MAX_SECTION_BYTES);
        let heading = |at: usize| heading_name(text(at)?.trim_ascii());
        within
            .find_map(heading)
            .or_else(|| above.find(|&at| text(at).is_some_and(|text| text.ends_with(b":"))).and_then(heading))
    }

    /// What names the record at `at`, whose `fields` are those of [`Names::of_record`]: a port, an address or a key.
    pub fn name(&self, at: usize, fields: &[Named<'d>]) -> &'d [u8] {
        let (document, line) = (self.document, &self.document.lines[at]);
        if line.kind == Kind::Row {
            let column = document.header(at).map_or(0, |header| name_column(document, header));
            let rows = std::iter::once(at).chain(document.ancestors(at)).map(|row| &document.lines[row]);
            let mut names = rows.take_while(|row| row.kind == Kind::Row).map(|row| document.cell(row, column));
            return names.find(|name| !name.is_empty()).unwrap_or_default();
        }
        if let Some(key) = self.key(at) {
            return key;
        }
        let on_first_line = || fields.iter().take_while(|field| field.line == at);
        let is_identifier = |field: &&Named| {
            matches!(field.kind, ValueKind::Name | ValueKind::Interface | ValueKind::Prefix | ValueKind::Address)
        };
        let by_label = || {
            words::NAME_LABELS
                .iter()
                .find_map(|label| fields.iter().find(|field| field.label.eq_ignore_ascii_case(label)))
        };
        let named = on_first_line().find(is_identifier).or(on_first_line().next()).or_else(by_label);
        named.or(fields.first()).map_or(b"", |field| field.value)
    }
}

/// Puts a number after each name that came before: `address`, `address 2`. Text needs none unless `text_too`.
pub fn number(fields: &mut [Named], text_too: bool) {
    let mut counts: HashMap<Cow<[u8]>, usize> = HashMap::default();
    for field in fields.iter_mut().filter(|field| text_too || !field.is_text()) {
        let count = *counts.entry(field.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if count > 1 {
            field.name.to_mut().extend_from_slice(format!(" {count}").as_bytes());
        }
    }
}

fn is_legend(text: &[u8]) -> bool {
    let title = text.split_str(":").next().unwrap_or_default().rsplit_str(" ").next().unwrap_or_default();
    legends::SURE_TITLES.contains(title) || text.find_iter(" - ").nth(1).is_some()
}

/// The words of a heading that never change with its values: `RX`, or `Load-Interval #1` before its colon.
fn heading_name(text: &[u8]) -> Option<&[u8]> {
    let (name, has_colon) = text.split_once_str(":").map_or((text, false), |(name, _)| (name.trim_ascii_end(), true));
    let has_value = name.contains(&b',') || name.contains_str(" is ") || !has_colon && has_digit(name);
    (!has_value && (1..=MAX_SECTION_BYTES).contains(&name.len())).then_some(name)
}

/// The name of a column, which may have no heading. RouterOS prints a row's comment after `;;;`.
pub fn column_name(document: &Document, header: usize, column: usize) -> &[u8] {
    let name = document.cell(&document.lines[header], column);
    let rows = document.lines[header + 1..document.end(header)]
        .iter()
        .take(MAX_COMMENT_ROWS)
        .filter(|line| line.kind == Kind::Row);
    match name {
        [] if rows.clone().any(|row| document.cells(row).nth(column).is_some_and(|cell| cell.starts_with(b";;;"))) => {
            b"comment"
        }
        [] if column == name_column(document, header) => b"name",
        [] => b"flags",
        name => name,
    }
}

/// For each field, whether another has its name.
fn repeated(fields: &[Named]) -> Vec<bool> {
    let mut counts: HashMap<&[u8], usize> = HashMap::default();
    for field in fields {
        *counts.entry(&field.name).or_default() += 1;
    }
    fields.iter().map(|field| counts[&*field.name] > 1 && !field.is_text()).collect()
}
