//! Clean text to a document.

use bstr::ByteSlice;

use crate::detect::Output;
use crate::document::{Document, Kind};
use crate::report::Dropped;

/// Holds what a command's output carries from one window to the next.
#[derive(Default)]
pub struct Parser {}

impl Parser {
    pub fn parse(&mut self, output: &Output, _dropped: &mut Vec<Dropped>) -> Document {
        let mut document = Document::default();
        for line in output.opening.lines() {
            document.push_text(Kind::Exact, 0, line);
        }
        for line in output.body.lines().filter(|line| !line.trim_ascii().is_empty()) {
            let words: Vec<_> = line.fields_with(|c| c == ' ' || c == '\t').collect();
            document.push_text(Kind::Text, u16::from(line[0] == b' '), &words.join(&b' '));
        }
        document
    }
}
