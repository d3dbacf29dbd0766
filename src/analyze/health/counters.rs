//! Counts and their labels: `44 CRC`, `errors: 3`, `0/75/12/0 (size/max/drops/flushes)`.

use std::ops::Range;

use bstr::ByteSlice;

use super::{Finding, Severity, vocabulary};

const LONGEST_LABEL: usize = 80;

/// Adds each error count above zero in `phrase`.
pub fn scan(phrase: &[u8], found: &mut impl FnMut(Finding)) {
    let label_first = phrase.first().is_some_and(|byte| !byte.is_ascii_digit())
        && phrase.last().is_some_and(|&byte| byte.is_ascii_digit());
    let (mut numbers, mut before, mut previous_end) = (numbers(phrase).peekable(), 0..0, 0);
    while let Some(number) = numbers.next() {
        let between = std::mem::replace(&mut previous_end, number.end)..number.start;
        // In `CRC errors 0 5`, one label serves both numbers.
        if !label_first || before.len() > LONGEST_LABEL || !phrase[between.clone()].trim_ascii().is_empty() {
            before = between;
        }
        let after = number.end..numbers.peek().map_or(phrase.len(), |next| next.start);
        if is_zero(&phrase[number.clone()])
            || (!label_first && vocabulary::starts_with_time_unit(&phrase[after.clone()]))
        {
            continue;
        }
        let owns_before = label_first || before.start == 0 || introduces(&phrase[before.clone()]);
        let owns_after = !label_first && !introduces(&phrase[after.clone()]);
        let counted = |label: &Range<usize>, owned: bool| owned.then(|| vocabulary::counter(&phrase[label.clone()]))?;
        if let Some(severity) = counted(&after, owns_after) {
            found(Finding { range: number.start..number.end + phrase[after].trim_ascii_end().len(), severity });
        } else if let Some(severity) = counted(&before, owns_before) {
            found(Finding {
                range: before.end - phrase[before.clone()].trim_ascii_start().len()..number.end,
                severity,
            });
        }
    }
    if phrase.contains(&b'/') {
        scan_tuple(phrase, found);
    }
}

/// The worst error count in a line of bare numbers under a line of labels, as `ip -s link` prints
/// them. They pair off from the right, where `Dropped packets` is one label.
pub fn under_labels(labels: &[u8], counts: &[u8]) -> Option<Severity> {
    if !counts.fields().all(is_count) {
        return None;
    }
    let labels: Vec<_> = labels.fields().collect();
    let (mut labels, counts) = (&labels[..], counts.rsplit_str(" ").filter(|count| !count.is_empty()));
    let pairs = counts.map_while(|count| {
        let is_unit = matches!(labels, [.., kind, b"packets" | b"pkts"] if kind[0].is_ascii_uppercase());
        let (rest, label) = labels.split_at_checked(labels.len().checked_sub(1 + usize::from(is_unit))?)?;
        labels = rest;
        Some((label[0], count))
    });
    pairs.filter(|(_, count)| !is_zero(count)).filter_map(|(label, _)| vocabulary::counter(label)).max()
}

/// Whether `field` is one error counter, at zero.
pub fn is_zero_error(field: &[u8]) -> bool {
    let mut counts = numbers(field);
    counts.next().is_some_and(|count| is_zero(&field[count]))
        && counts.next().is_none()
        && vocabulary::counter(field).is_some()
}

/// Pairs `0/75/12/0` with `(size/max/drops/flushes)`, in either order.
fn scan_tuple(phrase: &[u8], found: &mut impl FnMut(Finding)) -> Option<()> {
    let is_tuple = |word: &&[u8]| word.contains(&b'/') && word.split_str("/").all(is_count);
    let counts = phrase.split(|byte| b" :=".contains(byte)).find(is_tuple)?;
    let mut at = counts.as_ptr().addr() - phrase.as_ptr().addr();
    if phrase.starts_with(b"reliability ") && counts != b"255/255" {
        found(Finding { range: 0..at + counts.len(), severity: Severity::Fault });
    }
    let labels = phrase.split_once_str("(").and_then(|(_, rest)| rest.split_str(")").next());
    let labels = labels.filter(|labels| labels.contains(&b'/')).unwrap_or(&phrase[..at]);
    if labels.split_str("/").count() != counts.split_str("/").count() {
        return None;
    }
    for (label, count) in labels.split_str("/").zip(counts.split_str("/")) {
        if let Some(severity) = vocabulary::counter(label).filter(|_| !is_zero(count)) {
            found(Finding { range: at..at + count.len(), severity });
        }
        at += count.len() + 1;
    }
    None
}

fn introduces(label: &[u8]) -> bool {
    matches!(label.trim_ascii_end().last(), Some(b':' | b'='))
}

/// The numbers that stand alone, and so are no part of a name, an address or a time.
fn numbers(phrase: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while at < phrase.len() {
            let word = phrase[at..].split(|&byte| byte == b' ' || byte == b'\t').next()?;
            let start = at;
            at += word.len() + 1;
            let value = word.iter().position(|&byte| byte == b':' || byte == b'=').map_or(0, |sign| sign + 1);
            if value > 0 && word[0].is_ascii_digit() {
                continue;
            }
            let opened = word[value..].trim_start_with(|c| matches!(c, '(' | '[' | '"' | '.'));
            let number = opened.trim_end_with(|c| matches!(c, ')' | ']' | '"' | '.' | '%'));
            if is_count(number) {
                let start = start + word.len() - opened.len();
                return Some(start..start + number.len());
            }
        }
        None
    })
}

/// `12`, `1,204`, `0.5` or `3.1k`.
pub fn is_count(text: &[u8]) -> bool {
    let digits = if let [digits @ .., b'k' | b'K' | b'M' | b'G'] = text { digits } else { text };
    digits.first().is_some_and(u8::is_ascii_digit)
        && digits.iter().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.'))
        && digits.iter().filter(|&&byte| byte == b'.').count() < 2
}

pub fn is_zero(count: &[u8]) -> bool {
    !count.iter().any(|byte| matches!(byte, b'1'..=b'9'))
}
