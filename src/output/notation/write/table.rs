//! Chooses how a table is written: its ranges, the columns that a bracket line gives, and its separator.

use super::rows::{Row, Rows};
use super::sheet::Sheet;
use super::stretches::{self, Stretches};
use crate::analyze::health;
use crate::model::Kind;
use crate::output::notation::syntax::cells::{self, Separator};
use crate::output::notation::syntax::{markers, range};
use crate::parse::names::is_state_label;
use crate::spec::common::fields::{ABSENT, STATES};
use crate::text::majority;
use crate::text::scan::{any, one_of, same};
use crate::tokens::estimate;

/// In a shorter table, a reader would rather see every column in its place.
const MIN_ROWS_TO_HOIST: usize = 12;
/// A column goes to a bracket line only if at most one row in this many has another value.
const ROWS_PER_EXCEPTION: usize = 8;
/// What `Name=value (column 3)` costs beside its value, and what a bracket line does.
const ITEM_TOKENS: usize = 6;
const BRACKET_TOKENS: usize = 6;
/// What the `[table]` line costs.
const MARKER_TOKENS: usize = 2;
/// A reminder with fewer rows is from a slow stream, whose next row may have a blank cell.
const MIN_ROWS_TO_CHOOSE: usize = 32;

/// A bracket line among the rows, with the row that it comes before.
type LaterLine = (usize, Vec<u8>);

pub struct Table<'a> {
    pub rows: Rows<'a>,
    pub separator: Separator,
    /// The lines that give the hoisted columns.
    pub bracket_lines: Vec<Vec<u8>>,
    /// The lines that give other values for some of those.
    pub later_lines: Vec<LaterLine>,
    /// Its header and rows are plain words, which need no decoding.
    pub is_plain: bool,
}

impl<'a> Table<'a> {
    /// The table at `header`, whose first row is line `first_row`. For people, every column stays in its place.
    pub fn new(sheet: &'a Sheet, header: usize, first_row: usize, for_people: bool) -> Table<'a> {
        let (document, line) = (&sheet.document, &sheet.document.lines[header]);
        let end = document.end(header);
        let mut rows = Rows::new(document.cells(line).collect(), end - first_row);
        let mut at = first_row;
        while at < end {
            let next = (at + 1..end).find(|&next| is_row_of(sheet, header, next)).unwrap_or(end);
            let cells = document.cells(&document.lines[at]).map(|cell| Some(cell).filter(|cell| !cell.is_empty()));
            rows.push(cells, Vec::new(), at + 1..next);
            at = next;
        }
        // A header that is marked as aligned, such as that of a table of counts, keeps every row and column.
        if !line.aligned {
            rows.fold_ranges(range::MAX_ROWS);
        }
        let (bracket_lines, later_lines) =
            if for_people || line.aligned { Default::default() } else { hoist(&mut rows) };
        let is_slow = line.reminder && rows.rows.len() < MIN_ROWS_TO_CHOOSE && rows.names.len() > 1;
        let is_plain = bracket_lines.is_empty() && !is_slow && !sheet.is_in_tree(header) && are_plain_words(&rows);
        let separator = match () {
            () if is_plain => Separator::Space,
            () if is_slow => Separator::Comma,
            () => rows.separator(if bracket_lines.is_empty() { MARKER_TOKENS } else { 0 }),
        };
        Table { rows, separator, bracket_lines, later_lines, is_plain }
    }
}

pub fn is_row_of(sheet: &Sheet, header: usize, at: usize) -> bool {
    let (header, line) = (&sheet.document.lines[header], &sheet.document.lines[at]);
    line.kind == Kind::Row
        && line.depth == header.depth
        && sheet.document.cells(line).len() == sheet.document.cells(header).len()
}

fn are_plain_words(rows: &Rows) -> bool {
    let count = rows.names.len();
    // Only these bytes can make a line look like notation.
    let is_safe = |cell: &[u8]| !any(cell, one_of(b"{[\\")) && !cell.ends_with(b":");
    let is_plain = |row: &Row| {
        let cells = rows.cells(row);
        let filled = cells.iter().take_while(|cell| cell.is_some()).count();
        let is_word = |(column, cell): (usize, &&[u8])| {
            is_safe(cell) && !cells::needs_quotes(cell, column, count, Separator::Space)
        };
        row.last_number.is_none()
            && !cells::is_all_zero(cells)
            && cells[filled..].iter().all(Option::is_none)
            && cells.iter().flatten().enumerate().all(is_word)
    };
    rows.names.iter().all(|name| cells::is_word(name) && is_safe(name)) && rows.rows.iter().all(is_plain)
}

/// Takes out the columns that are the same in nearly every row, or in long stretches. Returns the lines that
/// say so above the header, and those among the rows.
fn hoist(rows: &mut Rows) -> (Vec<Vec<u8>>, Vec<LaterLine>) {
    let zero_rows = rows.rows.iter().filter(|row| cells::is_all_zero(rows.cells(row))).count();
    // Where `all 0` does the work, the other rows keep each count under its name.
    if rows.rows.len() < MIN_ROWS_TO_HOIST || zero_rows * 5 > rows.rows.len() {
        return Default::default();
    }
    let usual = usual_values(rows);
    let mut is_gone: Vec<bool> = usual.iter().map(Option::is_some).collect();
    let may_go = |column: usize| !is_gone[column] && !is_gone[0] && can_leave_rows(rows, column, None);
    let stretches = stretches::find(rows, &may_go, BRACKET_TOKENS, &|column| estimate(rows.names[column]) + 2);
    let leaves_a_cell = |stretches: &Stretches| {
        let stays = |column: &usize| !is_gone[*column] && !stretches.columns.contains(column);
        rows.rows.iter().all(|row| (0..is_gone.len()).filter(stays).any(|column| rows.cells(row)[column].is_some()))
    };
    let stretches = stretches.filter(leaves_a_cell);
    let has_exceptions = usual.iter().flatten().any(|usual| usual.has_exceptions);
    let opening = if has_exceptions { markers::IN_MOST_ROWS } else { markers::IN_EVERY_ROW };
    let given = usual.iter().enumerate().filter_map(|(column, usual)| Some((column, (*usual)?.value)));
    let (mut above, mut among) = (bracket_lines(opening, rows, given, true), Vec::new());
    for stretch in stretches.iter().flat_map(|stretches| &stretches.rows) {
        let cells = rows.cells(&rows.rows[stretch.start]);
        let given =
            stretches.iter().flat_map(|it| &it.columns).map(|&column| (column, cells[column].unwrap_or_default()));
        match bracket_lines(markers::ROWS_BELOW, rows, given, stretch.start == 0) {
            lines if stretch.start == 0 => above.extend(lines),
            lines => among.extend(lines.into_iter().map(|line| (stretch.start, line))),
        }
    }
    for (column, usual) in
        usual.iter().enumerate().filter_map(|(column, usual)| Some((column, usual.filter(|it| it.has_exceptions)?)))
    {
        for at in 0..rows.rows.len() {
            let (name, cell) = (rows.names[column], rows.cells(&rows.rows[at])[column].unwrap_or_default());
            if !same(cell, usual.value) {
                rows.rows[at].remarks.extend_from_slice(cells::REMARK);
                write_assignment(name, cell, &mut rows.rows[at].remarks);
            }
        }
    }
    for &column in stretches.iter().flat_map(|stretches| &stretches.columns) {
        is_gone[column] = true;
    }
    if !above.is_empty() {
        rows.remove_columns(&is_gone);
    }
    (above, among)
}

/// The lines that give columns their values, and `with_places`, say where those columns belong.
fn bracket_lines<'a>(
    opening: &[u8],
    rows: &Rows,
    given: impl Iterator<Item = (usize, &'a [u8])>,
    with_places: bool,
) -> Vec<Vec<u8>> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for (column, value) in given {
        let mut item = Vec::new();
        write_assignment(rows.names[column], value, &mut item);
        if with_places {
            item.extend_from_slice(format!("{}{}{}", markers::COLUMN.0, column + 1, markers::COLUMN.1).as_bytes());
        }
        match lines.last_mut().filter(|line| line.len() + item.len() + 3 <= markers::MAX_LINE_BYTES) {
            Some(line) => line.extend_from_slice(&[b", ", &item[..]].concat()),
            None => lines.push([opening, &item].concat()),
        }
    }
    lines.into_iter().map(|line| [&line[..], b"]"].concat()).collect()
}

/// For each column, its usual value if a bracket line should give that.
fn usual_values<'a>(rows: &Rows<'a>) -> Vec<Option<Usual<'a>>> {
    let count = rows.names.len();
    let mut usual: Vec<Option<Usual>> = (0..count).map(|column| usual_value(rows, column)).collect();
    if usual[1..].iter().all(Option::is_some) {
        // Names alone would not show what the table is about, so the column that saves least stays.
        let least = (1..count).min_by_key(|&column| usual[column].map(|usual| usual.saved));
        usual[least.unwrap_or(0)] = None;
    }
    // Every row needs a first cell.
    let next = usual.iter().position(Option::is_none).unwrap_or(0);
    if next > 0 && rows.rows.iter().any(|row| rows.cells(row)[next].is_none()) {
        usual[0] = None;
    }
    if usual.iter().flatten().map(|usual| usual.saved).sum::<usize>() <= BRACKET_TOKENS {
        usual.fill(None);
    }
    usual
}

/// A state stays on its row, and so does a column that its name does not identify. `value` is its usual one.
fn can_leave_rows(rows: &Rows, column: usize, value: Option<&[u8]>) -> bool {
    let name = rows.names[column];
    let is_named = !name.is_empty() && rows.names.iter().filter(|other| **other == name).count() == 1;
    // `brief` puts each record's rare fields in a last column, `other`.
    if !is_named || is_state_label(name) || name == b"other" {
        return false;
    }
    let health = health::Column::new(name);
    let is_state =
        |value: &[u8]| STATES.contains(value) && !ABSENT.contains(value) || !health.in_cell(value).is_empty();
    let sample =
        rows.rows.iter().step_by(rows.rows.len().div_ceil(MIN_ROWS_TO_HOIST)).filter_map(|row| rows.cells(row)[column]);
    value.map_or_else(|| !health.counts_errors() && !sample.clone().any(is_state), |value| !is_state(value))
}

#[derive(Clone, Copy)]
struct Usual<'a> {
    value: &'a [u8],
    has_exceptions: bool,
    /// The tokens that hoisting it saves.
    saved: usize,
}

fn usual_value<'a>(rows: &Rows<'a>, column: usize) -> Option<Usual<'a>> {
    let name = rows.names[column];
    let cells = rows.rows.iter().map(|row| rows.cells(row)[column].unwrap_or_default());
    // Names and the like show at once that they have no usual value.
    let first = || cells.clone().take(MIN_ROWS_TO_HOIST);
    if first().zip(first().skip(1)).all(|(above, cell)| !same(above, cell)) {
        return None;
    }
    let (value, agreeing) = majority(cells)?;
    let exceptions = rows.rows.len() - agreeing;
    // The first column names the row.
    let may_go = column > 0 || exceptions == 0 && rows.rows.iter().all(|row| row.last_number.is_none());
    if !may_go || exceptions * ROWS_PER_EXCEPTION > rows.rows.len() || !can_leave_rows(rows, column, Some(value)) {
        return None;
    }
    let each = estimate(value).max(1) + usize::from(value.first().is_some_and(u8::is_ascii_digit));
    let saved = (each * agreeing).checked_sub(each + ITEM_TOKENS + exceptions * (estimate(name) + 2) + 1)?;
    Some(Usual { value, has_exceptions: exceptions > 0, saved })
}

fn write_assignment(name: &[u8], value: &[u8], out: &mut Vec<u8>) {
    cells::write_unless_stopped(name, b",=", out);
    out.push(b'=');
    cells::write_unless_stopped(value, b",", out);
}
