//! `errors`: drops the records and rows that are healthy.

use std::ops::Range;

use bstr::ByteSlice;

use super::fields::{Fields, LONGEST_LINE};
use super::plan::{Fate, Plan, last_name};
use crate::analyze::health::{self, Severity};
use crate::model::Kind;

/// Returns how many went, leaving out any that began before line `counted_from`.
pub fn apply(plan: &mut Plan, counted_from: usize) -> usize {
    let mut units = plan.records.clone();
    for table in plan.tables().into_iter().filter(|table| plan.record_of(table.start).is_none()).collect::<Vec<_>>() {
        units.extend(rows(plan, &table).into_iter().filter(|row| states_are_filled(plan, table.start, row.start)));
        if table.len() > 1 {
            plan.steps[table.start].fate = Fate::Heading;
        }
    }
    units.extend(loose_rows(plan));
    units
        .retain(|unit| unit.clone().all(|at| is_healthy(plan, at)) && unit.clone().all(|at| has_known_state(plan, at)));
    units.iter().for_each(|unit| plan.drop_all(unit.clone()));
    units.iter().filter(|unit| unit.start >= counted_from).count()
}

fn is_healthy(plan: &Plan, at: usize) -> bool {
    match plan.health(at) {
        Some(Severity::Notice) if plan.is_text(at) => {
            let findings = plan.readings.in_text(plan.text(at));
            !findings.is_empty() && findings.iter().all(|finding| is_routine(&plan.text(at)[finding.range.clone()]))
        }
        severity => severity.is_none(),
    }
}

/// Nearly every port has been reset once or twice, so a notice of a single-digit count is no trouble.
fn is_routine(notice: &[u8]) -> bool {
    let mut counts = notice.split(|byte| b" :=".contains(byte)).filter(|word| health::is_count(word));
    counts.next().is_some_and(|count| count.len() == 1) && counts.next().is_none()
}

/// A table's rows, each with the rows after it that have no name of their own. The last is left
/// out if stray text follows, which may belong to it.
fn rows(plan: &Plan, table: &Range<usize>) -> Vec<Range<usize>> {
    let mut rows: Vec<Range<usize>> = Vec::new();
    for at in table.start + 1..table.end {
        match rows.last_mut().filter(|_| !plan.is_tree() && plan.document.cell(plan.line(at), 0).is_empty()) {
            Some(row) => row.end = at + 1,
            None => rows.push(at..at + 1),
        }
    }
    let next = plan.document.lines.get(table.end).filter(|next| next.kind == Kind::Text && !next.after_gap);
    if next.is_some_and(|next| next.aligned || next.depth > plan.line(table.start).depth) {
        rows.pop();
    }
    rows
}

/// The rows of tables that stayed text, each with the rows nested in it, if all have good states.
fn loose_rows(plan: &Plan) -> Vec<Range<usize>> {
    let is_good = |at: usize| {
        plan.loose_rows[at].is_some_and(|row| {
            let cells = health::column_names(plan.text(row.header)).zip(plan.text(at).fields());
            let mut states = cells.filter(|(name, _)| plan.spec.updown.name(name)).peekable();
            states.peek().is_some() && states.all(|(_, cell)| health::is_good_state(cell))
        })
    };
    let (mut rows, mut at) = (Vec::new(), 0);
    while at < plan.steps.len() {
        let is_row = plan.loose_rows[at].is_some() && plan.record_of(at).is_none();
        let row = at..if is_row { plan.block_end(at) } else { at + 1 };
        at = row.end;
        rows.extend((is_row && row.clone().all(is_good)).then_some(row));
    }
    rows
}

/// A blank state is not a good one: the row may be cut short, or be no row. Only a reason may be
/// blank, or in a tree all states but one, since members are often left out.
fn states_are_filled(plan: &Plan, header: usize, row: usize) -> bool {
    let cells = plan.document.cells(plan.line(header)).zip(plan.document.cells(plan.line(row)));
    let states = cells.filter(|(name, _)| plan.spec.updown.name(last_name(name)));
    let mut states = states.filter(|(name, _)| !name.eq_ignore_ascii_case(b"reason")).peekable();
    let is_filled = |(_, cell): (_, &[u8])| !cell.is_empty();
    if plan.is_tree() && states.peek().is_some() { states.any(is_filled) } else { states.all(is_filled) }
}

/// A state or flag that is not known to be good must not pass for healthy.
fn has_known_state(plan: &Plan, at: usize) -> bool {
    let states = &plan.spec.updown;
    match (plan.line(at).kind, plan.steps[at].parent) {
        (Kind::Row, Some(header)) => {
            let mut cells = plan.document.cells(plan.line(header)).zip(plan.document.cells(plan.line(at)));
            cells.all(|(name, cell)| {
                (!states.name(last_name(name)) || health::is_good_state(cell))
                    && (!health::has_unknown_flag(cell) || health::is_free_text(&[name, b":"].concat()))
            })
        }
        (Kind::Text, _) if plan.is_tree() => !states.name(plan.field_name(at)) || has_good_value(plan.text(at)),
        (Kind::Text, _) => {
            let fields = Fields::new(plan.text(at));
            let mut texts = fields.list.iter().map(|field| fields.text(field));
            plan.text(at).len() <= LONGEST_LINE
                && (!health::has_unknown_flag(plan.text(at)) || health::is_free_text(plan.text(at)))
                && texts.all(|field| !states.open(field) || has_good_value(field))
        }
        _ => true,
    }
}

/// Whether `label: value` opens its value with a good state. A field with no label passes.
fn has_good_value(field: &[u8]) -> bool {
    let value = field.find_byteset(":=").and_then(|sign| field[sign + 1..].fields().next());
    value.is_none_or(|value| health::is_good_state(value.split_str("(").next().unwrap_or(value)))
}
