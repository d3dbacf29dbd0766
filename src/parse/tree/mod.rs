//! JSON, XML, Python data and Ansible results as documents.
//!
//! [`split`] finds a document in the input, [`source`] has [`syntax`] make a member line of each of its values,
//! and [`device`] hands the device output within it to the text stages.

mod canonical;
mod chunks;
mod device;
mod members;
mod source;
mod split;
pub mod syntax;
pub mod value;

pub use self::chunks::Unframer;
pub use self::device::{LINES_MARKER, MIRROR_MARKER, MIRRORS, ReadText, TEXT_MARKER};
pub use self::members::{Ends, close_ends, join, joined, push_members, value_at};
pub use self::split::{MAX_DOCUMENT_BYTES, Part, Sequel, Splitter, has_document, split};
pub use self::value::{TEXT_KEY, Value};
use crate::model::{Document, Form, Kind, Syntax, Type, level};
use crate::parse::{Embedded, Section, records};

/// A key that says that its string is a command's output.
const OUTPUT_KEY: &str = "output";

/// A document of the input, or a part of a long one.
pub struct Tree<'a> {
    /// Its whole lines.
    pub raw: &'a [u8],
    /// Its members, between any lead, such as `ok: [sw1] =>`, and any trailer. It is not linked.
    document: Document,
    embedded: Vec<Embedded>,
}

impl<'a> Tree<'a> {
    fn new(raw: &'a [u8], mut document: Document, starts_mid_line: bool) -> Tree<'a> {
        // What came before may pass through, and then a blank line must end it.
        if starts_mid_line {
            document.push_text(Kind::Exact, 0, b"");
            document.lines.rotate_right(1);
        }
        Tree { raw, document, embedded: Vec::new() }
    }

    /// Replaces the strings that hold device output with what `read` makes of them.
    pub fn read_outputs(&mut self, command: Option<&str>, read: ReadText) {
        if !self.may_hold_output() {
            return;
        }
        let mut earlier = std::mem::take(&mut self.document);
        earlier.link();
        self.document.syntax = earlier.syntax;
        let mut at = 0;
        while let Some(line) = earlier.lines.get(at) {
            if !matches!(line.kind, Kind::Member(_)) {
                self.document.push_from(&earlier, line);
                at += 1;
                continue;
            }
            // A lone string of several lines is output that was printed with its escapes.
            let is_string = line.kind == Kind::Member(Type::String);
            let mut root = value_at(&earlier, at);
            if is_string {
                root = Value::keyed(OUTPUT_KEY, root);
            }
            device::read_outputs(&mut root, command, line.level > level::BODY, form_of(&earlier) == Form::Xml, read);
            let root = root.get(OUTPUT_KEY).filter(|_| is_string).unwrap_or(&root);
            push_members(root, line.level, &mut self.document, &mut self.embedded);
            let Ends { resumed, unfinished } = Ends::of(&earlier, at);
            source::mark_open(&mut self.document, resumed, unfinished);
            at = earlier.end(at);
        }
    }

    /// Whether it has a string of several lines, or a list that may be of lines.
    fn may_hold_output(&self) -> bool {
        let document = &self.document;
        document.lines.iter().any(|line| match line.kind {
            Kind::Member(Type::String) => document.cell(line, 1).contains(&b'\n'),
            Kind::Member(Type::List) => device_lines_may_be_under(document.cell(line, 0)),
            _ => false,
        })
    }

    pub fn into_section(mut self) -> Section {
        records::find(&mut self.document, None);
        Section { embedded: self.embedded, ..Section::of(self.document) }
    }
}

/// Whether a list with `key` may hold one line in each string, as Ansible's `stdout_lines[0]` and `msg` do.
fn device_lines_may_be_under(key: &[u8]) -> bool {
    let name = key.split(|&byte| byte == b'[').next().unwrap_or(key);
    name.ends_with(b"_lines") || name.ends_with(b"msg")
}

fn form_of(document: &Document) -> Form {
    if let Syntax::Tree(form) = document.syntax { form } else { Form::Json }
}
