//! The words of a header or a row, each with its place on the screen.

use bstr::ByteSlice;

use crate::text::Span;
use crate::text::scan::{Runs, one_of, word_spans};
use crate::text::width::width;

/// A word, or the run of words that makes a cell. The default is a blank cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Word {
    /// The screen columns that it covers.
    pub at: Span,
    pub bytes: Span,
    /// Which of a wrapped row's or header's lines it is on.
    pub line: usize,
}

impl Word {
    pub fn ascii(span: Span) -> Word {
        Word { at: span, bytes: span, line: 0 }
    }

    pub fn is_blank(self) -> bool {
        self.bytes.is_empty()
    }

    /// From this word to `last`.
    pub fn to(self, last: Word) -> Word {
        Word { at: self.at.to(last.at), bytes: self.bytes.to(last.bytes), line: self.line }
    }

    /// Whether `next` follows after a single space.
    pub fn is_next_to(self, next: Word) -> bool {
        self.line == next.line && next.at.start == self.at.end + 1
    }
}

/// What a device counts when it pads a cell that is not ASCII.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Width,
    Bytes,
    Characters,
}

impl Measure {
    pub const ALL: [Measure; 3] = [Measure::Width, Measure::Bytes, Measure::Characters];

    fn of(self, text: &[u8]) -> u32 {
        match self {
            Measure::Width => width(text) as u32,
            Measure::Bytes => text.len() as u32,
            Measure::Characters => text.chars().count() as u32,
        }
    }
}

/// Appends the words of `text`. With `at_bars`, the bars of a box part words as spaces do.
pub fn place(text: &[u8], line: usize, measure: Measure, at_bars: bool, words: &mut Vec<Word>) {
    let is_ascii = text.is_ascii();
    let mut last = Word::default();
    let add = |bytes: Span| {
        let start = last.at.end + bytes.start - last.bytes.end;
        let length = if is_ascii { bytes.len() as u32 } else { measure.of(bytes.of(text)) };
        last = Word { at: Span { start, end: start + length.max(1) }, bytes, line };
        last
    };
    if at_bars {
        words.extend(Runs::new(text, one_of(b" |")).map(add));
    } else {
        words.extend(word_spans(text).map(add));
    }
}

/// How many screen columns both spans cover.
pub fn overlap(a: Span, b: Span) -> u32 {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// Whether the spans start or end in the same screen column.
pub fn share_an_edge(a: Span, b: Span) -> bool {
    a.start == b.start || a.end == b.end
}
