//! A tree's values as a document's nodes, and back.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::value::{Output, Value};
use super::{LINES_MARKER, MIRROR_MARKER, TEXT_MARKER};
use crate::model::{Document, Kind, Type, level};
use crate::parse::{Embedded, Section};

/// Appends a node for `root`, at `root_level`, and for each value within it. The `shape` of a member that
/// holds device output is its index in `embedded`.
pub fn push_members(root: &Value, root_level: u16, document: &mut Document, embedded: &mut Vec<Embedded>) {
    Members { document, embedded, root_level }.push("", root, 0);
}

struct Members<'a> {
    document: &'a mut Document,
    embedded: &'a mut Vec<Embedded>,
    root_level: u16,
}

impl Members<'_> {
    fn push(&mut self, key: &str, value: &Value, depth: u16) {
        let (kind, text) = match value {
            Value::Null => (Type::Null, "null"),
            Value::Literal(text) => (Type::Literal, &**text),
            Value::String(text) => (Type::String, &**text),
            Value::List(_) => (Type::List, ""),
            Value::Object(_) => (Type::Object, ""),
            Value::Output(output) => (Type::Output, output.marker),
        };
        let line = self.document.push_cells(Kind::Member(kind), depth, [key, text]);
        line.level = self.root_level + depth * level::STEP;
        match value {
            Value::List(items) => items.iter().for_each(|item| self.push("", item, depth + 1)),
            Value::Object(members) => members.iter().for_each(|(key, member)| self.push(key, member, depth + 1)),
            Value::Output(output) => {
                line.shape = self.embedded.len() as u32;
                self.push_output(output, depth + 1);
            }
            _ => {}
        }
    }

    /// Device output keeps its own depths. Only its levels put it under its member.
    fn push_output(&mut self, output: &Output, depth: u16) {
        let first = output.sections.iter().find(|section| section.spec.is_some()).or(output.sections.last());
        self.embedded.push(first.map_or_else(Embedded::default, |section| Embedded {
            command: section.command.clone(),
            spec: section.spec.clone(),
            syntax: section.document.syntax,
        }));
        let floor = self.root_level + depth * level::STEP;
        for document in output.sections.iter().map(|section| &section.document) {
            for line in document.lines.iter().filter(|line| !line.reminder) {
                self.document.push_from(document, line).level = line.level.saturating_add(floor);
            }
        }
    }
}

/// The value of the member at `at`. The document is linked.
pub fn value_at(document: &Document, at: usize) -> Value<'_> {
    let line = &document.lines[at];
    let Kind::Member(kind) = line.kind else { return Value::Null };
    let text = |member: usize, cell: usize| -> Cow<str> { document.cell(&document.lines[member], cell).to_str_lossy() };
    let members = document.children(at).filter(|&child| matches!(document.lines[child].kind, Kind::Member(_)));
    match kind {
        Type::Null => Value::Null,
        Type::Literal => Value::Literal(text(at, 1)),
        Type::String => Value::String(text(at, 1)),
        Type::List => Value::List(members.map(|item| value_at(document, item)).collect()),
        Type::Object => Value::Object(members.map(|member| (text(member, 0), value_at(document, member))).collect()),
        Type::Output => {
            let mut output = Document::default();
            for inner in &document.lines[at + 1..document.end(at)] {
                output.push_from(document, inner).level = inner.level.saturating_sub(line.level + level::STEP);
            }
            let marker = [LINES_MARKER, MIRROR_MARKER].into_iter().find(|marker| **marker == *text(at, 1));
            Value::output(marker.unwrap_or(TEXT_MARKER), vec![Section::of(output)])
        }
    }
}

/// Appends to `whole` the lines of the next `part` of the same long document.
pub fn join(whole: &mut Document, part: &Document) {
    let reminders = part.lines.iter().filter(|line| line.reminder && matches!(line.kind, Kind::Member(_)));
    let mut stay_open = reminders.map(|reminder| reminder.unfinished);
    for line in whole.lines.iter_mut().filter(|line| line.unfinished) {
        line.unfinished = stay_open.next().unwrap_or(false);
    }
    for line in part.lines.iter().filter(|line| !line.reminder) {
        whole.push_from(part, line);
    }
}

/// Makes what was selected from a part of a long tree a whole tree, since no other part need follow it.
pub fn close_ends(document: &mut Document) {
    for line in document.lines.iter_mut().filter(|line| matches!(line.kind, Kind::Member(_))) {
        (line.reminder, line.unfinished) = (false, false);
    }
}

/// Copies of `selections`, in which those from the parts of one long tree are one whole tree.
pub fn joined(selections: &[Document]) -> Vec<Document> {
    let mut wholes: Vec<Document> = Vec::new();
    for selection in selections {
        let root = selection.lines.iter().find(|line| matches!(line.kind, Kind::Member(_)));
        match wholes.last_mut().filter(|_| root.is_some_and(|root| root.reminder)) {
            Some(whole) => join(whole, selection),
            None => wholes.push(selection.clone()),
        }
    }
    for whole in &mut wholes {
        close_ends(whole);
        whole.link();
    }
    wholes
}

/// How a part of a long document joins its neighbours. Both are 0 for a whole value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ends {
    /// How many containers an earlier part opened: the value, its first entry, and so on down.
    pub resumed: usize,
    /// How many a later part will close: the value, its last entry, and so on down.
    pub unfinished: usize,
}

impl Ends {
    /// Those of the tree at `root`.
    pub fn of(document: &Document, root: usize) -> Ends {
        let lines = &document.lines[root..];
        let unfinished = if lines[0].unfinished { lines.iter().filter(|line| line.unfinished).count() } else { 0 };
        Ends { resumed: lines.iter().take_while(|line| line.reminder).count(), unfinished }
    }

    /// Those of the entry at `index` among `count`.
    pub fn of_entry(self, index: usize, count: usize) -> Ends {
        Ends {
            resumed: if index == 0 { self.resumed.saturating_sub(1) } else { 0 },
            unfinished: if index + 1 == count { self.unfinished.saturating_sub(1) } else { 0 },
        }
    }

    pub fn is_whole(self) -> bool {
        self == Ends::default()
    }
}
