//! The values in which two paired lines differ.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

use super::nature::{self, Nature};
use super::noise::{self, Verdict};
use super::pairing::{NEW, OLD};
use super::sequence::common;
use super::side::{Piece, Side};
use super::tree;
use crate::model::{Kind, Type, ValueKind};
use crate::text::{has_digit, scan};

/// The most names of ignored fields that are kept.
const MAX_IGNORED_NAMES: usize = 32;
/// How far above a row the line is looked for that shows whether its columns stayed in place.
const MAX_ALIGNED_LINES: usize = 64;

/// One value that changed.
#[derive(Clone, Debug)]
pub struct Edit<'c> {
    pub label: &'c [u8],
    pub kind: Option<ValueKind>,
    pub old: Cow<'c, [u8]>,
    pub new: Cow<'c, [u8]>,
    /// Where the new value is in its line, if that is text.
    pub range: Range<usize>,
    pub verdict: Verdict,
}

impl<'c> Edit<'c> {
    pub fn of(label: &'c [u8], old: impl Into<Cow<'c, [u8]>>, new: impl Into<Cow<'c, [u8]>>) -> Edit<'c> {
        Edit { label, kind: None, old: old.into(), new: new.into(), range: 0..0, verdict: Verdict::Change }
    }
}

pub enum Comparison<'c> {
    Same,
    Edited(Vec<Edit<'c>>),
    /// The lines are best shown whole: configuration, or a value that changed its column.
    Rewritten,
}

/// The differences that were noise.
#[derive(Default)]
pub struct Ignored {
    pub names: Vec<String>,
    pub has_more_names: bool,
    pub fresh_ciphers: usize,
}

impl Ignored {
    pub fn note(&mut self, name: &[u8]) {
        if !self.names.iter().any(|known| known.as_bytes() == name) {
            let name = name.to_str_lossy().replace(char::is_control, " ");
            self.has_more_names |= self.names.len() == MAX_IGNORED_NAMES;
            if !self.has_more_names && !self.names.contains(&name) {
                self.names.push(name);
            }
        }
    }

    fn note_value(&mut self, nature: Nature, label: &[u8]) {
        match nature {
            Nature::Cipher => self.fresh_ciphers += 1,
            _ if !matches!(label, b"" | b"for" | b"in") && !scan::has_gap(label) => self.note(label),
            Nature::Clock => self.note(b"clock"),
            Nature::ExportMark => self.note(b"export details"),
            Nature::Age | Nature::Time | Nature::Steady => self.note(b"age"),
            Nature::Countdown | Nature::Timer => self.note(b"timers"),
            Nature::Total => self.note(b"traffic totals"),
            _ => self.note(b"readings"),
        }
    }
}

pub struct Comparer<'s, 'c> {
    sides: &'s [Side<'c>; 2],
    pieces: [Vec<Piece<'c>>; 2],
    pub ignored: Ignored,
}

impl<'s, 'c> Comparer<'s, 'c> {
    pub fn new(sides: &'s [Side<'c>; 2]) -> Comparer<'s, 'c> {
        Comparer { sides, pieces: Default::default(), ignored: Ignored::default() }
    }

    pub fn compare(&mut self, at: [usize; 2]) -> Comparison<'c> {
        let [old, new] = self.sides;
        let lines = [old.line(at[OLD]), new.line(at[NEW])];
        let cells = |side: usize| self.sides[side].document.cells(lines[side]);
        let edits = match lines.map(|line| line.kind) {
            [Kind::Member(_), Kind::Member(_)] => self.compare_members(at),
            [Kind::Row, Kind::Row] | [Kind::Header, Kind::Header] if cells(OLD).eq(cells(NEW)) => Vec::new(),
            [Kind::Row, Kind::Row] if cells(OLD).len() == cells(NEW).len() => self.compare_rows(at),
            _ if lines[OLD].has_cells() || lines[NEW].has_cells() => return self.compare_unlike(at),
            _ => return self.compare_text(at),
        };
        if edits.is_empty() { Comparison::Same } else { Comparison::Edited(edits) }
    }

    fn read(&mut self, at: [usize; 2], all: bool) {
        for side in [OLD, NEW] {
            self.sides[side].pieces(at[side], all, &mut self.pieces[side]);
        }
    }

    fn compare_members(&mut self, at: [usize; 2]) -> Vec<Edit<'c>> {
        let [old, new] = self.sides;
        let types = [old.member(at[OLD]), new.member(at[NEW])];
        let texts = [OLD, NEW].map(|side| self.sides[side].document.cell(self.sides[side].line(at[side]), 1));
        let mut edits = Vec::new();
        if old.is_scalar(at[OLD]) && new.is_scalar(at[NEW]) {
            if texts[OLD] != texts[NEW] {
                self.read(at, false);
                self.judge(at, [0, 0], &mut edits);
            } else if types[OLD] != types[NEW] {
                let [was, is] = [OLD, NEW].map(|side| tree::typed(&self.sides[side], at[side]));
                edits.push(Edit::of(new.key(at[NEW]), was, is));
            }
        } else if old.hashes[at[OLD]] == new.hashes[at[NEW]] {
            return edits;
        } else if tree::is_one_value(self.sides, at) {
            let [was, is] = [OLD, NEW].map(|side| tree::inline(&self.sides[side], at[side]));
            edits.push(Edit::of(new.key(at[NEW]), was, is));
        } else if types[OLD] != types[NEW] && !(old.has_children(at[OLD]) && new.has_children(at[NEW])) {
            // What is within the larger one is reported as new or missing.
            let [was, is] = [OLD, NEW].map(|side| match self.sides[side].has_children(at[side]) {
                true => b"(as below)".to_vec(),
                false => tree::inline(&self.sides[side], at[side]),
            });
            edits.push(Edit::of(new.key(at[NEW]), was, is));
        }
        // An empty string must not pass for a member that is not there.
        for edit in &mut edits {
            for (side, value) in [(OLD, &mut edit.old), (NEW, &mut edit.new)] {
                if value.is_empty() && types[side] == Some(Type::String) {
                    *value = b"\"\"".into();
                }
            }
        }
        edits
    }

    fn compare_rows(&mut self, at: [usize; 2]) -> Vec<Edit<'c>> {
        self.read(at, false);
        let mut edits = Vec::new();
        for column in 0..self.pieces[OLD].len().min(self.pieces[NEW].len()) {
            if !scan::words(self.pieces[OLD][column].text).eq(scan::words(self.pieces[NEW][column].text)) {
                self.judge(at, [column; 2], &mut edits);
            }
        }
        edits
    }

    /// A row or header that the other side has as text, or with other columns.
    fn compare_unlike(&mut self, at: [usize; 2]) -> Comparison<'c> {
        let texts = [OLD, NEW].map(|side| self.sides[side].document.words(self.sides[side].line(at[side])));
        let row_side = [OLD, NEW].into_iter().find(|&side| self.sides[side].line(at[side]).kind == Kind::Row);
        let Some(side) = row_side else {
            let is_same = scan::words(&texts[OLD]).eq(scan::words(&texts[NEW]));
            return if is_same { Comparison::Same } else { Comparison::Rewritten };
        };
        // Each cell is compared with as many of the other side's words.
        self.read(at, false);
        let (row, mut others) = (&self.sides[side], scan::words(&texts[1 - side]));
        let cells = &self.pieces[side];
        for cell in cells {
            let other = bstr::join(" ", others.by_ref().take(scan::words(cell.text).count()));
            if !scan::words(cell.text).eq(scan::words(&other)) {
                let nature = nature::of(row, at[side], cell, cells);
                let (was, is) = if side == OLD { (cell.text, &other[..]) } else { (&other[..], cell.text) };
                if noise::judge(nature, row, at[side], &Piece { text: was, ..cell.clone() }, is) != Verdict::Noise {
                    return Comparison::Rewritten;
                }
                self.ignored.note_value(nature, cell.label);
            }
        }
        // With a blank cell, the same words may stand in other columns.
        let is_blank = |cell: &Piece| cell.text.is_empty();
        let has_gap = cells.iter().skip_while(|it| is_blank(it)).skip_while(|it| !is_blank(it)).any(|it| !is_blank(it));
        if has_gap || others.next().is_some() { Comparison::Rewritten } else { Comparison::Same }
    }

    fn compare_text(&mut self, at: [usize; 2]) -> Comparison<'c> {
        let [old, new] = self.sides;
        let texts = [old.text(at[OLD]), new.text(at[NEW])];
        if texts[OLD] == texts[NEW] {
            return Comparison::Same;
        }
        if self.is_noise_as_a_whole(at, texts) {
            return Comparison::Same;
        }
        if old.line(at[OLD]).kind != Kind::Text || new.line(at[NEW]).kind != Kind::Text {
            return Comparison::Rewritten;
        }
        self.read(at, true);
        let hashes = [OLD, NEW].map(|side| self.pieces[side].iter().map(Piece::hash).collect::<Vec<_>>());
        let has_like_pieces = hashes[OLD].len() == hashes[NEW].len()
            && self.pieces[OLD]
                .iter()
                .zip(&self.pieces[NEW])
                .all(|(was, is)| was.kind.is_some() && is.kind.is_some() || was.text == is.text);
        let mut kept = match has_like_pieces {
            true => {
                (0..hashes[OLD].len()).filter(|&it| hashes[OLD][it] == hashes[NEW][it]).map(|it| (it, it)).collect()
            }
            false => common(&hashes[OLD], &hashes[NEW]),
        };
        if (old.line(at[OLD]).aligned || new.line(at[NEW]).aligned) && self.has_shifted_value(at, &kept) {
            return Comparison::Rewritten;
        }
        kept.push((hashes[OLD].len(), hashes[NEW].len()));
        let (mut edits, mut from) = (Vec::new(), (0, 0));
        for (old_end, new_end) in kept {
            self.compare_runs(at, [from.0..old_end, from.1..new_end], &mut edits);
            from = (old_end + 1, new_end + 1);
        }
        if edits.is_empty() { Comparison::Same } else { Comparison::Edited(edits) }
    }

    /// Whether the lines are a clock that ran forward, or configuration that differs only as each export does.
    fn is_noise_as_a_whole(&mut self, at: [usize; 2], texts: [&'c [u8]; 2]) -> bool {
        let parts = [OLD, NEW].map(|side| nature::volatile_part(&self.sides[side], at[side]));
        let [Some((was, nature)), Some((is, new_nature))] = parts else { return false };
        let piece = Piece { text: &texts[OLD][was.clone()], range: was.clone(), label: b"", kind: None };
        let is_noise = nature == new_nature
            && (&texts[OLD][..was.start], &texts[OLD][was.end..]) == (&texts[NEW][..is.start], &texts[NEW][is.end..])
            && noise::judge(nature, &self.sides[OLD], at[OLD], &piece, &texts[NEW][is]) == Verdict::Noise;
        // A key of many lines is one secret.
        let goes_on = nature == Nature::Cipher && was.start == 0 && !self.sides[OLD].text(at[OLD] - 1).ends_with(b"--");
        if is_noise && !goes_on {
            self.ignored.note_value(nature, b"");
        }
        is_noise
    }

    /// Whether a value left its column in a table that stayed text, though the table's first line stayed as it was.
    fn has_shifted_value(&self, at: [usize; 2], kept: &[(usize, usize)]) -> bool {
        let lines = [OLD, NEW].map(|side| self.sides[side].line(at[side]));
        let gap_before = |side: usize, index: usize| {
            let (pieces, text) = (&self.pieces[side], self.sides[side].text(at[side]));
            let start = pieces[index].range.start;
            start - text[..start].trim_ascii_end().len()
        };
        let has_shifted = |&(was, is): &(usize, usize)| {
            let [a, b] = [(OLD, was), (NEW, is)].map(|(side, index)| {
                let (range, depth) = (&self.pieces[side][index].range, usize::from(lines[side].depth));
                range.start + depth..range.end + depth
            });
            (a.end < b.start || b.end < a.start) && gap_before(OLD, was) != gap_before(NEW, is)
        };
        let first_line = |side: usize| {
            let of = &self.sides[side];
            let above = (0..at[side]).rev().take(MAX_ALIGNED_LINES).map(|above| of.text(above));
            above.filter(|text| scan::has_gap(text)).find(|text| !has_digit(text))
        };
        kept.iter().any(has_shifted) && first_line(OLD) == first_line(NEW)
    }

    /// Compares runs of pieces that stand between the same neighbours.
    fn compare_runs(&mut self, at: [usize; 2], runs: [Range<usize>; 2], edits: &mut Vec<Edit<'c>>) {
        let are_values = |side: usize| self.pieces[side][runs[side].clone()].iter().all(|it| it.kind.is_some());
        if runs[OLD].len() == runs[NEW].len() && are_values(OLD) && are_values(NEW) {
            for (was, is) in runs[OLD].clone().zip(runs[NEW].clone()) {
                self.judge(at, [was, is], edits);
            }
            return;
        }
        let [(was, _), (is, range)] = [OLD, NEW].map(|side| {
            let text = self.sides[side].document.text(self.sides[side].line(at[side]));
            let range = match &self.pieces[side][runs[side].clone()] {
                [] => self.pieces[side]
                    .get(runs[side].start)
                    .map_or(text.len()..text.len(), |it| it.range.start..it.range.start),
                [first, .., last] | [first @ last] => first.range.start..last.range.end,
            };
            (&text[range.clone()], range)
        });
        // Padding can change how a line divides into values.
        if !scan::words(was).eq(scan::words(is)) {
            let label = self.pieces[NEW].get(runs[NEW].start).filter(|_| runs[NEW].len() == 1).map(|it| it.label);
            edits.push(Edit { range, ..Edit::of(label.unwrap_or_default(), was, is) });
        }
    }

    fn judge(&mut self, at: [usize; 2], index: [usize; 2], edits: &mut Vec<Edit<'c>>) {
        let [was, is] = [OLD, NEW].map(|side| &self.pieces[side][index[side]]);
        let nature = |side: usize, piece| nature::of(&self.sides[side], at[side], piece, &self.pieces[side]);
        let (nature, label) = match nature(OLD, was) {
            Nature::Steady if was.label != is.label && was.label.is_empty() => (nature(NEW, is), is.label),
            nature => (nature, was.label),
        };
        match noise::judge(nature, &self.sides[OLD], at[OLD], was, is.text) {
            Verdict::Noise => self.ignored.note_value(nature, label),
            verdict => {
                let range = is.range.clone();
                edits.push(Edit { kind: is.kind, range, verdict, ..Edit::of(is.label, was.text, is.text) });
            }
        }
    }
}
