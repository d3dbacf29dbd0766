//! Text within a JSON or Python string, or within XML, and the way back from a place in it to the source.
//!
//! A parser would not do: the source may be cut short or malformed, and edits need their offsets in it.

use bstr::ByteSlice;

use super::placeholder::Edit;

/// `&#x10FFFF;`
const MAX_ENTITY_BYTES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Escapes {
    Backslashes,
    Entities,
}

pub struct Unescaped {
    pub text: Vec<u8>,
    escapes: Escapes,
    /// The offsets in `text` and in the source just after each escape.
    resumes: Vec<(usize, usize)>,
}

impl Unescaped {
    pub fn new(source: &[u8], escapes: Escapes) -> Unescaped {
        let (mut text, mut resumes, mut at) = (Vec::with_capacity(source.len()), Vec::new(), 0);
        let mark = if escapes == Escapes::Backslashes { b'\\' } else { b'&' };
        while let Some(plain) = source[at..].find_byte(mark) {
            text.extend_from_slice(&source[at..at + plain]);
            at += plain;
            let escape = if escapes == Escapes::Backslashes { backslash(&source[at..]) } else { entity(&source[at..]) };
            let (character, length) = escape.unwrap_or((char::from(mark), 1));
            text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            at += length;
            resumes.push((text.len(), at));
        }
        text.extend_from_slice(&source[at..]);
        Unescaped { text, escapes, resumes }
    }

    /// An edit of `text` as an edit of the source, which starts at `offset`.
    pub fn in_source(&self, mut edit: Edit, offset: usize) -> Edit {
        edit.range = offset + self.source_offset(edit.range.start)..offset + self.source_offset(edit.range.end);
        escape(&mut edit, self.escapes);
        edit
    }

    fn source_offset(&self, at: usize) -> usize {
        match self.resumes[..self.resumes.partition_point(|&(resume, _)| resume <= at)].last() {
            Some((resume, source)) => source + (at - resume),
            None => at,
        }
    }
}

/// Spells what `edit` writes so that the string or the XML around it stays well formed.
pub fn escape(edit: &mut Edit, escapes: Escapes) {
    for part in [&mut edit.before, &mut edit.after] {
        let text = part.to_str_lossy();
        *part = match escapes {
            Escapes::Entities => quick_xml::escape::partial_escape(text).into_owned().into(),
            Escapes::Backslashes => {
                let quoted = serde_json::Value::from(text).to_string();
                quoted[1..quoted.len() - 1].into()
            }
        };
    }
}

/// The character that `source` starts by spelling, and the length of that spelling.
fn backslash(source: &[u8]) -> Option<(char, usize)> {
    let character = match *source.get(1)? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'b' => '\x08',
        b'u' => return Some((code(source.get(2..6)?, 16)?, 6)),
        b'x' => return Some((code(source.get(2..4)?, 16)?, 4)),
        byte @ (b'"' | b'\'' | b'\\' | b'/') => char::from(byte),
        _ => return None,
    };
    Some((character, 2))
}

fn entity(source: &[u8]) -> Option<(char, usize)> {
    let end = source[..source.len().min(MAX_ENTITY_BYTES)].find_byte(b';')?;
    let text = quick_xml::escape::unescape(source[..=end].to_str().ok()?).ok()?;
    Some((text.chars().next()?, end + 1))
}

fn code(digits: &[u8], radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits.to_str().ok()?, radix).ok()?)
}
