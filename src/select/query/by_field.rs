//! The part of a query that reads fields: it tests each record, and keeps, tabulates or counts those that pass.

use super::columns::{Column, Columns};
use super::condition::Condition;
use super::context;
use super::counts::Counts;
use super::fields::{Records, Source};
use super::record::{MAX_COLUMNS, Mask, Record};
use super::sieve::Sieve;
use super::summary::Summary;
use super::table::{OpenTable, Rows};
use crate::model::Document;
use crate::options::Query;
use crate::select::Selection;

pub enum Outcome {
    Records,
    Fields(OpenTable),
    Counts(Counts),
}

pub struct ByField {
    conditions: Vec<Condition>,
    /// One for each condition, and then those to show or to count.
    pub columns: Columns,
    pub outcome: Outcome,
    /// The context of the last record, while its command's output goes on.
    last_context: context::Fields,
}

impl ByField {
    pub fn new(query: &Query) -> Result<ByField, String> {
        let parse = |test: &String| Condition::parse(test).map_err(|why| format!("--where {test:?}: {why}"));
        let conditions: Vec<Condition> = query.tests.iter().map(parse).collect::<Result<_, _>>()?;
        let names = conditions.iter().map(|test| &test.field).chain(&query.fields).chain(&query.count_by);
        let columns: Vec<Column> = names.map(|name| Column::new(name)).collect();
        if columns.len() > MAX_COLUMNS {
            return Err(format!("a query can name at most {MAX_COLUMNS} fields"));
        }
        let outcome = match (query.fields.is_empty(), query.count_by.is_empty()) {
            (true, true) => Outcome::Records,
            (false, true) => Outcome::Fields(OpenTable::default()),
            (true, false) => Outcome::Counts(Counts::default()),
            (false, false) => return Err("give --fields or --count-by, not both".into()),
        };
        Ok(ByField { conditions, columns: Columns::new(columns), outcome, last_context: Vec::new() })
    }

    /// The columns that are tested, and those that are shown or counted.
    pub fn split_columns(&self) -> (&[Column], &[Column]) {
        self.columns.all.split_at(self.conditions.len())
    }

    /// Another command's output has other fields.
    pub fn start_output(&mut self) {
        self.columns.forget();
        self.last_context.clear();
        self.end_table();
    }

    /// The next rows need their header again.
    pub fn end_table(&mut self) {
        if let Outcome::Fields(open) = &mut self.outcome {
            open.clear();
        }
    }

    /// Adds the answer among the nodes that are `is_candidate` to `selection`, and returns the records in it.
    pub fn select(
        &mut self,
        document: &Document,
        is_candidate: &dyn Fn(usize) -> bool,
        selection: &mut Selection,
        summary: &mut Summary,
    ) -> Vec<usize> {
        let mut records = Records::new(document, std::mem::take(&mut self.last_context));
        // The first records are all read, for the sample values that an empty answer shows.
        let is_first = self.columns.resolve(&mut records);
        let sieves = if is_first || document.is_tree() { Vec::new() } else { self.sieves() };
        let may_pass = |&at: &usize| is_candidate(at) && sieves.iter().all(|sieve| sieve.may_pass(document, at));

        let (columns, tests) = (&mut self.columns.all, self.conditions.len());
        if !is_first && document.records().next().is_some() || summary.has_pattern {
            for column in &mut columns[..tests] {
                column.has_more_values = true;
            }
        }
        let wanted: Mask = (tests..columns.len()).map(|column| 1 << column).sum();
        let (mut record, mut table) = (Record::default(), Rows::new(document));
        let (mut matching, mut picked, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for at in document.records().filter(may_pass) {
            record.read(&mut records, at, columns, matches!(self.outcome, Outcome::Fields(_)));
            if is_first {
                record.note_samples(&mut columns[..tests]);
            }
            if let Some(value) = record.pick(&self.conditions, columns, &mut picked) {
                summary.note_uncompared(value);
            }
            parts.clear();
            for &part in &picked {
                record.rows(part, wanted, &mut parts);
            }
            parts.retain(|&part| is_candidate(record.parts[record.first_row(part)].at));
            // Records of another kind have no value to count, and with no test they would be a list of bare names.
            if matches!(self.outcome, Outcome::Counts(_)) || tests == 0 {
                let has_passed = !parts.is_empty();
                parts.retain(|&part| (tests..columns.len()).any(|index| record.has(part, index, &columns[index])));
                summary.lacking += u64::from(has_passed && parts.is_empty());
            }
            for &part in &parts {
                match &mut self.outcome {
                    Outcome::Records => selection.keep_node(record.parts[record.first_row(part)].at),
                    Outcome::Fields(_) => table.add(&record, part, columns, tests),
                    Outcome::Counts(counts) => counts.add(&record, part, tests..columns.len()),
                }
            }
            if !parts.is_empty() {
                summary.parts += parts.len() as u64;
                matching.push(at);
            }
        }
        if columns.iter().any(|column| column.is_from(Source::Context)) {
            self.last_context = records.into_last_context();
        }
        if let Outcome::Fields(open) = &mut self.outcome {
            table.place(&columns[tests..], selection, open);
        }
        matching
    }

    fn sieves(&self) -> Vec<Sieve> {
        let tests = self.conditions.iter().zip(&self.columns.all);
        // These values need not be among the record's own words.
        let is_elsewhere = |column: &Column| column.is_from(Source::Context) || column.is_from(Source::State);
        tests.filter(|(_, column)| !is_elsewhere(column)).filter_map(|(test, _)| test.sieve()).collect()
    }
}
