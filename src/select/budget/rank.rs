//! The order in which the budget spends its tokens.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::analyze::events::{self, EventReader};
use crate::analyze::health::{Judgement, Severity, Verdict};
use crate::analyze::terms::terms;
use crate::model::{Document, Kind, Role, Type};
use crate::parse::names::Names;
use crate::select::profile::name_line;
use crate::text::{hash, mix};

/// A record of so few lines, such as a route with its next hops, is shown whole or not at all.
const MAX_SMALL_RECORD_LINES: usize = 4;
/// An odd value is weaker evidence than a fault, so each kind of fault has this many turns for one of its.
const FAULT_TURNS_FOR_AN_ODD_ONE: u32 = 3;
/// What a log message with no level of its own ranks as.
const USUAL_LOG_LEVEL: u8 = 5;

/// What a line is to a reader, most needed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    DeviceError,
    /// A fault or an odd value.
    Finding,
    /// The newest event of each kind, and a profile's marker.
    News,
    Notice,
    /// The other lines of a record that has a finding.
    AroundFinding,
    /// Records of which nothing is known, and a log's repeats.
    Unjudged,
    /// The names and states of records with no fault.
    Fine,
    FineDetail,
}

/// Lines that are shown together.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub first: u32,
    pub count: u32,
    /// A line that they cannot be read without, beside their ancestors: their labels, or their record's name.
    pub needs: Option<u32>,
    pub source: Source,
    tier: Tier,
    severity: Option<Severity>,
    /// Findings and events of one kind take turns with those of other kinds.
    kind: u64,
    /// A log message's syslog level.
    log_level: Option<u8>,
}

/// Which host and which command's output a line is from.
#[derive(Clone, Copy, Default)]
pub struct Source {
    pub host: u64,
    pub command: u32,
}

impl Candidate {
    fn new(at: usize, tier: Tier, severity: Option<Severity>, kind: u64) -> Candidate {
        let source = Source::default();
        Candidate { first: at as u32, count: 1, needs: None, source, tier, severity, kind, log_level: None }
    }

    pub fn is_fault(&self) -> bool {
        self.severity >= Some(Severity::Fault)
    }
}

fn tier_of(severity: Severity) -> Tier {
    match severity {
        Severity::DeviceError => Tier::DeviceError,
        Severity::Fault | Severity::Odd => Tier::Finding,
        Severity::Notice => Tier::Notice,
    }
}

/// Whether a line only frames others. Alone, a host, a prompt or a header would read as an empty reply.
fn is_frame(document: &Document, at: usize) -> bool {
    let line = &document.lines[at];
    let has_lines = document.end(at) > at + 1;
    line.reminder
        || matches!(line.role, Role::Host | Role::Command | Role::Table)
        || matches!(line.kind, Kind::Member(Type::Output))
        || has_lines && (line.role == Role::Scope || matches!(line.kind, Kind::Member(_)))
}

/// The candidates of a document whose lines someone else has judged.
pub fn of_severities(document: &Document, severities: &[Option<Severity>]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (at, &severity) in severities.iter().enumerate() {
        let is_context = document.end(at) > at + 1 && document.lines[at].role != Role::Record;
        if severity.is_some() || !is_context {
            candidates.push(Candidate::new(at, severity.map_or(Tier::Unjudged, tier_of), severity, 0));
        }
    }
    candidates
}

/// The candidates of a document, in order.
pub fn of_judgement(document: &Document, judgement: &Judgement) -> Vec<Candidate> {
    let (mut candidates, mut events, mut names) = (Vec::new(), EventReader::default(), Names::new(document));
    // The records that the line is in, outermost first, each with the line of its name.
    let mut records: Vec<(usize, Option<usize>)> = Vec::new();
    let wraps_output = document.lines.iter().any(|line| line.kind == Kind::Member(Type::Output));
    let mut at = 0;
    while let Some(line) = document.lines.get(at) {
        records.retain(|&(record, _)| at < document.end(record));
        if line.role == Role::Record {
            records.push((at, name_line(&mut names, document, at)));
        }
        let (severity, verdict) = (judgement.of_line(at), records.last().map(|&(record, _)| judgement.verdict(record)));
        let is_small = line.role == Role::Record && document.end(at) - at <= MAX_SMALL_RECORD_LINES;
        let is_small = is_small && judgement.of_node(at).is_none();
        let leads = line.role == Role::Record || judgement.fields(at).iter().any(|field| field.is_state());
        // A lone record that holds others, such as a whole tree, says nothing of them.
        let is_around_finding = records.iter().any(|&(record, _)| {
            judgement.of_node(record) > Some(Severity::Notice) && (judgement.set_size(record) > 1 || records.len() == 1)
        });
        // Beside device output, a member such as Ansible's `changed` would read as the whole reply.
        let is_wrapper = wraps_output && matches!(line.kind, Kind::Member(_)) && line.depth <= 1;
        let mut candidate = if let Some(event) = events.read(document, at) {
            let severity = severity.filter(|&severity| severity != Severity::Odd);
            let tier = if severity >= Some(Severity::Fault) { Tier::Finding } else { Tier::News };
            let level = events::tag(document.text(line)).map_or(USUAL_LOG_LEVEL, |(_, level)| level);
            Candidate { log_level: Some(level), ..Candidate::new(at, tier, severity, event.kind) }
        } else if let Some(worst) = severity {
            Candidate::new(at, tier_of(worst), severity, kind_of_finding(judgement, at))
        } else if is_frame(document, at) && !is_small || is_wrapper {
            at += 1;
            continue;
        } else {
            let tier = match verdict {
                _ if line.kind == Kind::Note => Tier::News,
                _ if is_around_finding => Tier::AroundFinding,
                Some(Verdict::Fine) if leads => Tier::Fine,
                Some(Verdict::Fine | Verdict::Flagged(_)) => Tier::FineDetail,
                Some(Verdict::Unknown) => Tier::Unjudged,
                // A title or a summary is worth less than the records.
                None => Tier::Fine,
            };
            Candidate {
                count: if is_small { document.end(at) - at } else { 1 } as u32,
                ..Candidate::new(at, tier, None, 0)
            }
        };
        let name = records.iter().rev().find_map(|&(_, name)| name);
        candidate.needs = judgement.labels_line(at).or(name).map(|line| line as u32);
        at += candidate.count as usize;
        candidates.push(candidate);
    }
    candidates
}

/// The same for findings that differ only in their figures.
fn kind_of_finding(judgement: &Judgement, at: usize) -> u64 {
    let worst = judgement.fields(at).iter().filter(|field| field.severity == judgement.of_line(at));
    worst.flat_map(|field| terms(field.label).chain(terms(field.value))).map(hash).fold(0, mix)
}

/// The indexes of `candidates`, most needed first. Within a tier, hosts take turns, then each host's commands,
/// and then the kinds of finding, so that a thousand dead ports do not crowd out one CRC count.
pub fn order(candidates: &[Candidate]) -> Vec<usize> {
    let kind_of = |candidate: &Candidate| (candidate.source.command, candidate.tier, candidate.kind);
    let mut totals: HashMap<_, u32> = HashMap::default();
    for candidate in candidates.iter().filter(|candidate| candidate.tier <= Tier::Notice) {
        *totals.entry(kind_of(candidate)).or_default() += 1;
    }
    let mut turns: HashMap<_, u32> = HashMap::default();
    let mut keys = Vec::with_capacity(candidates.len());
    for (index, candidate) in candidates.iter().enumerate() {
        if candidate.tier > Tier::Notice {
            keys.push((candidate.tier, 0, 0, Reverse(usize::MAX - index), index));
            continue;
        }
        let (total, turn) = (totals[&kind_of(candidate)], next_turn(&mut turns, kind_of(candidate)));
        keys.push(match candidate.log_level {
            Some(level) if turn + 1 == total => (candidate.tier, 0, level.into(), Reverse(index), index),
            Some(_) => (Tier::Unjudged, 0, 0, Reverse(index), index),
            None if candidate.severity == Some(Severity::Odd) => {
                (candidate.tier, turn * FAULT_TURNS_FOR_AN_ODD_ONE + 1, total, Reverse(usize::MAX - index), index)
            }
            None => (candidate.tier, turn, total, Reverse(usize::MAX - index), index),
        });
    }
    keys.sort_unstable();
    let mut ranked: Vec<(Tier, usize)> = keys.into_iter().map(|(tier, .., index)| (tier, index)).collect();
    take_turns(&mut ranked, |index| candidates[index].source.command.into());
    take_turns(&mut ranked, |index| candidates[index].source.host);
    ranked.into_iter().map(|(_, index)| index).collect()
}

/// Reorders each tier so that every party has its first before any has its second.
fn take_turns(ranked: &mut Vec<(Tier, usize)>, party_of: impl Fn(usize) -> u64) {
    let mut turns = HashMap::default();
    let with_turn = |&(tier, index): &(Tier, usize)| (tier, next_turn(&mut turns, (tier, party_of(index))), index);
    let mut keyed: Vec<_> = ranked.iter().map(with_turn).collect();
    keyed.sort_by_key(|&(tier, turn, _)| (tier, turn));
    *ranked = keyed.into_iter().map(|(tier, _, index)| (tier, index)).collect();
}

fn next_turn<K: std::hash::Hash + Eq>(turns: &mut HashMap<K, u32>, party: K) -> u32 {
    let turn = turns.entry(party).or_default();
    std::mem::replace(turn, *turn + 1)
}
