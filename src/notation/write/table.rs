//! Writes a table: its header once, ranges of like rows, and constant columns in bracket lines.

use std::ops::Range;

use super::page::{Open, OpenKind, Page};
use super::runs::{self, Grid, Worth};
use crate::document::{Document, Line};
use crate::notation::syntax::cells::{self, Style, Tally};
use crate::notation::syntax::{markers, range};
use crate::scan::same;
use crate::tokens;

/// The brackets and the line end of a bracket line, and a little to keep the rows together.
const BRACKET_COST: i64 = 5;
/// The least share of rows, in tenths, that makes a value its column's default.
const CLEAR_MAJORITY: usize = 8;
/// How many rows decide between spaces and commas.
const SAMPLE_ROWS: usize = 128;
/// The most text that one range stands for.
pub const MAX_RANGE_BYTES: usize = 1 << 20;

/// The table whose header is line `header`, with one line for each row and nothing hoisted.
pub fn plain_lines(document: &Document, header: usize) -> Vec<Vec<u8>> {
    let lines = &document.lines[header..document.table_end(header)];
    let mut tally = Tally::default();
    lines[1..].iter().for_each(|row| tally.add(document.cells(row)));
    let row_text = |row: &Line| {
        let mut text = Vec::new();
        cells::write(document.cells(row), Style { all_zero: false, ..tally.style() }, None, &mut text);
        text
    };
    std::iter::once(header_text(document.cells(&lines[0]).map(|name| (name, None)), tally.style()))
        .chain(lines[1..].iter().map(row_text))
        .collect()
}

/// Each column's name, with its default if it has one. Spaces part them where they part the rows'
/// cells too, and are cheaper.
fn header_text<'a>(
    columns: impl ExactSizeIterator<Item = (&'a [u8], Option<&'a [u8]>)> + Clone,
    rows: Style,
) -> Vec<u8> {
    let count = columns.len();
    let parted_by = |separator: u8| {
        let mut text = Vec::new();
        for (name, default) in columns.clone() {
            let is_bare = markers::is_plain_name(name) && count > 1 && !name.contains(&separator);
            write_name(name, is_bare, &mut text);
            default.inspect(|value| write_value(value, &mut text));
            text.push(separator);
        }
        text.truncate(text.len() - usize::from(count > 1));
        text
    };
    let with_commas = parted_by(b',');
    let is_better = |spaced: &Vec<u8>| {
        markers::header_names(spaced).is_some_and(|names| names.len() == count)
            && tokens::estimate(spaced) < tokens::estimate(&with_commas)
    };
    (!rows.commas).then(|| parted_by(b' ')).filter(is_better).unwrap_or(with_commas)
}

fn write_assignment(name: &[u8], value: &[u8], out: &mut Vec<u8>) {
    write_name(name, markers::is_plain_name(name), out);
    write_value(value, out);
}

fn write_name(name: &[u8], is_bare: bool, out: &mut Vec<u8>) {
    if is_bare { out.extend_from_slice(name) } else { cells::write_quoted(name, out) }
}

fn write_value(value: &[u8], out: &mut Vec<u8>) {
    out.push(b'=');
    cells::write_word(value, out);
}

pub fn write(document: &Document, header: usize, depth: usize, after_blank: bool, page: &mut Page) {
    let lines = &document.lines[header..document.table_end(header)];
    if lines.len() == 1 {
        return write_words(document, &lines[..usize::from(!lines[0].reminder)], depth, after_blank, page);
    }
    let table = Table::new(document, lines);
    let could_be_words = !document.strict_tables && !lines[0].reminder && lines.len() < 32;
    if could_be_words && is_words(document, lines) {
        let as_words = |_: &mut (), page: &mut Page| write_words(document, lines, depth, after_blank, page);
        let as_table = |_: &mut (), page: &mut Page| {
            table.write(depth, after_blank, page);
            Some(0)
        };
        page.cheaper(&mut (), as_table, 0, as_words);
    } else {
        table.write(depth, after_blank, page);
    }
}

/// Whether each name and cell is one word, so that the lines need no decoding.
fn is_words(document: &Document, lines: &[Line]) -> bool {
    let is_word = |cell: &[u8]| !cell.is_empty() && !cell.contains(&b' ');
    lines.iter().all(|line| document.cells(line).all(is_word))
}

fn write_words(document: &Document, lines: &[Line], depth: usize, after_blank: bool, page: &mut Page) {
    for (index, line) in lines.iter().enumerate() {
        let mut text = bstr::join(" ", document.cells(line));
        if markers::needs_escape(&text) {
            text.insert(0, markers::ESCAPE);
        }
        page.line(depth, after_blank && index == 0, &text);
    }
}

/// One row, or several that differ only in a name that counts up.
struct Entry<'a> {
    row: &'a Line,
    last_number: Option<&'a [u8]>,
}

struct Column<'a> {
    name: &'a [u8],
    /// Its name is enough to find it from a bracket line.
    can_hoist: bool,
    /// The cost of naming it in a bracket line.
    name_cost: i64,
    /// The value of nearly all rows, which the header gives if stating the exceptions is cheaper than stating all.
    default: Option<&'a [u8]>,
}

struct Table<'a> {
    document: &'a Document,
    header: &'a Line,
    columns: Vec<Column<'a>>,
    entries: Vec<Entry<'a>>,
    /// `all 0` already does the work, so the other rows can keep each count under its name.
    has_zero_rows: bool,
}

impl<'a> Table<'a> {
    fn new(document: &'a Document, lines: &'a [Line]) -> Table<'a> {
        let header = &lines[0];
        let mut table = Table {
            document,
            header,
            columns: Vec::new(),
            has_zero_rows: false,
            entries: entries(document, &lines[1..]),
        };
        let is_zero_row = |entry: &&Entry| document.cells(entry.row).skip(1).all(|cell| cell == b"0");
        table.has_zero_rows = table.entries.iter().take(SAMPLE_ROWS).filter(is_zero_row).count() * 5
            > table.entries.len().min(SAMPLE_ROWS);
        let has_ranges = table.entries.iter().any(|entry| entry.last_number.is_some());
        for (index, name) in document.cells(header).enumerate() {
            let is_unique = document.cells(header).filter(|other| *other == name).count() == 1;
            let can_hoist = is_unique && !name.is_empty() && !(index == 0 && has_ranges);
            table.columns.push(Column { name, can_hoist, name_cost: tokens::estimate(name) as i64 + 1, default: None });
            table.columns[index].default = table.default_for(index);
        }
        if table.columns.iter().all(|column| column.default.is_some()) {
            table.columns[0].default = None;
        }
        table
    }

    #[inline]
    fn cell(&self, entry: usize, column: usize) -> &'a [u8] {
        self.document.cell(self.entries[entry].row, column)
    }

    fn default_for(&self, column: usize) -> Option<&'a [u8]> {
        let count = self.entries.len();
        let (value, agreeing) = runs::leading((0..count).map(|entry| self.cell(entry, column)), same)?;
        let exceptions = (count - agreeing) as i64;
        let (Worth { each, .. }, name_cost) = (self.worth_of(value, column), self.columns[column].name_cost);
        let saved = each * agreeing as i64 - rough_cost(value) - 1 - exceptions * (name_cost + 1);
        // The first column names the row, so it is hoisted only where every row agrees.
        let is_clear = exceptions == 0 || column > 0 && agreeing * 10 >= count * CLEAR_MAJORITY;
        (is_clear && saved > 0 && count > 1).then_some(value)
    }

    fn worth_of(&self, value: &[u8], column: usize) -> Worth {
        if !self.columns[column].can_hoist || runs::is_state(value) || self.has_zero_rows && value == b"0" {
            return Worth::default();
        }
        let separator = i64::from(value.first().is_some_and(u8::is_ascii_digit));
        let cost = rough_cost(value);
        Worth { each: cost + separator, once: cost + self.columns[column].name_cost }
    }

    fn write(&self, depth: usize, after_blank: bool, page: &mut Page) {
        let defaults: Vec<_> = self.columns.iter().map(|column| column.default).collect();
        let style = self.style(0..self.entries.len(), &defaults);
        let header = header_text(self.columns.iter().map(|column| (column.name, column.default)), style);
        let mut has_constants = false;
        let continued = if self.header.reminder { markers::CONTINUED } else { b"" };
        page.line(depth, after_blank, &[continued, &header].concat());
        for stretch in runs::split(self, BRACKET_COST) {
            let constants = self.constants(&stretch);
            if std::mem::replace(&mut has_constants, constants.iter().any(Option::is_some)) || has_constants {
                page.indent(depth);
                self.write_bracket(&constants, &mut page.bytes);
            }
            let hoisted = constants.iter().zip(&self.columns).map(|(constant, column)| constant.or(column.default));
            self.write_rows(stretch, &hoisted.collect::<Vec<_>>(), depth, page);
        }
        page.open = Some(Open { depth, header, kind: OpenKind::Table { has_constants } });
    }

    /// The value that each column takes from the bracket line over `stretch`. One column is always left.
    fn constants(&self, stretch: &Range<usize>) -> Vec<Option<&'a [u8]>> {
        let (mut saved, mut left) = (0, self.columns.iter().filter(|column| column.default.is_none()).count());
        let constants = self.columns.iter().enumerate().rev().map(|(index, column)| {
            let value = self.cell(stretch.start, index);
            let is_constant =
                column.default.is_none() && stretch.clone().all(|entry| same(self.cell(entry, index), value));
            let saving =
                if is_constant && left > 1 { self.worth_of(value, index).over(stretch.len()).max(0) } else { 0 };
            (saved, left) = (saved + saving, left - usize::from(saving > 0));
            (saving > 0).then_some(value)
        });
        let mut constants: Vec<_> = constants.collect();
        constants.reverse();
        if saved <= 2 {
            constants.fill(None);
        }
        constants
    }

    fn write_bracket(&self, constants: &[Option<&[u8]>], out: &mut Vec<u8>) {
        let hoisted = self.columns.iter().zip(constants).filter_map(|(column, value)| Some((column.name, (*value)?)));
        for (index, (name, value)) in hoisted.enumerate() {
            out.push(if index == 0 { b'[' } else { b' ' });
            write_assignment(name, value, out);
        }
        out.extend_from_slice(if constants.iter().any(Option::is_some) { b"]" } else { markers::ALL_COLUMNS });
        out.push(b'\n');
    }

    fn style(&self, stretch: Range<usize>, constants: &[Option<&[u8]>]) -> Style {
        let (shown, mut tally) = (shown_columns(constants), Tally::default());
        stretch.take(SAMPLE_ROWS).for_each(|entry| tally.add(shown.iter().map(|&column| self.cell(entry, column))));
        Style { all_zero: constants.iter().flatten().all(|&value| value == b"0"), ..tally.style() }
    }

    fn write_rows(&self, stretch: Range<usize>, constants: &[Option<&[u8]>], depth: usize, page: &mut Page) {
        let (shown, style) = (shown_columns(constants), self.style(stretch.clone(), constants));
        let cells_of = |entry: usize| shown.iter().map(move |&column| self.cell(entry, column));
        for entry in stretch {
            page.indent(depth);
            let out = &mut page.bytes;
            cells::write(cells_of(entry), style, self.entries[entry].last_number, out);
            for (column, constant) in constants.iter().enumerate() {
                if constant.is_some_and(|constant| !same(constant, self.cell(entry, column))) {
                    out.extend_from_slice(b"; ");
                    write_assignment(self.columns[column].name, self.cell(entry, column), out);
                }
            }
            out.push(b'\n');
        }
    }
}

impl Grid for Table<'_> {
    fn rows(&self) -> usize {
        self.entries.len()
    }

    fn columns(&self) -> usize {
        self.columns.len()
    }

    fn repeats(&self, row: usize, column: usize) -> bool {
        self.columns[column].default.is_none() && same(self.cell(row, column), self.cell(row + 1, column))
    }

    fn worth(&self, row: usize, column: usize) -> Worth {
        self.worth_of(self.cell(row, column), column)
    }
}

fn shown_columns(constants: &[Option<&[u8]>]) -> Vec<usize> {
    (0..constants.len()).filter(|&column| constants[column].is_none()).collect()
}

fn rough_cost(value: &[u8]) -> i64 {
    tokens::estimate(value) as i64
}

/// The rows that remain once each range is one, with the number that ends the range.
pub fn ranges<'a>(document: &'a Document, rows: &'a [Line]) -> Vec<(&'a Line, Option<&'a [u8]>)> {
    entries(document, rows).into_iter().map(|entry| (entry.row, entry.last_number)).collect()
}

fn entries<'a>(document: &'a Document, rows: &'a [Line]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::with_capacity(rows.len());
    let mut length = 0;
    for (index, row) in rows.iter().enumerate() {
        let counts_on = index.checked_sub(1).map(|previous| &rows[previous]).and_then(|previous| {
            let rest_is_same =
                || document.cells(previous).zip(document.cells(row)).skip(1).all(|(above, cell)| same(above, cell));
            let has_room = || {
                length < range::MAX_ROWS
                    && length * document.cells(row).map(|cell| cell.len() + 1).sum::<usize>() < MAX_RANGE_BYTES
            };
            range::successor(document.cell(previous, 0), document.cell(row, 0)).filter(|_| rest_is_same() && has_room())
        });
        match entries.last_mut().filter(|_| counts_on.is_some()) {
            Some(entry) => (entry.last_number, length) = (counts_on, length + 1),
            None => {
                entries.push(Entry { row, last_number: None });
                length = 1;
            }
        }
    }
    entries
}
