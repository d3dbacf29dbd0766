//! Blocks as one JSON value, written as they come.
//!
//! A lone tree, table or run of records is itself. Anything else is a list of objects, each with one of `text`,
//! `table`, `records` and `data`. The text is held in the second form until it is long or the input ends.

use foldhash::HashMap;

use super::MAX_HELD_BYTES;
use super::blocks::{Block, Content};
use crate::model::Form;
use crate::output::tree::write_json;
use crate::parse::tree::value::Member;
use crate::parse::tree::{Ends, Value};

/// How many names of one long element's children are remembered.
const MAX_NAMES: usize = 65_536;

#[derive(Default)]
pub struct Json {
    held: Vec<u8>,
    blocks: usize,
    /// If the first block could stand alone, how many bytes come before its value.
    first_lead: Option<usize>,
    /// Some text has been written, and whether the first block stood alone in it.
    is_lone: Option<bool>,
    /// The last block's value is a list that is still open.
    in_list: bool,
    /// The containers that the last part of a long document left open.
    open: Vec<Container>,
}

struct Container {
    closer: u8,
    /// In XML, how often each name has been a member's.
    names: HashMap<String, usize>,
}

impl Json {
    pub fn add(&mut self, Block { content, context }: Block, goes_on: bool) {
        let (form, mut ends) = match content {
            Content::Data(form, _, ends) => (Some(form), ends),
            _ => (None, Ends::default()),
        };
        let (is_text, is_list) = (matches!(content, Content::Text(_)), form.is_none_or(|form| form == Form::JsonLines));
        let (key, mut value) = content.into_member();
        ends.resumed = ends.resumed.min(self.open.len());
        self.close_to(ends.resumed);
        if ends.resumed > 0 || goes_on {
            self.held.push(b',');
        } else {
            self.start_block(&context, key);
            self.first_lead = (self.blocks == 1 && !is_text).then_some(self.held.len());
            self.in_list = is_list;
        }
        if is_list {
            return write_json(&value, Ends { resumed: usize::from(goes_on), unfinished: 1 }, &mut self.held);
        }
        if !ends.is_whole() {
            self.note_open(&mut value, ends, 0, form == Some(Form::Xml));
        }
        write_json(&value, ends, &mut self.held);
    }

    fn start_block(&mut self, context: &[Member], key: &str) {
        let separator: &[u8] = match (self.blocks, self.is_lone, self.in_list) {
            (0, ..) => b"[{",
            // The first block has been written as itself. Those after it join its list, or make a second value.
            (1, Some(true), true) => b",{",
            (1, Some(true), false) => b"\n[{",
            (_, _, true) => b"]},{",
            (_, _, false) => b"},{",
        };
        self.held.extend_from_slice(separator);
        self.blocks += 1;
        for (key, value) in context {
            write_json(&Value::string(&**key), Ends::default(), &mut self.held);
            self.held.push(b':');
            write_json(value, Ends::default(), &mut self.held);
            self.held.push(b',');
        }
        self.held.extend_from_slice(format!("\"{key}\":").as_bytes());
    }

    fn close_to(&mut self, depth: usize) {
        self.held.extend(self.open.drain(depth..).rev().map(|container| container.closer));
    }

    /// Brings `open` from the containers that `value` resumes to those that it leaves open. An XML element whose
    /// name was written before, and can no longer join a list, gets a number: `route-table 2`.
    fn note_open(&mut self, value: &mut Value, ends: Ends, depth: usize, is_xml: bool) {
        let count = value.items().len() + value.members().len();
        if ends.resumed == 0 {
            let closer = if matches!(value, Value::List(_)) { b']' } else { b'}' };
            self.open.push(Container { closer, names: HashMap::default() });
        }
        for index in 0..count {
            let inner = ends.of_entry(index, count);
            let child = match value {
                Value::List(items) => &mut items[index],
                Value::Object(members) => {
                    let ((key, child), names) = (&mut members[index], &mut self.open[depth].names);
                    if is_xml && inner.resumed == 0 && (names.len() < MAX_NAMES || names.contains_key(&**key)) {
                        let times = *names.entry(key.to_string()).and_modify(|times| *times += 1).or_insert(1);
                        if times > 1 {
                            *key = format!("{key} {times}").into();
                        }
                    }
                    child
                }
                _ => return,
            };
            if !inner.is_whole() {
                self.note_open(child, inner, depth + 1, is_xml);
            }
        }
        if ends.unfinished == 0 {
            self.open.truncate(depth);
        }
    }

    pub fn held_bytes(&self) -> usize {
        self.held.len()
    }

    /// Writes the text, unless its shape may still change with what is to come.
    pub fn write_if_settled(&mut self, out: &mut Vec<u8>) {
        if self.is_lone.is_some() || self.held.len() > MAX_HELD_BYTES {
            self.write(out);
        }
    }

    fn write(&mut self, out: &mut Vec<u8>) {
        let lead = if self.is_lone.is_none() { self.first_lead } else { None };
        self.is_lone.get_or_insert(lead.is_some());
        self.held.drain(..lead.unwrap_or(0));
        if out.is_empty() { std::mem::swap(out, &mut self.held) } else { out.append(&mut self.held) }
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        self.close_to(0);
        self.write(out);
        out.extend_from_slice(match (self.blocks, self.is_lone, self.in_list) {
            (0, ..) => b"[]\n",
            (1, Some(true), true) => b"]\n",
            (1, Some(true), false) => b"\n",
            (_, _, true) => b"]}]\n",
            (_, _, false) => b"}]\n",
        });
    }
}
