//! Finds runs of like records: by a recurring first line, by blank lines and rules, or by indentation.

use std::ops::Range;

use super::outline::{Outline, similarity};
use crate::notation::syntax::template::MAX_LINES;
use crate::notation::write::folder::Folder;
use crate::notation::write::items::{Item, Role};

/// Like records, back to back.
pub struct Run<'l> {
    pub lines: &'l [Item],
    /// Where each record starts in `lines`, and where the last one ends.
    pub bounds: Vec<usize>,
    pub outline: Outline,
    /// Each line's place in the outline.
    pub placed: Vec<u32>,
}

impl<'l> Run<'l> {
    /// The records that `bounds` give, however unlike.
    pub fn of_records(folder: &mut Folder, lines: &'l [Item], bounds: Vec<usize>) -> Option<Run<'l>> {
        let (mut outline, mut placed, mut positions) = (Outline::default(), Vec::new(), Vec::new());
        folder.effort = folder.effort.checked_sub(lines.len())?;
        for record in bounds.windows(2).map(|pair| &lines[pair[0]..pair[1]]) {
            if record[0].role != Role::Text || record.len() > MAX_LINES || outline.order.len() > 2 * MAX_LINES {
                return None;
            }
            outline.align(folder.items, record, &mut positions);
            outline.add(record, &positions, &mut placed);
        }
        (bounds.len() > 2).then_some(Run { lines, bounds, outline, placed })
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn span_of(&self, records: Range<usize>) -> Range<usize> {
        self.bounds[records.start]..self.bounds[records.end]
    }

    pub fn lines_of(&self, records: Range<usize>) -> &'l [Item] {
        &self.lines[self.span_of(records)]
    }

    pub fn record(&self, record: usize) -> &'l [Item] {
        self.lines_of(record..record + 1)
    }
}

pub enum Found<'l> {
    Run(Run<'l>),
    /// The next line that could start one.
    NotBefore(usize),
}

/// What marks the start of the next record.
#[derive(Clone, Copy, PartialEq)]
enum Boundary {
    Sibling,
    Gap,
    SameLabel,
    SameShape,
}

impl Boundary {
    /// The length of the record that opens `siblings`, if another follows it.
    fn length(self, siblings: &[Item]) -> Option<usize> {
        let head = siblings.first()?;
        let length = match self {
            Boundary::Sibling => head.past_children as usize,
            Boundary::Gap => top_level(siblings).skip(1).take(MAX_LINES / 8).find(|&at| siblings[at].after_gap)?,
            Boundary::SameLabel => head.to_same_label? as usize,
            Boundary::SameShape => head.to_same_shape? as usize,
        };
        (length < siblings.len()).then_some(length)
    }
}

/// The indexes of the lines that are nested under no other.
fn top_level(lines: &[Item]) -> impl Iterator<Item = usize> {
    let first = (!lines.is_empty()).then_some(0);
    std::iter::successors(first, |&at| Some(at + lines[at].past_children as usize).filter(|&next| next < lines.len()))
}

/// Where records start in `lines`, which are known to be a list of them.
pub fn starts(lines: &[Item]) -> Vec<usize> {
    let labelled: Vec<usize> = top_level(lines).filter(|&at| lines[at].label == lines[0].label).collect();
    let is_a_line_each =
        labelled.len() * 2 > top_level(lines).count() || labelled.len() == 1 && lines[0].past_children > 1;
    if is_a_line_each { top_level(lines).collect() } else { labelled }
}

/// The run of records that starts at line `at`.
pub fn find<'l>(folder: &mut Folder, lines: &'l [Item], at: usize) -> Found<'l> {
    let head = &lines[at];
    let siblings = &lines[at..lines.len().min(at + head.past_siblings as usize)];
    if !matches!(head.role, Role::Text | Role::Header) || siblings.len() <= head.past_children as usize {
        return Found::NotBefore(at + 1);
    }
    let starts_afresh =
        head.after_gap || at == 0 || lines[at - 1].depth < head.depth || lines[at - 1].role == Role::Barrier;
    let mut candidates = [
        (head.past_children > 1 || similarity(folder.items, head, &siblings[1]) > 0).then_some(Boundary::Sibling),
        starts_afresh.then_some(Boundary::Gap),
        Some(Boundary::SameLabel),
        Some(Boundary::SameShape),
    ]
    .map(|boundary| boundary.and_then(|boundary| Some((boundary.length(siblings)?, boundary))));
    candidates.sort_by_key(|candidate| candidate.map(|(length, _)| length));
    let (mut best, mut tried): (Option<Run>, _) = (None, 0);
    for (length, boundary) in candidates.into_iter().flatten() {
        // A longer record is worth a try only if the run so far fits inside it.
        if length == tried || length > MAX_LINES || best.as_ref().is_some_and(|run| run.lines.len() > length) {
            continue;
        }
        tried = length;
        if folder.effort > 0 && looks_repeated(siblings, length) {
            best = grow(folder, siblings, length, boundary).or(best);
        }
    }
    match best {
        Some(run) => {
            let start = true_start(&run, starts_afresh).or_else(|| indented_start(folder, &run));
            start.map_or(Found::Run(run), |start| Found::NotBefore(at + start))
        }
        None => Found::NotBefore(at + 1),
    }
}

/// A quick look at whether the lines after the first recur soon after `length`.
fn looks_repeated(siblings: &[Item], length: usize) -> bool {
    let (sample, next) = (&siblings[1..length.min(9)], &siblings[length + 1..siblings.len().min(length + 25)]);
    let recurring =
        sample.iter().filter(|line| next.iter().any(|other| other.label == line.label || other.shape == line.shape));
    siblings[0].shape == siblings[length].shape && siblings[0].past_children as usize == length
        || recurring.count() * 3 >= sample.len()
}

fn grow<'l>(folder: &mut Folder, siblings: &'l [Item], first_length: usize, boundary: Boundary) -> Option<Run<'l>> {
    let mut run = Run { lines: siblings, bounds: vec![0], outline: Outline::default(), placed: Vec::new() };
    let (mut positions, mut start, mut longest) = (Vec::new(), 0, first_length);
    while start < siblings.len() && run.outline.order.len() < 2 * MAX_LINES {
        let rest = &siblings[start..];
        let marked = boundary
            .length(rest)
            .filter(|&length| length <= 2 * longest + 16 || length == rest[0].past_children as usize);
        let reach = marked.unwrap_or_else(|| top_level(rest).find(|&at| at > 2 * longest + 16).unwrap_or(rest.len()));
        let reach = if boundary == Boundary::Sibling { rest[0].past_children as usize } else { reach }.min(rest.len());
        if reach > MAX_LINES || rest[0].role != siblings[0].role {
            break;
        }
        folder.effort = folder.effort.saturating_sub(reach);
        run.outline.align(folder.items, &rest[..reach], &mut positions);
        let length = if start == 0 { reach } else { own_length(rest, &positions) };
        let length = length
            + rest[length..].iter().take_while(|line| line.role == Role::Row || line.depth > rest[0].depth).count();
        positions.resize(length, None);
        let (record, positions) = (&rest[..length], &positions[..length]);
        if record.iter().any(|line| line.role == Role::Barrier)
            || start > 0 && !belongs(folder, &run, record, positions)
        {
            break;
        }
        run.outline.add(record, positions, &mut run.placed);
        (start, longest) = (start + length, longest.max(length));
        run.bounds.push(start);
    }
    run.lines = &siblings[..start];
    (run.len() > 1 && !ends_with_a_stranger(&run) && !is_several(folder, &run)).then_some(run)
}

/// The record's length without the lines after it, such as the title of the next section.
fn own_length(lines: &[Item], positions: &[Option<u32>]) -> usize {
    let reach = &lines[..positions.len()];
    let is_known = |at: usize| positions[at].is_some();
    let is_table = |at: usize| matches!(reach[at].role, Role::Header | Role::Row | Role::Table) && !reach[at].after_gap;
    let after = top_level(reach).filter(|&at| is_known(at)).last().unwrap_or(0);
    let last_known =
        top_level(reach).skip_while(|&at| at <= after).take_while(|&at| is_table(at)).last().unwrap_or(after);
    let known = reach.len().min(last_known + reach[last_known].past_children as usize);
    // A line that touches this record and stands apart from the next is this record's.
    let is_paragraph = lines.get(reach.len()).is_some_and(|next| next.after_gap);
    if is_paragraph && !reach[known..].iter().any(|line| line.after_gap) { reach.len() } else { known }
}

/// The first record is taken on trust, so check that it did not swallow what follows it.
fn ends_with_a_stranger(run: &Run) -> bool {
    let first = run.record(0);
    let is_shared = |at: usize| (run.outline.places[run.placed[at] as usize].count > 1).then_some(0);
    let shared: Vec<_> = (0..first.len()).map(is_shared).collect();
    own_length(run.lines, &shared) < first.len()
}

/// Whether the first record is really several, as when two kinds of row or record take turns.
fn is_several(folder: &Folder, run: &Run) -> bool {
    let (first, items) = (run.record(0), folder.items);
    let head = items.text(first[0].text);
    let is_like_the_head = |line: &Item| {
        let text = items.text(line.text);
        let is_row = text.layout == head.layout
            && text.words.count_ones() < 3
            && !text.bytes.contains(&b':')
            && items.atoms(line.text).len() > 2;
        line.role == Role::Text && (is_row || line.label == first[0].label && similarity(items, line, &first[0]) > 0)
    };
    let later = || top_level(first).skip(1).map(|at| &first[at]);
    let is_a_head = |line: &Item| {
        line.past_children > 1 && first[0].past_children > 1 && line.label == first[0].label && is_like_the_head(line)
    };
    let are_all_alike = later().count() > 0
        && !run.record(1)[0].after_gap
        && later().filter(|line| is_like_the_head(line)).count() * 2 > later().count();
    are_all_alike || later().any(is_a_head)
}

fn belongs(folder: &Folder, run: &Run, record: &[Item], positions: &[Option<u32>]) -> bool {
    let outline = &run.outline;
    let previous = run.record(run.len() - 1);
    let head_likeness =
        similarity(folder.items, &record[0], &run.lines[0]).max(similarity(folder.items, &record[0], &previous[0]));
    let is_like =
        |lines: &[Item], head: &Item| lines.get(1).is_some_and(|second| similarity(folder.items, second, head) > 0);
    let starts_a_line_off =
        head_likeness == 0 && (is_like(record, &run.lines[0]) || is_like(run.record(0), &record[0]));
    // An unknown line after a blank one, where records have no blank lines, is a new section's title.
    let has_title = !record[0].after_gap
        && record.iter().zip(positions).next_back().is_some_and(|(last, place)| last.after_gap && place.is_none());
    if starts_a_line_off || has_title {
        return false;
    }
    if record.len() == 1
        || head_likeness == u32::MAX && record[0].past_children as usize == record.len() && previous.len() < 3
    {
        return head_likeness > 0 && previous.len() < 4 || record.len() > 1;
    }
    // A list of like lines counts once, as its length says nothing about the kind of record.
    let kinds = |shapes: &mut dyn Iterator<Item = u64>| {
        let mut last = [0; 4];
        shapes
            .filter(|&shape| {
                !last.contains(&shape) && {
                    last = [shape, last[0], last[1], last[2]];
                    true
                }
            })
            .count()
    };
    let lines = || record.iter().zip(positions).skip(1);
    if lines().all(|(_, position)| position.is_some()) && record.len() == previous.len() {
        return true;
    }
    let shared = kinds(&mut lines().filter(|(_, position)| position.is_some()).map(|(line, _)| line.shape));
    let own = kinds(&mut lines().map(|(line, _)| line.shape));
    let places = outline.order[1..].iter().map(|&place| &outline.places[place as usize]);
    let usual = kinds(&mut places.filter(|place| place.count * 2 > run.len()).map(|place| place.line.shape));
    let head = usize::from(head_likeness > 0);
    (shared + head) * 3 >= own + usual + 2 && (head > 0 || shared > 0)
}

/// Where records really start, if the run may begin partway through one. Its values would then be
/// shown under the name of the record before.
fn true_start(run: &Run, starts_afresh: bool) -> Option<usize> {
    let first = run.record(0);
    let later = || top_level(first).skip(1);
    let last_line = later().last()?;
    let first_gap = later().find(|&at| first[at].after_gap);
    let heads_have_gaps = run.record(1)[0].after_gap;
    if heads_have_gaps && starts_afresh && first_gap.is_none() {
        return None;
    }
    // In the output's first record, lines come in their true order. One early line may be a title's.
    let early = || later().filter(|&at| first[at].label_debut < first[0].label_debut);
    if early().count() > 1 || early().any(|at| first[at].after_gap || first[at].past_children > 1) {
        return early().min_by_key(|&at| first[at].label_debut);
    }
    let last_place = run.placed[last_line];
    let only_the_last_record_lacks_it = run.outline.places[last_place as usize].count + 1 == run.len()
        && !run.placed[run.span_of(run.len() - 1..run.len())].contains(&last_place);
    first_gap.or(only_the_last_record_lacks_it.then_some(last_line)).filter(|_| !starts_afresh && !heads_have_gaps)
}

/// The same where records start with an indented line: it stands apart from the line above it, which
/// is no title, and the record before the run had one too.
fn indented_start(folder: &Folder, run: &Run) -> Option<usize> {
    let (first, items) = (run.record(0), folder.items);
    let stands_apart = |&at: &usize| {
        first[at].past_children > 1 && first[at + 1].after_gap && !items.bytes(&first[at]).ends_with(b":")
    };
    let start = top_level(first).skip(1).find(stands_apart)? + 1;
    let earlier = &items.list[..items.list.partition_point(|line| line.line < first[0].line)];
    // Unless it came alone, it was the end of a record like these.
    let mut recent = earlier.iter().rev().take(2 * first.len()).take_while(|line| line.label != first[0].label);
    recent.any(|line| line.label == first[start].label).then_some(start)
}
