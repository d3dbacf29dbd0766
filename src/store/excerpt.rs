//! Parts of an original: a range of lines, or the answer to a query.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::ops::RangeInclusive;

use bstr::ByteSlice;

use crate::input::redact::Redactor;
use crate::input::{Decoder, WINDOW_BYTES};
use crate::options::{Options, Query};
use crate::pipeline::Compactor;

/// Which part of an original to fetch.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The first and last line to copy. Without them, the original goes through the filter.
    lines: Option<(u64, u64)>,
    options: Options,
}

impl Excerpt {
    /// Lines as they were saved, counted from 1: `7`, `7-20`, `7-` or `-20`. `:`, `,` and `..` do for `-`.
    pub fn lines(range: &str) -> io::Result<Excerpt> {
        let (first, last) = ["..", "-", ":", ","].iter().find_map(|to| range.split_once(to)).unwrap_or((range, range));
        let number = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
        match (number(first, 1), number(last, u64::MAX)) {
            (Some(first @ 1..), Some(last)) if first <= last => {
                Ok(Excerpt { lines: Some((first, last)), options: Options::default() })
            }
            _ => Err(invalid("a line range counts up from 1, and looks like 7, 7-20, 7- or -20".into())),
        }
    }

    /// The records and rows in which a regular expression matches, with their headers, in compact form.
    pub fn matching(pattern: &str, ignore_case: bool) -> io::Result<Excerpt> {
        let query = Query { pattern: Some(pattern.into()), ignore_case, ..Query::default() };
        Excerpt::filtered(&Options { query, ..Options::default() })
    }

    /// What the filter writes with `options`, such as the answer to their query. Hints that they lack are the
    /// snapshot's.
    pub fn filtered(options: &Options) -> io::Result<Excerpt> {
        options.query.check()?;
        Ok(Excerpt { lines: None, options: options.clone() })
    }

    /// Replaces secrets if `options` say so, with their placeholders.
    pub fn redacted_by(mut self, options: &Options) -> Excerpt {
        self.options.redact = Some(options.redacts());
        self.options.placeholders = options.placeholders.clone();
        self.options.specs = options.specs.clone();
        self
    }

    pub(super) fn write(&self, raw: impl Read, hints: &Options, out: &mut dyn Write) -> io::Result<bool> {
        let mut options = self.options.clone();
        options.command = options.command.or_else(|| hints.command.clone());
        options.platform = options.platform.or_else(|| hints.platform.clone());
        let raw = BufReader::with_capacity(WINDOW_BYTES, raw);
        match self.lines {
            Some((first, last)) => write_lines(raw, first..=last, &options, out),
            None => write_answer(raw, &options, out),
        }
    }
}

fn invalid(message: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, message)
}

/// UTF-16 cannot be cut at a line feed's byte, so it is decoded first. A secret may depend on the lines above it, so
/// redaction starts at the first line too.
fn write_lines(
    mut raw: impl BufRead,
    lines: RangeInclusive<u64>,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<bool> {
    let (number, mut found) = (Cell::new(1), false);
    let mut write = |text: &[u8]| {
        for part in text.lines_with_terminator() {
            if lines.contains(&number.get()) {
                out.write_all(part)?;
                found = true;
            }
            number.update(|number| number + u64::from(part.ends_with(b"\n")));
        }
        Ok(())
    };
    let mut decoder = Decoder::new(WINDOW_BYTES);
    let mut redactor = Redactor::new(options);
    while number.get() <= *lines.end()
        && let held @ [_, ..] = raw.fill_buf()?
    {
        let length = held.len();
        decoder.push(held, &mut |text| redactor.push(text, &mut write))?;
        raw.consume(length);
    }
    decoder.flush(true, &mut |text| redactor.push(text, &mut write))?;
    redactor.flush(true, &mut write)?;
    Ok(found)
}

fn write_answer(mut raw: impl BufRead, options: &Options, out: &mut dyn Write) -> io::Result<bool> {
    let mut compactor = Compactor::new(options, out);
    while let held @ [_, ..] = raw.fill_buf()? {
        let length = held.len();
        compactor.push(held)?;
        raw.consume(length);
    }
    compactor.finish_answer().map(|(_, has_found)| has_found)
}
