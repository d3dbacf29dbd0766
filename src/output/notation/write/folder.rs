//! Writes a sheet's lines in order: as text, in braces, as a table or as rows under a template.

use std::ops::Range;

use super::group::{Groups, Run};
use super::page::Page;
use super::people::Aligned;
use super::rows::{Row, Rows};
use super::sheet::Sheet;
use super::table::{Table, is_row_of};
use crate::model::{Field, Kind, Line};
use crate::output::notation::syntax::braces::{self, Braces};
use crate::output::notation::syntax::cells::Separator;
use crate::output::notation::syntax::{markers, range};
use crate::parse::fields::FieldReader;
use crate::text::Span;

/// A line that comes fewer times is written each time.
const MIN_REPEATS: usize = 3;
/// Braces are kept short enough to take in at a glance.
const MAX_BRACES_BYTES: usize = 200;
/// The most rows that a range under a template stands for, since each is a whole record.
const MAX_RANGE_RECORDS: usize = 192;

pub fn write(sheet: &Sheet, page: &mut Page) {
    let groups = Groups::find(sheet);
    let mut folder =
        Folder { sheet, groups: &groups, page, stated: Vec::new(), reader: FieldReader::default(), spare: Vec::new() };
    folder.write(0..sheet.document.lines.len(), 0);
}

struct Folder<'a> {
    sheet: &'a Sheet,
    groups: &'a Groups<'a>,
    page: &'a mut Page,
    /// The templates of several lines that have been written, with their depths and their first rows' names.
    stated: Vec<(usize, u16, &'a [u8])>,
    reader: FieldReader,
    spare: Vec<Field>,
}

impl<'a> Folder<'a> {
    /// Writes `lines`, each `shift` steps deeper than it is.
    fn write(&mut self, lines: Range<usize>, shift: u16) {
        let (document, mut at) = (&self.sheet.document, lines.start);
        while at < lines.end {
            let line = &document.lines[at];
            let depth = line.depth.saturating_add(shift);
            let first_row = || (at + 1..document.end(at)).find(|&row| is_row_of(self.sheet, at, row));
            at = match line.kind {
                Kind::Text if let Some(run) = self.groups.run_at(at) => self.write_run(run, shift),
                Kind::Text if !line.aligned => self.write_text(at..lines.end, depth),
                Kind::Header if let Some(first_row) = first_row() => self.write_table(at, first_row, shift),
                kind => {
                    match kind {
                        Kind::Note => self.page.notation(depth, false, document.text(line)),
                        _ if line.reminder => {}
                        _ => self.page.text(depth, line.after_gap && kind != Kind::Exact, &document.words(line)),
                    }
                    at + 1
                }
            };
        }
    }

    /// Writes the first of `lines`, with those after it that repeat it or share its braces. Returns the next line.
    #[inline]
    fn write_text(&mut self, lines: Range<usize>, depth: u16) -> usize {
        let (document, at) = (&self.sheet.document, lines.start);
        let (line, groups) = (&document.lines[at], self.groups);
        let is_leaf = |next: usize| document.end(next) == next + 1 && groups.run_at(next).is_none();
        let is_beside = |next: &usize| {
            let other = &document.lines[*next];
            other.kind == Kind::Text
                && !other.aligned
                && other.level == line.level
                && other.depth == line.depth
                && is_leaf(*next)
        };
        let neighbours = lines.take_while(is_beside).take_while(|&next| next == at || !document.lines[next].after_gap);
        let text = document.text(line);
        let copies = neighbours
            .clone()
            .take(range::MAX_ROWS)
            .take_while(|&next| document.text(&document.lines[next]) == text)
            .count();
        if copies >= MIN_REPEATS
            && (MIN_REPEATS..=MAX_BRACES_BYTES).contains(&text.len())
            && !text.starts_with(b"[")
            && text[0] != markers::ESCAPE
        {
            let mut counted = text.to_vec();
            markers::write_repeats(copies, &mut counted);
            self.page.notation(depth, line.after_gap, &counted);
            return at + copies;
        }
        let texts = neighbours.map(|next| (next, document.text(&document.lines[next])));
        match self.in_braces(texts) {
            Some((braced, count)) => {
                self.page.notation(depth, line.after_gap, &braced);
                at + count
            }
            None => {
                self.page.text(depth, line.after_gap, text);
                at + 1
            }
        }
    }

    /// The first of `lines` as one line with braces, and how many those are. Each comes with its place in the sheet.
    #[inline]
    fn in_braces<'t>(&mut self, lines: impl Iterator<Item = (usize, &'t [u8])> + Clone) -> Option<(Vec<u8>, usize)> {
        let mut opening = lines.clone().map(|(_, text)| text);
        let [first, second, third] = [opening.next()?, opening.next()?, opening.next()?];
        let are_alike = |part: fn(&[u8]) -> Option<&[u8]>| part(first) == part(second) && part(first) == part(third);
        let (starts_alike, ends_alike) =
            (are_alike(|text| text.get(..2)), are_alike(|text| text.get(text.len().max(2) - 2..)));
        if !starts_alike && !ends_alike {
            return None;
        }
        let parts: [fn(&Field) -> Span; 2] = [|field| field.label, |field| field.value];
        parts.into_iter().find_map(|part| {
            let (mut items, mut around, mut length) = (Vec::new(), None, 0);
            for (at, text) in lines.clone() {
                let [field] = self.sheet.fields(at, false, &mut self.reader, &mut self.spare) else { break };
                let item = part(field).range();
                // In a tree the label is the path's last key, and the whole path is the item.
                let item = if self.sheet.is_in_tree(at) && item.start == field.label.start as usize {
                    0..item.end
                } else {
                    item
                };
                let (Some(before), Some(after)) = (text.get(..item.start), text.get(item.end..)) else { break };
                length += item.len() + braces::SEPARATOR.len();
                let fits = length + before.len() + after.len() <= MAX_BRACES_BYTES && braces::can_hold(text);
                if field.label.is_empty()
                    || item.is_empty()
                    || !fits
                    || *around.get_or_insert((before, after)) != (before, after)
                {
                    break;
                }
                items.push(&text[item]);
            }
            let (before, after) = around?;
            let braced = [before, b"{", &items.join(braces::SEPARATOR), b"}", after].concat();
            let is_ours =
                !braced.starts_with(b"[") && braced[0] != markers::ESCAPE && markers::repeats(&braced).is_none();
            (is_ours && Braces::parse(&braced).is_some()).then_some((braced, items.len()))
        })
    }

    fn write_table(&mut self, header: usize, first_row: usize, shift: u16) -> usize {
        let (document, is_first) = (&self.sheet.document, self.page.bytes.is_empty());
        let (line, table) =
            (&document.lines[header], Table::new(self.sheet, header, first_row, self.page.screen.is_some()));
        let depth = line.depth.saturating_add(shift);
        if self.page.screen.is_some() {
            self.write_aligned(&table.rows, depth, line.after_gap, header + 1..first_row, shift);
            return document.end(header);
        }
        let names = table.rows.header(table.separator);
        let with_colon = [&names[..], b":"].concat();
        let is_bare = table.bracket_lines.is_empty() && !line.reminder;
        let stands_alone = is_bare
            && first_row == header + 1
            && markers::comma_header(&with_colon).is_some()
            && table.separator == Separator::Comma;
        let below_marker = || table.bracket_lines.iter().map(|line| &line[..]).chain([&names[..]]);
        let marker = match () {
            () if line.reminder => Some(markers::TABLE_CONTINUES),
            () if is_bare && !stands_alone && !table.is_plain => Some(markers::TABLE),
            () => None,
        };
        for (index, text) in marker.into_iter().chain(below_marker()).enumerate() {
            self.page.notation(depth, index == 0 && line.after_gap, if stands_alone { &with_colon } else { text });
        }
        if is_first && line.reminder {
            self.page.resumes = Some((self.page.bytes.len(), table.is_plain));
        }
        if !table.is_plain || line.reminder {
            self.page.expect_rows(depth);
        }
        self.write_own_lines(header + 1..first_row, depth, shift);
        self.write_rows(&table.rows, table.separator, depth, shift);
        let margin = vec![b' '; depth.into()];
        let lead = std::iter::once(markers::TABLE_CONTINUES)
            .chain(below_marker())
            .flat_map(|text| [&margin, text, b"\n"].concat());
        self.page.open.table = Some((lead.collect(), table.is_plain));
        document.end(header)
    }

    fn write_rows(&mut self, rows: &Rows, separator: Separator, depth: u16, shift: u16) {
        for row in &rows.rows {
            rows.write(row, separator, self.page.start_row(depth));
            self.write_own_lines(row.own_lines.clone(), depth, shift);
        }
    }

    /// Writes lines that belong to a row at `row_depth`, deeper than it.
    #[inline]
    fn write_own_lines(&mut self, lines: Range<usize>, row_depth: u16, shift: u16) {
        if let Some(least) = self.sheet.document.lines[lines.clone()].iter().map(|line| line.depth).min() {
            self.write(lines, shift.max(row_depth.saturating_add(1).saturating_sub(least)));
        }
    }

    fn write_aligned(&mut self, rows: &Rows, depth: u16, after_gap: bool, under_header: Range<usize>, shift: u16) {
        let Some(screen) = self.page.screen else { return };
        let aligned = Aligned::new(screen, rows, depth);
        for (index, part) in aligned.parts.iter().enumerate() {
            let is_last = index + 1 == aligned.parts.len();
            aligned.write_header(part, self.page.start_line(depth, after_gap));
            self.page.expect_rows(depth);
            self.write_own_lines(if index == 0 { under_header.clone() } else { 0..0 }, depth, shift);
            for row @ Row { own_lines, .. } in &rows.rows {
                aligned.write_row(row, part, is_last, depth, self.page.start_row(depth));
                self.write_own_lines(if is_last { own_lines.clone() } else { 0..0 }, depth, shift);
            }
        }
    }

    fn write_run(&mut self, run: &'a Run, shift: u16) -> usize {
        let group = self.groups.group(run);
        let (depth, first) = (group.depth.saturating_add(shift), &self.sheet.document.lines[run.lines.start]);
        let mut rows = group.rows(run);
        let first_name = rows.cells(&rows.rows[0])[0].unwrap_or_default();
        rows.fold_ranges(MAX_RANGE_RECORDS);
        match self.resumption(run.group, depth) {
            Some(marker) => self.page.notation(depth, first.after_gap, &marker),
            None => self.write_template(run, first, first_name, shift),
        }
        if self.page.screen.is_some() {
            self.write_aligned(&rows, depth, false, 0..0, shift);
            return run.lines.end;
        }
        if group.template.lines.len() > 1 {
            self.page.notation(depth, false, &rows.header(group.separator));
        }
        self.page.expect_rows(depth);
        self.write_rows(&rows, group.separator, depth, shift);
        run.lines.end
    }

    /// The line that takes up `group`'s template again, if a reader can still find that.
    fn resumption(&self, group: usize, depth: u16) -> Option<Vec<u8>> {
        let remembered = self.stated.iter().rev().take(markers::MAX_REMEMBERED_TEMPLATES);
        let mut beside = remembered.filter(|(_, own_depth, _)| *own_depth == depth);
        let (place, (_, _, name)) = beside.clone().enumerate().find(|(_, (own, ..))| *own == group)?;
        // Once two templates take turns, "above" would not say which.
        if place == 0 && beside.clone().nth(1).is_none() {
            return Some(markers::MORE_ROWS.to_vec());
        }
        let is_unique = beside.position(|(_, _, other)| other == name) == Some(place) && !name.is_empty();
        is_unique.then(|| [markers::MORE_ROWS_LIKE.0, name, markers::MORE_ROWS_LIKE.1].concat())
    }

    fn write_template(&mut self, run: &Run, first: &Line, first_name: &'a [u8], shift: u16) {
        let group = self.groups.group(run);
        let (depth, lines) = (group.depth.saturating_add(shift), &group.template.lines);
        let opening = if group.has_remarks { markers::TEMPLATE_WITH_REMARKS } else { markers::TEMPLATE };
        if let [only] = &lines[..] {
            return self.page.notation(depth, first.after_gap, &[opening, b" ", &only.text, b"]"].concat());
        }
        self.page.notation(depth, first.after_gap, opening);
        self.stated.push((run.group, depth, first_name));
        let mut at = 0;
        while let Some(line) = lines.get(at) {
            let is_beside = |&next: &usize| {
                let is_leaf = lines.get(next + 1).is_none_or(|below| below.depth <= line.depth);
                lines[next].depth == line.depth && is_leaf && group.sources[next].is_some()
            };
            let texts = (at..lines.len())
                .take_while(is_beside)
                .filter_map(|next| Some((group.sources[next]?, &lines[next].text[..])));
            let (mut text, count) = self.in_braces(texts).unwrap_or_else(|| (line.text.clone(), 1));
            at += count;
            if at == lines.len() {
                text.push(b']');
            }
            self.page.notation(line.depth.saturating_add(shift), false, &text);
        }
    }
}
