//! Walks two outlines together, counts their records and writes those that differ.

use bstr::ByteSlice;

use super::Difference;
use super::align::{List, align};
use super::keys::Keys;
use super::line::{Change, Lines};
use super::timers::Timers;
use crate::model::Kind;
use crate::outline::{self, Form, Outline, Record, parts};

pub const CHANGED: &[u8] = b"~ ";
const NEW: &[u8] = b"+ ";
const MISSING: &[u8] = b"- ";
/// An unchanged line that shows where the lines below it belong.
pub const CONTEXT: &[u8] = b"  ";

pub fn compare(sides: [&Outline; 2]) -> Difference {
    let timers = sides.map(Timers::new);
    let mut walk = Walk { timers: &timers, lines: Lines::new(&timers), found: Difference::default() };
    walk.parts(parts(sides.map(Outline::whole)), true);
    Difference { ignored: walk.lines.ignored, ..walk.found }
}

struct Walk<'k> {
    timers: &'k [Timers<'k>; 2],
    lines: Lines<'k>,
    found: Difference,
}

/// What became of a record. Within a run they are written in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Paired,
    Missing,
    New,
}

impl Walk<'_> {
    /// `are_records` says that the parts count one by one, rather than as details of one record.
    fn parts(&mut self, parts: [Vec<Record>; 2], are_records: bool) {
        let ([old, new], keys) = align(parts, self.timers);
        let counts = counted(&new.records);
        let needs_titles = [&old, &new].iter().any(|list| has_several_groups(list, are_records));
        let (mut last_title, mut shown_header) = (None, Vec::new());
        for batch in steps(&old, &new).chunk_by(|a, b| a.1 != Fate::Paired && (a.0, a.1) == (b.0, b.1)) {
            let (_, fate, at) = batch[0];
            let list = if fate == Fate::Missing { &old } else { &new };
            let start = self.found.details.len();
            let title = title_above(list, at as usize).filter(|title| needs_titles && last_title != Some(title.text()));
            title.inspect(|&title| self.write(CONTEXT, title, &title.plain()));
            let below_title = self.found.details.len();
            match list.partners[at as usize] {
                Some(partner) => {
                    let record = new.records[at as usize];
                    self.pair(
                        [old.records[partner as usize], record],
                        &keys,
                        are_records,
                        are_records && counts(record),
                    );
                }
                None => {
                    let records = batch.iter().map(|step| list.records[step.2 as usize]);
                    self.unpaired(records, fate, are_records, &mut shown_header);
                }
            }
            if self.found.details.len() == below_title {
                self.found.details.truncate(start);
            } else {
                last_title = title.map(Record::text).or(last_title);
            }
        }
    }

    fn pair(&mut self, [old, new]: [Record; 2], keys: &Keys, is_record: bool, is_counted: bool) {
        let start = self.found.details.len();
        let change = self.lines.compare(old, new);
        match &change {
            Some(Change::Inline(text)) => self.write(CHANGED, new, text),
            Some(Change::Cells(cells)) => {
                self.write(CHANGED, new, &[&self.name(new, keys), &b": "[..], cells].concat())
            }
            Some(Change::Whole) => {
                self.write(MISSING, old, &old.plain());
                self.write(NEW, new, &new.plain());
            }
            None => {}
        }
        if old.has_parts() || new.has_parts() {
            if change.is_none() {
                self.write(CONTEXT, new, &self.name(new, keys));
            }
            let below_head = self.found.details.len();
            let parts = parts([old, new]);
            let is_list = is_record && (old.is_list(&parts[0]) || new.is_list(&parts[1]));
            if is_list || !identical(old, new) {
                self.parts(parts, is_list);
            }
            if change.is_none() && self.found.details.len() == below_head {
                self.found.details.truncate(start);
            }
            if is_list {
                self.found.changed += usize::from(change.is_some());
                return;
            }
        }
        match self.found.details.len() > start {
            true => self.found.changed += usize::from(is_record),
            false => self.found.unchanged += usize::from(is_counted),
        }
    }

    /// What tells a record from its neighbours.
    fn name(&self, record: Record, keys: &Keys) -> Vec<u8> {
        match keys.describe(record, &self.timers[1]) {
            key if key.is_empty() => record.plain(),
            key if record.is_row() => key,
            key => [record.plain(), key].join(&b' '),
        }
    }

    fn unpaired<'a>(
        &mut self,
        records: impl Iterator<Item = Record<'a>> + Clone,
        fate: Fate,
        are_records: bool,
        shown_header: &mut Vec<u8>,
    ) {
        let count = if are_records { records.clone().map(count_records).sum::<usize>() } else { 0 };
        let (mark, total) =
            if fate == Fate::New { (NEW, &mut self.found.new) } else { (MISSING, &mut self.found.missing) };
        *total += count;
        let Some(first) = records.clone().next() else { return };
        let text = outline::encode(records, first.depth());
        // A blank line in a banner leaves no text, but must show.
        let text = if text.trim_ascii().is_empty() { b" ".to_vec() } else { text };
        let mut lines = text.trim_end_with(|c| c == '\n').lines().peekable();
        let is_header = |line: &&[u8]| {
            first.is_row() && line.trim_start_with(|c| c == '"').starts_with(&first.setting().columns[0])
        };
        if let Some(header) = lines.next_if(is_header)
            && std::mem::replace(shown_header, header.into()) != header
        {
            self.write(CONTEXT, first, header);
        }
        lines.for_each(|line| self.write(mark, first, line));
    }

    /// Configuration brings its own indentation.
    fn write(&mut self, mark: &[u8], record: Record, text: &[u8]) {
        let out = &mut self.found.details;
        out.extend_from_slice(mark);
        if record.form() != Form::Verbatim {
            out.resize(out.len() + usize::from(record.depth()), b' ');
        }
        out.extend_from_slice(text);
        out.push(b'\n');
    }
}

/// Every record of both sides once, in the order of the new side: its run there, its fate and its index.
fn steps(old: &List, new: &List) -> Vec<(u32, Fate, u32)> {
    let fate = |partner: &Option<u32>| if partner.is_some() { Fate::Paired } else { Fate::New };
    let mut steps: Vec<_> =
        new.partners.iter().zip(&new.runs).zip(0..).map(|((p, &run), at)| (run, fate(p), at)).collect();
    let mut at = 0;
    let mut run_now = 0;
    for run in old.runs.chunk_by(|a, b| a == b) {
        let partners = &old.partners[at..at + run.len()];
        let last_partner = partners.iter().flatten().max().map(|&partner| partner as usize);
        let home = last_partner.map_or(run_now, |partner| new.runs[partner]);
        let gone = partners.iter().zip(at as u32..).filter(|(partner, _)| partner.is_none());
        steps.extend(gone.map(|(_, at)| (home, Fate::Missing, at)));
        if let Some(partner) = last_partner {
            run_now = new.runs.get(partner + 1).copied().unwrap_or(u32::MAX);
        }
        at += run.len();
    }
    // Rows that are all new or all missing bring their header with them.
    steps.retain(|&(_, fate, at)| {
        fate == Fate::Paired || !(if fate == Fate::New { new } else { old }).heads_unpaired_rows(at as usize)
    });
    steps.sort();
    steps
}

fn identical(old: Record, new: Record) -> bool {
    old.line_count() == new.line_count() && old.lines().zip(new.lines()).all(|(old, new)| old.is_same_line(new))
}

/// Tells which unchanged parts count as records. Titles and totals around a list of entries do not.
fn counted(records: &[Record]) -> impl Fn(Record) -> bool + use<> {
    let entries = records.iter().filter(|record| record.is_entry()).count();
    let only_entries = 3 * entries >= records.len() && records.iter().all(|record| record.form() == Form::Show);
    move |record| record.kind() != Kind::Header && (!only_entries || record.is_entry())
}

fn count_records(record: Record) -> usize {
    let [parts] = parts([record]);
    if !record.is_list(&parts) {
        return 1;
    }
    let counts = counted(&parts);
    parts.into_iter().filter(|&part| counts(part)).map(count_records).sum::<usize>().max(1)
}

/// Whether a list has several runs of entries, so that only their titles say which is meant.
fn has_several_groups(list: &List, are_records: bool) -> bool {
    let firsts = list.runs.chunk_by(|a, b| a == b).map(|run| list.records[run[0] as usize]);
    firsts.filter(|first| first.is_row() || (are_records && first.is_entry())).nth(1).is_some()
}

fn title_above<'a>(list: &List<'a>, at: usize) -> Option<Record<'a>> {
    let above = list.records[..list.runs[at] as usize].iter().rev().take(2);
    let title = above.copied().find(|line| line.kind() != Kind::Header)?;
    (title.form() == Form::Show && !title.is_entry() && list.records[at].is_entry()).then_some(title)
}
