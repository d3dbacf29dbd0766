//! Chooses a group's template: which lines are common, and which values each row gives by position.

use std::ops::Range;

use bstr::ByteSlice;

use super::fields::{self, Field, Rank, Variation};
use super::records::Run;
use crate::notation::syntax::template::{self, MAX_LINES, MAX_SLOTS, Template};
use crate::notation::syntax::{list, markers};
use crate::notation::write::items::{Items, Role};
use crate::notation::write::runs::is_state;
use crate::tokens;

/// In the first lines of a record, `up` and `down` are the state of the thing that it names.
const STATE_LINES: usize = 3;

/// How the template shows a field.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    /// As `$1`: each row gives it by position.
    Slot(usize),
    /// As its usual value: a row with another states it.
    Usual,
    /// As `_`: each row states it, with its label.
    Blank,
}

pub struct CommonLine<'a> {
    pub place: u32,
    pub variation: Variation<'a>,
    pub shown: Vec<Shown>,
    /// The text that every record with the line has, if they all agree.
    pub constant: Option<u32>,
    pub fenced: bool,
    /// Its common text has a word, by which a row can name it.
    has_label: bool,
}

pub struct Plan<'a> {
    pub run: &'a Run<'a>,
    pub records: Range<usize>,
    pub template: Template,
    pub common: Vec<CommonLine<'a>>,
    /// The template line for each place of the outline.
    pub line_of: Vec<Option<usize>>,
    slots: usize,
    /// Each record's value for each slot.
    cells: Vec<&'a [u8]>,
}

impl<'a> Plan<'a> {
    pub fn new(items: &'a Items, run: &'a Run, records: Range<usize>) -> Option<Plan<'a>> {
        let mut common = common_lines(items, run, &records)?;
        let slots = choose_slots(&mut common, records.len())?;
        let mut plan = Plan {
            run,
            records,
            template: Template::default(),
            common: Vec::new(),
            line_of: vec![None; run.outline.places.len()],
            slots,
            cells: Vec::new(),
        };
        for line in common {
            let place = &run.outline.places[line.place as usize];
            let text = template_text(&line);
            // A line with no label could not be told from the others when a row states it.
            let can_state = line.has_label || !line.shown.contains(&Shown::Blank);
            let is_safe =
                markers::bracket_balance(&text) == 0 && (line.constant.is_some() || list::parse(&text).is_none());
            if is_safe
                && is_plain_line(&text)
                && (can_state || line.shown.iter().any(|shown| matches!(shown, Shown::Slot(_))))
            {
                plan.line_of[line.place as usize] = Some(plan.common.len());
                plan.template.push(place.line.depth - run.lines[0].depth, text, line.fenced);
                plan.common.push(line);
            }
        }
        let source = |slot| {
            plan.common.iter().find_map(|line| {
                Some(&line.variation.fields[line.shown.iter().position(|&shown| shown == Shown::Slot(slot))?])
            })
        };
        let sources: Vec<&Field> = (0..slots).map(source).collect::<Option<_>>()?;
        plan.cells.reserve(slots * plan.records.len());
        for record in 0..plan.records.len() {
            plan.cells.extend(sources.iter().map(|field| field.values[record].unwrap_or_default()));
        }
        (plan.line_of[0] == Some(0)).then_some(plan)
    }

    /// The values that `record`, counted from the plan's first, gives by position.
    #[inline]
    pub fn cells(&self, record: usize) -> &[&'a [u8]] {
        &self.cells[record * self.slots..][..self.slots]
    }
}

/// The lines that most records have, in order.
fn common_lines<'a>(items: &'a Items, run: &Run, records: &Range<usize>) -> Option<Vec<CommonLine<'a>>> {
    let (span, places) = (run.span_of(records.clone()), &run.outline.places);
    let mut counts = vec![0; places.len()];
    run.placed[span].iter().for_each(|&place| counts[place as usize] += 1);
    let mut in_list = list_members(run, &counts, records.len());
    let (mut chosen, mut index_of) = (Vec::new(), vec![None; places.len()]);
    for &place in &run.outline.order {
        in_list[place as usize] |= places[place as usize].parent.is_some_and(|parent| in_list[parent as usize]);
        if counts[place as usize] * 2 > records.len() && !in_list[place as usize] && chosen.len() < MAX_LINES {
            index_of[place as usize] = Some(chosen.len());
            chosen.push((place, vec![None; records.len()], false));
        }
    }
    for (nth, record) in records.clone().enumerate() {
        for at in run.span_of(record..record + 1) {
            if let Some((_, texts, fenced)) = index_of[run.placed[at] as usize].map(|index| &mut chosen[index]) {
                (texts[nth], *fenced) =
                    (Some(run.lines[at].text), *fenced || run.lines[at].fenced && at > run.bounds[record]);
            }
        }
    }
    let lines = chosen.into_iter().enumerate().filter_map(|(index, (place, texts, fenced))| {
        let role = places[place as usize].line.role;
        let rank = match index {
            _ if role != Role::Text || index >= STATE_LINES => Rank::Body,
            0 => Rank::Head,
            _ => Rank::Opening,
        };
        let variation = fields::of_line(items, &texts, rank);
        let has_label = variation.common.iter().any(u8::is_ascii_alphabetic);
        let constant = texts.iter().flatten().next().copied().filter(|_| variation.fields.is_empty());
        let constant = constant.filter(|&first| texts.iter().flatten().all(|&text| text == first));
        let is_safe = !variation.common.contains(&b'$');
        let shown = vec![Shown::Blank; variation.fields.len()];
        is_safe.then_some(CommonLine { place, variation, shown, constant, fenced, has_label })
    });
    let mut lines: Vec<_> = lines.collect();
    leave_out_split_tables(run, &counts, &mut lines);
    Some(lines).filter(|lines| lines.first().is_some_and(|head| head.place == 0))
}

/// Rows with no words cannot be named from a record's row. So unless the template can give all of
/// a table of them, each record has all its rows as lines of its own.
fn leave_out_split_tables(run: &Run, counts: &[usize], lines: &mut Vec<CommonLine>) {
    let is_row = |place: &u32| run.outline.places[*place as usize].line.role == Role::Row;
    let used: Vec<u32> = run.outline.order.iter().copied().filter(|&place| counts[place as usize] > 0).collect();
    for rows in used.split(|place| !is_row(place)).filter(|rows| !rows.is_empty()) {
        let common = || lines.iter().filter(|line| rows.contains(&line.place));
        let unlabelled_fields: usize =
            common().filter(|line| !line.has_label).map(|line| line.variation.fields.len()).sum();
        if unlabelled_fields > MAX_SLOTS / 2 || common().count() < rows.len() && common().any(|line| !line.has_label) {
            lines.retain(|line| !rows.contains(&line.place));
        }
    }
}

/// Marks the places in lists of like lines whose length differs from record to record. Their first
/// entries are no more common than the rest.
fn list_members(run: &Run, counts: &[usize], records: usize) -> Vec<bool> {
    let places = &run.outline.places;
    let mut in_list = vec![false; places.len()];
    let mut by_parent: Vec<u32> =
        run.outline.order[1..].iter().copied().filter(|&place| counts[place as usize] > 0).collect();
    by_parent.sort_by_key(|&place| places[place as usize].parent);
    let kind = |place: &u32| (places[*place as usize].parent, places[*place as usize].line.shape);
    for list in by_parent.chunk_by(|a, b| kind(a) == kind(b)) {
        let list_counts = || list.iter().map(|&place| counts[place as usize]);
        let (longest, total) = (list_counts().max().unwrap_or(0), list_counts().sum::<usize>());
        let uneven: usize = list_counts().map(|count| count.min(longest - count)).sum();
        if list.len() > 2 && uneven * 5 > total.max(records) {
            list.iter().for_each(|&place| in_list[place as usize] = true);
        }
    }
    in_list
}

/// Decides how each field is shown, and returns the number of slots.
fn choose_slots(common: &mut [CommonLine], records: usize) -> Option<usize> {
    let mut wanted = Vec::new();
    for (index, line) in common.iter_mut().enumerate() {
        for (nth, field) in line.variation.fields.iter().enumerate() {
            let present = field.values.iter().flatten().count();
            let (usual, agreeing) = field.usual;
            let names_record = index == 0 && nth == 0 || index < STATE_LINES && is_state(usual);
            let is_clear = agreeing >= 3 && agreeing * 3 >= present * 2 && !names_record && !usual.is_empty();
            line.shown[nth] = if is_clear { Shown::Usual } else { Shown::Blank };
            let value_cost = tokens::estimate(usual) + 1;
            let stated = if is_clear { present - agreeing } else { present };
            let saved = (stated * (field.label_cost + value_cost + 1)) as i64 - (records * value_cost) as i64 - 1;
            // A value with its own labels or commas would be hard to place from a row of cells.
            let is_one_value = || {
                field.values.iter().flatten().all(|value| {
                    !value.starts_with(b",") && !value.ends_with(b",") && (index == 0 || !value.contains_str(": "))
                })
            };
            if names_record || saved > 0 && present * 4 >= records * 3 && is_one_value() || !line.has_label {
                wanted.push((!names_record, line.has_label, -saved, index, nth));
            }
        }
    }
    wanted.sort_unstable();
    let field = |index: usize, nth: usize| -> &Field { &common[index].variation.fields[nth] };
    let mut slots: Vec<Vec<(usize, usize)>> = Vec::new();
    for (.., index, nth) in wanted {
        let room = slots.len() < MAX_SLOTS;
        match slots.iter_mut().find(|slot| repeats(field(slot[0].0, slot[0].1), field(index, nth))) {
            Some(slot) => slot.push((index, nth)),
            None if room => slots.push(vec![(index, nth)]),
            None => {}
        }
    }
    slots.sort_by_key(|slot| slot.iter().min().copied());
    for (slot, fields) in slots.iter().enumerate() {
        fields.iter().for_each(|&(index, nth)| common[index].shown[nth] = Shown::Slot(slot));
    }
    Some(slots.len()).filter(|&count| count > 0)
}

/// Whether `field` gives the same fact as `other`, such as an address twice, in nearly every record.
/// A state or a small count that agrees by chance must not hide behind another's slot.
fn repeats(other: &Field, field: &Field) -> bool {
    let (records, value_cost) = (field.values.len(), tokens::estimate(field.usual.0) + 1);
    let allowed = (records / 4).min(records * value_cost / (field.label_cost + value_cost + 2));
    let mut differing = field.values.iter().zip(&other.values).filter(|(a, b)| a.is_some() && a != b);
    !is_state(field.usual.0)
        && (field.usual.0.len() > 2 || records > 3)
        && differing.nth(if field.label_cost > 0 && value_cost > 3 { allowed } else { 0 }).is_none()
}

/// Whether the reader takes `text` for one more line of the template.
fn is_plain_line(text: &[u8]) -> bool {
    !text.is_empty()
        && text.trim_ascii() == text
        && text != markers::OWN_LINES
        && markers::group_opening(text).is_none()
}

fn template_text(line: &CommonLine) -> Vec<u8> {
    let Variation { common, fields } = &line.variation;
    let (mut text, mut copied) = (Vec::with_capacity(common.len() + 8), 0);
    for (field, shown) in fields.iter().zip(&line.shown) {
        text.extend_from_slice(&common[copied..field.at]);
        copied = field.at;
        match *shown {
            Shown::Slot(slot) => text.extend_from_slice(&[b'$', b'1' + slot as u8]),
            Shown::Usual if !field.usual.0.contains(&b'$') => {
                template::push_value(field.usual.0, &common[copied..], 0, &mut text)
            }
            Shown::Usual | Shown::Blank => text.push(b'_'),
        }
    }
    text.extend_from_slice(&common[copied..]);
    text
}
