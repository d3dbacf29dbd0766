//! A capture as a terminal would have shown it, less the pager prompts that were answered.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::screen::{ARTEFACTS, Screen};
use super::{banner, pager, prompt};
use crate::text::scan::{any, between, one_of};

/// Cursor moves may stand for this many times a capture's bytes in padding.
const MAX_EXPANSION: usize = 4;

/// `raw` with no terminal artefacts and with LF line ends, or `None` if it is past the limit.
pub fn clean(raw: &[u8]) -> Option<Cow<'_, [u8]>> {
    let shown = if has_artefacts(raw) { Cow::Owned(show(raw)?) } else { Cow::Borrowed(raw) };
    Some(without_pagers(&shown).map_or(shown, Cow::Owned))
}

/// Most text has no control byte but line feeds, which is far quicker to test for.
fn has_artefacts(raw: &[u8]) -> bool {
    any(raw, |bytes| between(bytes, 0, 0x1F) & !one_of(b"\n")(bytes)) && any(raw, one_of(ARTEFACTS))
}

fn show(raw: &[u8]) -> Option<Vec<u8>> {
    let max_bytes = (raw.len() + pager::MAX_BYTES) * MAX_EXPANSION;
    let mut shown = Vec::with_capacity(raw.len());
    let line_end = line_end(raw);
    let (mut rest, mut is_at_pager) = (raw, false);
    while !rest.is_empty() {
        let end = rest.find_byte(line_end);
        let line = &rest[..end.unwrap_or(rest.len())];
        rest = &rest[end.map_or(rest.len(), |end| end + 1)..];
        let line = &line[..line.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1)];
        let start = shown.len();
        if any(line, |bytes| between(bytes, 0, 0x1F)) {
            is_at_pager = Screen::show(line, &mut shown, max_bytes, is_at_pager);
        } else {
            shown.extend_from_slice(line);
        }
        is_at_pager |= pager::strip(&shown[start..]).is_some();
        if end.is_some() && !(line_end == b'\r' && rest == b"\n") {
            shown.push(b'\n');
        }
    }
    (shown.len() <= max_bytes).then_some(shown)
}

/// CR for text that has no LF but a last one and draws nothing, as some serial loggers save it.
pub fn line_end(raw: &[u8]) -> u8 {
    let inner = raw.trim_ascii_end();
    let ends_in_cr = memchr::memchr2(b'\n', 0x1B, inner).is_none()
        && memchr::memchr_iter(b'\r', inner).nth(1).is_some()
        && !inner.split_str("\r").any(pager::is_alone);
    if ends_in_cr { b'\r' } else { b'\n' }
}

/// `text` less the pager prompts that output follows, or `None` if it has none.
fn without_pagers(text: &[u8]) -> Option<Vec<u8>> {
    let mut kept = Vec::new();
    let mut copied = 0;
    for (start, line) in banner::lines_outside_banners(text) {
        let Some(mut row) = pager::strip(line) else { continue };
        while let Some(rest) = pager::strip(row) {
            row = rest;
        }
        let alone = row.trim_ascii().is_empty();
        let end = start + line.len();
        let following = if alone { text[end..].trim_ascii_start().lines().next() } else { Some(row) };
        // With no output after it, the prompt is the only sign that the capture is cut short.
        if following.is_none_or(|line| is_quit_key(line.trim_ascii()) || prompt::ends_output(line.trim_ascii())) {
            continue;
        }
        kept.extend_from_slice(&text[copied..start]);
        copied = if alone { end + 1 } else { end - row.len() };
    }
    (copied > 0).then(|| {
        kept.extend_from_slice(&text[copied..]);
        kept
    })
}

fn is_quit_key(text: &[u8]) -> bool {
    matches!(text, b"q" | b"Q" | b"^C" | b"^Z")
}
