//! The fields that a query names, and what each stands for in the output that is being read.

use foldhash::HashSet;

use super::catalogue::{Catalogue, Found, sample};
use super::fields::{Field, Records, Source};
use crate::model::note;

/// How many of a tested field's values an empty answer shows.
const MAX_SAMPLES: usize = 6;

#[derive(Default)]
pub struct Column {
    pub asked: String,
    /// Absent while this command's records have no such field.
    pub field: Option<Field>,
    /// Records of these shapes have the field, so in one that lacks it, it is blank.
    pub shapes: HashSet<u32>,
    /// The name of the first field that it stood for, and some of its values.
    pub first_name: Option<Vec<u8>>,
    pub samples: Vec<String>,
    /// It may have values that `samples` lacks.
    pub has_more_values: bool,
    /// For `state`, the names of the fields that it stood for.
    pub labels: Vec<String>,
    /// Some command's records have a field of just this name.
    is_exact: bool,
    /// The fields that it could be, if it was ever ambiguous.
    candidates: Option<String>,
}

impl Column {
    pub fn new(asked: &str) -> Column {
        Column { asked: asked.trim().to_owned(), ..Column::default() }
    }

    /// The heading of its column in a table.
    pub fn heading(&self) -> &[u8] {
        self.first_name.as_deref().unwrap_or(self.asked.as_bytes())
    }

    pub fn is_from(&self, source: Source) -> bool {
        self.field.as_ref().is_some_and(|field| field.source == source)
    }

    pub fn note_sample(&mut self, value: &[u8]) {
        if self.samples.len() == MAX_SAMPLES || value.is_empty() {
            self.has_more_values = true;
        } else if !self.samples.iter().any(|known| known.as_bytes() == value) {
            note(&mut self.samples, sample(value));
        }
    }

    pub fn note_label(&mut self, label: &[u8]) {
        if self.labels.len() < MAX_SAMPLES && !self.labels.iter().any(|known| known.as_bytes() == label) {
            note(&mut self.labels, sample(label));
        }
    }
}

pub struct Columns {
    pub all: Vec<Column>,
    /// The names seen while some column was unknown.
    seen: Catalogue,
}

impl Columns {
    pub fn new(all: Vec<Column>) -> Columns {
        Columns { all, seen: Catalogue::default() }
    }

    /// Another command's output has other fields.
    pub fn forget(&mut self) {
        for column in &mut self.all {
            column.field = None;
        }
    }

    /// Looks among `records` for the columns that are still unknown. Tells whether there were any.
    pub fn resolve(&mut self, records: &mut Records) -> bool {
        if self.all.iter().all(|column| column.field.is_some()) {
            return false;
        }
        let catalogue = Catalogue::of(records);
        for column in self.all.iter_mut().filter(|column| column.field.is_none()) {
            match catalogue.find(&column.asked) {
                Found::One(field, shapes, is_exact) => {
                    column.first_name.get_or_insert_with(|| field.name.clone());
                    (column.field, column.shapes) = (Some(field), shapes);
                    column.is_exact |= is_exact;
                }
                Found::Several(candidates) => _ = column.candidates.get_or_insert(candidates),
                Found::None => {}
            }
        }
        if self.has_unknown() {
            self.seen.merge(&catalogue);
        }
        true
    }

    /// Whether some column has not yet been found in any record.
    pub fn has_unknown(&self) -> bool {
        self.all.iter().any(|column| column.first_name.is_none())
    }

    /// Fails if a name was ambiguous, unless some other command has a field of just that name, or was never found.
    pub fn check(&self) -> Result<(), String> {
        for Column { asked, first_name, is_exact, candidates, .. } in &self.all {
            if let Some(candidates) = candidates.as_ref().filter(|_| !is_exact) {
                return Err(format!("the field {asked:?} could be any of these:{candidates}"));
            }
            if first_name.is_none() {
                return Err(format!("no record has a field {asked:?}; these are the fields:{}", self.seen.list()));
            }
        }
        Ok(())
    }
}
