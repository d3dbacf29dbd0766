//! Tables in which each tab ends a cell, as a spreadsheet or `awk` writes them. Two tabs together are then a
//! blank cell, which tab stops would hide.

use bstr::ByteSlice;

use super::source::TAB_STOP;
use crate::text::has_digit;
use crate::text::width::width;

/// With fewer tabs, a line is a label and its value.
const MIN_TABS: usize = 2;
/// How many rows show whether tabs part the cells or only pad them.
const SAMPLE_ROWS: usize = 48;

#[derive(Default)]
pub struct Tabs {
    /// How many the open table's header has, or 0.
    count: usize,
}

impl Tabs {
    /// `text` with the cells of such tables between bars, if it has any.
    pub fn replace_with_bars(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        if self.count == 0 && !text.contains(&b'\t') {
            return None;
        }
        let lines: Vec<&[u8]> = text.lines().collect();
        let (mut barred, mut is_changed) = (Vec::with_capacity(2 * text.len()), false);
        for (at, line) in lines.iter().enumerate() {
            if !is_row(line, self.count) {
                self.count = if is_header(line, &lines[at + 1..]) { tabs(line) } else { 0 };
            }
            if self.count == 0 {
                barred.extend_from_slice(line);
            } else {
                for cell in line.split_str("\t").chain(std::iter::repeat(&b""[..])).take(self.count + 1) {
                    barred.extend([b"| ", cell.trim_ascii(), b"  "].concat());
                }
                barred.push(b'|');
                is_changed = true;
            }
            barred.push(b'\n');
        }
        is_changed.then_some(barred)
    }
}

fn tabs(line: &[u8]) -> usize {
    memchr::memchr_iter(b'\t', line).count()
}

/// An editor may have cut the tabs of blank cells from the end of a row.
fn is_row(line: &[u8], count: usize) -> bool {
    count > 0 && (1..=count).contains(&tabs(line)) && !line.contains(&b'|')
}

fn is_header(line: &[u8], below: &[&[u8]]) -> bool {
    let count = tabs(line);
    let is_name = |cell: &[u8]| {
        cell.first().is_some_and(|&first| first != b' ' && !first.is_ascii_digit()) && !cell.contains(&b':')
    };
    if !(MIN_TABS..super::table::MAX_COLUMNS).contains(&count)
        || !is_row(line, count)
        || !line.split_str("\t").all(is_name)
    {
        return false;
    }
    let rows = || below.iter().take(SAMPLE_ROWS).take_while(|row| row.contains(&b'\t'));
    let stops = starts(line);
    // Tabs that pad leave every cell under its name, and a short cell takes several.
    let is_padded = rows().all(|row| starts(row).iter().all(|start| stops.contains(start)));
    !is_padded && rows().all(|row| is_row(row, count)) && rows().any(|row| has_digit(row) && tabs(row) == count)
}

/// The screen column of each cell that is not blank.
fn starts(line: &[u8]) -> Vec<usize> {
    let (mut starts, mut column) = (Vec::new(), 0);
    for cell in line.split_str("\t") {
        if !cell.is_empty() {
            starts.push(column);
        }
        column = ((column + width(cell)) / TAB_STOP + 1) * TAB_STOP;
    }
    starts
}
