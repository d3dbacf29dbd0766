//! Tables that a narrow terminal broke at its right edge.
//!
//! Any line may be exactly as long as a terminal is wide, and joining it to the next would alter data. So only
//! a table is joined: its header and its first rows must all be broken at one width, and the rest of each row
//! must line up with the rest of the header.

use bstr::ByteSlice;

use crate::text::scan::{self, digits, has_gap, has_pair, word_spans};
use crate::text::{Span, has_digit};

/// The widths that terminals and devices have by default.
const WIDTHS: [usize; 3] = [79, 80, 132];
const MIN_BROKEN_ROWS: usize = 3;
/// The most lines that one row is broken into.
const MAX_PARTS: usize = 4;

/// The table that is being joined.
#[derive(Default)]
pub struct Wraps {
    width: usize,
    /// The words of its header that end past the terminal's edge.
    names: Vec<Span>,
}

impl Wraps {
    /// `text` with its broken tables joined, if it has any.
    pub fn join(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        if self.names.is_empty() && !scan::lines(text).any(|(_, line)| could_be_header(line)) {
            return None;
        }
        let lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
        let (mut joined, mut at) = (Vec::with_capacity(text.len()), 0);
        while at < lines.len() {
            let parts = self.open(&lines[at..]).or_else(|| self.parts_of_row(&lines[at..])).unwrap_or(1);
            if parts == 1 && lines[at].is_empty() && at + 1 < lines.len() {
                self.names.clear();
            }
            joined.extend(lines[at..at + parts].concat());
            at += parts;
            if at < lines.len() {
                joined.push(b'\n');
            }
        }
        (joined.len() < text.len()).then_some(joined)
    }

    /// If `lines` start with a broken header and its rows, takes up that table and returns the header's lines.
    fn open(&mut self, lines: &[&[u8]]) -> Option<usize> {
        let width = Some(lines[0].len()).filter(|_| could_be_header(lines[0]))?;
        let parts = parts(lines, width)?;
        let header = lines[..parts].concat();
        let names = word_spans(&header).filter(|name| name.end as usize > width).collect();
        let table = Wraps { width, names };
        let (mut at, mut rows, mut is_cut) = (parts, 0, is_cut_blindly(lines));
        while rows < MIN_BROKEN_ROWS {
            let parts = table.parts_of_row(lines.get(at..)?)?;
            rows += usize::from(has_digit(lines[at]));
            is_cut |= has_digit(lines[at]) && is_cut_blindly(&lines[at..]);
            at += parts;
            if at > (MIN_BROKEN_ROWS + 3) * MAX_PARTS {
                return None;
            }
        }
        (is_cut && !has_digit(&header[width..])).then(|| {
            *self = table;
            parts
        })
    }

    /// How many of `lines` make a broken row or rule of the open table.
    fn parts_of_row(&self, lines: &[&[u8]]) -> Option<usize> {
        let parts = parts(lines, self.width).filter(|_| !self.names.is_empty())?;
        let row = lines[..parts].concat();
        let lines_up = |word: Span| self.names.iter().any(|name| name.start == word.start || name.end == word.end);
        let is_rule = row.iter().all(|byte| b"-=+ ".contains(byte));
        // A row may just fill its line, and then the next line is the next row.
        let is_next_row = lines[1].len() > 2 && lines[0][0] != b' ' && lines[0][..2] == lines[1][..2];
        (is_rule || !is_next_row && word_spans(&row).any(lines_up)).then_some(parts)
    }
}

/// Whether `line` may be the first part of a broken header.
#[inline]
fn could_be_header(line: &[u8]) -> bool {
    WIDTHS.contains(&line.len())
        && !has_pair(line, digits, digits)
        && has_gap(line.trim_ascii())
        && line.iter().any(u8::is_ascii_alphabetic)
        && !line.contains_str(": ")
}

/// How many of `lines` are one line that was broken at `width`, if more than one is.
fn parts(lines: &[&[u8]], width: usize) -> Option<usize> {
    let full = lines.iter().take(MAX_PARTS).take_while(|line| line.len() == width && line.is_ascii()).count();
    let rest = lines.get(full).filter(|_| (1..MAX_PARTS).contains(&full))?;
    (1..width).contains(&rest.len()).then_some(full + 1)
}

/// Whether the first of `lines` ends within a word or within padding, where no device would choose to.
fn is_cut_blindly(lines: &[&[u8]]) -> bool {
    lines[0].ends_with(b" ") || !lines[1].starts_with(b" ")
}
