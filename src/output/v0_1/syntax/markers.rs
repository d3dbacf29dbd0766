//! The fixed words of the notation, and which lines a reader takes for notation.

use bstr::ByteSlice;

use super::{cells, range};
use crate::text::scan::{any, digits, first, has_pair, one_of};

pub const ESCAPE: u8 = b'\\';

pub const GROUP: &[u8] = b"[each: ";
pub const GROUP_WITH_DEFAULTS: &[u8] = b"[each unless stated: ";
/// In a template, where each record's indented lines belong.
pub const OWN_LINES: &[u8] = b"...";
/// Ends a group where a blank line would not.
pub const END: &[u8] = b"[end]";
pub const LACKS: &[u8] = b"lacks ";
/// For a line whose nested lines the record does have.
pub const LACKS_ONLY: &[u8] = b"lacks only ";
pub const INSTEAD_OF: &[u8] = b" instead of ";
pub const SECTION: &[u8] = b" > ";

/// Before a header that the device did not print again.
pub const CONTINUED: &[u8] = b"[continued] ";
pub const ALL_COLUMNS: &[u8] = b"[all columns]";

pub const ZERO_ERRORS_NOTE: &[u8] = b"[zero error counters omitted]";
const NOTES: [&[u8]; 4] = [b"[omitted: ", b"[json", b"[xml", ZERO_ERRORS_NOTE];

pub fn is_note(text: &[u8]) -> bool {
    text.starts_with(b"[") && NOTES.iter().any(|note| text.starts_with(note))
}

/// The template text on the line that opens a group.
pub fn group_opening(text: &[u8]) -> Option<&[u8]> {
    text.strip_prefix(GROUP).or_else(|| text.strip_prefix(GROUP_WITH_DEFAULTS))
}

/// How many more brackets `text` opens than it closes.
pub fn bracket_balance(text: &[u8]) -> isize {
    memchr::memchr2_iter(b'[', b']', text).map(|at| if text[at] == b'[' { 1 } else { -1 }).sum()
}

/// The line and the count, from `line [x3]`.
pub fn repeats(text: &[u8]) -> Option<(&[u8], usize)> {
    let inner = text.strip_suffix(b"]")?;
    let (line, count) = inner.split_at(inner.iter().rposition(|byte| !byte.is_ascii_digit())? + 1);
    let count = count.to_str().ok()?.parse().ok().filter(|count| (2..=range::MAX_ROWS).contains(count))?;
    Some((line.strip_suffix(b" [x")?, count))
}

/// Whether a column name can stand unquoted in a header. The test is narrow so that few device
/// lines pass for a header.
pub fn is_plain_name(name: &[u8]) -> bool {
    name.first().is_some_and(|&first| {
        first.is_ascii_alphabetic()
            || b"#%(".contains(&first)
            || first.is_ascii_digit()
                && name.iter().skip(1).any(u8::is_ascii_uppercase)
                && name.last().is_some_and(u8::is_ascii_lowercase)
    }) && name.last() != Some(&b' ')
        && !any(name, one_of(b",\"="))
        && !looks_like_data(name)
        && name.iter().map(|&byte| i32::from(byte == b'(') - i32::from(byte == b')')).sum::<i32>() == 0
}

fn looks_like_data(text: &[u8]) -> bool {
    has_pair(text, digits, one_of(b"./")) || any(text, one_of(b";:<>[{\\"))
}

/// A header cell's name, and the value that rows have unless they state another.
pub fn name_and_default(cell: &[u8]) -> (&[u8], Option<&[u8]>) {
    let mut pieces = cells::split(cell, b'=', 2);
    (pieces.next().unwrap_or_default(), pieces.next())
}

/// The header's cells, still quoted, if `text` is a table's header.
pub fn header_names(text: &[u8]) -> Option<Vec<&[u8]>> {
    if !any(text, one_of(b",\"=")) {
        return None;
    }
    // Until a quote or a default there are only names, so most lines end here.
    let mark = first(text, one_of(b"\"="));
    if looks_like_data(&text[..mark.unwrap_or(text.len())]) {
        return None;
    }
    comma_header(text).or_else(|| mark.and_then(|_| spaced_header(text)))
}

/// `Port,MAC Address,Type=static`. A lone name is quoted and ends with a comma.
fn comma_header(text: &[u8]) -> Option<Vec<&[u8]>> {
    if let Some(lone) = text.strip_suffix(b",").filter(|lone| is_quoted(lone)) {
        return Some(vec![lone]);
    }
    header_cells(text, b',', |name| is_plain_name(name) || is_quoted(name)).filter(|names| names.len() > 1)
}

/// `Port "MAC Address" Type=static`. Only its capitals, and a quote or a default, tell it from text.
fn spaced_header(text: &[u8]) -> Option<Vec<&[u8]>> {
    let is_name = |name: &[u8]| {
        let words = if is_quoted(name) && name.contains(&b' ') { &name[1..name.len() - 1] } else { name };
        is_plain_name(words)
            && words[0].is_ascii_uppercase()
            && !words.windows(2).any(|pair| pair[0] == b' ' && pair[1].is_ascii_digit())
    };
    header_cells(text, b' ', is_name)
        .filter(|names| names.len() > 2 && names.iter().filter(|name| name_and_default(name).1.is_none()).count() > 1)
}

fn header_cells(text: &[u8], separator: u8, is_name: impl Fn(&[u8]) -> bool) -> Option<Vec<&[u8]>> {
    let is_value =
        |value: &[u8]| is_quoted(value) || !value.is_empty() && !value.iter().any(|byte| b"\", ".contains(byte));
    let checked = cells::split(text, separator, usize::MAX).map(|cell| {
        let (name, default) = name_and_default(cell);
        (is_name(name) && default.is_none_or(is_value)).then_some(cell)
    });
    checked.collect::<Option<Vec<_>>>().filter(|cells| cells.iter().any(|cell| name_and_default(cell).1.is_none()))
}

fn is_quoted(text: &[u8]) -> bool {
    matches!(text, [b'"', inner @ .., b'"'] if inner.split_str("\"\"").all(|piece| !piece.contains(&b'"')))
}
