//! What a name in a query stands for, and its values in a record.

use std::borrow::Cow;

use bstr::ByteSlice;
use ipnet::IpNet;

use super::context::{self, Contexts};
use super::network;
use crate::model::{Document, Kind, ValueKind};
use crate::parse::names::{Named, Names, Place, is_state_label};
use crate::parse::records::name_column;
use crate::spec::common::queries::{LENGTH_LABELS, NEXT_HOP_LABELS, STATE_OR_COUNT_LABELS, TITLE_LABELS};
use crate::spec::common::scopes::NETWORK;

const ESTABLISHED: &[u8] = b"Established";

/// Where a field's values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The record's own field, named as in `--format json`.
    Own,
    /// A field of the headings that the record is under, or its host.
    Context,
    /// The record's name, whatever its label.
    Name,
    /// The record's state, whatever its label.
    State,
    /// The network that names a route, with its length wherever the device put that.
    Prefix,
}

/// A name that a query can use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub source: Source,
    pub name: Vec<u8>,
}

/// One value of a field in one record.
#[derive(Clone)]
pub struct Value<'d> {
    /// The name that it has in that record.
    pub name: Cow<'d, [u8]>,
    pub text: Cow<'d, [u8]>,
}

impl<'d> Value<'d> {
    fn of(field: &Named<'d>) -> Value<'d> {
        Value { name: field.name.clone(), text: field.value.into() }
    }
}

/// The part of a name that counts: its letters and digits, in lower case.
pub fn key(name: &[u8]) -> impl Iterator<Item = u8> + Clone {
    name.iter().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()).map(u8::to_ascii_lowercase)
}

pub fn is_same_name(a: &[u8], b: &[u8]) -> bool {
    a == b || key(a).eq(key(b)) && key(a).next().is_some()
}

/// Reads one record after another.
pub struct Records<'d> {
    pub document: &'d Document,
    names: Names<'d>,
    at: usize,
    own: Vec<Named<'d>>,
    contexts: Contexts<'d>,
}

impl<'d> Records<'d> {
    pub fn new(document: &'d Document, earlier: context::Fields) -> Records<'d> {
        let contexts = Contexts::new(document, earlier);
        Records { document, names: Names::new(document), at: 0, own: Vec::new(), contexts }
    }

    /// Moves to the record at `at`.
    pub fn read(&mut self, at: usize) {
        (self.at, self.own) = (at, self.names.of_record(at));
        if goes_on(self.document, at)
            && let Some(header) = self.document.header(at)
            && let Some(cell) = self.own.get_mut(name_column(self.document, header))
        {
            cell.value = self.names.name(at, &[]);
        }
    }

    pub fn own(&self) -> &[Named<'d>] {
        &self.own
    }

    pub fn context(&mut self) -> &context::Fields {
        self.contexts.of(self.at, &mut self.names)
    }

    /// The context of the last record, for the next window.
    pub fn into_last_context(mut self) -> context::Fields {
        let Some(last) = self.document.records().last() else { return Vec::new() };
        let mut fields = self.contexts.of(last, &mut self.names).clone();
        let mut seen = foldhash::HashSet::default();
        fields.retain(|(name, _)| seen.insert(name.clone()));
        fields
    }

    /// The record's name, under its label if it has one.
    pub fn name(&self) -> Value<'d> {
        let name = self.names.name(self.at, &self.own);
        let field = self.own.iter().find(|field| std::ptr::eq(field.value, name));
        field.map_or(Value { name: ValueKind::Name.name().as_bytes().into(), text: name.into() }, Value::of)
    }

    /// What tells an inner record from its peers. For `Input: 721 packets`, that is its label.
    pub fn inner_name(&self) -> Value<'d> {
        let name = self.name();
        let field = self.own.iter().find(|field| std::ptr::eq(field.value, &*name.text));
        match field.filter(|field| field.kind == ValueKind::Number && !field.label.is_empty()) {
            Some(count) if count.value.contains(&b' ') => Value { text: count.label.into(), ..name },
            Some(number) => Value { text: [number.label, number.value].join(&b' ').into(), ..name },
            None => name,
        }
    }

    /// The words that name the record, if its name is only a number.
    pub fn title(&self) -> Option<Value<'d>> {
        let title = self.own.iter().find(|field| TITLE_LABELS.contains(field.label))?;
        self.name().text.iter().all(u8::is_ascii_digit).then(|| Value::of(title))
    }

    /// Appends the record's values of `field`. It has several if it repeats a line, as a route does for each next hop.
    pub fn values(&mut self, field: &Field, values: &mut Vec<Value<'d>>) {
        match field.source {
            Source::Own => self.own_values(&field.name, values),
            Source::Context => self.context_value(&field.name, values),
            Source::Name => values.push(self.named_name().map_or_else(|| self.name(), Value::of)),
            Source::State => values.extend(self.state()),
            Source::Prefix => values.extend(self.prefix()),
        }
    }

    pub fn context_value(&mut self, name: &[u8], values: &mut Vec<Value<'d>>) {
        let found = self.context().iter().find(|(other, _)| is_same_name(other, name)).cloned();
        values.extend(found.map(|(name, text)| Value { name: name.into(), text: text.into() }));
    }

    fn own_values(&self, name: &[u8], values: &mut Vec<Value<'d>>) {
        let find = |is_it: &dyn Fn(&Named) -> bool| self.own.iter().position(is_it);
        let first = find(&|field| *field.name == *name)
            .or_else(|| find(&|field| is_same_name(&field.name, name)))
            // Where other records have one `CRC`, this one may have `RX CRC` and `TX CRC`.
            .or_else(|| find(&|field| is_same_name(field.label, name)));
        let Some((first, rest)) = first.and_then(|first| self.own[first..].split_first()) else { return };
        values.push(Value::of(first));
        let is_by_label = !is_same_name(&first.name, name);
        let mut line = first.line;
        // The `*` before a route's second next hop is not one more value of the route's codes.
        let may_repeat = |field: &&Named| !matches!(field.place, Place::Cell(_)) && field.kind != ValueKind::Flags;
        for field in rest.iter().filter(may_repeat) {
            let is_repeat = is_same_name(unnumbered(&field.name), name) && (field.line != line || field.is_text());
            if is_repeat && field.label.is_empty() == first.label.is_empty()
                || is_by_label && is_same_name(field.label, name)
            {
                values.push(Value::of(field));
                line = field.line;
            }
        }
    }

    /// A column or key that the device itself calls `name`.
    fn named_name(&self) -> Option<&Named<'d>> {
        let is_own = |field: &&Named| field.line == self.at || self.document.parent(field.line) == Some(self.at);
        let is_text = |field: &&Named| matches!(field.place, Place::Text { .. });
        let mut named = self.own.iter().filter(|field| field.label.eq_ignore_ascii_case(b"name"));
        named.find(|field| is_own(field) && (field.line == self.at || !is_text(field)))
    }

    fn state(&self) -> Option<Value<'d>> {
        let is_state = |field: &&Named| {
            field.is_state() || is_state_label(&field.name) || STATE_OR_COUNT_LABELS.opens(field.label)
        };
        // `Gi0/1 is up` comes before `BGP state = Idle` on a later line, and that before a stray `enabled`.
        let rank = |field: &&Named| {
            let is_later = field.line != self.at;
            let is_administrative = key(&field.name).take(3).eq(*b"adm");
            let is_plain_state = is_same_name(&field.name, ValueKind::State.name().as_bytes());
            let is_direct = self.document.parent(field.line) == Some(self.at);
            (
                is_administrative,
                is_later,
                is_later && field.label.is_empty(),
                !(is_plain_state && (is_direct || !is_later)),
            )
        };
        let state = self.own.iter().filter(is_state).min_by_key(rank)?;
        let is_count = STATE_OR_COUNT_LABELS.opens(state.label) && state.value.first().is_some_and(u8::is_ascii_digit);
        Some(if is_count { Value { text: ESTABLISHED.into(), ..Value::of(state) } } else { Value::of(state) })
    }

    fn prefix(&self) -> Option<Value<'d>> {
        let label = ValueKind::Prefix.name().as_bytes();
        let named = self.own.iter().find(|field| is_same_name(&field.name, label));
        let text = named.map_or_else(|| self.name().text, |field| field.value.into());
        let is_default_route =
            || *text == *network::DEFAULT && self.own.iter().any(|field| NEXT_HOP_LABELS.contains(field.label));
        let address = match text.rsplit_str(" ").next().and_then(network::parse) {
            Some((address, false)) => address,
            None if named.is_none() && !is_default_route() => return None,
            _ => return Some(Value { name: label.into(), text }),
        };
        let network = match self.own_length(&text).or_else(|| self.heading_length()) {
            // With bits past the length, it is a host's address.
            Some(length) => IpNet::new(address.addr(), length).ok().filter(|network| *network == network.trunc())?,
            // JSON and XML leave out no length, so this is some host's address.
            None if named.is_none() && self.document.is_tree() => return None,
            None => network::classful(address),
        };
        Some(Value { name: label.into(), text: network.to_string().into_bytes().into() })
    }

    /// The length that a field of its own gives to `address`, or else a mask that stands near it.
    fn own_length(&self, address: &[u8]) -> Option<u8> {
        let is_length = |field: &&Named| {
            let key: Vec<u8> = key(field.label).collect();
            LENGTH_LABELS.iter().any(|label| key.ends_with(label))
        };
        let length = |field: &Named| field.value.to_str().ok()?.parse().ok().or(network::mask_length(field.value));
        // `route -n` has the gateway between the two.
        let near = self.own.iter().skip_while(|field| field.value != address).skip(1).take(2);
        self.own.iter().filter(is_length).chain(near.filter(|field| field.value.starts_with(b"255."))).find_map(length)
    }

    /// The length that `192.0.2.0/26 is subnetted` gives to the routes under it.
    fn heading_length(&self) -> Option<u8> {
        let heading = &self.document.lines[self.document.parent(self.at)?];
        let text = (heading.kind == Kind::Text).then(|| self.document.text(heading))?;
        let (network, has_length) = text.split_str(" ").next().and_then(network::parse)?;
        (has_length && NETWORK.iter().any(|part| text.contains_str(part))).then(|| network.prefix_len())
    }
}

/// Whether the line is a row that goes on from the row above, as a prefix's second path does.
pub fn goes_on(document: &Document, at: usize) -> bool {
    document.lines[at].kind == Kind::Row && document.parent(at).is_some_and(|row| document.lines[row].kind == Kind::Row)
}

/// `via` of `via 2`.
pub fn unnumbered(name: &[u8]) -> &[u8] {
    match name.rsplit_once_str(" ") {
        Some((stem, number)) if number.iter().all(u8::is_ascii_digit) => stem,
        _ => name,
    }
}
