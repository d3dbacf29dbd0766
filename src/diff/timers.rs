//! Splits the lines of one capture into what is volatile and what is steady.

use std::cell::Cell;
use std::num::NonZeroU64;

use bstr::ByteSlice;

use super::heading::Heading;
use super::volatile::{self, Column, Timer};
use crate::outline::words::{self, hash_all};
use crate::outline::{Outline, Record, Setting};

pub struct Timers<'a> {
    /// The columns of each setting.
    tables: Vec<Vec<Column>>,
    headings: Vec<Heading<'a>>,
    /// Other tables name LSPs too, but only a database gives their lifetimes.
    has_lsp_heading: bool,
    /// Each line's steady hash once it is known, since every record around the line needs it.
    steady: Vec<Cell<Option<NonZeroU64>>>,
}

impl<'a> Timers<'a> {
    pub fn new(outline: &'a Outline) -> Timers<'a> {
        let columns =
            |setting: &Setting| setting.columns.iter().map(|name| Column::new(name, setting.spec.as_deref())).collect();
        let headings = outline.whole().lines().filter_map(Heading::of).collect();
        let names_lsps = |line: Record| {
            line.text().starts_with(b"LSP") && ["Seq", "seq"].iter().any(|it| line.text().contains_str(it))
        };
        let has_lsp_heading = outline.whole().lines().any(names_lsps);
        Timers {
            tables: outline.settings.iter().map(columns).collect(),
            headings,
            has_lsp_heading,
            steady: vec![Cell::new(None); outline.whole().line_count()],
        }
    }

    /// The volatile values in a record's first line, in order.
    pub fn of<'t>(&'t self, line: Record<'t>) -> Vec<Timer<'t>> {
        let mut timers = if line.is_row() { self.in_row(line) } else { self.in_text(line) };
        if self.has_lsp_heading {
            timers.extend(volatile::lsp_lifetime(line.text()));
        }
        timers.sort_by_key(|timer| timer.range.start);
        timers.dedup_by(|next, last| next.range.start < last.range.end);
        timers
    }

    fn in_text<'t>(&'t self, line: Record<'t>) -> Vec<Timer<'t>> {
        let mut timers = volatile::in_text(line);
        let heading = self.headings[..self.headings.partition_point(|it| it.line.index() < line.index())].last();
        if let Some(heading) = heading.filter(|it| line.index() - it.line.index() <= line.lines_before()) {
            timers.extend(heading.timers(line.text()));
        }
        timers
    }

    fn in_row<'t>(&self, line: Record<'t>) -> Vec<Timer<'t>> {
        let mut start = 0;
        let cells = line.cells().zip(&self.tables[line.setting_index()]).zip(&line.setting().columns);
        let timers = cells.filter_map(|((cell, column), name)| {
            start += cell.len() + 1;
            column.timer(name, cell, start - cell.len() - 1)
        });
        timers.collect()
    }

    pub fn steady_columns(&self, row: Record) -> impl Iterator<Item = bool> {
        self.tables[row.setting_index()].iter().map(|&column| column == Column::Steady)
    }

    /// A hash of the words of a record's first line that are not volatile.
    pub fn steady(&self, line: Record) -> u64 {
        let known = &self.steady[line.index()];
        let hash = known.get().map_or_else(|| self.hash_steady_words(line), NonZeroU64::get);
        known.set(NonZeroU64::new(hash));
        hash
    }

    fn hash_steady_words(&self, line: Record) -> u64 {
        let (text, mut from) = (line.text(), 0);
        let ranges = self.of(line).into_iter().map(|timer| timer.range).chain(Some(text.len()..text.len()));
        hash_all(ranges.flat_map(|timer| words::split(&text[std::mem::replace(&mut from, timer.end)..timer.start])))
    }
}
