//! A tree as nested `key: value` lines and tables. The notation folds what repeats among them.

use bstr::ByteSlice;

use super::node::{Down, MAX_INLINE_BYTES, MAX_SHORT_ITEM_BYTES, Node, inline_bytes};
use super::note::Opening;
use super::scalar::{Spelling, is_plain, quote};
use super::table::{Table, place_of_name};
use super::{EXACT_MARKER, fields, path, wrapper};
use crate::model::{Document, Form, Kind, Line, Role, Type};
use crate::parse::tree::Ends;
use crate::text::squeeze::sits_tight;
use crate::text::{hash, mix};

/// Deeper indentation within a string goes in quotes.
const MAX_INDENT: usize = 200;
/// With fewer rows, or entries in one wrapper, a part of a block is written like its neighbours.
const MIN_RUN: usize = 3;
/// Within like records, a map this short, such as `ipv4` and `ipv6`, stays lines, since a template holds no table.
const MAX_ROWS_IN_RECORD: usize = 6;
/// How many entries on each side of a member are looked at for its like.
const NEAR_ENTRIES: usize = 4;
/// The keys of only children are joined up to this length, which leaves the line room for a value.
const MAX_PATH_BYTES: usize = 120;
/// A long list of short values takes lines of about this length.
const LIST_LINE_BYTES: usize = 100;

/// A list's item, or an object's member.
#[derive(Clone, Copy)]
pub struct Entry<'d> {
    pub key: Option<&'d [u8]>,
    pub value: Node<'d>,
}

/// Appends to the first document the device output under a member of the second, so many steps deep.
pub type PushOutput<'p> = &'p mut dyn FnMut(&mut Document, &Document, usize, u16);

/// Appends to `out` the opening note and the lines of the tree at `root` in `source`. Returns that note.
pub fn write(form: Form, source: &Document, root: usize, out: &mut Document, push_output: PushOutput) -> Opening {
    let ends = Ends::of(source, root);
    let mut root = Node { document: source, at: root };
    let unwrapped = if form == Form::Xml { None } else { wrapper::take_off(root) };
    if let Some((_, document)) = &unwrapped {
        root = Node { document, at: 0 };
    }
    let spelling = if form == Form::Xml { Spelling::ALL_STRINGS } else { Spelling::of(root) };
    let opening = Opening { form, spelling, ends, wrapper: unwrapped.as_ref().map(|(key, _)| key.clone()) };
    if ends.resumed > 0 {
        // The part before may have passed through, and ended within a line.
        out.push_text(Kind::Exact, 0, b"");
    }
    out.push_text(Kind::Note, 0, opening.to_string().as_bytes());

    let mut writer = Writer { out, form, spelling, push_output, line: Vec::new(), in_like_record: false };
    match root.kind() {
        Type::String => writer.exact_lines(root, 0),
        _ if writer.leaf(root, 0) => {}
        _ => writer.block(&entries(root), 0),
    }
    opening
}

struct Writer<'w> {
    out: &'w mut Document,
    form: Form,
    spelling: Spelling,
    push_output: PushOutput<'w>,
    /// The line that is being spelt.
    line: Vec<u8>,
    /// It is within one of several like records, which may become rows under a template.
    in_like_record: bool,
}

impl Writer<'_> {
    /// Ends the line. Its shape is like no other's, so that it starts no row under a template.
    #[inline]
    fn push(&mut self, depth: u16) -> &mut Line {
        let shape = self.out.lines.len() as u32;
        let line = self.out.push_text(Kind::Text, depth, &self.line);
        line.shape = shape;
        self.line.clear();
        line
    }

    fn block(&mut self, entries: &[Entry], depth: u16) {
        let mut at = 0;
        // Entries before this one are known to gain nothing from losing a wrapper.
        let mut unwrap_from = 0;
        while let rest @ [first, ..] = &entries[at..] {
            if first.key.is_some() && first.value.is_scalar() {
                self.entry(first, depth);
                at += 1;
                continue;
            }
            let is_worthwhile = |count| count >= MIN_RUN || (count == entries.len() && count > 1);
            let short_items = rest.iter().take_while(|entry| is_short_item(entry)).count();
            if short_items >= MIN_RUN {
                self.short_items(&rest[..short_items], depth);
                at += short_items;
                continue;
            }
            let wrapped = if at >= unwrap_from { shared_step(rest).map_or(0, |(_, count)| count) } else { 0 };
            if is_worthwhile(wrapped) {
                if let Some(inner) = self.unwrap(&rest[..wrapped]) {
                    self.collection(&inner, depth);
                    at += wrapped;
                    continue;
                }
                unwrap_from = at + wrapped;
            }
            let table = self.table(rest);
            let run = at..at + table.entries.max(1);
            at = run.end;
            let is_part_of_record = self.in_like_record && first.key.is_some() && table.entries <= MAX_ROWS_IN_RECORD;
            if is_worthwhile(table.entries) && !is_part_of_record && table.pays() {
                self.rows(&table, depth);
                continue;
            }
            for index in run {
                let first_line = self.out.lines.len();
                let (shape, was_in_like_record) = (record_shape(entries, index), self.in_like_record);
                self.in_like_record |= shape.is_some() && entries.len() >= MIN_RUN;
                self.entry(&entries[index], depth);
                self.in_like_record = was_in_like_record;
                if let Some(shape) = shape {
                    let line = &mut self.out.lines[first_line];
                    (line.shape, line.role) = (shape as u32 | 1 << 31, Role::Record);
                }
            }
        }
    }

    fn table<'d>(&self, entries: &[Entry<'d>]) -> Table<'d> {
        Table::opening(entries, self.keeps_order())
    }

    /// Whether the order of members is data. In JSON it is not.
    fn keeps_order(&self) -> bool {
        matches!(self.form, Form::Xml | Form::Python)
    }

    fn rows(&mut self, table: &Table, depth: u16) {
        table.push_header(self.spelling, depth, self.out);
        let mut cells = Vec::new();
        for row in &table.rows {
            table.push_row(row, self.spelling, depth, &mut cells, self.out);
            self.block(table.own_members(row), depth + 1);
        }
    }

    /// A record's members. In JSON, its name comes first and its own lists last, as in a device's text.
    fn record_members<'d>(&self, record: Node<'d>) -> Vec<Entry<'d>> {
        let mut members = entries(record);
        if self.keeps_order() || record.is_partial() {
            return members;
        }
        if record.holds_records() {
            members.sort_by_cached_key(|member| member.value.holds_records());
        }
        let key = |entry: &Entry<'d>| entry.key.filter(|_| entry.value.is_scalar() && entry.value.is_one_line());
        let is_item = record.key().is_empty();
        let name =
            place_of_name(members.iter().map(key)).or_else(|| members.iter().position(|entry| key(entry).is_some()));
        if let Some(name) = name.filter(|_| is_item) {
            members[..=name].rotate_right(1);
        }
        members
    }

    #[inline]
    fn entry(&mut self, entry: &Entry, depth: u16) {
        match entry.key {
            Some(key) => self.labelled(false, key, entry.value, depth),
            None => self.item(entry.value, depth),
        }
    }

    fn item(&mut self, value: Node, depth: u16) {
        let members = if value.kind() == Type::Object { self.record_members(value) } else { Vec::new() };
        let first = members.first().map(|first| first.value);
        let inner = first.map(|first| joined_keys(first.key(), first, &mut Vec::new()));
        match first.zip(inner) {
            // Under a bullet, the lines below are the item's other members, and so cannot be attributes.
            Some((only, inner)) if value.only_child().is_some() && inner.text_beside_attributes().is_none() => {
                self.labelled(true, only.key(), only, depth);
            }
            // The first member names the record.
            Some((first, inner)) if inner.is_one_line() => {
                self.labelled(true, first.key(), first, depth);
                self.block(&members[1..], depth + 1);
            }
            _ => {
                self.line.extend_from_slice(b"- ");
                let text = value.text();
                if value.kind() == Type::String
                    && value.is_one_line()
                    && (text.contains_str(": ") || text.ends_with(b":"))
                {
                    quote(text, &mut self.line);
                    self.push(depth);
                } else if !self.leaf(value, depth) {
                    self.line.pop();
                    self.push(depth);
                    self.block(&if members.is_empty() { entries(value) } else { members }, depth + 1);
                }
            }
        }
    }

    /// Writes a member, with the keys of only children joined to its own.
    fn labelled(&mut self, has_bullet: bool, key: &[u8], value: Node, depth: u16) {
        let element = joined_keys(key, value, &mut self.line);
        if has_bullet {
            self.line.splice(..0, *b"- ");
        }
        let text = element.text_beside_attributes();
        let (value, label) = (text.unwrap_or(element), self.line.len());
        if self.form == Form::Xml
            && !has_bullet
            && text.is_none()
            && value.kind() == Type::String
            && value.text().is_empty()
        {
            self.push(depth);
            return;
        }
        self.line.extend_from_slice(b": ");
        if value.is_one_line() {
            self.spelling.write(value, &mut self.line);
            // A space before a digit is a token of its own, but addresses need it to be read.
            let spelt = &self.line[label + 2..];
            let is_tight = || !spelt.contains(&b':') || sits_tight(&self.line[..=label], spelt);
            if !has_bullet && spelt[0].is_ascii_digit() && is_tight() {
                self.line.remove(label + 1);
            }
            self.push(depth);
            if text.is_some() {
                self.block(&entries(element)[1..], depth + 1);
            }
        } else if !self.leaf(value, depth) {
            self.line.truncate(label);
            let is_record = value.kind() == Type::Object && value.line().role == Role::Record;
            let entries = if is_record { self.record_members(value) } else { entries(value) };
            let inner = self.unwrap(&entries);
            self.collection(inner.as_ref().unwrap_or(&entries), depth);
        }
    }

    /// Moves the wrappers that all of `entries` have to the end of the line. Members keep theirs unless
    /// they then form a table, since a key would seem to belong after the wrapper.
    fn unwrap<'d>(&mut self, entries: &[Entry<'d>]) -> Option<Vec<Entry<'d>>> {
        let is_map = entries[0].key.is_some();
        let step_of_all = |entries: &[Entry<'d>]| shared_step(entries).filter(|(_, count)| *count == entries.len());
        step_of_all(entries).filter(|_| entries.len() >= if is_map { MIN_RUN } else { 2 })?;
        let (mut inner, label) = (entries.to_vec(), self.line.len());
        self.line.extend_from_slice(if label == 0 { b"*" } else { b".*" });
        while let Some((step, _)) = step_of_all(&inner).filter(|_| self.line.len() - label < MAX_PATH_BYTES / 2) {
            path::write_step(step, &mut self.line);
            for entry in &mut inner {
                entry.value = entry.value.only_child().unwrap_or(entry.value);
            }
        }
        if is_map && !Some(self.table(&inner)).is_some_and(|table| table.entries >= MIN_RUN && table.pays()) {
            self.line.truncate(label);
            return None;
        }
        Some(inner)
    }

    /// Ends the line, which has a label, and writes the entries of its value.
    fn collection(&mut self, entries: &[Entry], depth: u16) {
        let values = entries.iter().map(|entry| entry.value);
        self.line.push(b':');
        if entries[0].key.is_none() && inline_bytes(values.clone(), MAX_INLINE_BYTES).is_some() {
            self.line.push(b' ');
            self.spelling.write_list(values, &mut self.line);
            self.push(depth);
        } else {
            self.push(depth);
            self.block(entries, depth + 1);
        }
    }

    /// Writes items as `[a b c]`, on as many lines as they need.
    fn short_items(&mut self, mut items: &[Entry], depth: u16) {
        while !items.is_empty() {
            let mut bytes = 0;
            let fits = |item: &&Entry| {
                bytes += item.value.text().len() + 1;
                bytes <= LIST_LINE_BYTES
            };
            let (line, rest) = items.split_at(items.iter().take_while(fits).count());
            self.spelling.write_list(line.iter().map(|item| item.value), &mut self.line);
            self.push(depth);
            items = rest;
        }
    }

    /// Ends the line with `value`, and writes any lines of its text, unless it has entries of its own.
    fn leaf(&mut self, value: Node, depth: u16) -> bool {
        match value.kind() {
            _ if value.is_one_line() => {
                self.spelling.write(value, &mut self.line);
                self.push(depth);
            }
            Type::String => self.exact_lines(value, depth),
            Type::Output => {
                self.line.extend_from_slice(value.text());
                self.push(depth);
                (self.push_output)(self.out, value.document, value.at, depth + 1);
            }
            _ => return false,
        }
        true
    }

    fn exact_lines(&mut self, string: Node, depth: u16) {
        self.line.extend_from_slice(EXACT_MARKER.as_bytes());
        self.push(depth);
        for line in string.text().split_str("\n") {
            let indent = line.iter().take(MAX_INDENT).take_while(|&&byte| byte == b' ').count();
            let words = &line[indent..];
            let write =
                |out: &mut Vec<u8>| if is_plain(words) { out.extend_from_slice(words) } else { quote(words, out) };
            self.out.push_written(Kind::Exact, depth + 1 + indent as u16, write);
        }
    }
}

fn entries(value: Node) -> Vec<Entry> {
    let has_keys = value.kind() == Type::Object;
    value.children().map(|value| Entry { key: has_keys.then(|| value.key()), value }).collect()
}

/// Spells `key` and those of the only children below it in `path`, and returns the value at its end.
#[inline]
fn joined_keys<'d>(key: &[u8], mut value: Node<'d>, path: &mut Vec<u8>) -> Node<'d> {
    path::write_key(key, path);
    while let Some((step, child)) = value.down().filter(|_| path.len() < MAX_PATH_BYTES) {
        path::write_step(step, path);
        value = child;
    }
    value
}

/// The same for like entries, which the notation may write as rows under a template. Those are a list's objects,
/// and the members of a map: three or more near each other that open with the same key.
fn record_shape(entries: &[Entry], index: usize) -> Option<u64> {
    let Entry { key, value } = entries[index];
    match (key, value.kind()) {
        (None, Type::String) => fields::shape_of_string(value.text()),
        (None, Type::Object) => Some(hash(value.children().next().map(Node::key))),
        (None, _) => None,
        (Some(_), _) => {
            let own = inner_key(value)?;
            let near = &entries[index.saturating_sub(NEAR_ENTRIES)..entries.len().min(index + NEAR_ENTRIES + 1)];
            near.iter().filter(|entry| inner_key(entry.value) == Some(own)).nth(MIN_RUN - 1).map(|_| mix(1, hash(own)))
        }
    }
}

fn is_short_item(entry: &Entry) -> bool {
    let is_short = || entry.value.text().len() <= MAX_SHORT_ITEM_BYTES && entry.value.is_one_line();
    entry.key.is_none() && entry.value.is_scalar() && is_short()
}

/// The first key on the lines below a member's own.
fn inner_key<'d>(value: Node<'d>) -> Option<&'d [u8]> {
    let mut firsts = std::iter::successors(value.innermost().children().next(), |first| first.children().next());
    firsts.find(|first| !first.key().is_empty()).map(Node::key)
}

/// The wrapper that the first entry has, and how many entries in a row have it.
fn shared_step<'d>(entries: &[Entry<'d>]) -> Option<(Down<'d>, usize)> {
    // A table shows a map of lists, or of lone values, more plainly than a wrapper does.
    let step = |entry: &Entry<'d>| match entry.value.down()? {
        (step, child) if entry.key.is_some() && (step == Down::OnlyItem || child.is_scalar()) => None,
        (step, _) => Some(step),
    };
    let first = step(entries.first()?)?;
    Some((first, entries.iter().take_while(|entry| step(entry) == Some(first)).count()))
}
