//! The labels that mark a time as running, in any family.

use super::labels::{Phrase, Phrases};

/// Times that only grow, unless something restarted.
#[rustfmt::skip]
const RISING: &Phrases = &[
    "uptime", "up time", "up down", "updown", "up dwn", "updn", "up for", "down for", "down time", "downtime",
    "active for", "active time", "flapped", "last flap", "last change", "last changed", "state change",
    "state changed", "change time", "last move", "last reset", "last notification", "last clearing", "created",
    "create time", "insert time", "since", "elapsed", "duration",
];
/// Times that run down, or start again, when all is well.
#[rustfmt::skip]
const CYCLING: &Phrases = &[
    "age", "aging timer", "expire", "expires", "dead time", "deadtime", "due in", "expiry due", "sent in",
    "remaining", "idle", "last input", "last output", "last read", "last write", "last update", "last heard",
    "last received", "last sent", "last activity", "last reported", "packet received", "lsp holdtime", "lsp lifetime",
];
/// Words that make a time a setting.
#[rustfmt::skip]
const FIXED: &Phrases = &[
    "max", "maximum", "min", "minimum", "configured", "interval", "timeout", "threshold", "limit", "period",
];
/// Endings of labels under which even a number with no unit is a time.
#[rustfmt::skip]
const COUNTED: &Phrases = &[
    "age", "uptime", "up time", "last flapped", "elapsed time", "seconds", "lsp holdtime", "holdtime rcvd",
    "lsp lifetime", "remaining lifetime",
];

pub fn is_rising(label: &Phrase) -> bool {
    label.has_any(RISING)
}

pub fn is_setting(label: &Phrase) -> bool {
    label.has_any(FIXED)
}

pub fn needs_no_unit(label: &Phrase) -> bool {
    label.ends_with_any(COUNTED)
}

/// Whether a label names a time that only grows, or `None` if it names no running time at all.
pub fn rises(label: &Phrase) -> Option<bool> {
    let rising = is_rising(label);
    ((rising || label.has_any(CYCLING)) && !is_setting(label)).then_some(rising)
}
