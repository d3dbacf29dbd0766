//! Decides, for each place in a template, whether rows give its value, remark on it, or all share it.

use std::ops::Range;

use super::pattern::{Lines, Pattern};
use super::{MIN_RECORDS, Run};
use crate::analyze::health;
use crate::model::{Document, Field, Kind, ValueKind};
use crate::output::notation::syntax::cells::{self, Cell, Separator};
use crate::output::notation::syntax::markers::{self, MAX_LINE_BYTES};
use crate::output::notation::syntax::template::{self, Target, Template};
use crate::output::notation::write::rows::Rows;
use crate::parse::names::{self, Named, Names};
use crate::text::scan::same;
use crate::text::{Span, majority, squeeze};
use crate::tokens::estimate;

/// A reader loses count in more columns.
const MAX_COLUMNS: usize = 16;
/// A record that differs in more ways is printed as text.
const MAX_REMARKS: usize = 4;
/// A longer line is no remark.
const MAX_REMARK_BYTES: usize = 90;
/// A difference is rare if at most one record in this many has it.
const RECORDS_PER_REMARK: usize = 3;
/// Each round plans again without the records that did not fit the last.
const MAX_ROUNDS: usize = 3;
/// How many records show what a row costs.
const SAMPLE_RECORDS: usize = 16;
/// A longer name is cut to its last words.
const MAX_NAME_BYTES: usize = 32;
/// About what it costs to end the rows for one record and take them up again.
const INTERRUPTION_TOKENS: usize = 40;

pub struct Record {
    pub start: usize,
    /// The lines after those of the template. They go under its row.
    pub own_lines: Range<usize>,
    /// Where its values start. It has one for each place.
    first_value: usize,
    remarks: Vec<u8>,
}

/// A template and the records that fit it.
pub struct Group<'a> {
    pub template: Template,
    /// For each of its lines, the sheet's line with the same text, if there is one.
    pub sources: Vec<Option<usize>>,
    /// The depth of its rows.
    pub depth: u16,
    pub separator: Separator,
    pub has_remarks: bool,
    pub records: Vec<Record>,
    /// What a record costs on average as text and as a row, without its own lines.
    pub text_tokens: usize,
    pub row_tokens: usize,
    values: Vec<Cell<'a>>,
    /// The place that each column shows.
    columns: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// The template has its value, and a record with another is printed as text.
    Fixed,
    /// The template has its usual value, and a row may give another after its cells.
    Remark,
    Column,
    /// It always has the value of this earlier place, whose slot it shares.
    Twin(usize),
}

struct Place<'a> {
    /// Its line in the template.
    line: usize,
    field: Field,
    named: Named<'a>,
    usual: &'a [u8],
    /// How many records have another value.
    differing: usize,
    role: Use,
    is_needed: bool,
    can_remark: bool,
    /// Where its label and its usual value stand in the template.
    phrase: Range<usize>,
}

impl Place<'_> {
    fn is_labelled(&self) -> bool {
        !self.field.label.is_empty() && !self.field.in_label
    }
}

struct Planner<'p, 'a> {
    document: &'a Document,
    outline: &'p [Pattern<'a>],
    places: Vec<Place<'a>>,
    records: Vec<Record>,
    values: Vec<Cell<'a>>,
    /// For each record in turn, whether it has each line.
    present: Vec<bool>,
}

impl<'a> Group<'a> {
    pub fn new(lines: &mut Lines<'a>, outline: &[Pattern<'a>], nodes: &[usize]) -> Option<Group<'a>> {
        let document = &lines.sheet.document;
        let places = places(document, outline);
        let mut planner =
            Planner { document, outline, places, records: Vec::new(), values: Vec::new(), present: Vec::new() };
        if planner.places.is_empty() {
            return None;
        }
        for &node in nodes {
            planner.add_if_it_fits(lines, node);
        }
        let mut template = None;
        for round in 1..=MAX_ROUNDS {
            if planner.records.len() < MIN_RECORDS {
                return None;
            }
            planner.choose();
            let planned = planner.template()?;
            let is_settled = planner.keep_those_that_fit(&planned, round == MAX_ROUNDS);
            template = Some(planned);
            if is_settled {
                break;
            }
        }
        planner.finish(template?)
    }

    pub fn rows(&self, run: &Run) -> Rows<'_> {
        self.rows_of(&self.records[run.records.clone()])
    }

    fn rows_of(&self, records: &[Record]) -> Rows<'_> {
        let mut rows = Rows::new(self.template.names.iter().map(|name| &name[..]).collect(), records.len());
        for record in records {
            let cells = self.columns.iter().map(|place| self.values[record.first_value + place]);
            rows.push(cells, record.remarks.clone(), record.own_lines.clone());
        }
        rows
    }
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

impl<'a> Planner<'_, 'a> {
    fn add_if_it_fits(&mut self, lines: &mut Lines<'a>, start: usize) {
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
        // Exact lines cannot be moved in under a row, and a table's rows cannot be parted from its header.
        let (own_lines, depth) = (&self.document.lines[at..end], self.document.lines[start].depth);
        let can_go_under =
            || own_lines.iter().all(|line| line.depth > depth || !matches!(line.kind, Kind::Exact | Kind::Note));
        // Unless the rest is a list, a row and the text under it would be two halves of one record.
        let is_rest_apart = own_lines.first().is_none_or(|first| first.kind != Kind::Row);
        if has_lines && is_rest_apart && can_go_under() {
            self.records.push(Record { start, own_lines: at..end, first_value, remarks: Vec::new() });
        } else {
            self.values.truncate(first_value);
            self.present.truncate(first_line);
        }
    }

    fn values_of(&self, place: usize) -> impl Iterator<Item = Cell<'a>> + Clone {
        self.records.iter().map(move |record| self.values[record.first_value + place])
    }

    fn text_tokens(&self) -> usize {
        let sample = self.records.iter().step_by(self.records.len().div_ceil(SAMPLE_RECORDS));
        let lines = sample.clone().flat_map(|record| &self.document.lines[record.start..record.own_lines.start]);
        lines.map(|line| estimate(&self.document.words(line)) + 1 + usize::from(line.depth > 1)).sum::<usize>()
            / sample.count()
    }

    /// Gives each place the use that costs least, within the rules.
    fn choose(&mut self) {
        for index in 0..self.places.len() {
            let values = self.values_of(index).flatten();
            let (usual, agreeing) = majority(values.clone()).unwrap_or_default();
            (self.places[index].usual, self.places[index].differing) = (usual, values.count() - agreeing);
        }
        self.mark_needed();
        let misfit_tokens = self.text_tokens() / 2 + INTERRUPTION_TOKENS;
        for index in 0..self.places.len() {
            self.places[index].role = self.cheapest_use(index, misfit_tokens);
        }
        loop {
            let columns = || self.places.iter().enumerate().filter(|(_, place)| place.role == Use::Column);
            let header_bytes: usize = columns().map(|(_, place)| short_name(&place.named).len() + 3).sum();
            let least_varied = columns().filter(|(_, place)| !place.is_needed).min_by_key(|(_, place)| place.differing);
            let Some((index, _)) =
                least_varied.filter(|_| columns().count() > MAX_COLUMNS || header_bytes > MAX_LINE_BYTES)
            else {
                break;
            };
            for other in 0..self.places.len() {
                if other == index || self.places[other].role == Use::Twin(index) {
                    self.places[other].role = if self.may_remark(other) { Use::Remark } else { Use::Fixed };
                }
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
            let (place, before) =
                (&self.places[index], index.checked_sub(1).map(|before| self.places[before].field.kind));
            // In `192.0.2.0/24 is directly connected`, the words after `is` are no state.
            let is_state =
                place.named.is_state() && !(place.named.label.is_empty() && before == Some(ValueKind::Prefix));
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

    fn has_line(&self, record: &Record, line: usize) -> bool {
        self.present[record.first_value / self.places.len() * self.outline.len() + line]
    }

    fn cheapest_use(&self, index: usize, misfit_tokens: usize) -> Use {
        let (place, count) = (&self.places[index], self.records.len());
        if place.differing == 0 && !place.is_needed {
            return Use::Fixed;
        }
        let other = self.values_of(index).flatten().find(|value| !same(value, place.usual)).unwrap_or(place.usual);
        // An error count stays beside its label, where nobody has to count columns to find it.
        if !place.is_needed && [other, place.usual].iter().any(|value| health::is_error_count(place.named.label, value))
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
        let is_rare = place.differing * RECORDS_PER_REMARK <= count;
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
            && pattern.text.len() <= MAX_REMARK_BYTES
            && self.document.lines[pattern.line].kind == Kind::Text;
        place.can_remark && (is_short_line || place.is_labelled() && others.all(is_one_word_off))
    }

    /// The template for the chosen uses, unless a reader would misread its text.
    fn template(&mut self) -> Option<Template> {
        let mut columns: Vec<Named> =
            self.places.iter().filter(|place| place.role == Use::Column).map(|place| place.named.clone()).collect();
        for (index, column) in columns.iter_mut().enumerate() {
            let is_name = index == 0 && column.line == self.outline[0].line && column.names_its_record();
            column.name = if is_name { ValueKind::Name.name().as_bytes().into() } else { short_name(column).into() };
        }
        names::number(&mut columns, true);
        let mut slots: Vec<Option<usize>> = Vec::new();
        for place in &self.places {
            slots.push(match place.role {
                Use::Column => Some(slots.iter().flatten().max().map_or(0, |last| last + 1)),
                Use::Twin(earlier) => slots[earlier],
                _ => None,
            });
        }
        let (mut texts, mut places) = (Vec::new(), self.places.iter_mut().zip(slots).peekable());
        for (line, pattern) in self.outline.iter().enumerate() {
            let (mut text, mut copied) = (Vec::new(), 0);
            while let Some((place, slot)) = places.next_if(|(place, _)| place.line == line) {
                let Field { value, phrase, .. } = place.field;
                text.extend_from_slice(&pattern.text[copied..value.start as usize]);
                let start = text.len().saturating_sub((value.start - phrase.start) as usize);
                match slot {
                    Some(slot) => push_value(&mut text, &[b"<", &columns[slot].name[..], b">"].concat()),
                    None => push_value(&mut text, place.usual),
                }
                place.phrase = start..text.len() + (phrase.end - value.end) as usize;
                copied = value.end as usize;
            }
            text.extend_from_slice(&pattern.text[copied..]);
            let has_own_slot = pattern.text.contains(&b'<')
                && pattern.fields.iter().all(|field| !field.value.of(&pattern.text).contains(&b'<'));
            if has_own_slot || markers::bracket_balance(&text) != 0 || markers::needs_escape(&text) {
                return None;
            }
            texts.push((self.document.lines[pattern.line].depth, text));
        }
        let size: usize = texts.iter().map(|(_, text)| text.len()).sum();
        let is_too_long = texts.len() == 1 && size + markers::TEMPLATE_WITH_REMARKS.len() + 2 > MAX_LINE_BYTES;
        let template = Template::new(texts);
        let has_its_names = template.names.iter().map(|name| &name[..]).eq(columns.iter().map(|column| &*column.name));
        let fits = columns.len() <= MAX_COLUMNS
            && columns.iter().map(|column| column.name.len() + 3).sum::<usize>() <= MAX_LINE_BYTES + MAX_COLUMNS;
        (has_its_names && fits && size <= template::MAX_BYTES && !is_too_long).then_some(template)
    }

    /// Writes each record's remarks, and drops the records that cannot be rows. Returns whether the plan stands.
    fn keep_those_that_fit(&mut self, template: &Template, is_last_round: bool) -> bool {
        let columns: Vec<usize> =
            (0..self.places.len()).filter(|&index| self.places[index].role == Use::Column).collect();
        let varied: Vec<usize> = (0..self.places.len())
            .filter(|&index| {
                matches!(self.places[index].role, Use::Fixed | Use::Remark) && self.places[index].differing > 0
            })
            .collect();
        let has_optional_lines = self.outline.iter().any(|pattern| pattern.is_optional);
        let (mut fitting, mut unplaced) = (Vec::with_capacity(self.records.len()), Vec::<usize>::new());
        for record in &self.records {
            let value = |place: usize| self.values[record.first_value + place];
            let differing: Vec<usize> = varied
                .iter()
                .copied()
                .filter(|&index| value(index).is_some_and(|own| !same(own, self.places[index].usual)))
                .collect();
            let (mut remarks, mut count) = (Vec::new(), 0);
            let mut fits = differing.iter().all(|&index| self.places[index].role == Use::Remark);
            for on_line in differing.chunk_by(|&a, &b| self.places[a].line == self.places[b].line) {
                if !fits {
                    break;
                }
                let Some(said) = self.remarks(template, record, on_line) else {
                    unplaced.extend_from_slice(on_line);
                    fits = false;
                    break;
                };
                count += said.len();
                fits = count <= MAX_REMARKS;
                for remark in said {
                    remarks.extend_from_slice(cells::REMARK);
                    cells::write_unless_stopped(&remark, b"", &mut remarks);
                }
            }
            let row_bytes = columns.iter().map(|&place| value(place).map_or(1, |cell| cell.len() + 3)).sum::<usize>()
                + remarks.len();
            let longest = || {
                self.document.lines[record.start..record.own_lines.start]
                    .iter()
                    .map(|line| self.document.words(line).len())
                    .max()
                    .unwrap_or(0)
            };
            let has_its_lines = || {
                let present = template.present_lines(|column| value(columns[column]).is_none());
                present.iter().enumerate().all(|(line, &is_present)| is_present == self.has_line(record, line))
            };
            fitting.push(
                (fits && row_bytes <= MAX_LINE_BYTES.max(2 * longest()) && (!has_optional_lines || has_its_lines()))
                    .then_some(remarks),
            );
        }
        if !unplaced.is_empty() && !is_last_round {
            unplaced.into_iter().for_each(|index| self.places[index].can_remark = false);
            return false;
        }
        let (count, mut fitting) = (self.records.len(), fitting.into_iter());
        self.records.retain_mut(|record| fitting.next().flatten().map(|remarks| record.remarks = remarks).is_some());
        // A few odd records among many would not change the plan.
        (count - self.records.len()) * SAMPLE_RECORDS < count
    }

    /// What says that `record` has its own values in `places`, which are on one line.
    fn remarks(&self, template: &Template, record: &Record, places: &[usize]) -> Option<Vec<Vec<u8>>> {
        let line = self.places[places[0]].line;
        let phrase = |&index: &usize| {
            let place = Some(&self.places[index]).filter(|place| place.is_labelled())?;
            let (source, Field { value, phrase, .. }) = (&self.outline[line].text, place.field);
            let mut words = Span { start: phrase.start, end: value.start }.of(source).to_vec();
            push_value(&mut words, self.values[record.first_value + index]?);
            words.extend_from_slice(Span { start: value.end, end: phrase.end }.of(source));
            self.placed(template, place, words, Target { line, range: place.phrase.clone() })
        };
        let whole_line = || {
            let own =
                &self.document.lines[record.start + (0..line).filter(|&above| self.has_line(record, above)).count()];
            let text = Some(own)
                .filter(|own| own.kind == Kind::Text && !template.has_slot(line))
                .map(|own| self.document.text(own))?;
            let target = Target { line, range: 0..template.lines[line].text.len() };
            self.placed(template, &self.places[places[0]], text.to_vec(), target)
                .filter(|remark| remark.len() <= MAX_REMARK_BYTES)
        };
        let phrases = || places.iter().map(phrase).collect::<Option<Vec<_>>>();
        // Several differences read better as the line that the device printed.
        if places.len() > 1 {
            whole_line().map(|line| vec![line]).or_else(phrases)
        } else {
            phrases().or_else(|| Some(vec![whole_line()?]))
        }
    }

    /// `words`, with a heading if a reader needs that to find what they replace.
    fn placed(&self, template: &Template, place: &Place, words: Vec<u8>, wanted: Target) -> Option<Vec<u8>> {
        let lands = |remark: &Vec<u8>| {
            template.target(remark).is_some_and(|(phrase, target)| target == wanted && phrase == words)
        };
        let depth = template.lines[place.line].depth;
        let above = template.lines[..place.line].iter().skip(1).rev();
        let headings = above
            .filter(|line| line.depth < depth || line.text.ends_with(b":"))
            .take(2)
            .chain([&template.lines[place.line]]);
        let placed =
            headings.filter(|heading| !heading.text.first().is_some_and(u8::is_ascii_digit)).filter_map(|heading| {
                let name = heading.text.split(|byte| b":<,".contains(byte)).next()?.trim_ascii_end();
                (1..=MAX_NAME_BYTES)
                    .contains(&name.len())
                    .then(|| [&words, template::UNDER.0, name, template::UNDER.1].concat())
            });
        // A label that the record has twice is said with its heading, even where the first is meant.
        let is_repeated = *place.named.name != *place.named.label;
        let plain = std::iter::once(words.clone());
        if is_repeated { placed.chain(plain).find(lands) } else { plain.chain(placed).find(lands) }
    }

    fn finish(self, template: Template) -> Option<Group<'a>> {
        if self.records.len() < MIN_RECORDS {
            return None;
        }
        let is_as_printed = |(pattern, line): (&Pattern, &template::Line)| {
            let source = &self.document.lines[pattern.line];
            (source.kind == Kind::Text && !source.aligned && *pattern.text == *line.text).then_some(pattern.line)
        };
        let mut group = Group {
            sources: self.outline.iter().zip(&template.lines).map(is_as_printed).collect(),
            depth: template.lines.iter().map(|line| line.depth).min()?,
            separator: Separator::Space,
            has_remarks: self.records.iter().any(|record| !record.remarks.is_empty()),
            text_tokens: self.text_tokens(),
            row_tokens: 0,
            columns: (0..self.places.len()).filter(|&index| self.places[index].role == Use::Column).collect(),
            template,
            records: self.records,
            values: self.values,
        };
        let is_one_line = group.template.lines.len() == 1;
        let rows = group.rows_of(
            &group.records
                [..if is_one_line { group.records.len().min(4 * SAMPLE_RECORDS) } else { group.records.len() }],
        );
        let separator = if is_one_line { Separator::Space } else { rows.separator(0) };
        let (sample, mut text) = (rows.rows.iter().step_by(rows.rows.len().div_ceil(SAMPLE_RECORDS)), Vec::new());
        sample.clone().for_each(|row| rows.write(row, separator, &mut text));
        (group.separator, group.row_tokens) = (separator, estimate(&text).div_ceil(sample.count()));
        Some(group)
    }
}

/// Appends `value` to a line, with a space after a label's colon unless the value is a number.
fn push_value(text: &mut Vec<u8>, value: &[u8]) {
    if text.ends_with(b": ") && squeeze::sits_tight(&text[..text.len() - 1], value) {
        text.pop();
    } else if text.ends_with(b":") && !value.is_empty() && !squeeze::sits_tight(text, value) {
        text.push(b' ');
    }
    text.extend_from_slice(value);
}

/// A name that can stand in a slot and in a header.
fn short_name(field: &Named) -> Vec<u8> {
    let long = if field.name.len() <= MAX_NAME_BYTES { &field.name } else { field.label };
    let mut name = Vec::new();
    for word in long.split(|byte| b" <>[]{},;\"\\:$".contains(byte)).rev().filter(|word| !word.is_empty()) {
        if !name.is_empty() && name.len() + word.len() >= MAX_NAME_BYTES {
            break;
        }
        name = if name.is_empty() { word.to_vec() } else { [word, b" ", &name].concat() };
    }
    if name.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) { name } else { field.kind.name().into() }
}
