//! Pairs each line of the old capture with the line of the new one that says the same thing, if there is one.
//!
//! It works down from the top, one list of siblings at a time. Equal nodes are paired first, then titles and details
//! by their words, then records by their keys.

use std::ops::Range;

use foldhash::HashMap;

use super::keys::{self, KeyReader, MAX_KEYS, Rank};
use super::order::{self, Placing};
use super::sequence::{common, longest_rising};
use super::side::Side;
use crate::model::{Kind, Role, Type, level};
use crate::text::{hash, mix};

pub const OLD: usize = 0;
pub const NEW: usize = 1;
const NONE: u32 = u32::MAX;
/// So many lines under two headings show whether they hold the same things.
const MAX_SAMPLED_LINES: usize = 16;

pub struct Pairs {
    partners: [Vec<u32>; 2],
    /// For new lines that changed places where order is data: their old and new positions, from 1.
    pub moved: HashMap<usize, [usize; 2]>,
    /// Some records changed places where order is free.
    pub has_free_moves: bool,
    /// For each new line that starts a record, how many of its keys it took to tell it from the others.
    pub key_counts: Vec<u8>,
}

impl Pairs {
    /// The line on the other side that line `at` of `side` is paired with.
    pub fn partner(&self, side: usize, at: usize) -> Option<usize> {
        Some(self.partners[side][at]).filter(|&partner| partner != NONE).map(|partner| partner as usize)
    }
}

pub fn pair(sides: &[Side; 2]) -> Pairs {
    let lengths = [OLD, NEW].map(|side| sides[side].document.lines.len());
    let pairs = Pairs {
        partners: lengths.map(|length| vec![NONE; length]),
        moved: HashMap::default(),
        has_free_moves: false,
        key_counts: vec![1; lengths[NEW]],
    };
    let is_unique = lengths.map(|length| vec![false; length]);
    let mut pairer = Pairer { sides, pairs, is_unique, reader: KeyReader::default(), lists: Default::default() };
    // A capture with one prompt is compared with one that has none as if it had none.
    let commands = [OLD, NEW].map(|side| {
        let nodes = sides[side].document.nodes(0..lengths[side]);
        nodes
            .filter(|&at| sides[side].line(at).role == Role::Command && sides[side].has_children(at))
            .collect::<Vec<_>>()
    });
    let outputs = [OLD, NEW].map(|side| match (&commands[side][..], &commands[1 - side][..]) {
        (&[only], []) if !sides[1 - side].document.lines.iter().any(|line| line.role == Role::Command) => {
            only + 1..sides[side].document.end(only)
        }
        _ => 0..lengths[side],
    });
    let mut open = vec![(outputs, false)];
    while let Some((lines, is_object)) = open.pop() {
        pairer.pair_siblings(lines, is_object, &mut open);
    }
    pairer.pair_across_structure();
    pairer.pairs
}

/// Lines of both sides whose outermost nodes are yet to be paired, and whether they are an object's members.
type Siblings = ([Range<usize>; 2], bool);

#[derive(Clone, Copy)]
struct Node {
    at: usize,
    placing: Placing,
    /// The last title before it that has a partner, as an old line counted from 1.
    title: usize,
}

/// A node with a hash of what it should share with its partner. They sort with the old ones first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Signed {
    signature: u64,
    side: u8,
    at: u32,
}

/// What two first lines may have in common, strongest first.
#[derive(Clone, Copy)]
enum Likeness {
    /// All but the values that change by themselves.
    Steady,
    /// The same, under any title.
    Moved,
    /// All but their numbers.
    Wording,
    /// Their label or first words.
    Part,
}

struct Pairer<'s, 'c> {
    sides: &'s [Side<'c>; 2],
    pairs: Pairs,
    /// The line starts a record whose name the other side lacks, so it is new or missing however alike another is.
    is_unique: [Vec<bool>; 2],
    reader: KeyReader<'c>,
    /// The siblings at hand.
    lists: [Vec<Node>; 2],
}

impl<'c> Pairer<'_, 'c> {
    fn link(&mut self, old: usize, new: usize) {
        (self.pairs.partners[OLD][old], self.pairs.partners[NEW][new]) = (new as u32, old as u32);
    }

    fn is_paired(&self, side: usize, at: usize) -> bool {
        self.pairs.partners[side][at] != NONE
    }

    fn has_leftovers(&self) -> bool {
        [OLD, NEW].iter().all(|&side| self.lists[side].iter().any(|node| !self.is_paired(side, node.at)))
    }

    fn pair_siblings(&mut self, lines: [Range<usize>; 2], is_object: bool, open: &mut Vec<Siblings>) {
        for (side, lines) in lines.into_iter().enumerate() {
            let node = |at| Node { at, placing: order::placing(&self.sides[side], at), title: 0 };
            self.lists[side].clear();
            self.lists[side].extend(self.sides[side].document.nodes(lines).map(node));
        }
        if is_object {
            self.join(|pairer, side, node| Some(hash(pairer.sides[side].key(node.at))));
            let partners = self.lists[NEW].iter().filter_map(|node| self.pairs.partner(NEW, node.at));
            self.pairs.has_free_moves |= !partners.is_sorted();
        } else {
            self.pair_list();
            self.check_order();
        }
        let [old_side, new_side] = self.sides;
        for place in 0..self.lists[NEW].len() {
            let new = self.lists[NEW][place].at;
            let Some(old) = self.pairs.partner(NEW, new) else { continue };
            let mut lines = [old + 1..old_side.document.end(old), new + 1..new_side.document.end(new)];
            if old_side.hashes[old] == new_side.hashes[new] && lines[OLD].len() == lines[NEW].len() {
                for (old, new) in lines[OLD].clone().zip(lines[NEW].clone()) {
                    self.link(old, new);
                }
                continue;
            }
            // Devices print a lone object in place of a list of one. The list's line keeps the object as its partner.
            let types = [old_side.member(old), new_side.member(new)];
            match types {
                [Some(Type::Object), Some(Type::List)] if !lines[NEW].is_empty() => {
                    (lines[OLD].start, self.pairs.partners[OLD][old]) = (old, NONE);
                }
                [Some(Type::List), Some(Type::Object)] if !lines[OLD].is_empty() => {
                    (lines[NEW].start, self.pairs.partners[NEW][new]) = (new, NONE);
                }
                _ => {}
            }
            if !lines[OLD].is_empty() && !lines[NEW].is_empty() {
                open.push((lines, types == [Some(Type::Object); 2]));
            }
        }
    }

    fn pair_list(&mut self) {
        let hashes = [OLD, NEW]
            .map(|side| self.lists[side].iter().map(|node| self.sides[side].hashes[node.at]).collect::<Vec<_>>());
        for (old, new) in common(&hashes[OLD], &hashes[NEW]) {
            self.link(self.lists[OLD][old].at, self.lists[NEW][new].at);
        }
        self.pair_only_leftovers();
        let has = |placing| self.lists.iter().flatten().any(|node| node.placing == placing);
        let has_records = has(Placing::Listed);
        self.pair_by_likeness(|node| node.placing != Placing::Listed);
        if has_records {
            self.join(|pairer, side, node| Some(mix(pairer.sides[side].hashes[node.at], node.title as u64)));
            self.pair_by_keys();
            self.pair_by_likeness(|_| true);
        }
        // One command on each side is the same command, however it was typed.
        let is_command = |side: usize, node: &&Node| self.sides[side].line(node.at).role == Role::Command;
        let counts = [OLD, NEW].map(|side| self.lists[side].iter().filter(|node| is_command(side, node)).count());
        if counts == [1, 1] {
            self.join(|pairer, side, node| (pairer.sides[side].line(node.at).role == Role::Command).then_some(0));
        }
    }

    /// Most records differ in one line's numbers, which takes no reading of fields to see.
    fn pair_only_leftovers(&mut self) {
        let [Some(old), Some(new)] = [OLD, NEW].map(|side| {
            let mut leftovers = self.lists[side].iter().enumerate().filter(|(_, node)| !self.is_paired(side, node.at));
            leftovers.next().filter(|(_, node)| node.placing == Placing::Fixed && leftovers.next().is_none())
        }) else {
            return;
        };
        let wording = keys::wording(&self.sides[OLD], old.1.at);
        if old.0 == new.0 && wording.is_some() && wording == keys::wording(&self.sides[NEW], new.1.at) {
            self.link(old.1.at, new.1.at);
        }
    }

    /// Pairs the `wanted` nodes under one title, by ever weaker likenesses of their first lines.
    fn pair_by_likeness(&mut self, wanted: fn(&Node) -> bool) {
        for likeness in [Likeness::Steady, Likeness::Moved, Likeness::Wording, Likeness::Part] {
            self.join(|pairer, side, node| {
                let of = &pairer.sides[side];
                let signature = match likeness {
                    _ if !wanted(node) || pairer.is_unique[side][node.at] => None,
                    Likeness::Steady => Some(pairer.reader.steady(of, node.at, None)),
                    Likeness::Moved if node.placing == Placing::Listed => None,
                    Likeness::Moved => return Some(pairer.reader.steady(of, node.at, None)),
                    Likeness::Wording => keys::wording(of, node.at),
                    Likeness::Part => keys::part_played(of, node.at),
                };
                Some(mix(signature?, if node.placing == Placing::Anywhere { 0 } else { node.title as u64 }))
            });
        }
    }

    /// Pairs the nodes with no partner that have the same signature, in order.
    fn join(&mut self, mut signature: impl FnMut(&mut Self, usize, &Node) -> Option<u64>) {
        if !self.has_leftovers() {
            return;
        }
        self.find_titles();
        let mut signed = Vec::new();
        for side in [OLD, NEW] {
            for place in 0..self.lists[side].len() {
                let node = self.lists[side][place];
                if !self.is_paired(side, node.at)
                    && let Some(signature) = signature(self, side, &node)
                {
                    signed.push(Signed { signature, side: side as u8, at: node.at as u32 });
                }
            }
        }
        signed.sort_unstable();
        for alike in signed.chunk_by(|a, b| a.signature == b.signature) {
            let (old, new) = split(alike);
            for (old, new) in old.iter().zip(new) {
                self.link(old.at as usize, new.at as usize);
            }
        }
    }

    /// The placing of a node that has a partner. A line that is a record on either side is one.
    fn placing_of_pair(&self, side: usize, node: &Node) -> Option<Placing> {
        let (partner, other) = (self.pairs.partner(side, node.at)?, &self.sides[1 - side]);
        let is_alike = other.line(partner).role == self.sides[side].line(node.at).role
            && other.has_children(partner) == self.sides[side].has_children(node.at);
        Some(if is_alike { node.placing } else { node.placing.max(order::placing(other, partner)) })
    }

    fn find_titles(&mut self) {
        for side in [OLD, NEW] {
            let mut title = 0;
            for place in 0..self.lists[side].len() {
                self.lists[side][place].title = title;
                let node = self.lists[side][place];
                if self.placing_of_pair(side, &node) == Some(Placing::Fixed) {
                    let partner = self.pairs.partners[side][node.at] as usize;
                    let (old, new) = if side == OLD { (node.at, partner) } else { (partner, node.at) };
                    title = if self.pairs.moved.contains_key(&new) { title } else { old + 1 };
                }
            }
        }
    }

    fn pair_by_keys(&mut self) {
        if !self.has_leftovers() {
            return;
        }
        let mut records = Vec::new();
        for side in [OLD, NEW] {
            let listed = self.lists[side].iter().filter(|node| node.placing == Placing::Listed);
            records.extend(listed.map(|it| Signed { signature: it.title as u64, side: side as u8, at: it.at as u32 }));
        }
        // A lone record is compared with the other side's, whatever its name.
        if let [Signed { side: 0, .. }, Signed { side: 1, .. }] = records[..] {
            return;
        }
        records.sort_unstable();
        for under_one_title in records.chunk_by_mut(|a, b| a.signature == b.signature) {
            self.tell_apart(under_one_title, 0);
        }
        // One heading in place of another was edited, as when a router's id changes. It still holds the same records.
        let headings = [OLD, NEW].map(|side| {
            let is_heading = |at: &usize| self.sides[side].line(*at).role == Role::Scope && !self.is_paired(side, *at);
            let mut headings = self.lists[side].iter().map(|node| node.at).filter(is_heading);
            headings.next().filter(|_| headings.next().is_none())
        });
        if let [Some(old), Some(new)] = headings {
            let inner = |side: usize, at: usize| {
                let of = &self.sides[side];
                let lines = (at + 1..of.document.end(at)).take(MAX_SAMPLED_LINES);
                lines.map(|line| (keys::wording(of, line), keys::addresses(of, line))).collect::<Vec<_>>()
            };
            let (was, is) = (inner(OLD, old), inner(NEW, new));
            if self.sides[OLD].member(old).is_none()
                && 2 * was.iter().filter(|line| is.contains(line)).count() > was.len()
            {
                self.link(old, new);
            }
        }
    }

    /// Pairs `records` that share their first `known` keys, by taking more keys until each stands alone.
    fn tell_apart(&mut self, records: &mut [Signed], known: usize) {
        let is_open = |pairer: &Self, it: &Signed| !pairer.is_paired(it.side.into(), it.at as usize);
        let (old, new) = split(records);
        if !old.iter().any(|it| is_open(self, it)) || !new.iter().any(|it| is_open(self, it)) {
            for it in records.iter().filter(|_| known > 0) {
                self.is_unique[usize::from(it.side)][it.at as usize] = true;
            }
            return;
        }
        if known == 0 || known < MAX_KEYS && records.len() > 2 {
            for record in records.iter_mut() {
                let keys = self.reader.keys(&self.sides[usize::from(record.side)], record.at as usize, known + 1);
                // The lowest bit says whether the key is a name.
                record.signature =
                    keys.get(known).map_or(0, |key| key.hash() << 1 | u64::from(key.rank != Rank::Other));
            }
            records.sort_unstable();
            for alike in records.chunk_by_mut(|a, b| a.signature == b.signature) {
                let (old, new) = split(alike);
                let is_on_both_sides = !old.is_empty() && !new.is_empty();
                if alike[0].signature & 1 == 1 || alike[0].signature != 0 && is_on_both_sides {
                    self.tell_apart(alike, known + 1);
                }
            }
        }
        if known > 0 {
            let [old, new] = [OLD, NEW].map(|side| {
                let open = records.iter().filter(|it| usize::from(it.side) == side && is_open(self, it));
                let mut lines: Vec<_> = open.map(|it| it.at as usize).filter(|&at| !self.is_unique[side][at]).collect();
                lines.sort_unstable();
                lines
            });
            for (old, new) in old.into_iter().zip(new) {
                self.link(old, new);
                self.pairs.key_counts[new] = known as u8;
            }
        }
    }

    /// Notes what moved. A record that is now under another title is missing from one and new under the other.
    fn check_order(&mut self) {
        let partners = self.lists[NEW]
            .iter()
            .filter(|node| self.placing_of_pair(NEW, node).is_some_and(|placing| placing != Placing::Anywhere));
        let is_in_order = partners.map(|node| self.pairs.partners[NEW][node.at]).is_sorted();
        if !is_in_order {
            self.note_moves(Placing::Fixed);
            self.find_titles();
            for place in 0..self.lists[NEW].len() {
                let new = self.lists[NEW][place];
                if self.placing_of_pair(NEW, &new) == Some(Placing::Listed) {
                    let old = self.lists[OLD][self.old_place(new.at)];
                    if old.title != new.title {
                        (self.pairs.partners[OLD][old.at], self.pairs.partners[NEW][new.at]) = (NONE, NONE);
                    }
                }
            }
            self.note_moves(Placing::Listed);
        }
        let partners = self.lists[NEW].iter().filter_map(|node| self.pairs.partner(NEW, node.at));
        self.pairs.has_free_moves |= is_in_order && !partners.is_sorted();
    }

    fn old_place(&self, new: usize) -> usize {
        self.lists[OLD].partition_point(|node| node.at < self.pairs.partners[NEW][new] as usize)
    }

    fn note_moves(&mut self, placing: Placing) {
        let has_placing = |node: &&Node| self.placing_of_pair(NEW, node) == Some(placing);
        let nodes: Vec<Node> = self.lists[NEW].iter().filter(has_placing).copied().collect();
        for list in nodes.chunk_by(|a, b| placing == Placing::Fixed || a.title == b.title) {
            let old_places: Vec<usize> = list.iter().map(|node| self.old_place(node.at)).collect();
            if old_places.is_sorted() {
                continue;
            }
            let lines: Vec<usize> = list.iter().map(|node| node.at).collect();
            if placing == Placing::Listed && order::is_free(&self.sides[NEW], &lines) {
                self.pairs.has_free_moves = true;
                continue;
            }
            for (index, _) in longest_rising(&old_places).into_iter().enumerate().filter(|(_, stays)| !stays) {
                let new_place = self.lists[NEW].partition_point(|node| node.at < lines[index]);
                self.pairs.moved.insert(lines[index], [old_places[index] + 1, new_place + 1]);
            }
        }
    }

    /// Where no indentation shows the records, the two sides may have been divided differently: a new title heads
    /// all of `show version`, or a table is found on one side only. So lines with no partner that stand at the same
    /// place in the text are compared as plain lines.
    fn pair_across_structure(&mut self) {
        let lengths = [OLD, NEW].map(|side| self.sides[side].document.lines.len());
        let mut start = 0;
        while start < lengths[OLD] {
            let run = |side: usize, from: usize| {
                from..(from..lengths[side]).find(|&at| self.is_paired(side, at)).unwrap_or(lengths[side])
            };
            let old = run(OLD, start);
            if !old.is_empty() {
                let new =
                    run(NEW, start.checked_sub(1).map_or(0, |above| self.pairs.partners[OLD][above] as usize + 1));
                self.pair_in_place([old.clone(), new]);
            }
            start = old.end + 1;
        }
    }

    fn pair_in_place(&mut self, lines: [Range<usize>; 2]) {
        let signatures = [OLD, NEW].map(|side| {
            let of = &self.sides[side];
            let apart = |at: usize| hash((side, at));
            let wording = |at: usize| keys::wording(of, at).map_or(apart(at), |it| mix(it, keys::addresses(of, at)));
            lines[side]
                .clone()
                .take(if lines[1 - side].is_empty() { 0 } else { usize::MAX })
                .map(wording)
                .collect::<Vec<_>>()
        });
        for (old, new) in common(&signatures[OLD], &signatures[NEW]) {
            let at = [lines[OLD].start + old, lines[NEW].start + new];
            if self.stand_alike(at) {
                self.link(at[OLD], at[NEW]);
            }
        }
    }

    /// Whether two like lines are indented alike, and are not details of different things.
    fn stand_alike(&self, at: [usize; 2]) -> bool {
        let lines = [OLD, NEW].map(|side| self.sides[side].line(at[side]));
        let parents = [OLD, NEW].map(|side| self.sides[side].document.parent(at[side]));
        let is_lost = |side: usize, above: Option<usize>| above.is_some_and(|above| !self.is_paired(side, above));
        // What the text itself shows a line to be under.
        let shown = [OLD, NEW].map(|side| {
            self.sides[side].document.ancestors(at[side]).find(|&above| {
                let above = self.sides[side].line(above);
                above.depth < lines[side].depth || above.level < level::BODY || above.kind == Kind::Row
            })
        });
        let is_lined_up = |side: usize| {
            let opens_with_number = self.sides[side].text(at[side]).first().is_some_and(u8::is_ascii_digit);
            lines[side].aligned || lines[side].in_table() || opens_with_number
        };
        let are_other_records = self.is_unique[OLD][at[OLD]] && self.is_unique[NEW][at[NEW]];
        !(are_other_records || is_lost(OLD, parents[OLD]) && is_lost(NEW, parents[NEW]))
            && [OLD, NEW].iter().all(|&side| !is_lost(side, shown[side]) || shown[1 - side].is_none())
            && (lines[OLD].depth == lines[NEW].depth || is_lined_up(OLD) || is_lined_up(NEW))
    }
}

/// The old and the new among nodes that are sorted and have one signature.
fn split(alike: &[Signed]) -> (&[Signed], &[Signed]) {
    alike.split_at(alike.partition_point(|it| usize::from(it.side) == OLD))
}
