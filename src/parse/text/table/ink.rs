//! How many of a table's first rows have something printed in each screen column.

use std::ops::Range;

use super::headings::Heading;
use super::words::Word;
use crate::text::Span;

/// How far past the last heading the rows are looked at.
const MARGIN: u32 = 8;

pub struct Ink {
    counts: Vec<u32>,
    rows: u32,
}

impl Ink {
    /// `rows` have their words, and the header ends at `width`.
    pub fn of(rows: &[Vec<Word>], width: u32) -> Ink {
        let mut counts = vec![0; (width + MARGIN) as usize];
        for word in rows.iter().flatten() {
            for count in counts.iter_mut().take(word.at.end as usize).skip(word.at.start as usize) {
                *count += 1;
            }
        }
        Ink { counts, rows: rows.len() as u32 }
    }

    fn at(&self, position: u32) -> u32 {
        self.counts.get(position as usize).copied().unwrap_or(0)
    }

    /// Whether more than `rows` rows have something in one place within `span`.
    fn exceeds(&self, span: Span, rows: u32) -> bool {
        (span.start..span.end).any(|position| self.at(position) > rows)
    }

    /// Whether the first of `rest` is one more word of the name at `name`, as in `MAC Address`.
    pub fn joins(&self, name: Span, rest: &[Heading]) -> bool {
        let next = rest[0].span;
        let across = self.at(name.end);
        let has_own_cells = self.exceeds(name, across) && self.exceeds(next, across);
        // Beside a column that is blank throughout, the other's cells end or start just where its word does.
        let is_in_a_row_of_names = rest.get(1).is_some_and(|after| !after.apart);
        let is_flush = |inside: u32| self.at(inside) * 5 >= self.rows * 4 && self.at(name.end) == 0;
        let is_right_aligned = is_flush(name.end - 1) && self.at(name.start) * 2 < self.rows;
        let is_left_aligned = is_flush(next.start) && self.at(next.end - 1) * 2 < self.rows;
        let stands_alone = has_own_cells || is_in_a_row_of_names && (is_right_aligned || is_left_aligned);
        !stands_alone || self.at(name.end) * 5 > self.rows
    }

    /// A position in the emptiest stretch of `between`: the one next to the heading on the right if
    /// there is one, since most columns are left-aligned, and else the widest.
    pub fn clearest(&self, between: Range<u32>) -> u32 {
        // Rows that overflow print in every gap, so an edge where many cells start is the better sign.
        if !between.is_empty() && self.at(between.end).saturating_sub(self.at(between.end - 1)) * 2 > self.rows {
            return between.end - 1;
        }
        let least = between.clone().map(|position| self.at(position)).min().unwrap_or(0);
        let (mut best, mut start) = (between.start..between.start, between.start);
        for position in between.clone() {
            if self.at(position) > least {
                start = position + 1;
            } else if position + 1 == between.end || (start..position + 1).len() >= best.len() {
                best = start..position + 1;
            }
        }
        match best.end {
            _ if best.is_empty() => between.start,
            end if end == between.end && self.at(end) > least => end - 1,
            end => (best.start + end - 1) / 2,
        }
    }
}
