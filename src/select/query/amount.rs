//! Numbers with units, and lengths of time, as things to compare.

use std::cmp::Ordering;

use bstr::ByteSlice;

use crate::spec::common::queries as words;
use crate::text::class::Class;
use crate::text::duration::Duration;
use crate::text::has_digit;

/// No port has this many megabits a second, so such a bare speed is in bits, as some JSON gives it.
const MIN_SPEED_IN_BITS: f64 = 1e7;
/// Scaling a decimal leaves an error below this share of it.
const ROUNDING: f64 = 1e-15;

/// A value read in both ways, since `5m` may be minutes or megabits.
#[derive(Clone, Copy, Debug)]
pub struct Amount {
    number: Option<Number>,
    seconds: Option<f64>,
    /// It has no words but a unit that is known, so nothing of `1 VRF red` or `5a` would be ignored.
    pub is_exact: bool,
    /// Letters that are no known unit follow its digits directly, as in `5a` and `10Gbase-SR`.
    pub is_word: bool,
}

#[derive(Clone, Copy, Debug)]
struct Number {
    value: f64,
    /// Absent if nothing follows the digits.
    unit: Option<Unit>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Unit {
    /// 1 for k, 2 for M, and so on.
    power: i32,
    is_bytes: bool,
    /// It is only a multiplier, as in `1.5K`.
    is_multiplier: bool,
}

impl Amount {
    pub fn parse(text: &[u8]) -> Option<Amount> {
        // Cisco marks a negotiated speed as `a-1000`.
        let text = text.strip_prefix(b"a-").unwrap_or(text);
        let number = Number::parse(text);
        let is_bare = number.is_some_and(|number| number.unit.is_none());
        let is_mega = text.ends_with(b"M") && number.is_some();
        let duration = if is_bare || is_mega { None } else { Duration::parse(text) };
        let duration = duration.filter(|duration| !duration.is_bare);
        let suffix = text.trim_start_with(|mark| mark.is_ascii_digit() || "+-.,".contains(mark));
        let is_known = |word: &[u8]| word == b"%" || !word.is_empty() && Unit::parse(word).is_known();
        let is_exact = is_bare && !text.ends_with(b")")
            || number.is_some() && is_known(suffix.trim_ascii_start())
            || duration.is_some_and(|duration| duration.length == text.len());
        let is_word = !is_exact && suffix.first().is_some_and(u8::is_ascii_alphabetic);
        let seconds = duration.map(Duration::seconds);
        (number.is_some() || seconds.is_some()).then_some(Amount { number, seconds, is_exact, is_word })
    }

    /// How the value of the field `label` compares with `wanted`.
    pub fn compare(self, label: &[u8], wanted: Amount) -> Option<Ordering> {
        let is_bare = |amount: Amount| amount.number.is_some_and(|number| number.unit.is_none());
        let (own, other) = match (self.number, wanted.number) {
            (Some(own), Some(other)) if own.unit.is_none() && other.unit.is_none() => (own.value, other.value),
            (Some(own), Some(other)) if is_speed(label) || self.seconds.or(wanted.seconds).is_none() => {
                own.in_step_with(other, label)
            }
            // Beside `900 mW`, `1W` is no week.
            (Some(own), Some(other)) if self.seconds.is_none() && own.unit.is_some() => own.in_step_with(other, label),
            // `DLY 10 usec` is 10 as printed, but `5d` must be more than `23:59:59`.
            (Some(own), Some(other)) if is_bare(wanted) && self.seconds.is_some_and(|all| all < own.value) => {
                (own.value, other.value)
            }
            _ => {
                let bare = |amount: Amount| Some(amount.number.filter(|_| is_bare(amount))?.value * time_unit(label));
                (self.seconds.or_else(|| bare(self))?, wanted.seconds.or_else(|| bare(wanted))?)
            }
        };
        if (own - other).abs() <= own.abs() * ROUNDING { Some(Ordering::Equal) } else { own.partial_cmp(&other) }
    }
}

impl Number {
    /// A number, then maybe a unit or a remark: `1,204`, `-2.5 dBm`, `10Gb/s`, `44 (0%)`, `0x1f`.
    fn parse(text: &[u8]) -> Option<Number> {
        if let Some(hex) = text.strip_prefix(b"0x") {
            return Some(Number { value: u64::from_str_radix(hex.to_str().ok()?, 16).ok()? as f64, unit: None });
        }
        let sign = usize::from(matches!(text.first()?, b'-' | b'+'));
        let length =
            sign + text[sign..].iter().take_while(|byte| byte.is_ascii_digit() || b".,".contains(byte)).count();
        let (digits, rest) = (&text[..length], text[length..].trim_ascii_start());
        let value = match digits.to_str().ok()? {
            grouped if grouped.contains(',') && Class::of(digits) == Class::Number => grouped.replace(',', "").parse(),
            plain => plain.parse(),
        };
        let word = &rest[..rest.find_byteset(" (").unwrap_or(rest.len())];
        // `10/20`, `1-5` and `1d02h` are no numbers, and neither is the AS path `65001 65002`.
        let opens_unit = word.first().is_none_or(|&first| first.is_ascii_alphabetic() || first == b'%' || first > 127);
        if !opens_unit || has_digit(word) {
            return None;
        }
        Some(Number { value: value.ok()?, unit: (!word.is_empty()).then(|| Unit::parse(word)) })
    }

    /// Both numbers in one unit. A bare number is in the label's unit, or else in the unit that the device printed.
    fn in_step_with(self, wanted: Number, label: &[u8]) -> (f64, f64) {
        let of_label = |number: Number| match label_unit(label) {
            None if is_speed(label) && number.value < MIN_SPEED_IN_BITS => Some(Unit { power: 2, ..Unit::default() }),
            None if is_speed(label) => Some(Unit::default()),
            unit => unit,
        };
        let own = self.unit.or_else(|| of_label(self)).unwrap_or_default();
        let as_printed = if own.is_multiplier { Unit::default() } else { own };
        let other = wanted.unit.or_else(|| of_label(wanted)).unwrap_or(as_printed);
        let step: f64 = if (own.is_bytes || other.is_bytes) && !is_speed(label) { 1024.0 } else { 1000.0 };
        (self.value * step.powi(own.power), wanted.value * step.powi(other.power))
    }
}

impl Unit {
    fn is_known(self) -> bool {
        self.power != 0 || self.is_bytes
    }

    /// A word that is no known unit leaves its number as it is.
    fn parse(word: &[u8]) -> Unit {
        let rest = &word[1..];
        let is_bytes = words::BYTE_UNITS.contains(rest);
        let is_other = words::OTHER_UNITS.contains(rest);
        let power = match word[0] {
            b'k' | b'K' => 1,
            // `mW` and `mA`, though `mbps` is mega.
            b'm' if is_other && rest.len() == 1 => -1,
            b'm' | b'M' => 2,
            b'g' | b'G' => 3,
            b't' | b'T' => 4,
            _ => 0,
        };
        if power != 0 && (rest.is_empty() || is_bytes || is_other || words::BIT_UNITS.contains(rest)) {
            return Unit { power, is_bytes, is_multiplier: rest.is_empty() };
        }
        Unit { is_bytes: words::BYTE_UNITS.contains(word), ..Unit::default() }
    }
}

fn last_word(label: &[u8]) -> &[u8] {
    let mut words = label.rsplit(|byte| b" ()[]_-".contains(byte));
    words.find(|word| !word.is_empty()).unwrap_or_default()
}

fn is_speed(label: &[u8]) -> bool {
    words::MEGABIT_LABELS.contains(last_word(label))
}

/// The unit that a label ends in, as `Rate (Mbps)` does.
fn label_unit(label: &[u8]) -> Option<Unit> {
    let word = Some(last_word(label)).filter(|word| word.len() > 1 && word.len() < label.len())?;
    Some(Unit::parse(word)).filter(|unit| unit.power != 0)
}

/// The seconds in the unit that a label ends in, as `Age (min)` does. With none, a bare number is seconds.
fn time_unit(label: &[u8]) -> f64 {
    let word = last_word(label);
    let one = (word.len() < label.len()).then(|| Duration::parse(&[b"1", word].concat())).flatten();
    one.map_or(1.0, Duration::seconds)
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering::{Equal, Greater, Less};

    use super::*;

    #[test]
    fn amounts_compare_across_units() {
        for (label, value, wanted, expected) in [
            ("CRC", "1,204", "999", Greater),
            ("MTU", "1500 bytes", "1500", Equal),
            ("Rx Power", "-12.5 dBm", "-7", Less),
            ("BW", "1000000 Kbit/sec", "1G", Equal),
            ("BW", "1000000 Kbit", "1000000", Equal),
            ("Speed", "a-1000", "1G", Equal),
            ("Speed", "10G", "1000", Greater),
            ("Speed", "100Mb/s", "100m", Equal),
            ("speed", "10000000000", "10G", Equal),
            ("Rate (Mbps)", "1200", "1Gbps", Greater),
            ("Size", "1.5K", "1400", Greater),
            ("Memory", "1024 MB", "1GB", Equal),
            ("Power", "900 mW", "1W", Less),
            ("CPU", "7%", "10", Less),
            ("Up/Down", "3w0d", "1d", Greater),
            ("Up/Down", "00:04:31", "5m", Less),
            ("Up/Down", "5d", "3600", Greater),
            ("uptime", "1 week, 2 days", "9d", Equal),
            ("Age (min)", "90", "1h", Greater),
            ("Hold time", "180", "3m", Equal),
            ("DLY", "10 usec", "10", Equal),
            ("Flags", "0x10", "16", Equal),
        ] {
            let [own, other] = [value, wanted].map(|text| Amount::parse(text.as_bytes()).expect(text));
            assert_eq!(own.compare(label.as_bytes(), other), Some(expected), "{label} {value} {wanted}");
        }
    }

    #[test]
    fn other_figures_are_no_amounts() {
        for text in ["", "-", "never", "10,20", "1-5", "110/20", "192.0.2.1", "65001 65002", "0000.5e00.5301", "inf"] {
            assert!(Amount::parse(text.as_bytes()).is_none(), "{text}");
        }
    }
}
