//! `--match`, `--where`, `--fields` and `--count-by`.

mod amount;
mod catalogue;
mod columns;
mod condition;
mod context;
mod counts;
mod fields;
mod network;
mod pattern;
mod record;
mod refusals;
mod sieve;
mod summary;
mod table;

use std::io;

use bstr::ByteSlice;

pub use self::amount::Amount;
use self::columns::{Column, Columns};
use self::condition::Condition;
use self::counts::Counts;
use self::fields::{Records, Source, is_same_name, unnumbered};
use self::pattern::Pattern;
use self::record::{MAX_COLUMNS, Mask, Record};
use self::sieve::Sieve;
use self::summary::{Summary, counted};
use self::table::Rows;
use super::{Selection, Shown, marker};
use crate::model::{Document, Kind, Syntax};
use crate::options::Query;
use crate::parse::Section;
use crate::parse::names::Named;

/// Answers a query as sections stream by.
pub struct Answerer {
    pattern: Option<Pattern>,
    conditions: Vec<Condition>,
    /// One for each condition, and then those to show or to count.
    columns: Columns,
    shows_fields: bool,
    counts: Option<Counts>,
    summary: Summary,
    shown: Shown,
    /// The header of the table of fields that the output ends with.
    open_header: Vec<Vec<u8>>,
    /// The context of the last record, while its command's output goes on.
    last_context: context::Fields,
    first_refusal: Option<String>,
}

/// What follows the last section.
pub struct Ending {
    /// The table of `--count-by`.
    pub counts: Option<Document>,
    /// A bracket line that says how many records match.
    pub marker: String,
    /// What the output lacks, in words.
    pub omitted: String,
    /// Every record is there, and nothing is in doubt, so a program needs no marker.
    pub is_complete: bool,
    /// Nothing matched.
    pub is_empty: bool,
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
        let compile =
            |text: &str| Pattern::new(text, query.ignore_case).map_err(|why| invalid(format!("--match: {why}")));
        let parse = |test: &String| Condition::parse(test).map_err(|why| invalid(format!("--where {test:?}: {why}")));
        let conditions: Vec<Condition> = query.tests.iter().map(parse).collect::<io::Result<_>>()?;
        let names = conditions.iter().map(|test| &test.field).chain(&query.fields).chain(&query.count_by);
        let columns: Vec<Column> = names.map(|name| Column::new(name)).collect();
        if !query.fields.is_empty() && !query.count_by.is_empty() {
            return Err(invalid("give --fields or --count-by, not both".into()));
        }
        if columns.len() > MAX_COLUMNS {
            return Err(invalid(format!("a query can name at most {MAX_COLUMNS} fields")));
        }
        Ok(Some(Answerer {
            pattern: query.pattern.as_deref().map(compile).transpose()?,
            conditions,
            columns: Columns::new(columns),
            shows_fields: !query.fields.is_empty(),
            counts: (!query.count_by.is_empty()).then(Counts::default),
            summary: Summary::default(),
            shown: Shown::default(),
            open_header: Vec::new(),
            last_context: Vec::new(),
            first_refusal: None,
        }))
    }

    /// Leaves only the answer in `section`, and returns the records that match, as lines of the document that it had.
    pub fn apply(&mut self, section: &mut Section) -> Vec<usize> {
        let (answer, matching) = self.answer(&section.document, section.continued);
        section.document = answer;
        matching
    }

    /// The part of `document` that the query asks for, and its records that match.
    pub fn answer(&mut self, document: &Document, is_continued: bool) -> (Document, Vec<usize>) {
        // The parts of a long list and of JSON Lines are one output, whose fields are known by now.
        if !is_continued && document.lines.first().is_some_and(|first| !document.is_tree() || !first.has_cells()) {
            self.columns.forget();
            self.last_context.clear();
            self.open_header.clear();
        }
        let mut selection = Selection::new(document);
        if let Some(pattern) = &mut self.pattern {
            pattern.select(document, !is_continued, &mut selection);
        }
        let has_match = |selection: &Selection, at: usize| (at..document.end(at)).any(|line| selection.is_kept(line));
        let matching: Vec<usize> = if self.columns.all.is_empty() {
            self.summary.has_other_lines |= (0..document.lines.len()).any(|line| selection.is_kept(line));
            document.records().filter(|&at| has_match(&selection, at)).collect()
        } else {
            let matches = std::mem::replace(&mut selection, Selection::new(document));
            let has_pattern = self.pattern.is_some();
            self.ask_records(document, &|at| !has_pattern || has_match(&matches, at), &mut selection)
        };
        self.summary.records += document.records().count() as u64;
        self.summary.matching += matching.len() as u64;

        let makes_table = self.shows_fields || self.counts.is_some();
        if !makes_table {
            pattern::add_context(document, &mut selection);
            let is_whole = |&at: &usize| (at..document.end(at)).all(|line| selection.is_kept(line));
            self.summary.is_partial |= !matching.iter().all(is_whole);
        }
        self.keep_refusals(document, makes_table, &mut selection);
        let mut answer = selection.finish(&mut self.shown);
        if makes_table {
            answer.syntax = Syntax::Text;
        }
        (answer, matching)
    }

    /// Tests, counts or tabulates the records whose lines `has_match`, and returns those that are in the answer.
    fn ask_records(
        &mut self,
        document: &Document,
        has_match: &dyn Fn(usize) -> bool,
        selection: &mut Selection,
    ) -> Vec<usize> {
        let mut records = Records::new(document, std::mem::take(&mut self.last_context));
        let (mut record, mut table) = (Record::default(), Rows::default());
        let (mut matching, mut picked, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        let is_new = self.columns.resolve(&mut records);
        let (columns, tests) = (&mut self.columns.all, self.conditions.len());
        let wanted: Mask = (tests..columns.len()).map(|column| 1 << column).sum();
        // The first records are all read, for the sample values that an empty answer shows.
        let in_record = self.conditions.iter().zip(&*columns).filter(|(_, it)| !is_new && !it.is_from(Source::Context));
        let sieves: Vec<Sieve> = in_record.filter_map(|(condition, _)| condition.sieve()).collect();
        let may_match = |&at: &usize| has_match(at) && sieves.iter().all(|sieve| sieve.may_pass(document, at));
        for at in document.records().filter(may_match) {
            record.read(&mut records, at, columns, self.shows_fields);
            for (index, column) in columns[..tests].iter_mut().enumerate().filter(|_| is_new) {
                for value in (0..record.parts.len()).flat_map(|part| record.values(part, index)) {
                    column.note_sample(&value.text);
                }
            }
            picked.clear();
            if let Some(value) = record.pick(&self.conditions, columns, &mut picked) {
                let (count, example) = &mut self.summary.strangers;
                *count += 1;
                if example.is_empty() {
                    *example = format!("{} {}", value.name.as_bstr(), catalogue::sample(&value.text));
                }
            }
            rows.clear();
            for &part in &picked {
                record.rows(part, wanted, &mut rows);
            }
            rows.retain(|&part| has_match(record.parts[part].at) || record.parts[part].is_further_row);
            let has_field = |part: usize, index: usize| {
                !record.values(part, index).is_empty() || record.is_blank(part, index, &columns[index])
            };
            if let Some(counts) = &mut self.counts {
                rows.retain(|&part| counts.add(&record, part, columns, tests));
            } else if self.shows_fields {
                // With no test, records of another kind would be a list of bare names.
                rows.retain(|&part| tests > 0 || (0..columns.len()).any(|index| has_field(part, index)));
                for &part in &rows {
                    table.add(document, &record, part, columns, tests);
                }
            } else {
                for &part in &rows {
                    let first_row = record.outwards(part).find(|&outer| !record.parts[outer].is_further_row);
                    selection.keep_node(record.parts[first_row.unwrap_or(part)].at);
                }
            }
            self.summary.parts += rows.len() as u64;
            matching.extend((!rows.is_empty()).then_some(at));
        }
        if columns.iter().any(|column| column.is_from(Source::Context)) {
            self.last_context = records.into_last_context();
        }
        table.place(document, columns, selection, &mut self.open_header);
        matching
    }

    fn keep_refusals(&mut self, document: &Document, makes_table: bool, selection: &mut Selection) {
        for node in refusals::find(document) {
            let is_words = |line: &Vec<u8>| document.lines[node].kind != Kind::Note && line.trim_ascii() != b"^";
            if self.first_refusal.is_none() {
                self.first_refusal =
                    refusals::lines(document, node).find(is_words).map(|line| line.to_str_lossy().into());
            }
            self.open_header.clear();
            let is_member = |above: &usize| matches!(document.lines[*above].kind, Kind::Member(_));
            let root = std::iter::once(node).chain(document.ancestors(node)).filter(is_member).last();
            let Some(root) = root.filter(|_| makes_table) else {
                selection.keep_node(node);
                continue;
            };
            // The answer is text, so it cannot hold a part of a tree.
            let mut text = Document::default();
            for line in
                refusals::lines(document, node).flat_map(|line| line.lines().map(<[u8]>::to_vec).collect::<Vec<_>>())
            {
                text.push_text(Kind::Exact, 0, &line);
            }
            selection.insert(root, text);
        }
    }

    /// Whether `--fields` names `field`, or names none. It holds for the last document that was answered.
    pub fn shows(&self, field: &Named) -> bool {
        let shown = self.columns.all[self.conditions.len()..].iter().filter_map(|column| column.field.as_ref());
        let is_it = |shown: &fields::Field| match shown.source {
            Source::State => field.is_state(),
            _ => [&field.name, unnumbered(&field.name), field.label].iter().any(|name| is_same_name(name, &shown.name)),
        };
        !self.shows_fields || shown.into_iter().any(is_it)
    }

    /// Whether the query may yet fail on a field that no record has had.
    pub fn is_in_doubt(&self) -> bool {
        self.columns.has_unknown()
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
            self.columns.check().map_err(|why| invalid(refusal.unwrap_or_default() + &why))?;
        } else if summary.unread_bytes > 0 && summary.is_empty() {
            return Err(invalid("cannot answer the query: the input is not text, or is past a limit".into()));
        }
        let (tested, counted_by) = self.columns.all.split_at(self.conditions.len());
        let (share, doubts) = (summary.share(), summary.doubts(tested));
        let is_complete = summary.records > 0 && summary.matching == summary.records && doubts.is_empty();
        let mut ending = Ending {
            counts: None,
            marker: String::new(),
            omitted: String::new(),
            is_complete,
            is_empty: summary.is_empty(),
        };
        if let Some(counts) = &self.counts {
            let (table, values) = counts.table(counted_by);
            let total =
                if counts.total() == summary.matching { String::new() } else { format!("{} in ", counts.total()) };
            ending.is_complete &= !values.contains("omitted");
            (ending.counts, ending.omitted) = (Some(table), "all but the counts".into());
            ending.marker = format!("[total: {total}{share}; {values}{doubts}]");
            return Ok(ending);
        }
        let has_parts = summary.parts > summary.matching;
        let parts = if has_parts {
            format!(", in {}", counted(summary.parts, "row or part").replace("row or", "rows or"))
        } else {
            String::new()
        };
        ending.is_complete &= !summary.is_partial;
        ending.omitted = summary.omitted(self.shows_fields);
        ending.marker = marker(&ending.omitted, &format!("{share} match{parts}{doubts}"));
        Ok(ending)
    }
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
