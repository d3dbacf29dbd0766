//! A spelling that is the same for equal trees, to check a round trip by.

use super::{Tree, Value, value_at};
use crate::model::{Form, Kind, Syntax, Type};

impl Tree<'_> {
    /// Appends lines whose words are the same for equal trees, however each was laid out or streamed.
    pub fn write_for_comparison(&self, out: &mut Vec<u8>) {
        let mut document = self.document.clone();
        document.link();
        let keeps_order = document.syntax == Syntax::Tree(Form::Xml);
        for (at, line) in document.lines.iter().enumerate() {
            match line.kind {
                Kind::Member(_) if line.depth > 0 => {}
                Kind::Member(Type::List) => {
                    value_at(&document, at).items().iter().for_each(|item| write_canonical(item, keeps_order, out));
                }
                Kind::Member(_) => write_canonical(&value_at(&document, at), keeps_order, out),
                _ => out.extend([b"\n", document.text(line), b"\n"].concat()),
            }
        }
    }
}

/// One line for each key and scalar, and each line of a string. The order of JSON keys is not data.
fn write_canonical(value: &Value, keeps_order: bool, out: &mut Vec<u8>) {
    let mut line = |parts: [&str; 2]| out.extend([parts[0], parts[1], "\n"].concat().into_bytes());
    match value {
        Value::Null | Value::Output(_) => line(["<null>", ""]),
        Value::Literal(text) => line(["<literal>", text]),
        Value::String(text) => line(["", text]),
        Value::List(items) => {
            line(["<list>", ""]);
            items.iter().for_each(|item| write_canonical(item, keeps_order, out));
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| (!keeps_order).then_some(key));
            for (key, value) in members {
                out.extend(["<key>", key, "\n"].concat().into_bytes());
                write_canonical(value, keeps_order, out);
            }
        }
    }
    out.extend_from_slice(if value.is_scalar() { b"" } else { b"<end>\n" });
}
