//! JSON, XML and Ansible results as documents, and back.
//!
//! [`split`] finds a document in the input, [`syntax`] reads it into a [`Value`], [`device`] hands
//! the device output within it to the text stages, and [`lines`] writes the rest as document lines.

mod device;
mod lines;
mod split;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

use std::io::{self, Write};

pub use self::device::ReadText;
pub use self::lines::{Form, Opening, PlainText, Spelling, read};
pub use self::split::{MAX_DOCUMENT_BYTES, Part, Sequel, Splitter, has_document, split};
pub use self::value::{TEXT_KEY, Value};
use crate::document::{Document, Kind};
use crate::reader::Section;

/// Another way than [`lines::write`] to write a tree's lines.
pub type Layout = fn(Form, &mut Value, &mut Document) -> Vec<(usize, u16)>;

/// A document of the input, or a part of a long one.
pub struct Tree<'a> {
    /// Its whole lines, with `lead` and `trailer`.
    pub raw: &'a [u8],
    /// What stands before it on its first line, such as `ok: [sw1] =>`.
    lead: &'a [u8],
    form: Form,
    root: Value<'a>,
    trailer: &'static [u8],
    /// Nothing follows it, so it needs no note to end it.
    is_last: bool,
}

impl Tree<'_> {
    /// Replaces the strings that hold device output with what `read` makes of them.
    pub fn read_outputs(&mut self, command: Option<&str>, read: ReadText) {
        device::read_outputs(&mut self.root, command, !self.lead.is_empty(), read);
    }

    /// Appends lines whose words are the same for equal trees, however each was laid out or streamed.
    pub fn write_for_comparison(&self, out: &mut Vec<u8>) {
        out.extend([self.lead, b"\n"].concat());
        let roots =
            if matches!(self.root, Value::List(_)) { self.root.items() } else { std::slice::from_ref(&self.root) };
        roots.iter().for_each(|root| write_canonical(root, self.form == Form::Xml, out));
        out.extend([self.trailer, b"\n"].concat());
    }

    /// The tree's lines. Device output has sections of its own, in their places among them.
    pub fn into_sections(mut self, layout: Option<Layout>) -> Vec<Section> {
        let mut document = Document::default();
        if !self.lead.is_empty() {
            document.push_text(Kind::Exact, 0, self.lead);
        }
        let places = layout.unwrap_or(lines::write)(self.form, &mut self.root, &mut document);
        if !self.is_last || !self.trailer.is_empty() {
            document.push_text(Kind::Note, 0, self.form.end_note().as_bytes());
        }
        if !self.trailer.is_empty() {
            document.push_text(Kind::Exact, 0, self.trailer);
        }
        if places.is_empty() {
            return vec![section(document)];
        }

        let mut outputs = Vec::new();
        take_outputs(self.root, &mut outputs);
        let (mut sections, mut start) = (Vec::new(), 0);
        let lines_until = |start: usize, end: usize| {
            let mut part = Document::default();
            part.strict_tables = true;
            document.lines[start..end].iter().for_each(|line| _ = part.push_from(&document, line));
            section(part)
        };
        for ((end, depth), output) in places.into_iter().zip(outputs).filter(|(_, output)| !output.is_empty()) {
            sections.push(lines_until(start, end));
            for mut section in output {
                section.document.lines.iter_mut().for_each(|line| line.depth = line.depth.saturating_add(depth));
                sections.push(section);
            }
            start = end;
        }
        sections.push(lines_until(start, document.lines.len()));
        sections
    }
}

/// Appends a whole tree that no input spelt out.
pub fn write_json(mut root: Value, document: &mut Document) {
    lines::write(Form::Json, &mut root, document);
    document.push_text(Kind::Note, 0, Form::Json.end_note().as_bytes());
}

/// One line for each key and scalar, and each line of a string. The order of JSON keys is not data.
fn write_canonical(value: &Value, keeps_order: bool, out: &mut Vec<u8>) {
    let mut line = |parts: [&str; 2]| out.extend([parts[0], parts[1], "\n"].concat().into_bytes());
    match value {
        Value::Null | Value::Output(_) => line(["<null>", ""]),
        Value::Literal(text) => line(["<literal>", text]),
        Value::String(text) => line(["", text]),
        Value::List(items) => {
            line(["<list>", ""]);
            items.iter().for_each(|item| write_canonical(item, keeps_order, out));
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| (!keeps_order).then_some(key));
            for (key, value) in members {
                out.extend(["<key>", key, "\n"].concat().into_bytes());
                write_canonical(value, keeps_order, out);
            }
        }
    }
    out.extend_from_slice(if value.is_scalar() { b"" } else { b"<end>\n" });
}

fn section(document: Document) -> Section {
    Section { command: None, spec: None, continued: false, document }
}

fn take_outputs(value: Value, outputs: &mut Vec<Vec<Section>>) {
    match value {
        Value::Output(output) => outputs.push(output.sections),
        Value::List(items) => items.into_iter().for_each(|item| take_outputs(item, outputs)),
        Value::Object(members) => members.into_iter().for_each(|(_, value)| take_outputs(value, outputs)),
        _ => {}
    }
}

/// Writes `root` in the syntax that it came in. A part of a long list has only its own brackets and
/// commas, so that the parts, compacted or not, join into one list.
fn write_source(form: Form, root: &Value, out: &mut impl Write) -> io::Result<()> {
    let (open, separator, close) = match form {
        Form::Xml => return syntax::xml::write(root.members(), 0, out),
        Form::Json => {
            serde_json::to_writer_pretty(&mut *out, root)?;
            return out.write_all(b"\n");
        }
        Form::JsonLines => ("", "\n", "\n"),
        Form::ListBegins => ("[\n", ",\n", ",\n"),
        Form::ListContinues => ("", ",\n", ",\n"),
        Form::ListEnds => ("", ",\n", "\n]\n"),
    };
    for (index, item) in root.items().iter().enumerate() {
        out.write_all(if index == 0 { open } else { separator }.as_bytes())?;
        serde_json::to_writer(&mut *out, item)?;
    }
    out.write_all(close.as_bytes())
}

pub fn is_end_note(note: &[u8]) -> bool {
    [Form::Json, Form::Xml].iter().any(|form| form.end_note().as_bytes() == note)
}

/// If line `note` opens a tree, writes it in the syntax that it came in and returns the line after
/// it. `document` must hold all of it: up to its end note, or else to the end of the input.
pub fn expand(document: &Document, note: usize, plain: PlainText, out: &mut impl Write) -> io::Result<Option<usize>> {
    let Some((form, root, next)) = read(document, note, plain) else { return Ok(None) };
    write_source(form, &root, out).map(|()| Some(next))
}
