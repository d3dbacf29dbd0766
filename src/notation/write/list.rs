//! Folds neighbouring lines that share a start or an end into `before {a; b} after`.

use std::ops::Range;

use crate::notation::syntax::atoms::{is_closed, is_label};
use crate::notation::syntax::{cells, list, markers, range};
use crate::scan::{self, any, count_pairs, digits, has_pair, one_of};
use crate::tokens;

/// A list is kept short enough to take in at a glance.
const MAX_ITEMS: usize = 48;
const MAX_BYTES: usize = 400;
const MAX_ITEM_BYTES: usize = 72;
const MAX_NESTING: usize = 2;
/// The braces, and a little to keep plain lines where a list would save next to nothing.
const BRACES_COST: i64 = 1;

/// Bytes that two lines share at one end, and their cost.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Shared {
    bytes: usize,
    cost: i64,
}

#[derive(Clone, Copy, Default)]
struct Choice {
    saved: i64,
    end: usize,
    before: usize,
    after: usize,
}

/// Calls `start_line` with the index of each output line's first input line, then appends the line
/// to the buffer that it returns. `indent_cost` is what each line's indentation costs.
pub fn write<P>(
    lines: &[&[u8]],
    indent_cost: i64,
    page: &mut P,
    mut start_line: impl FnMut(&mut P, usize) -> &mut Vec<u8>,
) {
    let mut at = 0;
    while at < lines.len() {
        let copies =
            |at: usize| lines[at..].iter().take(range::MAX_ROWS).take_while(|line| **line == lines[at]).count();
        let is_worth_a_count = |at: usize| {
            copies(at) > 1 && (copies(at) - 1) * (tokens::estimate(lines[at]) + 1) > 3 && lines[at].len() < MAX_BYTES
        };
        let distinct = (at..lines.len()).take_while(|&at| !is_worth_a_count(at)).count();
        write_distinct(&lines[at..at + distinct], indent_cost, page, |page, index| start_line(page, at + index));
        at += distinct;
        if at < lines.len() {
            let out = start_line(page, at);
            out.extend_from_slice(lines[at]);
            markers::write_repeats(copies(at), out);
            out.push(b'\n');
            at += copies(at);
        }
    }
}

/// The same, with no `[x3]` counts.
pub fn write_distinct<P>(
    lines: &[&[u8]],
    indent_cost: i64,
    page: &mut P,
    mut start_line: impl FnMut(&mut P, usize) -> &mut Vec<u8>,
) {
    for (stretch, choice) in plan(lines, indent_cost) {
        let out = start_line(page, stretch.start);
        write_stretch(&lines[stretch], choice, 1, out);
        out.push(b'\n');
    }
}

fn write_stretch(lines: &[&[u8]], choice: Choice, nesting: usize, out: &mut Vec<u8>) {
    let first = lines[0];
    if lines.len() == 1 {
        return out.extend_from_slice(first);
    }
    let items: Vec<&[u8]> = lines.iter().map(|line| &line[choice.before..line.len() - choice.after]).collect();
    out.extend_from_slice(&first[..choice.before]);
    out.push(b'{');
    // `{Name Version}: None` would read as one label.
    let reads_as_one = choice.before == 0 && !first[first.len() - choice.after..].starts_with(b" ") && items.len() < 4;
    if items.iter().all(|item| list::is_word(item)) && !reads_as_one {
        out.extend_from_slice(&items.join(&b' '));
    } else {
        let mut inner =
            if nesting < MAX_NESTING && choice.before + choice.after > 0 { plan(&items, 0) } else { Vec::new() };
        if inner.len() < 2
            || inner
                .iter()
                .any(|(stretch, inner)| stretch.len() > 1 && inner.after > 0 && items[stretch.start].contains(&b':'))
        {
            inner = (0..items.len()).map(|index| (index..index + 1, Choice::default())).collect();
        }
        for (stretch, choice) in inner {
            if stretch.start > 0 {
                cells::write_item_break(items[stretch.start], out);
            }
            write_stretch(&items[stretch], choice, nesting + 1, out);
        }
    }
    out.push(b'}');
    out.extend_from_slice(&first[first.len() - choice.after..]);
}

/// The cheapest way to cut `lines` into lists and single lines.
fn plan(lines: &[&[u8]], indent_cost: i64) -> Vec<(Range<usize>, Choice)> {
    let count = lines.len();
    let facts: Vec<Facts> = lines.iter().map(|line| Facts::of(line)).collect();
    let shared = |at: usize| match facts[at - 1].can_join && facts[at].can_join {
        true => (shared_start(lines[at - 1], lines[at]), shared_end(lines[at - 1], lines[at])),
        false => Default::default(),
    };
    let shared: Vec<_> = (1..count).map(shared).collect();
    let mut best = vec![Choice::default(); count + 1];
    for start in (0..count).rev() {
        best[start] = Choice { saved: best[start + 1].saved, end: start + 1, before: 0, after: 0 };
        let most = Shared { bytes: usize::MAX, cost: 0 };
        let (mut before, mut after, mut all) = (most, most, facts[start]);
        for last in start + 1..count.min(start + MAX_ITEMS) {
            (before, after, all) =
                (before.min(shared[last - 1].0), after.min(shared[last - 1].1), all.and(facts[last]));
            let after = if before.bytes + after.bytes < all.shortest { after } else { Shared::default() };
            let (joins, outside) = (last - start, before.bytes + after.bytes);
            // The text outside the braces must plainly apply to the whole of each item.
            let is_compound = |line: &[u8]| is_compound(&line[before.bytes..line.len() - after.bytes]);
            if !all.can_join
                || all.bytes - outside * joins > MAX_BYTES
                || all.longest - outside > MAX_ITEM_BYTES
                || all.is_compound && (is_compound(lines[start]) || is_compound(lines[last]) || outside == 0)
                || outside == 0 && indent_cost == 0
            {
                break;
            }
            let braces = BRACES_COST
                + i64::from(after.bytes > 0 && !lines[start][lines[start].len() - after.bytes..].starts_with(b":"));
            let words = i64::from(
                all.most_spaces
                    == count_spaces(&lines[start][..before.bytes])
                        + count_spaces(&lines[start][lines[start].len() - after.bytes..])
                    && lines[start][before.bytes].is_ascii_alphabetic()
                    && outside > 0,
            );
            let saved = joins as i64 * (before.cost + after.cost + indent_cost + words) - braces + best[last + 1].saved;
            if saved > best[start].saved {
                best[start] = Choice { saved, end: last + 1, before: before.bytes, after: after.bytes };
            }
        }
    }
    let starts =
        std::iter::successors((count > 0).then_some(0), |&start| Some(best[start].end).filter(|&next| next < count));
    let stretches = starts.map(|start| (start..best[start].end, best[start]));
    stretches.flat_map(|(stretch, choice)| checked(lines, stretch, choice)).collect()
}

/// What bears on making a list of one line, or of several.
#[derive(Clone, Copy)]
struct Facts {
    can_join: bool,
    is_compound: bool,
    bytes: usize,
    shortest: usize,
    longest: usize,
    most_spaces: usize,
}

impl Facts {
    fn of(line: &[u8]) -> Facts {
        let can_join = line.len() < MAX_BYTES && !any(line, one_of(b"{};"));
        let bytes = line.len();
        Facts {
            can_join,
            is_compound: is_compound(line),
            bytes,
            shortest: bytes,
            longest: bytes,
            most_spaces: count_spaces(line),
        }
    }

    fn and(self, other: Facts) -> Facts {
        Facts {
            can_join: self.can_join && other.can_join,
            is_compound: self.is_compound || other.is_compound,
            bytes: self.bytes + other.bytes,
            shortest: self.shortest.min(other.shortest),
            longest: self.longest.max(other.longest),
            most_spaces: self.most_spaces.max(other.most_spaces),
        }
    }
}

fn count_spaces(text: &[u8]) -> usize {
    scan::count(text, one_of(b" "))
}

/// The stretch as one list, or as single lines if an item would start or end with a space.
fn checked(lines: &[&[u8]], stretch: Range<usize>, choice: Choice) -> impl Iterator<Item = (Range<usize>, Choice)> {
    let is_tidy = |line: &&[u8]| line[choice.before] != b' ' && line[line.len() - choice.after - 1] != b' ';
    let step = if stretch.len() > 1 && lines[stretch.clone()].iter().all(is_tidy) { stretch.len() } else { 1 };
    stretch.step_by(step).map(move |start| (start..start + step, choice))
}

/// The whole words that both lines start with, with the space or colon after them.
fn shared_start(a: &[u8], b: &[u8]) -> Shared {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count().min(a.len().min(b.len()).saturating_sub(1));
    let is_cut = |at: usize| {
        let is_break = a[at] == b' ' || a[at] == b':' && is_label(&a[..at]);
        is_break && a[at + 1] != b' ' && b[at + 1] != b' ' && is_closed(&a[..at])
    };
    shared(&a[..(0..same).rev().find(|&at| is_cut(at)).map_or(0, |at| at + 1)])
}

/// The whole words that both lines end with, with the space or colon before them.
fn shared_end(a: &[u8], b: &[u8]) -> Shared {
    let same = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let is_cut = |line: &[u8], length: usize| {
        let (item, end) = line.split_at(line.len() - length);
        let is_colon = end[0] == b':' && (is_label(item) || end.get(1) == Some(&b' '));
        // Numbers in a row are told apart only by their order, so they stay together.
        let parts_numbers = item.last().is_some_and(u8::is_ascii_digit)
            && end.get(1).is_some_and(u8::is_ascii_digit)
            && item.contains(&b' ');
        let is_space = end[0] == b' ' && !parts_numbers && !item.ends_with(b":") && !item.ends_with(b"=");
        (is_space || is_colon || end.starts_with(b", ")) && !item.ends_with(b" ") && is_closed(end)
    };
    let mut lengths = (1..=same.min(a.len().min(b.len()).saturating_sub(1))).rev();
    shared(&a[a.len() - lengths.find(|&length| is_cut(a, length) && is_cut(b, length)).unwrap_or(0)..])
}

fn shared(text: &[u8]) -> Shared {
    Shared { bytes: text.len(), cost: tokens::estimate(text) as i64 }
}

/// Whether `text` is several phrases, or a row of values. Either needs a line of its own.
fn is_compound(text: &[u8]) -> bool {
    has_pair(text, one_of(b", "), one_of(b" ")) || count_pairs(text, one_of(b" "), digits) > 2
}
