//! Many like changes, said once: `40 routes via 192.0.2.1: age reset`.

use foldhash::HashMap;

use super::changes::{Change, Paired, Spot, What};
use super::edits::Edit;
use super::keys::KeyReader;
use super::naming::{self, Namer};
use super::noise::{self, Verdict};
use super::tree;
use crate::analyze::health::Severity;
use crate::model::{Kind, Role, ValueKind};
use crate::spec::common::fields::PORT_NAMES;
use crate::text::{class, has_digit, hash, mix};

/// Fewer like changes read better one by one.
const MIN_GROUP: usize = 5;
/// Longer records that are new or missing are shown one by one, since they are seldom alike.
const MAX_ALIKE_LINES: usize = 12;

pub struct Group {
    /// The indexes of its changes. The group is reported in place of the first.
    pub changes: Vec<usize>,
    pub records: Vec<Spot>,
    /// What the records have in common, such as ` via 192.0.2.1`.
    pub shared: Vec<u8>,
    /// What changed in each. It is empty if the records are new or missing.
    pub summary: Vec<u8>,
    pub severity: Option<Severity>,
}

pub fn find(paired: &Paired, changes: &[Change], namer: &mut Namer) -> Vec<Group> {
    let mut finder = Finder { paired, reader: KeyReader::default() };
    let (mut groups, mut indexes) = (Vec::<Group>::new(), HashMap::<u64, usize>::default());
    let mut candidates = Vec::new();
    let mut sizes = HashMap::<u64, usize>::default();
    for (index, change) in changes.iter().enumerate().filter(|_| changes.len() >= MIN_GROUP) {
        let Some((record, likeness)) = finder.likeness(change, namer) else { continue };
        let list = (paired.outwards(record).nth(1), namer.title(record), change.severity.map(|it| it as u8));
        let likeness = mix(likeness, hash(list));
        *sizes.entry(likeness).or_default() += 1;
        candidates.push((index, record, likeness));
    }
    for (index, record, likeness) in candidates.into_iter().filter(|it| sizes[&it.2] >= MIN_GROUP) {
        let group = *indexes.entry(likeness).or_insert_with(|| {
            let (shared, summary) = finder.wording(&changes[index], record);
            let severity = changes[index].severity;
            groups.push(Group { changes: Vec::new(), records: Vec::new(), shared, summary, severity });
            groups.len() - 1
        });
        groups[group].changes.push(index);
        if groups[group].records.last() != Some(&record) {
            groups[group].records.push(record);
        }
    }
    groups.retain(|group| group.records.len() >= MIN_GROUP);
    merge_those_of_the_same_records(groups)
}

fn merge_those_of_the_same_records(groups: Vec<Group>) -> Vec<Group> {
    let (mut merged, mut indexes) = (Vec::<Group>::new(), HashMap::<u64, usize>::default());
    for group in groups {
        let index = *indexes.entry(hash((&group.records, &group.shared))).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(first) if !first.summary.is_empty() && !group.summary.is_empty() => {
                first.summary.extend([b"; ", &group.summary[..]].concat());
                first.changes.extend(group.changes);
                first.severity = first.severity.max(group.severity);
            }
            _ => merged.push(group),
        }
    }
    merged
}

struct Finder<'p, 's, 'c> {
    paired: &'p Paired<'s, 'c>,
    reader: KeyReader<'c>,
}

impl<'c> Finder<'_, '_, 'c> {
    /// The record that a change is to, and a hash that like changes to other records share.
    fn likeness(&mut self, change: &Change, namer: &mut Namer) -> Option<(Spot, u64)> {
        let (spot, side) = (change.spot, self.paired.side(change.spot));
        match &change.what {
            What::Edited(edits) => {
                let mut records = self.paired.records_around(spot);
                let record = match side.member(spot.at) {
                    Some(_) => Some(namer.owner(spot)).filter(|&owner| namer.is_named_member(owner)),
                    // A route is reset if any of its paths is.
                    None if edits.iter().all(|edit| edit.verdict == Verdict::Reset) => {
                        records.take_while(|&it| self.paired.side(it).member(it.at).is_none()).last()
                    }
                    None => records.next(),
                }?;
                Some((record, hash(self.wording(change, record))))
            }
            What::OneSided { is_whole: true }
                if side.line(spot.at).role == Role::Record && !side.is_config(spot.at) =>
            {
                let lines = Some(spot.at..side.document.end(spot.at)).filter(|it| it.len() <= MAX_ALIKE_LINES)?;
                let name = namer.short_name(spot).filter(|name| !name.contains(&b' '))?;
                let is_keyed = !side.key(spot.at).is_empty();
                let lines = lines.skip(usize::from(is_keyed)).map(|at| self.reader.steady(side, at, Some(name)));
                Some((spot, lines.fold(spot.side as u64, mix)))
            }
            _ => None,
        }
    }

    /// What the records of a group share, and what changed in each.
    fn wording(&mut self, change: &Change, record: Spot) -> (Vec<u8>, Vec<u8>) {
        let What::Edited(edits) = &change.what else { return Default::default() };
        let (spot, side) = (change.spot, self.paired.side(change.spot));
        let mut summary = Vec::new();
        let within = self.paired.outwards(spot).skip(1).take_while(|&above| spot != record && above != record);
        let sections: Vec<_> = within.map(|above| self.paired.side(above).text(above.at)).collect();
        for section in sections.iter().rev().filter(|text| !text.is_empty()) {
            if edits.iter().any(|edit| edit.verdict != Verdict::Reset) || !has_digit(section) {
                naming::push_squeezed(section, &mut summary);
                summary.push(b' ');
            }
        }
        for (index, edit) in edits.iter().enumerate() {
            summary.extend_from_slice(if index > 0 { b"; " } else { b"" });
            match side.member(spot.at) {
                Some(_) => naming::summary(edit, &tree::path(self.paired, record, spot), &mut summary),
                None => naming::summary(edit, edit.label, &mut summary),
            }
        }
        (self.next_hop(spot, edits).unwrap_or_default(), summary)
    }

    /// The labelled address, such as ` via 192.0.2.1`, on the line of a route whose age was reset.
    fn next_hop(&self, spot: Spot, edits: &[Edit]) -> Option<Vec<u8>> {
        let side = self.paired.side(spot);
        if side.line(spot.at).kind != Kind::Text || edits.iter().any(|edit| edit.verdict != Verdict::Reset) {
            return None;
        }
        let mut pieces = Vec::new();
        side.pieces(spot.at, false, &mut pieces);
        let hop = pieces.iter().find(|piece| piece.kind == Some(ValueKind::Address) && piece.label == b"via")?;
        Some([b" ", hop.label, b" ", hop.text].concat())
    }
}

/// What to call records with such a name.
pub fn noun(name: &[u8]) -> &'static str {
    match name {
        [] => "records",
        _ if noise::is_hardware_address(name) => "addresses",
        _ if class::is_address(name) && name.contains(&b'/') => "routes",
        _ if PORT_NAMES.opens(name) && has_digit(name) && !name.contains(&b' ') => "ports",
        _ => "records",
    }
}
