//! Parts of an original: a range of lines, or the records that match a pattern.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use crate::document::Kind;
use crate::options::Options;
use crate::outline::{self, Outline, Record, parts};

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
            Part::Matching(regex) => write_matching(raw, regex, hints, out),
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

fn write_matching(raw: impl Read, regex: &Regex, hints: &Options, out: &mut dyn Write) -> io::Result<bool> {
    let outline = Outline::read(raw, hints)?;
    let mut kept = Vec::new();
    let [records] = parts([outline.whole()]);
    select(&records, regex, &mut kept);
    out.write_all(&outline::encode(kept.iter().copied(), 0))?;
    Ok(!kept.is_empty())
}

/// Keeps each matching record whole, below the first line of each list that it is in.
fn select<'a>(records: &[Record<'a>], regex: &Regex, kept: &mut Vec<Record<'a>>) {
    let several_tables = records.iter().filter(|record| record.kind() == Kind::Header).count() > 1;
    let mut title = None;
    for (at, &record) in records.iter().enumerate() {
        if record.kind() == Kind::Header {
            let above = at.checked_sub(1).map(|above| records[above]);
            title = above.filter(|above| several_tables && !above.is_entry() && !matches(*above, regex));
        }
        if !record.lines().any(|line| matches(line, regex)) {
            continue;
        }
        kept.extend(title.take().filter(|_| record.is_row()));
        let [parts] = parts([record]);
        if record.is_list(&parts) && !matches(record, regex) {
            kept.push(record.head());
            select(&parts, regex, kept);
        } else {
            kept.push(record);
        }
    }
}

/// A row is tried as one line and cell by cell, so that `^down$` finds a cell.
fn matches(line: Record, regex: &Regex) -> bool {
    match line.kind() {
        Kind::Row | Kind::Header => regex.is_match(&line.plain()) || line.cells().any(|cell| regex.is_match(cell)),
        _ => regex.is_match(line.text()),
    }
}
