//! `updown`: keeps names and states, and any fault.

use std::ops::Range;

use foldhash::HashMap;

use super::fields::{Fields, LONGEST_LINE};
use super::plan::{Fate, Plan, last_name};
use crate::analyze::health::{self, Column, Finding, Severity};

pub fn apply(plan: &mut Plan) {
    let mut known = HashMap::default();
    for record in plan.records.clone() {
        for at in (record.start + 1..record.end).filter(|&at| plan.is_text(at)).collect::<Vec<_>>() {
            if plan.is_tree() { keep_field(plan, at) } else { shorten(plan, at, &mut known) }
        }
    }
    for table in plan.tables() {
        shorten_table(plan, table);
    }
}

fn is_fault(finding: &Finding) -> bool {
    finding.severity >= Severity::Fault
}

fn is_wanted(plan: &Plan, name: &[u8]) -> bool {
    plan.spec.updown.name(name) || plan.spec.key.iter().any(|key| name.eq_ignore_ascii_case(key.as_bytes()))
}

fn keep_field(plan: &mut Plan, at: usize) {
    if !is_wanted(plan, plan.field_name(at)) && plan.health(at) < Some(Severity::Fault) {
        plan.drop_all(at..at + 1);
    }
}

/// What a line's own words leave of it.
struct Essence<'a> {
    kept: Vec<u8>,
    direction: &'a [u8],
    has_fault: bool,
}

fn essence<'a>(plan: &Plan<'a>, text: &'a [u8]) -> Essence<'a> {
    let (mut fields, mut faults) = (Fields::new(text), plan.readings.in_text(text));
    faults.retain(is_fault);
    let mut in_history = false;
    for field in &mut fields.list {
        let Range { start, end } = field.range;
        let is_state = plan.spec.updown.open(&text[start..]);
        // A reason may hold commas, so it runs to the end of its line.
        in_history |= is_state && health::tells_history(&text[start..end]);
        field.kept =
            in_history || is_state || faults.iter().any(|fault| fault.range.start < end && start < fault.range.end);
    }
    Essence { kept: fields.kept(), direction: fields.direction(), has_fault: !faults.is_empty() }
}

fn shorten<'a>(plan: &mut Plan<'a>, at: usize, known: &mut HashMap<&'a [u8], Essence<'a>>) {
    let text = plan.text(at);
    if text.len() > LONGEST_LINE {
        return;
    }
    let Essence { kept, direction, has_fault } = known.entry(text).or_insert_with(|| essence(plan, text));
    let has_bare_fault = !*has_fault && plan.health(at) >= Some(Severity::Fault);
    let (is_aligned, step) = (plan.line(at).aligned, &mut plan.steps[at]);
    if has_bare_fault {
        // Its labels are on a line above.
        plan.steps[plan.loose_rows[at].map_or(at - 1, |row| row.header)].fate = Fate::Keep;
    } else if !kept.is_empty() {
        step.text = (kept != text && !is_aligned).then(|| kept.clone());
    } else if text[0].is_ascii_digit() {
        step.fate = Fate::Drop;
    } else if step.fate != Fate::Drop {
        step.fate = Fate::Heading;
        step.text = (text.contains(&b',') && !direction.is_empty()).then(|| direction.to_vec());
    }
}

fn shorten_table(plan: &mut Plan, table: Range<usize>) {
    let (document, rows) = (plan.document, table.start + 1..table.end);
    let names = document.cells(plan.line(table.start));
    let names = names.map(|name| if document.is_tree() { last_name(name) } else { name });
    if names.clone().any(|name| plan.spec.updown.name(name)) {
        let stays = names.clone().zip(Column::all(names)).enumerate().map(|(index, (name, column))| {
            let has_fault = |at| column.in_cell(document.cell(plan.line(at), index)).iter().any(is_fault);
            index == 0 || is_wanted(plan, name) || rows.clone().any(has_fault)
        });
        let stays: Vec<bool> = stays.collect();
        for at in rows {
            if document.cells(plan.line(at)).zip(&stays).all(|(cell, stays)| cell.is_empty() || !stays) {
                plan.steps[at].fate = Fate::Drop;
            }
        }
        plan.steps[table.start].columns = stays.contains(&false).then_some(stays);
    } else if plan.record_of(table.start).is_some() {
        for at in table.filter(|&at| plan.health(at) < Some(Severity::Fault)).collect::<Vec<_>>() {
            plan.drop_all(at..at + 1);
        }
    }
}
