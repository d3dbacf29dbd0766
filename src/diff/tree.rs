//! The members of JSON and XML, spelt for a report.

use super::changes::{Paired, Spot};
use super::pairing::{NEW, OLD};
use super::side::Side;
use crate::model::Type;

/// A list of so few plain values is compared and shown as one value.
const MAX_INLINE_ITEMS: usize = 16;

/// Whether two paired members are compared whole: each is a scalar, a short list of them, or empty.
pub fn is_one_value(sides: &[Side; 2], at: [usize; 2]) -> bool {
    let is_short = |side: usize| {
        let inner = at[side] + 1..sides[side].document.end(at[side]);
        match sides[side].member(at[side]) {
            Some(Type::List) => inner.len() <= MAX_INLINE_ITEMS && inner.clone().all(|it| sides[side].is_scalar(it)),
            Some(_) => inner.is_empty(),
            None => false,
        }
    };
    is_short(OLD) && is_short(NEW)
}

/// A scalar, in quotes if it is a string.
pub fn typed(side: &Side, at: usize) -> Vec<u8> {
    let text = side.document.cell(side.line(at), 1);
    if side.member(at) == Some(Type::String) { [b"\"", text, b"\""].concat() } else { text.to_vec() }
}

/// A member's value on one line: `{name: r1, tags: [a, b]}`.
pub fn inline(side: &Side, at: usize) -> Vec<u8> {
    let brackets = match side.member(at) {
        None => return side.document.words(side.line(at)).into_owned(),
        Some(Type::Object) => b"{}",
        Some(Type::List | Type::Output) => b"[]",
        Some(_) => {
            let text = side.document.cell(side.line(at), 1);
            let is_unclear = text.is_empty() || text.trim_ascii() != text || text.contains(&b',');
            return if is_unclear { typed(side, at) } else { text.to_vec() };
        }
    };
    let members = match side.member(at) {
        Some(Type::Output) => (at + 1..side.document.end(at)).map(|line| inline(side, line)).collect::<Vec<_>>(),
        _ => side.document.children(at).map(|member| with_key(side, member, &inline(side, member))).collect(),
    };
    [&brackets[..1], &bstr::join(", ", members), &brackets[1..]].concat()
}

pub fn with_key(side: &Side, at: usize, value: &[u8]) -> Vec<u8> {
    if side.key(at).is_empty() { value.to_vec() } else { [side.key(at), b": ", value].concat() }
}

/// The keys that lead from the member `from` down to the member `to`, such as `stats.rx.errors`.
pub fn path(paired: &Paired, from: Spot, to: Spot) -> Vec<u8> {
    let steps = paired.outwards(to).take_while(|&step| step != from);
    let mut keys: Vec<&[u8]> = steps.map(|step| paired.side(step).key(step.at)).filter(|key| !key.is_empty()).collect();
    keys.reverse();
    bstr::join(".", keys)
}
