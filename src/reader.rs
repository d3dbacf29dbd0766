//! The reading half of the pipeline: bytes in, documents out.

use std::io;
use std::sync::Arc;

use crate::detect::Detector;
use crate::document::Document;
use crate::input::{Window, Windows};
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
        sections: Vec<Section>,
        dropped: Vec<Dropped>,
    },
    Opaque(&'a [u8], PassedThrough),
}

pub type Emit<'e> = &'e mut dyn FnMut(Piece) -> io::Result<()>;

pub struct Reader {
    windows: Windows,
    text: TextReader,
}

impl Reader {
    pub fn new(options: &Options, window_bytes: usize) -> Reader {
        Reader { windows: Windows::new(window_bytes), text: TextReader::new(options) }
    }

    pub fn push(&mut self, bytes: &[u8], emit: Emit) -> io::Result<()> {
        self.windows.push(bytes, &mut |window| emit(self.text.read(window)))
    }

    /// Emits all that is held, as at a stall or at the end of input.
    pub fn flush(&mut self, emit: Emit) -> io::Result<()> {
        self.windows.flush(&mut |window| emit(self.text.read(window)))
    }
}

struct TextReader {
    detector: Detector,
    parser: Parser,
}

impl TextReader {
    fn new(options: &Options) -> TextReader {
        TextReader { detector: Detector::new(options), parser: Parser::default() }
    }

    fn read<'a>(&mut self, window: Window<'a>) -> Piece<'a> {
        let (raw, clean) = match window {
            Window::Text { raw, clean } => (raw, clean),
            Window::Opaque(raw, why) => return Piece::Opaque(raw, why),
        };
        let mut dropped = vec![Dropped::Padding];
        if clean.len() != raw.len() {
            note(&mut dropped, Dropped::TerminalArtefacts);
        }
        let outputs = self.detector.split(&clean).into_iter();
        let sections = outputs.map(|output| Section {
            document: self.parser.parse(&output, &mut dropped),
            command: output.command,
            spec: output.spec,
            continued: output.continued,
        });
        Piece::Parsed { raw, sections: sections.collect(), dropped }
    }
}
