//! The part of a document that a profile, a query, the budget or an excerpt keeps.

use foldhash::HashMap;

use crate::model::{Document, Kind};

/// It starts with nothing kept. [`Selection::finish`] adds what the kept lines are under.
pub struct Selection<'d> {
    document: &'d Document,
    kept: Vec<bool>,
    /// Shorter texts for some of the kept lines.
    texts: HashMap<usize, Vec<u8>>,
    /// For some headers, whether each column stays.
    columns: HashMap<usize, Vec<bool>>,
    /// New lines, each run with the line that it goes before.
    insertions: Vec<(usize, Document)>,
}

/// Remembers from one document to the next which of the open headings a reader has been shown.
#[derive(Default)]
pub struct Shown {
    /// Every open line of a lesser level has been written.
    below_level: u16,
}

impl<'d> Selection<'d> {
    pub fn new(document: &'d Document) -> Selection<'d> {
        let kept = vec![false; document.lines.len()];
        Selection { document, kept, texts: HashMap::default(), columns: HashMap::default(), insertions: Vec::new() }
    }

    pub fn keep_line(&mut self, at: usize) {
        self.kept[at] = true;
    }

    /// Keeps line `at` and all that is under it.
    pub fn keep_node(&mut self, at: usize) {
        self.kept[at..self.document.end(at)].fill(true);
    }

    pub fn is_kept(&self, at: usize) -> bool {
        self.kept[at]
    }

    /// Keeps the text line at `at`, with `text` in place of its own.
    pub fn keep_as(&mut self, at: usize, text: Vec<u8>) {
        self.kept[at] = true;
        self.texts.insert(at, text);
    }

    /// Narrows the table at `header` to the columns that `stay`.
    pub fn keep_columns(&mut self, header: usize, stay: Vec<bool>) {
        self.columns.insert(header, stay);
    }

    /// Adds `lines` where node `at` is, under the same ancestors.
    pub fn insert(&mut self, at: usize, lines: Document) {
        if let Some(parent) = self.document.parent(at) {
            self.kept[parent] = true;
        }
        self.insertions.push((at, lines));
    }

    /// Keeps what the kept lines are under.
    pub fn keep_ancestors(&mut self) {
        for at in (0..self.kept.len()).rev() {
            if let Some(parent) = self.document.parent(at).filter(|_| self.kept[at]) {
                self.kept[parent] = true;
            }
        }
    }

    /// The kept lines and their ancestors, linked. A reminder that was never `shown` becomes an ordinary line.
    pub fn finish(mut self, shown: &mut Shown) -> Document {
        let document = self.document;
        self.keep_ancestors();
        self.insertions.sort_by_key(|(at, _)| *at);
        let mut insertions = self.insertions.iter().peekable();
        let mut selected = Document::new(document.syntax);
        for (at, line) in document.lines.iter().enumerate() {
            while let Some((_, lines)) = insertions.next_if(|(before, _)| *before == at) {
                for new in &lines.lines {
                    selected.push_from(lines, new);
                }
            }
            let was_shown = line.reminder && line.level < shown.below_level;
            if !self.kept[at] {
                shown.below_level = if line.reminder { shown.below_level } else { shown.below_level.min(line.level) };
                continue;
            }
            if !was_shown {
                shown.below_level = line.level.saturating_add(1);
            }
            let header = match line.kind {
                _ if self.columns.is_empty() => None,
                Kind::Header => Some(at),
                Kind::Row => document.header(at),
                _ => None,
            };
            let copy = match (header.and_then(|header| self.columns.get(&header)), self.texts.get(&at)) {
                (Some(stay), _) => {
                    let cells = document.cells(line).zip(stay).filter(|(_, stays)| **stays);
                    selected.push_cells(line.kind, line.depth, cells.map(|(cell, _)| cell)).take_place_of(line)
                }
                (None, Some(text)) => selected.push_text(line.kind, line.depth, text).take_place_of(line),
                (None, None) => selected.push_from(document, line),
            };
            copy.reminder = was_shown;
        }
        selected.link();
        selected
    }
}

/// The line that says what was `omitted`, and the `way` to get it.
pub fn marker(omitted: &str, way: &str) -> String {
    format!("[omitted: {omitted}; {way}]")
}
