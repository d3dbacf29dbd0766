//! A line of text as fields.
//!
//! Commas, brackets and gaps cut a line into clauses. A clause is `label: value`, `label is value`, a
//! count with its label (`44 CRC`), or labels and values in turn (`mtu 1500 state UP`).

use std::ops::Range;

use crate::model::{Field, ValueKind};
use crate::spec::common::fields as words;
use crate::text::class::{self, Class};
use crate::text::lexer::{Word, lex};
use crate::text::{Span, scan};

/// A longer line is one field of text.
pub const MAX_LINE_BYTES: usize = 2048;
/// More words than this after a value are a phrase of their own, and no unit.
const MAX_UNIT_WORDS: usize = 2;

/// As in `ip ospf network point-to-point`.
const MAX_KEYWORDS: usize = 4;

/// Reads one line after another, and reuses its buffers.
#[derive(Default)]
pub struct FieldReader {
    words: Vec<Word>,
    fields: Vec<Field>,
}

impl FieldReader {
    /// The fields of `text`, in order. A line with lines under it `is_heading`: its last colon leads to those.
    pub fn read(&mut self, text: &[u8], is_heading: bool) -> &[Field] {
        self.fields.clear();
        if text.len() > MAX_LINE_BYTES {
            let whole = Span::new(0..text.len());
            let label = Span::default();
            self.fields.push(Field { label, value: whole, phrase: whole, kind: ValueKind::Text, in_label: false });
            return &self.fields;
        }
        lex(text, &mut self.words);
        if is_heading && self.words.iter().filter(|word| word.link.assigns).count() == 1 {
            self.words.pop_if(|last| last.span.is_empty() && last.link.assigns);
        }
        Clauses { text, words: &mut self.words, fields: &mut self.fields }.read();
        // With no value between them, as in `a: b:`, a label's place could start within the value before it.
        self.fields.dedup_by(|next, field| next.value.start < field.value.end);
        &self.fields
    }

    /// The field of a statement in configuration: its keywords, and the rest as their value.
    pub fn read_statement(&mut self, text: &[u8]) -> &[Field] {
        let text = text.strip_suffix(b";").or(text.strip_suffix(b"{")).unwrap_or(text).trim_ascii_end();
        let is_keyword = |word: &[u8]| word[0].is_ascii_lowercase() && Class::of(word) == Class::Plain;
        let spans: Vec<Span> = scan::word_spans(text).take(MAX_KEYWORDS + 1).collect();
        let mut count = spans.iter().take(spans.len().max(1) - 1).take_while(|word| is_keyword(word.of(text))).count();
        if let Some(last) = spans[..count].iter().position(|word| words::FREE_TEXT.contains(word.of(text))) {
            count = last + 1;
        }
        let whole = Span::new(0..text.len());
        self.fields.clear();
        self.fields.push(match count {
            _ if text.starts_with(b"no ") || text.starts_with(b"undo ") => Field::unlabelled(whole, ValueKind::Text),
            0 => Field::unlabelled(Span::new(0..text.len()), ValueKind::Text),
            _ => {
                let (label, value) = (spans[0].to(spans[count - 1]), spans[count].to(whole));
                let kind = if words::FREE_TEXT.contains(spans[count - 1].of(text)) {
                    ValueKind::FreeText
                } else {
                    ValueKind::Name
                };
                Field { label, value, phrase: whole, kind, in_label: false }
            }
        });
        &self.fields
    }
}

/// Ranges here are indexes into `words`.
struct Clauses<'a> {
    text: &'a [u8],
    words: &'a mut [Word],
    fields: &'a mut Vec<Field>,
}

impl Clauses<'_> {
    fn read(&mut self) {
        let mut at = self.leading_time().or_else(|| self.leading_link()).unwrap_or_else(|| self.leading_flags());
        while at < self.words.len() {
            let end = self.clause_end(at);
            if self.is_event(at) {
                at = self.push_without_colon(at..at + 1, ValueKind::Event);
            } else if at + 1 < end && self.is_event(at + 1) && self.words[at].class == Class::Name {
                // The host in `sw1 %PM-4-ERR: ...` is no part of a label.
                at = self.push_without_colon(at..at + 1, ValueKind::Name);
            } else if let Some(value) = self.next_assigned(at..end) {
                at = self.assignments(at..value, end);
            } else if at == 0 && end > 2 && self.word(0) == b"default" && matches!(self.word(1), b"via" | b"dev") {
                self.push(0..0, 0..1, ValueKind::Prefix);
                at = 1;
            } else if at == 0 && self.words.len() > 1 && words::FREE_TEXT.contains(self.word(0)) {
                return self.push_free_text(0..1);
            } else if self.is_padded_label(at..end) {
                self.words[end].link.assigns = true;
            } else {
                self.sentence(at..end);
                at = end;
            }
        }
    }

    fn word(&self, at: usize) -> &[u8] {
        self.words[at].span.of(self.text)
    }

    fn is_prose(&self, at: usize) -> bool {
        self.words[at].class.is_prose()
    }

    fn is_event(&self, at: usize) -> bool {
        self.words[at].class == Class::Name && self.word(at).starts_with(b"%")
    }

    fn clause_end(&self, start: usize) -> usize {
        (start + 1..self.words.len())
            .find(|&at| self.breaks_before(at) && !self.continues_duration(at))
            .unwrap_or(self.words.len())
    }

    fn breaks_before(&self, at: usize) -> bool {
        self.words.get(at).is_none_or(|word| (word.link.pause || word.link.gap) && !word.link.assigns)
    }

    /// The commas in `2 weeks, 5 days, 8:24:38 ago` are within one value, unlike that in `10 sec, 5 minute rate 0`.
    fn continues_duration(&self, at: usize) -> bool {
        let is_amount = |at: usize| {
            self.words[at].class == Class::Number && at + 1 < self.words.len() && class::is_time_unit(self.word(at + 1))
        };
        if at < 2 || self.words[at].link.gap || !is_amount(at - 2) {
            return false;
        }
        let end = at + 1 + usize::from(is_amount(at));
        (is_amount(at) || self.words[at].class == Class::Time) && (self.breaks_before(end) || self.word(end) == b"ago")
    }

    fn next_assigned(&self, range: Range<usize>) -> Option<usize> {
        (range.start + 1..range.end).find(|&at| self.words[at].link.assigns)
    }

    /// Adds the time that opens a log message, and any serial number before it. Returns where they end.
    fn leading_time(&mut self) -> Option<usize> {
        let start = usize::from(self.words.first()?.class == Class::Number && self.words.get(1)?.link.assigns);
        // NX-OS puts the year first: `2026 Mar 9 10:15:02`.
        let date = start + usize::from(is_year(self.word(start)) && start + 1 < self.words.len());
        if self.words[start].class != Class::Time && !self.leads_date(date, self.words.len()) {
            return None;
        }
        let clause = start
            + 1
            + self.words[start + 1..].iter().take_while(|word| !word.link.assigns && !word.link.pause).count();
        let end = self.value_end(date.min(clause - 1)..clause, false);
        let has_clock = (start..end).any(|at| self.words[at].class == Class::Time && self.word(at).contains(&b':'));
        if has_clock && start > 0 {
            self.push(0..0, 0..1, ValueKind::Number);
        }
        has_clock.then(|| self.push_without_colon(start..end, ValueKind::Time))
    }

    /// Adds the index and name in `2: eth0: <UP>`, whose colons make no labels. Returns where they end.
    fn leading_link(&mut self) -> Option<usize> {
        let [index, name, flags, ..] = &*self.words else { return None };
        if index.class != Class::Number || !name.link.assigns || !flags.link.assigns || !self.word(2).starts_with(b"<")
        {
            return None;
        }
        self.push_without_colon(0..1, ValueKind::Number);
        Some(self.push_without_colon(1..2, ValueKind::Interface))
    }

    /// Adds a value whose colon makes no label of it. Returns where the next clause starts.
    fn push_without_colon(&mut self, value: Range<usize>, kind: ValueKind) -> usize {
        self.push(0..0, value.clone(), kind);
        let Some(next) = self.words.get_mut(value.end) else { return value.end };
        next.link.assigns = false;
        value.end + usize::from(next.span.is_empty())
    }

    /// Adds the codes before a route's prefix, as in `O E2  192.0.2.0/24`, and returns how many there are.
    fn leading_flags(&mut self) -> usize {
        let is_flag =
            |word: &&Word| !word.link.assigns && !word.span.is_empty() && class::is_flag(word.span.of(self.text));
        let count = self.words.iter().take(2).take_while(is_flag).count();
        let leads = self.words.get(count).is_some_and(|next| next.class == Class::Address && !next.link.assigns);
        // `B>*` is codes, but `IP 192.0.2.1` is a label.
        let is_label = count == 1
            && self.word(0).iter().all(u8::is_ascii_alphanumeric)
            && self.words[0].span.len() > 1
            && self.is_prose(0)
            && leads
            && !self.words[1].link.gap;
        if count == 0 || !leads || is_label {
            return 0;
        }
        self.push(0..0, 0..count, ValueKind::Flags);
        count
    }

    /// Whether only padding leads from the clause to its value, as in `physical type      E1`.
    fn is_padded_label(&self, clause: Range<usize>) -> bool {
        let Some(next) = self.words.get(clause.end).filter(|next| next.link.gap && !next.link.pause) else {
            return false;
        };
        let next_end = self.clause_end(clause.end);
        let is_pair = clause.start == 0 && next_end == self.words.len();
        let has_value = |at: usize| !self.is_prose(at) && (!is_pair || self.words[at].class == Class::Address);
        let is_count = next.class == Class::Number && next_end > clause.end + 1 && !is_pair;
        self.is_prose(clause.start)
            && (is_pair || !next.class.is_prose() && !is_count)
            && !clause.clone().any(|at| has_value(at) || self.word(at) == b"is")
            && self.next_assigned(clause.end..next_end).is_none()
    }

    /// Adds `label: value`, and any more that follow in the clause. Returns where the next clause starts.
    fn assignments(&mut self, before: Range<usize>, end: usize) -> usize {
        let mut label = self.label_among(before);
        loop {
            let start = label.end;
            if words::FREE_TEXT.contains(self.word(start - 1)) && label.len() <= 2 && !self.is_setting(start) {
                self.push_free_text(label);
                return self.words.len();
            }
            let Some(next_value) = self.next_assigned(start..end) else { return self.last_value(label, end) };
            let next_label = self.label_start(start..next_value);
            self.labelled(label, start..next_label);
            label = next_label..next_value;
        }
    }

    /// Whether the value at `at` is quoted or follows a tight `=`, so that more settings may follow it.
    fn is_setting(&self, at: usize) -> bool {
        let before = &self.text[..self.words[at].span.start as usize];
        before.ends_with(b"=") || before.ends_with(b"\"")
    }

    /// The label among the words before a colon. What precedes it is read as fields of its own.
    fn label_among(&mut self, before: Range<usize>) -> Range<usize> {
        let is_value = |at: usize| !matches!(self.words[at].class, Class::Plain | Class::Remark | Class::Symbol);
        let Some(last_value) = before.clone().rfind(|&at| is_value(at)) else { return before };
        let names_a_thing = matches!(self.words[last_value].class, Class::Address | Class::Time)
            || last_value == 0
                && (self.words[0].class == Class::Name
                    || self.words[0].class == Class::Figure && self.word(0).contains(&b'/'))
            || before.clone().any(|at| self.word(at) == b"is");
        if last_value + 1 < before.end && names_a_thing {
            // `Gi0/1 current state: UP`
            self.sentence(before.start..last_value + 1);
            return last_value + 1..before.end;
        }
        let first = self.fields.len();
        for at in before.clone() {
            if !matches!(self.words[at].class, Class::Plain | Class::Remark | Class::Symbol) {
                self.push(
                    before.start..if self.fields.len() == first { at } else { before.start },
                    at..at + 1,
                    self.kind(at),
                );
            }
        }
        for field in &mut self.fields[first..] {
            field.in_label = true;
        }
        before
    }

    /// Where the next label starts among the words between two colons.
    fn label_start(&self, between: Range<usize>) -> usize {
        let last = between.end - 1;
        let is_capitalised = |at: usize| self.is_prose(at) && self.word(at).first().is_some_and(u8::is_ascii_uppercase);
        let is_title = |at: usize| is_capitalised(at) && self.word(at).get(1).is_some_and(u8::is_ascii_lowercase);
        let is_lower = |at: usize| self.is_prose(at) && !is_capitalised(at);
        if between.len() == 1 || self.is_setting(between.end) && self.text[self.words[last].span.end as usize] == b'=' {
            return last;
        }
        // In `Admin state:     Oper state: up`, the first label has no value.
        if self.words[between.start].link.gap
            && is_title(between.start)
            && (between.start + 1..between.end).all(is_lower)
        {
            return between.start;
        }
        let past_values = (between.start..last).rfind(|&at| !self.is_prose(at)).unwrap_or(between.start) + 1;
        let past_unit = past_values + usize::from(past_values < last && self.is_unit(past_values));
        (past_unit..between.end).find(|&at| is_capitalised(at)).unwrap_or(past_unit)
    }

    /// Adds a clause's last value. The items of `Flags: a, b, c` stay with their label.
    fn last_value(&mut self, label: Range<usize>, clause_end: usize) -> usize {
        let (start, mut end) = (label.end, clause_end);
        let follows_comma = |at: usize| {
            let between = &self.text[self.words[at - 1].span.end as usize..self.words[at].span.start as usize];
            between.trim_ascii() == b","
        };
        while clause_end == start + 1
            && end < self.words.len()
            && follows_comma(end)
            && self.clause_end(end) == end + 1
            && self.words[end].class == self.words[start].class
        {
            end += 1;
        }
        if end > clause_end {
            self.push(label, start..end, self.kind(start));
        } else {
            self.labelled(label, start..end);
        }
        end
    }

    /// Adds the words after a label. More fields may follow its value, as in `Next hop: 192.0.2.1 via ae0`.
    fn labelled(&mut self, label: Range<usize>, value: Range<usize>) {
        if value.is_empty() {
            let label = self.span(label);
            let end = self.text[label.end as usize..].iter().position(|byte| b":=".contains(byte));
            let end = label.end + end.map_or(0, |end| end as u32 + 1);
            let (value, phrase) = (Span { start: end, end }, Span { start: label.start, end });
            return self.fields.push(Field { label, value, phrase, kind: ValueKind::Text, in_label: false });
        }
        let end = self.value_end(value.clone(), true);
        let goes_on = end < value.end
            && !self.is_prose(value.start)
            && self.is_prose(end)
            && (end..value.end).any(|at| !self.is_prose(at));
        self.push(label, value.start..if goes_on { end } else { value.end }, self.kind(value.start));
        if goes_on {
            self.pairs(end..value.end);
        }
    }

    /// Adds a clause that has no colon.
    fn sentence(&mut self, clause: Range<usize>) {
        let is_verb = |at: &usize| matches!(self.word(*at), b"is" | b"are");
        let Some(verb) = (clause.start + 1..clause.end - 1).find(is_verb) else { return self.pairs(clause) };
        let (subject, predicate) = (clause.start..verb, verb + 1..clause.end);
        let is_port = subject == (0..1) && matches!(self.word(verb + 1), b"up" | b"down" | b"administratively");
        if is_port {
            self.push(0..0, subject, ValueKind::Name);
        } else if !self.is_prose(verb - 1) {
            self.pairs(subject);
        } else {
            let label = self.label_among(subject);
            // `Auto-Negotiation is turned on FEC mode is Auto` is two sentences.
            let next_verb = (verb + 2..clause.end - 1).find(|&at| self.word(at) == b"is");
            let end = next_verb.map_or(clause.end, |next| self.label_start(verb + 1..next).max(verb + 2));
            self.labelled(label, verb + 1..end);
            if end < clause.end {
                self.sentence(end..clause.end);
            }
            return;
        }
        let end = predicate.clone().find(|&at| !self.is_prose(at)).map_or(clause.end, |value| value - 1);
        if end > predicate.start {
            // In `3 are bestpaths` and `192.0.2.0/24 is directly connected`, no state follows the verb.
            let is_state = is_port
                || self.fields.last().is_some_and(|subject| {
                    !matches!(subject.kind, ValueKind::Number | ValueKind::Prefix | ValueKind::Metric)
                });
            self.push(0..0, predicate.start..end, if is_state { ValueKind::State } else { ValueKind::Text });
        }
        self.pairs(end.max(predicate.start)..clause.end);
    }

    /// Adds labels and values that take turns.
    fn pairs(&mut self, range: Range<usize>) {
        let mut at = range.start;
        let counts_first = !range.is_empty() && self.words[at].class == Class::Number;
        while at < range.end {
            let value = (at..range.end).find(|&next| self.starts_value(next, range.end)).unwrap_or(range.end);
            if value == range.end {
                return self.prose(at..value);
            }
            if counts_first
                && value == at
                && let Some(end) = self.count(at..range.end)
            {
                at = end;
                continue;
            }
            let label = self.keyword_pairs(at..value)..value;
            let mut end = self.value_end(value..range.end, true);
            let is_unit = |rest: Range<usize>| rest.len() <= MAX_UNIT_WORDS && rest.clone().all(|at| self.is_prose(at));
            if self.words[value].class == Class::Number && !label.is_empty() && is_unit(end..range.end) {
                // `Received 5 broadcasts`
                let has_keyword = end + 1 < range.end && self.pair_end(end..range.end).is_some();
                end = if has_keyword { end } else { range.end };
            }
            self.push(label, value..end, self.kind(value));
            at = end;
        }
    }

    /// Adds the count that `range` opens with, as in `44 CRC`, if it has a label. Returns its end.
    fn count(&mut self, range: Range<usize>) -> Option<usize> {
        let at = range.start;
        let label = at + 1..(at + 1..range.end).find(|&next| !self.is_prose(next)).unwrap_or(range.end);
        let is_measure = self.value_end(range.clone(), false) > at + 1;
        if is_measure && label.len() > 1 && label.end < range.end {
            // `5 minute input rate 0 bits/sec`
            let end = self.value_end(label.end..range.end, true);
            self.push(at..label.end, label.end..end, self.kind(label.end));
            return Some(end);
        }
        if self.words[at].class != Class::Number || label.is_empty() || is_measure {
            return None;
        }
        if words::ACTIONS.contains(self.word(label.start)) {
            // In `10 permit ip any any`, the number is a rule's place and counts nothing.
            self.push(at..at, at..at + 1, ValueKind::Number);
            self.push(at..at, at + 1..at + 2, ValueKind::Action);
            if at + 2 < range.end {
                self.push(at..at, at + 2..range.end, ValueKind::Rule);
            }
            return Some(range.end);
        }
        // In `827 network entries and 1406 paths`, and `3 paths via 192.0.2.1`, the last word leads on.
        let leads_on = label.end < range.end && label.len() > 1 && self.words[label.end].class != Class::Number;
        let end = label.end - usize::from(leads_on);
        self.push(label.start..end, at..at + 1, ValueKind::Number);
        Some(end)
    }

    fn starts_value(&self, at: usize, end: usize) -> bool {
        let next = Some(at + 1).filter(|&next| next < end);
        match self.words[at].class {
            Class::Plain => next.is_some_and(|next| self.leads_date(at, end) || self.is_port_apart(at, next)),
            Class::Remark => false,
            // The dash in `Version - 4` is punctuation, but the one in `Vlan -` is a value.
            Class::Symbol => next.is_none() || at == 0 && self.word(at) != b"-",
            _ => true,
        }
    }

    fn leads_date(&self, at: usize, end: usize) -> bool {
        class::is_month_or_day(self.word(at))
            && at + 1 < end
            && (!self.is_prose(at + 1) || self.leads_date(at + 1, end))
    }

    /// `Gig 0/1`
    fn is_port_apart(&self, at: usize, next: usize) -> bool {
        // `For 1/0/1` is a port, but `for 306 days` is not.
        if self.word(at).first().is_some_and(u8::is_ascii_lowercase)
            && self.word(at).len() <= 3
            && !self.word(next).contains(&b'/')
        {
            return false;
        }
        matches!(self.words[next].class, Class::Figure | Class::Number) && words::PORT_TYPES.contains(self.word(at))
    }

    fn is_unit(&self, at: usize) -> bool {
        let word = self.word(at);
        words::UNITS.contains(word) || words::COUNTED_UNITS.contains(word) || class::is_time_unit(word)
    }

    /// The end of the one value that `range` opens with.
    fn value_end(&self, range: Range<usize>, is_labelled: bool) -> usize {
        let mut end = range.start + 1;
        let mut is_time = self.words[range.start].class == Class::Time || self.leads_date(range.start, range.end);
        while end < range.end {
            let (before, class, word) = (self.words[end - 1].class, self.words[end].class, self.word(end));
            let follows_number = matches!(before, Class::Number | Class::Figure);
            let is_zone = before == Class::Time && word.len() <= 4 && word.iter().all(u8::is_ascii_uppercase);
            let goes_on = match class {
                Class::Remark => true,
                Class::Plain if follows_number && class::is_time_unit(word) => {
                    is_time = true;
                    true
                }
                Class::Plain if is_time => is_zone || class::is_month_or_day(word) || word == b"ago",
                Class::Plain | Class::Symbol if follows_number => {
                    words::UNITS.contains(word) || is_labelled && words::COUNTED_UNITS.contains(word)
                }
                Class::Time => is_time,
                Class::Number | Class::Figure if end == range.start + 1 && self.is_port_apart(range.start, end) => true,
                // The numbers of a date, or of an AS path.
                Class::Number => is_time && self.is_in_time(end, range.end) || before == Class::Number && is_labelled,
                _ => false,
            };
            if !goes_on {
                break;
            }
            end += 1;
        }
        end
    }

    /// Whether a number after part of a time is a day, a year or the count of the next unit.
    fn is_in_time(&self, at: usize, end: usize) -> bool {
        is_year(self.word(at))
            || class::is_month_or_day(self.word(at - 1))
            || at + 1 < end && class::is_time_unit(self.word(at + 1))
    }

    /// Adds the pairs among plain words that precede a label, as in `qdisc noqueue state UP qlen`.
    /// Returns where the label starts.
    fn keyword_pairs(&mut self, range: Range<usize>) -> usize {
        let mut start = range.start;
        while let Some((label_end, end)) = self.pair_end(start..range.end).filter(|&(_, end)| end < range.end) {
            self.push(start..label_end, label_end..end, ValueKind::State);
            start = end;
        }
        start
    }

    /// The ends of the label and the value of the first pair among plain words.
    fn pair_end(&self, range: Range<usize>) -> Option<(usize, usize)> {
        let start = range.start;
        if range.len() >= 2
            && self.word(start).first().is_some_and(u8::is_ascii_lowercase)
            && words::KEYWORDS.contains(self.word(start))
        {
            return Some((start + 1, start + 2));
        }
        let state = (start + 1..range.end).find(|&at| words::STATES.contains(self.word(at)))?;
        let label_end = state - usize::from(words::MODIFIERS.contains(self.word(state - 1)));
        let has_remark = state + 1 < range.end && self.words[state + 1].class == Class::Remark;
        // `Last up time` is one label, and `not set` one value.
        let ends = state + 1 + usize::from(has_remark) == range.end || words::KEYWORDS.contains(self.word(state - 1));
        (label_end > start && ends).then_some((label_end, state + 1 + usize::from(has_remark)))
    }

    /// Adds words among which no value has a digit.
    fn prose(&mut self, range: Range<usize>) {
        let start = self.keyword_pairs(range.clone());
        let (last, rest) = (range.end - 1, start..range.end);
        let is_capitals = |at: usize| self.word(at).len() > 1 && !self.word(at).iter().any(u8::is_ascii_lowercase);
        if let Some((label_end, _)) = self.pair_end(rest.clone()) {
            self.push(start..label_end, label_end..range.end, ValueKind::State);
        } else if rest.len() > 1
            && self.words[last].class == Class::Plain
            && is_capitals(last)
            && !is_capitals(last - 1)
        {
            // `Encapsulation ARPA`
            self.push(start..last, last..range.end, ValueKind::Text);
        } else {
            // `No table here` starts like a state, and is none.
            let kind = Some(self.kind(start)).filter(|&kind| {
                kind != ValueKind::State || rest.clone().skip(1).all(|at| self.words[at].class == Class::Remark)
            });
            self.push(start..start, rest, kind.unwrap_or(ValueKind::Text));
        }
    }

    fn kind(&self, at: usize) -> ValueKind {
        let (span, word) = (self.words[at].span, self.word(at));
        let is_bracketed = span.start > 0 && self.text[span.start as usize - 1] == b'[';
        let next = Some(at + 1).filter(|&next| next < self.words.len());
        let ends_with = |word: &[u8], end: &[u8]| {
            word.len() >= end.len() && word[word.len() - end.len()..].eq_ignore_ascii_case(end)
        };
        let unit = next.filter(|_| self.words[at].class == Class::Number).map_or(word, |next| self.word(next));
        match self.words[at].class {
            Class::Plain if ends_with(word, b"-duplex") => ValueKind::Duplex,
            Class::Plain if ends_with(word, b"-speed") => ValueKind::Speed,
            Class::Number | Class::Figure if words::SPEED_UNITS.iter().any(|end| ends_with(unit, end)) => {
                ValueKind::Speed
            }
            Class::Address if word.contains(&b'/') => ValueKind::Prefix,
            Class::Address => ValueKind::Address,
            Class::Time => ValueKind::Time,
            Class::Number if next.is_some_and(|next| class::is_time_unit(self.word(next))) => ValueKind::Time,
            Class::Number => ValueKind::Number,
            Class::Figure if is_bracketed && word.contains(&b'/') => ValueKind::Metric,
            Class::Figure => ValueKind::Figure,
            Class::Name if words::PORT_NAMES.opens(word) => ValueKind::Interface,
            Class::Name => ValueKind::Name,
            Class::Symbol => ValueKind::Flags,
            Class::Quoted if word.starts_with(b"<") => ValueKind::Flags,
            Class::Quoted => ValueKind::FreeText,
            Class::Plain if self.leads_date(at, self.words.len()) => ValueKind::Time,
            Class::Plain if next.is_some_and(|next| self.is_port_apart(at, next)) => ValueKind::Interface,
            Class::Plain if at > 0 && words::ADMIN_STATES.contains(word) && self.words[at].link.pause => {
                ValueKind::AdminState
            }
            Class::Plain if words::STATES.contains(word) => ValueKind::State,
            Class::Plain | Class::Remark => ValueKind::Text,
        }
    }

    fn span(&self, range: Range<usize>) -> Span {
        if range.is_empty() { Span::default() } else { self.words[range.start].span.to(self.words[range.end - 1].span) }
    }

    fn push_free_text(&mut self, label: Range<usize>) {
        let label = self.span(label);
        // Its value is the rest of the line, so no other starts within its label.
        self.fields.retain(|field| field.value.end <= label.end);
        let after = self.text[label.end as usize..].trim_ascii_start();
        let after = after.strip_prefix(b":").or(after.strip_prefix(b"=")).unwrap_or(after);
        let leader =
            if after.starts_with(b"....") { after.iter().take_while(|&&byte| byte == b'.').count() } else { 0 };
        let value = Span::new(self.text.len() - after[leader..].trim_ascii_start().len()..self.text.len());
        self.fields.push(Field { label, value, phrase: label.to(value), kind: ValueKind::FreeText, in_label: false });
    }

    fn push(&mut self, label: Range<usize>, value: Range<usize>, kind: ValueKind) {
        let (label, mut value) = (self.span(label), self.span(value));
        // Quotes around only some of a value's words are part of it.
        let inner = value.of(self.text);
        if inner.contains(&b'"') {
            value.start -= u32::from(self.text[..value.start as usize].ends_with(b"\""));
            value.end += u32::from(self.text[value.end as usize..].starts_with(b"\""));
        }
        let phrase = match label.is_empty() {
            true => value,
            false => Span { start: label.start.min(value.start), end: label.end.max(value.end) },
        };
        self.fields.push(Field { label, value, phrase, kind, in_label: false });
    }
}

fn is_year(word: &[u8]) -> bool {
    matches!(word, [b'1', b'9', _, _] | [b'2', b'0', _, _])
}

#[cfg(test)]
mod tests;
