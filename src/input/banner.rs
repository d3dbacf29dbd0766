//! Banners in configuration. Their bodies are free text, which may look like anything.

use bstr::ByteSlice;

use crate::spec::common::prompts::BANNERS;
use crate::text::scan;

/// The longest banner body. With no closing delimiter within it, the opening line is ordinary text.
const MAX_BANNER_BYTES: usize = 16 * 1024;

/// Each line with its offset and without its LF, but for the bodies and closing lines of banners.
pub fn lines_outside_banners(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let (mut body_end, mut searched) = (0, 0);
    scan::lines(text).filter(move |&(start, line)| {
        let (is_outside, next) = (start >= body_end, text.len().min(start + line.len() + 1));
        if is_outside
            && start >= searched
            && let Some(delimiter) = delimiter(line)
        {
            match body_length(&text[next..], delimiter) {
                Some(length) => body_end = next + length,
                // Not looking again keeps a run of unclosed banners linear.
                None => searched = next + MAX_BANNER_BYTES / 16,
            }
        }
        is_outside
    })
}

/// Whether a banner's body starts on the next line.
pub fn opens_banner(line: &[u8]) -> bool {
    delimiter(line).is_some()
}

/// What closes the banner that `line` leaves open.
#[inline]
pub fn delimiter(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"banner ").or_else(|| line.strip_prefix(b"header ")).and_then(delimiter_in)
}

fn delimiter_in(arguments: &[u8]) -> Option<&[u8]> {
    let rest = arguments.trim_ascii();
    let (kind, text) = rest.split_once_str(" ").unwrap_or((rest, b""));
    if !BANNERS.contains(kind) {
        return None;
    }
    let text = text.trim_ascii_start();
    let text = text.strip_prefix(b"information ").unwrap_or(text);
    let delimiter = match text {
        [] => return Some(b"EOF"),
        [b'^', b'C', ..] => &text[..2],
        // ASA repeats `banner motd` on every line, with no delimiter.
        [first, _, ..] if first.is_ascii_alphanumeric() => return None,
        _ => &text[..1],
    };
    (!text[delimiter.len()..].contains_str(delimiter)).then_some(delimiter)
}

/// The length of `text` up to the end of the line that has `delimiter`.
fn body_length(text: &[u8], delimiter: &[u8]) -> Option<usize> {
    let end = text[..text.len().min(MAX_BANNER_BYTES)].find(delimiter)?;
    Some(text[end..].find_byte(b'\n').map_or(text.len(), |newline| end + newline + 1))
}
