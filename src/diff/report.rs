//! Changes as a document, each under the lines that show where it belongs.
//!
//! ```text
//!   Ethernet1/2 is up
//!    RX
//! ~   0 runts 0 giants [0 -> 44 (+44)] CRC
//! ```

use bstr::ByteSlice;
use foldhash::HashMap;

use super::changes::{Change, Paired, Spot, What};
use super::edits::Edit;
use super::groups::{self, Group};
use super::naming::{self, Namer};
use super::pairing::{NEW, OLD};
use super::tree;
use super::vocabulary::Signs;
use crate::analyze::health::Severity;
use crate::model::{Document, Kind, Line, Role, level};

/// Names, edits and a tree's members go on to another line past this length.
const MAX_LINE_BYTES: usize = 160;
/// A member with more lines than this cannot fit on one.
const MAX_INLINE_LINES: usize = 40;

/// The lines of a report, and how bad each is.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub document: Document,
    pub severities: Vec<Option<Severity>>,
}

impl Lines {
    pub fn push(&mut self, kind: Kind, nesting: usize, role: Role, severity: Option<Severity>, text: &[u8]) {
        let line = self.document.push_text(kind, 0, text);
        (line.level, line.role) = (level::of_depth(nesting.try_into().unwrap_or(u16::MAX)), role);
        self.severities.push(severity);
    }
}

/// Appends `changes` to `lines`. If `is_brief`, a new or missing record is only its first line.
pub fn write(paired: &Paired, changes: &[Change], is_brief: bool, lines: &mut Lines) {
    let mut namer = Namer::new(paired);
    let groups = groups::find(paired, changes, &mut namer);
    let mut is_grouped = vec![false; changes.len()];
    for &index in groups.iter().flat_map(|group| &group.changes) {
        is_grouped[index] = true;
    }
    // A tree's scalars are gathered on the line of their record.
    let mut fields: HashMap<Spot, Vec<&Change>> = HashMap::default();
    let mut entries = Vec::new();
    for group in &groups {
        let (first, record) = (&changes[group.changes[0]], group.records[0]);
        let position = if record.side == NEW { record.at } else { first.position };
        entries.push(((position, OLD), Entry::Group(group)));
    }
    for (change, _) in changes.iter().zip(is_grouped).filter(|(_, is_grouped)| !is_grouped) {
        if matches!(change.what, What::Edited(_)) && paired.side(change.spot).member(change.spot.at).is_some() {
            let owner = namer.owner(change.spot);
            let known = fields.entry(owner).or_default();
            entries.extend(known.is_empty().then_some(((owner.at, NEW), Entry::Fields(owner))));
            known.push(change);
        } else {
            entries.push(((change.position, change.spot.side), Entry::One(change)));
        }
    }
    entries.sort_by_key(|(place, _)| *place);
    let mut writer = Writer { paired, namer, lines, is_brief, open: Vec::new(), bars: HashMap::default() };
    for (_, entry) in entries {
        match entry {
            Entry::One(change) => writer.change(change),
            Entry::Fields(owner) => writer.fields(owner, &fields[&owner]),
            Entry::Group(group) => writer.group(group),
        }
    }
}

enum Entry<'a, 'c> {
    One(&'a Change<'c>),
    Fields(Spot),
    Group(&'a Group),
}

struct Writer<'w, 'p, 's, 'c> {
    paired: &'p Paired<'s, 'c>,
    namer: Namer<'p, 's, 'c>,
    lines: &'w mut Lines,
    is_brief: bool,
    /// The lines written so far that the next may be under, outermost first.
    open: Vec<Spot>,
    /// For each header, whether its rows need bars between their cells.
    bars: HashMap<Spot, bool>,
}

impl Writer<'_, '_, '_, '_> {
    fn change(&mut self, change: &Change) {
        let (spot, side) = (change.spot, self.paired.side(change.spot));
        let is_row = side.line(spot.at).kind == Kind::Row;
        match &change.what {
            What::Edited(edits) if is_row => {
                let name = self.namer.name(spot);
                self.enter(spot, name.is_empty());
                self.named_edits(spot, &name, edits.iter().map(|edit| (edit.label.to_vec(), edit)), change.severity);
            }
            What::Edited(edits) => {
                self.enter(spot, true);
                let text = naming::edited_line(side.document.text(side.line(spot.at)), edits);
                self.push(b'~', spot, &text, Role::Record, change.severity);
            }
            What::Rewritten => {
                self.enter(spot, true);
                for (sign, spot) in self.paired.partner(spot).map(|old| (b'-', old)).into_iter().chain([(b'+', spot)]) {
                    let text = self.whole(spot);
                    self.push(sign, spot, &text, Role::Record, change.severity);
                }
            }
            What::Moved([from, to]) => {
                self.enter(spot, true);
                let mut text = if self.fits_inline(spot) { self.whole(spot) } else { self.heading(spot) };
                text.extend(format!(" [moved: position {from} -> {to}]").bytes());
                self.push(b'~', spot, &text, Role::Record, change.severity);
            }
            // It is written as what the lines within it are under.
            What::OneSided { is_whole: false } if self.has_one_sided_child(spot) => return,
            What::OneSided { is_whole } => {
                self.enter(spot, true);
                self.show_rule_before(spot);
                return self.one_sided(spot, *is_whole, Role::Record, change.severity);
            }
        }
        self.open.push(spot);
    }

    /// What a new rule does depends on where it stands, so the line before it is shown.
    fn show_rule_before(&mut self, spot: Spot) {
        let (side, before) = (self.paired.side(spot), Spot { at: spot.at.saturating_sub(1), ..spot });
        let is_rule = |at: usize| side.vocabulary.signs_in(side.text(at)).has(Signs::VERDICT);
        let is_sibling = before != spot && side.document.parent(before.at) == side.document.parent(spot.at);
        let follows_change = self
            .lines
            .document
            .lines
            .last()
            .is_some_and(|last| last.role == Role::Record && last.level == level::of_depth(self.open.len() as u16));
        let is_kept = self.paired.partner(before).is_some();
        if spot.side == NEW && is_sibling && is_kept && !follows_change && is_rule(spot.at) && is_rule(before.at) {
            let text = self.whole(before);
            self.push(b' ', before, &text, Role::Line, None);
        }
    }

    fn has_one_sided_child(&self, spot: Spot) -> bool {
        let mut children = self.paired.side(spot).document.children(spot.at);
        children.any(|at| self.paired.partner(Spot { at, ..spot }).is_none())
    }

    /// Writes a new or missing line, and if it `is_whole`, the lines under it.
    fn one_sided(&mut self, spot: Spot, is_whole: bool, role: Role, severity: Option<Severity>) {
        let side = self.paired.side(spot);
        let (document, outer) = (side.document, self.open.len());
        let end = if is_whole && !self.is_brief { document.end(spot.at) } else { spot.at + 1 };
        let mut line = spot;
        while line.at < end {
            while self.open.len() > outer && self.open.pop_if(|open| document.end(open.at) <= line.at).is_some() {}
            let is_inline = self.fits_inline(line);
            let is_member = self.paired.side(line).member(line.at).is_some();
            let mut text = if is_inline || !is_member { self.whole(line) } else { self.heading(line) };
            // The scalars of a large member share lines.
            let is_scalar = |at: usize| side.is_scalar(at);
            let has_next =
                |at: usize| at + 1 < end && is_scalar(at + 1) && document.parent(at + 1) == document.parent(at);
            while is_scalar(line.at) && has_next(line.at) && text.len() < MAX_LINE_BYTES {
                line.at += 1;
                text.extend([&b", "[..], &self.whole(line)].concat());
            }
            let is_only_item =
                line != spot && side.key(line.at).is_empty() && document.end(line.at - 1) == document.end(line.at);
            if is_member && !is_inline && is_only_item && self.namer.name(line).is_empty() {
                line.at += 1;
                continue;
            }
            self.push(sign_of(spot), line, &text, if line == spot { role } else { Role::Line }, severity);
            self.open.push(line);
            line.at = if is_inline { document.end(line.at) } else { line.at + 1 };
        }
        self.open.truncate(outer + 1);
    }

    fn fields(&mut self, owner: Spot, changes: &[&Change]) {
        let paired = self.paired;
        let name = if self.namer.is_named_member(owner) { self.namer.name(owner) } else { Vec::new() };
        self.enter(owner, true);
        // The worst come first and on their own line, so that a cap keeps them.
        let mut changes = changes.to_vec();
        changes.sort_by_key(|change| std::cmp::Reverse(change.severity));
        for alike in changes.chunk_by(|a, b| a.severity == b.severity && !name.is_empty()) {
            let edits = alike.iter().flat_map(|change| {
                let edits = if let What::Edited(edits) = &change.what { &edits[..] } else { &[] };
                edits.iter().map(|edit| (tree::path(paired, owner, change.spot), edit))
            });
            self.named_edits(owner, &name, edits, alike[0].severity);
        }
        self.open.extend((!name.is_empty()).then_some(owner));
    }

    /// Writes `name: label old -> new; label old -> new`, on as many lines as it takes.
    fn named_edits<'e, 'c: 'e>(
        &mut self,
        spot: Spot,
        name: &[u8],
        edits: impl Iterator<Item = (Vec<u8>, &'e Edit<'c>)>,
        severity: Option<Severity>,
    ) {
        let phrases = edits.map(|(mut phrase, edit)| {
            phrase.extend_from_slice(if phrase.is_empty() { b"" } else { b" " });
            naming::push_step(edit, &mut phrase);
            phrase
        });
        for line in fill(phrases, "; ") {
            let text = if name.is_empty() { line } else { [name, b": ", &line].concat() };
            self.push(b'~', spot, &text, Role::Record, severity);
        }
    }

    fn group(&mut self, group: &Group) {
        let (first, is_edit) = (group.records[0], !group.summary.is_empty());
        let name = |&record: &Spot| match is_edit {
            true => self.namer.name(record),
            false => self.namer.short_name(record).unwrap_or_default().to_vec(),
        };
        let names: Vec<_> = group.records.iter().map(name).collect();
        let (sign, count) = (if is_edit { b'~' } else { sign_of(first) }, names.len());
        let noun = groups::noun(&names[0]);
        self.enter(first, !is_edit);
        let text = match is_edit {
            true => [format!("{count} {noun}").as_bytes(), &group.shared, b": ", &group.summary].concat(),
            false => {
                self.one_sided(first, true, Role::Record, group.severity);
                self.open.pop();
                format!("{} more {noun} like that:", count - 1).into()
            }
        };
        self.push_at(sign, self.indent(first), &text, Role::Record, group.severity);
        let indent = self.indent(first) + 1;
        self.open.push(first);
        for line in fill(names.into_iter().skip(usize::from(!is_edit)), ", ") {
            self.push_at(sign, indent, &line, Role::Record, group.severity.min(Some(Severity::Notice)));
        }
        self.open.pop();
    }

    /// Writes those of the lines that `spot` is under that are not open yet. A row that names its columns needs no header.
    fn enter(&mut self, spot: Spot, needs_header: bool) {
        let paired = self.paired;
        let (mut chain, mut below) = (Vec::new(), spot);
        let is_row = paired.side(spot).line(spot.at).kind == Kind::Row;
        let needs_header = |header: Spot| needs_header && (is_row || paired.outwards(spot).nth(1) == Some(header));
        chain.extend(self.namer.title(spot));
        for above in paired.outwards(spot).skip(1) {
            let side = paired.side(above);
            let is_shown = match side.line(above.at).kind {
                Kind::Header => needs_header(above) || self.open.contains(&above) || paired.partner(above).is_none(),
                // The keys between two records are one line, written for the last of them.
                Kind::Member(_) => {
                    let is_in_path = chain.last() == Some(&below) && self.is_path(below);
                    self.namer.is_named_member(above) || !side.key(above.at).is_empty() && !is_in_path
                }
                _ => !paired.is_stray_prompt(above),
            };
            if is_shown {
                chain.push(above);
                below = above;
            }
            chain.extend(self.namer.title(above));
        }
        chain.reverse();
        let shared = chain.iter().zip(&self.open).take_while(|(wanted, open)| wanted == open).count();
        self.open.truncate(shared);
        for &above in &chain[shared..] {
            let text = if self.is_path(above) { self.path_to(above) } else { self.heading(above) };
            let sign = if paired.partner(above).is_some() { b' ' } else { sign_of(above) };
            self.push(sign, above, &text, Role::Scope, None);
            self.open.push(above);
        }
    }

    fn is_path(&mut self, spot: Spot) -> bool {
        self.paired.side(spot).member(spot.at).is_some() && !self.namer.is_named_member(spot)
    }

    fn path_to(&mut self, spot: Spot) -> Vec<u8> {
        tree::path(self.paired, self.namer.owner(spot), spot)
    }

    /// A line as what others are under.
    fn heading(&mut self, spot: Spot) -> Vec<u8> {
        match self.paired.side(spot).line(spot.at).kind {
            Kind::Member(_) | Kind::Row => {
                let name = self.namer.name(spot);
                if name.is_empty() { b"item".to_vec() } else { name }
            }
            _ => self.whole(spot),
        }
    }

    fn fits_inline(&self, spot: Spot) -> bool {
        let side = self.paired.side(spot);
        let is_short = || {
            side.document.end(spot.at) - spot.at <= MAX_INLINE_LINES
                && tree::inline(side, spot.at).len() <= 2 * MAX_LINE_BYTES
        };
        !side.has_children(spot.at) || side.member(spot.at).is_some() && is_short()
    }

    /// All the words of a line, or all that is within a member.
    fn whole(&mut self, spot: Spot) -> Vec<u8> {
        let (side, line) = (self.paired.side(spot), self.paired.side(spot).line(spot.at));
        match line.kind {
            Kind::Member(_) => tree::with_key(side, spot.at, &tree::inline(side, spot.at)),
            Kind::Header | Kind::Row => {
                let paired = self.paired;
                let is_header = |above: &Spot| paired.side(*above).line(above.at).kind == Kind::Header;
                let header = paired.outwards(spot).find(is_header).unwrap_or(spot);
                let needs_bars = |header: Spot| naming::needs_bars(paired.side(header), header.at);
                let on_either_side = || needs_bars(header) || paired.partner(header).is_some_and(needs_bars);
                naming::cells(side, spot.at, *self.bars.entry(header).or_insert_with(on_either_side))
            }
            Kind::Text if !line.aligned => {
                let mut text = Vec::new();
                naming::push_squeezed(side.text(spot.at), &mut text);
                text
            }
            _ => side.document.text(line).to_vec(),
        }
    }

    /// A step for each open line that `spot` is under, unless the device printed the two side by side.
    fn indent(&self, spot: Spot) -> usize {
        let depth = self.paired.side(spot).line(spot.at).depth;
        let lines = self.open.iter().map(|&open| self.paired.side(open).line(open.at));
        let is_step = |line: &&Line| match line.role {
            Role::Host | Role::Command | Role::Table => false,
            _ => line.kind != Kind::Text || line.depth < depth,
        };
        lines.filter(is_step).count()
    }

    /// Configuration brings its own indentation.
    fn push(&mut self, sign: u8, spot: Spot, text: &[u8], role: Role, severity: Option<Severity>) {
        let is_exact = self.paired.side(spot).line(spot.at).kind == Kind::Exact;
        self.push_at(sign, if is_exact { 0 } else { self.indent(spot) }, text, role, severity);
    }

    fn push_at(&mut self, sign: u8, indent: usize, text: &[u8], role: Role, severity: Option<Severity>) {
        let mut line = vec![sign];
        line.resize(2 + indent, b' ');
        // A string of JSON may hold line ends, which must not pass for lines of the report.
        match text.find_byteset("\r\n") {
            Some(_) => line.extend(text.replace("\n", "\\n").replace("\r", "\\r")),
            None => line.extend_from_slice(text),
        }
        self.lines.push(Kind::Exact, self.open.len(), role, severity, &line);
    }
}

fn sign_of(one_sided: Spot) -> u8 {
    if one_sided.side == OLD { b'-' } else { b'+' }
}

/// `parts`, joined into lines that are not too long.
fn fill(parts: impl Iterator<Item = Vec<u8>>, separator: &str) -> Vec<Vec<u8>> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for part in parts {
        match lines.last_mut().filter(|line| line.len() + part.len() < MAX_LINE_BYTES) {
            Some(line) => line.extend(separator.bytes().chain(part)),
            None => lines.push(part),
        }
    }
    lines
}
