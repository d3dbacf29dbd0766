//! Gives one shape to sibling lines that play one part, though their first words differ.

use foldhash::HashMap;

use crate::model::{Document, Kind};
use crate::text::class::Class;
use crate::text::scan::{self, one_of};
use crate::text::shape::NUMBERED;
use crate::text::{has_digit, hash};

/// Fewer like lines in a row are a coincidence.
const MIN_LINES: usize = 3;
/// `RPD release 4.1 built by ci` names a thing, but `Beacon is turned off` is a setting.
const MIN_SENTENCE_WORDS: usize = 6;

/// Returns whether any shape changed. `recurs` tells whether the sibling at a place has a like one already.
pub fn siblings(document: &mut Document, siblings: &[usize], recurs: &dyn Fn(usize) -> bool) -> bool {
    if siblings.len() < 2
        || (0..siblings.len()).all(recurs)
            && siblings.len() > MIN_LINES * MIN_LINES
            && document.lines[siblings[0]].shape <= NUMBERED
    {
        return false;
    }
    by_children(document, siblings, recurs) | by_layout(document, siblings)
}

/// Headings that are only names, such as `lan` and `wan`, are alike if the lines under them are.
fn by_children(document: &mut Document, siblings: &[usize], recurs: &dyn Fn(usize) -> bool) -> bool {
    let is_heading = |at: usize| document.lines[at].kind == Kind::Text && document.end(at) > at + 1;
    let is_bare = |place: &usize| {
        is_heading(siblings[*place]) && !recurs(*place) && document.lines[siblings[*place]].shape > NUMBERED
    };
    let bare: Vec<usize> = (0..siblings.len()).filter(is_bare).map(|place| siblings[place]).collect();
    if bare.is_empty() {
        return false;
    }
    // A heading is known by the first line under it, or by its last two, since a first line is often optional.
    let marks = |at: usize| {
        let (first, last) = (document.lines[at + 1].shape, document.end(at) - 1);
        [u64::from(first), hash((document.lines[last].shape, document.lines[last - 1].shape))]
    };
    let mut shapes = HashMap::default();
    let recurring = (0..siblings.len()).filter(|&place| recurs(place)).map(|place| siblings[place]);
    for at in recurring.filter(|&at| is_heading(at) && document.lines[at].shape > NUMBERED) {
        for mark in marks(at) {
            shapes.entry(mark).or_insert(document.lines[at].shape);
        }
    }
    let mut changes = Vec::new();
    for at in bare {
        let shape = marks(at).iter().find_map(|mark| shapes.get(mark).copied()).unwrap_or(document.lines[at].shape);
        for mark in marks(at) {
            shapes.entry(mark).or_insert(shape);
        }
        changes.push((at, shape));
    }
    let has_changed = changes.iter().any(|&(at, shape)| document.lines[at].shape != shape);
    for (at, shape) in changes {
        document.lines[at].shape = shape;
    }
    has_changed
}

/// Lines in a row are alike if they are columns with no header, as in a listing of files, or say the same
/// after their first words.
fn by_layout(document: &mut Document, siblings: &[usize]) -> bool {
    let layouts: Vec<Option<u64>> = siblings.iter().map(|&at| layout(document, at)).collect();
    let (mut start, mut has_changed) = (0, false);
    for run in layouts.chunk_by(|a, b| a == b) {
        if run[0].is_some() && run.len() >= MIN_LINES {
            let shape = document.lines[siblings[start]].shape;
            for &at in &siblings[start..start + run.len()] {
                has_changed |= std::mem::replace(&mut document.lines[at].shape, shape) != shape;
            }
        }
        start += run.len();
    }
    has_changed
}

fn layout(document: &Document, at: usize) -> Option<u64> {
    let line = Some(&document.lines[at]).filter(|line| line.kind == Kind::Text && line.shape > NUMBERED)?;
    let text = Some(document.text(line))
        .filter(|text| has_digit(text) && !scan::has_pair(text, one_of(b":=,"), one_of(b" ")))?;
    let mut words = scan::word_spans(text);
    let [first, second, third] = [words.next()?, words.next()?, words.next()?];
    let is_plain = |word: &[u8]| Class::of(word) == Class::Plain;
    // `0 runts  0 giants` is counts, though it has columns.
    if second.start == first.end + 1
        && Class::of(first.of(text)) == Class::Number
        && is_plain(second.of(text))
        && second.of(text)[0].is_ascii_alphabetic()
    {
        return None;
    }
    let gaps = scan::word_spans(text)
        .zip(scan::word_spans(text).skip(1))
        .filter(|(left, right)| right.start > left.end + 1)
        .count();
    if gaps > 1 || !scan::words(text).any(is_plain) {
        return Some(0);
    }
    (words.count() + 3 >= MIN_SENTENCE_WORDS && is_plain(second.of(text))).then(|| hash(second.to(third).of(text)))
}
