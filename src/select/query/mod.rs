//! `--match`, `--where`, `--fields` and `--count-by`.

mod amount;
mod by_field;
mod catalogue;
mod columns;
mod condition;
mod context;
mod counts;
mod fields;
mod network;
mod pattern;
mod record;
pub mod refusals;
mod sieve;
mod summary;
mod table;

use std::io;

use self::by_field::{ByField, Outcome};
use self::fields::{Field, Source, is_same_name, unnumbered};
use self::pattern::Pattern;
pub use self::summary::Ending;
use self::summary::Summary;
use super::{Selection, Shown};
use crate::model::{Document, Syntax};
use crate::options::Query;
use crate::parse::Section;
use crate::parse::names::Named;

/// Answers a query as sections stream by.
pub struct Answerer {
    pattern: Option<Pattern>,
    by_field: ByField,
    summary: Summary,
    shown: Shown,
    first_refusal: Option<String>,
}

impl Query {
    /// Fails if a pattern or a test is malformed. Whether the fields exist shows only once the input is read.
    pub fn check(&self) -> io::Result<()> {
        Answerer::new(self).map(drop)
    }
}

impl Answerer {
    /// `None` if `query` asks nothing.
    pub fn new(query: &Query) -> io::Result<Option<Answerer>> {
        if query.is_empty() {
            return Ok(None);
        }
        let pattern = query.pattern.as_deref().map(|text| Pattern::new(text, query.ignore_case));
        Ok(Some(Answerer {
            pattern: pattern.transpose().map_err(|why| invalid(format!("--match: {why}")))?,
            by_field: ByField::new(query).map_err(invalid)?,
            summary: Summary::new(query.pattern.is_some()),
            shown: Shown::default(),
            first_refusal: None,
        }))
    }

    /// Leaves only the answer in `section`.
    pub fn apply(&mut self, section: &mut Section) {
        section.document = self.answer(&section.document, section.continued).0;
    }

    /// The part of `document` that the query asks for, and its records that match.
    pub fn answer(&mut self, document: &Document, is_continued: bool) -> (Document, Vec<usize>) {
        // The parts of a long list and of JSON Lines are one output, whose fields are known by now.
        if !is_continued && document.lines.first().is_some_and(|first| !document.is_tree() || !first.has_cells()) {
            self.by_field.start_output();
        }
        let (mut selection, matching) = self.select(document, is_continued);
        self.summary.records += document.records().count() as u64;
        self.summary.matching += matching.len() as u64;

        let makes_table = !matches!(self.by_field.outcome, Outcome::Records);
        if !makes_table {
            pattern::add_context(document, &mut selection);
            let is_whole = |&at: &usize| (at..document.end(at)).all(|line| selection.is_kept(line));
            self.summary.is_partial |= !matching.iter().all(is_whole);
        }
        for node in refusals::find(document) {
            self.first_refusal = self.first_refusal.take().or_else(|| refusals::words(document, node));
            self.by_field.end_table();
            refusals::keep(document, node, makes_table, &mut selection);
        }
        let mut answer = selection.finish(&mut self.shown);
        if makes_table {
            answer.syntax = Syntax::Text;
        }
        (answer, matching)
    }

    fn select<'d>(&mut self, document: &'d Document, is_continued: bool) -> (Selection<'d>, Vec<usize>) {
        let mut matches = Selection::new(document);
        if let Some(pattern) = &mut self.pattern {
            pattern.select(document, !is_continued, &mut matches);
        }
        let has_match = |at: usize| self.pattern.is_none() || (at..document.end(at)).any(|line| matches.is_kept(line));
        if self.by_field.columns.all.is_empty() {
            self.summary.has_other_lines |= (0..document.lines.len()).any(|line| matches.is_kept(line));
            let matching = document.records().filter(|&at| has_match(at)).collect();
            return (matches, matching);
        }
        let mut selection = Selection::new(document);
        let matching = self.by_field.select(document, &has_match, &mut selection, &mut self.summary);
        (selection, matching)
    }

    /// Whether `--fields` names `field`, or names none. It holds for the last document that was answered.
    pub fn shows(&self, field: &Named) -> bool {
        let mut shown = self.by_field.split_columns().1.iter().filter_map(|column| column.field.as_ref());
        let is_it = |shown: &Field| match shown.source {
            Source::State => field.is_state(),
            _ => [&field.name, unnumbered(&field.name), field.label].iter().any(|name| is_same_name(name, &shown.name)),
        };
        !matches!(self.by_field.outcome, Outcome::Fields(_)) || shown.any(is_it)
    }

    /// Whether the query may yet fail on a field that no record has had.
    pub fn is_in_doubt(&self) -> bool {
        self.by_field.columns.has_unknown()
    }

    /// Notes input that was not read into records, such as binary data.
    pub fn skip(&mut self, bytes: usize) {
        self.summary.unread_bytes += bytes as u64;
    }

    /// Ends the input. Fails if a field is unknown or ambiguous, or if nothing could be read.
    pub fn finish(&self) -> io::Result<Ending> {
        let summary = &self.summary;
        if summary.records > 0 {
            let refusal = self.first_refusal.as_ref().map(|words| format!("the input says {words:?}, and "));
            self.by_field.columns.check().map_err(|why| invalid(refusal.unwrap_or_default() + &why))?;
        } else if summary.unread_bytes > 0 && summary.is_empty() {
            return Err(invalid("cannot answer the query: the input is not text, or is past a limit".into()));
        }
        let (tested, others) = self.by_field.split_columns();
        Ok(match &self.by_field.outcome {
            Outcome::Counts(counts) => summary.of_counts(tested, counts, others),
            _ => summary.of_records(tested, others),
        })
    }
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
