//! Finds rows outside any table whose spacing shows a blank cell.

use super::source::{SourceLine, has_number};
use crate::text::Span;
use crate::text::scan::{has_pair, one_of, word_spans};

/// For each line in the run of column-like lines that starts `lines`, whether it must keep its
/// spacing: it has a blank cell, or it shows the columns for a line that has. `ends_run` takes a
/// line's index, and how many cells the line above it has.
pub fn run(lines: &[SourceLine], mut ends_run: impl FnMut(usize, usize) -> bool) -> Vec<bool> {
    let is_next = |at: usize| lines.get(at).is_some_and(|line| !line.blank_above && line.has_gap());
    if !lines[0].has_gap() {
        return Vec::new();
    }
    let (mut keep, mut previous) = (vec![false], (0, lines[0].cells()));
    let (mut widest, mut cells) = (previous.clone(), Vec::new());
    // A wide header governs past a title or a row with only a name.
    let is_header = widest.1.len() > 2 && !has_number(lines[0].text) && !is_self_evident(&lines[0]);
    let columns = if is_header { columns(&lines[0]) } else { Vec::new() };
    let is_header = columns.len() > 3;
    let resumes = |at: usize| {
        lines[at.min(lines.len())..].iter().take(3).any(|line| has_number(line.text) && line.cells().len() > 2)
    };
    while let Some(at) = Some(keep.len()).filter(|&at| is_next(at) || is_header && resumes(at)) {
        if ends_run(at, previous.1.len()) {
            break;
        }
        lines[at].find_cells(&mut cells);
        keep.push(false);
        if is_header && has_blank_under(&columns, &cells) && !is_self_evident(&lines[at]) {
            (keep[0], keep[at]) = (true, true);
        }
        for (other_at, other) in [&previous, &widest].into_iter().filter(|(_, other)| other.len() != cells.len()) {
            if (skips(&cells, other) || skips(other, &cells))
                && !is_self_evident(&lines[at])
                && !is_self_evident(&lines[*other_at])
            {
                (keep[0], keep[*other_at], keep[at]) = (true, true, true);
            }
        }
        if cells.len() > widest.1.len() {
            widest = (at, cells.clone());
        }
        previous.0 = at;
        std::mem::swap(&mut previous.1, &mut cells);
    }
    if keep.iter().filter(|&&keep| keep).count() * 2 > keep.len() {
        keep.iter_mut().zip(lines).for_each(|(keep, line)| *keep |= line.has_gap());
    }
    keep
}

/// Whether only their spacing can show what the values of `run` are.
pub fn has_columns(run: &[SourceLine]) -> bool {
    run.iter().any(|line| line.has_gap() && !is_self_evident(line))
}

/// The words of a header that surely name columns. The second of just two may end a name.
fn columns(header: &SourceLine) -> Vec<Span> {
    let words = header.cells().into_iter().flat_map(|cell| {
        let words = word_spans(&header.text[cell.range()])
            .map(|word| Span { start: cell.start + word.start, end: cell.start + word.end });
        let words: Vec<Span> = words.collect();
        if words.len() == 2 { vec![cell] } else { words }
    });
    words.collect()
}

/// Whether a whole column lies between two of the row's cells.
fn has_blank_under(columns: &[Span], row: &[Span]) -> bool {
    row.windows(2).any(|pair| {
        columns
            .get(columns.partition_point(|column| column.start < pair[0].end))
            .is_some_and(|column| column.end <= pair[1].start)
    })
}

/// Values that stand beside their labels, or between bars, need no columns.
fn is_self_evident(line: &SourceLine) -> bool {
    has_pair(line.text, one_of(b":="), one_of(b" ")) || crate::text::squeeze::is_barred(line.text)
}

/// Whether `row` is blank under a cell of `other`, and lines up with it again further right.
fn skips(row: &[Span], other: &[Span]) -> bool {
    let mut rest = other;
    row.windows(2).any(|pair| {
        let (left, right) = (pair[0], pair[1]);
        rest = &rest[rest.partition_point(|cell| cell.start <= left.end)..];
        let skipped = rest.partition_point(|cell| cell.end < right.start);
        skipped > 0 && rest.get(skipped).is_some_and(|cell| cell.start == right.start || cell.end == right.end)
    })
}
