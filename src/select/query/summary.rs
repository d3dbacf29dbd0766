//! The line that ends an answer: how many records match, and what could make that number mislead.

use bstr::ByteSlice;

use super::catalogue::sample;
use super::columns::Column;
use super::counts::Counts;
use super::fields::{Value, is_same_name};
use crate::model::{Document, note};
use crate::select::marker;

/// What follows the last section.
pub struct Ending {
    /// The table of `--count-by`.
    pub counts: Option<Document>,
    /// A bracket line that says how many records match.
    pub marker: String,
    /// What the output lacks, in words.
    pub omitted: Option<String>,
    /// Every record is accounted for, and nothing is in doubt, so a program needs no marker.
    pub is_complete: bool,
    /// Nothing matched.
    pub is_empty: bool,
}

#[derive(Default)]
pub struct Summary {
    pub has_pattern: bool,
    pub records: u64,
    pub matching: u64,
    /// How many records, further rows and inner records match, each counted by itself.
    pub parts: u64,
    /// How many records pass, but are of a kind that lacks the fields to show or to count.
    pub lacking: u64,
    /// Lines outside any record match.
    pub has_other_lines: bool,
    /// Some matching records are shown only in part.
    pub is_partial: bool,
    pub unread_bytes: u64,
    /// How many records had a word where a test needs a number, and the first such value.
    uncompared: (u64, String),
}

impl Summary {
    pub fn new(has_pattern: bool) -> Summary {
        Summary { has_pattern, ..Summary::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.matching == 0 && !self.has_other_lines
    }

    pub fn note_uncompared(&mut self, value: &Value) {
        let (count, example) = &mut self.uncompared;
        *count += 1;
        if example.is_empty() {
            *example = format!("{} {}", sample(&value.name), sample(&value.text));
        }
    }

    /// `[omitted: 45 records; 3 of 48 records match]`
    pub fn of_records(&self, tested: &[Column], shown: &[Column]) -> Ending {
        let mut omitted = Vec::new();
        if self.matching < self.records {
            omitted.push(counted(self.records - self.matching, "record"));
        }
        if self.matching > 0 && (!shown.is_empty() || self.is_partial) {
            omitted.push(if shown.is_empty() { "other lines" } else { "other fields" }.to_owned());
        }
        let omitted = (!omitted.is_empty()).then(|| omitted.join(", "));
        let mut words = self.share(tested);
        if self.parts > self.matching {
            words += &format!(", in {} rows or parts", self.parts);
        }
        words += &self.doubts(tested, shown);
        let marker = marker(omitted.as_deref().unwrap_or("no record"), &words);
        let is_complete = self.is_complete() && !self.is_partial;
        Ending { counts: None, marker, omitted, is_complete, is_empty: self.is_empty() }
    }

    /// `[total: 48 records; 3 distinct values]`
    pub fn of_counts(&self, tested: &[Column], counts: &Counts, counted_by: &[Column]) -> Ending {
        let tally = counts.tally(counted_by);
        let mut words = self.share(tested);
        if tally.total != self.matching {
            words += &format!(", but {} counted, since some have several values", tally.total);
        }
        let values = counted(tally.distinct, "distinct value");
        words += &match tally.has_overflowed {
            true => format!("; over {values}, and those after them were not ranked"),
            false => format!("; {values}"),
        };
        if tally.hidden > 0 {
            words += &format!("; the omitted ones total {}", tally.hidden);
        }
        Ending {
            counts: Some(tally.table),
            marker: format!("[total: {words}{}]", self.doubts(tested, counted_by)),
            omitted: Some("all but the counts".into()),
            is_complete: self.is_complete() && tally.hidden == 0,
            is_empty: self.is_empty(),
        }
    }

    fn is_complete(&self) -> bool {
        self.records > 0 && self.matching == self.records && self.unread_bytes == 0
    }

    fn share(&self, tested: &[Column]) -> String {
        let Summary { matching, records, .. } = *self;
        match self.has_pattern || !tested.is_empty() {
            true => format!("{matching} of {records} records match"),
            false if matching == records => counted(records, "record"),
            false => format!("{matching} of {records} records"),
        }
    }

    /// The doubts, each after a semicolon. An empty answer shows what the `tested` fields do hold.
    fn doubts(&self, tested: &[Column], others: &[Column]) -> String {
        let mut doubts = Vec::new();
        if self.lacking > 0 {
            doubts.push(format!("{} of another kind, with no such field", counted(self.lacking, "more record")));
        }
        for column in tested.iter().chain(others) {
            if column.labels.iter().any(|label| !is_same_name(label.as_bytes(), column.heading())) {
                note(
                    &mut doubts,
                    format!("{} is the field {}", column.heading().as_bstr(), column.labels.join(" or ")),
                );
            }
        }
        for column in tested.iter().filter(|column| self.matching == 0 && !column.samples.is_empty()) {
            let (name, values) = (column.heading().as_bstr(), column.samples.join(", "));
            let verb = if column.has_more_values { "has values such as" } else { "is only ever" };
            note(&mut doubts, format!("{name} {verb} {values}"));
        }
        if let (count @ 1.., example) = &self.uncompared {
            doubts.push(format!("{} could not be compared, such as {example}", counted(*count, "record")));
        }
        if self.unread_bytes > 0 {
            doubts.push(format!("{} of input could not be read", counted(self.unread_bytes, "byte")));
        }
        doubts.iter().flat_map(|doubt| ["; ", doubt]).collect()
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
