//! The compact form for people: tables in aligned columns, and unhealthy values in colour.

use bstr::ByteSlice;

use crate::document::{Document, Kind, Line};
use crate::notation::{self, Encoder};
use crate::plain;
use crate::reader::Piece;
use crate::reduce::health::{self, Finding, Severity};

const BOLD: &str = "\x1b[1m";
const RESET: &str = "\x1b[0m";

pub struct ForPeople {
    colour: bool,
    encoder: Encoder,
}

impl ForPeople {
    pub fn new(colour: bool) -> ForPeople {
        ForPeople { colour, encoder: Encoder::default() }
    }

    /// Appends `piece` to `out`. Padding costs a person nothing, so no gate applies.
    pub fn render(&mut self, piece: Piece, out: &mut Vec<u8>) {
        let sections = match piece {
            Piece::Parsed { sections, .. } => sections,
            Piece::Opaque(raw, _) => {
                self.encoder.close(raw, out);
                return out.extend_from_slice(raw);
            }
        };
        for document in sections.iter().map(|section| &section.document) {
            let mut between = Document::default();
            let mut at = 0;
            while let Some(line) = document.lines.get(at) {
                let end = if line.kind == Kind::Header { document.table_end(at) } else { at + 1 };
                // A short table is part of a record, and folds with it.
                if end - at > 3 || line.in_table() && line.depth == 0 {
                    self.write_folded(&std::mem::take(&mut between), out);
                    self.write_table(document, &document.lines[at..end], out);
                } else {
                    document.lines[at..end].iter().for_each(|line| _ = between.push_from(document, line));
                }
                at = end;
            }
            self.write_folded(&between, out);
        }
    }

    fn write_folded(&mut self, document: &Document, out: &mut Vec<u8>) {
        let mut text = Vec::new();
        if document.lines.first().is_some_and(|first| first.after_gap)
            && !out.is_empty()
            && self.encoder.closing_bytes() == 0
        {
            out.push(b'\n');
        }
        self.encoder.encode(document, &mut text);
        for line in text.lines() {
            self.paint(line, || health::in_text(line), out);
            out.push(b'\n');
        }
    }

    fn write_table(&mut self, document: &Document, lines: &[Line], out: &mut Vec<u8>) {
        let header = &lines[0];
        if self.encoder.closing_bytes() == 0 && header.after_gap && !out.is_empty() {
            out.push(b'\n');
        }
        self.encoder.close(b"", out);
        let rows = notation::ranges(document, &lines[1..]).into_iter().map(|(row, last_number)| {
            let name = last_number
                .map_or_else(|| document.cell(row, 0).to_vec(), |last| [document.cell(row, 0), b"..", last].concat());
            (name, row)
        });
        let rows: Vec<_> = std::iter::once((document.cell(header, 0).to_vec(), header)).chain(rows).collect();
        let cells = |index: usize| std::iter::once(&rows[index].0[..]).chain(document.cells(rows[index].1).skip(1));
        let widths = plain::widths((0..rows.len()).map(cells));
        let columns = health::Column::all(document.cells(header));
        for index in 0..rows.len() {
            out.resize(out.len() + usize::from(header.depth), b' ');
            plain::write_cells(cells(index), &widths, out, |column, cell, out| match index {
                0 if self.colour => out.extend([BOLD.as_bytes(), cell, RESET.as_bytes()].concat()),
                _ => self.paint(cell, || columns[column].in_cell(cell), out),
            });
            out.push(b'\n');
        }
    }

    fn paint(&self, text: &[u8], findings: impl FnOnce() -> Vec<Finding>, out: &mut Vec<u8>) {
        let mut copied = 0;
        for Finding { range, severity } in if self.colour { findings() } else { Vec::new() } {
            let colour = if severity == Severity::Notice { "\x1b[33m" } else { "\x1b[1;31m" };
            out.extend(
                [&text[copied..range.start], colour.as_bytes(), &text[range.clone()], RESET.as_bytes()].concat(),
            );
            copied = range.end;
        }
        out.extend_from_slice(&text[copied..]);
    }
}
