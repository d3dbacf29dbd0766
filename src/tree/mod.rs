//! JSON, XML and Ansible results as documents, and back.
//!
//! [`split`] finds a document in the input, [`syntax`] reads it into a [`Value`], [`device`] hands
//! the device output within it to the text stages, and [`lines`] writes the rest as document lines.

mod canonical;
mod device;
mod lines;
mod source;
mod split;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use self::device::ReadText;
pub use self::lines::{Form, LINES_MARKER, Opening, PlainText, Spelling, TEXT_MARKER, read};
pub use self::source::expand;
pub use self::split::{MAX_DOCUMENT_BYTES, Part, Sequel, Splitter, has_document, is_lead, split};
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

    /// The tree's lines. Device output has sections of its own, in their places among them.
    pub fn into_sections(mut self, layout: Option<Layout>) -> Vec<Section> {
        let mut document = Document::default();
        if !self.lead.is_empty() {
            document.push_text(Kind::Exact, 0, self.lead);
        }
        if matches!(self.form, Form::ListContinues | Form::ListEnds) {
            // The part before may have passed through, and ended within a line.
            document.push_text(Kind::Exact, 0, b"");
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
#[cfg(feature = "textfsm")]
pub fn write_json(mut root: Value, document: &mut Document) {
    lines::write(Form::Json, &mut root, document);
    document.push_text(Kind::Note, 0, Form::Json.end_note().as_bytes());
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

pub fn is_end_note(note: &[u8]) -> bool {
    [Form::Json, Form::Xml].iter().any(|form| form.end_note().as_bytes() == note)
}
