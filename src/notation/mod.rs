//! The compact notation: each construct's writer beside its reader.

use bstr::ByteSlice;

use crate::document::{Document, Kind};

/// Writes documents one after another, carrying an open table or group across them.
#[derive(Default)]
pub struct Encoder {}

impl Encoder {
    /// Appends `document`, folded, to `out`.
    pub fn encode(&mut self, document: &Document, out: &mut Vec<u8>) {
        for line in &document.lines {
            out.resize(out.len() + usize::from(line.depth), b' ');
            if line.in_table() {
                out.extend(bstr::join(",", document.cells(line)));
            } else {
                out.extend_from_slice(document.text(line));
            }
            out.push(b'\n');
        }
    }

    /// Ends any open table or group, so that unrelated text can follow.
    pub fn close(&mut self, _out: &mut Vec<u8>) {}
}

/// Reads the notation back, a line at a time.
#[derive(Default)]
pub struct Decoder {}

impl Decoder {
    /// Adds to `document` the lines that are complete once `line` (with no line end) is known.
    /// The caller may take or clear `document` between calls. Exact lines come back as text, with
    /// their leading spaces as depth; unescaped `[omitted: ...]`, `[json...]` and `[xml...]` lines
    /// come back as notes.
    pub fn push(&mut self, line: &[u8], document: &mut Document) {
        let text = line.trim_start_with(|c| c == ' ');
        document.push_text(Kind::Text, (line.len() - text.len()) as u16, text);
    }

    pub fn finish(&mut self, _document: &mut Document) {}
}
