//! Folds neighbouring lines that share a start or an end into `before {a; b} after`.

use std::ops::Range;

use crate::notation::syntax::atoms::is_label;
use crate::notation::syntax::{cells, list, markers, range};
use crate::tokens;

/// A list is kept short enough to take in at a glance.
const MAX_ITEMS: usize = 48;
const MAX_BYTES: usize = 400;
const MAX_NESTING: usize = 2;
/// The braces, and a little to keep plain lines where a list would save next to nothing.
const BRACES_COST: i64 = 2;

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
    for (stretch, choice) in plan(lines, indent_cost, true) {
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
    if items.iter().all(|item| list::is_word(item)) {
        out.extend_from_slice(&items.join(&b' '));
    } else {
        let mut inner = if nesting < MAX_NESTING { plan(&items, 0, false) } else { Vec::new() };
        if inner.len() < 2 {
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
fn plan(lines: &[&[u8]], indent_cost: i64, allow_bare: bool) -> Vec<(Range<usize>, Choice)> {
    let count = lines.len();
    let can_join: Vec<bool> =
        lines.iter().map(|line| line.len() < MAX_BYTES && memchr::memchr3(b'{', b'}', b';', line).is_none()).collect();
    let shared: Vec<_> = (1..count)
        .map(|at| match can_join[at - 1] && can_join[at] {
            true => (shared_start(lines[at - 1], lines[at]), shared_end(lines[at - 1], lines[at])),
            false => Default::default(),
        })
        .collect();
    let mut best = vec![Choice::default(); count + 1];
    for start in (0..count).rev() {
        best[start] = Choice { saved: best[start + 1].saved, end: start + 1, before: 0, after: 0 };
        let most = Shared { bytes: usize::MAX, cost: 0 };
        let (mut before, mut after, mut shortest, mut bytes) = (most, most, lines[start].len(), lines[start].len());
        for last in (start + 1..count.min(start + MAX_ITEMS)).take_while(|&last| can_join[start] && can_join[last]) {
            (before, after) = (before.min(shared[last - 1].0), after.min(shared[last - 1].1));
            (shortest, bytes) = (shortest.min(lines[last].len()), bytes + lines[last].len());
            let after = if before.bytes + after.bytes < shortest { after } else { Shared::default() };
            let joins = (last - start) as i64;
            let is_bare = before.bytes + after.bytes == 0;
            if is_bare && (!allow_bare || indent_cost == 0 || has_pause(lines[start]) || has_pause(lines[last]))
                || bytes - (before.bytes + after.bytes) * (last - start) > MAX_BYTES
            {
                break;
            }
            let saved = joins * (before.cost + after.cost + indent_cost) - BRACES_COST + best[last + 1].saved;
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
        let ends_word =
            (a[at] == b' ' || a[at] == b':' && is_label(&a[..at])) && a[at + 1] != b' ' && b[at + 1] != b' ';
        // In `0 {runts  5 giants; ...}` the number would seem to count both.
        let is_count =
            || a[..at].last().is_some_and(u8::is_ascii_digit) && (has_pause(&a[at..]) || has_pause(&b[at..]));
        ends_word && is_closed(&a[..at]) && !is_count()
    };
    shared(&a[..(0..same).rev().find(|&at| is_cut(at)).map_or(0, |at| at + 1)])
}

/// The whole words that both lines end with, with the space or colon before them.
fn shared_end(a: &[u8], b: &[u8]) -> Shared {
    let same = a
        .iter()
        .rev()
        .zip(b.iter().rev())
        .take_while(|(a, b)| a == b)
        .count()
        .min(a.len().min(b.len()).saturating_sub(1));
    let is_cut = |line: &[u8], length: usize| {
        let (item, end) = line.split_at(line.len() - length);
        let is_colon = end[0] == b':' && (is_label(item) || end.get(1) == Some(&b' '));
        let is_space = end[0] == b' ' && !item.ends_with(b":") && (end.starts_with(b"  ") || !has_pause(item));
        (is_space || is_colon || end.starts_with(b", ")) && !item.ends_with(b" ") && is_closed(end)
    };
    shared(&a[a.len() - (1..=same).rev().find(|&length| is_cut(a, length) && is_cut(b, length)).unwrap_or(0)..])
}

fn shared(text: &[u8]) -> Shared {
    Shared { bytes: text.len(), cost: tokens::estimate(text) as i64 }
}

/// Whether `text` is several phrases.
fn has_pause(text: &[u8]) -> bool {
    text.windows(2).any(|pair| matches!(pair, b", " | b"  "))
}

/// Whether `text` neither starts nor ends inside brackets or quotes.
fn is_closed(text: &[u8]) -> bool {
    let round: isize = memchr::memchr2_iter(b'(', b')', text).map(|at| if text[at] == b'(' { 1 } else { -1 }).sum();
    round == 0 && markers::bracket_balance(text) == 0 && !list::ends_in_quotes(text)
}
