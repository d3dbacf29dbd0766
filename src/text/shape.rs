//! What the lines that play one part in a run of records have in common.

use super::class::{Class, is_address, is_flag, is_month_or_day};
use super::{has_digit, hash, mix, scan};

/// Lines that list an address after some flags, as routes and neighbours do.
pub const ADDRESS: u32 = 1;
/// Lines that open with a time, as log messages do.
pub const EVENT: u32 = 2;
/// `Gi0/1 is up`, whatever the name and the state.
pub const SUBJECT: u32 = 3;
/// ` 4  RS name="ether5"`: a number, and then flags, settings or a rule.
pub const NUMBERED: u32 = 4;

/// How many of a line's first words can hold its label.
const MAX_LABEL_WORDS: usize = 10;

/// A hash of the words that say what kind of line this is, apart from any values: its label, or else
/// its first words. `line` has no indentation.
#[inline]
pub fn shape(line: &[u8]) -> u32 {
    let mut words = scan::words(line);
    let [first, second, third, fourth] = std::array::from_fn(|_| words.next().unwrap_or(b" "));
    if leads_with_address([first, second, third]) || first == b"default" && matches!(second, b"via" | b"dev") {
        return ADDRESS;
    }
    if leads_with_time([first, second, third]) {
        return EVENT;
    }
    let is_state = |word: &[u8]| [&b"up"[..], b"down", b"admin"].iter().any(|state| starts_in_any_case(word, state));
    let is_named = |word: &[u8]| has_digit(word) && Class::of(word) != Class::Plain;
    if second == b"is" && (is_named(first) || is_state(third)) || third == b"is" && is_named(second) && is_state(fourth)
    {
        return SUBJECT;
    }
    let is_count = first.iter().all(u8::is_ascii_digit);
    if is_count
        && (matches!(second, b";;;" | b"permit" | b"deny" | b"remark")
            || second.contains(&b'=')
            || is_flag(second) && third.contains(&b'='))
    {
        return NUMBERED;
    }
    let masked = |sum: u64, word: &[u8]| mix(sum, if is_named(word) { 1 } else { hash(word) });
    let sum = match label(line) {
        Some(label) => scan::words(label).fold(0, masked),
        // `5 minute input rate` and `5 minute output rate` are two kinds of line.
        None if is_count => [first, second, third].into_iter().fold(0, masked),
        None if second == b" " && !is_named(first) => hash(first),
        None => [first, second].into_iter().fold(0, masked),
    };
    ((sum >> 32) as u32).max(NUMBERED + 1)
}

/// The same for log messages that differ only in their words with digits.
#[inline]
pub fn of_message(line: &[u8]) -> u32 {
    // The tag says it at once, where there is one: `%LINK-3-UPDOWN`.
    let tag = scan::first(line, scan::one_of(b"%")).and_then(|start| scan::words(&line[start..]).next());
    let plain_words = || {
        scan::words(line)
            .filter(|word| !has_digit(word))
            .take(MAX_LABEL_WORDS)
            .fold(0, |sum, word| mix(sum, hash(word)))
    };
    (tag.map_or_else(plain_words, hash) >> 32) as u32
}

/// The words before the colon or equals sign of the line's first phrase.
#[inline]
fn label(line: &[u8]) -> Option<&[u8]> {
    let end = scan::first(line, scan::one_of(b":=,"))?;
    let label = line[..end].trim_ascii_end();
    let is_in_a_value = line[end] == b':'
        && label.last().is_some_and(u8::is_ascii_digit)
        && line.get(end + 1).is_some_and(|next| next.is_ascii_hexdigit() || *next == b':');
    let is_short = label.len() < 64 || scan::words(label).count() <= MAX_LABEL_WORDS;
    (line[end] != b',' && !is_in_a_value && is_short && !scan::has_gap(label)).then_some(label)
}

#[inline]
fn leads_with_address([first, second, third]: [&[u8]; 3]) -> bool {
    // `*>i192.0.2.0/24` and `(*,233.252.0.1)` have marks tight against the address.
    let marks = first.iter().take_while(|byte| b"*>i(,=".contains(byte)).count();
    let is_code = |word: &[u8]| is_flag(word) && !word.ends_with(b":");
    is_address(&first[marks..]) || is_code(first) && (is_address(second) || is_code(second) && is_address(third))
}

#[inline]
fn leads_with_time([first, second, third]: [&[u8]; 3]) -> bool {
    let bare = |word: &'_ [u8]| -> bool {
        let word = &word[word.iter().take_while(|byte| b"*.[".contains(byte)).count()..];
        is_month_or_day(word) || word.len() >= 8 && word[0].is_ascii_digit() && Class::of(word) == Class::Time
    };
    // IOS can number its messages: `000123: Mar  9 10:15:02`.
    let is_serial = first.ends_with(b":") && first[0].is_ascii_digit();
    (bare(first) || is_serial && bare(second))
        && second != b" "
        && (has_digit(first) || has_digit(second) || has_digit(third))
}

fn starts_in_any_case(word: &[u8], start: &[u8]) -> bool {
    word.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}
