//! Compact text back to plain lines.

use std::io::{self, BufRead, Write};

use bstr::io::BufReadExt;

use crate::document::Document;
use crate::notation::Decoder;

/// Writes the plain lines that `compact` stands for.
pub fn expand(mut compact: impl BufRead, mut out: impl Write) -> io::Result<()> {
    let (mut decoder, mut document) = (Decoder::default(), Document::default());
    compact.for_byte_line(|line| {
        decoder.push(line, &mut document);
        Ok(true)
    })?;
    decoder.finish(&mut document);
    for line in &document.lines {
        out.write_all(&b" ".repeat(line.depth.into()))?;
        out.write_all(document.text(line))?;
        out.write_all(b"\n")?;
    }
    out.flush()
}
