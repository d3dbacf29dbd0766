//! The notation back to a document.

mod group;
mod table;
mod unfold;

use self::table::Tables;
use self::unfold::Unfolder;
use crate::model::{Document, Kind};

/// The most text that one line may stand for. The writer stays far below it.
const MAX_EXPANSION_BYTES: usize = 16 << 20;

/// Receives lines as depth and text. Empty text is a blank line.
type Sink<'s> = &'s mut dyn FnMut(usize, &[u8]);

/// Reads the notation a line at a time. Any text is valid, and what is not notation is itself.
#[derive(Default)]
pub struct Decoder {
    unfolder: Unfolder,
    tables: Tables,
    after_blank: bool,
}

impl Decoder {
    /// Adds to `document` the lines that are complete once `line` (with no line end) is known.
    /// The caller may take `document` between calls. Exact lines come back as text, with their
    /// leading spaces as depth.
    pub fn push(&mut self, line: &[u8], document: &mut Document) {
        // One blank line is notation. More are a banner's own.
        if std::mem::replace(&mut self.after_blank, line.is_empty()) && line.is_empty() {
            self.finish(document);
            document.push_text(Kind::Exact, 0, b"");
        }
        let depth = line.iter().take(u16::MAX.into()).take_while(|&&byte| byte == b' ').count();
        self.unfolder.push(depth, &line[depth..], &mut |depth, text| self.tables.push(depth, text, document));
    }

    pub fn finish(&mut self, document: &mut Document) {
        self.unfolder.finish(&mut |depth, text| self.tables.push(depth, text, document));
        self.tables.finish(document);
    }
}
