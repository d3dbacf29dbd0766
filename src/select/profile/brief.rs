//! `brief`: drops what the spec lists, unless a diagnosis could need it.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::fields::{Fields, LONGEST_LINE, is_direction};
use super::plan::{Fate, Plan, Step, last_name};
use crate::analyze::health::{self, Column};
use crate::model::Kind;
use crate::spec::Brief;

pub fn apply(plan: &mut Plan, brief: &Brief) {
    // Most lines recur from record to record, and fare the same each time.
    let mut first_seen = HashMap::default();
    for at in 0..plan.steps.len() {
        if plan.is_text(at) && plan.text(at).len() <= LONGEST_LINE && !plan.opens_item(at) {
            let has_children = plan.document.lines.get(at + 1).is_some_and(|next| next.depth > plan.line(at).depth);
            let setting = (has_children, plan.starts_record(at), plan.line(at).aligned);
            match *first_seen.entry((plan.text(at), setting)).or_insert(at) {
                first if first < at => {
                    plan.steps[at] = Step { parent: plan.steps[at].parent, ..plan.steps[first].clone() }
                }
                _ => shorten(plan, brief, at, has_children),
            }
        }
    }
    for table in plan.tables() {
        shorten_table(plan, brief, table);
    }
    let mut at = 0;
    while at < plan.steps.len() {
        at = if opens_block(plan, brief, at) { drop_block(plan, at) } else { at + 1 };
    }
}

fn shorten(plan: &mut Plan, brief: &Brief, at: usize, has_children: bool) {
    let text = plan.text(at);
    let mut fields = Fields::new(text);
    let mut runs = if plan.is_tree() { Vec::new() } else { fields.matching(&brief.drop) };
    if !plan.spec.error_counters.is_empty() {
        let zeros = fields.list.iter().enumerate().filter(|(_, field)| health::is_zero_error(fields.text(field)));
        runs.extend(zeros.map(|(index, _)| index..index + 1));
    }
    // An operator's own words are dropped only when there are none.
    if !runs.is_empty() && (!health::is_free_text(text) || fields.span(&runs[0]).start == 0) {
        let findings = plan.readings.in_text(text);
        for run in runs {
            let span = fields.span(&run);
            let is_unhealthy = findings.iter().any(|it| it.range.start < span.end && span.start < it.range.end);
            for index in run.filter(|_| !is_unhealthy) {
                fields.list[index].kept = health::tells_history(fields.text(&fields.list[index]));
            }
        }
    }
    let starts_record = plan.starts_record(at);
    if let Some(name) = fields.list.first_mut().filter(|_| starts_record) {
        name.kept = true;
    }
    let lost_units = fields.drop_last_words(&brief.drop_units);
    let kept = fields.list.iter().filter(|field| field.kept).count();
    let is_aligned = plan.line(at).aligned;
    let first_word = text.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
    let step = &mut plan.steps[at];
    if kept == fields.list.len() && !lost_units {
        if has_children && !is_aligned && !starts_record && (text.ends_with(b":") || is_direction(text)) {
            step.fate = Fate::Heading;
        }
    } else if kept > 0 {
        step.text = (!is_aligned).then(|| fields.kept());
    } else if let Some(colon) = text.find_byte(b':').filter(|_| is_direction(first_word) && !is_aligned) {
        (step.fate, step.text) = (Fate::Heading, Some(text[..=colon].to_vec()));
    } else {
        step.fate = Fate::Drop;
    }
}

fn shorten_table(plan: &mut Plan, brief: &Brief, table: Range<usize>) {
    let (document, header, rows) = (plan.document, plan.line(table.start), table.start + 1..table.end);
    for at in rows.clone().filter(|_| !brief.drop.is_empty() && !document.is_tree()) {
        let row = bstr::join(" ", document.cells(plan.line(at)).filter(|cell| !cell.is_empty()));
        let is_listed =
            row.len() <= LONGEST_LINE && brief.drop.longest(&row, |end| end == row.len(), |_| false).is_some();
        if is_listed && !is_vital(plan, at) {
            plan.steps[at].fate = Fate::Drop;
            plan.steps[table.start].fate = Fate::Heading;
        }
    }
    let stays = document.cells(header).enumerate().map(|(index, name)| {
        let (column, mut cells) = (Column::new(name), rows.clone().map(|at| document.cell(plan.line(at), index)));
        let is_listed = brief.drop_columns.name(name) || (plan.is_tree() && brief.drop_columns.name(last_name(name)));
        let is_zero_errors = || {
            plan.is_tree()
                && !plan.spec.error_counters.is_empty()
                && column.counts_errors()
                && cells.clone().all(|cell| cell == b"0")
        };
        !(is_listed || is_zero_errors())
            || health::tells_history(name)
            || cells.any(|cell| !column.in_cell(cell).is_empty())
    });
    let stays: Vec<bool> = stays.collect();
    if stays.contains(&false) && stays.contains(&true) {
        plan.steps[table.start].columns = Some(stays);
    }
}

fn opens_block(plan: &Plan, brief: &Brief, at: usize) -> bool {
    let line = plan.line(at);
    if plan.is_tree() {
        plan.is_text(at) && !plan.opens_item(at) && brief.drop_columns.name(plan.field_name(at))
    } else if line.kind == Kind::Header {
        brief.drop_blocks.open(&bstr::join(" ", plan.document.cells(line)))
    } else {
        // With no colon and nothing under it, it may head rows that were not read as a table.
        plan.is_text(at)
            && brief.drop_blocks.open(plan.text(at))
            && (plan.text(at).contains(&b':') || plan.block_end(at) > at + 1)
    }
}

/// Returns the end of the block.
fn drop_block(plan: &mut Plan, first: usize) -> usize {
    let next_record = plan.records.get(plan.records.partition_point(|record| record.start < first));
    let end = plan.block_end(first).min(next_record.map_or(usize::MAX, |record| record.start)).max(first + 1);
    // Under `Queued Dropped`, with the columns unknown, any number may be a count of drops.
    let names_errors = plan.is_text(first) && Column::new(plan.text(first)).counts_errors();
    let mut holds_vital = false;
    for at in first..end {
        let may_count = || plan.text(at).fields().skip(1).any(|word| health::is_count(word) && word != b"0");
        if is_vital(plan, at) || (names_errors && plan.is_text(at) && may_count()) {
            holds_vital = true;
        } else if !plan.starts_record(at) {
            plan.drop_all(at..at + 1);
        }
    }
    // Aligned lines are read by the ones above them, so they stay together.
    for at in
        (first..end).filter(|&at| holds_vital && (at == first || plan.document.lines[at].aligned)).collect::<Vec<_>>()
    {
        plan.steps[at].fate = Fate::Keep;
    }
    end
}

fn is_vital(plan: &Plan, at: usize) -> bool {
    let line = plan.line(at);
    plan.health(at).is_some() || (!line.in_table() && health::tells_history(plan.text(at)))
}
