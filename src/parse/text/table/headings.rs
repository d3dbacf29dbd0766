//! The runs of a header's text that may each name a column, across all of its lines.

use super::words::{self, Measure, Word, overlap, share_an_edge};
use crate::parse::text::source::SourceLine;
use crate::text::Span;
use crate::text::scan::{Runs, one_of};
use crate::text::width::width;

#[derive(Clone, Default)]
pub struct Heading {
    /// Where it stands, widened to the rule beneath.
    pub span: Span,
    /// More than one space, a bar or a break in the rule parts it from the heading before.
    pub apart: bool,
    pub words: Vec<Word>,
}

impl Heading {
    pub fn unnamed(span: Span) -> Heading {
        Heading { span, apart: true, words: Vec::new() }
    }

    pub fn join(&mut self, next: &Heading) {
        self.span = Span { start: self.span.start.min(next.span.start), end: self.span.end.max(next.span.end) };
        self.words.extend(&next.words);
    }

    /// Its words from top to bottom.
    pub fn name(&self, header: &[SourceLine]) -> Vec<u8> {
        let mut words = self.words.clone();
        words.sort_unstable_by_key(|word| (word.line, word.at.start));
        let (mut name, mut line) = (Vec::new(), 0);
        for word in words {
            let text = word.bytes.of(header[word.line].text);
            let is_hyphenated = word.line > line
                && matches!(name[..], [.., letter, b'-'] if u8::is_ascii_alphanumeric(&letter))
                && text[0].is_ascii_alphanumeric();
            if !name.is_empty() && !is_hyphenated {
                name.push(b' ');
            }
            name.extend_from_slice(text);
            line = word.line;
        }
        name
    }
}

/// The headings of `header`, left to right. Words that span several columns go to the first of them.
pub fn find(header: &[SourceLine]) -> Vec<Heading> {
    let mut lines: Vec<Vec<Word>> = (0..header.len()).map(|line| words_of(header, line)).collect();
    // The line with the most cells shows the columns best, and of two such the lower does.
    lines.sort_by_key(|words| words.chunk_by(|left, right| left.is_next_to(*right)).count());
    let mut headings: Vec<Heading> = Vec::new();
    let base = lines.pop().unwrap_or_default();
    for (index, &word) in base.iter().enumerate() {
        let apart = index == 0 || !continues_phrase(header, base[index - 1], word);
        headings.push(Heading { span: word.at, apart, words: vec![word] });
    }
    for words in lines.iter().rev() {
        for phrase in words.chunk_by(|left, right| continues_phrase(header, *left, *right)) {
            attach(phrase, phrase[0].line > base[0].line, &mut headings);
        }
    }
    by_rule(&headings, header[header.len() - 1].rule_below).unwrap_or(headings)
}

fn words_of(header: &[SourceLine], line: usize) -> Vec<Word> {
    let mut words = Vec::new();
    words::place(header[line].text, line, Measure::Width, true, &mut words);
    words
}

fn continues_phrase(header: &[SourceLine], word: Word, next: Word) -> bool {
    word.is_next_to(next) && header[word.line].text[word.bytes.end as usize] == b' '
}

/// Gives each word of `phrase` to the heading that it stands over, or makes it a heading of its own.
/// Only a phrase above the others can span columns, and not one that `is_below`.
fn attach(phrase: &[Word], is_below: bool, headings: &mut Vec<Heading>) {
    let mut current: Option<usize> = None;
    for word in phrase {
        let first = headings.partition_point(|heading| heading.span.end <= word.at.start);
        let mut under = first..first + headings[first..].iter().take_while(|it| it.span.start < word.at.end).count();
        // A word that covers the space between two others makes them one name.
        while under.len() > 1 && !headings[first + 1].apart && binds(word.at, is_below, &headings[first..first + 2]) {
            let next = headings.remove(first + 1);
            headings[first].join(&next);
            under.end -= 1;
        }
        let flush = under.clone().find(|&index| share_an_edge(headings[index].span, word.at));
        let covered = |index: &usize| overlap(headings[*index].span, word.at);
        let is_own = |index: &usize| is_below || under.len() == 1 && covered(index) * 2 > word.at.len() as u32;
        let mut index = match (flush.or(under.clone().max_by_key(covered).filter(is_own)), current) {
            (Some(index), _) => index,
            (None, Some(_)) if under.is_empty() && adrift_from(headings, first, word).is_none() => {
                headings.insert(first, Heading { apart: false, ..Heading::unnamed(word.at) });
                first
            }
            (None, Some(index)) => index,
            (None, None) if !under.is_empty() => first,
            (None, None) if let Some(index) = adrift_from(headings, first, word) => index,
            (None, None) => {
                headings.insert(first, Heading::unnamed(word.at));
                first
            }
        };
        // Two names on one line are two columns, and the heading that they share spans both.
        let earlier = headings[index].words.iter().rfind(|other| other.line == word.line).filter(|_| current.is_none());
        if let Some(earlier) = earlier.copied().filter(|earlier| headings[index].span.start < earlier.at.end) {
            headings[index].span.end = earlier.at.end;
            index += 1;
            headings.insert(index, Heading::unnamed(Span { start: word.at.start, end: word.at.start + 1 }));
        }
        // A heading grows to hold its words, but never into its neighbours.
        let least = index.checked_sub(1).map_or(0, |left| headings[left].span.end + 1);
        let most = headings.get(index + 1).map_or(u32::MAX, |right| right.span.start.saturating_sub(1));
        let heading = &mut headings[index];
        if least <= word.at.start && word.at.end <= most {
            heading.span =
                Span { start: heading.span.start.min(word.at.start), end: heading.span.end.max(word.at.end) };
        }
        heading.apart |= current.is_none() && word.at.start == heading.span.start;
        heading.words.push(*word);
        // The words before, which stand over nothing, may be the start of this name.
        if current
            .is_some_and(|before| before + 1 == index && headings[before].words.iter().all(|it| it.line == word.line))
        {
            headings[index].apart = false;
        }
        current = Some(index);
    }
}

/// The heading beside `place` that `word` just misses, as it does where a line of the header has slipped.
fn adrift_from(headings: &[Heading], place: usize, word: &Word) -> Option<usize> {
    let touches = |heading: &Heading| heading.span.start <= word.at.end && word.at.start <= heading.span.end;
    (place.saturating_sub(1)..headings.len().min(place + 1)).find(|&index| touches(&headings[index]))
}

/// Whether `word` is well over both of two headings. One that `is_below` them must be flush with the pair.
fn binds(word: Span, is_below: bool, pair: &[Heading]) -> bool {
    let both = pair[0].span.to(pair[1].span);
    pair.iter().all(|heading| overlap(heading.span, word) > 1 || heading.span.len() <= 2)
        && (!is_below || word.start <= both.start + 1 && word.end + 1 >= both.end)
}

/// One heading for each stretch of a broken rule, if the rule and the words agree.
fn by_rule(headings: &[Heading], rule: &[u8]) -> Option<Vec<Heading>> {
    let stretches: Vec<Span> = Runs::new(rule, one_of(b" +|")).collect();
    let mut ruled: Vec<Heading> = Vec::new();
    let mut last_stretch = None;
    for heading in headings {
        let first = stretches.partition_point(|stretch| stretch.end <= heading.span.start);
        let stretch = *stretches.get(first).filter(|stretch| overlap(**stretch, heading.span) > 0)?;
        if stretches.get(first + 1).is_some_and(|next| overlap(*next, heading.span) > 0) {
            return None;
        }
        if last_stretch != Some(stretch) {
            ruled.push(Heading::unnamed(stretch));
        } else if heading.apart {
            return None;
        }
        ruled.last_mut()?.join(heading);
        last_stretch = Some(stretch);
    }
    let is_ordered = ruled.windows(2).all(|pair| pair[0].span.end < pair[1].span.start);
    (ruled.len() > 1 && is_ordered).then_some(ruled)
}

/// One heading for each compartment between the bars of `header`, with the outer two, if no compartment
/// holds two names.
pub fn between_bars(header: &[SourceLine]) -> Option<Vec<Heading>> {
    let bars = |line: &SourceLine| memchr::memchr_iter(b'|', line.text).count();
    let base = header.iter().max_by_key(|line| bars(line)).filter(|line| bars(line) > 0)?;
    let mut headings = Vec::new();
    let mut start = 0;
    for compartment in base.text.split(|&byte| byte == b'|') {
        let end = start + width(compartment) as u32;
        headings.push(Heading::unnamed(Span { start, end }));
        start = end + 1;
    }
    for (index, line) in header.iter().enumerate() {
        let (mut compartment, mut opening, mut previous) = (0, 0, Word::default());
        for word in words_of(header, index) {
            let before = &line.text[previous.bytes.end as usize..word.bytes.start as usize];
            match memchr::memrchr(b'|', before) {
                Some(bar) => opening = previous.at.end + bar as u32 + 1,
                None if !previous.is_blank() && !previous.is_next_to(word) => return None,
                None if previous.is_blank() => opening = word.at.start,
                None => {}
            }
            compartment += memchr::memchr_iter(b'|', before).count();
            let by_place = || headings.partition_point(|heading| heading.span.end <= opening);
            let place = if bars(line) == bars(base) { compartment } else { by_place() };
            headings.get_mut(place)?.words.push(word);
            previous = word;
        }
    }
    Some(headings)
}
