//! Finds runs of like records among sibling lines.
//!
//! A record starts at the first kind of line that recurs, if the lines between its occurrences are alike too:
//!
//! ```text
//! Device ID: sw2        <- starts a record
//! Holdtime: 164
//! Device ID: sw3        <- starts the next
//! Holdtime: 121
//! Total entries: 2      <- after a blank line, it is in no record
//! ```

use std::ops::Range;

use foldhash::HashMap;

use super::liken;
use crate::model::{Document, Kind, Line, Role, level};
use crate::text::shape::{ADDRESS, EVENT, NUMBERED, SUBJECT};
use crate::text::{has_digit, scan};

/// How deep records may nest with no indentation to show it. Each takes one of the levels in a step.
const MAX_NESTING: usize = 3;
/// How many of a record's lines are compared with the next record's.
const COMPARED_LINES: usize = 32;
/// How many lines that never recur, such as a bare name, may open a record.
const MAX_NAME_LINES: usize = 3;
/// Fewer like lines with nothing under them are a coincidence, unless they start with names.
const MIN_LIKE_LINES: usize = 3;
/// The last record ends before this many lines in a row that no other record has.
const MAX_UNKNOWN_LINES: usize = 6;

/// As in `Mon Mar 9 10:15:02 UTC 2026`.
const MAX_TIME_WORDS: usize = 6;

const NONE: usize = usize::MAX;

/// Gives roles and levels to `siblings`, which are the children of one node.
pub fn find(document: &mut Document, siblings: &[usize], is_outermost: bool) {
    find_nested(document, siblings, is_outermost, 0);
}

fn find_nested(document: &mut Document, siblings: &[usize], is_outermost: bool, nesting: usize) {
    let mut list = List::new(document, siblings);
    if liken::siblings(document, siblings, &|place| list.recurs(place)) {
        list = List::new(document, siblings);
    }
    let (mut at, mut floor) = (0, 0);
    while at < siblings.len() {
        let Some(records) = list.run_from(document, at, floor, nesting < MAX_NESTING) else {
            if is_lone_record(document, siblings[at], is_outermost) {
                document.lines[siblings[at]].role = Role::Record;
            }
            at += 1;
            continue;
        };
        let (shape, role) = (document.lines[siblings[at]].shape, list.role(document, &records));
        for record in &records {
            let head = &mut document.lines[siblings[record.start]];
            (head.role, head.shape) = (role, shape);
            if record.len() > 1 {
                put_under_first(document, &siblings[record.clone()]);
                find_nested(document, &siblings[record.start + 1..record.end], false, nesting + 1);
            }
        }
        at = records.last().map_or(at + 1, |last| last.end);
        floor = at;
    }
}

/// Puts the other `nodes` under the first, though they are indented no further.
pub fn put_under_first(document: &mut Document, nodes: &[usize]) {
    let head = document.lines[nodes[0]].level;
    let next_step = (head / level::STEP + 1).saturating_mul(level::STEP);
    for &node in &nodes[1..] {
        // A first line that is indented past the rest is still above them.
        let lift = head.saturating_sub(document.lines[node].level) + 1;
        let end = document.end(node);
        for line in document.lines[node..end].iter_mut().filter(|line| lift > 1 || line.level < next_step) {
            line.level = line.level.saturating_add(lift);
        }
    }
}

/// Whether a node with no like sibling is a record all the same.
fn is_lone_record(document: &Document, at: usize, is_outermost: bool) -> bool {
    let (line, has_children) = (&document.lines[at], document.end(at) > at + 1);
    match line.kind {
        // A time by itself is when the command ran.
        Kind::Text if line.shape == EVENT && !has_children => {
            is_outermost && scan::words(document.text(line)).nth(MAX_TIME_WORDS).is_some()
        }
        Kind::Text if line.shape <= NUMBERED => is_outermost || has_children,
        Kind::Text => is_outermost && document.end(at) > at + 2 && starts_with_name(document.text(line)),
        _ => false,
    }
}

fn starts_with_name(text: &[u8]) -> bool {
    scan::words(text).take(2).any(has_digit)
}

/// Places here are indexes into `siblings`.
struct List<'a> {
    siblings: &'a [usize],
    /// The nearest later and earlier places with the same shape, or `NONE`.
    next_like: Vec<usize>,
    previous_like: Vec<usize>,
}

impl<'a> List<'a> {
    fn new(document: &Document, siblings: &'a [usize]) -> List<'a> {
        let mut list =
            List { siblings, next_like: vec![NONE; siblings.len()], previous_like: vec![NONE; siblings.len()] };
        let shape = |place: usize| document.lines[siblings[place]].shape;
        let mut last_seen = HashMap::default();
        for place in (0..siblings.len()).filter(|&place| shape(place) != 0) {
            let previous = match siblings.len() {
                ..=COMPARED_LINES => (0..place).rfind(|&earlier| shape(earlier) == shape(place)),
                _ => last_seen.insert(shape(place), place),
            };
            if let Some(previous) = previous {
                (list.next_like[previous], list.previous_like[place]) = (place, previous);
            }
        }
        list
    }

    fn line<'d>(&self, document: &'d Document, place: usize) -> &'d Line {
        &document.lines[self.siblings[place]]
    }

    fn recurs(&self, place: usize) -> bool {
        self.next_like[place] != NONE || self.previous_like[place] != NONE
    }

    /// The records of the run that the line at `first` starts, or is the first recurring line of. No record
    /// starts before `floor`. Unless `may_nest`, each is one node.
    fn run_from(&self, document: &Document, first: usize, floor: usize, may_nest: bool) -> Option<Vec<Range<usize>>> {
        let line = self.line(document, first);
        let is_sure = line.shape == SUBJECT && may_nest;
        if line.kind != Kind::Text || self.next_like[first] == NONE && !is_sure {
            return None;
        }
        let mut starts = vec![first];
        let mut last = first;
        let starts_paragraph = |place: usize| place == 0 || self.line(document, place).after_gap;
        let mut next = self.next_like[first];
        for _ in 0..self.siblings.len() {
            if next == NONE {
                break;
            }
            let is_set_off = starts_paragraph(last) && starts_paragraph(next);
            if next == last + 1 || is_sure || may_nest && self.are_alike(&starts, next, is_set_off) {
                starts.push(next);
                last = next;
            } else if !(may_nest && starts_paragraph(last) && !is_set_off && next == self.next_like[last]) {
                // Where blank lines part the records, one like line within a record is passed over.
                break;
            }
            next = self.next_like[next];
        }
        let is_flat = starts.windows(2).any(|pair| pair[1] > pair[0] + 1);
        if starts.len() == 1 && !is_sure || is_flat && !is_sure && self.ends_paragraphs(document, &starts) {
            return None;
        }
        if is_flat && self.follow_their_names(document, &starts) {
            return self.run_from(document, starts[1] - 1, floor, may_nest);
        }
        let end = if is_flat || is_sure { self.last_end(document, first, last) } else { last + 1 };
        let shift = if is_flat && !is_sure { self.name_lines(document, &starts, floor) } else { 0 };
        let ends = starts[1..].iter().map(|start| start - shift).chain([end]);
        let mut records: Vec<_> =
            starts.iter().map(|start| start - shift).zip(ends).map(|(start, end)| start..end).collect();
        // A prompt or a device's error is in no record.
        for record in records.iter_mut().filter(|record| record.len() > 1) {
            let is_foreign = |place: &usize| self.line(document, *place).level < level::BODY;
            record.end = record.clone().find(is_foreign).unwrap_or(record.end);
        }
        Some(records)
    }

    /// Whether the lines from the last of `starts` up to `next` are like those of the record before or after.
    fn are_alike(&self, starts: &[usize], next: usize, is_set_off: bool) -> bool {
        let start = starts[starts.len() - 1];
        let next_end = self.next_like[next].min(next + 4 * (next - start));
        let previous = starts.iter().rev().nth(1).copied().unwrap_or(start);
        let compared = start + 1..next.min(start + 1 + COMPARED_LINES);
        let is_in_next = |mut place: usize| {
            // A kind of line may come several times in one record.
            for _ in 0..COMPARED_LINES {
                place = self.next_like[place];
                if place > next {
                    break;
                }
            }
            (next..next_end).contains(&place)
        };
        let is_shared = |place: &usize| is_in_next(*place) || (previous..start).contains(&self.previous_like[*place]);
        let shared = compared.clone().filter(is_shared).count();
        // A record may be short of lines, as a port that is down is.
        let fewest = compared.len().min(next_end.min(self.siblings.len()) - next - 1).max(1);
        // Blank lines before both are evidence too.
        is_set_off && shared * 4 >= fewest || shared * 2 >= fewest && (shared * 4 >= compared.len() || starts.len() > 1)
    }

    /// Whether the would-be first lines are really last ones, each before a blank line.
    fn ends_paragraphs(&self, document: &Document, starts: &[usize]) -> bool {
        let has_gap = |place: usize| place < self.siblings.len() && self.line(document, place).after_gap;
        let is_last = |start: &&usize| !has_gap(**start) && has_gap(**start + 1);
        starts.len() > 2 && starts[1..].iter().filter(is_last).count() * 2 > starts.len()
    }

    /// Whether the would-be first lines are all the same, and a heading such as `Vlan 10:` opens a paragraph right
    /// above each but the first. That first block is then a preamble.
    fn follow_their_names(&self, document: &Document, starts: &[usize]) -> bool {
        let [_, second, third, ..] = *starts else { return false };
        let text = |place: usize| document.words(self.line(document, place));
        let (heading, next) = (self.line(document, second - 1), self.line(document, third - 1));
        let are_headings = heading.after_gap
            && next.after_gap
            && heading.kind == Kind::Text
            && self.next_like[second - 1] == third - 1;
        are_headings && second - 1 > starts[0] && text(second) == text(third) && text(second - 1) != text(third - 1)
    }

    /// The end of the run's last record, which starts at `last`.
    fn last_end(&self, document: &Document, first: usize, last: usize) -> usize {
        let bound = self.next_like[last].min(self.siblings.len());
        let mut end = last + 1;
        for place in last + 1..bound {
            let line = self.line(document, place);
            let is_known = (first..end).contains(&self.previous_like[place]);
            if place - end > MAX_UNKNOWN_LINES || line.kind == Kind::Exact {
                break;
            }
            if is_known || place == end && !line.after_gap {
                end = place + 1;
            }
        }
        end
    }

    /// How many lines that never recur stand before each of `starts`, and so open its record.
    fn name_lines(&self, document: &Document, starts: &[usize], floor: usize) -> usize {
        let is_name = |place: usize| {
            let at = self.siblings[place];
            !self.recurs(place) && document.lines[at].kind == Kind::Text && document.end(at) == at + 1
        };
        let has_names = |count: usize| {
            starts[0] >= floor + count && starts.iter().all(|&start| (start - count..start).all(is_name))
        };
        let follows_gap = |count: usize| {
            let later = starts[1..].iter().filter(|&&start| self.line(document, start - count).after_gap);
            later.count() * 2 >= starts.len()
        };
        let by_gaps = (0..=MAX_NAME_LINES).find(|&count| has_names(count) && follows_gap(count));
        by_gaps.unwrap_or_else(|| usize::from(has_names(1)))
    }

    /// Two like blocks with no names, such as `RX` and `TX`, are sections of one record.
    fn role(&self, document: &Document, records: &[Range<usize>]) -> Role {
        let (at, line) = (self.siblings[records[0].start], self.line(document, records[0].start));
        let text = document.text(line);
        let is_block = records[0].len() > 1 || document.end(at) > at + 1;
        let has_value = has_digit(text) || text.trim_ascii_end().iter().rev().skip(1).any(|byte| b":=".contains(byte));
        let is_record = match records.len() {
            _ if (ADDRESS..=NUMBERED).contains(&line.shape) => true,
            MIN_LIKE_LINES.. => is_block || has_digit(text),
            _ if is_block => has_value,
            _ => self.siblings.len() <= MIN_LIKE_LINES && starts_with_name(text) && !text[0].is_ascii_digit(),
        };
        if is_record { Role::Record } else { Role::Line }
    }
}
