//! A document as plain lines, with its tables in aligned columns.

use crate::model::{Document, Kind, Line};
use crate::text::width::width;

pub const COLUMN_GAP: usize = 2;
/// A wider cell pushes its own row along, not its whole column.
pub const MAX_COLUMN_WIDTH: usize = 48;

/// Appends `lines`, each `outdent` levels less deep.
pub fn write(document: &Document, lines: &[Line], outdent: u16, out: &mut Vec<u8>) {
    let start = out.len();
    // The depth and the column widths of each table that may have more rows.
    let mut tables: Vec<(u16, Vec<usize>)> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        while tables.pop_if(|(depth, _)| !is_within(line, *depth)).is_some() {}
        if line.in_table() && tables.last().is_none_or(|(depth, _)| *depth < line.depth) {
            let rest = lines[at + 1..].iter().take_while(|next| is_within(next, line.depth));
            let rows = std::iter::once(line).chain(rest.filter(|next| next.depth == line.depth));
            tables.push((line.depth, widths(document, rows)));
        }
        if line.reminder {
            continue;
        }
        if line.after_gap && out.len() > start {
            out.push(b'\n');
        }
        out.resize(out.len() + usize::from(line.depth.saturating_sub(outdent)), b' ');
        match tables.last().filter(|_| line.in_table()) {
            Some((_, widths)) => {
                let cells = document.cells(line).zip(widths.iter().copied());
                write_cells(cells, COLUMN_GAP, out, |_, cell, out| out.extend_from_slice(cell));
            }
            None => out.extend_from_slice(document.text(line)),
        }
        out.push(b'\n');
    }
}

/// Whether `line` is a row of a table at `depth`, or is under one.
fn is_within(line: &Line, depth: u16) -> bool {
    line.depth > depth || line.depth == depth && (line.kind == Kind::Row || line.reminder)
}

fn widths<'a>(document: &Document, rows: impl Iterator<Item = &'a Line>) -> Vec<usize> {
    let mut widths = Vec::new();
    for (column, cell) in rows.flat_map(|row| document.cells(row).enumerate()) {
        widths.resize(widths.len().max(column + 1), 0);
        widths[column] = widths[column].max(width(cell).min(MAX_COLUMN_WIDTH));
    }
    widths
}

/// Pads each cell to the width that it comes with. `write` appends it, given its place. Returns the row's width.
pub fn write_cells<'a>(
    cells: impl Iterator<Item = (&'a [u8], usize)>,
    gap: usize,
    out: &mut Vec<u8>,
    mut write: impl FnMut(usize, &[u8], &mut Vec<u8>),
) -> usize {
    let (mut padding, mut used) = (0, 0);
    for (place, (cell, column_width)) in cells.enumerate() {
        if !cell.is_empty() {
            used += padding + width(cell);
            out.resize(out.len() + std::mem::take(&mut padding), b' ');
            write(place, cell, out);
        }
        padding += column_width.saturating_sub(width(cell)) + gap;
    }
    used
}
