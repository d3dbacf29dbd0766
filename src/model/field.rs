//! A value with its label: `Hold time: 90`, `44 CRC`, `MTU 1500 bytes`, a cell or a JSON member.

use crate::text::Span;

/// The spans are within one line's text. All of a line's words are in some field's label or value.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Empty if the device printed none.
    pub label: Span,
    /// It is whole: a number with its unit, a date with its time, a state with its reason.
    pub value: Span,
    /// The label, the value and what joins them.
    pub phrase: Span,
    pub kind: ValueKind,
    /// The value is part of the next field's label, as `3` is in `Queue 3: 5`.
    pub in_label: bool,
}

impl Field {
    pub fn unlabelled(value: Span, kind: ValueKind) -> Field {
        Field { label: Span::default(), value, phrase: value, kind, in_label: false }
    }
}

/// What a value looks like. It names a field that has no label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Name,
    State,
    AdminState,
    Prefix,
    Address,
    Interface,
    Time,
    Number,
    /// The `[110/20]` of a route.
    Metric,
    Flags,
    /// A log message's tag, such as `%LINK-3-UPDOWN`.
    Event,
    Speed,
    Duplex,
    /// The `permit` of an access list's entry, and what it applies to.
    Action,
    Rule,
    /// Any other word with digits.
    Figure,
    /// Words that are neither a label nor a value, such as `Dedicated Interface`.
    Text,
    /// An operator's own words, such as a description.
    FreeText,
}

impl ValueKind {
    pub fn name(self) -> &'static str {
        match self {
            ValueKind::Name => "name",
            ValueKind::State => "state",
            ValueKind::AdminState => "admin state",
            ValueKind::Prefix => "prefix",
            ValueKind::Address => "address",
            ValueKind::Interface => "interface",
            ValueKind::Time => "time",
            ValueKind::Number => "number",
            ValueKind::Metric => "distance/metric",
            ValueKind::Flags => "flags",
            ValueKind::Event => "event",
            ValueKind::Speed => "speed",
            ValueKind::Duplex => "duplex",
            ValueKind::Action => "action",
            ValueKind::Rule => "rule",
            ValueKind::Figure => "value",
            ValueKind::Text | ValueKind::FreeText => "text",
        }
    }
}
