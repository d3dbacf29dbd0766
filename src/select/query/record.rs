//! One record with the records within it, as the values of a query's columns.
//!
//! A prefix's paths and a VRF's neighbours are records within a record. Each such *part* has its own values, and
//! takes those that it lacks from the parts that it is in. So `via=192.0.2.1` and `metric>0` must hold for one path.

use std::ops::Range;

use super::columns::Column;
use super::condition::Condition;
use super::fields::{Records, Source, Value, goes_on};
use crate::model::{Role, note};

/// A bit for each column.
pub type Mask = u64;
pub const MAX_COLUMNS: usize = Mask::BITS as usize;

pub struct Part<'d> {
    pub at: usize,
    pub parent: Option<usize>,
    /// Present if the record was read with its names.
    pub name: Option<Value<'d>>,
    pub is_further_row: bool,
    shape: u32,
    /// The index after the last part within it.
    end: usize,
    /// The columns that it has values for, and those that the parts within it have.
    own: Mask,
    within: Mask,
    /// Those of `own` that say something about this part. A further row's name and blank cells do not.
    telling: Mask,
}

enum Verdict<'r, 'd> {
    Holds,
    Fails,
    /// The test needs a number, and this is none.
    Uncompared(&'r Value<'d>),
}

/// The first part is the record itself. Its buffers are reused.
#[derive(Default)]
pub struct Record<'d> {
    pub parts: Vec<Part<'d>>,
    /// Present if it was read with its names, and its name is only a number.
    pub title: Option<Value<'d>>,
    values: Vec<Value<'d>>,
    /// For each part and column, a range of `values`.
    cells: Vec<Range<usize>>,
    width: usize,
}

impl<'d> Record<'d> {
    pub fn read(&mut self, records: &mut Records<'d>, record: usize, columns: &mut [Column], with_names: bool) {
        let document = records.document;
        self.parts.clear();
        self.values.clear();
        self.cells.clear();
        self.width = columns.len();
        for at in (record..document.end(record)).filter(|&at| document.lines[at].role == Role::Record) {
            records.read(at);
            let mut outer = std::iter::successors(self.parts.len().checked_sub(1), |&part| self.parts[part].parent);
            let parent = outer.find(|&part| document.end(self.parts[part].at) > at);
            let (shape, is_further_row) = (document.lines[at].shape, goes_on(document, at));
            let (mut own, mut telling) = (0, 0);
            for (index, column) in columns.iter_mut().enumerate() {
                let start = self.values.len();
                let is_inherited = parent.is_some() && column.is_from(Source::Context);
                if let Some(field) = column.field.as_ref().filter(|_| !is_inherited) {
                    records.values(field, &mut self.values);
                }
                let is_own = self.values.len() > start;
                // A route with many next hops only holds records, so its `prefix` is a heading's field to them.
                let may_be_above = !is_own && parent.is_none() && document.is_tree() && !column.shapes.contains(&shape);
                if let Some(field) = column.field.as_ref().filter(|_| may_be_above) {
                    records.context_value(&field.name, &mut self.values);
                }
                if let Some(first) = self.values.get(start) {
                    let is_silent = is_further_row && (first.text.is_empty() || first.text == records.name().text);
                    if column.is_from(Source::State) && parent.is_none() {
                        column.note_label(&first.name);
                    }
                    own |= 1 << index;
                    telling |= Mask::from(!is_silent) << index;
                }
                if is_own {
                    column.shapes.insert(shape);
                }
                self.cells.push(start..self.values.len());
            }
            if with_names && parent.is_none() {
                self.title = records.title();
            }
            let name = with_names.then(|| if parent.is_none() { records.name() } else { records.inner_name() });
            let end = self.parts.len() + 1;
            self.parts.push(Part { at, parent, name, is_further_row, shape, end, own, within: 0, telling });
        }
        self.lift_sections();
    }

    /// An inner record with no like one beside it, such as a route's only next hop, is a section of its parent.
    fn lift_sections(&mut self) {
        for part in (1..self.parts.len()).rev() {
            let Part { parent: Some(parent), shape, end, own, within, .. } = self.parts[part] else { continue };
            self.parts[parent].end = self.parts[parent].end.max(end);
            self.parts[parent].within |= own | within;
            let is_like = |other: &Part| other.parent == Some(parent) && other.shape == shape;
            let mut others = self.parts[parent + 1..part].iter().rev().chain(&self.parts[end..self.parts[parent].end]);
            if own & !self.parts[parent].own == 0 || others.any(is_like) {
                continue;
            }
            let elsewhere = self.children(parent).filter(|&other| other != part);
            let elsewhere = elsewhere.fold(self.parts[parent].own, |all, other| all | self.parts[other].own);
            for column in (0..self.width).filter(|column| has_bit(own & !elsewhere, *column)) {
                self.cells[parent * self.width + column] = self.cells[part * self.width + column].clone();
                self.parts[parent].own |= 1 << column;
                self.parts[parent].telling |= 1 << column;
            }
        }
    }

    fn children(&self, part: usize) -> impl Iterator<Item = usize> {
        (part + 1..self.parts[part].end).filter(move |&inner| self.parts[inner].parent == Some(part))
    }

    /// `part` and the parts that it is in, innermost first.
    pub fn outwards(&self, part: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(part), |&inner| self.parts[inner].parent)
    }

    /// The values that `part` has in a column, or else takes from a part that it is in.
    pub fn values(&self, part: usize, column: usize) -> &[Value<'d>] {
        let owner = self.outwards(part).find(|&outer| has_bit(self.parts[outer].own, column));
        owner.map_or(&[], |owner| &self.values[self.cells[owner * self.width + column].clone()])
    }

    /// The row that `part` goes on from, or else `part` itself.
    pub fn first_row(&self, part: usize) -> usize {
        self.outwards(part).find(|&outer| !self.parts[outer].is_further_row).unwrap_or(part)
    }

    /// Whether `part` has a value in a column, or is blank there.
    pub fn has(&self, part: usize, index: usize, column: &Column) -> bool {
        !self.values(part, index).is_empty() || self.is_blank(part, index, column)
    }

    /// Whether `part` lacks a field that others of its kind have, as a port may lack a description.
    fn is_blank(&self, part: usize, index: usize, column: &Column) -> bool {
        let Part { shape, within, .. } = self.parts[part];
        let is_of_kind = || column.field.is_some() && column.shapes.contains(&shape);
        self.values(part, index).is_empty() && !has_bit(within, index) && is_of_kind()
    }

    pub fn note_samples(&self, columns: &mut [Column]) {
        for (index, column) in columns.iter_mut().enumerate() {
            for value in (0..self.parts.len()).flat_map(|part| self.values(part, index)) {
                column.note_sample(&value.text);
            }
        }
    }

    /// Sets `picked` to the outermost parts for which all `conditions` hold, and each such further row. The first
    /// columns are the conditions'. Returns a value that could not be compared, if only that kept the record out.
    pub fn pick(&self, conditions: &[Condition], columns: &[Column], picked: &mut Vec<usize>) -> Option<&Value<'d>> {
        picked.clear();
        let (mut part, mut doubt) = (0, None);
        while let Some(own) = self.parts.get(part) {
            let tests = || conditions.iter().zip(columns).enumerate();
            // A part that only takes its values from above has been judged there.
            let is_tested = |(index, (_, column)): (usize, (&Condition, &Column))| {
                has_bit(own.telling, index) || self.is_blank(part, index, column)
            };
            let is_judged = part == 0 || own.is_further_row && own.telling != 0 || tests().any(is_tested);
            let mut verdict = if is_judged { Verdict::Holds } else { Verdict::Fails };
            for (index, (condition, column)) in tests() {
                match self.verdict(part, index, condition, column) {
                    _ if matches!(verdict, Verdict::Fails) => break,
                    Verdict::Holds => {}
                    other => verdict = other,
                }
            }
            let has_further_rows = || self.children(part).any(|inner| self.parts[inner].is_further_row);
            let mut next = part + 1;
            match verdict {
                Verdict::Holds => {
                    picked.push(part);
                    next = if has_further_rows() { next } else { own.end };
                }
                Verdict::Uncompared(value) => doubt = doubt.or(Some(value)),
                Verdict::Fails => {}
            }
            part = next;
        }
        doubt.filter(|_| picked.is_empty())
    }

    fn verdict(&self, part: usize, index: usize, condition: &Condition, column: &Column) -> Verdict<'_, 'd> {
        // Every part has a name, so `name!=Gi0/1` would hold for something within Gi0/1.
        let part = if condition.is_negated && column.is_from(Source::Name) { 0 } else { part };
        if !self.has(part, index, column) {
            return Verdict::Fails;
        }
        let values = self.values(part, index);
        let (mut passes, mut doubt) = (values.is_empty() && condition.passes(b"", b"") == Some(true), None);
        for value in values {
            match condition.passes(&value.name, &value.text) {
                Some(passed) => passes |= passed,
                None => doubt = Some(value),
            }
        }
        match doubt {
            _ if passes != condition.is_negated => Verdict::Holds,
            Some(value) => Verdict::Uncompared(value),
            None => Verdict::Fails,
        }
    }

    /// Appends the parts that give a row each for the `wanted` columns: `part`, or those in it that have what it lacks.
    pub fn rows(&self, part: usize, wanted: Mask, rows: &mut Vec<usize>) {
        let missing = self.outwards(part).fold(wanted, |missing, outer| missing & !self.parts[outer].own);
        let count = rows.len();
        if self.parts[part].within & missing != 0 {
            let has_some = |inner: &Part| (inner.own | inner.within) & missing != 0;
            let mut shapes: Vec<u32> = Vec::new();
            for inner in self.children(part).map(|inner| &self.parts[inner]).filter(|inner| has_some(inner)) {
                note(&mut shapes, inner.shape);
            }
            for inner in self.children(part).filter(|&inner| shapes.contains(&self.parts[inner].shape)) {
                self.rows(inner, wanted, rows);
                let is_further = |&row: &usize| self.parts[row].is_further_row && self.parts[row].telling & wanted != 0;
                rows.extend(self.children(inner).filter(is_further));
            }
        }
        if rows.len() == count {
            rows.push(part);
        }
    }
}

fn has_bit(mask: Mask, column: usize) -> bool {
    mask >> column & 1 == 1
}
