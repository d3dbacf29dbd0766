//! CSV: every table's rows under one header. Whatever is not in a row goes in a last column, `text`.

use std::borrow::Cow;
use std::collections::HashMap;

use super::blocks::{Block, distinct};
use crate::tree::Value;

/// Rows with more columns than this between them are not one table.
const MAX_COLUMNS: usize = 1024;
const KEY_COLUMN: &str = "key";
const TEXT_COLUMN: &str = "text";

type Cells<'v> = Vec<(Cow<'v, str>, Cow<'v, str>)>;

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
}

pub fn write(blocks: &[Block]) -> Result<Vec<u8>, String> {
    let mut sheet = Sheet::default();
    for block in blocks {
        match block {
            Block::Text(lines) => sheet.rows.extend(lines.iter().map(|line| Row::Text(Cow::Borrowed(line)))),
            Block::Table { rows, .. } => rows.iter().for_each(|row| sheet.add_record(None, row)),
            Block::Data(_, root) => match largest_records(root) {
                Some(records) => sheet.add_around(records, root, ""),
                None => sheet.add_record(None, root),
            },
        }
    }
    match sheet.columns.len() {
        0 if !blocks.is_empty() => Err("the input has no table".to_owned()),
        0 => Ok(Vec::new()),
        1..=MAX_COLUMNS => sheet.write().map_err(|error| error.to_string()),
        _ => Err(format!("the rows have over {MAX_COLUMNS} columns")),
    }
}

impl<'v> Sheet<'v> {
    /// Adds the rows of `records`, and as text whatever else is in `value`, which is at `path`.
    fn add_around(&mut self, records: &Value, value: &'v Value<'v>, path: &str) {
        if std::ptr::eq(records, value) {
            value.items().iter().for_each(|item| self.add_record(None, item));
            for (key, member) in value.members() {
                let items = if member.items().is_empty() { std::slice::from_ref(member) } else { member.items() };
                items.iter().for_each(|item| self.add_record(Some(key), item));
            }
        } else if let [only] = value.items() {
            self.add_around(records, only, path);
        } else if value.members().is_empty() {
            self.rows.push(Row::Text(format!("{path}: {}", cell(value)).into()));
        } else {
            value.members().iter().for_each(|(key, member)| self.add_around(records, member, &joined(path, key)));
        }
    }

    fn add_record(&mut self, key: Option<&'v str>, record: &'v Value<'v>) {
        let mut cells: Cells = key.map(|key| (KEY_COLUMN.into(), key.into())).into_iter().collect();
        flatten(record, "".into(), &mut cells);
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
        if self.rows.iter().any(|row| matches!(row, Row::Text(_))) {
            self.columns.push(TEXT_COLUMN.into());
        }
        let (mut writer, width) = (csv::Writer::from_writer(Vec::new()), self.columns.len());
        writer.write_record(distinct(self.columns).iter().map(|name| name.as_bytes()))?;
        let mut record = vec![""; width];
        for row in &self.rows {
            record.fill("");
            match row {
                Row::Cells(cells) => cells.iter().for_each(|(column, cell)| record[*column] = cell),
                Row::Text(text) => record[width - 1] = text,
            }
            writer.write_record(&record)?;
        }
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }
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

fn flatten<'v>(value: &'v Value<'v>, path: Cow<'v, str>, cells: &mut Cells<'v>) {
    match value.items() {
        [only] if !only.members().is_empty() => flatten(only, path, cells),
        _ if value.members().is_empty() => {
            cells.push((if path.is_empty() { "value".into() } else { path }, cell(value)))
        }
        _ => value.members().iter().for_each(|(key, member)| flatten(member, joined(&path, key), cells)),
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
