//! Headings that qualify the unindented tables and routes below them, such as a VRF's name.

use bstr::ByteSlice;

use crate::model::{Document, Kind, Role, level};
use crate::spec::Spec;
use crate::spec::common::scopes as words;
use crate::text::class::is_address;
use crate::text::shape::{ADDRESS, SUBJECT};
use crate::text::{WordSet, scan};

/// The most lines between a heading and the table or the routes that it is for.
const MAX_PREAMBLE_LINES: usize = 14;
/// A heading is a short line.
const MAX_HEADING_BYTES: usize = 160;

const RANKS: [&WordSet; 3] = [words::OUTER, words::MIDDLE, words::INNER];
const NETWORK_LEVEL: u16 = level::SCOPE + RANKS.len() as u16;

/// Gives each heading its role and level. The lines have their shapes.
pub fn find(document: &mut Document, spec: Option<&Spec>) {
    let (mut searched, mut network) = (0, None);
    for at in 0..document.lines.len() {
        let line = document.lines[at];
        if line.kind == Kind::Text && line.depth <= 1 && spec.is_some_and(|spec| spec.scopes.open(document.text(&line)))
        {
            make_scope(document, at, level::SCOPE);
        } else if line.shape == SUBJECT && heads_network(document.text(&line)) {
            make_scope(document, at, NETWORK_LEVEL);
            network = first_octet(document.text(&line)).map(<[u8]>::to_vec);
        } else if line.shape == SUBJECT {
            // Within an interface, `VRF: red` is a field.
            searched = usize::MAX;
            continue;
        } else if line.shape == ADDRESS && line.kind == Kind::Text {
            let text = document.text(&line);
            if text.ends_with(b"subnets") || text.ends_with(b"masks") && heads_network(text) {
                network = first_octet(text).map(<[u8]>::to_vec);
                make_scope(document, at, NETWORK_LEVEL);
            } else if line.depth == 0 && network.as_ref().is_some_and(|octet| first_octet(text) != Some(octet)) {
                // A route of another network stands beside the heading, and so do those after it.
                network = Some(Vec::new());
                document.lines[at].level = NETWORK_LEVEL;
                document.lines[at].role = Role::Record;
            }
        } else if line.kind != Kind::Header {
            continue;
        }
        for above in searched.max(at.saturating_sub(MAX_PREAMBLE_LINES))..at {
            if let Some(rank) = rank(document, above) {
                make_scope(document, above, level::SCOPE + rank as u16);
                network = network.filter(|_| document.lines[at].level == NETWORK_LEVEL);
            }
        }
        searched = searched.max(at + 1);
    }
}

fn heads_network(text: &[u8]) -> bool {
    words::NETWORK.iter().any(|part| text.contains_str(part))
}

fn first_octet(text: &[u8]) -> Option<&[u8]> {
    scan::words(text).take(3).find(|word| is_address(word))?.split_str(".").next()
}

/// Which kind of heading line `at` is, outermost first.
fn rank(document: &Document, at: usize) -> Option<usize> {
    let (line, next) = (&document.lines[at], &document.lines[at + 1]);
    let above = at.checked_sub(1).map(|above| &document.lines[above]);
    let starts_paragraph = line.after_gap
        || above.is_none_or(|above| above.kind != Kind::Text || above.role == Role::Scope || above.shape == ADDRESS)
        || above.is_some_and(|above| above.depth > line.depth);
    // A centred title is indented, but nothing is indented under it.
    let is_outermost = line.depth == 0 || line.after_gap && next.depth < line.depth;
    if line.kind != Kind::Text || line.role == Role::Scope || !starts_paragraph || !is_outermost {
        return None;
    }
    let text = Some(document.text(line)).filter(|text| text.len() <= MAX_HEADING_BYTES && !scan::has_gap(text))?;
    let has = |part: &[u8]| text.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part));
    RANKS.iter().position(|parts| parts.iter().any(has))
}

fn make_scope(document: &mut Document, at: usize, level: u16) {
    let depth_below = document.lines.get(at + 1).map_or(0, |next| next.depth);
    let line = &mut document.lines[at];
    (line.role, line.level, line.depth) = (Role::Scope, level, line.depth.min(depth_below));
}
