//! The document model that text, JSON, XML and TextFSM rows all enter.
//!
//! A document is a flat list of lines. Nesting is each line's depth, and a table is a header line
//! followed by its rows, so a later stage drops anything by removing lines. The notation is exact
//! on this model: [`crate::expand`] recovers every depth, text and cell.

use std::ops::Range;

/// A run of a document's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Words: not empty, with no white space at either end. Repeats among them are folded.
    Text,
    /// Written byte for byte, with its own indentation, and never folded: prompts, device errors
    /// and configuration.
    Exact,
    /// A table's column names.
    Header,
    /// As many cells as the header above it, at the same depth. A cell may be empty, and has no
    /// white space at either end.
    Row,
    /// Our own bracket line, such as `[omitted: ...]`, brackets included.
    Note,
}

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub kind: Kind,
    /// Nesting level; a line belongs to the nearest line above it with a lesser depth.
    pub depth: u16,
    /// A blank line or a rule stood above it. This guides folding and is not data.
    pub after_gap: bool,
    /// Text whose columns are uncertain. It keeps its spacing, and its depth keeps it lined up.
    pub aligned: bool,
    /// A header that the device did not print here: its table goes on after a stray line, or from
    /// an earlier window.
    pub reminder: bool,
    /// Bytes of a text line, or indexes into `cells` for a header or row.
    content: Span,
}

impl Line {
    pub fn in_table(&self) -> bool {
        matches!(self.kind, Kind::Header | Kind::Row)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    bytes: Vec<u8>,
    cells: Vec<Span>,
    pub lines: Vec<Line>,
    /// A table whose cells must come back as cells even where words alone would do, as for JSON.
    pub strict_tables: bool,
}

impl Document {
    /// An empty document that can take the lines of `bytes` of text without growing much.
    pub fn with_room_for(bytes: usize) -> Document {
        Document { bytes: Vec::with_capacity(bytes), lines: Vec::with_capacity(bytes / 32), ..Document::default() }
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.cells[..]) + size_of_val(&self.lines[..])
    }

    /// The text of a line that is not in a table.
    pub fn text(&self, line: &Line) -> &[u8] {
        debug_assert!(!line.in_table());
        &self.bytes[line.content.range()]
    }

    /// The cells of a header or row.
    pub fn cells(&self, line: &Line) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator + Clone {
        debug_assert!(line.in_table());
        self.cells[line.content.range()].iter().map(|cell| &self.bytes[cell.range()])
    }

    #[inline]
    pub fn cell(&self, line: &Line, column: usize) -> &[u8] {
        &self.bytes[self.cells[line.content.range()][column].range()]
    }

    pub fn push_text(&mut self, kind: Kind, depth: u16, text: &[u8]) -> &mut Line {
        self.push_written(kind, depth, |bytes| bytes.extend_from_slice(text))
    }

    /// Adds a text line that `write` appends to the buffer that it is given.
    pub fn push_written(&mut self, kind: Kind, depth: u16, write: impl FnOnce(&mut Vec<u8>)) -> &mut Line {
        let content = self.store(write);
        self.push(kind, depth, content)
    }

    pub fn push_cells<C: AsRef<[u8]>>(
        &mut self,
        kind: Kind,
        depth: u16,
        cells: impl IntoIterator<Item = C>,
    ) -> &mut Line {
        let first = self.cells.len();
        for cell in cells {
            let span = self.store(|bytes| bytes.extend_from_slice(cell.as_ref()));
            self.cells.push(span);
        }
        self.push(kind, depth, Span::new(first..self.cells.len()))
    }

    /// Adds a header or row whose `count` cells `write` appends, one call each, to the buffer that it is given.
    pub fn push_written_cells(
        &mut self,
        kind: Kind,
        depth: u16,
        count: usize,
        mut write: impl FnMut(usize, &mut Vec<u8>),
    ) -> &mut Line {
        let first = self.cells.len();
        for column in 0..count {
            let span = self.store(|bytes| write(column, bytes));
            self.cells.push(span);
        }
        self.push(kind, depth, Span::new(first..self.cells.len()))
    }

    /// Adds a copy of another document's line.
    pub fn push_from(&mut self, other: &Document, line: &Line) -> &mut Line {
        let copy = if line.in_table() {
            self.push_cells(line.kind, line.depth, other.cells(line))
        } else {
            self.push_text(line.kind, line.depth, other.text(line))
        };
        *copy = Line { content: copy.content, ..*line };
        copy
    }

    /// The end of the table whose header is line `header`.
    pub fn table_end(&self, header: usize) -> usize {
        let rows = self.lines[header + 1..].iter().take_while(|line| line.kind == Kind::Row);
        header + 1 + rows.count()
    }

    fn store(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = self.bytes.len();
        write(&mut self.bytes);
        Span::new(start..self.bytes.len())
    }

    fn push(&mut self, kind: Kind, depth: u16, content: Span) -> &mut Line {
        self.lines.push_mut(Line { kind, depth, after_gap: false, aligned: false, reminder: false, content })
    }
}
