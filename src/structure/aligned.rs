//! Finds rows outside any table whose spacing shows a blank cell.

use super::source::SourceLine;
use crate::document::Span;

/// For each line in the run of column-like lines that starts `lines`, whether it must keep its
/// spacing: it has a blank cell, or it shows the columns for a line that has.
pub fn run(lines: &[SourceLine], mut ends_run: impl FnMut(usize) -> bool) -> Vec<bool> {
    let is_next = |at: usize| lines.get(at).is_some_and(|line| !line.blank_above && line.has_gap());
    if !lines[0].has_gap() || !is_next(1) {
        return Vec::new();
    }
    let (mut keep, mut previous) = (vec![false], (0, lines[0].cells()));
    let mut widest = previous.clone();
    // One short line, such as a row with only a name, does not end the columns.
    while let Some(at) =
        Some(keep.len()).filter(|&at| is_next(at) || widest.1.len() > 3 && is_next(at + 1) && !lines[at].blank_above)
    {
        if ends_run(at) {
            break;
        }
        let cells = lines[at].cells();
        keep.push(false);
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
        previous = (at, cells);
    }
    if keep.iter().filter(|&&keep| keep).count() * 2 > keep.len() {
        keep.fill(true);
    }
    keep
}

/// Values that stand beside their labels, or between bars, need no columns.
fn is_self_evident(line: &SourceLine) -> bool {
    line.text.windows(2).any(|pair| pair == b": " || pair == b"= ") || super::squeeze::is_barred(line.text)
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
