//! JSON, XML and Ansible results as documents.
//!
//! [`split`] finds a document in the input, [`syntax`] reads it into a [`Value`], [`device`] hands
//! the device output within it to the text stages, and [`members`] makes a node of each value.

mod canonical;
mod device;
mod members;
mod split;
pub mod syntax;
pub mod value;

pub use self::device::{LINES_MARKER, MIRROR_MARKER, MIRRORS, ReadText, TEXT_MARKER};
pub use self::members::{push_members, value_at};
pub use self::split::{MAX_DOCUMENT_BYTES, Part, Sequel, Splitter, has_document, is_lead, split};
pub use self::value::{TEXT_KEY, Value};
use crate::model::{Document, Form, Kind, Role, Syntax, level};
use crate::parse::{Section, records};

/// A document of the input, or a part of a long one.
pub struct Tree<'a> {
    /// Its whole lines, with `lead` and `trailer`.
    pub raw: &'a [u8],
    /// What stands before it on its first line, such as `ok: [sw1] =>`.
    lead: &'a [u8],
    form: Form,
    root: Value<'a>,
    trailer: &'static [u8],
}

impl Tree<'_> {
    /// Replaces the strings that hold device output with what `read` makes of them.
    pub fn read_outputs(&mut self, command: Option<&str>, read: ReadText) {
        device::read_outputs(&mut self.root, command, !self.lead.is_empty(), read);
    }

    pub fn into_section(self) -> Section {
        let mut section = Section::of(Document::new(Syntax::Tree(self.form)));
        let document = &mut section.document;
        if !self.lead.is_empty() {
            document.push_text(Kind::Exact, 0, self.lead).role = Role::Host;
        }
        push_members(&self.root, level::BODY + u16::from(!self.lead.is_empty()), document, &mut section.embedded);
        if !self.trailer.is_empty() {
            document.push_text(Kind::Exact, 0, self.trailer);
        }
        records::find(document, None);
        section
    }
}
