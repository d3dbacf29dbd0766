//! A tree's lines back to JSON, Python or XML.
//!
//! A part of a long document has only its own brackets, tags and commas, so that the parts, compacted or not,
//! join into one document.

use std::io::{self, Write};

use quick_xml::escape::{escape, partial_escape};

use super::note::Opening;
use super::read::{PlainText, read};
use super::scalar::quote;
use crate::model::{Document, Form};
use crate::parse::tree::Ends;
use crate::parse::tree::syntax::python;
use crate::parse::tree::value::{COMMENT_KEY, Member, TEXT_KEY, Value, is_non_finite};

/// If line `note` opens a tree, writes it in the syntax that it came in and returns the line after
/// it. `document` must hold all of it: up to its end note or the next tree, or else to the end of the input.
pub fn expand(document: &Document, note: usize, plain: PlainText, out: &mut impl Write) -> io::Result<Option<usize>> {
    let Some((opening, root, next)) = read(document, note, plain) else { return Ok(None) };
    out.write_all(&spell(&opening, &root)).map(|()| Some(next))
}

pub fn spell(opening: &Opening, root: &Value) -> Vec<u8> {
    let (ends, mut out) = (opening.ends, Vec::new());
    match opening.form {
        Form::Xml => write_elements(root.members(), 0, ends, &mut out),
        Form::JsonLines => {
            for item in root.items() {
                Brackets { dialect: Dialect::Json, is_indented: false, out: &mut out }.write(item, 0, Ends::default());
                out.push(b'\n');
            }
        }
        Form::Json | Form::Python => {
            let dialect = if opening.form == Form::Python { Dialect::Python } else { Dialect::Json };
            Brackets { dialect, is_indented: true, out: &mut out }.write(root, 0, ends);
            out.extend_from_slice(if ends.unfinished > 0 { b",\n" } else { b"\n" });
        }
    }
    out
}

/// Appends `value` as JSON with no white space, which any parser reads: `NaN` and `Infinity` become strings.
pub fn write_json(value: &Value, ends: Ends, out: &mut Vec<u8>) {
    Brackets { dialect: Dialect::StrictJson, is_indented: false, out }.write(value, 0, ends);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Json,
    StrictJson,
    Python,
}

struct Brackets<'o> {
    dialect: Dialect,
    is_indented: bool,
    out: &'o mut Vec<u8>,
}

impl Brackets<'_> {
    fn write(&mut self, value: &Value, depth: usize, ends: Ends) {
        let [open, close] = match value {
            Value::Null => return self.write_word("null"),
            Value::Literal(text) => return self.write_word(text),
            Value::String(text) => return self.write_string(text),
            Value::Output(output) => return self.write_string(output.marker),
            Value::List(_) => *b"[]",
            Value::Object(_) => *b"{}",
        };
        if ends.resumed == 0 {
            self.out.push(open);
        }
        let count = value.items().len() + value.members().len();
        for (index, child) in value.children().enumerate() {
            let inner = ends.of_entry(index, count);
            if index > 0 {
                self.out.push(b',');
            }
            if inner.resumed == 0 {
                self.start_line(depth + 1);
                if let Some((key, _)) = value.members().get(index) {
                    self.write_string(key);
                    self.out.extend_from_slice(if self.is_indented { b": " } else { b":" });
                }
            }
            self.write(child, depth + 1, inner);
        }
        if ends.unfinished == 0 {
            if count > 0 {
                self.start_line(depth);
            }
            self.out.push(close);
        }
    }

    fn start_line(&mut self, depth: usize) {
        if self.is_indented {
            self.out.extend_from_slice(if self.out.is_empty() { b"" } else { b"\n" });
            indent(depth, self.out);
        }
    }

    fn write_word(&mut self, word: &str) {
        let own = match self.dialect {
            Dialect::StrictJson if is_non_finite(word.as_bytes()) => return self.write_string(word),
            Dialect::Python => python::WORDS.iter().find(|(_, json)| *json == word).map_or(word, |(python, _)| python),
            _ => word,
        };
        self.out.extend_from_slice(own.as_bytes());
    }

    fn write_string(&mut self, text: &str) {
        match self.dialect {
            Dialect::Python => quote(text.as_bytes(), self.out),
            _ => serde_json::to_writer(&mut *self.out, text).expect("memory takes any string"),
        }
    }
}

fn indent(depth: usize, out: &mut Vec<u8>) {
    out.resize(out.len() + 2 * depth, b' ');
}

/// Writes the comments and elements among `members`, indented.
fn write_elements(members: &[Member], depth: usize, ends: Ends, out: &mut Vec<u8>) {
    for (index, (name, value)) in members.iter().enumerate().filter(|(_, member)| is_content(member)) {
        let ends = ends.of_entry(index, members.len());
        match value {
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    write_element(name, item, depth, ends.of_entry(index, items.len()), out);
                }
            }
            _ => write_element(name, value, depth, ends, out),
        }
    }
}

fn is_content((name, _): &Member) -> bool {
    !name.starts_with('@') && name != TEXT_KEY
}

fn write_element(name: &str, value: &Value, depth: usize, ends: Ends, out: &mut Vec<u8>) {
    let put = |out: &mut Vec<u8>, parts: &[&str]| parts.iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
    let text = value.get(TEXT_KEY).unwrap_or(value).as_str().unwrap_or("");
    if ends.resumed == 0 {
        indent(depth, out);
        if name == COMMENT_KEY {
            return put(out, &["<!-- ", text, " -->\n"]);
        }
        put(out, &["<", name]);
        for (key, value) in value.members() {
            if let (Some(attribute), Some(text)) = (key.strip_prefix('@'), value.as_str()) {
                let text = escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;");
                put(out, &[" ", attribute, "=\"", &text, "\""]);
            }
        }
        let text = partial_escape(text).replace('\r', "&#13;");
        match value.members().iter().any(is_content) {
            true => put(out, &[">", &text, "\n"]),
            false if text.is_empty() => return put(out, &["/>\n"]),
            false => return put(out, &[">", &text, "</", name, ">\n"]),
        }
    }
    write_elements(value.members(), depth + 1, ends, out);
    if ends.unfinished == 0 {
        indent(depth, out);
        put(out, &["</", name, ">\n"]);
    }
}
