//! XML as a tree of values.
//!
//! An element with only text is a string. Any other is an object of its text, `@attributes`,
//! comments and children, in which neighbours of one name form a list. A DTD is never read, so no
//! entity but the five of XML itself is ever expanded.

use std::borrow::Cow;

use bstr::ByteSlice;
use quick_xml::errors::{Error, SyntaxError};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{End, Members, Open, Stop, next_mark, weight};
use crate::model::Type;
use crate::parse::tree::value::{COMMENT_KEY, MAX_DEPTH, TEXT_KEY};
use crate::text::Span;
use crate::text::scan::same;

const CDATA_START: &[u8] = b"<![CDATA[";
/// The longest tag or comment, and the most text that is held to see whether a lone tag is ever closed.
const MAX_UNSURE_BYTES: usize = 256 * 1024;

/// Reads a document, as an object that holds its root element, or the rest of the elements that are `open`.
pub fn read(bytes: &[u8], open: &Open, members: &mut Members) -> Result<End, Stop> {
    let mut reader = Reader::from_reader(bytes);
    // A part may end elements that it did not start, so end tags are checked here.
    (reader.config_mut().check_end_names, reader.config_mut().allow_unmatched_ends) = (false, true);
    let (events, outline) = (Events { reader, bytes, skipped: 0, sound: 0 }, Outline::new(open));
    let mut xml = Xml { events, outline, is_resumed: !open.is_empty() };
    let length = xml.read(members)?;
    Ok(End { length, open: xml.outline.push_to(members) })
}

struct Xml<'a> {
    events: Events<'a>,
    outline: Outline,
    is_resumed: bool,
}

impl Xml<'_> {
    /// Reads until the root element or the part ends, and returns where that is.
    fn read(&mut self, members: &Members) -> Result<usize, Stop> {
        loop {
            let (is_outside, parent) = (self.outline.open.len() == 1, self.outline.innermost());
            if is_outside || parent.has_children {
                self.events.skip_white_space();
            }
            let start = self.events.position();
            let event = self.events.next()?;
            let malformed = Stop::Malformed(self.events.sound);
            let weight = weight(start, self.outline.nodes.len());
            let may_cut = parent.has_children && start > 0 && members.should_cut(weight, parent.opened_at);
            match &event {
                Event::Start(tag) | Event::Empty(tag) if may_cut => {
                    self.outline.cut_before(tag.name().into_inner());
                    return Ok(start);
                }
                Event::Comment(_) if may_cut => {
                    self.outline.cut_before(COMMENT_KEY);
                    return Ok(start);
                }
                Event::Start(tag) | Event::Empty(tag) => {
                    if self.outline.open.len() > MAX_DEPTH {
                        return Err(Stop::TooDeep);
                    }
                    self.start(tag, weight).ok_or(malformed)?;
                    if matches!(event, Event::Empty(_)) {
                        self.outline.close();
                    }
                }
                Event::Comment(comment) => {
                    let text = comment.xml10_content();
                    self.outline.add_leaf(b"", COMMENT_KEY.as_bytes(), trimmed(text.as_bytes()));
                    continue;
                }
                Event::Decl(_) if is_outside && self.outline.nodes.len() == 1 => continue,
                _ if is_outside => return Err(malformed),
                Event::End(tag) if same(tag.name().as_ref().as_bytes(), self.outline.name(parent.node)) => {
                    self.outline.close();
                }
                Event::Text(text) => self.add_text(&text.xml10_content()).ok_or(malformed)?,
                Event::CData(text) => self.add_text(&text.xml10_content()).ok_or(malformed)?,
                Event::GeneralRef(name) => resolve(name).and_then(|text| self.add_text(&text)).ok_or(malformed)?,
                _ => return Err(malformed),
            }
            if self.outline.open.len() == 1 {
                return Ok(self.events.position());
            }
        }
    }

    /// Whether all that has been read is a lone tag, which may be a prompt like Huawei's `<sw1>`.
    fn may_be_prompt(&self) -> bool {
        !self.is_resumed && self.outline.nodes.len() == 2 && self.outline.innermost().opened_at == Some(weight(0, 1))
    }

    #[inline]
    fn start(&mut self, tag: &BytesStart, weight: usize) -> Option<()> {
        let name = tag.name().into_inner();
        // `<sw1>` twice in a row is a prompt with no command. Text beside elements is prose, not data.
        let is_prompt = self.may_be_prompt() && name.as_bytes() == self.outline.name(1);
        if is_prompt || !is_name(name) || !self.outline.text.trim_ascii_start().is_empty() {
            return None;
        }
        self.outline.open(name.as_bytes(), weight);
        if tag.len() == name.len() {
            return Some(());
        }
        for attribute in tag.attributes() {
            let attribute = attribute.ok()?;
            let name = Some(attribute.key.into_inner()).filter(|name| is_name(name))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
            self.outline.keeps_space |= name == "xml:space" && value == "preserve";
            self.outline.add_leaf(b"@", name.as_bytes(), value.as_bytes());
        }
        Some(())
    }

    #[inline]
    fn add_text(&mut self, text: &str) -> Option<()> {
        self.outline.text.extend_from_slice(text.as_bytes());
        let is_prompt = self.may_be_prompt() && is_command_and_output(&self.outline.text);
        (!self.outline.innermost().has_children && !is_prompt).then_some(())
    }
}

struct Events<'a> {
    reader: Reader<&'a [u8]>,
    bytes: &'a [u8],
    /// The white space that the reader never saw.
    skipped: usize,
    /// The end of the last markup, which no later search need look into again.
    sound: usize,
}

impl<'a> Events<'a> {
    #[inline]
    fn position(&self) -> usize {
        self.reader.buffer_position() as usize + self.skipped
    }

    /// Saves the reader an event for the indentation after some markup.
    #[inline]
    fn skip_white_space(&mut self) {
        let rest = self.reader.get_mut();
        let blank = next_mark(rest, 0).unwrap_or(rest.len());
        *rest = &rest[blank..];
        self.skipped += blank;
    }

    #[inline]
    fn next(&mut self) -> Result<Event<'a>, Stop> {
        let start = self.position();
        let event = self.reader.read_event();
        let is_cut = match &event {
            Ok(Event::Eof) => return Err(Stop::Short(self.sound)),
            Ok(Event::Text(_) | Event::GeneralRef(_)) => return event.or(Err(Stop::Malformed(start))),
            Ok(_) => false,
            Err(Error::Syntax(error)) if *error != SyntaxError::InvalidBangMarkup => true,
            // Bytes that end inside a marker, a reference or a character look malformed.
            Err(_) => self.position() + CDATA_START.len() >= self.bytes.len(),
        };
        let (rest, end) = (&self.bytes[start..], if is_cut { self.bytes.len() } else { self.position() });
        if end - start > MAX_UNSURE_BYTES && rest.starts_with(b"<") && !(start > 0 && rest.starts_with(CDATA_START)) {
            return Err(Stop::Malformed(start + MAX_UNSURE_BYTES));
        }
        self.sound = end;
        event.map_err(|_| if is_cut { Stop::Short(end) } else { Stop::Malformed(end) })
    }
}

/// An element, an attribute or a comment.
struct Node {
    name: Span,
    text: Span,
    /// How many elements it is in. The document itself counts as one.
    depth: usize,
    has_members: bool,
    place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Alone,
    /// An earlier part gave it as no list's item, so no neighbour can make it one.
    AloneForGood,
    FirstItem,
    LaterItem,
    /// It stands for the items that earlier parts gave.
    EarlierItems,
}

#[derive(Clone, Copy)]
struct Element {
    node: usize,
    last_member: Option<usize>,
    has_children: bool,
    /// The part's weight at its start tag, unless that is in an earlier part.
    opened_at: Option<usize>,
}

/// The nodes of a part. They become members at its end, since a node's type and depth depend on what follows it.
#[derive(Default)]
struct Outline {
    /// The nodes' names and texts.
    bytes: Vec<u8>,
    nodes: Vec<Node>,
    open: Vec<Element>,
    /// The text of the innermost element so far.
    text: Vec<u8>,
    keeps_space: bool,
    /// The part ends among the items of a list.
    ends_in_list: bool,
}

impl Outline {
    fn new(open: &Open) -> Outline {
        let mut outline = Outline::default();
        outline.open(b"", 0);
        for (above, (kind, key)) in open.iter().zip(open.iter().skip(1)) {
            if above.0 != Type::List {
                outline.open(key, 0);
            }
            let node = outline.nodes.len() - 1;
            outline.nodes[node].has_members = true;
            outline.nodes[node].place = match (above.0, kind) {
                (Type::List, _) => Place::FirstItem,
                (_, Type::List) => Place::EarlierItems,
                _ => Place::AloneForGood,
            };
        }
        for element in outline.open.iter_mut().skip(1) {
            (element.opened_at, element.has_children) = (None, true);
        }
        outline.open.pop_if(|element| outline.nodes[element.node].place == Place::EarlierItems);
        outline
    }

    #[inline]
    fn innermost(&self) -> Element {
        self.open[self.open.len() - 1]
    }

    #[inline]
    fn name(&self, node: usize) -> &[u8] {
        self.nodes[node].name.of(&self.bytes)
    }

    /// Whether the next member, which has `name`, is an item of one list with the last.
    #[inline]
    fn joins_last(&mut self, name: &[u8]) -> bool {
        let last = self.open.last().and_then(|parent| parent.last_member);
        let Some(last) = last.filter(|&last| same(self.name(last), name)) else { return false };
        let place = &mut self.nodes[last].place;
        if *place == Place::Alone {
            *place = Place::FirstItem;
        }
        *place != Place::AloneForGood
    }

    #[inline]
    fn add(&mut self, prefix: &[u8], name: &[u8]) -> usize {
        let (node, start) = (self.nodes.len(), self.bytes.len());
        let place = if prefix.is_empty() && self.joins_last(name) { Place::LaterItem } else { Place::Alone };
        if let Some(parent) = self.open.last_mut() {
            parent.last_member = Some(node);
            self.nodes[parent.node].has_members = true;
        }
        self.bytes.extend_from_slice(prefix);
        self.bytes.extend_from_slice(name);
        let name = Span::new(start..self.bytes.len());
        self.nodes.push(Node { name, text: Span::default(), depth: self.open.len(), has_members: false, place });
        node
    }

    fn add_leaf(&mut self, prefix: &[u8], name: &[u8], text: &[u8]) {
        let (node, start) = (self.add(prefix, name), self.bytes.len());
        self.bytes.extend_from_slice(text);
        self.nodes[node].text = Span::new(start..self.bytes.len());
    }

    #[inline]
    fn open(&mut self, name: &[u8], weight: usize) {
        let node = self.add(b"", name);
        if let Some(parent) = self.open.last_mut() {
            parent.has_children = true;
        }
        self.open.push(Element { node, last_member: None, has_children: false, opened_at: Some(weight) });
        self.text.clear();
        self.keeps_space = false;
    }

    #[inline]
    fn close(&mut self) {
        let (node, start) = (self.innermost().node, self.bytes.len());
        self.bytes.extend_from_slice(if self.keeps_space { &self.text } else { trimmed(&self.text) });
        self.nodes[node].text = Span::new(start..self.bytes.len());
        self.text.clear();
        self.open.pop();
    }

    fn cut_before(&mut self, name: &str) {
        self.ends_in_list = self.joins_last(name.as_bytes());
    }

    /// Adds a member for each node and for each list of them. Returns how many of those are still open.
    fn push_to(&self, members: &mut Members) -> usize {
        // For each depth of nodes, the depth of their members.
        let mut depths = [0; MAX_DEPTH + 3];
        for node in &self.nodes {
            let (name, text, depth) = (node.name.of(&self.bytes), node.text.of(&self.bytes), depths[node.depth]);
            if matches!(node.place, Place::FirstItem | Place::EarlierItems) {
                members.push(Type::List, depth, name, b"");
            }
            let (key, depth) = match node.place {
                Place::Alone | Place::AloneForGood => (name, depth),
                Place::FirstItem | Place::LaterItem => (&b""[..], depth + 1),
                Place::EarlierItems => continue,
            };
            if !node.has_members {
                members.push(Type::String, depth, key, text);
                continue;
            }
            members.push(Type::Object, depth, key, b"");
            depths[node.depth + 1] = depth + 1;
            if !text.is_empty() {
                members.push(Type::String, depth + 1, TEXT_KEY.as_bytes(), text);
            }
        }
        if self.open.len() == 1 { 0 } else { depths[self.open.len()] + usize::from(self.ends_in_list) }
    }
}

/// Whether the text after a lone tag shows that the tag is a prompt.
fn is_command_and_output(text: &[u8]) -> bool {
    text.len() > MAX_UNSURE_BYTES || text.find_not_byteset(" \t\r").is_some_and(|first| text[first] != b'\n')
}

fn resolve(reference: &BytesRef) -> Option<Cow<'static, str>> {
    match reference.resolve_char_ref().ok()? {
        Some(character) => Some(character.to_string().into()),
        None => resolve_xml_entity(reference).map(Cow::Borrowed),
    }
}

#[inline]
fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':'))
}

/// Text without the white space around it. The first of several lines keeps its indentation.
#[inline]
fn trimmed(text: &[u8]) -> &[u8] {
    let (text, words) = (text.trim_ascii_end(), text.trim_ascii());
    let indent = &text[..text.len() - words.len()];
    if indent.is_empty() || !words.contains(&b'\n') {
        return words;
    }
    &text[indent.rfind_byte(b'\n').map_or(0, |newline| newline + 1)..]
}
