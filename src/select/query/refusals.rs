//! A device's errors, which every answer shows.

use crate::input::is_device_error;
use crate::model::{Document, Kind, Role, Type};
use crate::spec::common::queries::{ERROR_KEYS, FAILURE_KEYS};

/// The nodes that say why there is no output, or less of it.
pub fn find(document: &Document) -> Vec<usize> {
    let mut nodes = Vec::new();
    for (at, line) in document.lines.iter().enumerate() {
        let node = match line.kind {
            Kind::Exact if !line.reminder && is_device_error(document.text(line)) => Some(at),
            Kind::Note => Some(at),
            Kind::Member(kind) => in_tree(document, at, kind),
            _ => None,
        };
        nodes.extend(node);
    }
    nodes
}

fn in_tree(document: &Document, at: usize, kind: Type) -> Option<usize> {
    let line = &document.lines[at];
    let (key, value) = (document.cell(line, 0), document.cell(line, 1));
    let is_outside_records = |node: usize| {
        let is_inner_record = |line: &crate::model::Line| line.role == Role::Record && line.depth > 0;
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

/// The words of a refusal, a line at a time.
pub fn lines(document: &Document, node: usize) -> impl Iterator<Item = Vec<u8>> {
    document.lines[node..document.end(node)].iter().filter_map(|line| match line.kind {
        Kind::Member(Type::Object | Type::List | Type::Output) => None,
        Kind::Member(_) => Some(bstr::join(": ", document.cells(line).filter(|cell| !cell.is_empty()))),
        _ => Some(document.words(line).into_owned()),
    })
}
