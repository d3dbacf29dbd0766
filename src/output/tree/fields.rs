//! The labels and values in a tree's lines, so that like objects can be rows under a template.

use bstr::ByteSlice;

use super::path;
use crate::model::{Field, ValueKind};
use crate::text::class::Class;
use crate::text::{Span, hash, mix};

/// The ranges of the keys in the path that `text` has after any bullet.
fn keys(text: &[u8]) -> impl Iterator<Item = Span> {
    let bullet = if text.starts_with(b"- ") { 2 } else { 0 };
    path::key_ranges(&text[bullet..]).map(move |key| Span::new(bullet + key.start..bullet + key.end))
}

/// Replaces `fields` with those of a line. A key that is data, such as an address, is a value with no label.
/// So is the first key of a line that `names_record`.
pub fn fields(text: &[u8], names_record: bool, fields: &mut Vec<Field>) {
    fields.clear();
    let unlabelled = |value: Span, kind| Field { label: Span::default(), value, phrase: value, kind, in_label: false };
    if let Some(url) = text.strip_prefix(b"- ").and_then(Url::parse) {
        let shifted = |span: Span| Span { start: span.start + 2, end: span.end + 2 };
        fields.push(unlabelled(shifted(url.name), ValueKind::Name));
        for (label, value) in url.parameters.into_iter().map(|(label, value)| (shifted(label), shifted(value))) {
            fields.push(Field { label, phrase: label.to(value), ..unlabelled(value, ValueKind::Figure) });
        }
        return;
    }
    let mut label = Span::default();
    for key in keys(text) {
        label = key;
        // Only some names need quotes, so those are part of the value.
        let is_name = key.start == 0 && names_record;
        let quotes = u32::from(key.of(text).starts_with(b"'") && !is_name);
        let inner = Span { start: key.start + quotes, end: key.end - quotes };
        let kind = match Class::of(inner.of(text)) {
            _ if inner.is_empty() => continue,
            _ if is_name => ValueKind::Name,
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

/// The same for strings that can be rows under one template, if `text` can be one.
pub fn shape_of_string(text: &[u8]) -> Option<u64> {
    let url = Url::parse(text)?;
    let name = url.name.of(text);
    let add = |sum, (label, value): &(Span, Span)| mix(sum, hash((label.of(text), value.of(text) == name)));
    Some(url.parameters.iter().fold(hash(&text[..url.name.start as usize]), add))
}

/// A URL or URN with parameters, as NETCONF lists hundreds of: `urn:example:bgp?module=bgp&revision=2025-01-09`.
struct Url {
    /// The last part before the parameters.
    name: Span,
    /// Each one's label and value.
    parameters: Vec<(Span, Span)>,
}

impl Url {
    fn parse(text: &[u8]) -> Option<Url> {
        let (path, query) = text.split_once_str("?").filter(|_| text.find_byteset(" '").is_none())?;
        let name = Span::new(path.rfind_byteset("/:")? + 1..path.len());
        let mut start = path.len() + 1;
        let parameter = |pair: &[u8]| {
            let equals = start + pair.find_byte(b'=').filter(|&equals| equals > 0 && equals + 1 < pair.len())?;
            let spans = (Span::new(start..equals), Span::new(equals + 1..start + pair.len()));
            start += pair.len() + 1;
            Some(spans)
        };
        let parameters = query.split_str("&").map(parameter).collect::<Option<_>>()?;
        (!name.is_empty()).then_some(Url { name, parameters })
    }
}
