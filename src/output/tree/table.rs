//! Like objects as rows under one header. A column is a path, and an empty cell an absent member.

use std::collections::HashMap;

use super::path::{self, STRINGS_SUFFIX, Step};
use super::scalar::{Spelling, quote, unquote};
use super::write::{Entry, fits_inline, text_and_attributes};
use crate::model::{Document, Kind};
use crate::parse::tree::value::{MAX_DEPTH, Member, TEXT_KEY, Value, is_literal};

/// Wider objects are written as lines.
const MAX_COLUMNS: usize = 256;
/// Objects with a longer header are written as lines, and the notation then finds their template.
const MAX_HEADER_BYTES: usize = 230;
/// With more columns for each row, labelled lines are easier to read.
const COLUMNS_PER_ROW: usize = 10;
/// A header spells out a parent's path for each of its children, and nested lines do so once. Each row
/// pays for this much of that.
const PATH_BYTES_PER_ROW: usize = 30;
/// The longest list, or string of several lines, that goes in a cell.
const MAX_CELL_BYTES: usize = 120;

/// Names the first column when the rows are the members of an object. A key alone is an empty member.
const KEY_COLUMN: &str = "key";
/// The same, when each member is a list: neighbouring rows with one key are its items.
const LIST_KEY_COLUMN: &str = "key[]";

#[derive(Default)]
struct Column {
    name: String,
    literals: usize,
    lookalikes: usize,
}

struct Row<'v> {
    key: Option<&'v str>,
    /// Each value with its index in `columns`.
    cells: Vec<(usize, &'v Value<'v>)>,
}

#[derive(Default)]
pub struct Table<'v> {
    /// How many entries it stands for.
    pub entries: usize,
    columns: Vec<Column>,
    by_name: HashMap<String, usize>,
    /// Indexes into `columns`, from left to right, and each column's place among them.
    order: Vec<usize>,
    places: Vec<usize>,
    rows: Vec<Row<'v>>,
    of_lists: bool,
    /// How many cells the last row with any had.
    last_width: usize,
}

impl<'v> Table<'v> {
    /// The longest table that `entries` opens with. With `keep_order`, no row's members change places.
    pub fn opening(entries: &[Entry<'v>], keep_order: bool) -> Table<'v> {
        let of_lists = entries[0].key.is_some() && matches!(entries[0].value, Value::List(_));
        let (mut table, mut flat) = (Table { of_lists, ..Table::default() }, Flat::default());
        for &Entry { key, value } in entries {
            let objects = if of_lists { value.items() } else { std::slice::from_ref(value) };
            let rows = table.rows.len();
            if of_lists && table.rows.last().is_some_and(|row| row.key == key) {
                break;
            }
            let is_empty = match value {
                Value::List(items) => of_lists && items.is_empty(),
                Value::Object(members) => key.is_some() && !of_lists && members.is_empty(),
                _ => false,
            };
            let mut add = |object| flat.load(object) && table.add(key, &flat, keep_order);
            if is_empty {
                table.rows.push(Row { key, cells: Vec::new() });
            } else if objects.is_empty() || !objects.iter().all(&mut add) {
                if table.rows.len() > rows {
                    // Its first rows may have brought columns that no other row has.
                    return if table.entries > 0 {
                        Table::opening(&entries[..table.entries], keep_order)
                    } else {
                        Table::default()
                    };
                }
                break;
            }
            table.entries += 1;
        }
        table
    }

    /// Whether the rows are worth their header: alike, not mostly blank, and not much wider than long.
    pub fn pays(&self) -> bool {
        let (columns, rows) = (self.columns.len(), self.rows.iter().filter(|row| !row.cells.is_empty()).count());
        let filled: usize = self.rows.iter().map(|row| row.cells.len()).sum();
        let path_bytes: usize = self.columns.iter().map(|column| column.name.rfind('.').unwrap_or(0)).sum();
        rows > 1
            && filled * 2 >= columns * 3
            && filled * 4 >= columns * rows
            && columns <= rows * COLUMNS_PER_ROW
            && self.columns.iter().map(|column| column.name.len() + 1).sum::<usize>() <= MAX_HEADER_BYTES
            && path_bytes <= rows * PATH_BYTES_PER_ROW
    }

    /// Adds a row, unless it is unlike the others.
    fn add(&mut self, key: Option<&'v str>, flat: &Flat<'v>, keep_order: bool) -> bool {
        let mut known = Vec::with_capacity(flat.cells.len());
        let (mut next_place, mut in_order) = (0, true);
        for (name, _) in flat.iter() {
            let expected = self.order.get(next_place).filter(|&&column| self.columns[column].name == name);
            let column = expected.or_else(|| self.by_name.get(name)).copied();
            if let Some(column) = column {
                in_order &= self.places[column] >= next_place;
                next_place = self.places[column] + 1;
            }
            known.push(column);
        }
        let shared = known.iter().flatten().count();
        let is_like = shared * 2 >= known.len().min(self.last_width);
        if !is_like || (keep_order && !in_order) || self.columns.len() + known.len() - shared > MAX_COLUMNS {
            return false;
        }
        if (shared < known.len() || !in_order) && flat.repeats_a_name() {
            return false;
        }

        let mut cells: Vec<(usize, &Value)> = Vec::with_capacity(known.len());
        for ((name, value), column) in flat.iter().zip(known) {
            let column = column.unwrap_or_else(|| self.add_column(name, cells.last().map(|cell| cell.0)));
            self.columns[column].count(value);
            cells.push((column, value));
        }
        self.last_width = cells.len();
        self.rows.push(Row { key, cells });
        true
    }

    fn add_column(&mut self, name: &str, after: Option<usize>) -> usize {
        let (column, place) = (self.columns.len(), after.map_or(0, |left| self.places[left] + 1));
        self.columns.push(Column { name: name.to_owned(), ..Column::default() });
        self.by_name.insert(name.to_owned(), column);
        self.order.insert(place, column);
        self.places.push(place);
        for (place, &moved) in self.order.iter().enumerate().skip(place) {
            self.places[moved] = place;
        }
        column
    }

    pub fn write(&self, spelling: Spelling, depth: u16, document: &mut Document) {
        let is_marked = |column: &Column| !spelling.all_strings && column.literals == 0 && column.lookalikes > 2;
        let key_column = self.rows[0].key.map(|_| if self.of_lists { LIST_KEY_COLUMN } else { KEY_COLUMN });
        let names =
            self.order.iter().map(|&column| &self.columns[column]).map(|column| {
                if is_marked(column) { column.name.clone() + STRINGS_SUFFIX } else { column.name.clone() }
            });
        document.push_cells(Kind::Header, depth, key_column.map(str::to_owned).into_iter().chain(names));

        let first = usize::from(key_column.is_some());
        let mut cells = vec![String::new(); first + self.columns.len()];
        for row in &self.rows {
            cells.iter_mut().for_each(String::clear);
            match row.key {
                Some(key) if super::scalar::is_plain(key) => cells[0].push_str(key),
                Some(key) => quote(key, &mut cells[0]),
                None => {}
            }
            for &(column, value) in &row.cells {
                let all_strings = spelling.all_strings || is_marked(&self.columns[column]);
                Spelling { all_strings }.write(value, &mut cells[first + self.places[column]]);
            }
            document.push_cells(Kind::Row, depth, &cells);
        }
    }
}

impl Column {
    fn count(&mut self, value: &Value) {
        match value {
            Value::Literal(_) => self.literals += 1,
            Value::String(text) => self.lookalikes += usize::from(is_literal(text)),
            _ => value.items().iter().for_each(|item| self.count(item)),
        }
    }
}

/// One object's values, each with its column's name.
#[derive(Default)]
struct Flat<'v> {
    path: String,
    names: String,
    /// Each value, and where its name ends in `names`.
    cells: Vec<(usize, &'v Value<'v>)>,
}

impl<'v> Flat<'v> {
    /// Flattens `object`, unless it holds something that fits no cell.
    fn load(&mut self, object: &'v Value<'v>) -> bool {
        self.path.clear();
        self.names.clear();
        self.cells.clear();
        !object.members().is_empty() && self.add_members(object.members())
    }

    fn add_members(&mut self, members: &'v [Member<'v>]) -> bool {
        let length = self.path.len();
        members.len() <= MAX_COLUMNS
            && members.iter().all(|(key, value)| {
                self.path.truncate(length);
                if length == 0 && (key == KEY_COLUMN || key.starts_with(|c: char| c.is_ascii_digit())) {
                    quote(key, &mut self.path);
                } else {
                    path::write_key(key, &mut self.path);
                }
                // Two members with one key would be read back as one.
                let is_alone = || members.iter().filter(|(other, _)| other == key).count() == 1;
                (value.is_scalar() || is_alone()) && self.add(value)
            })
    }

    fn add(&mut self, value: &'v Value<'v>) -> bool {
        if let Some((text, attributes)) = text_and_attributes(value) {
            return self.add(text) && self.add_members(attributes);
        }
        let fits = match value {
            Value::Object(members) if !members.is_empty() => return self.add_members(members),
            Value::List(items) if items.len() == 1 && !items[0].is_scalar() => {
                Step::Only.write(&mut self.path);
                return self.add(&items[0]);
            }
            Value::List(items) => fits_inline(items, MAX_CELL_BYTES),
            Value::String(text) => text.len() <= MAX_CELL_BYTES || !text.contains('\n'),
            Value::Output(_) => false,
            _ => true,
        };
        self.names.push_str(&self.path);
        self.cells.push((self.names.len(), value));
        fits && self.cells.len() <= MAX_COLUMNS
    }

    fn iter(&self) -> impl Iterator<Item = (&str, &'v Value<'v>)> {
        let mut start = 0;
        self.cells.iter().map(move |&(end, value)| (&self.names[std::mem::replace(&mut start, end)..end], value))
    }

    fn repeats_a_name(&self) -> bool {
        let mut names: Vec<&str> = self.iter().map(|(name, _)| name).collect();
        names.sort_unstable();
        names.windows(2).any(|pair| pair[0] == pair[1])
    }
}

/// The list, or the object, that the table at `header` stands for.
pub fn read<'d>(document: &'d Document, header: usize, spelling: Spelling) -> Option<Value<'d>> {
    let cells = |line: usize| document.cells(&document.lines[line]).map(|cell| str::from_utf8(cell).ok());
    let key_column = cells(header).next()?.filter(|name| [KEY_COLUMN, LIST_KEY_COLUMN].contains(name));
    let columns = cells(header).skip(usize::from(key_column.is_some())).map(|name| {
        let unmarked = name?.strip_suffix(STRINGS_SUFFIX);
        let (steps, rest) = path::read(unmarked.or(name)?)?;
        let all_strings = spelling.all_strings || unmarked.is_some();
        (rest.is_empty() && steps.len() <= 2 * MAX_DEPTH).then_some((steps, Spelling { all_strings }))
    });
    let columns: Vec<_> = columns.collect::<Option<_>>()?;

    let (mut items, mut members) = (Vec::new(), Vec::<Member>::new());
    for line in header + 1..document.table_end(header) {
        let mut cells = cells(line);
        let key = if key_column.is_some() { Some(unquote(cells.next()??)?) } else { None };
        let mut row = Value::Object(Vec::with_capacity(columns.len()));
        for ((steps, spelling), cell) in columns.iter().zip(cells).filter(|(_, cell)| *cell != Some("")) {
            insert(&mut row, steps, spelling.read(cell?)?)?;
        }
        match (key, members.last_mut()) {
            (None, _) => items.push(row),
            (Some(key), _) if key_column == Some(KEY_COLUMN) => members.push((key, row)),
            (Some(key), _) if row.members().is_empty() => members.push((key, Value::List(Vec::new()))),
            (Some(key), Some((last, Value::List(items)))) if *last == key => items.push(row),
            (Some(key), _) => members.push((key, Value::List(vec![row]))),
        }
    }
    Some(if key_column.is_some() { Value::Object(members) } else { Value::List(items) })
}

/// Puts `value` at the end of `steps` in `target`. A place that gets both a scalar and members is an
/// element with text and attributes.
fn insert<'a>(target: &mut Value<'a>, steps: &[Step<'a>], value: Value<'a>) -> Option<()> {
    if target.is_scalar() {
        *target = Value::keyed(TEXT_KEY, std::mem::replace(target, Value::Null));
    }
    match (steps, target) {
        ([], Value::Object(members)) => members.insert(0, (TEXT_KEY.into(), value)),
        ([Step::Only, rest @ ..], Value::List(items)) => insert(items.first_mut()?, rest, value)?,
        ([Step::Key(key), rest @ ..], Value::Object(members)) => {
            match members.iter_mut().rfind(|(name, _)| name == key) {
                Some((_, member)) => insert(member, rest, value)?,
                None => members.push((key.clone(), path::wrap(rest, value)?)),
            }
        }
        _ => return None,
    }
    Some(())
}
