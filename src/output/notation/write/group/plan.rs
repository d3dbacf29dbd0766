//! A template, and the records that are rows under it.

use super::columns::{Place, Planner, Record, SAMPLE_RECORDS};
use super::pattern::{Lines, Pattern};
use super::{MIN_RECORDS, parts};
use crate::model::{Kind, ValueKind};
use crate::output::notation::syntax::cells::{Cell, Separator};
use crate::output::notation::syntax::template::{self, Template};
use crate::output::notation::write::rows::Rows;
use crate::tokens::estimate;

/// Each round plans again without the records that did not fit the last.
const MAX_ROUNDS: usize = 3;

pub struct Group<'a> {
    pub template: Template,
    /// For each of its lines, the sheet's line with the same text, if there is one.
    pub sources: Vec<Option<usize>>,
    /// The depth of its rows.
    pub depth: u16,
    pub has_remarks: bool,
    /// Its records differ in their first lines, so a row says which record it is.
    pub has_names: bool,
    pub is_in_tree: bool,
    pub records: Vec<Record>,
    /// The columns under each header. Most groups have one.
    pub parts: Vec<Vec<usize>>,
    /// For each column, whether it shows a name or a state, and so must be in every row.
    pub is_needed: Vec<bool>,
    /// What a record costs on average as text and as a row, without its own lines.
    pub text_tokens: usize,
    pub row_tokens: usize,
    values: Vec<Cell<'a>>,
    /// The place that each column shows.
    places: Vec<usize>,
}

impl<'a> Group<'a> {
    /// The group of those of `nodes` that fit `outline`, if enough do.
    pub fn new(lines: &mut Lines<'a>, outline: &[Pattern<'a>], nodes: &[usize]) -> Option<Group<'a>> {
        let mut planner = Planner::new(lines.sheet, outline);
        if planner.places.is_empty() {
            return None;
        }
        for &node in nodes {
            planner.add_if_it_fits(lines, node);
        }
        for round in 1..=MAX_ROUNDS {
            if planner.records.len() < MIN_RECORDS {
                break;
            }
            planner.choose();
            let template = planner.template()?;
            let is_settled = planner.keep_those_that_fit(&template, round == MAX_ROUNDS);
            if (is_settled || round == MAX_ROUNDS) && planner.records.len() >= MIN_RECORDS {
                return Some(Group::planned(planner, template));
            }
        }
        None
    }

    fn planned(planner: Planner<'_, 'a>, template: Template) -> Group<'a> {
        let source = |(pattern, line): (&Pattern, &template::Line)| {
            let source = &planner.document.lines[pattern.line];
            (source.kind == Kind::Text && !source.aligned && *pattern.text == *line.text).then_some(pattern.line)
        };
        let places = planner.columns();
        let is_name = |place: &Place| {
            place.line == 0 && place.field.kind != ValueKind::Time && place.differing * 2 >= planner.records.len()
        };
        let mut group = Group {
            sources: planner.outline.iter().zip(&template.lines).map(source).collect(),
            depth: template.lines.iter().map(|line| line.depth).min().unwrap_or(0),
            has_remarks: planner.records.iter().any(|record| !record.remarks.is_empty()),
            has_names: places.iter().map(|&place| &planner.places[place]).any(is_name),
            is_in_tree: planner.is_in_tree,
            parts: parts::split(&planner, &template),
            is_needed: places.iter().map(|&place| planner.places[place].is_needed).collect(),
            text_tokens: planner.text_tokens(),
            row_tokens: 0,
            places,
            template,
            records: planner.records,
            values: planner.values,
        };
        let sample = group.records.iter().step_by(group.records.len().div_ceil(SAMPLE_RECORDS));
        let mut text = Vec::new();
        for part in &group.parts {
            let rows = group.rows(sample.clone(), part);
            let separator = group.separator(&rows);
            rows.rows.iter().for_each(|row| rows.write(row, separator, &mut text));
        }
        group.row_tokens = estimate(&text).div_ceil(sample.count());
        group
    }

    /// The rows of `records`, in some `columns`. Remarks go with the first part, and own lines with the last.
    pub fn rows<'r>(&self, records: impl ExactSizeIterator<Item = &'r Record>, columns: &[usize]) -> Rows<'_> {
        let has = |part: &Vec<usize>| part.iter().all(|column| columns.contains(column));
        let (is_first, is_last) = (has(&self.parts[0]), has(&self.parts[self.parts.len() - 1]));
        let mut rows =
            Rows::new(columns.iter().map(|&column| &self.template.names[column][..]).collect(), records.len());
        for record in records {
            let cells = columns.iter().map(|&column| self.values[record.first_value + self.places[column]]);
            let remarks = if is_first { record.remarks.clone() } else { Vec::new() };
            rows.push(cells, remarks, if is_last { record.own_lines.clone() } else { 0..0 });
        }
        rows
    }

    /// With no header to show it, the separator is always a space.
    pub fn separator(&self, rows: &Rows) -> Separator {
        if self.template.lines.len() == 1 { Separator::Space } else { rows.separator(0) }
    }
}
