//! Evidence that needs no vocabulary: a value that is unlike those of the same field in other records.

use foldhash::HashMap;

use super::{Judge, Judged, Judgement, Meaning, Reading, Severity, figures};
use crate::analyze::terms::is;
use crate::model::{Kind, ValueKind};
use crate::parse::names::Place;
use crate::spec::common::health as words;
use crate::text::{has_digit, hash, mix, scan};

/// Fewer values have no norm.
const MIN_FELLOWS: u32 = 5;
/// A field has a norm if all but one in this many agree: `D` among `U`s, one MTU among others.
const MIN_AGREEING_FOR_EACH_EXCEPTION: u32 = 9;
/// A count is far above its fellows if it has this many more digits than nearly all of them.
const MIN_EXTRA_DIGITS: usize = 2;
const MIN_FELLOWS_OF_A_COUNT: u32 = 16;

/// What the fields with one key have in common.
#[derive(Clone, Default)]
struct Norm {
    count: u32,
    /// How many have the most common value.
    most_alike: u32,
    good_states: u32,
    /// How many hold a state that is known to be bad or unused.
    other_states: u32,
    /// How many are blank or `n/a`.
    blanks: u32,
    /// How many whole numbers have each count of digits. Zero has none.
    digits: [u32; 16],
}

/// Gives each field its finding.
pub(super) fn compare(judge: &Judge, judgement: &mut Judgement) {
    let mut norms: HashMap<u64, Norm> = HashMap::default();
    let mut values: HashMap<u64, u32> = HashMap::default();
    for field in &judgement.fields {
        let alike = values.entry(mix(field.key, hash(field.value))).or_default();
        *alike += 1;
        let norm = norms.entry(field.key).or_default();
        norm.count += 1;
        norm.most_alike = norm.most_alike.max(*alike);
        norm.good_states += u32::from(field.reading == Reading::Good && field.kind != ValueKind::Number);
        norm.blanks += u32::from(is_blank(field.value));
        let is_unused = words::UNUSED_AS_STATE.contains(field.value);
        norm.other_states +=
            u32::from(is_unused || matches!(field.reading, Reading::Bad(_)) && !has_digit(field.value));
        if let Some(digits) = digits(field.value) {
            norm.digits[digits] += 1;
        }
    }
    for field in &mut judgement.fields {
        let norm = &norms[&field.key];
        (field.fellows, field.alike) = (norm.count, values[&mix(field.key, hash(field.value))]);
        field.severity = finding(field, norm);
    }
    compare_words(judge, judgement);
}

fn finding(field: &Judged, norm: &Norm) -> Option<Severity> {
    let is_usual = field.alike > 1 && field.alike * 2 >= norm.count;
    let is_detail = field.column.meaning == Meaning::Detail;
    let is_odd = match field.reading {
        // A feature that is off in every record was never turned on: `Coupled state: disabled`.
        Reading::Bad(Severity::Notice) if is_detail && (is_usual || norm.count == 1) => false,
        Reading::Bad(Severity::Notice) if is_exception(field, norm) && norm.most_alike > 1 => true,
        Reading::Bad(severity) => return Some(severity),
        Reading::Unknown | Reading::Qualified if norm.count == 1 => !is_detail,
        Reading::Unknown => {
            !is_usual && (norm.good_states > 0 || is_exception(field, norm)) || norm.good_states * 4 >= norm.count
        }
        Reading::Qualified => !is_usual,
        Reading::Good | Reading::Clean => false,
        Reading::Silent if field.column.meaning == Meaning::FreeText || field.kind == ValueKind::FreeText => false,
        Reading::Silent if field.column.counts_errors() => false,
        Reading::Silent => {
            is_among_states(field, norm) || is_exception(field, norm) || is_far_from_the_rest(field, norm)
        }
    };
    is_odd.then_some(Severity::Odd)
}

/// A word that no list has, in a field that mostly holds known states.
fn is_among_states(field: &Judged, norm: &Norm) -> bool {
    let is_word = field.value.iter().any(u8::is_ascii_alphabetic) && !has_digit(field.value) && !is_blank(field.value);
    let states = norm.good_states + norm.other_states;
    // The only blank among states may be a row that was cut short.
    let is_only_blank = field.value.is_empty() && states + 1 == norm.count;
    (is_word || is_only_blank) && norm.good_states > 0 && states * 2 >= norm.count - norm.blanks
}

fn is_blank(value: &[u8]) -> bool {
    value.is_empty() || is(value, "n/a")
}

fn most_exceptions(norm: &Norm) -> u32 {
    (norm.count / (MIN_AGREEING_FOR_EACH_EXCEPTION + 1)).max(1)
}

fn is_exception(field: &Judged, norm: &Norm) -> bool {
    let is_comparable = match field.kind {
        ValueKind::Time | ValueKind::Address | ValueKind::Prefix | ValueKind::Interface | ValueKind::Name => false,
        // A count that has left zero is only in use.
        _ => !field.value.is_empty() && norm.digits[0] < norm.most_alike,
    };
    is_comparable
        && norm.count >= MIN_FELLOWS
        && norm.count - norm.most_alike <= most_exceptions(norm)
        && field.alike < norm.most_alike
}

/// Zero where nearly all have some, or a number far above nearly all.
fn is_far_from_the_rest(field: &Judged, norm: &Norm) -> bool {
    let Some(digits) = digits(field.value).filter(|_| norm.digits.iter().sum::<u32>() == norm.count) else {
        return false;
    };
    if digits == 0 {
        // Among small numbers, zero is just one more: slot 0, queue 0.
        return norm.count >= MIN_FELLOWS && norm.digits[0] <= most_exceptions(norm) && norm.digits[1] == 0;
    }
    // Counts of traffic differ widely, so the rest must be close together.
    let (below, near) = norm.digits.split_at((digits + 1).saturating_sub(MIN_EXTRA_DIGITS));
    norm.count >= MIN_FELLOWS_OF_A_COUNT
        && near.iter().sum::<u32>() <= most_exceptions(norm).div_ceil(2)
        && below.iter().filter(|&&count| count > 0).count() <= 2
        && norm.digits[0] == 0
}

fn digits(value: &[u8]) -> Option<usize> {
    let is_whole = !value.is_empty() && value.iter().all(u8::is_ascii_digit);
    is_whole.then(|| if figures::is_zero(value) { 0 } else { value.len().min(15) })
}

/// In running text, an unknown word may change how its line divides into fields. So words are compared too: one
/// is odd if it follows the words that a good state mostly follows, as in `Fan 3 is wobbly` among `Fan 2 is OK`s.
fn compare_words(judge: &Judge, judgement: &mut Judgement) {
    let document = judgement.document;
    let is_text = |at: &usize| document.lines[*at].kind == Kind::Text && !document.lines[*at].reminder;
    // For each place, how many words stand there and how many are good states.
    let mut places: HashMap<u64, (u32, u32)> = HashMap::default();
    for at in (0..document.lines.len()).filter(is_text) {
        for (place, _, word) in placed_words(document.text(&document.lines[at])) {
            if words::GOOD_STATES.contains(word) {
                places.entry(place).or_default().1 += 1;
            }
        }
    }
    if places.is_empty() {
        return;
    }
    let mut suspects = Vec::new();
    for at in (0..document.lines.len()).filter(is_text) {
        for (place, start, word) in placed_words(document.text(&document.lines[at])) {
            if let Some((count, _)) = places.get_mut(&place) {
                *count += 1;
                if judge.read_state(true, word) == Reading::Unknown {
                    suspects.push((place, at, start as u32));
                }
            }
        }
    }
    for (place, at, start) in suspects {
        let (count, good) = places[&place];
        let range = judgement.range(at..at + 1);
        let holds_word = |field: &&mut Judged| matches!(field.place, Place::Text { phrase, .. } if start < phrase.end);
        if let Some(field) = judgement.fields[range].iter_mut().find(holds_word).filter(|_| good * 2 >= count) {
            field.severity = field.severity.max(Some(Severity::Odd));
        }
    }
}

/// A line's words that have no digit, each after a hash of the two words before it and where it starts.
fn placed_words(text: &[u8]) -> impl Iterator<Item = (u64, usize, &[u8])> {
    let mut before = [0, 0];
    scan::word_spans(text).map(|span| span.range()).filter_map(move |span| {
        let word = &text[span.clone()];
        let word = word.strip_suffix(b",").unwrap_or(word);
        let is_figure = has_digit(word);
        let place = mix(mix(1, before[0]), before[1]);
        let is_first = before[1] == 0;
        before = [before[1], if is_figure { 1 } else { hash(word) }];
        (!is_figure && !is_first).then_some((place, span.start, word))
    })
}
