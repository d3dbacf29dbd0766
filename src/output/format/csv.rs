//! CSV: every table's rows under one header. Whatever is not in a row goes in a last column, `text`.

use std::borrow::Cow;

use foldhash::HashSet;

use super::blocks::{Block, Content};
use super::sheet::{MAX_COLUMNS, Sheet};
use crate::output::tree::write_json;
use crate::parse::tree::{Ends, Value};

/// How many records show whether the keys of an object within them are data.
const SAMPLE: usize = 64;
const KEY_COLUMN: &str = "key";

pub type Cells<'v> = Vec<(Cow<'v, str>, Cow<'v, str>)>;

/// The first cells of a row, and the value that has the rest, if any.
type Record<'v> = (Cells<'v>, Option<&'v Value<'v>>);

#[derive(Default)]
pub struct Csv {
    pub sheet: Sheet,
    /// The cells that each of the last block's records starts with.
    context: Cells<'static>,
}

impl Csv {
    pub fn add(&mut self, block: &Block, goes_on: bool) {
        if !goes_on {
            let owned = |(key, value): &(Cow<str>, Value)| (key.to_string().into(), cell(value).into_owned().into());
            self.context = block.context.iter().map(owned).collect();
        }
        let mut rows = Rows { sheet: &mut self.sheet, keys: "" };
        match &block.content {
            Content::Text(lines) => lines.iter().for_each(|line| rows.sheet.add_text(line)),
            Content::Records(records) => {
                for record in records {
                    let context = self.context.iter().map(|(key, value)| (Cow::from(&**key), Cow::from(&**value)));
                    rows.add_row((context.collect(), Some(record)), "");
                }
            }
            Content::Table { rows: table, .. } => {
                table.iter().for_each(|row| rows.add_row((Vec::new(), Some(row)), ""))
            }
            Content::Data(_, root, ends) if !ends.is_whole() => add_part(rows.sheet, root, *ends, ""),
            Content::Data(_, root, _) => match largest_records(root) {
                Some(records) => add_around(rows.sheet, Some(records), root, ""),
                None => rows.add_row((Vec::new(), Some(root)), ""),
            },
        }
    }
}

/// Adds a part of a long document. Its records are the entries of the containers that it was cut in.
fn add_part(sheet: &mut Sheet, value: &Value, ends: Ends, path: &str) {
    if ends.resumed.max(ends.unfinished) == 1 {
        return add_around(sheet, Some(value), value, path);
    }
    let count = value.items().len() + value.members().len();
    for (index, child) in value.children().enumerate() {
        let path = value.members().get(index).map_or(path.into(), |(key, _)| joined(path, key));
        match ends.of_entry(index, count) {
            ends if ends.is_whole() => add_around(sheet, None, child, &path),
            ends => add_part(sheet, child, ends, &path),
        }
    }
}

/// Adds the rows of `records`, and as text whatever else is in `value`, which is at `path`.
fn add_around(sheet: &mut Sheet, records: Option<&Value>, value: &Value, path: &str) {
    if records.is_some_and(|records| std::ptr::eq(records, value)) {
        let items = value.items().iter().map(|item| (Vec::new(), Some(item)));
        Rows { sheet, keys: path }.add_records(items.chain(keyed_records(&Vec::new(), value, "")).collect(), "");
    } else if let [only] = value.items() {
        add_around(sheet, records, only, path);
    } else if value.members().is_empty() {
        sheet.add_text(&format!("{path}: {}", cell(value)));
    } else {
        for (key, member) in value.members() {
            add_around(sheet, records, member, &joined(path, key));
        }
    }
}

struct Rows<'s> {
    sheet: &'s mut Sheet,
    /// The keys that lead to the rows. They may be data, such as a host's or a VRF's name.
    keys: &'s str,
}

impl Rows<'_> {
    /// Adds records that are at `path`. One that holds a map, as an interface holds its neighbours by
    /// address, gives a row for each member.
    fn add_records<'v>(&mut self, records: Vec<Record<'v>>, path: &str) {
        let sample: Vec<_> = records.iter().filter_map(|(_, value)| *value).take(SAMPLE).collect();
        let Some(steps) = steps_to_map(&sample) else {
            return records.into_iter().for_each(|record| self.add_row(record, path));
        };
        let map_path = steps.iter().fold(path.to_owned(), |path, key| joined(&path, key).into_owned());
        let mut inner = Vec::new();
        for (mut cells, value) in records {
            let map = steps.iter().fold(value, |value, key| value?.get(key)).filter(|map| !map.members().is_empty());
            value.into_iter().for_each(|value| flatten(value, path.to_owned().into(), map, &mut cells));
            match map {
                Some(map) => inner.extend(keyed_records(&cells, map, &map_path)),
                None => inner.push((cells, None)),
            }
        }
        self.add_records(inner, &map_path);
    }

    fn add_row<'v>(&mut self, (mut cells, value): Record<'v>, path: &str) {
        if let Some(value) = value {
            cells.reserve(value.members().len());
            flatten(value, path.to_owned().into(), None, &mut cells);
        }
        self.sheet.add_row(&cells, self.keys);
    }
}

/// A record for each member of `map`, or for each item where a member is a list.
fn keyed_records<'v>(cells: &Cells<'v>, map: &'v Value<'v>, path: &str) -> impl Iterator<Item = Record<'v>> {
    map.members().iter().flat_map(move |(key, member)| {
        let items = if member.items().is_empty() { std::slice::from_ref(member) } else { member.items() };
        items
            .iter()
            .map(move |item| ([&cells[..], &[(joined(path, KEY_COLUMN), Cow::Borrowed(&**key))]].concat(), Some(item)))
    })
}

/// The keys that lead, in each of `records`, to objects whose own keys mostly differ from one to the next.
fn steps_to_map<'v>(records: &[&'v Value<'v>]) -> Option<Vec<&'v str>> {
    let members = || records.iter().flat_map(|record| record.members());
    let keys: HashSet<_> = members().map(|(key, _)| key).collect();
    if keys.len() > 1 && keys.len() * 2 > members().count() && members().all(|(_, value)| !value.members().is_empty()) {
        return Some(Vec::new());
    }
    let objects = records.first()?.members().iter().take(MAX_COLUMNS).filter(|(_, value)| !value.members().is_empty());
    objects.into_iter().find_map(|(key, _)| {
        let within: Vec<_> = records.iter().filter_map(|record| record.get(key)).collect();
        Some([vec![&**key], steps_to_map(&within)?].concat())
    })
}

/// The longest list or map of objects that is not itself within one.
fn largest_records<'v>(value: &'v Value<'v>) -> Option<&'v Value<'v>> {
    let count = |value: &Value| value.children().count();
    let is_records = match value {
        Value::List(items) => items.len() > 1 && items.iter().any(|item| !item.members().is_empty()),
        _ => is_map(value),
    };
    let within = || value.children().filter_map(largest_records).max_by_key(|records| count(records));
    match value {
        _ if is_records => Some(value),
        Value::List(items) if items.len() > 1 => None,
        _ => within(),
    }
}

/// Whether an object's members are records, or lists of them, that have a key in common.
fn is_map(object: &Value) -> bool {
    let mut records = object.children().map(|member| member.items().first().unwrap_or(member));
    let Some(first) = records.next().filter(|_| object.members().len() > 1) else { return false };
    records.all(|record| {
        record
            .members()
            .iter()
            .take(8)
            .any(|(key, _)| first.members().iter().take(MAX_COLUMNS).any(|(own, _)| own == key))
    })
}

/// Adds a cell for each value within `value`, but for those within `except`.
fn flatten<'v>(value: &'v Value<'v>, path: Cow<'v, str>, except: Option<&Value>, cells: &mut Cells<'v>) {
    match value.items() {
        _ if except.is_some_and(|except| std::ptr::eq(except, value)) => {}
        [only] if !only.members().is_empty() => flatten(only, path, except, cells),
        _ if value.members().is_empty() => {
            cells.push((if path.is_empty() { "value".into() } else { path }, cell(value)))
        }
        _ => value.members().iter().for_each(|(key, member)| flatten(member, joined(&path, key), except, cells)),
    }
}

fn joined<'k>(path: &str, key: &'k str) -> Cow<'k, str> {
    if path.is_empty() { key.into() } else { format!("{path}.{key}").into() }
}

/// A string as itself, and anything else as JSON.
fn cell<'v>(value: &'v Value) -> Cow<'v, str> {
    match value {
        Value::String(text) | Value::Literal(text) => Cow::Borrowed(text),
        _ => {
            let mut json = Vec::new();
            write_json(value, Ends::default(), &mut json);
            String::from_utf8(json).unwrap_or_default().into()
        }
    }
}
