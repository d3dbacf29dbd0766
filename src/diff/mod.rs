//! What changed between two captures.
//!
//! `pairing` decides which lines are the same thing, `edits` compares their values, and `nature` and `noise` say which
//! differences are only time passing. `report` writes the `changes` that remain as a document.

mod capture;
mod changes;
mod columns;
mod edits;
mod failure;
mod groups;
mod keys;
mod moment;
mod naming;
mod narrowing;
mod nature;
mod noise;
mod order;
mod pairing;
mod report;
mod sequence;
mod side;
mod tree;
mod vocabulary;
mod worsening;

use std::io;

pub use self::capture::Capture;
use self::changes::{Change, Counts, Paired, What};
use self::edits::Ignored;
use self::report::Lines;
use self::side::Side;
use self::vocabulary::Vocabulary;
use crate::analyze::health::Severity;
use crate::model::{Kind, Role};
use crate::options::{Options, Profile};
use crate::panics;
use crate::select::marker;

/// Under a cap on tokens, the first line names no more ignored fields than this.
const MAX_CAPPED_NAMES: usize = 3;

/// Judging takes as long as comparing. Small captures are judged anyway, so that `write_within` can rank them.
const MAX_LINES_JUDGED_UNASKED: usize = 100_000;

impl Capture {
    /// Compares this capture with a later one, record by record. The profile and the query with which the later
    /// one was read narrow the report, but not its counts.
    pub fn diff(&self, new: &Capture) -> Difference {
        let query = &new.options.query;
        let difference = match query.count_by.is_empty() {
            // If a bug stops the comparison, a plain one still shows every change.
            true => panics::contain(|| compare([self, new], &new.options))
                .unwrap_or_else(|| compare([&self.as_plain_lines(), &new.as_plain_lines()], &whole(&new.options))),
            false => narrowing::counted(self, query)
                .and_then(|old_counts| compare([&old_counts, &narrowing::counted(new, query)?], &whole(&new.options))),
        };
        difference.unwrap_or_else(|error| Difference { failure: Some(error.to_string()), ..Difference::default() })
    }
}

/// The result of [`Capture::diff`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Difference {
    /// Records that differ in volatile fields at most.
    pub unchanged: usize,
    /// Records on both sides that differ.
    pub changed: usize,
    /// Records on the new side only.
    pub new: usize,
    /// Records on the old side only.
    pub missing: usize,
    /// The volatile fields whose differences were ignored.
    pub ignored: Vec<String>,
    pub(crate) lines: Lines,
    has_changes: bool,
    /// Why the query could not be answered.
    failure: Option<String>,
}

impl Difference {
    /// Whether there is no change to report: only volatile fields differ, or what the profile or query leaves out.
    pub fn is_empty(&self) -> bool {
        !self.has_changes && self.failure.is_none()
    }

    /// Fails if the query could not be answered, as when it names a field that neither capture has.
    pub fn check(&self) -> io::Result<()> {
        self.failure.as_ref().map_or(Ok(()), |why| Err(io::Error::new(io::ErrorKind::InvalidInput, why.clone())))
    }
}

/// `options` without the query and the profile.
fn whole(options: &Options) -> Options {
    Options { query: Default::default(), profile: Profile::Full, ..options.clone() }
}

fn compare(captures: [&Capture; 2], options: &Options) -> io::Result<Difference> {
    let vocabulary = Vocabulary::new(&options.specs);
    let sides = [0, 1].map(|side| Side::new(captures[side], captures[1 - side], &vocabulary));
    let paired = Paired { sides: &sides, pairs: pairing::pair(&sides) };
    let (mut changes, mut ignored) = paired.changes();
    let inputs_differ = captures[0].input_hash != captures[1].input_hash;
    if inputs_differ && captures.iter().any(|capture| capture.had_stamps) {
        ignored.note(b"time stamps");
    }
    let counts = Counts::of(&paired, &changes);
    let is_asked = options.max_tokens.is_some() || matches!(options.profile, Profile::Errors | Profile::Updown);
    if !changes.is_empty() && (is_asked || captures[1].document.lines.len() <= MAX_LINES_JUDGED_UNASKED) {
        worsening::judge(&paired, &mut changes);
    }
    let mut markers = Vec::new();
    let way = |option: &str| options.fetch_hint.clone().unwrap_or_else(|| format!("rerun without {option}"));
    let before = size(&changes);
    let share = narrowing::by_query(&paired, &options.query, &mut changes)?;
    match before - size(&changes) {
        _ if share.is_empty() => {}
        0 if !share.starts_with("0 ") => {}
        0 => markers.push(format!("[{share}]")),
        count => markers.push(marker(&format!("{} outside the query; {share}", counted(count, "change")), &way("it"))),
    }
    let before = size(&changes);
    let kind = narrowing::by_profile(&paired, options.profile, &mut changes);
    if size(&changes) < before {
        markers.push(marker(&format!("{} {kind}", counted(before - size(&changes), "change")), &way("--profile")));
    }
    let is_brief = matches!(options.profile, Profile::Brief | Profile::Updown) || !options.query.fields.is_empty();
    let has_details = |change: &Change| {
        matches!(change.what, What::OneSided { is_whole: true })
            && paired.side(change.spot).has_children(change.spot.at)
    };
    if is_brief && changes.iter().any(has_details) {
        let option = if options.query.fields.is_empty() { "--profile" } else { "--fields" };
        markers.push(marker("details of new and missing records", &way(option)));
    }

    let mut lines = Lines::default();
    let always = Some(Severity::DeviceError);
    let most_names = if options.max_tokens.is_some() { MAX_CAPPED_NAMES } else { usize::MAX };
    lines.push(Kind::Exact, 0, Role::Line, always, first_line(counts, &ignored, most_names).as_bytes());
    report::write(&paired, &changes, is_brief, &mut lines);
    let is_uncertain = inputs_differ && captures[1].has_withheld_text();
    if is_uncertain {
        markers.push("[not compared: the inputs differ, perhaps in what was withheld; rerun with --no-redact]".into());
    }
    for marker in markers {
        lines.push(Kind::Note, 0, Role::Line, always, marker.as_bytes());
    }
    lines.document.link();
    let Counts { unchanged, changed, new, missing, .. } = counts;
    let has_changes = !changes.is_empty() || is_uncertain;
    Ok(Difference { unchanged, changed, new, missing, ignored: ignored.names, lines, has_changes, failure: None })
}

/// How many changes there are, counting each edited value.
fn size(changes: &[Change]) -> usize {
    changes.iter().map(|change| if let What::Edited(edits) = &change.what { edits.len() } else { 1 }).sum()
}

fn first_line(counts: Counts, ignored: &Ignored, most_names: usize) -> String {
    let Counts { unchanged, changed, new, missing, other_lines } = counts;
    let mut line = format!("[{unchanged} unchanged, {changed} changed, {new} new, {missing} missing");
    if other_lines > 0 {
        line += &format!("; {} outside records", counted(other_lines, "change"));
    }
    let mut names: Vec<String> = ignored.names.iter().take(most_names).cloned().collect();
    if names.len() < ignored.names.len() || ignored.has_more_names {
        names.push("and more".into());
    }
    if ignored.fresh_ciphers > 0 {
        names.insert(0, format!("{} encrypted afresh", counted(ignored.fresh_ciphers, "secret")));
    }
    if !names.is_empty() {
        line += &format!("; ignored: {}", names.join(", "));
    }
    line + "]"
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::WINDOW_BYTES;
    use crate::parse::{Piece, Reader};

    /// How many records the filter's own documents have.
    fn records(text: &[u8]) -> usize {
        let (mut reader, mut count) = (Reader::new(&Options::default(), WINDOW_BYTES), 0);
        let mut take = |piece: Piece| {
            if let Piece::Parsed { sections, .. } = piece {
                count += sections.iter().map(|section| section.document.records().count()).sum::<usize>();
            }
            Ok(())
        };
        reader.push(text, &mut take).and_then(|()| reader.flush(&mut take)).unwrap();
        count
    }

    #[test]
    fn the_counts_are_those_of_the_models_records() {
        let fixtures = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
        let paths = fixtures.into_iter().map(|entry| entry.unwrap().into_path());
        let texts =
            paths.filter(|path| path.extension().is_some_and(|it| it == "txt")).map(|it| std::fs::read(it).unwrap());
        let long: String = (0..20_000).map(|n| format!("Gi0/{n} is up\n  MTU 1500 bytes\n")).collect();
        let read = |text: &[u8]| Capture::read(text, &Options::default()).unwrap();
        for text in texts.chain([long.into_bytes()]) {
            let (capture, empty) = (read(&text), read(b""));
            let counts = [capture.diff(&capture).unchanged, empty.diff(&capture).new, capture.diff(&empty).missing];
            assert_eq!(counts, [records(&text); 3], "{}", String::from_utf8_lossy(&text[..text.len().min(80)]));
        }
    }
}
