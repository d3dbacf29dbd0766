//! Dotted paths, which label lines and name columns: `vrfs.default.peers.'192.0.2.1'.paths[].med`.

use std::borrow::Cow;

use super::node::Down;
use super::scalar::{is_plain, quote, quoted_length, unquote};
use crate::parse::tree::value::Value;
use crate::text::scan::{any, one_of};

/// Ends the name of a column whose numbers and booleans are all strings.
pub const STRINGS_SUFFIX: &str = "(str)";

#[derive(Clone, PartialEq, Eq)]
pub enum Step<'a> {
    Key(Cow<'a, str>),
    /// `[]`: the only item of a list.
    Only,
    /// `*`: each of the items or members that follow.
    Each,
}

pub fn write_step(step: Down, path: &mut Vec<u8>) {
    match step {
        Down::Key(key) => write_key(key, path),
        Down::OnlyItem => path.extend_from_slice(b"[]"),
    }
}

/// Appends `key` to `path`. A dot before a digit never separates, so `Gi0/1.100` needs no quotes.
#[inline]
pub fn write_key(key: &[u8], path: &mut Vec<u8>) {
    let follows = !path.is_empty();
    if follows {
        path.push(b'.');
    }
    let needs_quotes = !is_plain(key)
        || matches!(key[0], b'-' | b'*' | b'{' | b'|')
        || follows && key[0].is_ascii_digit()
        || key.ends_with(STRINGS_SUFFIX.as_bytes())
        || key.ends_with(b"(key)")
        || any(key, one_of(b"[.:")) && bare_length(key) < key.len();
    if needs_quotes { quote(key, path) } else { path.extend_from_slice(key) }
}

/// The length of the unquoted key that `text` opens with.
fn bare_length(bytes: &[u8]) -> usize {
    let ends_key = |&index: &usize| match bytes[index] {
        b'[' => true,
        b'.' => !bytes.get(index + 1).is_some_and(u8::is_ascii_digit),
        b':' => matches!(bytes.get(index + 1), None | Some(b' ' | b'0'..=b'9')),
        _ => false,
    };
    (0..bytes.len()).find(ends_key).unwrap_or(bytes.len())
}

/// Where the keys are, with any quotes, in the path that `text` opens with.
pub fn key_ranges(text: &[u8]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next.take()?;
        let rest = &text[start..];
        let end = start + if rest.starts_with(b"'") { quoted_length(rest)? } else { bare_length(rest) };
        let steps = text[end..].chunks(2).take_while(|pair| *pair == b"[]").count();
        next = text[end + 2 * steps..].strip_prefix(b".").map(|after| text.len() - after.len());
        Some(start..end)
    })
}

/// The path that `text` opens with, and what follows it.
pub fn read(mut text: &str) -> Option<(Vec<Step<'_>>, &str)> {
    let mut steps = Vec::new();
    loop {
        if let Some(rest) = text.strip_prefix('*') {
            steps.push(Step::Each);
            text = rest;
        } else {
            let length =
                if text.starts_with('\'') { quoted_length(text.as_bytes())? } else { bare_length(text.as_bytes()) };
            steps.push(Step::Key(unquote(&text[..length]).filter(|_| length > 0)?));
            text = &text[length..];
        }
        while let Some(rest) = text.strip_prefix("[]") {
            steps.push(Step::Only);
            text = rest;
        }
        match text.strip_prefix('.') {
            Some(rest) => text = rest,
            None => return Some((steps, text)),
        }
    }
}

/// The value that has `inner` at the end of `steps`.
pub fn wrap<'a>(steps: &[Step<'a>], inner: Value<'a>) -> Option<Value<'a>> {
    let Some((step, rest)) = steps.split_first() else { return Some(inner) };
    Some(match (step, inner) {
        (Step::Key(key), inner) => Value::keyed(key.clone(), wrap(rest, inner)?),
        (Step::Only, inner) => Value::List(vec![wrap(rest, inner)?]),
        (Step::Each, Value::List(items)) => {
            Value::List(items.into_iter().map(|item| wrap(rest, item)).collect::<Option<_>>()?)
        }
        (Step::Each, Value::Object(members)) => {
            let wrapped = members.into_iter().map(|(key, value)| Some((key, wrap(rest, value)?)));
            Value::Object(wrapped.collect::<Option<_>>()?)
        }
        (Step::Each, _) => return None,
    })
}
