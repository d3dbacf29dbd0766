//! What numbers say: error counts, shortfalls such as `0/1` neighbours, and saturation such as 99% CPU.

use bstr::ByteSlice;

use super::value::{FAULT, NOTICE};
use super::{Column, Judge, Meaning, Reading, Severity};
use crate::analyze::terms::{has_term, is, terms};
use crate::spec::common::health as words;
use crate::text::class::is_time_unit;

/// A load of this share of its capacity leaves no room for a burst.
const MIN_SATURATED_SHARE: f64 = 0.9;
/// Nearly every port has been reset once or twice.
const MAX_ROUTINE_EVENTS: f64 = 9.0;
/// No tuple such as `size/max/drops/flushes` has more parts.
const MAX_PARTS: usize = 8;

/// The number that `text` opens with, as in `-2.5 dBm` and `1,204`, and the rest.
pub fn number(text: &[u8]) -> Option<(f64, &[u8])> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let (mut value, mut scale, mut length) = (0.0, None, 0);
    for (at, &byte) in digits.iter().enumerate() {
        let is_inside = at > 0 && digits.get(at + 1).is_some_and(u8::is_ascii_digit);
        match byte {
            b'0'..=b'9' => (value, scale) = (value * 10.0 + f64::from(byte - b'0'), scale.map(|scale| scale * 10.0)),
            b',' if is_inside => {}
            b'.' if is_inside && scale.is_none() => scale = Some(1.0),
            _ => break,
        }
        length += 1;
    }
    let sign = if digits.len() < text.len() { -1.0 } else { 1.0 };
    (length > 0).then(|| (sign * value / scale.unwrap_or(1.0), &digits[length..]))
}

/// The value of `12`, `3.1k`, `5 packets` or `0 5`, unless it is a time or part of a longer word.
pub(super) fn count(text: &[u8]) -> Option<f64> {
    let (value, rest) = number(text)?;
    let unit = rest.trim_ascii_start().split_str(" ").next().unwrap_or_default();
    match rest {
        [] | [b'k' | b'K' | b'M' | b'G' | b'%'] => Some(value),
        [b' ', ..] if is_time_unit(unit) => None,
        [b' ', ..] => Some(rest.fields().map_while(number).fold(value, |most, (next, _)| most.max(next))),
        _ => None,
    }
}

/// Whether every figure in `text` is zero: `0`, `0.00%`, `0/0`, `0x0`, `0 packets`.
pub fn is_zero(text: &[u8]) -> bool {
    let first = text.split_str(" ").next().unwrap_or_default();
    text.starts_with(b"0")
        && !text.iter().any(|byte| matches!(byte, b'1'..=b'9'))
        && !first.iter().any(|byte| matches!(byte.to_ascii_lowercase(), b'a'..=b'f'))
}

pub(super) fn ends_in_zero(text: &[u8]) -> bool {
    text.ends_with(b" 0") || text.ends_with(b":0")
}

impl Judge {
    pub(super) fn read_figures(&self, column: Column, label: &[u8], value: &[u8]) -> Reading {
        let Some((first, rest)) = number(value) else { return Reading::Silent };
        let rest = rest.trim_ascii_start();
        if rest.starts_with(b"/") {
            return self.read_parts(column, label, value);
        }
        if rest.starts_with(b"%") || rest.starts_with(b"percent") || label.contains(&b'%') {
            let reading = read_share(label, first / 100.0);
            if reading != Reading::Silent {
                return reading;
            }
        }
        let Some(count) = count(value) else { return Reading::Silent };
        let counts_prefixes = || has_term(label, words::PREFIX_LABELS) && has_term(label, words::RECEIVED_LABELS);
        match column.counter {
            Some(Severity::Notice) if count <= MAX_ROUTINE_EVENTS => Reading::Silent,
            Some(severity) if count > 0.0 => Reading::Bad(severity),
            Some(_) => Reading::Clean,
            None if count == 0.0 && counts_prefixes() => NOTICE,
            // A BGP summary shows a count of prefixes in place of `Established`.
            None if column.is_state() && counts_prefixes() => Reading::Good,
            None if column.meaning == Meaning::State && rest.is_empty() => Reading::Unknown,
            None => Reading::Silent,
        }
    }

    /// Reads `0/75/12/0` by its names, `(size/max/drops/flushes)`, which are in the label or after the figures.
    fn read_parts(&self, column: Column, label: &[u8], value: &[u8]) -> Reading {
        let (figures, remark) = value.split_once_str("(").unwrap_or((value, b""));
        let parts = figures.split_str("/").take(MAX_PARTS).map_while(|part| number(part.trim_ascii()));
        let parts: Vec<f64> = parts.map(|(part, _)| part).collect();
        let named = if remark.contains(&b'/') { remark } else { label };
        let named = named.rsplit(|byte| b"(<[".contains(byte)).find(|text| text.contains(&b'/')).unwrap_or_default();
        let names: Vec<&[u8]> = named.split_str("/").take(MAX_PARTS).collect();
        if names.len() != parts.len() || parts.len() < 2 {
            return match (&parts[..], column.counter) {
                (_, Some(severity)) if !is_zero(figures) => Reading::Bad(severity),
                (_, Some(_)) => Reading::Clean,
                (&[part, whole], None) if whole > 0.0 && part <= whole => read_share(label, part / whole),
                _ => Reading::Silent,
            };
        }
        let mut reading = Reading::Silent;
        for (at, (name, &part)) in names.iter().zip(&parts).enumerate() {
            // In `Errors in/out`, the first name qualifies them all.
            let counter = self.counter(name).or(self.counter(names[0]).filter(|_| terms(names[0]).count() > 1));
            let is_capacity = at > 0 && has_term(name, words::CAPACITY_PARTS) && is_level(names[at - 1]);
            reading = reading.max(match counter {
                Some(severity) if part > 0.0 => Reading::Bad(severity),
                Some(_) => Reading::Clean,
                None if is_capacity && part > 1.0 && parts[at - 1] >= part * MIN_SATURATED_SHARE => FAULT,
                None => Reading::Silent,
            });
        }
        let (whole, shares) = (parts[parts.len() - 1], &parts[..parts.len() - 1]);
        let is_working = terms(names[0]).last().is_some_and(|term| words::WORKING_PARTS.contains(term));
        let is_whole = terms(names[names.len() - 1]).next().is_some_and(|term| words::WHOLE_PARTS.contains(term));
        if is_working && is_whole && shares.iter().sum::<f64>() < whole { FAULT } else { reading }
    }
}

/// Whether a part says how full a thing is now, as `size` does in `size/max`. In `min/avg/max`, none does.
fn is_level(name: &[u8]) -> bool {
    terms(name).any(|term| is(term, "size") || is(term, "used") || is(term, "current") || is(term, "depth"))
}

/// Reads a `share` from 0 to 1: `txload 255/255`, `CPU 99%`, `Success rate is 60 percent`.
fn read_share(label: &[u8], share: f64) -> Reading {
    let is_setting = || has_term(label, words::LIMIT_LABELS) || has_term(label, words::CAPACITY_PARTS);
    if has_term(label, words::SUCCESS_LABELS) {
        if share < 1.0 { FAULT } else { Reading::Clean }
    } else if share >= MIN_SATURATED_SHARE && has_term(label, words::LOAD_LABELS) && !is_setting() {
        if terms(label).any(|term| is(term, "idle")) { Reading::Silent } else { FAULT }
    } else {
        Reading::Silent
    }
}
