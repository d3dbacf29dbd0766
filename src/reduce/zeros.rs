//! Drops error counters that are zero, in families whose spec names them.

use bstr::ByteSlice;

use crate::document::{Document, Kind, Span};
use crate::notation::{ZERO_ERRORS_NOTE, phrase_spans};
use crate::reader::Section;
use crate::report::{Dropped, note};

/// With fewer zeros than this, the note costs more than they do.
const MIN_DROPPED: usize = 3;
/// With more records than this, their template says the zeros once and nothing need go.
const MAX_RECORDS: usize = 2;

pub fn drop_zero_errors(section: &mut Section, dropped: &mut Vec<Dropped>) {
    let Some(labels) = section.spec.as_ref().map(|spec| &spec.error_counters).filter(|labels| !labels.is_empty())
    else {
        return;
    };
    let document = &section.document;
    let (mut shortened, mut seen) = (Vec::new(), vec![0; labels.len()]);
    for (at, line) in document.lines.iter().enumerate().filter(|(_, line)| line.kind == Kind::Text && !line.aligned) {
        let text = document.text(line);
        let is_leaf = document.lines.get(at + 1).is_none_or(|next| next.depth <= line.depth);
        let mut kept = if is_leaf && text.contains(&b'0') { phrase_spans(text) } else { continue };
        let count = kept.len();
        let separator = kept.get(1).map(|second| &text[kept[0].end as usize..second.start as usize]);
        let (is_spaced, mut is_unclear) = (separator.is_some_and(|it| it.trim_ascii().is_empty()), false);
        kept.retain(|phrase| {
            // With only spaces between counts, the zero in `44 CRC  0 no buffer` could be read with either label.
            let label = zero_label(&text[phrase.range()]).filter(|_| !is_unclear);
            let known =
                label.and_then(|label| labels.iter().position(|known| label.eq_ignore_ascii_case(known.as_bytes())));
            is_unclear |= is_spaced && known.is_none();
            known.inspect(|&known| seen[known] += 1).is_none()
        });
        if seen.iter().any(|&times| times > 2 * MAX_RECORDS) {
            return;
        }
        if kept.len() < count {
            shortened.push((at, joined(text, &kept)));
        }
    }
    if seen.iter().sum::<usize>() < MIN_DROPPED || section.continued {
        return;
    }
    let (mut shortened, mut without) = (shortened.into_iter().peekable(), Document::default());
    for (at, line) in document.lines.iter().enumerate() {
        match shortened.next_if(|(shortened, _)| *shortened == at) {
            Some((_, text)) if text.is_empty() => {}
            Some((_, text)) => without.push_text(Kind::Text, line.depth, &text).after_gap = line.after_gap,
            None => _ = without.push_from(document, line),
        }
    }
    without.push_text(Kind::Note, 0, ZERO_ERRORS_NOTE);
    section.document = without;
    note(dropped, Dropped::ZeroErrorCounters);
}

/// The `phrases` of `text`, each with the punctuation that followed it.
fn joined(text: &[u8], phrases: &[Span]) -> Vec<u8> {
    let mut line = Vec::new();
    for (index, phrase) in phrases.iter().enumerate() {
        let pause = text[phrase.end as usize..].iter().take_while(|byte| b",; ".contains(byte));
        line.extend_from_slice(&text[phrase.range()]);
        line.extend(pause.filter(|_| index + 1 < phrases.len()));
    }
    line
}

/// The label in `0 runts` or `Runts:0`.
pub fn zero_label(phrase: &[u8]) -> Option<&[u8]> {
    let label = phrase.strip_prefix(b"0 ").or_else(|| phrase.strip_suffix(b":0"))?;
    (label.first()?.is_ascii_alphabetic() && !label.contains_str(":") && !label.iter().any(u8::is_ascii_digit))
        .then_some(label)
}
