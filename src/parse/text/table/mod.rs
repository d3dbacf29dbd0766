//! Finds column tables from the text alone.

mod header;
mod layout;
mod row;

use bstr::ByteSlice;

use self::header::could_name_columns;
use self::layout::Layout;
use super::source::{SourceLine, has_number};
use crate::input::is_device_error;
use crate::model::{Document, Kind};
use crate::model::{Dropped, note};
use crate::text::scan::has_gap;
use crate::text::{Span, squeeze};

/// How many rows are read to place the columns.
const SAMPLE_ROWS: usize = 48;
/// A table goes on after at most this many lines that are not its rows.
const MAX_STRAY_LINES: usize = 3;

pub struct Table {
    layout: Layout,
    /// The header as printed, to know it when it comes again.
    header: Vec<Vec<u8>>,
    /// The least indentation of its header and first rows.
    pub indent: usize,
    pub depth: u16,
    /// Rules stand between its rows, so one does not end it.
    ruled_rows: bool,
}

impl Table {
    /// The table that the first of `lines` opens, if its header is sure and most rows split.
    pub fn starting(lines: &[SourceLine], known_names: &[String]) -> Option<Table> {
        let (header, below) = lines.split_at(header::height(lines)?);
        let is_ruled = below.first()?.rule_above;
        let body = below.iter().take(SAMPLE_ROWS).enumerate();
        let body = body.take_while(|(index, line)| {
            *index == 0 || !line.blank_above && !opens_another(line) && line.text != header[0].text
        });
        let body: Vec<&SourceLine> = body.map(|(_, line)| line).collect();
        let is_boxed = header[0].text.contains(&b'|');
        let rows: Vec<&SourceLine> = body.iter().copied().filter(|line| is_boxed || line.has_gap()).collect();
        let bars = |line: &SourceLine| line.text.find_iter("|").count();
        let has_unknown_bars = rows
            .iter()
            .filter(|row| bars(row) > bars(&header[header.len() - 1]) && row.text.contains_str(" | "))
            .count()
            * 2
            > rows.len();
        let header_goes_on = !is_ruled && opens_another(&below[0]);
        if header_goes_on
            || has_unknown_bars
            || rows.is_empty()
            || below[0].blank_above && !is_ruled && (rows.len() < 2 || could_head_a_table(&below[0]))
        {
            return None;
        }
        let table = Table {
            layout: Layout::find(header, &rows, known_names)?,
            header: header.iter().map(|line| line.text.to_vec()).collect(),
            indent: header.iter().chain(rows.iter().copied()).map(|line| line.indent).min()?,
            depth: 0,
            ruled_rows: body.iter().skip(1).filter(|line| line.rule_above).count() * 3 > body.len(),
        };
        let body = &below[..body.len()];
        (table.is_convincing(body, is_ruled) && !table.has_nested_rows(body)).then_some(table)
    }

    fn is_convincing(&self, body: &[SourceLine], is_ruled: bool) -> bool {
        let mut trial = Document::default();
        let (mut at, mut strays, mut rows_end, mut strays_among_rows) = (0, 0, 0, 0);
        while at < body.len() && at - rows_end <= MAX_STRAY_LINES {
            match self.read_row(&body[at..], &mut Cells::default(), &mut trial) {
                0 if at == 0 => return false,
                0 => (at, strays) = (at + 1, strays + 1),
                taken => (at, rows_end, strays_among_rows) = (at + taken, at + taken, strays),
            }
        }
        let rows = trial.lines.len();
        // Rows with details beneath them are records.
        let heads_a_record = rows == 1
            && (body.get(rows_end).is_some_and(|next| next.indent > body[0].indent)
                || body[rows_end..].iter().any(|line| self.is_sure_row(line)));
        let unread_rows = body[rows_end..].iter().take_while(|line| line.cells().len() > 2).count();
        if rows == 0 || (strays_among_rows + unread_rows) * 4 > rows || heads_a_record {
            return false;
        }
        // With no rule, only its difference from the rows shows that the first line is a header.
        let mut columns = self.layout.columns.iter().enumerate();
        let cells = |index| trial.lines.iter().map(|row| trial.cell(row, index)).collect::<Vec<_>>();
        let has_digit = |text: &[u8]| text.iter().any(u8::is_ascii_digit);
        let has_columns = |line: &SourceLine| line.cells().len() > 2;
        is_ruled
            || self.layout.columns.len() > 2
                // Labels with values can line up word for word by chance.
                && (has_columns(&SourceLine::new(&self.header[0])) || !self.layout.bars.is_empty() || body.iter().any(has_columns))
                && columns.clone().all(|(index, column)| !cells(index).contains(&&column.name[..]))
                && columns.any(|(index, column)| {
                    !has_digit(&column.name)
                        && cells(index).into_iter().filter(|cell| has_digit(cell)).count() * 2 > rows
                })
    }

    pub fn header_height(&self) -> usize {
        self.header.len()
    }

    pub fn push_header(&self, document: &mut Document, after_gap: bool, reminder: bool) {
        let line = document.push_cells(Kind::Header, self.depth, self.layout.columns.iter().map(|column| &column.name));
        (line.after_gap, line.reminder) = (after_gap, reminder);
    }

    /// Adds the rows at the start of `lines`, and returns how many lines they took.
    pub fn read_rows(&self, lines: &[SourceLine], document: &mut Document, dropped: &mut Vec<Dropped>) -> usize {
        let (mut at, mut cells) = (0, Cells::default());
        while let Some(line) = lines.get(at) {
            let repeated = self.repeated_header(&lines[at..]);
            let follows_header = document.lines.last().is_some_and(|last| last.kind == Kind::Header);
            let breaks_off = line.blank_above || line.rule_above && !self.ruled_rows;
            if repeated > 0 && lines.get(at + repeated).is_some_and(|row| self.is_sure_row(row)) {
                note(dropped, Dropped::RepeatedHeader);
                at += repeated;
            } else if repeated > 0
                || self.header.len() > 1 && self.starts_with_header(&lines[at..])
                || !follows_header && (opens_another(line) || breaks_off && !self.is_sure_row(line))
            {
                break;
            }
            match self.read_row(&lines[at..], &mut cells, document) {
                0 => break,
                taken => at += taken,
            }
        }
        at
    }

    /// How many stray lines, such as a log message or a row that would not split, stand before more rows.
    pub fn strays(&self, lines: &[SourceLine]) -> Option<usize> {
        let near = lines.iter().take(MAX_STRAY_LINES + 1);
        let mut near = near.take_while(|line| !line.rule_above && !could_head_a_table(line));
        near.position(|line| self.is_sure_row(line)).filter(|&strays| !lines[strays].blank_above || strays > 0)
    }

    fn starts_with_header(&self, lines: &[SourceLine]) -> bool {
        self.header.len() <= lines.len() && self.header.iter().zip(lines).all(|(text, line)| text == line.text)
    }

    fn repeated_header(&self, lines: &[SourceLine]) -> usize {
        let is_same = self.starts_with_header(lines);
        // A line of labels or numbers may be a header, yet it is too like data to drop.
        let is_plain = |line: &SourceLine| !line.has_digit() && !line.text.contains(&b':') && line.cells().len() > 2;
        if is_same && lines[..self.header.len()].iter().all(is_plain) { self.header.len() } else { 0 }
    }

    /// Whether `line` is a row even with nothing above it to say so.
    fn is_sure_row(&self, line: &SourceLine) -> bool {
        let mut cells = Vec::new();
        let fits = line.has_digit() && line.has_gap() && self.layout.split(line.text, &mut cells);
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        fits && filled >= 3 && filled * 3 >= cells.len() * 2 && !cells[0].is_empty() && !has_labels(line.text, &cells)
    }

    /// Adds the row at the start of `lines`, joining what the device wrapped. Returns the lines taken.
    fn read_row(&self, lines: &[SourceLine], cells: &mut Cells, document: &mut Document) -> usize {
        if is_device_error(lines[0].text) && lines[0].indent == 0 {
            return 0;
        }
        let Cells { spans, next } = cells;
        let mut line = &lines[0];
        let (mut taken, mut long_name) = (1, None);
        let fits = self.layout.split(line.text, spans);
        let follows_row = document.lines.last().is_some_and(|last| last.kind == Kind::Row);
        if !fits || spans[1..].iter().all(|cell| cell.is_empty()) {
            // A name too long for its column stands alone, above the rest of its row.
            let is_name = !line.has_gap() && (line.indent as u32) < self.layout.columns[0].limit;
            let Some(rest) = lines.get(1).filter(|rest| is_name && !rest.after_gap()) else { return 0 };
            let is_rest = self.layout.split(rest.text, spans) && spans[0].is_empty() && !spans[1].is_empty();
            if !is_rest || line.content().split(|&byte| byte == b' ').count() > 3 || line.text.ends_with(b":") {
                return 0;
            }
            (long_name, line, taken) = (Some(line.content()), rest, 2);
        }
        if has_labels(line.text, spans) && follows_row {
            return 0;
        }
        let last = spans.len() - 1;
        let first_wrapped = taken;
        while !spans[last].is_empty()
            && let Some(more) =
                lines.get(taken).filter(|more| more.indent as u32 >= self.layout.columns[last - 1].limit)
            && !more.after_gap()
            && self.layout.split(more.text, next)
        {
            taken += 1;
        }
        document.push_written_cells(Kind::Row, self.depth, spans.len(), |column, out| {
            let cell = long_name.filter(|_| column == 0).unwrap_or(&line.text[spans[column].range()]);
            if has_gap(cell) {
                squeeze::cell(cell, out)
            } else {
                out.extend_from_slice(cell)
            }
            for more in lines[first_wrapped..taken].iter().filter(|_| column == last) {
                out.push(b' ');
                squeeze::cell(more.content(), out);
            }
        });
        taken
    }

    /// Whether some rows are indented under others, which cells alone would not show.
    fn has_nested_rows(&self, lines: &[SourceLine]) -> bool {
        let first = &self.layout.columns[0];
        let mut cells = Vec::new();
        let names = lines.iter().filter_map(|line| {
            let is_named = self.layout.split(line.text, &mut cells) && line.content()[0].is_ascii_alphabetic();
            (is_named && !cells[0].is_empty() && !cells[1].is_empty()).then(|| cells[0])
        });
        let names: Vec<Span> = names.collect();
        let is_right_aligned = names.iter().all(|name| name.end == names[0].end);
        let least = names.iter().map(|name| name.start).min().unwrap_or(first.heading.start);
        !is_right_aligned && names.iter().any(|name| name.start >= least + 2) && least <= first.heading.start
    }
}

/// Buffers that are reused from row to row.
#[derive(Default)]
struct Cells {
    spans: Vec<Span>,
    next: Vec<Span>,
}

fn has_labels(text: &[u8], cells: &[Span]) -> bool {
    text[cells[0].range()].ends_with(b":") || text[cells[1].range()].starts_with(b": ")
}

fn opens_another(line: &SourceLine) -> bool {
    !line.rule_below.is_empty() && could_head_a_table(line)
}

fn could_head_a_table(line: &SourceLine) -> bool {
    !has_number(line.text) && line.has_gap() && could_name_columns(line)
}
