//! Reads and edits JSON in place, so that whatever is not edited stays byte for byte.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The text of one JSON value.
#[derive(Clone, Copy)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Json<'a>> {
        serde_json::from_slice(bytes).ok()
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn decode<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0).ok()
    }

    /// Its text if it is a string, with U+FFFD for half a surrogate pair, which Python and JavaScript can send.
    pub fn lossy_string(self) -> Option<String> {
        struct Bytes;
        impl Visitor<'_> for Bytes {
            type Value = String;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
                Ok(String::from_utf8_lossy(bytes).into_owned())
            }
        }
        serde_json::Deserializer::from_str(self.0).deserialize_bytes(Bytes).ok()
    }

    /// Its members, or none if it is not an object.
    pub fn object(self) -> Object<'a> {
        self.decode().unwrap_or_default()
    }

    /// Its items, or none if it is not an array.
    pub fn items(self) -> Vec<Json<'a>> {
        self.decode().unwrap_or_default()
    }
}

impl<'de> Deserialize<'de> for Json<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Json(raw.get()))
    }
}

/// An object's keys and values, in order.
#[derive(Default)]
pub struct Object<'a>(Vec<(Json<'a>, Json<'a>)>);

impl<'a> Object<'a> {
    /// The value at `key`, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<Json<'a>> {
        let (_, value) = self.0.iter().rfind(|(name, _)| is_key(*name, key))?;
        Some(*value).filter(|value| value.0 != "null")
    }

    pub fn decode<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        self.get(key)?.decode()
    }

    pub fn string(&self, key: &str) -> Option<String> {
        self.decode(key)
    }

    pub fn object(&self, key: &str) -> Object<'a> {
        self.decode(key).unwrap_or_default()
    }

    pub fn items(&self, key: &str) -> Vec<Json<'a>> {
        self.decode(key).unwrap_or_default()
    }

    pub fn members(&self) -> impl Iterator<Item = (Json<'a>, Json<'a>)> + use<'a> {
        self.0.clone().into_iter()
    }

    /// The value of an object that has exactly one member.
    pub fn only_value(&self) -> Option<Json<'a>> {
        (self.0.len() == 1).then(|| self.0[0].1)
    }
}

fn is_key(name: Json, key: &str) -> bool {
    match name.decode::<&str>() {
        Some(plain) => plain == key,
        None => name.decode::<String>().is_some_and(|unescaped| unescaped == key),
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object::default())
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("any string serialises")
}

/// Changes to the values parsed from one buffer. No two changes may overlap.
pub struct Edits<'a> {
    source: &'a [u8],
    changes: Vec<(Range<usize>, String)>,
    /// Where each value starts that has been replaced, removed or kept.
    settled: HashSet<usize>,
}

impl<'a> Edits<'a> {
    pub fn new(source: &'a [u8]) -> Edits<'a> {
        Edits { source, changes: Vec::new(), settled: HashSet::new() }
    }

    pub fn replace(&mut self, value: Json, with: String) {
        self.keep(value);
        self.changes.push((self.span(value), with));
    }

    /// Notes that `value` needs no further change.
    pub fn keep(&mut self, value: Json) {
        self.settled.insert(self.span(value).start);
    }

    pub fn is_settled(&self, value: Json) -> bool {
        self.settled.contains(&self.span(value).start)
    }

    /// Replaces both the name and the value of the last member called `key`.
    pub fn replace_member(&mut self, object: &Object, key: &str, with: String) {
        if let Some(&(name, value)) = object.0.iter().rfind(|(name, _)| is_key(*name, key)) {
            self.keep(value);
            self.changes.push((self.span(name).start..self.span(value).end, with));
        }
    }

    pub fn append_item(&mut self, array: Json, item: &str) {
        let bracket = self.span(array).end - 1;
        let comma = if array.items().is_empty() { "" } else { "," };
        self.changes.push((bracket..bracket, format!("{comma}{item}")));
    }

    pub fn remove_member(&mut self, object: &Object, key: &str) {
        let spans: Vec<_> = object.0.iter().map(|&(name, value)| self.span(name).start..self.span(value).end).collect();
        object.members().filter(|(name, _)| is_key(*name, key)).for_each(|(_, value)| self.keep(value));
        self.remove(&spans, |index| is_key(object.0[index].0, key));
    }

    /// Removes the items of one array whose index is `unwanted`.
    pub fn remove_items(&mut self, items: &[Json], unwanted: impl FnMut(usize) -> bool) {
        let spans: Vec<_> = items.iter().map(|&item| self.span(item)).collect();
        self.remove(&spans, unwanted);
    }

    /// The edited text, or `None` if nothing changed.
    pub fn apply(mut self) -> Option<Vec<u8>> {
        if self.changes.is_empty() {
            return None;
        }
        self.changes.sort_by_key(|(range, _)| range.start);
        let (mut edited, mut copied) = (Vec::new(), 0);
        for (range, text) in &self.changes {
            edited.extend_from_slice(&self.source[copied..range.start]);
            edited.extend_from_slice(text.as_bytes());
            copied = range.end;
        }
        edited.extend_from_slice(&self.source[copied..]);
        Some(edited)
    }

    /// Each part goes with the comma before it, or with the one after it if no kept part precedes it.
    fn remove(&mut self, parts: &[Range<usize>], mut unwanted: impl FnMut(usize) -> bool) {
        let mut after_kept = false;
        for (index, part) in parts.iter().enumerate() {
            if !unwanted(index) {
                after_kept = true;
            } else if after_kept {
                self.changes.push((parts[index - 1].end..part.end, String::new()));
            } else {
                let end = parts.get(index + 1).map_or(part.end, |next| next.start);
                self.changes.push((part.start..end, String::new()));
            }
        }
    }

    fn span(&self, value: Json) -> Range<usize> {
        let start = value.0.as_ptr().addr() - self.source.as_ptr().addr();
        start..start + value.0.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(source: &str, change: impl FnOnce(Json, &mut Edits)) -> String {
        let mut edits = Edits::new(source.as_bytes());
        change(Json::parse(source.as_bytes()).unwrap(), &mut edits);
        edits.apply().map_or(source.into(), |edited| String::from_utf8(edited).unwrap())
    }

    #[test]
    fn removing_a_member_leaves_the_rest_as_it_was() {
        let without_x = |source| edit(source, |json, edits| edits.remove_member(&json.object(), "x"));
        assert_eq!(without_x(r#" {"x": 1, "a" : 1.50}"#), r#" {"a" : 1.50}"#);
        assert_eq!(without_x(r#"{"a":"\u00e9" , "x":{"x":2}, "b":1e999}"#), r#"{"a":"\u00e9", "b":1e999}"#);
        assert_eq!(without_x(r#"{"a":[], "\u0078":null }"#), r#"{"a":[] }"#);
        assert_eq!(without_x(r#"{"x":1,"x":2}"#), "{}");
    }

    #[test]
    fn any_choice_of_items_can_be_removed() {
        for unwanted in 0..16 {
            let edited =
                edit("[0, 1 ,2,3]", |json, edits| edits.remove_items(&json.items(), |i| unwanted >> i & 1 == 1));
            let kept: Vec<u8> = (0..4).filter(|i| unwanted >> i & 1 == 0).collect();
            assert_eq!(serde_json::from_str::<Vec<u8>>(&edited).unwrap(), kept);
        }
    }

    #[test]
    fn an_item_is_appended_with_a_comma_only_after_another() {
        assert_eq!(edit("[ ]", |json, edits| edits.append_item(json, "1")), "[ 1]");
        assert_eq!(edit("[0]", |json, edits| edits.append_item(json, "1")), "[0,1]");
    }
}
