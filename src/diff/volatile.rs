//! Finds the values that change by themselves: those that a spec names, and plain ages and timers.

use std::ops::Range;

use bstr::ByteSlice;

use super::duration::Duration;
use super::labels::{self, Phrase};
use super::vocabulary::{is_rising, is_setting, needs_no_unit, rises};
use crate::model::Kind;
use crate::outline::words::{self, has_digit};
use crate::outline::{Form, Record};
use crate::spec::Spec;

/// How devices begin the lines that tell when a command ran.
const CLOCK_LINES: &[&str] = &["Load for five secs", "Time source is", "No time source", "!Time:", "Current time:"];
/// How far into a command's output such a line may be.
const CLOCK_LINE_REACH: usize = 4;
/// How far back from a value its label is looked for.
const LABEL_BYTES: usize = 64;

/// A volatile value in a line.
pub struct Timer<'a> {
    pub range: Range<usize>,
    pub name: &'a [u8],
    /// A step back means that something restarted.
    rises: bool,
}

impl Timer<'_> {
    /// Whether going from `old` to `new` is only time passing.
    pub fn explains(&self, old: &[u8], new: &[u8]) -> bool {
        let read = |time: &[u8]| {
            let first = Duration::parse(time.strip_prefix(b"'").unwrap_or(time))?;
            // A hold time may stand before the up time.
            let second = time.get(first.length + 1..).filter(|_| first.is_bare && time[first.length] == b' ');
            second.map_or(Some(first), Duration::parse)
        };
        let step = read(old).zip(read(new));
        !self.rises || step.is_some_and(|(old, new)| !new.is_less_than(old))
    }
}

/// How much of a column's cells is volatile.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Steady,
    Whole,
    /// A leading duration, which may have no unit if `bare`.
    Time {
        rises: bool,
        bare: bool,
    },
}

impl Column {
    pub fn new(name: &[u8], spec: Option<&Spec>) -> Column {
        let is_declared = spec.iter().flat_map(|spec| &spec.volatile).any(|label| labels::names_column(label, name));
        let phrase = Phrase::new(name);
        match (is_declared, rises(&phrase)) {
            (true, _) if is_rising(&phrase) => Column::Time { rises: true, bare: true },
            (true, _) => Column::Whole,
            (false, Some(rises)) => Column::Time { rises, bare: needs_no_unit(&phrase) },
            (false, None) => Column::Steady,
        }
    }

    /// The volatile start of `cell`, which lies at `start` in its line.
    pub fn timer<'a>(self, name: &'a [u8], cell: &[u8], start: usize) -> Option<Timer<'a>> {
        let (length, rises) = match self {
            Column::Steady => return None,
            Column::Whole => (Some(cell.len()).filter(|&length| length > 0)?, false),
            // EIGRP prints two columns so close that they can be read as one.
            Column::Time { rises, .. } if name.starts_with(b"Hold Uptime") => (cell.len(), rises),
            Column::Time { rises, bare } => (time_length(cell, bare)?, rises),
        };
        Some(Timer { range: start..start + length, name, rises })
    }
}

/// The length of the duration that `text` starts with, or of a pair such as `00:10:02/00:02:51`.
pub fn time_length(text: &[u8], bare: bool) -> Option<usize> {
    let quote = usize::from(text.starts_with(b"'"));
    let length = quote + Duration::parse(&text[quote..]).filter(|time| bare || !time.is_bare)?.length;
    let second = text[length..].strip_prefix(b"/").and_then(Duration::parse);
    Some(length + second.map_or(0, |second| 1 + second.length))
}

/// The volatile values of a line that is not in a table. They may overlap.
pub fn in_text(line: Record) -> Vec<Timer> {
    let text = line.text();
    if line.form() == Form::Tree {
        let member = text.split_once_str(": ").and_then(|(key, value)| {
            let name = key.split_once_str(".").map_or(key, |(element, _)| element);
            Column::new(key, line.setting().spec.as_deref()).timer(name, value, key.len() + 2)
        });
        return member.into_iter().collect();
    }
    if line.lines_before() < CLOCK_LINE_REACH && is_clock_line(text.trim_ascii()) {
        return vec![Timer { range: 0..text.len(), name: b"clock", rises: false }];
    }
    let mut timers = Vec::new();
    for label in line.setting().spec.iter().flat_map(|spec| &spec.volatile) {
        for range in labels::values(label, text) {
            let rises = is_rising(&Phrase::new(label.as_bytes()));
            let own_label =
                labels::last_words(text[..range.start].rsplit(|&byte| byte == b',').next().unwrap_or_default());
            let is_fixed = is_setting(&Phrase::new(own_label))
                && !has_digit(own_label)
                && !is_setting(&Phrase::new(label.as_bytes()));
            // A date under such a label says when something happened, so a new date is a change.
            if !is_fixed && (!rises || time_length(&text[range.clone()], true).is_some()) {
                timers.push(Timer { range, name: label.as_bytes(), rises });
            }
        }
    }
    if line.form() != Form::Verbatim && line.kind() != Kind::Header {
        plain_timers(text, &mut timers);
    }
    timers
}

fn is_clock_line(text: &[u8]) -> bool {
    let is_date_part = |word: &[u8]| has_digit(word) || (word.len() <= 5 && word[0].is_ascii_uppercase());
    let is_weekday = |word: &[u8]| matches!(word, b"Mon" | b"Tue" | b"Wed" | b"Thu" | b"Fri" | b"Sat" | b"Sun");
    let mut words = words::split(text);
    CLOCK_LINES.iter().any(|opening| text.starts_with(opening.as_bytes()))
        || (text.contains(&b':')
            && words.clone().count() <= 6
            && words.clone().any(is_weekday)
            && words.all(is_date_part))
}

fn plain_timers<'a>(text: &'a [u8], timers: &mut Vec<Timer<'a>>) {
    let (mut at, mut clause) = (0, 0);
    while at < text.len() {
        if !(text[at].is_ascii_digit() || text[at] == b'P') || !labels::starts_value(text, at) {
            clause = if b",;".contains(&text[at]) { at + 1 } else { clause };
            at += 1;
            continue;
        }
        let Some(time) = Duration::parse(&text[at..]) else {
            at += 1;
            continue;
        };
        let label = labels::trim(&text[clause.max(at.saturating_sub(LABEL_BYTES))..at]);
        let timer = name_timer(text, label, at..at + time.length, time.is_bare);
        at = timer.as_ref().map_or(at + time.length, |timer| timer.range.end);
        clause = at;
        timers.extend(timer);
    }
}

/// The timer at `range`, if the words around it show it to be one.
fn name_timer<'a>(text: &[u8], label: &'a [u8], range: Range<usize>, is_bare: bool) -> Option<Timer<'a>> {
    let (before, after) = (&text[range.start.saturating_sub(2 * LABEL_BYTES)..range.start], &text[range.end..]);
    let timer = |name, rises| {
        let length = time_length(&text[range.start..], true)?;
        Some(Timer { range: range.start..range.start + length, name, rises })
    };
    if is_bare {
        // Most numbers are counters, so this test is kept cheap.
        let phrase = ["age", "Age", "AGE", "ime", "IME"]
            .iter()
            .any(|end| label.ends_with_str(end))
            .then(|| Phrase::new(label))?;
        return timer(labels::last_words(label), rises(&phrase).filter(|_| needs_no_unit(&phrase))?);
    }
    if after.starts_with(b" ago") || after.starts_with(b" AGO") {
        let is_label = label.len() > "UTC".len() && !has_digit(label);
        return timer(if is_label { labels::last_words(label) } else { b"time ago" }, is_rising(&Phrase::new(before)));
    }
    let is_pair = |second: &[u8]| {
        time_length(second, false).is_some() || second.starts_with(b"never") || second.starts_with(b"stopped")
    };
    if after.strip_prefix(b"/").is_some_and(is_pair)
        && !is_setting(&Phrase::new(label))
        && (label.is_empty() || before.ends_with(b"] "))
    {
        return timer(b"uptime/expires", true);
    }
    if matches!(label, b"Up" | b"adjacent") {
        return timer(label, true);
    }
    let follows_metric = before.ends_with(b"] ") && before.rsplit_str("[").next().is_some_and(|it| it.contains(&b'/'));
    let is_route =
        words::leads_with_address(text) || ["via ", "connected"].iter().any(|mark| before.contains_str(mark));
    let is_wrapped = before.is_empty() && after.starts_with(b", ");
    if follows_metric || is_wrapped || (is_route && before.ends_with(b", ")) {
        // RIP refreshes each route twice a minute.
        return timer(b"route age", !text.starts_with(b"R ") && !before.contains_str("[120/"));
    }
    if label == b"output" && before.contains_str("Last input") {
        return timer(b"Last output", false);
    }
    // After a date it is a time of day, which says when something happened. Outside a table's
    // header, some labels name settings as often as not.
    let phrase = Phrase::new(label);
    let is_running = !label.last().is_some_and(u8::is_ascii_digit)
        && !phrase.has_any(&["dead time", "deadtime", "idle", "duration"]);
    timer(labels::last_words(label), rises(&phrase).filter(|_| is_running)?)
}

/// The rows of an IS-IS database wrap, have details between them and sit askew under their header,
/// so they are known by their own words. The lifetime follows the sequence number and the checksum.
pub fn lsp_lifetime(text: &[u8]) -> Option<Timer<'static>> {
    let is_hex = |word: &[u8], digits| word.strip_prefix(b"0x").is_some_and(|rest| rest.len() == digits);
    let mut opening = words::split(text);
    let first = opening.next()?;
    let has_id = matches!(*first.strip_suffix(b"*").unwrap_or(first), [.., b'.', a, b, b'-', c, d] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit));
    let is_wrapped = is_hex(first, 8) && opening.next().is_some_and(|checksum| is_hex(checksum, 4));
    if !has_id && !is_wrapped {
        return None;
    }
    let fields = words::ranges(text).skip(usize::from(has_id)).take(6);
    let numbers: Vec<_> = fields.filter(|word| text[word.start].is_ascii_digit()).collect();
    let checksum = numbers.iter().rposition(|word| text[word.clone()].starts_with(b"0x")).unwrap_or(1);
    let start = numbers.get(checksum + 1)?.start;
    Some(Timer { range: start..start + time_length(&text[start..], true)?, name: b"LSP lifetime", rises: false })
}
