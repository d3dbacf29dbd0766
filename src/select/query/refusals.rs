//! A device's errors, which every answer shows.

use bstr::ByteSlice;

use super::table::one_line;
use crate::input::is_device_error;
use crate::model::{Document, Kind, Line, Role, Type};
use crate::select::Selection;
use crate::spec::common::queries::{ERROR_KEYS, FAILED_HOSTS, FAILURE_KEYS};

/// A failed host with more lines under it has output, and not just a message.
const MAX_FAILURE_LINES: usize = 40;
/// A message quotes this much of a refusal.
const MAX_QUOTED_LINES: usize = 6;

/// The nodes that say why there is no output, or less of it.
pub fn find(document: &Document) -> Vec<usize> {
    let mut nodes = Vec::new();
    for (at, line) in document.lines.iter().enumerate() {
        let node = match line.kind {
            Kind::Exact if !line.reminder && is_device_error(document.text(line)) => Some(at),
            Kind::Exact | Kind::Text if !line.reminder && is_failed_host(document.text(line)) => {
                // A command that failed late may have a whole table under it.
                Some(at).filter(|_| document.end(at) - at <= MAX_FAILURE_LINES)
            }
            Kind::Note => Some(at),
            Kind::Member(kind) => in_tree(document, at, kind),
            _ => None,
        };
        nodes.extend(node);
    }
    nodes
}

/// `sw1 | UNREACHABLE! => {...}`, and the like from Ansible.
#[inline]
fn is_failed_host(text: &[u8]) -> bool {
    let status = || text[text.iter().position(|&byte| byte == b' ')?..].strip_prefix(b" | ");
    text.starts_with(b"fatal: [") || status().is_some_and(|status| FAILED_HOSTS.opens(status))
}

fn in_tree(document: &Document, at: usize, kind: Type) -> Option<usize> {
    let line = &document.lines[at];
    let (key, value) = (document.cell(line, 0), document.cell(line, 1));
    let is_outside_records = |node: usize| {
        let is_inner_record = |line: &Line| line.role == Role::Record && line.depth > 0;
        !document.ancestors(node).any(|above| is_inner_record(&document.lines[above]))
    };
    match kind {
        Type::Literal if value == b"true" && FAILURE_KEYS.contains(key) => {
            let object = document.parent(at)?;
            let has_message = document.children(object).any(|member| {
                let member = &document.lines[member];
                matches!(member.kind, Kind::Member(_)) && document.cell(member, 0) == b"msg"
            });
            has_message.then_some(object)
        }
        Type::Literal | Type::Null => None,
        _ if !ERROR_KEYS.contains(key) => None,
        _ => {
            let says_something = document.end(at) > at + 1 || value.iter().any(u8::is_ascii_alphabetic);
            (says_something && is_outside_records(at)).then_some(at)
        }
    }
}

/// Keeps the refusal at `node`. An answer that `is_text` cannot hold a part of a tree, so it gets its words.
pub fn keep(document: &Document, node: usize, is_text: bool, selection: &mut Selection) {
    let is_member = |at: &usize| matches!(document.lines[*at].kind, Kind::Member(_));
    let root = std::iter::once(node).chain(document.ancestors(node)).filter(is_member).last();
    let Some(root) = root.filter(|_| is_text) else { return selection.keep_node(node) };
    let mut text = Document::default();
    for line in lines(document, node) {
        text.push_text(Kind::Exact, 0, &line);
    }
    selection.insert(root, text);
}

/// What the device said, for a message.
pub fn words(document: &Document, node: usize) -> Option<String> {
    let lines: Vec<_> = lines(document, node).filter(|line| line != b"^").take(MAX_QUOTED_LINES).collect();
    let is_said = !lines.is_empty() && document.lines[node].kind != Kind::Note;
    is_said.then(|| bstr::join(", ", lines).to_str_lossy().into_owned())
}

fn lines(document: &Document, node: usize) -> impl Iterator<Item = Vec<u8>> {
    let words = document.lines[node..document.end(node)].iter().filter_map(|line| match line.kind {
        Kind::Member(Type::Object | Type::List | Type::Output) => None,
        Kind::Member(_) => Some(bstr::join(": ", document.cells(line).filter(|cell| !cell.is_empty()))),
        _ => Some(document.words(line).into_owned()),
    });
    words.map(|words| one_line(&words))
}
