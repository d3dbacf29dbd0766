//! What two sequences have in common, in time close to linear whatever they hold.

use std::ops::Range;

use foldhash::HashMap;
use imara_diff::{Algorithm, Diff, Token};

/// Myers' algorithm is quadratic on repetitive input, so it sees this many items of each side at a time.
const MAX_MYERS_ITEMS: usize = 256;
/// A table of all pairs is quicker than hashing for so few items.
const MAX_SMALL_ITEMS: usize = 15;

/// The places of equal items, rising on both sides.
pub fn common(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let mut finder = Finder { old, new, pairs: Vec::new() };
    finder.between(0..old.len(), 0..new.len(), true);
    finder.pairs
}

struct Finder<'a> {
    old: &'a [u64],
    new: &'a [u64],
    pairs: Vec<(usize, usize)>,
}

impl Finder<'_> {
    fn between(&mut self, mut old: Range<usize>, mut new: Range<usize>, may_anchor: bool) {
        while !old.is_empty() && !new.is_empty() && self.old[old.start] == self.new[new.start] {
            self.pairs.push((old.start, new.start));
            (old.start, new.start) = (old.start + 1, new.start + 1);
        }
        let ends = old.clone().rev().zip(new.clone().rev());
        let tail = ends.take_while(|&(a, b)| self.old[a] == self.new[b]).count();
        (old.end, new.end) = (old.end - tail, new.end - tail);
        let (old_end, new_end) = (old.end, new.end);
        match old.len().max(new.len()) {
            _ if old.is_empty() || new.is_empty() => {}
            ..=MAX_SMALL_ITEMS => self.by_table(old, new),
            _ if may_anchor => self.by_anchors(old, new),
            _ => self.by_windows(old, new),
        }
        self.pairs.extend((0..tail).map(|step| (old_end + step, new_end + step)));
    }

    fn by_table(&mut self, old: Range<usize>, new: Range<usize>) {
        let (a, b) = (&self.old[old.clone()], &self.new[new.clone()]);
        let mut lengths = [[0u8; MAX_SMALL_ITEMS + 1]; MAX_SMALL_ITEMS + 1];
        for i in (0..a.len()).rev() {
            for j in (0..b.len()).rev() {
                let skipping = lengths[i + 1][j].max(lengths[i][j + 1]);
                lengths[i][j] = if a[i] == b[j] { lengths[i + 1][j + 1] + 1 } else { skipping };
            }
        }
        let (mut i, mut j) = (0, 0);
        while i < a.len() && j < b.len() {
            if a[i] == b[j] {
                self.pairs.push((old.start + i, new.start + j));
                (i, j) = (i + 1, j + 1);
            } else if lengths[i + 1][j] >= lengths[i][j + 1] {
                i += 1;
            } else {
                j += 1;
            }
        }
    }

    /// Pairs the items that each side has once, and then those between them, as patience diff does.
    fn by_anchors(&mut self, mut old: Range<usize>, mut new: Range<usize>) {
        const NONE: u32 = u32::MAX;
        const MANY: u32 = u32::MAX - 1;
        let note = |place: &mut u32, at: usize| *place = if *place == NONE { at as u32 } else { MANY };
        let mut places: HashMap<u64, [u32; 2]> = HashMap::default();
        places.reserve(old.len());
        for at in old.clone() {
            note(&mut places.entry(self.old[at]).or_insert([NONE; 2])[0], at);
        }
        let mut shared = Vec::new();
        for at in new.clone() {
            if let Some(found) = places.get_mut(&self.new[at]) {
                note(&mut found[1], at);
                shared.push(at);
            }
        }
        if shared.is_empty() {
            return;
        }
        let unique = shared.iter().map(|&at| places[&self.new[at]]).filter(|found| !found.contains(&MANY));
        let anchors: Vec<(usize, usize)> = unique.map(|[a, b]| (a as usize, b as usize)).collect();
        let stays = longest_rising(&anchors.iter().map(|anchor| anchor.0).collect::<Vec<_>>());
        for (&(a, b), _) in anchors.iter().zip(stays).filter(|(_, stays)| *stays) {
            self.between(old.start..a, new.start..b, false);
            self.pairs.push((a, b));
            (old.start, new.start) = (a + 1, b + 1);
        }
        self.between(old, new, false);
    }

    fn by_windows(&mut self, mut old: Range<usize>, mut new: Range<usize>) {
        let (mut diff, mut tokens) = (Diff::default(), HashMap::<u64, Token>::default());
        while !old.is_empty() && !new.is_empty() {
            tokens.clear();
            let [before, after] = [&self.old[old.clone()], &self.new[new.clone()]].map(|items| {
                let token = |item: &u64| {
                    let next = Token(tokens.len() as u32);
                    *tokens.entry(*item).or_insert(next)
                };
                items.iter().take(MAX_MYERS_ITEMS).map(token).collect::<Vec<_>>()
            });
            diff.compute_with(Algorithm::Myers, &before, &after, tokens.len() as u32);
            let kept_old = (0..before.len()).filter(|&at| !diff.is_removed(at as u32));
            let kept_new = (0..after.len()).filter(|&at| !diff.is_added(at as u32));
            // The window's edge can mislead, so the second half is compared again with what follows it.
            let is_last = before.len() == old.len() && after.len() == new.len();
            let mut taken = (before.len(), after.len());
            for (a, b) in kept_old.zip(kept_new) {
                if !is_last && a.max(b) >= MAX_MYERS_ITEMS / 2 {
                    taken = (a, b);
                    break;
                }
                self.pairs.push((old.start + a, new.start + b));
            }
            (old.start, new.start) = (old.start + taken.0, new.start + taken.1);
        }
    }
}

/// For each of `values`, whether it is in one longest rising subsequence.
pub fn longest_rising(values: &[usize]) -> Vec<bool> {
    // `tails[n]` is the place of the least value that ends a rising subsequence of n + 1 values.
    let (mut tails, mut previous) = (Vec::<usize>::new(), vec![None; values.len()]);
    for (at, &value) in values.iter().enumerate() {
        let length = tails.partition_point(|&tail| values[tail] < value);
        previous[at] = length.checked_sub(1).map(|shorter| tails[shorter]);
        match tails.get_mut(length) {
            Some(tail) => *tail = at,
            None => tails.push(at),
        }
    }
    let mut stays = vec![false; values.len()];
    for at in std::iter::successors(tails.last().copied(), |&at| previous[at]) {
        stays[at] = true;
    }
    stays
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_equal_and_in_order_and_few_edits_lose_few() {
        let mut random = fastrand::Rng::with_seed(3);
        for (length, kinds) in [(10, 3), (200, 5), (3000, 4), (3000, 100_000)] {
            let old: Vec<u64> = (0..length).map(|_| random.u64(..kinds)).collect();
            let mut new = old.clone();
            for _ in 0..3 {
                new.remove(random.usize(..new.len()));
                new.insert(random.usize(..new.len()), random.u64(..kinds));
            }
            let pairs = common(&old, &new);
            assert!(pairs.iter().all(|&(a, b)| old[a] == new[b]));
            assert!(pairs.windows(2).all(|two| two[0].0 < two[1].0 && two[0].1 < two[1].1));
            assert!(pairs.len() + 3 >= length, "{} of {length}", pairs.len());
        }
    }
}
