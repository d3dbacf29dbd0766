//! The rows of a table or a template, ready to be written.

use std::ops::Range;

use crate::output::notation::syntax::cells::{self, Cell, Marks, Separator};
use crate::output::notation::syntax::range;
use crate::text::scan::same;

/// Two like rows stay two rows.
const MIN_RANGE_ROWS: usize = 3;
/// The most text that one range of a table stands for.
const MAX_RANGE_BYTES: usize = 1 << 20;
/// How many rows show which separator is cheaper.
const SAMPLE_ROWS: usize = 64;
/// Quotes in more than one row of this many are harder to read than commas.
const ROWS_PER_QUOTE: usize = 6;

#[derive(Clone)]
pub struct Row<'a> {
    /// Where its cells start.
    first_cell: usize,
    /// The number that ends its range of names.
    pub last_number: Option<&'a [u8]>,
    /// What it says after its cells, with the `; ` before each thing.
    pub remarks: Vec<u8>,
    /// The sheet's lines that go under it.
    pub own_lines: Range<usize>,
}

pub struct Rows<'a> {
    pub names: Vec<&'a [u8]>,
    cells: Vec<Cell<'a>>,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Rows<'a> {
    pub fn new(names: Vec<&'a [u8]>, expected: usize) -> Rows<'a> {
        Rows { cells: Vec::with_capacity(expected * names.len()), names, rows: Vec::with_capacity(expected) }
    }

    #[inline]
    pub fn push(&mut self, cells: impl Iterator<Item = Cell<'a>>, remarks: Vec<u8>, own_lines: Range<usize>) {
        self.rows.push(Row { first_cell: self.cells.len(), last_number: None, remarks, own_lines });
        self.cells.extend(cells);
    }

    #[inline]
    pub fn cells(&self, row: &Row) -> &[Cell<'a>] {
        &self.cells[row.first_cell..row.first_cell + self.names.len()]
    }

    /// Leaves out each column that `is_gone`.
    pub fn remove_columns(&mut self, is_gone: &[bool]) {
        for row in &self.rows {
            let cells = &mut self.cells[row.first_cell..row.first_cell + is_gone.len()];
            for (place, column) in (0..is_gone.len()).filter(|&column| !is_gone[column]).enumerate() {
                cells[place] = cells[column];
            }
        }
        let mut gone = is_gone.iter();
        self.names.retain(|_| gone.next() == Some(&false));
    }

    /// Makes one row of up to `most` that differ only in a name that counts up.
    pub fn fold_ranges(&mut self, most: usize) {
        let (mut at, mut kept) = (0, 0);
        while at < self.rows.len() {
            let (mut length, mut last_number) = (1, None);
            let row_bytes =
                || self.cells(&self.rows[at]).iter().map(|cell| cell.map_or(1, |cell| cell.len() + 1)).sum::<usize>();
            while let Some(number) =
                self.rows.get(at + length).and_then(|next| self.counts_on(&self.rows[at + length - 1], next))
                && length < most
                && length * row_bytes() < MAX_RANGE_BYTES
            {
                (length, last_number) = (length + 1, Some(number));
            }
            self.rows.swap(kept, at);
            if length >= MIN_RANGE_ROWS {
                self.rows[kept].last_number = last_number;
                at += length - 1;
            }
            (at, kept) = (at + 1, kept + 1);
        }
        self.rows.truncate(kept);
    }

    #[inline]
    fn counts_on(&self, row: &Row, next: &Row) -> Option<&'a [u8]> {
        let (cells, next_cells) = (self.cells(row), self.cells(next));
        let number = range::successor(cells[0]?, next_cells[0]?)?;
        let is_same = |(a, b): (&Cell, &Cell)| a.zip(*b).map_or(a == b, |(a, b)| same(a, b));
        let is_alone = row.own_lines.is_empty() && next.own_lines.is_empty();
        (is_alone && cells.iter().zip(next_cells).skip(1).all(is_same) && row.remarks == next.remarks).then_some(number)
    }

    /// The separator that reads better and, of two that read as well, costs less. Spaces would cost
    /// `marker_tokens` more. A blank between cells can only be counted between commas.
    pub fn separator(&self, marker_tokens: usize) -> Separator {
        let count = self.names.len();
        let has_inner_blank = |row: &Row| self.cells(row).windows(2).any(|pair| pair[0].is_none() && pair[1].is_some());
        if count > 1 && (self.names.iter().any(|name| name.is_empty()) || self.rows.iter().any(has_inner_blank)) {
            return Separator::Comma;
        }
        // In quarters of a token. A space is free before a word, but a comma often is not.
        let (mut spaces_save, mut quoted_rows, mut sampled) = (0i64, 0, 0);
        for row in self.rows.iter().step_by(self.rows.len().div_ceil(SAMPLE_ROWS).max(1)) {
            let mut is_quoted = false;
            for (column, cell) in self.cells(row).iter().enumerate() {
                let marks = Marks::of(cell.unwrap_or_default());
                let needs_quotes = marks.space && column + 1 < count;
                is_quoted |= needs_quotes;
                spaces_save += match cell {
                    Some(_) if marks.comma && !needs_quotes => 6,
                    Some(_) if needs_quotes && !marks.comma => -4,
                    Some([first, ..]) if column > 0 && !first.is_ascii_digit() => 3,
                    _ => 0,
                };
            }
            (quoted_rows, sampled) = (quoted_rows + usize::from(is_quoted), sampled + 1);
        }
        let quoted_names = self.names.iter().filter(|name| name.contains(&b' ')).count();
        let saved =
            spaces_save * self.rows.len() as i64 / sampled.max(1) as i64 / 4 - (marker_tokens + quoted_names) as i64;
        let reads_well = quoted_rows * ROWS_PER_QUOTE <= sampled;
        if count == 1 || saved > 0 && reads_well { Separator::Space } else { Separator::Comma }
    }

    pub fn header(&self, separator: Separator) -> Vec<u8> {
        let mut text = Vec::new();
        cells::write_header(self.names.iter().copied(), separator, &mut text);
        text
    }

    #[inline]
    pub fn write(&self, row: &Row, separator: Separator, out: &mut Vec<u8>) {
        cells::write(self.cells(row), separator, row.last_number, out);
        out.extend_from_slice(&row.remarks);
        out.push(b'\n');
    }
}
