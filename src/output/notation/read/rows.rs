//! Rebuilds a table's rows, and the records that rows under a template stand for.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use bstr::ByteSlice;

use crate::model::{Document, Kind};
use crate::output::notation::syntax::cells::{self, Separator};
use crate::output::notation::syntax::template::Template;
use crate::output::notation::syntax::{markers, range};

/// The most text that one line may stand for. The writer stays below it.
const MAX_EXPANSION_BYTES: usize = 32 << 20;

/// The limits on rows that wait for more columns. The writer stays far below them.
const MAX_WAITING_RECORDS: usize = 1024;
const MAX_WAITING_ROW_BYTES: usize = 16 * 1024;

pub enum Rows {
    Table(Table),
    Records(Records),
}

impl Rows {
    /// A row that has been changed so that it no longer fits comes back as text.
    pub fn read(&mut self, depth: u16, row: &[u8], document: &mut Document) {
        let read = match self {
            Rows::Table(table) => table.read(depth, row, document),
            Rows::Records(records) => records.read(depth, row, document),
        };
        if read.is_none() {
            document.push_text(if markers::is_note(row) { Kind::Note } else { Kind::Text }, depth, row);
        }
    }
}

/// The names that a row's first cell stands for, unless they come to too much with `row_bytes` each.
fn names(first: &[u8], row_bytes: usize) -> Option<Vec<Vec<u8>>> {
    let names: Vec<_> = range::parse(first).map_or_else(|| vec![cells::unquote(first).into_owned()], Iterator::collect);
    (names.len() == 1 || names.len().saturating_mul(row_bytes) <= MAX_EXPANSION_BYTES).then_some(names)
}

pub struct Table {
    /// Each column's name, and its value if a bracket line gives that.
    columns: Vec<(Vec<u8>, Option<Vec<u8>>)>,
    separator: Separator,
    continues: bool,
}

impl Table {
    pub fn new<'a>(bracket_lines: impl Iterator<Item = &'a [u8]>, header: &[u8]) -> Option<Table> {
        let (mut hoisted, mut continues) = (Vec::new(), false);
        for line in bracket_lines {
            continues |= line == markers::TABLE_CONTINUES;
            for item in markers::hoisted(line).into_iter().flat_map(|items| cells::split(items, b',', usize::MAX)) {
                let (assignment, place) =
                    item.strip_suffix(markers::COLUMN.1.as_bytes())?.rsplit_once_str(markers::COLUMN.0)?;
                let (name, value) = assignment_parts(assignment.trim_ascii_start())?;
                hoisted.push((
                    place.to_str().ok()?.parse::<usize>().ok()?.checked_sub(1)?,
                    name.to_vec(),
                    value.to_vec(),
                ));
            }
        }
        hoisted.sort();
        let mut columns: Vec<_> = cells::read_header(header).into_iter().map(|name| (name, None)).collect();
        for (place, name, value) in hoisted {
            columns.insert(place.min(columns.len()), (name, Some(value)));
        }
        Some(Table { columns, separator: Separator::of_header(header), continues })
    }

    /// The table of a header with no bracket line, if `first_row` has a cell for each name.
    pub fn under_commas(header: &[u8], first_row: &[u8]) -> Option<Table> {
        let table = Table::new(std::iter::empty(), header)?;
        (cells::read(first_row, table.columns.len(), table.separator).0.len() == table.columns.len()).then_some(table)
    }

    pub fn push_header(&self, depth: u16, document: &mut Document) {
        document.push_cells(Kind::Header, depth, self.columns.iter().map(|(name, _)| name)).reminder = self.continues;
    }

    fn read(&mut self, depth: u16, text: &[u8], document: &mut Document) -> Option<()> {
        if let Some(items) = markers::hoisted(text).filter(|_| text.starts_with(markers::ROWS_BELOW)) {
            for item in cells::split(items, b',', usize::MAX) {
                let (name, value) = assignment_parts(item.trim_ascii_start())?;
                *self.columns.iter_mut().find(|(known, _)| **known == *name)?.1.as_mut()? = value.into_owned();
            }
            return Some(());
        }
        let count = self.columns.iter().filter(|(_, hoisted)| hoisted.is_none()).count();
        let (quoted, remarks) = cells::read(text, count, self.separator);
        let mut shown = quoted.iter().map(|cell| cells::unquote(cell));
        let values =
            self.columns.iter().map(|(_, hoisted)| hoisted.as_deref().map(Cow::Borrowed).or_else(|| shown.next()));
        let mut row: Vec<Cow<[u8]>> = values.map(Option::unwrap_or_default).collect();
        for remark in remarks {
            let (name, value) = assignment_parts(remark)?;
            row[self.columns.iter().position(|(known, _)| **known == *name)?] = value;
        }
        let first_shown = self.columns.iter().position(|(_, hoisted)| hoisted.is_none())?;
        for name in names(quoted[0], row.iter().map(|cell| cell.len() + 1).sum())? {
            row[first_shown] = Cow::Owned(name);
            document.push_cells(Kind::Row, depth, &row);
        }
        Some(())
    }
}

type Text<'a> = Cow<'a, [u8]>;

/// The two sides of `Name=value`.
fn assignment_parts(text: &[u8]) -> Option<(Text<'_>, Text<'_>)> {
    let mut sides = cells::split(text, b'=', 2).map(cells::unquote);
    Some((sides.next()?, sides.next()?))
}

pub struct Group {
    pub template: Template,
    /// The first cell of its first row.
    pub first_name: OnceCell<Vec<u8>>,
}

/// The records under one template, whose values may come in several parts.
pub struct Records {
    group: Rc<Group>,
    /// The template's column for each cell of the current part.
    columns: Vec<usize>,
    separator: Separator,
    /// For each of the template's columns, whether a header has named it.
    is_named: Vec<bool>,
    /// The records that wait for more columns, and which of them the next row is for.
    waiting: Vec<Record>,
    next: Option<usize>,
    /// The lines that they came from, to give back if the rest never comes.
    pub lines: Vec<(u16, Vec<u8>)>,
}

#[derive(Clone)]
struct Record {
    /// `None` is a blank.
    values: Vec<Option<Vec<u8>>>,
    remarks: Vec<Vec<u8>>,
}

impl Records {
    /// A template of several lines has a `header`, which repeats its names.
    pub fn new(group: Rc<Group>, header: Option<&[u8]>) -> Option<Records> {
        let count = Some(group.template.names.len()).filter(|&count| count > 0)?;
        let (columns, is_named) = ((0..count).collect(), vec![header.is_none(); count]);
        let mut records = Records {
            group,
            columns,
            separator: Separator::Space,
            is_named,
            waiting: Vec::new(),
            next: None,
            lines: Vec::new(),
        };
        if let Some(header) = header {
            records.read_header(header)?;
        }
        Some(records)
    }

    /// Starts the next part.
    pub fn go_on(&mut self, header: &[u8]) -> Option<()> {
        self.next = Some(0);
        self.read_header(header)
    }

    pub fn is_whole(&self) -> bool {
        !self.is_named.contains(&false)
    }

    /// Whether it has read rows that it has not yet given back as records.
    pub fn is_unfinished(&self) -> bool {
        !self.is_whole() || self.next.is_some_and(|next| next < self.waiting.len())
    }

    fn read_header(&mut self, header: &[u8]) -> Option<()> {
        let column = |name: &Vec<u8>| self.group.template.names.iter().position(|known| known == name);
        self.columns = cells::read_header(header).iter().map(column).collect::<Option<_>>()?;
        self.separator = Separator::of_header(header);
        for &column in &self.columns {
            self.is_named[column] = true;
        }
        Some(())
    }

    fn read(&mut self, depth: u16, text: &[u8], document: &mut Document) -> Option<()> {
        let (quoted, remarks) = cells::read(text, self.columns.len(), self.separator);
        let remarks: Vec<Vec<u8>> =
            remarks.take(markers::MAX_LINE_BYTES).map(|remark| cells::unquote(remark).into_owned()).collect();
        if self.waiting.len() > MAX_WAITING_RECORDS || text.len() > MAX_WAITING_ROW_BYTES && !self.is_whole() {
            return None;
        }
        for name in names(quoted[0], self.group.template.most_bytes(text.len()))? {
            self.group.first_name.get_or_init(|| name.clone());
            let mut record = match self.next {
                Some(next) => self.waiting.get(next)?.clone(),
                None => Record { values: vec![None; self.is_named.len()], remarks: Vec::new() },
            };
            for (cell, &column) in quoted.iter().zip(&self.columns) {
                record.values[column] = (!cell.is_empty()).then(|| cells::unquote(cell).into_owned());
            }
            if let Some(first) = &mut record.values[self.columns[0]] {
                *first = name;
            }
            record.remarks.extend(remarks.iter().cloned());
            match self.next {
                _ if self.is_whole() => record.write(&self.group.template, document)?,
                Some(next) => self.waiting[next] = record,
                None => self.waiting.push(record),
            }
            self.next = self.next.map(|next| next + 1);
        }
        if !self.is_whole() {
            self.lines.push((depth, text.to_vec()));
        }
        Some(())
    }
}

impl Record {
    fn write(&self, template: &Template, document: &mut Document) -> Option<()> {
        let remarks: Vec<_> = self.remarks.iter().map(|remark| template.target(remark)).collect::<Option<_>>()?;
        let present = template.present_lines(|column| self.values[column].is_none());
        let values: Vec<&[u8]> = self.values.iter().map(|value| value.as_deref().unwrap_or_default()).collect();
        if !present[0] || template.most_bytes(values.iter().map(|value| value.len()).max()?) > MAX_EXPANSION_BYTES {
            return None;
        }
        for (at, line) in template.lines.iter().enumerate().filter(|(at, _)| present[*at]) {
            let filled = document.push_text(Kind::Text, line.depth, &template.fill(at, &values, &remarks));
            filled.after_gap = at == 0 && template.lines.len() > 1;
        }
        Some(())
    }
}
