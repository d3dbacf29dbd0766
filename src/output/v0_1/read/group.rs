//! Rebuilds each record from its group's template and its row.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::unfold::{Lines, Unfolder, bounded_repeats};
use super::{MAX_EXPANSION_BYTES, Sink};
use crate::output::v0_1::syntax::atoms::Split;
use crate::output::v0_1::syntax::template::{self, Cursor, Template};
use crate::output::v0_1::syntax::{cells, list, markers, range};

pub struct Group {
    pub depth: usize,
    template: Template,
    slot_count: usize,
    /// The template line that a record's own lines follow, and their depth within the record.
    own_after: usize,
    own_depth: usize,
    /// The header of the group that each record's own lines are rows of.
    own_header: Lines,
    nesting: usize,
    /// Reads the open record's own lines, once it has any.
    own: Option<Unfolder>,
    /// The open record's lines that come after those.
    rest: Lines,
    /// The open record has several lines.
    is_multiline: bool,
}

impl Group {
    /// `lines` run from the opening bracket to the closing one.
    pub fn from_header(lines: &Lines, nesting: usize) -> Option<Group> {
        let depth = lines[0].0;
        let mut template = Template::default();
        let (mut own, mut own_header, mut open_brackets, mut fenced) = (None, Lines::new(), 0, false);
        for (index, (line_depth, text)) in lines.iter().enumerate() {
            let text = if index == 0 { markers::group_opening(text)? } else { text };
            let text = if index + 1 == lines.len() { text.strip_suffix(b"]")? } else { text };
            let relative = if text.is_empty() { 0 } else { line_depth.checked_sub(depth)? };
            let opens_own =
                index > 0 && own.is_none() && (text == markers::OWN_LINES || markers::group_opening(text).is_some());
            if opens_own {
                own = Some((template.lines.len().checked_sub(1)?, relative));
            }
            if open_brackets > 0 || opens_own && text != markers::OWN_LINES {
                open_brackets += markers::bracket_balance(text);
                own_header.push(((relative + depth + 1).saturating_sub(own?.1), text.to_vec()));
            } else if text.is_empty() {
                fenced = true;
            } else if !opens_own {
                let mut push = |text: &[u8]| template.push(relative as u16, text.to_vec(), std::mem::take(&mut fenced));
                if text.starts_with(&[markers::ESCAPE]) { push(text) } else { list::expand(text, &mut push) }
            }
            if template.lines.len() > template::MAX_LINES {
                return None;
            }
        }
        let slots = template.lines.iter().flat_map(|line| template::slots(&line.text));
        let slot_count = slots.map(|(_, slot)| slot + 1).max()?;
        let (own_after, own_depth) = own.unwrap_or((template.lines.len() - 1, 1));
        Some(Group {
            depth,
            template,
            slot_count,
            own_after,
            own_depth,
            own_header,
            nesting,
            own: None,
            rest: Lines::new(),
            is_multiline: false,
        })
    }

    pub fn push_row(&mut self, text: &[u8], sink: Sink) {
        let (row, copies) = bounded_repeats(text).unwrap_or((text, 1));
        let mut items = cells::split(row, b';', usize::MAX);
        let quoted = cells::read(items.next().unwrap_or_default(), self.slot_count);
        let mut values: Vec<Cow<[u8]>> = quoted.iter().map(|cell| cells::unquote(cell)).collect();
        let names: Vec<Vec<u8>> = range::parse(quoted[0]).map_or_else(|| vec![values[0].to_vec()], Iterator::collect);
        let most_bytes =
            self.template.lines.iter().map(|line| line.text.len() + template::slots(&line.text).count() * row.len());
        let fits = (most_bytes.sum::<usize>() + row.len()).saturating_mul(names.len() * copies) <= MAX_EXPANSION_BYTES;
        let Some(changes) = Changes::read(&self.template, items).filter(|_| fits) else {
            self.end_record(sink);
            return sink(self.depth, text);
        };
        for name in names.iter().cycle().take(names.len() * copies) {
            self.end_record(sink);
            values[0] = Cow::Owned(name.clone());
            self.start_record(&values, &changes, sink);
        }
    }

    fn start_record(&mut self, values: &[Cow<[u8]>], changes: &Changes, sink: Sink) {
        // The blank line ends any table that the record before ended with.
        if std::mem::replace(&mut self.is_multiline, self.template.lines.len() > 1 || !changes.added.is_empty()) {
            sink(0, b"");
        }
        let (mut text, mut added) = (Vec::new(), changes.added.iter().peekable());
        for (index, line) in self.template.lines.iter().enumerate() {
            let mut emit = |depth: u16, text: &[u8]| match index > self.own_after {
                true => self.rest.push((self.depth + usize::from(depth), text.to_vec())),
                false => sink(self.depth + usize::from(depth), text),
            };
            text.clear();
            match &changes.lines[index] {
                LineChange::Lacking => {}
                LineChange::Replaced(replacement) => text.extend_from_slice(replacement),
                LineChange::None => {
                    self.template.fill_line(index, values, |part| changes.phrases[part].as_deref(), &mut text)
                }
            }
            if !text.is_empty() {
                if line.fenced {
                    emit(0, b"");
                }
                emit(line.depth, &text);
            }
            while let Some((_, depth, text)) = added.next_if(|(after, ..)| *after == index) {
                emit(*depth, text);
            }
        }
    }

    pub fn push_own_line(&mut self, depth: usize, text: &[u8], sink: Sink) {
        self.is_multiline = true;
        let sink: Sink = &mut shifted(self.own_depth, sink);
        let own = self.own.get_or_insert_with(|| {
            let mut own = Unfolder::inside(self.nesting);
            self.own_header.iter().for_each(|(depth, text)| own.push(*depth, text, sink));
            own
        });
        own.push(depth, text, sink);
    }

    pub fn end_record(&mut self, sink: Sink) {
        if let Some(mut own) = self.own.take() {
            own.finish(&mut shifted(self.own_depth, sink));
        }
        self.rest.drain(..).for_each(|(depth, text)| sink(depth, &text));
    }
}

/// A record's own lines are written one step in from its row, wherever they belong in it.
fn shifted(own_depth: usize, sink: Sink) -> impl FnMut(usize, &[u8]) {
    move |depth, text| sink((depth + own_depth).saturating_sub(1), text)
}

#[derive(Clone)]
enum LineChange<'a> {
    None,
    Lacking,
    Replaced(Cow<'a, [u8]>),
}

/// What a row's items say.
struct Changes<'a> {
    lines: Vec<LineChange<'a>>,
    phrases: Vec<Option<Cow<'a, [u8]>>>,
    /// The template line that each added line follows, its depth and its text.
    added: Vec<(usize, u16, Cow<'a, [u8]>)>,
}

impl<'a> Changes<'a> {
    fn read(template: &Template, items: impl Iterator<Item = &'a [u8]>) -> Option<Changes<'a>> {
        let lines = vec![LineChange::None; template.lines.len()];
        let mut changes = Changes { lines, phrases: vec![None; template.parts.len()], added: Vec::new() };
        let (mut cursor, mut split) = (Cursor::default(), Split::default());
        for item in items {
            let mut item = item.strip_prefix(b" ").unwrap_or(item);
            while let Some((name, rest)) = split_at_word(item, markers::SECTION) {
                cursor = template.past_line(template.find_named_line(cursor, &cells::unquote(name))?);
                item = rest;
            }
            if let Some(name) = item.strip_prefix(markers::LACKS) {
                let alone = item.strip_prefix(markers::LACKS_ONLY);
                let line = template.find_named_line(cursor, &cells::unquote(alone.unwrap_or(name)))?;
                cursor = template.past_line(if alone.is_some() { line } else { template.last_under(line) });
                changes.lines[line..=cursor.line].fill(LineChange::Lacking);
            } else if let Some(added) = item.strip_prefix(b"+") {
                let previous = changes.added.last().filter(|(after, ..)| *after == cursor.line);
                let depth = previous.map_or(template.added_depth(cursor.line), |(_, depth, _)| *depth);
                let (steps, text) = added.split_at(added.iter().take_while(|byte| b"<>".contains(byte)).count());
                let depth = steps.iter().try_fold(depth, |depth, &step| {
                    if step == b'>' { depth.checked_add(1) } else { depth.checked_sub(1) }
                })?;
                changes.added.push((cursor.line, depth, cells::unquote(text)));
                cursor = template.past_line(cursor.line);
            } else if let Some((text, name)) = split_at_word(item, markers::INSTEAD_OF) {
                cursor = template.past_line(template.find_named_line(cursor, &cells::unquote(name))?);
                changes.lines[cursor.line] = LineChange::Replaced(cells::unquote(text));
            } else {
                let text = cells::unquote(item);
                let split = split.read(&text);
                if split.phrases.len() > 1 {
                    cursor = template.past_line(template.find_like_line(cursor, &split.atoms)?);
                    changes.lines[cursor.line] = LineChange::Replaced(text);
                } else {
                    cursor = template.past_part(template.find_part(cursor, &split.atoms)?);
                    changes.phrases[cursor.part - 1] = Some(text);
                }
            }
        }
        Some(changes)
    }
}

/// The text on each side of the first `word` that is outside quotes.
fn split_at_word<'a>(item: &'a [u8], word: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let (mut quotes, mut counted) = (0, 0);
    let at = item.find_iter(word).find(|&at| {
        quotes += item[std::mem::replace(&mut counted, at)..at].find_iter("\"").count();
        quotes % 2 == 0
    })?;
    Some((&item[..at], &item[at + word.len()..]))
}
