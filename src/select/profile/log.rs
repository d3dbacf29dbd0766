//! A log with each kind of event once: its first line, then its count, its last time and who else it was about.

use foldhash::{HashMap, HashSet};

use super::omitted::Omitted;
use crate::analyze::events::{EventReader, is_event};
use crate::model::{Document, Kind, Role, Type};
use crate::text::hash;

/// An event that happens less often stays word for word.
const MIN_REPEATED: usize = 3;
/// A log whose kinds of event need more memory is written out, and its counts start again.
const MAX_HELD_BYTES: usize = 1024 * 1024;
/// The names that follow an event take up to this much. The rest are counted, up to `MAX_COUNTED_SUBJECTS`.
const MAX_SUBJECT_BYTES: usize = 96;
const MAX_COUNTED_SUBJECTS: usize = 100;

#[derive(Default)]
pub struct Log {
    /// Every line but the repeats.
    document: Document,
    /// For each kind of event under the current heading, its place in `tallies`.
    kinds: HashMap<u64, usize>,
    tallies: Vec<Tally>,
}

#[derive(Default)]
struct Tally {
    /// The lines of its first events.
    lines: Vec<usize>,
    count: usize,
    last_time: Vec<u8>,
    /// The names in its later events that the first lacks.
    others: Vec<u8>,
    unlisted: usize,
    subjects: HashSet<u64>,
}

impl Log {
    /// Takes a linked document. Returns whether it is a log that can wait for more.
    pub fn add(&mut self, document: Document, omitted: &mut Omitted) -> bool {
        let events = (0..document.lines.len()).filter(|&at| is_event(&document, at)).count();
        if events < MIN_REPEATED && self.document.lines.is_empty() {
            self.document = document;
            return false;
        }
        let (goes_on, mut reader) = (!self.document.lines.is_empty(), EventReader::default());
        self.document.syntax = document.syntax;
        for (at, line) in document.lines.iter().enumerate().filter(|(_, line)| !(line.reminder && goes_on)) {
            let Some(event) = reader.read(&document, at).filter(|_| document.end(at) == at + 1) else {
                // Events under two headings, or in two records, are about two things.
                if line.role != Role::Line && !is_event(&document, at) || line.kind == Kind::Member(Type::Output) {
                    self.kinds.clear();
                }
                self.document.push_from(&document, line);
                continue;
            };
            let place = *self.kinds.entry(event.kind).or_insert(self.tallies.len());
            if place == self.tallies.len() {
                self.tallies.push(Tally::default());
            }
            let (tally, text) = (&mut self.tallies[place], document.text(line));
            tally.count += 1;
            event.time.of(text).clone_into(&mut tally.last_time);
            for subject in event.subjects {
                tally.note(subject.of(text));
            }
            match tally.count {
                ..MIN_REPEATED => {
                    tally.lines.push(self.document.lines.len());
                    self.document.push_from(&document, line);
                }
                MIN_REPEATED => omitted.repeats += MIN_REPEATED - 1,
                _ => omitted.repeats += 1,
            }
        }
        events * 2 > document.lines.len() && self.document.size() < MAX_HELD_BYTES
    }

    pub fn finish(self) -> Document {
        // For each line of a repeated event, its tally if it is the first.
        let mut repeated: HashMap<usize, Option<&Tally>> = HashMap::default();
        for tally in self.tallies.iter().filter(|tally| tally.count >= MIN_REPEATED) {
            repeated.extend(tally.lines.iter().map(|&at| (at, (at == tally.lines[0]).then_some(tally))));
        }
        if repeated.is_empty() {
            return self.document;
        }
        let mut document = Document::new(self.document.syntax);
        for (at, line) in self.document.lines.iter().enumerate() {
            match repeated.get(&at) {
                None => _ = document.push_from(&self.document, line),
                Some(None) => {}
                Some(Some(tally)) => {
                    let text = [self.document.text(line), &tally.summary()].concat();
                    // A shape of its own keeps it out of any template.
                    document.push_text(Kind::Text, line.depth, &text).take_place_of(line).shape = hash(at) as u32;
                }
            }
        }
        document
    }
}

impl Tally {
    fn note(&mut self, subject: &[u8]) {
        if self.subjects.len() >= MAX_COUNTED_SUBJECTS || !self.subjects.insert(hash(subject)) || self.count == 1 {
            return;
        }
        if self.others.len() + subject.len() < MAX_SUBJECT_BYTES {
            self.others.push(b' ');
            self.others.extend_from_slice(subject);
        } else {
            self.unlisted += 1;
        }
    }

    /// ` [10 times, last Mar 9 10:00:36; also 192.0.2.7 Gi0/2 and 3 more]`
    fn summary(&self) -> Vec<u8> {
        let mut text = format!(" [{} times", self.count).into_bytes();
        for (words, value) in [(", last ", &self.last_time), ("; also", &self.others)] {
            if !value.is_empty() {
                text.extend([words.as_bytes(), value].concat());
            }
        }
        if self.unlisted > 0 {
            let at_least = if self.subjects.len() >= MAX_COUNTED_SUBJECTS { "at least " } else { "" };
            text.extend(format!(" and {at_least}{} more", self.unlisted).bytes());
        }
        text.push(b']');
        text
    }
}
