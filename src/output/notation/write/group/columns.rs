//! Decides, for each place in a template, whether rows give its value, remark on it, or all share it.

use std::ops::Range;

use super::pattern::{Lines, Pattern};
use super::remarks::MAX_REMARK_BYTES;
use crate::analyze::health;
use crate::model::{Document, Field, Kind, Line, Role, ValueKind};
use crate::output::notation::syntax::cells::Cell;
use crate::output::notation::syntax::{markers, template};
use crate::output::notation::write::sheet::Sheet;
use crate::parse::names::{self, Named, Names};
use crate::text::majority;
use crate::text::scan::same;
use crate::tokens::estimate;

/// The most values that a record's rows give, in all their parts.
pub const MAX_COLUMNS: usize = 200;
/// Past this many, the device's own layout of a record reads better than its rows.
const MAX_COLUMNS_IN_TEXT: usize = 40;
/// What may go under a row without being a list, such as a second path.
const MAX_LOOSE_OWN_LINES: usize = 2;
/// A template on one line has no header, so its slots are counted off by eye.
const MAX_COLUMNS_ON_ONE_LINE: usize = 12;
/// A difference is rare if at most one record in this many has it.
const RECORDS_PER_REMARK: usize = 3;
/// How many records show what a row costs.
pub const SAMPLE_RECORDS: usize = 16;
/// About what it costs to end the rows for one record and take them up again.
const INTERRUPTION_TOKENS: usize = 40;

pub struct Record {
    pub start: usize,
    /// The lines after those of the template. They go under its row.
    pub own_lines: Range<usize>,
    /// Where its values start. It has one for each place.
    pub first_value: usize,
    pub remarks: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// The template has its value, and a record with another is printed as text.
    Fixed,
    /// The template has its usual value, and a row may give another after its cells.
    Remark,
    Column,
    /// It always has the value of this earlier place, whose slot it shares.
    Twin(usize),
}

pub struct Place<'a> {
    /// Its line in the template.
    pub line: usize,
    pub field: Field,
    pub named: Named<'a>,
    pub usual: &'a [u8],
    /// How many records have another value.
    pub differing: usize,
    pub role: Use,
    pub is_needed: bool,
    pub can_remark: bool,
    /// Where its label and its usual value stand in the template.
    pub phrase: Range<usize>,
}

impl Place<'_> {
    pub fn is_labelled(&self) -> bool {
        !self.field.label.is_empty() && !self.field.in_label
    }
}

pub struct Planner<'p, 'a> {
    pub document: &'a Document,
    pub is_in_tree: bool,
    pub outline: &'p [Pattern<'a>],
    pub places: Vec<Place<'a>>,
    pub records: Vec<Record>,
    pub values: Vec<Cell<'a>>,
    /// For each record in turn, whether it has each line.
    pub present: Vec<bool>,
}

/// The outline's places, each named as a record's field would be.
fn places<'a>(document: &'a Document, outline: &[Pattern<'a>]) -> Vec<Place<'a>> {
    let (mut fields, mut named) = (Vec::new(), Vec::new());
    for (index, pattern) in outline.iter().enumerate() {
        let line = &document.lines[pattern.line];
        for (column, field) in pattern.fields.iter().enumerate() {
            let (label, place) = match document.header(pattern.line).filter(|_| line.kind == Kind::Row) {
                Some(header) => (document.cell(&document.lines[header], column), names::Place::Cell(column)),
                None => (
                    field.label.of(document.text(line)),
                    names::Place::Text { phrase: field.phrase, value: field.value },
                ),
            };
            // In `Lane 3: up`, each record has another label.
            let holds_a_value = |other: &Field| {
                other.in_label && field.label.start < other.value.start && other.value.end <= field.label.end
            };
            let label = if !field.in_label && pattern.fields.iter().any(holds_a_value) {
                without_numbers(label)
            } else {
                label
            };
            named.push(Named::new(label, b"", field.kind, pattern.line, place));
            fields.push((index, *field));
        }
    }
    let record_of =
        |line: usize| outline.iter().find(|pattern| pattern.line == line).map_or(0, |pattern| pattern.record);
    Names::new(document).qualify(&record_of, &mut named);
    let place = |((line, field), named)| Place {
        line,
        field,
        named,
        usual: b"",
        differing: 0,
        role: Use::Fixed,
        is_needed: false,
        can_remark: true,
        phrase: 0..0,
    };
    fields.into_iter().zip(named).map(place).collect()
}

/// The words of `label` after its last number, if any.
fn without_numbers(label: &[u8]) -> &[u8] {
    let end = label.iter().rposition(u8::is_ascii_digit).map_or(0, |last| last + 1);
    label[end..].trim_ascii_start()
}

impl<'p, 'a> Planner<'p, 'a> {
    pub fn new(sheet: &'a Sheet, outline: &'p [Pattern<'a>]) -> Self {
        let (document, is_in_tree) = (&sheet.document, sheet.is_in_tree(outline[0].line));
        let places = places(document, outline);
        Planner { document, is_in_tree, outline, places, records: Vec::new(), values: Vec::new(), present: Vec::new() }
    }

    /// The places that rows show, in order.
    pub fn columns(&self) -> Vec<usize> {
        (0..self.places.len()).filter(|&index| self.places[index].role == Use::Column).collect()
    }

    pub fn add_if_it_fits(&mut self, lines: &mut Lines<'a>, start: usize) {
        let (first_value, first_line, end) = (self.values.len(), self.present.len(), self.document.end(start));
        let mut at = start;
        let has_lines = self.outline.iter().all(|pattern| {
            let is_present = at < end && pattern.read(lines, at, &mut self.values);
            if !is_present {
                self.values.resize(self.values.len() + pattern.fields.len(), None);
            }
            self.present.push(is_present);
            at += usize::from(is_present);
            is_present || pattern.is_optional
        });
        // Only a record's own list goes under its row. Otherwise the row and the text would be two halves of it.
        let (own_lines, depth) = (&self.document.lines[at..end], self.document.lines[start].depth);
        let is_list = |first: &Line| {
            let is_short = own_lines.len() <= MAX_LOOSE_OWN_LINES;
            first.kind != Kind::Row && (self.is_in_tree || is_short || matches!(first.role, Role::Record | Role::Table))
        };
        if has_lines && own_lines.first().is_none_or(is_list) && own_lines.iter().all(|line| line.depth > depth) {
            self.records.push(Record { start, own_lines: at..end, first_value, remarks: Vec::new() });
        } else {
            self.values.truncate(first_value);
            self.present.truncate(first_line);
        }
    }

    fn values_of(&self, place: usize) -> impl Iterator<Item = Cell<'a>> + Clone + use<'_, 'p, 'a> {
        (0..self.records.len()).map(move |record| self.values[self.records[record].first_value + place])
    }

    pub fn text_tokens(&self) -> usize {
        let sample = self.records.iter().step_by(self.records.len().div_ceil(SAMPLE_RECORDS));
        let lines = sample.clone().flat_map(|record| &self.document.lines[record.start..record.own_lines.start]);
        lines.map(|line| estimate(&self.document.words(line)) + 1 + usize::from(line.depth > 1)).sum::<usize>()
            / sample.count()
    }

    /// Gives each place the use that costs least, within the rules.
    pub fn choose(&mut self) {
        for index in 0..self.places.len() {
            // Among many records, a sample shows at once that names and counters have no usual value.
            let spread = self.values_of(index).step_by(self.records.len() / SAMPLE_RECORDS + 1).flatten();
            let is_varied = self.records.len() > SAMPLE_RECORDS * SAMPLE_RECORDS
                && !self.outline[self.places[index].line].is_optional;
            if let Some((usual, 0..=2)) = is_varied.then(|| majority(spread)).flatten() {
                (self.places[index].usual, self.places[index].differing) = (usual, self.records.len() - 1);
                continue;
            }
            let (usual, agreeing) = majority(self.values_of(index).flatten()).unwrap_or_default();
            (self.places[index].usual, self.places[index].differing) =
                (usual, self.values_of(index).flatten().count() - agreeing);
        }
        self.mark_needed();
        let misfit_tokens = self.text_tokens() / 2 + INTERRUPTION_TOKENS;
        for index in 0..self.places.len() {
            self.places[index].role = self.cheapest_use(index, misfit_tokens);
        }
        if self.is_in_tree {
            self.show_all_if_remarks_abound();
        }
        let most = match self.outline.len() {
            1 => MAX_COLUMNS_ON_ONE_LINE,
            _ if self.is_in_tree => MAX_COLUMNS,
            _ => MAX_COLUMNS_IN_TEXT,
        };
        loop {
            let columns = || self.places.iter().enumerate().filter(|(_, place)| place.role == Use::Column);
            let least_varied = columns().filter(|(_, place)| !place.is_needed).min_by_key(|(_, place)| place.differing);
            let Some((index, _)) = least_varied.filter(|_| columns().count() > most) else {
                break;
            };
            for other in 0..self.places.len() {
                if other == index || self.places[other].role == Use::Twin(index) {
                    self.places[other].role = if self.may_remark(other) { Use::Remark } else { Use::Fixed };
                }
            }
        }
    }

    /// In records with hundreds of values, each has many rare ones. Those are columns then, or few records would fit.
    fn show_all_if_remarks_abound(&mut self) {
        let is_rare = |place: &Place| matches!(place.role, Use::Fixed | Use::Remark);
        let rare: usize = self.places.iter().filter(|place| is_rare(place)).map(|place| place.differing).sum();
        if rare * 2 > self.records.len() * super::remarks::MAX_REMARKS {
            for place in self.places.iter_mut().filter(|place| is_rare(place) && place.differing > 0) {
                place.role = Use::Column;
            }
        }
    }

    /// A row shows its record's name and state, and whether the record has each optional line.
    fn mark_needed(&mut self) {
        let name = self
            .places
            .iter()
            .position(|place| place.differing > 0 && place.field.kind != ValueKind::Flags)
            .filter(|&name| !self.outline[self.places[name].line].is_optional);
        let mut has_state = false;
        for index in 0..self.places.len() {
            let place = &self.places[index];
            let is_state = place.named.is_state();
            let is_bad = || {
                health::in_text(&[place.named.label, b": ", place.usual].concat())
                    .iter()
                    .any(|it| it.severity == health::Severity::Fault)
            };
            let shows_state = is_state && (place.line == 0 || !has_state || is_bad());
            has_state |= is_state;
            self.places[index].is_needed = Some(index) == name
                || shows_state
                || place.usual.contains(&b'<')
                || markers::bracket_balance(place.usual) != 0;
        }
        if !self.places.iter().any(|place| place.is_needed && !self.outline[place.line].is_optional) {
            self.places[0].is_needed = true;
        }
        let depth = |line: usize| self.document.lines[self.outline[line].line].depth;
        let has_optional_lines = self.outline.iter().any(|pattern| pattern.is_optional);
        for line in (1..self.outline.len()).filter(|_| has_optional_lines) {
            let under = line + 1
                ..(line + 1..self.outline.len()).find(|&next| depth(next) <= depth(line)).unwrap_or(self.outline.len());
            let is_implied = |record: &Record| {
                self.has_line(record, line)
                    == (under.is_empty() || under.clone().any(|inner| self.has_line(record, inner)))
            };
            if !self.records.iter().all(is_implied) {
                let places = self.places.iter_mut().filter(|place| place.line == line);
                if let Some(place) = places.rev().max_by_key(|place| (place.is_needed, place.differing)) {
                    place.is_needed = true;
                }
            }
        }
    }

    pub fn has_line(&self, record: &Record, line: usize) -> bool {
        self.present[record.first_value / self.places.len() * self.outline.len() + line]
    }

    fn cheapest_use(&self, index: usize, misfit_tokens: usize) -> Use {
        let (place, count) = (&self.places[index], self.records.len());
        if place.differing == 0 && !place.is_needed {
            return Use::Fixed;
        }
        let other = self.values_of(index).flatten().find(|value| !same(value, place.usual)).unwrap_or(place.usual);
        // A rare error count stays beside its label, where nobody has to count columns to find it.
        let is_rare = place.differing * RECORDS_PER_REMARK <= count;
        if !place.is_needed
            && is_rare
            && [other, place.usual].iter().any(|value| health::is_error_count(place.named.label, value))
        {
            return if self.may_remark(index) { Use::Remark } else { Use::Fixed };
        }
        let is_twin = |earlier: &usize| {
            let is_related = self.places[*earlier].line == place.line && place.field.kind != ValueKind::Number
                || matches!(
                    place.field.kind,
                    ValueKind::Address | ValueKind::Prefix | ValueKind::Interface | ValueKind::Name
                );
            self.places[*earlier].role == Use::Column
                && is_related
                && self.values_of(*earlier).eq(self.values_of(index))
        };
        if let Some(earlier) = (0..index).find(is_twin).filter(|_| place.differing > 0 && !place.named.is_state()) {
            return Use::Twin(earlier);
        }
        let as_column = (count - place.differing) * (estimate(place.usual) + 1) + 2 * estimate(&place.named.name) + 3;
        let as_remark = place.differing
            * (2 + estimate(if place.is_labelled() { place.named.label } else { &self.outline[place.line].text }));
        match () {
            () if place.is_needed => Use::Column,
            () if is_rare && as_remark < as_column && self.may_remark(index) => Use::Remark,
            () if place.differing * misfit_tokens < as_column => Use::Fixed,
            () => Use::Column,
        }
    }

    /// A remark is the device's label with a value that differs in one word, or else a short line with no slot.
    fn may_remark(&self, index: usize) -> bool {
        let place = &self.places[index];
        let is_one_word_off = |value: &[u8]| {
            let pairs = template::words(place.usual).zip(template::words(value));
            let differing = pairs.filter(|(a, b)| place.usual[a.clone()] != value[b.clone()]).count();
            differing == 1 && template::words(place.usual).count() == template::words(value).count()
        };
        let mut others = self.values_of(index).flatten().filter(|value| !same(value, place.usual)).take(SAMPLE_RECORDS);
        let pattern = &self.outline[place.line];
        let is_short_line = place.line > 0
            && pattern.text[0].is_ascii_alphabetic()
            && pattern.text.len() <= MAX_REMARK_BYTES
            && self.document.lines[pattern.line].kind == Kind::Text;
        place.can_remark && (is_short_line || place.is_labelled() && others.all(is_one_word_off))
    }
}
