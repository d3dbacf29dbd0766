//! Recognises a table's header lines.

use crate::parse::text::source::{SourceLine, has_number};
use crate::text::Span;
use crate::text::scan::{Runs, digits, has_pair, one_of, word_spans, words};

/// The most lines that one header may wrap over.
const MAX_LINES: usize = 4;

/// How many of the first `lines` form a header, if any do.
pub fn height(lines: &[SourceLine]) -> Option<usize> {
    let top = &lines[0];
    let is_ruled = |line: &SourceLine| !line.rule_below.is_empty();
    let has_columns = top.has_gap() || word_spans(top.rule_below).nth(1).is_some() || top.text.contains(&b'|');
    if !has_columns || !could_name_columns(top) {
        return None;
    }
    // Wrapped lines are reordered into columns, so they must be free of anything like a value.
    let has_value = |text: &[u8]| {
        // `Version - N/A` and `U -> unresolved` are labels with values too.
        let is_labelled = words(text).skip(1).take(3).any(|word| matches!(word, b"-" | b"->" | b"=>"));
        text.contains(&b':') || has_number(text) || is_labelled
    };
    let can_wrap = |line: &SourceLine| !has_value(line.text) && could_name_columns(line);
    let below = lines[1..].iter().take(MAX_LINES - 1).take_while(|line| !line.after_gap() && can_wrap(line));
    let wrapped = &lines[..1 + if can_wrap(top) { below.count() } else { 0 }];
    if let Some(last) = wrapped.iter().position(is_ruled) {
        return Some(last + 1);
    }
    let first_row = lines.get(wrapped.len())?;
    match wrapped {
        [_, second] if first_row.has_digit() && !second.has_digit() && second.indent.abs_diff(top.indent) > 3 => {
            Some(2)
        }
        _ => Some(1),
    }
}

/// Whether the words read as names, with no values or labelled values among them.
pub fn could_name_columns(line: &SourceLine) -> bool {
    if has_pair(line.text, digits, one_of(b".:")) || has_pair(line.text, one_of(b":,"), one_of(b" ")) {
        return false;
    }
    let (mut names, mut numbered) = (0, 0);
    for word in words(line.text) {
        if word.ends_with(b":") || word.ends_with(b",") || word == b"=" {
            return false;
        }
        let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
        if digits > 3
            || digits > 0 && word.iter().any(|byte| b".:".contains(byte))
            || digits > 1 && word.contains(&b'/')
        {
            return false;
        }
        names += usize::from(digits == 0 && word.iter().any(u8::is_ascii_alphabetic));
        numbered += usize::from(digits > 0);
    }
    let first = words(line.text).next().unwrap_or_default();
    let starts_with_a_value = first.last().is_some_and(u8::is_ascii_digit) && line.rule_below.is_empty();
    names > numbered && !starts_with_a_value
}

/// A run of header text that may name one column.
#[derive(Clone, Copy)]
pub struct Heading {
    pub span: Span,
    /// More than one space, a bar or a break in the rule parts it from the heading before.
    pub apart: bool,
}

/// The headings of `lines`, left to right, or `None` if one line's words span another's columns.
pub fn headings(lines: &[SourceLine]) -> Option<Vec<Heading>> {
    let mut spans: Vec<Span> = lines.iter().flat_map(|line| name_spans(line.text)).collect();
    spans.sort_unstable_by_key(|span| span.start);
    let mut headings: Vec<Heading> = Vec::new();
    for span in spans {
        match headings.last_mut() {
            Some(last) if span.start <= last.span.end => last.span.end = last.span.end.max(span.end),
            last => {
                let apart = last.is_none_or(|last| span.start > last.span.end + 1);
                headings.push(Heading { span, apart });
            }
        }
    }
    let spans_columns = |line: &SourceLine| {
        let cells = line.cells();
        cells
            .windows(2)
            .any(|pair| headings.iter().any(|it| it.span.start < pair[0].end && pair[1].start < it.span.end))
    };
    if headings.len() > 2 * super::layout::MAX_COLUMNS || lines.len() > 1 && lines.iter().any(spans_columns) {
        return None;
    }
    for line in lines {
        let bars = memchr::memchr_iter(b'|', line.text).map(|bar| bar as u32);
        for start in bars.chain(line.cells().into_iter().map(|cell| cell.start)) {
            let next = headings.partition_point(|heading| heading.span.end <= start);
            headings.get_mut(next).into_iter().for_each(|next| next.apart = true);
        }
    }
    Some(by_rule(&headings, lines[lines.len() - 1].rule_below).unwrap_or(headings))
}

/// The words of a header line, without the bars of a box.
pub fn name_spans(text: &[u8]) -> impl Iterator<Item = Span> {
    Runs::new(text, one_of(b" |"))
}

/// One heading for each stretch of a broken rule, if the rule and the words agree.
fn by_rule(headings: &[Heading], rule: &[u8]) -> Option<Vec<Heading>> {
    let dashes = rule.iter().map(|&byte| if matches!(byte, b'+' | b'|') { b' ' } else { byte }).collect::<Vec<_>>();
    let stretches: Vec<Span> = word_spans(&dashes).collect();
    let mut ruled: Vec<Heading> = Vec::new();
    let mut last_stretch = None;
    for heading in headings {
        let overlaps = |stretch: &Span| stretch.start < heading.span.end && heading.span.start < stretch.end;
        let stretch = stretches.iter().position(overlaps)?;
        if stretches.get(stretch + 1).is_some_and(overlaps) {
            return None;
        }
        let span = Span {
            start: heading.span.start.min(stretches[stretch].start),
            end: heading.span.end.max(stretches[stretch].end),
        };
        match ruled.last_mut().filter(|_| last_stretch == Some(stretch)) {
            Some(_) if heading.apart => return None,
            Some(last) => last.span.end = span.end,
            None => ruled.push(Heading { span, apart: true }),
        }
        last_stretch = Some(stretch);
    }
    let is_ordered = ruled.windows(2).all(|pair| pair[0].span.end < pair[1].span.start);
    (ruled.len() > 1 && is_ordered).then_some(ruled)
}
