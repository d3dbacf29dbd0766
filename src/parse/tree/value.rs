//! The tree that JSON, XML, YAML and TextFSM rows are all read into.

use std::borrow::Cow;

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::parse::Section;

/// The deepest nesting that is read.
pub const MAX_DEPTH: usize = 128;

/// The member that holds the text of an XML element with attributes.
pub const TEXT_KEY: &str = "#text";

pub type Member<'a> = (Cow<'a, str>, Value<'a>);

/// A JSON value whose numbers keep their spelling, and whose keys keep their order and may repeat.
pub enum Value<'a> {
    Null,
    /// A number, `true` or `false`.
    Literal(Cow<'a, str>),
    String(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Object(Vec<Member<'a>>),
    /// Device output that has been read as text.
    Output(Box<Output>),
}

/// What stands in place of a string, or a list of lines, that holds device output.
pub struct Output {
    pub marker: &'static str,
    pub sections: Vec<Section>,
}

impl<'a> Value<'a> {
    pub fn string(text: impl Into<Cow<'a, str>>) -> Value<'a> {
        Value::String(text.into())
    }

    /// The value that bare `text` spells.
    pub fn bare(text: Cow<'a, str>) -> Value<'a> {
        match &*text {
            "null" => Value::Null,
            word if is_literal(word) => Value::Literal(text),
            _ => Value::String(text),
        }
    }

    pub fn keyed(key: impl Into<Cow<'a, str>>, value: Value<'a>) -> Value<'a> {
        Value::Object(vec![(key.into(), value)])
    }

    pub fn output(marker: &'static str, sections: Vec<Section>) -> Value<'a> {
        Value::Output(Box::new(Output { marker, sections }))
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        self.members().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The members of an object, and none of anything else.
    pub fn members(&self) -> &[Member<'a>] {
        match self {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    /// The items of a list, and none of anything else.
    pub fn items(&self) -> &[Value<'a>] {
        match self {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Value<'a>> {
        self.items().iter().chain(self.members().iter().map(|(_, value)| value))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Value::Null | Value::Literal(_) | Value::String(_))
    }
}

/// Whether `text` is a JSON number, `true` or `false`.
pub fn is_literal(text: &str) -> bool {
    match text.as_bytes() {
        b"true" | b"false" | [b'0'..=b'9'] => true,
        [b'-' | b'0'..=b'9', .., b'0'..=b'9'] => is_number(text),
        _ => false,
    }
}

fn is_number(text: &str) -> bool {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, "0"));
    digits(whole)
        && (whole == "0" || !whole.starts_with('0'))
        && digits(fraction)
        && digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null => serializer.serialize_unit(),
            Value::Literal(text) => {
                serde_json::from_str::<&RawValue>(text).map_err(Error::custom)?.serialize(serializer)
            }
            Value::String(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items),
            Value::Object(members) => serializer.collect_map(members.iter().map(|(key, value)| (key, value))),
            Value::Output(output) => serializer.serialize_str(output.marker),
        }
    }
}
