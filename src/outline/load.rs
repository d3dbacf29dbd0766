//! Reads a capture into an outline.

use std::io::{self, ErrorKind, Read};

use bstr::ByteSlice;

use super::{CELL_BREAK, Form, Line, Outline, Setting, words};
use crate::input::WINDOW_BYTES;
use crate::model::PassedThrough;
use crate::model::{Document, Kind};
use crate::options::Options;
use crate::parse::{Piece, Reader, Section};
use crate::spec::Strategy;
use crate::text::Span;

/// The most memory that one capture may take: its words, and 20 bytes a line.
const MAX_OUTLINE_BYTES: usize = 1 << 30;
/// Lines indented further stand side by side.
const MAX_INDENT_LEVELS: usize = 256;

/// Lines that only end a block of configuration, and so belong to it.
const CLOSERS: [&str; 8] = ["}", "next", "exit", "exit-address-family", "end-policy", "end-set", "endif", "quit"];

impl Outline {
    /// Reads a capture as the filter does.
    pub fn read(input: impl Read, options: &Options) -> io::Result<Outline> {
        Outline::load(input, Reader::new(options, WINDOW_BYTES))
    }

    /// Reads a capture with its JSON and XML in a layout that does not depend on the values.
    pub fn to_compare(input: impl Read, options: &Options) -> io::Result<Outline> {
        Outline::load(input, Reader::new(options, WINDOW_BYTES))
    }

    fn load(mut input: impl Read, mut reader: Reader) -> io::Result<Outline> {
        let mut loader = Loader::default();
        let mut chunk = Vec::new();
        while input.by_ref().take(WINDOW_BYTES as u64).read_to_end(&mut chunk)? > 0 {
            reader.push(&chunk, &mut |piece| loader.take(piece))?;
            chunk.clear();
        }
        reader.flush(&mut |piece| loader.take(piece))?;
        if let (bytes @ 1.., hash) = loader.binary {
            loader.opaque(format!("binary data: {bytes} bytes, hash {hash:016x}").as_bytes());
        }
        loader.close_to(0);
        Ok(loader.outline)
    }
}

#[derive(Default)]
struct Loader {
    outline: Outline,
    /// The indentation and index of each line that later lines may still belong to.
    open: Vec<(usize, usize)>,
    /// The setting of lines outside tables, and of rows.
    prose: u32,
    table: u32,
    /// Opaque bytes stopped inside the last line.
    mid_line: bool,
    has_tree: bool,
    /// The open tree has its host before it, as in `ok: [sw1] =>`, and so goes under that line.
    has_lead: bool,
    /// The length and hash of the binary data, which has no lines.
    binary: (usize, u64),
}

impl Loader {
    fn take(&mut self, piece: Piece) -> io::Result<()> {
        match piece {
            Piece::Parsed { sections, .. } => sections.iter().for_each(|section| self.section(section)),
            Piece::Opaque(raw, PassedThrough::Binary) => {
                self.binary = (self.binary.0 + raw.len(), words::hash((self.binary.1, raw)))
            }
            Piece::Opaque(raw, _) => self.opaque(raw),
        }
        if self.outline.bytes.len() + self.outline.lines.len() * size_of::<Line>() > MAX_OUTLINE_BYTES {
            let message = format!("too large: a capture may take up to {} MiB of memory", MAX_OUTLINE_BYTES >> 20);
            return Err(io::Error::new(ErrorKind::FileTooLarge, message));
        }
        Ok(())
    }

    fn section(&mut self, section: &Section) {
        let (mut document, form) = (Document::default(), form(section));
        for (at, line) in section.document.lines.iter().enumerate() {
            match (line.kind, section.document.syntax) {
                (Kind::Member(_), crate::model::Syntax::Tree(form)) if line.depth == 0 => {
                    super::tree::write(form, &mut crate::parse::tree::value_at(&section.document, at), &mut document);
                }
                (Kind::Member(_), _) => {}
                _ if line.reminder && line.kind != Kind::Header => {}
                _ => _ = document.push_from(&section.document, line),
            }
        }
        let document = &document;
        self.mid_line = false;
        if !section.continued || self.outline.settings.is_empty() {
            // Device output within a tree is nested by its depth.
            self.has_tree |= form == Form::Tree;
            self.close_to(if self.has_tree { usize::MAX } else { 0 });
            self.prose = self.add_setting(Setting {
                spec: section.spec.clone(),
                form,
                columns: Vec::new(),
                first_line: self.outline.lines.len() as u32,
                has_command: section.command.is_some(),
            });
        } else if self.prose_setting().form != form {
            self.prose = self.add_setting(Setting { form, ..self.prose_setting().clone() });
        }
        let runs = document.lines.chunk_by(|above, line| above.aligned && line.aligned && !line.after_gap);
        let margins = runs.flat_map(|run| std::iter::repeat_n(run.iter().map(|line| line.depth).min(), run.len()));
        for (line, margin) in document.lines.iter().zip(margins) {
            // A number that is lined up on the right is indented, but not nested.
            let is_lined_up = line.aligned && words::split(document.text(line)).next().is_some_and(words::is_figure);
            let is_lead =
                form == Form::Tree && line.kind == Kind::Exact && crate::parse::tree::is_lead(document.text(line));
            let depth = usize::from(margin.filter(|_| is_lined_up).unwrap_or(line.depth));
            let depth = depth + usize::from(self.has_lead && !is_lead);
            self.has_lead |= is_lead;
            match line.kind {
                Kind::Header => self.header(document.cells(line).map(cell).collect(), depth),
                Kind::Row => self.row(document, line, depth),
                Kind::Note => self.has_lead &= !crate::output::tree::is_end_note(document.text(line)),
                Kind::Exact if form == Form::Verbatim => self.configuration(document.text(line), depth),
                _ if document.text(line).trim_ascii().is_empty() => {}
                kind => {
                    let pushed = self.push(kind, depth, self.prose, document.text(line));
                    (pushed.after_gap, pushed.aligned) = (line.after_gap, line.aligned);
                }
            }
        }
    }

    /// A header that only repeats the one above the last row is left out.
    fn header(&mut self, columns: Vec<Vec<u8>>, depth: usize) {
        let sibling = self.open.iter().find(|(indent, _)| *indent == depth).map(|&(_, at)| &self.outline.lines[at]);
        if let Some(row) = sibling.filter(|line| line.kind == Kind::Row)
            && self.outline.settings[row.setting as usize].columns == columns
        {
            self.table = row.setting;
            return;
        }
        let text = columns.join(&CELL_BREAK);
        self.table = self.add_setting(Setting { columns, ..self.prose_setting().clone() });
        self.push(Kind::Header, depth, self.table, &text);
    }

    fn row(&mut self, document: &Document, row: &crate::model::Line, depth: usize) {
        self.push(Kind::Row, depth, self.table, b"");
        for (column, text) in document.cells(row).enumerate() {
            if column > 0 {
                self.extend(&[CELL_BREAK]);
            }
            if text.contains(&CELL_BREAK) { self.extend(&cell(text)) } else { self.extend(text) }
        }
    }

    fn configuration(&mut self, text: &[u8], depth: usize) {
        let words = text.trim_ascii();
        if words != b"#" {
            let closes = CLOSERS.iter().any(|closer| closer.as_bytes() == words);
            let indent = text.len() - text.trim_ascii_start().len();
            self.push(Kind::Exact, depth + 2 * indent + usize::from(closes), self.prose, text);
        }
    }

    fn opaque(&mut self, raw: &[u8]) {
        if self.outline.settings.is_empty() || self.prose_setting().form != Form::Verbatim {
            let first_line = self.outline.lines.len() as u32;
            let setting =
                Setting { spec: None, form: Form::Verbatim, columns: Vec::new(), first_line, has_command: false };
            self.prose = self.add_setting(setting);
        }
        for line in raw.lines_with_terminator() {
            if !self.mid_line {
                self.push(Kind::Exact, 0, self.prose, b"");
            }
            self.mid_line = !line.ends_with(b"\n");
            self.extend(line.strip_suffix(b"\n").unwrap_or(line));
        }
    }

    fn prose_setting(&self) -> &Setting {
        &self.outline.settings[self.prose as usize]
    }

    fn add_setting(&mut self, setting: Setting) -> u32 {
        self.outline.settings.push(setting);
        self.outline.settings.len() as u32 - 1
    }

    fn push(&mut self, kind: Kind, indent: usize, setting: u32, text: &[u8]) -> &mut Line {
        self.close_to(indent);
        let at = self.outline.lines.len();
        if self.open.len() < MAX_INDENT_LEVELS {
            self.open.push((indent, at));
        }
        let start = self.outline.bytes.len();
        self.outline.bytes.extend_from_slice(text);
        let text = Span::new(start..self.outline.bytes.len());
        self.outline.lines.push_mut(Line { text, end: at as u32 + 1, setting, kind, after_gap: false, aligned: false })
    }

    /// Adds to the last line.
    fn extend(&mut self, text: &[u8]) {
        self.outline.bytes.extend_from_slice(text);
        if let Some(line) = self.outline.lines.last_mut() {
            line.text.end = self.outline.bytes.len() as u32;
        }
    }

    fn close_to(&mut self, indent: usize) {
        while let Some((_, at)) = self.open.pop_if(|(open, _)| *open >= indent) {
            self.outline.lines[at].end = self.outline.lines.len() as u32;
        }
    }
}

fn cell(text: &[u8]) -> Vec<u8> {
    text.replace([CELL_BREAK], "\\n")
}

fn form(section: &Section) -> Form {
    let lines = &section.document.lines;
    let is_statement = |line: &crate::model::Line| match line.kind {
        Kind::Text => section.document.text(line).starts_with(b"set "),
        kind => kind == Kind::Exact,
    };
    let is_config = section.spec.as_ref().is_some_and(|spec| spec.strategy == Strategy::Config);
    if section.document.is_tree() {
        Form::Tree
    } else if is_config || lines.iter().all(is_statement) {
        Form::Verbatim
    } else {
        Form::Show
    }
}
