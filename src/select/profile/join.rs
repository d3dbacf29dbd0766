//! Puts what stays of a record on one line: `Eth1/7 is up; MTU 9216; RX (9 CRC)`.

use std::ops::Range;

use bstr::ByteSlice;

use super::brief::is_identifier;
use super::choice::{Choice, Fate};
use super::omitted::Cut;
use crate::analyze::health::Judged;
use crate::model::{Document, Kind, Role, level};
use crate::parse::names::Place;
use crate::select::Selection;
use crate::text::shape::shape;
use crate::text::squeeze;

/// A record that needs more goes on in indented lines.
const MAX_LINE_BYTES: usize = 220;
/// Lines that are nested deeper are not joined.
const MAX_NESTING: usize = 16;

/// Keeps the lines that `choice` chose.
pub fn select(choice: &Choice, selection: &mut Selection) {
    let document = choice.document;
    let mut shows: Vec<bool> = choice.fates.iter().map(|&fate| fate != Fate::Frame).collect();
    for at in (0..shows.len()).rev() {
        if let Some(parent) = document.parent(at).filter(|_| shows[at]) {
            shows[parent] = true;
        }
    }
    keep_flat_headings(choice, &mut shows);
    let mut joiner = Joiner { choice, shows, selection };
    let mut at = 0;
    while at < document.lines.len() {
        at = joiner.write(at, 0);
    }
}

/// With no indentation, a line such as `Neighbor information:` heads those after it, up to the next like it.
fn keep_flat_headings(choice: &Choice, shows: &mut [bool]) {
    let document = choice.document;
    let mut heading: Option<usize> = None;
    for (at, line) in document.lines.iter().enumerate() {
        let is_bare = line.kind == Kind::Text && document.end(at) == at + 1 && !line.reminder;
        let is_heading = is_bare && {
            let text = document.text(line);
            let is_title = line.after_gap && choice.judgement.fields(at).iter().all(|field| field.label.is_empty());
            let is_label = text.ends_with(b":") && !text.ends_with(b" :") && choice.cuts(at).len() == 1;
            let is_unwanted =
                choice.cuts(at).iter().any(|cut| matches!(cut, Some(Cut::Listed | Cut::Legal | Cut::Internal)));
            let is_flat = || document.lines.get(at + 1).is_some_and(|next| next.depth == line.depth && document.end(at + 1) == at + 2);
            (is_title || is_label && (line.after_gap || line.depth == 0) && is_flat()) && !is_unwanted
        };
        let is_under = |above: usize| document.parent(above).is_none_or(|parent| at < document.end(parent));
        if is_heading {
            heading = Some(at);
        } else if let Some(above) = heading.take_if(|_| shows[at]).filter(|&above| is_under(above)) {
            shows[above] = true;
        }
    }
}

struct Joiner<'a, 's, 'd> {
    choice: &'a Choice<'a, 'd>,
    /// For each line, whether it or a line under it stays.
    shows: Vec<bool>,
    selection: &'a mut Selection<'s>,
}

impl Joiner<'_, '_, '_> {
    /// Writes the node at `at`, or only its first line if it joins nothing. Returns the next line to write.
    fn write(&mut self, at: usize, nesting: usize) -> usize {
        let (document, line) = (self.choice.document, &self.choice.document.lines[at]);
        if !self.shows[at] {
            return document.end(at);
        }
        if !self.can_join(at) {
            self.selection.keep_line(at);
            return at + 1;
        }
        let mut text = self.own_text(at, true);
        if line.role == Role::Scope && self.choice.is_first_line(at)
            || line.level < level::BODY
            || nesting > MAX_NESTING
        {
            self.selection.keep_as(at, text);
            return at + 1;
        }
        // The child that the line being filled goes before, unless it is the first line.
        let mut before = None;
        for child in document.children(at).filter(|&child| self.shows[child]).collect::<Vec<_>>() {
            let mut parts = Vec::new();
            if self.inline(child, nesting, &mut parts).is_none() {
                self.end_line(at, before.replace(child), &mut text);
                let mut next = child;
                while next < document.end(child) {
                    next = self.write(next, nesting + 1);
                }
                continue;
            }
            for part in parts {
                if text.is_empty() || text.len() + part.len() >= MAX_LINE_BYTES {
                    self.end_line(at, before.replace(child), &mut text);
                } else {
                    text.extend_from_slice(if text.ends_with(b":") { b" " } else { b"; " });
                }
                text.extend(part);
            }
        }
        self.end_line(at, before, &mut text);
        document.end(at)
    }

    /// Writes `text` as the first line of the node at `at`, or else as a further line `before` one of its children.
    fn end_line(&mut self, at: usize, before: Option<usize>, text: &mut Vec<u8>) {
        let (lines, text) = (&self.choice.document.lines, std::mem::take(text));
        match before {
            None => self.selection.keep_as(at, text),
            Some(_) if text.is_empty() => {}
            Some(child) => {
                let mut further = Document::default();
                let line = further.push_text(Kind::Text, lines[at].depth.saturating_add(1), &text);
                (line.level, line.shape) = (lines[child].level, shape(&text));
                self.selection.insert(child, further);
            }
        }
    }

    fn can_join(&self, at: usize) -> bool {
        let line = &self.choice.document.lines[at];
        line.kind == Kind::Text && !line.aligned && !line.reminder && self.choice.fates[at] != Fate::Whole
    }

    /// Adds the node at `at` as parts of a line, if it is small enough and holds no record.
    fn inline(&self, at: usize, nesting: usize, parts: &mut Vec<Vec<u8>>) -> Option<()> {
        let (choice, document) = (self.choice, self.choice.document);
        let is_record = match document.end(at) > at + 1 {
            true => document.lines[at].role == Role::Record,
            false => choice.is_first_line(at) && choice.cuts(at).len() > 1,
        };
        if !self.can_join(at)
            || nesting > MAX_NESTING
            || is_record
        {
            return None;
        }
        let mut inner = Vec::new();
        for child in document.children(at).filter(|&child| self.shows[child]) {
            self.inline(child, nesting + 1, &mut inner)?;
        }
        if inner.is_empty() || !self.is_heading(at) {
            if choice.fates[at] == Fate::Fields || inner.is_empty() {
                parts.push(self.own_text(at, false));
            }
            parts.append(&mut inner);
            return Some(());
        }
        let heading = self.own_text(at, true);
        let part = [heading.strip_suffix(b":").unwrap_or(&heading), b" (", &bstr::join("; ", inner), b")"].concat();
        (part.len() < MAX_LINE_BYTES).then(|| parts.push(part))
    }

    /// Whether line `at` qualifies those under it. A list of values only happens to have indented lines after it:
    /// `5 minute output rate 0 bits/sec, 0 packets/sec`.
    fn is_heading(&self, at: usize) -> bool {
        let (document, line) = (self.choice.document, &self.choice.document.lines[at]);
        let (text, fields) = (document.text(line), self.choice.judgement.fields(at));
        let is_list = text.contains_str(", ") || fields.iter().all(Judged::is_state);
        let is_listed = self.choice.cuts(at).iter().all(|cut| *cut == Some(Cut::Listed));
        line.role != Role::Line && !is_listed
            || text.ends_with(b":")
            || !is_list && !is_listed
            || fields.first().is_some_and(is_identifier)
    }

    /// The fields of line `at` that stay, in the device's words. A heading that lines under it need keeps its first.
    fn own_text(&self, at: usize, is_heading: bool) -> Vec<u8> {
        let choice = self.choice;
        let (text, cuts) = (choice.document.text(&choice.document.lines[at]), choice.cuts(at));
        let units = choice.specs[at].and_then(|spec| spec.brief.as_ref()).map(|brief| &brief.drop_units);
        let (mut runs, mut follows_kept): (Vec<Range<usize>>, bool) = (Vec::new(), false);
        for (index, (field, cut)) in choice.judgement.fields(at).iter().zip(cuts).enumerate() {
            let Place::Text { phrase, .. } = field.place else { continue };
            let stays = cut.is_none() || index == 0 && is_heading;
            let mut range = phrase.range();
            range.start = if index == 0 { 0 } else { range.start };
            let drops_unit = units.is_some_and(|units| units.name(phrase.of(text)));
            if drops_unit {
                range.end =
                    text[..range.end].iter().rposition(|&byte| byte == b' ').unwrap_or(range.end).max(range.start);
            } else if index + 1 == cuts.len() {
                range.end = text.len();
            }
            match runs.last_mut() {
                Some(run) if stays && (follows_kept || range.start < run.end) => run.end = run.end.max(range.end),
                _ if stays => runs.push(range),
                _ => {}
            }
            follows_kept = stays && !drops_unit;
        }
        if cuts.is_empty() {
            runs.push(0..text.len());
        }
        let (mut out, mut balanced) = (Vec::new(), Vec::new());
        for run in runs {
            balance(text, run, &mut balanced);
            if !balanced.is_empty() {
                out.extend_from_slice(if out.is_empty() { b"" } else { b", " });
                squeeze::line(&balanced, &mut out);
            }
        }
        if out.is_empty() { text.to_vec() } else { out }
    }
}

/// Replaces `out` with a part of `text`, and the brackets and quotes that the part lacks.
fn balance(text: &[u8], part: Range<usize>, out: &mut Vec<u8>) {
    let mut own = text[part.clone()].trim_ascii();
    while let [rest @ .., b',' | b';' | b' '] = own {
        own = rest;
    }
    out.clear();
    out.extend_from_slice(own);
    if part.len() == text.len() {
        return;
    }
    let count = |mark: u8| own.iter().filter(|&&byte| byte == mark).count();
    if count(b'"') % 2 == 1 {
        out.insert(if text[..part.start].ends_with(b"\"") { 0 } else { out.len() }, b'"');
    }
    for [open, close] in [b"()", b"[]", b"{}"] {
        out.splice(..0, std::iter::repeat_n(*open, count(*close).saturating_sub(count(*open))));
        out.extend(std::iter::repeat_n(*close, count(*open).saturating_sub(count(*close))));
    }
}

/// Indents what is left of a record under its first line, where the device did not.
pub fn indent(document: &mut Document) {
    for at in 0..document.lines.len() {
        let Some(above) = document.parent(at).map(|parent| document.lines[parent]) else { continue };
        let line = &mut document.lines[at];
        let is_in_record = above.kind == Kind::Text && above.level >= level::BODY && above.role != Role::Scope;
        if is_in_record && line.kind == Kind::Text && !line.aligned && !above.aligned && above.depth == 0 {
            line.depth = line.depth.max(1);
        }
    }
}
