//! States what one record changes in the template, in words that a reader can place.

use std::cell::OnceCell;

use bstr::ByteSlice;
use foldhash::HashMap;

use crate::notation::syntax::atoms::{self, Atom, Split};
use crate::notation::syntax::template::{Cursor, Template};
use crate::notation::syntax::{cells, list, markers};
use crate::scan::{any, one_of, same};

/// A line's name has this many words if it has no label, or more if it needs them to be unique.
const NAME_WORDS: usize = 3;

/// What is known about a template, to tell when an item needs context.
pub struct Landmarks<'t> {
    template: &'t Template,
    parents: Vec<Option<usize>>,
    /// Another phrase has the same shape.
    has_twin: Vec<bool>,
    /// A line under this one has a twin elsewhere, so items under it must name it.
    is_section: Vec<bool>,
    names: Vec<OnceCell<Name<'t>>>,
}

#[derive(Clone, Copy)]
struct Name<'t> {
    text: &'t [u8],
    is_unique: bool,
}

impl<'t> Landmarks<'t> {
    pub fn new(template: &'t Template) -> Landmarks<'t> {
        let mut parents: Vec<Option<usize>> = Vec::with_capacity(template.lines.len());
        for (index, line) in template.lines.iter().enumerate() {
            let mut above = std::iter::successors(index.checked_sub(1), |&above| parents[above]);
            parents.push(above.find(|&above| template.lines[above].depth < line.depth));
        }
        let (mut has_twin, mut is_section) = (vec![false; template.parts.len()], vec![false; template.lines.len()]);
        let mut last_of_shape = HashMap::default();
        for (index, part) in template.parts.iter().enumerate() {
            if let Some(twin) = last_of_shape.insert(part.shape, index) {
                (has_twin[index], has_twin[twin]) = (true, true);
                let sections = [parents[part.line], parents[template.parts[twin].line]];
                sections
                    .iter()
                    .flatten()
                    .filter(|_| sections[0] != sections[1])
                    .for_each(|&section| is_section[section] = true);
            }
        }
        Landmarks { template, parents, has_twin, is_section, names: vec![OnceCell::new(); template.lines.len()] }
    }

    fn name(&self, line: usize) -> Name<'t> {
        *self.names[line].get_or_init(|| {
            let (text, atoms) = (&self.template.lines[line].text[..], self.template.line_atoms(line));
            let ends_label = |atom: &Atom| matches!(text.get(atom.span.end as usize), Some(b':' | b',' | b'='));
            let mut words = 0;
            let least = atoms.iter().position(|atom| {
                words += usize::from(!atom.is_value);
                words == NAME_WORDS || words > 0 && ends_label(atom)
            });
            let ends =
                atoms[least.unwrap_or(atoms.len())..].iter().take(2 * NAME_WORDS).map(|atom| atom.span.end as usize);
            let mut names =
                ends.chain([text.len()]).map(|end| &text[..end]).filter(|name| self.template.is_named(line, name));
            let shortest = names.clone().next().unwrap_or(text);
            let is_unique = |name: &&[u8]| {
                (0..self.template.lines.len()).all(|other| other == line || !self.template.is_named(other, name))
            };
            let unique = names.find(is_unique);
            Name { text: unique.unwrap_or(shortest), is_unique: unique.is_some() }
        })
    }
}

/// Appends one record's items to its row.
pub struct Row<'r> {
    landmarks: &'r Landmarks<'r>,
    template: &'r Template,
    pub out: Vec<u8>,
    /// How many items so far were not just a new value for a label.
    pub detours: usize,
    cursor: Cursor,
    /// Names written since the last item, such as `RX > `.
    context: Vec<u8>,
    /// The depth of the line last added at the cursor's line.
    added: Option<(usize, u16)>,
    line: Split,
    phrase: Split,
    filled: Vec<u8>,
}

impl<'r> Row<'r> {
    pub fn new(landmarks: &'r Landmarks<'r>) -> Row<'r> {
        let (template, line, phrase) = (landmarks.template, Split::default(), Split::default());
        Row {
            landmarks,
            template,
            out: Vec::new(),
            detours: 0,
            cursor: Cursor::default(),
            context: Vec::new(),
            added: None,
            line,
            phrase,
            filled: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.out.clear();
        (self.cursor, self.added) = (Cursor::default(), None);
    }

    /// Says that the record has `text` for template line `line`, unless the template already does.
    pub fn state(&mut self, line: usize, text: &[u8], text_atoms: &[Atom], cells: &[&[u8]]) {
        self.filled.clear();
        self.template.fill_line(line, cells, |_| None, &mut self.filled);
        if self.filled == text {
            return;
        }
        self.enter_sections(line);
        let before = (self.out.len(), self.cursor, self.context.clone());
        let mut split = std::mem::take(&mut self.line);
        split.phrases.clear();
        atoms::phrases(text, text_atoms, &mut split.phrases);
        if self.state_phrases(line, text, &split, cells).is_none() {
            self.out.truncate(before.0);
            (self.cursor, self.context) = (before.1, before.2);
            let likeness = |line| self.template.line_likeness(line, text_atoms);
            let is_clear =
                || (0..self.template.lines.len()).all(|other| other == line || likeness(other) < likeness(line));
            if split.phrases.len() > 1
                && self.template.find_like_line(self.cursor, text_atoms) == Some(line)
                && is_clear()
            {
                self.item(b"", text);
            } else {
                let name = self.reach(line);
                self.item(b"", text);
                self.out.extend_from_slice(markers::INSTEAD_OF);
                write_text(name, &mut self.out);
            }
            self.cursor = self.template.past_line(line);
        }
        self.line = split;
    }

    fn fills_to(&mut self, part: usize, cells: &[&[u8]], text: &[u8]) -> bool {
        self.filled.clear();
        self.template.fill_part(part, cells, &mut self.filled);
        self.filled == text
    }

    /// States only the phrases that differ; `None` if the line is not the template's phrase for phrase.
    fn state_phrases(&mut self, line: usize, text: &[u8], split: &Split, cells: &[&[u8]]) -> Option<()> {
        let template = self.template;
        let parts = template.lines[line].phrases.clone();
        let phrase = |part: usize| &text[split.phrases[part - parts.start].span.range()];
        let pauses = split.phrases.windows(2).map(|pair| &text[pair[0].span.end as usize..pair[1].span.start as usize]);
        if parts.len() != split.phrases.len()
            || parts.clone().zip(pauses).any(|(part, pause)| !same(template.after_part(part), pause))
        {
            return None;
        }
        for part in parts.clone() {
            if !self.fills_to(part, cells, phrase(part)) {
                let first =
                    (part > parts.start && self.cursor.part <= parts.start).then(|| (parts.start, phrase(parts.start)));
                self.state_phrase(part, phrase(part), first)?;
            }
        }
        Some(())
    }

    /// `first` is the line's first phrase, if no item has touched the line.
    fn state_phrase(&mut self, part: usize, text: &[u8], first: Option<(usize, &[u8])>) -> Option<()> {
        let (template, landmarks) = (self.template, self.landmarks);
        let line = template.parts[part].line;
        let Split { atoms, phrases } = self.phrase.read(text);
        let shape = atoms::shape(atoms);
        let likeness = template.likeness(part, atoms, shape);
        if phrases.len() > 1 || likeness == 0 {
            return None;
        }
        if shape != template.parts[part].shape || landmarks.has_twin[part] {
            let section = |line: usize| landmarks.parents[line].filter(|&parent| landmarks.is_section[parent]);
            let is_rival = |other: usize| {
                let could_match = shape != template.parts[part].shape || template.parts[other].shape == shape;
                other != part
                    && could_match
                    && section(template.parts[other].line) == section(line)
                    && template.likeness(other, atoms, shape) >= likeness
            };
            let is_unclear =
                (0..template.parts.len()).any(is_rival) || template.find_part(self.cursor, atoms) != Some(part);
            match first {
                _ if !is_unclear => {}
                Some((first, first_text)) => self.state_phrase(first, first_text, None)?,
                None => self.name_a_line_above(line),
            }
            if template.find_part(self.cursor, &self.phrase.read(text).atoms) != Some(part) {
                return None;
            }
        }
        self.item(b"", text);
        self.cursor = template.past_part(part);
        Some(())
    }

    /// Says that the record lacks template line `line` and those after it up to `end`.
    pub fn lacks(&mut self, mut line: usize, end: usize) {
        while line < end {
            self.enter_sections(line);
            let name = self.reach(line);
            let last = Some(self.template.last_under(line)).filter(|&last| last < end);
            self.item(if last.is_some() { markers::LACKS } else { markers::LACKS_ONLY }, name);
            self.cursor = self.template.past_line(last.unwrap_or(line));
            line = self.cursor.line + 1;
        }
    }

    /// Adds a line that the template does not have, after template line `after`.
    pub fn add(&mut self, after: usize, depth: u16, text: &[u8]) {
        if self.cursor.line != after {
            self.enter_sections(after);
            self.enter(after);
        }
        let usual =
            self.added.filter(|&(line, _)| line == after).map_or(self.template.added_depth(after), |(_, depth)| depth);
        let step = if depth > usual { b">" } else { b"<" };
        self.item(&[&b"+"[..], &step.repeat(depth.abs_diff(usual).into())].concat(), text);
        (self.cursor, self.added) = (self.template.past_line(after), Some((after, depth)));
    }

    /// Names the section that `line` is in, if its lines have twins elsewhere.
    fn enter_sections(&mut self, line: usize) {
        if let Some(section) = self.landmarks.parents[line]
            .filter(|&parent| self.landmarks.is_section[parent] && parent > self.cursor.line)
        {
            self.enter(section);
            self.detours -= 1;
        }
    }

    fn name_a_line_above(&mut self, line: usize) {
        let mut above = (self.cursor.line + 1..line).rev().take(64);
        if let Some(landmark) = above.find(|&above| self.landmarks.name(above).is_unique) {
            self.enter(landmark);
        }
    }

    /// Writes `name > `, which moves the cursor past `line`.
    fn enter(&mut self, line: usize) {
        let name = self.reach(line);
        self.pass(line, name);
    }

    fn pass(&mut self, line: usize, name: &[u8]) {
        write_text(name, &mut self.context);
        self.context.extend_from_slice(markers::SECTION);
        self.cursor = self.template.past_line(line);
    }

    /// The name of `line`, after whatever context makes it mean that line and no other.
    fn reach(&mut self, line: usize) -> &'r [u8] {
        self.detours += 1;
        let name = self.landmarks.name(line);
        if !name.is_unique {
            match self.landmarks.parents[line].filter(|&parent| parent > self.cursor.line) {
                Some(parent) => self.enter(parent),
                None if self.template.find_named_line(self.cursor, name.text) != Some(line) => {
                    self.name_a_line_above(line)
                }
                None => {}
            }
        }
        while let Some(namesake) = self.template.find_named_line(self.cursor, name.text).filter(|&found| found != line)
        {
            self.pass(namesake, name.text);
        }
        name.text
    }

    fn item(&mut self, sign: &[u8], text: &[u8]) {
        let start = [&self.context[..], sign, text].into_iter().find(|piece| !piece.is_empty()).unwrap_or_default();
        cells::write_item_break(start, &mut self.out);
        self.out.append(&mut self.context);
        self.out.extend_from_slice(sign);
        write_text(text, &mut self.out);
    }
}

/// Appends an item's text, in quotes if a reader could take part of it for the row's own syntax.
fn write_text(text: &[u8], out: &mut Vec<u8>) {
    let has_syntax = || text.contains(&b';') || list::ends_in_quotes(text) || text.contains_str(" >");
    let is_risky = matches!(text.first(), None | Some(b'"' | b'+' | b'<' | b'>' | b' '))
        || text.starts_with(b"lacks")
        || text.starts_with(b"only")
        || text.ends_with(b" ")
        || text.ends_with(b"]") && text.contains_str("[x")
        || any(text, one_of(b";\">")) && has_syntax()
        || text.windows(7).any(|word| word == b"instead");
    if is_risky { cells::write_quoted(text, out) } else { out.extend_from_slice(text) }
}
