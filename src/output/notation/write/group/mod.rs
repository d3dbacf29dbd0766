//! Finds the records that are written as rows under a template.
//!
//! Records of one shape are tried together, wherever they are in the sheet, outermost first. `outline` picks
//! the lines that they share, `pattern` reads each record's values, and `columns` picks those that rows show.

mod columns;
mod outline;
mod parts;
mod pattern;
mod plan;
mod remarks;
mod slots;
mod widen;

use std::ops::Range;

use foldhash::HashMap;

use self::pattern::{Lines, Pattern};
pub use self::plan::Group;
use super::sheet::Sheet;
use crate::model::{Document, Kind};
use crate::text::shape;
use crate::tokens::estimate;

/// Fewer records stay as the device printed them.
const MIN_RECORDS: usize = 3;
/// A log is read message by message, so only a long run of one message is worth a template.
const MIN_LIKE_MESSAGES: usize = 8;
/// The records that fit no template are tried with another, up to this many times for one shape.
const MAX_ATTEMPTS: usize = 8;
/// Of more records, only some stretches decide between templates.
const MAX_JUDGING_RECORDS: usize = 96;
const STRETCH_RECORDS: usize = 12;
/// A template must save one in this many of its records' tokens.
const MIN_SAVED_SHARE: usize = 6;
/// What `[more rows as above]` costs, with a little to keep a lone record as text.
const RESUMPTION_TOKENS: usize = 10;
/// A row or two between lines of text are worth the reader's trouble only if they have names, and stand for
/// this many lines.
const MIN_LONE_LINES: usize = 5;
/// `Lane 3: up` is as short as a row.
const MIN_TOKENS_SAVED_ON_ONE_LINE: usize = 4;
/// Fewer rows would chop up lines that are short already.
const MIN_ROWS_ON_ONE_LINE: usize = 5;
/// A template needs a row for each so many of its columns, up to `MIN_ROWS_OF_ANY_WIDTH`.
const COLUMNS_PER_ROW: usize = 2;
const MIN_ROWS_OF_ANY_WIDTH: usize = 5;
/// After more lines of other text, or under another heading, a reader has lost sight of a template.
const MAX_LINES_TO_LOOK_BACK: usize = 60;
/// Rows in several parts come so many at a time, so that a record's parts stay near each other.
const MAX_RECORDS_IN_PARTS: usize = 64;
/// Records that are nested deeper stay text, so that time stays linear.
const MAX_NESTING: usize = 12;

/// Records that follow one another, and are rows under one template.
pub struct Run {
    pub group: usize,
    /// Indexes into the group's records.
    pub records: Range<usize>,
    pub lines: Range<usize>,
    /// The template is too far above to be taken up again.
    pub restates: bool,
}

#[derive(Default)]
pub struct Groups<'a> {
    groups: Vec<Group<'a>>,
    runs: Vec<Run>,
    /// For each line, one more than the index of the run that starts there, or else 0.
    starts: Vec<u32>,
}

impl<'a> Groups<'a> {
    pub fn find(sheet: &'a Sheet) -> Groups<'a> {
        let document = &sheet.document;
        let mut groups = Groups { starts: vec![0; document.lines.len()], ..Groups::default() };
        let mut lines = Lines::new(sheet);
        let mut nodes: Vec<usize> = document.nodes(0..document.lines.len()).collect();
        // For each line that is a row, the first of its lines that the template lacks.
        let mut own_lines = vec![0; document.lines.len()];
        for _ in 0..MAX_NESTING {
            for mut records in by_shape(sheet, &nodes) {
                for _ in 0..MAX_ATTEMPTS {
                    if records.len() < MIN_RECORDS {
                        break;
                    }
                    let (best, mut tried) = best_group(&mut lines, &records, groups.groups.len());
                    if let Some((group, runs)) = best {
                        tried.clear();
                        for record in runs.iter().flat_map(|run| &group.records[run.records.clone()]) {
                            own_lines[record.start] = record.own_lines.start;
                        }
                        groups.add(group, runs);
                    }
                    records.retain(|record| own_lines[*record] == 0 && tried.binary_search(record).is_err());
                }
            }
            let within = |&node: &usize| document.nodes(own_lines[node].max(node + 1)..document.end(node));
            nodes = nodes
                .iter()
                .flat_map(within)
                .filter(|&node| document.lines[node].kind != Kind::Row || document.end(node) > node + 1)
                .collect();
        }
        groups
    }

    fn add(&mut self, group: Group<'a>, runs: Vec<Run>) {
        for run in runs {
            self.starts[run.lines.start] = self.runs.len() as u32 + 1;
            self.runs.push(run);
        }
        self.groups.push(group);
    }

    #[inline]
    pub fn run_at(&self, line: usize) -> Option<&Run> {
        self.runs.get((self.starts[line] as usize).checked_sub(1)?)
    }

    pub fn group(&self, run: &Run) -> &Group<'a> {
        &self.groups[run.group]
    }
}

/// The text nodes that have a shape and a depth in common, in order. A line with nothing under it counts only
/// beside its like, since it would need its template again.
fn by_shape(sheet: &Sheet, nodes: &[usize]) -> Vec<Vec<usize>> {
    let document = &sheet.document;
    let (mut places, mut lists) = (HashMap::default(), Vec::<Vec<usize>>::new());
    let kind = |&node: &usize| {
        let line = Some(&document.lines[node]).filter(|line| line.kind == Kind::Text && !line.aligned)?;
        let is_leaf = document.end(node) == node + 1;
        match document.text(line) {
            // `0 Cos 3 Pause frames` is a count with its label, however many like it follow.
            [b'0', b' ', ..] if is_leaf => None,
            text if is_leaf && line.shape == shape::EVENT => {
                Some((shape::of_message(text), line.depth, MIN_LIKE_MESSAGES))
            }
            _ => Some((line.shape, line.depth, if is_leaf { 2 } else { 1 })),
        }
    };
    let kinds: Vec<_> = nodes.iter().map(kind).collect();
    let mut start = 0;
    for end in 1..=nodes.len() {
        let shape = |place: usize| kinds[place].map(|(shape, depth, _)| (shape, depth));
        if end < nodes.len() && document.end(nodes[end - 1]) == nodes[end] && shape(end) == shape(start) {
            continue;
        }
        let (first, run) = (start, &nodes[std::mem::replace(&mut start, end)..end]);
        let Some(kind) = shape(first).filter(|_| kinds[first].is_some_and(|(.., fewest)| run.len() >= fewest)) else {
            continue;
        };
        let place = *places.entry(kind).or_insert(lists.len());
        if place == lists.len() {
            lists.push(Vec::new());
        }
        lists[place].extend_from_slice(run);
    }
    lists
}

/// The template that saves most on `records`, with the runs that pay for their headers. Also the records that
/// are so like the first template tried that they need no further attempt if there is none.
fn best_group<'a>(
    lines: &mut Lines<'a>,
    records: &[usize],
    index: usize,
) -> (Option<(Group<'a>, Vec<Run>)>, Vec<usize>) {
    let stretches = records.chunks(STRETCH_RECORDS).step_by(records.len().div_ceil(MAX_JUDGING_RECORDS));
    let judging: Vec<usize> = stretches.flatten().copied().collect();
    let outlines = outline::candidates(lines, records);
    let mut best: Option<(usize, &[Pattern], Group, Vec<Run>)> = None;
    for outline in &outlines {
        let Some(group) = Group::new(lines, outline, &judging) else { continue };
        let Some((saved, runs)) = paying_runs(&lines.sheet.document, &group, index) else { continue };
        if best.as_ref().is_none_or(|(most, ..)| saved > *most) {
            best = Some((saved, outline, group, runs));
        }
    }
    match best {
        Some((_, _, group, runs)) if judging.len() == records.len() => return (Some((group, runs)), Vec::new()),
        Some((_, outline, ..))
            if let Some(group) = Group::new(lines, outline, records)
                && let Some((_, runs)) = paying_runs(&lines.sheet.document, &group, index) =>
        {
            return (Some((group, runs)), Vec::new());
        }
        _ => {}
    }
    let Some(outline) = outlines.first() else { return (None, records.to_vec()) };
    let (document, mut values) = (&lines.sheet.document, Vec::new());
    let is_tried = |&record: &usize| {
        values.clear();
        record + outline.len() <= document.end(record)
            && outline.iter().zip(record..).all(|(pattern, at)| pattern.read(lines, at, &mut values))
    };
    (None, records.iter().copied().filter(is_tried).collect())
}

fn paying_runs(document: &Document, group: &Group, index: usize) -> Option<(usize, Vec<Run>)> {
    let template_tokens: usize =
        group.template.lines.iter().map(|line| estimate(&line.text) + 1 + usize::from(line.depth > 0)).sum();
    let names = group.parts.iter().flatten().map(|&column| estimate(&group.template.names[column]) + 1);
    let (first_cost, later_cost) = match group.template.lines.len() {
        1 => (0, template_tokens + RESUMPTION_TOKENS),
        _ => (template_tokens, names.sum::<usize>() + RESUMPTION_TOKENS * group.parts.len()),
    };
    let saved_each = group.text_tokens.checked_sub(group.row_tokens)?;
    let (mut runs, mut start, mut saved, mut count) = (Vec::new(), 0, 0, 0);
    let most = if group.parts.len() > 1 { MAX_RECORDS_IN_PARTS } else { usize::MAX };
    let neighbours = group.records.chunk_by(|above, record| above.own_lines.end == record.start);
    for records in neighbours.flat_map(|records| records.chunks(most)) {
        let lines = records[0].start..records[records.len() - 1].own_lines.end;
        let is_near = runs.last().is_some_and(|last: &Run| {
            lines.start - last.lines.end <= MAX_LINES_TO_LOOK_BACK
                && document.parent(last.lines.start) == document.parent(lines.start)
        });
        let is_enough = match group.template.lines.len() {
            1 => records.len() >= MIN_ROWS_ON_ONE_LINE && saved_each >= MIN_TOKENS_SAVED_ON_ONE_LINE,
            _ if group.is_in_tree => {
                records.len() >= MIN_RECORDS || group.has_names && group.parts.len() <= records.len()
            }
            _ if !group.has_names => false,
            length if is_near => group.parts.len() <= records.len() && length * records.len() >= MIN_LONE_LINES,
            // A wide header is worth learning only for several rows.
            _ => {
                records.len()
                    >= MIN_RECORDS.max(group.template.names.len().div_ceil(COLUMNS_PER_ROW).min(MIN_ROWS_OF_ANY_WIDTH))
            }
        };
        let restates = !is_near && (runs.is_empty() || !group.is_in_tree);
        let cost = later_cost + if restates && !group.is_in_tree { first_cost } else { 0 };
        if is_enough && saved_each * records.len() > cost {
            runs.push(Run { group: index, records: start..start + records.len(), lines, restates });
            (saved, count) = (saved + saved_each * records.len() - cost, count + records.len());
        }
        start += records.len();
    }
    let saved = saved.checked_sub(if group.is_in_tree { first_cost } else { 0 })?;
    // A heading over a long list is no row: it would save next to nothing of the whole.
    let all_lines: usize = runs.iter().map(|run| run.lines.len()).sum();
    (count >= MIN_RECORDS && saved * MIN_SAVED_SHARE >= group.text_tokens * count && saved >= all_lines)
        .then_some((saved, runs))
}
