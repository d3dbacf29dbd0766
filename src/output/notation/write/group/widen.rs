//! Widens a pattern to take a line that plays the same part in its record but is worded otherwise.
//!
//! `BGP state = Established, up for 2d` and `BGP state = Idle` become `BGP state = <BGP state>`.

use bstr::ByteSlice;

use super::pattern::{Lines, Pattern, literals};
use crate::model::{Field, Kind, Line, ValueKind};
use crate::spec::common::fields::MODIFIERS;
use crate::text::scan::word_spans;
use crate::text::{Span, has_digit};

/// Lines that differ in more of their fixed words say different things.
const MAX_SWAPPED_WORDS: usize = 2;
/// A swapped word needs this many others around it that stay.
const MIN_KEPT_WORDS: usize = 3;

/// A pattern for both `pattern`'s lines and line `at`. They have to start alike, or the slot would have no name.
pub fn widened<'a>(lines: &mut Lines<'a>, pattern: &Pattern<'a>, at: usize) -> Option<Pattern<'a>> {
    let (sheet, is_first) = (lines.sheet, pattern.line == pattern.record);
    let (own, other) = (&sheet.document.lines[pattern.line], &sheet.document.lines[at]);
    let is_text = |line: &Line| line.kind == Kind::Text && !line.aligned;
    if !is_text(own)
        || !is_text(other)
        || own.depth != other.depth
        || sheet.is_in_tree(at)
        || sheet.is_in_tree(pattern.line)
    {
        return None;
    }
    // Lines that start otherwise say different things.
    let (own_text, text) = (&pattern.text, sheet.document.text(other));
    if !is_first && own_text.get(..2) != text.get(..2) && own.shape != other.shape {
        return None;
    }
    let mut wider = pattern.clone();
    wider.keys.push(lines.key(at, is_first)?);
    if pattern.read(lines, at, &mut Vec::new()) {
        return Some(wider);
    }
    let fields = lines.read(at, is_first).1.to_vec();
    wider.is_fixed = false;
    let mut swapped = wider.clone();
    if swap_words(&mut swapped, text, &fields).is_some() && swapped.read(lines, at, &mut Vec::new()) {
        return Some(swapped);
    }
    open_end(&mut wider, text, &fields);
    let starts_alike = wider.text[..wider.fields.last()?.value.start as usize].iter().any(u8::is_ascii_alphabetic);
    (starts_alike && wider.read(lines, at, &mut Vec::new())).then_some(wider)
}

/// Makes a place of each fixed word that the other line has another for: `RPD release 4` and `MGD release 4`.
fn swap_words(pattern: &mut Pattern, text: &[u8], fields: &[Field]) -> Option<()> {
    if pattern.is_open_ended || fields.len() != pattern.fields.len() {
        return None;
    }
    let (mut swapped, mut kept) = (Vec::new(), 0);
    let starts = std::iter::once(0).chain(pattern.fields.iter().map(|field| field.value.end));
    for ((own, other), start) in literals(&pattern.text, &pattern.fields).zip(literals(text, fields)).zip(starts) {
        let (mut others, mut follows_modifier) = (word_spans(other), false);
        for word in word_spans(own) {
            let words = [word.of(own), others.next()?.of(other)];
            let is_plain = |word: &&[u8]| {
                word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
                    && !MODIFIERS.contains(word)
            };
            if words[0] == words[1] {
                kept += 1;
            } else if words.iter().all(is_plain) && !follows_modifier {
                swapped.push(Span { start: start + word.start, end: start + word.end });
            } else {
                return None;
            }
            follows_modifier = MODIFIERS.contains(words[0]);
        }
    }
    if swapped.len() > MAX_SWAPPED_WORDS || kept < MIN_KEPT_WORDS * swapped.len() {
        return None;
    }
    for word in swapped {
        for field in
            pattern.fields.iter_mut().filter(|field| field.label.start <= word.start && word.end <= field.label.end)
        {
            let after = Span { start: (word.end + 1).min(field.label.end), end: field.label.end };
            field.label = if after.is_empty() { Span { start: field.label.start, end: word.start } } else { after };
            (field.phrase, field.in_label) = (field.value, true);
        }
        let place = pattern.fields.partition_point(|field| field.value.start < word.start);
        pattern.fields.insert(place, Field::unlabelled(word, ValueKind::Text));
    }
    Some(())
}

/// Keeps the fields that both lines start with, and makes one place of the rest.
fn open_end(pattern: &mut Pattern, text: &[u8], fields: &[Field]) {
    let own = &pattern.text[..];
    let pairs = literals(own, &pattern.fields).zip(literals(text, fields)).take(pattern.fields.len().min(fields.len()));
    let shared = pairs.take_while(|(a, b)| a.trim_ascii() == b.trim_ascii()).count();
    let ends = |shared: usize| (pattern.fields[shared].value.end as usize, fields[shared].value.end as usize);
    let (kept, mut start, other_start, mut label) = match shared.checked_sub(1) {
        None => (0, 0, 0, Span::default()),
        // Both go on with another clause, so the value before it is whole.
        Some(last)
            if let (end, other_end) = ends(last)
                && own[end..].starts_with(b", ")
                && text[other_end..].starts_with(b", ") =>
        {
            (shared, end + 2, other_end + 2, Span::default())
        }
        Some(last) => {
            let Field { label, value, phrase, .. } = pattern.fields[last];
            let label = if label.start == phrase.start { label } else { Span::default() };
            (last, value.start as usize, fields[last].value.start as usize, label)
        }
    };
    if label.is_empty() {
        // The plain words that both go on with are the label, as `type` is in `type bond` and `type vlan`.
        let others: Vec<_> = word_spans(&text[other_start..]).collect();
        let words: Vec<_> = word_spans(&own[start..]).collect();
        let is_label = |(word, other): &(&Span, &Span)| {
            let word = word.of(&own[start..]);
            word == other.of(&text[other_start..])
                && !has_digit(word)
                && !MODIFIERS.contains(word)
                && word.find_byteset("(<[\",").is_none()
        };
        let most = words.len().min(others.len()).saturating_sub(1);
        let count = words.iter().zip(&others).take(most).take_while(is_label).count();
        if count > 0 {
            let words_before = own[start..start + words[count - 1].end as usize].trim_end_with(|last| last == ':');
            let words_before = words_before.strip_suffix(b" is").unwrap_or(words_before);
            (label, start) = (Span::new(start..start + words_before.len()), start + words[count].start as usize);
        }
    }
    let value = Span::new(start..own.len());
    let kind = pattern
        .fields
        .get(kept)
        .filter(|field| field.value.start == value.start)
        .map_or(ValueKind::Text, |field| field.kind);
    pattern.fields.truncate(kept);
    pattern.fields.push(Field {
        label,
        value,
        phrase: if label.is_empty() { value } else { label.to(value) },
        kind,
        in_label: false,
    });
    pattern.is_open_ended = true;
}
