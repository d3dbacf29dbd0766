//! Writes a sheet's lines in order: as text, in braces, as a table or as rows under a template.

use std::ops::Range;

use super::braces::{Joiner, MAX_BRACES_BYTES};
use super::group::{Group, Groups, Run};
use super::page::Page;
use super::people::Aligned;
use super::rows::{Row, Rows};
use super::sheet::Sheet;
use super::stretches;
use super::table::{Table, is_row_of};
use crate::model::{Kind, Line, Role};
use crate::output::notation::syntax::cells::Separator;
use crate::output::notation::syntax::{markers, range};
use crate::tokens::estimate;

/// A line that comes fewer times is written each time.
const MIN_REPEATS: usize = 3;
/// The most rows that a range under a template stands for, since each is a whole record.
const MAX_RANGE_RECORDS: usize = 192;

pub fn write(sheet: &Sheet, page: &mut Page) {
    let groups = Groups::find(sheet);
    let mut folder = Folder { sheet, groups: &groups, page, stated: Vec::new(), braces: Joiner::new(sheet) };
    folder.write(0..sheet.document.lines.len(), 0);
}

struct Folder<'a> {
    sheet: &'a Sheet,
    groups: &'a Groups<'a>,
    page: &'a mut Page,
    /// The templates of several lines that have been written, with their depths and their first rows' names.
    stated: Vec<(usize, u16, &'a [u8])>,
    braces: Joiner<'a>,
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
        let is_leaf = |next: usize| {
            document.lines.get(next + 1).is_none_or(|below| below.depth <= line.depth) && groups.run_at(next).is_none()
        };
        let is_beside = |next: &usize| {
            let other = &document.lines[*next];
            other.kind == Kind::Text
                && !other.aligned
                && (other.level == line.level
                    || other.role == Role::Line && line.role == Role::Record && other.level == line.level + 1)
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
        match self.braces.join(texts, true) {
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
        let mut start = 0;
        for (end, bracket_line) in &table.later_lines {
            self.write_rows(&table.rows, start..*end, table.separator, depth, shift);
            self.page.start_row(depth).extend_from_slice(&[&bracket_line[..], b"\n"].concat());
            start = *end;
        }
        self.write_rows(&table.rows, start..table.rows.rows.len(), table.separator, depth, shift);
        let margin = vec![b' '; depth.into()];
        let lead = std::iter::once(markers::TABLE_CONTINUES)
            .chain(below_marker())
            .flat_map(|text| [&margin, text, b"\n"].concat());
        self.page.open.table = table.later_lines.is_empty().then(|| (lead.collect(), table.is_plain));
        document.end(header)
    }

    fn write_rows(&mut self, rows: &Rows, range: Range<usize>, separator: Separator, depth: u16, shift: u16) {
        for row in &rows.rows[range] {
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
        let (group, first) = (self.groups.group(run), &self.sheet.document.lines[run.lines.start]);
        let depth = group.depth.saturating_add(shift);
        let rows_of = |columns: &[usize]| {
            let mut rows = group.rows(group.records[run.records.clone()].iter(), columns);
            rows.fold_ranges(MAX_RANGE_RECORDS);
            rows
        };
        let all: Vec<usize> = (0..group.template.names.len()).collect();
        let parts = if self.page.screen.is_some() { std::slice::from_ref(&all) } else { &group.parts };
        if group.template.lines.len() == 1 {
            self.write_one_line_run(group, rows_of(&all), first.after_gap, shift);
            return run.lines.end;
        }
        for (index, part) in parts.iter().enumerate() {
            let rows = rows_of(part);
            match self.resumption(run.group, depth).filter(|_| !run.restates) {
                _ if index > 0 => self.page.notation(depth, false, markers::MORE_COLUMNS),
                Some(marker) => self.page.notation(depth, first.after_gap, &marker),
                None => self.write_template(run, first, rows.cells(&rows.rows[0])[0].unwrap_or_default(), shift),
            }
            if self.page.screen.is_some() {
                self.write_aligned(&rows, depth, false, 0..0, shift);
                break;
            }
            let separator = group.separator(&rows);
            self.page.notation(depth, false, &rows.header(separator));
            self.page.expect_rows(depth);
            self.write_rows(&rows, 0..rows.rows.len(), separator, depth, shift);
        }
        run.lines.end
    }

    /// A template on one line is short, so it comes again wherever values that long stretches share have changed.
    fn write_one_line_run(&mut self, group: &Group, mut rows: Rows, after_gap: bool, shift: u16) {
        let (template, depth) = (&group.template, group.depth.saturating_add(shift));
        let opening = if group.has_remarks { markers::TEMPLATE_WITH_REMARKS } else { markers::TEMPLATE };
        let bracketed = |text: &[u8]| [opening, b" ", text, b"]"].concat();
        if self.page.screen.is_some() {
            self.page.notation(depth, after_gap, &bracketed(&template.lines[0].text));
            return self.write_aligned(&rows, depth, false, 0..0, shift);
        }
        let line_tokens = estimate(&bracketed(&template.lines[0].text));
        let may_go = |column: usize| !group.is_needed[column] && !group.has_remarks;
        let stretches = stretches::find(&rows, &may_go, line_tokens, &|_| 0);
        let columns = stretches.as_ref().map_or(&[][..], |stretches| &stretches.columns);
        let stated = |stretch: &Range<usize>| {
            let (cells, names) = (rows.cells(&rows.rows[stretch.start]), template.names.iter().enumerate());
            let value = |(column, name): (usize, &Vec<u8>)| match cells[column].filter(|_| columns.contains(&column)) {
                Some(value) => (!value.contains(&b'<') && !value.is_empty()).then(|| value.to_vec()),
                None => Some([b"<", &name[..], b">"].concat()),
            };
            let line = bracketed(&template.fill(0, &names.map(value).collect::<Option<Vec<_>>>()?, &[]));
            (line.len() <= markers::MAX_LINE_BYTES).then_some((stretch.clone(), line))
        };
        let lines = match stretches.as_ref().and_then(|stretches| stretches.rows.iter().map(stated).collect()) {
            Some(lines) => {
                rows.remove_columns(&(0..rows.names.len()).map(|column| columns.contains(&column)).collect::<Vec<_>>());
                lines
            }
            None => vec![(0..rows.rows.len(), bracketed(&template.lines[0].text))],
        };
        for (stretch, line) in lines {
            self.page.notation(depth, after_gap, &line);
            self.page.expect_rows(depth);
            self.write_rows(&rows, stretch, Separator::Space, depth, shift);
        }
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
            let (mut text, count) =
                self.braces.join(texts, !group.has_remarks).unwrap_or_else(|| (line.text.clone(), 1));
            at += count;
            if at == lines.len() {
                text.push(b']');
            }
            self.page.notation(line.depth.saturating_add(shift), false, &text);
        }
    }
}
