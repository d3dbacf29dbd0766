//! Documents as values: trees, tables and the text around them, in order.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::document::{Document, Kind, Line};
use crate::tree::{self, Form, Value};

pub enum Block<'d> {
    /// Lines outside any table or tree, with their nesting as indentation.
    Text(Vec<Cow<'d, str>>),
    Table {
        columns: Vec<Cow<'d, str>>,
        rows: Vec<Value<'d>>,
    },
    Data(Form, Value<'d>),
}

pub fn read(documents: &[Document]) -> Result<Vec<Block<'_>>, String> {
    let mut blocks = Vec::new();
    for document in documents {
        let mut at = 0;
        while let Some(line) = document.lines.get(at) {
            at = if let Some((form, mut root, next)) = tree::read(document, at, &|_, _| Vec::new()) {
                // What a profile left out is said within the tree's lines.
                for note in document.lines[at + 1..next].iter().filter(|line| line.kind == Kind::Note) {
                    if document.text(note) != form.end_note().as_bytes() {
                        add_text(&mut blocks, document, note)?;
                    }
                }
                if form == Form::Xml {
                    gather_repeats(&mut root);
                }
                add_data(&mut blocks, form, root);
                next
            } else if line.kind == Kind::Header {
                add_table(&mut blocks, document, at)?;
                document.table_end(at)
            } else {
                add_text(&mut blocks, document, line)?;
                at + 1
            };
        }
    }
    Ok(blocks)
}

/// A lone tree or table as itself, and anything else as a list of `text`, `table` and `data` objects.
pub fn into_value(blocks: Vec<Block>) -> Value {
    let is_lone = matches!(blocks[..], [Block::Table { .. } | Block::Data(..)]);
    let mut values = blocks.into_iter().map(|block| match block {
        Block::Text(lines) => ("text", Value::List(lines.into_iter().map(Value::String).collect())),
        Block::Table { rows, .. } => ("table", Value::List(rows)),
        Block::Data(_, root) => ("data", root),
    });
    if is_lone && let Some((_, lone)) = values.next() {
        return lone;
    }
    Value::List(values.map(|(key, value)| Value::keyed(key, value)).collect())
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let refusal = |_| format!("the input is not UTF-8 in {:?}", bstr::BStr::new(&bytes[..bytes.len().min(80)]));
    str::from_utf8(bytes).map(Cow::Borrowed).map_err(refusal)
}

fn add_text<'d>(blocks: &mut Vec<Block<'d>>, document: &'d Document, line: &Line) -> Result<(), String> {
    let mut text = if line.in_table() {
        utf8(&bstr::join(" ", document.cells(line)))?.into_owned().into()
    } else {
        utf8(document.text(line))?
    };
    if line.depth > 0 {
        text = (" ".repeat(line.depth.into()) + &text).into();
    }
    match blocks.last_mut() {
        Some(Block::Text(lines)) => lines.push(text),
        _ => blocks.push(Block::Text(vec![text])),
    }
    Ok(())
}

fn add_table<'d>(blocks: &mut Vec<Block<'d>>, document: &'d Document, header: usize) -> Result<(), String> {
    let lines = &document.lines[header..document.table_end(header)];
    if lines.len() == 1 {
        return add_text(blocks, document, &lines[0]);
    }
    let columns = distinct(document.cells(&lines[0]).map(utf8).collect::<Result<_, _>>()?);
    let row = |line| {
        let members =
            columns.iter().zip(document.cells(line)).map(|(name, cell)| Ok((name.clone(), Value::String(utf8(cell)?))));
        members.collect::<Result<_, String>>().map(Value::Object)
    };
    let more = lines[1..].iter().map(row).collect::<Result<Vec<_>, _>>()?;
    match blocks.last_mut() {
        Some(Block::Table { columns: same, rows }) if *same == columns => rows.extend(more),
        _ => blocks.push(Block::Table { columns, rows: more }),
    }
    Ok(())
}

/// Joins the parts of a long list, and of JSON Lines.
fn add_data<'d>(blocks: &mut Vec<Block<'d>>, form: Form, root: Value<'d>) {
    let Some(Block::Data(open, Value::List(items))) = blocks.last_mut() else {
        return blocks.push(Block::Data(form, root));
    };
    match (*open, form, root) {
        (Form::JsonLines, Form::Json, value) => items.push(value),
        (Form::JsonLines, Form::JsonLines, Value::List(more))
        | (Form::ListBegins, Form::ListContinues | Form::ListEnds, Value::List(more)) => items.extend(more),
        (_, _, root) => blocks.push(Block::Data(form, root)),
    }
}

/// `names`, with a number after each that came before: `Status`, `Status 2`.
pub fn distinct(mut names: Vec<Cow<str>>) -> Vec<Cow<str>> {
    let (mut seen, mut repeats) = (HashSet::new(), HashMap::new());
    for name in &mut names {
        let original = name.clone();
        while !seen.insert(name.clone()) {
            *name =
                format!("{original} {}", repeats.entry(original.clone()).and_modify(|n| *n += 1).or_insert(2)).into();
        }
    }
    names
}

/// Makes one list of an element's children of one name, even where others stand between them.
fn gather_repeats(value: &mut Value) {
    match value {
        Value::List(items) => items.iter_mut().for_each(gather_repeats),
        Value::Object(members) => {
            let mut places = HashMap::new();
            for (key, mut child) in std::mem::take(members) {
                gather_repeats(&mut child);
                let place = *places.entry(key.clone()).or_insert(members.len());
                let Some((_, earlier)) = members.get_mut(place) else {
                    members.push((key, child));
                    continue;
                };
                let into_items = |value| if let Value::List(items) = value { items } else { vec![value] };
                let mut items = into_items(std::mem::replace(earlier, Value::Null));
                items.extend(into_items(child));
                *earlier = Value::List(items);
            }
        }
        _ => {}
    }
}
