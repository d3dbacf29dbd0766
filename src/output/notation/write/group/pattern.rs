//! One line of a template: its fixed words, and the places between them where records have values.

use std::borrow::Cow;

use crate::model::{Field, Kind, ValueKind};
use crate::output::notation::syntax::cells::Cell;
use crate::output::notation::write::sheet::Sheet;
use crate::parse::fields::FieldReader;
use crate::text::scan::{self, Block, one_of, same};
use crate::text::{Span, hash, mix};

/// The sheet's lines with their fields, which are read once and only when asked for.
pub struct Lines<'a> {
    pub sheet: &'a Sheet,
    reader: FieldReader,
    spare: Vec<Field>,
    fields: Vec<Field>,
    /// For each line, and then for each as a record's first: its key and its range of `fields`. No key is 0.
    read: Vec<[(u64, Span); 2]>,
}

impl<'a> Lines<'a> {
    pub fn new(sheet: &'a Sheet) -> Lines<'a> {
        let read = vec![Default::default(); sheet.document.lines.len()];
        Lines { sheet, reader: FieldReader::default(), spare: Vec::new(), fields: Vec::new(), read }
    }

    /// The same for lines that differ only in their values. A line that no template can hold has none.
    pub fn key(&mut self, at: usize, is_first: bool) -> Option<u64> {
        let (document, line) = (&self.sheet.document, &self.sheet.document.lines[at]);
        let key = match line.kind {
            Kind::Text if line.aligned => hash(document.text(line)),
            Kind::Text => self.read(at, is_first).0,
            // A small table is written as words, so no cell may be blank, and only the last may be several.
            Kind::Header | Kind::Row if !self.sheet.is_in_tree(at) && !line.reminder => {
                let is_word = |cell: &[u8]| !cell.contains(&b' ');
                let cells = document.cells(line);
                if cells.clone().any(<[u8]>::is_empty) || line.kind == Kind::Row && !cells.rev().skip(1).all(is_word) {
                    return None;
                }
                let header = if line.kind == Kind::Row { document.header(at)? } else { at };
                document.cells(&document.lines[header]).fold(u64::from(header == at), |sum, name| mix(sum, hash(name)))
            }
            _ => return None,
        };
        Some(mix(key, line.depth.into()))
    }

    pub(super) fn read(&mut self, at: usize, is_first: bool) -> (u64, &[Field]) {
        let read = &mut self.read[at][usize::from(is_first)];
        if read.0 == 0 {
            let text = self.sheet.document.text(&self.sheet.document.lines[at]);
            let fields = self.sheet.fields(at, is_first, &mut self.reader, &mut self.spare);
            let key = match is_fixed(fields, is_first) {
                true => hash(text),
                false => literals(text, fields).fold(1, |sum, literal| mix(sum, hash(literal.trim_ascii()))),
            };
            *read = (key | 1, Span::new(self.fields.len()..self.fields.len() + fields.len()));
            self.fields.extend_from_slice(fields);
        }
        (read.0, &self.fields[read.1.range()])
    }
}

/// A line of plain words, such as `RX`, is like no other.
fn is_fixed(fields: &[Field], is_first: bool) -> bool {
    !is_first && fields.iter().all(|field| field.label.is_empty() && field.kind == ValueKind::Text)
}

/// The text before each value, and after the last.
pub(super) fn literals<'t>(text: &'t [u8], fields: &[Field]) -> impl Iterator<Item = &'t [u8]> {
    let starts = std::iter::once(0).chain(fields.iter().map(|field| field.value.end as usize));
    let ends = fields.iter().map(|field| field.value.start as usize).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| &text[start..end])
}

#[derive(Clone)]
pub struct Pattern<'a> {
    /// The line that it was made from, and that line's record.
    pub line: usize,
    pub record: usize,
    /// That line's text, and the places in it.
    pub text: Cow<'a, [u8]>,
    pub fields: Vec<Field>,
    /// Some records have no such line.
    pub is_optional: bool,
    /// The keys of the lines that it is known to stand for.
    pub keys: Vec<u64>,
    pub(super) is_fixed: bool,
    /// Its last place takes the rest of the line, whatever that is.
    pub(super) is_open_ended: bool,
}

impl<'a> Pattern<'a> {
    pub fn new(lines: &mut Lines<'a>, line: usize, record: usize) -> Pattern<'a> {
        let (document, source) = (&lines.sheet.document, &lines.sheet.document.lines[line]);
        let mut fields = Vec::new();
        match source.kind {
            Kind::Text if !source.aligned => fields.extend_from_slice(lines.read(line, line == record).1),
            Kind::Row => {
                for cell in document.cells(source) {
                    let start = fields.last().map_or(0, |last: &Field| last.value.end as usize + 1);
                    fields.push(Field::unlabelled(Span::new(start..start + cell.len()), ValueKind::Figure));
                }
            }
            _ => {}
        }
        let (is_fixed, keys) =
            (is_fixed(&fields, line == record), lines.key(line, line == record).into_iter().collect());
        Pattern {
            line,
            record,
            text: document.words(source),
            fields,
            is_optional: false,
            keys,
            is_fixed,
            is_open_ended: false,
        }
    }

    /// If line `at` has this pattern, appends its values.
    #[inline]
    pub fn read(&self, lines: &mut Lines<'a>, at: usize, values: &mut Vec<Cell<'a>>) -> bool {
        let document = &lines.sheet.document;
        let (line, own) = (&document.lines[at], &document.lines[self.line]);
        if (line.kind, line.depth, line.aligned) != (own.kind, own.depth, own.aligned) {
            return false;
        }
        if line.aligned && line.kind == Kind::Text {
            return document.text(line) == &*self.text;
        }
        if line.in_table() {
            let is_like = lines.key(at, false).is_some_and(|key| self.keys.contains(&key));
            values.extend(document.cells(line).filter(|_| is_like && line.kind == Kind::Row).map(Some));
            return is_like;
        }
        let text = document.text(line);
        if same(text, &self.text) {
            values.extend(self.fields.iter().map(|field| Some(field.value.of(text))));
            return true;
        }
        if self.is_fixed || lines.sheet.is_in_tree(at) != lines.sheet.is_in_tree(self.line) {
            return false;
        }
        let first = values.len();
        if self.read_between_literals(text, values).is_some() {
            return true;
        }
        values.truncate(first);
        self.read_by_fields(text, lines.read(at, self.line == self.record).1, values).is_some()
    }

    fn read_by_fields(&self, text: &'a [u8], fields: &[Field], values: &mut Vec<Cell<'a>>) -> Option<()> {
        let closed = self.fields.len() - usize::from(self.is_open_ended);
        let fields = if self.is_open_ended { fields.get(..closed)? } else { fields };
        let mut pairs = literals(text, fields).zip(literals(&self.text, &self.fields));
        if fields.len() != closed || !pairs.by_ref().take(closed).all(|(a, b)| a.trim_ascii() == b.trim_ascii()) {
            return None;
        }
        let (rest, literal) = pairs.next()?;
        let rest = rest.trim_ascii().strip_prefix(literal.trim_ascii())?;
        let ends_word = rest
            .first()
            .is_none_or(|&next| next == b' ' || !literal.trim_ascii().last().is_some_and(u8::is_ascii_alphanumeric));
        if !ends_word || !self.is_open_ended && !rest.is_empty() {
            return None;
        }
        values.extend(fields.iter().map(|field| Some(field.value.of(text))));
        values.extend(self.is_open_ended.then_some(Some(rest.trim_ascii())));
        Some(())
    }

    /// The quick way, for a line whose values are plainly like this one's: they have as many words, and digits
    /// where it has.
    #[inline]
    fn read_between_literals(&self, text: &'a [u8], values: &mut Vec<Cell<'a>>) -> Option<()> {
        let own = &self.text[..];
        let mut rest = text.strip_prefix(&own[..self.fields.first()?.value.start as usize])?;
        for (index, field) in self.fields.iter().enumerate() {
            let next = self.fields.get(index + 1);
            let (usual, literal) = (
                field.value.of(own),
                &own[field.value.end as usize..next.map_or(own.len(), |next| next.value.start as usize)],
            );
            let is_followed =
                |length: usize| rest.get(length..length + literal.len()).is_some_and(|after| same(after, literal));
            let length = match literal.first() {
                _ if next.is_none() => rest.len().checked_sub(literal.len()).filter(|&length| is_followed(length))?,
                _ if rest.get(..usual.len()).is_some_and(|start| same(start, usual)) && is_followed(usual.len()) => {
                    usual.len()
                }
                first => (1..rest.len()).find(|&length| Some(&rest[length]) == first && is_followed(length))?,
            };
            let value = &rest[..length];
            let is_free = self.is_open_ended && next.is_none() && !value.starts_with(b" ");
            if !is_free && !same(value, usual) && !are_alike(value, usual) {
                return None;
            }
            values.push(Some(value));
            rest = &rest[length + literal.len()..];
        }
        rest.is_empty().then_some(())
    }
}

#[inline]
fn are_alike(value: &[u8], usual: &[u8]) -> bool {
    let (own, other) = (Block::new(value), Block::new(usual));
    let breaks = |block: &Block, length: usize| block.mask(one_of(b" ,")) & !u64::MAX.unbounded_shl(length as u32);
    let (own_breaks, other_breaks) = (breaks(&own, value.len()), breaks(&other, usual.len()));
    let has_as_many_words = own_breaks | other_breaks == 0
        || own_breaks.count_ones() == other_breaks.count_ones()
            && value.trim_ascii() == value
            && !scan::has_pair(value, one_of(b":"), one_of(b" "));
    (1..=64).contains(&value.len())
        && has_as_many_words
        && (own.mask(scan::digits) == 0) == (other.mask(scan::digits) == 0)
}
