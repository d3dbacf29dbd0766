//! Marks that are not words: optical alarms, bundle members' flags and syslog levels.

use super::{Finding, Severity, counters};

pub fn scan(phrase: &[u8], found: &mut impl FnMut(Finding)) {
    let mut fault = |range| found(Finding { range, severity: Severity::Fault });
    for (at, &byte) in phrase.iter().enumerate().filter(|(_, byte)| matches!(byte, b'(' | b'%' | b'+' | b'-')) {
        let (head, rest) = phrase.split_at(at);
        if byte == b'(' && ends_in_port(head) {
            match rest {
                [_, b'D' | b's' | b'I' | b'r' | b'M' | b'f' | b'w' | b'b' | b'u' | b'm', b')', ..] => fault(at..at + 3),
                [_, b'S' | b'R', b'D' | b'M' | b'N', b')', ..] => fault(at..at + 4),
                _ => {}
            }
        } else if byte == b'%' && rest.get(1).is_some_and(u8::is_ascii_uppercase) {
            let tag = rest[1..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
            if syslog_level(&rest[..=tag]).is_some_and(|level| level <= 3) {
                fault(at..at + tag + 1);
            }
        } else if matches!(byte, b'+' | b'-') && head.last() != Some(&byte) {
            let length = 1 + usize::from(rest.get(1) == Some(&byte));
            let alone = match rest[length..].trim_ascii_start().first() {
                Some(next) => rest[length] == b' ' && (length == 2 || next.is_ascii_digit() || *next == b'-'),
                None => true,
            };
            if alone && ends_in_reading(head) {
                fault(at..at + length);
            }
        }
    }
}

/// Whether a port in `text` has a flag other than those for "up" and "bundled", as `Gi0/1(H)` has.
pub fn has_unknown_flag(text: &[u8]) -> bool {
    const LONGEST_FLAG: usize = 12;
    memchr::memchr_iter(b'(', text).any(|at| {
        let rest = &text[at + 1..];
        let in_flag = |byte: &&u8| byte.is_ascii_alphabetic() || b"+-*^#".contains(byte);
        let (flag, rest) = rest.split_at(rest.iter().take(LONGEST_FLAG).take_while(in_flag).count());
        rest.starts_with(b")")
            && !matches!(flag, b"" | b"P" | b"U" | b"SU" | b"RU" | b"PG+" | b"PSG+" | b"bndl")
            && ends_in_port(&text[..at])
    })
}

/// The level in `%LINK-3-UPDOWN`, with which `text` starts.
pub fn syslog_level(text: &[u8]) -> Option<u8> {
    let tag = text.split(|&byte| byte == b':' || byte == b' ').next()?;
    tag.windows(3)
        .find_map(|three| if let [b'-', level @ b'0'..=b'7', b'-'] = three { Some(level - b'0') } else { None })
}

/// Whether `text` ends in a port's name, and not in a speed or a wattage.
fn ends_in_port(text: &[u8]) -> bool {
    let name = text.iter().rev().find(|byte| !byte.is_ascii_digit() && **byte != b'.');
    text.last().is_some_and(u8::is_ascii_digit) && name.is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'/')
}

/// Whether `text` ends in a sensor's reading, such as `-31.5` or `71.2 C`.
fn ends_in_reading(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    let bare = ["dBm", "mA", "mW", "C", "V"].iter().find_map(|unit| text.strip_suffix(unit.as_bytes()));
    let number = bare.unwrap_or(text).trim_ascii_end().rsplit(|byte| b" :".contains(byte)).next().unwrap_or_default();
    counters::is_count(number.strip_prefix(b"-").unwrap_or(number)) && number.contains(&b'.')
}
