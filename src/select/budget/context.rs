//! What each line needs above it to be read rightly, and where records start.

use bstr::ByteSlice;

use crate::analyze::health;
use crate::input::prompt as detect;
use crate::model::{Document, Kind, Line};
use crate::output::tree;
use crate::parse::tree::{LINES_MARKER, TEXT_MARKER, is_lead};
use crate::text::hash;

/// A line with more than this under it holds records rather than being one.
const MOST_RECORD_LINES: usize = 128;
/// Past this many unlike lines side by side, each is a record of its own.
const MOST_SIBLINGS: usize = 48;

/// Words in a heading that scopes the unindented lines below it, outermost first.
const SCOPES: [&[&str]; 3] = [
    &["VRF", "Vrf", "vrf", "Routing Table", "outing table", "nstance", "Context", " destinations, "],
    &["ddress family", "ddress Family", "(Area "],
    &["subnetted"],
];

/// A line's place among the others. Lines are known by their serial numbers.
pub struct Place {
    /// The line that it must not appear without.
    pub needs: Option<u64>,
    /// A closing note appears if any line does from this one up to itself.
    pub covers: Option<u64>,
    pub role: Role,
    /// It introduces a host's or a document's lines, and alone would read as if there were none.
    pub leads_in: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A line that names a host, such as `sw1 | CHANGED | rc=0 >>` or `ok: [sw1] =>`.
    Host,
    /// A prompt, or the like for a document.
    Opening,
    /// A header, a note, or a line that holds many records.
    Frame,
    RecordStart,
    InRecord,
}

/// The lines that are still open in one command's output.
#[derive(Default)]
pub struct Context {
    first: u64,
    /// The heading of the host whose output this is. It outlasts prompts.
    host: Option<u64>,
    /// The last line that opened an output, of any kind.
    prompt: Option<u64>,
    /// The first hang-up since the last prompt. Later ones need only this, so that no chain grows.
    hang_up: Option<u64>,
    /// The JSON or XML document, within which sections are only nested lines.
    tree: Option<Tree>,
    scopes: [Option<u64>; SCOPES.len()],
    /// For each open level, the latest run of unlike siblings. A line like an earlier one starts
    /// the next record, and replaces the run from there on.
    open: Vec<Open>,
    record_level: Option<usize>,
}

#[derive(Clone, Copy)]
struct Tree {
    /// The note that opened it.
    note: u64,
    /// What the text after it is under.
    outer: Option<u64>,
}

struct Open {
    serial: u64,
    level: usize,
    shape: u64,
    /// It may name or qualify the siblings after it.
    is_landmark: bool,
}

impl Context {
    /// The places of `document`'s lines, whose serial numbers start at `first`.
    pub fn place(&mut self, document: &Document, continued: bool, first: u64) -> Vec<Place> {
        let opens_tree = |index: usize| {
            let note = document.lines.get(index).filter(|line| line.kind == Kind::Note);
            note.is_some_and(|note| tree::Opening::parse(document.text(note)).is_some())
        };
        let mut in_opening = !continued && (self.tree.is_none() || opens_tree(0) || opens_tree(1));
        let before = self.tree.map_or(self.prompt, |tree| tree.outer);
        if in_opening {
            *self = Context { first, host: self.host, prompt: self.host, hang_up: self.hang_up, ..Context::default() };
        }
        self.record_level = None;
        let levels: Vec<_> = document.lines.iter().map(|line| level(document, line)).collect();
        let mut has_lead = false;
        let places = document.lines.iter().enumerate().map(|(index, line)| {
            let serial = first + index as u64;
            let exact = (line.kind == Kind::Exact).then(|| document.text(line).trim_ascii());
            let is_opening = |text| detect::is_prompt(text) || detect::is_divider(text) || detect::is_context(text);
            in_opening &= exact.is_some_and(|text| is_opening(text) || opens_tree(index + 1));
            if let Some(text) = exact.filter(|_| in_opening) {
                // What stands before a document on its line is its host, for that document only.
                has_lead = is_lead(text) && opens_tree(index + 1);
                return self.place_opening(text, serial, has_lead, before);
            } else if opens_tree(index) {
                let needs = if index == 0 && self.tree.is_none() { before } else { self.prompt };
                self.tree.get_or_insert(Tree { note: serial, outer: needs.filter(|_| !has_lead) });
                self.prompt = Some(serial);
                return Place { needs, covers: None, role: Role::Opening, leads_in: true };
            } else if line.kind == Kind::Note {
                let tree = self.tree.take_if(|_| tree::is_end_note(document.text(line)));
                if let Some(tree) = tree {
                    self.prompt = tree.outer;
                    self.open.clear();
                }
                let covers = Some(tree.map_or(self.first, |tree| tree.note));
                return Place { needs: None, covers, role: Role::Frame, leads_in: false };
            } else if exact.is_some_and(health::is_device_error) {
                // In a tree, the keys above may be all that names the host.
                let key =
                    self.open.iter().rfind(|open| self.tree.is_some() && open.level < 2 * usize::from(line.depth));
                let needs = key.map(|open| open.serial).or(self.prompt);
                return Place { needs, covers: None, role: Role::Frame, leads_in: false };
            }
            let below =
                levels[index + 1..].iter().take(MOST_RECORD_LINES + 1).take_while(|&&next| next > levels[index]);
            let below = below.count();
            let is_frame = line.kind == Kind::Header || below > MOST_RECORD_LINES || 2 * below > levels.len().max(16);
            self.place_line(document, line, serial, levels[index], is_frame)
        });
        let mut places: Vec<_> = places.collect();
        if self.tree.is_some() && document.lines.last().is_some_and(|line| introduces_output(document, line)) {
            let start = places.iter().rposition(|place| place.role != Role::InRecord).unwrap_or(0);
            places[start..].iter_mut().for_each(|place| place.leads_in = true);
        }
        places
    }

    /// `before` opened the output above this one.
    fn place_opening(&mut self, text: &[u8], serial: u64, is_lead: bool, before: Option<u64>) -> Place {
        let above = self.prompt.replace(serial);
        let (needs, role) = if is_lead {
            (self.host, self.hang_up) = ((!is_lead).then_some(serial), None);
            (None, Role::Host)
        } else if detect::is_divider(text) {
            // A hang-up or an unanswered pager is about the output that it ends.
            let needs = self.hang_up.or(before);
            self.hang_up.get_or_insert(serial);
            (needs, Role::Opening)
        } else {
            self.hang_up = None;
            (above, Role::Opening)
        };
        Place { needs, covers: None, role, leads_in: role == Role::Host }
    }

    /// The lines that later ones may still need.
    pub fn open_lines(&self) -> impl Iterator<Item = u64> {
        let openings = [self.host, self.prompt, self.hang_up, self.tree.and_then(|tree| tree.outer)];
        self.open.iter().map(|open| open.serial).chain(self.scopes.into_iter().chain(openings).flatten())
    }

    fn place_line(&mut self, document: &Document, line: &Line, serial: u64, level: usize, is_frame: bool) -> Place {
        if let Some(rank) = self.scope_rank(document, line) {
            self.scopes[rank..].fill(None);
            let needs = self.innermost_scope();
            self.scopes[rank] = Some(serial);
            self.open.clear();
            self.record_level = Some(level);
            return Place { needs, covers: None, role: Role::RecordStart, leads_in: false };
        }
        let shape = shape(document, line);
        self.open.truncate(self.open.partition_point(|open| open.level <= level));
        let first = self.open.partition_point(|open| open.level < level);
        let like = self.open[first..].iter().position(|open| open.shape == shape);
        let crowded = self.open.len() - first >= MOST_SIBLINGS;
        self.open.truncate(first + like.unwrap_or(MOST_SIBLINGS - 1));

        let (outer, siblings) = self.open.split_at(first);
        let landmark = siblings.iter().rfind(|open| open.is_landmark);
        let needs = landmark.or(outer.last()).map(|open| open.serial).or(self.innermost_scope());
        // A row with a blank first cell goes on from the row above.
        let goes_on = line.kind == Kind::Row && document.cell(line, 0).is_empty();
        let repeats = like.is_some() && !goes_on;
        let is_heading = !line.in_table() && document.text(line).ends_with(b":");
        let leads = siblings.len() <= usize::from(level == 0);
        let is_landmark = line.kind != Kind::Header && (repeats || leads || is_heading || line.after_gap);
        self.open.push(Open { serial, level, shape, is_landmark });

        let role = match self.record_level {
            Some(open) if open < level && !(is_frame && line.kind != Kind::Header) => Role::InRecord,
            _ if is_frame => Role::Frame,
            Some(open) if open == level && !repeats && !crowded && line.kind != Kind::Exact => Role::InRecord,
            _ => Role::RecordStart,
        };
        if role != Role::InRecord {
            self.record_level = (role == Role::RecordStart).then_some(level);
        }
        let leads_in = role == Role::Frame && (self.tree.is_some() || self.host.is_some());
        Place { needs, covers: None, role, leads_in }
    }

    fn innermost_scope(&self) -> Option<u64> {
        self.scopes.into_iter().flatten().next_back().or(self.prompt)
    }

    fn scope_rank(&self, document: &Document, line: &Line) -> Option<usize> {
        let text = (line.kind == Kind::Text && self.tree.is_none()).then(|| document.text(line))?;
        let is_title =
            line.depth == 0 && (line.after_gap || self.open.is_empty() || text.starts_with(b"Routing Table"));
        let outermost = if is_title { 0 } else { SCOPES.len() - 1 };
        (outermost..SCOPES.len()).find(|&rank| SCOPES[rank].iter().any(|word| text.contains_str(word)))
    }
}

/// Whether a tree's line is the key of device output, which is in the next section.
fn introduces_output(document: &Document, line: &Line) -> bool {
    line.kind == Kind::Text
        && [TEXT_MARKER, LINES_MARKER].iter().any(|marker| document.text(line).ends_with_str(marker))
}

/// Nesting in which rows are under their header, and exact lines are as deep as they are indented.
fn level(document: &Document, line: &Line) -> usize {
    match line.kind {
        Kind::Row => 2 * usize::from(line.depth) + 1,
        Kind::Exact => 2 * (usize::from(line.depth) + document.text(line).find_not_byteset(" \t").unwrap_or(0)),
        _ => 2 * usize::from(line.depth),
    }
}

fn shape(document: &Document, line: &Line) -> u64 {
    match line.kind {
        Kind::Row => u64::from(document.cell(line, 0).is_empty()),
        Kind::Header => hash(document.cell(line, 0)),
        _ => line.shape.into(),
    }
}
