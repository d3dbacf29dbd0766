//! The fields that some records have: it finds the one that a query means, and lists them when it cannot.

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::fields::{Field, Records, Source, Value, is_same_name, key, unnumbered};
use crate::model::{Role, ValueKind};

/// Further names cannot be asked for. A record of `show controllers` has several hundred.
const MAX_NAMES: usize = 16 * 1024;
/// How many names a message lists, and how much of a sample value.
const MAX_LISTED_NAMES: usize = 120;
const MAX_SAMPLE_BYTES: usize = 32;

const IMPLIED: [(Source, ValueKind); 3] =
    [(Source::Name, ValueKind::Name), (Source::State, ValueKind::State), (Source::Prefix, ValueKind::Prefix)];

#[derive(Clone, Default)]
pub struct Catalogue {
    /// In order of appearance.
    entries: Vec<Entry>,
    /// By name, and whether it is a heading's.
    places: HashMap<(Vec<u8>, bool), usize>,
}

#[derive(Clone)]
struct Entry {
    field: Field,
    sample: Vec<u8>,
    records: usize,
    /// The shapes of the records that have it.
    shapes: HashSet<u32>,
}

type Fits<'f> = &'f dyn Fn(&[u8]) -> bool;

pub enum Found {
    /// The field, the shapes of the records that have it, and whether its whole name was given.
    One(Field, HashSet<u32>, bool),
    /// A list of the fields that it could be.
    Several(String),
    None,
}

impl Catalogue {
    pub fn of(records: &mut Records) -> Catalogue {
        let (document, mut catalogue, mut values) = (records.document, Catalogue::default(), Vec::new());
        let implied = IMPLIED.map(|(source, kind)| Field { source, name: kind.name().into() });
        for (at, line) in document.lines.iter().enumerate().filter(|(_, line)| line.role == Role::Record) {
            records.read(at);
            for field in &implied {
                records.values(field, &mut values);
                for Value { text, .. } in values.drain(..) {
                    catalogue.add(field.source, &field.name, &text, line.shape);
                }
            }
            for field in records.own() {
                if !implied.iter().any(|implied| is_same_name(&implied.name, &field.name)) {
                    catalogue.add(Source::Own, &field.name, field.value, line.shape);
                }
            }
            for (name, value) in records.context() {
                catalogue.add(Source::Context, name, value, line.shape);
            }
        }
        catalogue
    }

    fn add(&mut self, source: Source, name: &[u8], value: &[u8], shape: u32) {
        let id = (name.to_vec(), source == Source::Context);
        let place = match self.places.get(&id) {
            Some(&place) => place,
            None if self.entries.len() == MAX_NAMES => return,
            None => {
                let field = Field { source, name: name.to_vec() };
                self.places.insert(id, self.entries.len());
                self.entries.push(Entry { field, sample: Vec::new(), records: 0, shapes: HashSet::default() });
                self.entries.len() - 1
            }
        };
        let entry = &mut self.entries[place];
        entry.records += 1;
        entry.shapes.insert(shape);
        if entry.sample.is_empty() {
            entry.sample = sample(value).into();
        }
    }

    /// Adds the names of `other`, for a message about the whole input.
    pub fn merge(&mut self, other: &Catalogue) {
        for Entry { field, sample, records, .. } in &other.entries {
            self.add(field.source, &field.name, sample, 0);
            if let Some(&place) = self.places.get(&(field.name.clone(), field.source == Source::Context)) {
                self.entries[place].records += records - 1;
            }
        }
    }

    /// The field that `asked` names: by its whole name, else by whole words of it, else by any part.
    pub fn find(&self, asked: &str) -> Found {
        let (asked, wanted) = (asked.as_bytes(), key(asked.as_bytes()).collect::<Vec<u8>>());
        let is_whole = |name: &[u8]| is_same_name(name, asked);
        let is_words = |name: &[u8]| has_words(name, &wanted);
        let is_part = |name: &[u8]| !wanted.is_empty() && key(name).collect::<Vec<u8>>().contains_str(&wanted);
        let tries: [(Fits, bool); 6] = [
            (&is_whole, false),
            (&is_whole, true),
            (&is_words, false),
            (&is_words, true),
            (&is_part, false),
            (&is_part, true),
        ];
        for (fits, is_context) in tries {
            let is_candidate = |entry: &&Entry| (entry.field.source == Source::Context) == is_context;
            let found: Vec<&Entry> =
                self.entries.iter().filter(is_candidate).filter(|entry| fits(&entry.field.name)).collect();
            let Some(first) = found.iter().find(|entry| entry.field.name == asked).or(found.first()) else { continue };
            // `Next Hop 2` on a later line is one more value of `Next Hop`.
            let is_first = |name: &[u8]| [name, unnumbered(name)].iter().any(|it| is_same_name(it, &first.field.name));
            if !found.iter().all(|entry| is_first(&entry.field.name)) {
                return Found::Several(list(found));
            }
            let shapes = found.iter().flat_map(|entry| entry.shapes.iter().copied()).collect();
            return Found::One(first.field.clone(), shapes, is_whole(&first.field.name));
        }
        Found::None
    }

    pub fn list(&self) -> String {
        let is_hidden = |entry: &Entry| {
            entry.field.source == Source::Context && self.places.contains_key(&(entry.field.name.clone(), false))
        };
        list(self.entries.iter().filter(|entry| !is_hidden(entry)).collect())
    }
}

/// Whether some run of whole words in `name` has the key `wanted`, as `input errors` has `errors`.
fn has_words(name: &[u8], wanted: &[u8]) -> bool {
    let is_edge = |at: usize| {
        let (Some(before), Some(after)) = (name[..at].last(), name.get(at)) else { return true };
        let is_camel = before.is_ascii_lowercase() && after.is_ascii_uppercase();
        !before.is_ascii_alphanumeric() || !after.is_ascii_alphanumeric() || is_camel
    };
    let is_wanted_from = |start: usize| {
        let mut letters = (start..name.len()).filter(|&at| key(&name[at..=at]).next().is_some());
        let last = letters.nth(wanted.len() - 1);
        last.is_some_and(|last| is_edge(last + 1) && key(&name[start..=last]).eq(wanted.iter().copied()))
    };
    !wanted.is_empty() && (0..name.len()).any(|start| is_edge(start) && is_wanted_from(start))
}

/// The start of `value`, to show in a message.
pub fn sample(value: &[u8]) -> String {
    let text = value[..value.len().min(MAX_SAMPLE_BYTES)].to_str_lossy().replace(char::is_control, " ");
    if value.len() > MAX_SAMPLE_BYTES { text + "..." } else { text }
}

/// One line for each of the commonest entries, in their own order.
fn list(entries: Vec<&Entry>) -> String {
    let mut listed: Vec<usize> = (0..entries.len()).collect();
    listed.sort_by_key(|&at| std::cmp::Reverse(entries[at].records));
    listed.truncate(MAX_LISTED_NAMES);
    listed.sort_unstable();
    let mut text = String::new();
    for entry in listed.iter().map(|&at| entries[at]) {
        text += format!("\n  {} = {}", entry.field.name.as_bstr(), entry.sample.as_bstr()).trim_end();
    }
    if entries.len() > listed.len() {
        text += &format!("\n  and {} rarer ones, which a part of a name finds", entries.len() - listed.len());
    }
    text
}
