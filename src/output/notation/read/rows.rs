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

pub enum Rows {
    Table(Table),
    Group(Rc<Group>),
}

impl Rows {
    /// A row that has been changed so that it no longer fits comes back as text.
    pub fn read(&self, depth: u16, row: &[u8], document: &mut Document) {
        let read = match self {
            Rows::Table(table) => table.read(depth, row, document),
            Rows::Group(group) => group.read(row, document),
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

    fn read(&self, depth: u16, text: &[u8], document: &mut Document) -> Option<()> {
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
    separator: Separator,
    /// The first cell of its first row.
    pub first_name: OnceCell<Vec<u8>>,
}

impl Group {
    /// A template of several lines has a `header`, which repeats its names.
    pub fn new(template: Template, header: Option<&[u8]>) -> Option<Group> {
        let is_whole =
            !template.names.is_empty() && header.is_none_or(|header| cells::read_header(header) == template.names);
        let separator = header.map_or(Separator::Space, Separator::of_header);
        is_whole.then_some(Group { template, separator, first_name: OnceCell::new() })
    }

    fn read(&self, text: &[u8], document: &mut Document) -> Option<()> {
        let template = &self.template;
        let (mut quoted, remarks) = cells::read(text, template.names.len(), self.separator);
        quoted.resize(template.names.len(), b"");
        let remarks: Vec<Text> =
            remarks.take(template.lines.len() + markers::MAX_LINE_BYTES).map(cells::unquote).collect();
        let remarks: Vec<_> = remarks.iter().map(|remark| template.target(remark)).collect::<Option<_>>()?;
        let present = template.present_lines(|column| quoted[column].is_empty());
        let mut values: Vec<Text> = quoted.iter().map(|cell| cells::unquote(cell)).collect();
        let most_bytes =
            Some(template.most_bytes(text.len())).filter(|&bytes| bytes <= MAX_EXPANSION_BYTES && present[0])?;
        for name in names(quoted[0], most_bytes)? {
            self.first_name.get_or_init(|| name.clone());
            values[0] = Cow::Owned(name);
            for (at, line) in template.lines.iter().enumerate().filter(|(at, _)| present[*at]) {
                let filled = document.push_text(Kind::Text, line.depth, &template.fill(at, &values, &remarks));
                filled.after_gap = at == 0 && template.lines.len() > 1;
            }
        }
        Some(())
    }
}
