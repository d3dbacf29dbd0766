//! Decides where a new bracket line or template pays for itself.

use std::ops::Range;

/// Values that repeat from row to row, and what each costs.
pub trait Grid {
    fn rows(&self) -> usize;
    fn columns(&self) -> usize;
    /// Whether the value is the same as in the next row.
    fn repeats(&self, row: usize, column: usize) -> bool;
    fn worth(&self, row: usize, column: usize) -> Worth;
}

/// The tokens that hoisting a value saves in each row, and costs once.
#[derive(Clone, Copy, Default)]
pub struct Worth {
    pub each: i64,
    pub once: i64,
}

impl Worth {
    pub fn over(self, rows: usize) -> i64 {
        self.each * rows as i64 - self.once
    }
}

/// The stretches of rows that save most, if each stretch's heading costs `overhead`.
pub fn split(grid: &impl Grid, overhead: i64) -> Vec<Range<usize>> {
    let rows = grid.rows();
    // The best total from each row on if a stretch starts there, and where that stretch ends.
    let mut best = vec![(0, rows); rows + 1];
    // The best place to end a stretch that hoists nothing.
    let mut open_end = rows;
    let mut lengths = vec![(0, Worth::default()); grid.columns()];
    let mut long: Vec<(usize, Worth)> = Vec::new();
    for row in (0..rows).rev() {
        long.clear();
        for (column, (length, worth)) in lengths.iter_mut().enumerate() {
            *length = if row + 1 < rows && grid.repeats(row, column) { *length + 1 } else { 1 };
            if *length == 3 {
                *worth = grid.worth(row, column);
            }
            long.extend((*length > 2 && worth.over(*length) > 0).then_some((*length, *worth)));
        }
        long.sort_unstable_by_key(|&(length, _)| length);
        let mut choice = (best[open_end].0, open_end);
        for (index, &(length, _)) in
            long.iter().enumerate().filter(|&(index, it)| index == 0 || long[index - 1].0 != it.0)
        {
            let saved: i64 = long[index..].iter().map(|(_, worth)| worth.over(length).max(0)).sum();
            choice = choice.max((saved + best[row + length].0, row + length));
        }
        best[row] = (choice.0 - overhead, choice.1);
        if best[row].0 > best[open_end].0 {
            open_end = row;
        }
    }
    let starts = std::iter::successors(Some(0), |&start| Some(best[start].1).filter(|&next| next < rows));
    starts.map(|start| start..best[start].1).collect()
}

/// The value that more than half of `values` have, if any does, and else any of them; with its count.
pub fn leading<T: Copy>(values: impl Iterator<Item = T> + Clone, same: impl Fn(T, T) -> bool) -> Option<(T, usize)> {
    let (mut leader, mut lead) = (None, 0);
    for value in values.clone() {
        match lead {
            0 => (leader, lead) = (Some(value), 1),
            _ if leader.is_some_and(|leader| same(leader, value)) => lead += 1,
            _ => lead -= 1,
        }
    }
    leader.map(|leader| (leader, values.filter(|&value| same(value, leader)).count()))
}

/// A port's or neighbour's state stays on its own line, however many share it.
pub fn is_state(value: &[u8]) -> bool {
    const STATES: [&[u8]; 5] = [b"up", b"down", b"connected", b"notconnect", b"err-disabled"];
    value.len() <= 32
        && value
            .split(|byte| b" */".contains(byte))
            .any(|word| STATES.iter().any(|state| word.eq_ignore_ascii_case(state)))
}
