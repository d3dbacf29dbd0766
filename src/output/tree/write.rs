//! A tree as nested `key: value` lines and tables. The notation folds what repeats among them.

use super::note::Opening;
use super::path::{self, Step};
use super::scalar::{Spelling, is_plain, quote};
use super::table::Table;
use super::{EXACT_MARKER, wrapper};
use crate::model::{Document, Form, Kind};
use crate::parse::tree::value::{Member, TEXT_KEY, Value, is_literal};
use crate::text::squeeze::sits_tight;

/// The longest list that is written on one line, if its items are short.
const MAX_INLINE_BYTES: usize = 200;
/// Longer items get a line each, where what they share can be folded.
const SHORT_ITEM_BYTES: usize = 24;
/// Any list of scalars this short is written on one line.
const SHORT_LIST_BYTES: usize = 120;
/// A string with fewer line breaks stays on one line, in quotes.
const LEAST_BLOCK_BREAKS: usize = 3;
/// Deeper indentation within a string goes in quotes.
const MAX_INDENT: usize = 200;
/// With fewer rows, or entries in one wrapper, a part of a block is written like its neighbours.
const LEAST_RUN: usize = 3;

/// A list's item, or an object's member.
#[derive(Clone, Copy)]
pub struct Entry<'v> {
    pub key: Option<&'v str>,
    pub value: &'v Value<'v>,
}

/// Appends the lines of device output to a document, so many steps deep.
pub type PushOutput<'p> = &'p mut dyn FnMut(&mut Document, &Document, u16);

/// Appends the opening note and the lines of `root` to `document`.
pub fn write(form: Form, root: &mut Value, document: &mut Document, push_output: PushOutput) {
    let wrapper = if form == Form::Xml { None } else { wrapper::take_off(root) };
    let all_strings = form == Form::Xml || lookalikes(root).is_some_and(|count| count > 2);
    document.push_text(Kind::Note, 0, Opening { form, all_strings, wrapper }.to_string().as_bytes());

    let mut writer = Writer { document, form, spelling: Spelling { all_strings }, push_output };
    if is_one_line(root) {
        let mut line = String::new();
        writer.spelling.write(root, &mut line);
        writer.push(&line, 0);
    } else {
        writer.block(&entries(root), 0);
    }
}

/// How many strings look like numbers or booleans, unless there is a real one.
fn lookalikes(value: &Value) -> Option<usize> {
    match value {
        Value::Literal(_) => None,
        Value::String(text) => Some(usize::from(is_literal(text))),
        _ => value.children().map(lookalikes).sum(),
    }
}

struct Writer<'d> {
    document: &'d mut Document,
    form: Form,
    spelling: Spelling,
    push_output: PushOutput<'d>,
}

impl Writer<'_> {
    fn push(&mut self, line: &str, depth: u16) {
        self.document.push_text(Kind::Text, depth, line.as_bytes());
    }

    fn block(&mut self, entries: &[Entry], depth: u16) {
        let mut rest = entries;
        // Entries before this many from the end are known to gain nothing from losing a wrapper.
        let mut unwrap_from = entries.len();
        while !rest.is_empty() {
            let is_worthwhile = |count| count >= LEAST_RUN || (count == entries.len() && count > 1);
            let wrapped = if rest.len() <= unwrap_from { shared_step(rest).map_or(0, |(_, count)| count) } else { 0 };
            if is_worthwhile(wrapped) {
                if let Some((label, inner)) = self.unwrapped(String::new(), &rest[..wrapped]) {
                    self.collection(label, &inner, depth);
                    rest = &rest[wrapped..];
                    continue;
                }
                unwrap_from = rest.len() - wrapped;
            }
            let table = Table::opening(rest, self.form == Form::Xml);
            let (run, after) = rest.split_at(table.entries.max(1));
            if is_worthwhile(table.entries) && table.pays() {
                table.write(self.spelling, depth, self.document);
            } else {
                run.iter().for_each(|entry| self.entry(entry, depth));
            }
            rest = after;
        }
    }

    fn entry(&mut self, entry: &Entry, depth: u16) {
        match entry.key {
            Some(key) => self.labelled("", key, entry.value, depth),
            None => self.item(entry.value, depth),
        }
    }

    fn item(&mut self, value: &Value, depth: u16) {
        let mut line = String::from("- ");
        match value.members() {
            [(key, only)] if !has_text_and_lines(only) => self.labelled(&line, key, only, depth),
            // The first member names the record.
            [(key, first), rest @ ..] if is_one_line(innermost(first)) => {
                self.labelled(&line, key, first, depth);
                self.block(&member_entries(rest), depth + 1);
            }
            _ => match value {
                Value::String(text) if is_one_line(value) && (text.contains(": ") || text.ends_with(':')) => {
                    quote(text, &mut line);
                    self.push(&line, depth);
                }
                _ if !self.leaf(&mut line, value, depth) => {
                    self.push("-", depth);
                    self.block(&entries(value), depth + 1);
                }
                _ => {}
            },
        }
    }

    /// Writes a member, with the keys of single children joined to its own.
    fn labelled<'v>(&mut self, bullet: &str, key: &str, mut value: &'v Value<'v>, depth: u16) {
        let mut line = String::new();
        path::write_key(key, &mut line);
        while let Some((step, child)) = Step::down(value) {
            step.write(&mut line);
            value = child;
        }
        line.insert_str(0, bullet);

        let (value, attributes) = text_and_attributes(value).unwrap_or((value, &[]));
        if self.form == Form::Xml && bullet.is_empty() && value.as_str() == Some("") {
            return self.push(&line, depth);
        }
        let label = line.len();
        line.push_str(": ");
        if is_one_line(value) {
            self.spelling.write(value, &mut line);
            // A space before a digit is a token of its own, but addresses need it to be read.
            let spelt = &line[label + 2..];
            let is_number = spelt.starts_with(|c: char| c.is_ascii_digit()) && !spelt.contains(':');
            if bullet.is_empty() && (is_number || sits_tight(&line.as_bytes()[..=label], spelt.as_bytes())) {
                line.remove(label + 1);
            }
            self.push(&line, depth);
            self.block(&member_entries(attributes), depth + 1);
        } else if !self.leaf(&mut line, value, depth) {
            line.truncate(label);
            let entries = entries(value);
            let (label, entries) = self.unwrapped(line.clone(), &entries).unwrap_or((line, entries));
            self.collection(label, &entries, depth);
        }
    }

    /// Moves the wrappers that all of `entries` have to the end of `label`. Members keep theirs unless
    /// they then form a table, since a key would seem to belong after the wrapper.
    fn unwrapped<'v>(&self, mut label: String, entries: &[Entry<'v>]) -> Option<(String, Vec<Entry<'v>>)> {
        let is_map = entries[0].key.is_some();
        let step_of_all = |entries: &[Entry<'v>]| shared_step(entries).filter(|(_, count)| *count == entries.len());
        step_of_all(entries).filter(|_| entries.len() >= if is_map { LEAST_RUN } else { 2 })?;
        let mut inner = entries.to_vec();
        Step::Each.write(&mut label);
        while let Some((step, _)) = step_of_all(&inner) {
            step.write(&mut label);
            inner.iter_mut().for_each(|entry| entry.value = entry.value.children().next().unwrap_or(entry.value));
        }
        let is_table = || {
            Some(Table::opening(&inner, self.form == Form::Xml))
                .is_some_and(|table| table.entries >= LEAST_RUN && table.pays())
        };
        (!is_map || is_table()).then_some((label, inner))
    }

    fn collection(&mut self, mut label: String, entries: &[Entry], depth: u16) {
        let values = entries.iter().map(|entry| entry.value);
        if entries[0].key.is_none() && fits_inline(values.clone(), MAX_INLINE_BYTES) {
            label.push_str(": ");
            self.spelling.write_list(values, &mut label);
            self.push(&label, depth);
        } else {
            self.push(&(label + ":"), depth);
            self.block(entries, depth + 1);
        }
    }

    /// Ends `line` with `value`, and writes any lines of its text, unless it has entries of its own.
    fn leaf(&mut self, line: &mut String, value: &Value, depth: u16) -> bool {
        match value {
            Value::String(text) if !is_one_line(value) => {
                line.push_str(EXACT_MARKER);
                self.push(line, depth);
                text.split('\n').for_each(|text_line| self.exact_line(text_line, depth + 1));
            }
            Value::Output(output) => {
                line.push_str(output.marker);
                self.push(line, depth);
                for section in &output.sections {
                    (self.push_output)(self.document, &section.document, depth + 1);
                }
            }
            _ if is_one_line(value) => {
                self.spelling.write(value, line);
                self.push(line, depth);
            }
            _ => return false,
        }
        true
    }

    fn exact_line(&mut self, line: &str, depth: u16) {
        let indent = line.bytes().take(MAX_INDENT).take_while(|&byte| byte == b' ').count();
        let (words, depth) = (&line[indent..], depth + indent as u16);
        if is_plain(words) {
            self.document.push_text(Kind::Exact, depth, words.as_bytes());
        } else {
            let mut quoted = String::new();
            quote(words, &mut quoted);
            self.document.push_text(Kind::Exact, depth, quoted.as_bytes());
        }
    }
}

fn entries<'v>(value: &'v Value<'v>) -> Vec<Entry<'v>> {
    match value {
        Value::List(items) => items.iter().map(|value| Entry { key: None, value }).collect(),
        _ => member_entries(value.members()),
    }
}

fn member_entries<'v>(members: &'v [Member<'v>]) -> Vec<Entry<'v>> {
    members.iter().map(|(key, value)| Entry { key: Some(key), value }).collect()
}

/// The wrapper that the first entry has, and how many entries in a row have it.
fn shared_step<'v>(entries: &[Entry<'v>]) -> Option<(Step<'v>, usize)> {
    // A table shows a map of lists, or of lone values, more plainly than a wrapper does.
    let step = |entry: &Entry<'v>| match Step::down(entry.value)? {
        (step, child) if entry.key.is_some() && (step == Step::Only || child.is_scalar()) => None,
        (step, _) => Some(step),
    };
    let first = step(entries.first()?)?;
    let count = entries.iter().take_while(|entry| step(entry).as_ref() == Some(&first)).count();
    Some((first, count))
}

fn innermost<'v>(value: &'v Value<'v>) -> &'v Value<'v> {
    Step::down(value).map_or(value, |(_, child)| innermost(child))
}

/// An element's text, and its attributes, which go on the lines below it.
pub fn text_and_attributes<'v>(value: &'v Value<'v>) -> Option<(&'v Value<'v>, &'v [Member<'v>])> {
    let ((key, text), rest) = value.members().split_first()?;
    let is_text = key == TEXT_KEY && text.is_scalar() && is_one_line(text);
    (is_text && !rest.is_empty() && rest.iter().all(|(key, _)| key != TEXT_KEY)).then_some((text, rest))
}

/// Whether `value` takes both the end of its line and the lines below, which under a bullet hold the
/// item's other members.
fn has_text_and_lines(value: &Value) -> bool {
    text_and_attributes(innermost(value)).is_some()
}

fn is_one_line(value: &Value) -> bool {
    match value {
        Value::Null | Value::Literal(_) => true,
        Value::String(text) => memchr::memchr_iter(b'\n', text.as_bytes()).nth(LEAST_BLOCK_BREAKS - 1).is_none(),
        Value::List(items) => fits_inline(items, MAX_INLINE_BYTES),
        Value::Object(members) => members.is_empty(),
        Value::Output(_) => false,
    }
}

/// Whether `items` are scalars that read well as `[a b c]`, within `most` bytes.
pub fn fits_inline<'v>(items: impl IntoIterator<Item = &'v Value<'v>>, most: usize) -> bool {
    let (mut count, mut bytes) = (0, 0);
    for item in items {
        count += 1;
        bytes += match item {
            Value::Null => "null".len(),
            Value::Literal(text) | Value::String(text) if is_one_line(item) => text.len() + 1,
            _ => return false,
        };
        if bytes > most {
            return false;
        }
    }
    bytes <= SHORT_LIST_BYTES.max(count * SHORT_ITEM_BYTES)
}
