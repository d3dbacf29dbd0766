//! A wrapper around every value of a document, as in Junos's `"name": [{"data": "ge-0/0/0"}]`.
//!
//! It is taken off only if putting it back on every scalar member gives the same tree. Members with
//! the wrapper's own key, and `attributes` of an element, never have one.

use crate::parse::tree::value::Value;

const ATTRIBUTES_KEY: &str = "attributes";
/// With fewer, the note costs more than the wrappers.
const LEAST_WRAPPED: usize = 6;

/// Takes the wrapper off every value, if there is one, and returns its key.
pub fn take_off(root: &mut Value) -> Option<String> {
    let key = first_wrapper(root).filter(|key| key.chars().all(char::is_alphanumeric))?.to_owned();
    let (mut wrapped, mut bare) = (0, 0);
    visit(root, &key, &mut |value| {
        wrapped += usize::from(wrapper_of(value) == Some(&key));
        bare += usize::from(value.is_scalar());
    });
    if bare > 0 || wrapped < LEAST_WRAPPED {
        return None;
    }
    visit(root, &key, &mut |value| {
        if wrapper_of(value) == Some(&key)
            && let Value::List(items) = value
            && let Value::Object(members) = &mut items[0]
        {
            *value = members.remove(0).1;
        }
    });
    Some(key)
}

pub fn put_back(root: &mut Value, key: &str) {
    visit(root, key, &mut |value| {
        if value.is_scalar() {
            *value = Value::List(vec![Value::keyed(key.to_owned(), std::mem::replace(value, Value::Null))]);
        }
    });
}

fn wrapper_of<'v>(value: &'v Value) -> Option<&'v str> {
    let [item] = value.items() else { return None };
    let [(key, inner)] = item.members() else { return None };
    inner.is_scalar().then_some(key)
}

fn first_wrapper<'v>(value: &'v Value) -> Option<&'v str> {
    wrapper_of(value).or_else(|| value.children().find_map(first_wrapper))
}

/// Calls `act` on the value of each member that may have the wrapper.
fn visit(value: &mut Value, wrapper: &str, act: &mut impl FnMut(&mut Value)) {
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| visit(item, wrapper, act)),
        Value::Object(members) => {
            for (_, child) in members.iter_mut().filter(|(key, _)| key != wrapper && key != ATTRIBUTES_KEY) {
                act(child);
                visit(child, wrapper, act);
            }
        }
        _ => {}
    }
}
