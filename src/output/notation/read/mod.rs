//! The notation back to a document.

mod rows;

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use self::rows::{Group, Records, Rows, Table};
use super::syntax::braces::Braces;
use super::syntax::markers;
use super::syntax::template::{self, Template};
use crate::model::{Document, Kind};
use crate::text::indent;

/// Reads the notation a line at a time. Any text is valid, and what is not notation is itself.
#[derive(Default)]
pub struct Decoder {
    /// The tables and templates whose rows may still come, with their depths, outermost first.
    open: Vec<(u16, Rows)>,
    /// Lines that may open rows, until a later one settles it.
    held: Vec<(u16, Vec<u8>)>,
    open_brackets: isize,
    remembered: VecDeque<(u16, Rc<Group>)>,
    /// Rows whose next part is due.
    unfinished: Option<Records>,
    blank_lines: usize,
    has_met_notation: bool,
}

impl Decoder {
    /// Adds to `document` the lines that are complete once `line`, which has no line end, is known.
    /// Exact lines come back as text, with their leading spaces as depth.
    pub fn push(&mut self, line: &[u8], document: &mut Document) {
        if line.is_empty() {
            if !self.held.is_empty() {
                self.release(document);
            }
            self.blank_lines += 1;
            // One blank line is notation. More are a banner's own, or end every table.
            if self.blank_lines > 1 {
                self.finish(document);
                document.push_text(Kind::Exact, 0, b"");
            }
            return;
        }
        let depth = indent(line).min(u16::MAX.into());
        let (text, depth) = (&line[depth..], depth as u16);
        if !self.held.is_empty() && self.go_on_opening(depth, text, document) {
            return;
        }
        self.close(if self.blank_lines > 0 { depth } else { depth.saturating_add(1) });
        if self.unfinished.is_some() && text != markers::MORE_COLUMNS {
            self.release(document);
        }
        let first_new = document.lines.len();
        match self.open.last_mut() {
            Some((open, rows)) if *open == depth => rows.read(depth, text, document),
            _ => self.read_line(depth, text, document),
        }
        self.note_gap(first_new, document);
    }

    pub fn finish(&mut self, document: &mut Document) {
        self.close(0);
        self.release(document);
    }

    /// Ends the rows that are at least `depth` deep.
    fn close(&mut self, depth: u16) {
        while let Some((_, rows)) = self.open.pop_if(|(open, _)| *open >= depth) {
            if let Rows::Records(records) = rows
                && records.is_unfinished()
            {
                self.unfinished = Some(records);
            }
        }
    }

    /// Whether any line so far stood for something other than itself.
    pub fn has_met_notation(&self) -> bool {
        self.has_met_notation
    }

    pub fn is_reading_rows(&self) -> bool {
        !self.open.is_empty() && self.blank_lines == 0
    }

    pub fn is_holding_lines(&self) -> bool {
        !self.held.is_empty()
    }

    fn note_gap(&mut self, first_new: usize, document: &mut Document) {
        if let Some(first) = document.lines.get_mut(first_new) {
            first.after_gap |= std::mem::take(&mut self.blank_lines) > 0;
        }
    }

    fn read_line(&mut self, depth: u16, text: &[u8], document: &mut Document) {
        if !markers::needs_escape(text) {
            document.push_text(Kind::Text, depth, text);
            return;
        }
        if let Some(escaped) = text.strip_prefix(&[markers::ESCAPE]) {
            document.push_text(Kind::Text, depth, escaped);
        } else if markers::template_opening(text).or(markers::more_rows(text)).is_some()
            || markers::opens_table(text)
            || text == markers::MORE_COLUMNS
        {
            self.open_brackets = markers::bracket_balance(text);
            self.held.push((depth, text.to_vec()));
            return self.open_one_line_template(document);
        } else if markers::is_note(text) {
            document.push_text(Kind::Note, depth, text);
        } else if let Some((line, count)) = markers::repeats(text) {
            for _ in 0..count {
                document.push_text(Kind::Text, depth, line);
            }
        } else if let Some(braces) = Braces::parse(text) {
            for line in braces.lines() {
                document.push_text(Kind::Text, depth, &line);
            }
        } else {
            return self.held.push((depth, text.to_vec()));
        }
        self.has_met_notation = true;
    }

    /// A template on one line is its own header.
    fn open_one_line_template(&mut self, document: &mut Document) {
        let (depth, opening) = &self.held[0];
        let Some(line) = markers::template_opening(opening).and_then(|rest| rest.strip_prefix(b" ")) else { return };
        let template = line.strip_suffix(b"]").map(|line| Template::new([(*depth, line.to_vec())]));
        match template.and_then(|template| Records::new(Rc::new(Group { template, first_name: OnceCell::new() }), None))
        {
            Some(records) => self.start_rows(*depth, Rows::Records(records), document),
            None => self.release(document),
        }
    }

    /// Takes the line after those that are held. Returns whether it was part of their opening.
    fn go_on_opening(&mut self, depth: u16, text: &[u8], document: &mut Document) -> bool {
        let (own_depth, first) = self.held[0].clone();
        let first = &first[..];
        let is_template = markers::template_opening(first).is_some();
        let has_room = self.held.len() <= template::MAX_LINES && text.len() <= template::MAX_BYTES;
        if has_room
            && (is_template && self.open_brackets > 0 || markers::opens_table(first) && markers::opens_table(text))
        {
            self.open_brackets += markers::bracket_balance(text);
            self.held.push((depth, text.to_vec()));
            return true;
        }
        let comma_header = markers::comma_header(first);
        let rows = match markers::more_rows(first) {
            _ if depth != own_depth => None,
            _ if is_template => self.group(text),
            _ if first == markers::MORE_COLUMNS => {
                self.unfinished.take_if(|records| records.go_on(text).is_some()).map(Rows::Records)
            }
            Some(name) => self.earlier_group(depth, name, text),
            None if let Some(header) = comma_header => Table::under_commas(header, text).map(Rows::Table),
            None => Table::new(self.held.iter().map(|(_, line)| &line[..]), text).map(Rows::Table),
        };
        let is_header = rows.is_some() && comma_header.is_none();
        match rows {
            Some(mut rows) => {
                if let Rows::Records(records) = &mut rows
                    && records.is_unfinished()
                {
                    records.lines.extend(self.held.drain(..).chain([(depth, text.to_vec())]));
                }
                self.start_rows(depth, rows, document);
            }
            None => self.release(document),
        }
        is_header
    }

    fn group(&mut self, header: &[u8]) -> Option<Rows> {
        let mut lines = self.held[1..].to_vec();
        lines.last_mut()?.1.pop_if(|last| *last == b']')?;
        let unbraced = lines.into_iter().flat_map(|(depth, text)| {
            let lines: Option<Vec<_>> = Braces::parse(&text).map(|braces| braces.lines().collect());
            lines.unwrap_or(vec![text]).into_iter().map(move |line| (depth, line))
        });
        let group = Rc::new(Group { template: Template::new(unbraced), first_name: OnceCell::new() });
        let records = Records::new(Rc::clone(&group), Some(header))?;
        self.remembered.truncate(markers::MAX_REMEMBERED_TEMPLATES - 1);
        self.remembered.push_front((self.held[0].0, group));
        Some(Rows::Records(records))
    }

    fn earlier_group(&self, depth: u16, name: &[u8], header: &[u8]) -> Option<Rows> {
        let mut groups = self.remembered.iter().filter(|(own, _)| *own == depth).map(|(_, group)| group);
        let group =
            groups.find(|group| name.is_empty() || group.first_name.get().is_some_and(|first| first == name))?;
        Records::new(Rc::clone(group), Some(header)).map(Rows::Records)
    }

    fn start_rows(&mut self, depth: u16, rows: Rows, document: &mut Document) {
        let first_new = document.lines.len();
        if let Rows::Table(table) = &rows {
            table.push_header(depth, document);
        }
        self.note_gap(first_new, document);
        self.open.push((depth, rows));
        self.held.clear();
        (self.blank_lines, self.has_met_notation) = (0, true);
    }

    /// The held lines opened nothing, or their rows were cut short, so they are text.
    fn release(&mut self, document: &mut Document) {
        let first_new = document.lines.len();
        let rows = self.unfinished.take().map(|records| records.lines).unwrap_or_default();
        for (depth, text) in rows.into_iter().chain(self.held.drain(..)) {
            document.push_text(Kind::Text, depth, &text);
        }
        self.note_gap(first_new, document);
    }
}
