//! The arena that text, JSON, XML and TextFSM rows all enter.
//!
//! A document is a flat list of lines, and each line is a node. A node's lines run from its own up to
//! [`Document::end`]: they are the lines after it that have a greater [`Line::level`]. So a copy of any
//! lines with their ancestors is again a document, once [`Document::link`] has run.

use std::borrow::Cow;
use std::ops::Range;

use crate::text::Span;

/// Levels order the nodes of a whole stream, across windows and commands. They need not be consecutive.
pub mod level {
    pub const HOST: u16 = 0;
    pub const COMMAND: u16 = 1;
    /// The outermost of the headings that qualify unindented lines. Inner ones count up from it.
    pub const SCOPE: u16 = 2;
    /// An unindented line of a command's output, or the root of a tree.
    pub const BODY: u16 = 8;
    /// What one step of indentation adds. The levels between are for rows, and for records that
    /// indentation does not show.
    pub const STEP: u16 = 8;

    /// The level of a line that nothing but its depth places.
    pub fn of_depth(depth: u16) -> u16 {
        depth.saturating_mul(STEP).saturating_add(BODY)
    }
}

/// What a line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The device's words with their own spacing: not empty, and with no white space at either end.
    Text,
    /// Written byte for byte, with its own indentation, and never folded: prompts, device errors,
    /// configuration and graphs.
    Exact,
    /// A table's column names.
    Header,
    /// As many cells as its header has. A cell may be empty, and has no white space at either end.
    Row,
    /// A value of JSON or XML. It has two cells: its key, which is empty for the root and for a list's
    /// item, and its text if it is a scalar.
    Member(Type),
    /// Our own bracket line, such as `[omitted: ...]`, brackets included.
    Note,
}

/// The type of a value in JSON or XML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Object,
    List,
    String,
    /// A number, `true` or `false`.
    Literal,
    Null,
    /// A string or a list of lines that holds device output, whose lines are under it. Its text says which.
    Output,
}

impl Type {
    pub fn is_scalar(self) -> bool {
        matches!(self, Type::String | Type::Literal | Type::Null)
    }
}

/// The part that a node plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It names the device or file that the lines below are from.
    Host,
    /// A prompt, or a support dump's banner.
    Command,
    /// It holds records and qualifies them, as a VRF's heading or a JSON list does.
    Scope,
    /// One thing among others: an interface, a route, a table's row, a log message, a JSON item. Records
    /// may nest, as a route's paths do.
    Record,
    /// A header, whose rows are under it.
    Table,
    /// A detail or a title.
    Line,
}

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub kind: Kind,
    pub role: Role,
    /// The steps of indentation that it is written with.
    pub depth: u16,
    /// It is under the nearest line above it with a lesser level.
    pub level: u16,
    /// The same for nodes of one kind, such as each interface's first line.
    pub shape: u32,
    /// A blank line or a rule stood above it. This is not data.
    pub after_gap: bool,
    /// Text whose columns are uncertain. It keeps its spacing, and its depth keeps it lined up.
    pub aligned: bool,
    /// How many steps a row's first cell is indented, as a bundle's members are under the bundle.
    pub inset: u8,
    /// A row with no space between its flags and its name, as in `*>i192.0.2.0/24`, or the header of a table
    /// that may have such rows. The notation keeps the two in one cell, as the device's own word.
    pub tight: bool,
    /// A copy of a header, heading or prompt from an earlier document, which the lines here are still under.
    pub reminder: bool,
    /// A list or object of a long tree that goes on in the next document, where it is a reminder.
    pub unfinished: bool,
    /// Bytes of a text line, or else indexes into `cells`.
    content: Span,
    parent: u32,
    end: u32,
}

impl Line {
    /// Takes on all of `other` but its content.
    pub fn take_place_of(&mut self, other: &Line) -> &mut Line {
        *self = Line { content: self.content, ..*other };
        self
    }

    pub fn in_table(&self) -> bool {
        matches!(self.kind, Kind::Header | Kind::Row)
    }

    pub fn has_cells(&self) -> bool {
        matches!(self.kind, Kind::Header | Kind::Row | Kind::Member(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// A device's report, in which padding means nothing.
    #[default]
    Text,
    /// Configuration, in which spacing and order are data.
    Config,
    /// JSON or XML, whose nesting is all explicit.
    Tree(Form),
}

/// What a tree came as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Json,
    /// Values that follow one another, held as a list.
    JsonLines,
    /// Data as Python prints it.
    Python,
    Xml,
}

const NO_PARENT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Document {
    bytes: Vec<u8>,
    cells: Vec<Span>,
    pub lines: Vec<Line>,
    pub syntax: Syntax,
}

impl Document {
    /// An empty document that can take the lines of `bytes` of text without growing much.
    pub fn with_room_for(bytes: usize) -> Document {
        Document { bytes: Vec::with_capacity(bytes), lines: Vec::with_capacity(bytes / 32), ..Document::default() }
    }

    /// Makes room for a copy of `other`.
    pub fn reserve_for(&mut self, other: &Document) {
        self.bytes.reserve(other.bytes.len());
        self.cells.reserve(other.cells.len());
        self.lines.reserve(other.lines.len());
    }

    pub fn new(syntax: Syntax) -> Document {
        Document { syntax, ..Document::default() }
    }

    pub fn is_tree(&self) -> bool {
        matches!(self.syntax, Syntax::Tree(_))
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.cells[..]) + size_of_val(&self.lines[..])
    }

    /// The text of a line that has no cells.
    pub fn text(&self, line: &Line) -> &[u8] {
        debug_assert!(!line.has_cells());
        &self.bytes[line.content.range()]
    }

    /// The cells of a header, row or member.
    pub fn cells(&self, line: &Line) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator + Clone {
        debug_assert!(line.has_cells());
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
        let copy = if line.has_cells() {
            self.push_cells(line.kind, line.depth, other.cells(line))
        } else {
            self.push_text(line.kind, line.depth, other.text(line))
        };
        copy.take_place_of(line)
    }

    /// A line's text, or its cells with a space between them.
    pub fn words(&self, line: &Line) -> Cow<'_, [u8]> {
        match line.has_cells() {
            true => bstr::join(" ", self.cells(line).filter(|cell| !cell.is_empty())).into(),
            false => self.text(line).into(),
        }
    }

    /// Works out each line's parent and end from the levels.
    pub fn link(&mut self) {
        let mut open = NO_PARENT;
        for at in 0..=self.lines.len() {
            let level = self.lines.get(at).map_or(0, |line| line.level);
            while let Some(above) = self.lines.get_mut(open as usize).filter(|above| above.level >= level) {
                above.end = at as u32;
                open = above.parent;
            }
            if let Some(line) = self.lines.get_mut(at) {
                line.parent = std::mem::replace(&mut open, at as u32);
            }
        }
    }

    /// The node that node `at` is under, if that is in this document.
    #[inline]
    pub fn parent(&self, at: usize) -> Option<usize> {
        Some(self.lines[at].parent).filter(|&parent| parent != NO_PARENT).map(|parent| parent as usize)
    }

    /// The nodes that node `at` is under, innermost first.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&above| self.parent(above))
    }

    /// The first line after `at` that is not under it.
    #[inline]
    pub fn end(&self, at: usize) -> usize {
        self.lines[at].end as usize
    }

    /// The outermost nodes among `lines`.
    pub fn nodes(&self, lines: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        let within = move |at: usize| Some(at).filter(|&at| at < lines.end);
        std::iter::successors(within(lines.start), move |&at| within(self.end(at)))
    }

    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        self.nodes(at + 1..self.end(at))
    }

    /// The header of the row at `at`.
    pub fn header(&self, at: usize) -> Option<usize> {
        self.ancestors(at).find(|&above| self.lines[above].kind == Kind::Header)
    }

    /// The records that are not within another. Every feature that counts records counts these.
    pub fn records(&self) -> impl Iterator<Item = usize> {
        let from = |start: usize| (start..self.lines.len()).find(|&at| self.lines[at].role == Role::Record);
        std::iter::successors(from(0), move |&at| from(self.end(at)))
    }

    fn store(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = self.bytes.len();
        write(&mut self.bytes);
        Span::new(start..self.bytes.len())
    }

    fn push(&mut self, kind: Kind, depth: u16, content: Span) -> &mut Line {
        self.lines.push_mut(Line {
            kind,
            role: Role::Line,
            depth,
            level: level::of_depth(depth).saturating_add(u16::from(kind == Kind::Row)),
            shape: 0,
            after_gap: false,
            aligned: false,
            inset: 0,
            tight: false,
            reminder: false,
            unfinished: false,
            content,
            parent: NO_PARENT,
            end: self.lines.len() as u32 + 1,
        })
    }
}
