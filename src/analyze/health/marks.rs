//! Marks that are not words: optical alarms, bundle members' flags and syslog levels.

use super::value::{FAULT, NOTICE};
use super::{Reading, figures};
use crate::analyze::events;

/// Syslog's levels run from 0, emergency, through 3, error, and 4, warning, to 7, debug.
const ERROR_LEVEL: u8 = 3;
const WARNING_LEVEL: u8 = 4;
const MAX_FLAG_BYTES: usize = 12;

pub(super) fn read(value: &[u8]) -> Reading {
    let mut reading = match events::tag(value) {
        Some((_, level)) if level <= ERROR_LEVEL => FAULT,
        Some((_, WARNING_LEVEL)) => NOTICE,
        _ => Reading::Silent,
    };
    for at in memchr::memchr_iter(b'(', value).filter(|&at| ends_in_port(&value[..at])) {
        reading = reading.max(member_flag(&value[at + 1..]));
    }
    if has_alarm_mark(value) { FAULT } else { reading }
}

/// Reads what follows the bracket in `Gi0/1(P)` or `Po1(SD)`.
fn member_flag(text: &[u8]) -> Reading {
    let in_flag = |byte: &&u8| byte.is_ascii_alphabetic() || b"+-*^#".contains(byte);
    let (flag, rest) = text.split_at(text.iter().take(MAX_FLAG_BYTES).take_while(in_flag).count());
    match flag {
        _ if flag.is_empty() || !rest.starts_with(b")") => Reading::Silent,
        b"P" | b"U" | b"SU" | b"RU" | b"PG+" | b"PSG+" | b"bndl" => Reading::Good,
        [b'D' | b's' | b'I' | b'r' | b'M' | b'f' | b'w' | b'b' | b'u' | b'm'] | [b'S' | b'R', b'D' | b'M' | b'N'] => {
            FAULT
        }
        _ => Reading::Unknown,
    }
}

/// Whether `text` ends in a port's name, and not in a speed or a wattage.
fn ends_in_port(text: &[u8]) -> bool {
    let name = text.iter().rev().find(|byte| !byte.is_ascii_digit() && **byte != b'.');
    text.last().is_some_and(u8::is_ascii_digit) && name.is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'/')
}

/// Whether `value` ends in a sensor's reading and a mark for high or low: `-31.5 --`, `71.2 C +`.
pub(super) fn has_alarm_mark(value: &[u8]) -> bool {
    let mut words = value.rsplit(|&byte| byte == b' ').filter(|word| !word.is_empty());
    let is_reading = |word: &[u8]| {
        word.contains(&b'.') && figures::number(word).is_some_and(|(_, rest)| rest.len() < 4 && !rest.contains(&b'.'))
    };
    matches!(words.next(), Some(b"+" | b"++" | b"-" | b"--")) && words.take(2).any(is_reading)
}
