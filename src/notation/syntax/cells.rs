//! Rows of cells, parted by spaces or by commas, with CSV quoting.

use std::borrow::Cow;
use std::cell::LazyCell;

use bstr::ByteSlice;

use super::{markers, range};
use crate::scan::{self, lanes, one_of};

/// Stands for the cells after the first when each is `0`.
pub const ALL_ZERO: &[u8] = b" all 0";

/// How the rows under one header or bracket line are written.
#[derive(Clone, Copy)]
pub struct Style {
    pub commas: bool,
    /// `all 0` would be true of the whole row, hoisted columns too.
    pub all_zero: bool,
}

/// What a cell holds that bears on its quoting.
#[derive(Clone, Copy, Default)]
pub struct Traits(u8);

impl Traits {
    const SPACE: u8 = 1;
    const COMMA: u8 = 2;
    const RESERVED: u8 = 4;
    const EMPTY: u8 = 8;
    const DOT_OR_MARK: u8 = 16;

    #[inline]
    pub fn of(cell: &[u8]) -> Traits {
        let traits = lanes(cell).fold(0, |traits, lane| {
            traits
                | (u8::from(one_of(b" ")(lane).any()) * Traits::SPACE)
                | (u8::from(one_of(b",")(lane).any()) * Traits::COMMA)
                | (u8::from(one_of(b"\";{")(lane).any()) * Traits::RESERVED)
                | (u8::from(one_of(b"[\\")(lane).any()) * Traits::DOT_OR_MARK)
        });
        let is_odd = traits & (Traits::DOT_OR_MARK | Traits::SPACE) != 0
            && (cell.starts_with(b"\\")
                || cell.starts_with(b"[x")
                || markers::repeats(cell).is_some()
                || cell.trim_ascii() != cell);
        Traits(traits | if cell.is_empty() { Traits::EMPTY } else { 0 } | if is_odd { Traits::RESERVED } else { 0 })
    }

    fn any(self, traits: u8) -> bool {
        self.0 & traits != 0
    }
}

/// Tallies rows to learn which separator needs fewer quotes.
#[derive(Default)]
pub struct Tally {
    /// Tokens, times four, that commas would cost more than spaces.
    spaces_save: i64,
    has_inner_blank: bool,
    /// Some cell is more than one plain word.
    needs_parsing: bool,
}

impl Tally {
    pub fn add<'a>(&mut self, cells: impl ExactSizeIterator<Item = &'a [u8]>) {
        let (count, mut blank_seen) = (cells.len(), false);
        for (index, cell) in cells.enumerate() {
            let traits = Traits::of(cell);
            self.has_inner_blank |= blank_seen && !cell.is_empty();
            blank_seen |= cell.is_empty();
            self.needs_parsing |= traits.any(Traits::SPACE | Traits::EMPTY | Traits::RESERVED);
            self.spaces_save += match cell.first() {
                _ if traits.any(Traits::COMMA) && (index + 1 == count || !traits.any(Traits::SPACE)) => 6,
                _ if traits.any(Traits::SPACE) && index + 1 < count => -4,
                Some(first) if !first.is_ascii_digit() && index > 0 => 3,
                _ => 0,
            };
        }
    }

    /// A blank cell is easiest to count between commas.
    pub fn style(&self) -> Style {
        Style { commas: self.has_inner_blank || self.spaces_save <= 0 && self.needs_parsing, all_zero: true }
    }
}

pub fn write_quoted(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for &byte in text {
        out.extend_from_slice(if byte == b'"' { b"\"\"" } else { std::slice::from_ref(&byte) });
    }
    out.push(b'"');
}

/// Appends one value that a space or a comma must end.
pub fn write_word(value: &[u8], out: &mut Vec<u8>) {
    if Traits::of(value).any(Traits::SPACE | Traits::COMMA | Traits::RESERVED | Traits::EMPTY) || value.ends_with(b"]")
    {
        write_quoted(value, out)
    } else {
        out.extend_from_slice(value)
    }
}

/// Appends a row. `last_number`, if any, makes the first cell a range that ends there.
pub fn write<'a>(
    cells: impl ExactSizeIterator<Item = &'a [u8]> + DoubleEndedIterator + Clone,
    style: Style,
    last_number: Option<&[u8]>,
    out: &mut Vec<u8>,
) {
    let count = cells.len();
    let all_zero = style.all_zero && count > 2 && cells.clone().skip(1).all(|cell| cell == b"0");
    let spaced = !style.commas || count == 1;
    let shown = match () {
        () if all_zero => 1,
        () if spaced => cells.clone().rposition(|cell| !cell.is_empty()).map_or(1, |last| last + 1),
        () => count,
    };
    let needs_quotes = |index: usize, cell: &[u8], traits: Traits| {
        traits.any(Traits::RESERVED)
            || traits.any(Traits::COMMA) && (!spaced || all_zero)
            || (spaced || all_zero) && (traits.any(Traits::EMPTY) || traits.any(Traits::SPACE) && index + 1 < count)
            || index == 0 && (cell.starts_with(b"[") || range::parse(cell).is_some())
            || index == 1 && spaced && cell == b"all"
            || index + 1 == count && cell.ends_with(ALL_ZERO)
    };
    // With spaces, a row must not have just as many bare commas as it would have with commas.
    let reads_as_commas = LazyCell::new(|| {
        let bare = cells.clone().enumerate().filter(|&(index, cell)| !needs_quotes(index, cell, Traits::of(cell)));
        bare.map(|(_, cell)| scan::count(cell, one_of(b","))).sum::<usize>() + 1 == count
    });
    for (index, cell) in cells.clone().take(shown).enumerate() {
        let traits = Traits::of(cell);
        let quoted = needs_quotes(index, cell, traits) || traits.any(Traits::COMMA) && *reads_as_commas;
        if index > 0 {
            out.push(if spaced { b' ' } else { b',' });
        }
        if quoted {
            write_quoted(cell, out)
        } else {
            out.extend_from_slice(cell)
        }
        if let Some(last) = last_number.filter(|_| index == 0) {
            out.extend_from_slice(b"..");
            out.extend_from_slice(last);
        }
    }
    if all_zero {
        out.extend_from_slice(ALL_ZERO);
    }
}

/// Whether `cell` can open a range, which is never quoted.
pub fn is_bare(cell: &[u8]) -> bool {
    Traits::of(cell).0 == 0
}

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

/// Starts the next item of a row. A space before a digit would be a token of its own.
pub fn write_item_break(next: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(if next.first().is_some_and(u8::is_ascii_digit) { b";" } else { b"; " });
}
