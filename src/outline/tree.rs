//! JSON and XML as lines to compare.
//!
//! The compact form picks tables and joins keys to suit the data at hand, so one more item can
//! change how all the others look. Here a value's line never depends on its neighbours.

use crate::model::Form;
use crate::model::{Document, Kind};
use crate::output::tree::Spelling;
use crate::parse::tree::{TEXT_KEY, Value};

/// Junos wraps every JSON value in an object with this key.
const JUNOS_TEXT_KEY: &str = "data";

/// Appends a line for each member. A list of objects repeats its key, as XML does, so that it looks
/// the same as a lone object. Returns where each piece of device output belongs.
pub fn write(form: Form, root: &mut Value, document: &mut Document) -> Vec<(usize, u16)> {
    // A tree goes under the host that announces it.
    let depth = document.lines.len().min(1) as u16;
    let mut writer = Writer { document, spelling: Spelling { all_strings: form == Form::Xml }, places: Vec::new() };
    match root {
        Value::List(items) if !items.is_empty() => items.iter().for_each(|item| writer.item(item, depth)),
        Value::Object(members) if !members.is_empty() => writer.members("", root, depth),
        _ => writer.item(root, depth),
    }
    writer.places
}

struct Writer<'d> {
    document: &'d mut Document,
    spelling: Spelling,
    places: Vec<(usize, u16)>,
}

impl Writer<'_> {
    fn members(&mut self, prefix: &str, object: &Value, depth: u16) {
        for (key, value) in object.members() {
            let is_own_text = !prefix.is_empty() && is_text(key, value);
            let mut label = String::from(prefix);
            if !is_own_text {
                label.extend((!prefix.is_empty()).then_some('.'));
                Spelling { all_strings: true }.write(&Value::string(&**key), &mut label);
            }
            self.member(&label, value, depth);
        }
    }

    fn member(&mut self, label: &str, value: &Value, depth: u16) {
        let has_text = || value.members().iter().any(|(key, value)| is_text(key, value));
        match value {
            // An element's attributes stand beside its text, under its name.
            Value::Object(members) if has_text() && members.iter().all(is_part_of_text) => {
                self.members(label, value, depth)
            }
            Value::List(items) if !items.is_empty() && items.iter().all(|item| matches!(item, Value::Object(_))) => {
                items.iter().for_each(|item| self.member(label, item, depth));
            }
            _ => self.entry(&format!("{label}:"), value, depth),
        }
    }

    fn item(&mut self, value: &Value, depth: u16) {
        self.entry(if is_block(value) { "item:" } else { "-" }, value, depth);
    }

    fn entry(&mut self, opening: &str, value: &Value, depth: u16) {
        let mut line = String::from(opening);
        if !is_block(value) {
            line.push(' ');
            self.spelling.write(value, &mut line);
        }
        self.document.push_text(Kind::Text, depth, line.as_bytes());
        if let Value::Output(_) = value {
            self.places.push((self.document.lines.len(), depth + 1));
        } else if is_block(value) {
            self.members("", value, depth + 1);
            value.items().iter().for_each(|item| self.item(item, depth + 1));
        }
    }
}

fn is_block(value: &Value) -> bool {
    !value.members().is_empty() || !value.items().iter().all(Value::is_scalar)
}

fn is_text(key: &str, value: &Value) -> bool {
    (key == TEXT_KEY || key == JUNOS_TEXT_KEY) && value.is_scalar()
}

fn is_part_of_text((key, value): &(std::borrow::Cow<str>, Value)) -> bool {
    is_text(key, value) || key.starts_with('@') || key == "attributes"
}
