//! Named formats for other programs. They bypass the gate: each is delivered whole, or refused.
//!
//! CSV and JSON hold the start of their output, which settles its shape, and then stream.

mod blocks;
mod csv;
mod json;
#[cfg(feature = "formats")]
mod llm;
mod sheet;

use std::io;

use self::blocks::Last;
use self::csv::Csv;
use self::json::Json;
use crate::model::{Document, Kind, PassedThrough, Report, note};
use crate::options::{Format, Options};
use crate::parse::Piece;
use crate::parse::tree::join;

/// How much of CSV or JSON is held before any is written.
const MAX_HELD_BYTES: usize = 4 * 1024 * 1024;
/// A long document's parts are joined up to this size in memory, and it is then written as if it had come whole.
const MAX_JOINED_BYTES: usize = 8 * 1024 * 1024;
/// The most JSON that is turned into TOON or GCF, whose encoders take a whole value. That is over a million tokens.
const MAX_ENCODED_BYTES: usize = 8 * 1024 * 1024;

pub struct Formatter {
    format: Format,
    has_query: bool,
    csv: Csv,
    json: Json,
    last: Last,
    /// The parts so far of a long document, unless they grew too large.
    joined: Option<Document>,
    /// What was left out of a long document. It is said after the last part.
    notes: Document,
    /// Why the input cannot be delivered.
    obstacle: Option<String>,
}

impl Formatter {
    /// The formatter that `options` ask for, unless they ask for the notation.
    pub fn new(options: &Options) -> Option<Formatter> {
        (options.format != Format::Terse).then(|| Formatter {
            format: options.format,
            has_query: !options.query.is_empty(),
            csv: Csv::default(),
            json: Json::default(),
            last: Last::default(),
            joined: None,
            notes: Document::default(),
            obstacle: None,
        })
    }

    /// Appends to `out` as much of the output as is settled.
    pub fn take(&mut self, piece: Piece, out: &mut Vec<u8>, report: &mut Report) {
        let taken = match piece {
            _ if self.obstacle.is_some() => return,
            Piece::Opaque(_, PassedThrough::Binary) => Err("the input is not text".into()),
            Piece::Opaque(_, PassedThrough::OverLimit) => Err("a line is too long, or a document too deep".into()),
            Piece::Opaque(_, PassedThrough::Malformed) => Err("a long document is malformed or cut off".into()),
            Piece::Opaque(..) => Err("a part of the input could not be read".into()),
            Piece::Parsed { sections, dropped, .. } => {
                dropped.into_iter().for_each(|drop| note(&mut report.dropped, drop));
                sections.into_iter().try_for_each(|section| self.add(section.document))
            }
        };
        self.obstacle = taken.and_then(|()| self.write_settled(out)).err();
    }

    /// Fails as soon as the format is sure to be refused.
    pub fn check(&self) -> io::Result<()> {
        self.obstacle.as_ref().map_or(Ok(()), |why| Err(self.refusal(why)))
    }

    /// The rest of the output.
    pub fn finish(&mut self) -> io::Result<Vec<u8>> {
        self.check()?;
        self.end_document().and_then(|()| self.write_rest()).map_err(|why| self.refusal(&why))
    }

    fn add(&mut self, mut document: Document) -> Result<(), String> {
        if document.lines.is_empty() {
            return Ok(());
        }
        let root = document.lines.iter().find(|line| matches!(line.kind, Kind::Member(_)));
        let (is_resumed, is_unfinished) = root.map_or((false, false), |root| (root.reminder, root.unfinished));
        if !is_resumed {
            self.end_document()?;
        }
        match &mut self.joined {
            Some(joined) => join(joined, &document),
            None if is_resumed => return self.add_part(&mut document),
            None if is_unfinished => self.joined = Some(document),
            None => return self.add_blocks(&document),
        }
        match self.joined.take_if(|joined| joined.size() > MAX_JOINED_BYTES) {
            Some(mut joined) => self.add_part(&mut joined),
            None => Ok(()),
        }
    }

    fn add_part(&mut self, part: &mut Document) -> Result<(), String> {
        let notes: Vec<_> = part.lines.extract_if(.., |line| line.kind == Kind::Note).collect();
        for note in &notes {
            self.notes.push_text(Kind::Note, 0, part.text(note));
        }
        part.link();
        self.add_blocks(part)
    }

    fn end_document(&mut self) -> Result<(), String> {
        for mut document in self.joined.take().into_iter().chain([std::mem::take(&mut self.notes)]) {
            document.link();
            self.add_blocks(&document)?;
        }
        Ok(())
    }

    fn add_blocks(&mut self, document: &Document) -> Result<(), String> {
        for (index, block) in blocks::read(document)?.into_iter().enumerate() {
            let goes_on = self.last.goes_on_with(&block.content, index == 0);
            match self.format {
                Format::Csv => self.csv.add(&block, goes_on),
                _ => self.json.add(block, goes_on),
            }
        }
        Ok(())
    }

    fn write_settled(&mut self, out: &mut Vec<u8>) -> Result<(), String> {
        match self.format {
            Format::Csv => self.csv.sheet.write_if_settled(out)?,
            Format::Json | Format::Terse => self.json.write_if_settled(out),
            Format::Toon | Format::Gcf if self.json.held_bytes() > MAX_ENCODED_BYTES => {
                return Err(format!("as JSON it is over {} MiB; use csv or json", MAX_ENCODED_BYTES >> 20));
            }
            Format::Toon | Format::Gcf => {}
        }
        Ok(())
    }

    fn write_rest(&mut self) -> Result<Vec<u8>, String> {
        let mut text = Vec::new();
        if self.format == Format::Csv {
            return self.csv.sheet.write(self.has_query, &mut text).map(|()| text);
        }
        if self.format != Format::Json {
            self.write_settled(&mut text)?;
        }
        self.json.finish(&mut text);
        match self.format {
            #[cfg(feature = "formats")]
            Format::Toon | Format::Gcf => llm::encode(self.format, &text),
            _ => Ok(text),
        }
    }

    fn refusal(&self, why: &str) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("cannot write {}: {why}", self.format))
    }
}
