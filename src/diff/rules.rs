//! Lists whose order is data because the first match wins: access lists, filters and policies.

use foldhash::{HashMap, HashSet};

use crate::outline::words::{self, hash};
use crate::outline::{Form, Record};

/// What a rule can do. Beyond the first two, these are verdicts only as an action's value or a bare key.
const VERDICTS: [&str; 9] = ["permit", "deny", "accept", "reject", "allow", "drop", "discard", "block", "pass"];

/// The tables and the tree's lists, among one record's parts, that hold a rule on either side.
pub struct RuleLists(HashSet<u64>);

impl RuleLists {
    pub fn find(sides: &[Vec<Record>; 2]) -> RuleLists {
        let mut lists: HashSet<u64> = sides.iter().flat_map(|side| repeated(side)).collect();
        let mut with_rules = HashSet::default();
        for &record in sides.iter().flatten() {
            if list_of(record).is_some_and(|list| lists.contains(&list)) && is_rule(record) {
                with_rules.extend(list_of(record).and_then(|list| lists.take(&list)));
            }
        }
        RuleLists(with_rules)
    }

    /// The list within which `record` must keep its place.
    pub fn of(&self, record: Record) -> Option<u64> {
        if self.0.is_empty() { None } else { list_of(record).filter(|list| self.0.contains(list)) }
    }
}

/// What the items of one list share: their table's columns, or in a tree their key.
fn list_of(record: Record) -> Option<u64> {
    match record.form() {
        _ if record.is_row() => Some(hash(&record.setting().columns)),
        Form::Tree if record.has_parts() => Some(hash(record.text())),
        _ => None,
    }
}

/// The lists that have more than one item among `records`.
fn repeated(records: &[Record]) -> HashSet<u64> {
    let mut counts = HashMap::<u64, usize>::default();
    records.iter().filter_map(|&record| list_of(record)).for_each(|list| *counts.entry(list).or_default() += 1);
    counts.into_iter().filter(|&(_, count)| count > 1).map(|(list, _)| list).collect()
}

/// A verdict within a list of its own makes an item a set of rules, which may move, and not a rule.
fn is_rule(record: Record) -> bool {
    if !record.has_parts() || record.is_row() {
        return has_verdict(record);
    }
    let parts = record.indented_parts();
    let lists = repeated(&parts);
    has_verdict(record)
        || parts.into_iter().any(|part| list_of(part).is_none_or(|list| !lists.contains(&list)) && is_rule(part))
}

fn has_verdict(line: Record) -> bool {
    let words = || line.text().split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let has_any = |known: &[&str]| words().any(|word| known.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes())));
    let is_bare_key = || words().filter(|word| !matches!(*word, b"null" | b"true")).count() == 1;
    let names_action = || {
        let is_action = |label: &[u8]| label.to_ascii_lowercase().windows(6).any(|part| part == b"action");
        line.setting().columns.iter().map(Vec::as_slice).chain(words::split(line.text()).take(1)).any(is_action)
    };
    has_any(&VERDICTS[..2]) || (has_any(&VERDICTS[2..]) && (is_bare_key() || names_action()))
}
