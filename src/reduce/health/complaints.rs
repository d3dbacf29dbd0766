//! Lines that are not a command's output: the device's refusal, or the end of the session.

use bstr::ByteSlice;

use super::flags::syslog_level;
use super::vocabulary;

/// How a line opens, in any case, and what it must then hold.
type Wording = (&'static str, &'static str);

const REFUSALS: [Wording; 13] = [
    ("syntax error", ""),
    ("unknown command", ""),
    ("unrecognized command", ""),
    ("invalid input", ""),
    ("invalid command", ""),
    ("invalid syntax", ""),
    ("incomplete command", ""),
    ("ambiguous command", ""),
    ("command fail", ""),
    ("command authorization failed", ""),
    ("command parse error", ""),
    ("bad command name", ""),
    ("permission denied", ""),
];

const HANG_UPS: [Wording; 18] = [
    ("connection to ", " closed"),
    ("connection to ", " timed out"),
    ("connection closed", ""),
    ("connection refused", ""),
    ("connection reset by", ""),
    ("connection timed out", ""),
    ("shared connection to ", " closed"),
    ("read from remote host ", ""),
    ("received disconnect from ", ""),
    ("timeout, server ", "not responding"),
    ("client_loop: send disconnect", ""),
    ("packet_write_wait: ", ""),
    ("write failed: broken pipe", ""),
    ("ssh: connect to host ", ""),
    ("ssh: could not resolve ", ""),
    ("ssh_dispatch_run_fatal: ", ""),
    ("kex_exchange_identification: ", ""),
    ("host key verification failed", ""),
];

// Every line of every input is tried, so nearly all must fail on these alone.
const REFUSAL_KEYS: [u32; REFUSALS.len()] = keys(&REFUSALS);
const HANG_UP_KEYS: [u32; HANG_UPS.len()] = keys(&HANG_UPS);
const ERROR_KEY: u32 = key(b"error:");

/// Whether a line is the device's or the transport's complaint rather than a command's output.
#[inline]
pub fn is_device_error(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let key = key(line);
    let is_known = key == ERROR_KEY || is_among(key, &REFUSAL_KEYS) || is_among(key, &HANG_UP_KEYS);
    (is_known || matches!(line.first(), Some(b'^' | b'%'))) && complains(line.trim_ascii_end())
}

/// Whether an unindented line says that the session is over, or never began.
#[inline]
pub fn is_hang_up(line: &[u8]) -> bool {
    is_among(key(line), &HANG_UP_KEYS) && has_wording(line, &HANG_UPS)
}

fn complains(line: &[u8]) -> bool {
    match line {
        [b'^'] => true,
        [b'%', rest @ ..] => {
            syslog_level(line).is_none() && rest.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic)
        }
        _ => match after(line, "error:") {
            Some(cause) => !vocabulary::is_nothing(cause) && !cause.contains(&b':'),
            None => has_wording(line, &REFUSALS) || is_hang_up(line),
        },
    }
}

fn has_wording(line: &[u8], wordings: &[Wording]) -> bool {
    wordings.iter().any(|(opening, part)| after(line, opening).is_some() && line.contains_str(part))
}

fn after<'a>(line: &'a [u8], opening: &str) -> Option<&'a [u8]> {
    let (start, rest) = line.split_at_checked(opening.len())?;
    start.eq_ignore_ascii_case(opening.as_bytes()).then_some(rest)
}

/// A line's first four bytes, whatever their case.
#[inline]
const fn key(line: &[u8]) -> u32 {
    match line.first_chunk() {
        Some(start) => u32::from_le_bytes(*start) | 0x2020_2020,
        None => 0,
    }
}

const fn keys<const N: usize>(wordings: &[Wording; N]) -> [u32; N] {
    let (mut keys, mut at) = ([0; N], 0);
    while at < N {
        keys[at] = key(wordings[at].0.as_bytes());
        at += 1;
    }
    keys
}

/// With no early exit, this compiles to a few vector comparisons.
#[inline]
fn is_among<const N: usize>(key: u32, keys: &[u32; N]) -> bool {
    keys.iter().fold(false, |found, &known| found | (known == key))
}
