//! Walks the lines, and writes each stretch as a group, a table, lists or itself.

use std::ops::Range;

use super::group::{self, Found, Plan, Run};
use super::items::{Item, Items, Role};
use super::page::Page;
use super::{list, table};
use crate::document::Document;
use crate::tokens;

/// How many times over the lines may be compared in search of records. Past that they are written
/// unfolded, so that time stays linear whatever the input.
const EFFORT_PER_LINE: usize = 24;

const FEW_LINES: usize = 12;
/// A run of so few lines, with so little after the first, cannot pay for a heading.
const SLIGHT_LINES: usize = 3;
const SLIGHT_BYTES: usize = 48;
/// From this many records on, a sample shows whether a group has a rival.
const LONG_RUN: usize = 48;
/// From this many on, the sample needs no margin.
const SURE_RUN: usize = 1024;

pub struct Folder<'a> {
    pub document: &'a Document,
    pub items: &'a Items<'a>,
    /// The line comparisons left.
    pub effort: usize,
}

impl<'a> Folder<'a> {
    pub fn new(document: &'a Document, items: &'a Items<'a>) -> Folder<'a> {
        Folder { document, items, effort: EFFORT_PER_LINE * items.list.len() + 4096 }
    }

    /// Writes `lines`, each `shift` levels from its own depth.
    pub fn fold(&mut self, lines: &[Item], shift: isize, page: &mut Page) {
        let (mut written, mut at) = (0, 0);
        while at < lines.len() {
            match group::find(self, lines, at) {
                Found::NotBefore(next) => at = next,
                Found::Run(run) if self.is_too_slight(&run) => at += run.lines.len(),
                Found::Run(run) => {
                    group::stretches::for_each(self.items, &run, |records, plan| {
                        let span = run.span_of(records.clone());
                        let is_a_line_each = span.len() == records.len();
                        // Lines that make no group may still make a list with their neighbours.
                        if is_a_line_each
                            && span.len() < FEW_LINES
                            && !self.beats_lists(&run.lines[span.clone()], plan, shift)
                        {
                            return;
                        }
                        self.write_plain(&lines[written..at + span.start], shift, page);
                        written = at + span.end;
                        self.write_records(&run, records, plan, shift, page);
                    });
                    at += run.lines.len();
                }
            }
        }
        self.write_plain(&lines[written..], shift, page);
    }

    /// Whether a run repeats too little to pay for a group's heading.
    fn is_too_slight(&self, run: &Run) -> bool {
        let later = || run.lines[1..].iter().map(|line| self.items.bytes(line).len()).sum::<usize>();
        run.len() == run.lines.len() && run.len() <= SLIGHT_LINES && later() < SLIGHT_BYTES
    }

    fn beats_lists(&mut self, lines: &[Item], plan: Option<&Plan>, shift: isize) -> bool {
        let (mut group, mut lists) = (Page::default(), Page::default());
        plan.and_then(|plan| group::write(plan, self, shift, &mut group)).is_some_and(|penalty| {
            self.write_plain(lines, shift, &mut lists);
            tokens::estimate(&group.bytes) + penalty < tokens::estimate(&lists.bytes)
        })
    }

    fn write_records(&mut self, run: &Run, records: Range<usize>, plan: Option<&Plan>, shift: isize, page: &mut Page) {
        let lines = run.lines_of(records.clone());
        let is_a_line_each = lines.len() == records.len();
        // Folding within each record seldom halves it, so a group that does needs no rival.
        let good_enough = match records.len() {
            ..FEW_LINES if is_a_line_each => usize::MAX,
            ..4 => 0,
            SURE_RUN.. => self.cost_apart(run, records.clone(), shift),
            LONG_RUN.. => self.cost_apart(run, records.clone(), shift) * 9 / 10,
            _ => self.plain_cost(lines) * 2 / 5,
        };
        let as_group = |folder: &mut Self, page: &mut Page| group::write(plan?, folder, shift, page);
        page.cheaper(self, as_group, good_enough, |folder, page| folder.write_apart(run, records, shift, page));
    }

    /// Writes `records` as no group.
    fn write_apart(&mut self, run: &Run, records: Range<usize>, shift: isize, page: &mut Page) {
        match run.lines_of(records.clone()) {
            lines if lines.len() == records.len() => self.write_plain(lines, shift, page),
            _ => records.for_each(|record| self.fold(run.record(record), shift, page)),
        }
    }

    /// What that would cost, to judge from a sample in the middle.
    fn cost_apart(&mut self, run: &Run, records: Range<usize>, shift: isize) -> usize {
        let (start, count) = (records.start + records.len() / 2, records.len().isqrt() + LONG_RUN / 8);
        let mut sample = Page::default();
        self.write_apart(run, start..start + count, shift, &mut sample);
        tokens::estimate(&sample.bytes) * run.span_of(records).len() / run.span_of(start..start + count).len()
    }

    /// The cost of `lines` with nothing folded, from a sample if they are many.
    fn plain_cost(&self, lines: &[Item]) -> usize {
        let step = (lines.len() / 64) | 1;
        lines.iter().step_by(step).map(|line| tokens::estimate(self.items.bytes(line)) + 1).sum::<usize>() * step
    }

    fn write_plain(&self, mut lines: &[Item], shift: isize, page: &mut Page) {
        while let Some(first) = lines.first() {
            let depth = usize::from(first.depth).saturating_add_signed(shift);
            let after_blank = first.after_gap || first.fenced;
            let rows = || self.document.table_end(first.line as usize) - first.line as usize - 1;
            let taken = match first.role {
                Role::Table => {
                    table::write(self.document, first.line as usize, depth, after_blank, page);
                    1
                }
                Role::Header if rows() < lines.len() => {
                    table::write(self.document, first.line as usize, depth, after_blank, page);
                    1 + rows()
                }
                Role::Text if first.past_children == 1 => {
                    let joins = |line: &&Item| {
                        line.role == Role::Text
                            && line.depth == first.depth
                            && line.past_children == 1
                            && !line.after_gap
                    };
                    let run = std::iter::once(first).chain(lines[1..].iter().take_while(joins));
                    let texts: Vec<&[u8]> = run.map(|line| self.items.bytes(line)).collect();
                    list::write(&texts, indent_cost(depth), page, |page, index| {
                        page.start_line(depth, after_blank && index == 0);
                        &mut page.bytes
                    });
                    texts.len()
                }
                _ => {
                    page.line(depth, after_blank, self.items.bytes(first));
                    1
                }
            };
            lines = &lines[taken..];
        }
    }
}

/// One space before a word is part of its token.
pub fn indent_cost(depth: usize) -> i64 {
    i64::from(depth > 1)
}
