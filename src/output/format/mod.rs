//! Named formats for other programs. They bypass the gate: each is delivered whole, or refused.

mod blocks;
mod csv;
#[cfg(feature = "formats")]
mod llm;

use std::io;

use self::blocks::Block;
use crate::model::Document;
use crate::model::{PassedThrough, Report, note};
use crate::options::{Format, Options};
use crate::parse::Piece;
use crate::parse::tree::MAX_DOCUMENT_BYTES;

/// Holds the whole input's documents, since a format's first line depends on its last.
pub struct Formatter {
    format: Format,
    documents: Vec<Document>,
    bytes_read: usize,
    /// Why the input cannot be delivered.
    obstacle: Option<&'static str>,
}

impl Formatter {
    /// The formatter that `options` ask for, unless they ask for the notation.
    pub fn new(options: &Options) -> Option<Formatter> {
        let obstacle = options.max_tokens.map(|_| "a token budget applies only to the terse format");
        let format = options.format;
        (format != Format::Terse).then_some(Formatter { format, documents: Vec::new(), bytes_read: 0, obstacle })
    }

    pub fn take(&mut self, piece: Piece, _out: &mut Vec<u8>, report: &mut Report) {
        let (Piece::Parsed { raw, .. } | Piece::Opaque(raw, _)) = piece;
        self.bytes_read += raw.len();
        self.obstacle.get_or_insert(match piece {
            _ if self.bytes_read > MAX_DOCUMENT_BYTES => "the input is over 64 MiB",
            Piece::Opaque(_, PassedThrough::Binary) => "the input is not text",
            Piece::Opaque(_, PassedThrough::OverLimit) => "a line is too long, or a document too deep",
            Piece::Opaque(..) => "a part of the input could not be read",
            Piece::Parsed { sections, dropped, .. } => {
                self.documents.extend(sections.into_iter().map(|section| section.document));
                return dropped.into_iter().for_each(|drop| note(&mut report.dropped, drop));
            }
        });
    }

    /// Fails as soon as the format is sure to be refused.
    pub fn check(&self) -> io::Result<()> {
        self.obstacle.map_or(Ok(()), |why| Err(self.refusal(why)))
    }

    pub fn finish(&mut self) -> io::Result<Vec<u8>> {
        self.check()?;
        blocks::read(&self.documents).and_then(|blocks| render(self.format, blocks)).map_err(|why| self.refusal(&why))
    }

    fn refusal(&self, why: &str) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("cannot write {}: {why}", self.format))
    }
}

fn render(format: Format, blocks: Vec<Block>) -> Result<Vec<u8>, String> {
    let mut text = match format {
        Format::Csv => return csv::write(&blocks),
        Format::Json | Format::Terse => {
            serde_json::to_vec(&blocks::into_value(blocks)).map_err(|error| error.to_string())?
        }
        #[cfg(feature = "formats")]
        Format::Toon => llm::toon(&blocks::into_value(blocks))?.into_bytes(),
        #[cfg(feature = "formats")]
        Format::Gcf => llm::gcf(&blocks::into_value(blocks))?.into_bytes(),
        #[cfg(not(feature = "formats"))]
        Format::Toon | Format::Gcf => return Err("this build lacks the `formats` feature".to_owned()),
    };
    if !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    Ok(text)
}
