//! Python data as `print` and `pprint` show it: `[{'port': 'Gi0/1', 'up': True, 'vlan': None}]`.
//!
//! As in `json.dumps`, a tuple is a list, and a key that is a number is a string.

use super::nested::{self, After, Flaw, Tokens};
use super::{End, Members, Open, Stop, next_mark};
use crate::model::Type;
use crate::parse::tree::value::is_number;

/// Python's words for values, and JSON's.
pub const WORDS: [(&str, &str); 6] = [
    ("None", "null"),
    ("True", "true"),
    ("False", "false"),
    ("nan", "NaN"),
    ("inf", "Infinity"),
    ("-inf", "-Infinity"),
];

pub fn read(bytes: &[u8], open: &Open, members: &mut Members) -> Result<End, Stop> {
    nested::read(&mut Python { bytes, at: 0, string: Vec::new() }, bytes, open, members)
}

struct Python<'a> {
    bytes: &'a [u8],
    at: usize,
    /// The last string, without its escapes.
    string: Vec<u8>,
}

impl Python<'_> {
    /// Skips white space, and returns the byte after it.
    fn peek(&mut self) -> Result<u8, Flaw> {
        self.at = next_mark(self.bytes, self.at).ok_or(Flaw::Short)?;
        Ok(self.bytes[self.at])
    }

    fn take(&mut self, count: usize) -> Result<&[u8], Flaw> {
        self.at += count;
        self.bytes.get(self.at - count..self.at).ok_or(Flaw::Short)
    }

    /// Appends the string whose opening quote comes next.
    fn add_string(&mut self) -> Result<(), Flaw> {
        let quote = self.take(1)?[0];
        loop {
            let rest = &self.bytes[self.at..];
            let length = memchr::memchr3(quote, b'\\', b'\n', rest).ok_or(Flaw::Short)?;
            self.string.extend_from_slice(str::from_utf8(&rest[..length]).or(Err(Flaw::Malformed))?.as_bytes());
            self.at += length + 1;
            match rest[length] {
                b'\\' => self.add_escape()?,
                b'\n' => return Err(Flaw::Malformed),
                _ => return Ok(()),
            }
        }
    }

    fn add_escape(&mut self) -> Result<(), Flaw> {
        let character = match self.take(1)?[0] {
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'x' => self.code_point(2)?,
            b'u' => self.code_point(4)?,
            b'U' => self.code_point(8)?,
            itself @ (b'\\' | b'\'' | b'"') => char::from(itself),
            _ => return Err(Flaw::Malformed),
        };
        self.string.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        Ok(())
    }

    fn code_point(&mut self, digits: usize) -> Result<char, Flaw> {
        let add = |sum: u32, &digit: &u8| Some(sum << 4 | char::from(digit).to_digit(16)?);
        self.take(digits)?.iter().try_fold(0, add).and_then(char::from_u32).ok_or(Flaw::Malformed)
    }

    /// `pprint` breaks a long string into several, one on each line.
    fn string_goes_on(&self) -> bool {
        let is_quote = |&mark: &usize| matches!(self.bytes[mark], b'\'' | b'"');
        next_mark(self.bytes, self.at).filter(is_quote).is_some_and(|mark| self.bytes[self.at..mark].contains(&b'\n'))
    }
}

impl Tokens for Python<'_> {
    fn position(&self) -> usize {
        self.at
    }

    fn value(&mut self) -> Result<(Type, &[u8]), Flaw> {
        let is_root = self.at == 0;
        match self.peek()? {
            b'{' => return Ok((Type::Object, b"")),
            b'[' | b'(' => return Ok((Type::List, b"")),
            // Python 2 prints `u'Gi0/1'`.
            b'u' => self.at += 1,
            _ => {}
        }
        if matches!(self.peek()?, b'\'' | b'"') {
            self.string.clear();
            self.add_string()?;
            while !is_root && self.string_goes_on() {
                self.peek()?;
                self.add_string()?;
            }
            return Ok((Type::String, &self.string));
        }
        let is_past_word = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte);
        let word = self.take(self.bytes[self.at..].iter().position(is_past_word).ok_or(Flaw::Short)?)?;
        match WORDS.iter().find(|(python, _)| python.as_bytes() == word) {
            Some((_, "null")) => Ok((Type::Null, b"null")),
            Some((_, json)) => Ok((Type::Literal, json.as_bytes())),
            None if is_number(word) => Ok((Type::Literal, word)),
            None => Err(Flaw::Malformed),
        }
    }

    fn entry(&mut self, container: Type, after: After, key: &mut Vec<u8>) -> Result<bool, Flaw> {
        let is_parted = after != After::Entry || self.peek()? == b',';
        self.at += usize::from(is_parted && after != After::Cut);
        if matches!((container, self.peek()?), (Type::List, b']' | b')') | (Type::Object, b'}')) {
            self.at += 1;
            return if after == After::Cut { Err(Flaw::Malformed) } else { Ok(false) };
        }
        if !is_parted {
            return Err(Flaw::Malformed);
        }
        if container == Type::Object {
            let (Type::String | Type::Literal, text) = self.value()? else { return Err(Flaw::Malformed) };
            key.extend_from_slice(text);
            if self.peek()? != b':' {
                return Err(Flaw::Malformed);
            }
            self.at += 1;
        }
        Ok(true)
    }
}
