//! Walks two outlines together, counts their records and writes those that differ.

use bstr::ByteSlice;

use super::Difference;
use super::align::{List, align};
use super::keys::{Keys, naming_lines};
use super::line::{Change, Lines};
use crate::document::Kind;
use crate::outline::{self, Form, Outline, Record, parts};

const CHANGED: &[u8] = b"~ ";
const NEW: &[u8] = b"+ ";
const MISSING: &[u8] = b"- ";
/// An unchanged line that shows where the lines below it belong.
const CONTEXT: &[u8] = b"  ";

pub fn compare(sides: [&Outline; 2]) -> Difference {
    let keys = Keys::infer(sides);
    let mut walk = Walk { keys: &keys, lines: Lines::new(&keys), found: Difference::default() };
    walk.parts(parts(sides.map(Outline::whole)), true);
    Difference { ignored: walk.lines.ignored, ..walk.found }
}

struct Walk<'k> {
    keys: &'k [Keys; 2],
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
        let [old, new] = align(parts, self.keys);
        let counts = counted(&new.records);
        let titles = [&old, &new].map(|list| Titles::new(list, are_records));
        let (mut last_title, mut shown_header) = (None, Vec::new());
        for batch in steps(&old, &new).chunk_by(|a, b| a.1 != Fate::Paired && (a.0, a.1) == (b.0, b.1)) {
            let (_, fate, at) = batch[0];
            let (list, titles) = if fate == Fate::Missing { (&old, &titles[0]) } else { (&new, &titles[1]) };
            let start = self.found.details.len();
            let title = titles.above(list, at as usize).filter(|title| last_title != Some(title.text()));
            title.inspect(|&title| self.write(CONTEXT, title, &title.plain()));
            let below_title = self.found.details.len();
            match list.partners[at as usize] {
                Some(partner) => {
                    let record = new.records[at as usize];
                    let is_counted = are_records && counts(record);
                    let twins = [at.wrapping_sub(1), at + 1].map(|at| new.records.get(at as usize).copied());
                    self.pair([old.records[partner as usize], record], twins, are_records, is_counted);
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

    fn pair(&mut self, [old, new]: [Record; 2], neighbours: [Option<Record>; 2], is_record: bool, is_counted: bool) {
        let start = self.found.details.len();
        let change = self.lines.compare(old, new);
        match &change {
            Some(Change::Inline(text)) => self.write(CHANGED, new, text),
            Some(Change::Whole) => {
                [(MISSING, old), (NEW, new)].iter().for_each(|&(mark, line)| self.write(mark, line, &line.plain()))
            }
            None => {}
        }
        if old.has_parts() || new.has_parts() {
            if change.is_none() {
                self.name([old, new], neighbours);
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

    /// Writes the unchanged lines that tell a record from its neighbours.
    fn name(&mut self, [old, record]: [Record; 2], neighbours: [Option<Record>; 2]) {
        self.write(CONTEXT, record, &if record.is_row() { self.lines.row_name(record) } else { record.plain() });
        let keys = &self.keys[1];
        if neighbours.iter().flatten().any(|&other| other.has_parts() && keys.steady(other) == keys.steady(record)) {
            let is_unchanged = |line: &Record| naming_lines(old).any(|was| was.text() == line.text());
            for line in naming_lines(record).take(2).filter(is_unchanged) {
                self.write(CONTEXT, line, &[&b" "[..], &line.plain()].concat());
            }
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
        let mut lines = text.lines();
        if let Some(header) = first.is_row().then(|| lines.next()).flatten()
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

/// Where a list has several runs of entries, the line above each says which it is.
struct Titles {
    are_needed: bool,
}

impl Titles {
    fn new(list: &List, are_records: bool) -> Titles {
        let mut starts = list.runs.chunk_by(|a, b| a == b).map(|run| list.records[run[0] as usize]);
        let mut entry_runs = starts.by_ref().filter(|first| first.is_row() || (are_records && first.is_entry()));
        Titles { are_needed: entry_runs.nth(1).is_some() }
    }

    fn above<'a>(&self, list: &List<'a>, at: usize) -> Option<Record<'a>> {
        let record = list.records[at];
        if !self.are_needed || record.form() != Form::Show || !record.is_entry() {
            return None;
        }
        let above = list.records[..list.runs[at] as usize].iter().rev().take(2);
        above.copied().find(|line| line.kind() != Kind::Header).filter(|line| !line.is_entry())
    }
}
