//! The line that ends an answer: how many records match, and what could make that number mislead.

use bstr::ByteSlice;

use super::catalogue::sample;
use super::columns::Column;
use super::counts::Counts;
use super::fields::Value;
use crate::model::Document;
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
    pub records: u64,
    pub matching: u64,
    /// How many records, further rows and inner records match, each counted by itself.
    pub parts: u64,
    /// Lines outside any record match.
    pub has_other_lines: bool,
    /// Some matching records are shown only in part.
    pub is_partial: bool,
    pub unread_bytes: u64,
    /// How many records had a word where a test needs a number, and the first such value.
    uncompared: (u64, String),
}

impl Summary {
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
    pub fn of_records(&self, tested: &[Column], has_fewer_fields: bool) -> Ending {
        let mut omitted = Vec::new();
        if self.matching < self.records {
            omitted.push(counted(self.records - self.matching, "record"));
        }
        if self.matching > 0 && (has_fewer_fields || self.is_partial) {
            omitted.push(if has_fewer_fields { "other fields" } else { "other lines" }.to_owned());
        }
        let omitted = (!omitted.is_empty()).then(|| omitted.join(", "));
        let mut words = format!("{} match", self.share());
        if self.parts > self.matching {
            words += &format!(", in {} rows or parts", self.parts);
        }
        words += &self.doubts(tested);
        let marker = marker(omitted.as_deref().unwrap_or("no record"), &words);
        let is_complete = self.is_complete() && !self.is_partial;
        Ending { counts: None, marker, omitted, is_complete, is_empty: self.is_empty() }
    }

    /// `[total: 48 of 48 records; 3 distinct values]`
    pub fn of_counts(&self, tested: &[Column], counts: &Counts, counted_by: &[Column]) -> Ending {
        let tally = counts.tally(counted_by);
        let total = if tally.total == self.matching { String::new() } else { format!("{} in ", tally.total) };
        let mut values = counted(tally.distinct, "distinct value");
        if tally.has_overflowed {
            values = format!("over {values}, and those after them were not ranked");
        }
        if tally.hidden > 0 {
            values += &format!("; the omitted ones total {}", tally.hidden);
        }
        Ending {
            counts: Some(tally.table),
            marker: format!("[total: {total}{}; {values}{}]", self.share(), self.doubts(tested)),
            omitted: Some("all but the counts".into()),
            is_complete: self.is_complete() && tally.hidden == 0,
            is_empty: self.is_empty(),
        }
    }

    fn is_complete(&self) -> bool {
        self.records > 0 && self.matching == self.records && self.unread_bytes == 0
    }

    fn share(&self) -> String {
        format!("{} of {} records", self.matching, self.records)
    }

    /// The doubts, each after a semicolon. An empty answer shows what the `tested` fields do hold.
    fn doubts(&self, tested: &[Column]) -> String {
        let mut text = String::new();
        for column in tested.iter().filter(|column| self.matching == 0 && !column.samples.is_empty()) {
            let doubt = format!("; {} has values such as {}", column.heading().as_bstr(), column.samples.join(", "));
            if !text.contains(&doubt) {
                text += &doubt;
            }
        }
        if let (count @ 1.., example) = &self.uncompared {
            text += &format!("; {} could not be compared, such as {example}", counted(*count, "record"));
        }
        if self.unread_bytes > 0 {
            text += &format!("; {} of input could not be read", counted(self.unread_bytes, "byte"));
        }
        text
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
