//! The text of a template, with a named slot for each column.

use super::columns::{MAX_COLUMNS, Planner, Use};
use crate::model::{Field, ValueKind};
use crate::output::notation::syntax::markers::{self, MAX_LINE_BYTES};
use crate::output::notation::syntax::template::{self, Template};
use crate::parse::names::{self, Named};
use crate::text::squeeze;

/// A longer name is cut to its last words.
pub const MAX_NAME_BYTES: usize = 32;
/// More columns than this that can only be called `number`, `number 2` and so on say less than the device's own lines,
/// such as `Core 2  34.8 (34.8 + 0.0)  36.4 (36.4 + 0.0)` under their header.
const MAX_BARE_NUMBERS: usize = 3;

impl Planner<'_, '_> {
    /// The template for the chosen uses, unless a reader would misread its text.
    pub fn template(&mut self) -> Option<Template> {
        let mut columns: Vec<Named> =
            self.places.iter().filter(|place| place.role == Use::Column).map(|place| place.named.clone()).collect();
        for (index, column) in columns.iter_mut().enumerate() {
            let is_name = index == 0 && column.line == self.outline[0].line && column.names_its_record();
            column.name = if is_name { ValueKind::Name.name().as_bytes().into() } else { short_name(column).into() };
        }
        // A column that can only be called `text` does not say what its values are.
        if !self.is_in_tree && self.outline.len() > 1 && columns.iter().any(Named::is_text) {
            return None;
        }
        let is_bare_number = |column: &&Named| *column.name == *ValueKind::Number.name().as_bytes();
        if !self.is_in_tree && columns.iter().filter(is_bare_number).count() > MAX_BARE_NUMBERS {
            return None;
        }
        names::number(&mut columns, true);
        let mut slots: Vec<Option<usize>> = Vec::new();
        for place in &self.places {
            slots.push(match place.role {
                Use::Column => Some(slots.iter().flatten().max().map_or(0, |last| last + 1)),
                Use::Twin(earlier) => slots[earlier],
                _ => None,
            });
        }
        let (mut texts, mut places) = (Vec::new(), self.places.iter_mut().zip(slots).peekable());
        for (line, pattern) in self.outline.iter().enumerate() {
            let (mut text, mut copied) = (Vec::new(), 0);
            while let Some((place, slot)) = places.next_if(|(place, _)| place.line == line) {
                let Field { value, phrase, .. } = place.field;
                text.extend_from_slice(&pattern.text[copied..value.start as usize]);
                let start = text.len().saturating_sub((value.start - phrase.start) as usize);
                match slot {
                    Some(slot) => push_value(&mut text, &[b"<", &columns[slot].name[..], b">"].concat()),
                    None => push_value(&mut text, place.usual),
                }
                place.phrase = start..text.len() + (phrase.end - value.end) as usize;
                copied = value.end as usize;
            }
            text.extend_from_slice(&pattern.text[copied..]);
            let has_own_slot = pattern.text.contains(&b'<')
                && pattern.fields.iter().all(|field| !field.value.of(&pattern.text).contains(&b'<'));
            if has_own_slot || markers::bracket_balance(&text) != 0 || markers::needs_escape(&text) {
                return None;
            }
            texts.push((self.document.lines[pattern.line].depth, text));
        }
        let size: usize = texts.iter().map(|(_, text)| text.len()).sum();
        let is_too_long = texts.len() == 1 && size + markers::TEMPLATE_WITH_REMARKS.len() + 2 > MAX_LINE_BYTES;
        let template = Template::new(texts);
        let has_its_names = template.names.iter().map(|name| &name[..]).eq(columns.iter().map(|column| &*column.name));
        let fits = columns.len() <= MAX_COLUMNS;
        (has_its_names && fits && size <= template::MAX_BYTES && !is_too_long).then_some(template)
    }
}

/// Appends `value` to a line, with a space after a label's colon unless the value is a number.
pub fn push_value(text: &mut Vec<u8>, value: &[u8]) {
    if text.ends_with(b": ") && squeeze::sits_tight(&text[..text.len() - 1], value) {
        text.pop();
    } else if text.ends_with(b":") && !value.is_empty() && !squeeze::sits_tight(text, value) {
        text.push(b' ');
    }
    text.extend_from_slice(value);
}

/// A name that can stand in a slot and in a header.
fn short_name(field: &Named) -> Vec<u8> {
    let long = if field.name.len() <= 2 * MAX_NAME_BYTES { &field.name } else { field.label };
    // The section stays, however long the label: `RX`, and then the label's last words.
    let section = long.strip_suffix(field.label).filter(|section| {
        section.len() <= MAX_NAME_BYTES / 4 && section.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b' ')
    });
    let (section, long) =
        section.filter(|_| !field.label.is_empty()).map_or((&b""[..], long), |section| (section, field.label));
    let mut name = Vec::new();
    for word in long.split(|byte| b" <>[]{},;\"\\:$".contains(byte)).rev().filter(|word| !word.is_empty()) {
        if !name.is_empty() && name.len() + word.len() >= MAX_NAME_BYTES {
            break;
        }
        name = if name.is_empty() { word.to_vec() } else { [word, b" ", &name].concat() };
    }
    if name.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) {
        [section, &name].concat()
    } else {
        field.kind.name().into()
    }
}
