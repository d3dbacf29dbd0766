//! Makes a table of like records: a column for each field that many of them keep, and one for the rest.

use foldhash::HashMap;

use super::choice::Choice;
use crate::analyze::health::Judged;
use crate::model::{Document, Kind, Role, ValueKind};
use crate::parse::names::{Named, Names, number};
use crate::text::{mix, squeeze};

/// Fewer records are a line each.
pub const MIN_ROWS: usize = 3;
/// A field that fewer than one in so many records keep costs less with its label than as a column of blanks.
const MAX_ROWS_FOR_EACH_CELL: usize = 5;
/// A row with more cells is hard to follow.
const MAX_COLUMNS: usize = 14;
/// It leaves room for the names that the writer gives to the cells of a column that it hoists.
const MAX_ROW_BYTES: usize = 200;
/// The last column, which holds a record's other fields in the device's own words.
const OTHER: &[u8] = b"other";

pub struct Rows<'d> {
    records: Vec<usize>,
    columns: Vec<Named<'d>>,
    /// For each record and column, the index of its field in the judgement.
    cells: Vec<Vec<Option<usize>>>,
}

/// One field of several records.
struct Place {
    /// The record, line and field that had it first.
    first: (usize, usize, usize),
    kept: usize,
    widest: usize,
}

impl<'d> Rows<'d> {
    /// Chooses the columns for `records`, which are siblings. The first names them.
    pub fn of(choice: &Choice<'_, 'd>, records: &[usize]) -> Option<Rows<'d>> {
        let fields = choice.judgement.all_fields();
        let keyed: Vec<_> = records.iter().map(|&record| keyed_fields(choice, record)).collect();
        let (mut places, mut order) = (HashMap::<u64, Place>::default(), Vec::new());
        for (&record, own) in records.iter().zip(&keyed) {
            for &(key, line, index) in own.iter().filter(|(.., index)| choice.stays(*index)) {
                let place = places.entry(key).or_insert(Place { first: (record, line, index), kept: 0, widest: 0 });
                order.extend((place.kept == 0).then_some(key));
                (place.kept, place.widest) = (place.kept + 1, place.widest.max(fields[index].value.len()));
            }
        }
        if places.get(&NAME_KEY)?.kept < records.len() {
            return None;
        }
        let (mut names, mut columns, mut keys) = (Names::new(choice.document), Vec::new(), Vec::new());
        let (mut header_bytes, mut row_bytes) = (OTHER.len(), 0);
        order.retain(|key| {
            places[key].kept >= MIN_ROWS - 1 && places[key].kept * MAX_ROWS_FOR_EACH_CELL >= records.len()
        });
        for key in order.into_iter().take(MAX_COLUMNS) {
            let Place { first: (record, line, index), widest, .. } = places[&key];
            let is_it = |named: &Named| named.line == line && named.place == fields[index].place;
            let Some(named) = names.of_record(record).into_iter().find(is_it) else { continue };
            // Each may need quotes and a comma.
            if (header_bytes + named.name.len()).max(row_bytes + widest) + 3 < MAX_ROW_BYTES {
                (header_bytes, row_bytes) = (header_bytes + named.name.len() + 3, row_bytes + widest + 3);
                columns.push(named);
                keys.push(key);
            }
        }
        number(&mut columns, true);
        let cells_of = |own: &Vec<(u64, usize, usize)>| {
            keys.iter().map(|&wanted| own.iter().find(|(key, ..)| *key == wanted).map(|&(.., index)| index)).collect()
        };
        let cells = keyed.iter().map(cells_of).collect();
        (keys.len() > 1 && keys[0] == NAME_KEY).then(|| Rows { records: records.to_vec(), columns, cells })
    }

    /// The fields that cells show.
    pub fn fields(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().flatten().flatten().copied()
    }

    /// The table, with the `others` of each record after its cells. Those that do not fit go on lines under its row.
    pub fn document(&self, choice: &Choice, others: Vec<Vec<Vec<u8>>>) -> Document {
        let (first, mut table) = (choice.document.lines[self.records[0]], Document::default());
        let has_other = others.iter().any(|parts| !parts.is_empty());
        let names = self.columns.iter().map(|column| cell(&column.name)).chain(has_other.then(|| OTHER.to_vec()));
        let header = table.push_cells(Kind::Header, first.depth, names);
        (header.level, header.role, header.after_gap) = (first.level, Role::Table, first.after_gap);
        for (indexes, parts) in self.cells.iter().zip(others) {
            let value =
                |index: &Option<usize>| index.map_or(&b""[..], |index| choice.judgement.all_fields()[index].value);
            let mut cells: Vec<Vec<u8>> = indexes.iter().map(value).map(cell).collect();
            let mut lines = vec![Vec::new()];
            let mut used: usize = cells.iter().map(|cell| cell.len() + 3).sum();
            for part in parts {
                if used + part.len() >= MAX_ROW_BYTES {
                    lines.push(Vec::new());
                    used = 0;
                }
                used += part.len() + 2;
                if let Some(line) = lines.last_mut() {
                    line.extend_from_slice(if line.is_empty() { b"" } else { b"; " });
                    line.extend(part);
                }
            }
            cells.extend(has_other.then(|| lines.remove(0)));
            let row = table.push_cells(Kind::Row, first.depth, cells);
            (row.level, row.role) = (first.level + 1, Role::Record);
            for line in lines.iter().filter(|line| !line.is_empty()) {
                table.push_text(Kind::Text, first.depth.saturating_add(1), line).level = first.level + 2;
            }
        }
        table
    }
}

/// The key of a record's first field, whatever its label.
const NAME_KEY: u64 = 0;

/// The fields of a record that could be cells: a key that is its own within the record, its line and its index.
fn keyed_fields(choice: &Choice, record: usize) -> Vec<(u64, usize, usize)> {
    let (document, judgement) = (choice.document, choice.judgement);
    let (mut keyed, mut seen) = (Vec::new(), HashMap::<u64, u64>::default());
    for line in record..document.end(record) {
        let fields = judgement.fields(line);
        for (place, index) in judgement.range(line..line + 1).enumerate() {
            let field = &fields[place];
            let earlier = seen.entry(field.key).or_default();
            *earlier += 1;
            // `Up 5 hours, 8 minutes` is one value.
            let goes_on = |next: &Judged| {
                is_bare_figure(next) || next.label.is_empty() && next.kind == ValueKind::Time && field.kind == next.kind
            };
            let is_followed = fields.get(place + 1).is_some_and(|next| goes_on(next) && choice.stays(index + 1));
            let has_name =
                !field.label.is_empty() || line == record && field.kind != ValueKind::Text || is_named_by_kind(field);
            if line == record && place == 0 {
                keyed.push((NAME_KEY, line, index));
            } else if has_name && !is_followed && !field.value.is_empty() {
                keyed.push((mix(field.key, *earlier), line, index));
            }
        }
    }
    keyed
}

/// Whether a field is a figure with no label, which only its place after another explains.
pub fn is_bare_figure(field: &Judged) -> bool {
    field.label.is_empty() && matches!(field.kind, ValueKind::Number | ValueKind::Figure | ValueKind::Flags)
}

fn is_named_by_kind(field: &Judged) -> bool {
    matches!(field.kind, ValueKind::Address | ValueKind::Prefix | ValueKind::Interface | ValueKind::Metric)
}

fn cell(value: &[u8]) -> Vec<u8> {
    let mut cell = Vec::new();
    squeeze::cell(value.trim_ascii(), &mut cell);
    cell
}
