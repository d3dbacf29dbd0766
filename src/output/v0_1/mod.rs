//! The reader for compact text as release 0.1 wrote it. People have stored such text, so this folder is frozen.

mod read;
mod syntax;

use bstr::ByteSlice;

use self::syntax::markers::ZERO_ERRORS_NOTE;
use crate::model::{Document, Kind};

/// In a tree, opens a list of strings that follow the pattern after it, in which `$1` is a line's first value.
const PATTERN_MARKER: &str = ": |each ";
const MAX_SLOTS: usize = 9;

/// Gives the same lines as today's reader does.
#[derive(Default)]
pub struct Decoder {
    lines: read::Decoder,
    in_tree: bool,
    /// The depth and the pattern of the open list.
    pattern: Option<(u16, Vec<u8>)>,
}

impl Decoder {
    pub fn push(&mut self, line: &[u8], document: &mut Document) {
        let mut decoded = Document::default();
        self.lines.push(line, &mut decoded);
        self.translate(&decoded, document);
    }

    pub fn finish(&mut self, document: &mut Document) {
        let mut decoded = Document::default();
        self.lines.finish(&mut decoded);
        self.translate(&decoded, document);
    }

    fn translate(&mut self, decoded: &Document, document: &mut Document) {
        for line in &decoded.lines {
            let text = if line.in_table() { b"" } else { decoded.text(line) };
            self.pattern.take_if(|(depth, _)| line.depth <= *depth);
            let opened =
                text.split_once_str(PATTERN_MARKER).filter(|(label, _)| self.in_tree && !label.contains_str(": "));
            let translated = match (&self.pattern, opened) {
                _ if line.kind == Kind::Note && text == ZERO_ERRORS_NOTE => continue,
                _ if line.kind == Kind::Note && (text.starts_with(b"[json") || text.starts_with(b"[xml")) => {
                    self.in_tree = !text.ends_with(b" end]");
                    None
                }
                _ if line.kind != Kind::Text => None,
                (Some((_, pattern)), _) => {
                    text.strip_prefix(b"- ").map(<[u8]>::to_vec).or_else(|| fill(pattern, text)).map(item)
                }
                (None, Some((label, pattern))) => {
                    self.pattern = Some((line.depth, pattern.to_vec()));
                    Some([label, b":"].concat())
                }
                (None, None) => None,
            };
            match translated {
                Some(text) => document.push_text(line.kind, line.depth, &text).take_place_of(line),
                None => document.push_from(decoded, line),
            };
        }
    }
}

/// The string that a `line` of values stands for.
fn fill(pattern: &[u8], line: &[u8]) -> Option<Vec<u8>> {
    let values: Vec<_> = line.split_str(" ").take(MAX_SLOTS).collect();
    let mut pieces = pattern.split_str("$");
    let first = pieces.next()?.to_vec();
    pieces.try_fold(first, |text, piece| {
        let (slot, rest) = piece.split_first()?;
        Some([&text, *values.get(usize::from(slot.checked_sub(b'1')?))?, rest].concat())
    })
}

/// A list's item that holds `string`.
fn item(string: Vec<u8>) -> Vec<u8> {
    [b"- '", &string.replace("\\", "\\\\").replace("'", "\\'")[..], b"'"].concat()
}
