//! Picks the lines of a template from a sample of records.
//!
//! It starts from the most common sequence of lines. It takes in another sequence if the records that then
//! fit are worth the columns that optional lines need.

use std::ops::Range;
use std::rc::Rc;

use super::pattern::{Lines, Pattern};
use super::widen::widened;
use crate::model::{Document, Kind, Role};
use crate::output::notation::syntax::template;
use crate::tokens::estimate;

/// The sample has at most this many records, and fewer where they are long.
const MAX_SAMPLE_RECORDS: usize = 48;
const MAX_SAMPLE_LINES: usize = 1500;
/// More blank cells than this in a row are hard to count.
const MAX_OPTIONAL_LINES: usize = 8;
/// A longer table is a record's own list, and no part of a template.
const MAX_TABLE_ROWS: usize = 8;
/// What an optional line costs in each row, and once for its name.
const TOKENS_PER_ROW: usize = 1;
const TOKENS_PER_NAME: usize = 6;

/// Once so many sequences have not been worth taking in, the rarer ones are not tried.
const MAX_FAILED_MERGES: usize = 8;
/// How far apart two sequences may drift before they meet again.
const MAX_DRIFT_LINES: usize = 40;

#[derive(Clone)]
struct Entry<'a> {
    pattern: Rc<Pattern<'a>>,
    is_optional: bool,
}

/// The keys of a record's lines, and how many of the sampled records have just those.
struct Sequence {
    record: usize,
    keys: Vec<u64>,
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
    let mut outlines = Vec::new();
    add_outlines(lines, &sample, &|record| document.end(record), &mut outlines);
    if sample.iter().any(|&record| list_start(record).is_some()) {
        add_outlines(lines, &sample, &|record| list_start(record).unwrap_or(document.end(record)), &mut outlines);
    }
    outlines
}

/// Adds the outline of the most common sequence alone, and wider ones. Only the columns that they turn out to
/// need can show which is best.
fn add_outlines<'a>(
    lines: &mut Lines<'a>,
    sample: &[usize],
    end_of: &dyn Fn(usize) -> usize,
    outlines: &mut Vec<Vec<Pattern<'a>>>,
) {
    let document = &lines.sheet.document;
    let mut sequences = sequences(lines, sample, end_of).into_iter();
    let Some(first) = sequences.next() else { return };
    let own_lines = first.record..first.record + first.keys.len();
    let entry = |line| Entry { pattern: Rc::new(Pattern::new(lines, line, first.record)), is_optional: false };
    let (mut outline, mut rows): (Vec<Entry>, _) = (own_lines.map(entry).collect(), first.count);
    let mut add = |outline: &[Entry<'a>]| {
        outlines.push(
            outline
                .iter()
                .map(|entry| Pattern { is_optional: entry.is_optional, ..(*entry.pattern).clone() })
                .collect(),
        );
    };
    add(&outline);
    let mut merges = 0usize;
    for (tried, sequence) in sequences.enumerate() {
        if tried - merges > MAX_FAILED_MERGES {
            break;
        }
        let Some(wider) = merge(lines, &outline, &sequence) else { continue };
        let added = optional_columns(document, &wider).saturating_sub(optional_columns(document, &outline));
        // Lines that only follow the template's last can go under the row as they are.
        let shared =
            outline.iter().zip(&sequence.keys).take_while(|(entry, key)| entry.pattern.keys.contains(key)).count();
        let gained =
            sequence.record + if shared == outline.len() { shared } else { 0 }..sequence.record + sequence.keys.len();
        let tokens: usize = document.lines[gained].iter().map(|line| estimate(&document.words(line)) + 2).sum();
        let required = |outline: &[Entry]| outline.iter().filter(|entry| !entry.is_optional).count();
        let lost_words = (fixed_words(&outline) + sequence.keys.len().saturating_sub(outline.len()))
            .saturating_sub(fixed_words(&wider));
        let cost = added * ((rows + sequence.count) * TOKENS_PER_ROW + TOKENS_PER_NAME) + lost_words * rows;
        let can_be_optional = |entry: &Entry| {
            let line = &document.lines[entry.pattern.line];
            !entry.is_optional || line.kind == Kind::Text && !line.aligned
        };
        let is_clear = optional_columns(document, &wider) <= MAX_OPTIONAL_LINES
            && 2 * required(&wider) >= wider.len().min(2 * MAX_OPTIONAL_LINES);
        if sequence.count * tokens / 2 >= cost
            && is_clear
            && wider.len() <= template::MAX_LINES
            && wider.iter().all(can_be_optional)
        {
            (outline, rows) = (wider, rows + sequence.count);
            merges += 1;
            if merges.is_power_of_two() {
                add(&outline);
            }
        }
    }
    if merges > 0 && !merges.is_power_of_two() {
        add(&outline);
    }
}

/// An optional heading needs no column, since the lines under it show whether it is there.
fn optional_columns(document: &Document, outline: &[Entry]) -> usize {
    let is_leaf =
        |line: usize| document.lines.get(line + 1).is_none_or(|next| next.depth <= document.lines[line].depth);
    outline.iter().filter(|entry| entry.is_optional && is_leaf(entry.pattern.line)).count()
}

/// About how many words rows need not repeat.
fn fixed_words(outline: &[Entry]) -> usize {
    let words = |pattern: &Pattern| {
        let fixed = if pattern.is_open_ended {
            pattern.fields[pattern.fields.len() - 1].value.start as usize
        } else {
            pattern.text.len()
        };
        pattern.text[..fixed].iter().filter(|&&byte| byte == b' ').count()
    };
    outline.iter().map(|entry| words(&entry.pattern)).sum()
}

/// The sample's distinct sequences. The best to build on comes first: a common one that many others are near.
fn sequences(lines: &mut Lines, sample: &[usize], end_of: &dyn Fn(usize) -> usize) -> Vec<Sequence> {
    let mut sequences: Vec<Sequence> = Vec::new();
    for &record in sample {
        let keys = keys(lines, record, end_of(record));
        match sequences.iter_mut().find(|known| known.keys == keys) {
            Some(known) => known.count += 1,
            None if keys.is_empty() => {}
            None => sequences.push(Sequence { record, keys, count: 1 }),
        }
    }
    let sizes: Vec<(usize, usize)> = sequences.iter().map(|sequence| (sequence.keys.len(), sequence.count)).collect();
    sequences.sort_by_cached_key(|sequence| {
        let near = sizes.iter().filter(|(length, _)| length.abs_diff(sequence.keys.len()) <= 2);
        std::cmp::Reverse((sequence.count + near.map(|(_, count)| count).sum::<usize>(), sequence.count))
    });
    sequences
}

/// The keys of the lines of `record` before `end`, as far as a template can hold them.
fn keys(lines: &mut Lines, record: usize, end: usize) -> Vec<u64> {
    let document = &lines.sheet.document;
    let (mut keys, mut table_start) = (Vec::new(), None);
    for line in record..end.min(record + template::MAX_LINES) {
        let kind = document.lines[line].kind;
        table_start = if kind == Kind::Header { Some(keys.len()) } else { table_start.filter(|_| kind == Kind::Row) };
        match lines.key(line, line == record) {
            Some(key) if table_start.is_none_or(|start| keys.len() - start <= MAX_TABLE_ROWS) => keys.push(key),
            _ => {
                keys.truncate(table_start.unwrap_or(keys.len()));
                break;
            }
        }
    }
    keys
}

/// An outline that has the lines of both in order. Like lines share a wider pattern, and the rest are optional.
fn merge<'a>(lines: &mut Lines<'a>, outline: &[Entry<'a>], sequence: &Sequence) -> Option<Vec<Entry<'a>>> {
    let (mut merged, mut left, mut at) = (Vec::new(), outline, 0);
    while !left.is_empty() || at < sequence.keys.len() {
        let right = &sequence.keys[at..];
        let (own, other) = meeting(left, right).unwrap_or((left.len(), right.len()));
        if own.max(other) > MAX_DRIFT_LINES {
            return None;
        }
        pair_up(lines, &left[..own], sequence.record + at..sequence.record + at + other, sequence.record, &mut merged);
        merged.extend(left.get(own).cloned());
        (left, at) = (left.get(own + 1..).unwrap_or_default(), (at + other + 1).min(sequence.keys.len()));
    }
    (!merged[0].is_optional).then_some(merged)
}

/// How many lines of each to pass over, as few as can be, to come to a line that both have.
fn meeting(entries: &[Entry], keys: &[u64]) -> Option<(usize, usize)> {
    let (mut best, mut bound) = (None, MAX_DRIFT_LINES + 1);
    for (own, entry) in entries.iter().enumerate() {
        if own >= bound {
            break;
        }
        if let Some(other) = keys.iter().take(bound - own).position(|key| entry.pattern.keys.contains(key)) {
            (best, bound) = (Some((own, other)), own + other);
        }
    }
    best
}

/// Merges lines that stand at one place in their records but have other keys.
fn pair_up<'a>(
    lines: &mut Lines<'a>,
    entries: &[Entry<'a>],
    mut others: Range<usize>,
    record: usize,
    merged: &mut Vec<Entry<'a>>,
) {
    let optional =
        |lines: &mut Lines<'a>, line| Entry { pattern: Rc::new(Pattern::new(lines, line, record)), is_optional: true };
    for entry in entries {
        let is_first = entry.pattern.line == entry.pattern.record;
        let mut near = others.clone().take(MAX_OPTIONAL_LINES).filter(|&other| is_first == (other == record));
        let Some((other, wider)) = near.find_map(|other| Some((other, widened(lines, &entry.pattern, other)?))) else {
            merged.push(Entry { is_optional: true, ..entry.clone() });
            continue;
        };
        merged.extend((others.start..other).map(|line| optional(lines, line)));
        merged.push(Entry { pattern: Rc::new(wider), is_optional: entry.is_optional });
        others.start = other + 1;
    }
    merged.extend(others.map(|line| optional(lines, line)));
}
