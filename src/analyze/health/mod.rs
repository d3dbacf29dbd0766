//! The one judgement of health, for the profiles, the token budget, `diff` and the pager's colours.
//!
//! `label` and `value` read one field by its words and figures. `judgement` adds what only a whole document
//! shows: values unlike their `fellows`, and readings past the `limits` printed beside them.

mod fellows;
mod figures;
mod judgement;
mod label;
mod limits;
mod lines;
mod marks;
#[cfg(test)]
mod tests;
mod value;

use std::ops::Range;

pub use self::figures::is_zero;
pub use self::judgement::{Judged, Judgement, Verdict};
pub use self::label::{Column, Meaning};
pub use self::value::Reading;
use crate::input::is_device_error;
use crate::model::Document;
use crate::parse::names::Place;
use crate::spec::{OwnWords, Spec, Specs};
use crate::text::has_digit;

/// How much a finding matters, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Often intended or harmless: an unused or shut port, a count of resets.
    Notice,
    /// Not known to be bad, but unlike its fellows, or a state that no list has.
    Odd,
    /// An error count, a failed state, an alarm, a shortfall or a reading past its limit.
    Fault,
    /// The device refused the command or cut its output short.
    DeviceError,
}

/// The bytes of a line or cell that are unhealthy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub range: Range<usize>,
    pub severity: Severity,
}

/// The built-in vocabulary, with a user's own words.
#[derive(Clone, Debug, Default)]
pub struct Judge {
    own: OwnWords,
}

impl Judge {
    pub fn new(specs: &Specs) -> Judge {
        Judge { own: OwnWords::of(specs) }
    }

    /// The health of every field, line and record of a linked document.
    pub fn document<'d>(&self, document: &'d Document, spec: Option<&Spec>) -> Judgement<'d> {
        Judgement::new(self, document, spec)
    }
}

/// Whether `value` is a count of errors or drops above zero.
pub fn is_error_count(label: &[u8], value: &[u8]) -> bool {
    figures::count(value).is_some_and(|count| count > 0.0) && Judge::default().counter(label) == Some(Severity::Fault)
}

/// What is known to be unhealthy in one line of text by itself, in order and with no overlaps.
pub fn in_text(text: &[u8]) -> Vec<Finding> {
    if is_device_error(text) {
        return vec![Finding { range: 0..text.len(), severity: Severity::DeviceError }];
    }
    let mut findings: Vec<Finding> = Vec::new();
    for field in Judge::default().line(text) {
        let (Reading::Bad(severity), Place::Text { phrase, value }) = (field.reading, field.place) else { continue };
        let range = if field.column.counts_errors() && has_digit(value.of(text)) || value.is_empty() {
            phrase.range()
        } else {
            value.range()
        };
        if findings.last().is_none_or(|last| last.range.end <= range.start) {
            findings.push(Finding { range, severity });
        }
    }
    findings
}
