//! The records of a table. A row with no name of its own goes on from the row above.

use crate::model::{Document, Kind, Role, level};
use crate::text::class::is_flag;
use crate::text::{has_digit, scan};

/// How many rows show which column names them.
const SAMPLE_ROWS: usize = 16;
/// Rows, and those that go on from them, must stay within one step of levels.
const MAX_INSET: u16 = level::STEP - 3;

pub fn find(document: &mut Document) {
    let (mut has_nested_rows, mut children) = (false, Vec::new());
    for header in 0..document.lines.len() {
        if document.lines[header].kind != Kind::Header {
            continue;
        }
        document.lines[header].role = Role::Table;
        let (name, shape) = (name_column(document, header), document.lines[header].shape);
        children.clear();
        children.extend(document.children(header));
        let (mut follows_row, mut inset) = (false, 0);
        for &at in &children {
            let line = document.lines[at];
            let is_record = match line.kind {
                Kind::Row => true,
                Kind::Text => scan::has_gap(document.text(&line)) && has_digit(document.text(&line)),
                _ => false,
            };
            if line.kind == Kind::Row {
                let goes_on = follows_row && document.cell(&line, name).is_empty();
                if !goes_on {
                    inset = u16::from(line.inset).min(MAX_INSET);
                }
                document.lines[at].level += inset + u16::from(goes_on);
                document.lines[at].shape = shape;
                has_nested_rows |= goes_on || inset > 0;
                follows_row |= !document.cell(&line, name).is_empty();
            }
            if is_record {
                document.lines[at].role = Role::Record;
            }
        }
    }
    if has_nested_rows {
        document.link();
    }
}

/// The column that names the rows under `header`: the first, unless it holds flags such as `*>`.
pub fn name_column(document: &Document, header: usize) -> usize {
    let lines = document.lines[header + 1..document.end(header)].iter();
    let rows =
        lines.take(SAMPLE_ROWS).take_while(|line| line.kind != Kind::Header).filter(|line| line.kind == Kind::Row);
    let names = document.cells(&document.lines[header]);
    let holds_flags = |cell: &[u8]| cell.is_empty() || cell.starts_with(b";;;") || is_flag(cell) && !has_digit(cell);
    let holds_names = |(column, name): (usize, &[u8])| {
        let mut cells = rows.clone().map(|row| document.cell(row, column));
        // With no heading, a column needs a name in every row, as `Opens:` is under `Sent  Rcvd`.
        if name.is_empty() { cells.all(|cell| cell.len() > 3 && !holds_flags(cell)) } else { !cells.all(holds_flags) }
    };
    names.enumerate().take(2).position(holds_names).unwrap_or(0)
}
