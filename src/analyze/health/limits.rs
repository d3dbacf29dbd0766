//! Readings past a threshold that is printed beside them.

use foldhash::HashMap;

use super::value::FAULT;
use super::{Judged, Judgement, Reading, figures};
use crate::analyze::terms::{has_term, terms};
use crate::model::Role;
use crate::spec::common::health as words;
use crate::text::{hash, scan};

/// A limit is sought among this many of the fields before it.
const MAX_FIELDS_APART: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Upper,
    Lower,
}

/// What a label says of a number.
#[derive(Clone, Copy)]
struct Measure {
    /// Which way it limits, if it is a limit.
    side: Option<Side>,
    /// What is measured, as a hash of the terms that say so. It is 0 for a bare `High Alarm`.
    subject: u64,
}

pub(super) fn compare(judgement: &mut Judgement) {
    let document = judgement.document;
    let mut measures: HashMap<&[u8], Measure> = HashMap::default();
    let mut record_start = 0;
    for at in 0..document.lines.len() {
        let line = judgement.range(at..at + 1);
        if document.lines[at].role == Role::Record {
            record_start = line.start;
        }
        let mut has_labelled_limit = false;
        for index in line.clone() {
            let (before, rest) = judgement.fields.split_at_mut(index);
            let Some(limit) = quantity(rest[0].value).filter(|_| !rest[0].label.is_empty()) else { continue };
            let mut measure_of = |label| *measures.entry(label).or_insert_with(|| measure(label));
            let Measure { side: Some(side), subject } = measure_of(rest[0].label) else { continue };
            has_labelled_limit = true;
            // `High alarm threshold: 70` is a setting, whatever its words.
            rest[0].reading = Reading::Silent;
            let start =
                if subject == 0 { line.start } else { record_start.max(index.saturating_sub(MAX_FIELDS_APART)) };
            let is_its_reading = |field: &&mut Judged<'_>, own: Measure| {
                own.side.is_none() && (subject == 0 || own.subject == subject) && quantity(field.value).is_some()
            };
            let mut earlier = before[start..].iter_mut().rev();
            if let Some(field) = earlier.find(|field| is_its_reading(field, measure_of(field.label))) {
                // The limit shares the finding, so that it is shown too.
                rest[0].reading = hold_to(field, side, limit);
            }
        }
        if !has_labelled_limit {
            compare_with_bare_limits(&mut judgement.fields[line]);
        }
    }
}

fn measure(label: &[u8]) -> Measure {
    let is_limit = has_term(label, words::LIMIT_LABELS);
    let says_subject = |term: &&[u8]| {
        let lists = [words::LIMIT_LABELS, words::UPPER_LIMITS, words::LOWER_LIMITS, words::READING_FILLERS];
        !lists.iter().any(|list| list.contains(term))
    };
    // A unit in brackets is no part of the subject: `High Alarm (dBm)`.
    let bare = label.split(|&byte| byte == b'(').next().unwrap_or(label);
    let subject = terms(bare).filter(says_subject).fold(0, |sum, term| sum ^ hash(term.to_ascii_lowercase()));
    let side = match label {
        _ if !is_limit && subject != 0 => None,
        _ if has_term(label, words::LOWER_LIMITS) => Some(Side::Lower),
        _ if has_term(label, words::UPPER_LIMITS) => Some(Side::Upper),
        // `Critical` alone may head a count of alarms.
        _ if is_limit && terms(bare).count() > 1 && has_term(bare, words::SETTINGS) => Some(Side::Upper),
        _ => None,
    };
    Measure { side, subject }
}

/// The number in `-3.1`, `31.2 C` or `Rx Power -3.1 dBm`. In `0.5 mW / -3.0 dBm` it is the first.
fn quantity(value: &[u8]) -> Option<f64> {
    let is_unit = |rest: &[u8]| rest.len() <= 3 && rest.iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b'%');
    scan::words(value).find_map(figures::number).filter(|(_, rest)| is_unit(rest)).map(|(number, _)| number)
}

/// Returns what the comparison shows.
fn hold_to(field: &mut Judged, side: Side, limit: f64) -> Reading {
    // An upper limit of zero is one that is not set, unless readings are negative, as in dBm.
    let Some(reading) = quantity(field.value).filter(|&reading| limit != 0.0 || side == Side::Lower || reading < 0.0)
    else {
        return Reading::Silent;
    };
    let is_past = if side == Side::Upper { reading > limit } else { reading < limit };
    // Only a sensor's reading, with its decimals, is sure enough to show that a record is fine.
    let within = if field.value.contains(&b'.') { Reading::Clean } else { Reading::Silent };
    let reading = if is_past { FAULT } else { within };
    field.reading = field.reading.max(reading);
    reading
}

/// Optics print a reading and then four limits, two high and two low, often under a header that is hard to read:
/// `Rx Power  -30.0 dBm  3.49 dBm  -18.53 dBm  0.49 dBm  -14.43 dBm`.
fn compare_with_bare_limits(fields: &mut [Judged]) {
    let is_decimal = |field: &Judged| field.value.contains(&b'.') && quantity(field.value).is_some();
    if fields.len() < 5 || fields.iter().filter(|field| is_decimal(field)).count() != 5 {
        return;
    }
    let mut decimals = fields.iter_mut().filter(|field| is_decimal(field));
    let Some(field) = decimals.next() else { return };
    let limits: Vec<f64> = decimals.filter_map(|limit| quantity(limit.value)).collect();
    let (high, low) = match limits[..] {
        [alarm, warning, low, low_alarm] if alarm >= warning && warning > low && low >= low_alarm => (warning, low),
        [alarm, low_alarm, warning, low] if alarm >= warning && warning > low && low >= low_alarm => (warning, low),
        _ => return,
    };
    hold_to(field, Side::Upper, high);
    hold_to(field, Side::Lower, low);
}
