//! What each line needs above it to be read rightly, and where records start.

use bstr::ByteSlice;

use crate::detect;
use crate::document::{Document, Kind, Line};
use crate::outline::words::hash;
use crate::reduce::health;
use crate::tree;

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
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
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
    prompt: Option<u64>,
    /// The note that opened the JSON or XML document, within which sections are only nested lines.
    tree: Option<u64>,
    scopes: [Option<u64>; SCOPES.len()],
    /// For each open level, the latest run of unlike siblings. A line like an earlier one starts
    /// the next record, and replaces the run from there on.
    open: Vec<Open>,
    record_level: Option<usize>,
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
        if in_opening {
            *self = Context { first, ..Context::default() };
        }
        self.record_level = None;
        let levels: Vec<_> = document.lines.iter().map(|line| level(document, line)).collect();
        let places = document.lines.iter().enumerate().map(|(index, line)| {
            let serial = first + index as u64;
            let is_opening = |text| detect::is_prompt(text) || detect::is_divider(text) || detect::is_context(text);
            in_opening &=
                line.kind == Kind::Exact && (is_opening(document.text(line).trim_ascii()) || opens_tree(index + 1));
            if in_opening || opens_tree(index) {
                self.tree = self.tree.or(opens_tree(index).then_some(serial));
                return Place { needs: self.prompt.replace(serial), covers: None, role: Role::Opening };
            } else if line.kind == Kind::Note {
                let tree = self.tree.take_if(|_| tree::is_end_note(document.text(line)));
                return Place { needs: None, covers: tree.or(Some(self.first)), role: Role::Frame };
            } else if line.kind == Kind::Exact && health::is_device_error(document.text(line)) {
                return Place { needs: self.prompt, covers: None, role: Role::Frame };
            }
            let below =
                levels[index + 1..].iter().take(MOST_RECORD_LINES + 1).take_while(|&&next| next > levels[index]);
            let below = below.count();
            let is_frame = line.kind == Kind::Header || below > MOST_RECORD_LINES || 2 * below > levels.len().max(16);
            self.place_line(document, line, serial, levels[index], is_frame)
        });
        places.collect()
    }

    /// The lines that later ones may still need.
    pub fn open_lines(&self) -> impl Iterator<Item = u64> {
        self.open.iter().map(|open| open.serial).chain(self.scopes.into_iter().flatten()).chain(self.prompt)
    }

    fn place_line(&mut self, document: &Document, line: &Line, serial: u64, level: usize, is_frame: bool) -> Place {
        if let Some(rank) = self.scope_rank(document, line) {
            self.scopes[rank..].fill(None);
            let needs = self.innermost_scope();
            self.scopes[rank] = Some(serial);
            self.open.clear();
            self.record_level = Some(level);
            return Place { needs, covers: None, role: Role::RecordStart };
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
        Place { needs, covers: None, role }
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
        _ => detect::shape(document.text(line)),
    }
}
