//! Documents as values: trees, tables, records and the text around them, in order.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::model::{Document, Form, Kind, Role, Syntax};
use crate::parse::names::{self, Named, Names};
use crate::parse::records::name_column;
use crate::parse::tree::value::Member;
use crate::parse::tree::{Ends, Value, value_at};

/// The members that hold what is no field.
const TEXT: &str = "text";
const TABLE: &str = "table";
const RECORDS: &str = "records";

pub enum Content<'d> {
    /// Lines outside any table, record or tree, with their nesting as indentation.
    Text(Vec<Cow<'d, str>>),
    Table {
        columns: Vec<Cow<'d, str>>,
        rows: Vec<Value<'d>>,
    },
    Records(Vec<Value<'d>>),
    /// A document, or a part of a long one.
    Data(Form, Value<'d>, Ends),
}

pub struct Block<'d> {
    pub content: Content<'d>,
    /// The host, and the fields of the headings and titles that it is under.
    pub context: Vec<Member<'d>>,
}

pub fn read(document: &Document) -> Result<Vec<Block<'_>>, String> {
    let mut blocks = Vec::new();
    Blocks { document, names: Names::new(document), blocks: &mut blocks, last_parent: None }.read()?;
    Ok(blocks)
}

impl<'d> Content<'d> {
    /// The member of a block's object that holds it, and its value.
    pub fn into_member(self) -> (&'static str, Value<'d>) {
        match self {
            Content::Text(lines) => (TEXT, Value::List(lines.into_iter().map(Value::String).collect())),
            Content::Table { rows, .. } => (TABLE, Value::List(rows)),
            Content::Records(records) => (RECORDS, Value::List(records)),
            Content::Data(_, root, _) => ("data", root),
        }
    }
}

/// What kind of block came last, so that a table or a run that a window cut stays one.
#[derive(Default, PartialEq, Eq)]
pub enum Last {
    #[default]
    Other,
    Text,
    Table(Vec<String>),
    Records,
    JsonLines,
}

impl Last {
    /// Notes that `content` comes next, and returns whether it goes on with the last block. Only a document's
    /// first block can.
    pub fn goes_on_with(&mut self, content: &Content, is_first: bool) -> bool {
        let next = match content {
            Content::Text(_) => Last::Text,
            Content::Table { columns, .. } => Last::Table(columns.iter().map(|name| name.to_string()).collect()),
            Content::Records(_) => Last::Records,
            Content::Data(Form::JsonLines, ..) => Last::JsonLines,
            Content::Data(Form::Json, ..) if is_first && *self == Last::JsonLines => Last::JsonLines,
            Content::Data(..) => Last::Other,
        };
        let goes_on = is_first && next == *self && next != Last::Other;
        *self = next;
        goes_on
    }
}

struct Blocks<'b, 'd> {
    document: &'d Document,
    names: Names<'d>,
    blocks: &'b mut Vec<Block<'d>>,
    /// What the last record was under.
    last_parent: Option<Option<usize>>,
}

impl<'d> Blocks<'_, 'd> {
    fn read(&mut self) -> Result<(), String> {
        let (document, mut at) = (self.document, 0);
        while let Some(line) = document.lines.get(at) {
            let mut next = document.end(at);
            match (line.kind, document.syntax) {
                (Kind::Member(_), Syntax::Tree(form)) => {
                    // What a profile left out is said within the tree's lines.
                    for note in (at..next).filter(|&inner| document.lines[inner].kind == Kind::Note) {
                        self.add_text(note)?;
                    }
                    self.add_data(at, form);
                }
                (Kind::Header, _) if (at..next).any(|row| document.lines[row].kind == Kind::Row) => {
                    self.add_table(at)?
                }
                (Kind::Text | Kind::Exact, _) if line.role == Role::Record => self.add_record(at)?,
                _ => {
                    next = at + 1;
                    if !line.reminder {
                        self.add_text(at)?;
                    }
                }
            }
            at = next;
        }
        Ok(())
    }

    fn add_text(&mut self, at: usize) -> Result<(), String> {
        let line = &self.document.lines[at];
        let mut text = match self.document.words(line) {
            Cow::Borrowed(text) => utf8(text)?,
            Cow::Owned(text) => utf8(&text)?.into_owned().into(),
        };
        if line.depth > 0 {
            text = (" ".repeat(line.depth.into()) + &text).into();
        }
        match self.blocks.last_mut().map(|last| &mut last.content) {
            Some(Content::Text(lines)) => lines.push(text),
            _ => self.blocks.push(Block { content: Content::Text(vec![text]), context: Vec::new() }),
        }
        Ok(())
    }

    fn add_table(&mut self, header: usize) -> Result<(), String> {
        let (columns, more) = self.table(header)?;
        match self.blocks.last_mut().map(|last| &mut last.content) {
            Some(Content::Table { columns: same, rows }) if *same == columns => rows.extend(more),
            _ => self.add_block(header, Content::Table { columns, rows: more })?,
        }
        Ok(())
    }

    fn add_record(&mut self, at: usize) -> Result<(), String> {
        let (record, parent) = (Value::Object(self.members(at)?), self.document.parent(at));
        // A record that stands beside a heading ends the run of those under it.
        let leaves_heading = self.last_parent.replace(parent).is_some_and(|last| last != parent);
        match self.blocks.last_mut().map(|last| &mut last.content) {
            Some(Content::Records(records)) if !leaves_heading => records.push(record),
            _ => self.add_block(at, Content::Records(vec![record]))?,
        }
        Ok(())
    }

    fn add_data(&mut self, at: usize, form: Form) {
        let (mut root, ends) = (value_at(self.document, at), Ends::of(self.document, at));
        if form == Form::Xml {
            gather_repeats(&mut root, ends);
        }
        self.blocks.push(Block { content: Content::Data(form, root, ends), context: Vec::new() });
    }

    /// Adds a block that starts at line `at`, with the fields of the lines that qualify it.
    fn add_block(&mut self, at: usize, content: Content<'d>) -> Result<(), String> {
        let context = with_distinct_keys(field_members(&self.names.context(at))?);
        self.blocks.push(Block { content, context });
        Ok(())
    }

    /// The names of the table at `header`, and an object for each row. A row that goes on from the one above
    /// gets that row's name.
    fn table(&mut self, header: usize) -> Result<(Vec<Cow<'d, str>>, Vec<Value<'d>>), String> {
        let document = self.document;
        let headings = (0..document.cells(&document.lines[header]).len())
            .map(|column| utf8(names::column_name(document, header, column)));
        let columns = distinct(headings.collect::<Result<_, _>>()?);
        let (name_column, mut rows, mut at) = (name_column(document, header), Vec::new(), header + 1);
        while at < document.end(header) {
            let line = &document.lines[at];
            if line.kind != Kind::Row {
                rows.push(Value::Object(self.members(at)?));
                at = document.end(at);
                continue;
            }
            let mut members = Vec::with_capacity(columns.len());
            for (column, (name, cell)) in columns.iter().zip(document.cells(line)).enumerate() {
                let cell = if column == name_column && cell.is_empty() { self.names.name(at, &[]) } else { cell };
                members.push((name.clone(), Value::String(utf8(cell)?)));
            }
            let details = document.children(at).take_while(|&child| document.lines[child].kind != Kind::Row);
            at += 1;
            let mut more = Vec::new();
            for detail in details {
                more.push(Value::Object(self.members(detail)?));
                at = document.end(detail);
            }
            if !more.is_empty() {
                members.push((RECORDS.into(), Value::List(more)));
            }
            rows.push(Value::Object(members));
        }
        Ok((columns, rows))
    }

    /// A node's fields, its other words, and the tables and records within it. Configuration has its exact lines as text.
    fn members(&mut self, at: usize) -> Result<Vec<Member<'d>>, String> {
        let document = self.document;
        let (mut texts, mut rows, mut records) = (Vec::new(), Vec::new(), Vec::new());
        if document.lines[at].kind == Kind::Header {
            return Ok(vec![(TABLE.into(), Value::List(self.table(at)?.1))]);
        }
        let mut fields = self.names.of_record(at);
        for text in fields.extract_if(.., |field| field.is_text()) {
            if document.lines[text.line].kind != Kind::Exact {
                texts.push(Value::String(utf8(text.value)?));
            }
        }
        let mut line = at;
        while line < document.end(at) {
            let inner = &document.lines[line];
            match (inner.role, inner.kind) {
                (Role::Table, _) => rows.extend(self.table(line)?.1),
                (Role::Record, _) if line > at => records.push(Value::Object(self.members(line)?)),
                (_, kind) => {
                    texts.extend(
                        matches!(kind, Kind::Note | Kind::Exact)
                            .then(|| utf8(document.text(inner)))
                            .transpose()?
                            .map(Value::String),
                    );
                    line += 1;
                    continue;
                }
            }
            line = document.end(line);
        }
        let mut members = with_distinct_keys(field_members(&fields)?);
        for (key, items) in [(TEXT, texts), (TABLE, rows), (RECORDS, records)] {
            if !items.is_empty() {
                members.push((key.into(), Value::List(items)));
            }
        }
        Ok(members)
    }
}

fn field_members<'d>(fields: &[Named<'d>]) -> Result<Vec<Member<'d>>, String> {
    let name = |field: &Named<'d>| match &field.name {
        Cow::Borrowed(name) => utf8(name),
        Cow::Owned(name) => Ok(utf8(name)?.into_owned().into()),
    };
    fields.iter().map(|field| Ok((name(field)?, Value::String(utf8(field.value)?)))).collect()
}

/// `members`, renamed where a key came before or is one of ours.
fn with_distinct_keys(members: Vec<Member>) -> Vec<Member> {
    let (keys, values): (Vec<_>, Vec<_>) = members.into_iter().unzip();
    let ours = [TEXT, TABLE, RECORDS];
    distinct(ours.into_iter().map(Cow::Borrowed).chain(keys).collect())
        .into_iter()
        .skip(ours.len())
        .zip(values)
        .collect()
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let refusal = |_| format!("the input is not UTF-8 in {:?}", bstr::BStr::new(&bytes[..bytes.len().min(80)]));
    str::from_utf8(bytes).map(Cow::Borrowed).map_err(refusal)
}

/// `names`, with a number after each that came before: `Status`, `Status 2`.
pub fn distinct(mut names: Vec<Cow<str>>) -> Vec<Cow<str>> {
    let (mut seen, mut repeats) = (HashSet::default(), HashMap::default());
    for name in &mut names {
        let original = name.clone();
        while !seen.insert(name.clone()) {
            *name =
                format!("{original} {}", repeats.entry(original.clone()).and_modify(|n| *n += 1).or_insert(2)).into();
        }
    }
    names
}

/// Makes one list of an element's children of one name, even where others stand between them. A child that
/// is partly in another part keeps its place.
fn gather_repeats(value: &mut Value, ends: Ends) {
    let count = value.items().len() + value.members().len();
    match value {
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                gather_repeats(item, ends.of_entry(index, count));
            }
        }
        Value::Object(members) => {
            let mut places = HashMap::default();
            for (index, (key, mut child)) in
                std::mem::replace(members, Vec::with_capacity(count)).into_iter().enumerate()
            {
                let ends = ends.of_entry(index, count);
                gather_repeats(&mut child, ends);
                let place = if ends.is_whole() && count > 1 {
                    *places.entry(key.clone()).or_insert(members.len())
                } else {
                    count
                };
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
