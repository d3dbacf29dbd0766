//! States that are words: `down (err-disabled)`, `Active alarms: LINK`, `is_up: false`.

use std::ops::Range;

use bstr::ByteSlice;

use super::vocabulary::{self, Role, Word, among, words};
use super::{Finding, Severity};

/// Values that are bad only for their label: `Active alarms: LINK`, `is_up: false`.
pub fn scan_value(phrase: &[u8], start: usize, role: Role, found: &mut impl FnMut(Finding)) {
    let (label, value) = phrase.split_at(start);
    let is = |word: &str| value.eq_ignore_ascii_case(word.as_bytes());
    let bad = match role {
        Role::Alarm => {
            !vocabulary::is_nothing(value)
                && !value.ends_with(b" 0")
                && !value.ends_with(b":0")
                && value.first().is_some_and(|byte| !byte.is_ascii_digit())
        }
        Role::Up => is("false") || is("no"),
        Role::Down => is("true") || is("yes"),
        _ => (is("true") || is("yes")) && words(label).last().is_some_and(|it| vocabulary::state(it.lower()).is_some()),
    };
    if bad {
        found(Finding { range: start..phrase.len(), severity: Severity::Fault });
    }
}

pub fn scan(phrase: &[u8], role: Role, found: &mut impl FnMut(Finding)) {
    // The words after a leading zero are its label: `0 if down drop`.
    if phrase.starts_with(b"0 ")
        && !phrase.split_str(" ").any(|word| word.len() > 1 && word.last().is_some_and(u8::is_ascii_digit))
    {
        return;
    }
    let mut in_state = matches!(role, Role::State | Role::SessionState);
    let mut previous = None::<Word>;
    for word in words(phrase) {
        let before = previous.as_ref().map_or(&b""[..], Word::lower);
        let rest = &phrase[word.range.end..];
        let severity = match word.lower() {
            b"down" if among!(before, b"administratively" b"admin" b"adm") => Some(Severity::Notice),
            b"incomplete" if before == b"origin" => None,
            _ if before == b"state" && phrase[..word.range.start].ends_with(b"Last State: ") => None,
            b"down" if before == b"up" && phrase[..word.range.start].ends_with(b"Up/") => None,
            _ if among!(before, b"not") => among!(word.lower(), b"connected" b"present" b"inserted" b"ready" b"ok"
                b"responding" b"locked" b"established" b"synchronized")
            .then_some(Severity::Notice),
            _ if among!(before, b"no" b"non") => among!(word.lower(), b"carrier" b"oper").then_some(Severity::Notice),
            b"disabled" | b"disable" | b"disabl" | b"dis" if among!(before, b"err" b"error") => Some(Severity::Fault),
            b"unreachable" if rest.starts_with(b"!") => Some(Severity::Fault),
            b"flap" if before == b"link" && rest.starts_with(b"E") => Some(Severity::Fault),
            b"active" if role == Role::SessionState => Some(Severity::Fault),
            b"active" | b"idle" | b"connect" if ends_peer_row(phrase, &word) => Some(Severity::Fault),
            lower if vocabulary::is_stuck_adjacency(lower) && rest.starts_with(b"/") => Some(Severity::Fault),
            lower => vocabulary::state(lower).or_else(|| in_state.then(|| vocabulary::named_state(lower))?),
        };
        if let Some(severity) = severity.filter(|_| before == b"is" || !is_label(rest)) {
            found(with_reason(phrase, word.range.clone(), severity));
        }
        // A state ends at the next label.
        in_state = among!(word.lower(), b"state" b"status") || (in_state && !rest.starts_with(b":"));
        previous = Some(word);
    }
}

/// Whether a word followed by `rest` is in a label, as in `Last link down: never` or `failed 0`.
fn is_label(rest: &[u8]) -> bool {
    const LONGEST_TAIL: usize = 40;
    let mut tail = rest.iter().take(LONGEST_TAIL).map(|&byte| byte as char);
    let words = tail.clone().take_while(|&c| c.is_ascii_alphabetic() || matches!(c, ' ' | '-' | '_' | '"')).count();
    let in_columns = rest[..words].trim_ascii_end().contains_str("  ");
    (matches!(tail.nth(words), Some(':' | '=')) && !in_columns) || ends_in_zero(rest)
}

/// ` 0`, ` 0 ms` or ` (send): 0`.
fn ends_in_zero(rest: &[u8]) -> bool {
    let rest = rest.trim_ascii_start();
    let rest = if rest.starts_with(b"(") {
        &rest[rest.iter().take(16).position(|&byte| byte == b')').map_or(0, |at| at + 1)..]
    } else {
        rest
    };
    matches!(rest.strip_prefix(b":").unwrap_or(rest).trim_ascii_start(), b"0" | b"0 ms")
}

/// A BGP summary row with no header over it: an address first, then a time and the state last.
fn ends_peer_row(phrase: &[u8], state: &Word) -> bool {
    let (head, rest) = (phrase[..state.range.start].trim_ascii_end(), phrase[state.range.end..].trim_ascii_start());
    if !(rest.is_empty() || rest[0] == b'(') || !phrase[0].is_ascii_digit() {
        return false;
    }
    let time = head.rsplit_str(" ").next().unwrap_or_default();
    time == b"never" || (time.first().is_some_and(u8::is_ascii_digit) && time.find_byteset(":dwh").is_some())
}

/// Widens a state to its whole word and the reason in brackets after it: `down (Link not connected)`.
fn with_reason(phrase: &[u8], word: Range<usize>, mut severity: Severity) -> Finding {
    const LONGEST_PART: usize = 80;
    let in_word = |byte: &&u8| byte.is_ascii_alphabetic() || **byte == b'-';
    let start = word.start - phrase[..word.start].iter().rev().take(LONGEST_PART).take_while(in_word).count();
    let mut end = word.end + phrase[word.end..].iter().take(LONGEST_PART).take_while(in_word).count();
    let rest = &phrase[end..phrase.len().min(end + LONGEST_PART)];
    if let Some(close) = rest.find_byte(b')').filter(|_| rest.trim_ascii_start().starts_with(b"(")) {
        let unused = |word: Word| among!(word.lower(), b"admin" b"administratively" b"disabled" b"notconnect" b"connected" b"inserted");
        if words(&rest[..close]).any(unused) && !rest[..close].contains_str("rr") {
            severity = Severity::Notice;
        }
        end += close + 1;
    }
    Finding { range: start..end, severity }
}
