//! The text being written, and which rows a reader would still expect.

use super::people::Screen;
use crate::output::notation::syntax::markers;
use crate::text::indent;

#[derive(Clone, Default)]
pub struct Open {
    /// A line at one of these depths would be read as a row.
    pub depths: Vec<u16>,
    /// If a table's row came last: the lines that would resume it, and whether its rows are plain words.
    pub table: Option<(Vec<u8>, bool)>,
    /// What must end the open tree if anything follows it.
    pub end_note: Option<&'static str>,
}

pub struct Page {
    pub bytes: Vec<u8>,
    pub open: Open,
    pub resumes: Option<(usize, bool)>,
    pub screen: Option<Screen>,
}

impl Page {
    pub fn new(screen: Option<Screen>) -> Page {
        Page { bytes: Vec::new(), open: Open::default(), resumes: None, screen }
    }

    /// Writes a line of the device's, escaped if it looks like notation.
    #[inline]
    pub fn text(&mut self, depth: u16, after_gap: bool, line: &[u8]) {
        let (margin, text) = line.split_at(indent(line).min(usize::from(u16::MAX - depth)));
        self.start_line(depth + margin.len() as u16, after_gap);
        match self.screen {
            Some(screen) => screen.paint_text(text, &mut self.bytes),
            None => {
                if markers::needs_escape(text) {
                    self.bytes.push(markers::ESCAPE);
                }
                self.bytes.extend_from_slice(text);
            }
        }
        self.bytes.push(b'\n');
    }

    /// Writes a line of our own.
    pub fn notation(&mut self, depth: u16, after_gap: bool, text: &[u8]) {
        self.start_line(depth, after_gap);
        match self.screen {
            Some(screen) => screen.paint_text(text, &mut self.bytes),
            None => self.bytes.extend_from_slice(text),
        }
        self.bytes.push(b'\n');
    }

    /// From here on, lines at `depth` are rows.
    pub fn expect_rows(&mut self, depth: u16) {
        self.open.depths.push(depth);
    }

    /// Indents a row, which ends any rows that are deeper.
    #[inline]
    pub fn start_row(&mut self, depth: u16) -> &mut Vec<u8> {
        while self.open.depths.pop_if(|open| *open > depth).is_some() {}
        self.bytes.resize(self.bytes.len() + usize::from(depth), b' ');
        &mut self.bytes
    }

    /// Indents a line that is no row. A blank line above it ends the rows that are as deep or deeper.
    #[inline]
    pub fn start_line(&mut self, depth: u16, after_gap: bool) -> &mut Vec<u8> {
        let mut needs_blank = after_gap && !self.bytes.is_empty();
        while self.open.depths.pop_if(|open| *open >= depth).is_some() {
            needs_blank = true;
        }
        if needs_blank {
            self.bytes.push(b'\n');
        }
        self.open.table = None;
        self.bytes.resize(self.bytes.len() + usize::from(depth), b' ');
        &mut self.bytes
    }
}
