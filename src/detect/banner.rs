//! Banners in configuration. Their bodies are free text, which may look like anything.

use bstr::ByteSlice;

/// The longest banner body. With no closing delimiter within it, the opening line is ordinary text.
const MOST_BANNER_BYTES: usize = 16 * 1024;

/// Each line with its offset and without its LF, but for the bodies and closing lines of banners.
pub fn lines_outside_banners(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let (mut next, mut searched) = (0, 0);
    std::iter::from_fn(move || {
        let start = next;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        next = text.len().min(start + line.len() + 1);
        if start >= searched
            && let Some(delimiter) = delimiter(line)
        {
            match body_length(&text[next..], delimiter) {
                Some(length) => next += length,
                // Not looking again keeps a run of unclosed banners linear.
                None => searched = next + MOST_BANNER_BYTES / 16,
            }
        }
        Some((start, line))
    })
}

/// Whether a banner's body starts on the next line.
pub fn opens_banner(line: &[u8]) -> bool {
    delimiter(line).is_some()
}

/// What closes the banner that `line` leaves open.
#[inline]
pub fn delimiter(line: &[u8]) -> Option<&[u8]> {
    let rest = line.strip_prefix(b"banner ").or_else(|| line.strip_prefix(b"header "))?.trim_ascii();
    let (kind, text) = rest.split_once_str(" ").unwrap_or((rest, b""));
    let kinds = ["motd", "login", "exec", "incoming", "slip-ppp", "prompt-timeout", "config-save", "shell"];
    kinds.iter().find(|known| known.as_bytes() == kind)?;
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
    let end = text[..text.len().min(MOST_BANNER_BYTES)].find(delimiter)?;
    Some(text[end..].find_byte(b'\n').map_or(text.len(), |newline| end + newline + 1))
}
