//! Writes a planned group: the template, then each record's row and the lines that are its own.

use std::ops::Range;

use super::plan::{Plan, Shown};
use super::records::{self, Run};
use super::row::{Landmarks, Row};
use crate::notation::syntax::cells::{self, Tally};
use crate::notation::syntax::{markers, range};
use crate::notation::write::folder::{Folder, indent_cost};
use crate::notation::write::items::{Item, Role, link};
use crate::notation::write::list;
use crate::notation::write::page::{Open, OpenKind, Page};
use crate::notation::write::table::MAX_RANGE_BYTES;
use crate::scan::same;
use crate::tokens;

/// What a group must save besides for each line that a row takes out of the template or adds to it.
const DETOUR_PENALTY: usize = 3;

/// Writes the whole group, and returns its penalty for being hard to read; `None` if some record cannot be stated against its template.
pub fn write(plan: &Plan, folder: &mut Folder, shift: isize, page: &mut Page) -> Option<usize> {
    let head = &plan.run.lines_of(plan.records.clone())[0];
    let depth = usize::from(head.depth).saturating_add_signed(shift);
    let group = Group::new(plan);
    let rows = group.rows(folder)?;
    let (own_header, own_rows) = group.write_own_lines(folder, depth, depth);
    let header = group.header(&rows, depth, own_header.as_deref());
    if page.open.take_if(|open| open.kind == OpenKind::Group && open.depth == depth && open.header == header).is_none()
    {
        page.line(depth, head.after_gap || head.fenced, &header);
    }
    rows.write(0..plan.records.len(), depth, &own_rows, &mut page.bytes);
    page.open = Some(Open { depth, header, kind: OpenKind::Group });
    Some(rows.detours * DETOUR_PENALTY)
}

struct Group<'p> {
    plan: &'p Plan<'p>,
    own: Option<OwnLines>,
}

/// The one place in the template where records have several lines of their own. Those go under each
/// row, while a stray line elsewhere goes on the row itself.
struct OwnLines {
    after: usize,
    /// The least depth among them.
    depth: u16,
    /// Each record's, as a range of the run's lines.
    spans: Vec<Range<usize>>,
}

/// A stretch of a record's lines that the template does not have.
struct Added {
    lines: Range<usize>,
    /// The template lines that it could be said to follow.
    after: Range<usize>,
}

impl<'p> Group<'p> {
    fn new(plan: &'p Plan) -> Group<'p> {
        let lines = plan.run.lines;
        let added: Vec<Vec<Added>> = plan.records.clone().map(|record| added_lines(plan, record)).collect();
        let mut weights = vec![0; plan.common.len()];
        for stretch in added.iter().flatten() {
            let needs_room = lines[stretch.lines.clone()].iter().any(|line| line.role == Role::Table || line.fenced);
            weights[stretch.after.clone()]
                .iter_mut()
                .for_each(|weight| *weight += stretch.lines.len() - 1 + if needs_room { lines.len() } else { 0 });
        }
        let own =
            (0..weights.len()).max_by_key(|&after| weights[after]).filter(|&after| weights[after] > 1).map(|after| {
                let span = |added: &Vec<Added>| {
                    added.iter().find(|stretch| stretch.after.contains(&after)).map_or(0..0, |it| it.lines.clone())
                };
                let spans: Vec<_> = added.iter().map(span).collect();
                let depth =
                    spans.iter().flat_map(|span| &lines[span.clone()]).map(|line| line.depth).min().unwrap_or(0);
                OwnLines { after, depth, spans }
            });
        Group { plan, own }
    }

    /// The text under each row, and the header of the group that it is rows of, if that is cheaper
    /// than folding each record's lines by themselves.
    fn write_own_lines(
        &self,
        folder: &mut Folder,
        row_depth: usize,
        header_depth: usize,
    ) -> (Option<Vec<u8>>, Vec<Vec<u8>>) {
        let Some(own) = &self.own else { return (None, Vec::new()) };
        let lines = self.plan.run.lines;
        let cost = |texts: &[Vec<u8>]| texts.iter().map(|text| tokens::estimate(text)).sum::<usize>();
        let shared =
            self.write_as_inner_group(own, folder, row_depth, header_depth + usize::from(own.depth - lines[0].depth));
        let apart = own.spans.iter().map(|span| {
            let mut lines = lines[span.clone()].to_vec();
            link(&mut lines);
            let mut page = Page::default();
            page.bytes.extend(lines.first().is_some_and(|first| first.fenced).then_some(b'\n'));
            page.start_afresh();
            folder.fold(&lines, row_depth as isize + 1 - own.depth as isize, &mut page);
            page.bytes
        });
        let apart: Vec<_> = apart.collect();
        match shared.filter(|(header, rows)| cost(rows) + tokens::estimate(header) < cost(&apart)) {
            Some((header, rows)) => (Some(header), rows),
            None => (None, apart),
        }
    }

    fn write_as_inner_group(
        &self,
        own: &OwnLines,
        folder: &mut Folder,
        row_depth: usize,
        header_depth: usize,
    ) -> Option<(Vec<u8>, Vec<Vec<u8>>)> {
        let mut lines: Vec<Item> = Vec::new();
        let (mut bounds, mut records) = (Vec::new(), Vec::new());
        for span in &own.spans {
            let (start, first_record) = (lines.len(), bounds.len());
            lines.extend_from_slice(&self.plan.run.lines[span.clone()]);
            link(&mut lines[start..]);
            if lines.get(start).is_some_and(|first| first.depth != own.depth || first.fenced) {
                return None;
            }
            bounds.extend(records::starts(&lines[start..]).into_iter().map(|at| start + at));
            records.push(first_record..bounds.len());
        }
        bounds.push(lines.len());
        let run = Run::of_records(folder, &lines, bounds)?;
        let plan = Plan::new(folder.items, &run, 0..run.len())?;
        let inner = Group::new(&plan);
        let rows = inner.rows(folder)?;
        let (own_header, own_rows) = inner.write_own_lines(folder, row_depth + 1, header_depth);
        let texts = records.into_iter().map(|records| {
            let mut text = Vec::new();
            rows.write(records, row_depth + 1, &own_rows, &mut text);
            text
        });
        Some((inner.header(&rows, header_depth, own_header.as_deref()), texts.collect()))
    }

    fn rows(&self, folder: &Folder) -> Option<Rows<'p>> {
        let (plan, items) = (self.plan, folder.items);
        let landmarks = Landmarks::new(&plan.template);
        let mut row = Row::new(&landmarks);
        let mut rows = Rows { plan, items: Vec::new(), ends: vec![0], detours: 0 };
        for (nth, record) in plan.records.clone().enumerate() {
            row.clear();
            let (span, mut next) = (plan.run.span_of(record..record + 1), 0);
            let lacks_until =
                |row: &mut Row, next: &mut usize, end: usize| row.lacks(std::mem::replace(next, end), end);
            let common_at = |at: usize| plan.line_of[plan.run.placed[at] as usize];
            for at in span.clone() {
                let line = &plan.run.lines[at];
                if let Some(common) = common_at(at) {
                    lacks_until(&mut row, &mut next, common);
                    if plan.common[common].constant != Some(line.text) {
                        row.state(common, items.bytes(line), items.atoms(line.text), plan.cells(nth));
                    }
                    next = common + 1;
                } else if !self.own.as_ref().is_some_and(|own| own.spans[nth].contains(&at)) {
                    if line.role == Role::Table || line.fenced {
                        return None;
                    }
                    if common_at(at - 1).is_some() {
                        lacks_until(
                            &mut row,
                            &mut next,
                            (at..span.end).find_map(common_at).unwrap_or(plan.common.len()),
                        );
                    }
                    row.add(next - 1, line.depth - plan.run.lines[0].depth, items.bytes(line));
                }
            }
            lacks_until(&mut row, &mut next, plan.common.len());
            rows.items.extend_from_slice(&row.out);
            rows.ends.push(rows.items.len());
        }
        Some(Rows { detours: row.detours, ..rows })
    }

    /// From the opening bracket to the closing one.
    fn header(&self, rows: &Rows, depth: usize, own_header: Option<&[u8]>) -> Vec<u8> {
        let lines = &self.plan.template.lines;
        let mut page = Page::default();
        page.bytes.extend_from_slice(if rows.items.is_empty() { markers::GROUP } else { markers::GROUP_WITH_DEFAULTS });
        let own_after = self.own.as_ref().map(|own| own.after);
        let joins = |index: usize| {
            let is_leaf =
                lines.get(index + 1).is_none_or(|next| next.depth <= lines[index].depth) && own_after != Some(index);
            index > 0
                && is_leaf
                && self.plan.common[index].shown.iter().all(|&shown| shown == Shown::Usual)
                && self.plan.run.outline.places[self.plan.common[index].place as usize].line.role == Role::Text
        };
        let mut at = 0;
        while let Some(first) = lines.get(at) {
            let more = (at + 1..lines.len()).take_while(|&index| {
                joins(at) && joins(index) && lines[index].depth == first.depth && !lines[index].fenced
            });
            let texts: Vec<&[u8]> = lines[at..=at + more.count()].iter().map(|line| &line.text[..]).collect();
            let line_depth = depth + usize::from(first.depth);
            list::write_distinct(&texts, indent_cost(line_depth), &mut page, |page, index| {
                page.start_line(if at == 0 { 0 } else { line_depth }, first.fenced && index == 0);
                &mut page.bytes
            });
            at += texts.len();
            if let Some(own) = self.own.as_ref().filter(|own| own.after + 1 == at) {
                let own_depth = usize::from(own.depth - self.plan.run.lines[0].depth);
                if own_header.is_some() || at < lines.len() || own_depth != 1 {
                    page.line(depth + own_depth, false, own_header.unwrap_or(markers::OWN_LINES));
                }
            }
        }
        page.bytes.pop();
        page.bytes.push(b']');
        page.bytes
    }
}

fn added_lines(plan: &Plan, record: usize) -> Vec<Added> {
    let span = plan.run.span_of(record..record + 1);
    let (mut added, mut last) = (Vec::new(), (span.start, 0));
    let common = span.clone().filter_map(|at| Some((at, plan.line_of[plan.run.placed[at] as usize]?)));
    for (at, line) in common.skip(1).chain([(span.end, plan.common.len())]) {
        added.extend((at > last.0 + 1).then_some(Added { lines: last.0 + 1..at, after: last.1..line }));
        last = (at, line);
    }
    added
}

/// Each record's items, ready to follow its cells.
struct Rows<'p> {
    plan: &'p Plan<'p>,
    items: Vec<u8>,
    ends: Vec<usize>,
    detours: usize,
}

impl Rows<'_> {
    fn items(&self, record: usize) -> &[u8] {
        &self.items[self.ends[record]..self.ends[record + 1]]
    }

    fn write(&self, records: Range<usize>, depth: usize, own_lines: &[Vec<u8>], out: &mut Vec<u8>) {
        let (plan, mut tally) = (self.plan, Tally::default());
        (0..plan.records.len()).take(64).for_each(|record| tally.add(plan.cells(record).iter().copied()));
        let mut style = tally.style();
        style.all_zero = false;
        let own = |record: usize| own_lines.get(record).map_or(&b""[..], Vec::as_slice);
        let name = |record: usize| plan.cells(record)[0];
        let template_bytes: usize = plan.template.lines.iter().map(|line| line.text.len()).sum();
        let mut at = records.start;
        while at < records.end {
            let is_like = |next: &usize| {
                plan.cells(at).iter().zip(plan.cells(*next)).skip(1).all(|(a, b)| same(a, b))
                    && same(self.items(at), self.items(*next))
                    && own(at).is_empty()
                    && own(*next).is_empty()
                    && (next - at)
                        * template_bytes
                        * (1 + (self.items(at).len() + plan.cells(at).iter().map(|cell| cell.len()).sum::<usize>()) / 8)
                        < MAX_RANGE_BYTES
            };
            let following = || at + 1..records.end.min(at + range::MAX_ROWS);
            let counts_on = |next: usize| range::successor(name(next - 1), name(next)).filter(|_| is_like(&next));
            let counted = following().map_while(counts_on).enumerate().last();
            let copies = 1 + following().take_while(|next| same(name(*next), name(at)) && is_like(next)).count();
            out.resize(out.len() + depth, b' ');
            cells::write(plan.cells(at).iter().copied(), style, counted.map(|(_, last_number)| last_number), out);
            out.extend_from_slice(self.items(at));
            markers::write_repeats(copies, out);
            out.push(b'\n');
            out.extend_from_slice(own(at));
            at += counted.map_or(copies, |(index, _)| index + 2);
        }
    }
}
