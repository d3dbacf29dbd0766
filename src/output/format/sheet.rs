//! Rows of named cells as CSV. They are held until there are enough to settle the header.

use std::borrow::Cow;

use foldhash::HashMap;

use super::blocks::distinct;
use super::{MAX_HELD_BYTES, csv::Cells};

/// Rows with more columns than this between them are not one table.
pub const MAX_COLUMNS: usize = 1024;
const PATH_COLUMN: &str = "path";
const TEXT_COLUMN: &str = "text";
/// What stands for those two among the columns' indexes.
const PATH: u32 = u32::MAX;
const TEXT: u32 = u32::MAX - 1;

#[derive(Default)]
pub struct Sheet {
    columns: Vec<String>,
    by_name: HashMap<String, u32>,
    has_path: bool,
    has_text: bool,
    /// The header has been written, so a cell with a new name goes in the last column.
    is_settled: bool,
    /// The held cells: their bytes, each one's column and end, and the end of each row among those.
    bytes: String,
    cells: Vec<(u32, u32)>,
    rows: Vec<u32>,
    /// The names in the last row, and their columns.
    last_row: Vec<(String, Option<u32>)>,
}

impl Sheet {
    pub fn add_text(&mut self, text: &str) {
        self.has_text = true;
        self.add_cell(TEXT, text);
        self.rows.push(self.cells.len() as u32);
    }

    /// `path` has the keys that lead to the row, if any do.
    pub fn add_row(&mut self, cells: &Cells, path: &str) {
        if !cells.iter().map(|(name, _)| &**name).eq(self.last_row.iter().map(|(name, _)| name)) {
            let names = || cells.iter().map(|(name, _)| Cow::Borrowed(&**name));
            let columns: Vec<_> = distinct(names().collect()).iter().map(|name| self.column(name)).collect();
            self.last_row = names().map(Cow::into_owned).zip(columns).collect();
        }
        self.has_path |= !path.is_empty() && !self.is_settled;
        let mut others = Vec::new();
        for (index, (name, value)) in cells.iter().enumerate() {
            match self.last_row[index].1 {
                Some(column) => self.add_cell(column, value),
                None => others.push(format!("{name}: {value}")),
            }
        }
        match path {
            "" => {}
            _ if self.has_path => self.add_cell(PATH, path),
            _ => others.push(format!("{PATH_COLUMN}: {path}")),
        }
        if !others.is_empty() {
            self.add_cell(TEXT, &others.join("; "));
        }
        self.rows.push(self.cells.len() as u32);
    }

    fn add_cell(&mut self, column: u32, text: &str) {
        self.bytes.push_str(text);
        self.cells.push((column, self.bytes.len() as u32));
    }

    fn column(&mut self, name: &str) -> Option<u32> {
        if !self.is_settled && !self.by_name.contains_key(name) {
            self.by_name.insert(name.to_owned(), self.columns.len() as u32);
            self.columns.push(name.to_owned());
        }
        self.by_name.get(name).copied()
    }

    /// Writes the rows, unless the header may still gain from those to come.
    pub fn write_if_settled(&mut self, out: &mut Vec<u8>) -> Result<(), String> {
        if !self.is_settled && self.bytes.len() + size_of_val(&self.cells[..]) <= MAX_HELD_BYTES {
            return Ok(());
        }
        self.has_text = true;
        self.write(false, out)
    }

    /// Writes the rows that are held, after the header if that is still due. It `may_be_all_text` if a query
    /// matched nothing.
    pub fn write(&mut self, may_be_all_text: bool, out: &mut Vec<u8>) -> Result<(), String> {
        match self.columns.len() {
            0 if self.rows.is_empty() => return Ok(()),
            0 if !may_be_all_text => return Err("the input has no table and no records".to_owned()),
            0..=MAX_COLUMNS => {}
            _ => return Err(format!("the rows have over {MAX_COLUMNS} columns")),
        }
        self.write_rows(&mut csv::Writer::from_writer(out)).map_err(|error| error.to_string())?;
        self.bytes.clear();
        self.cells.clear();
        self.rows.clear();
        Ok(())
    }

    fn write_rows(&mut self, writer: &mut csv::Writer<&mut Vec<u8>>) -> csv::Result<()> {
        let ours = [self.has_path.then_some(PATH_COLUMN), self.has_text.then_some(TEXT_COLUMN)];
        let names: Vec<_> = self.columns.iter().map(String::as_str).chain(ours.into_iter().flatten()).collect();
        let width = names.len();
        if !std::mem::replace(&mut self.is_settled, true) {
            writer.write_record(distinct(names.into_iter().map(Cow::Borrowed).collect()).iter().map(|name| &**name))?;
        }
        let (mut record, mut first_cell, mut start) = (vec![""; width], 0, 0);
        for &row_end in &self.rows {
            record.fill("");
            for &(column, end) in &self.cells[first_cell..row_end as usize] {
                let place = match column {
                    PATH => self.columns.len(),
                    TEXT => width - 1,
                    _ => column as usize,
                };
                record[place] = &self.bytes[std::mem::replace(&mut start, end as usize)..end as usize];
            }
            first_cell = row_end as usize;
            writer.write_record(&record)?;
        }
        Ok(writer.flush()?)
    }
}
