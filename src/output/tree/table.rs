//! Like objects as rows under one header. A column is a path, and an empty cell an absent member. A member that
//! fits no cell, such as a route's list of next hops, goes on lines under its row.

use std::ops::Range;

use super::node::{Down, Node, inline_bytes};
use super::path::{self, STRINGS_SUFFIX};
use super::scalar::{MIN_LOOKALIKES, Spelling, is_plain, quote};
use super::write::Entry;
use crate::model::{Document, Kind, Role, Type};
use crate::parse::tree::value::is_literal;
use crate::spec::common::fields::NAME_LABELS;
use crate::text::scan::same;

/// The most paths that one table looks at, so that the search among them stays short.
const MAX_PATHS: usize = 256;
/// Objects with a longer header are written as lines, and the notation then finds their template.
const MAX_HEADER_BYTES: usize = 224;
/// Members past this length go under the row. It leaves room for indentation and quotes.
const MAX_ROW_BYTES: usize = 210;
/// With more columns for each row, labelled lines are easier to read.
const MAX_COLUMNS_PER_ROW: usize = 10;
/// A header spells out a parent's path for each of its children, and nested lines do so once. Each row
/// pays for this much of that.
const PATH_BYTES_PER_ROW: usize = 30;
/// The longest list that goes in a cell.
const MAX_LIST_BYTES: usize = 120;
/// With more values under a row, the next row would be too far from the header.
const MAX_VALUES_UNDER_ROW: usize = 48;
/// Fewer empty members are written as `key: {}`, which needs no header.
const MIN_LONE_KEYS: usize = 8;

/// Names the first column when the rows are the members of an object. A key alone is an empty member.
pub const KEY_COLUMN: &str = "key";
/// The same, when each member is a list: neighbouring rows with one key are its items.
pub const LIST_KEY_COLUMN: &str = "key[]";

/// A way from a row's object to some of its values. The first is the object itself.
struct Path<'d> {
    step: Down<'d>,
    parent: usize,
    /// Where among the columns it stands, once it has a cell.
    place: Option<usize>,
    /// The path that followed it in the last object, and most likely does in the next.
    next: usize,
    /// The number of the last object that had it.
    seen_in: usize,
    has_literal: bool,
    lookalikes: usize,
}

pub struct Row<'d> {
    key: Option<&'d [u8]>,
    cells: Range<usize>,
    own_members: Range<usize>,
}

#[derive(Default)]
pub struct Table<'d> {
    /// How many entries it stands for.
    pub entries: usize,
    pub rows: Vec<Row<'d>>,
    paths: Vec<Path<'d>>,
    /// Indexes into `paths`, from left to right.
    columns: Vec<usize>,
    /// Each value with its index in `paths`.
    cells: Vec<(usize, Node<'d>)>,
    own_members: Vec<Entry<'d>>,
    of_lists: bool,
    keeps_order: bool,
    /// The first column's values are also the rows' keys.
    first_is_key: bool,
    /// How many cells the last row with any had.
    last_width: usize,
    /// Of the object that is being read: its last path, and the length of its cells.
    last_path: usize,
    row_bytes: usize,
}

impl<'d> Table<'d> {
    /// The longest table that `entries` opens with. If it `keeps_order`, no row's members change places.
    pub fn opening(entries: &[Entry<'d>], keeps_order: bool) -> Table<'d> {
        let of_lists = entries[0].key.is_some() && entries[0].value.kind() == Type::List;
        let mut table = Table { of_lists, keeps_order, ..Table::default() };
        let wanted = if of_lists { Type::List } else { Type::Object };
        if entries.get(1).is_none_or(|second| second.value.kind() != wanted) {
            return table;
        }
        table.paths.push(Path::new(Down::OnlyItem, usize::MAX));
        for &Entry { key, value } in entries {
            let rows = table.rows.len();
            let goes_on_list = of_lists && table.rows.last().is_some_and(|row| row.key == key);
            if value.kind() != wanted || value.is_partial() || goes_on_list {
                break;
            }
            if key.is_some() && value.is_empty() {
                table.rows.push(Row { key, cells: 0..0, own_members: 0..0 });
            } else if !if of_lists { value.children().all(|item| table.add(key, item)) } else { table.add(key, value) }
            {
                if table.rows.len() > rows {
                    // Its first rows may have brought columns that no other row has.
                    return Table::opening(&entries[..table.entries.max(1)], keeps_order);
                }
                break;
            }
            table.entries += 1;
        }
        table.put_name_first();
        table.find_key_column();
        table
    }

    /// Whether the rows are worth their header: alike, not mostly blank, and not much wider than long.
    pub fn pays(&self) -> bool {
        let (columns, rows) = (self.columns.len(), self.rows.iter().filter(|row| !row.cells.is_empty()).count());
        let filled: usize = self.rows.iter().map(|row| row.cells.len()).sum();
        let own_members = self.rows.iter().flat_map(|row| self.own_members(row));
        let values_under_rows: usize = own_members.map(|member| member.value.size()).sum();
        let names = || self.columns.iter().map(|&column| self.name(column));
        let path_bytes = || names().map(|name| name.iter().rposition(|&byte| byte == b'.').unwrap_or(0)).sum::<usize>();
        // A map of empty objects, such as the interfaces in a VRF, is a column of keys.
        if rows == 0 {
            return self.rows.len() >= MIN_LONE_KEYS;
        }
        rows > 1
            && filled * 2 >= columns * 3
            && filled * 3 >= columns * rows
            && filled * 2 >= values_under_rows
            && columns <= rows * MAX_COLUMNS_PER_ROW
            && names().map(|name| name.len() + 1).sum::<usize>() <= MAX_HEADER_BYTES
            && path_bytes() <= rows * PATH_BYTES_PER_ROW
    }

    /// Adds a row, unless `object` is unlike the others.
    fn add(&mut self, key: Option<&'d [u8]>, object: Node<'d>) -> bool {
        let (first_cell, first_own) = (self.cells.len(), self.own_members.len());
        (self.last_path, self.row_bytes) = (0, key.map_or(0, <[u8]>::len));
        let mut values_under_row = 0;
        for member in object.children().take_while(|_| object.kind() == Type::Object) {
            let (cells, row_bytes) = (self.cells.len(), self.row_bytes);
            if self.keeps_order && values_under_row > 0 || !self.add_cells(0, Down::Key(member.key()), member) {
                self.cells.truncate(cells);
                self.row_bytes = row_bytes;
                self.own_members.push(Entry { key: Some(member.key()), value: member });
                values_under_row += member.size();
                if values_under_row > MAX_VALUES_UNDER_ROW {
                    return false;
                }
            }
        }
        let cells = first_cell..self.cells.len();
        let (mut known, mut next_place, mut is_in_order) = (0, 0, true);
        for place in self.cells[cells.clone()].iter().filter_map(|&(path, _)| self.paths[path].place) {
            is_in_order &= place >= next_place;
            (known, next_place) = (known + 1, place + 1);
        }
        if cells.is_empty() || known * 2 < cells.len().min(self.last_width) || self.keeps_order && !is_in_order {
            return false;
        }
        let mut next_place = 0;
        for cell in cells.clone() {
            let (path, value) = self.cells[cell];
            next_place = 1 + self.paths[path].place.unwrap_or_else(|| self.insert_column(path, next_place));
            self.paths[path].count(value);
        }
        self.last_width = cells.len();
        self.rows.push(Row { key, cells, own_members: first_own..self.own_members.len() });
        true
    }

    /// Adds a cell for each scalar of `value`, which is one `step` below `parent`. Returns whether all fit.
    fn add_cells(&mut self, parent: usize, step: Down<'d>, value: Node<'d>) -> bool {
        let Some(path) = self.path(parent, step) else { return false };
        match value.kind() {
            Type::Object if !value.is_empty() => {
                let text = value.text_beside_attributes();
                text.is_none_or(|text| self.add_cell(path, text, text.text().len()))
                    && (value.children().skip(usize::from(text.is_some())))
                        .all(|member| self.add_cells(path, Down::Key(member.key()), member))
            }
            Type::List => match value.down() {
                Some((step, only)) => self.add_cells(path, step, only),
                None => inline_bytes(value.children(), MAX_LIST_BYTES)
                    .is_some_and(|bytes| self.add_cell(path, value, bytes + 1)),
            },
            Type::Output => false,
            _ => self.add_cell(path, value, value.text().len()),
        }
    }

    #[inline]
    fn add_cell(&mut self, path: usize, value: Node<'d>, bytes: usize) -> bool {
        self.cells.push((path, value));
        self.row_bytes += bytes.max("''".len()) + 1;
        self.row_bytes <= MAX_ROW_BYTES
    }

    /// The path one `step` below `parent`, unless this object had it before: two members with one key would
    /// be read back as one.
    #[inline]
    fn path(&mut self, parent: usize, step: Down<'d>) -> Option<usize> {
        let is_it = |path: &Path| {
            path.parent == parent
                && match (path.step, step) {
                    (Down::Key(known), Down::Key(key)) => same(known, key),
                    (known, step) => known == step,
                }
        };
        let mut path = self.paths[self.last_path].next;
        if !is_it(&self.paths[path]) {
            path = self.paths.iter().position(is_it).unwrap_or(self.paths.len());
            if path == MAX_PATHS {
                return None;
            }
            if path == self.paths.len() {
                self.paths.push(Path::new(step, parent));
            }
            self.paths[self.last_path].next = path;
        }
        self.last_path = path;
        let object = self.rows.len() + 1;
        (std::mem::replace(&mut self.paths[path].seen_in, object) != object).then_some(path)
    }

    fn insert_column(&mut self, path: usize, place: usize) -> usize {
        self.columns.insert(place, path);
        for (place, &moved) in self.columns.iter().enumerate().skip(place) {
            self.paths[moved].place = Some(place);
        }
        place
    }

    fn put_name_first(&mut self) {
        if self.keeps_order || self.rows.first().is_none_or(|row| row.key.is_some()) {
            return;
        }
        let key = |&path: &usize| match self.paths[path] {
            Path { step: Down::Key(key), parent: 0, .. } => Some(key),
            _ => None,
        };
        if let Some(place) = place_of_name(self.columns.iter().map(key)) {
            let path = self.columns.remove(place);
            self.insert_column(path, 0);
        }
    }

    /// In `{"Et1": {"name": "Et1"}}`, one column can give both the key and the member that repeats it.
    fn find_key_column(&mut self) {
        let repeats_key = |row: &Row, path: usize| {
            let is_key =
                |value: Node| value.kind() == Type::String && row.key.is_some_and(|key| same(key, value.text()));
            self.cells[row.cells.clone()].iter().any(|&(own, value)| own == path && is_key(value))
        };
        let mut candidates = self.columns.iter().take(if self.keeps_order { 1 } else { MAX_PATHS });
        if let Some(place) = candidates.position(|&path| self.rows.iter().all(|row| repeats_key(row, path))) {
            let path = self.columns.remove(place);
            self.insert_column(path, 0);
            self.first_is_key = true;
        }
    }

    fn name(&self, path: usize) -> Vec<u8> {
        let Path { step, parent, .. } = self.paths[path];
        let mut name = if parent == 0 { Vec::new() } else { self.name(parent) };
        match step {
            Down::Key(key @ ([b'0'..=b'9', ..] | b"key")) if parent == 0 => quote(key, &mut name),
            _ => path::write_step(step, &mut name),
        }
        name
    }

    pub fn push_header(&self, spelling: Spelling, depth: u16, out: &mut Document) {
        let name = |&path: &usize| {
            let is_marked = !spelling.all_strings && self.paths[path].is_all_strings();
            [&self.name(path)[..], if is_marked { STRINGS_SUFFIX.as_bytes() } else { b"" }].concat()
        };
        let mut names: Vec<_> = self.columns.iter().map(name).collect();
        let key_column = if self.of_lists { LIST_KEY_COLUMN } else { KEY_COLUMN };
        if self.first_is_key {
            names[0].extend(format!("({key_column})").bytes());
        } else if self.rows[0].key.is_some() {
            names.insert(0, key_column.into());
        }
        out.push_cells(Kind::Header, depth, names).role = Role::Table;
    }

    /// `by_place` is a buffer to reuse.
    pub fn push_row(
        &self,
        row: &Row,
        spelling: Spelling,
        depth: u16,
        by_place: &mut Vec<Option<usize>>,
        out: &mut Document,
    ) {
        let first = usize::from(row.key.is_some() && !self.first_is_key);
        by_place.clear();
        by_place.resize(first + self.columns.len(), None);
        for cell in row.cells.clone() {
            by_place[first + self.paths[self.cells[cell].0].place.unwrap_or(0)] = Some(cell);
        }
        out.push_written_cells(Kind::Row, depth, by_place.len(), |place, out| match (by_place[place], row.key) {
            (Some(cell), _) => {
                let (path, value) = self.cells[cell];
                if self.paths[path].is_all_strings() { Spelling::ALL_STRINGS } else { spelling }.write(value, out);
            }
            (None, Some(key)) if place == 0 && is_plain(key) => out.extend_from_slice(key),
            (None, Some(key)) if place == 0 => quote(key, out),
            (None, _) => {}
        });
    }

    pub fn own_members(&self, row: &Row) -> &[Entry<'d>] {
        &self.own_members[row.own_members.clone()]
    }
}

/// Which of a record's `keys` has its name, unless the first does. A reader looks for the name at the start.
pub fn place_of_name<'k>(keys: impl Iterator<Item = Option<&'k [u8]>>) -> Option<usize> {
    let rank = |key: &[u8]| NAME_LABELS.iter().position(|label| label.eq_ignore_ascii_case(key));
    let mut names =
        keys.enumerate().filter_map(|(place, key)| Some((key.filter(|key| NAME_LABELS.contains(key))?, place)));
    let first = names.next().filter(|(_, place)| *place > 0)?;
    std::iter::once(first).chain(names).min_by_key(|(key, _)| rank(key)).map(|(_, place)| place)
}

impl<'d> Path<'d> {
    fn new(step: Down<'d>, parent: usize) -> Path<'d> {
        Path { step, parent, place: None, next: 0, seen_in: 0, has_literal: false, lookalikes: 0 }
    }

    #[inline]
    fn count(&mut self, value: Node) {
        match value.kind() {
            Type::Literal => self.has_literal = true,
            Type::String if self.lookalikes < MIN_LOOKALIKES => {
                self.lookalikes += usize::from(is_literal(value.text()))
            }
            Type::List => value.children().for_each(|item| self.count(item)),
            _ => {}
        }
    }

    #[inline]
    fn is_all_strings(&self) -> bool {
        !self.has_literal && self.lookalikes >= MIN_LOOKALIKES
    }
}
