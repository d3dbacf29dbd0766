//! Splits a stream into text and the JSON, XML and YAML documents within it.
//!
//! A document opens a line, or follows the `=>` of an Ansible result, and ends a line. Each verdict
//! depends only on the bytes, so one that needs more of them waits and is tried again.

use std::io;

use bstr::ByteSlice;

use super::Tree;
use super::syntax::{Stop, json, next_mark, xml, yaml};
use super::value::Value;
use crate::model::Form;

/// The largest document that is held, and the largest item of a list or of JSON Lines.
pub const MAX_DOCUMENT_BYTES: usize = 64 * 1024 * 1024;
/// A top-level list and JSON Lines are compacted in parts of about this size.
const PART_BYTES: usize = 512 * 1024;
/// The most that may stand before a document on its line.
const MAX_LEAD_BYTES: usize = 4096;
/// Amid text, a smaller document is left to the text, whose records it would break up.
const LEAST_EMBEDDED_BYTES: usize = 128;
/// How much is searched for one kind of opening before the other kind, so that neither runs far ahead.
const STRIDE_BYTES: usize = 4096;
/// Ends a message of NETCONF 1.0.
const NETCONF_DELIMITER: &[u8] = b"]]>]]>";

pub enum Part<'a> {
    Text(&'a [u8]),
    Tree(Tree<'a>),
    /// From a document that is too large or too deep, to the end of the input.
    OverLimit(&'a [u8]),
}

type Emit<'e> = &'e mut dyn FnMut(Part) -> io::Result<()>;

/// What comes after the bytes at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequel {
    /// More, which is worth waiting for.
    Coming,
    /// Perhaps more, but nothing may wait for it.
    Stalled,
    Nothing,
}

#[derive(Default)]
pub struct Splitter {
    held: Vec<u8>,
    /// How much to hold before the next try. It grows by a factor, so that time stays linear.
    retry_at: usize,
    scanner: Scanner,
}

impl Splitter {
    pub fn push(&mut self, bytes: &[u8], emit: Emit) -> io::Result<()> {
        for chunk in bytes.chunks(PART_BYTES) {
            self.held.extend_from_slice(chunk);
            if self.held.len() >= self.retry_at {
                self.release(Sequel::Coming, emit)?;
            }
        }
        Ok(())
    }

    /// Emits what is held, as far as `sequel` allows.
    pub fn release(&mut self, sequel: Sequel, emit: Emit) -> io::Result<()> {
        let used = self.scanner.scan(&self.held, sequel, emit)?;
        self.held.drain(..used);
        let (held, most) = (self.held.len(), MAX_DOCUMENT_BYTES + MAX_LEAD_BYTES + 1);
        self.retry_at = match held {
            ..=MAX_LEAD_BYTES => held * 4,
            // Wait for several parts, since the work on an unfinished one is lost.
            _ if held < most => (held * 4).clamp(3 * PART_BYTES, most),
            _ => 0,
        };
        Ok(())
    }
}

/// Splits bytes that are all at hand.
pub fn split(bytes: &[u8], sequel: Sequel, emit: Emit) -> io::Result<()> {
    Scanner::default().scan(bytes, sequel, emit).map(drop)
}

/// Whether [`split`] would find a document in `bytes`.
pub fn has_document(bytes: &[u8]) -> bool {
    let stop_at_tree =
        &mut |part: Part| if matches!(part, Part::Tree(_)) { Err(io::ErrorKind::Other.into()) } else { Ok(()) };
    split(bytes, Sequel::Stalled, stop_at_tree).is_err()
}

/// What is known of the bytes before those at hand.
#[derive(Default)]
struct Scanner {
    /// The last byte that was not white space.
    previous: Option<u8>,
    /// No document may start before the next line.
    mid_line: bool,
    in_list: bool,
    over_limit: bool,
}

/// Where a document may be.
#[derive(Clone, Copy)]
struct Candidate {
    line: usize,
    /// Its first bracket or, for YAML, the end of the line before it.
    start: usize,
}

enum Verdict<'a> {
    Tree(Tree<'a>),
    /// Text as far as this offset, which is past the candidate's start.
    Text(usize),
    Wait,
    OverLimit,
}

impl Scanner {
    /// Emits as much of `bytes` as can be told apart, and returns how much that is.
    fn scan(&mut self, bytes: &[u8], sequel: Sequel, emit: Emit) -> io::Result<usize> {
        // Text runs from `done`, and the search goes on at `at`.
        let (mut done, mut at) = (0, 0);
        let first = self.previous.map_or_else(|| next_mark(bytes, 0), |_| None);
        let end = loop {
            if self.over_limit {
                if done < bytes.len() {
                    emit(Part::OverLimit(&bytes[done..]))?;
                }
                return Ok(bytes.len());
            }
            let candidate = match self.in_list {
                true => Candidate { line: at, start: at },
                false => match self.find(bytes, at, first, sequel) {
                    Ok(candidate) => candidate,
                    Err(end) => break end,
                },
            };
            let previous = bytes[done..candidate.line].trim_ascii_end().last().copied().or(self.previous);
            match self.judge(bytes, candidate, previous, sequel) {
                Verdict::Wait => break candidate.line,
                Verdict::Text(end) => (at, self.mid_line, self.in_list) = (end, true, false),
                Verdict::OverLimit => {
                    self.text(&bytes[done..candidate.line], emit)?;
                    (done, self.over_limit) = (candidate.line, true);
                }
                Verdict::Tree(tree) => {
                    self.text(&bytes[done..candidate.line], emit)?;
                    at = candidate.line + tree.raw.len();
                    self.in_list = matches!(tree.form, Form::ListBegins | Form::ListContinues);
                    (done, self.previous) = (at, Some(if self.in_list { b',' } else { b'}' }));
                    emit(Part::Tree(tree))?;
                }
            }
        };
        self.text(&bytes[done..end], emit)?;
        Ok(end)
    }

    fn text(&mut self, text: &[u8], emit: Emit) -> io::Result<()> {
        self.previous = text.trim_ascii_end().last().copied().or(self.previous);
        if text.is_empty() { Ok(()) } else { emit(Part::Text(text)) }
    }

    /// The first candidate from `at` on, or else how far the bytes are surely text. The input opens at `first`.
    fn find(&mut self, bytes: &[u8], mut at: usize, first: Option<usize>, sequel: Sequel) -> Result<Candidate, usize> {
        if self.mid_line {
            at += bytes[at..].find_byte(b'\n').ok_or(bytes.len())? + 1;
            self.mid_line = false;
        }
        for from in (at..bytes.len()).step_by(STRIDE_BYTES) {
            let stride = &bytes[from..bytes.len().min(from + STRIDE_BYTES)];
            let mut brackets = memchr::memchr3_iter(b'{', b'[', b'<', stride).map(|found| from + found);
            let bracket = brackets.find_map(|start| opening(bytes, at, start, first == Some(start)));
            let yaml = memchr::memchr_iter(b'>', stride).find_map(|found| yaml_opening(bytes, at, from + found + 1));
            if let Some(candidate) = bracket.into_iter().chain(yaml).min_by_key(|candidate| candidate.start) {
                return Ok(candidate);
            }
        }
        let last_line = bytes[at..].rfind_byte(b'\n').map_or(at, |newline| at + newline + 1);
        if sequel == Sequel::Coming && bytes.len() - last_line <= MAX_LEAD_BYTES {
            return Err(last_line);
        }
        self.mid_line = last_line < bytes.len();
        Err(bytes.len())
    }

    fn judge<'a>(&self, bytes: &'a [u8], at: Candidate, previous: Option<u8>, sequel: Sequel) -> Verdict<'a> {
        let lead = bytes[at.line..at.start].trim_ascii_end();
        let opening = &bytes[at.start..];
        // A line after one that ends so is a part of some larger, broken document.
        let is_inner = !self.in_list && lead.is_empty() && matches!(previous, Some(b'>' | b',' | b'{' | b'['));
        if is_inner && !opening.starts_with(b"<?") && next_mark(opening, 1).is_some() {
            return Verdict::Text(at.start);
        }
        let is_cut = bytes.len() - at.start > MAX_DOCUMENT_BYTES;
        let source = Source {
            bytes: &bytes[at.start..bytes.len().min(at.start + MAX_DOCUMENT_BYTES)],
            sequel: if is_cut { Sequel::Coming } else { sequel },
        };
        match source.document(self.in_list, !lead.is_empty()) {
            Ok(found) => {
                let is_alone = previous.is_none() && lead.is_empty() && found.is_last;
                if found.length < LEAST_EMBEDDED_BYTES && !is_alone && !self.in_list {
                    return Verdict::Text(at.start + found.length - 1);
                }
                let Found { form, root, trailer, length, .. } = found;
                Verdict::Tree(Tree { raw: &bytes[at.line..at.start + length], lead, form, root, trailer })
            }
            Err(Stop::Short(_)) if is_cut => Verdict::OverLimit,
            Err(Stop::TooDeep) => Verdict::OverLimit,
            Err(Stop::Short(_)) if sequel == Sequel::Coming => Verdict::Wait,
            Err(Stop::Short(sound) | Stop::Malformed(sound)) => Verdict::Text(at.start + sound),
        }
    }
}

/// The candidate whose bracket is at `start`, unless that is plainly text, such as `[110/2]`.
fn opening(bytes: &[u8], floor: usize, start: usize, is_first: bool) -> Option<Candidate> {
    let may_open = match (bytes[start], bytes[start + 1..].trim_ascii_start().first()) {
        (_, None) | (b'{', Some(b'"' | b'}')) | (b'[', Some(b'{' | b'[' | b'"')) => true,
        (b'[', _) => is_first,
        (b'<', Some(&next)) => next.is_ascii_alphabetic() || matches!(next, b'?' | b'!' | b'_'),
        _ => false,
    };
    if !may_open {
        return None;
    }
    let before = bytes[floor..start].trim_end_with(|c| c == ' ' || c == '\t');
    let is_placed = before.is_empty() || before.ends_with(b"\n") || (bytes[start] == b'{' && is_lead(before));
    Some(Candidate { line: line_start(bytes, floor, start).filter(|_| is_placed)?, start })
}

/// Whether `text` ends as the host before an Ansible result does: `ok: [sw1] =>`.
pub fn is_lead(text: &[u8]) -> bool {
    text.ends_with(b" =>")
}

/// The candidate after a line like `ok: [sw1] =>` or `sw1 | SUCCESS =>`, whose arrow ends at `end`.
fn yaml_opening(bytes: &[u8], floor: usize, end: usize) -> Option<Candidate> {
    if !is_lead(&bytes[floor..end]) {
        return None;
    }
    let start = end + bytes[end..].iter().take(2).take_while(|byte| matches!(byte, b' ' | b'\r')).count();
    let line = (bytes.get(start) == Some(&b'\n')).then(|| line_start(bytes, floor, start))??;
    let lead = &bytes[line..end];
    (lead.contains_str(": [") || lead.contains_str(" | ")).then_some(Candidate { line, start })
}

/// The start of the line that `at` is in, if it is near enough.
fn line_start(bytes: &[u8], floor: usize, at: usize) -> Option<usize> {
    let from = floor.max(at.saturating_sub(MAX_LEAD_BYTES));
    let line = bytes[from..at].rfind_byte(b'\n').map_or(floor, |newline| from + newline + 1);
    (at - line < MAX_LEAD_BYTES).then_some(line)
}

/// The bytes from a candidate's start.
struct Source<'a> {
    bytes: &'a [u8],
    sequel: Sequel,
}

struct Found<'a> {
    form: Form,
    root: Value<'a>,
    trailer: &'static [u8],
    /// With the line end and any blank lines after it.
    length: usize,
    is_last: bool,
}

impl<'a> Source<'a> {
    fn document(&self, in_list: bool, has_lead: bool) -> Result<Found<'a>, Stop> {
        let (form, (root, end)) = match self.bytes.first() {
            _ if in_list => self.list_part(0)?,
            Some(b'[') if next_mark(self.bytes, 1).is_none_or(|mark| self.bytes[mark] != b']') => self.list_part(1)?,
            Some(b'<') => (Form::Xml, xml::document(self.bytes)?),
            Some(b'\n') => (Form::Json, yaml::indented_map(self.bytes, self.sequel != Sequel::Coming)?),
            _ => (Form::Json, json::value(self.bytes)?),
        };
        let mut found = Found { form, root, trailer: b"", length: end, is_last: false };
        if matches!(form, Form::ListBegins | Form::ListContinues) {
            // Take the line end too, so that the next part starts a line if it can.
            let mark = next_mark(self.bytes, end).ok_or(Stop::Short(end))?;
            found.length = self.bytes[end..mark].rfind_byte(b'\n').map_or(end, |newline| end + newline + 1);
            return Ok(found);
        }
        if form == Form::Xml
            && let Some(mark) = next_mark(self.bytes, end)
        {
            let rest = &self.bytes[mark..];
            if rest.starts_with(NETCONF_DELIMITER) {
                (found.trailer, found.length) = (NETCONF_DELIMITER, mark + NETCONF_DELIMITER.len());
            } else if NETCONF_DELIMITER.starts_with(rest) && self.sequel == Sequel::Coming {
                return Err(Stop::Short(end));
            }
        }
        found.length = self.line_end(found.length)?;
        if form == Form::Json && !has_lead {
            self.add_json_lines(&mut found)?;
        }
        found.is_last = self.sequel == Sequel::Nothing && found.length == self.bytes.len();
        Ok(found)
    }

    /// Items of a top-level list, from just after its bracket or after a comma.
    fn list_part(&self, from: usize) -> Result<(Form, (Value<'a>, usize)), Stop> {
        let part = json::items(&self.bytes[from..], PART_BYTES).map_err(|stop| stop.after(from))?;
        let form = match (from > 0, part.closed) {
            (true, true) => Form::Json,
            (true, false) => Form::ListBegins,
            (false, false) => Form::ListContinues,
            (false, true) => Form::ListEnds,
        };
        Ok((form, (Value::List(part.items), from + part.length)))
    }

    /// Takes in the values that follow the first, each on lines of its own.
    fn add_json_lines(&self, found: &mut Found<'a>) -> Result<(), Stop> {
        let mut more = Vec::new();
        while found.length < PART_BYTES
            && let Some(start) = next_mark(self.bytes, found.length).filter(|&at| matches!(self.bytes[at], b'{' | b'['))
        {
            // A value that does not fit in the next part's worth starts a part of its own.
            let near = self.bytes.get(start..self.bytes.len().min(2 * PART_BYTES)).unwrap_or_default();
            let may_grow = self.sequel == Sequel::Coming && self.bytes.len() < 2 * PART_BYTES;
            let (value, length) = match json::value(near) {
                Ok(next) => next,
                Err(short @ Stop::Short(_)) if may_grow => return Err(short),
                Err(_) => break,
            };
            found.length = match self.line_end(start + length) {
                Err(Stop::Malformed(_)) => break,
                end => end?,
            };
            more.push(value);
        }
        if !more.is_empty() {
            more.insert(0, std::mem::replace(&mut found.root, Value::Null));
            (found.form, found.root) = (Form::JsonLines, Value::List(more));
        }
        Ok(())
    }

    /// The start of the next line with anything on it, if nothing follows `end` on its own line.
    fn line_end(&self, end: usize) -> Result<usize, Stop> {
        match next_mark(self.bytes, end) {
            Some(mark) => {
                self.bytes[end..mark].rfind_byte(b'\n').map(|newline| end + newline + 1).ok_or(Stop::Malformed(end))
            }
            None if self.sequel == Sequel::Coming => Err(Stop::Short(end)),
            None => Ok(self.bytes.len()),
        }
    }
}
