//! `--fields`: a table of each record's name and the fields asked for, where the records were.

use super::columns::Column;
use super::fields::{Source, Value, is_same_name, unnumbered};
use super::record::Record;
use crate::model::{Document, Kind, Role, level, note};
use crate::select::Selection;

/// The headings of the columns that tell where in a tree a record is, and which record within it a row is about.
pub const PATH: &[u8] = b"path";
const PART: &[u8] = b"part";

/// The words of the title and header of the table that the output ends with. A later window does not repeat them.
pub type OpenTable = Vec<Vec<u8>>;

/// The rows from one document.
pub struct Rows<'d> {
    document: &'d Document,
    rows: Vec<Row<'d>>,
}

struct Row<'d> {
    /// The outermost table, record or tree that it is in.
    anchor: usize,
    /// The keys and headings between that and the record.
    path: Vec<&'d [u8]>,
    name: Value<'d>,
    title: Option<Value<'d>>,
    part: Vec<u8>,
    /// For each field asked for, its values.
    fields: Vec<Vec<Value<'d>>>,
    /// For each, whether records of this kind have it.
    applies: Vec<bool>,
}

impl<'d> Rows<'d> {
    pub fn new(document: &'d Document) -> Rows<'d> {
        Rows { document, rows: Vec::new() }
    }

    /// Adds a row for `part`, with the columns from `first` on.
    pub fn add(&mut self, record: &Record<'d>, part: usize, columns: &[Column], first: usize) {
        let (at, Some(name)) = (record.parts[0].at, record.parts[0].name.clone()) else { return };
        let fields: Vec<Vec<Value>> = (first..columns.len()).map(|index| record.values(part, index).to_vec()).collect();
        let is_shown = |text: &[u8]| *text == *name.text || fields.iter().flatten().any(|value| *value.text == *text);

        let inner = record.outwards(record.first_row(part)).filter(|&inner| inner > 0);
        let mut names: Vec<&[u8]> = inner.filter_map(|inner| Some(&*record.parts[inner].name.as_ref()?.text)).collect();
        names.retain(|inner| !is_shown(inner));
        names.reverse();

        let document = self.document;
        let anchor = document.ancestors(at).filter(|&above| document.lines[above].has_cells()).last().unwrap_or(at);
        let mut path = Vec::new();
        for line in document.ancestors(at).take_while(|&above| above > anchor).map(|above| &document.lines[above]) {
            let step = if line.has_cells() { document.cell(line, 0) } else { document.text(line) };
            if !line.in_table() && !step.is_empty() && *step != *name.text {
                path.insert(0, step);
            }
        }
        let applies = (first..columns.len()).map(|index| record.has(part, index, &columns[index])).collect();
        let is_asked =
            |title: &Value| title.name == name.name || fields.iter().flatten().any(|it| it.name == title.name);
        let title = record.title.clone().filter(|title| !is_asked(title));
        self.rows.push(Row { anchor, path, title, part: bstr::join(" ", names), name, fields, applies });
    }

    /// Puts a table in place of each run of rows that are under one heading.
    pub fn place(self, columns: &[Column], selection: &mut Selection, open: &mut OpenTable) {
        let document = self.document;
        let is_same_table = |a: &Row, b: &Row| {
            let is_same_kind = a.anchor == b.anchor || document.lines[b.anchor].kind != Kind::Header;
            is_same_kind && document.parent(a.anchor) == document.parent(b.anchor)
        };
        for (index, rows) in self.rows.chunk_by(is_same_table).enumerate() {
            let (anchor, mut table) = (rows[0].anchor, table(rows, columns));
            let place = &document.lines[anchor];
            let depth = if matches!(place.kind, Kind::Member(_)) { 0 } else { place.depth };
            for line in &mut table.lines {
                (line.depth, line.level) = (depth, place.level.max(level::BODY) + u16::from(line.kind == Kind::Row));
            }
            let opening = table.lines.len() - rows.len();
            let words: OpenTable = table.lines[..opening].iter().map(|line| table.words(line).into_owned()).collect();
            let is_first = index == 0 && document.ancestors(anchor).all(|above| document.lines[above].reminder);
            for line in &mut table.lines[..opening] {
                line.reminder = is_first && words == *open;
            }
            *open = words;
            selection.insert(anchor, table);
        }
    }
}

fn table(rows: &[Row], columns: &[Column]) -> Document {
    // The start that all paths share is a title, and the rest of each is a cell.
    let first = &rows[0];
    let is_shared = |step: &usize| rows.iter().all(|row| row.path.get(*step) == first.path.get(*step));
    let shared = (0..first.path.len()).take_while(is_shared).count();
    let has_path = rows.iter().any(|row| row.path.len() > shared);
    let has_part = rows.iter().any(|row| !row.part.is_empty());
    let is_named_alike = rows.iter().all(|row| row.name.name == first.name.name);
    let name: &[u8] = if is_named_alike { &first.name.name } else { b"name" };
    let title = rows.iter().find_map(|row| Some(&*row.title.as_ref()?.name));
    let headings = headings(rows, columns);

    let mut table = Document::default();
    if shared > 0 {
        table.push_text(Kind::Text, 0, &one_line(&bstr::join(".", &first.path[..shared])));
    }
    let opening = [Some(name), title, has_path.then_some(PATH), has_part.then_some(PART)].into_iter().flatten();
    let header = opening.chain(headings.iter().map(|(_, heading)| *heading));
    table.push_cells(Kind::Header, 0, header.map(one_line)).role = Role::Table;
    for row in rows {
        let mut cells = vec![row.name.text.to_vec()];
        cells.extend(title.map(|_| row.title.as_ref().map_or_else(Vec::new, |title| title.text.to_vec())));
        cells.extend(has_path.then(|| bstr::join(".", &row.path[shared..])));
        cells.extend(has_part.then(|| row.part.clone()));
        for &(index, wanted) in &headings {
            let values = row.fields[index].iter().filter(|value| heading(&columns[index], value) == wanted);
            cells.push(bstr::join(", ", values.map(|value| &value.text)));
        }
        table.push_cells(Kind::Row, 0, cells.iter().map(|cell| one_line(cell))).role = Role::Record;
    }
    table
}

/// Each heading with the index of its field. A field that only repeats the records' names has none.
fn headings<'a>(rows: &'a [Row], columns: &'a [Column]) -> Vec<(usize, &'a [u8])> {
    let mut headings = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let is_name = |row: &Row| {
            let is_implied = column.is_from(Source::Name) || column.is_from(Source::Prefix);
            let [only] = &row.fields[index][..] else { return false };
            only.text == row.name.text && (is_implied || only.name == row.name.name)
        };
        if rows.iter().all(is_name) {
            continue;
        }
        let count = headings.len();
        for value in rows.iter().flat_map(|row| &row.fields[index]) {
            note(&mut headings, (index, heading(column, value)));
        }
        if headings.len() == count && rows.iter().any(|row| row.applies[index]) {
            headings.push((index, column.heading()));
        }
    }
    headings
}

/// A repeated line's values share a cell, but `RX bytes` and `TX bytes` have a column each.
fn heading<'a>(column: &'a Column, value: &'a Value) -> &'a [u8] {
    let is_usual = !column.is_from(Source::Own) || is_same_name(&value.name, column.heading());
    if is_usual || is_same_name(unnumbered(&value.name), column.heading()) { column.heading() } else { &value.name }
}

/// A string of JSON may hold line ends, and a cell cannot.
pub fn one_line(text: &[u8]) -> Vec<u8> {
    bstr::join(" ", text.split(u8::is_ascii_control).map(<[u8]>::trim_ascii).filter(|part| !part.is_empty()))
}
