//! The words that tell of trouble.

use std::ops::Range;

use super::Severity;

/// No word of the vocabulary is longer.
const LONGEST_WORD: usize = 24;

/// A run of letters, in lower case. `inCRCErrors` and `in_crc_errors` have the same three.
pub struct Word {
    pub range: Range<usize>,
    lower: [u8; LONGEST_WORD],
}

impl Word {
    pub fn lower(&self) -> &[u8] {
        self.lower.get(..self.range.len()).unwrap_or_default()
    }
}

pub fn words(text: &[u8]) -> impl Iterator<Item = Word> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].iter().position(u8::is_ascii_alphabetic)?;
        let mut lower = [0; LONGEST_WORD];
        at = start;
        while at == start || continues_word(text, at) {
            if let Some(slot) = lower.get_mut(at - start) {
                *slot = text[at].to_ascii_lowercase();
            }
            at += 1;
        }
        Some(Word { range: start..at, lower })
    })
}

fn continues_word(text: &[u8], at: usize) -> bool {
    match text.get(at) {
        Some(b'a'..=b'z') => true,
        Some(b'A'..=b'Z') => text[at - 1].is_ascii_uppercase() && !text.get(at + 1).is_some_and(u8::is_ascii_lowercase),
        _ => false,
    }
}

/// Whether `word`, in lower case, is in a list of words.
macro_rules! among {
    ($word:expr, $($known:literal)+) => { matches!($word, $($known)|+) };
}
pub(crate) use among;

/// How bad a count above zero is under `label`, if it is bad at all.
pub fn counter(label: &[u8]) -> Option<Severity> {
    let (mut severity, mut previous) = (None, None::<Word>);
    let mut words = words(label).peekable();
    while let Some(word) = words.next() {
        let before = previous.as_ref().map_or(&b""[..], Word::lower);
        let fault = match word.lower() {
            b"buffer" | b"buffers" | b"carrier" | b"route" => among!(before, b"no"),
            b"frame" => among!(before, b"short") || (among!(before, b"" b"rx") && words.peek().is_none()),
            b"long" | b"short" | b"big" => among!(before, b"too"),
            b"overflow" => words.peek().is_none(),
            b"col" | b"coll" => !before.is_empty(),
            // A BGP peer's queues are empty unless it is falling behind.
            b"inq" | b"outq" => true,
            b"q" => among!(before, b"in" b"out"),
            b"queue" => before == b"msg",
            word => counts_faults(word),
        };
        if fault {
            severity = Some(Severity::Fault);
        } else if counts_events(word.lower()) {
            severity = severity.max(Some(Severity::Notice));
        } else if names_setting(word.lower()) {
            severity = None;
        }
        previous = Some(word);
    }
    severity
}

fn counts_faults(word: &[u8]) -> bool {
    const STEMS: [&[u8]; 25] = [
        b"err",
        b"drop",
        b"discard",
        b"crc",
        b"fcs",
        b"runt",
        b"giant",
        b"throttl",
        b"overrun",
        b"underrun",
        b"collision",
        b"babbl",
        b"jabber",
        b"abort",
        b"fail",
        b"oversize",
        b"undersize",
        b"violation",
        b"overflows",
        b"underflow",
        b"uncorrect",
        b"malform",
        b"align",
        b"symbol",
        b"ignored",
    ];
    const ENDINGS: [&[u8]; 10] =
        [b"err", b"errs", b"error", b"errors", b"drop", b"drops", b"dropped", b"discard", b"discards", b"crc"];
    let Some((&first, &last)) = word.first().zip(word.last()) else { return false };
    (STEMS.iter().any(|stem| stem[0] == first && word.starts_with(stem)) && !word.starts_with(b"runti"))
        || ENDINGS.iter().any(|ending| ending[ending.len() - 1] == last && word.ends_with(ending))
        || among!(word, b"watchdog" b"dribble" b"bad" b"invalid" b"lost"
            b"loss" b"missed" b"carri" b"collsns" b"fragments" b"faults" b"corrupt" b"corrupted" b"mismatch"
            b"mismatches" b"drp" b"ovr")
}

/// Counts that healthy devices also gather.
fn counts_events(word: &[u8]) -> bool {
    among!(word, b"resets" b"flaps" b"transitions" b"pause" b"deferred" b"deferreds" b"pauses" b"timeouts" b"storm" b"exceeded"
        b"violated" b"notifications" b"rejects" b"flushes" b"denied" b"rejected")
}

/// After an error word, these make a label a setting: `drop threshold`, `error recovery interval`.
fn names_setting(word: &[u8]) -> bool {
    among!(word, b"threshold" b"thresholds" b"thresh" b"limit" b"interval" b"timer" b"time" b"delay" b"size"
        b"timeout" b"probability" b"priority" b"id" b"window" b"recovery" b"period" b"profile" b"version" b"level"
        b"precedence" b"vlan" b"ago")
}

/// Whether `text` starts with a unit of time, so that a number before it counts nothing.
pub fn starts_with_time_unit(text: &[u8]) -> bool {
    words(text).next().is_some_and(|word| {
        among!(word.lower(), b"ms" b"msec" b"msecs" b"milliseconds" b"sec" b"secs" b"second" b"seconds" b"minute" b"minutes")
    })
}

/// How bad a state is, for words that mean the same wherever they stand.
pub fn state(word: &[u8]) -> Option<Severity> {
    if among!(word, b"down" b"failed" b"fail" b"failing" b"failure" b"faulty" b"fault" b"errdisabled" b"errdisable"
        b"suspended" b"suspnd" b"inconsistent" b"mismatch" b"mismatched" b"degraded" b"incomplete" b"exstart"
        b"opensent" b"openconfirm" b"bkn" b"broken" b"nok" b"offline" b"crashed" b"overheat" b"flapping"
        b"lowerlayerdown" b"dampened" b"unsynchronized" b"defaulted" b"detached")
    {
        Some(Severity::Fault)
    } else {
        among!(word, b"notconnect" b"notconnec" b"notconnected" b"notpresent" b"absen" b"absent" b"admindown"
            b"disconnected" b"blk" b"unplugged")
        .then_some(Severity::Notice)
    }
}

/// How bad a word is as the value of a state. Elsewhere these are ordinary: `Proxy ARP is disabled`.
pub fn named_state(word: &[u8]) -> Option<Severity> {
    if is_stuck_adjacency(word)
        || among!(word, b"idle" b"connect" b"err" b"error" b"bad" b"critical" b"major" b"minor" b"alarm" b"warning"
            b"dead" b"invalid" b"lost" b"unreachable" b"expired" b"flap" b"initializing")
    {
        Some(Severity::Fault)
    } else {
        among!(word, b"disabled" b"disable" b"disabl" b"inactive" b"shutdown" b"shut" b"lshut" b"blocking" b"blocked"
            b"discarding" b"dormant" b"testing" b"stale" b"unusable")
        .then_some(Severity::Notice)
    }
}

pub fn is_stuck_adjacency(word: &[u8]) -> bool {
    among!(word, b"init" b"attempt" b"exchange" b"loading")
}

/// What a label or column name says about its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// An operator's own words, which say nothing of health.
    FreeText,
    State,
    /// A BGP session's state, where `Active` means that it is down.
    SessionState,
    /// Bad unless it is empty: `Active alarms`, `Last error`.
    Alarm,
    /// Bad if it is false: `is_up`.
    Up,
    /// Bad if it is true: `lacp-expired`.
    Down,
}

pub fn role(label: &[u8]) -> Role {
    let (mut role, mut session, mut lacp) = (Role::Plain, false, false);
    for word in words(label) {
        let word = word.lower();
        session = word != b"table" && (session || among!(word, b"bgp" b"peer" b"pfx" b"connection"));
        lacp |= word == b"lacp";
        role = match word {
            b"collecting" | b"distributing" => Role::Up,
            b"synchronization" | b"aggregation" if lacp => Role::Up,
            b"expired" | b"defaulted" if lacp => Role::Down,
            _ if among!(word, b"description" b"descr" b"desc" b"name" b"alias" b"comment" b"remark") => Role::FreeText,
            _ if among!(word, b"state" b"status" b"st" b"sts" b"oper" b"link" b"health" b"condition") => Role::State,
            _ if among!(word, b"alarm" b"alarms" b"defects" b"fault" b"faults" b"error") => Role::Alarm,
            _ if among!(word, b"up" b"ok" b"healthy") && role == Role::Plain => Role::Up,
            _ if role == Role::State => role,
            _ => Role::Plain,
        };
    }
    if session && role == Role::State { Role::SessionState } else { role }
}

/// A value that says "nothing here".
pub fn is_nothing(value: &[u8]) -> bool {
    words(value).next().is_none_or(|word| {
        among!(word.lower(), b"none" b"no" b"not" b"off" b"false" b"null" b"n" b"na" b"ok" b"normal" b"clear" b"x"
            b"disabled" b"enabled" b"never" b"nil" b"inactive" b"good" b"unknown")
    })
}

/// Whether every word of a state is known to be good. Times and counts are.
pub fn is_good_state(value: &[u8]) -> bool {
    value.first().is_some_and(u8::is_ascii_digit) || words(value).all(|word| {
        word.range.len() == 1
            || among!(word.lower(), b"up" b"connected" b"full" b"dr" b"bdr" b"drother" b"way" b"established" b"estab"
                    b"ok" b"none" b"yes" b"true" b"establ" b"enabled" b"forward" b"forwarding" b"loop" b"loopback" b"locked"
                    b"protocol" b"link" b"admin")
    })
}

/// Whether a field tells how a thing has fared, healthy or not: its up time, last reset, a reason
/// or an access list's hits.
pub fn tells_history(field: &[u8]) -> bool {
    let mut previous = None::<Word>;
    words(field).any(|word| {
        let before = previous.as_ref().map_or(&b""[..], Word::lower);
        let tells = match word.lower() {
            b"for" | b"time" | b"down" | b"dwn" => before == b"up" || (before == b"down" && word.lower() == b"for"),
            b"reset" => before == b"last",
            b"to" => before == b"due",
            word => among!(word, b"uptime" b"reason" b"flapped" b"hitcnt" b"matches" b"hits"),
        };
        previous = Some(word);
        tells
    })
}
