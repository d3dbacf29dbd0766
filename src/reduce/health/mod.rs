//! The one definition of "unhealthy", for profiles, the token budget and the pager's colours.
//!
//! It needs no spec: it reads error counters above zero, abnormal states with their reasons, alarm
//! flags and the device's own error messages from the words alone.

mod counters;
mod vocabulary;

use std::ops::Range;

use bstr::ByteSlice;

pub use self::counters::{is_count, is_zero_error, under_labels};
use self::vocabulary::{Role, Word, among, words};
pub use self::vocabulary::{is_good_state, tells_history};
use crate::document::{Document, Kind, Line};

/// How much a finding matters, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Often intended or harmless: an unused or shut port, a count of resets.
    Notice,
    /// An error count, a failed state or an alarm.
    Fault,
    /// The device refused the command or cut its output short.
    DeviceError,
}

/// The bytes of a line or cell that are unhealthy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub range: Range<usize>,
    pub severity: Severity,
}

/// The worst finding in a document's line. A row is read under `header`, its table's header.
pub fn of_line(document: &Document, header: Option<&Line>, line: &Line) -> Option<Severity> {
    match (line.kind, header) {
        (Kind::Text | Kind::Exact, _) => worst(in_text(document.text(line))),
        (Kind::Row, Some(header)) => {
            let cells = Column::all(document.cells(header)).into_iter().zip(document.cells(line));
            cells.filter_map(|(column, cell)| worst(column.in_cell(cell))).max()
        }
        (Kind::Row, None) => document.cells(line).filter_map(|cell| worst(in_text(cell))).max(),
        (Kind::Header | Kind::Note, _) => None,
    }
}

pub fn worst(findings: Vec<Finding>) -> Option<Severity> {
    findings.iter().map(|finding| finding.severity).max()
}

/// What is unhealthy in a line of text or a `key: value` line, in order and with no overlaps.
pub fn in_text(text: &[u8]) -> Vec<Finding> {
    if is_device_error(text) {
        return vec![Finding { range: 0..text.len(), severity: Severity::DeviceError }];
    }
    scan(text, Role::Plain)
}

/// A table column. Make it once for a table, since its name is read only here.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    counter: Option<Severity>,
    role: Role,
}

impl Column {
    pub fn new(name: &[u8]) -> Column {
        Column { counter: vocabulary::counter(name), role: vocabulary::role(name) }
    }

    /// The columns of a whole header. Beside message counts, a bare `State` is a BGP session's.
    pub fn all<'a>(names: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<Column> {
        let of_peers = names.clone().any(|name| matches!(name, b"Up/Down" | b"MsgRcvd" | b"InPkt" | b"Last Up/Dwn"));
        let in_context = |column: Column| match column.role {
            Role::State if of_peers => Column { role: Role::SessionState, ..column },
            _ => column,
        };
        names.map(Column::new).map(in_context).collect()
    }

    pub fn counts_errors(&self) -> bool {
        self.counter.is_some()
    }

    /// What is unhealthy in one of this column's cells, in order and with no overlaps.
    pub fn in_cell(&self, cell: &[u8]) -> Vec<Finding> {
        if counters::is_count(cell) {
            let severity = self.counter.filter(|_| !counters::is_zero(cell));
            return severity.map(|severity| Finding { range: 0..cell.len(), severity }).into_iter().collect();
        }
        scan(cell, self.role)
    }
}

/// Whether a line is the device's or the transport's complaint rather than a command's output.
pub fn is_device_error(line: &[u8]) -> bool {
    const OPENINGS: [&str; 16] = [
        "syntax error",
        "unknown command",
        "unrecognized command",
        "invalid input",
        "invalid command",
        "invalid syntax",
        "incomplete command",
        "ambiguous command",
        "command fail",
        "command authorization failed",
        "command parse error",
        "bad command name",
        "permission denied",
        "connection closed",
        "connection reset by",
        "connection timed out",
    ];
    let line = line.trim_ascii();
    let opens = |opening: &str| line.get(..opening.len()).is_some_and(|it| it.eq_ignore_ascii_case(opening.as_bytes()));
    match line {
        [b'^'] => true,
        [b'%', rest @ ..] => {
            syslog_level(line).is_none() && rest.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic)
        }
        [first, ..] if first.is_ascii_alphabetic() => {
            OPENINGS.into_iter().any(opens)
                || (opens("error:") && !vocabulary::is_nothing(&line[6..]) && !line[6..].contains(&b':'))
                || (opens("connection to ") && line.contains_str(" closed"))
        }
        _ => false,
    }
}

/// Whether a line holds an operator's own words, such as a description.
pub fn is_free_text(line: &[u8]) -> bool {
    let (label, value) = line.split_at(value_start(line));
    // A name is one word, which other fields may follow; a description may hold anything.
    let has_more_fields =
        || words(label).last().is_some_and(|word| word.lower() == b"name") && value.contains_str(": ");
    vocabulary::role(label) == Role::FreeText && !has_more_fields()
}

/// The level in `%LINK-3-UPDOWN`, with which `text` starts.
fn syslog_level(text: &[u8]) -> Option<u8> {
    let tag = text.split(|&byte| byte == b':' || byte == b' ').next()?;
    tag.windows(3)
        .find_map(|three| if let [b'-', level @ b'0'..=b'7', b'-'] = three { Some(level - b'0') } else { None })
}

fn scan(text: &[u8], role: Role) -> Vec<Finding> {
    let mut findings = Vec::new();
    if role == Role::FreeText || is_free_text(text) {
        return findings;
    }
    for phrase in phrases(text) {
        let (offset, phrase) = (phrase.start, &text[phrase]);
        let mut found = |Finding { range, severity }| {
            findings.push(Finding { range: offset + range.start..offset + range.end, severity });
        };
        let value_start = value_start(phrase);
        let role = if value_start == 0 { role } else { vocabulary::role(&phrase[..value_start]) };
        counters::scan(phrase, &mut found);
        scan_value(phrase, value_start, role, &mut found);
        scan_states(phrase, role, &mut found);
        scan_flags(phrase, &mut found);
    }
    findings.sort_by_key(|finding| finding.range.start);
    findings.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            kept.severity = kept.severity.max(next.severity);
        }
        overlaps
    });
    // On a port that is shut or unused, the other layers are down only as a result.
    if findings.iter().any(|it| is_down(text, it) && it.severity == Severity::Notice) {
        findings
            .iter_mut()
            .filter(|it| text[it.range.clone()].eq_ignore_ascii_case(b"down"))
            .for_each(|it| it.severity = Severity::Notice);
    }
    findings
}

fn is_down(text: &[u8], finding: &Finding) -> bool {
    words(&text[finding.range.clone()]).any(|word| word.lower() == b"down")
}

/// The parts of a line between commas and semicolons, trimmed. `1,204` is not cut.
pub fn phrases(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let in_number =
        |at: usize| at > 0 && text[at - 1].is_ascii_digit() && text.get(at + 1).is_some_and(u8::is_ascii_digit);
    let ends = memchr::memchr2_iter(b',', b';', text).filter(move |&at| !in_number(at)).chain([text.len()]);
    let mut start = 0;
    ends.filter_map(move |end| {
        let opened = text[std::mem::replace(&mut start, end + 1)..end].trim_ascii_start();
        let first = end - opened.len();
        (!opened.is_empty()).then(|| first..first + opened.trim_ascii_end().len())
    })
}

/// Where the value of `label: value` or `label = value` starts; 0 if there is no label.
fn value_start(phrase: &[u8]) -> usize {
    let sign = memchr::memchr2(b':', b'=', phrase).filter(|&at| at > 0 && !phrase[at - 1].is_ascii_digit());
    sign.map_or(0, |at| phrase.len() - phrase[at + 1..].trim_ascii_start().len())
}

/// Values that are bad only for their label: `Active alarms: LINK`, `is_up: false`.
fn scan_value(phrase: &[u8], start: usize, role: Role, found: &mut impl FnMut(Finding)) {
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
        _ => (is("true") || is("yes")) && words(label).last().is_some_and(|it| vocabulary::state(it.lower()).is_some()),
    };
    if bad {
        found(Finding { range: start..phrase.len(), severity: Severity::Fault });
    }
}

fn scan_states(phrase: &[u8], role: Role, found: &mut impl FnMut(Finding)) {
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

/// Marks that are not words: optical alarms, bundle members' flags and syslog levels.
fn scan_flags(phrase: &[u8], found: &mut impl FnMut(Finding)) {
    let mut fault = |range| found(Finding { range, severity: Severity::Fault });
    for (at, &byte) in phrase.iter().enumerate().filter(|(_, byte)| matches!(byte, b'(' | b'%' | b'+' | b'-')) {
        let (head, rest) = phrase.split_at(at);
        if byte == b'(' && ends_in_port(head) {
            match rest {
                [_, b'D' | b's' | b'I' | b'r' | b'M' | b'f' | b'w' | b'b', b')', ..] => fault(at..at + 3),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str) -> Vec<&str> {
        in_text(text.as_bytes()).into_iter().map(|finding| &text[finding.range]).collect()
    }

    #[test]
    fn marks_the_unhealthy_bytes() {
        for (line, expected) in [
            ("0 runts 0 giants 44 CRC 0 no buffer", &["44 CRC"][..]),
            ("3 input errors, 0 CRC, 2 frame, 0 overrun", &["3 input errors", "2 frame"]),
            ("RX packets:900 errors:0 dropped:5 overruns:0", &["dropped:5"]),
            ("RX errors 0 dropped 7 overruns 0", &["dropped 7"]),
            (
                "Input queue: 0/75/12/0 (size/max/drops/flushes); Total output drops: 85",
                &["12", "Total output drops: 85"],
            ),
            ("(queue depth/total drops/no-buffer drops) 9/4/0", &["4"]),
            ("CRC/Align errors 0 5", &["CRC/Align errors 0 5"]),
            ("inCRCErrors: 1,204", &["inCRCErrors: 1,204"]),
            ("eth_inerr: \"3\"", &["eth_inerr: \"3"]),
            ("is_up: false", &["false"]),
            ("name: wan2 mode: dhcp status: down", &["down"]),
            ("Input queue:0/75/31/0 (size/max/drops/flushes)", &["31"]),
            ("Temp:78.1 C ++", &["++"]),
            ("oper-status: down", &["down"]),
            ("Gi0/1 is down, line protocol is down (err-disabled)", &["down", "down (err-disabled)"]),
            ("BGP state = Active", &["Active"]),
            ("192.0.2.1 4 64500 0 0 1 0 0 never Idle (Admin)", &["Idle (Admin)"]),
            ("192.0.2.9 1 INIT/DROTHER 00:00:35", &["INIT"]),
            ("Configuration consistency status : failed", &["failed"]),
            ("Active alarms : LINK", &["LINK"]),
            ("Rx Power -31.54 dBm -- 1.99 dBm -13.97 dBm", &["--"]),
            ("102 Po102(SD) Eth LACP Eth1/11(s) Eth1/12(P)", &["(SD)", "(s)"]),
            ("reliability 201/255, txload 1/255", &["reliability 201/255"]),
            ("Jan 2 10:00:01: %PLATFORM-2-PS: supply 1", &["%PLATFORM-2-PS"]),
            ("% Command authorization failed", &["% Command authorization failed"]),
        ] {
            assert_eq!(marked(line), expected, "{line}");
        }
    }

    #[test]
    fn healthy_lines_have_no_findings() {
        for line in [
            "0 watchdog 0 bad etype drop 0 if down drop",
            "1820 packets input, 0 errors 5 bytes",
            "RX packets 900 errors 0",
            "Description: was down, 5 errors",
            "Neighbor V AS Up/Down State/PfxRcd",
            "Proxy ARP is disabled",
            "Active alarms : None",
            "Last link down: never",
            "Last link flapped 11week(s) 6day(s)",
            "drop threshold 40",
            "rx_errors: -1",
            "Runtime 120, 55 interrupts",
            "State is Active",
            "reliability 255/255",
            "Version 1.2 - stable",
            "Origin incomplete, metric 0",
            "BGP table state: Active",
            "5 minute drop rate, 0 pkts/sec",
            "Hold-times: Up 0 ms, Down 0 ms",
            "Last State: OpenConfirm",
            "status: up wccp: disable",
            "#pkts replay failed (rcv): 0",
            "Eth1/1 up 1000(D)",
        ] {
            assert_eq!(marked(line), [""; 0], "{line}");
        }
    }

    #[test]
    fn an_unused_port_ranks_below_a_failed_one() {
        let rank = |line: &str| worst(in_text(line.as_bytes()));
        assert_eq!(rank("Gi0/1 is administratively down, line protocol is down"), Some(Severity::Notice));
        assert_eq!(rank("Gi0/1 is down, line protocol is down (notconnect)"), Some(Severity::Notice));
        assert_eq!(rank("Gi0/1 is down, line protocol is down (err-disabled)"), Some(Severity::Fault));
        assert_eq!(rank("Gi0/1 is up, line protocol is down"), Some(Severity::Fault));
    }

    #[test]
    fn a_cell_is_read_under_its_column() {
        for (column, cell, expected) in [
            ("FCS-Err", "1984", Some(Severity::Fault)),
            ("Late-Col", "2", Some(Severity::Fault)),
            ("FCS-Err", "0", None),
            ("FCS-Err", "--", None),
            ("InOctets", "1984", None),
            ("Status", "linkFlapE", Some(Severity::Fault)),
            ("Status", "xcvrAbsen", Some(Severity::Notice)),
            ("Status", "disabled", Some(Severity::Notice)),
            ("Status", "administratively down", Some(Severity::Notice)),
            ("Status", "active", None),
            ("State/PfxRcd", "Active", Some(Severity::Fault)),
            ("State", "FULL/ -", None),
            ("Name", "failed uplink", None),
            ("Rx Power (dBm)", "-40.0 --", Some(Severity::Fault)),
        ] {
            assert_eq!(worst(Column::new(column.as_bytes()).in_cell(cell.as_bytes())), expected, "{column} {cell}");
        }
    }

    #[test]
    fn active_is_down_only_among_peers() {
        let state = |other: &str| Column::all([&b"State"[..], other.as_bytes()].into_iter())[0].in_cell(b"Active");
        assert!(!state("Up/Down").is_empty() && state("Group").is_empty());
    }

    #[test]
    fn any_bytes_give_ordered_ranges_inside_the_line() {
        let parts =
            ["down", "errors", "7", "0", " ", " ", ",", ":", "(", ")", "/", "-", "%", "1.5", "A", "\u{e9}", "Idle"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let line: String = (0..random.usize(..12)).map(|_| parts[random.usize(..parts.len())]).collect();
            let mut end = 0;
            for finding in in_text(line.as_bytes()) {
                assert!(end <= finding.range.start && finding.range.end <= line.len(), "{line}");
                end = finding.range.end;
            }
        }
    }
}
