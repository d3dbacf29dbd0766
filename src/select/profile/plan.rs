//! What becomes of each line of a document, and the shorter document that results.

use std::ops::Range;

use bstr::ByteSlice;

use super::fields::LONGEST_LINE;
use crate::analyze::health;
use crate::model::{Document, Kind, Line};
use crate::spec::Spec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Keep,
    /// It stays only if something under it does.
    Heading,
    /// It goes, and what is under it moves up.
    Drop,
}

#[derive(Clone)]
pub struct Step {
    pub fate: Fate,
    /// What is left of a text line, if not all of it.
    pub text: Option<Vec<u8>>,
    /// For a header: which of its table's columns stay, if not all.
    pub columns: Option<Vec<bool>>,
    /// The line that it is under: a row's header, or else the line that it is nested in or its record's first.
    pub parent: Option<usize>,
}

pub struct Plan<'a> {
    pub document: &'a Document,
    pub spec: &'a Spec,
    /// One for each line.
    pub steps: Vec<Step>,
    pub records: Vec<Range<usize>>,
    /// One for each line.
    pub loose_rows: Vec<Option<health::LooseRow>>,
    pub readings: health::Readings<'a>,
}

impl<'a> Plan<'a> {
    /// A plan that keeps everything.
    pub fn new(document: &'a Document, spec: &'a Spec) -> Plan<'a> {
        let steps = Vec::with_capacity(document.lines.len());
        let mut plan = Plan {
            document,
            spec,
            steps,
            records: Vec::new(),
            loose_rows: health::loose_rows(document),
            readings: health::Readings::default(),
        };
        let (mut open, mut header, mut record) = (Vec::<usize>::new(), None, None::<usize>);
        for (at, line) in document.lines.iter().enumerate() {
            let is_text = line.kind == Kind::Text && !plan.is_tree();
            let starts_record = is_text && spec.record_start.open(document.text(line));
            let is_scope = is_text && spec.scopes.open(document.text(line));
            let ends = |&first: &usize| starts_record || is_scope || line.depth < document.lines[first].depth;
            if let Some(first) = record.take_if(|first| ends(first) || (plan.is_fixed(at) && line.kind != Kind::Exact))
            {
                plan.records.push(first..at);
                open.truncate(open.partition_point(|&above| above < first));
            }
            let is_closed = |above: &mut usize| document.lines[*above].depth >= line.depth && Some(*above) != record;
            while line.kind != Kind::Exact && open.pop_if(is_closed).is_some() {}
            let parent = if line.kind == Kind::Row { header } else { open.last().copied() };
            plan.steps.push(Step { fate: Fate::Keep, text: None, columns: None, parent });
            header = if line.kind == Kind::Header { Some(at) } else { header };
            record = if starts_record { Some(at) } else { record };
            if line.kind == Kind::Text && (starts_record || !line.aligned) {
                open.push(at);
            }
        }
        plan.records.extend(record.map(|first| first..document.lines.len()));
        if plan.is_tree() {
            plan.find_tree_records();
        }
        plan
    }

    /// In JSON and XML, a record is the outermost object with a field that holds a state.
    fn find_tree_records(&mut self) {
        for at in 0..self.steps.len() {
            let is_new = self.records.last().is_none_or(|last| last.end <= at);
            if is_new && self.is_text(at) && self.spec.updown.name(self.field_name(at)) {
                let first = if self.opens_item(at) { Some(at) } else { self.steps[at].parent };
                let Some(first) = first else { continue };
                self.records.truncate(self.records.partition_point(|inner| inner.start < first));
                self.records.push(first..self.block_end(first));
            }
        }
    }

    pub fn is_tree(&self) -> bool {
        self.document.is_tree()
    }

    pub fn line(&self, at: usize) -> &'a Line {
        &self.document.lines[at]
    }

    pub fn text(&self, at: usize) -> &'a [u8] {
        self.document.text(self.line(at))
    }

    /// Whether no profile may touch the line: a prompt, a note or a device error.
    pub fn is_fixed(&self, at: usize) -> bool {
        match self.line(at).kind {
            Kind::Exact | Kind::Note => true,
            Kind::Text => health::is_device_error(self.text(at)),
            Kind::Header | Kind::Row | Kind::Member(_) => false,
        }
    }

    pub fn is_text(&self, at: usize) -> bool {
        self.line(at).kind == Kind::Text && !self.is_fixed(at)
    }

    /// Whether a line of a tree is the first of a list's item, which holds the item together.
    pub fn opens_item(&self, at: usize) -> bool {
        self.is_tree() && self.text(at).starts_with(b"-")
    }

    /// The key of a tree's `key: value` line.
    pub fn field_name(&self, at: usize) -> &'a [u8] {
        let text = self.text(at);
        last_name(text.strip_prefix(b"- ").unwrap_or(text).split_str(":").next().unwrap_or_default())
    }

    /// The end of the lines under line `at`, or of its table if it is a header.
    pub fn block_end(&self, at: usize) -> usize {
        if self.line(at).kind == Kind::Header {
            return self.document.table_end(at);
        }
        at + 1 + self.document.lines[at + 1..].iter().take_while(|line| line.depth > self.line(at).depth).count()
    }

    pub fn health(&self, at: usize) -> Option<health::Severity> {
        let header = self.steps[at].parent.map(|parent| self.line(parent)).filter(|line| line.kind == Kind::Header);
        let labels = [self.steps[at].parent, at.checked_sub(1)].into_iter().flatten();
        let labels =
            labels.filter(|&above| self.is_text(at) && self.is_text(above) && self.text(above).len() <= LONGEST_LINE);
        let bare_counts = labels.filter_map(|above| health::under_labels(self.text(above), self.text(at))).max();
        let own = match self.line(at).kind {
            Kind::Text => health::worst(self.readings.in_text(self.text(at))),
            _ => health::of_line(self.document, header, self.line(at)),
        };
        own.max(bare_counts).max(self.loose_rows[at].and_then(|row| row.severity))
    }

    /// Each table, from its header to its end.
    pub fn tables(&self) -> Vec<Range<usize>> {
        let headers = (0..self.steps.len()).filter(|&at| self.line(at).kind == Kind::Header);
        headers.map(|header| header..self.document.table_end(header)).collect()
    }

    pub fn record_of(&self, at: usize) -> Option<&Range<usize>> {
        self.records.get(self.records.partition_point(|record| record.end <= at)).filter(|record| record.start <= at)
    }

    pub fn starts_record(&self, at: usize) -> bool {
        self.record_of(at).is_some_and(|record| record.start == at)
    }

    /// Drops all that it may of `lines`, but for headings over what stays.
    pub fn drop_all(&mut self, lines: Range<usize>) {
        for at in lines {
            self.steps[at].fate = if self.is_fixed(at) { Fate::Keep } else { Fate::Heading };
        }
    }

    /// Decides each heading, so that every line is kept or dropped.
    pub fn settle(&mut self) {
        let mut needed = vec![false; self.steps.len()];
        for (at, step) in self.steps.iter_mut().enumerate().rev() {
            if step.fate == Fate::Heading {
                step.fate = if needed[at] { Fate::Keep } else { Fate::Drop };
            }
            if let Some(parent) = step.parent.filter(|_| step.fate == Fate::Keep || needed[at]) {
                needed[parent] = true;
            }
        }
    }

    pub fn loses_anything(&self, lines: Range<usize>) -> bool {
        self.steps[lines].iter().any(|step| step.fate != Fate::Keep || step.text.is_some() || step.columns.is_some())
    }

    /// The last record's first line, and the lines that the document's last one is under.
    pub fn open_lines(&self) -> Document {
        let mut open: Vec<_> =
            std::iter::successors(self.steps.len().checked_sub(1), |&at| self.steps[at].parent).collect();
        open.retain(|&at| self.is_text(at) && (!self.line(at).aligned || self.starts_record(at)));
        let mut document = Document::default();
        open.into_iter().rev().for_each(|at| _ = document.push_from(self.document, self.line(at)));
        document
    }
}

/// `crc` from a tree's `counters.crc(str)`; any other name as it is.
pub fn last_name(path: &[u8]) -> &[u8] {
    let path = path.strip_suffix(b"(str)").unwrap_or(path);
    path.rsplit_str(".").next().filter(|name| !name.is_empty()).unwrap_or(path)
}
