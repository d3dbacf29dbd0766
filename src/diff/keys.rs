//! What tells a record from the others in its list, and what stays the same when a line changes.

use super::nature::{self, Nature};
use super::side::{Piece, Side, hash_words};
use super::vocabulary::Signs;
use crate::input::prompt;
use crate::model::{Kind, Role, Type, ValueKind};
use crate::parse::names::is_state_label;
use crate::spec::common::fields::NAME_LABELS;
use crate::text::class::{Class, is_address};
use crate::text::{has_digit, hash, mix, scan, shape};

/// The most values that are tried to tell records apart.
pub const MAX_KEYS: usize = 8;
/// How many of a record's lines are searched for them.
const MAX_KEY_LINES: usize = 48;

/// How surely a value names its record, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The spec's `key`.
    Declared,
    /// A row's name, or a value with the nth of the labels that name a record.
    Name(usize),
    /// An address, a port or the like.
    Identifier,
    /// Any other steady value. Two records that differ in it may still be one.
    Other,
}

#[derive(Clone, Debug)]
pub struct Key<'c> {
    pub label: &'c [u8],
    pub value: &'c [u8],
    pub rank: Rank,
    pub line: usize,
}

impl Key<'_> {
    pub fn hash(&self) -> u64 {
        mix(hash(self.label), hash_words(self.value))
    }
}

/// Reads keys and signatures, and reuses its buffers.
#[derive(Default)]
pub struct KeyReader<'c> {
    pieces: Vec<Piece<'c>>,
    keys: Vec<Key<'c>>,
}

impl<'c> KeyReader<'c> {
    /// The first `count` values that may name the record at `at`, best first.
    pub fn keys(&mut self, side: &Side<'c>, at: usize, count: usize) -> &[Key<'c>] {
        self.keys.clear();
        let is_tree = side.member(at).is_some();
        let (mut line, end) = (at, side.document.end(at).min(at + MAX_KEY_LINES));
        while line < end && (is_tree || self.keys.len() < count) {
            let is_inner_list = match side.member(line) {
                Some(Type::List) => side.document.children(line).nth(1).is_some(),
                Some(Type::Output) => true,
                Some(_) => false,
                None => line > at && matches!(side.line(line).role, Role::Record | Role::Table),
            };
            if !is_inner_list {
                let first = self.keys.len();
                self.push_keys(side, line, line == at);
                self.keys[first..].sort_by_key(|key| key.rank);
            }
            line = if is_inner_list { side.document.end(line) } else { line + 1 };
        }
        if is_tree {
            self.keys.sort_by_key(|key| (key.rank == Rank::Other, side.line(key.line).depth, key.rank));
        }
        self.keys.truncate(count);
        &self.keys
    }

    fn push_keys(&mut self, side: &Side<'c>, at: usize, is_first_line: bool) {
        let (line, whole) = (side.line(at), Key { label: b"", value: side.text(at), rank: Rank::Identifier, line: at });
        if line.kind == Kind::Exact || line.kind == Kind::Text && line.shape == shape::EVENT {
            return self.keys.extend(nature::volatile_part(side, at).is_none().then_some(whole));
        }
        side.pieces(at, false, &mut self.pieces);
        if self.pieces.is_empty() && is_first_line && line.kind == Kind::Text {
            return self.keys.push(whole);
        }
        let name_column = side.name_column(at);
        for piece in self.pieces.iter().filter(|piece| !piece.text.is_empty()) {
            let rank = rank(side, at, piece, name_column == Some(piece.range.start));
            let is_state = piece.kind == Some(ValueKind::State) || is_state_label(piece.label);
            let is_unfit = rank == Rank::Other && (is_state || piece.kind == Some(ValueKind::FreeText));
            if !is_unfit && nature::of(side, at, piece, &self.pieces) == Nature::Steady {
                // The words before a name may be flags or a state, which change.
                let is_named_by_value = line.kind == Kind::Text && rank != Rank::Other && !is_plain(piece.text);
                let label = if is_named_by_value { b"" } else { piece.label };
                // So may those that share a cell with it, as in `*> 192.0.2.0/24`.
                let last_word = piece.text.rsplit(|&byte| byte == b' ').next().filter(|word| is_address(word));
                let value = last_word.filter(|_| line.kind == Kind::Row).unwrap_or(piece.text);
                self.keys.push(Key { label, value, rank, line: at });
            }
        }
    }

    /// A hash of line `at` without its padding, and without the values that change by themselves or equal `masked`.
    pub fn steady(&mut self, side: &Side<'c>, at: usize, masked: Option<&[u8]>) -> u64 {
        let (line, text) = (side.line(at), side.text(at));
        if let Some((range, _)) = nature::volatile_part(side, at) {
            return hash((&text[..range.start], &text[range.end..]));
        }
        if line.role == Role::Host {
            return hash(prompt::host_of(text).unwrap_or(text));
        }
        if line.kind == Kind::Exact || !line.has_cells() && side.is_config(at) {
            return hash(text);
        }
        if line.kind == Kind::Header {
            return side.document.cells(line).fold(0, |sum, name| mix(sum, hash_words(name)));
        }
        side.pieces(at, true, &mut self.pieces);
        self.pieces.iter().fold(hash(side.key(at)), |sum, piece| {
            let is_steady = nature::of(side, at, piece, &self.pieces) == Nature::Steady;
            match masked.and_then(|name| piece.text.strip_suffix(name)).filter(|rest| matches!(rest, [] | [.., b' '])) {
                _ if !is_steady => mix(sum, 0),
                Some(rest) => mix(sum, hash_words(rest)),
                None => mix(sum, piece.hash()),
            }
        })
    }
}

fn rank(side: &Side, at: usize, piece: &Piece, is_name_column: bool) -> Rank {
    let spec = side.spec(at);
    if spec.iter().flat_map(|spec| &spec.key).any(|key| key.as_bytes().eq_ignore_ascii_case(piece.label)) {
        return Rank::Declared;
    }
    let name_label = || NAME_LABELS.iter().position(|label| label.eq_ignore_ascii_case(piece.label));
    let is_identifier = match piece.kind {
        _ if is_name_column => return Rank::Name(0),
        _ if side.member(at).is_some() && NAME_LABELS.contains(piece.label) => {
            return Rank::Name(name_label().unwrap_or(0));
        }
        _ if side.line(at).has_cells() => {
            let is_a_word = piece.text[0].is_ascii_alphanumeric() && !piece.text.contains(&b' ');
            is_a_word && matches!(Class::of(piece.text), Class::Address | Class::Name)
        }
        kind => matches!(kind, Some(ValueKind::Name | ValueKind::Interface | ValueKind::Prefix | ValueKind::Address)),
    };
    let is_labelled = || NAME_LABELS.contains(piece.label) || side.signs(at, piece.label).has(Signs::IDENTIFIER);
    if is_identifier || is_labelled() { Rank::Identifier } else { Rank::Other }
}

/// Whether a value would say little without its label, as a number or an ordinary word would.
pub fn is_plain(value: &[u8]) -> bool {
    !value.contains(&b' ') && matches!(Class::of(value), Class::Number | Class::Plain | Class::Symbol)
}

/// A hash of the words of a line of a report that are not numbers or times. It is the same for a row and its text.
pub fn wording(side: &Side, at: usize) -> Option<u64> {
    match side.line(at).kind {
        Kind::Text | Kind::Row | Kind::Header if !side.is_config(at) => {
            let text = side.document.words(side.line(at));
            let is_fixed = |word: &&[u8]| !has_digit(word) || !word[0].is_ascii_digit() && !word.contains(&b':');
            Some(scan::words(&text).filter(is_fixed).fold(0, |sum, word| mix(sum, hash(word))))
        }
        _ => None,
    }
}

/// The same for lines that play one part, whatever their values.
pub fn part_played(side: &Side, at: usize) -> Option<u64> {
    let line = side.line(at);
    match line.kind {
        Kind::Member(Type::Object | Type::List | Type::Output) => Some(0),
        Kind::Row => Some(1),
        Kind::Header => Some(hash(side.document.cells(line).next())),
        Kind::Text if !side.is_config(at) => Some(hash(shape::shape(side.text(at)))),
        _ => None,
    }
}

/// A hash of the addresses on a line.
pub fn addresses(side: &Side, at: usize) -> u64 {
    let text = side.document.words(side.line(at));
    scan::words(&text).filter(|word| is_address(word)).fold(0, |sum, word| mix(sum, hash(word)))
}
