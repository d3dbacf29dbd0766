//! `--count-by`: how often each set of values occurs.

use foldhash::HashMap;

use super::columns::Column;
use super::record::Record;
use crate::model::{Document, Kind, Role};

/// Sets of values past this many, or past this much memory, are counted together.
const MAX_COUNTED_VALUES: usize = 50_000;
const MAX_COUNTED_BYTES: usize = 4 * 1024 * 1024;
/// The table shows this many of the largest counts.
const MAX_SHOWN_VALUES: usize = 1000;

/// Stands between the values in a key. Text never holds it.
const SEPARATOR: u8 = 0xFF;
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

impl Counts {
    /// Counts a part by its values in the columns from `first` on. Tells whether it has those fields.
    pub fn add(&mut self, record: &Record, part: usize, columns: &[Column], first: usize) -> bool {
        let counted = first..columns.len();
        let most = counted.clone().map(|column| record.values(part, column).len()).max().unwrap_or(0);
        if most == 0 && !counted.clone().any(|column| record.is_blank(part, column, &columns[column])) {
            return false;
        }
        // A route with two next hops counts under each.
        let mut earlier: Vec<Vec<u8>> = Vec::new();
        for turn in 0..most.max(1) {
            self.key.clear();
            for column in counted.clone() {
                let value = match record.values(part, column) {
                    [only] => Some(only),
                    values => values.get(turn),
                };
                let text = value.map(|value| &*value.text).filter(|text| !text.is_empty()).unwrap_or(BLANK);
                self.key.extend(text.iter().filter(|&&byte| byte != SEPARATOR));
                self.key.push(SEPARATOR);
            }
            if most > 1 && earlier.contains(&self.key) {
                continue;
            }
            earlier.extend((most > 1).then(|| self.key.clone()));
            self.count_key();
        }
        true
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

    pub fn total(&self) -> u64 {
        self.counts.values().map(|(count, _)| count).sum::<u64>() + self.overflow
    }

    /// The table, largest count first, and how many values there are, in words.
    pub fn table(&self, columns: &[Column]) -> (Document, String) {
        let mut counts: Vec<_> = self.counts.iter().collect();
        counts.sort_unstable_by_key(|(_, (count, place))| (std::cmp::Reverse(*count), *place));
        let (shown, rest) = counts.split_at(counts.len().min(MAX_SHOWN_VALUES));
        let mut table = Document::default();
        if !shown.is_empty() {
            let headings = columns.iter().map(Column::heading).chain([&b"count"[..]]);
            table.push_cells(Kind::Header, 0, headings).role = Role::Table;
        }
        for (key, (count, _)) in shown {
            let (values, count) = (key[..key.len() - 1].split(|&byte| byte == SEPARATOR), count.to_string());
            table.push_cells(Kind::Row, 0, values.chain([count.as_bytes()])).role = Role::Record;
        }
        table.link();
        let hidden = rest.iter().map(|(_, (count, _))| count).sum::<u64>() + self.overflow;
        let (count, limit) = (counts.len(), shown.len());
        let values = match (hidden, self.overflow) {
            (0, _) => super::summary::counted(count as u64, "distinct value"),
            (_, 0) => format!("{count} distinct values, of which all but {limit} are omitted and total {hidden}"),
            _ => format!(
                "over {count} distinct values, of which later ones were not ranked; those omitted total {hidden}"
            ),
        };
        (table, values)
    }
}
