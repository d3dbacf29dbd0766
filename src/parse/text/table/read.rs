//! Adds a table's header and rows to a document.

use bstr::ByteSlice;

use super::column::{Column, kind};
use super::row::Split;
use super::words::Word;
use super::{COMMENT, MAX_STRAY_LINES, Table, could_head_a_table, is_labelled, last_word_start, opens_another};
use crate::input::is_device_error;
use crate::model::{Document, Dropped, Kind, note};
use crate::parse::text::source::{MAX_JOINED_BYTES, SourceLine};
use crate::text::scan::{self, has_gap};
use crate::text::{Span, squeeze};

/// The most lines that a device breaks a row into when its cells overflow.
const MAX_ROW_LINES: usize = 3;
/// A longer line above the rest of a row is a title, and not the row's name.
const MAX_NAME_WORDS: usize = 3;
/// The spaces for each step that a row's name is indented.
const INSET_STEP: u32 = 2;

/// What follows some of a table's rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Sequel {
    /// More rows, after so many lines: a row's details, a title, a log message or rows that would not split.
    RowsAfter(usize),
    End,
    /// The lines run out first.
    Unknown,
}

impl Table {
    /// Its names, with an empty one for flags and for comments.
    pub(super) fn names(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).map(|index| self.place(index).map_or(&b""[..], |index| &self.layout.columns[index].name))
    }

    fn width(&self) -> usize {
        self.layout.columns.len() + usize::from(self.extra_column().is_some())
    }

    fn extra_column(&self) -> Option<usize> {
        self.comment_column.or(self.layout.flags_limit.map(|_| 0))
    }

    /// Which of the layout's columns is cell `index` of a row, unless that holds flags or a comment.
    #[inline]
    fn place(&self, index: usize) -> Option<usize> {
        match self.extra_column() {
            Some(extra) if index == extra => None,
            Some(extra) if index > extra => Some(index - 1),
            _ => Some(index),
        }
    }

    /// The label that opens its header and heads the whole table, or nothing.
    pub fn title(&self) -> &[u8] {
        self.header[0].line().text[..self.title_length].trim_ascii()
    }

    pub fn push_header(&self, document: &mut Document, after_gap: bool, reminder: bool) {
        let line = document.push_cells(Kind::Header, self.depth, self.names());
        (line.after_gap, line.reminder, line.tight) = (after_gap, reminder, self.is_tight);
    }

    /// Opens a later window's `document` with its header, unless that has lines already.
    pub fn remind(&self, document: &mut Document) {
        if document.lines.is_empty() {
            self.push_header(document, false, true);
        }
    }

    /// Adds the rows at the start of `lines`, and returns how many lines they took.
    pub fn read_rows(&self, lines: &[SourceLine], document: &mut Document, dropped: &mut Vec<Dropped>) -> usize {
        let (mut at, mut split) = (0, Split::default());
        while let Some(line) = lines.get(at) {
            let follows_header = document.lines.last().is_some_and(|last| last.kind == Kind::Header);
            let breaks_off = line.blank_above || line.rule_above && !self.has_ruled_rows;
            if self.starts_with_header(&lines[at..]) {
                let after = at + self.header.len();
                if !self.can_drop_header() || !self.starts_with_sure_row(&lines[after..]) {
                    break;
                }
                note(dropped, Dropped::RepeatedHeader);
                at = after;
            } else if !follows_header
                && (opens_another(&lines[at..]) || breaks_off && !self.starts_with_sure_row(&lines[at..]))
            {
                break;
            }
            match self.read_row(&lines[at..], &mut split, document) {
                0 => break,
                taken => at += taken,
            }
        }
        at
    }

    /// Whether more of its rows are among `lines`, which follow a row or else its header.
    pub fn sequel(&self, lines: &[SourceLine], follows_header: bool) -> Sequel {
        let (mut strays, mut inner_header) = (0, usize::MAX);
        for (at, line) in lines.iter().enumerate() {
            let is_detail = line.indent > self.indent;
            if line.indent < inner_header && !line.rule_above && self.starts_with_sure_row(&lines[at..]) {
                return if at > 0 || !line.blank_above { Sequel::RowsAfter(at) } else { Sequel::End };
            }
            if could_head_a_table(line) {
                inner_header = inner_header.min(line.indent);
            }
            strays += usize::from(!is_detail && !self.is_like_a_row(line));
            let ends_table =
                !is_detail && (line.rule_above && !(follows_header && at == 0) || inner_header <= line.indent);
            if ends_table || strays > MAX_STRAY_LINES || line.blank_above && at > 0 && strays > 1 {
                return Sequel::End;
            }
        }
        Sequel::Unknown
    }

    #[inline]
    fn starts_with_header(&self, lines: &[SourceLine]) -> bool {
        self.header.len() <= lines.len() && self.header.iter().zip(lines).all(|(own, line)| own.text == line.text)
    }

    /// A line of labels or numbers may be a header, yet it is too like data to drop.
    fn can_drop_header(&self) -> bool {
        self.header().iter().all(|line| !line.has_digit() && !line.text.contains(&b':') && line.cells().len() > 2)
    }

    /// Whether `line` has about as many cells as a row, so that its spacing may show which they are.
    pub fn is_like_a_row(&self, line: &SourceLine) -> bool {
        let columns = self.layout.columns.len();
        let has_cells = || line.cells().len() >= (columns / 2).clamp(columns.min(3), 5);
        line.has_gap()
            && (self.has_labelled_rows || !is_labelled(line))
            && !could_head_a_table(line)
            && !has_labels(line)
            && has_cells()
    }

    /// Whether `lines` start with a row, even with nothing above it to say so.
    pub(super) fn starts_with_sure_row(&self, lines: &[SourceLine]) -> bool {
        let Some(line) = lines.first() else { return false };
        if !line.has_digit() && !line.content().starts_with(COMMENT) || is_labelled(line) {
            return false;
        }
        let mut split = Split::default();
        let is_named = line.indent < self.layout.columns[0].limit as usize;
        let could_be_row = line.has_gap() || lines.get(1).is_some_and(|next| next.indent > line.indent);
        if !is_named || !could_be_row || self.split_row(lines, &mut split).is_none() {
            return false;
        }
        let usual = self.layout.columns.iter().filter(|column| !column.has_blanks()).count();
        let has_name = !split.cells[0].is_blank() || !split.flags.is_empty();
        has_name && split.filled() >= 3 && split.filled() * 3 >= usual * 2
    }

    /// Whether `lines` start with a row, given that one stands above them.
    pub fn starts_with_row(&self, lines: &[SourceLine]) -> bool {
        let is_next = lines.first().is_some_and(|line| !line.blank_above && !could_head_a_table(line));
        is_next && self.split_row(lines, &mut Split::default()).is_some()
    }

    /// Whether `lines` start with a row that has the usual kind of value in every cell.
    pub(super) fn starts_with_full_row(&self, lines: &[SourceLine]) -> bool {
        let (line, mut split) = (&lines[0], Split::default());
        let is_usual = |(column, cell): (&Column, &Word)| {
            scan::words(cell.bytes.of(line.text)).next().is_some_and(|word| !column.is_other_kind(kind(word)))
        };
        line.has_gap()
            && line.has_digit()
            && !is_labelled(line)
            && self.layout.split(&lines[..1], &mut split)
            && self.layout.columns.iter().zip(&split.cells).all(is_usual)
    }

    /// Splits the row at the start of `lines`. Returns its lines without any comment, and the comment.
    #[inline]
    fn split_row<'t>(&self, lines: &[SourceLine<'t>], split: &mut Split) -> Option<RowText<'t>> {
        let mut row = RowText { lines: [lines[0]; MAX_ROW_LINES], skipped: 0, height: 1, comment: b"" };
        if let Some(column) = self.comment_column
            && let Some(start) = lines[0].text.find(COMMENT)
        {
            let (before, comment) = lines[0].text.split_at(start);
            let rest = *lines.get(1).filter(|_| before.trim_ascii().is_empty() == (column == 0))?;
            row.comment = comment;
            (row.lines[0], row.lines[1], row.skipped, row.height) = match column {
                0 => (rest, rest, 1, 1),
                _ => (SourceLine::new(before.trim_ascii_end()), rest, 0, 2),
            };
            let is_row = self.layout.split(&row.lines[..row.height], split);
            let is_around =
                || split.cells.iter().skip(column).all(|cell| cell.is_blank() || cell.line + 1 == row.height);
            return (is_row && split.filled() > 1 && is_around()).then_some(row);
        }
        let line = &lines[0];
        let has_odd_label = !self.has_labelled_rows && is_labelled(line);
        if line.indent == 0 && is_device_error(line.text) || has_odd_label && !line.has_gap() {
            return None;
        }
        while row.height < MAX_ROW_LINES
            && let Some(next) = lines.get(row.height).filter(|next| self.breaks_before(&lines[row.height - 1], next))
        {
            row.lines[row.height] = *next;
            row.height += 1;
        }
        while row.height > 1 && !self.layout.split(&lines[..row.height], split) {
            row.height -= 1;
        }
        let is_row = row.height > 1 || self.layout.split(&lines[..1], split);
        // A name may hold a colon, as `Temp: Inlet` does, but then the row must be whole.
        if is_row
            && has_odd_label
            && !(split.cells[0].bytes.of(line.text).contains_str(": ")
                && line.has_digit()
                && split.filled() == split.cells.len())
        {
            return None;
        }
        let is_boxed = self.layout.first_compartment.is_some();
        (is_row && (is_boxed || self.has_enough_cells(&row, split))).then_some(row)
    }

    /// A name alone is a title, and a few cells of unusual kinds are a detail that lines up by chance.
    #[inline]
    fn has_enough_cells(&self, row: &RowText, split: &Split) -> bool {
        let is_odd = |(column, cell): (&Column, &Word)| {
            let first_word = scan::words(cell.bytes.of(row.lines[cell.line].text)).next();
            first_word.is_none_or(|word| column.is_other_kind(kind(word)))
        };
        // Words where numbers belong, and out of line, are another table's header.
        let is_header = || {
            let filled = self.layout.columns.iter().zip(&split.cells).filter(|(_, cell)| !cell.is_blank());
            could_head_a_table(&row.lines[0]) && filled.filter(|pair| is_odd(*pair)).count() > 1
        };
        if !split.is_plain && row.height == 1 && is_header() {
            return false;
        }
        split.filled() * 3 > split.cells.len() * 2
            || (row.height > 1 || row.lines[0].has_gap() || split.cells[0].is_blank())
                && split.cells[1..].iter().any(|cell| !cell.is_blank())
                && (split.cells[0].is_blank() || !self.layout.columns.iter().zip(&split.cells).all(is_odd))
    }

    /// Whether the device broke a row after `line` because a cell overflowed, and went on with it in `next`.
    #[inline]
    fn breaks_before(&self, line: &SourceLine, next: &SourceLine) -> bool {
        let columns = &self.layout.columns;
        if next.indent < columns[0].limit as usize || next.after_gap() {
            return false;
        }
        let last_word = last_word_start(line.text);
        let column = columns.partition_point(|column| column.limit as usize <= last_word);
        let overflows = columns.get(column).is_some_and(|column| line.text.len() >= column.limit as usize);
        let is_name = || column == 0 && scan::words(line.text).count() <= MAX_NAME_WORDS;
        let has_more_cells = || column == 1 && next.has_gap() && next.has_digit();
        last_word < next.indent
            && (overflows || is_name() || has_more_cells())
            && !line.text.ends_with(b":")
            && !is_labelled(next)
    }

    /// Adds the row at the start of `lines`, joining what the device wrapped. Returns the lines taken.
    pub(super) fn read_row(&self, lines: &[SourceLine], split: &mut Split, document: &mut Document) -> usize {
        let Some(row) = self.split_row(lines, split) else { return 0 };
        let (text, last) = (row.lines[0].text, split.cells.len() - 1);
        let is_tight = is_tight(text, split.flags);
        if is_tight && !self.is_tight {
            split.cells[0].bytes.start = std::mem::take(&mut split.flags).start;
        }
        let taken = row.skipped + row.height;
        let last_start = self.layout.columns[last - 1].limit as usize;
        let goes_on = |more: &&SourceLine| more.indent >= last_start && !more.after_gap() && !is_labelled(more);
        // What would make too long a line goes on in a row with no name.
        let mut length = text.len();
        let fits = |more: &&SourceLine| {
            length += more.content().len() + 1;
            length <= MAX_JOINED_BYTES
        };
        let wrapped = lines[taken..].iter().take_while(goes_on).take_while(fits);
        let more = if split.cells[last].is_blank() { 0 } else { wrapped.count() };
        let pushed = document.push_written_cells(Kind::Row, self.depth, self.width(), |index, out| {
            let Some(column) = self.place(index) else {
                return out.extend_from_slice(if row.comment.is_empty() { split.flags.of(text) } else { row.comment });
            };
            let cell = split.cells[column];
            let cell = cell.bytes.of(row.lines[cell.line].text);
            if !split.is_plain && has_gap(cell) {
                squeeze::cell(cell, out);
            } else {
                out.extend_from_slice(cell);
            }
            if column == last {
                for line in &lines[taken..taken + more] {
                    out.push(b' ');
                    squeeze::cell(line.content(), out);
                }
            }
        });
        pushed.tight = is_tight && self.is_tight;
        if let Some(edge) = self.left_edge.filter(|&edge| split.cells[0].at.start > edge) {
            // Numbers are indented to line up on the right.
            let is_number = text[split.cells[0].bytes.start as usize].is_ascii_digit();
            pushed.inset = if is_number { 0 } else { ((split.cells[0].at.start - edge) / INSET_STEP).min(255) as u8 };
        }
        taken + more
    }
}

/// Whether `line` has several values beside their labels, which need no columns.
fn has_labels(line: &SourceLine) -> bool {
    scan::count_pairs(line.text, scan::one_of(b":=,"), scan::one_of(b" ")) > 1
}

/// The lines that hold a row's cells.
struct RowText<'t> {
    lines: [SourceLine<'t>; MAX_ROW_LINES],
    /// How many lines of comment stand above them.
    skipped: usize,
    height: usize,
    comment: &'t [u8],
}

/// Whether a row's name follows its `flags` with no space.
#[inline]
pub(super) fn is_tight(text: &[u8], flags: Span) -> bool {
    !flags.is_empty() && text.get(flags.end as usize).is_some_and(|&next| next != b' ')
}
