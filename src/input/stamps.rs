//! The time stamp that a terminal's log or a CI runner puts before every line.
//!
//! The stamps are data, so the lossless filter keeps them. Where records are wanted they go, under a marker.

use bstr::ByteSlice;

use super::prompt;
use crate::text::class::is_month_or_day;
use crate::text::has_digit;
use crate::text::scan::{self, has_gap};

/// Stands above the first lines that lost their stamps.
pub const MARKER: &[u8] = b"[omitted: the time stamp before each line]";
/// `[Mon Mar 09 10:15:02.000 2026] ` is about the longest.
const MAX_STAMP_BYTES: usize = 40;
/// Lines with no stamp, such as the logger's own title, may be one in this many.
const LINES_PER_UNSTAMPED: usize = 4;

#[derive(Default)]
pub struct Stamps {
    /// A stamp with the space after it, once the lines have proved to be a terminal's.
    example: Vec<u8>,
}

impl Stamps {
    /// `text` without its stamps, if it has any.
    pub fn strip(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        let mut stripped = Vec::new();
        if self.example.is_empty() {
            self.example = find(text)?.to_vec();
            stripped.extend_from_slice(MARKER);
            stripped.push(b'\n');
        }
        for line in text.lines_with_terminator() {
            stripped.extend_from_slice(after(&self.example, line).unwrap_or(line));
        }
        Some(stripped)
    }
}

/// One of the stamps of `text`. A log's messages have their own times, which stay: only a terminal stamps a prompt
/// or a table's header.
fn find(text: &[u8]) -> Option<&[u8]> {
    let example = text.lines().take(LINES_PER_UNSTAMPED).find_map(stamp)?;
    let (mut stamped, mut unstamped, mut is_terminals) = (0, 0, false);
    for (_, line) in scan::lines(text).filter(|(_, line)| !line.is_empty()) {
        let Some(rest) = after(example, line) else {
            unstamped += 1;
            continue;
        };
        let is_header =
            || !has_digit(rest) && !rest.contains(&b':') && has_gap(rest.trim_ascii()) && scan::words(rest).count() > 2;
        is_terminals = is_terminals || prompt::is_prompt(rest) || stamped < LINES_PER_UNSTAMPED && is_header();
        stamped += 1;
    }
    (is_terminals && unstamped * LINES_PER_UNSTAMPED <= stamped).then_some(example)
}

/// The stamp that `line` starts with, and the space after it.
fn stamp(line: &[u8]) -> Option<&[u8]> {
    let start = &line[..line.len().min(MAX_STAMP_BYTES)];
    let is_clock = |part: &[u8]| matches!(part, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'6']);
    let clock = start.windows(6).position(is_clock)?;
    let closer = if start[0] == b'[' { b']' } else { b' ' };
    let end = clock + start[clock..].find_byte(closer)? + 1;
    let end = end + usize::from(closer == b']' && line.get(end) == Some(&b' '));
    let mut words = start[..clock].split(|byte| !byte.is_ascii_alphabetic());
    words.all(|word| matches!(word, b"" | b"T") || is_month_or_day(word)).then(|| &line[..end])
}

/// What follows a stamp like `example` in `line`.
fn after<'l>(example: &[u8], line: &'l [u8]) -> Option<&'l [u8]> {
    let is_like = |(known, byte): (&u8, &u8)| match known {
        // A day of the month may be padded with a space.
        b'0'..=b'9' | b' ' => byte.is_ascii_digit() || *byte == b' ',
        _ => known == byte || known.is_ascii_alphabetic() && byte.is_ascii_alphabetic(),
    };
    let bare = example.trim_ascii_end();
    let rest = line.get(bare.len()..).filter(|_| bare.iter().zip(line).all(is_like))?;
    Some(rest.strip_prefix(&example[bare.len()..]).unwrap_or(rest))
}
