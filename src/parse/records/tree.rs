//! The records of JSON and XML: the objects in a list, and the like members of a map.

use crate::model::{Document, Kind, Role, Type};
use crate::text::hash;

/// How many of two objects' first keys are compared.
const COMPARED_KEYS: usize = 6;

pub fn find(document: &mut Document) {
    document.link();
    let mut objects = Vec::new();
    for parent in 0..document.lines.len() {
        let Kind::Member(container @ (Type::List | Type::Object)) = document.lines[parent].kind else { continue };
        objects.clear();
        objects.extend(document.children(parent).filter(|&at| document.lines[at].kind == Kind::Member(Type::Object)));
        let are_alike =
            || objects.windows(2).filter(|pair| share_keys(document, pair[0], pair[1])).count() * 2 >= objects.len();
        let is_map = || objects.len() > 1 && objects.len() * 2 > document.children(parent).count() && are_alike();
        if container == Type::Object && !is_map() {
            continue;
        }
        for &at in &objects {
            // Junos wraps each value in a list of one object of one member.
            if objects.len() > 1 || document.children(at).nth(1).is_some() {
                document.lines[at].shape = hash(document.cell(&document.lines[parent], 0)) as u32 | 1 << 31;
                document.lines[at].role = Role::Record;
            }
        }
    }
    super::find_holders(document);
    let root = document.lines.iter().position(|line| matches!(line.kind, Kind::Member(_)) && line.depth == 0);
    if let Some(root) = root.filter(|&root| document.lines[root].role == Role::Line) {
        document.lines[root].role = Role::Record;
    }
}

fn share_keys(document: &Document, a: usize, b: usize) -> bool {
    let keys =
        |object: usize| document.children(object).take(COMPARED_KEYS).map(|at| document.cell(&document.lines[at], 0));
    keys(a).filter(|key| keys(b).any(|other| other == *key)).count() * 2 >= keys(a).count().max(1)
}
