//! A document as plain lines, with its tables in aligned columns.

use bstr::ByteSlice;

use crate::document::{Document, Kind, Line};
use crate::notation::ZERO_ERRORS_NOTE;

const COLUMN_GAP: usize = 2;
/// A wider cell pushes its own row along, not its whole column.
const MAX_COLUMN_WIDTH: usize = 48;

/// Appends `lines`, each `outdent` levels less deep.
pub fn write(document: &Document, lines: &[Line], outdent: u16, out: &mut Vec<u8>) {
    let start = out.len();
    for block in lines.chunk_by(|above, line| above.in_table() && line.kind == Kind::Row) {
        let widths = widths(block.iter().filter(|line| line.in_table()).map(|line| document.cells(line)));
        for line in block.iter().filter(|line| !line.reminder) {
            if line.kind == Kind::Note && document.text(line) == ZERO_ERRORS_NOTE {
                continue;
            }
            if line.after_gap && (outdent == 0 || out.len() > start) {
                out.push(b'\n');
            }
            out.resize(out.len() + usize::from(line.depth.saturating_sub(outdent)), b' ');
            if line.in_table() {
                write_cells(document.cells(line), &widths, out, |_, cell, out| out.extend_from_slice(cell));
            } else {
                out.extend_from_slice(document.text(line));
            }
            out.push(b'\n');
        }
    }
}

pub fn widths<'a>(rows: impl Iterator<Item = impl Iterator<Item = &'a [u8]>>) -> Vec<usize> {
    let mut widths = Vec::new();
    for (column, cell) in rows.flat_map(Iterator::enumerate) {
        widths.resize(widths.len().max(column + 1), 0);
        widths[column] = widths[column].max(width(cell).min(MAX_COLUMN_WIDTH));
    }
    widths
}

/// Pads a row's cells to `widths`. `write` appends each, given its column.
pub fn write_cells<'a>(
    cells: impl Iterator<Item = &'a [u8]>,
    widths: &[usize],
    out: &mut Vec<u8>,
    mut write: impl FnMut(usize, &[u8], &mut Vec<u8>),
) {
    let mut padding = 0;
    for (column, cell) in cells.enumerate() {
        if !cell.is_empty() {
            out.resize(out.len() + std::mem::take(&mut padding), b' ');
            write(column, cell, out);
        }
        padding += widths[column].saturating_sub(width(cell)) + COLUMN_GAP;
    }
}

fn width(cell: &[u8]) -> usize {
    if cell.is_ascii() { cell.len() } else { cell.chars().count() }
}
