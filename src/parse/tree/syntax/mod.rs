//! Reads the document at the start of some bytes into member lines. The bytes may be cut short, or go on past it.
//!
//! A long document is read in parts. A part ends between two entries of some container, and leaves that
//! container and those around it `unfinished`. The next part opens with reminders of them.

pub mod json;
mod nested;
pub mod python;
pub mod xml;
pub mod yaml;

use crate::model::{Document, Kind, Type, level};

/// What a member weighs beside its bytes, since a part's memory depends on both.
const MEMBER_WEIGHT: usize = 24;
/// A lighter container is never cut, so that records stay whole.
const MIN_CUT_WEIGHT: usize = 128 * 1024;

/// Why there is no value. An offset is how far the bytes were sound, whatever comes after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The bytes ended first.
    Short(usize),
    Malformed(usize),
    TooDeep,
}

/// Takes the members of one part.
pub struct Members {
    pub document: Document,
    /// The depth and the level of the value that is read.
    root: (u16, u16),
    /// The part ends at the first good place past this weight.
    max_weight: usize,
}

impl Members {
    /// The members will follow the lines of `document`, the root at `level`.
    pub fn new(document: Document, level: u16, max_weight: usize) -> Members {
        Members { document, root: (0, level), max_weight }
    }

    /// Adds a list, whose items are the values that are read from now on. They are never cut.
    pub fn open_list(&mut self) {
        self.push(Type::List, 0, b"", b"");
        (self.root, self.max_weight) = ((1, self.root.1 + level::STEP), usize::MAX);
    }

    #[inline]
    fn push(&mut self, kind: Type, depth: usize, key: &[u8], text: &[u8]) {
        let line = self.document.push_cells(Kind::Member(kind), self.root.0 + depth as u16, [key, text]);
        line.level = self.root.1 + depth as u16 * level::STEP;
    }

    /// Whether the part should end at `weight`, within a container that opened at `opened_at`. A container from
    /// an earlier part has no such weight.
    #[inline]
    fn should_cut(&self, weight: usize, opened_at: Option<usize>) -> bool {
        weight >= self.max_weight
            && opened_at.is_none_or(|opened_at| weight - opened_at >= MIN_CUT_WEIGHT.min(self.max_weight))
    }
}

/// The weight of a part that has `members` in `bytes`.
#[inline]
pub fn weight(bytes: usize, members: usize) -> usize {
    bytes + members * MEMBER_WEIGHT
}

/// Where a part ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    pub length: usize,
    /// How many containers are still open. There are none at the end of the document.
    pub open: usize,
}

/// The type and the key of each container that an earlier part left open, outermost first.
pub type Open = [(Type, Vec<u8>)];

/// The offset of the first byte at or after `from` that is not white space.
#[inline]
pub fn next_mark(bytes: &[u8], from: usize) -> Option<usize> {
    bytes[from..].iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).map(|skipped| from + skipped)
}
