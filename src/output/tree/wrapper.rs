//! A wrapper around every value of a document, as in Junos's `"name": [{"data": "ge-0/0/0"}]`.
//!
//! It is taken off only if putting it back on every scalar member gives the same tree. Members with
//! the wrapper's own key, and `attributes` of an element, never have one.

use super::node::Node;
use crate::model::{Document, Type};
use crate::parse::tree::value::Value;

const ATTRIBUTES_KEY: &str = "attributes";
/// With fewer, the note costs more than the wrappers.
const MIN_WRAPPED: usize = 6;

/// If every value has a wrapper, its key and the tree without it.
pub fn take_off(root: Node) -> Option<(String, Document)> {
    let source = root.document;
    let nodes = (root.at..root.at + root.size()).map(|at| Node { document: source, at });
    let key = str::from_utf8(nodes.clone().find_map(wrapped)?.key()).ok()?;
    let mut lists = Vec::new();
    if !key.chars().all(char::is_alphanumeric) || !find_wrapped(root, key, &mut lists) || lists.len() < MIN_WRAPPED {
        return None;
    }
    let (mut bare, mut lists, mut next) = (Document::new(source.syntax), lists.into_iter().peekable(), root.at);
    for node in nodes {
        if let Some((_, scalar)) = lists.next_if(|(list, _)| *list == node.at) {
            bare.push_cells(scalar.line().kind, node.line().depth, [node.key(), scalar.text()]).level =
                node.line().level;
            next = node.at + node.size();
        } else if node.at >= next {
            bare.push_from(source, node.line());
        }
    }
    bare.link();
    Some((key.to_owned(), bare))
}

/// The scalar in `[{"key": scalar}]`.
#[inline]
fn wrapped(list: Node) -> Option<Node> {
    let item = (list.kind() == Type::List).then(|| list.only_child())??;
    item.only_child().filter(|inner| item.kind() == Type::Object && inner.is_scalar())
}

/// Appends the line of each wrapper under `value`, with its scalar. Returns false if some value lacks one.
fn find_wrapped<'d>(value: Node<'d>, key: &str, lists: &mut Vec<(usize, Node<'d>)>) -> bool {
    value.children().all(|child| match wrapped(child).filter(|scalar| scalar.key() == key.as_bytes()) {
        _ if value.kind() == Type::List => find_wrapped(child, key, lists),
        _ if child.key() == key.as_bytes() || child.key() == ATTRIBUTES_KEY.as_bytes() => true,
        Some(scalar) => {
            lists.push((child.at, scalar));
            true
        }
        None => matches!(child.kind(), Type::List | Type::Object) && find_wrapped(child, key, lists),
    })
}

pub fn put_back(value: &mut Value, wrapper: &str) {
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| put_back(item, wrapper)),
        Value::Object(members) => {
            for (_, child) in members.iter_mut().filter(|(key, _)| key != wrapper && key != ATTRIBUTES_KEY) {
                if child.is_scalar() {
                    *child = Value::List(vec![Value::keyed(wrapper.to_owned(), std::mem::replace(child, Value::Null))]);
                } else {
                    put_back(child, wrapper);
                }
            }
        }
        _ => {}
    }
}
