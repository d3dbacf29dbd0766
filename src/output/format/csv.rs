//! CSV: every table's rows under one header. Whatever is not in a row goes in a last column, `text`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::blocks::{Block, Content, distinct};
use crate::parse::tree::Value;

/// Rows with more columns than this between them are not one table.
const MAX_COLUMNS: usize = 1024;
/// How many records show whether the keys of an object within them are data.
const SAMPLE: usize = 64;
const KEY_COLUMN: &str = "key";
const PATH_COLUMN: &str = "path";
const TEXT_COLUMN: &str = "text";

type Cells<'v> = Vec<(Cow<'v, str>, Cow<'v, str>)>;

/// The first cells of a row, and the value that has the rest, if any.
type Record<'v> = (Cells<'v>, Option<&'v Value<'v>>);

enum Row<'v> {
    /// Each cell with its column's index.
    Cells(Vec<(usize, Cow<'v, str>)>),
    Text(Cow<'v, str>),
}

#[derive(Default)]
struct Sheet<'v> {
    columns: Vec<Cow<'v, str>>,
    by_name: HashMap<Cow<'v, str>, usize>,
    rows: Vec<Row<'v>>,
    /// The keys that lead to each range of rows. They may be data, such as a host's or a VRF's name.
    paths: Vec<(Range<usize>, String)>,
}

pub fn write(blocks: &[Block]) -> Result<Vec<u8>, String> {
    let mut sheet = Sheet::default();
    for block in blocks {
        match &block.content {
            Content::Text(lines) => sheet.rows.extend(lines.iter().map(|line| Row::Text(Cow::Borrowed(line)))),
            Content::Records(records) => {
                let context: Cells =
                    block.context.iter().map(|(key, value)| (Cow::Borrowed(&**key), cell(value))).collect();
                records.iter().for_each(|record| sheet.add_row((context.clone(), Some(record)), ""));
            }
            Content::Table { rows, .. } => rows.iter().for_each(|row| sheet.add_row((Vec::new(), Some(row)), "")),
            Content::Data(_, root) => match largest_records(root) {
                Some(records) => sheet.add_around(records, root, ""),
                None => sheet.add_row((Vec::new(), Some(root)), ""),
            },
        }
    }
    match sheet.columns.len() {
        0 if !blocks.is_empty() => Err("the input has no table and no records".to_owned()),
        0 => Ok(Vec::new()),
        1..=MAX_COLUMNS => sheet.write().map_err(|error| error.to_string()),
        _ => Err(format!("the rows have over {MAX_COLUMNS} columns")),
    }
}

impl<'v> Sheet<'v> {
    /// Adds the rows of `records`, and as text whatever else is in `value`, which is at `path`.
    fn add_around(&mut self, records: &Value, value: &'v Value<'v>, path: &str) {
        if std::ptr::eq(records, value) {
            let items = value.items().iter().map(|item| (Vec::new(), Some(item)));
            let first = self.rows.len();
            self.add_records(items.chain(keyed_records(&Vec::new(), value, "")).collect(), "");
            self.paths.extend((!path.is_empty()).then(|| (first..self.rows.len(), path.to_owned())));
        } else if let [only] = value.items() {
            self.add_around(records, only, path);
        } else if value.members().is_empty() {
            self.rows.push(Row::Text(format!("{path}: {}", cell(value)).into()));
        } else {
            value.members().iter().for_each(|(key, member)| self.add_around(records, member, &joined(path, key)));
        }
    }

    /// Adds records that are at `path`. One that holds a map, as an interface holds its neighbours by
    /// address, gives a row for each member.
    fn add_records(&mut self, records: Vec<Record<'v>>, path: &str) {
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

    fn add_row(&mut self, (mut cells, value): Record<'v>, path: &str) {
        value.into_iter().for_each(|value| flatten(value, path.to_owned().into(), None, &mut cells));
        let (names, cells): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
        let is_usual = names == self.columns.get(..names.len()).unwrap_or_default();
        let columns: Vec<usize> = match is_usual {
            true => (0..names.len()).collect(),
            false => distinct(names).into_iter().map(|name| self.column(name)).collect(),
        };
        self.rows.push(Row::Cells(columns.into_iter().zip(cells).collect()));
    }

    fn column(&mut self, name: Cow<'v, str>) -> usize {
        *self.by_name.entry(name.clone()).or_insert_with(|| {
            self.columns.push(name);
            self.columns.len() - 1
        })
    }

    fn write(mut self) -> csv::Result<Vec<u8>> {
        let path_column = self.columns.len();
        if !self.paths.is_empty() {
            self.columns.push(PATH_COLUMN.into());
        }
        if self.rows.iter().any(|row| matches!(row, Row::Text(_))) {
            self.columns.push(TEXT_COLUMN.into());
        }
        let (mut writer, width) = (csv::Writer::from_writer(Vec::new()), self.columns.len());
        writer.write_record(distinct(self.columns).iter().map(|name| name.as_bytes()))?;
        let mut record = vec![""; width];
        for (at, row) in self.rows.iter().enumerate() {
            record.fill("");
            let path = self.paths.get(self.paths.partition_point(|(rows, _)| rows.end <= at));
            if let Some((_, path)) = path.filter(|(rows, _)| rows.contains(&at)) {
                record[path_column] = path;
            }
            match row {
                Row::Cells(cells) => cells.iter().for_each(|(column, cell)| record[*column] = cell),
                Row::Text(text) => record[width - 1] = text,
            }
            writer.write_record(&record)?;
        }
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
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
        _ => serde_json::to_string(value).unwrap_or_default().into(),
    }
}
