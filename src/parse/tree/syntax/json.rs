//! JSON, with numbers kept as they are spelt.

use json_event_parser::{JsonEvent, LowLevelJsonParser};

use super::{Stop, next_mark};
use crate::parse::tree::value::{MAX_DEPTH, Value};

/// The first value and its length.
pub fn value(bytes: &[u8]) -> Result<(Value<'_>, usize), Stop> {
    let mut events = Events { parser: LowLevelJsonParser::new(), bytes, read: 0, sound: 0 };
    let first = events.next()?;
    Ok((events.value(first, 0)?, events.read))
}

/// Some of a list's items.
pub struct Items<'a> {
    pub items: Vec<Value<'a>>,
    /// The length up to and including the comma or bracket after the last item.
    pub length: usize,
    pub closed: bool,
}

/// Items from just inside a list, until it closes or they are `enough` bytes long.
pub fn items(bytes: &[u8], enough: usize) -> Result<Items<'_>, Stop> {
    let (mut items, mut length) = (Vec::new(), 0);
    loop {
        let (item, item_length) = value(&bytes[length..]).map_err(|stop| stop.after(length))?;
        items.push(item);
        let end = length + item_length;
        let mark = next_mark(bytes, end).ok_or(Stop::Short(end))?;
        length = mark + 1;
        match bytes[mark] {
            b']' => return Ok(Items { items, length, closed: true }),
            b',' if length >= enough => return Ok(Items { items, length, closed: false }),
            b',' => {}
            _ => return Err(Stop::Malformed(end)),
        }
    }
}

struct Events<'a> {
    parser: LowLevelJsonParser,
    bytes: &'a [u8],
    read: usize,
    /// The end of the last good event.
    sound: usize,
}

impl<'a> Events<'a> {
    fn next(&mut self) -> Result<JsonEvent<'a>, Stop> {
        self.sound = self.read;
        let result = self.parser.parse_next(&self.bytes[self.read..], false);
        self.read += result.consumed_bytes;
        match result.event {
            Some(Ok(event)) => Ok(event),
            // The parser would wait for the closing quote of a string that has run past its line.
            None if !self.bytes[self.read..].contains(&b'\n') => Err(Stop::Short(self.sound)),
            _ => Err(Stop::Malformed(self.sound)),
        }
    }

    fn value(&mut self, first: JsonEvent<'a>, depth: usize) -> Result<Value<'a>, Stop> {
        Ok(match first {
            JsonEvent::Null => Value::Null,
            JsonEvent::Boolean(truth) => Value::Literal(if truth { "true" } else { "false" }.into()),
            JsonEvent::Number(digits) => Value::Literal(digits),
            JsonEvent::String(text) => Value::String(text),
            _ if depth == MAX_DEPTH => return Err(Stop::TooDeep),
            JsonEvent::StartArray => {
                let mut items = Vec::new();
                loop {
                    match self.next()? {
                        JsonEvent::EndArray => break Value::List(items),
                        event => items.push(self.value(event, depth + 1)?),
                    }
                }
            }
            JsonEvent::StartObject => {
                let mut members = Vec::new();
                while let JsonEvent::ObjectKey(key) = self.next()? {
                    let event = self.next()?;
                    members.push((key, self.value(event, depth + 1)?));
                }
                members.shrink_to_fit();
                Value::Object(members)
            }
            _ => return Err(Stop::Malformed(self.sound)),
        })
    }
}
