//! Rows of cells, parted by spaces or by commas, with CSV quoting.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::range;
use crate::text::scan::{lanes, one_of};

/// Stands for the cells after the first when each is `0`.
pub const ALL_ZERO: &[u8] = b"all 0";
/// Comes before each thing that a row says after its cells.
pub const REMARK: &[u8] = b"; ";

/// `None` is a blank. Only under a template does that differ from an empty value, which is `""`.
pub type Cell<'a> = Option<&'a [u8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Space,
    Comma,
}

impl Separator {
    pub fn byte(self) -> u8 {
        if self == Separator::Space { b' ' } else { b',' }
    }

    /// The one that `header` uses. A name with a comma is always quoted.
    pub fn of_header(header: &[u8]) -> Separator {
        if split(header, b',', 2).count() > 1 { Separator::Comma } else { Separator::Space }
    }
}

/// Which of the bytes that bear on quoting a cell holds.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub space: bool,
    pub comma: bool,
    /// A quote or a semicolon.
    pub reserved: bool,
}

impl Marks {
    #[inline]
    pub fn of(cell: &[u8]) -> Marks {
        let mut marks = Marks::default();
        for lane in lanes(cell) {
            if one_of(b" ,\";")(lane).any() {
                marks.space |= one_of(b" ")(lane).any();
                marks.comma |= one_of(b",")(lane).any();
                marks.reserved |= one_of(b"\";")(lane).any();
            }
        }
        marks
    }
}

/// Whether `cell` needs no quotes with either separator.
#[inline]
pub fn is_word(cell: &[u8]) -> bool {
    let marks = Marks::of(cell);
    !(cell.is_empty() || marks.space || marks.comma || marks.reserved)
}

/// Whether the cell in `column` of `count` must be quoted. With spaces, the last takes the rest of the row.
#[inline]
pub fn needs_quotes(cell: &[u8], column: usize, count: usize, separator: Separator) -> bool {
    let marks = Marks::of(cell);
    let is_split = match separator {
        Separator::Space => marks.space && column + 1 < count,
        Separator::Comma => marks.comma,
    };
    is_split
        || marks.reserved
        || cell.is_empty()
        || marks.space && cell.trim_ascii() != cell
        || column == 0 && cell.last().is_some_and(u8::is_ascii_digit) && range::parse(cell).is_some()
        || column == 0 && cell.starts_with(b"[rows")
        || column == 1 && (cell == ALL_ZERO || cell == b"all" && separator == Separator::Space)
}

pub fn write_quoted(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(&text.replace("\"", "\"\""));
    out.push(b'"');
}

/// Appends text that any of `stops` would otherwise end.
pub fn write_unless_stopped(text: &[u8], stops: &[u8], out: &mut Vec<u8>) {
    if text.is_empty() || text.find_byteset(stops).is_some() || Marks::of(text).reserved {
        write_quoted(text, out);
    } else {
        out.extend_from_slice(text);
    }
}

pub fn write_header<'a>(names: impl Iterator<Item = &'a [u8]>, separator: Separator, out: &mut Vec<u8>) {
    for (column, name) in names.enumerate() {
        if column > 0 {
            out.push(separator.byte());
        }
        match (name, separator) {
            ([], Separator::Comma) => {}
            ([b'[', ..], _) => write_quoted(name, out),
            _ => write_unless_stopped(name, &[b',', separator.byte()], out),
        }
    }
}

pub fn read_header(header: &[u8]) -> Vec<Vec<u8>> {
    split(header, Separator::of_header(header).byte(), usize::MAX).map(|name| unquote(name).into_owned()).collect()
}

#[inline]
pub fn is_all_zero(cells: &[Cell]) -> bool {
    cells.len() > 3 && cells[1..].iter().all(|cell| matches!(cell, Some(b"0")))
}

/// Appends a row. `last_number`, if any, makes the first cell a range that ends there.
pub fn write(cells: &[Cell], separator: Separator, last_number: Option<&[u8]>, out: &mut Vec<u8>) {
    let all_zero = is_all_zero(cells);
    let shown = match separator {
        _ if all_zero => 1,
        Separator::Space => cells.iter().rposition(Option::is_some).map_or(0, |last| last + 1),
        Separator::Comma => cells.len(),
    };
    for (column, cell) in cells[..shown].iter().enumerate() {
        if column > 0 {
            out.push(separator.byte());
        }
        match cell {
            Some(cell) if needs_quotes(cell, column, cells.len(), separator) => write_quoted(cell, out),
            Some(cell) => out.extend_from_slice(cell),
            None => {}
        }
        if let Some(last) = last_number.filter(|_| column == 0) {
            out.extend_from_slice(b"..");
            out.extend_from_slice(last);
        }
    }
    // An empty line would end the rows.
    if shown == 0 {
        out.extend_from_slice(b"\"\"");
    }
    if all_zero {
        out.push(separator.byte());
        out.extend_from_slice(ALL_ZERO);
    }
}

/// The cells of a row, still quoted, and no more than `count`. Then what it says after them.
pub fn read(row: &[u8], count: usize, separator: Separator) -> (Vec<&[u8]>, impl Iterator<Item = &[u8]>) {
    let mut parts = split(row, b';', usize::MAX);
    let text = parts.next().unwrap_or_default();
    let cells = match split(text, separator.byte(), 2).collect::<Vec<_>>()[..] {
        [first, ALL_ZERO] => std::iter::once(first).chain(std::iter::repeat_n(&b"0"[..], count - 1)).collect(),
        _ => split(text, separator.byte(), count).collect(),
    };
    (cells, parts.map(<[u8]>::trim_ascii_start))
}

/// The pieces of `text` between each `separator` that is outside quotes. The last of `most` takes the rest.
pub fn split(text: &[u8], separator: u8, most: usize) -> impl Iterator<Item = &[u8]> {
    let mut in_quotes = false;
    text.splitn(most, move |&byte| {
        in_quotes ^= byte == b'"';
        byte == separator && !in_quotes
    })
}

pub fn unquote(text: &[u8]) -> Cow<'_, [u8]> {
    match text {
        [b'"', inner @ .., b'"'] => Cow::Owned(inner.replace("\"\"", "\"")),
        _ => Cow::Borrowed(text),
    }
}
