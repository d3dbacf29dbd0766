//! Puts what stays of a record on one line: `Eth1/7 is up; MTU 9216; RX (9 CRC)`.

use std::ops::Range;

use bstr::ByteSlice;

use super::brief::is_identifier;
use super::choice::{Choice, Fate};
use super::omitted::Cut;
use super::rows::{MIN_ROWS, Rows};
use crate::analyze::events::is_event;
use crate::analyze::health::Judged;
use crate::model::{Document, Kind, Line, Role, ValueKind, level};
use crate::parse::names::Place;
use crate::select::Selection;
use crate::text::{has_digit, hash, mix, scan, squeeze};

/// A record that needs more goes on in indented lines.
const MAX_LINE_BYTES: usize = 220;
/// With named slots in place of its values, a longer line would be too long.
const MAX_TEMPLATE_BYTES: usize = 140;
const MIN_TEMPLATE_RECORDS: u32 = 64;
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
    let in_cells = vec![false; choice.judgement.all_fields().len()];
    Joiner { choice, shows, in_cells, selection }.write_all(0..document.lines.len(), 0);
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
            let is_flat = || {
                document
                    .lines
                    .get(at + 1)
                    .is_some_and(|next| next.depth == line.depth && document.end(at + 1) == at + 2)
            };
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
    /// For each field, whether a table's cell shows it.
    in_cells: Vec<bool>,
    selection: &'a mut Selection<'s>,
}

impl Joiner<'_, '_, '_> {
    /// Writes the nodes among `lines`, each on its own line or row.
    fn write_all(&mut self, lines: Range<usize>, nesting: usize) {
        let nodes: Vec<usize> = self.choice.document.nodes(lines).filter(|&at| self.shows[at]).collect();
        for run in self.runs(&nodes, nesting) {
            if !self.write_rows(run, nesting) {
                run.iter().for_each(|&at| self.write(at, nesting));
            }
        }
    }

    /// Parts `nodes` into runs of like records, which could be rows, and single other nodes.
    fn runs<'n>(&self, nodes: &'n [usize], nesting: usize) -> Vec<&'n [usize]> {
        let document = self.choice.document;
        let label = |at: usize| self.choice.judgement.fields(at).first().map(|field| field.label);
        let kind = |at: usize| {
            let line = &document.lines[at];
            let is_block = line.role == Role::Record && document.end(at) > at + 1 && self.can_join(at);
            (is_block && self.inline_under(at, nesting).is_some()).then_some((line.shape, line.level, label(at)))
        };
        let (kinds, mut rest) = (nodes.iter().map(|&at| kind(at)).collect::<Vec<_>>(), nodes);
        let take = |run: &[Option<_>]| rest.split_off(..run.len()).unwrap_or_default();
        kinds.chunk_by(|a, b| a.is_some() && a == b).map(take).collect()
    }

    /// Returns whether the `records` make a table.
    fn write_rows(&mut self, records: &[usize], nesting: usize) -> bool {
        // The writer folds one-line records by itself.
        let has_blocks = || records.iter().any(|&at| self.choice.document.children(at).any(|child| self.shows[child]));
        let Some(rows) = (records.len() >= MIN_ROWS && has_blocks()).then(|| Rows::of(self.choice, records)).flatten()
        else {
            return false;
        };
        for index in rows.fields() {
            self.in_cells[index] = true;
        }
        let others = records.iter().map(|&at| {
            let own = Some(self.own_text(at, false)).filter(|own| !own.is_empty());
            own.into_iter().chain(self.inline_under(at, nesting).unwrap_or_default()).collect()
        });
        let table = rows.document(self.choice, others.collect());
        self.selection.insert(records[0], table);
        true
    }

    fn write(&mut self, at: usize, nesting: usize) {
        let (document, line) = (self.choice.document, &self.choice.document.lines[at]);
        if nesting > MAX_NESTING {
            return (at..document.end(at)).filter(|&at| self.shows[at]).for_each(|at| self.selection.keep_line(at));
        }
        let mut text = if self.can_join(at) { self.own_text(at, true) } else { Vec::new() };
        // Many records with tables of their own make no table, but the writer's template gives each a row.
        let is_for_template = line.role == Role::Record
            && self.choice.judgement.set_size(at) >= MIN_TEMPLATE_RECORDS
            && document.children(at).any(|child| self.shows[child] && document.lines[child].kind == Kind::Header);
        if text.is_empty()
            || is_for_template
            || line.role == Role::Scope && self.choice.is_first_line(at)
            || line.level < level::BODY
        {
            match text.is_empty() {
                true => self.selection.keep_line(at),
                false => self.selection.keep_as(at, text),
            }
            return self.write_all(at + 1..document.end(at), nesting + 1);
        }
        // The child that the line being filled goes before, unless it is the first line.
        let mut before = None;
        let children: Vec<usize> = document.children(at).filter(|&child| self.shows[child]).collect();
        for run in self.runs(&children, nesting + 1) {
            let (child, mut parts) = (run[0], Vec::new());
            if self.inline(child, nesting, &mut parts).is_none() {
                self.end_line(at, before.replace(child), &mut text);
                if !self.write_rows(run, nesting + 1) {
                    run.iter().for_each(|&child| self.write(child, nesting + 1));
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
                (line.level, line.shape) = (lines[child].level, hash(child) as u32);
                self.selection.insert(child, further);
            }
        }
    }

    fn can_join(&self, at: usize) -> bool {
        let line = &self.choice.document.lines[at];
        // After a semicolon, a brace or a plus sign would read as part of the notation.
        let is_plain = |text: &[u8]| !text.starts_with(b"+") && text.find_byteset("{}").is_none();
        let is_text = line.kind == Kind::Text && !line.aligned && is_plain(self.choice.document.text(line));
        is_text && !line.reminder && self.choice.fates[at] != Fate::Whole
    }

    /// Adds the node at `at` as parts of a line, if it is small enough and holds no record.
    fn inline(&self, at: usize, nesting: usize, parts: &mut Vec<Vec<u8>>) -> Option<()> {
        let (choice, document) = (self.choice, self.choice.document);
        let is_record = match document.end(at) > at + 1 {
            true => document.lines[at].role == Role::Record && self.is_heading(at),
            false => choice.is_first_line(at) && choice.cuts(at).len() > 1,
        };
        if !self.can_join(at) || nesting > MAX_NESTING || is_record {
            return None;
        }
        let mut inner = self.inline_under(at, nesting + 1)?;
        if inner.is_empty() || !self.is_heading(at) {
            // A line that no field and no line under it needs is shown only as a heading of those after it.
            let is_flat_heading = choice.fates[at] == Fate::Frame && document.end(at) == at + 1;
            if choice.fates[at] == Fate::Fields || is_flat_heading {
                parts.extend(Some(self.own_text(at, is_flat_heading)).filter(|own| !own.is_empty()));
            }
            parts.append(&mut inner);
            return Some(());
        }
        let heading = self.own_text(at, true);
        let part = [heading.strip_suffix(b":").unwrap_or(&heading), b" (", &bstr::join("; ", inner), b")"].concat();
        (part.len() < MAX_LINE_BYTES).then(|| parts.push(part))
    }

    fn inline_under(&self, at: usize, nesting: usize) -> Option<Vec<Vec<u8>>> {
        let mut parts = Vec::new();
        for child in self.choice.document.children(at).filter(|&child| self.shows[child]) {
            self.inline(child, nesting, &mut parts)?;
        }
        Some(parts)
    }

    /// Whether a spec says that line `at` tells nothing.
    fn is_listed(&self, at: usize) -> bool {
        self.choice.cuts(at).iter().all(|cut| *cut == Some(Cut::Listed))
    }

    /// Whether line `at` qualifies those under it. A list of values only happens to have indented lines after it:
    /// `5 minute output rate 0 bits/sec, 0 packets/sec`.
    fn is_heading(&self, at: usize) -> bool {
        let (document, line) = (self.choice.document, &self.choice.document.lines[at]);
        let (text, fields) = (document.text(line), self.choice.judgement.fields(at));
        if self.is_listed(at) || fields.iter().any(|field| field.kind == ValueKind::FreeText && !field.label.is_empty())
        {
            return text.ends_with(b":");
        }
        let is_list = text.contains_str(", ") || fields.iter().all(Judged::is_state);
        line.role != Role::Line || text.ends_with(b":") || !is_list || fields.first().is_some_and(is_identifier)
    }

    /// The fields of line `at` that stay, in the device's words. A heading that lines under it need keeps its first.
    fn own_text(&self, at: usize, is_heading: bool) -> Vec<u8> {
        let choice = self.choice;
        let (text, cuts) = (choice.document.text(&choice.document.lines[at]), choice.cuts(at));
        let units = choice.specs[at].and_then(|spec| spec.brief.as_ref()).map(|brief| &brief.drop_units);
        let first = choice.judgement.range(at..at + 1).start;
        let (mut runs, mut follows_kept): (Vec<Range<usize>>, bool) = (Vec::new(), false);
        for (index, (field, cut)) in choice.judgement.fields(at).iter().zip(cuts).enumerate() {
            let Place::Text { phrase, .. } = field.place else { continue };
            let stays = cut.is_none() && !self.in_cells[first + index] || index == 0 && is_heading;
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
        out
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

/// Indents what is left of a record under its first line, where the device did not. Joined lines get one shape only
/// if they differ in nothing but figures, since a template's slot could otherwise take in the fields after it.
pub fn tidy(document: &mut Document) {
    for at in 0..document.lines.len() {
        let (mut line, above) = (document.lines[at], document.parent(at).map(|parent| document.lines[parent]));
        if line.kind != Kind::Text || line.aligned {
            continue;
        }
        let is_record =
            |above: Line| above.kind == Kind::Text && above.level >= level::BODY && above.role != Role::Scope;
        if above.is_some_and(|above| is_record(above) && !above.aligned && above.depth == 0) {
            line.depth = line.depth.max(1);
        }
        let text = document.text(&line);
        if text.contains_str("; ") && !is_event(document, at) {
            let wording = scan::words(text).map(|word| if has_digit(word) { 1 } else { hash(word) }).fold(0, mix);
            let own = if text.len() > MAX_TEMPLATE_BYTES { hash(at) } else { wording };
            line.shape = (own >> 32) as u32 | 1 << 30;
        }
        document.lines[at] = line;
    }
}
