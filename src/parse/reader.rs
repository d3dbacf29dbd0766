//! The reading half of the pipeline: bytes in, documents out.

use std::io;
use std::sync::Arc;

use super::text::Parser;
use super::textfsm;
use super::tree::{self, Part, Sequel, Splitter, Tree, Unframer};
use crate::input::redact::Redactor;
use crate::input::{Decoder, Detector, Output, WINDOW_BYTES, Window, Windows};
use crate::model::{Document, Dropped, Kind, Line, PassedThrough, Role, Syntax, level, note};
use crate::options::{Format, Options};
use crate::panics;
use crate::spec::Spec;

/// One command's output, or the part of it in one window.
pub struct Section {
    pub command: Option<String>,
    pub spec: Option<Arc<Spec>>,
    /// It goes on from the previous piece's last section.
    pub continued: bool,
    /// It is linked, and opens with reminders of the host, command and headings that its lines are under.
    pub document: Document,
    /// One for each member of a tree that holds device output.
    pub embedded: Vec<Embedded>,
}

impl Section {
    pub fn of(document: Document) -> Section {
        Section { command: None, spec: None, continued: false, document, embedded: Vec::new() }
    }
}

/// What is known of the device output within one of a tree's strings.
#[derive(Clone, Default)]
pub struct Embedded {
    pub command: Option<String>,
    pub spec: Option<Arc<Spec>>,
    pub syntax: Syntax,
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
    /// Before the redactor, since a chunk's header may stand within the name of a secret.
    unframer: Unframer,
    /// Before every stage that can give up, so that no piece has a secret, not even in its `raw`.
    redactor: Redactor,
    splitter: Splitter,
    text: TextReader,
}

impl Reader {
    pub fn new(options: &Options, window_bytes: usize) -> Reader {
        let text =
            TextReader::new(options, if options.textfsm.is_some() { textfsm::WINDOW_BYTES } else { window_bytes });
        Reader {
            decoder: Decoder::new(window_bytes),
            unframer: Unframer::default(),
            redactor: Redactor::new(options),
            splitter: Splitter::default(),
            text,
        }
    }

    /// Leaves out a time stamp that a terminal put on every line, as options that lose data do.
    pub fn without_stamps(mut self) -> Reader {
        self.text.windows.drop_stamps();
        self
    }

    pub fn push(&mut self, bytes: &[u8], emit: Emit) -> io::Result<()> {
        let split = &mut |bytes: &[u8]| self.splitter.push(bytes, &mut |part| self.text.take(part, emit));
        let redact = &mut |bytes: &[u8]| self.redactor.push(bytes, split);
        self.decoder.push(bytes, &mut |bytes| self.unframer.push(bytes, redact))
    }

    /// Ends the input, and emits all that is held.
    pub fn flush(&mut self, emit: Emit) -> io::Result<()> {
        self.release(true, emit)
    }

    /// Emits all that is held, though more may come.
    pub fn stall(&mut self, emit: Emit) -> io::Result<()> {
        self.release(false, emit)
    }

    /// Each reason so far why templates gave no rows.
    pub fn textfsm_misses(&self) -> &[String] {
        &self.text.sections.textfsm_misses
    }

    fn release(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        let sequel = if last { Sequel::Nothing } else { Sequel::Stalled };
        let take = &mut |part: Part| self.text.take(part, emit);
        let split = &mut |bytes: &[u8]| self.splitter.push(bytes, take);
        let redact = &mut |bytes: &[u8]| self.redactor.push(bytes, split);
        self.decoder.flush(last, &mut |bytes| self.unframer.push(bytes, redact))?;
        self.unframer.flush(redact)?;
        self.redactor.flush(last, split)?;
        self.splitter.release(sequel, take)?;
        if !last {
            self.text.sections.detector.note_stall();
        }
        self.text.windows.flush(last, &mut |window| self.text.sections.read(window, sequel, emit))
    }
}

/// Reads what a terminal was sent.
struct TextReader {
    windows: Windows,
    sections: Sections,
}

impl TextReader {
    fn new(options: &Options, window_bytes: usize) -> TextReader {
        let sections = Sections::new(options);
        TextReader { windows: Windows::new(window_bytes).for_options(options), sections }
    }

    fn take(&mut self, part: Part, emit: Emit) -> io::Result<()> {
        let read = &mut |window: Window| self.sections.read(window, Sequel::Stalled, emit);
        match part {
            Part::Text(bytes) => return self.windows.push(bytes, read),
            _ => self.windows.flush(true, read)?,
        }
        match part {
            Part::Tree(tree) if self.windows.is_binary() => emit(Piece::Opaque(tree.raw, PassedThrough::Binary)),
            part => emit(self.sections.read_part(part)),
        }
    }
}

struct Sections {
    options: Options,
    detector: Detector,
    parser: Parser,
    /// The lines that the next section may still be under, outermost first.
    open: Document,
    textfsm_misses: Vec<String>,
}

impl Sections {
    fn new(options: &Options) -> Sections {
        Sections {
            options: options.clone(),
            detector: Detector::new(options),
            parser: Parser::default(),
            open: Document::default(),
            textfsm_misses: Vec::new(),
        }
    }

    fn read(&mut self, window: Window, sequel: Sequel, emit: Emit) -> io::Result<()> {
        match window {
            // Colours and pager prompts hide a document until they are undone.
            Window::Text { raw, clean } if raw.len() != clean.len() && tree::has_document(clean) => {
                tree::split(clean, sequel, &mut |part| emit(with_artefacts_noted(self.read_part(part))))
            }
            Window::Text { raw, clean } => emit(self.contain(raw, |sections| sections.parse(raw, clean))),
            Window::Live { line, unseen } => {
                self.detector.observe(line);
                emit(Piece::Opaque(unseen, PassedThrough::NotSmaller))
            }
            Window::Opaque(raw, why) => emit(Piece::Opaque(raw, why)),
        }
    }

    fn read_part<'a>(&mut self, part: Part<'a>) -> Piece<'a> {
        match part {
            Part::Text(clean) => self.contain(clean, |sections| sections.parse(clean, clean)),
            Part::Tree(tree) => self.contain(tree.raw, |sections| sections.parse_tree(tree)),
            Part::Opaque(raw, why) => Piece::Opaque(raw, why),
        }
    }

    fn contain<'a>(&mut self, raw: &'a [u8], parse: impl FnOnce(&mut Self) -> Piece<'a>) -> Piece<'a> {
        panics::contain(|| parse(self)).unwrap_or_else(|| {
            self.parser = Parser::default();
            Piece::Opaque(raw, PassedThrough::Fault)
        })
    }

    fn parse_tree<'a>(&mut self, mut tree: Tree<'a>) -> Piece<'a> {
        // No table goes on past a tree.
        self.parser = Parser::default();
        let (raw, mut dropped) = (tree.raw, vec![Dropped::Padding]);
        // Programs get every string as it came.
        if self.options.format == Format::Terse {
            tree.read_outputs(self.options.command.as_deref(), &mut |text, command| {
                let options = Options { command: command.map(str::to_owned), textfsm: None, ..self.options.clone() };
                read_whole(text.as_bytes(), &options, &mut dropped)
            });
        }
        let mut section = Section { command: self.detector.command(), ..tree.into_section() };
        self.remind(&mut section.document);
        Piece::Parsed { raw, clean: raw, sections: vec![section], dropped }
    }

    /// Opens `document` with copies of the earlier lines that it is under, and notes those that it leaves open.
    fn remind(&mut self, document: &mut Document) {
        // A host, such as `ok: [sw1] =>`, is under no other.
        let level_of = |first: &Line| if first.role == Role::Host { level::HOST } else { first.level };
        let Some(first_level) = document.lines.first().map(level_of) else { return };
        let own_lines = document.lines.len();
        for line in self.open.lines.iter().take_while(|line| line.level < first_level) {
            document.push_from(&self.open, line).reminder = true;
        }
        if document.lines.len() > own_lines {
            document.lines.rotate_left(own_lines);
            document.link();
        }
        let last = document.lines.len() - 1;
        let mut chain: Vec<usize> = document.ancestors(last).collect();
        chain.reverse();
        chain.extend(matches!(document.lines[last].role, Role::Host | Role::Command | Role::Scope).then_some(last));
        self.open = Document::default();
        for line in chain.into_iter().map(|at| &document.lines[at]) {
            if !matches!(line.kind, Kind::Text | Kind::Exact) {
                break;
            }
            // The rest of a record that a window cut is not one more record.
            self.open.push_from(document, line).role = if line.role == Role::Record { Role::Scope } else { line.role };
        }
    }

    fn document(&mut self, output: &Output, dropped: &mut Vec<Dropped>) -> Document {
        let templates =
            self.options.textfsm.as_ref().filter(|_| !output.continued && !output.body.trim_ascii().is_empty());
        match templates.map(|templates| textfsm::parse(templates, output, &self.options, dropped)) {
            Some(Ok(rows)) => {
                self.parser = Parser::default();
                return rows;
            }
            Some(Err(why)) if self.textfsm_misses.len() < textfsm::MAX_MISSES => note(&mut self.textfsm_misses, why),
            _ => {}
        }
        self.parser.parse(output, dropped)
    }

    fn parse<'a>(&mut self, raw: &'a [u8], clean: &'a [u8]) -> Piece<'a> {
        let mut dropped = vec![Dropped::Padding];
        if clean.len() != raw.len() {
            note(&mut dropped, Dropped::TerminalArtefacts);
        }
        let mut sections = Vec::new();
        for output in self.detector.split(clean) {
            let mut document = self.document(&output, &mut dropped);
            self.remind(&mut document);
            let Output { command, spec, continued, .. } = output;
            sections.push(Section { command, spec, continued, ..Section::of(document) });
        }
        Piece::Parsed { raw, clean, sections, dropped }
    }
}

fn with_artefacts_noted(mut piece: Piece) -> Piece {
    if let Piece::Parsed { dropped, .. } = &mut piece {
        note(dropped, Dropped::TerminalArtefacts);
    }
    piece
}

/// The sections of device output from within a tree, unless some of it is not text.
fn read_whole(text: &[u8], options: &Options, all_dropped: &mut Vec<Dropped>) -> Option<Vec<Section>> {
    let (mut windows, mut reader, mut all) = (Windows::new(WINDOW_BYTES), Sections::new(options), Vec::new());
    let read = &mut |window: Window| {
        let Window::Text { raw, clean } = window else { return Err(io::ErrorKind::InvalidData.into()) };
        if let Piece::Parsed { sections, dropped, .. } = reader.parse(raw, clean) {
            all.extend(sections);
            dropped.into_iter().for_each(|drop| note(all_dropped, drop));
        }
        Ok(())
    };
    windows.push(text, read).and_then(|()| windows.flush(true, read)).ok().map(|()| all)
}
