//! `--count-by`: how often each set of values occurs.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::columns::Column;
use super::record::Record;
use super::table::one_line;
use crate::model::{Document, Kind, Role};

/// Sets of values past this many, or past this much memory, are counted together.
const MAX_COUNTED_VALUES: usize = 50_000;
const MAX_COUNTED_BYTES: usize = 4 * 1024 * 1024;
/// The table shows this many of the largest counts.
const MAX_SHOWN_VALUES: usize = 1000;

/// Ends each value in a key.
const SEPARATOR: u8 = b'\n';
const COUNT: &[u8] = b"count";
const BLANK: &[u8] = b"(none)";

#[derive(Default)]
pub struct Counts {
    /// For each set of values, its count and its place in the order of appearance.
    counts: HashMap<Box<[u8]>, (u64, usize)>,
    bytes: usize,
    /// How many had new values once a limit was reached.
    overflow: u64,
    key: Vec<u8>,
}

pub struct Tally {
    /// Largest count first.
    pub table: Document,
    pub total: u64,
    pub distinct: u64,
    /// The sum of the counts that the table lacks.
    pub hidden: u64,
    pub has_overflowed: bool,
}

impl Counts {
    /// Counts a part by its values in `columns`. A route with two next hops counts under each.
    pub fn add(&mut self, record: &Record, part: usize, columns: Range<usize>) {
        let turns = columns.clone().map(|column| record.values(part, column).len()).max().unwrap_or(0).max(1);
        let mut earlier = HashSet::default();
        for turn in 0..turns {
            self.key.clear();
            for column in columns.clone() {
                let value = match record.values(part, column) {
                    [only] => Some(only),
                    values => values.get(turn),
                };
                let text = value.map(|value| &*value.text).filter(|text| !text.is_empty()).unwrap_or(BLANK);
                self.key.extend(text.iter().map(|&byte| if byte == SEPARATOR { b' ' } else { byte }));
                self.key.push(SEPARATOR);
            }
            if turns == 1 || earlier.insert(self.key.clone()) {
                self.count_key();
            }
        }
    }

    fn count_key(&mut self) {
        if let Some((count, _)) = self.counts.get_mut(&self.key[..]) {
            *count += 1;
        } else if self.counts.len() < MAX_COUNTED_VALUES && self.bytes + self.key.len() <= MAX_COUNTED_BYTES {
            self.bytes += self.key.len();
            self.counts.insert(self.key[..].into(), (1, self.counts.len()));
        } else {
            self.overflow += 1;
        }
    }

    pub fn tally(&self, columns: &[Column]) -> Tally {
        let mut counts: Vec<_> = self.counts.iter().map(|(key, &(count, place))| (count, place, key)).collect();
        counts.sort_unstable_by_key(|&(count, place, _)| (Reverse(count), place));
        let total = counts.iter().map(|(count, ..)| count).sum::<u64>() + self.overflow;
        let (mut table, mut hidden) = (Document::default(), total);
        if !counts.is_empty() {
            let headings = columns.iter().map(Column::heading).chain([COUNT]);
            // Each count stays beside its own value, with no ranges or bracket lines.
            let header = table.push_cells(Kind::Header, 0, headings.map(one_line));
            (header.role, header.aligned) = (Role::Table, true);
        }
        for (count, _, key) in counts.iter().take(MAX_SHOWN_VALUES) {
            let values = key[..key.len() - 1].split(|&byte| byte == SEPARATOR).map(one_line);
            table.push_cells(Kind::Row, 0, values.chain([count.to_string().into_bytes()])).role = Role::Record;
            hidden -= count;
        }
        table.link();
        Tally { table, total, distinct: counts.len() as u64, hidden, has_overflowed: self.overflow > 0 }
    }
}
