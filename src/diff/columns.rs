//! Labels for the values of rows that stayed text, from the line of names above them.

use super::side::{Piece, Side};
use super::vocabulary::Signs;
use crate::model::{Document, Kind, ValueKind};
use crate::text::lexer::{self, Word};
use crate::text::{Span, has_digit, scan};

/// Fewer words are a title.
const MIN_NAMES: usize = 2;
/// Lines of details between the rows can look like names too, so this many are tried.
const MAX_TRIED_HEADINGS: usize = 2;

/// The text lines that have padding, and no word that starts with a digit.
pub struct Headings(Vec<usize>);

impl Headings {
    pub fn new(document: &Document) -> Headings {
        let is_heading = |&at: &usize| {
            let line = &document.lines[at];
            if line.kind != Kind::Text {
                return false;
            }
            let text = document.text(line);
            !scan::words(text).any(|word| word[0].is_ascii_digit())
                && scan::words(text).count() >= MIN_NAMES
                && (scan::has_gap(text) || !text.contains(&b':'))
        };
        Headings((0..document.lines.len()).filter(is_heading).collect())
    }

    /// Labels the `pieces` of line `at`, if a heading above has exactly one name for each of its cells or words.
    pub fn label<'c>(&self, side: &Side<'c>, at: usize, words: &mut Vec<Word>, pieces: &mut [Piece<'c>]) {
        let above = &self.0[..self.0.partition_point(|&heading| heading < at)];
        let row = side.text(at);
        let mut values = Vec::new();
        for &heading in above.iter().rev().take(MAX_TRIED_HEADINGS) {
            let (names, mut name_words) = (side.text(heading), Vec::new());
            lexer::lex(names, &mut name_words);
            lexer::lex(row, words);
            for (names_by_gaps, values_by_gaps) in [(true, true), (false, false), (true, false)] {
                let mut spans = Vec::new();
                cells(names, &name_words, names_by_gaps, &mut spans);
                cells(row, words, values_by_gaps, &mut values);
                // A title stands over the margin, as `RX:` does, or nothing stands over a row's own label.
                let has_title = name_words.get(1).is_some_and(|second| second.link.assigns);
                let has_label = words.iter().any(|word| word.link.assigns);
                if spans.len() < MIN_NAMES || spans.len() - usize::from(has_title && !has_label) != values.len() {
                    continue;
                }
                for (name, value) in spans.iter().rev().zip(values.iter().rev()) {
                    let starts_within = |piece: &&mut Piece| value.range().contains(&piece.range.start);
                    for piece in pieces.iter_mut().filter(starts_within) {
                        piece.label = name.of(names);
                    }
                }
                return;
            }
        }
        // With single spaces the names cannot be counted, but a row's only time is that of the only timer above it.
        let mut times = pieces.iter_mut().filter(|piece| piece.kind == Some(ValueKind::Time));
        if let (Some(time), None, Some(&heading)) = (times.next(), times.next(), above.last())
            && side.line(heading).depth == side.line(at).depth
            && scan::words(row).next().is_some_and(has_digit)
            && !side.signs(at, time.label).has(Signs::AGE | Signs::SETTING)
            && !side.signs(at, side.text(heading)).has(Signs::AGE | Signs::SETTING)
        {
            let is_timer = |word: &&[u8]| side.signs(at, word).has(Signs::TIMER | Signs::COUNTDOWN);
            time.label = scan::words(side.text(heading)).find(is_timer).unwrap_or(time.label);
        }
    }
}

/// Replaces `spans` with those of `words`, or of their runs between gaps. A lone mark, such as `*`, is no cell.
fn cells(text: &[u8], words: &[Word], by_gaps: bool, spans: &mut Vec<Span>) {
    spans.clear();
    for word in words.iter().filter(|word| !matches!(word.span.of(text), b"" | b"*")) {
        match spans.last_mut() {
            Some(last) if by_gaps && !word.link.gap && !word.link.assigns => *last = last.to(word.span),
            _ => spans.push(word.span),
        }
    }
}
