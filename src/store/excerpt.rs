//! Parts of an original: a range of lines, or the records that match a pattern.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use crate::document::{Document, Kind};
use crate::input::WINDOW_BYTES;
use crate::notation::Encoder;
use crate::options::Options;
use crate::reader::{Piece, Reader};

/// Which part of an original to fetch.
#[derive(Clone, Debug)]
pub struct Excerpt(Part);

#[derive(Clone, Debug)]
enum Part {
    Lines { first: u64, last: u64 },
    Matching(Regex),
}

impl Excerpt {
    /// Lines as they were saved, counted from 1: `7`, `7-20`, `7-` or `-20`. `:`, `,` and `..` do for `-`.
    pub fn lines(range: &str) -> io::Result<Excerpt> {
        let (first, last) = ["..", "-", ":", ","].iter().find_map(|to| range.split_once(to)).unwrap_or((range, range));
        let number = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
        match (number(first, 1), number(last, u64::MAX)) {
            (Some(first @ 1..), Some(last)) if first <= last => Ok(Excerpt(Part::Lines { first, last })),
            _ => Err(invalid("a line range counts up from 1, and looks like 7, 7-20, 7- or -20".into())),
        }
    }

    /// The whole records and rows in which a regular expression matches, with their headers, in compact form.
    pub fn matching(pattern: &str, ignore_case: bool) -> io::Result<Excerpt> {
        let syntax = syntax::Config::new().utf8(false).case_insensitive(ignore_case);
        let regex = Regex::builder().syntax(syntax).build(pattern);
        let regex = regex.map_err(|e| invalid(e.syntax_error().map_or_else(|| e.to_string(), ToString::to_string)))?;
        Ok(Excerpt(Part::Matching(regex)))
    }

    pub(super) fn write(&self, raw: impl Read, hints: &Options, out: &mut dyn Write) -> io::Result<bool> {
        match &self.0 {
            Part::Lines { first, last } => write_lines(BufReader::new(raw), *first, *last, out),
            Part::Matching(regex) => write_matching(BufReader::new(raw), regex, hints, out),
        }
    }
}

fn invalid(message: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, message)
}

fn write_lines(mut raw: impl BufRead, first: u64, last: u64, out: &mut dyn Write) -> io::Result<bool> {
    let (mut number, mut found) = (1, false);
    while number <= last
        && let held @ [_, ..] = raw.fill_buf()?
    {
        let newline = memchr::memchr(b'\n', held);
        let length = newline.map_or(held.len(), |at| at + 1);
        if number >= first {
            out.write_all(&held[..length])?;
            found = true;
        }
        number += u64::from(newline.is_some());
        raw.consume(length);
    }
    Ok(found)
}

fn write_matching(mut raw: impl BufRead, regex: &Regex, hints: &Options, out: &mut dyn Write) -> io::Result<bool> {
    let mut found = false;
    let mut emit = |piece: Piece| {
        let Piece::Parsed { sections, .. } = piece else { return Ok(()) };
        for section in sections {
            let (document, mut kept) = (&section.document, Document::default());
            for record in document.lines.chunk_by(|_, next| next.depth > 0) {
                let matches = |line: &crate::document::Line| match line.kind {
                    Kind::Header => true,
                    Kind::Row => regex.is_match(&bstr::join(" ", document.cells(line))),
                    _ => regex.is_match(document.text(line)),
                };
                if record.iter().any(matches) {
                    record.iter().for_each(|line| _ = kept.push_from(document, line));
                    found = true;
                }
            }
            let (mut encoder, mut text) = (Encoder::default(), Vec::new());
            encoder.encode(&kept, &mut text);
            encoder.close(&mut text);
            out.write_all(&text)?;
        }
        Ok(())
    };
    let mut reader = Reader::new(hints, WINDOW_BYTES);
    while let held @ [_, ..] = raw.fill_buf()? {
        reader.push(held, &mut emit)?;
        let length = held.len();
        raw.consume(length);
    }
    reader.flush(&mut emit)?;
    Ok(found)
}
