//! Pairs the old and new parts of one record.
//!
//! Order is free inside a *run* of like records, such as a table's rows, and is data anywhere
//! else: a route under another VRF's title has moved. So each run is sorted, and then a sequence
//! diff pairs the records that are alike. It is repeated for the rest with ever weaker likenesses.

use foldhash::HashMap;
use imara_diff::{Algorithm, Diff, Token};

use super::keys::Keys;
use super::likeness::Likeness;
use super::rules::RuleLists;
use super::timers::Timers;
use crate::model::Kind;
use crate::outline::words::{self, hash, sort_of};
use crate::outline::{Form, Record};

/// One side's records.
pub struct List<'a> {
    pub records: Vec<Record<'a>>,
    /// The run of each record, named by its first record.
    pub runs: Vec<u32>,
    /// Each record's partner on the other side.
    pub partners: Vec<Option<u32>>,
}

impl<'a> List<'a> {
    fn new(records: Vec<Record<'a>>) -> List<'a> {
        let (mut last, mut run) = (None, 0);
        let runs = records.iter().zip(0..).map(|(&record, at)| {
            let class = order_class(record);
            if class.is_none() || std::mem::replace(&mut last, class) != class {
                (last, run) = (class, at);
            }
            run
        });
        List { runs: runs.collect(), partners: vec![None; records.len()], records }
    }

    /// The signature of each record with no partner.
    fn signatures(&self, likeness: Likeness, timers: &Timers, keys: &Keys) -> Vec<(u32, u64)> {
        let unpaired = (0..self.records.len()).filter(|&at| self.partners[at].is_none());
        let mut found: Vec<_> =
            unpaired.filter_map(|at| Some((at as u32, likeness.signature(self.records[at], timers, keys)?))).collect();
        if likeness.must_be_unique() && !found.is_empty() {
            let mut counts: HashMap<u64, usize> = found.iter().map(|&(_, signature)| (signature, 0)).collect();
            for signature in self.records.iter().filter_map(|&record| likeness.signature(record, timers, keys)) {
                counts.entry(signature).and_modify(|count| *count += 1);
            }
            found.retain(|(_, signature)| counts[signature] == 1);
        }
        found
    }

    /// The records that have a token, with each run in the order of the tokens.
    /// Rules stay in their own order, after the rest of their run.
    fn sequence(&self, tokens: impl Iterator<Item = (u32, u32)>, rules: &RuleLists) -> (Vec<u32>, Vec<Token>) {
        let place = |at: u32, token: u32| match rules.of(self.records[at as usize]) {
            Some(list) => (list as u32 | 1, at),
            None => (0, token),
        };
        let mut items: Vec<_> =
            tokens.map(|(at, token)| (self.runs[at as usize], place(at, token), at, token)).collect();
        items.sort();
        items.into_iter().map(|(.., at, token)| (at, Token(token))).unzip()
    }

    /// Whether the record at `at` is a header, with rows of which none has a partner.
    pub fn heads_unpaired_rows(&self, at: usize) -> bool {
        let mut rows = (at + 1..self.records.len()).take_while(|&next| self.records[next].is_row()).peekable();
        let is_header = self.records[at].kind() == Kind::Header && !self.records[at].has_parts();
        is_header && rows.peek().is_some() && rows.all(|row| self.partners[row].is_none())
    }

    fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.partners.iter().zip(0..).filter_map(|(partner, at)| Some((at, (*partner)?)))
    }
}

/// Neighbours of one class may change places. `None` keeps its place.
fn order_class(record: Record) -> Option<u64> {
    let is_rule = || words::split(record.text()).any(|word| matches!(word, b"permit" | b"deny"));
    match record.form() {
        Form::Tree => (!record.text().starts_with(b"- ") || record.has_parts()).then_some(0),
        Form::Verbatim => (record.depth() == 0 && record.has_parts()).then_some(0),
        Form::Show if record.kind() == Kind::Header || (!record.is_row() && is_rule()) => None,
        Form::Show if record.is_entry() => Some(0),
        Form::Show => Some(hash(sort_of(record.text()))),
    }
}

pub fn align<'a>(records: [Vec<Record<'a>>; 2], timers: &[Timers; 2]) -> ([List<'a>; 2], Keys) {
    let rules = RuleLists::find(&records);
    let [mut old, mut new] = records.map(List::new);
    let mut keys = Keys::default();
    for likeness in Likeness::ALL {
        if likeness == Likeness::Key {
            keys = Keys::infer([(&old.records, &old.runs, &timers[0]), (&new.records, &new.runs, &timers[1])]);
        }
        if old.partners.contains(&None) && new.partners.contains(&None) {
            let signatures = [old.signatures(likeness, &timers[0], &keys), new.signatures(likeness, &timers[1], &keys)];
            pair(&mut old, &mut new, signatures, &rules);
        }
    }
    ([old, new], keys)
}

/// A token is the index of an old record: the partner, or the first with the same signature.
fn pair(old: &mut List, new: &mut List, [old_signatures, new_signatures]: [Vec<(u32, u64)>; 2], rules: &RuleLists) {
    let firsts: HashMap<u64, u32> = old_signatures.iter().rev().map(|&(at, signature)| (signature, at)).collect();
    let token = |&(at, signature): &(u32, u64)| Some((at, *firsts.get(&signature)?));
    let candidates: Vec<_> = new_signatures.iter().filter_map(token).collect();
    if candidates.is_empty() {
        return;
    }
    let old_tokens = old.pairs().map(|(at, _)| (at, at)).chain(old_signatures.iter().filter_map(token));
    let (old_order, before) = old.sequence(old_tokens, rules);
    let (new_order, after) = new.sequence(new.pairs().chain(candidates), rules);
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &before, &after, old.records.len() as u32);
    old.partners.fill(None);
    new.partners.fill(None);
    let kept_old = old_order.into_iter().zip(0..).filter(|&(_, place)| !diff.is_removed(place));
    let kept_new = new_order.into_iter().zip(0..).filter(|&(_, place)| !diff.is_added(place));
    for ((old_at, _), (new_at, _)) in kept_old.zip(kept_new) {
        old.partners[old_at as usize] = Some(new_at);
        new.partners[new_at as usize] = Some(old_at);
    }
}
