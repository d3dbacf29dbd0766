//! The YAML that Ansible prints for a result: maps, lists and scalars, with no aliases or tags.

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{Stop, next_mark};
use crate::parse::tree::value::{MAX_DEPTH, Value};

/// The map in the indented lines that `bytes` opens with, and its length. `last` says that nothing follows `bytes`.
pub fn indented_map(bytes: &[u8], last: bool) -> Result<(Value<'_>, usize), Stop> {
    let is_outside = |&at: &usize| bytes.get(at + 1).is_some_and(|byte| !byte.is_ascii_whitespace());
    let end = match memchr::memchr_iter(b'\n', bytes).find(is_outside) {
        Some(newline) => newline,
        None if last => bytes.len(),
        None => return Err(Stop::Short(bytes.len())),
    };
    let block = bytes[..end].trim_ascii_end();
    let map = next_mark(block, 0).and_then(|_| map(str::from_utf8(block).ok()?));
    map.map(|map| (map, block.len())).ok_or(Stop::Malformed(block.len()))
}

fn map(text: &str) -> Option<Value<'_>> {
    // A `#` that YAML would take for a comment, and drop, shows that a YAML writer did not write this.
    let mut end = 0;
    let marks: Vec<usize> = text.chars().enumerate().filter(|&(_, c)| c == '#').map(|(index, _)| index).collect();
    let mut events = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.ok()?;
        if matches!(event, Event::Scalar(..)) {
            if marks.get(marks.partition_point(|&mark| mark < end)).is_some_and(|&mark| mark < span.start.index()) {
                return None;
            }
            end = span.end.index();
        }
        events.push(event);
    }
    if marks.last().is_some_and(|&mark| mark >= end) {
        return None;
    }
    let mut events = events.into_iter().skip(2);
    let root = value(events.next()?, &mut events, 0)?;
    (matches!(root, Value::Object(_)) && events.count() == 2).then_some(root)
}

fn value<'a>(first: Event<'a>, events: &mut impl Iterator<Item = Event<'a>>, depth: usize) -> Option<Value<'a>> {
    match first {
        Event::Scalar(text, ScalarStyle::Plain, 0, None) => Some(Value::bare(text)),
        Event::Scalar(text, _, 0, None) => Some(Value::String(text)),
        Event::SequenceStart(0, None) if depth < MAX_DEPTH => {
            let mut items = Vec::new();
            loop {
                match events.next()? {
                    Event::SequenceEnd => break Some(Value::List(items)),
                    event => items.push(value(event, events, depth + 1)?),
                }
            }
        }
        Event::MappingStart(0, None) if depth < MAX_DEPTH => {
            let mut members = Vec::new();
            loop {
                match events.next()? {
                    Event::MappingEnd => break Some(Value::Object(members)),
                    Event::Scalar(key, _, 0, None) => members.push((key, value(events.next()?, events, depth + 1)?)),
                    _ => break None,
                }
            }
        }
        _ => None,
    }
}
