//! Splits a run where the records change kind, so that each stretch gets a template of its own.

use std::ops::Range;

use super::fields::Field;
use super::plan::{Plan, Shown};
use super::records::Run;
use crate::notation::syntax::atoms::{Atom, mix};
use crate::notation::write::items::Items;
use crate::notation::write::runs::{self, Grid, Worth, is_state};
use crate::scan::same;
use crate::tokens;

/// What a row pays to say that it lacks a line.
const LACKS_COST: i64 = 4;
/// A group's fixed words, and a little to keep like records together.
const HEADING_COST: i64 = 10;

/// Calls `each` with every stretch of `run`, and its plan if it can be a group.
pub fn for_each(items: &Items, run: &Run, mut each: impl FnMut(Range<usize>, Option<&Plan>)) {
    let whole = Plan::new(items, run, 0..run.len());
    match whole
        .as_ref()
        .filter(|_| run.len() > 3)
        .map(|plan| split(items, plan))
        .filter(|stretches| stretches.len() > 1)
    {
        None => each(0..run.len(), whole.as_ref()),
        Some(stretches) => {
            for stretch in stretches {
                each(stretch.clone(), (stretch.len() > 1).then(|| Plan::new(items, run, stretch)).flatten().as_ref());
            }
        }
    }
}

fn split(items: &Items, plan: &Plan) -> Vec<Range<usize>> {
    let fields = plan.common.iter().flat_map(|line| line.variation.fields.iter().zip(line.shown.iter().copied()));
    let grid = Costs {
        fields: fields.collect(),
        outlines: plan.records.clone().map(|record| outline(items, plan, record)).collect(),
    };
    let template_cost: usize = plan.template.lines.iter().map(|line| tokens::estimate(&line.text) + 1).sum();
    runs::split(&grid, template_cost as i64 + HEADING_COST)
}

/// Keys for which lines a record has and for their wording, each with what the record pays for
/// differing from the template in that.
fn outline(items: &Items, plan: &Plan, record: usize) -> [(u64, i64); 2] {
    let words = |atoms: &[Atom]| atoms.iter().filter(|atom| !atom.is_value).count() as i64;
    let (mut lines, mut wording) = ((0, LACKS_COST * plan.common.len() as i64), (0, 0));
    for at in plan.run.span_of(record..record + 1) {
        let (line, place) = (&plan.run.lines[at], plan.run.placed[at]);
        lines.0 = mix(lines.0, u64::from(place));
        match plan.line_of[place as usize] {
            Some(common) if plan.common[common].constant.is_some() => lines.1 -= LACKS_COST,
            Some(common) => {
                lines.1 -= LACKS_COST;
                let unshared = words(items.atoms(line.text)) - words(plan.template.line_atoms(common));
                if unshared > 1 {
                    wording = (mix(wording.0, line.shape), wording.1 + unshared);
                }
            }
            None => lines.1 += words(items.atoms(line.text)) + 2,
        }
    }
    [lines, wording]
}

/// What each record pays under the whole run's template: for each field, and last for its outline.
struct Costs<'p> {
    fields: Vec<(&'p Field<'p>, Shown)>,
    outlines: Vec<[(u64, i64); 2]>,
}

impl Grid for Costs<'_> {
    fn rows(&self) -> usize {
        self.outlines.len()
    }

    fn columns(&self) -> usize {
        self.fields.len() + 2
    }

    fn repeats(&self, row: usize, column: usize) -> bool {
        match self.fields.get(column) {
            Some((field, _)) => match (field.values[row], field.values[row + 1]) {
                (Some(value), Some(next)) => same(value, next),
                (value, next) => value.is_none() && next.is_none(),
            },
            None => {
                self.outlines[row][column - self.fields.len()].0 == self.outlines[row + 1][column - self.fields.len()].0
            }
        }
    }

    fn worth(&self, row: usize, column: usize) -> Worth {
        let cost = match self.fields.get(column).map(|(field, shown)| (field, shown, field.values[row])) {
            None => self.outlines[row][column - self.fields.len()].1,
            Some((_, Shown::Slot(_), Some(value))) if !is_state(value) && column > 0 => {
                tokens::estimate(value) as i64 + 1
            }
            Some((_, Shown::Slot(_), _) | (_, _, None)) => 0,
            Some((field, Shown::Usual, Some(value))) if value == field.usual.0 => 0,
            Some((field, _, Some(value))) => (tokens::estimate(value) + field.label_cost) as i64 + 1,
        };
        Worth { each: cost, once: cost }
    }
}
