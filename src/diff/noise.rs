//! Whether a difference in one value is noise. It is only on evidence from both the label and the values.

use std::ops::Range;

use bstr::ByteSlice;

use super::moment;
use super::side::{Piece, Side};
use super::vocabulary::Signs;
use crate::input::prompt;
use crate::model::{Kind, ValueKind};
use crate::spec::common::fields::FREE_TEXT;
use crate::text::class::{self, Class};
use crate::text::duration::Duration;
use crate::text::{has_digit, scan, shape};

/// A device works out the date of an event from its age, so the date can be off by this many seconds.
const MAX_DATE_JITTER: f64 = 2.0;
/// A rate that changes by this factor did not wobble: 900 Mb/s to 1 kb/s.
const MAX_RATE_FACTOR: f64 = 100.0;
/// The same for a delay, and for a number of which only a spec says that it is volatile.
const MAX_DELAY_FACTOR: f64 = 10.0;
/// The share of full scale by which a load may move: 5% to 20%, but not to 99%.
const MAX_LOAD_STEP: f64 = 0.25;
/// The share of itself by which a reading may move: 230 V to 228 V, but not to 110 V.
const MAX_READING_STEP: f64 = 0.1;
/// Light levels are logarithms near zero, so they may move by this many dB instead.
const MAX_DECIBEL_STEP: f64 = 1.0;
/// Timers are set to a few seconds or to multiples of five. A longer, uneven one was caught counting.
const MAX_UNEVEN_SETTING: f64 = 21.0;
/// How many neighbouring rows, or members, are read for evidence.
const MAX_NEIGHBOURS: usize = 16;
/// So many words before a time are read for its label.
const MAX_LEADING_WORDS: usize = 3;

/// How a value behaves when all is well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Steady,
    Clock,
    Age,
    Countdown,
    /// A setting, or its countdown.
    Timer,
    /// A time whose label says nothing.
    Time,
    Total,
    Rate,
    LinkLoad,
    ProcessorLoad,
    Reading,
    Delay,
    Declared,
    /// What an export says of itself.
    ExportMark,
    /// A secret that is encrypted afresh each time it is shown.
    Cipher,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Noise,
    Change,
    /// An age or a total went back, so something restarted.
    Reset,
    /// A rate or a reading fell to zero or near it.
    Stopped,
}

/// The nature of `piece`, which is on line `at` and is one of `pieces`.
pub fn nature(side: &Side, at: usize, piece: &Piece, pieces: &[Piece]) -> Nature {
    let line = side.line(at);
    let is_free_text = piece.kind == Some(ValueKind::FreeText) || FREE_TEXT.contains(piece.label);
    if piece.kind.is_none() || is_free_text {
        return Nature::Steady;
    }
    let signs = side.signs(at, piece.label);
    if signs.has(Signs::EXPORT_MARK) {
        return Nature::ExportMark;
    }
    if side.is_config(at) {
        return Nature::Steady;
    }
    if line.kind == Kind::Exact || line.shape == shape::EVENT && line.kind == Kind::Text || !has_digit(piece.text) {
        return Nature::Steady;
    }
    let is_time = piece.kind == Some(ValueKind::Time);
    if !is_time && !is_measure(piece.text) && !signs.has(Signs::CLOCK | Signs::AGE | Signs::DECLARED) {
        return Nature::Steady;
    }
    let is_time = is_time || is_duration(piece.text);
    let heading = || heading_signs(side, at, piece, pieces);
    // `Sent`, `Total` or no label at all: the row's name or the heading says what the value is.
    let is_silent = !signs.has(Signs::OTHER_WORD);
    match of_signs(signs, is_time) {
        nature if signs.has(Signs::SETTING) => nature,
        Nature::Steady if piece.text.ends_with(b" ago") => Nature::Age,
        Nature::Steady if is_time => {
            let outer = if is_silent { heading() } else { words_before(side, at, piece, MAX_LEADING_WORDS) };
            match of_signs(outer, true) {
                nature @ (Nature::Age | Nature::Countdown | Nature::Clock) => nature,
                _ if outer.has(Signs::SETTING) && !piece.label.is_empty() => Nature::Steady,
                _ => Nature::Time,
            }
        }
        Nature::Steady if is_silent => match of_signs(heading(), false) {
            Nature::Age | Nature::Clock | Nature::Countdown if side.member(at).is_none() => Nature::Steady,
            Nature::Timer | Nature::Delay | Nature::Declared => Nature::Steady,
            inherited => inherited,
        },
        Nature::Total if words_before(side, at, piece, 1).has(Signs::NOT_TRAFFIC | Signs::SETTING) => Nature::Steady,
        Nature::Total | Nature::Rate | Nature::Declared if heading().has(Signs::NOT_TRAFFIC) => Nature::Steady,
        Nature::Rate | Nature::Reading | Nature::Timer if heading().has(Signs::SETTING) => Nature::Steady,
        nature => nature,
    }
}

/// The signs of up to `count` words that lead to a value in a sentence, as in `is up for 1d02h` and `using 224 bytes`.
fn words_before(side: &Side, at: usize, piece: &Piece, count: usize) -> Signs {
    let before = side.text(at).get(..piece.range.start).and_then(|before| before.strip_suffix(b" "));
    let before = before.unwrap_or_default();
    let words = before.rsplit_str(" ").take(count);
    let is_word = |word: &&[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_alphabetic);
    let length: usize = words.take_while(is_word).map(|word| word.len() + 1).sum();
    side.signs(at, &before[before.len() - length.saturating_sub(1)..])
}

fn of_signs(signs: Signs, is_time: bool) -> Nature {
    let is_traffic = !signs.has(Signs::NOT_TRAFFIC);
    // `TTL expired drops: 5` and `Packets since clear: 5` are counts.
    let may_be_time = is_time || signs.has(Signs::TIME) || is_traffic && !signs.has(Signs::TOTAL);
    match () {
        () if signs.has(Signs::REMAINDER) && (is_time || signs.has(Signs::TIME)) => Nature::Countdown,
        () if signs.has(Signs::SETTING) => Nature::Steady,
        () if may_be_time && signs.has(Signs::COUNTDOWN) => Nature::Countdown,
        () if may_be_time && signs.has(Signs::AGE) => Nature::Age,
        () if signs.has(Signs::CLOCK) => Nature::Clock,
        () if may_be_time && signs.has(Signs::TIMER) && signs.has(Signs::DECLARED) => Nature::Countdown,
        () if may_be_time && signs.has(Signs::TIMER) => Nature::Timer,
        () if signs.has(Signs::RATE) && is_traffic => Nature::Rate,
        () if signs.has(Signs::PROCESSOR_LOAD) => Nature::ProcessorLoad,
        () if signs.has(Signs::LINK_LOAD) => Nature::LinkLoad,
        () if signs.has(Signs::READING) => Nature::Reading,
        () if signs.has(Signs::DELAY) => Nature::Delay,
        () if signs.has(Signs::TOTAL) && !signs.has(Signs::OTHER_WORD) => Nature::Total,
        () if signs.has(Signs::DECLARED) && is_traffic => Nature::Declared,
        () => Nature::Steady,
    }
}

/// The signs of what a value is under: its row's name, its line's first label, or else the heading or key above.
fn heading_signs(side: &Side, at: usize, piece: &Piece, pieces: &[Piece]) -> Signs {
    let is_words = |text: &[u8]| !scan::words(text).any(|word| !Class::of(word).is_prose() && has_digit(word));
    let first = pieces.iter().find(|first| first.kind.is_some() && !first.text.is_empty());
    let own = match side.line(at).kind {
        Kind::Row => first.map(|first| first.text),
        Kind::Text => first.map(|first| &side.text(at)[..first.range.start]).filter(|label| *label != piece.label),
        _ => None,
    };
    let own = own.filter(|own| is_words(own)).map_or(Signs::default(), |own| side.signs(at, own));
    let above = side.document.ancestors(at).find_map(|above| match side.line(above).kind {
        Kind::Member(_) => {
            Some(side.key(above)).filter(|key| !matches!(*key, b"" | b"attributes") && *key != piece.label)
        }
        Kind::Header => None,
        // Of a line of column names, only a title such as `RX errors:` is a heading.
        _ => Some(match side.text(above).split_once_str(":") {
            Some((title, _)) => title,
            None if scan::has_gap(side.text(above)) => b"",
            None => side.text(above),
        }),
    });
    let is_in_record = side.member(at).is_some() && side.document.parent(at).is_some_and(|it| side.key(it).is_empty());
    let above = above.filter(|above| is_words(above)).map_or(Signs::default(), |above| side.signs(at, above));
    match own == Signs::default() {
        // A list's key, such as `routes`, says what its items are, and not what they count.
        true if is_in_record && !above.has(Signs::SETTING) && side.signs(at, piece.label).has(Signs::TOTAL) => own,
        true => above,
        false if !own.has(Signs::OTHER_WORD | Signs::TOTAL) => own | above,
        false if above.has(Signs::NOT_TRAFFIC) => own | Signs::NOT_TRAFFIC,
        false => own,
    }
}

/// Whether a value opens with a number, and is no address.
fn is_measure(text: &[u8]) -> bool {
    matches!(text, [b'0'..=b'9', ..] | [b'-' | b'+' | b'[' | b'P', b'0'..=b'9' | b'T', ..]) && !class::is_address(text)
}

fn is_duration(text: &[u8]) -> bool {
    Duration::parse(text).is_some_and(|time| !time.is_bare && time.length == text.len())
}

/// The part of a line that changes by itself though it is no field, and its nature: a clock above a command's output,
/// the date in a comment, or a cipher.
pub fn volatile_part(side: &Side, at: usize) -> Option<(Range<usize>, Nature)> {
    let text = Some(side.text(at)).filter(|text| !text.is_empty())?;
    if prompt::is_timestamp(text) || !side.is_config(at) && is_only_a_date(text) {
        return Some((0..text.len(), Nature::Clock));
    }
    if side.is_in_encrypted_key(at) {
        return Some((0..text.len(), Nature::Cipher));
    }
    let of_export = || side.is_config(at).then(|| within_statement(side, at)).flatten();
    cipher(side, at).map(|range| (range, Nature::Cipher)).or_else(of_export)
}

/// What follows the mark in `set password ENC ...`.
fn cipher(side: &Side, at: usize) -> Option<Range<usize>> {
    let text = side.text(at);
    let rest = text.strip_prefix(b"set ")?;
    let (setting, rest) = rest.split_once_str(" ")?;
    let (mark, secret) = rest.split_once_str(" ")?;
    let is_marked = mark.iter().all(u8::is_ascii_uppercase) && side.signs(at, mark).has(Signs::FRESH_CIPHER);
    (is_marked && !FREE_TEXT.contains(setting)).then_some(text.len() - secret.len()..text.len())
}

/// What `show clock` prints: `*10:15:02.123 UTC Mon Mar 9 2026`.
fn is_only_a_date(text: &[u8]) -> bool {
    const MAX_DATE_BYTES: usize = 48;
    let is_part = |word: &[u8]| {
        let is_zone = word.len() <= 4 && word.iter().all(u8::is_ascii_uppercase);
        is_zone || class::is_month_or_day(word) || word.iter().all(|byte| b"0123456789*.:+-/,TZ".contains(byte))
    };
    text.len() <= MAX_DATE_BYTES && text.contains(&b':') && scan::words(text).all(is_part) && moment::has_date(text)
}

/// What each export of a configuration writes anew.
fn within_statement(side: &Side, at: usize) -> Option<(Range<usize>, Nature)> {
    let text = side.text(at);
    let label = text.split(|byte| b":=".contains(byte) || byte.is_ascii_digit()).next().unwrap_or_default();
    let is_short = label.len() < text.len() && !label.contains(&b'"') && scan::words(label).count() <= 2;
    if is_short && side.signs(at, label).has(Signs::EXPORT_MARK) {
        return Some((label.len()..text.len(), Nature::ExportMark));
    }
    if matches!(text, [b'!' | b'#', ..] | [b':', b' ', ..] | [b'/', b'*', ..] | [b'<', b'!', ..]) {
        let is_time = |span: &Range<usize>| {
            let word = text[span.clone()].trim_with(|mark| "*,()[]".contains(mark));
            let is_date = word.contains(&b'/') && moment::has_date(word);
            !word.is_empty() && (is_date || class::is_month_or_day(word) || Class::of(word) == Class::Time)
        };
        let spans: Vec<_> = scan::word_spans(text).map(|span| span.range()).collect();
        let (first, last) = (spans.iter().position(is_time)?, spans.iter().rposition(is_time)?);
        let is_short_number = |span: &&Range<usize>| span.len() <= 4 && has_digit(&text[(*span).clone()]);
        let last = last + spans[last + 1..].iter().take(2).take_while(is_short_number).count();
        let range = spans[first].start..spans[last].end;
        let date = &text[range.clone()];
        return (date.contains(&b':') && moment::has_date(date)).then_some((range, Nature::Clock));
    }
    // nftables counts within its rules: `counter packets 99 bytes 7318`.
    if let Some(start) = text.find("counter packets ").filter(|&start| !text[..start].contains(&b'"')) {
        let last = scan::word_spans(&text[start..]).nth(4)?;
        return Some((start..start + last.end as usize, Nature::Total));
    }
    // iptables-save counts a chain's packets and bytes: `:INPUT ACCEPT [12:3456]`.
    let counts = text.rfind_byte(b'[').filter(|_| matches!(text, [b':', .., b']']))?;
    Some((counts..text.len(), Nature::Total))
}

/// Judges a value of line `at` of the `old` side, which went from `was` to `is`.
pub fn judge(nature: Nature, old: &Side, at: usize, was: &Piece, is: &[u8]) -> Verdict {
    let noise_if = |is_noise: bool| if is_noise { Verdict::Noise } else { Verdict::Change };
    match nature {
        Nature::Steady => Verdict::Change,
        Nature::ExportMark | Nature::Cipher => Verdict::Noise,
        Nature::Clock => match moment::seconds_between(was.text, is) {
            Some(step) => noise_if(step >= -MAX_DATE_JITTER),
            // A time of day alone starts again at midnight.
            None => noise_if(was.text.contains(&b':') && is.contains(&b':') || old.text(at) == was.text),
        },
        Nature::Age | Nature::Countdown | Nature::Timer | Nature::Time => judge_time(nature, old, at, was, is),
        _ => match (figures(was.text), figures(is)) {
            ((before, old_words), (after, new_words)) if before.len() == after.len() && old_words == new_words => {
                judge_figures(nature, was, &before, &after)
            }
            _ => noise_if(nature == Nature::Declared && is.starts_with(b"0x")),
        },
    }
}

fn judge_time(nature: Nature, old: &Side, at: usize, was: &Piece, is: &[u8]) -> Verdict {
    let is_count_of_ticks = was.label.to_ascii_lowercase().contains_str("msec");
    if let Some(step) = moment::seconds_between(was.text, is).filter(|_| !is_count_of_ticks) {
        let is_refreshed = nature == Nature::Countdown && step > 0.0;
        return if step != 0.0 && step.abs() <= MAX_DATE_JITTER || is_refreshed {
            Verdict::Noise
        } else {
            Verdict::Change
        };
    }
    let (Some((before, old_rest)), Some((after, new_rest))) = (time(was.text), time(is)) else {
        return Verdict::Change;
    };
    // The second time of `00:10:02/00:02:51` counts down, but that of `35/40` is a setting.
    let is_second_time = |rest: &[u8]| rest.strip_prefix(b"/").is_some_and(is_duration);
    if !scan::words(old_rest).eq(scan::words(new_rest)) && !(is_second_time(old_rest) && is_second_time(new_rest)) {
        return Verdict::Change;
    }
    // `Idle 98 percent` is no time.
    if before.is_bare && old_rest.trim_ascii().first().is_some_and(|next| next.is_ascii_alphabetic() || *next == b'%') {
        return Verdict::Change;
    }
    let is_evident = match nature {
        Nature::Countdown => return Verdict::Noise,
        Nature::Timer => {
            let is_in_table = old.line(at).kind == Kind::Row || old.line(at).aligned;
            let is_clock = was.text.contains(&b':');
            let is_counting = |time| is_in_mid_count(time, is_count_of_ticks);
            let is_evident = is_counting(before)
                || old_rest.starts_with(b"/")
                || is_in_table && (is_clock || has_counting_neighbour(old, at, was.range.start))
                || (is_in_table || is_clock) && is_counting(after);
            return if is_evident { Verdict::Noise } else { Verdict::Change };
        }
        Nature::Time => {
            let has_parts = |text: &[u8]| figures(text).0.len() > 1 && !text.contains(&b'.');
            let is_round =
                |time: Duration| time.seconds % 300.0 == 0.0 || time.seconds < 300.0 && time.seconds % 5.0 == 0.0;
            let is_coarse = before.precision > 1.0 && after.precision > 1.0;
            let is_running = was.label.is_empty() || is_coarse || !is_round(before);
            !before.is_bare && (has_parts(was.text) || has_parts(is)) && is_running && !follows_date(old, at, was)
        }
        _ => true,
    };
    match (is_evident, after.is_less_than(before)) {
        (false, _) => Verdict::Change,
        (true, false) => Verdict::Noise,
        (true, true) if is_refreshed_by_use(old, at, was) => Verdict::Noise,
        (true, true) => Verdict::Reset,
    }
}

/// The duration that `text` opens with, and the rest.
fn time(text: &[u8]) -> Option<(Duration, &[u8])> {
    let ticks = || {
        let seconds = str::from_utf8(text).ok()?.parse().ok()?;
        Some(Duration { length: text.len(), is_bare: true, seconds, precision: 0.0 })
    };
    Duration::parse(text).or_else(ticks).map(|time| (time, &text[time.length..]))
}

/// `17:53:14.755` after a date, or in BIRD's `[bgp1 17:53:14.755]`, says when something happened.
fn follows_date(side: &Side, at: usize, piece: &Piece) -> bool {
    let before = side.text(at).get(..piece.range.start).unwrap_or_default();
    piece.text.contains(&b':') && piece.text.contains(&b'.') || moment::has_date(&[before, piece.text].concat())
}

fn is_in_mid_count(time: Duration, is_in_milliseconds: bool) -> bool {
    if is_in_milliseconds {
        return time.seconds % 50.0 != 0.0;
    }
    let is_whole = time.seconds.fract() == 0.0;
    let is_binary = is_whole && [0, 1].iter().any(|more| (time.seconds as u64 + more).is_power_of_two());
    (time.seconds * 10.0).fract() != 0.0 || time.seconds > MAX_UNEVEN_SETTING && time.seconds % 5.0 != 0.0 && !is_binary
}

fn has_counting_neighbour(side: &Side, at: usize, column: usize) -> bool {
    let Some(header) = side.document.header(at).filter(|_| side.line(at).kind == Kind::Row) else { return false };
    let rows = side.document.children(header).take(MAX_NEIGHBOURS).filter(|&row| side.line(row).kind == Kind::Row);
    let mut times = rows.filter_map(|row| Duration::parse(side.document.cell(side.line(row), column)));
    times.any(|time| is_in_mid_count(time, false))
}

/// ARP and MAC entries start their age again whenever they are used, and RIP's routes twice a minute.
fn is_refreshed_by_use(side: &Side, at: usize, piece: &Piece) -> bool {
    let lines = match side.document.parent(at).filter(|_| side.member(at).is_some()) {
        Some(parent) => parent..side.document.end(parent),
        None => at..at + 1,
    };
    let has_address = |at| scan::words(&side.document.words(side.line(at))).any(is_hardware_address);
    side.text(at).contains_str("[120/")
        || side.signs(at, piece.label).has(Signs::CACHE_AGE) && lines.take(MAX_NEIGHBOURS).any(has_address)
}

pub fn is_hardware_address(word: &[u8]) -> bool {
    let digits = word.iter().filter(|byte| byte.is_ascii_hexdigit()).count();
    digits == 12 && word.len() <= 17 && class::is_address(word) && word.find_iter(".").count() != 3
}

fn judge_figures(nature: Nature, was: &Piece, before: &[f64], after: &[f64]) -> Verdict {
    // `3/255` gives its own scale.
    let has_scale = was.text.contains(&b'/') && !was.text.contains(&b'%');
    let scale = before.get(1).copied().filter(|_| has_scale).unwrap_or(100.0);
    let is_decibels = || [was.label, was.text].iter().any(|text| text.to_ascii_lowercase().contains_str("db"));
    for (&old, &new) in before.iter().zip(after).filter(|(old, new)| old != new) {
        let (least, most, step) = (old.abs().min(new.abs()), old.abs().max(new.abs()), (new - old).abs());
        let is_noise = match nature {
            Nature::Total => new > old,
            Nature::Rate => most < least * MAX_RATE_FACTOR,
            Nature::LinkLoad => least > 0.0 && step <= scale * MAX_LOAD_STEP,
            Nature::ProcessorLoad => step <= scale * MAX_LOAD_STEP,
            Nature::Reading if old < 0.0 && old.fract() != 0.0 || is_decibels() => step <= MAX_DECIBEL_STEP,
            Nature::Reading => step <= most * MAX_READING_STEP,
            Nature::Delay => most < least.max(1.0) * MAX_DELAY_FACTOR,
            _ => most < least * MAX_DELAY_FACTOR,
        };
        match nature {
            _ if is_noise => {}
            Nature::Total => return Verdict::Reset,
            Nature::Rate | Nature::LinkLoad | Nature::Reading if new < old && (new <= old / 2.0 || old < 0.0) => {
                return Verdict::Stopped;
            }
            _ => return Verdict::Change,
        }
    }
    if before.is_empty() { Verdict::Change } else { Verdict::Noise }
}

/// The numbers in a value, scaled by any prefix such as the `M` of `Mbps`, and the other letters and marks.
pub fn figures(text: &[u8]) -> (Vec<f64>, Vec<u8>) {
    let (mut numbers, mut others, mut at) = (Vec::new(), Vec::new(), 0);
    while at < text.len() {
        let is_negative = text[at] == b'-' && at == 0;
        let start = at + usize::from(is_negative);
        let (mut digits, mut end) = (String::new(), start);
        while let [byte @ b'0'..=b'9', ..] | [byte @ (b'.' | b','), b'0'..=b'9', ..] = text[end..] {
            digits.extend((byte != b',').then_some(char::from(byte)));
            end += 1;
        }
        let Ok(number) = digits.parse::<f64>() else {
            let end = end.max(at + 1);
            others.extend(text[at..end].iter().filter(|byte| **byte != b' '));
            at = end;
            continue;
        };
        let unit = text[end..].trim_ascii_start();
        let (power, length) = match unit {
            [prefix, b'i', b'B', ..] => (b"KMGT".iter().position(|known| known == prefix), 2),
            [prefix] | [prefix, b'b' | b'B' | b'p', ..] => {
                (b"KMGT".iter().position(|known| *known == prefix.to_ascii_uppercase()), 1)
            }
            _ => (None, 0),
        };
        let base: f64 = if length == 2 { 1024.0 } else { 1000.0 };
        let scale = power.map_or(1.0, |power| base.powi(power as i32 + 1));
        numbers.push(if is_negative { -number } else { number } * scale);
        at = if power.is_some() { text.len() - unit.len() + length } else { end };
    }
    (numbers, others)
}
