//! Document lines back to the tree that they stand for.

use bstr::ByteSlice;

use super::note::{Opening, is_end_note};
use super::rows::Rows;
use super::scalar::{Spelling, unquote};
use super::{EXACT_MARKER, path, wrapper};
use crate::model::{Document, Kind, Line};
use crate::parse::tree::value::{MAX_DEPTH, Member, TEXT_KEY, Value};
use crate::parse::tree::{LINES_MARKER, MIRROR_MARKER, MIRRORS, TEXT_MARKER};

/// More than any tree that was read can need: in XML, each level may be a list of objects.
const MAX_NESTING: usize = 4 * MAX_DEPTH;

/// Turns the lines of device output into plain text, without their first `depth` levels of indentation.
pub type PlainText<'p> = &'p dyn Fn(&[Line], u16) -> Vec<u8>;

/// The tree that line `note` opens, and the line after it. There is none if its lines have been
/// changed so that they no longer form one.
pub fn read<'d>(document: &'d Document, note: usize, plain: PlainText) -> Option<(Opening, Value<'d>, usize)> {
    let note_text = |line: &Line| (line.kind == Kind::Note).then(|| document.text(line));
    let opening = Opening::parse(note_text(&document.lines[note])?)?;
    let is_bound = |text: &[u8]| is_end_note(text) || Opening::parse(text).is_some();
    let length = document.lines[note + 1..].iter().take_while(|line| !note_text(line).is_some_and(is_bound)).count();
    let end = note + 1 + length;
    let mut reader = Reader { document, spelling: opening.spelling, plain, next: note + 1, end };
    let mut root = reader.root()?;
    if let Some(key) = &opening.wrapper {
        wrapper::put_back(&mut root, key);
    }
    let is_ended = document.lines.get(end).and_then(note_text).is_some_and(is_end_note);
    Some((opening, root, end + usize::from(is_ended)))
}

struct Reader<'d, 'p> {
    document: &'d Document,
    spelling: Spelling,
    plain: PlainText<'p>,
    next: usize,
    end: usize,
}

impl<'d> Reader<'d, '_> {
    /// The next line, if it is at least `depth` deep. Notes, such as what a profile left out, are no part of the tree.
    fn peek(&mut self, depth: u16) -> Option<&'d Line> {
        let lines = &self.document.lines[..self.end];
        let is_blank = |line: &Line| line.kind == Kind::Exact && line.depth == 0 && self.document.text(line).is_empty();
        self.next += lines[self.next..].iter().take_while(|line| line.kind == Kind::Note || is_blank(line)).count();
        lines.get(self.next).filter(|line| line.depth >= depth)
    }

    fn root(&mut self) -> Option<Value<'d>> {
        let first = self.peek(0).filter(|line| !line.has_cells()).map(|line| self.document.text(line));
        let Some(marker) = [EXACT_MARKER, TEXT_MARKER].into_iter().find(|marker| first == Some(marker.as_bytes()))
        else {
            return self.block(0, 0, None);
        };
        self.next += 1;
        self.leaf(marker, 1).filter(|_| self.peek(0).is_none())
    }

    /// The rows that follow `header`, each with the members on the lines under it.
    fn table(&mut self, header: &Line, nesting: usize) -> Option<Value<'d>> {
        let mut rows = Rows::under(self.document, header, self.spelling)?;
        while let Some(row) = self.peek(header.depth).filter(|row| row.kind == Kind::Row && row.depth == header.depth) {
            self.next += 1;
            let object = self.block(header.depth.checked_add(1)?, nesting + 1, Some(rows.object(row)?))?;
            rows.add(row, object)?;
        }
        Some(rows.whole)
    }

    /// Joins `whole` and the entries that follow at `depth` into one list or object.
    fn block(&mut self, depth: u16, nesting: usize, mut whole: Option<Value<'d>>) -> Option<Value<'d>> {
        if nesting > MAX_NESTING {
            return None;
        }
        while let Some(line) = self.peek(depth) {
            self.next += 1;
            let part = match line.kind {
                _ if line.depth > depth => return None,
                Kind::Header => self.table(line, nesting)?,
                Kind::Row => return None,
                _ => self.entry(self.document.text(line).to_str().ok()?, depth.checked_add(1)?, nesting)?,
            };
            match (&mut whole, part) {
                (None, part) => whole = Some(part),
                (Some(Value::List(items)), Value::List(more)) => items.extend(more),
                (Some(Value::Object(members)), Value::Object(more)) => members.extend(more),
                _ => return None,
            }
        }
        if let Some(Value::Object(members)) = &mut whole {
            fill_mirrors(members);
        }
        whole
    }

    /// The one-entry list or object of a line, whose own lines are `below` deep.
    fn entry(&mut self, text: &'d str, below: u16, nesting: usize) -> Option<Value<'d>> {
        if text.starts_with(['[', '{']) {
            return self.spelling.read(text).filter(|root| !root.is_scalar());
        }
        let item = match text.strip_prefix("- ") {
            None if text == "-" => self.block(below, nesting + 1, None)?,
            None => return self.member(text, below, nesting, false),
            Some(text) if path::read(text).is_some_and(|(_, rest)| rest == ":" || rest.starts_with(": ")) => {
                let first = self.member(text, below, nesting, true)?;
                self.block(below, nesting + 1, Some(first))?
            }
            Some(text) => self.leaf(text, below)?,
        };
        Some(Value::List(vec![item]))
    }

    fn member(&mut self, text: &'d str, below: u16, nesting: usize, has_bullet: bool) -> Option<Value<'d>> {
        let (steps, rest) = path::read(text).filter(|(steps, _)| nesting + steps.len() <= MAX_NESTING)?;
        let nesting = nesting + steps.len();
        let mut value = match rest {
            // Only an empty XML element is a bare name. Anything else is a header or row that nothing decoded.
            "" if self.spelling.all_strings && !text.contains([' ', ',']) => Value::string(""),
            ":" => self.block(below, nesting, None)?,
            _ => self.leaf(rest.strip_prefix(": ").or(rest.strip_prefix(':'))?, below)?,
        };
        if !has_bullet && self.peek(below).is_some() {
            value = self.block(below, nesting, Some(Value::keyed(TEXT_KEY, value)))?;
        }
        path::wrap(&steps, value)
    }

    fn leaf(&mut self, text: &'d str, below: u16) -> Option<Value<'d>> {
        if text == MIRROR_MARKER {
            return Some(Value::output(MIRROR_MARKER, Vec::new()));
        }
        if !text.starts_with(EXACT_MARKER) {
            return self.spelling.read(text);
        }
        let lines = &self.document.lines[self.next..self.end];
        let lines = &lines[..lines.iter().take_while(|line| line.depth >= below).count()];
        self.next += lines.len();
        let device_text = || (self.plain)(lines, below).trim_ascii_end().to_str_lossy().into_owned();
        let words = |line: &Line| (!line.in_table()).then(|| self.document.text(line))?.to_str().ok();
        let data = lines.iter().filter(|line| line.kind != Kind::Note);
        match text {
            TEXT_MARKER => Some(Value::string(device_text())),
            LINES_MARKER => split_lines(&Value::string(device_text())),
            EXACT_MARKER => {
                let exact = |line: &Line| Some(" ".repeat(usize::from(line.depth - below)) + &unquote(words(line)?)?);
                Some(Value::string(data.map(exact).collect::<Option<Vec<_>>>()?.join("\n")))
            }
            _ => None,
        }
    }
}

/// Rebuilds the lists of lines that only repeated a string.
fn fill_mirrors(members: &mut [Member]) {
    for (source, mirror) in MIRRORS {
        let place = |name| members.iter().position(|(key, _)| key == name);
        if let Some(mirror) = place(mirror).filter(|&mirror| matches!(members[mirror].1, Value::Output(_)))
            && let Some(lines) = place(source).and_then(|source| split_lines(&members[source].1))
        {
            members[mirror].1 = lines;
        }
    }
}

fn split_lines(value: &Value) -> Option<Value<'static>> {
    Some(Value::List(match value {
        Value::String(text) => text.lines().map(|line| Value::string(line.to_owned())).collect(),
        Value::List(items) => items.iter().map(split_lines).collect::<Option<_>>()?,
        _ => return None,
    }))
}
