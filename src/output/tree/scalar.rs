//! Values that fit on a line or in a cell.
//!
//! A string is bare unless it could be taken for something else. Quotes are single, because a table
//! would double any double quote.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::node::Node;
use crate::model::{Kind, Type};
use crate::parse::tree::MIRROR_MARKER;
use crate::parse::tree::value::{Value, is_literal, is_non_finite};
use crate::text::scan::{any, between};

/// With fewer strings that look like numbers, their quotes cost less than a note that says so.
pub const MIN_LOOKALIKES: usize = 3;

/// What bare words stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// There are no numbers or booleans, so strings that look like them go unquoted.
    pub all_strings: bool,
    /// `NaN`, `Infinity` and `-Infinity` are numbers.
    pub non_finite: bool,
}

impl Spelling {
    pub const ALL_STRINGS: Spelling = Spelling { all_strings: true, non_finite: false };

    /// The one that suits the values under `root`.
    pub fn of(root: Node) -> Spelling {
        let (document, lines) = (root.document, &root.document.lines[root.at..root.at + root.size()]);
        let texts =
            |kind| lines.iter().filter(move |line| line.kind == Kind::Member(kind)).map(|line| document.cell(line, 1));
        let has_lookalikes = || texts(Type::String).filter(|text| is_literal(text)).nth(MIN_LOOKALIKES - 1).is_some();
        Spelling {
            all_strings: texts(Type::Literal).next().is_none() && has_lookalikes(),
            non_finite: texts(Type::Literal).any(is_non_finite),
        }
    }

    /// Appends a scalar, an empty object or a list of scalars.
    #[inline]
    pub fn write(self, value: Node, out: &mut Vec<u8>) {
        match value.kind() {
            Type::String if !self.is_bare(value.text()) => quote(value.text(), out),
            Type::List => self.write_list(value.children(), out),
            Type::Object => out.extend_from_slice(b"{}"),
            _ => out.extend_from_slice(value.text()),
        }
    }

    pub fn write_list<'d>(self, items: impl Iterator<Item = Node<'d>>, out: &mut Vec<u8>) {
        out.push(b'[');
        for (index, item) in items.enumerate() {
            if index > 0 {
                out.push(b' ');
            }
            match item.kind() {
                Type::String if item.text().contains(&b' ') => quote(item.text(), out),
                _ => self.write(item, out),
            }
        }
        out.push(b']');
    }

    #[inline]
    fn is_bare(self, text: &[u8]) -> bool {
        is_plain(text)
            && !matches!(text, [b'[' | b'|', ..] | b"null" | b"{}")
            && text != MIRROR_MARKER.as_bytes()
            && (self.all_strings || !is_literal(text))
            && !(self.non_finite && is_non_finite(text))
    }

    pub fn read(self, text: &str) -> Option<Value<'_>> {
        let Some(list) = text.strip_prefix('[') else {
            return if text == "{}" { Some(Value::Object(Vec::new())) } else { self.read_scalar(text) };
        };
        let (mut rest, mut items) = (list.strip_suffix(']')?, Vec::new());
        while !rest.is_empty() {
            let length = if rest.starts_with('\'') {
                quoted_length(rest.as_bytes())?
            } else {
                rest.find(' ').unwrap_or(rest.len())
            };
            items.push(self.read_scalar(&rest[..length])?);
            rest = rest[length..].trim_start_matches(' ');
        }
        Some(Value::List(items))
    }

    fn read_scalar(self, text: &str) -> Option<Value<'_>> {
        match Value::bare(text.into()) {
            Value::Literal(text) if self.all_strings => Some(Value::String(text)),
            Value::String(text) if self.non_finite && is_non_finite(text.as_bytes()) => Some(Value::Literal(text)),
            Value::String(_) => unquote(text).map(Value::String),
            value => Some(value),
        }
    }
}

/// Whether `text` survives without quotes as a line or a cell of its own.
#[inline]
pub fn is_plain(text: &[u8]) -> bool {
    if matches!(text, [] | [b'\'' | b' ', ..] | [.., b' ']) {
        return false;
    }
    let is_odd_at_end = |end: Option<char>| end.is_some_and(char::is_whitespace);
    !any(text, |bytes| !between(bytes, b' ', b'~'))
        || !(is_odd_at_end(text.chars().next())
            || is_odd_at_end(text.chars().next_back())
            || text.chars().any(char::is_control))
}

pub fn quote(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'\'');
    for (start, end, character) in text.char_indices() {
        match character {
            '\'' | '\\' => out.extend([b'\\', text[start]]),
            '\n' => out.extend_from_slice(b"\\n"),
            '\r' => out.extend_from_slice(b"\\r"),
            '\t' => out.extend_from_slice(b"\\t"),
            _ if character.is_control() => out.extend(format!("\\x{:02x}", u32::from(character)).bytes()),
            _ => out.extend_from_slice(&text[start..end]),
        }
    }
    out.push(b'\'');
}

/// The length of the quoted string that `text` opens with.
pub fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut bytes = text.iter().enumerate().skip(1);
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
