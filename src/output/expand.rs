//! Compact text back to plain lines, or to the JSON or XML that it came from.

use std::io::{self, BufRead, Read, Write};

use super::{notation, plain, tree, v0_1};
use crate::input::prefix;
use crate::model::{Document, Kind, Line};
use crate::parse::tree::MAX_DOCUMENT_BYTES;

/// Lines are written in batches of this many, each with its own column widths.
const BATCH_LINES: usize = 4096;
/// A longer line is copied as it is.
const MAX_LINE_BYTES: usize = MAX_DOCUMENT_BYTES;
/// The most that one JSON or XML document may unfold to.
const MAX_TREE_BYTES: usize = 4 * MAX_DOCUMENT_BYTES;

/// Writes what `compact` stands for, using nothing but its text. Lines that are not in the
/// notation come out as they are. It fails on a template that release 0.1 wrote: see [`expand_from_0_1`].
///
/// ```
/// let mut plain = Vec::new();
/// nterse::expand(&b"{runts; giants; CRC}:0\n"[..], &mut plain)?;
/// assert_eq!(plain, b"runts:0\ngiants:0\nCRC:0\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn expand(compact: impl BufRead, out: impl Write) -> io::Result<()> {
    unfold(compact, prefix::Restorer::new(out))
}

/// Writes what compact text from release 0.1 stands for. That release had another notation.
pub fn expand_from_0_1(compact: impl BufRead, out: impl Write) -> io::Result<()> {
    decode(compact, Decoder::Old(v0_1::Decoder::default()), prefix::Restorer::new(out))
}

/// The same as [`expand`], but host prefixes stay said once, as the reader gives them.
pub fn unfold(compact: impl BufRead, out: impl Write) -> io::Result<()> {
    decode(compact, Decoder::Current(notation::Decoder::default()), out)
}

enum Decoder {
    Current(notation::Decoder),
    Old(v0_1::Decoder),
}

impl Decoder {
    fn push(&mut self, line: &[u8], document: &mut Document) -> io::Result<()> {
        match self {
            Decoder::Current(decoder)
                if !decoder.is_reading_rows() && notation::is_from_0_1(line.trim_ascii_start()) =>
            {
                let message = "release 0.1 wrote this text; read it with `nterse expand --from 0.1`";
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
            Decoder::Current(decoder) => decoder.push(line, document),
            Decoder::Old(decoder) => decoder.push(line, document),
        }
        Ok(())
    }

    fn finish(&mut self, document: &mut Document) {
        match self {
            Decoder::Current(decoder) => decoder.finish(document),
            Decoder::Old(decoder) => decoder.finish(document),
        }
    }

    fn has_met_notation(&self) -> bool {
        !matches!(self, Decoder::Current(decoder) if !decoder.has_met_notation())
    }
}

fn decode(mut compact: impl BufRead, mut decoder: Decoder, out: impl Write) -> io::Result<()> {
    let mut batch = Batch { document: Document::default(), as_read: Some(Vec::new()), seen: 0, in_tree: false, out };
    let (mut line, mut in_long_line, mut is_first) = (Vec::new(), false, true);
    while compact.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        if in_long_line || line.len() == MAX_LINE_BYTES {
            decoder.finish(&mut batch.document);
            batch.write()?;
            batch.out.write_all(&line)?;
            in_long_line = !line.ends_with(b"\n");
        } else {
            let text = line.strip_suffix(b"\n").map_or(&line[..], |text| text.strip_suffix(b"\r").unwrap_or(text));
            let byte_order_mark = if std::mem::take(&mut is_first) { "\u{FEFF}" } else { "" };
            decoder.push(text.strip_prefix(byte_order_mark.as_bytes()).unwrap_or(text), &mut batch.document)?;
            batch.as_read.take_if(|_| decoder.has_met_notation());
            if let Some(as_read) = &mut batch.as_read {
                as_read.extend_from_slice(&line);
            }
            if !matches!(&decoder, Decoder::Current(decoder) if decoder.is_holding_lines()) {
                batch.write_if_full()?;
            }
        }
        line.clear();
    }
    decoder.finish(&mut batch.document);
    batch.write()?;
    batch.out.flush()
}

struct Batch<W> {
    document: Document,
    /// Its bytes, until some line proves to be notation. Text that passed through then passes through again.
    as_read: Option<Vec<u8>>,
    /// How many of its lines `in_tree` accounts for.
    seen: usize,
    /// A tree has begun and not ended, and can only be written whole.
    in_tree: bool,
    out: W,
}

impl<W: Write> Batch<W> {
    fn write_if_full(&mut self) -> io::Result<()> {
        for note in self.document.lines[self.seen..].iter().filter(|line| line.kind == Kind::Note && line.depth == 0) {
            let text = self.document.text(note);
            self.in_tree = tree::Opening::parse(text).is_some() || self.in_tree && !tree::is_end_note(text);
        }
        self.seen = self.document.lines.len();
        let is_full = self.seen >= BATCH_LINES || self.document.size() > 256 * BATCH_LINES;
        let opens_tree =
            |line: &Line| line.kind == Kind::Note && tree::Opening::parse(self.document.text(line)).is_some();
        match self.document.lines.last().copied() {
            // The parts of a long document have no end notes between them.
            Some(opening) if is_full && opening.depth == 0 && opens_tree(&opening) => {
                let mut next = Document::default();
                next.push_from(&self.document, &opening);
                self.document.lines.pop();
                self.write()?;
                self.document = next;
                Ok(())
            }
            _ if self.in_tree && self.document.size() > MAX_TREE_BYTES => Err(io::Error::new(
                io::ErrorKind::InvalidData,
                format!("a document unfolds to over {} MiB", MAX_TREE_BYTES >> 20),
            )),
            _ if is_full && !self.in_tree => self.write(),
            _ => Ok(()),
        }
    }

    fn write(&mut self) -> io::Result<()> {
        let document = std::mem::take(&mut self.document);
        (self.seen, self.in_tree) = (0, false);
        if let Some(as_read) = &mut self.as_read {
            return self.out.write_all(&std::mem::take(as_read));
        }
        let plain_text = |lines: &[Line], outdent: u16| {
            let mut text = Vec::new();
            plain::write(&document, lines, outdent, &mut text);
            text
        };
        let (lines, mut written) = (&document.lines, 0);
        for note in (0..lines.len()).filter(|&at| lines[at].kind == Kind::Note) {
            if note >= written {
                self.out.write_all(&plain_text(&lines[written..note], 0))?;
                written = tree::expand(&document, note, &plain_text, &mut self.out)?.unwrap_or(note);
            }
        }
        self.out.write_all(&plain_text(&lines[written..], 0))
    }
}
