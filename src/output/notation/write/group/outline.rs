//! Picks the lines of a template from a sample of records.
//!
//! It starts from the most common sequence of lines. It takes in another sequence if the records that then
//! fit are worth the columns that optional lines need.

use super::pattern::{Lines, Pattern};
use crate::model::{Kind, Role};
use crate::output::notation::syntax::template;
use crate::tokens::estimate;

/// The sample has at most this many records, and fewer where they are long.
const MAX_SAMPLE_RECORDS: usize = 48;
const MAX_SAMPLE_LINES: usize = 1500;
/// More blank cells than this in a row are hard to count.
const MAX_OPTIONAL_LINES: usize = 6;
/// A longer table is a record's own list, and no part of a template.
const MAX_TABLE_ROWS: usize = 8;
/// What an optional line costs in each row, and once for its name.
const TOKENS_PER_ROW: usize = 2;
const TOKENS_PER_NAME: usize = 6;

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    line: usize,
    record: usize,
    is_optional: bool,
}

/// A sequence of lines, and how many of the sampled records have it.
struct Sequence {
    entries: Vec<Entry>,
    count: usize,
}

/// The outlines that are worth trying: one for whole records, and one that leaves their own lists under their rows.
pub fn candidates<'a>(lines: &mut Lines<'a>, records: &[usize]) -> Vec<Vec<Pattern<'a>>> {
    let document = &lines.sheet.document;
    let total_lines: usize =
        records.iter().map(|&record| (document.end(record) - record).min(template::MAX_LINES)).sum();
    let step = records.len().div_ceil(MAX_SAMPLE_RECORDS).max(total_lines / MAX_SAMPLE_LINES).min(records.len() / 3);
    // An odd step does not fall in with records that take turns.
    let sample: Vec<usize> = records.iter().copied().step_by(step | 1).collect();
    let is_list = |at: &usize| matches!(document.lines[*at].role, Role::Record | Role::Table | Role::Scope);
    let list_start = |record: usize| (record + 1..document.end(record)).find(is_list);
    let mut outlines = vec![merged(lines, &sample, &|record| document.end(record))];
    if sample.iter().any(|&record| list_start(record).is_some()) {
        outlines.push(merged(lines, &sample, &|record| list_start(record).unwrap_or(document.end(record))));
    }
    outlines.dedup_by(|a, b| a.iter().map(|entry| entry.key).eq(b.iter().map(|entry| entry.key)));
    outlines.retain(|outline| !outline.is_empty());
    let mut patterns = |outline: Vec<Entry>| {
        outline.iter().map(|entry| Pattern::new(lines, entry.line, entry.record, entry.is_optional)).collect()
    };
    outlines.into_iter().map(&mut patterns).collect()
}

fn merged(lines: &mut Lines, sample: &[usize], end_of: &dyn Fn(usize) -> usize) -> Vec<Entry> {
    let mut sequences: Vec<Sequence> = Vec::new();
    for &record in sample {
        let entries = entries(lines, record, end_of(record));
        match sequences
            .iter_mut()
            .find(|known| known.entries.iter().map(|entry| entry.key).eq(entries.iter().map(|entry| entry.key)))
        {
            Some(known) => known.count += 1,
            None if entries.is_empty() => {}
            None => sequences.push(Sequence { entries, count: 1 }),
        }
    }
    // Of sequences that are as common, the one that most others start like is the best to build on.
    let firsts: Vec<(u64, usize, usize)> =
        sequences.iter().map(|it| (it.entries[0].key, it.entries.len(), it.count)).collect();
    let fellows = |sequence: &Sequence| -> usize {
        let is_near = |(key, length, _): &&(u64, usize, usize)| {
            *key == sequence.entries[0].key && length.abs_diff(sequence.entries.len()) <= 2
        };
        firsts.iter().filter(is_near).map(|(_, _, count)| count).sum()
    };
    sequences.sort_by_key(|sequence| std::cmp::Reverse((sequence.count + fellows(sequence), sequence.count)));
    let mut sequences = sequences.into_iter();
    let Some(Sequence { entries: mut outline, count: mut rows }) = sequences.next() else { return Vec::new() };
    let document = &lines.sheet.document;
    let tokens = |entries: &[Entry]| {
        entries.iter().map(|entry| estimate(&document.words(&document.lines[entry.line])) + 2).sum::<usize>()
    };
    // An optional heading needs no column, since the lines under it show whether it is there.
    let is_leaf = |entry: &&Entry| {
        document.lines.get(entry.line + 1).is_none_or(|next| next.depth <= document.lines[entry.line].depth)
    };
    let optional = |outline: &[Entry]| outline.iter().filter(|entry| entry.is_optional).filter(is_leaf).count();
    let can_be_optional = |entry: &Entry| {
        !entry.is_optional || document.lines[entry.line].kind == Kind::Text && !document.lines[entry.line].aligned
    };
    for Sequence { entries, count } in sequences {
        let Some(wider) = merge(&outline, &entries) else { continue };
        let added = optional(&wider) - optional(&outline);
        // Lines that only follow the template's last can go under the row as they are.
        let shared = outline.iter().zip(&entries).take_while(|(a, b)| a.key == b.key).count();
        let gained = if shared == outline.len() { &entries[shared..] } else { &entries[..] };
        let pays = count * tokens(gained) / 2 >= added * ((rows + count) * TOKENS_PER_ROW + TOKENS_PER_NAME);
        if pays
            && optional(&wider) <= MAX_OPTIONAL_LINES
            && wider.len() <= template::MAX_LINES
            && wider.iter().all(can_be_optional)
        {
            (outline, rows) = (wider, rows + count);
        }
    }
    outline
}

/// The lines of `record` before `end` that a template can hold.
fn entries(lines: &mut Lines, record: usize, end: usize) -> Vec<Entry> {
    let document = &lines.sheet.document;
    let (mut entries, mut table_start) = (Vec::new(), None);
    for line in record..end.min(record + template::MAX_LINES) {
        let kind = document.lines[line].kind;
        table_start =
            if kind == Kind::Header { Some(entries.len()) } else { table_start.filter(|_| kind == Kind::Row) };
        match lines.key(line, line == record) {
            Some(key) if table_start.is_none_or(|start| entries.len() - start <= MAX_TABLE_ROWS) => {
                entries.push(Entry { key, line, record, is_optional: false });
            }
            _ => {
                entries.truncate(table_start.unwrap_or(entries.len()));
                break;
            }
        }
    }
    entries
}

/// An outline that has the lines of both in order. Those that only one has are optional.
fn merge(outline: &[Entry], entries: &[Entry]) -> Option<Vec<Entry>> {
    if outline[0].key != entries[0].key {
        return None;
    }
    let (mut merged, mut left, mut right) = (Vec::new(), outline, entries);
    while !left.is_empty() || !right.is_empty() {
        let splits = (0..=4 * MAX_OPTIONAL_LINES).flat_map(|total| (0..=total).map(move |own| (own, total - own)));
        let mut meetings =
            splits.filter(|&(own, other)| left.get(own).zip(right.get(other)).is_some_and(|(a, b)| a.key == b.key));
        let (own, other) = meetings.next().unwrap_or((left.len(), right.len()));
        merged.extend(left[..own].iter().chain(&right[..other]).map(|entry| Entry { is_optional: true, ..*entry }));
        merged.extend(left.get(own));
        (left, right) = (left.get(own + 1..).unwrap_or_default(), right.get(other + 1..).unwrap_or_default());
    }
    Some(merged)
}
