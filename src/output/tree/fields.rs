//! The labels and values in a tree's lines, so that like objects can be rows under a template.

use bstr::ByteSlice;

use super::path;
use crate::model::{Field, ValueKind};
use crate::text::class::Class;
use crate::text::{Span, hash};

/// The ranges of the keys in the path that `text` has after any bullet.
fn keys(text: &[u8]) -> impl Iterator<Item = Span> {
    let bullet = if text.starts_with(b"- ") { 2 } else { 0 };
    let rest = text[bullet..].to_str().unwrap_or_default();
    path::key_ranges(rest).map(move |key| Span::new(bullet + key.start..bullet + key.end))
}

/// Replaces `fields` with those of a line. A key that is data, such as an address, is a value with no label.
/// So is the first key of a line that `names_record`.
pub fn fields(text: &[u8], names_record: bool, fields: &mut Vec<Field>) {
    fields.clear();
    let unlabelled = |value: Span, kind| Field { label: Span::default(), value, phrase: value, kind, in_label: false };
    let mut label = Span::default();
    for key in keys(text) {
        label = key;
        let quotes = u32::from(key.of(text).starts_with(b"'"));
        let inner = Span { start: key.start + quotes, end: key.end - quotes };
        let kind = match Class::of(inner.of(text)) {
            _ if inner.is_empty() => continue,
            _ if key.start == 0 && names_record => ValueKind::Name,
            Class::Address => ValueKind::Address,
            Class::Number | Class::Figure => ValueKind::Name,
            _ => continue,
        };
        fields.push(unlabelled(inner, kind));
        label = Span { start: key.end, end: key.end };
    }
    let path_end =
        label.end as usize + text[label.end as usize..].iter().take_while(|byte| b"[].*".contains(byte)).count();
    match text[path_end..].strip_prefix(b":") {
        Some(b"") => {}
        // Under a bullet, a colon with no space after it is part of a string.
        Some(rest) if rest.starts_with(b" ") || !text.starts_with(b"- ") => {
            let value = Span::new(text.len() - rest.trim_ascii_start().len()..text.len());
            let field = unlabelled(value, ValueKind::Figure);
            fields.push(if label.is_empty() { field } else { Field { label, phrase: label.to(value), ..field } });
        }
        _ => fields.clear(),
    }
}

/// The same for the first lines of like objects: an item's first key, or else the first key `below` a member.
pub fn shape(text: &[u8], below: Option<&[u8]>) -> u32 {
    let telling = below.filter(|_| !text.starts_with(b"- ")).unwrap_or(text);
    hash((keys(telling).last().map(|key| key.of(telling)), below.is_some())) as u32
}
