//! What one word looks like: a number, a time, an address or a name.

use super::{WordSet, has_digit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A word of a label or a sentence, such as `packets` or `IPv4`.
    Plain,
    /// `44`, `-2.5`, `1,204`, `99%`.
    Number,
    /// `00:12:09`, `3w0d`, `2026-03-09`.
    Time,
    /// An IP or MAC address, a prefix, or a system id.
    Address,
    /// Any other word that starts with a digit: `1/255`, `10G`, `0x1f`.
    Figure,
    /// A word that starts with a letter and holds a digit: `Gi0/1`, `core-2`.
    Name,
    /// It has no letter or digit: `--`, `*>`.
    Symbol,
    /// Text in double quotes or angle brackets.
    Quoted,
    /// Plain words in round brackets: `(Link not connected)`.
    Remark,
}

static MONTHS_AND_DAYS: WordSet = WordSet::new(&[
    "jan",
    "feb",
    "mar",
    "apr",
    "may",
    "jun",
    "jul",
    "aug",
    "sep",
    "oct",
    "nov",
    "dec",
    "mon",
    "tue",
    "wed",
    "thu",
    "fri",
    "sat",
    "sun",
    "january",
    "february",
    "march",
    "april",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]);

static TIME_UNITS: WordSet = WordSet::new(&[
    "year",
    "years",
    "week",
    "weeks",
    "day",
    "days",
    "hour",
    "hours",
    "hr",
    "hrs",
    "minute",
    "minutes",
    "min",
    "mins",
    "second",
    "seconds",
    "sec",
    "secs",
    "ms",
    "msec",
    "msecs",
    "usec",
    "usecs",
    "milliseconds",
    "microseconds",
    "year(s)",
    "week(s)",
    "day(s)",
    "hour(s)",
    "minute(s)",
    "second(s)",
]);

impl Class {
    #[inline]
    pub fn of(word: &[u8]) -> Class {
        if !has_digit(word) {
            return match word {
                _ if word.len() >= 14 && is_address(word) => Class::Address,
                _ if word.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) => Class::Plain,
                _ => Class::Symbol,
            };
        }
        let starts_with_digit = matches!(word, [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..]);
        if starts_with_digit && is_number(word) {
            Class::Number
        } else if is_address(word) {
            Class::Address
        } else if starts_with_digit {
            if is_time(word) { Class::Time } else { Class::Figure }
        } else if is_versioned_word(word) {
            Class::Plain
        } else {
            Class::Name
        }
    }

    /// Whether such a word is part of a label or a sentence, rather than a value.
    pub fn is_prose(self) -> bool {
        matches!(self, Class::Plain | Class::Remark)
    }
}

#[inline]
fn is_number(word: &[u8]) -> bool {
    let digits = word[1..].strip_suffix(b"%").unwrap_or(&word[1..]);
    let (mut dots, mut group) = (0, None);
    for &byte in digits {
        match byte {
            b'0'..=b'9' => group = group.map(|length| length + 1),
            // `1,204` is a number, but `10,20` is a list.
            b',' | b'.' if group.is_some_and(|length| length != 3) => return false,
            b',' => group = Some(0),
            b'.' => (dots, group) = (dots + 1, None),
            _ => return false,
        }
    }
    dots <= 1 && group.is_none_or(|length| length == 3)
}

/// An IP or MAC address, a prefix, or a system id, with any port, zone or bracket after it.
#[inline]
pub fn is_address(word: &[u8]) -> bool {
    let (mut dots, mut colons, mut dashes, mut length) = (0, 0, 0, 0);
    for &byte in word {
        match byte {
            b'.' => dots += 1,
            b':' => colons += 1,
            b'-' => dashes += 1,
            _ if byte.is_ascii_hexdigit() => {}
            b'/' | b'%' | b'(' | b'+' | b',' | b'*' => break,
            _ => return false,
        }
        length += 1;
    }
    let is_mac = length >= 14 && colons == 0 && (dots >= 2 && word[4] == b'.' || dashes == 2 && word[4] == b'-');
    dots >= 3 && word[0].is_ascii_digit() && dashes == 0
        || colons >= 5
        || dashes == 5 && length == 17
        || is_mac && dots * dashes == 0
        || colons >= 2 && word[..length].windows(2).any(|pair| pair == b"::")
}

/// A time of day, a date or a duration, in a word that starts with a digit.
fn is_time(word: &[u8]) -> bool {
    let count = |mark: u8| word.iter().filter(|&&byte| byte == mark).count();
    let is_clock = word.windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
        && (count(b':') >= 2 || word.len() == 5)
        && (count(b'/') != 1);
    let is_date = match word {
        [b'1' | b'2', b'0' | b'9', _, _, b'-' | b'/', _, _, b'-' | b'/', ..] => true,
        [_, _, b'/' | b'-', _, _, b'/' | b'-', b'1' | b'2', b'0' | b'9', _, _] => true,
        _ => count(b'-') == 2 && word.split(|&byte| byte == b'-').any(is_month_or_day),
    };
    let is_unit = |byte: &u8| b"ywdhms".contains(byte);
    let is_duration = word.last().is_some_and(is_unit)
        && word.iter().all(|byte| byte.is_ascii_digit() || is_unit(byte) || *byte == b':');
    let spells_unit = || is_time_unit(&word[word.iter().take_while(|byte| byte.is_ascii_digit()).count()..]);
    is_clock || is_date || is_duration || spells_unit()
}

/// `IPv4`, `OSPFv3`, `L2`, `inet6` and `dot1q` have a digit, yet are words of labels.
fn is_versioned_word(word: &[u8]) -> bool {
    let is_version = |at: usize| {
        let before = word[..at].iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let stem = &word[at - before..at];
        let ends_with =
            |end: &[u8]| stem.len() >= end.len() && stem[stem.len() - end.len()..].eq_ignore_ascii_case(end);
        !word.get(at + 1).is_some_and(|next| next.is_ascii_digit() || b"./".contains(next))
            && match word[at] {
                b'1' => ends_with(b"dot"),
                b'2' | b'3' => ends_with(b"layer") || stem.len() > 3 && ends_with(b"v") || stem == b"L",
                b'4' | b'6' => stem.len() > 2 && (ends_with(b"v") || ends_with(b"inet")),
                b'5' => ends_with(b"md"),
                _ => false,
            }
    };
    (0..word.len()).all(|at| !word[at].is_ascii_digit() || is_version(at))
}

/// IOS puts a `*` before a date when its clock is not set.
pub fn is_month_or_day(word: &[u8]) -> bool {
    let word = word.strip_prefix(b"*").unwrap_or(word);
    word.first().is_some_and(u8::is_ascii_uppercase) && MONTHS_AND_DAYS.contains(word)
}

pub fn is_day(word: &[u8]) -> bool {
    matches!(word, b"Mon" | b"Tue" | b"Wed" | b"Thu" | b"Fri" | b"Sat" | b"Sun")
}

pub fn is_time_unit(word: &[u8]) -> bool {
    TIME_UNITS.contains(word)
}

/// A code of a few capitals or marks, as stands before a route: `O`, `E2`, `*>i`.
pub fn is_flag(word: &[u8]) -> bool {
    const MAX_FLAG_BYTES: usize = 5;
    let lower = word.iter().filter(|byte| byte.is_ascii_lowercase()).count();
    word.len() <= MAX_FLAG_BYTES
        && (lower < 2 || matches!(word, b"ia" | b"su"))
        && !word.first().is_some_and(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::Class::{self, *};

    #[test]
    fn words_have_classes() {
        for (class, words) in [
            (Plain, "packets IPv4 L2 dot1q inet6 Full-duplex OSPFv3"),
            (Number, "0 44 -2.5 1,204 99%"),
            (Time, "00:12:09 3w0d 1d02h 2026-03-09 03-Mar-14 11week(s) 12:08:56.318"),
            (Address, "192.0.2.1 192.0.2.0/24 2001:db8::1 ::/0 0000.5e00.5301 aaaa.bbbb.cccc 00:00:5e:00:53:01"),
            (Figure, "1/255 10G 0x1f 10,20 64496:100 8/2/9:0"),
            (Name, "Gi0/1 core-2 Vlan4 ge-0/0/1.0"),
            (Symbol, "-- *>"),
        ] {
            for word in words.split(' ') {
                assert_eq!(Class::of(word.as_bytes()), class, "{word}");
            }
        }
    }
}
