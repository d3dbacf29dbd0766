//! A group's common text: how slots are filled, and which part of it a stated phrase replaces.
//!
//! A record's items come in the template's order, so every search starts at a cursor. The writer
//! runs these same searches, and adds context until each lands where it should.

use std::ops::Range;

use super::atoms::{self, Atom, Phrase, Split, sits_tight};
use crate::text::Span;

/// The most lines in one record.
pub const MAX_LINES: usize = 2048;

/// The likeness of two phrases that differ only in their values.
const SAME_SHAPE: usize = 1 << 16;

pub struct Line {
    /// Relative to the record's first line.
    pub depth: u16,
    pub text: Vec<u8>,
    /// A blank line stands above it, to end a table.
    pub fenced: bool,
    pub phrases: Range<usize>,
    atoms: Vec<Atom>,
}

pub struct Part {
    pub line: usize,
    pub phrase: Phrase,
    pub shape: u64,
    /// Where each slot stands in the phrase, and its index from zero.
    slots: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Template {
    pub lines: Vec<Line>,
    pub parts: Vec<Part>,
}

/// How far a record's items have got: the last line that one touched, and the next phrase.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub line: usize,
    pub part: usize,
}

impl Template {
    pub fn push(&mut self, depth: u16, text: Vec<u8>, fenced: bool) {
        let mut split = Split::default();
        split.read(&text);
        let (line, first) = (self.lines.len(), self.parts.len());
        let shape = |phrase: &Phrase| atoms::shape(&split.atoms[phrase.atoms.range()]);
        self.parts.extend(split.phrases.iter().map(|phrase| Part {
            line,
            shape: shape(phrase),
            phrase: phrase.clone(),
            slots: slots(&text[phrase.span.range()]).collect(),
        }));
        self.lines.push(Line { depth, text, fenced, phrases: first..self.parts.len(), atoms: split.atoms });
    }

    pub fn part_text(&self, part: usize) -> &[u8] {
        let Part { line, phrase, .. } = &self.parts[part];
        &self.lines[*line].text[phrase.span.range()]
    }

    pub fn part_atoms(&self, part: usize) -> &[Atom] {
        let Part { line, phrase, .. } = &self.parts[part];
        &self.lines[*line].atoms[phrase.atoms.range()]
    }

    /// The punctuation between phrase `part` and the next on its line.
    pub fn after_part(&self, part: usize) -> &[u8] {
        let Part { line, phrase, .. } = &self.parts[part];
        let next = self.parts.get(part + 1).filter(|next| next.line == *line);
        next.map_or(b"", |next| {
            &self.lines[*line].text[Span { start: phrase.span.end, end: next.phrase.span.start }.range()]
        })
    }

    /// Appends line `line` with its slots filled, and with `stated` in place of any phrase that it gives.
    pub fn fill_line<'s>(
        &self,
        line: usize,
        values: &[impl AsRef<[u8]>],
        stated: impl Fn(usize) -> Option<&'s [u8]>,
        out: &mut Vec<u8>,
    ) {
        for part in self.lines[line].phrases.clone() {
            match stated(part) {
                Some(phrase) => out.extend_from_slice(phrase),
                None => self.fill_part(part, values, out),
            }
            out.extend_from_slice(self.after_part(part));
        }
    }

    /// Appends phrase `part` with its slots filled.
    pub fn fill_part(&self, part: usize, values: &[impl AsRef<[u8]>], out: &mut Vec<u8>) {
        let (text, start, mut copied) = (self.part_text(part), out.len(), 0);
        for &(at, slot) in &self.parts[part].slots {
            out.extend_from_slice(&text[copied..at]);
            copied = at + 2;
            push_value(values.get(slot).map_or(b"", AsRef::as_ref), &text[copied..], start, out);
        }
        out.extend_from_slice(&text[copied..]);
    }

    pub fn past_part(&self, part: usize) -> Cursor {
        Cursor { line: self.parts[part].line, part: part + 1 }
    }

    pub fn past_line(&self, line: usize) -> Cursor {
        Cursor { line, part: self.lines[line].phrases.end }
    }

    /// The lines that no item has touched or passed.
    fn lines_ahead(&self, cursor: Cursor) -> Range<usize> {
        cursor.line + usize::from(cursor.part > 0)..self.lines.len()
    }

    /// The last line nested under `line`, or `line` itself.
    pub fn last_under(&self, line: usize) -> usize {
        line + self.lines[line + 1..].iter().take_while(|below| below.depth > self.lines[line].depth).count()
    }

    /// How like phrase `part` is to the phrase with `atoms`; 0 if they share no word at either end.
    pub fn likeness(&self, part: usize, atoms: &[Atom], shape: u64) -> usize {
        let own = self.part_atoms(part);
        if self.parts[part].shape == shape && own.iter().any(|atom| !atom.is_value) {
            return SAME_SHAPE + own.iter().zip(atoms).filter(|(a, b)| a.is_value && a.hash == b.hash).count();
        }
        let alike = |(a, b): &(&Atom, &Atom)| a.shape() == b.shape();
        let leading = own.iter().zip(atoms).take_while(alike).filter(|(a, _)| !a.is_value).count();
        let trailing = own.iter().rev().zip(atoms.iter().rev()).take_while(alike).filter(|(a, _)| !a.is_value).count();
        2 * leading + trailing
    }

    /// The phrase ahead that a stated phrase replaces.
    pub fn find_part(&self, cursor: Cursor, atoms: &[Atom]) -> Option<usize> {
        let (ahead, shape) = (cursor.part..self.parts.len(), atoms::shape(atoms));
        let likeness = |part| self.likeness(part, atoms, shape);
        let same_shape = first_best(ahead.clone().filter(|&part| self.parts[part].shape == shape), likeness);
        same_shape.or_else(|| first_best(ahead, likeness))
    }

    /// How many words and values line `line` shares with a stated line; 0 if it shares no word.
    pub fn line_likeness(&self, line: usize, atoms: &[Atom]) -> usize {
        const COMPARED: usize = 32;
        let own = self.lines[line].atoms.iter().take(COMPARED);
        let shared = own.filter(|own| atoms.iter().take(COMPARED).any(|atom| atom.hash == own.hash));
        let (values, words) =
            shared.fold(
                (0, 0),
                |(values, words), atom| if atom.is_value { (values + 1, words) } else { (values, words + 1) },
            );
        if words == 0 { 0 } else { 4 * words + values }
    }

    /// The line ahead that a stated line of several phrases replaces.
    pub fn find_like_line(&self, cursor: Cursor, atoms: &[Atom]) -> Option<usize> {
        first_best(self.lines_ahead(cursor), |line| self.line_likeness(line, atoms))
    }

    /// The first line ahead that `name` names.
    pub fn find_named_line(&self, cursor: Cursor, name: &[u8]) -> Option<usize> {
        self.lines_ahead(cursor).find(|&line| self.is_named(line, name))
    }

    /// A line's name is its first words.
    pub fn is_named(&self, line: usize, name: &[u8]) -> bool {
        let rest = self.lines[line].text.strip_prefix(name);
        rest.is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_alphanumeric))
    }

    /// The depth of a line that a record adds after `line`, unless it says otherwise.
    pub fn added_depth(&self, line: usize) -> u16 {
        self.lines[line].depth.max(self.lines.get(line + 1).map_or(u16::from(line == 0), |next| next.depth))
    }
}

fn first_best(candidates: impl Iterator<Item = usize>, score: impl Fn(usize) -> usize) -> Option<usize> {
    let scored = candidates.map(|candidate| (score(candidate), candidate)).filter(|&(score, _)| score > 0);
    scored.min_by_key(|&(score, _)| std::cmp::Reverse(score)).map(|(_, candidate)| candidate)
}

/// Where each `$1` to `$9` stands in `text`, and its index from zero.
pub fn slots(text: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    memchr::memchr_iter(b'$', text).filter_map(|at| match text.get(at + 1) {
        Some(digit @ b'1'..=b'9') => Some((at, usize::from(digit - b'1'))),
        _ => None,
    })
}

/// Appends `value` to the line that starts at `start`, spaced as it would have been squeezed.
#[inline]
pub fn push_value(value: &[u8], after: &[u8], start: usize, out: &mut Vec<u8>) {
    if let Some(before) = out[start..].strip_suffix(b" ")
        && (sits_tight(before, value) || value.is_empty() && matches!(after.first(), None | Some(b' ' | b',')))
    {
        out.pop();
    }
    out.extend_from_slice(value);
}
