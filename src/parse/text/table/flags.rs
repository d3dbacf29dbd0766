//! The codes that stand left of a row's name, under no heading: `*>i 192.0.2.0/24`.

use crate::parse::text::source::SourceLine;
use crate::text::class::{is_address, is_flag, is_month_or_day};
use crate::text::scan::word_spans;
use crate::text::{Span, has_digit};

/// The most room that flags take.
const MAX_WIDTH: usize = 8;

/// The screen column where the flags of `rows` end, if they have any. The first heading is at `first`.
pub fn limit(rows: &[&SourceLine], margin: usize, first: Span) -> Option<usize> {
    let heading = first.start as usize;
    let has_flags = |limit: usize| rows.iter().any(|row| !of(row.text, limit).is_empty());
    // Anything else left of the first heading makes it a column of names.
    let has_names = rows.iter().any(|row| {
        let mut words = word_spans(row.text).take_while(|word| word.end as usize <= heading);
        words.any(|word| word.end > of(row.text, heading).end)
    });
    if heading <= margin + MAX_WIDTH && has_flags(heading) && !has_names {
        return Some(heading);
    }
    // The heading may stand over them too, or have lost the indentation that left room for them.
    let name_start = |row: &&SourceLine| {
        let start = row.text.iter().take(margin + MAX_WIDTH).position(u8::is_ascii_digit)?;
        let (flags, name) = row.text.split_at(start);
        let is_apart = flags.ends_with(b" ") || is_address(&name[..first_word(name)]);
        (is_apart
            && start < first.end as usize
            && !of(row.text, start).is_empty()
            && flags.iter().any(|byte| b"*>".contains(byte)))
        .then_some(start)
    };
    let starts: Vec<usize> = rows.iter().filter_map(name_start).collect();
    starts.iter().copied().min().filter(|_| starts.len() * 3 > rows.len())
}

/// The flags of a row, which lie before `limit`.
#[inline]
pub fn of(text: &[u8], limit: usize) -> Span {
    let (mut flags, room) = (Span::default(), &text[..limit.min(text.len())]);
    let mut at = 0;
    while let Some(spaces) = room[at..].iter().position(|&byte| byte != b' ') {
        at += spaces;
        let within = first_word(&room[at..]);
        let is_whole = text.get(at + within).is_none_or(|&next| next == b' ');
        let length = if is_whole { within } else { tight_length(&text[at..at + first_word(&text[at..])], within) };
        if length == 0 || !is_code(&text[at..at + length]) {
            break;
        }
        flags = Span { start: if flags.is_empty() { at as u32 } else { flags.start }, end: (at + length) as u32 };
        if !is_whole {
            break;
        }
        at += length;
    }
    flags
}

fn first_word(text: &[u8]) -> usize {
    text.iter().position(|&byte| byte == b' ').unwrap_or(text.len())
}

fn is_code(word: &[u8]) -> bool {
    if word.iter().all(|byte| b"*>i".contains(byte)) {
        return true;
    }
    // `*Dec` opens a time and `*,` a multicast route.
    let is_other = word.ends_with(b",") || is_month_or_day(&word[1..]);
    word.is_ascii() && !has_digit(word) && !is_other && (is_flag(word) || word.iter().any(|byte| b"*>".contains(byte)))
}

/// How much of a `word` that has `room` for flags is flags, as `*>i` is of `*>i192.0.2.0/24`.
fn tight_length(word: &[u8], room: usize) -> usize {
    let is_prefix = |name: &[u8]| name.starts_with(b"[") || is_address(name);
    // `e` and `a` are codes, and also digits of an IPv6 address.
    let is_whole = word[0].is_ascii_hexdigit() && is_address(word) && word.iter().take(5).any(|&byte| byte == b':');
    let is_marked = word[..room].iter().all(|byte| b"*>+".contains(byte));
    let first_digit = word[..room].iter().position(u8::is_ascii_digit);
    match first_digit {
        _ if is_whole => 0,
        Some(start) if is_prefix(&word[start..]) => start,
        None if is_marked || is_prefix(&word[room..]) => room,
        _ => 0,
    }
}
