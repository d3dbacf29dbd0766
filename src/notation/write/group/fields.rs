//! Finds what varies in one line from record to record.
//!
//! Where the lines pair up atom for atom, each atom that differs is a field. Elsewhere a phrase has
//! one field, between the words that every record starts and ends it with.

use std::ops::Range;

use crate::notation::syntax::atoms::{self, Atom, Phrase, is_closed};
use crate::notation::write::items::Items;
use crate::notation::write::runs::{is_state, leading};
use crate::scan::same;
use crate::tokens;

/// How far into a phrase a shared word is sought.
const MAX_SOUGHT_ATOMS: usize = 24;
/// How much of a phrase is costed for each of its fields, so that time stays linear.
const MAX_LABEL_BYTES: usize = 256;

/// A stretch of the line that differs among records.
pub struct Field<'a> {
    /// Where it goes in the common text.
    pub at: usize,
    /// Each record's value, if it has the line and the line has this form.
    pub values: Vec<Option<&'a [u8]>>,
    /// The value of most records, and how many have it.
    pub usual: (&'a [u8], usize),
    /// The cost of the rest of its phrase.
    pub label_cost: usize,
}

#[derive(Default)]
pub struct Variation<'a> {
    /// The line without its fields.
    pub common: Vec<u8>,
    pub fields: Vec<Field<'a>>,
}

/// What a line is to its record.
#[derive(Clone, Copy, PartialEq)]
pub enum Rank {
    /// It names the record, so every record must fit the form.
    Head,
    /// Any `up` or `down` in it is the record's state, and is a field even where all agree.
    Opening,
    Body,
}

/// One record's line, or a phrase of it.
#[derive(Clone, Copy)]
struct Sample<'a> {
    line: &'a [u8],
    start: usize,
    end: usize,
    atoms: &'a [Atom],
}

impl<'a> Sample<'a> {
    fn text(&self) -> &'a [u8] {
        &self.line[self.start..self.end]
    }

    /// The punctuation before atom `index`, or after the last.
    fn gap(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(self.start, |before| self.atoms[before].span.end as usize);
        start..self.atoms.get(index).map_or(self.end, |atom| atom.span.start as usize)
    }

    fn punctuation(&self, index: usize) -> &'a [u8] {
        atoms::without_label_space(&self.line[self.gap(index)])
    }

    fn layout(&self) -> u64 {
        (0..=self.atoms.len()).fold(0, |layout, index| atoms::mix_punctuation(layout, self.punctuation(index)))
    }

    fn cover(&self, atoms: &Range<usize>) -> &'a [u8] {
        &self.line[self.gap(atoms.start).end..self.gap(atoms.end).start]
    }

    fn phrase(&self, phrase: &Phrase) -> Sample<'a> {
        let Range { start, end } = phrase.span.range();
        Sample { line: self.line, start, end, atoms: &self.atoms[phrase.atoms.range()] }
    }
}

type Samples<'a> = [Option<Sample<'a>>];

/// `texts` holds each record's line, if it has one.
pub fn of_line<'a>(items: &'a Items, texts: &[Option<u32>], rank: Rank) -> Variation<'a> {
    let sample = |text: u32| {
        let line = &items.text(text).bytes[..];
        Sample { line, start: 0, end: line.len(), atoms: items.atoms(text) }
    };
    let mut present = texts.iter().flatten().copied();
    let Some(first) = present.next() else { return Variation::default() };
    if rank == Rank::Body && present.clone().all(|text| text == first) {
        return Variation { common: sample(first).line.to_vec(), fields: Vec::new() };
    }
    let samples: Vec<_> = texts.iter().map(|text| text.map(sample)).collect();
    let mut variation = Variation::default();
    let layout = |text| (items.text(text).layout, items.atoms(text).len());
    if present.all(|text| layout(text) == layout(first)) {
        variation.add_atoms(&samples, 0..sample(first).atoms.len(), rank);
    } else {
        variation.add_phrases(&samples, rank);
    }
    variation
}

/// Whether `agreeing` records are enough to set the form, leaving the others to restate the line.
fn sets_the_form(agreeing: usize, present: usize, rank: Rank) -> bool {
    agreeing == present || rank != Rank::Head && agreeing >= 3 && agreeing * 4 >= present * 3
}

impl<'a> Variation<'a> {
    fn add_phrases(&mut self, lines: &Samples<'a>, rank: Rank) {
        let (mut phrases, mut bounds) = (Vec::new(), vec![0]);
        for line in lines {
            line.iter().for_each(|line| atoms::phrases(line.line, line.atoms, &mut phrases));
            bounds.push(phrases.len());
        }
        let phrases_of = |record: usize| &phrases[bounds[record]..bounds[record + 1]];
        let counts = (0..lines.len()).map(|record| phrases_of(record).len()).filter(|&count| count > 0);
        let (count, agreeing) = leading(counts.clone(), |a, b| a == b).unwrap_or_default();
        if !sets_the_form(agreeing, counts.count(), rank) {
            return self.add_phrase(lines, rank);
        }
        let model = (0..lines.len())
            .find_map(|record| Some((lines[record]?, phrases_of(record))).filter(|it| it.1.len() == count));
        for nth in 0..count {
            let phrase = |(record, line): (usize, &Option<Sample<'a>>)| {
                line.filter(|_| phrases_of(record).len() == count).map(|line| line.phrase(&phrases_of(record)[nth]))
            };
            self.add_phrase(&lines.iter().enumerate().map(phrase).collect::<Vec<_>>(), rank);
            if let Some((line, phrases)) = model.filter(|_| nth + 1 < count) {
                self.common.extend_from_slice(
                    &line.line[phrases[nth].span.end as usize..phrases[nth + 1].span.start as usize],
                );
            }
        }
    }

    fn add_phrase(&mut self, samples: &Samples<'a>, rank: Rank) {
        let layouts: Vec<_> =
            samples.iter().map(|sample| sample.map(|sample| (sample.layout(), sample.atoms.len()))).collect();
        let (layout, agreeing) = leading(layouts.iter().flatten().copied(), |a, b| a == b).unwrap_or_default();
        if sets_the_form(agreeing, layouts.iter().flatten().count(), rank) {
            let congruent = samples.iter().zip(&layouts).map(|(sample, own)| sample.filter(|_| *own == Some(layout)));
            self.add_atoms(&congruent.collect::<Vec<_>>(), 0..layout.1, rank);
        } else {
            self.add_edges(samples, rank);
        }
    }

    /// Adds `range` of the atoms, which pair up in all samples, with the punctuation around them.
    fn add_atoms(&mut self, samples: &Samples<'a>, range: Range<usize>, rank: Rank) {
        let Some(model) = samples.iter().flatten().next() else { return };
        let mut varies: Vec<bool> =
            range.clone().map(|index| rank != Rank::Body && is_state(model.cover(&(index..index + 1)))).collect();
        for sample in samples.iter().flatten() {
            let pairs = model.atoms[range.clone()].iter().zip(&sample.atoms[range.clone()]);
            varies.iter_mut().zip(pairs).for_each(|(varies, (a, b))| *varies |= a.hash != b.hash);
        }
        let mut phrases = Vec::new();
        let (mut copied, mut index) = (model.start, range.start);
        while index < range.end {
            if !varies[index - range.start] {
                index += 1;
                continue;
            }
            let is_next_word = |next: &usize| {
                varies[next - range.start]
                    && !model.atoms[*next].is_value
                    && !model.atoms[next - 1].is_value
                    && model.punctuation(*next) == b" "
            };
            let field = index..index + 1 + (index + 1..range.end).take_while(is_next_word).count();
            self.common.extend_from_slice(&model.line[copied..model.gap(index).end]);
            if self.common.ends_with(b":")
                && samples.iter().flatten().any(|sample| sample.line[sample.gap(index)].ends_with(b" "))
            {
                self.common.push(b' ');
            }
            if phrases.is_empty() {
                atoms::phrases(&model.line[..model.end], model.atoms, &mut phrases);
            }
            let phrase = phrases[phrases.partition_point(|phrase| phrase.atoms.end as usize <= index)].span;
            let values = samples.iter().map(|sample| sample.map(|sample| sample.cover(&field)));
            self.add_field(
                values.collect(),
                &model.line[model.start.max(phrase.start as usize)..phrase.end as usize],
                model.cover(&field),
            );
            (copied, index) = (model.gap(field.end).start, field.end);
        }
        self.common.extend_from_slice(&model.line[copied..model.end]);
    }

    fn add_field(&mut self, values: Vec<Option<&'a [u8]>>, phrase: &[u8], value: &[u8]) {
        let usual = leading(values.iter().flatten().copied(), same).unwrap_or_default();
        let label_cost = tokens::estimate(&phrase[..phrase.len().min(value.len() + MAX_LABEL_BYTES)])
            .saturating_sub(tokens::estimate(value));
        self.fields.push(Field { at: self.common.len(), values, usual, label_cost });
    }

    /// Adds what stands before each sample's anchor atom, and then the rest.
    fn add_around(&mut self, samples: &Samples<'a>, anchors: &[usize], rank: Rank) {
        let halves = samples.iter().zip(anchors).map(|(sample, &anchor)| {
            let Some(sample) = sample else { return (None, None) };
            let (space, (before, after)) = (sample.gap(anchor).end - 1, sample.atoms.split_at(anchor));
            (
                Some(Sample { end: space, atoms: before, ..*sample }),
                Some(Sample { start: space + 1, atoms: after, ..*sample }),
            )
        });
        let (before, after): (Vec<_>, Vec<_>) = halves.unzip();
        self.add_phrase(&before, rank);
        self.common.push(b' ');
        self.add_phrase(&after, rank);
    }

    /// Adds the start and the end that all samples share, with one field for all between.
    fn add_edges(&mut self, samples: &Samples<'a>, rank: Rank) {
        let present = || samples.iter().flatten();
        let Some(model) = present().next() else { return };
        let fewest = present().map(|sample| sample.atoms.len()).min().unwrap_or(0);
        let (left, lead) = shared_start(samples, model, fewest);
        let head_end = |sample: &Sample| sample.gap(left).start + lead;
        let (right, trail) = shared_end(samples, model, fewest - left, head_end);
        let tail_start = |sample: &Sample| sample.gap(sample.atoms.len() - right).end - trail;

        let inner = |sample: &Sample| left..sample.atoms.len() - right;
        if let Some(anchors) = shared_word(samples, model, inner) {
            return self.add_around(samples, &anchors, rank);
        }
        let heads =
            samples.iter().map(|sample| sample.map(|it| Sample { end: head_end(&it), atoms: &it.atoms[..left], ..it }));
        self.add_atoms(&heads.collect::<Vec<_>>(), 0..left, rank);
        let middle = |sample: &Sample<'a>| &sample.line[head_end(sample)..tail_start(sample)];
        self.common.extend(present().any(|sample| left > 0 && middle(sample).starts_with(b" ")).then_some(b' '));
        let values = samples.iter().map(|sample| sample.as_ref().map(|sample| middle(sample).trim_ascii()));
        self.add_field(values.collect(), model.text(), middle(model));
        self.common.extend(present().any(|sample| right > 0 && middle(sample).ends_with(b" ")).then_some(b' '));
        let tails = samples.iter().map(|sample| {
            sample.map(|it| Sample { start: tail_start(&it), atoms: &it.atoms[it.atoms.len() - right..], ..it })
        });
        self.add_atoms(&tails.collect::<Vec<_>>(), 0..right, rank);
    }
}

/// Where each sample has the first word that they all have once among their `inner` atoms, if a
/// second shared word makes it worth parting them there.
fn shared_word(samples: &Samples, model: &Sample, inner: impl Fn(&Sample) -> Range<usize>) -> Option<Vec<usize>> {
    let place = |sample: &Sample, word: &Atom| {
        let mut places = inner(sample).take(MAX_SOUGHT_ATOMS).filter(|&index| sample.atoms[index].hash == word.hash);
        let place = places.next().filter(|&place| place > inner(sample).start && places.next().is_none())?;
        let before = &sample.line[sample.start..sample.gap(place).end];
        (before.ends_with(b" ") && !before.ends_with(b"  ") && !before.ends_with(b": ") && is_closed(before))
            .then_some(place)
    };
    let words = model.atoms[inner(model)].iter().take(MAX_SOUGHT_ATOMS).filter(|atom| !atom.is_value);
    let mut shared = words.filter_map(|word| {
        samples.iter().map(|sample| sample.map_or(Some(0), |sample| place(&sample, word))).collect()
    });
    shared.next().filter(|_| shared.next().is_some())
}

/// How many atoms pair up at the start, ending with a shared word, and how much punctuation after it.
fn shared_start(samples: &Samples, model: &Sample, most: usize) -> (usize, usize) {
    let all = |test: &dyn Fn(&Sample) -> bool| samples.iter().flatten().all(test);
    let is_same = |index: usize| all(&|sample| sample.atoms[index].hash == model.atoms[index].hash);
    let pairs_up = |index: &usize| {
        all(&|sample| same(sample.punctuation(*index), model.punctuation(*index)))
            && (is_same(*index) || *index == 0 || all(&|sample| sample.atoms[*index].is_value))
    };
    let cuts = (1..=(0..most).take_while(pairs_up).count()).rev().filter(|&count| is_same(count - 1)).map(|count| {
        let after = &model.line[model.gap(count)];
        let closers = after.iter().take_while(|byte| b")]\">:=,".contains(byte)).count()
            + if after.starts_with(b" = ") { 2 } else { 0 };
        (
            count,
            (0..=closers)
                .rev()
                .find(|&length| all(&|sample| sample.line[sample.gap(count)].starts_with(&after[..length])))
                .unwrap_or(0),
        )
    });
    cuts.into_iter()
        .find(|&(count, lead)| is_closed(&model.line[model.start..model.gap(count).start + lead]))
        .unwrap_or_default()
}

/// The same at the end, which starts with a shared word no earlier than `head_end`.
fn shared_end(samples: &Samples, model: &Sample, most: usize, head_end: impl Fn(&Sample) -> usize) -> (usize, usize) {
    let all = |test: &dyn Fn(&Sample) -> bool| samples.iter().flatten().all(test);
    let nth = |sample: &Sample, back: usize| sample.atoms.len() - back;
    let is_same =
        |back: usize| all(&|sample| sample.atoms[nth(sample, back)].hash == model.atoms[nth(model, back)].hash);
    let pairs_up = |back: &usize| {
        all(&|sample| sample.punctuation(nth(sample, *back) + 1) == model.punctuation(nth(model, *back) + 1))
            && (is_same(*back) || all(&|sample| sample.atoms[nth(sample, *back)].is_value))
    };
    let is_anchor = |back: &usize| is_same(*back) && !model.atoms[nth(model, *back)].is_value;
    let cuts = (1..=(1..=most).take_while(pairs_up).count()).rev().filter(is_anchor).map(|count| {
        let before = &model.line[model.gap(nth(model, count))];
        let openers = before.iter().rev().take_while(|byte| b"([\"<, ".contains(byte)).count();
        let is_shared = |sample: &Sample, length: usize| {
            let gap = sample.gap(nth(sample, count));
            sample.line[gap.start.max(head_end(sample)).min(gap.end)..gap.end]
                .ends_with(&before[before.len() - length..])
        };
        (count, (0..=openers).rev().find(|&length| all(&|sample| is_shared(sample, length))).unwrap_or(0))
    });
    cuts.into_iter()
        .find(|&(count, trail)| is_closed(&model.line[model.gap(nth(model, count)).end - trail..model.end]))
        .unwrap_or_default()
}
