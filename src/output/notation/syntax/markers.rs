//! The fixed words of the notation, and which lines a reader takes for notation.

use bstr::ByteSlice;

use super::braces::Braces;
use super::{cells, range};
use crate::output::tree::{Opening, is_end_note};

/// The longest line that folding makes. A reader loses track in a longer one.
pub const MAX_LINE_BYTES: usize = 240;

/// Stands before a device's line that would otherwise be read as notation.
pub const ESCAPE: u8 = b'\\';

pub const TEMPLATE: &[u8] = b"[each row is like this:";
pub const TEMPLATE_WITH_REMARKS: &[u8] = b"[each row is like this, unless it says otherwise:";
/// Takes up the last template that has the same indentation.
pub const MORE_ROWS: &[u8] = b"[more rows as above]";
/// Takes up the template whose first row has the name between these.
pub const MORE_ROWS_LIKE: (&[u8], &[u8]) = (b"[more rows like ", b" above]");
/// Comes between the parts of rows that have too many values for one header.
pub const MORE_COLUMNS: &[u8] = b"[more columns of the same rows]";
/// How many templates back a line can reach.
pub const MAX_REMEMBERED_TEMPLATES: usize = 64;

/// Each of these comes before a table's header.
pub const TABLE: &[u8] = b"[table]";
pub const TABLE_CONTINUES: &[u8] = b"[table continues]";
pub const IN_EVERY_ROW: &[u8] = b"[in every row: ";
pub const IN_MOST_ROWS: &[u8] = b"[unless a row says otherwise: ";
/// The same for a stretch of rows. It comes again among the rows, with other values.
pub const ROWS_BELOW: &[u8] = b"[rows below: ";
/// Around the place that such a value has in the device's table.
pub const COLUMN: (&str, &str) = (" (column ", ")");

const TIMES: (&str, &str) = (" [", " times]");
const OMITTED: &[u8] = b"[omitted";

pub fn is_note(text: &[u8]) -> bool {
    text.starts_with(b"[") && (text.starts_with(OMITTED) || Opening::parse(text).is_some() || is_end_note(text))
}

/// Whether a line opens one of release 0.1's templates, which only its own reader knows.
pub fn is_from_0_1(text: &[u8]) -> bool {
    text.starts_with(b"[each: ") || text.starts_with(b"[each unless stated: ")
}

/// What follows the words that open a template.
pub fn template_opening(text: &[u8]) -> Option<&[u8]> {
    text.strip_prefix(TEMPLATE).or_else(|| text.strip_prefix(TEMPLATE_WITH_REMARKS))
}

/// If the line takes up an earlier template, the name that it gives. That is empty for the last one.
pub fn more_rows(text: &[u8]) -> Option<&[u8]> {
    if text == MORE_ROWS { Some(b"") } else { text.strip_prefix(MORE_ROWS_LIKE.0)?.strip_suffix(MORE_ROWS_LIKE.1) }
}

/// The `Name=value (column 3)` items of a bracket line.
pub fn hoisted(text: &[u8]) -> Option<&[u8]> {
    [IN_EVERY_ROW, IN_MOST_ROWS, ROWS_BELOW]
        .into_iter()
        .find_map(|opening| text.strip_prefix(opening))?
        .strip_suffix(b"]")
}

pub fn opens_table(text: &[u8]) -> bool {
    text == TABLE || text == TABLE_CONTINUES || hoisted(text).is_some()
}

/// How many more brackets `text` opens than it closes.
pub fn bracket_balance(text: &[u8]) -> isize {
    memchr::memchr2_iter(b'[', b']', text).map(|at| if text[at] == b'[' { 1 } else { -1 }).sum()
}

/// The line and the count, from `line [3 times]`.
#[inline]
pub fn repeats(text: &[u8]) -> Option<(&[u8], usize)> {
    let (line, count) = text.strip_suffix(TIMES.1.as_bytes())?.rsplit_once_str(TIMES.0)?;
    let count = count.to_str().ok()?.parse().ok().filter(|count| (2..=range::MAX_ROWS).contains(count))?;
    (line.len() <= MAX_LINE_BYTES).then_some((line, count))
}

pub fn write_repeats(count: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(format!("{}{count}{}", TIMES.0, TIMES.1).as_bytes());
}

/// The names, if `text` is a header that needs no bracket line: `Port,MAC Address,Type:`. Devices put a
/// space after a comma, and list numbers rather than words with none.
#[inline]
pub fn comma_header(text: &[u8]) -> Option<&[u8]> {
    let header = text.strip_suffix(b":").filter(|header| header.contains(&b','))?;
    let is_name = |(column, name): (usize, &[u8])| match name {
        [] => column == 0,
        [b'"', .., b'"'] => true,
        [b' ' | b'[' | b'\\' | b'\'' | b'{', ..] | [.., b' '] => false,
        _ => {
            name.iter().any(|byte| !byte.is_ascii_digit() && !b"./-".contains(byte))
                && name.find_byteset(":=\"").is_none()
        }
    };
    let names = || cells::split(header, b',', usize::MAX);
    (names().count() > 1 && names().enumerate().all(is_name)).then_some(header)
}

/// Whether a reader would take this line of device text, with no indentation, for something else.
#[inline]
pub fn needs_escape(text: &[u8]) -> bool {
    let text = &text[text.iter().take_while(|&&byte| byte == ESCAPE).count()..];
    let is_marker = || {
        is_note(text)
            || text == MORE_COLUMNS
            || opens_table(text)
            || is_from_0_1(text)
            || template_opening(text).or(more_rows(text)).is_some()
    };
    text.starts_with(b"[") && is_marker()
        || repeats(text).is_some()
        || comma_header(text).is_some()
        || Braces::parse(text).is_some()
}

/// The same for a line as the device printed it.
pub fn could_be_misread(line: &[u8]) -> bool {
    needs_escape(&line[crate::text::indent(line)..])
}
