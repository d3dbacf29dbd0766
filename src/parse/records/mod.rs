//! Finds the records of a document: it gives each line its shape, level and role.
//!
//! Indentation shows most of the nesting. `scopes` adds the headings that qualify unindented lines, and
//! `runs` the records that start at a recurring kind of line, such as `Device ID: ...`.

mod config;
mod liken;
mod rows;
mod runs;
mod scopes;
#[cfg(test)]
mod tests;
mod tree;

pub use self::rows::name_column;
use crate::model::{Document, Kind, Role, Syntax, level};
use crate::spec::Spec;
use crate::text::shape::{self, shape};
use crate::text::{has_digit, hash, mix};

/// So many lines above a table or a run of records are its title. More are a record of their own.
const MAX_TITLE_LINES: usize = 12;
/// Fewer labelled lines after a table are its footer.
const MIN_LOOSE_RECORD_LINES: usize = 3;

pub fn find(document: &mut Document, spec: Option<&Spec>) {
    match document.syntax {
        Syntax::Config => config::find(document),
        Syntax::Tree(_) => tree::find(document),
        Syntax::Text => find_in_text(document, spec),
    }
}

fn find_in_text(document: &mut Document, spec: Option<&Spec>) {
    // A spec's records start at one depth, so once one has, deeper lines need no test.
    let mut record_depth = u16::MAX;
    for at in 0..document.lines.len() {
        let line = &document.lines[at];
        document.lines[at].shape = match line.kind {
            Kind::Text
                if line.depth <= record_depth
                    && spec.is_some_and(|spec| spec.record_start.open(document.text(line))) =>
            {
                record_depth = line.depth;
                shape::SUBJECT
            }
            Kind::Text => shape(document.text(line)),
            Kind::Header => document.cells(line).fold(0, |sum, name| mix(sum, hash(name))) as u32 | 1 << 31,
            _ => 0,
        };
    }
    scopes::find(document, spec);
    document.link();
    rows::find(document);

    let mut siblings = Vec::new();
    let parents = (0..document.lines.len()).filter(|&at| document.end(at) > at + 1);
    let lists: Vec<_> = std::iter::once(None).chain(parents.map(Some)).collect();
    for parent in lists {
        let lines = parent.map_or(0..document.lines.len(), |parent| parent + 1..document.end(parent));
        let above = parent.map(|parent| document.lines[parent]);
        if above.is_some_and(|above| above.kind == Kind::Header) {
            continue;
        }
        siblings.clear();
        siblings.extend(document.nodes(lines).filter(|&at| document.lines[at].level >= level::BODY));
        let is_outermost = above.is_none_or(|above| above.level < level::BODY);
        runs::find(document, &siblings, is_outermost);
        if is_outermost {
            gather_loose_lines(document, &siblings);
        }
    }
    document.link();
    find_holders(document);
}

/// Makes records of labelled lines that are in none, as in `show version`. Titles and footers stay lines.
fn gather_loose_lines(document: &mut Document, siblings: &[usize]) {
    let Some(&first) = siblings.first() else { return };
    let base = siblings.iter().map(|&at| document.lines[at].level).min().unwrap_or(0);
    let size = |document: &Document, nodes: &[usize]| nodes.iter().map(|&at| document.end(at) - at).sum::<usize>();
    let is_loose = |document: &Document, at: usize| {
        let line = &document.lines[at];
        let holds_list = || (at + 1..document.end(at)).any(|inner| is_listed(document, inner));
        line.kind == Kind::Text && line.role == Role::Line && line.level == base && !holds_list()
    };
    let loose: Vec<bool> = siblings.iter().map(|&at| is_loose(document, at)).collect();
    let has_list = siblings.iter().any(|&at| is_listed(document, at) || document.lines[at].kind == Kind::Exact);
    let loose_lines: usize =
        siblings.iter().zip(&loose).filter(|(_, loose)| **loose).map(|(&at, _)| document.end(at) - at).sum();
    if !has_list && loose[0] && loose_lines * 2 > size(document, siblings) {
        document.lines[first].role = Role::Record;
        return runs::put_under_first(document, siblings);
    }
    let mut start = 0;
    for run in loose.chunk_by(|a, b| a == b) {
        let nodes = &siblings[start..start + run.len()];
        start += run.len();
        let lines = nodes[0]..document.end(nodes[run.len() - 1]);
        let is_labelled = |at: &usize| {
            let line = &document.lines[*at];
            line.kind == Kind::Text && document.text(line).contains(&b':') && has_digit(document.text(line))
        };
        let is_title = start < siblings.len() && size(document, nodes) <= MAX_TITLE_LINES;
        if run[0] && !is_title && lines.filter(is_labelled).count() >= MIN_LOOSE_RECORD_LINES {
            document.lines[nodes[0]].role = Role::Record;
            runs::put_under_first(document, nodes);
        }
    }
}

/// Whether the line is a table, or is surely one thing among others.
fn is_listed(document: &Document, at: usize) -> bool {
    let line = &document.lines[at];
    let has_more = document.lines.get(at + 1).is_some_and(|next| next.level > line.level);
    line.kind == Kind::Header || line.role == Role::Record && (has_more || line.shape <= shape::NUMBERED)
}

/// A node that is nearly all records only holds them, as a VRF's heading does. An interface or a route is a
/// record whatever it holds.
fn find_holders(document: &mut Document) {
    // For each node, how many of its lines are in records, and how many records those are.
    let mut held = vec![(0, 0); document.lines.len()];
    for at in (0..document.lines.len()).rev() {
        let (line, size, (mut lines, mut records)) = (document.lines[at], document.end(at) - at, held[at]);
        let is_a_thing = line.kind == Kind::Row || line.kind == Kind::Text && line.shape <= shape::NUMBERED;
        let is_holder = match line.role {
            Role::Record => !is_a_thing && records > 1 && lines * 4 >= (size - 1) * 3,
            Role::Line => records > 0 && lines * 2 >= size - 1,
            _ => false,
        };
        if is_holder {
            document.lines[at].role = Role::Scope;
        }
        match document.lines[at].role {
            Role::Record => (lines, records) = (size, 1),
            Role::Table | Role::Scope => lines = size,
            _ => {}
        }
        if let Some(parent) = document.parent(at) {
            held[parent] = (held[parent].0 + lines, held[parent].1 + records);
        }
    }
}
