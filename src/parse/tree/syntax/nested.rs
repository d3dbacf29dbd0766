//! The nesting of lists and objects, which JSON and Python's literals share.

use super::{End, Members, Open, Stop, next_mark, weight};
use crate::model::Type;
use crate::parse::tree::value::MAX_DEPTH;

/// Why a token could not be read.
pub enum Flaw {
    Short,
    Malformed,
}

/// What stands before a container's next entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum After {
    /// Its opening bracket.
    Opening,
    /// A comma.
    Entry,
    /// Nothing, since an earlier part took the comma.
    Cut,
}

pub trait Tokens {
    fn position(&self) -> usize;

    /// Reads a scalar, or finds that a container opens.
    fn value(&mut self) -> Result<(Type, &[u8]), Flaw>;

    /// Reads up to the value of `container`'s next entry, and appends any key to `key`. If there is no
    /// entry, reads the closing bracket and returns false.
    fn entry(&mut self, container: Type, after: After, key: &mut Vec<u8>) -> Result<bool, Flaw>;
}

/// Reads one value from `tokens`, or the rest of the containers that are `open`, until the part is full.
pub fn read(tokens: &mut impl Tokens, bytes: &[u8], open: &Open, members: &mut Members) -> Result<End, Stop> {
    let mut containers: Vec<(Type, Option<usize>)> = Vec::new();
    for (kind, key) in open {
        members.push(*kind, containers.len(), key, b"");
        containers.push((*kind, None));
    }
    let (mut after, mut key) = (After::Cut, Vec::new());
    // How many containers are open at Ansible's `stdout`. It stays in one part with the list that repeats it.
    let mut uncut_from = usize::MAX;
    loop {
        let sound = tokens.position();
        let stop = |flaw| match flaw {
            Flaw::Short => Stop::Short(sound),
            Flaw::Malformed => Stop::Malformed(sound),
        };
        let weight = weight(sound, members.document.lines.len());
        key.clear();
        if let Some(&(container, opened_at)) = containers.last() {
            if after == After::Entry
                && members.should_cut(weight, opened_at)
                && containers.len() < uncut_from
                && let Some(comma) = next_mark(bytes, sound).filter(|&mark| bytes[mark] == b',')
            {
                return Ok(End { length: comma + 1, open: containers.len() });
            }
            if !tokens.entry(container, after, &mut key).map_err(stop)? {
                containers.pop();
                if containers.is_empty() {
                    return Ok(End { length: tokens.position(), open: 0 });
                }
                if containers.len() < uncut_from {
                    uncut_from = usize::MAX;
                }
                after = After::Entry;
                continue;
            }
            if key == b"stdout" {
                uncut_from = uncut_from.min(containers.len());
            }
        }
        let (kind, text) = tokens.value().map_err(stop)?;
        members.push(kind, containers.len(), &key, text);
        after = match kind {
            Type::List | Type::Object if containers.len() == MAX_DEPTH => return Err(Stop::TooDeep),
            Type::List | Type::Object => {
                containers.push((kind, Some(weight)));
                After::Opening
            }
            _ if containers.is_empty() => return Ok(End { length: tokens.position(), open: 0 }),
            _ => After::Entry,
        };
    }
}
