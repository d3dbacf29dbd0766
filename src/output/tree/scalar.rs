//! Values that fit on a line or in a cell.
//!
//! A string is bare unless it could be taken for something else. Quotes are single, because a table
//! would double any double quote.

use std::borrow::Cow;
use std::fmt::Write;

use crate::parse::tree::MIRROR_MARKER;
use crate::parse::tree::value::{Value, is_literal};

/// Whether bare numbers and booleans stand for strings.
#[derive(Clone, Copy)]
pub struct Spelling {
    pub all_strings: bool,
}

impl Spelling {
    /// Appends a scalar, an empty object or a list of scalars.
    pub fn write(self, value: &Value, out: &mut String) {
        match value {
            Value::Null => out.push_str("null"),
            Value::Literal(text) => out.push_str(text),
            Value::String(text) if self.is_bare(text) => out.push_str(text),
            Value::String(text) => quote(text, out),
            Value::List(items) => self.write_list(items, out),
            Value::Object(_) => out.push_str("{}"),
            Value::Output(output) => out.push_str(output.marker),
        }
    }

    pub fn write_list<'v>(self, items: impl IntoIterator<Item = &'v Value<'v>>, out: &mut String) {
        out.push('[');
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                out.push(' ');
            }
            match item {
                Value::String(text) if text.contains(' ') => quote(text, out),
                _ => self.write(item, out),
            }
        }
        out.push(']');
    }

    fn is_bare(self, text: &str) -> bool {
        is_plain(text)
            && !text.starts_with(['[', '|'])
            && !matches!(text, "null" | "{}" | MIRROR_MARKER)
            && (self.all_strings || !is_literal(text))
    }

    pub fn read(self, text: &str) -> Option<Value<'_>> {
        let Some(list) = text.strip_prefix('[') else {
            return if text == "{}" { Some(Value::Object(Vec::new())) } else { self.read_scalar(text) };
        };
        let (mut rest, mut items) = (list.strip_suffix(']')?, Vec::new());
        while !rest.is_empty() {
            let length =
                if rest.starts_with('\'') { quoted_length(rest)? } else { rest.find(' ').unwrap_or(rest.len()) };
            items.push(self.read_scalar(&rest[..length])?);
            rest = rest[length..].trim_start_matches(' ');
        }
        Some(Value::List(items))
    }

    fn read_scalar(self, text: &str) -> Option<Value<'_>> {
        match Value::bare(text.into()) {
            Value::Literal(text) if self.all_strings => Some(Value::String(text)),
            Value::String(_) => unquote(text).map(Value::String),
            value => Some(value),
        }
    }
}

/// Whether `text` survives without quotes as a line or a cell of its own.
pub fn is_plain(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|c: char| c == '\'' || c.is_whitespace())
        && !text.ends_with(char::is_whitespace)
        && (text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(char::is_control))
}

pub fn quote(text: &str, out: &mut String) {
    out.push('\'');
    for character in text.chars() {
        match character {
            '\'' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if character.is_control() => _ = write!(out, "\\x{:02x}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out.push('\'');
}

/// The length of the quoted string that `text` opens with.
pub fn quoted_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'\'' => return Some(index + 1),
            b'\\' => _ = bytes.next(),
            _ => {}
        }
    }
    None
}

/// The string that `text` spells, whether it is quoted or bare.
pub fn unquote(text: &str) -> Option<Cow<'_, str>> {
    let Some(quoted) = text.strip_prefix('\'') else { return Some(text.into()) };
    let (mut characters, mut plain) = (quoted.strip_suffix('\'')?.chars(), String::new());
    while let Some(character) = characters.next() {
        plain.push(match character {
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => char::from_u32(characters.next()?.to_digit(16)? * 16 + characters.next()?.to_digit(16)?)?,
                escaped => escaped,
            },
            _ => character,
        });
    }
    Some(plain.into())
}
