//! Boxed tables that cut long cells at the column's width, even within an address:
//!
//! ```text
//! | 198.51.100.16/28 | 192.0.2.10 |
//! |                  | 1 (direct) |
//! ```
//!
//! In other boxes such a line is one more value for the same name, so cells are joined only where the box
//! shows that it cuts within words.

use bstr::ByteSlice;

use crate::text::class::{Class, is_address};
use crate::text::scan;
use crate::text::width::width;

/// So many cut words in its rows show that a box cuts cells.
const MIN_CUT_WORDS: usize = 2;
/// A cell that starts with this much of the one above is another of its kind.
const LIKE_BYTES: usize = 4;

/// `text` with each cut cell whole on its row's first line, if it has any.
pub fn unwrap(text: &[u8]) -> Option<Vec<u8>> {
    memchr::memchr(b'|', text)?;
    let lines: Vec<&[u8]> = scan::lines(text).map(|(_, line)| line).collect();
    let is_boxed = |line: &[u8]| matches!(line.trim_ascii_start().first(), Some(b'|' | b'+'));
    let boxes = lines.chunk_by(|above, line| is_boxed(above) == is_boxed(line));
    let boxes: Vec<_> = boxes.map(|lines| (lines, is_boxed(lines[0]) && cuts_words(lines))).collect();
    boxes.iter().find(|(_, is_cut)| *is_cut)?;
    let mut whole = Vec::with_capacity(text.len());
    for (lines, is_cut) in boxes {
        for row in lines.chunk_by(|above, line| is_cut && goes_on(above, line)) {
            write_row(row, &mut whole);
        }
    }
    Some(whole)
}

/// The cells of `line` with their padding, each with the one above it. Nothing if either is not a row of the box.
fn pairs<'t>(above: &'t [u8], line: &'t [u8]) -> impl Iterator<Item = (&'t [u8], &'t [u8])> + Clone {
    let bars = |line: &'t [u8]| memchr::memchr_iter(b'|', line);
    let is_row = |line: &[u8]| line.trim_ascii_start().starts_with(b"| ");
    let are_rows = is_row(above) && is_row(line) && bars(above).count() == bars(line).count();
    let cells = |line: &'t [u8]| line.split(|&byte| byte == b'|').skip(1);
    cells(above).zip(cells(line)).take(if are_rows { bars(line).count() - 1 } else { 0 })
}

fn is_full(cell: &[u8]) -> bool {
    width(cell.trim_ascii()) + 2 >= width(cell)
}

fn is_blank(cell: &[u8]) -> bool {
    cell.trim_ascii().is_empty()
}

/// Whether `line` holds only the rest of cells that `above` has.
fn goes_on(above: &[u8], line: &[u8]) -> bool {
    let mut cells = pairs(above, line);
    let is_another = |(top, rest): (&[u8], &[u8])| {
        let (top, rest) = (top.trim_ascii(), rest.trim_ascii());
        let is_like = rest.len() > LIKE_BYTES && top.starts_with(&rest[..LIKE_BYTES]);
        !rest.is_empty() && (top.is_empty() || is_like || is_address(rest) && is_address(top) && top.contains(&b'.'))
    };
    // A name may be cut too, but then some other cell is not.
    let is_unnamed = cells.clone().next().is_some_and(|(top, rest)| {
        is_blank(rest)
            || is_full(top) && cells.clone().filter(|(top, rest)| !is_blank(top) && is_blank(rest)).count() > 1
    });
    is_unnamed && !cells.any(is_another)
}

/// Whether most of the box's full cells that go on below are cut within a word.
fn cuts_words(lines: &[&[u8]]) -> bool {
    let (mut cut, mut others) = (0, 0);
    for two in lines.windows(2).filter(|two| goes_on(two[0], two[1])) {
        for (top, rest) in pairs(two[0], two[1]).filter(|(top, rest)| is_full(top) && !is_blank(rest)) {
            let (end, start) = (scan::words(top).last(), scan::words(rest).next());
            let Some((end, start)) = end.zip(start) else { continue };
            let is_in_name =
                end[0].is_ascii_uppercase() && end.len() < 5 && start[0].is_ascii_lowercase() && start.len() > 2;
            let is_in_value =
                Class::of(end) != Class::of(start) && Class::of(end) != Class::Plain && start[0].is_ascii_digit();
            *(if is_in_name || is_in_value { &mut cut } else { &mut others }) += 1;
        }
    }
    cut >= MIN_CUT_WORDS && cut * 2 > others
}

/// Appends the row that `lines` hold as one line.
fn write_row(lines: &[&[u8]], out: &mut Vec<u8>) {
    if let [only] = lines {
        out.extend_from_slice(only);
        return out.push(b'\n');
    }
    let mut cells: Vec<Vec<u8>> = pairs(lines[0], lines[1]).map(|(top, _)| top.trim_ascii().to_vec()).collect();
    for two in lines.windows(2) {
        for (cell, (top, rest)) in cells.iter_mut().zip(pairs(two[0], two[1])) {
            if !is_full(top) && !is_blank(rest) {
                cell.push(b' ');
            }
            cell.extend_from_slice(rest.trim_ascii());
        }
    }
    out.extend_from_slice(&lines[0][..lines[0].find_byte(b'|').unwrap_or(0)]);
    for cell in cells {
        out.extend([b"| ", &cell[..], b"  "].concat());
    }
    out.extend_from_slice(b"|\n");
}
