//! Reads the document, or the next part of one, that starts at a known place.

use bstr::ByteSlice;

use super::members::push_members;
use super::split::Sequel;
use super::syntax::{End, Members, Open, Stop, json, next_mark, python, weight, xml, yaml};
use crate::model::{Document, Form, Kind, Role, Syntax, Type, level};

/// Ends a message of NETCONF 1.0.
const NETCONF_DELIMITER: &[u8] = b"]]>]]>";

/// The bytes from a document's first bracket, or from where its last part ended.
pub struct Source<'a> {
    pub bytes: &'a [u8],
    pub sequel: Sequel,
    /// What stands before the document on its line, such as `ok: [sw1] =>`.
    pub lead: &'a [u8],
    pub weights: Weights,
}

/// How heavy documents and their parts may be. See [`weight`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Weights {
    /// A document up to this is read whole, and so is text if any of it is malformed.
    pub whole: usize,
    /// Each later part of a heavier one has about this, and so has a run of JSON Lines.
    pub part: usize,
}

impl Weights {
    pub const UNLIMITED: Weights = Weights { whole: usize::MAX, part: usize::MAX };
}

impl Default for Weights {
    /// About 1 MiB and 256 KiB of indented JSON.
    fn default() -> Weights {
        Weights { whole: 2 * 1024 * 1024, part: 384 * 1024 }
    }
}

/// What a part leaves for the next.
pub struct Unfinished {
    form: Form,
    root_level: u16,
    open: Vec<(Type, Vec<u8>)>,
}

pub struct Found {
    /// Its lead, members and trailer. It is not linked.
    pub document: Document,
    /// With the line end and any blank lines after it.
    pub length: usize,
    pub unfinished: Option<Unfinished>,
}

impl Source<'_> {
    pub fn document(&self) -> Result<Found, Stop> {
        let level = level::BODY + u16::from(!self.lead.is_empty());
        let first_part = |form| self.part(form, &[], level, self.weights.whole);
        let (mut members, end) = match self.bytes[0] {
            b'<' => first_part(Form::Xml)?,
            b'\n' => {
                let (root, length) = yaml::indented_map(self.bytes, self.sequel != Sequel::Coming)?;
                let mut members = self.members(Form::Json, level, usize::MAX);
                push_members(&root, level, &mut members.document, &mut Vec::new());
                (members, End { length, open: 0 })
            }
            _ => match first_part(Form::Json) {
                // Python prefers single quotes, so what has a double one first is broken JSON.
                Err(Stop::Malformed(sound)) if self.bytes[0] != b'"' && !self.bytes[..sound].contains(&b'"') => {
                    first_part(Form::Python)?
                }
                json => json?,
            },
        };
        if end.open > 0 {
            return self.cut(members, level, 0, end);
        }
        let length = self.end(&mut members.document, end.length)?;
        let is_json = members.document.syntax == Syntax::Tree(Form::Json);
        let lines =
            if is_json && self.lead.is_empty() && self.bytes[0] != b'"' { self.json_lines(length)? } else { None };
        Ok(lines.unwrap_or(Found { document: members.document, length, unfinished: None }))
    }

    pub fn next_part(&self, earlier: &Unfinished) -> Result<Found, Stop> {
        let (mut members, end) = self.part(earlier.form, &earlier.open, earlier.root_level, self.weights.part)?;
        if end.open > 0 {
            return self.cut(members, earlier.root_level, earlier.open.len(), end);
        }
        mark_open(&mut members.document, earlier.open.len(), 0);
        let length = match self.end(&mut members.document, end.length) {
            // It is too late to read the document as text because of what follows it.
            Err(Stop::Malformed(_)) => end.length,
            length => length?,
        };
        Ok(Found { document: members.document, length, unfinished: None })
    }

    fn members(&self, form: Form, level: u16, max_weight: usize) -> Members {
        let mut document = Document::new(Syntax::Tree(form));
        if !self.lead.is_empty() {
            document.push_text(Kind::Exact, 0, self.lead).role = Role::Host;
        }
        Members::new(document, level, max_weight)
    }

    fn part(&self, form: Form, open: &Open, level: u16, max_weight: usize) -> Result<(Members, End), Stop> {
        let mut members = self.members(form, level, max_weight);
        let end = match form {
            Form::Json | Form::JsonLines => json::read(self.bytes, open, &mut members),
            Form::Python => python::read(self.bytes, open, &mut members),
            Form::Xml => xml::read(self.bytes, open, &mut members),
        }?;
        Ok((members, end))
    }

    /// A part that has `resumed` so many containers, and that `end` leaves unfinished.
    fn cut(&self, members: Members, root_level: u16, resumed: usize, end: End) -> Result<Found, Stop> {
        let mut document = members.document;
        mark_open(&mut document, resumed, end.open);
        let open = document.lines.iter().filter_map(|line| match line.kind {
            Kind::Member(kind) if line.unfinished => Some((kind, document.cell(line, 0).to_vec())),
            _ => None,
        });
        let unfinished = Unfinished { form: super::form_of(&document), root_level, open: open.collect() };
        // End at a line end near the cut, so that the next part starts a line if it can.
        let content = self.bytes[..end.length].trim_ascii_end().len();
        let mark = next_mark(self.bytes, content).ok_or(Stop::Short(content))?;
        let length = self.bytes[content..mark].rfind_byte(b'\n').map_or(content, |newline| content + newline + 1);
        Ok(Found { document, length, unfinished: Some(unfinished) })
    }

    /// Adds any trailer to the document whose last bracket is before `end`, and returns where its lines end.
    fn end(&self, document: &mut Document, end: usize) -> Result<usize, Stop> {
        let mark = next_mark(self.bytes, end).filter(|_| document.syntax == Syntax::Tree(Form::Xml));
        let rest = mark.map_or(&b""[..], |mark| &self.bytes[mark..]);
        let Some(after) = rest.strip_prefix(NETCONF_DELIMITER) else {
            let may_be_delimiter = !rest.is_empty() && NETCONF_DELIMITER.starts_with(rest);
            return if may_be_delimiter && self.sequel == Sequel::Coming {
                Err(Stop::Short(end))
            } else {
                self.line_end(end)
            };
        };
        document.push_text(Kind::Exact, 0, NETCONF_DELIMITER);
        let end = self.bytes.len() - after.len();
        match self.line_end(end) {
            // The next message may follow on the same line.
            Err(Stop::Malformed(_)) => Ok(end),
            length => length,
        }
    }

    /// The first value, whose lines end at `first_end`, with those that follow it on lines of their own, if any do.
    fn json_lines(&self, first_end: usize) -> Result<Option<Found>, Stop> {
        let next_value = |from| next_mark(self.bytes, from).filter(|&at| matches!(self.bytes[at], b'{' | b'['));
        if next_value(first_end).is_none() {
            return Ok(None);
        }
        let mut members = self.members(Form::JsonLines, level::BODY, usize::MAX);
        members.open_list();
        // A value that does not end within two parts' worth starts a part of its own.
        let near_bytes = self.weights.part.saturating_mul(2);
        let near = &self.bytes[..self.bytes.len().min(near_bytes)];
        let may_grow = self.sequel == Sequel::Coming && self.bytes.len() < near_bytes;
        let (mut length, mut count) = (0, 0);
        while let Some(start) = next_value(length)
            && weight(length, members.document.lines.len()) < self.weights.part
        {
            let lines = members.document.lines.len();
            let value = json::read(near.get(start..).unwrap_or_default(), &[], &mut members);
            match value.map(|end| self.line_end(start + end.length)) {
                Ok(Ok(end)) => (length, count) = (end, count + 1),
                Ok(Err(Stop::Short(_))) => return Err(Stop::Short(length)),
                Err(Stop::Short(_)) if may_grow => return Err(Stop::Short(length)),
                _ => {
                    members.document.lines.truncate(lines);
                    break;
                }
            }
        }
        Ok((count > 1).then_some(Found { document: members.document, length, unfinished: None }))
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

/// Marks the first `resumed` members as reminders, and the last member at each of the first `open` depths as
/// unfinished.
pub fn mark_open(document: &mut Document, resumed: usize, mut open: usize) {
    let members = document.lines.iter_mut().filter(|line| matches!(line.kind, Kind::Member(_)));
    for line in members.take(resumed) {
        line.reminder = true;
    }
    for line in document.lines.iter_mut().rev() {
        if open == 0 {
            break;
        }
        if matches!(line.kind, Kind::Member(_)) && usize::from(line.depth) + 1 == open {
            line.unfinished = true;
            open -= 1;
        }
    }
}
