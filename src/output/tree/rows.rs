//! A table's rows back to the objects that they stand for.

use super::path::{self, STRINGS_SUFFIX, Step};
use super::scalar::{Spelling, unquote};
use super::table::{KEY_COLUMN, LIST_KEY_COLUMN};
use crate::model::{Document, Line};
use crate::parse::tree::value::{MAX_DEPTH, TEXT_KEY, Value};

pub struct Rows<'d> {
    document: &'d Document,
    key_column: Option<&'d str>,
    /// How many cells come before those of `columns`. None do where the first of those gives the key too.
    key_cells: usize,
    columns: Vec<(Vec<Step<'d>>, Spelling)>,
    /// The list, or the object, of the rows so far.
    pub whole: Value<'d>,
}

impl<'d> Rows<'d> {
    pub fn under(document: &'d Document, header: &Line, spelling: Spelling) -> Option<Rows<'d>> {
        let mut names: Vec<_> = document.cells(header).map(|cell| str::from_utf8(cell).ok()).collect::<Option<_>>()?;
        let (first, kinds) = (*names.first()?, [KEY_COLUMN, LIST_KEY_COLUMN]);
        let own_column = kinds.into_iter().find(|kind| *kind == first);
        let shared = kinds.into_iter().find_map(|kind| Some((kind, first.strip_suffix(&format!("({kind})"))?)));
        names[0] = shared.map_or(first, |(_, name)| name);
        let (key_column, key_cells) = (own_column.or(shared.map(|(kind, _)| kind)), usize::from(own_column.is_some()));
        let columns = names.into_iter().skip(key_cells).map(|name| {
            let unmarked = name.strip_suffix(STRINGS_SUFFIX);
            let (steps, rest) = path::read(unmarked.unwrap_or(name))?;
            let spelling = if unmarked.is_some() { Spelling::ALL_STRINGS } else { spelling };
            (rest.is_empty() && steps.len() <= 2 * MAX_DEPTH).then_some((steps, spelling))
        });
        let whole = if key_column.is_some() { Value::Object(Vec::new()) } else { Value::List(Vec::new()) };
        Some(Rows { document, key_column, key_cells, columns: columns.collect::<Option<_>>()?, whole })
    }

    /// The object of a row's cells.
    pub fn object(&self, row: &Line) -> Option<Value<'d>> {
        let cells = self.document.cells(row).skip(self.key_cells);
        let mut object = Value::Object(Vec::with_capacity(self.columns.len()));
        for ((steps, spelling), cell) in self.columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            insert(&mut object, steps, spelling.read(str::from_utf8(cell).ok()?)?)?;
        }
        Some(object)
    }

    pub fn add(&mut self, row: &Line, object: Value<'d>) -> Option<()> {
        match &mut self.whole {
            Value::List(items) => items.push(object),
            Value::Object(members) => {
                let key = unquote(str::from_utf8(self.document.cells(row).next()?).ok()?)?;
                match members.last_mut() {
                    _ if self.key_column == Some(KEY_COLUMN) => members.push((key, object)),
                    _ if object.members().is_empty() => members.push((key, Value::List(Vec::new()))),
                    Some((last, Value::List(items))) if *last == key => items.push(object),
                    _ => members.push((key, Value::List(vec![object]))),
                }
            }
            _ => return None,
        }
        Some(())
    }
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
