//! How a value behaves when all is well, to judge from its label and its place.

use std::ops::Range;

use bstr::ByteSlice;

use super::moment;
use super::side::{Piece, Side};
use super::vocabulary::{Signs, phrase};
use crate::input::prompt;
use crate::model::{Kind, ValueKind};
use crate::spec::common::fields::FREE_TEXT;
use crate::text::class::{self, Class};
use crate::text::duration::Duration;
use crate::text::{has_digit, scan, shape};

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

/// The nature of `piece`, which is on line `at` and is one of `pieces`.
pub fn of(side: &Side, at: usize, piece: &Piece, pieces: &[Piece]) -> Nature {
    let line = side.line(at);
    let signs = side.signs(at, piece.label);
    if matches!(piece.kind, None | Some(ValueKind::FreeText)) || signs.has(Signs::FREE_TEXT) {
        return Nature::Steady;
    }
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
    let is_time =
        is_time || is_duration(piece.text) || signs.has(Signs::AGE | Signs::COUNTDOWN) && moment::has_date(piece.text);
    let heading = || heading_signs(side, at, piece, pieces);
    // `Sent`, `Total` or no label at all: the row's name or the heading says what the value is.
    let is_silent = !signs.has(Signs::OTHER_WORD);
    // The unit tells in `Input: 31012 packets`, `Last 300 seconds input: 58 packets/sec` and `41 degrees C`.
    let unit =
        scan::words(piece.text).nth(1).filter(|_| !is_time).map_or(Signs::default(), |unit| side.signs(at, unit));
    let has_direction = is_silent && signs.has(Signs::QUALIFIER | Signs::TOTAL) && !signs.has(Signs::RATE_UNIT);
    let has_direction = has_direction || is_silent && signs.has(Signs::RATE_UNIT) && is_compound(piece.label);
    let signs =
        signs | unit.only(if is_silent { Signs::TOTAL | Signs::READING | Signs::RATE_UNIT } else { Signs::READING });
    let follows_traffic = || {
        let earlier = pieces.iter().take_while(|other| other.range.start < piece.range.start);
        earlier
            .filter(|_| line.kind == Kind::Text)
            .any(|other| side.signs(at, other.label).has(Signs::RATE | Signs::TOTAL))
    };
    if is_silent && signs.has(Signs::RATE_UNIT) {
        let is_rate = has_direction || follows_traffic() || heading().has(Signs::RATE);
        let is_vetoed = heading().has(Signs::NOT_TRAFFIC | Signs::SETTING);
        return if is_rate && !is_vetoed { Nature::Rate } else { Nature::Steady };
    }
    // `1.2 Mbps (0.1% with framing overhead)`
    if piece.text.ends_with(b"%") && side.text(at).contains_str(" rate ") && follows_traffic() {
        return Nature::ProcessorLoad;
    }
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

/// Whether a label has more than its unit: `rx_bps` or `Input pps`, but not `bps` or `packets/sec`.
fn is_compound(label: &[u8]) -> bool {
    let words = phrase(label);
    scan::words(&words).count() > 1 + usize::from(label.contains(&b'/'))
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
    // `Idle drops: 5`, `Packets since clear: 5` and `State change count: 5` are counts.
    let names_time = is_time || signs.has(Signs::TIME) && !signs.has(Signs::COUNT);
    let may_be_time = names_time || is_traffic && !signs.has(Signs::TOTAL | Signs::COUNT);
    match () {
        () if names_time && signs.has(Signs::REMAINDER) => Nature::Countdown,
        () if signs.has(Signs::SETTING) => Nature::Steady,
        () if may_be_time && signs.has(Signs::COUNTDOWN) => Nature::Countdown,
        () if names_time && signs.has(Signs::AGE) => Nature::Age,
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
    matches!(text, [b'0'..=b'9', ..] | [b'-' | b'+' | b'[' | b'P', b'0'..=b'9' | b'T', ..])
        && !class::is_address(text)
        && !text.starts_with(b"0x")
}

pub fn is_duration(text: &[u8]) -> bool {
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
    // What iptables-save prints is not known as configuration.
    let may_be_export = text.starts_with(b"# ") || text.starts_with(b":") || side.is_config(at);
    let of_export = || may_be_export.then(|| within_statement(side, at)).flatten();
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
