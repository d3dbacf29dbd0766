//! `--fields`: a table of each record's name and the fields asked for, where the records were.

use std::borrow::Cow;

use super::columns::Column;
use super::fields::{Source, Value};
use super::record::Record;
use crate::model::{Document, Kind, Role, level};
use crate::select::Selection;

/// The headings of the columns that tell where in a tree a record is, and which record within it a row is about.
const PATH: &[u8] = b"path";
const PART: &[u8] = b"part";

struct Row<'d> {
    /// The outermost table, record or tree that it is in.
    anchor: usize,
    path: Vec<&'d [u8]>,
    name: Value<'d>,
    part: Vec<u8>,
    /// Each value with the index of its column.
    values: Vec<(usize, Value<'d>)>,
}

/// The rows from one document.
#[derive(Default)]
pub struct Rows<'d> {
    rows: Vec<Row<'d>>,
}

impl<'d> Rows<'d> {
    /// Adds a row for `part`, with the columns from `first` on.
    pub fn add(&mut self, document: &'d Document, record: &Record<'d>, part: usize, columns: &[Column], first: usize) {
        let (at, Some(name)) = (record.parts[0].at, record.parts[0].name.clone()) else { return };
        let mut values = Vec::new();
        for (index, column) in columns.iter().enumerate().skip(first) {
            for value in record.values(part, index) {
                let is_implied = column.is_from(Source::Prefix) || column.is_from(Source::Name);
                let is_name = value.text == name.text && (value.name == name.name || is_implied);
                values.extend((!is_name).then(|| (index, value.clone())));
            }
        }
        let inner = record.outwards(part).map(|part| &record.parts[part]);
        let inner = inner.filter(|part| part.parent.is_some() && !part.is_further_row);
        let mut names: Vec<&[u8]> = inner.filter_map(|part| Some(&*part.name.as_ref()?.text)).collect();
        names.retain(|inner| **inner != *name.text && values.iter().all(|(_, value)| *value.text != **inner));
        names.reverse();
        let part = bstr::join(" ", names);

        let is_holder = |above: &usize| document.lines[*above].has_cells();
        let anchor = document.ancestors(at).filter(is_holder).last().unwrap_or(at);
        let step = |above: usize| match &document.lines[above] {
            line if line.in_table() => None,
            line if line.has_cells() => Some(document.cell(line, 0)),
            line => Some(document.text(line)),
        };
        let steps = document.ancestors(at).take_while(|&above| above > anchor).filter_map(step);
        let mut path: Vec<&[u8]> = steps.filter(|step| !step.is_empty() && **step != *name.text).collect();
        path.reverse();
        self.rows.push(Row { anchor, path, name, part, values });
    }

    /// Puts a table in place of each run of rows that are under one heading. `open` is the header that the output
    /// ends with, which a table that goes on from an earlier window does not repeat.
    pub fn place(self, document: &Document, columns: &[Column], selection: &mut Selection, open: &mut Vec<Vec<u8>>) {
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
            let header: Vec<Vec<u8>> = table.cells(&table.lines[0]).map(<[u8]>::to_vec).collect();
            let is_first = index == 0 && document.ancestors(anchor).all(|above| document.lines[above].reminder);
            table.lines[0].reminder = is_first && header == *open;
            *open = header;
            selection.insert(anchor, table);
        }
    }
}

fn table(rows: &[Row], columns: &[Column]) -> Document {
    let mut headings: Vec<(usize, &[u8])> = Vec::new();
    let heading = |index: usize, value: &'_ Value| -> Option<Vec<u8>> {
        let column = &columns[index];
        (!column.is_from(Source::Own) || super::fields::is_same_name(&value.name, column.heading()))
            .then(|| column.heading().to_vec())
    };
    let named: Vec<Vec<(usize, Cow<[u8]>)>> = rows
        .iter()
        .map(|row| {
            let name = |(index, value): &(usize, Value<'_>)| {
                (*index, heading(*index, value).unwrap_or_else(|| value.name.to_vec()).into())
            };
            row.values.iter().map(name).collect()
        })
        .collect();
    for (index, name) in named.iter().flatten() {
        crate::model::note(&mut headings, (*index, &**name));
    }
    headings.sort_by_key(|(index, _)| *index);
    // The steps that all paths start and end with say nothing about any row.
    let first = &rows[0].path;
    let shared = |step: usize| rows.iter().all(|row| row.path.get(step) == first.get(step));
    let steps: Vec<usize> =
        (0..rows.iter().map(|row| row.path.len()).max().unwrap_or(0)).filter(|&step| !shared(step)).collect();
    let (has_path, has_part) = (!steps.is_empty(), rows.iter().any(|row| !row.part.is_empty()));
    let is_named_alike = rows.iter().all(|row| row.name.name == rows[0].name.name);
    let name: &[u8] = if is_named_alike { &rows[0].name.name } else { b"name" };

    let mut table = Document::default();
    let opening = [Some(name), has_path.then_some(PATH), has_part.then_some(PART)].into_iter().flatten();
    table.push_cells(Kind::Header, 0, opening.chain(headings.iter().map(|(_, name)| *name))).role = Role::Table;
    for (row, names) in rows.iter().zip(&named) {
        let path = bstr::join(".", steps.iter().filter_map(|&step| row.path.get(step)));
        let mut cells: Vec<Vec<u8>> = vec![row.name.text.to_vec()];
        cells.extend(has_path.then_some(path));
        cells.extend(has_part.then(|| row.part.clone()));
        for &(index, name) in &headings {
            let values = row.values.iter().zip(names).filter(|(_, own)| own.0 == index && *own.1 == *name);
            cells.push(bstr::join(", ", values.map(|((_, value), _)| &value.text)));
        }
        // A string of JSON may hold line ends, and a cell cannot.
        let cells = cells.iter().map(|cell| {
            bstr::join(" ", cell.split(u8::is_ascii_control).map(<[u8]>::trim_ascii).filter(|part| !part.is_empty()))
        });
        table.push_cells(Kind::Row, 0, cells).role = Role::Record;
    }
    table
}
