//! Rows for a person at a terminal: in aligned columns that fit its width, with unhealthy values in colour.

use std::borrow::Cow;

use super::rows::{Row, Rows};
use crate::analyze::health::{self, Finding, Severity};
use crate::output::plain;
use crate::text::width::width;

const BOLD: &str = "\x1b[1m";
const YELLOW: &str = "\x1b[33m";
const RED: &str = "\x1b[1;31m";
const RESET: &str = "\x1b[0m";

/// What a terminal can show.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub colour: bool,
    /// Its width in columns, if that is known.
    pub width: Option<usize>,
}

impl Screen {
    pub(super) fn paint_text(self, text: &[u8], out: &mut Vec<u8>) {
        self.paint(text, || health::in_text(text), out);
    }

    fn paint(self, text: &[u8], findings: impl FnOnce() -> Vec<Finding>, out: &mut Vec<u8>) {
        let mut copied = 0;
        for Finding { range, severity } in if self.colour { findings() } else { Vec::new() } {
            let colour = if severity < Severity::Fault { YELLOW } else { RED };
            out.extend(
                [&text[copied..range.start], colour.as_bytes(), &text[range.clone()], RESET.as_bytes()].concat(),
            );
            copied = range.end;
        }
        out.extend_from_slice(&text[copied..]);
    }
}

/// Rows that are too wide are shown in parts, one below the other. Each part has the column of names.
pub struct Aligned<'r, 'a> {
    screen: Screen,
    rows: &'r Rows<'a>,
    widths: Vec<usize>,
    gap: usize,
    health: Vec<health::Column>,
    /// The columns of each part.
    pub parts: Vec<Vec<usize>>,
}

impl<'r, 'a> Aligned<'r, 'a> {
    pub fn new(screen: Screen, rows: &'r Rows<'a>, depth: u16) -> Self {
        let mut widths: Vec<usize> = rows.names.iter().map(|name| width(name)).collect();
        for row in &rows.rows {
            for (column, most) in widths.iter_mut().enumerate() {
                *most = width(&cell(rows, row, column)).min(plain::MAX_COLUMN_WIDTH).max(*most);
            }
        }
        let room = screen.width.map_or(usize::MAX, |width| width.saturating_sub(depth.into()));
        let needed = |gap: usize| widths.iter().sum::<usize>() + gap * (widths.len() - 1);
        let gap = if needed(plain::COLUMN_GAP) > room && needed(1) <= room { 1 } else { plain::COLUMN_GAP };
        // A column of flags has no heading, and the names come after it.
        let naming = if rows.names[0].is_empty() { 0..widths.len().min(2) } else { 0..1 };
        let mut parts: Vec<Vec<usize>> = vec![naming.clone().collect()];
        for column in naming.end..widths.len() {
            let last = parts.last_mut().expect("there is a first part");
            let used: usize = last.iter().map(|&column| widths[column] + gap).sum();
            if used + widths[column] > room && last.len() > naming.len() {
                parts.push(naming.clone().chain([column]).collect());
            } else {
                last.push(column);
            }
        }
        Aligned { screen, rows, widths, gap, health: health::Column::all(rows.names.iter().copied()), parts }
    }

    pub fn write_header(&self, part: &[usize], out: &mut Vec<u8>) {
        let (start, end) = if self.screen.colour { (BOLD, RESET) } else { ("", "") };
        out.extend_from_slice(start.as_bytes());
        let names = part.iter().map(|&column| (self.rows.names[column], self.widths[column]));
        plain::write_cells(names, self.gap, out, |_, name, out| out.extend_from_slice(name));
        out.extend_from_slice(end.as_bytes());
        out.push(b'\n');
    }

    /// What a row says after its cells goes on a line of its own, `depth` deep, where it would not fit.
    pub fn write_row(&self, row: &Row, part: &[usize], with_remarks: bool, depth: u16, out: &mut Vec<u8>) {
        let cells: Vec<_> = part.iter().map(|&column| cell(self.rows, row, column)).collect();
        let sized = cells.iter().zip(part).map(|(cell, &column)| (&cell[..], self.widths[column]));
        let used = plain::write_cells(sized, self.gap, out, |place, cell, out| {
            self.screen.paint(cell, || self.health[part[place]].in_cell(cell), out)
        });
        if with_remarks && !row.remarks.is_empty() {
            let fits = self.screen.width.is_none_or(|room| usize::from(depth) + used + width(&row.remarks) <= room);
            if !fits {
                out.push(b'\n');
                out.resize(out.len() + usize::from(depth) + plain::COLUMN_GAP, b' ');
            }
            self.screen.paint_text(if fits { &row.remarks } else { row.remarks[1..].trim_ascii_start() }, out);
        }
        out.push(b'\n');
    }
}

fn cell<'a>(rows: &Rows<'a>, row: &Row, column: usize) -> Cow<'a, [u8]> {
    let text = rows.cells(row)[column].unwrap_or_default();
    match row.last_number.filter(|_| column == 0) {
        Some(last) => [text, b"..", last].concat().into(),
        None => text.into(),
    }
}
