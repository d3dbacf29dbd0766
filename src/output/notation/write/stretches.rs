//! Finds columns whose values change only now and then, so that a line above each stretch of rows can give them.

use std::ops::Range;

use super::rows::Rows;
use crate::text::scan::same;
use crate::tokens::estimate;

/// Shorter stretches, on average, would chop the rows up.
const MIN_STRETCH_ROWS: usize = 8;
/// How many rows show what a column's values cost.
const SAMPLE_ROWS: usize = 8;
/// A longer value stays in its rows, so that the line above them is short.
const MAX_VALUE_BYTES: usize = 48;
const MAX_COLUMNS: usize = 4;

pub struct Stretches {
    pub columns: Vec<usize>,
    pub rows: Vec<Range<usize>>,
}

/// The columns, of those that `may_go`, that save most. The line above a stretch costs `line_tokens`, and for
/// each column its value and `name_tokens`.
pub fn find(
    rows: &Rows,
    may_go: &dyn Fn(usize) -> bool,
    line_tokens: usize,
    name_tokens: &dyn Fn(usize) -> usize,
) -> Option<Stretches> {
    let count = rows.rows.len();
    let most = count / MIN_STRETCH_ROWS;
    let cell = |row: usize, column: usize| rows.cells(&rows.rows[row])[column].unwrap_or_default();
    // Each column with what it costs in a row, and the rows at which it changes.
    let mut steady: Vec<(usize, usize, Vec<usize>)> = Vec::new();
    for column in (1..rows.names.len()).filter(|&column| most > 1 && may_go(column)) {
        let changes = (1..count).filter(|&row| !same(cell(row - 1, column), cell(row, column)));
        let changes: Vec<usize> = changes.take(most).collect();
        let is_short = |&row: &usize| cell(row, column).len() <= MAX_VALUE_BYTES;
        if changes.len() < most && changes.iter().chain(&[0]).all(is_short) {
            let sample = (0..count).step_by(count.div_ceil(SAMPLE_ROWS)).map(|row| cell(row, column));
            let cost = |value: &[u8]| estimate(value) + usize::from(value.first().is_none_or(u8::is_ascii_digit));
            steady.push((column, sample.clone().map(cost).sum::<usize>() / sample.count(), changes));
        }
    }
    steady.sort_by_key(|(_, cost, changes)| std::cmp::Reverse(cost * (count - MIN_STRETCH_ROWS * changes.len())));
    let (mut columns, mut starts, mut in_row, mut in_line, mut best) = (Vec::new(), vec![0], 0, line_tokens, 0);
    for (column, cost, changes) in steady {
        let mut more = [&starts[..], &changes].concat();
        more.sort_unstable();
        more.dedup();
        let saved = ((in_row + cost) * count).saturating_sub((in_line + cost + name_tokens(column)) * more.len());
        if saved > best && more.len() <= most && columns.len() < MAX_COLUMNS.min(rows.names.len() - 1) {
            (starts, in_row, in_line, best) = (more, in_row + cost, in_line + cost + name_tokens(column), saved);
            columns.push(column);
        }
    }
    columns.sort_unstable();
    let ends = starts[1..].iter().copied().chain([count]);
    let rows = starts.iter().zip(ends).map(|(&start, end)| start..end).collect();
    // The lines between the rows are worth a reader's trouble only for a token or more in each row.
    (best >= count && best > 0).then_some(Stretches { columns, rows })
}
