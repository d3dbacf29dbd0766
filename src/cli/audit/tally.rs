//! Adds up what became of captures, and prints it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;

use crate::cli::account::{change, saved};

/// What became of one capture, or of several.
#[derive(Clone, Default, Serialize)]
pub struct Tally {
    pub captures: usize,
    pub tokens_in: u64,
    pub tokens_out: u64,
    pub bytes_in: u64,
    pub bytes_out: u64,
    /// The specs that matched.
    pub specs: BTreeSet<String>,
    /// How many captures dropped each kind of thing.
    pub dropped: BTreeMap<String, usize>,
    /// How many captures passed through, whole or in part, for each reason.
    pub passed_through: BTreeMap<String, usize>,
}

impl Tally {
    fn add(&mut self, other: Tally) {
        self.captures += other.captures;
        self.tokens_in += other.tokens_in;
        self.tokens_out += other.tokens_out;
        self.bytes_in += other.bytes_in;
        self.bytes_out += other.bytes_out;
        self.specs.extend(other.specs);
        for (counts, more) in [(&mut self.dropped, other.dropped), (&mut self.passed_through, other.passed_through)] {
            more.into_iter().for_each(|(what, count)| *counts.entry(what).or_default() += count);
        }
    }

    fn saved(&self) -> f64 {
        saved(self.tokens_in, self.tokens_out)
    }
}

#[derive(Serialize)]
pub struct Problem {
    pub capture: String,
    pub problem: String,
}

#[derive(Default)]
pub struct Summary {
    pub total: Tally,
    /// How many captures had their round trip checked.
    pub verified: usize,
    pub problems: Vec<Problem>,
    sum_saved: f64,
    families: BTreeMap<String, Tally>,
}

impl Summary {
    pub fn add(&mut self, family: String, capture: Tally) {
        self.sum_saved += capture.saved();
        self.total.add(capture.clone());
        self.families.entry(family).or_default().add(capture);
    }

    fn mean_saved(&self) -> f64 {
        self.sum_saved / self.total.captures as f64
    }

    /// The families that cost the most tokens after compaction.
    fn costliest(&self, most: usize) -> Vec<(&String, &Tally)> {
        let mut families: Vec<_> = self.families.iter().collect();
        families.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.tokens_out));
        families.truncate(most);
        families
    }

    pub fn write_json(&self, most: usize, out: &mut impl Write) -> io::Result<()> {
        let percent = |share: f64| (10.0 * share).round() / 10.0;
        let with = |tally: &Tally, key: &str, value: serde_json::Value| {
            let mut object = serde_json::json!({ key: value, "saved": percent(tally.saved()) });
            let fields = serde_json::json!(tally).as_object().cloned().unwrap_or_default();
            fields.into_iter().for_each(|(key, value)| object[key] = value);
            object
        };
        let families =
            self.costliest(most).into_iter().map(|(name, tally)| with(tally, "family", name.as_str().into()));
        let mut report = with(&self.total, "mean_saved", percent(self.mean_saved()).into());
        report["verified"] = self.verified.into();
        report["problems"] = serde_json::json!(self.problems);
        report["families"] = families.collect();
        writeln!(out, "{report:#}")
    }

    pub fn write_text(&self, most: usize, out: &mut impl Write) -> io::Result<()> {
        let costliest = self.costliest(most);
        if !costliest.is_empty() {
            writeln!(out, "{:>9} {:>9} {:>6} {:>8}  family (spec)", "before", "after", "saved", "captures")?;
        }
        for (name, tally) in costliest {
            let Tally { tokens_in, tokens_out, captures, .. } = tally;
            let specs = tally.specs.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
            let specs = if specs.is_empty() { "no spec" } else { &specs };
            let passed =
                listed(&tally.passed_through).map(|list| format!("; passed through: {list}")).unwrap_or_default();
            writeln!(
                out,
                "{tokens_in:>9} {tokens_out:>9} {:>5.1}% {captures:>8}  {name} ({specs}{passed})",
                tally.saved()
            )?;
        }
        for Problem { capture, problem } in self.problems.iter().take(most.max(1)) {
            writeln!(out, "problem: {capture}: {problem}")?;
        }
        let total = &self.total;
        writeln!(out, "{} captures in {} families", total.captures, self.families.len())?;
        let tokens = change("tokens", total.tokens_in, total.tokens_out);
        writeln!(out, "{tokens}, {:.1}% for the mean capture", self.mean_saved())?;
        writeln!(out, "{}", change("bytes", total.bytes_in, total.bytes_out))?;
        writeln!(out, "dropped: {}", listed(&total.dropped).as_deref().unwrap_or("nothing"))?;
        writeln!(out, "passed through: {}", listed(&total.passed_through).as_deref().unwrap_or("nothing"))?;
        writeln!(out, "round trips checked: {}; problems: {}", self.verified, self.problems.len())
    }
}

fn listed(counts: &BTreeMap<String, usize>) -> Option<String> {
    let items: Vec<_> = counts.iter().map(|(what, count)| format!("{what} in {count}")).collect();
    (!items.is_empty()).then(|| items.join(", "))
}
