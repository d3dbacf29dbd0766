//! Lines with a value that stands out from the same field of their fellows.

use crate::model::{Document, Kind};
use crate::text::{hash, mix, scan};

/// A field with fewer values has no norm.
const FEWEST_VALUES: u32 = 16;
/// A value is rare if at most one in this many is like it.
const RARE: u32 = 50;
/// Rare values stand out if, all together, they are at most one in this many. Names never do.
const ALL_RARE: u32 = 20;

/// For each line, the field in which it stands out.
pub fn find(document: &Document) -> Vec<Option<u64>> {
    let values = values(document);
    let (mut fields, mut likes, mut rares) =
        (Tally::new(values.len()), Tally::new(values.len()), Tally::new(values.len()));
    for value in &values {
        *fields.of(value.field) += 1;
        *likes.of(value.hash) += 1;
    }
    let is_rare = |value: &&Value| *likes.of(value.hash) <= (*fields.of(value.field) / RARE).max(1);
    let rare: Vec<_> = values.iter().filter(is_rare).collect();
    rare.iter().for_each(|value| *rares.of(value.field) += 1);
    let mut outliers = vec![None; document.lines.len()];
    for value in rare {
        let count = *fields.of(value.field);
        if count >= FEWEST_VALUES && *rares.of(value.field) <= (count / ALL_RARE).max(1) {
            outliers[value.line] = Some(value.field);
        }
    }
    for (line, field) in far_above_the_rest(values) {
        outliers[line] = Some(field);
    }
    outliers
}

/// A cell, a word, or the shape of a line.
struct Value {
    line: usize,
    field: u64,
    /// Of the field and the value.
    hash: u64,
    /// How many digits it has, if it is a whole number.
    digits: u8,
}

fn values(document: &Document) -> Vec<Value> {
    let (mut values, mut table) = (Vec::new(), 0);
    for (index, line) in document.lines.iter().enumerate() {
        let mut add = |kind: u64, column: usize, text: &[u8]| {
            let field = hash((kind, column));
            let digits = if text.iter().all(u8::is_ascii_digit) { text.len().min(u8::MAX.into()) as u8 } else { 0 };
            values.push(Value { line: index, field, hash: hash((field, text)), digits });
        };
        match line.kind {
            Kind::Header => table = document.cells(line).map(hash).fold(0, mix),
            Kind::Row => document.cells(line).enumerate().for_each(|(column, cell)| add(table, column, cell)),
            Kind::Text | Kind::Exact => {
                let shape = line.shape;
                add(line.depth.into(), 0, &shape.to_le_bytes());
                let kind = hash((shape, line.depth));
                scan::words(document.text(line)).enumerate().for_each(|(column, word)| add(kind, column, word));
            }
            Kind::Note | Kind::Member(_) => {}
        }
    }
    values
}

/// Numbers at least two digits longer than nearly all the others in their field, with that field.
fn far_above_the_rest(mut values: Vec<Value>) -> Vec<(usize, u64)> {
    values.retain(|value| value.digits > 0);
    values.sort_unstable_by_key(|value| (value.field, value.digits));
    let fields = values.chunk_by(|a, b| a.field == b.field).filter(|field| field.len() >= FEWEST_VALUES as usize);
    let far = fields.flat_map(|field| {
        let (usual, top) = field.split_at(field.len() - (field.len() / ALL_RARE as usize).max(1));
        top.iter().filter(|value| value.digits - usual[usual.len() - 1].digits >= 2)
    });
    far.map(|value| (value.line, value.field)).collect()
}

/// Counts by hash. The few collisions only blur a count.
struct Tally(Vec<u32>);

impl Tally {
    fn new(keys: usize) -> Tally {
        Tally(vec![0; (4 * keys).next_power_of_two()])
    }

    fn of(&mut self, hash: u64) -> &mut u32 {
        let slot = (hash >> 32) as usize & (self.0.len() - 1);
        &mut self.0[slot]
    }
}
