//! Rows of cells, parted by spaces or by commas, with CSV quoting.

use std::borrow::Cow;

use bstr::ByteSlice;

/// Stands for the cells after the first when each is `0`.
pub const ALL_ZERO: &[u8] = b" all 0";

/// The pieces of `text` between each `separator` that is outside quotes; the last takes the rest.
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

/// The `count` cells of a row, still quoted.
pub fn read(text: &[u8], count: usize) -> Vec<&[u8]> {
    if let Some(first) = text.strip_suffix(ALL_ZERO).filter(|first| count > 2 && split(first, b' ', 2).count() == 1) {
        return std::iter::once(first).chain(std::iter::repeat_n(&b"0"[..], count - 1)).collect();
    }
    let mut cells: Vec<_> = split(text, b',', count + 1).collect();
    if cells.len() != count {
        cells = split(text, b' ', count).collect();
        cells.resize(count, b"");
    }
    cells
}
