//! The words and values of a line, and the phrases that they form.

use std::cell::LazyCell;
use std::ops::Range;

use wide::u8x16;

use crate::text::Span;
use crate::text::scan::{Runs, any, between, digits, first, one_of, packed};

/// A word or a value, without the punctuation around it.
#[derive(Clone, Copy, Debug)]
pub struct Atom {
    pub span: Span,
    pub hash: u32,
    /// It has a digit, and is no label such as `ipv4-address`; or it is a template's blank.
    pub is_value: bool,
}

impl Atom {
    #[inline(always)]
    fn new(text: &[u8], range: Range<usize>) -> Atom {
        let bytes = &text[range.clone()];
        let add = |(hash, has_digit): (u64, bool), chunk: &[u8]| {
            let chunk = packed(chunk);
            let hash = mix(mix(hash, chunk as u64), (chunk >> 64) as u64);
            (hash, has_digit | digits(u8x16::from_array(chunk.to_le_bytes())).any())
        };
        let (hash, has_digit) =
            if bytes.len() <= 16 { add((0, false), bytes) } else { bytes.chunks(16).fold((0, false), add) };
        let is_word = || matches!(bytes, [b'i' | b'I', b'p' | b'P', b'v', b'4' | b'6', b'-', ..]);
        Atom { span: Span::new(range), hash: (hash >> 32) as u32, is_value: has_digit && !is_word() || bytes == b"_" }
    }

    /// The same for all values.
    pub fn shape(self) -> u64 {
        if self.is_value { 1 } else { u64::from(self.hash) }
    }
}

pub fn mix(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(23) ^ more).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The same for atoms that differ only in their values.
pub fn shape(atoms: &[Atom]) -> u64 {
    atoms.iter().fold(0, |hash, atom| mix(hash, atom.shape()))
}

/// Appends the atoms of `text`. What stands in quotes is one.
pub fn split(text: &[u8], atoms: &mut Vec<Atom>) {
    if !any(text, one_of(b"\"")) {
        return split_unquoted(text, 0, atoms);
    }
    let (mut quotes, mut start) = (memchr::memchr_iter(b'"', text), 0);
    while let (Some(open), Some(close)) = (quotes.next(), quotes.next()) {
        split_unquoted(&text[..open], start, atoms);
        atoms.push(Atom { is_value: text.get(close + 1) != Some(&b':'), ..Atom::new(text, open + 1..close) });
        start = close + 1;
    }
    split_unquoted(text, start, atoms);
}

fn split_unquoted(text: &[u8], from: usize, atoms: &mut Vec<Atom>) {
    let is_separator = |bytes| one_of(b" \",[]|")(bytes) | between(bytes, b'(', b')') | between(bytes, b';', b'>');
    let colon_from = |start: usize| first(&text[start..], one_of(b":")).map(|colon| start + colon);
    let mut next_colon = colon_from(from);
    for run in Runs::new(&text[from..], is_separator) {
        let (mut start, mut end) = (from + run.start as usize, from + run.end as usize);
        let colon = next_colon.filter(|&colon| colon < end);
        if colon.is_some() {
            next_colon = colon_from(end);
        }
        if let Some(colon) =
            colon.filter(|&colon| is_label(&text[..colon]) || colon + 1 == end || text[start..].starts_with(b"0x"))
        {
            atoms.extend((colon > start).then(|| Atom::new(text, start..colon)));
            start = colon + 1;
        } else if colon.is_some() && text[end - 1] == b':' && text[end - 2] != b':' {
            end -= 1;
        }
        atoms.extend((start < end).then(|| Atom::new(text, start..end)));
    }
}

/// Whether a colon right after `text` cannot be read as part of a name or an address.
pub fn is_label(text: &[u8]) -> bool {
    let mut word = text.iter().rev().take_while(|&&byte| byte != b' ').take(64);
    text.last().is_some_and(|&byte| byte.is_ascii_alphabetic() || b")]*#".contains(&byte))
        && word.clone().all(|&byte| byte != b':')
        && word.any(|byte| !byte.is_ascii_hexdigit())
}

/// Whether `value` follows the colon that ends `before` with no space. A space before a digit is a
/// token of its own, while before a letter it is free.
#[inline]
pub fn sits_tight(before: &[u8], value: &[u8]) -> bool {
    let Some(label) = before.strip_suffix(b":") else { return false };
    // In a list, `- vlan:5` would be one string.
    let opens_item = || label.starts_with(b"- ") && !any(label, one_of(b":,"));
    let colons = || value.iter().take_while(|&&byte| byte != b' ').filter(|&&byte| byte == b':').count();
    value.first().is_some_and(u8::is_ascii_digit)
        && is_label(label)
        && !opens_item()
        && colons() <= 2 * usize::from(value.get(2) == Some(&b':'))
}

/// A label with its value: the least that a record restates.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub span: Span,
    /// Indexes into the line's atoms.
    pub atoms: Span,
}

/// Appends the phrases of `text`. There is always at least one.
pub fn phrases(text: &[u8], atoms: &[Atom], phrases: &mut Vec<Phrase>) {
    let before = |index: usize| &text[atoms[index - 1].span.end as usize..atoms[index].span.start as usize];
    let is_assignment = |between: &[u8]| between.iter().any(|byte| matches!(byte, b':' | b'='));
    let last_colon = LazyCell::new(|| (1..atoms.len()).rev().find(|&index| is_assignment(before(index))).unwrap_or(0));
    let (mut start, mut first_atom, mut has_label) = (0, 0, false);
    for index in 1..atoms.len() {
        let between = before(index);
        if between == b" " && !has_label {
            continue;
        }
        let pause = between.windows(2).position(|pair| matches!(pair, b", " | b"; " | b"  "));
        let is_lone = || index + 1 == atoms.len() || before(index + 1).starts_with(b",");
        let next_label = has_label
            && matches!(between, b" " | b"\" ")
            && !atoms[index].is_value
            && index + 1 < atoms.len()
            && (atoms[index - 1].is_value
                || index > 1 && is_assignment(before(index - 1)) && is_assignment(before(index + 1)))
            && index < *last_colon;
        // The items of `Flags: a, b, c` stay with their label.
        if let Some(pause) = pause.filter(|_| !(has_label && is_lone())).or(next_label.then(|| between.len() - 1)) {
            let end = atoms[index - 1].span.end as usize + pause;
            phrases.push(Phrase { span: Span::new(start..end), atoms: Span::new(first_atom..index) });
            start = end + 1 + between[pause + 1..].iter().take_while(|&&byte| byte == b' ').count();
            (first_atom, has_label) = (index, false);
        } else {
            has_label |= is_assignment(between);
        }
    }
    phrases.push(Phrase { span: Span::new(start..text.len()), atoms: Span::new(first_atom..atoms.len()) });
}

/// A line split into atoms and phrases, in buffers that can be reused.
#[derive(Default)]
pub struct Split {
    pub atoms: Vec<Atom>,
    pub phrases: Vec<Phrase>,
}

impl Split {
    pub fn read(&mut self, text: &[u8]) -> &Split {
        self.atoms.clear();
        self.phrases.clear();
        split(text, &mut self.atoms);
        phrases(text, &self.atoms, &mut self.phrases);
        self
    }
}
