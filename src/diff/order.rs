//! Where order is data. It is, unless it is known not to be.

use foldhash::HashSet;

use super::keys::{KeyReader, MAX_KEYS, Rank};
use super::nature::{self, Nature};
use super::noise;
use super::side::Side;
use super::vocabulary::Signs;
use crate::model::{Kind, Role, Type, level};
use crate::parse::names::is_state_label;
use crate::spec::common::fields::PORT_NAMES;
use crate::text::class::{self, Class};
use crate::text::{has_digit, mix, shape};

/// How many lines above a list are read as its title.
const MAX_TITLE_LINES: usize = 2;

/// How a node is matched with one on the other side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Placing {
    /// By its place and its words, as a title or a detail is. The records after a title belong to it.
    Fixed,
    /// By its words alone, as a host, a command or an outermost block of configuration is.
    Anywhere,
    /// By its key, among the records under one title.
    Listed,
}

pub fn placing(side: &Side, at: usize) -> Placing {
    let line = side.line(at);
    match (line.kind, line.role) {
        (_, Role::Host | Role::Command) => Placing::Anywhere,
        (Kind::Member(Type::Object), _) => Placing::Listed,
        (Kind::Member(_), _) => Placing::Fixed,
        _ if side.is_config(at) => {
            let is_outermost = side.document.parent(at).is_none_or(|parent| side.line(parent).level < level::BODY);
            let is_block = is_outermost && line.role == Role::Record && side.has_children(at);
            let is_rule = || side.vocabulary.signs_in(side.text(at)).has(Signs::VERDICT);
            if is_block && !is_rule() { Placing::Anywhere } else { Placing::Fixed }
        }
        (_, Role::Record | Role::Scope) => Placing::Listed,
        _ => Placing::Fixed,
    }
}

/// Whether the `records` of one list may come in any order: each has its own key, and nothing shows them to be rules.
pub fn is_free(side: &Side, records: &[usize]) -> bool {
    let (mut reader, mut seen) = (KeyReader::default(), HashSet::default());
    for &at in records {
        let line = side.line(at);
        let keys = reader.keys(side, at, MAX_KEYS).iter();
        let names = keys.filter(|key| key.rank != Rank::Other || line.role == Role::Scope && key.line == at);
        let name = names.fold(0, |sum, key| mix(sum, key.hash()));
        let is_event = line.kind == Kind::Text && line.shape == shape::EVENT;
        if name == 0 || !seen.insert(name) || is_event || is_rule(side, at) {
            return false;
        }
    }
    records.first().is_none_or(|&first| {
        !is_under_ordered_heading(side, first) && (side.member(first).is_none() || reports_on_a_thing(side, first))
    })
}

/// Whether a verdict stands on a record's first line, or is a value or a key within it. `drop: 5` is a count.
fn is_rule(side: &Side, record: usize) -> bool {
    let has_verdict = |text: &[u8]| side.vocabulary.signs_in(text).has(Signs::VERDICT);
    let mut pieces = Vec::new();
    has_verdict(side.text(record))
        || (record..side.document.end(record)).any(|at| {
            side.pieces(at, false, &mut pieces);
            let mut words = pieces.iter().filter(|piece| !has_digit(piece.text));
            words.any(|piece| has_verdict(piece.text) || side.signs(at, piece.label).has(Signs::VERDICT))
                || !side.is_scalar(at) && side.signs(at, side.key(at)).has(Signs::VERDICT)
        })
}

fn is_under_ordered_heading(side: &Side, first: usize) -> bool {
    let top = side.document.header(first).unwrap_or(first);
    let is_title = |&above: &usize| side.document.parent(above) == side.document.parent(top);
    let titles = (0..top).rev().take(MAX_TITLE_LINES).take_while(is_title);
    let headings = side.document.ancestors(first).chain(titles).flat_map(|at| [side.text(at), side.key(at)]);
    let command = side.capture.part(first).command.as_deref().unwrap_or_default();
    headings.chain([command.as_bytes()]).any(|text| side.vocabulary.signs_in(text).has(Signs::ORDERED_LIST))
}

/// A list in JSON is ordered by nature. It is known not to be if its items are ports or routes, or have a state or
/// a counter. `[{"name": "tacacs"}, {"name": "local"}]` is none of those.
fn reports_on_a_thing(side: &Side, item: usize) -> bool {
    let (mut reader, mut pieces) = (KeyReader::default(), Vec::new());
    let is_port_or_route = reader.keys(side, item, 2).iter().any(|key| match Class::of(key.value) {
        Class::Name => PORT_NAMES.opens(key.value),
        _ => class::is_address(key.value) && key.value.contains(&b'/') || noise::is_hardware_address(key.value),
    });
    let is_operational = |at: usize| {
        side.pieces(at, false, &mut pieces);
        pieces.iter().any(|it| is_state_label(it.label) || nature::of(side, at, it, &pieces) != Nature::Steady)
    };
    is_port_or_route || !side.is_config(item) && (item..side.document.end(item)).any(is_operational)
}
