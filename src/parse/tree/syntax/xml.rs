//! XML as a tree of values, and back.
//!
//! An element with only text is a string. Any other is an object of its text, `@attributes`,
//! comments and children, in which neighbours of one name form a list. A DTD is never read, so no
//! entity but the five of XML itself is ever expanded.

use std::borrow::Cow;
use std::io::{self, Write};

use quick_xml::errors::{Error, SyntaxError};
use quick_xml::escape::{escape, partial_escape, resolve_xml_entity};
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Stop;
use crate::parse::tree::value::{MAX_DEPTH, Member, TEXT_KEY, Value};

const COMMENT_KEY: &str = "#comment";
const CDATA_START: &[u8] = b"<![CDATA[";
/// The longest tag or comment, and the most text that is held to see whether a lone tag is ever closed.
const MAX_UNSURE_BYTES: usize = 256 * 1024;

/// The first document, as an object that holds its root element, and its length.
pub fn document(bytes: &[u8]) -> Result<(Value<'_>, usize), Stop> {
    let mut events = Events { reader: Reader::from_reader(bytes), bytes, sound: 0 };
    let mut members = Vec::new();
    loop {
        let root = match events.next()? {
            Event::Decl(_) if members.is_empty() => continue,
            Event::Text(text) if is_blank(&text) => continue,
            Event::Comment(comment) => {
                add(&mut members, COMMENT_KEY.into(), Value::String(trimmed(comment.xml10_content())));
                continue;
            }
            Event::Start(tag) => events.element(&tag, true, 0)?,
            Event::Empty(tag) => events.element(&tag, false, 0)?,
            _ => return Err(events.malformed()),
        };
        members.push(root);
        return Ok((Value::Object(members), events.position()));
    }
}

struct Events<'a> {
    reader: Reader<&'a [u8]>,
    bytes: &'a [u8],
    /// The end of the last markup, which no later search need look into again.
    sound: usize,
}

impl<'a> Events<'a> {
    fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    fn malformed(&self) -> Stop {
        Stop::Malformed(self.sound)
    }

    fn next(&mut self) -> Result<Event<'a>, Stop> {
        let start = self.position();
        let event = self.reader.read_event();
        let is_cut = match &event {
            Ok(Event::Eof) => return Err(Stop::Short(self.sound)),
            Ok(text @ (Event::Text(_) | Event::GeneralRef(_))) => return Ok(text.clone()),
            Ok(_) => false,
            Err(Error::Syntax(error)) if *error != SyntaxError::InvalidBangMarkup => true,
            // Bytes that end inside a marker, a reference or a character look malformed.
            Err(_) => self.position() + CDATA_START.len() >= self.bytes.len(),
        };
        let (rest, end) = (&self.bytes[start..], if is_cut { self.bytes.len() } else { self.position() });
        if rest.starts_with(b"<")
            && !(self.sound > 0 && rest.starts_with(CDATA_START))
            && end - start > MAX_UNSURE_BYTES
        {
            return Err(Stop::Malformed(start + MAX_UNSURE_BYTES));
        }
        self.sound = end;
        event.map_err(|_| if is_cut { Stop::Short(end) } else { Stop::Malformed(end) })
    }

    /// Reads the element that `tag`, the last event, opens.
    fn element(&mut self, tag: &BytesStart, has_content: bool, depth: usize) -> Result<Member<'a>, Stop> {
        if depth == MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        // The event cannot lend its name for as long as the input lives, so take it from there.
        let start = self.position() - tag.len() - if has_content { ">".len() } else { "/>".len() };
        let name = str::from_utf8(&self.bytes[start..start + tag.name().as_ref().len()]).ok();
        let name = name.filter(|name| is_name(name)).ok_or(self.malformed())?;
        let mut members = attributes(tag).ok_or(self.malformed())?;
        let may_be_prompt = start == 1 && members.is_empty();
        let keeps_space = members.iter().any(|(key, value)| key == "@xml:space" && value.as_str() == Some("preserve"));

        let (mut text, mut has_children) = (Cow::Borrowed(""), false);
        if has_content {
            loop {
                let event = self.next()?;
                let more = match &event {
                    Event::End(_) => break,
                    Event::Text(more) if has_children && is_blank(more) => continue,
                    Event::Text(more) => more.xml10_content(),
                    Event::CData(more) => more.xml10_content(),
                    Event::GeneralRef(reference) => resolve(reference).ok_or(self.malformed())?,
                    Event::Comment(comment) => {
                        add(&mut members, COMMENT_KEY.into(), Value::String(trimmed(comment.xml10_content())));
                        continue;
                    }
                    // `<sw1>` twice in a row is a prompt with no command.
                    Event::Start(child) if may_be_prompt && !has_children && child.name() == tag.name() => {
                        return Err(self.malformed());
                    }
                    Event::Start(child) | Event::Empty(child) if is_blank(&text) => {
                        let (key, value) = self.element(child, matches!(event, Event::Start(_)), depth + 1)?;
                        add(&mut members, key, value);
                        (text, has_children) = (Cow::Borrowed(""), true);
                        continue;
                    }
                    _ => return Err(self.malformed()),
                };
                // Text beside elements is prose, not data.
                text += more;
                if has_children || (may_be_prompt && is_command_and_output(&text)) {
                    return Err(self.malformed());
                }
            }
        }

        let text = if keeps_space { text } else { trimmed(text) };
        if members.is_empty() {
            return Ok((name.into(), Value::String(text)));
        }
        if !text.is_empty() {
            members.insert(0, (TEXT_KEY.into(), Value::String(text)));
        }
        members.shrink_to_fit();
        Ok((name.into(), Value::Object(members)))
    }
}

/// Whether the text after a lone tag shows that the tag is a prompt, like Huawei's `<sw1>`.
fn is_command_and_output(text: &str) -> bool {
    text.len() > MAX_UNSURE_BYTES || text.trim_start_matches([' ', '\t', '\r']).starts_with(|c| c != '\n')
}

fn attributes<'a>(tag: &BytesStart) -> Option<Vec<Member<'a>>> {
    let members = tag.attributes().map(|attribute| {
        let attribute = attribute.ok()?;
        let name: &str = attribute.key.as_ref();
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
        is_name(name).then(|| (format!("@{name}").into(), Value::string(value.into_owned())))
    });
    members.collect()
}

fn resolve(reference: &BytesRef) -> Option<Cow<'static, str>> {
    match reference.resolve_char_ref().ok()? {
        Some(character) => Some(character.to_string().into()),
        None => resolve_xml_entity(reference).map(Cow::Borrowed),
    }
}

fn add<'a>(members: &mut Vec<Member<'a>>, key: Cow<'a, str>, value: Value<'a>) {
    match members.last_mut() {
        Some((last, Value::List(items))) if *last == key => items.push(value),
        Some((last, first)) if *last == key => *first = Value::List(vec![std::mem::replace(first, Value::Null), value]),
        _ => members.push((key, value)),
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':'))
}

fn is_blank(text: &str) -> bool {
    text.trim_ascii_start().is_empty()
}

/// Text without the white space around it. The first of several lines keeps its indentation.
fn trimmed(text: Cow<str>) -> Cow<str> {
    fn trim(text: &str) -> &str {
        let (text, words) = (text.trim_ascii_end(), text.trim_ascii());
        let indent = &text[..text.len() - words.len()];
        if words.contains('\n') { &text[indent.rfind('\n').map_or(0, |newline| newline + 1)..] } else { words }
    }
    match text {
        Cow::Borrowed(text) => trim(text).into(),
        Cow::Owned(text) => trim(&text).to_owned().into(),
    }
}

/// Writes the comments and elements among `members`, indented.
pub fn write(members: &[Member], depth: usize, out: &mut impl Write) -> io::Result<()> {
    for (name, value) in members.iter().filter(|member| is_content(member)) {
        let repeats = if let Value::List(items) = value { &items[..] } else { std::slice::from_ref(value) };
        repeats.iter().try_for_each(|value| write_element(name, value, depth, out))?;
    }
    Ok(())
}

fn is_content((name, _): &Member) -> bool {
    !name.starts_with('@') && name != TEXT_KEY
}

fn write_element(name: &str, value: &Value, depth: usize, out: &mut impl Write) -> io::Result<()> {
    let indent = "  ".repeat(depth);
    let text = value.get(TEXT_KEY).unwrap_or(value).as_str().unwrap_or("");
    if name == COMMENT_KEY {
        return writeln!(out, "{indent}<!-- {text} -->");
    }
    write!(out, "{indent}<{name}")?;
    for (key, value) in value.members() {
        if let (Some(attribute), Some(text)) = (key.strip_prefix('@'), value.as_str()) {
            let text = escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;");
            write!(out, " {attribute}=\"{text}\"")?;
        }
    }
    let text = partial_escape(text).replace('\r', "&#13;");
    if value.members().iter().any(is_content) {
        writeln!(out, ">{text}")?;
        write(value.members(), depth + 1, out)?;
        writeln!(out, "{indent}</{name}>")
    } else if text.is_empty() {
        writeln!(out, "/>")
    } else {
        writeln!(out, ">{text}</{name}>")
    }
}
