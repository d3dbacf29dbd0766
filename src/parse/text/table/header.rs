//! Recognises a table's header lines.

use bstr::ByteSlice;

use super::words::{overlap, share_an_edge};
use crate::parse::text::source::{SourceLine, has_number};
use crate::spec::common::columns::{ENDINGS, PLACEHOLDERS};
use crate::spec::common::fields::STATES;
use crate::text::class::{Class, is_time_unit};
use crate::text::has_digit;
use crate::text::scan::{self, digits, has_pair, one_of, word_spans, words};

/// The most lines that one header may wrap over.
pub const MAX_HEADER_LINES: usize = 4;
/// A label that opens a header has at most this many words, as `RX errors:` has.
const MAX_LABEL_WORDS: usize = 3;
/// With no gap and no rule, fewer words are more likely a title.
pub const MIN_UNSPACED_NAMES: usize = 4;
/// A line that starts this much further in than the next has no name for the first column.
const MIN_HANGING_INDENT: usize = 4;
/// How many rows show whether a line of words above them is one more row.
const ROWS_TO_COMPARE: usize = 4;

/// How many of the first `lines` form a header, if any do.
#[inline]
pub fn height(lines: &[SourceLine]) -> Option<usize> {
    let [top, next, ..] = lines else { return None };
    if has_value(top.text) {
        return None;
    }
    // A line of units is only the rest of a header.
    if top.content()[0] == b'(' && words(top.text).all(|word| word[0] == b'(') {
        return None;
    }
    let has_columns = top.has_gap() || has_broken_rule(top) || top.text.contains(&b'|');
    let is_candidate = has_columns || is_unspaced_header(top, next) || stands_over_a_name(top, next);
    if !is_candidate || !could_name_columns(top) || is_remarked_value(top) {
        return None;
    }
    let height = wrapped_height(lines);
    // A word or two above a header are only ever a part of it.
    (has_columns || height > 1 || is_unspaced_header(top, next)).then_some(height)
}

/// `Protocol     sip  (UDP)` is a label, its value and a remark. No column is named by a remark alone.
fn is_remarked_value(line: &SourceLine) -> bool {
    let is_remark = |cell: &[u8]| cell.starts_with(b"(") && cell.ends_with(b")");
    line.rule_below.is_empty() && matches!(line.cells()[..], [_, _, last] if is_remark(last.of(line.text)))
}

fn wrapped_height(lines: &[SourceLine]) -> usize {
    let top = &lines[0];
    // Wrapped lines are reordered into columns, so they must be free of anything like a value.
    let can_wrap = |line: &SourceLine| {
        // `Version - N/A` and `U -> unresolved` are labels with values too.
        let is_labelled = words(line.text).skip(1).take(3).any(|word| matches!(word, b"-" | b"->" | b"=>"));
        // Dashes on both sides of a name span columns that no one of them could take it for.
        let is_labelled =
            is_labelled || words(line.text).any(|word| word.len() > 3 && word.iter().all(|&byte| byte == b'-'));
        let is_labelled = is_labelled || matches!(line.cells()[..], [_, value] if STATES.contains(value.of(line.text)));
        line.text.find_byteset(":;").is_none() && !has_number(line.text) && !is_labelled && could_name_columns(line)
    };
    let is_title = || top.cells().len() < 3 && words(top.cells()[0].of(top.text)).count() > MAX_LABEL_WORDS;
    if !can_wrap(top) || is_title() && !top.text.contains(&b'|') {
        return 1;
    }
    let below = lines[1..].iter().take(MAX_HEADER_LINES - 1).take_while(|line| !line.after_gap() && can_wrap(line));
    let wrapped = &lines[..1 + below.count()];
    if let Some(last) = wrapped.iter().position(|line| !line.rule_below.is_empty()) {
        return last + 1;
    }
    let rows = &lines[wrapped.len()..lines.len().min(wrapped.len() + ROWS_TO_COMPARE)];
    let goes_on = |pair: &&[SourceLine]| goes_on_naming(&pair[0], &pair[1], rows);
    1 + wrapped.windows(2).take_while(goes_on).count()
}

/// With no rule to end the header, whether `line` is more of the header `above`, and not the first of `rows`.
fn goes_on_naming(above: &SourceLine, line: &SourceLine, rows: &[SourceLine]) -> bool {
    if has_digit(line.text) && line.indent + MIN_HANGING_INDENT > above.indent
        || !rows.first().is_some_and(SourceLine::has_digit)
    {
        return false;
    }
    if line.indent.abs_diff(above.indent) >= MIN_HANGING_INDENT {
        return true;
    }
    let is_small = |word: &[u8]| word[0].is_ascii_lowercase();
    let is_cell = |word: &[u8]| PLACEHOLDERS.contains(word) || STATES.contains(word);
    let changes_case = !words(above.text).any(is_small)
        && words(line.text).next().is_some_and(|word| is_small(word) && !ENDINGS.contains(word));
    let is_over_numbers = |name| {
        let has_number_there =
            |row: &SourceLine| word_spans(row.text).any(|word| overlap(word, name) > 0 && has_digit(word.of(row.text)));
        rows.iter().filter(|row| has_number_there(row)).count() * 2 > rows.len()
    };
    !changes_case
        && !words(line.text).any(is_cell)
        && word_spans(line.text).filter(|&name| is_over_numbers(name)).count() >= 2
}

pub fn has_broken_rule(line: &SourceLine) -> bool {
    let rule = line.rule_below.trim_ascii();
    rule.get(1..rule.len().max(1) - 1).is_some_and(|inner| inner.find_byteset(" +").is_some())
}

/// A header with single spaces only, such as `VLAN Port Type Age`.
fn is_unspaced_header(line: &SourceLine, next: &SourceLine) -> bool {
    let is_capital = |word: &[u8]| !word[0].is_ascii_lowercase() && !word[0].is_ascii_digit();
    line.content()[0].is_ascii_uppercase()
        && !scan::any(line.text, one_of(b":,="))
        && next.has_digit()
        && words(line.text).all(is_capital)
        && words(line.text).count() >= MIN_UNSPACED_NAMES
}

/// Whether `line` is the top of one column's name, as `Holding` is above `Port   Holdtime`.
fn stands_over_a_name(line: &SourceLine, next: &SourceLine) -> bool {
    line.indent >= next.indent + MIN_HANGING_INDENT
        && next.has_gap()
        && next.cells().len() >= MIN_UNSPACED_NAMES
        && !next.after_gap()
        && !has_value(next.text)
        && line.cells().first().is_some_and(|&own| next.cells().iter().any(|&name| share_an_edge(own, name)))
}

/// Whether the text has a decimal, an address, a time or a port's number.
#[inline]
fn has_value(text: &[u8]) -> bool {
    has_pair(text, digits, one_of(b".:")) || has_pair(text, one_of(b".:"), digits)
}

/// The length of the label that opens a header, as in `RX:  bytes packets`, or else 0.
pub fn label_length(text: &[u8]) -> usize {
    let label = word_spans(text).take(MAX_LABEL_WORDS).find(|word| word.of(text).ends_with(b":"));
    label.map(|word| word.end as usize).filter(|&end| !scan::has_gap(text[..end].trim_ascii())).unwrap_or(0)
}

/// Whether the words read as names, with no values or labelled values among them.
pub fn could_name_columns(line: &SourceLine) -> bool {
    if has_value(line.text) {
        return false;
    }
    // `+----- Port Info -----+` is a box's border with a title in it.
    if line.content().starts_with(b"+--") {
        return false;
    }
    let is_underlined = has_broken_rule(line);
    let label = label_length(line.text);
    // In `Version   -   N/A` a dash joins a label to its value.
    if line.rule_below.is_empty() && line.text.contains_str(" -  ") {
        return false;
    }
    // `Retry:off` is a field.
    let is_field = |word: &&[u8]| {
        word.split_once_str(":").is_some_and(|(_, value)| !value.first().is_some_and(u8::is_ascii_uppercase))
    };
    let fields = words(&line.text[label..]).filter(is_field).count();
    if fields > usize::from(!line.rule_below.is_empty()) * 2 && !is_underlined {
        return false;
    }
    let is_other = |word: &[u8]| {
        word.contains(&b'=') || word.starts_with(b"0x") || word.starts_with(b"***") || word.ends_with(b"....")
    };
    let (mut names, mut numbered) = (0, 0);
    for word in words(&line.text[label..]) {
        if word.ends_with(b":") || word.ends_with(b",") && !is_underlined || is_other(word) {
            return false;
        }
        let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
        if digits > 3 || digits > 1 && word.contains(&b'/') && Class::of(word) != Class::Plain {
            return false;
        }
        // `5Min` names a column of loads.
        let is_name = digits == 0 || Class::of(word) == Class::Plain || is_time_unit(&word[digits..]);
        if !is_name && names == 0 && line.rule_below.is_empty() && word.last().is_some_and(u8::is_ascii_digit) {
            return false;
        }
        let has_letter = word.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        names += usize::from(is_name && has_letter);
        numbered += usize::from(!is_name && (!has_letter || line.rule_below.is_empty()));
    }
    // A number that opens a cell is a value, and one after a word may be part of a name, as in `Port 1`.
    let has_lone_number =
        || line.cells().iter().any(|cell| words(cell.of(line.text)).take(1).flatten().all(u8::is_ascii_digit));
    names > numbered
        && (numbered == 0 || !line.rule_below.is_empty() || !has_lone_number())
        && (label == 0 || names > 1)
}
