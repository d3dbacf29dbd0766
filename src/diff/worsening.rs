//! Which changes are for the worse, and how bad their new values are.

use super::changes::{Change, Paired, Spot, What};
use super::edits::Edit;
use super::noise::{self, Verdict};
use super::pairing::{NEW, OLD};
use super::vocabulary::Signs;
use crate::analyze::health::{Judge, Judged, Judgement, Reading, Severity};
use crate::model::{Kind, Role};
use crate::text::shape;

/// Gives each change its severity.
pub fn judge(paired: &Paired, changes: &mut [Change]) {
    let judge = Judge::new(&paired.sides[NEW].capture.options.specs);
    let judgements =
        [OLD, NEW].map(|side| judge.document(paired.sides[side].document, paired.sides[side].capture.spec()));
    for change in changes {
        change.severity = severity(paired, &judgements, change);
    }
}

fn severity(paired: &Paired, judgements: &[Judgement; 2], change: &Change) -> Option<Severity> {
    let (spot, side) = (change.spot, paired.side(change.spot));
    let of_line = |spot: Spot| judgements[spot.side].of_line(spot.at);
    let line = side.line(spot.at);
    match &change.what {
        What::Edited(edits) => {
            let fields = |of: usize| {
                let line = if spot.side == of { Some(spot) } else { paired.partner(spot) };
                line.map_or(&[][..], |line| judgements[of].fields(line.at))
            };
            let worst =
                edits.iter().map(|edit| of_edit(edit, [fields(OLD), fields(NEW)], side.signs(spot.at, edit.label)));
            let of_node = |spot: Spot| judgements[spot.side].of_node(spot.at);
            // A short list of flags is one value, whose findings are on its items.
            let whole =
                |spot: Spot| if paired.side(spot).member(spot.at).is_some() { of_node(spot) } else { of_line(spot) };
            let is_worse = spot.side == NEW && whole(spot) > paired.partner(spot).and_then(whole);
            worst.max().flatten().max(whole(spot).filter(|_| is_worse))
        }
        What::Rewritten => of_line(spot).filter(|&new| Some(new) >= paired.partner(spot).and_then(of_line)),
        What::Moved(_) => None,
        What::OneSided { is_whole: true } if spot.side == NEW => judgements[NEW].of_node(spot.at),
        What::OneSided { .. } if spot.side == NEW => of_line(spot),
        // A neighbour or a route that is gone is a loss, unless it was a fault. Old log messages scroll away.
        What::OneSided { .. } => {
            let is_event = line.kind == Kind::Text && line.shape == shape::EVENT;
            let is_thing = line.role != Role::Line && !is_event && !side.is_config(spot.at);
            let was_fault = line.role == Role::Record && of_line(spot) >= Some(Severity::Fault);
            (is_thing && !was_fault).then_some(Severity::Odd)
        }
    }
}

fn of_edit(edit: &Edit, fields: [&[Judged]; 2], signs: Signs) -> Option<Severity> {
    let [old, new] = [(OLD, &edit.old), (NEW, &edit.new)].map(|(side, value)| {
        let has_value = |field: &&Judged| field.value == &value[..];
        let with_label = fields[side].iter().filter(has_value).find(|field| field.label == edit.label);
        with_label.or_else(|| fields[side].iter().find(has_value))
    });
    let (before, after) = (noise::figures(&edit.old).0, noise::figures(&edit.new).0);
    let has_fallen = before.len() == after.len() && after < before;
    let (was, is) = (old.and_then(|field| field.severity), new.and_then(|field| field.severity));
    let is_good = |field: Option<&Judged>| field.is_some_and(|field| field.reading == Reading::Good);
    match edit.verdict {
        Verdict::Stopped | Verdict::Reset => is.max(Some(Severity::Odd)),
        _ if has_fallen && new.is_some_and(|field| field.column.counts_errors()) => None,
        _ if is.is_some() && is >= was => is,
        _ if is_good(old) && !is_good(new) || has_fallen && signs.has(Signs::HOLDING) => Some(Severity::Odd),
        _ => None,
    }
}
