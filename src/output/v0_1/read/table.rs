//! Undoes the inner layer: tables and escapes.

use std::borrow::Cow;

use super::MAX_EXPANSION_BYTES;
use crate::model::{Document, Kind};
use crate::output::v0_1::syntax::{cells, markers, range};

#[derive(Default)]
pub struct Tables {
    open: Option<Table>,
    after_blank: bool,
}

struct Table {
    depth: u16,
    names: Vec<Vec<u8>>,
    /// The value that the header gives each column.
    defaults: Vec<Option<Vec<u8>>>,
    /// The same, with those of the last bracket line.
    constants: Vec<Option<Vec<u8>>>,
    /// The header's line until a row shows that it is one, and whether a blank line stood above it.
    unproven: Option<(Vec<u8>, bool)>,
}

impl Tables {
    pub fn push(&mut self, depth: usize, text: &[u8], document: &mut Document) {
        let depth = u16::try_from(depth).unwrap_or(u16::MAX);
        if let Some(table) = self.open.as_mut().filter(|table| table.depth == depth && !text.is_empty())
            && table.read(text, document).is_some()
        {
            return;
        }
        self.finish(document);
        let after_gap = std::mem::replace(&mut self.after_blank, text.is_empty());
        if let Some(names) = markers::header_names(text.strip_prefix(markers::CONTINUED).unwrap_or(text)) {
            let owned = |text: &[u8]| cells::unquote(text).into_owned();
            let cells = names.into_iter().map(markers::name_and_default);
            let (names, defaults): (_, Vec<_>) = cells.map(|(name, default)| (owned(name), default.map(owned))).unzip();
            self.open = Some(Table {
                depth,
                constants: defaults.clone(),
                defaults,
                names,
                unproven: Some((text.to_vec(), after_gap)),
            });
        } else if !text.is_empty() {
            let kind = if markers::is_note(text) { Kind::Note } else { Kind::Text };
            document.push_text(kind, depth, text.strip_prefix(&[markers::ESCAPE]).unwrap_or(text)).after_gap =
                after_gap;
        }
    }

    pub fn finish(&mut self, document: &mut Document) {
        if let Some(Table { depth, unproven: Some((text, after_gap)), .. }) = self.open.take() {
            document.push_text(Kind::Text, depth, &text).after_gap = after_gap;
        }
    }
}

impl Table {
    /// Takes a bracket line or a row; `None` if `text` is neither.
    fn read(&mut self, text: &[u8], document: &mut Document) -> Option<()> {
        if text.starts_with(b"[") {
            self.constants = self.read_constants(text)?;
            return Some(());
        }
        let mut items = cells::split(text, b';', usize::MAX);
        let quoted = cells::read(items.next()?, self.constants.iter().filter(|constant| constant.is_none()).count());
        let mut shown = quoted.iter().map(|cell| cells::unquote(cell));
        let row = self.constants.iter().map(|constant| constant.as_deref().map(Cow::Borrowed).or_else(|| shown.next()));
        let mut row: Vec<Cow<[u8]>> = row.collect::<Option<_>>()?;
        for item in items {
            let item = item.strip_prefix(b" ").unwrap_or(item);
            let (column, value) = self.assignment(item)?;
            row[column] = cells::unquote(value);
        }
        let row_bytes: usize = row.iter().map(|cell| cell.len() + 1).sum();
        let names = range::parse(quoted[0]).filter(|names| names.len() * row_bytes <= MAX_EXPANSION_BYTES);
        if let Some((header, after_gap)) = self.unproven.take() {
            let line = document.push_cells(Kind::Header, self.depth, &self.names);
            (line.after_gap, line.reminder) = (after_gap, header.starts_with(markers::CONTINUED));
        }
        let first_shown = self.constants.iter().position(Option::is_none)?;
        for name in names.map_or_else(|| vec![row[first_shown].to_vec()], Iterator::collect) {
            row[first_shown] = Cow::Owned(name);
            document.push_cells(Kind::Row, self.depth, &row);
        }
        Some(())
    }

    fn read_constants(&self, text: &[u8]) -> Option<Vec<Option<Vec<u8>>>> {
        let mut constants = self.defaults.clone();
        let inner = text[1..].strip_suffix(b"]")?;
        let mut rest = if text == markers::ALL_COLUMNS { None } else { Some(inner) };
        while let Some(assignments) = rest {
            let (column, values) = self.assignment(assignments)?;
            let mut values = cells::split(values, b' ', 2);
            constants[column] = Some(cells::unquote(values.next()?).into_owned());
            rest = values.next();
        }
        constants.contains(&None).then_some(constants)
    }

    /// The column that `Name=...` names, and what follows the sign.
    fn assignment<'t>(&self, text: &'t [u8]) -> Option<(usize, &'t [u8])> {
        let (name, value) = markers::name_and_default(text);
        Some((self.names.iter().position(|known| **known == *cells::unquote(name))?, value?))
    }
}
