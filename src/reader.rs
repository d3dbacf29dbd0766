//! The reading half of the pipeline: bytes in, documents out.

use std::io;
use std::sync::Arc;

use crate::detect::Detector;
use crate::document::Document;
use crate::fault;
use crate::input::{Decoder, Window, Windows};
use crate::options::Options;
use crate::report::{Dropped, PassedThrough, note};
use crate::spec::Spec;
use crate::structure::Parser;

/// One command's output, or the part of it in one window.
pub struct Section {
    pub command: Option<String>,
    pub spec: Option<Arc<Spec>>,
    /// It goes on from the previous piece's last section.
    pub continued: bool,
    pub document: Document,
}

pub enum Piece<'a> {
    /// `sections` say all that `raw` does, but for the noise in `dropped`.
    Parsed {
        raw: &'a [u8],
        /// `raw` less terminal artefacts, to write if `sections` come out no smaller.
        clean: &'a [u8],
        sections: Vec<Section>,
        dropped: Vec<Dropped>,
    },
    Opaque(&'a [u8], PassedThrough),
}

pub type Emit<'e> = &'e mut dyn FnMut(Piece) -> io::Result<()>;

pub struct Reader {
    decoder: Decoder,
    text: TextReader,
}

impl Reader {
    pub fn new(options: &Options, window_bytes: usize) -> Reader {
        Reader { decoder: Decoder::new(window_bytes), text: TextReader::new(options, window_bytes) }
    }

    pub fn push(&mut self, bytes: &[u8], emit: Emit) -> io::Result<()> {
        self.decoder.push(bytes, &mut |bytes| self.text.push(bytes, emit))
    }

    /// Ends the input, and emits all that is held.
    pub fn flush(&mut self, emit: Emit) -> io::Result<()> {
        self.release(true, emit)
    }

    /// Emits all that is held, though more may come.
    pub fn stall(&mut self, emit: Emit) -> io::Result<()> {
        self.release(false, emit)
    }

    fn release(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        self.decoder.flush(last, &mut |bytes| self.text.push(bytes, emit))?;
        self.text.flush(last, emit)
    }
}

/// Reads what a terminal was sent.
struct TextReader {
    windows: Windows,
    sections: Sections,
}

impl TextReader {
    fn new(options: &Options, window_bytes: usize) -> TextReader {
        let sections = Sections { detector: Detector::new(options), parser: Parser::default() };
        TextReader { windows: Windows::new(window_bytes), sections }
    }

    fn push(&mut self, bytes: &[u8], emit: Emit) -> io::Result<()> {
        self.windows.push(bytes, &mut |window| emit(self.sections.read(window)))
    }

    fn flush(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        self.windows.flush(last, &mut |window| emit(self.sections.read(window)))
    }
}

struct Sections {
    detector: Detector,
    parser: Parser,
}

impl Sections {
    fn read<'a>(&mut self, window: Window<'a>) -> Piece<'a> {
        match window {
            Window::Text { raw, clean } => fault::contain(|| self.parse(raw, clean)).unwrap_or_else(|| {
                self.parser = Parser::default();
                Piece::Opaque(raw, PassedThrough::Fault)
            }),
            Window::Live { line, unseen } => {
                self.detector.observe(line);
                Piece::Opaque(unseen, PassedThrough::NotSmaller)
            }
            Window::Opaque(raw, why) => Piece::Opaque(raw, why),
        }
    }

    fn parse<'a>(&mut self, raw: &'a [u8], clean: &'a [u8]) -> Piece<'a> {
        let mut dropped = vec![Dropped::Padding];
        if clean.len() != raw.len() {
            note(&mut dropped, Dropped::TerminalArtefacts);
        }
        let sections = self.detector.split(clean).into_iter().map(|output| Section {
            document: self.parser.parse(&output, &mut dropped),
            command: output.command,
            spec: output.spec,
            continued: output.continued,
        });
        Piece::Parsed { raw, clean, sections: sections.collect(), dropped }
    }
}
