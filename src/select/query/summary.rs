//! The line that ends an answer: how many records match, and what could make that number mislead.

use bstr::ByteSlice;

use super::columns::Column;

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
    /// How many records had a word where a test needs a number, and the first such value.
    pub strangers: (u64, String),
    pub unread_bytes: u64,
}

impl Summary {
    pub fn is_empty(&self) -> bool {
        self.matching == 0 && !self.has_other_lines
    }

    /// What the output lacks.
    pub fn omitted(&self, has_fewer_fields: bool) -> String {
        let records = (self.matching < self.records).then(|| counted(self.records - self.matching, "record"));
        let details = match () {
            () if self.matching == 0 => None,
            () if has_fewer_fields => Some("other fields".to_owned()),
            () => self.is_partial.then(|| "other lines".to_owned()),
        };
        let parts: Vec<String> = records.into_iter().chain(details).collect();
        if parts.is_empty() { "no record".to_owned() } else { parts.join(", ") }
    }

    /// `3 of 48 records`
    pub fn share(&self) -> String {
        format!("{} of {}", self.matching, counted(self.records, "record"))
    }

    /// The doubts, each after a semicolon. An empty answer shows what the `tested` fields do hold.
    pub fn doubts(&self, tested: &[Column]) -> String {
        let mut text = String::new();
        for column in tested.iter().filter(|column| self.matching == 0 && !column.samples.is_empty()) {
            let doubt = format!("; {} has values such as {}", column.heading().as_bstr(), column.samples.join(", "));
            if !text.contains(&doubt) {
                text += &doubt;
            }
        }
        if let (count @ 1.., example) = &self.strangers {
            text += &format!("; {} could not be compared, such as {example}", counted(*count, "record"));
        }
        if self.unread_bytes > 0 {
            text += &format!("; {} of input could not be read", counted(self.unread_bytes, "byte"));
        }
        text
    }
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
