//! Whether a difference in one value is noise. It is only if the two values behave as their nature says.

use bstr::ByteSlice;

use super::moment;
use super::nature::{Nature, is_duration};
use super::side::{Piece, Side};
use super::vocabulary::Signs;
use crate::model::{Kind, ValueKind};
use crate::text::duration::Duration;
use crate::text::{class, has_digit, scan, shape};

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
/// `Mar 9 2026` is the longest date that can stand before a time of day.
const MAX_DATE_WORDS: usize = 3;
const DAY: f64 = 86_400.0;
/// How many neighbouring rows, or members, are read for evidence.
const MAX_NEIGHBOURS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Noise,
    Change,
    /// An age or a total went back, so something restarted.
    Reset,
    /// A rate or a reading fell to zero or near it.
    Stopped,
}

/// Judges a value that holds times among other words: `Mar 27 02:45:53 for 1d16h`, or an up time and a countdown
/// as in `00:19:29/00:02:48`. Only those times may differ.
fn judge_inner_times(old: &Side, at: usize, was: &Piece, is: &[u8]) -> Verdict {
    let is_exempt = was.kind == Some(ValueKind::FreeText) || old.is_config(at);
    let is_event = old.line(at).kind != Kind::Row && old.member(at).is_none() && old.line(at).shape == shape::EVENT;
    if is_exempt || is_event || old.signs(at, was.label).has(Signs::SETTING | Signs::FREE_TEXT) {
        return Verdict::Change;
    }
    let [before, after] = [was.text, is].map(|text| text.split(|byte| b" /,()".contains(byte)).collect::<Vec<_>>());
    let mut verdict = Verdict::Change;
    for index in (0..before.len()).filter(|&index| before.len() == after.len() && before[index] != after[index]) {
        let (text, previous) = (before[index], before[..index].last().copied().unwrap_or_default());
        let has_date = text.contains(&b':') && previous != b"for" && follows_date(old, at, was);
        if before.len() == 1 || !is_duration(text) || !is_duration(after[index]) || has_date {
            return Verdict::Change;
        }
        let nature = if is_duration(previous) && has_parts(previous) && text.contains(&b':') {
            Nature::Countdown
        } else {
            Nature::Time
        };
        match judge_time(nature, old, at, &Piece { text, range: 0..0, ..was.clone() }, after[index]) {
            Verdict::Noise => verdict = Verdict::Noise,
            other => return other,
        }
    }
    verdict
}

/// Judges a value of line `at` of the `old` side, which went from `was` to `is`.
pub fn judge(nature: Nature, old: &Side, at: usize, was: &Piece, is: &[u8]) -> Verdict {
    match judge_whole(nature, old, at, was, is) {
        Verdict::Change if was.kind.is_some() && has_digit(is) => judge_inner_times(old, at, was, is),
        verdict => verdict,
    }
}

fn judge_whole(nature: Nature, old: &Side, at: usize, was: &Piece, is: &[u8]) -> Verdict {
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
    let is_count_of_ticks = was.label.windows(4).any(|four| four.eq_ignore_ascii_case(b"msec"));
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
    if !(scan::words(old_rest).eq(scan::words(new_rest)) || is_second_time(old_rest) && is_second_time(new_rest)) {
        return Verdict::Change;
    }
    // `Idle 98 percent` is no time, and `10/28/21` no age.
    if before.is_bare && nature == Nature::Age && !matches!(old_rest, b"" | b" ago") {
        return Verdict::Change;
    }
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
                || (is_in_table || is_clock) && is_counting(after)
                || before.precision >= 3600.0 && has_parts(was.text) && !after.is_less_than(before);
            return if is_evident { Verdict::Noise } else { Verdict::Change };
        }
        Nature::Time => {
            let is_round =
                |time: Duration| time.seconds % 300.0 == 0.0 || time.seconds < 300.0 && time.seconds % 5.0 == 0.0;
            let is_whole_days = |time: Duration| time.precision < DAY && time.seconds % DAY == 0.0;
            let is_coarse = after.precision > 1.0 && !(is_whole_days(before) && is_whole_days(after));
            let is_running = was.label.is_empty() || is_coarse || !is_round(before);
            !before.is_bare
                && (has_parts(was.text) || has_parts(is))
                && is_running
                && !(was.text.contains(&b':') && follows_date(old, at, was))
        }
        // `session_time: 10m` may be a limit.
        _ if old.signs(at, was.label).has(Signs::TIMER) => {
            has_parts(was.text) || is_in_mid_count(before, is_count_of_ticks)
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

/// Whether a time has two units or more, as ages do and settings seldom do: `3w0d`, `00:04:31`. Communities and
/// route distinguishers, such as `100:10` and `64496:10:20`, only look like times.
fn has_parts(time: &[u8]) -> bool {
    let is_clock = || time.find_iter(":").count() > 1 && !time.iter().take(4).all(u8::is_ascii_digit);
    let has_units = || time.windows(2).any(|two| matches!(two, [b'a'..=b'z' | b'A'..=b'Z' | b' ', b'0'..=b'9']));
    is_clock() || has_units()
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
    let before = match side.line(at).kind {
        Kind::Row => piece.range.start.checked_sub(1).map(|column| side.document.cell(side.line(at), column)),
        _ => side.text(at).get(..piece.range.start),
    };
    let mut words: Vec<&[u8]> = scan::words(before.unwrap_or_default()).collect();
    words.drain(..words.len().saturating_sub(MAX_DATE_WORDS));
    words.push(piece.text);
    is_duration(piece.text) && piece.text.contains(&b'.') || moment::has_date(&bstr::join(" ", words))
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
            // `Rx -3.1` is a level of light, and `1.5 MiB` a total.
            Nature::Total if old < 0.0 || old.fract() != 0.0 && old < 1000.0 => return Verdict::Change,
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
