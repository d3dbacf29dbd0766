//! Documents as one list of lines, each spelt as it will be written: text without its padding, and trees as
//! `key: value` lines and tables.

use crate::model::{Document, Field, Form, Kind, Line, Syntax, level};
use crate::output::tree;
use crate::parse::fields::FieldReader;
use crate::text::squeeze;

#[derive(Default)]
pub struct Sheet {
    /// It is linked, and has no members, and no reminders but headers.
    pub document: Document,
    /// For each line, whether it spells part of a tree.
    in_tree: Vec<bool>,
    /// The last header was `tight`.
    joins_flags: bool,
    /// The note that would end the tree that came last.
    pub end_note: Option<&'static str>,
}

impl Sheet {
    pub fn of<'d>(documents: impl IntoIterator<Item = &'d Document>) -> Sheet {
        let mut sheet = Sheet::default();
        for document in documents {
            sheet.document.reserve_for(document);
            let mut at = 0;
            while let Some(line) = document.lines.get(at) {
                at = match (line.kind, document.syntax) {
                    (Kind::Member(_), Syntax::Tree(form)) => {
                        sheet.push_tree(form, document, at);
                        // What was left out of a tree is said after its lines.
                        for note in document.lines[at..document.end(at)].iter().filter(|line| line.kind == Kind::Note) {
                            sheet.document.push_text(Kind::Note, 0, document.text(note));
                            sheet.in_tree.push(false);
                        }
                        document.end(at)
                    }
                    _ => {
                        if line.kind != Kind::Note && !line.reminder {
                            sheet.end_tree();
                        }
                        sheet.push_line(document, line);
                        at + 1
                    }
                };
            }
        }
        sheet.document.link();
        sheet
    }

    pub fn is_in_tree(&self, at: usize) -> bool {
        self.in_tree[at]
    }

    /// The fields of the text line at `at`. If it `names_record`, a tree's key is a value too.
    pub fn fields<'r>(
        &self,
        at: usize,
        names_record: bool,
        reader: &'r mut FieldReader,
        spare: &'r mut Vec<Field>,
    ) -> &'r [Field] {
        let line = &self.document.lines[at];
        let is_heading = self.document.lines.get(at + 1).is_some_and(|next| next.depth > line.depth);
        if self.in_tree[at] {
            tree::fields(self.document.text(line), names_record && is_heading, spare);
            return spare;
        }
        reader.read(self.document.text(line), is_heading)
    }

    #[inline]
    fn push_line(&mut self, document: &Document, line: &Line) -> Option<&mut Line> {
        if line.reminder && line.kind != Kind::Header {
            return None;
        }
        self.in_tree.push(false);
        if line.kind == Kind::Header {
            self.joins_flags = line.tight && document.cells(line).len() > 1 && document.cell(line, 0).is_empty();
        }
        Some(match line.kind {
            Kind::Header | Kind::Row if self.joins_flags || line.inset > 0 => self.push_row_as_printed(document, line),
            Kind::Text if !line.aligned => {
                let write = |out: &mut Vec<u8>| squeeze::line(document.text(line), out);
                self.document.push_written(Kind::Text, line.depth, write).take_place_of(line)
            }
            _ => self.document.push_from(document, line),
        })
    }

    /// Adds a row whose first cell keeps its indentation, or the flags that are tight against it.
    fn push_row_as_printed(&mut self, document: &Document, line: &Line) -> &mut Line {
        let joined = usize::from(self.joins_flags && document.cells(line).len() > 1);
        let write = |column: usize, out: &mut Vec<u8>| {
            let cell = document.cell(line, column + joined);
            if column == 0 {
                let flags = if joined > 0 { document.cell(line, 0) } else { b"" };
                let is_spaced = !line.tight && !flags.is_empty() && !cell.is_empty();
                out.extend_from_slice(flags);
                out.resize(out.len() + usize::from(is_spaced) + usize::from(line.inset), b' ');
            }
            out.extend_from_slice(cell);
        };
        let count = document.cells(line).len() - joined;
        self.document.push_written_cells(line.kind, line.depth, count, write).take_place_of(line)
    }

    fn end_tree(&mut self) {
        if let Some(note) = self.end_note.take() {
            self.document.push_text(Kind::Note, 0, note.as_bytes());
            self.in_tree.push(false);
        }
    }

    fn push_tree(&mut self, form: Form, source: &Document, root: usize) {
        if !source.lines[root].reminder {
            self.end_tree();
        }
        let mut outputs = Vec::new();
        let opening = tree::write(form, source, root, &mut self.document, &mut |document, source, member, depth| {
            let (start, floor) = (document.lines.len(), source.lines[member].level + level::STEP);
            let mut inner = Sheet { document: std::mem::take(document), ..Sheet::default() };
            for line in source.lines[member + 1..source.end(member)].iter().filter(|line| line.kind != Kind::Note) {
                if let Some(copy) = inner.push_line(source, line) {
                    copy.depth = line.depth.saturating_add(depth);
                    copy.level = line.level.saturating_sub(floor).saturating_add(level::of_depth(depth));
                }
            }
            *document = inner.document;
            outputs.push(start..document.lines.len());
        });
        self.in_tree.resize(self.document.lines.len(), true);
        for output in outputs {
            self.in_tree[output].fill(false);
        }
        self.end_note = Some(opening.end_note());
    }
}
