//! The typed changes between two paired captures, in the order of the new one.

use super::edits::{Comparer, Comparison, Edit, Ignored};
use super::pairing::{NEW, OLD, Pairs};
use super::side::Side;
use super::tree;
use crate::analyze::health::Severity;
use crate::model::{Role, Type};

/// So many lines under a prompt show whether the other side has its output.
const MAX_SAMPLED_LINES: usize = 16;

/// A line of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub side: usize,
    pub at: usize,
}

pub enum What<'c> {
    Edited(Vec<Edit<'c>>),
    /// The line is shown as it was and as it is.
    Rewritten,
    /// Its old and new positions in a list whose order is data.
    Moved([usize; 2]),
    /// The line is on one side only: new or missing. So are the lines under it if it `is_whole`.
    OneSided {
        is_whole: bool,
    },
}

pub struct Change<'c> {
    pub what: What<'c>,
    /// The new line, or the old one if there is none.
    pub spot: Spot,
    /// The new line at or before which it is reported.
    pub position: usize,
    /// How bad it is, once that has been judged. It is `None` unless something got worse.
    pub severity: Option<Severity>,
}

/// The two captures, and which of their lines are the same thing.
pub struct Paired<'s, 'c> {
    pub sides: &'s [Side<'c>; 2],
    pub pairs: Pairs,
}

impl<'s, 'c> Paired<'s, 'c> {
    pub fn side(&self, spot: Spot) -> &'s Side<'c> {
        &self.sides[spot.side]
    }

    pub fn partner(&self, spot: Spot) -> Option<Spot> {
        self.pairs.partner(spot.side, spot.at).map(|at| Spot { side: 1 - spot.side, at })
    }

    /// The line itself, and then those that it is under. Each is given by its new line if it has one.
    pub fn outwards(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        let newest = |spot: Spot| self.partner(spot).filter(|_| spot.side == OLD).unwrap_or(spot);
        let lines = std::iter::once(spot.at).chain(self.side(spot).document.ancestors(spot.at));
        lines.map(move |at| newest(Spot { at, ..spot }))
    }

    /// The records that a line is in, innermost first.
    pub fn records_around(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        self.outwards(spot).filter(|&outer| self.side(outer).line(outer.at).role == Role::Record)
    }

    /// Whether no line of the node at `spot` has a partner.
    pub fn is_one_sided(&self, spot: Spot) -> bool {
        (spot.at..self.side(spot).document.end(spot.at)).all(|at| self.pairs.partner(spot.side, at).is_none())
    }

    /// Whether the line is a prompt that only one side has, though that side has no more output for it.
    pub fn is_stray_prompt(&self, spot: Spot) -> bool {
        let side = self.side(spot);
        let mut output = (spot.at + 1..side.document.end(spot.at)).take(MAX_SAMPLED_LINES);
        let is_bare = || !side.has_children(spot.at) && !side.text(spot.at).contains(&b' ');
        side.line(spot.at).role == Role::Command
            && self.partner(spot).is_none()
            && (output.any(|at| self.pairs.partner(spot.side, at).is_some()) || is_bare())
    }

    pub fn changes(&self) -> (Vec<Change<'c>>, Ignored) {
        let (mut changes, mut comparer) = (Vec::new(), Comparer::new(self.sides));
        let mut at = 0;
        while at < self.sides[NEW].document.lines.len() {
            let spot = Spot { side: NEW, at };
            let Some(old) = self.pairs.partner(NEW, at) else {
                at = self.push_one_sided(spot, at, &mut changes);
                continue;
            };
            let mut push = |what| changes.push(Change { what, spot, position: at, severity: None });
            if let Some(&positions) = self.pairs.moved.get(&at) {
                push(What::Moved(positions));
            }
            match comparer.compare([old, at]) {
                Comparison::Same => {}
                Comparison::Edited(edits) => push(What::Edited(edits)),
                Comparison::Rewritten => push(What::Rewritten),
            }
            at = if tree::is_one_value(self.sides, [old, at]) { self.sides[NEW].document.end(at) } else { at + 1 };
        }
        self.push_missing(&mut changes);
        let count = changes.len();
        changes.retain(|change| !self.is_stray_prompt(change.spot));
        if changes.len() < count {
            comparer.ignored.note(b"prompts");
        }
        changes.sort_by_key(|change| (change.position, change.spot.side));
        if self.pairs.has_free_moves {
            comparer.ignored.note(b"order");
        }
        (changes, comparer.ignored)
    }

    fn push_missing(&self, changes: &mut Vec<Change<'c>>) {
        let [old, new] = [OLD, NEW].map(|side| self.sides[side].document);
        let (mut at, mut last_paired) = (0, None);
        while at < old.lines.len() {
            if let Some(partner) = self.pairs.partner(OLD, at) {
                last_paired = Some(at);
                at = if tree::is_one_value(self.sides, [at, partner]) { old.end(at) } else { at + 1 };
                continue;
            }
            // It goes after the whole of the node before it, or else straight after its parent.
            let before = last_paired.into_iter().flat_map(|line| std::iter::once(line).chain(old.ancestors(line)));
            let sibling = before.take_while(|&line| old.end(line) <= at).filter_map(|it| self.pairs.partner(OLD, it));
            let after_parent = || last_paired.and_then(|line| self.pairs.partner(OLD, line)).map(|line| line + 1);
            let position = sibling.last().map(|line| new.end(line)).or_else(after_parent).unwrap_or(0);
            at = self.push_one_sided(Spot { side: OLD, at }, position, changes);
        }
    }

    /// Adds a line that has no partner, and returns the next line that is not part of that change.
    fn push_one_sided(&self, spot: Spot, position: usize, changes: &mut Vec<Change<'c>>) -> usize {
        let side = self.side(spot);
        let is_holder = matches!(side.line(spot.at).role, Role::Host | Role::Command | Role::Scope | Role::Table);
        let is_whole = !is_holder && self.is_one_sided(spot);
        let object = side.document.parent(spot.at).filter(|&parent| side.member(parent) == Some(Type::Object));
        let is_field = side.is_scalar(spot.at) && object.is_some_and(|it| self.pairs.partner(spot.side, it).is_some());
        let what = if is_field {
            let mut values = [Vec::new(), Vec::new()];
            values[spot.side] = tree::inline(side, spot.at);
            let [was, is] = values;
            What::Edited(vec![Edit::of(side.key(spot.at), was, is)])
        } else {
            What::OneSided { is_whole }
        };
        changes.push(Change { what, spot, position, severity: None });
        if is_whole { side.document.end(spot.at) } else { spot.at + 1 }
    }
}

/// The records of [`crate::model::Document::records`], by what became of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub unchanged: usize,
    pub changed: usize,
    pub new: usize,
    pub missing: usize,
    /// Changes to titles, totals and other lines that are in no record.
    pub other_lines: usize,
}

impl Counts {
    pub fn of(paired: &Paired, changes: &[Change]) -> Counts {
        let mut counts = Counts::default();
        let mut is_changed = vec![false; paired.sides[NEW].document.lines.len()];
        for change in changes {
            let holds_records = || {
                let (document, at) = (paired.side(change.spot).document, change.spot.at);
                (at..document.end(at)).any(|inner| document.lines[inner].role == Role::Record)
            };
            match paired.records_around(change.spot).last() {
                Some(record) if record.side == NEW => is_changed[record.at] = true,
                // An old record whose first line is gone lives on in its other lines.
                Some(record) => {
                    let lines = record.at..paired.sides[OLD].document.end(record.at);
                    let first =
                        lines.take_while(|_| change.spot == record).find_map(|at| paired.pairs.partner(OLD, at));
                    let heir = first.and_then(|at| paired.records_around(Spot { side: NEW, at }).last());
                    heir.into_iter().for_each(|heir| is_changed[heir.at] = true);
                }
                None if matches!(change.what, What::OneSided { .. }) && holds_records() => {}
                None => counts.other_lines += 1,
            }
        }
        for at in paired.sides[NEW].document.records() {
            match is_changed[at] {
                _ if paired.is_one_sided(Spot { side: NEW, at }) => counts.new += 1,
                true => counts.changed += 1,
                false => counts.unchanged += 1,
            }
        }
        let old_records = paired.sides[OLD].document.records();
        counts.missing = old_records.filter(|&at| paired.is_one_sided(Spot { side: OLD, at })).count();
        counts
    }
}
