//! Splits a record into its parts.
//!
//! Indentation shows most of them. The rest are commands in a transcript, and flat records that
//! start at a line of a recurring sort, such as `Device ID: ...`.

use foldhash::HashMap;

use super::words::{self, is_identifier, leads_with_address, sort_of};
use super::{Form, Record};
use crate::model::Kind;
use crate::spec::{Patterns, Spec};

/// Parts nested further are single lines.
const MAX_LEVELS: u16 = 128;
/// A record that is any longer is a list of smaller ones.
const MAX_RECORD_LINES: usize = 200;
/// How many lines that never recur, such as a bare name, may open a flat record.
const MAX_NAME_LINES: usize = 3;

/// The parts of each record, all split by one rule so that they can be compared.
pub fn parts<'a, const N: usize>(records: [Record<'a>; N]) -> [Vec<Record<'a>>; N] {
    let lists = records.map(Record::indented_parts);
    if records.iter().any(|record| record.level >= MAX_LEVELS) {
        return lists;
    }
    if lists.iter().any(|list| list.iter().filter(|part| part.opens_command()).count() > 1) {
        return lists
            .map(|list| gather(&list, |at| if list[at].opens_command() { Role::Opener } else { Role::Member }));
    }
    if let Some(records) = gather_by_spec(&lists) {
        return records;
    }
    let sorts = lists.each_ref().map(|list| Sorts::of(list));
    match lists.iter().zip(&sorts).rev().find_map(|(list, sorts)| sorts.opener(list)) {
        Some(opener) => std::array::from_fn(|side| {
            let recurs = |sort| sorts.iter().any(|sorts| sorts.count(sort) > 1);
            let (list, line_sorts) = (&lists[side], &sorts[side].each);
            gather(list, |at| match line_sorts.get(at + opener.name_lines) {
                Some(&Some(sort)) if sort == opener.sort => Role::Opener,
                _ if list[at].line().after_gap && line_sorts[at].is_some_and(|sort| !recurs(sort)) => Role::Outsider,
                _ => Role::Member,
            })
        }),
        None => lists,
    }
}

impl<'a> Record<'a> {
    pub fn indented_parts(self) -> Vec<Record<'a>> {
        let mut parts = Vec::new();
        let mut start = self.start + u32::from(self.level > 0);
        while start < self.end {
            let end = if self.level < MAX_LEVELS { self.outline.lines[start as usize].end } else { start + 1 };
            parts.push(Record { start, end, level: self.level + 1, ..self });
            start = end;
        }
        parts
    }

    fn opens_command(self) -> bool {
        self.setting().has_command && self.lines_before() == 0
    }

    /// Whether it stands for one thing among others, rather than being a title or a detail.
    pub fn is_entry(self) -> bool {
        self.is_row() || self.has_parts() || (self.kind() != Kind::Header && leads_with_address(self.text()))
    }

    /// Whether it only holds records, as a command, a VRF or a JSON wrapper does, rather than being one.
    pub fn is_list(self, parts: &[Record<'a>]) -> bool {
        let spec = self.setting().spec.as_ref();
        if self.is_row() || parts.is_empty() || spec.is_some_and(|spec| spec.record_start.open(self.text())) {
            return false;
        }
        let is_named = self.form() != Form::Tree
            && (leads_with_address(self.text()) || words::split(self.text()).next().is_some_and(is_identifier));
        let is_prompt = self.opens_command() && self.end > self.line().end && self.kind() == Kind::Exact;
        let mostly = |is_wanted: &dyn Fn(Record<'a>) -> bool| {
            let wanted = parts.iter().filter(|&&part| is_wanted(part) || part.kind() == Kind::Header);
            4 * wanted.map(|part| part.line_count()).sum::<usize>() >= 3 * (self.line_count() - 1)
        };
        let is_wrapper = self.form() == Form::Tree && parts.iter().all(|part| part.has_parts());
        if self.line_count() > MAX_RECORD_LINES || is_prompt || is_wrapper || mostly(&Record::is_row) {
            return true;
        }
        let blocks: Vec<_> = parts.iter().filter(|part| part.has_parts()).collect();
        // Two blocks with unlike first lines, such as RX and TX, are sections of one record.
        let sort = |block: &Record, line| block.lines().nth(line).map(|line| sort_of(line.text()));
        let lines_to_compare = if blocks.len() > 2 || self.form() == Form::Tree { 0..2 } else { 0..1 };
        let are_alike =
            |pair: &[&Record]| lines_to_compare.clone().any(|line| sort(pair[0], line) == sort(pair[1], line));
        !is_named
            && match blocks[..] {
                _ if parts.last().is_some_and(|part| part.is_row()) => true,
                [only] if mostly(&Record::has_parts) => only.is_list(&only.indented_parts()),
                _ if blocks.windows(2).any(are_alike) => mostly(&Record::is_entry),
                _ => self.form() == Form::Show && mostly(&|part| leads_with_address(part.text())) && parts.len() > 1,
            }
    }
}

/// Where a spec names the first lines of records, and of scopes such as VRFs, that settles it.
fn gather_by_spec<'a, const N: usize>(lists: &[Vec<Record<'a>>; N]) -> Option<[Vec<Record<'a>>; N]> {
    let opens = |part: Record, patterns: fn(&Spec) -> &Patterns| {
        part.form() == Form::Show && part.setting().spec.as_ref().is_some_and(|spec| patterns(spec).open(part.text()))
    };
    let (is_scope, is_start) = (|part| opens(part, |spec| &spec.scopes), |part| opens(part, |spec| &spec.record_start));
    let has_scopes = lists.iter().any(|list| list.iter().filter(|&&part| is_scope(part)).count() > 1);
    let role = |part: Record<'a>| match (is_scope(part), is_start(part)) {
        (true, _) if has_scopes => Role::Opener,
        (_, true) if !has_scopes => Role::Opener,
        (true, _) => Role::Outsider,
        _ if part.kind() == Kind::Exact => Role::Outsider,
        _ => Role::Member,
    };
    let applies = lists.iter().flatten().any(|&part| is_start(part));
    applies.then(|| lists.each_ref().map(|list| gather(list, |at| role(list[at]))))
}

enum Role {
    Opener,
    Member,
    /// It ends the record above and starts none, as a closing total does.
    Outsider,
}

/// Joins each opener with the members after it.
fn gather<'a>(list: &[Record<'a>], role: impl Fn(usize) -> Role) -> Vec<Record<'a>> {
    let mut records: Vec<Record> = Vec::new();
    let mut open = false;
    for (at, part) in list.iter().enumerate() {
        match (role(at), records.last_mut()) {
            (Role::Member, Some(record)) if open => record.end = part.end,
            (role, _) => {
                open = matches!(role, Role::Opener);
                records.push(*part);
            }
        }
    }
    records
}

/// The sort of line that each flat record has at a fixed place.
struct Opener {
    sort: u64,
    /// How many lines of the record come before it.
    name_lines: usize,
}

/// The sort of each part that could open a flat record.
struct Sorts {
    each: Vec<Option<u64>>,
    counts: HashMap<u64, usize>,
}

impl Sorts {
    fn of(list: &[Record]) -> Sorts {
        let is_prose = |part: &Record| part.form() == Form::Show && part.kind() == Kind::Text;
        let each: Vec<_> = list.iter().map(|part| is_prose(part).then(|| sort_of(part.text()))).collect();
        let mut counts = HashMap::default();
        each.iter().flatten().for_each(|&sort| *counts.entry(sort).or_default() += 1);
        Sorts { each, counts }
    }

    fn count(&self, sort: u64) -> usize {
        self.counts.get(&sort).copied().unwrap_or(0)
    }

    fn recurs(&self, at: usize) -> bool {
        self.each[at].is_some_and(|sort| self.count(sort) > 1)
    }

    /// The first recurring sort opens records if other lines, themselves recurring, mostly follow it.
    fn opener(&self, list: &[Record]) -> Option<Opener> {
        let first = (0..list.len()).find(|&at| self.recurs(at))?;
        let places: Vec<_> = (first..list.len()).filter(|&at| self.each[at] == self.each[first]).collect();
        let mostly = |test: &dyn Fn(usize) -> bool| 2 * places.iter().filter(|&&at| test(at)).count() > places.len();
        let has_follower = |at: usize| {
            let Some(next) = list.get(at + 1).filter(|_| self.each[at + 1] != self.each[at]) else { return false };
            let are_routes = leads_with_address(list[at].text()) && leads_with_address(next.text());
            let is_heading = !list[at].has_parts() && next.is_entry();
            !are_routes && (self.recurs(at + 1) || next.kind() == Kind::Header || is_heading)
        };
        if !mostly(&has_follower) {
            return None;
        }
        let is_name = |at: usize| self.each[at].is_some() && !self.recurs(at) && !list[at].has_parts();
        let names_above = |at: usize, lines: usize| at >= lines && (at - lines..at).all(is_name);
        let starts_paragraph = |at: usize| at == 0 || list[at].line().after_gap;
        let by_gaps = (0..=MAX_NAME_LINES).find(|&n| mostly(&|at| names_above(at, n) && starts_paragraph(at - n)));
        let name_lines = by_gaps.unwrap_or_else(|| usize::from(places.iter().all(|&at| names_above(at, 1))));
        Some(Opener { sort: self.each[first]?, name_lines })
    }
}
