//! Named formats for other programs. They bypass the gate: each is delivered whole, or refused.

mod blocks;
mod csv;
#[cfg(feature = "formats")]
mod llm;

use std::io;

use self::blocks::Block;
use crate::compactor::{Compacted, compact};
use crate::document::Document;
use crate::options::{Format, Options};
use crate::reader::Piece;
use crate::report::{PassedThrough, Report, note};
use crate::tokens;
use crate::tree::MAX_DOCUMENT_BYTES;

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

    pub fn take(&mut self, piece: Piece, report: &mut Report) {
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

    pub fn finish(&self) -> io::Result<Vec<u8>> {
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

/// One way to render an input.
#[derive(Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// Its format.
    pub format: Format,
    /// Whether TextFSM templates were offered the input.
    pub with_textfsm: bool,
    /// The text and what it drops, or why the format was refused.
    pub rendering: io::Result<Compacted>,
    /// An estimate of the text's o200k tokens, or `None` if it was refused.
    pub tokens: Option<usize>,
}

/// Renders `input` in every format, with and without any TextFSM templates in `options`, for callers
/// that choose by a policy of their own.
///
/// ```
/// use nterse::{Format, Options, candidates};
///
/// let input = br#"[{"port": "Et1", "vlan": 10}, {"port": "Et2", "vlan": 20}]"#;
/// let all = candidates(input, &Options::default());
/// let csv = all.into_iter().find(|candidate| candidate.format == Format::Csv).unwrap();
/// assert_eq!(csv.rendering?.text, b"port,vlan\nEt1,10\nEt2,20\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn candidates(input: &[u8], options: &Options) -> Vec<Candidate> {
    let mut all = Vec::new();
    for textfsm in [None].into_iter().chain(options.textfsm.clone().map(Some)) {
        for &format in <Format as clap::ValueEnum>::value_variants() {
            let rendering = compact(input, &Options { format, textfsm: textfsm.clone(), ..options.clone() });
            let tokens = rendering.as_ref().ok().map(|compacted| tokens::estimate(&compacted.text));
            all.push(Candidate { format, with_textfsm: textfsm.is_some(), rendering, tokens });
        }
    }
    all
}
