//! A tree's lines back to JSON or XML.

use std::io::{self, Write};

use super::read::{PlainText, read};
use crate::model::{Document, Form};
use crate::parse::tree::{Value, syntax};

/// If line `note` opens a tree, writes it in the syntax that it came in and returns the line after
/// it. `document` must hold all of it: up to its end note, or else to the end of the input.
pub fn expand(document: &Document, note: usize, plain: PlainText, out: &mut impl Write) -> io::Result<Option<usize>> {
    let Some((form, root, next)) = read(document, note, plain) else { return Ok(None) };
    write(form, &root, out).map(|()| Some(next))
}

/// Writes `root` in the syntax that it came in. A part of a long list has only its own brackets and
/// commas, so that the parts, compacted or not, join into one list.
pub fn write(form: Form, root: &Value, out: &mut impl Write) -> io::Result<()> {
    let (open, separator, close) = match form {
        Form::Xml => return syntax::xml::write(root.members(), 0, out),
        Form::Json => {
            serde_json::to_writer_pretty(&mut *out, root)?;
            return out.write_all(b"\n");
        }
        Form::JsonLines => ("", "\n", "\n"),
        Form::ListBegins => ("[\n", ",\n", ",\n"),
        Form::ListContinues => ("", ",\n", ",\n"),
        Form::ListEnds => ("", ",\n", "\n]\n"),
    };
    for (index, item) in root.items().iter().enumerate() {
        out.write_all(if index == 0 { open } else { separator }.as_bytes())?;
        serde_json::to_writer(&mut *out, item)?;
    }
    out.write_all(close.as_bytes())
}
