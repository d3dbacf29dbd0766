//! `--stats` and `--explain`: a run's report in words.

use nterse::{Dropped, PassedThrough, Report};

/// The share of `before` that is gone, in percent.
pub fn saved(before: u64, after: u64) -> f64 {
    100.0 * (before as f64 - after as f64) / before.max(1) as f64
}

pub fn change(unit: &str, before: u64, after: u64) -> String {
    format!("{before} -> {after} {unit} ({:.1}% saved)", saved(before, after))
}

/// One line for each thing that the run found, dropped or left alone.
pub fn explain(report: &Report) -> Vec<String> {
    let families = match &report.families[..] {
        [] => "none recognised, so only the text's own structure was used".to_owned(),
        families => families.join(", "),
    };
    let dropped = report.dropped.iter().map(|dropped| format!("dropped: {}", dropped_words(dropped)));
    let passed = report.passed_through.iter().map(|why| format!("passed through: {}", passed_words(*why)));
    [format!("family: {families}")].into_iter().chain(dropped).chain(passed).collect()
}

pub fn dropped_words(dropped: &Dropped) -> &str {
    match dropped {
        Dropped::Padding => "padding",
        Dropped::TerminalArtefacts => "terminal artefacts",
        Dropped::Legend => "legend entries",
        Dropped::RepeatedHeader => "repeated headers",
        Dropped::Omitted(what) => what,
        _ => "noise",
    }
}

pub fn passed_words(why: PassedThrough) -> &'static str {
    match why {
        PassedThrough::NotSmaller => "it would not shrink",
        PassedThrough::Binary => "it is not text",
        PassedThrough::OverLimit => "it is past a limit",
        PassedThrough::Malformed => "a long document is malformed or cut off",
        _ => "a bug stopped its compaction; please report it",
    }
}
