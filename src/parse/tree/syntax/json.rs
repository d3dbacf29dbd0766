//! JSON, with numbers kept as they are spelt. `NaN` and `Infinity`, which Python writes, are numbers too.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::nested::{self, After, Flaw, Tokens};
use super::{End, Members, Open, Stop, next_mark};
use crate::model::Type;

pub fn read(bytes: &[u8], open: &Open, members: &mut Members) -> Result<End, Stop> {
    nested::read(&mut Json::from(bytes, 0), bytes, open, members)
}

struct Json<'a> {
    parser: Jiter<'a>,
    bytes: &'a [u8],
    /// Where in `bytes` the parser started.
    start: usize,
}

impl<'a> Json<'a> {
    fn from(bytes: &'a [u8], start: usize) -> Json<'a> {
        Json { parser: Jiter::new(&bytes[start..]).with_allow_inf_nan(), bytes, start }
    }

    /// Reads a key that has no comma or brace before it, for which the parser has no call.
    fn lone_key(&mut self, key: &mut Vec<u8>) -> Result<(), Flaw> {
        key.extend_from_slice(self.parser.next_str()?.as_bytes());
        let colon = next_mark(self.bytes, self.position()).ok_or(Flaw::Short)?;
        *self = Json::from(self.bytes, colon + 1);
        if self.bytes[colon] == b':' { Ok(()) } else { Err(Flaw::Malformed) }
    }
}

impl Tokens for Json<'_> {
    #[inline]
    fn position(&self) -> usize {
        self.start + self.parser.current_index()
    }

    #[inline]
    fn value(&mut self) -> Result<(Type, &[u8]), Flaw> {
        let parser = &mut self.parser;
        Ok(match parser.peek()? {
            Peek::String => (Type::String, parser.known_str()?.as_bytes()),
            Peek::Object => (Type::Object, b""),
            Peek::Array => (Type::List, b""),
            Peek::Null => parser.known_null().map(|()| (Type::Null, &b"null"[..]))?,
            truth @ (Peek::True | Peek::False) => {
                (Type::Literal, if parser.known_bool(truth)? { &b"true"[..] } else { b"false" })
            }
            number => (Type::Literal, parser.known_number_bytes(number)?),
        })
    }

    #[inline]
    fn entry(&mut self, container: Type, after: After, key: &mut Vec<u8>) -> Result<bool, Flaw> {
        let found = match (container, after) {
            (Type::List, After::Opening) => return Ok(self.parser.known_array()?.is_some()),
            (Type::List, After::Entry) => return Ok(self.parser.array_step()?.is_some()),
            (Type::List, After::Cut) => return Ok(true),
            (_, After::Cut) => return self.lone_key(key).map(|()| true),
            (_, After::Opening) => self.parser.known_object()?,
            (_, After::Entry) => self.parser.next_key()?,
        };
        key.extend_from_slice(found.unwrap_or_default().as_bytes());
        Ok(found.is_some())
    }
}

impl From<JiterError> for Flaw {
    fn from(error: JiterError) -> Flaw {
        use JsonErrorType::{EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString, EofWhileParsingValue};
        match error.error_type {
            JiterErrorType::JsonError(
                EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue,
            ) => Flaw::Short,
            _ => Flaw::Malformed,
        }
    }
}
