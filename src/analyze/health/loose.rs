//! Tables that stay text, because their rows nest or their header opens with a title.

use bstr::ByteSlice;

use super::{Column, Severity, worst};
use crate::model::{Document, Kind};

const FEWEST_COLUMNS: usize = 3;
const LONGEST_LINE: usize = 512;

/// A line of text with one word for each name in a line above it.
#[derive(Clone, Copy)]
pub struct LooseRow {
    /// The index of the line of names.
    pub header: usize,
    pub severity: Option<Severity>,
}

/// For each line of `document`, whether it is such a row.
pub fn loose_rows(document: &Document) -> Vec<Option<LooseRow>> {
    let mut open: Option<(usize, &[u8])> = None;
    let mut columns = Vec::new();
    let rows = document.lines.iter().enumerate().map(|(at, line)| {
        let is_text = line.kind == Kind::Text && !document.is_tree();
        let text = is_text.then(|| document.text(line)).filter(|text| text.len() <= LONGEST_LINE);
        let (above, text) = (open.take(), text?);
        if !text.iter().any(u8::is_ascii_digit) {
            open = (column_names(text).count() >= FEWEST_COLUMNS).then_some((at, text));
            return None;
        }
        let (header, names) = above.filter(|&(_, names)| column_names(names).count() == text.fields().count())?;
        if header + 1 == at {
            columns = Column::all(column_names(names));
        }
        open = above;
        let severity = columns.iter().zip(text.fields()).filter_map(|(column, cell)| worst(column.in_cell(cell))).max();
        Some(LooseRow { header, severity })
    });
    rows.collect()
}

/// The words of a header. A title, such as `LACP state:`, stands over the first column.
pub fn column_names(header: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let (title, rest) = header.split_at(header.find_byte(b':').map_or(0, |colon| colon + 1));
    std::iter::once(title).chain(rest.split(u8::is_ascii_whitespace)).filter(|name| !name.is_empty())
}
