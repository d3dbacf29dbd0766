//! Finds column tables from the text alone.
//!
//! `header` tells a header from other lines, and `headings` finds its names. `layout` places the columns by
//! the first rows. `row` splits a row that lines up, `search` one that does not, and `read` adds them.

mod column;
mod flags;
mod header;
mod headings;
mod ink;
mod known;
mod layout;
mod read;
mod row;
mod search;
mod words;

use std::sync::Arc;

use bstr::ByteSlice;

pub use self::header::MAX_HEADER_LINES;
use self::header::could_name_columns;
pub use self::known::KnownLayouts;
use self::layout::Layout;
pub use self::layout::MAX_COLUMNS;
pub use self::read::Sequel;
use self::row::Split;
use super::source::{SavedLine, SourceLine, has_number};
use crate::model::Document;
use crate::spec::common::columns::PLACEHOLDERS;
use crate::spec::common::fields::STATES;
use crate::text::class::Class;
use crate::text::scan::{self, count, one_of};
use crate::text::{Span, has_digit};

/// How many lines are read to place the columns.
pub const SAMPLE_LINES: usize = 48;
/// A table goes on after at most this many unindented lines that are not its rows.
const MAX_STRAY_LINES: usize = 3;
/// How far the next row is looked for, after a row with unindented details.
const MAX_RECORD_LINES: usize = 256;
/// A table needs this many rows for each that cannot be split.
const ROWS_PER_UNCERTAIN_ROW: usize = 3;
/// Flags with no more room than this may stand tight against the name.
const MAX_TIGHT_FLAGS: usize = 4;
/// What opens a comment in RouterOS's tables, whose first column is `#`.
const COMMENT: &[u8] = b";;;";

#[derive(Clone)]
pub struct Table {
    layout: Arc<Layout>,
    /// The header as printed, to know it when it comes again.
    header: Vec<SavedLine>,
    /// The length of a label that opens the header and names no column, as in `RX:  bytes packets`.
    title_length: usize,
    /// The least indentation of its header and first rows.
    pub indent: usize,
    pub depth: u16,
    /// Rules stand between its rows, so one does not end it.
    has_ruled_rows: bool,
    /// Its first row opens with a label, so others may.
    has_labelled_rows: bool,
    /// Its flags may have no space after them.
    is_tight: bool,
    /// Where its names start, if one that starts further in is under the row above.
    left_edge: Option<u32>,
    /// Where among its cells a row has its comment.
    comment_column: Option<usize>,
}

impl Table {
    /// The table that the first of `lines` opens, if its header is sure and most rows split.
    #[inline]
    pub fn starting(lines: &[SourceLine], known_names: &[String], known: &mut KnownLayouts) -> Option<Table> {
        let (header, below) = lines.split_at(header::height(lines)?);
        Table::under(header, below, known_names, known)
    }

    /// The table that `header` makes with the rows that `below` starts with.
    fn under(
        header: &[SourceLine],
        below: &[SourceLine],
        known_names: &[String],
        known: &mut KnownLayouts,
    ) -> Option<Table> {
        let first = below.first()?;
        let is_ruled = first.rule_above || !header[header.len() - 1].rule_below.is_empty();
        let body = sample(header, below);
        let mut rows = likely_rows(header, body);
        if body.len() == SAMPLE_LINES {
            add_telling_rows(&header[header.len() - 1], &below[SAMPLE_LINES..], &mut rows);
        }
        let bars = |line: &SourceLine| count(line.text, one_of(b"|"));
        let most_bars = header.iter().map(bars).max()?;
        let barred = rows.iter().filter(|row| bars(row) > most_bars && row.text.contains_str(" | ")).count();
        let is_adrift = first.blank_above && (rows.len() < 2 || could_head_a_table(first));
        if rows.is_empty() || barred * 2 > rows.len() || !is_ruled && (opens_another(below) || is_adrift) {
            return None;
        }
        let label = header::label_length(header[0].text);
        let title_length = if rows.iter().all(|row| row.indent > header[0].indent + 1) { label } else { 0 };
        let title_length = if names_its_rows(&header[0], label, &rows) { 0 } else { title_length };
        let untitled = [&b" ".repeat(title_length)[..], &header[0].text[title_length..]].concat();
        let mut names = header.to_vec();
        names[0] = SourceLine { rule_below: header[0].rule_below, ..SourceLine::new(&untitled) };
        let key = KnownLayouts::key(&names, known_names);
        let reused = known.get(key, &rows);
        let is_known = reused.is_some() && rows.len() == body.len();
        let layout = reused.or_else(|| Layout::find(&names, &rows, known_names).map(Arc::new))?;
        let indent = header.iter().chain(rows.iter().copied()).map(|line| line.indent).min()?;
        let mut table = Table {
            is_tight: layout.flags_limit.is_some_and(|limit| {
                let is_tight = |row: &&SourceLine| read::is_tight(row.text, flags::of(row.text, limit));
                limit <= indent + MAX_TIGHT_FLAGS && limit <= MAX_TIGHT_FLAGS || rows.iter().any(is_tight)
            }),
            comment_column: comment_column(&layout, below),
            layout,
            header: header.iter().map(SavedLine::of).collect(),
            title_length,
            indent,
            depth: 0,
            has_ruled_rows: body.iter().skip(1).filter(|line| line.rule_above).count() * 3 > body.len(),
            has_labelled_rows: is_labelled(rows[0]),
            left_edge: None,
        };
        table.left_edge = table.find_left_edge(&rows);
        let is_table = is_known || !has_two_line_rows(header, body) && table.is_convincing(body, is_ruled);
        if !is_table || table.heads_records(below) {
            return None;
        }
        known.insert(key, table.layout.clone());
        Some(table)
    }

    fn is_convincing(&self, body: &[SourceLine], is_ruled: bool) -> bool {
        let (mut trial, mut split) = (Document::default(), Split::default());
        let (mut at, mut uncertain, mut strays, mut pending) = (0, 0, 0, 0);
        let mut follows_row = true;
        while at < body.len() && strays <= MAX_STRAY_LINES {
            let can_be_row = follows_row || self.starts_with_sure_row(&body[at..]);
            let taken = if can_be_row { self.read_row(&body[at..], &mut split, &mut trial) } else { 0 };
            follows_row = taken > 0;
            if taken > 0 {
                (uncertain, strays, pending) = (uncertain + pending, 0, 0);
            } else if self.is_like_a_row(&body[at]) {
                // After a title, such lines count only if more rows follow.
                *(if strays == 0 { &mut uncertain } else { &mut pending }) += 1;
            } else if trial.lines.is_empty() && (could_head_a_table(&body[at]) || at > 0 && body[at].rule_above) {
                return false;
            } else if trial.lines.is_empty() || body[at].indent <= self.indent {
                strays += 1;
            }
            at += taken.max(1);
        }
        let rows = trial.lines.len();
        if rows == 0 || uncertain * ROWS_PER_UNCERTAIN_ROW > rows {
            return false;
        }
        let names: Vec<&[u8]> = self.names().collect();
        let cells = |index: usize| trial.lines.iter().map(move |row| (index, row)).map(|(i, row)| trial.cell(row, i));
        let has_values = |index: usize| {
            let filled = cells(index).filter(|cell| !cell.is_empty()).count();
            let is_value = |cell: &&[u8]| has_digit(cell) && Class::of(cell) != Class::Plain;
            !names[index].is_empty() && filled * 2 >= rows && cells(index).filter(is_value).count() * 2 > filled
        };
        let valued = (0..names.len()).filter(|&index| has_values(index)).count();
        let top = self.header[0].line();
        let is_state = |name: &&[u8]| STATES.contains(name) || PLACEHOLDERS.contains(name);
        let is_a_field = names[1..].iter().all(is_state) && names.len() < 4;
        // A label with words after it, or a line with no gaps, is seldom a header.
        let has_label = header::label_length(top.text) > 0;
        let is_unspaced =
            self.header.len() == 1 && !top.has_gap() && self.layout.bars == 0 && !header::has_broken_rule(&top);
        // Labels that are padded up to their colons make fields, even under a line of units.
        let has_padded_labels = self.has_labelled_rows
            && (cells(0).any(|cell| cell.ends_with(b" :"))
                || names.len() == 2 && cells(0).all(|cell| cell.ends_with(b":")));
        if has_padded_labels
            || has_label && (self.has_labelled_rows || valued < 2 && names.len() < 4)
            || is_unspaced && (names.len() < header::MIN_UNSPACED_NAMES || valued < 2 || self.has_labelled_rows)
            || is_a_field && (has_label || !is_ruled)
            || self.has_unnamed_cells(body, is_ruled)
        {
            return false;
        }
        if is_ruled || self.layout.first_compartment.is_some() && rows > 1 && valued > 0 {
            return true;
        }
        // With no rule, only its difference from the rows shows that the first line is a header. A flag's column
        // may be named by the flag, as `P` is.
        let repeats_a_name = |index: usize| names[index].len() > 1 && cells(index).any(|cell| cell == names[index]);
        let is_pair = names.len() == 2;
        let is_spaced = |line: &SourceLine| line.cells().len() > 2;
        valued > usize::from(!top.has_gap())
            && !(0..names.len()).any(repeats_a_name)
            && (!is_pair || rows > 2 && valued == 2 && !self.has_labelled_rows && !cells(1).any(|cell| cell.contains(&b' ')))
            // Labels with values can line up word for word by chance.
            && (is_pair || is_spaced(&top) || self.layout.bars > 0 || body.iter().any(is_spaced) || valued > 2)
    }

    /// Whether its first row has so many unindented details that the table would end before the next row.
    fn heads_records(&self, below: &[SourceLine]) -> bool {
        let mut split = Split::default();
        if below.get(1).is_none_or(|next| next.after_gap() || self.layout.split_plainly(next, &mut split)) {
            return false;
        }
        let rest = &below[self.read_row(below, &mut split, &mut Document::default())..];
        let top = self.header[0].line();
        let has_details = rest.first().is_some_and(|next| !next.after_gap() && next.indent == self.indent)
            && self.read_row(rest, &mut split, &mut Document::default()) == 0;
        let is_header =
            |line: &SourceLine| is_like(&top, line) || line.indent <= self.indent && could_head_a_table(line);
        let end = || rest.iter().take(MAX_RECORD_LINES).take_while(|line| !is_header(line)).count();
        let is_next_row = |at: usize| rest[at].indent == below[0].indent && self.starts_with_full_row(&rest[at..]);
        rest.len() < below.len()
            && has_details
            && !matches!(self.sequel(rest, false), Sequel::RowsAfter(_))
            && (0..end()).any(is_next_row)
    }

    /// Whether most rows have more cells than the header has names, so that several would go under one.
    fn has_unnamed_cells(&self, body: &[SourceLine], is_ruled: bool) -> bool {
        if self.layout.columns.iter().all(|column| column.habits.is_some_and(|habits| !habits.has_gaps)) {
            return false;
        }
        let (mut split, mut rows, mut overfull) = (Split::default(), 0, 0);
        for line in body.iter().take(self::layout::TRIAL_ROWS) {
            if self.layout.first_compartment.is_none() && line.has_gap() && self.layout.split(&[*line], &mut split) {
                // Under a rule, the last column may hold a list.
                let cells = split.cells[..split.cells.len() - usize::from(is_ruled)].iter();
                // The padding in `(  39)` parts no cells.
                let gaps = |cell: &words::Word| {
                    let text = cell.bytes.of(line.text);
                    SourceLine::new(text).cells().len().saturating_sub(1 + text.find_iter("(  ").count())
                };
                rows += 1;
                overfull += usize::from(cells.map(gaps).any(|gaps| gaps > 1));
            }
        }
        overfull * 2 > rows
    }

    fn find_left_edge(&self, rows: &[&SourceLine]) -> Option<u32> {
        let first = &self.layout.columns[0];
        if self.layout.flags_limit.is_some() || self.layout.bars > 0 {
            return None;
        }
        let named = rows.iter().filter(|row| (row.indent as u32) < first.limit);
        let names: Vec<_> =
            named.map(|row| Span::new(row.indent..row.indent + name_length(row, first.limit))).collect();
        let edge = names.iter().map(|name| name.start).min()?;
        let is_flat = names.iter().all(|name| name.start == edge);
        let is_right_aligned = names.iter().all(|name| name.end == names[0].end);
        let is_stepped = names.iter().all(|name| (name.start - edge) % 2 == 0);
        let is_at_heading = edge <= first.heading.start + 2;
        (is_at_heading && (is_flat || is_stepped && !is_right_aligned)).then_some(edge)
    }

    pub fn header_height(&self) -> usize {
        self.header.len()
    }

    pub fn header(&self) -> Vec<SourceLine<'_>> {
        self.header.iter().map(SavedLine::line).collect()
    }
}

/// The first of the lines `below` a header that may be its rows, with the lines among them.
fn sample<'l, 't>(header: &[SourceLine], below: &'l [SourceLine<'t>]) -> &'l [SourceLine<'t>] {
    let margin = header.iter().chain(below.first()).map(|line| line.indent).min().unwrap_or(0);
    let ends_body = |&at: &usize| {
        let line = &below[at];
        let is_outside = line.indent + 2 < margin && !line.has_gap();
        let is_titled_header = line.indent <= margin && is_labelled(line) && could_head_a_table(line);
        line.blank_above || is_outside || is_titled_header || opens_another(&below[at..]) || is_like(&header[0], line)
    };
    let sampled = below.len().min(SAMPLE_LINES);
    &below[..(1..sampled).find(ends_body).unwrap_or(sampled)]
}

/// The lines of `body` that show where the columns are: those that are not titles, details or comments.
fn likely_rows<'l, 't>(header: &[SourceLine], body: &'l [SourceLine<'t>]) -> Vec<&'l SourceLine<'t>> {
    let is_boxed = header.iter().any(|line| line.text.contains(&b'|'));
    let names = header.iter().map(|line| scan::words(line.text).count()).max().unwrap_or(0);
    let has_columns = |line: &&SourceLine| {
        let is_unspaced_row = || line.has_digit() && names > 2 && scan::words(line.text).count() == names;
        (line.has_gap() || is_boxed && line.text.contains(&b'|') || is_unspaced_row())
            && !(line.text.contains(&COMMENT[0]) && line.text.contains_str(COMMENT))
    };
    // The parts of a row that the device broke would seem to have blank cells.
    let last_name = header.iter().map(|line| last_word_start(line.text)).max().unwrap_or(0);
    let is_broken = |at: usize| {
        body.get(at + 1).is_some_and(|next| {
            next.indent > body[at].indent
                && body[at].has_gap()
                && (last_word_start(body[at].text) + 1..last_name).contains(&next.indent)
        })
    };
    let is_whole = |&at: &usize| !(is_broken(at) || at > 0 && is_broken(at - 1));
    let mut rows: Vec<_> = (0..body.len()).filter(is_whole).map(|at| &body[at]).filter(has_columns).collect();
    if rows.is_empty() {
        rows.extend(body.iter().filter(has_columns));
    }
    if rows.first().is_some_and(|first| !is_labelled(first))
        || rows.iter().filter(|row| is_labelled(row)).count() == 1 && rows.len() > 1
    {
        rows.retain(|row| !is_labelled(row));
    }
    rows
}

/// The length of the words of `row` that lie before `limit`.
fn name_length(row: &SourceLine, limit: u32) -> usize {
    row.text[row.indent..row.text.len().min(limit as usize)].trim_ascii_end().len()
}

fn last_word_start(text: &[u8]) -> usize {
    text.rfind_byte(b' ').map_or(0, |space| space + 1)
}

/// For each word of `header` that none of `rows` has anything under, adds the first of the `later` rows that has.
fn add_telling_rows<'l, 't>(header: &SourceLine, later: &'l [SourceLine<'t>], rows: &mut Vec<&'l SourceLine<'t>>) {
    for word in scan::word_spans(header.text).take(layout::MAX_COLUMNS) {
        let is_filled = |row: &SourceLine| {
            let under = row.text.get(word.start as usize..row.text.len().min(word.end as usize));
            row.has_gap() && under.is_some_and(|text| !text.trim_ascii().is_empty()) && !is_labelled(row)
        };
        if !rows.iter().any(|row| is_filled(row)) {
            let mut in_table = later.iter().take_while(|line| !line.after_gap() && line.has_digit());
            rows.extend(in_table.find(|row| is_filled(row)));
        }
    }
}

/// Whether the rows have names under the label that opens their header, as under `MAC statistics:`.
fn names_its_rows(top: &SourceLine, label: usize, rows: &[&SourceLine]) -> bool {
    let is_under_label = |row: &&SourceLine| {
        let name = scan::word_spans(row.text).next().unwrap_or_default();
        let is_number = row.content()[0].is_ascii_digit();
        top.indent <= row.indent && if is_number { name.end as usize <= label } else { row.indent < label }
    };
    rows.iter().any(is_under_label)
}

/// Whether the header's second line names the cells of each row's second line, and not the same columns.
fn has_two_line_rows(header: &[SourceLine], body: &[SourceLine]) -> bool {
    let [top, second] = header else { return false };
    let under_second = body.iter().filter(|line| line.indent == second.indent).count();
    let under_top = body.iter().filter(|line| line.indent == top.indent).count();
    let is_in_first_column = top.cells().first().is_some_and(|name| (second.indent as u32) < name.end);
    top.indent < second.indent && is_in_first_column && under_second.min(under_top) * 4 > body.len()
}

/// RouterOS prints a comment above its row, or else between the row's flags and the rest.
fn comment_column(layout: &Layout, below: &[SourceLine]) -> Option<usize> {
    if layout.columns[0].name != b"#" {
        return None;
    }
    let mut lines = below.iter().take_while(|line| !could_head_a_table(line) || line.text.contains_str(COMMENT));
    let commented = lines.find(|line| line.text.contains_str(COMMENT))?;
    let after_flags = 1 + usize::from(layout.columns[1].name.is_empty());
    Some(if commented.content().starts_with(COMMENT) { 0 } else { after_flags })
}

/// Whether `line` opens with a label, as `Total: 5` and `Total   : 5` do.
#[inline]
fn is_labelled(line: &SourceLine) -> bool {
    let content = line.content();
    let Some(colon) = scan::first(content, one_of(b":")) else { return false };
    content.get(colon + 1).is_none_or(|&next| next == b' ')
        && content[0].is_ascii_alphabetic()
        && !scan::has_gap(content[..colon].trim_ascii_end())
}

/// Whether `lines` start with a header that has a rule below it.
#[inline]
fn opens_another(lines: &[SourceLine]) -> bool {
    let is_ruled = |line: &SourceLine| !line.rule_below.is_empty();
    match lines {
        // The last row of a box has a rule below it too.
        [only, ..] if is_ruled(only) => could_head_a_table(only) && (only.after_gap() || only.content()[0] != b'|'),
        // A row of words may stand above a header, but not one whose second line hangs under it.
        [top, second, ..] if is_ruled(second) && !second.after_gap() && !top.has_digit() => {
            could_head_a_table(top) && header::height(lines) == Some(2)
        }
        _ => false,
    }
}

/// Whether `line` is a header that opens as `header` does.
fn is_like(header: &SourceLine, line: &SourceLine) -> bool {
    header.text[header.indent] == line.text[line.indent]
        && scan::words(header.text).take(2).eq(scan::words(line.text).take(2))
}

pub fn could_head_a_table(line: &SourceLine) -> bool {
    line.has_gap() && !has_number(line.text) && could_name_columns(line)
}
