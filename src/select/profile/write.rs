//! Writes the lines that a plan keeps, each record on one line.

use std::ops::Range;

use super::plan::{Fate, Plan};
use crate::model::{Document, Kind};

/// A line that stays.
struct Kept {
    at: usize,
    depth: u16,
}

/// With more records than this, the notation's template gives each its line, and more cheaply.
const MOST_JOINED: usize = 32;
const MOST_UNFOLDED: usize = 2;

pub fn write(plan: &Plan) -> Document {
    let kept = kept_lines(plan);
    let nested = write_joining(plan, &kept, &[]);
    let records = plan.records.iter().filter(|record| plan.steps[record.start].fate == Fate::Keep).count();
    if plan.is_tree() || !(1..=MOST_JOINED).contains(&records) {
        return nested;
    }
    let mut joined = write_joining(plan, &kept, &plan.records);
    if records <= MOST_UNFOLDED {
        // A template for so few saves little, and each line then reads by itself.
        joined
            .lines
            .iter_mut()
            .filter(|it| it.kind == Kind::Text && it.depth == 0)
            .for_each(|it| it.kind = Kind::Exact);
        return joined;
    }
    nested
}

fn write_joining(plan: &Plan, kept: &[Kept], records: &[Range<usize>]) -> Document {
    let mut out = Document::default();
    let mut rest = kept;
    for record in records {
        let (before, after) = rest.split_at(rest.partition_point(|line| line.at < record.start));
        let (inside, after) = after.split_at(after.partition_point(|line| line.at < record.end));
        before.iter().for_each(|line| copy(plan, line, &mut out));
        write_record(plan, inside, &mut out);
        rest = after;
    }
    rest.iter().for_each(|line| copy(plan, line, &mut out));
    out
}

/// The kept lines, each at a depth that puts it under its nearest kept ancestor and no other line.
fn kept_lines(plan: &Plan) -> Vec<Kept> {
    let (mut depths, mut kept) = (Vec::<u16>::with_capacity(plan.steps.len()), Vec::new());
    for (at, step) in plan.steps.iter().enumerate() {
        let line = plan.line(at);
        let depth = match step.parent {
            Some(header) if line.kind == Kind::Row => depths[header],
            Some(parent) if line.kind != Kind::Exact => {
                let steps_in = line.depth.saturating_sub(plan.line(parent).depth).max(1);
                depths[parent].saturating_add(steps_in - u16::from(plan.steps[parent].fate != Fate::Keep))
            }
            _ => line.depth,
        };
        depths.push(depth);
        kept.extend((step.fate == Fate::Keep).then_some(Kept { at, depth }));
    }
    kept
}

fn text<'a>(plan: &'a Plan, line: &Kept) -> &'a [u8] {
    plan.steps[line.at].text.as_deref().unwrap_or_else(|| plan.text(line.at))
}

fn copy(plan: &Plan, kept: &Kept, out: &mut Document) {
    let (line, step) = (plan.line(kept.at), &plan.steps[kept.at]);
    let header = if line.kind == Kind::Row { step.parent.map_or(step, |header| &plan.steps[header]) } else { step };
    let copy = if line.in_table() {
        let cells = plan.document.cells(line).enumerate();
        let cells = cells.filter(|(column, _)| header.columns.as_ref().is_none_or(|stays| stays[*column]));
        out.push_cells(line.kind, kept.depth, cells.map(|(_, cell)| cell))
    } else {
        out.push_text(line.kind, kept.depth, text(plan, kept))
    };
    // No header stays a mere reminder, as the one that it recalls may be gone or have other columns.
    (copy.after_gap, copy.aligned) = (line.after_gap, line.aligned);
}

/// Joins a record's lines as `first; second; heading (under it; also under it)`. A table or an
/// aligned line cannot be joined, so it goes below with its headings, and so does what follows it.
fn write_record(plan: &Plan, record: &[Kept], out: &mut Document) {
    let Some((first, mut rest)) = record.split_first() else { return };
    if !plan.is_text(first.at) {
        return record.iter().for_each(|line| copy(plan, line, out));
    }
    let (mut joined, mut depth) = (trimmed(text(plan, first)).to_vec(), first.depth);
    if !rest.is_empty() {
        joined.pop_if(|last| *last == b':');
    }
    let flush = |joined: &mut Vec<u8>, depth, out: &mut Document| {
        if !joined.is_empty() {
            out.push_text(Kind::Text, depth, &std::mem::take(joined));
        }
    };
    while let Some(top) = rest.first() {
        let block;
        (block, rest) = rest.split_at(1 + rest[1..].iter().take_while(|line| line.depth > top.depth).count());
        if block.iter().all(|line| plan.is_text(line.at) && !plan.line(line.at).aligned) {
            join(plan, block, &mut joined);
        } else {
            flush(&mut joined, depth, out);
            block.iter().for_each(|line| copy(plan, line, out));
            depth = first.depth.saturating_add(1);
        }
    }
    flush(&mut joined, depth, out);
}

fn join(plan: &Plan, block: &[Kept], out: &mut Vec<u8>) {
    let mut open: Vec<u16> = Vec::new();
    for (index, line) in block.iter().enumerate() {
        let above = index.checked_sub(1).map(|above| &block[above]);
        // A wrapped line or a count heads nothing, however the next line is indented.
        let wraps =
            above.map(|above| plan.text(above.at)).is_some_and(|it| it.ends_with(b",") || it[0].is_ascii_digit());
        if let Some(above) = above.filter(|above| line.depth > above.depth && !wraps) {
            out.pop_if(|last| *last == b':');
            out.extend_from_slice(b" (");
            open.push(above.depth);
        } else {
            while open.pop_if(|heading| *heading >= line.depth).is_some() {
                out.push(b')');
            }
            out.extend_from_slice(if out.is_empty() { b"" } else { b"; " });
        }
        out.extend_from_slice(trimmed(text(plan, line)));
    }
    out.resize(out.len() + open.len(), b')');
}

fn trimmed(text: &[u8]) -> &[u8] {
    text.strip_suffix(b",").filter(|rest| !rest.is_empty()).unwrap_or(text).trim_ascii_end()
}
