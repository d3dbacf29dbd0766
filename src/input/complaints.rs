//! Lines that are not a command's output: the device's refusal, or the end of the session.

use bstr::ByteSlice;

use crate::spec::common::complaints::{HANG_UPS, NO_ERROR, REFUSALS};
use crate::text::WordSet;

/// Whether a line is the device's or the transport's complaint rather than a command's output.
#[inline]
pub fn is_device_error(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    match line {
        [b'^'] => true,
        [b'%', rest @ ..] => rest.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic) && !is_log_tag(rest),
        _ => match after(line, b"error:") {
            Some(cause) => !says_no_error(cause) && !cause.contains(&b':'),
            None => has_wording(line, REFUSALS) || is_hang_up(line),
        },
    }
}

/// Whether an unindented line says that the session is over, or never began.
#[inline]
pub fn is_hang_up(line: &[u8]) -> bool {
    has_wording(line, HANG_UPS)
}

/// `LINK-3-UPDOWN:` opens a log message, and no complaint.
fn is_log_tag(text: &[u8]) -> bool {
    let tag = text.split_str(" ").next().unwrap_or_default();
    tag.windows(3).any(|three| matches!(three, [b'-', b'0'..=b'7', b'-']))
}

fn says_no_error(cause: &[u8]) -> bool {
    let first = cause.split(|byte| !byte.is_ascii_alphanumeric()).find(|word| !word.is_empty());
    first.is_none_or(|word| NO_ERROR.contains(word) || word.iter().all(|byte| b"0x".contains(byte)))
}

#[inline]
fn has_wording(line: &[u8], wordings: &WordSet) -> bool {
    wordings.may_open(line)
        && wordings.iter().any(|wording| {
            let (opening, part) = wording.split_once_str("*").unwrap_or((wording, b""));
            after(line, opening).is_some() && line.contains_str(part)
        })
}

#[inline]
fn after<'a>(line: &'a [u8], opening: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = line.split_at_checked(opening.len())?;
    start.eq_ignore_ascii_case(opening).then_some(rest)
}
