//! The inner layer: each document line as one line of text, with the keys that folding compares.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use hashbrown::hash_table::{Entry, HashTable};

use super::table;
use crate::document::{Document, Kind, Span};
use crate::notation::syntax::atoms::{self, Atom, mix};
use crate::notation::syntax::markers;

/// A longer table is never part of a record's template.
const SMALL_TABLE_ROWS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Text,
    /// Text that is only ever stated whole: escaped, or aligned with its neighbours.
    Rigid,
    /// The header of a small table that recurs. Its rows follow as items.
    Header,
    Row,
    /// A whole table.
    Table,
    /// A line that no record may hold.
    Barrier,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Equal for equal text.
    pub text: u32,
    /// Its line in the document.
    pub line: u32,
    pub depth: u16,
    pub role: Role,
    pub after_gap: bool,
    /// A table ends above it, so it needs a blank line.
    pub fenced: bool,
    /// Equal for lines that differ only in their values.
    pub shape: u64,
    /// Equal for lines with the same label or first word.
    pub label: u64,
    /// How far on, in items, the next line lies that is not nested under this one, that is less
    /// deep, that is a sibling of the same shape, and that is a sibling with the same label.
    pub past_children: u32,
    pub past_siblings: u32,
    pub to_same_shape: Option<u32>,
    pub to_same_label: Option<u32>,
    /// The document line of the first sibling with its label.
    pub label_debut: u32,
}

#[derive(Default)]
pub struct Text<'a> {
    pub bytes: Cow<'a, [u8]>,
    atoms: Span,
    shape: u64,
    label: u64,
    /// Equal for lines whose atoms pair up one to one between the same punctuation.
    pub layout: u64,
    /// A bit for each word, to judge roughly how many two lines share.
    pub words: u64,
    needs_escape: bool,
}

pub struct Items<'a> {
    pub list: Vec<Item>,
    texts: Vec<Text<'a>>,
    atoms: Vec<Atom>,
}

impl<'a> Items<'a> {
    pub fn of(document: &'a Document) -> Items<'a> {
        let count = document.lines.iter().filter(|line| line.kind != Kind::Row).count();
        let items = Items {
            list: Vec::with_capacity(count),
            texts: Vec::with_capacity(count),
            atoms: Vec::with_capacity(document.size() / 6),
        };
        let texts = document.lines.iter().filter(|line| line.kind == Kind::Text).count();
        let mut builder =
            Builder { items, ids: HashTable::with_capacity(texts), hasher: RandomState::default(), table_depth: None };
        let recurring = recurring_headers(document);
        let mut at = 0;
        while at < document.lines.len() {
            at += builder.push_line(document, at, recurring.binary_search(&at).is_ok());
        }
        link(&mut builder.items.list);
        builder.items
    }

    pub fn text(&self, id: u32) -> &Text<'a> {
        &self.texts[id as usize]
    }

    pub fn bytes(&self, item: &Item) -> &[u8] {
        &self.text(item.text).bytes
    }

    pub fn atoms(&self, id: u32) -> &[Atom] {
        &self.atoms[self.text(id).atoms.range()]
    }
}

struct Builder<'a> {
    items: Items<'a>,
    ids: HashTable<u32>,
    hasher: RandomState,
    /// The depth of the table that the last item ended.
    table_depth: Option<u16>,
}

impl<'a> Builder<'a> {
    /// Adds the line at `at`, or the table that it heads. Returns how many lines that took.
    fn push_line(&mut self, document: &'a Document, at: usize, recurs: bool) -> usize {
        let line = &document.lines[at];
        if line.in_table() {
            let end = document.table_end(at);
            if recurs {
                for (offset, text) in table::plain_lines(document, at).into_iter().enumerate() {
                    let text = self.intern(Cow::Owned(text));
                    self.push(
                        document,
                        at + offset,
                        line.depth,
                        if offset == 0 { Role::Header } else { Role::Row },
                        text,
                    );
                }
            } else {
                let text = self.intern(Cow::Borrowed(b""));
                self.push(document, at, line.depth, Role::Table, text);
            }
            self.table_depth = Some(line.depth);
            return end - at;
        }
        let bytes = document.text(line);
        let indent = bytes.iter().take(usize::from(u16::MAX - line.depth)).take_while(|&&byte| byte == b' ').count();
        let bytes = &bytes[indent..];
        let escaped = || Cow::Owned([&[markers::ESCAPE], bytes].concat());
        if line.kind != Kind::Text {
            let is_escaped = line.kind != Kind::Note && markers::needs_escape(bytes);
            let bytes = if is_escaped { escaped() } else { Cow::Borrowed(bytes) };
            // Nothing is compared with a barrier, so its words are never needed.
            self.items.texts.push(Text { bytes, ..Text::default() });
            self.push(document, at, line.depth + indent as u16, Role::Barrier, self.items.texts.len() as u32 - 1);
            return 1;
        }
        let mut text = self.intern(Cow::Borrowed(bytes));
        let is_escaped = self.items.text(text).needs_escape;
        if is_escaped {
            text = self.intern(escaped());
        }
        let role = match bytes {
            [] => Role::Barrier,
            _ if is_escaped || line.aligned => Role::Rigid,
            _ => Role::Text,
        };
        self.push(document, at, line.depth + indent as u16, role, text);
        1
    }

    fn push(&mut self, document: &Document, line: usize, depth: u16, role: Role, id: u32) {
        let text = self.items.text(id);
        let (shape, label) = match role {
            Role::Text | Role::Row => (text.shape, text.label),
            Role::Rigid | Role::Header => (u64::from(id), u64::from(id)),
            Role::Table | Role::Barrier => (line as u64, line as u64),
        };
        let place = mix(u64::from(depth), role as u64);
        self.items.list.push(Item {
            text: id,
            line: line as u32,
            depth,
            role,
            after_gap: document.lines[line].after_gap && role != Role::Row,
            fenced: self.table_depth.take() == Some(depth),
            shape: mix(mix(place, 1), shape),
            label: mix(mix(place, 2), label),
            past_children: 1,
            past_siblings: 1,
            to_same_shape: None,
            to_same_label: None,
            label_debut: line as u32,
        });
    }

    #[inline(always)]
    fn intern(&mut self, bytes: Cow<'a, [u8]>) -> u32 {
        let Items { texts, atoms: all_atoms, .. } = &mut self.items;
        let (hash, text) = (self.hasher.hash_one(&*bytes), |id: &u32| &*texts[*id as usize].bytes);
        let vacant = match self.ids.entry(hash, |id| *text(id) == *bytes, |id| self.hasher.hash_one(text(id))) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(vacant) => vacant,
        };
        let (id, first) = (texts.len() as u32, all_atoms.len());
        vacant.insert(id);
        atoms::split(&bytes, all_atoms);
        texts.push(describe(bytes, &all_atoms[first..], Span::new(first..all_atoms.len())));
        id
    }
}

#[inline(always)]
fn describe<'a>(bytes: Cow<'a, [u8]>, atoms: &[Atom], place: Span) -> Text<'a> {
    let (mut shape, mut layout, mut words, mut previous_end) = (0, 0, 0u64, 0);
    let (mut label, mut first_word, mut in_first_phrase) = (None, None, true);
    let punctuation = |layout, between: &[u8]| atoms::mix_punctuation(layout, atoms::without_label_space(between));
    for atom in atoms {
        layout = punctuation(layout, &bytes[previous_end..atom.span.start as usize]);
        previous_end = atom.span.end as usize;
        shape = mix(shape, atom.shape());
        if !atom.is_value {
            words |= 1 << (mix(0, atom.shape()) >> 58);
            first_word = first_word.or(Some(shape));
        }
        match bytes[previous_end..] {
            [b':', ..] | [b')', b':', ..] | [b'=', ..] | [b' ', b'=', ..] if in_first_phrase && words != 0 => {
                label = label.or(Some(shape))
            }
            [b',', ..] => in_first_phrase = false,
            _ => {}
        }
    }
    layout = punctuation(layout, &bytes[previous_end..]);
    let is_bare_name = atoms.len() == 1 && label.is_none();
    let label = if is_bare_name { 0 } else { label.or(first_word).unwrap_or(shape) };
    Text { needs_escape: markers::needs_escape(&bytes), bytes, atoms: place, shape, label, layout, words }
}

/// The lines, in order, that head a small table with the same columns as another.
fn recurring_headers(document: &Document) -> Vec<usize> {
    let headers = document.lines.iter().enumerate().filter(|(_, line)| line.kind == Kind::Header && !line.reminder);
    let small = headers.filter(|&(at, _)| (2..=SMALL_TABLE_ROWS + 1).contains(&(document.table_end(at) - at)));
    let mut by_names: HashMap<Vec<&[u8]>, Vec<usize>> = HashMap::new();
    small.for_each(|(at, header)| by_names.entry(document.cells(header).collect()).or_default().push(at));
    let mut recurring: Vec<usize> = by_names.into_values().filter(|tables| tables.len() > 1).flatten().collect();
    recurring.sort_unstable();
    recurring
}

/// Sets each item's distances to the items that bound and repeat it.
pub fn link(items: &mut [Item]) {
    let mut next_with: HashMap<u64, u32> = HashMap::with_capacity(items.len().min(1024));
    for at in (0..items.len()).rev() {
        let depth = items[at].depth;
        let mut next = at + 1;
        while items.get(next).is_some_and(|below| below.depth > depth) {
            next += items[next].past_siblings as usize;
        }
        let past_children = (next - at) as u32;
        let later_siblings =
            items.get(next).filter(|sibling| sibling.depth == depth).map_or(0, |sibling| sibling.past_siblings);
        let item = &mut items[at];
        (item.past_children, item.past_siblings) = (past_children, past_children + later_siblings);
        let mut distance = |key| {
            next_with
                .insert(key, at as u32)
                .map(|next| next - at as u32)
                .filter(|&it| it < past_children + later_siblings)
        };
        if item.role != Role::Barrier {
            (item.to_same_shape, item.to_same_label) = (distance(item.shape), distance(item.label));
        }
        item.label_debut = item.line;
    }
    for at in 0..items.len() {
        if let Some(distance) = items[at].to_same_label {
            items[at + distance as usize].label_debut = items[at].label_debut;
        }
    }
}
