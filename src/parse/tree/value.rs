//! The tree that JSON, XML, YAML and TextFSM rows are all read into.

use std::borrow::Cow;

use crate::parse::Section;

/// The deepest nesting that is read.
pub const MAX_DEPTH: usize = 128;

/// The member that holds the text of an XML element with attributes.
pub const TEXT_KEY: &str = "#text";

pub const COMMENT_KEY: &str = "#comment";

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
            word if is_literal(word.as_bytes()) => Value::Literal(text),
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
#[inline]
pub fn is_literal(text: &[u8]) -> bool {
    matches!(text, b"true" | b"false") || is_number(text)
}

/// Whether `text` is one of the numbers that Python writes in JSON, though JSON has no such thing.
#[inline]
pub fn is_non_finite(text: &[u8]) -> bool {
    matches!(text, b"NaN" | b"Infinity" | b"-Infinity")
}

#[inline]
pub fn is_number(text: &[u8]) -> bool {
    /// What follows the digits that `text` opens with, if there are any.
    fn past_digits(text: &[u8]) -> Option<&[u8]> {
        let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &text[count..])
    }
    let after_whole = match text.strip_prefix(b"-").unwrap_or(text) {
        [b'0', rest @ ..] => Some(rest),
        unsigned => past_digits(unsigned),
    };
    let after_fraction = match after_whole {
        Some([b'.', fraction @ ..]) => past_digits(fraction),
        rest => rest,
    };
    let rest = match after_fraction {
        Some([b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..]) => past_digits(exponent),
        rest => rest,
    };
    rest.is_some_and(<[u8]>::is_empty)
}
