//! Finds what varies in one line from record to record.

use std::borrow::Cow;
use std::ops::Range;

use crate::document::Span;
use crate::notation::syntax::atoms::{self, Atom};
use crate::notation::write::items::Items;
use crate::notation::write::runs::leading;
use crate::tokens;

/// How far ahead a word is sought when two lines are out of step.
const WORD_REACH: usize = 12;

/// A stretch of the model line that differs among records.
pub struct Field<'a> {
    /// Where it lies in the model.
    pub span: Span,
    /// Each record's value, if it has the line.
    pub values: Vec<Option<&'a [u8]>>,
    /// The value of most records, and how many have it.
    pub usual: (&'a [u8], usize),
    /// The cost of the other words in its phrase.
    pub label_cost: usize,
    /// Some records have a space after the colon before it, and some have none.
    pub spacing_varies: bool,
}

pub struct Variation<'a> {
    /// One record's line, which the template's is made from.
    pub model: &'a [u8],
    pub fields: Vec<Field<'a>>,
    /// The model's atoms that no field covers include a word.
    pub has_label: bool,
}

/// `texts` holds each record's line, if it has one. Atoms that `must_vary` picks, by index and text,
/// are fields even where every record agrees.
pub fn of_line<'a>(items: &'a Items, texts: &[Option<u32>], must_vary: impl Fn(usize, &[u8]) -> bool) -> Variation<'a> {
    let present = texts.iter().flatten().copied();
    let (layout, congruent) = leading(present.clone().map(|text| items.text(text).layout)).unwrap_or_default();
    let is_regular = congruent * 4 >= present.clone().count() * 3;
    let model = match is_regular {
        true => present.clone().find(|&text| items.text(text).layout == layout),
        false => present.clone().max_by_key(|&text| items.atoms(text).len()),
    };
    let model = model.unwrap_or_default();
    let (model_bytes, model_atoms) = (&items.text(model).bytes[..], items.atoms(model));
    let paired = |text: u32| match items.text(text).layout == items.text(model).layout
        && items.atoms(text).len() == model_atoms.len()
    {
        true => Cow::Borrowed(items.atoms(text)),
        false => Cow::Owned(pair_atoms(model_bytes, model_atoms, &items.text(text).bytes, items.atoms(text))),
    };
    let mut varies: Vec<bool> =
        model_atoms.iter().enumerate().map(|(index, atom)| must_vary(index, &model_bytes[atom.span.range()])).collect();
    if !varies.contains(&true) && present.clone().all(|text| text == model) {
        return Variation { model: model_bytes, fields: Vec::new(), has_label: true };
    }
    let lines: Vec<_> = texts.iter().map(|text| text.map(|text| (&items.text(text).bytes[..], paired(text)))).collect();
    for (_, atoms) in lines.iter().flatten() {
        varies
            .iter_mut()
            .zip(model_atoms.iter().zip(atoms.iter()))
            .for_each(|(varies, (a, b))| *varies |= a.hash != b.hash);
    }
    let mut phrases = Vec::new();
    atoms::phrases(model_bytes, model_atoms, &mut phrases);
    let fields = stretches(&varies, !is_regular).into_iter().map(|stretch| {
        let span = cover(&model_atoms[stretch.clone()]);
        let value = |(bytes, atoms): &(&'a [u8], Cow<[Atom]>)| &bytes[cover(&atoms[stretch.clone()]).range()];
        let values: Vec<_> = lines.iter().map(|line| line.as_ref().map(value)).collect();
        let phrase = phrases.partition_point(|phrase| phrase.span.end <= span.start).min(phrases.len() - 1);
        let is_tight =
            |(bytes, atoms): &(&[u8], Cow<[Atom]>)| bytes[..atoms[stretch.start].span.start as usize].ends_with(b":");
        let phrase_cost = tokens::estimate(&model_bytes[phrases[phrase].span.range()]);
        Field {
            span,
            usual: leading(values.iter().flatten().copied()).unwrap_or_default(),
            values,
            label_cost: phrase_cost.saturating_sub(tokens::estimate(&model_bytes[span.range()])),
            spacing_varies: model_bytes[..span.start as usize].ends_with(b":") && !lines.iter().flatten().all(is_tight),
        }
    });
    let fields = fields.collect();
    let has_label = model_atoms.iter().zip(&varies).any(|(atom, varies)| !varies && !atom.is_value);
    Variation { model: model_bytes, fields, has_label }
}

/// The atoms of each field: one each, or whole runs where values differ in their number of words.
fn stretches(varies: &[bool], whole_runs: bool) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for index in (0..varies.len()).filter(|&index| varies[index]) {
        match stretches.last_mut().filter(|last| whole_runs && last.end == index) {
            Some(last) => last.end += 1,
            None => stretches.push(index..index + 1),
        }
    }
    stretches
}

fn cover(atoms: &[Atom]) -> Span {
    let end = atoms.iter().rev().find(|atom| !atom.span.is_empty()).unwrap_or(&atoms[0]);
    let start = atoms.iter().find(|atom| !atom.span.is_empty()).unwrap_or(&atoms[0]);
    Span { start: start.span.start, end: end.span.end }
}

/// For each atom of the model, the stretch of `text` that stands in its place. It may be empty or
/// hold several words.
fn pair_atoms(model: &[u8], model_atoms: &[Atom], text: &[u8], atoms: &[Atom]) -> Vec<Atom> {
    let mut paired: Vec<Atom> = Vec::with_capacity(model_atoms.len());
    let (mut from_model, mut from) = (0, 0);
    for (model_index, index) in anchors(model_atoms, atoms).into_iter().chain([(model_atoms.len(), atoms.len())]) {
        let (gap, filling) = (from_model..model_index, &atoms[from..index]);
        if gap.len() == filling.len() && gap.len() != 1 {
            paired.extend_from_slice(filling);
        } else if !gap.is_empty() {
            let (model_gap, text_gap) = (between(model, model_atoms, gap.clone()), between(text, atoms, from..index));
            let lead = model[model_gap.start..model_atoms[gap.start].span.start as usize].trim_ascii();
            let trail = model[model_atoms[gap.end - 1].span.end as usize..model_gap.end].trim_ascii();
            let whole = strip(text, text_gap, lead, trail);
            paired.push(Atom::new(text, whole.clone()));
            paired.resize(model_index, Atom::new(text, whole.end..whole.end));
        } else if let Some(last) = paired.last_mut() {
            // Added words lengthen the value before them.
            let trail = model[between(model, model_atoms, gap)].trim_ascii();
            *last = Atom::new(
                text,
                strip(text, last.span.start as usize..between(text, atoms, from..index).end, b"", trail),
            );
        }
        paired.extend(atoms.get(index));
        (from_model, from) = (model_index + 1, index + 1);
    }
    paired
}

/// From the end of the atom before `inner` to the start of the atom after.
fn between(text: &[u8], atoms: &[Atom], inner: Range<usize>) -> Range<usize> {
    let start = inner.start.checked_sub(1).map_or(0, |before| atoms[before].span.end as usize);
    start..atoms.get(inner.end).map_or(text.len(), |after| after.span.start as usize)
}

/// `range` without spaces, `lead` and `trail` at its ends.
fn strip(text: &[u8], range: Range<usize>, lead: &[u8], trail: &[u8]) -> Range<usize> {
    let inner = text[range.clone()].trim_ascii_start();
    let inner = inner.strip_prefix(lead).unwrap_or(inner).trim_ascii_start();
    let (start, inner) = (range.end - inner.len(), inner.trim_ascii_end());
    start..start + inner.strip_suffix(trail).unwrap_or(inner).trim_ascii_end().len()
}

/// Pairs of equal atoms, in order: the shared start, shared words in the middle, and the shared end.
fn anchors(model: &[Atom], atoms: &[Atom]) -> Vec<(usize, usize)> {
    let same = |(a, b): &(&Atom, &Atom)| a.hash == b.hash;
    let leading = model.iter().zip(atoms).take_while(same).count();
    let trailing = model[leading..].iter().rev().zip(atoms[leading..].iter().rev()).take_while(same).count();
    let (model_end, end) = (model.len() - trailing, atoms.len() - trailing);
    let mut anchors: Vec<_> = (0..leading).map(|index| (index, index)).collect();
    let mut next = leading;
    for model_index in (leading..model_end).filter(|&index| !model[index].is_value) {
        if let Some(index) = (next..end).take(WORD_REACH).find(|&index| atoms[index].hash == model[model_index].hash) {
            anchors.push((model_index, index));
            next = index + 1;
        }
    }
    anchors.extend((0..trailing).map(|offset| (model_end + offset, end + offset)));
    anchors
}
