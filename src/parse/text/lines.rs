//! Reads lines as tables where it can, and else as nested or aligned text.

use super::source::SourceLine;
use super::table::{MAX_HEADER_LINES, Sequel, Table, could_head_a_table};
use super::{Parser, aligned};
use crate::input::is_device_error;
use crate::model::{Document, Dropped, Kind, level};
use crate::spec::Spec;

/// Tables within a row's details are read to this depth.
const MAX_NESTED_TABLES: usize = 3;
/// A header's line that starts this much further in than the one above has no name for the first column.
const MIN_HANGING_INDENT: usize = 8;

impl Parser {
    pub(super) fn parse_lines(
        &mut self,
        mut lines: &[SourceLine],
        spec: Option<&Spec>,
        document: &mut Document,
        dropped: &mut Vec<Dropped>,
    ) {
        let mut found = None;
        while let Some(first) = lines.first() {
            if let Some(table) = self.table.take() {
                lines = self.read_table(table, lines, spec, document, dropped);
            } else if let Some(mut table) = found.take().or_else(|| self.find_table(lines, spec)) {
                table.depth = self.nesting.depth_of_block(table.indent);
                if !table.title().is_empty() {
                    document.push_text(Kind::Text, table.depth, table.title()).after_gap = first.after_gap();
                    table.depth += 1;
                }
                table.push_header(document, first.after_gap() && table.title().is_empty(), false);
                lines = &lines[table.header_height()..];
                lines = &lines[table.read_rows(lines, document, dropped)..];
                self.table = Some(table);
            } else {
                let keep_spacing = aligned::run(lines, |next, cells_above| {
                    found = could_start_table(lines, next, cells_above)
                        .then(|| self.find_table(&lines[next..], spec))
                        .flatten();
                    found.is_some()
                });
                let (run, rest) = lines.split_at(keep_spacing.len().max(1));
                if self.is_live && (rest.is_empty() || document.lines.is_empty()) && aligned::has_columns(run) {
                    push_as_spaced(run, document);
                } else if keep_spacing.contains(&true) {
                    self.push_aligned(run, &keep_spacing, document);
                } else {
                    for line in run {
                        self.push_plain(line, document);
                    }
                }
                lines = rest;
            }
        }
    }

    /// Adds the rest of `table`, with the lines among its rows. Returns the lines after it.
    fn read_table<'l, 't>(
        &mut self,
        table: Table,
        mut lines: &'l [SourceLine<'t>],
        spec: Option<&Spec>,
        document: &mut Document,
        dropped: &mut Vec<Dropped>,
    ) -> &'l [SourceLine<'t>] {
        let mut sequel = Sequel::End;
        while self.outer_tables < MAX_NESTED_TABLES {
            sequel = match document.lines.last() {
                None if table.starts_with_row(lines) => Sequel::RowsAfter(0),
                last => table.sequel(lines, last.is_some_and(|last| last.kind == Kind::Header)),
            };
            let Sequel::RowsAfter(count) = sequel else { break };
            table.remind(document);
            self.push_between_rows(&table, &lines[..count], spec, document, dropped);
            let taken = table.read_rows(&lines[count..], document, dropped);
            lines = &lines[count + taken..];
            if taken == 0 {
                return lines;
            }
        }
        let uncertain = lines.iter().take_while(|line| !line.after_gap() && table.is_like_a_row(line)).count();
        for line in &lines[..uncertain] {
            table.remind(document);
            push_stray(line, table.depth, table.indent, true, document);
        }
        if sequel == Sequel::End {
            return &lines[uncertain..];
        }
        // The last row's details may be all that is left of the window, with more rows in the next.
        self.outer_tables += 1;
        self.parse_lines(&lines[uncertain..], spec, document, dropped);
        self.outer_tables -= 1;
        self.table = Some(table);
        &[]
    }

    /// Adds `lines`, which stand among the rows of `table`.
    fn push_between_rows(
        &mut self,
        table: &Table,
        mut lines: &[SourceLine],
        spec: Option<&Spec>,
        document: &mut Document,
        dropped: &mut Vec<Dropped>,
    ) {
        while let Some(first) = lines.first() {
            let is_like_a_row = table.is_like_a_row(first);
            if is_like_a_row || first.indent <= table.indent || !table.title().is_empty() {
                push_stray(first, table.depth, table.indent, is_like_a_row, document);
                lines = &lines[1..];
                continue;
            }
            let (details, rest) = lines.split_at(lines.iter().take_while(|line| line.indent > table.indent).count());
            self.nesting.depth_of_block(table.indent);
            self.outer_tables += 1;
            self.parse_lines(details, spec, document, dropped);
            self.outer_tables -= 1;
            (self.table, lines) = (None, rest);
        }
        self.nesting.depth_of_block(table.indent);
    }

    fn push_plain(&mut self, line: &SourceLine, document: &mut Document) {
        let is_in_pem = self.is_in_pem || line.content().starts_with(b"-----BEGIN ");
        // A block that was cut short ends at the first line that is not base64.
        self.is_in_pem = is_in_pem && !(self.is_in_pem && line.content().contains(&b' '));
        if is_in_pem || line.content() == b"^" || line.indent == 0 && is_device_error(line.text) {
            document.push_text(Kind::Exact, 0, line.text);
            return;
        }
        let depth = self.nesting.depth_of(line);
        document.push_text(Kind::Text, depth, line.content()).after_gap = line.after_gap();
    }

    fn push_aligned(&mut self, run: &[SourceLine], keep_spacing: &[bool], document: &mut Document) {
        let margin = run.iter().map(|line| line.indent).min().unwrap_or(0);
        let margin_depth = usize::from(self.nesting.depth_of_block(margin));
        for (line, &keep) in run.iter().zip(keep_spacing) {
            // Depths follow the indentation itself, so that kept and squeezed lines still nest rightly.
            let is_nested = keep || !line.content()[0].is_ascii_digit();
            let depth = if is_nested { (margin_depth + line.indent).saturating_sub(margin) } else { margin_depth };
            let pushed = document.push_text(Kind::Text, u16::try_from(depth).unwrap_or(u16::MAX), line.content());
            (pushed.after_gap, pushed.aligned) = (line.after_gap(), keep);
        }
    }
}

/// Whether line `at` may be a header, although it follows column-like lines, the last with `cells_above`.
#[inline]
fn could_start_table(lines: &[SourceLine], at: usize, cells_above: usize) -> bool {
    let (above, line) = (&lines[at - 1], &lines[at]);
    // Among rows, a line with no digits is one more row, unless a rule marks it out.
    let is_marked = || lines[at..].iter().take(MAX_HEADER_LINES).any(|line| !line.rule_below.is_empty());
    // The lower lines of a header that was not understood are no header by themselves.
    let hangs = || {
        let is_lower_line = line.indent > above.indent + MIN_HANGING_INDENT || line.rule_below.is_empty();
        is_lower_line && !line.after_gap() && could_head_a_table(above)
    };
    cells_above < 3 || (at == 1 || is_marked()) && !hangs()
}

/// Adds lines of a slow stream with all their spacing. The rows that would show a blank cell have been written,
/// or are yet to come.
fn push_as_spaced(lines: &[SourceLine], document: &mut Document) {
    for line in lines {
        let pushed = document.push_text(Kind::Text, u16::try_from(line.indent).unwrap_or(u16::MAX), line.content());
        (pushed.after_gap, pushed.aligned) = (line.after_gap(), true);
    }
}

/// Adds a line among a table's rows that is not one. If it `is_like_a_row`, it keeps its spacing.
pub fn push_stray(
    line: &SourceLine,
    table_depth: u16,
    table_indent: usize,
    is_like_a_row: bool,
    document: &mut Document,
) {
    let inset = if is_like_a_row { line.indent.saturating_sub(table_indent).min(usize::from(u8::MAX)) } else { 0 };
    let stray = document.push_text(Kind::Text, table_depth + 1 + inset as u16, line.content());
    stray.aligned = is_like_a_row;
    // At the margin it stands beside the rows. Indented, it is a detail of the row above.
    if line.indent <= table_indent || is_like_a_row {
        stray.level = level::of_depth(table_depth) + 1;
    }
}
