//! The changes that a query or a profile asks for.

use std::io;

use foldhash::{HashMap, HashSet};

use super::capture::{Capture, Part};
use super::changes::{Change, Paired, Spot, What};
use super::pairing::{NEW, OLD};
use crate::analyze::health::Severity;
use crate::input::is_device_error;
use crate::model::{Role, ValueKind};
use crate::options::{Profile, Query};
use crate::parse::names::{Names, is_state_label};
use crate::parse::records;
use crate::select::query::Answerer;

/// The table of `--count-by`, as a capture to compare in place of `capture`.
pub fn counted(capture: &Capture, query: &Query) -> io::Result<Capture> {
    let mut counts = None;
    if let Some(mut answerer) = Answerer::new(query)? {
        answerer.answer(&capture.document, false);
        counts = answerer.finish()?.counts;
    }
    let mut document = counts.unwrap_or_default();
    records::find(&mut document, None);
    Ok(Capture {
        document,
        parts: vec![Part::default()],
        options: capture.options.clone(),
        input_hash: 0,
        had_stamps: false,
    })
}

/// Keeps the changes to records that match on either side, and to the fields that are named. Returns how many of
/// the new records match, in words.
pub fn by_query(paired: &Paired, query: &Query, changes: &mut Vec<Change>) -> io::Result<String> {
    let (Some(old), Some(new)) = (Answerer::new(query)?, Answerer::new(query)?) else { return Ok(String::new()) };
    let (mut answerers, mut matching, mut count) = ([old, new], HashSet::default(), 0);
    for side in [OLD, NEW] {
        let records = answerers[side].answer(paired.sides[side].document, false).1;
        count = records.len();
        matching.extend(records.into_iter().filter_map(|at| paired.outwards(Spot { side, at }).next()));
    }
    // A field may be on one side only.
    if let (Err(_), Err(error)) = (answerers[OLD].finish(), answerers[NEW].finish()) {
        return Err(error);
    }
    let mut shown: HashMap<Spot, HashSet<(usize, &[u8])>> = HashMap::default();
    changes.retain_mut(|change| {
        let (spot, side) = (change.spot, paired.side(change.spot));
        if is_device_error(side.text(spot.at)) {
            return true;
        }
        if !paired.records_around(spot).any(|record| matching.contains(&record)) {
            return false;
        }
        match &mut change.what {
            _ if query.fields.is_empty() => true,
            What::OneSided { .. } if side.line(spot.at).role == Role::Record => true,
            what => {
                let mut lines = std::iter::once(spot.at).chain(side.document.ancestors(spot.at));
                let record = lines.find(|&at| side.line(at).role == Role::Record).unwrap_or(spot.at);
                let fields = shown.entry(Spot { at: record, ..spot }).or_insert_with(|| {
                    let mut fields = Names::new(side.document).of_record(record);
                    fields.retain(|field| answerers[spot.side].shows(field));
                    // A short list is one value, on the line above its items.
                    let lines =
                        |at: usize| side.document.parent(at).filter(|_| side.is_scalar(at)).into_iter().chain([at]);
                    fields.iter().flat_map(|it| lines(it.line).map(|at| (at, it.label))).collect()
                });
                let What::Edited(edits) = what else { return fields.iter().any(|field| field.0 == spot.at) };
                edits.retain(|edit| fields.contains(&(spot.at, edit.label)));
                !edits.is_empty()
            }
        }
    });
    Ok(format!("{count} of {} records match", paired.sides[NEW].document.records().count()))
}

/// Keeps what `profile` shows, and says what kind of change it does not. The changes have their severities.
pub fn by_profile(paired: &Paired, profile: Profile, changes: &mut Vec<Change>) -> &'static str {
    match profile {
        Profile::Full | Profile::Brief => "",
        Profile::Errors => {
            changes.retain(|change| change.severity.is_some());
            "in which nothing was found to be worse"
        }
        Profile::Updown => {
            changes.retain_mut(|change| match &mut change.what {
                _ if change.severity == Some(Severity::DeviceError) => true,
                What::Edited(edits) => {
                    let is_worse = change.severity.is_some();
                    edits.retain(|edit| match edit.kind {
                        Some(kind) => kind == ValueKind::State || is_state_label(edit.label),
                        None => is_worse || is_state_label(edit.label),
                    });
                    !edits.is_empty()
                }
                What::Moved(_) => false,
                What::Rewritten => change.severity.is_some(),
                What::OneSided { .. } => paired.side(change.spot).line(change.spot.at).role != Role::Line,
            });
            "not of a state"
        }
    }
}
