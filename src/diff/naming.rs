//! How a report names a record, what a line is under, and what changed in it.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::changes::{Paired, Spot};
use super::edits::Edit;
use super::keys::{self, KeyReader, MAX_KEYS, Rank};
use super::noise::Verdict;
use super::order::{self, Placing};
use super::pairing::NEW;
use super::side::Side;
use crate::model::{Kind, Role, Type, ValueKind};
use crate::text::class::{self, Class};
use crate::text::{has_digit, scan};

/// An item with no name is numbered only in a list of so few lines, since counting takes time.
const MAX_COUNTED_LINES: usize = 4096;
/// More unchanged words in a row would hide the edits of a long line.
const MAX_UNCHANGED_WORDS: usize = 20;

/// The line at which a list starts, and that of its title.
type TitledList = (usize, usize);

pub struct Namer<'p, 's, 'c> {
    paired: &'p Paired<'s, 'c>,
    reader: KeyReader<'c>,
    /// For each node whose children have been asked about, by its side and line, the lists among them.
    titles: HashMap<(usize, Option<usize>), Vec<TitledList>>,
}

impl<'p, 's, 'c> Namer<'p, 's, 'c> {
    pub fn new(paired: &'p Paired<'s, 'c>) -> Self {
        Namer { paired, reader: KeyReader::default(), titles: HashMap::default() }
    }

    /// The values that tell a record from the others: `Gi0/1`, or `Vlan 11 0000.5e00.5301`. It is empty if none does.
    pub fn name(&mut self, spot: Spot) -> Vec<u8> {
        let side = self.paired.side(spot);
        let is_item = side.key(spot.at).is_empty();
        if !is_item || side.member(spot.at).is_some() && side.line(spot.at).depth == 0 {
            return side.key(spot.at).to_vec();
        }
        let count = if spot.side == NEW { self.paired.pairs.key_counts[spot.at].into() } else { 1 };
        let is_alone =
            side.document.parent(spot.at).is_some_and(|parent| side.document.children(parent).nth(1).is_none());
        // In `"192.0.2.0/24": [{...}]`, the list's key is the name.
        if is_alone && side.document.parent(spot.at).is_some_and(|list| class::is_address(side.key(list))) {
            return Vec::new();
        }
        let keys = self.reader.keys(side, spot.at, count).iter().filter(|key| !is_alone || key.rank != Rank::Other);
        let words = keys.flat_map(|key| [if keys::is_plain(key.value) { key.label } else { b"" }, key.value]);
        let name = bstr::join(" ", words.flat_map(scan::words));
        match side.document.parent(spot.at).filter(|_| name.is_empty() && !is_alone && side.member(spot.at).is_some()) {
            Some(list) if side.document.end(list) - list <= MAX_COUNTED_LINES => {
                format!("#{}", 1 + side.document.children(list).take_while(|&item| item < spot.at).count()).into()
            }
            _ => name,
        }
    }

    /// The one value that best tells a record from like ones: an address if it has one, or else its first key.
    pub fn short_name(&mut self, spot: Spot) -> Option<&'c [u8]> {
        let side = self.paired.side(spot);
        if !side.key(spot.at).is_empty() {
            return Some(side.key(spot.at));
        }
        let keys = self.reader.keys(side, spot.at, MAX_KEYS.min(2));
        let first = keys.first().filter(|first| first.rank != Rank::Other)?;
        let address = keys.iter().find(|key| class::is_address(key.value)).filter(|_| keys::is_plain(first.value));
        Some(address.unwrap_or(first).value)
    }

    /// The member that a tree's scalar is reported under: the nearest record that has a name, or else the root.
    pub fn owner(&mut self, spot: Spot) -> Spot {
        let paired = self.paired;
        let members = paired.outwards(spot).skip(1).take_while(|&it| paired.side(it).member(it.at).is_some());
        let mut owner = spot;
        for member in members {
            owner = member;
            if self.is_named_member(member) {
                break;
            }
        }
        owner
    }

    pub fn is_named_member(&mut self, spot: Spot) -> bool {
        let side = self.paired.side(spot);
        let key = side.key(spot.at);
        if key.is_empty() {
            return side.member(spot.at) == Some(Type::Object) && !self.name(spot).is_empty();
        }
        // Within a port, `rx` and `tx` are alike as records are, but they read better as part of a path.
        let is_record = |at: usize| side.line(at).role == Role::Record && side.line(at).depth > 0;
        let is_outermost = || !side.document.ancestors(spot.at).any(is_record);
        class::is_address(key) || is_record(spot.at) && (has_digit(key) || is_outermost())
    }

    /// The title of the table or the run of records that `spot` is in, where its parent has several such lists.
    pub fn title(&mut self, spot: Spot) -> Option<Spot> {
        let side = self.paired.side(spot);
        if side.is_config(spot.at) || side.member(spot.at).is_some() || !is_in_list(side, spot.at) {
            return None;
        }
        let parent = side.document.parent(spot.at);
        let lists = self.titles.entry((spot.side, parent)).or_insert_with(|| titled_lists(side, parent));
        let (_, title) = lists[..lists.partition_point(|list| list.0 <= spot.at)].last().filter(|_| lists.len() > 1)?;
        self.paired
            .outwards(Spot { at: *title, ..spot })
            .next()
            .filter(|_| *title < spot.at && side.line(*title).role == Role::Line)
    }
}

fn is_in_list(side: &Side, at: usize) -> bool {
    side.line(at).role == Role::Table || order::placing(side, at) == Placing::Listed
}

/// Where each list among a node's children starts, and the nearest line above it whose words no sibling repeats.
/// A list with no such line has its own first line for a title.
fn titled_lists(side: &Side, parent: Option<usize>) -> Vec<TitledList> {
    let document = side.document;
    let nodes = document.nodes(parent.map_or(0..document.lines.len(), |parent| parent + 1..document.end(parent)));
    let mut counts: HashMap<&[u8], usize> = HashMap::default();
    for at in nodes.clone().filter(|&at| !is_in_list(side, at)) {
        *counts.entry(side.text(at)).or_default() += 1;
    }
    let (mut lists, mut title, mut follows_list) = (Vec::new(), None, false);
    for at in nodes {
        let is_listed = is_in_list(side, at);
        if is_listed && !follows_list {
            lists.push((at, title.take().unwrap_or(at)));
        } else if !is_listed && counts[side.text(at)] == 1 && (title.is_none() || side.line(at).after_gap) {
            title = Some(at);
        }
        follows_list = is_listed;
    }
    lists
}

/// Appends `text` with one space for each run of padding.
pub fn push_squeezed(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        let is_padding = matches!(byte, b' ' | b'\t');
        if !is_padding || out.last() != Some(&b' ') {
            out.push(if is_padding { b' ' } else { byte });
        }
    }
}

/// Appends `old -> new`, and a count's step: `0 -> 44 (+44)`.
pub fn push_step(edit: &Edit, out: &mut Vec<u8>) {
    for (value, after) in [(&edit.old, " -> "), (&edit.new, "")] {
        match value.is_empty() {
            true => out.extend_from_slice(b"(none)"),
            false if edit.range.end > edit.range.start && edit.kind != Some(ValueKind::FreeText) => {
                push_squeezed(value, out)
            }
            false => out.extend_from_slice(value),
        }
        out.extend_from_slice(after.as_bytes());
    }
    let count = |text: &[u8]| {
        let is_count = Class::of(text) == Class::Number && (text.len() == 1 || text[0] != b'0');
        text.replace(",", "").to_str().ok()?.parse::<i128>().ok().filter(|_| is_count)
    };
    if has_digit(&edit.old)
        && has_digit(&edit.new)
        && let Some(step) = count(&edit.new).zip(count(&edit.old)).and_then(|(new, old)| new.checked_sub(old))
    {
        out.extend_from_slice(format!(" ({step:+})").as_bytes());
    }
}

/// A text line with each edit in brackets: `0 runts 0 giants [0 -> 44 (+44)] CRC`.
pub fn edited_line(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let (mut out, mut done) = (Vec::new(), 0);
    for edit in edits {
        push_shortened(&text[done..edit.range.start], &mut out);
        if edit.new.is_empty() && out.last().is_some_and(|last| *last != b' ') {
            out.push(b' ');
        }
        out.push(b'[');
        // A row that stayed text has its labels on another line.
        if !text.contains_str(edit.label) {
            out.extend_from_slice(&[edit.label, b" "].concat());
        }
        push_step(edit, &mut out);
        out.extend_from_slice(if edit.new.is_empty() && edit.range.end < text.len() { b"] " } else { b"]" });
        done = edit.range.end;
    }
    push_shortened(&text[done..], &mut out);
    out
}

/// Appends unchanged words, with `...` for the middle of a long run of them.
fn push_shortened(text: &[u8], out: &mut Vec<u8>) {
    let words: Vec<_> = scan::word_spans(text).collect();
    if words.len() <= MAX_UNCHANGED_WORDS {
        return push_squeezed(text, out);
    }
    let kept = MAX_UNCHANGED_WORDS / 4;
    push_squeezed(&text[..words[kept].start as usize], out);
    out.extend_from_slice(b"... ");
    push_squeezed(&text[words[words.len() - kept].start as usize..], out);
}

/// An edit in words that can stand for many: `Status down -> up`, or `Up/Down reset` whatever the times were.
pub fn summary(edit: &Edit, label: &[u8], out: &mut Vec<u8>) {
    let unlabelled: &[u8] = match edit.kind {
        Some(ValueKind::Time) if edit.verdict == Verdict::Reset => b"age",
        Some(kind) if kind != ValueKind::Text => kind.name().as_bytes(),
        _ => b"",
    };
    let label = if label.is_empty() { unlabelled } else { label };
    push_squeezed(label, out);
    out.extend_from_slice(if label.is_empty() { b"" } else { b" " });
    if edit.verdict == Verdict::Reset { out.extend_from_slice(b"reset") } else { push_step(edit, out) }
}

/// A whole row or header. Bars part the cells if spaces could not.
pub fn cells(side: &Side, at: usize, with_bars: bool) -> Vec<u8> {
    let cells = side.document.cells(side.line(at));
    bstr::join(if with_bars { " | " } else { " " }, cells).trim_ascii_end().to_vec()
}

/// Whether any cell of the table at `header` is blank or holds a space.
pub fn needs_bars(side: &Side, header: usize) -> bool {
    let lines = side.document.lines[header..side.document.end(header)].iter();
    let mut cells =
        lines.filter(|line| matches!(line.kind, Kind::Header | Kind::Row)).flat_map(|it| side.document.cells(it));
    cells.any(|cell| cell.is_empty() || cell.contains(&b' '))
}
