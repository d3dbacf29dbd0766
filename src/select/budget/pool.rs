//! The lines that may yet be shown, ranked by how much they matter.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::context::{Context, Role};
use super::outliers;
use crate::analyze::health::{self, Severity};
use crate::model::{Document, Kind, Line};
use crate::text::hash;

/// How many faults of one kind, and outliers in one field, come before the rest of them.
const FIRST_FAULTS: u32 = 32;
const FIRST_OUTLIERS: u32 = 4;
/// How many kinds of fault and outlier are told apart.
const MOST_KINDS: usize = 16 * 1024;
/// What holding a line costs beside its text.
const LINE_OVERHEAD: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    DeviceError,
    /// Kinds take turns, so that a thousand dead ports don't crowd out the one with CRC errors.
    Fault(u32),
    Outlier(u32),
    CommonFault,
    Frame,
    /// The other lines of a record with a fault or an outlier.
    Detail,
    Notice,
    Plain,
    /// Lines that lead in to a record that is yet to come, whose rank they will take.
    Waiting,
}

/// Lines of one rank are shown or omitted together. The number is the first line of the record that they go with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(Tier, u64);

struct Item {
    serial: u64,
    needs: Option<u64>,
    covers: Option<u64>,
    rank: Rank,
    /// Its record's first line.
    record: u64,
    section: u64,
    /// The lines in its record, or 0 if it is in none.
    record_lines: usize,
    bytes: usize,
    is_fault: bool,
    is_clipped: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub records: usize,
    /// Records of which only some lines, or the start of a line, are there.
    pub partial: usize,
    pub lines: usize,
    pub faults: usize,
}

pub struct Pool {
    most_bytes: usize,
    /// Longer lines cannot fit, so only their start is kept.
    longest_line: usize,
    /// A line for each item, in the input's order.
    document: Document,
    items: Vec<Item>,
    bytes: usize,
    /// Each section's first line, and whether its tables are strict.
    sections: Vec<(u64, crate::model::Syntax)>,
    context: Context,
    kinds: HashMap<u64, u32>,
    /// Nothing ranked after this can be shown, since lines before it were let go.
    floor: Option<Rank>,
    /// No line before this one is waiting for a rank.
    ranked_until: u64,
    pub seen: Counts,
}

impl Pool {
    pub fn new(most_bytes: usize, longest_line: usize) -> Pool {
        Pool {
            most_bytes,
            longest_line,
            document: Document::default(),
            items: Vec::new(),
            bytes: 0,
            sections: Vec::new(),
            context: Context::default(),
            kinds: HashMap::default(),
            floor: None,
            ranked_until: 0,
            seen: Counts::default(),
        }
    }

    pub fn add(&mut self, document: &Document, continued: bool) {
        let first = self.seen.lines as u64;
        if document.lines.is_empty() {
            return;
        }
        if !continued || self.sections.is_empty() {
            self.sections.push((first, document.syntax));
        }
        let places = self.context.place(document, continued, first);
        let mut tiers = self.tiers(document);
        let mut start = 0;
        for record in places.chunk_by(|_, next| next.role == Role::InRecord) {
            let is_record = matches!(record[0].role, Role::RecordStart | Role::InRecord);
            let tiers = &mut tiers[start..start + record.len()];
            if record[0].role == Role::Opening && !health::is_device_error(document.text(&document.lines[start])) {
                // A command may name a fault without there being one.
                tiers[0] = Tier::Frame;
            }
            let rest = match tiers.iter().min() {
                _ if !is_record && !document.lines[start].reminder && record[0].covers.is_none() => Tier::Frame,
                Some(&best) if best < Tier::Frame => Tier::Detail,
                best => best.copied().unwrap_or(Tier::Plain),
            };
            let (id, leads_in) = (first + start as u64, record[0].leads_in);
            // A host that sent nothing goes with no later one's record.
            if record[0].role == Role::Host || record[0].covers.is_some() {
                self.rank_waiting(Rank(Tier::Plain, id));
            } else if is_record && !leads_in {
                self.rank_waiting(Rank(rest, id));
            }
            for (index, (place, &mut tier)) in (start..).zip(record.iter().zip(tiers)) {
                let is_fault = matches!(tier, Tier::Fault(_) | Tier::CommonFault);
                let (bytes, is_clipped) = self.copy(document, &document.lines[index]);
                let tier = tier.min(rest);
                let waits = leads_in && matches!(tier, Tier::Frame | Tier::Plain);
                self.items.push(Item {
                    serial: first + index as u64,
                    needs: place.needs,
                    covers: place.covers,
                    rank: Rank(if waits { Tier::Waiting } else { tier }, id),
                    record: id,
                    section: self.sections.last().map_or(0, |(id, _)| *id),
                    record_lines: if is_record { record.len() } else { 0 },
                    bytes,
                    is_fault,
                    is_clipped,
                });
                self.bytes += bytes;
                self.seen.faults += usize::from(is_fault);
            }
            self.seen.records += usize::from(is_record);
            start += record.len();
        }
        self.seen.lines += document.lines.len();
        if self.bytes > 2 * self.most_bytes {
            self.prune();
        }
    }

    fn rank_waiting(&mut self, rank: Rank) {
        let from = std::mem::replace(&mut self.ranked_until, rank.1);
        let recent = self.items.iter_mut().rev().take_while(|item| item.serial >= from);
        recent.filter(|item| item.rank.0 == Tier::Waiting).for_each(|item| item.rank = rank);
    }

    /// Each rank that can be shown, best first.
    pub fn ranks(&self) -> Vec<Rank> {
        let ranks = self.items.iter().map(|item| item.rank);
        let mut ranks: Vec<_> = ranks.filter(|&rank| self.floor.is_none_or(|floor| rank < floor)).collect();
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// The lines of `ranks`, which are sorted, with the lines that they need.
    pub fn select(&self, ranks: &[Rank]) -> (Vec<Document>, Counts) {
        let kept = self.kept(|item| ranks.binary_search(&item.rank).is_ok());
        let mut counts = Counts { lines: kept.len(), ..Counts::default() };
        let mut documents: Vec<Document> = Vec::new();
        let (mut open_section, mut open_header) = (None, None);
        for record in kept.chunk_by(|&a, &b| self.items[a].record == self.items[b].record) {
            let (first, items) = (&self.items[record[0]], record.iter().map(|&index| &self.items[index]));
            let is_partial = record.len() < first.record_lines || items.clone().any(|item| item.is_clipped);
            counts.records += usize::from(first.record_lines > 0);
            counts.partial += usize::from(is_partial);
            counts.faults += items.filter(|item| item.is_fault).count();
            if open_section.replace(first.section) != Some(first.section) {
                let index = self.sections.partition_point(|(id, _)| *id < first.section);
                documents.push(Document::new(self.sections[index].1));
                open_header = None;
            }
            let Some(document) = documents.last_mut() else { continue };
            for line in record.iter().map(|&index| &self.document.lines[index]) {
                let is_open = |open| line.reminder && self.document.cells(open).eq(self.document.cells(line));
                if is_partial && line.kind == Kind::Text {
                    // Folded with whole records, it would be said to lack the lines that were omitted.
                    document.push_text(Kind::Exact, line.depth, self.document.text(line));
                } else if !open_header.is_some_and(is_open) {
                    document.push_from(&self.document, line).reminder = false;
                }
                open_header = if line.kind == Kind::Row { open_header } else { line.in_table().then_some(line) };
            }
        }
        (documents, counts)
    }

    /// Each line's tier by its own content.
    fn tiers(&mut self, document: &Document) -> Vec<Tier> {
        let (mut columns, readings) = (Vec::new(), health::Readings::default());
        let lines = document.lines.iter().zip(outliers::find(document)).zip(health::loose_rows(document));
        let tiers = lines.map(|((line, outlier), loose_row)| {
            if line.kind == Kind::Header {
                columns = document.cells(line).map(hash).zip(health::Column::all(document.cells(line))).collect();
            }
            let mut tier = Tier::Plain;
            let mut weigh = |field: u64, text: &[u8], findings: Vec<health::Finding>| {
                for finding in findings {
                    let words = text[finding.range].split(u8::is_ascii_digit).filter(|part| !part.is_empty());
                    tier = tier.min(match finding.severity {
                        Severity::DeviceError => Tier::DeviceError,
                        Severity::Notice => Tier::Notice,
                        Severity::Fault => self
                            .turn(hash((field, words.into_iter().map(hash).fold(0, crate::text::mix))), FIRST_FAULTS)
                            .map_or(Tier::CommonFault, Tier::Fault),
                    });
                }
            };
            match line.kind {
                Kind::Row => {
                    columns
                        .iter()
                        .zip(document.cells(line))
                        .for_each(|((field, column), cell)| weigh(*field, cell, column.in_cell(cell)));
                }
                Kind::Text | Kind::Exact => {
                    let mut findings = readings.in_text(document.text(line));
                    if let Some(severity) = loose_row.and_then(|row| row.severity).filter(|_| findings.is_empty()) {
                        findings.push(health::Finding { range: 0..0, severity });
                    }
                    weigh(0, document.text(line), findings);
                }
                Kind::Header | Kind::Note | Kind::Member(_) => {}
            }
            match outlier.filter(|_| tier > Tier::CommonFault) {
                Some(field) => self.turn(field, FIRST_OUTLIERS).map_or(Tier::Notice, Tier::Outlier),
                None => tier,
            }
        });
        tiers.collect()
    }

    /// How many of this kind came before, if that is under `most`.
    fn turn(&mut self, kind: u64, most: u32) -> Option<u32> {
        if self.kinds.len() == MOST_KINDS && !self.kinds.contains_key(&kind) {
            return None;
        }
        let count = self.kinds.entry(kind).or_default();
        let before = *count;
        *count = most.min(before + 1);
        (before < most).then_some(before)
    }

    /// Copies a line in. Returns what it costs to hold, and whether it was clipped.
    fn copy(&mut self, document: &Document, line: &Line) -> (usize, bool) {
        let length = match line.in_table() {
            true => document.cells(line).map(|cell| cell.len() + size_of::<u64>()).sum(),
            false => document.text(line).len(),
        };
        if length <= self.longest_line || !matches!(line.kind, Kind::Text | Kind::Exact) {
            self.document.push_from(document, line);
            return (length + LINE_OVERHEAD, false);
        }
        let text = document.text(line);
        let end = text.char_indices().map(|(start, ..)| start).find(|&start| start >= self.longest_line / 4);
        let start = [&text[..end.unwrap_or(0)], b"..."].concat();
        self.document.push_text(line.kind, line.depth, &start);
        (start.len() + LINE_OVERHEAD, true)
    }

    /// The indexes of the items that are `wanted` or that those need.
    fn kept(&self, wanted: impl Fn(&Item) -> bool) -> Vec<usize> {
        let mut keep: Vec<_> = self.items.iter().map(wanted).collect();
        for (index, item) in self.items.iter().enumerate().rev() {
            if let Some(needs) = item.needs.filter(|_| keep[index]) {
                keep[self.items[..index].partition_point(|item| item.serial < needs)] = true;
            }
        }
        let mut kept: Vec<usize> = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let is_covered = |first| kept.last().is_some_and(|&last| self.items[last].serial >= first);
            if keep[index] || item.covers.is_some_and(is_covered) {
                kept.push(index);
            }
        }
        kept
    }

    /// Lets the least important lines go.
    fn prune(&mut self) {
        let mut sizes: Vec<_> = self.items.iter().map(|item| (item.rank, item.bytes)).collect();
        sizes.sort_unstable();
        let mut total = 0;
        let first_over = sizes.into_iter().find(|(_, bytes)| {
            total += bytes;
            total > self.most_bytes
        });
        self.floor = first_over.map(|(rank, _)| rank).into_iter().chain(self.floor).min();
        let mut open: Vec<_> = self.context.open_lines().collect();
        open.sort_unstable();
        let kept = self
            .kept(|item| self.floor.is_none_or(|floor| item.rank < floor) || open.binary_search(&item.serial).is_ok());

        let old = std::mem::take(&mut self.document);
        kept.iter().for_each(|&index| _ = self.document.push_from(&old, &old.lines[index]));
        let mut indexes = 0..;
        self.items.retain(|_| indexes.next().is_some_and(|index| kept.binary_search(&index).is_ok()));
        let open_section = self.sections.last().map(|(id, _)| *id);
        let has_lines = |id: &u64| self.items.binary_search_by_key(id, |item| item.section).is_ok();
        self.sections.retain(|(id, _)| Some(*id) == open_section || has_lines(id));
        // Counting from the limit, not from what is really left, keeps pruning rare.
        self.bytes = self.most_bytes;
    }
}
