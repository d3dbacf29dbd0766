//! A whole capture as nested records, for excerpts and comparisons.
//!
//! The filter sees a window at a time. An outline joins the windows' documents, so that no record
//! is cut, and finds the records that indentation does not show.

mod load;
mod records;
mod tree;
pub mod words;

use std::sync::Arc;

use bstr::ByteSlice;

use crate::input::pager;
use crate::input::prompt;
use crate::model::{Document, Kind};
use crate::output::notation;
use crate::spec::Spec;
use crate::text::Span;
pub use records::parts;

/// Stands between the cells of a header or row. No line holds one, and it counts as white space.
const CELL_BREAK: u8 = b'\n';

#[derive(Default)]
pub struct Outline {
    bytes: Vec<u8>,
    lines: Vec<Line>,
    pub settings: Vec<Setting>,
}

struct Line {
    text: Span,
    /// The first later line that is not indented under this one.
    end: u32,
    setting: u32,
    kind: Kind,
    after_gap: bool,
    aligned: bool,
}

/// What the lines of one command's output, or the rows of one table, have in common.
#[derive(Clone)]
pub struct Setting {
    pub spec: Option<Arc<Spec>>,
    pub form: Form,
    /// Empty outside a table.
    pub columns: Vec<Vec<u8>>,
    first_line: u32,
    has_command: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A device's report, in which padding means nothing.
    Show,
    /// Configuration, or text that nothing understood. Spacing and order are data.
    Verbatim,
    /// JSON or XML, whose nesting is all explicit.
    Tree,
}

/// A line and the lines that belong to it.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    outline: &'a Outline,
    start: u32,
    end: u32,
    /// 0 for the whole capture, which has no line of its own.
    level: u16,
}

impl Outline {
    pub fn whole(&self) -> Record<'_> {
        Record { outline: self, start: 0, end: self.lines.len() as u32, level: 0 }
    }
}

impl<'a> Record<'a> {
    fn line(self) -> &'a Line {
        &self.outline.lines[self.start as usize]
    }

    /// The first line, with white space between its cells if it has any.
    pub fn text(self) -> &'a [u8] {
        &self.outline.bytes[self.line().text.range()]
    }

    pub fn cells(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.text().split(|&byte| byte == CELL_BREAK)
    }

    pub fn kind(self) -> Kind {
        self.line().kind
    }

    /// Whether the spaces inside its first line are data.
    pub fn keeps_spacing(self) -> bool {
        self.line().aligned || self.form() != Form::Show
    }

    /// Whether its first line is the host before a JSON document, such as `ok: [sw1] =>`.
    pub fn is_lead(self) -> bool {
        self.form() == Form::Tree && self.kind() == Kind::Exact
    }

    pub fn is_row(self) -> bool {
        self.kind() == Kind::Row
    }

    /// Where [`Record::setting`] is in [`Outline::settings`].
    pub fn setting_index(self) -> usize {
        self.line().setting as usize
    }

    pub fn setting(self) -> &'a Setting {
        &self.outline.settings[self.setting_index()]
    }

    pub fn form(self) -> Form {
        self.setting().form
    }

    /// How many lines of the capture come before it.
    pub fn index(self) -> usize {
        self.start as usize
    }

    /// How many lines of its command's output come before it.
    pub fn lines_before(self) -> usize {
        (self.start - self.setting().first_line) as usize
    }

    pub fn line_count(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn has_parts(self) -> bool {
        self.line_count() > 1
    }

    /// Each of its lines, as a record of one line.
    pub fn lines(self) -> impl Iterator<Item = Record<'a>> + Clone {
        (self.start..self.end).map(move |start| Record { start, end: start + 1, ..self })
    }

    /// The first line alone.
    pub fn head(self) -> Record<'a> {
        Record { end: self.start + 1, ..self }
    }

    /// The same lines, to be written at the margin.
    pub fn unnested(self) -> Record<'a> {
        Record { level: 1, ..self }
    }

    /// Whether the first lines of both say the same, and have as many lines indented under them.
    pub fn is_same_line(self, other: Record) -> bool {
        self.text() == other.text()
            && self.line().end - self.start == other.line().end - other.start
            && self.setting().columns == other.setting().columns
    }

    /// How far it is nested, from 0.
    pub fn depth(self) -> u16 {
        self.level - 1
    }

    /// The first line as a reader should see it: cells apart by spaces.
    pub fn plain(self) -> Vec<u8> {
        match self.kind() {
            Kind::Header | Kind::Row => bstr::join(" ", self.cells().filter(|cell| !cell.is_empty())),
            _ => self.text().trim_end().into(),
        }
    }
}

/// Whether `line` names the host or file that all the output below it is from, up to the next such line.
pub fn is_host_heading(line: &[u8]) -> bool {
    prompt::is_divider(line) && !prompt::ends_output(line) && !pager::is_alone(line)
}

/// Writes `records` in the compact notation, with each row under its header. `outdent` levels are left out.
pub fn encode<'a>(records: impl IntoIterator<Item = Record<'a>>, outdent: u16) -> Vec<u8> {
    let mut document = Document::default();
    let mut table = None;
    for record in records {
        let mut open_ends: Vec<u32> = Vec::new();
        for line in record.lines().filter(|line| line.kind() != Kind::Header || line.start == record.start) {
            open_ends.retain(|&end| end > line.start);
            let depth = record.depth().saturating_sub(outdent) + open_ends.len() as u16;
            open_ends.push(line.line().end);
            let columns = &line.setting().columns;
            let in_table = matches!(line.kind(), Kind::Header | Kind::Row).then_some((columns, depth));
            if in_table.is_some() && in_table != table {
                document.push_cells(Kind::Header, depth, columns);
            }
            table = in_table;
            match line.kind() {
                Kind::Header => {}
                Kind::Row => _ = document.push_cells(Kind::Row, depth, line.cells()),
                Kind::Exact => _ = document.push_text(Kind::Exact, 0, line.text()),
                kind => {
                    let pushed = document.push_text(kind, depth, line.text());
                    (pushed.after_gap, pushed.aligned) = (line.line().after_gap, line.line().aligned);
                }
            }
        }
    }
    notation::encode([&document])
}
