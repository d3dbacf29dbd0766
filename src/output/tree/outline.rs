//! How `outline` spells a value.

use super::node::Node;
use crate::model::Document;
use crate::parse::tree::{Value, push_members};

#[derive(Clone, Copy)]
pub struct Spelling {
    pub all_strings: bool,
}

impl Spelling {
    pub fn write(self, value: &Value, out: &mut String) {
        let (mut document, mut text) = (Document::default(), Vec::new());
        push_members(value, 0, &mut document, &mut Vec::new());
        document.link();
        let spelling = super::scalar::Spelling { all_strings: self.all_strings, non_finite: false };
        spelling.write(Node { document: &document, at: 0 }, &mut text);
        out.push_str(&String::from_utf8_lossy(&text));
    }
}
