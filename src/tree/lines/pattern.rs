//! A list of long strings of one pattern, such as the capabilities in a NETCONF hello:
//!
//! ```text
//! capability: |each http://example.com/yang/$1?module=$1&revision=$2
//!  example-bgp 2025-11-09
//!  - urn:ietf:params:netconf:base:1.1
//! ```
//!
//! The notation folds only whole words, and each of these strings is one.

use std::collections::HashMap;
use std::hash::Hash;

/// What separates the parts of URLs and paths. Addresses have none of these, so they stay whole.
const DELIMITERS: [char; 7] = ['/', '?', '&', '=', '[', ']', '#'];
const LEAST_ITEMS: usize = 6;
/// What a pattern must save on each string to be worth the reader's trouble.
const LEAST_SAVED_BYTES: usize = 32;
/// How many of a list's strings decide its pattern.
const SAMPLE: usize = 256;
const MAX_SLOTS: usize = 9;

pub struct Pattern {
    /// The slot of each part between delimiters, unless it is fixed.
    parts: Vec<Option<usize>>,
    /// As written, with `$1` for the first slot.
    pub text: String,
}

impl Pattern {
    /// The pattern that most of `strings` follow.
    pub fn of(strings: &[&str]) -> Option<Pattern> {
        let sample: Vec<_> = strings.iter().step_by(strings.len().div_ceil(SAMPLE).max(1)).copied().collect();
        let shape = |text: &str| text.matches(DELIMITERS).collect::<String>();
        let delimiters = majority(sample.iter().map(|text| shape(text)), 2).filter(|_| sample.len() >= LEAST_ITEMS)?;
        let like: Vec<Vec<&str>> = sample
            .iter()
            .filter(|text| shape(text) == delimiters)
            .map(|text| text.split(DELIMITERS).collect())
            .collect();

        let (mut pattern, mut slots) = (Pattern { parts: Vec::new(), text: String::new() }, Vec::new());
        for at in 0..=delimiters.len() {
            let repeats =
                |&first: &usize| majority(like.iter().map(|parts| parts[first] == parts[at]), 4) == Some(true);
            if let Some(fixed) = majority(like.iter().map(|parts| parts[at]), 4) {
                pattern.parts.push(None);
                pattern.text += Some(fixed).filter(|fixed| !fixed.contains('$'))?;
            } else {
                let slot = slots.iter().position(repeats).unwrap_or(slots.len());
                if slot == slots.len() {
                    slots.push(Some(at).filter(|_| slot < MAX_SLOTS)?);
                }
                pattern.parts.push(Some(slot));
                pattern.text += &format!("${}", slot + 1);
            }
            pattern.text += delimiters.get(at..=at).unwrap_or_default();
        }
        let saved: usize =
            sample.iter().filter_map(|text| Some(text.len().saturating_sub(pattern.values(text)?.len()))).sum();
        (saved >= sample.len() * LEAST_SAVED_BYTES && super::scalar::is_plain(&pattern.text)).then_some(pattern)
    }

    /// The line that stands for `text`, if it follows the pattern.
    pub fn values(&self, text: &str) -> Option<String> {
        let mut values = Vec::new();
        for (part, value) in self.parts.iter().zip(text.split(DELIMITERS)) {
            if *part == Some(values.len()) {
                values.push(value);
            }
        }
        let line = values.join(" ");
        let is_exact = super::scalar::is_plain(&line) && !line.starts_with('-') && fill(&self.text, &line)? == text;
        is_exact.then_some(line)
    }
}

/// The string that a `line` of values stands for.
pub fn fill(pattern: &str, line: &str) -> Option<String> {
    let values: Vec<_> = line.split(' ').take(MAX_SLOTS).collect();
    let mut pieces = pattern.split('$');
    let first = pieces.next()?.to_owned();
    pieces.try_fold(first, |text, piece| {
        let (slot, rest) = piece.split_at_checked(1)?;
        Some(text + values.get(slot.parse::<usize>().ok()?.checked_sub(1)?)? + rest)
    })
}

/// The value that all but less than one in `share` have.
fn majority<T: Eq + Hash>(values: impl ExactSizeIterator<Item = T>, share: usize) -> Option<T> {
    let (total, mut counts) = (values.len(), HashMap::new());
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().find(|(_, count)| (total - count) * share < total).map(|(value, _)| value)
}
