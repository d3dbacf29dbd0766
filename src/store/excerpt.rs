//! Parts of an original: a range of lines, or the records that match a pattern.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};

use bstr::ByteSlice;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use crate::input::{Decoder, WINDOW_BYTES};
use crate::model::Kind;
use crate::options::Options;
use crate::outline::{self, Outline, Record, is_host_heading, parts, words};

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
        // Padding is gone from the lines, so it must go from a pattern that was copied from the original.
        let mut unpadded: Vec<_> = pattern.chars().collect();
        unpadded.dedup_by(|a, b| (*a, *b) == (' ', ' '));
        let regex = Regex::builder().syntax(syntax).build_many(&[pattern, &String::from_iter(unpadded)]);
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

/// UTF-16 cannot be cut at a line feed's byte, so it is decoded first.
fn write_lines(mut raw: impl BufRead, first: u64, last: u64, out: &mut dyn Write) -> io::Result<bool> {
    let (number, mut found) = (Cell::new(1), false);
    let mut write = |text: &[u8]| {
        for part in text.lines_with_terminator() {
            if (first..=last).contains(&number.get()) {
                out.write_all(part)?;
                found = true;
            }
            number.update(|number| number + u64::from(part.ends_with(b"\n")));
        }
        Ok(())
    };
    let mut decoder = Decoder::new(WINDOW_BYTES);
    while number.get() <= last
        && let held @ [_, ..] = raw.fill_buf()?
    {
        let length = held.len();
        decoder.push(held, &mut write)?;
        raw.consume(length);
    }
    decoder.flush(true, &mut write)?;
    Ok(found)
}

fn write_matching(raw: impl Read, regex: &Regex, hints: &Options, out: &mut dyn Write) -> io::Result<bool> {
    let outline = Outline::read(raw, hints)?;
    let mut kept = Vec::new();
    let [records] = parts([outline.whole()]);
    select(&records, regex, &mut kept);
    out.write_all(&outline::encode(under_hosts(&outline, &kept), 0))?;
    Ok(!kept.is_empty())
}

/// `kept`, with the heading of each one's host, such as `sw1 | CHANGED | rc=0 >>`, which nests nothing.
fn under_hosts<'a>(outline: &'a Outline, kept: &[Record<'a>]) -> Vec<Record<'a>> {
    let (mut all, mut end) = (Vec::new(), 0);
    let mut lines = outline.whole().lines().map(Record::unnested);
    for &record in kept {
        let is_host = |line: &Record| line.kind() == Kind::Exact && (line.is_lead() || is_host_heading(line.text()));
        let passed = lines.by_ref().take((record.index() + 1).saturating_sub(end));
        all.extend(passed.filter(is_host).last().filter(|host| !host.is_lead() && host.index() < record.index()));
        all.push(record);
        lines.by_ref().take(record.line_count() - 1).for_each(drop);
        end = record.index() + record.line_count();
    }
    all
}

/// Keeps each matching record whole, below the first line of each list that it is in.
fn select<'a>(records: &[Record<'a>], regex: &Regex, kept: &mut Vec<Record<'a>>) {
    let several_tables = records.iter().filter(|record| record.kind() == Kind::Header).count() > 1;
    let mut title = None;
    for (at, &record) in records.iter().enumerate() {
        if record.kind() == Kind::Header {
            let above = at.checked_sub(1).map(|above| records[above]);
            title = above.filter(|above| {
                several_tables && !is_host_heading(above.text()) && !above.is_entry() && !matches(*above, regex)
            });
        }
        if !record.lines().any(|line| matches(line, regex)) {
            continue;
        }
        kept.extend(title.take().filter(|_| record.is_row()));
        let [parts] = parts([record]);
        if (record.is_lead() || record.is_list(&parts)) && !matches(record, regex) {
            kept.push(record.head());
            select(&parts, regex, kept);
        } else {
            kept.push(record);
        }
    }
}

/// A line is tried as it is shown, with one space between its words, and cell by cell, so that
/// `^down$` finds a cell.
fn matches(line: Record, regex: &Regex) -> bool {
    line.cells().any(|cell| regex.is_match(cell)) || regex.is_match(&bstr::join(" ", words::split(line.text())))
}
