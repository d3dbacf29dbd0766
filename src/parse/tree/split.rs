//! Splits a stream into text and the JSON, XML, YAML and Python documents within it.
//!
//! A document opens a line, or follows the `=>` of an Ansible result, and ends a line. Each verdict
//! depends only on the bytes, so one that needs more of them waits and is tried again.

use std::io;

use bstr::ByteSlice;

use super::Tree;
use super::source::{Found, Source, Unfinished, Weights};
use super::syntax::{Stop, next_mark};
use crate::model::{Kind, PassedThrough, Type};

/// The largest value that cannot be cut into parts: a string, or a result in YAML.
pub const MAX_DOCUMENT_BYTES: usize = 64 * 1024 * 1024;
/// Nearly every part of a long document ends within so many bytes.
const PART_BYTES: usize = 512 * 1024;
/// The most that may stand before a document on its line.
const MAX_LEAD_BYTES: usize = 4096;
/// Amid text, a smaller document is left to the text, whose records it would break up.
const MIN_EMBEDDED_BYTES: usize = 128;
/// How much is searched for one kind of opening before the other kind, so that neither runs far ahead.
const STRIDE_BYTES: usize = 4096;

pub enum Part<'a> {
    Text(&'a [u8]),
    Tree(Tree<'a>),
    /// From a document that is past a limit, or from the malformed part of a long one, to the end of the input.
    Opaque(&'a [u8], PassedThrough),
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
    /// A splitter that cuts documents of any size, into parts of about `weight`.
    #[cfg(test)]
    pub fn cutting_at(weight: usize) -> Splitter {
        let scanner = Scanner { weights: Weights { whole: weight, part: weight }, ..Scanner::default() };
        Splitter { scanner, ..Splitter::default() }
    }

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

/// Splits bytes that are all at hand, and reads each document whole.
pub fn split(bytes: &[u8], sequel: Sequel, emit: Emit) -> io::Result<()> {
    Scanner { weights: Weights::UNLIMITED, ..Scanner::default() }.scan(bytes, sequel, emit).map(drop)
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
    /// Only white space has come since the last document.
    follows_document: bool,
    /// No document may start before the next line.
    mid_line: bool,
    /// The bytes before did not end their line.
    in_open_line: bool,
    /// The long document that the next bytes are a part of.
    unfinished: Option<Unfinished>,
    /// Why all the rest of the input passes through.
    passes: Option<PassedThrough>,
    weights: Weights,
}

/// Where a document may be.
#[derive(Clone, Copy)]
struct Candidate {
    line: usize,
    /// Its first bracket or, for YAML, the end of the line before it.
    start: usize,
}

enum Verdict {
    Tree(Found),
    /// A whole document that is left to the text, and ends at this offset.
    Small(usize),
    /// Text as far as this offset, which is past the candidate's start.
    Text(usize),
    Wait,
    Passes(PassedThrough),
}

impl Scanner {
    /// Emits as much of `bytes` as can be told apart, and returns how much that is.
    fn scan(&mut self, bytes: &[u8], sequel: Sequel, emit: Emit) -> io::Result<usize> {
        // Text runs from `done`, and the search goes on at `at`.
        let (mut done, mut at) = (0, 0);
        // Where the input opens, or what follows a document.
        let mut first = if self.previous.is_none() || self.follows_document { next_mark(bytes, 0) } else { None };
        let end = loop {
            if let Some(why) = self.passes {
                if done < bytes.len() {
                    emit(Part::Opaque(&bytes[done..], why))?;
                }
                return Ok(bytes.len());
            }
            let candidate = match self.unfinished {
                Some(_) => Candidate { line: at, start: at },
                None => match self.find(bytes, at, first, sequel) {
                    Ok(candidate) => candidate,
                    Err(end) => break end,
                },
            };
            let previous = bytes[done..candidate.line].trim_ascii_end().last().copied().or(self.previous);
            match self.judge(bytes, candidate, previous, sequel) {
                Verdict::Wait => break candidate.line,
                Verdict::Text(end) => (at, self.mid_line) = (end, true),
                Verdict::Passes(why) => {
                    self.text(&bytes[done..candidate.line], emit)?;
                    (done, self.passes) = (candidate.line, Some(why));
                }
                Verdict::Small(end) => {
                    self.text(&bytes[done..end], emit)?;
                    (done, at, first) = (end, end, self.end_document(bytes, end));
                }
                Verdict::Tree(Found { document, length, unfinished }) => {
                    self.text(&bytes[done..candidate.line], emit)?;
                    let (end, starts_mid_line) = (candidate.start + length, self.in_open_line);
                    let is_resumed = std::mem::replace(&mut self.unfinished, unfinished).is_some();
                    emit(Part::Tree(Tree::new(&bytes[candidate.line..end], document, starts_mid_line && !is_resumed)))?;
                    (done, at, first) = (end, end, self.end_document(bytes, end));
                }
            }
        };
        self.text(&bytes[done..end], emit)?;
        Ok(end)
    }

    /// Notes that a document or a part ends at `end`, and returns where the next thing starts.
    fn end_document(&mut self, bytes: &[u8], end: usize) -> Option<usize> {
        (self.previous, self.follows_document) = (Some(b'}'), true);
        self.in_open_line = !bytes[..end].ends_with(b"\n");
        next_mark(bytes, end)
    }

    fn text(&mut self, text: &[u8], emit: Emit) -> io::Result<()> {
        if let Some(&last) = text.trim_ascii_end().last() {
            (self.previous, self.follows_document) = (Some(last), false);
        }
        let Some(&last) = text.last() else { return Ok(()) };
        self.in_open_line = last != b'\n';
        emit(Part::Text(text))
    }

    /// The first candidate from `at` on, or else how far the bytes are surely text. At `first`, the input opens
    /// or a document has just ended.
    fn find(&mut self, bytes: &[u8], mut at: usize, first: Option<usize>, sequel: Sequel) -> Result<Candidate, usize> {
        if self.mid_line {
            at += bytes[at..].find_byte(b'\n').ok_or(bytes.len())? + 1;
            self.mid_line = false;
        }
        if let Some(start) = first.filter(|&start| start >= at && matches!(bytes[start], b'"' | b'\''))
            && let Some(line) = line_start(bytes, at, start)
        {
            return Ok(Candidate { line, start });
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

    fn judge(&self, bytes: &[u8], at: Candidate, previous: Option<u8>, sequel: Sequel) -> Verdict {
        let (lead, opening) = (bytes[at.line..at.start].trim_ascii_end(), &bytes[at.start..]);
        let is_clipped = opening.len() > MAX_DOCUMENT_BYTES && self.weights != Weights::UNLIMITED;
        let source = Source {
            bytes: if is_clipped { &opening[..MAX_DOCUMENT_BYTES] } else { opening },
            sequel: if is_clipped { Sequel::Coming } else { sequel },
            lead,
            weights: self.weights,
        };
        if let Some(earlier) = &self.unfinished {
            if sequel == Sequel::Coming && opening.len() < PART_BYTES {
                return Verdict::Wait;
            }
            return match source.next_part(earlier) {
                Ok(found) => Verdict::Tree(found),
                Err(Stop::Short(_)) if is_clipped => Verdict::Passes(PassedThrough::OverLimit),
                Err(Stop::TooDeep) => Verdict::Passes(PassedThrough::OverLimit),
                // A stall must not end a document that has been written in part.
                Err(Stop::Short(_)) if sequel != Sequel::Nothing => Verdict::Wait,
                Err(_) => Verdict::Passes(PassedThrough::Malformed),
            };
        }
        // A line after one that ends so is a part of some larger, broken document.
        let is_inner = lead.is_empty() && matches!(previous, Some(b'>' | b',' | b'{' | b'['));
        if is_inner && !opening.starts_with(b"<?") && next_mark(opening, 1).is_some() {
            return Verdict::Text(at.start);
        }
        match source.document() {
            Ok(found) => {
                let end = at.start + found.length;
                let is_alone = previous.is_none() && lead.is_empty() && sequel == Sequel::Nothing && end == bytes.len();
                let root = &found.document.lines[0];
                // A lone string is a document only if it has lines, as a command's output does.
                let is_wanted = match root.kind {
                    Kind::Member(Type::String) => found.document.cell(root, 1).trim_ascii().contains(&b'\n'),
                    _ => found.length >= MIN_EMBEDDED_BYTES || is_alone || found.unfinished.is_some(),
                };
                if is_wanted { Verdict::Tree(found) } else { Verdict::Small(end) }
            }
            Err(Stop::Short(_)) if is_clipped => Verdict::Passes(PassedThrough::OverLimit),
            Err(Stop::TooDeep) => Verdict::Passes(PassedThrough::OverLimit),
            Err(Stop::Short(_)) if sequel == Sequel::Coming => Verdict::Wait,
            Err(Stop::Short(sound) | Stop::Malformed(sound)) => Verdict::Text(at.start + sound),
        }
    }
}

/// The candidate whose bracket is at `start`, unless that is plainly text, such as `[110/2]`.
fn opening(bytes: &[u8], floor: usize, start: usize, is_first: bool) -> Option<Candidate> {
    let may_open = match (bytes[start], bytes[start + 1..].trim_ascii_start().first()) {
        (_, None) | (b'{', Some(b'"' | b'\'' | b'}')) | (b'[', Some(b'{' | b'[' | b'"' | b'\'' | b'(')) => true,
        (b'[' | b'{', _) => is_first,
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
fn is_lead(text: &[u8]) -> bool {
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
