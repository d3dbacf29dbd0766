//! Runs the templates for one command's output.

use std::collections::HashMap;

use bstr::ByteSlice;
use textfsm_core::{ListItem, Template, Value as Field, ValueOption};

use super::index;
use crate::input::Output;
use crate::input::is_device_error;
use crate::model::{Document, Form, Kind, Syntax, level};
use crate::model::{Dropped, note};
use crate::options::{Format, Options};
use crate::parse::tree::{self, Value};
use crate::parse::{records, text};
use crate::spec::{Templates, read_text};

const OMITTED: &str = "all that the TextFSM template does not capture";

struct Table {
    columns: Vec<String>,
    /// The columns that name a row.
    keys: Vec<String>,
    rows: Vec<Vec<Field>>,
}

pub fn document(
    templates: &Templates,
    output: &Output,
    options: &Options,
    dropped: &mut Vec<Dropped>,
) -> Result<Document, String> {
    let text = output.body.to_str().map_err(|_| "the output is not UTF-8")?;
    let table = if templates.is_index {
        by_index(templates, output, options, text)?
    } else {
        Table::parse(&templates.text, text)?
    };
    if table.rows.is_empty() {
        return Err("the template found no rows".to_owned());
    }

    let mut document = Document::new(Syntax::Tree(Form::Json));
    text::push_opening(output.opening, &mut document);
    let remedy = options.fetch_hint.as_deref().unwrap_or("drop --textfsm");
    document.push_text(Kind::Note, 0, format!("[omitted: {OMITTED}; for all, {remedy}]").as_bytes());
    note(dropped, Dropped::Omitted(OMITTED.to_owned()));
    // Programs expect every column in every row. In the notation a blank cell says the same for less.
    tree::push_members(&table.into_value(options.format != Format::Terse), level::BODY, &mut document, &mut Vec::new());
    // Without the device's complaint, output that was cut off would look whole.
    for line in output.body.lines().filter(|line| is_device_error(line)) {
        document.push_text(Kind::Exact, 0, line);
    }
    records::find(&mut document, None);
    Ok(document)
}

fn by_index(templates: &Templates, output: &Output, options: &Options, text: &str) -> Result<Table, String> {
    let command = output.command.as_deref().ok_or("no command is known; give --cmd")?;
    // Output that was filtered still has the rows of its command.
    let command = command.split(" | ").next().unwrap_or(command).split_whitespace().collect::<Vec<_>>().join(" ");
    let platform = options.platform.as_deref().unwrap_or_default();
    let platforms = [platform, &crate::spec::platform::canonical(platform)];
    let find = |command: &str| index::templates(&templates.text, &platforms, command);
    let names = find(&command).or_else(|| find(&command.to_lowercase())).ok_or_else(|| match platform {
        "" => "no platform is known; give --platform".to_owned(),
        _ => format!("the index has no template for {command:?} on {platform}"),
    })?;
    let mut tables = names.iter().map(|name| {
        let source = read_text(&templates.path.with_file_name(name)).map_err(|error| error.to_string());
        source.and_then(|source| Table::parse(&source, text)).map_err(|why| format!("{name}: {why}"))
    });
    let first = tables.next().ok_or("the index names no template")??;
    tables.try_fold(first, |table, more| Ok(table.extended(more?)))
}

impl Table {
    fn parse(source: &str, text: &str) -> Result<Table, String> {
        let is_ascii = text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t' | b'\r' | b'\n'));
        let source = if is_ascii { &with_ascii_classes(source) } else { source };
        let template = Template::parse_str(source).map_err(|error| error.to_string())?;
        let rows = template.parser().parse_text(text).map_err(|error| error.to_string())?;
        if has_misaligned_lists(&template, &rows) {
            return Err("its parallel lists have gaps, which would pair the wrong values".to_owned());
        }
        let names = |only_keys: bool| {
            let values = template.values().iter().filter(|value| !only_keys || value.has_option(ValueOption::Key));
            values.map(|value| value.name.to_lowercase()).collect()
        };
        Ok(Table { columns: names(false), keys: names(true), rows })
    }

    /// Adds `other`'s new columns as TextFSM's `CliTable` does: by key, or by place if there is none.
    fn extended(mut self, other: Table) -> Table {
        let key_of = |table: &Table, row: &[Field]| -> Vec<_> {
            let cell =
                |key| table.columns.iter().position(|column| column == key).map(|column| row[column].as_string());
            self.keys.iter().map(cell).collect()
        };
        let by_key: HashMap<_, _> = other.rows.iter().rev().map(|row| (key_of(&other, row), row)).collect();
        let partners: Vec<_> = match self.keys.is_empty() {
            true => (0..self.rows.len()).map(|index| other.rows.get(index)).collect(),
            false => self.rows.iter().map(|row| by_key.get(&key_of(&self, row)).copied()).collect(),
        };
        for (index, column) in other.columns.iter().enumerate() {
            if !self.columns.contains(column) {
                self.columns.push(column.clone());
                for (row, partner) in self.rows.iter_mut().zip(&partners) {
                    row.push(partner.map_or(Field::Empty, |partner| partner[index].clone()));
                }
            }
        }
        self
    }

    fn into_value(self, keeps_empty: bool) -> Value<'static> {
        let row = |fields: Vec<Field>| {
            let members = self.columns.iter().zip(fields).filter(|(_, field)| keeps_empty || !field.is_empty());
            Value::Object(members.map(|(name, field)| (name.clone().into(), value(field))).collect())
        };
        Value::List(self.rows.into_iter().map(row).collect())
    }
}

/// A template that matches printable ASCII just as `source` does. Unicode classes take most of a call's
/// time to compile.
fn with_ascii_classes(source: &str) -> String {
    let (mut characters, mut ascii) = (source.chars(), String::new());
    while let Some(character) = characters.next() {
        match (character, if character == '\\' { characters.next() } else { None }) {
            (_, Some('d')) => ascii.push_str("[0-9]"),
            (_, Some('w')) => ascii.push_str("[0-9A-Z_a-z]"),
            (_, Some('s')) => ascii.push_str(r"[\t\r\x20]"),
            (_, Some('S')) => ascii.push_str("[!-~]"),
            (_, escaped) => ascii.extend([character].into_iter().chain(escaped)),
        }
    }
    ascii
}

fn value(field: Field) -> Value<'static> {
    let item = |item| match item {
        ListItem::String(text) => Value::string(text),
        ListItem::Dict(groups) => {
            let mut members: Vec<_> = groups.into_iter().collect();
            members.sort();
            Value::Object(members.into_iter().map(|(name, text)| (name.into(), Value::string(text))).collect())
        }
    };
    match field {
        Field::Empty => Value::string(""),
        Field::Single(text) => Value::string(text),
        Field::List(items) => Value::List(items.into_iter().map(item).collect()),
    }
}

/// Python's TextFSM adds `None` to a list whose optional group did not match, and the library adds
/// nothing. So lists that the same rules fill must be equally long, or their items no longer pair up.
fn has_misaligned_lists(template: &Template, rows: &[Vec<Field>]) -> bool {
    let states = template.state_order().iter().filter_map(|name| template.get_state(name));
    let rules: Vec<_> = states.flat_map(|state| &state.rules).collect();
    let mut by_rules: HashMap<Vec<bool>, Vec<usize>> = HashMap::new();
    for (column, value) in template.values().iter().enumerate().filter(|(_, value)| value.has_option(ValueOption::List))
    {
        let group = format!("(?P<{}>", value.name);
        by_rules
            .entry(rules.iter().map(|rule| rule.regex_pattern.contains(&group)).collect())
            .or_default()
            .push(column);
    }
    let differ = |row: &[Field], columns: &[usize]| {
        let mut lengths = columns.iter().filter_map(|&column| match &row[column] {
            Field::List(items) if !items.is_empty() => Some(items.len()),
            _ => None,
        });
        lengths.next().is_some_and(|first| lengths.any(|length| length != first))
    };
    rows.iter().any(|row| by_rules.values().any(|columns| differ(row, columns)))
}
