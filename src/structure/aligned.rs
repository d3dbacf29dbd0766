//! Finds rows outside any table whose spacing shows a blank cell.

use super::source::SourceLine;
use crate::document::Span;

/// The end of the run of column-like lines from the first of `lines`, and whether it has a blank cell.
pub fn run(lines: &[SourceLine], mut ends_run: impl FnMut(usize) -> bool) -> (usize, bool) {
    if !lines[0].has_gap() || lines.get(1).is_none_or(|next| next.blank_above || !next.has_gap()) {
        return (1, false);
    }
    let mut widest = lines[0].cells();
    let mut previous = widest.clone();
    let (mut end, mut has_blank) = (1, false);
    while let Some(line) = lines.get(end).filter(|line| !line.blank_above && line.has_gap()) {
        if ends_run(end) {
            break;
        }
        let cells = line.cells();
        if cells.len() != previous.len() || cells.len() != widest.len() {
            let labelled = has_label(line) || has_label(&lines[end - 1]);
            has_blank |=
                !labelled && [&previous, &widest].iter().any(|other| skips(&cells, other) || skips(other, &cells));
        }
        if cells.len() > widest.len() {
            widest.clone_from(&cells);
        }
        (previous, end) = (cells, end + 1);
    }
    (end, has_blank)
}

/// Values that stand beside their labels need no columns.
fn has_label(line: &SourceLine) -> bool {
    line.text.windows(2).any(|pair| pair == b": " || pair == b"= ")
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
