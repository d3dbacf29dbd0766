//! The secrets in a table's column, such as `Preshared Key` in `show crypto isakmp key`.
//!
//! This runs before the parser, and on text that the parser never sees, so it finds cells by itself.

use std::ops::Range;

use bstr::ByteSlice;

use super::rules::Label;
use super::tokens;
use super::value::Finds;
use crate::input::prompt;
use crate::spec::common::secrets_words::SERVER_COLUMNS;
use crate::spec::secrets::Slot;

/// A header's cell has at most this many words. More make a sentence.
const MAX_NAME_WORDS: usize = 4;
const MAX_HEADER_BYTES: usize = 2048;

#[derive(Clone)]
pub struct Table {
    header: Vec<Range<usize>>,
    /// Indexes of `header`.
    secret_columns: Vec<(usize, Slot)>,
    is_csv: bool,
    /// `Password    Disabled` may be a field, so it is a header only with a rule under it.
    needs_rule: bool,
    has_rows: bool,
}

impl Table {
    /// Reads a line as a row of `open`, or as a header. Returns the table that the next line may be a row of.
    pub fn read(open: Option<Table>, finds: &mut Finds) -> Option<Table> {
        let text = finds.line.text;
        let Some(mut table) = open else { return Table::with_header(finds) };
        if !text.iter().any(u8::is_ascii_alphanumeric) {
            let is_blank = text.trim_ascii().is_empty();
            table.needs_rule &= is_blank;
            return Some(table).filter(|table| !(is_blank && table.has_rows));
        }
        let cells = cells(text, table.is_csv);
        let first = &text[cells[0].clone()];
        let is_sentence = cells.len() == 1 && first.fields().count() > table.header.len().min(2);
        if table.needs_rule || is_sentence && !table.fits(text) || first.contains_str(": ") || prompt::is_prompt(text) {
            return Table::with_header(finds);
        }
        if cells.iter().all(|cell| is_name(&text[cell.clone()])) && cells.len() > 1 {
            let is_underlined_header =
                Table::with_header(finds).filter(|next| next.header.len() > 2 && next.header == table.header);
            if is_underlined_header.is_some() {
                return is_underlined_header;
            }
        }
        table.has_rows = true;
        for &(column, slot) in &table.secret_columns {
            if let Some(cell) = table.cell(text, &cells, column)
                && finds.take_listed(cell, slot)
                && let Some(edit) = finds.edits.pop()
            {
                finds.edits.push(edit.in_column(text));
            }
        }
        Some(table)
    }

    fn with_header(finds: &Finds) -> Option<Table> {
        let text = finds.line.text;
        if text.len() > MAX_HEADER_BYTES
            || text.find_byteset(":=;{<").is_some()
            || text.trim_ascii_end().ends_with(b",")
        {
            return None;
        }
        let is_csv = text.contains(&b',') && !text.contains_str(", ");
        let header = cells(text, is_csv);
        if header.len() < 2 || !header.iter().all(|cell| is_name(&text[cell.clone()])) {
            return None;
        }
        let (mut secret_columns, mut needs_rule) = (Vec::new(), false);
        for (column, cell) in header.iter().enumerate() {
            let mut letters = Vec::new();
            tokens::push_letters(&text[cell.clone()], &mut letters);
            match finds.rules.label(&letters) {
                Some(Label::Of(slot)) => {
                    needs_rule |= column == 0 && header.len() == 2;
                    let lists_servers = header.iter().any(|name| SERVER_COLUMNS.opens(&text[name.clone()]));
                    let is_bare_key = text[cell.clone()].eq_ignore_ascii_case(b"key");
                    secret_columns.push((column, if is_bare_key && lists_servers { Slot::Field } else { slot }));
                }
                Some(Label::Column) => secret_columns.push((column, Slot::Secret)),
                _ => {}
            }
        }
        (!secret_columns.is_empty()).then_some(Table { header, secret_columns, is_csv, needs_rule, has_rows: false })
    }

    /// Whether a word of `row` starts under each name, though only single spaces part them.
    fn fits(&self, row: &[u8]) -> bool {
        self.header[1..].iter().all(|name| matches!(row.get(name.start - 1..=name.start), Some([b' ', b'!'..=b'~'])))
    }

    /// The part of `row` in `column`: by count if no cell is blank, and otherwise by place.
    fn cell(&self, row: &[u8], cells: &[Range<usize>], column: usize) -> Option<Range<usize>> {
        if cells.len() == self.header.len() || self.is_csv {
            return cells.get(column).cloned();
        }
        let name = &self.header[column];
        let previous_end = column.checked_sub(1).map_or(0, |previous| self.header[previous].end);
        let next_start = self.header.get(column + 1).map_or(usize::MAX, |next| next.start);
        let mut found: Option<Range<usize>> = None;
        for word in
            crate::text::scan::word_spans(row).map(|word| word.range()).filter(|word| &row[word.clone()] != b"|")
        {
            match &mut found {
                None if word.start >= previous_end && word.end > name.start && word.start < name.end => {
                    found = Some(word)
                }
                Some(cell) if word.start == cell.end + 1 && word.end < next_start => cell.end = word.end,
                _ => {}
            }
        }
        found
    }
}

fn is_name(cell: &[u8]) -> bool {
    cell.first().is_some_and(|first| first.is_ascii_alphabetic() || *first == b'#')
        && cell.fields().count() <= MAX_NAME_WORDS
}

/// The cells between gaps, tabs and bars, with blank ones left out. In CSV they are between commas, and all count.
fn cells(text: &[u8], is_csv: bool) -> Vec<Range<usize>> {
    let (mut cells, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for at in 0..=text.len() {
        let is_edge = match text.get(at) {
            None => true,
            Some(b'"') if is_csv => {
                is_quoted = !is_quoted;
                false
            }
            Some(b',') => is_csv && !is_quoted,
            Some(b'\t') => !is_csv,
            Some(b'|') => {
                !is_csv && (at == 0 || text[at - 1] == b' ' || text.get(at + 1).is_none_or(|next| *next == b' '))
            }
            Some(b' ') => !is_csv && text.get(at + 1) == Some(&b' '),
            Some(_) => false,
        };
        if is_edge {
            let is_padding = |c: char| c == ' ' || c == '"' && is_csv;
            let end = start + text[start..at].trim_end_with(is_padding).len();
            let cell = end - text[start..end].trim_start_with(is_padding).len()..end;
            if is_csv || !cell.is_empty() {
                cells.push(cell);
            }
            start = at + 1;
        }
    }
    cells
}
