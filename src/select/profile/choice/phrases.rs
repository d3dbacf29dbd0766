//! Which fields of a line of text stay, so that what is left still says what the device said.

use bstr::ByteSlice;

use super::{Choice, Extent, Fate};
use crate::analyze::health::Judged;
use crate::analyze::terms::{has_term, terms};
use crate::model::{Role, ValueKind};
use crate::options::Profile;
use crate::parse::names::Place;
use crate::select::profile::brief::{Topic, is_identifier};
use crate::select::profile::omitted::Cut;
use crate::select::profile::rows::is_bare_figure;
use crate::spec::common::brief as words;
use crate::text::{has_digit, scan};

/// A record's name is among so many of its first fields.
const MAX_NAME_FIELDS: usize = 3;
/// No pattern covers more fields than this.
const MAX_COVERED_FIELDS: usize = 4;

impl Choice<'_, '_> {
    /// A record's first line says what it is, so only figures that change by themselves go from it.
    pub(super) fn spare_first_line(&mut self, at: usize) {
        let (fields, range) = (self.judgement.fields(at), self.judgement.range(at..at + 1));
        let is_route = fields.iter().any(|field| matches!(field.kind, ValueKind::Prefix | ValueKind::Metric));
        let is_first_line = self.is_first_line(at);
        for (index, (cut, field)) in self.cuts[range].iter_mut().zip(fields).enumerate() {
            *cut = match *cut {
                _ if field.severity.is_some() => None,
                // A route's age has no label.
                _ if is_route && field.label.is_empty() && field.kind == ValueKind::Time => Some(Cut::Timer),
                Some(Cut::Usual) if is_route => None,
                _ if !is_first_line => *cut,
                // In `2: eth0: <UP>`, the name is a label.
                _ if index < MAX_NAME_FIELDS && (field.kind == ValueKind::Flags || field.value.is_empty()) => None,
                Some(Cut::Detail) if field.label.is_empty() || is_identifier(field) => None,
                Some(Cut::Zero | Cut::Default | Cut::Usual) if field.label.is_empty() => None,
                _ if index == 0 => None,
                cut => cut,
            };
        }
    }

    /// Applies a spec's `drop` patterns, each of which covers whole fields.
    pub(super) fn cut_listed_phrases(&mut self, at: usize) {
        let Some(brief) = self.specs[at].and_then(|spec| spec.brief.as_ref()) else { return };
        let (text, fields) = (self.document.text(&self.document.lines[at]), self.judgement.fields(at));
        let (first, mut listed_end) = (self.judgement.range(at..at + 1).start, 0);
        for (index, field) in fields.iter().enumerate().skip(usize::from(self.is_out_of_reach(at))) {
            let start = if index == 0 { 0 } else { field.phrase().start };
            let may_end = |end: usize| text.get(start + end).is_none_or(|next| !next.is_ascii_alphanumeric());
            // A `*` does not run on into the next `label: value` or count.
            let is_wall = |at: usize| {
                let is_apart =
                    |next: &Judged| next.is_assigned(text) || next.kind == ValueKind::Number && is_count(next);
                fields[index + 1..]
                    .iter()
                    .take(MAX_COVERED_FIELDS)
                    .any(|next| next.phrase().start == start + at && is_apart(next))
            };
            if field.kind != ValueKind::FreeText || index == 0 {
                let length = brief.drop.longest(&text[start..], may_end, is_wall);
                listed_end = listed_end.max(length.map_or(0, |length| start + length));
            }
            let is_needed = field.severity.is_some()
                || self.topics.of(field.label) == Topic::History && self.cuts[first + index].is_none();
            if field.phrase().end <= listed_end && !is_needed && self.extents[at] == Extent::Brief {
                self.cuts[first + index] = Some(Cut::Listed);
            }
        }
    }

    /// Settles the fields of a text line, of which some cannot be read without others.
    pub(super) fn choose_phrases(&mut self, at: usize) {
        let (document, judgement, line) = (self.document, self.judgement, &self.document.lines[at]);
        let (fields, is_first_line) = (judgement.fields(at), self.is_first_line(at));
        let cuts = &mut self.cuts[judgement.range(at..at + 1)];
        // A reason may hold anything, so it runs to the end of its line: `Last reset 3w0d, Notification sent (...)`.
        let explains = |index: &usize| cuts[*index].is_none() && has_term(fields[*index].label, words::EXPLANATIONS);
        if let Some(reason) = (0..fields.len()).find(explains) {
            cuts[reason..].fill(None);
        }
        spare_sentences(document.text(line), fields, cuts);
        // The name in `Queue 3: 5` is part of a label, and goes with its value.
        for index in (1..fields.len()).rev().filter(|&index| is_in_label(&fields[index - 1], &fields[index])) {
            cuts[index] = cuts[index].filter(|_| !is_first_line || cuts[index - 1].is_some());
            cuts[index - 1] = cuts[index];
        }
        // Bare figures go with the label before them, and are told apart only by their places.
        let mut start = 0;
        for group in fields.chunk_by(|_, next| is_bare_figure(next)) {
            let cuts = &mut cuts[start..start + group.len()];
            let covers_all = !matches!(cuts[0], None | Some(Cut::Zero | Cut::Default | Cut::Usual));
            let stays = group.iter().any(|field| field.severity.is_some()) || !covers_all && cuts.contains(&None);
            let cut = if stays { None } else { cuts[0] };
            for own in cuts
                .iter_mut()
                .filter(|own| **own != Some(Cut::Listed) || group.iter().any(|field| field.severity.is_some()))
            {
                *own = cut;
            }
            start += group.len();
        }
        // A bare number and the words next to it are one phrase that the lexer could not read: `1123 are best`.
        for index in 1..fields.len() {
            let (number, words) = (&fields[index - 1], &fields[index]);
            let is_phrase = number.label.is_empty()
                && number.kind == ValueKind::Number
                && words.phrase().start == number.phrase().end + 1;
            if is_phrase && cuts[index - 1..=index].contains(&None) {
                cuts[index - 1..=index].fill(None);
            }
        }
        let Some(kept) = cuts.iter().position(Option::is_none) else { return };
        let has_lines = document.end(at) > at + 1;
        let is_heading = has_lines
            && !is_first_line
            && fields
                .iter()
                .all(|field| field.label.is_empty() && field.kind == ValueKind::Text && field.severity.is_none());
        let is_scope =
            line.role == Role::Scope && has_lines && self.profile == Profile::Errors && judgement.of_line(at).is_none();
        if is_heading || is_scope {
            return;
        }
        if needs_first(&fields[0], &fields[kept]) && (cuts[0] != Some(Cut::Listed) || fields[kept].severity.is_some()) {
            cuts[0] = None;
        }
        self.fates[at] = Fate::Fields;
        if let Some(labels) = judgement.labels_line(at) {
            self.cuts[judgement.range(labels..labels + 1)].fill(None);
            self.fates[labels] = Fate::Whole;
        }
        // In a row that no header explains, a value is known only by its place.
        let text = document.text(line);
        let is_labelled = fields.iter().any(|field| field.is_assigned(text)) || text.contains_str(", ");
        let has_bare_cells = fields.iter().skip(1).any(|field| field.label.is_empty()) && !is_labelled;
        if has_bare_cells && scan::has_gap(text) {
            self.cuts[judgement.range(at..at + 1)].fill(None);
        }
        if line.aligned || judgement.labels_line(at).is_some() {
            self.cuts[judgement.range(at..at + 1)].fill(None);
            self.fates[at] = Fate::Whole;
        }
    }
}

pub(super) fn is_in_label(field: &Judged, next: &Judged) -> bool {
    next.phrase().start < field.phrase().end
}

/// Without its usual words, a sentence would say something else: `permit tcp any host 192.0.2.1 eq 443`. So a
/// clause with no colon loses them only if it goes whole.
fn spare_sentences(text: &[u8], fields: &[Judged], cuts: &mut [Option<Cut>]) {
    let adjoin =
        |a: &Judged, b: &Judged| matches!(text.get(a.phrase().end..b.phrase().start), Some(b" " | b"\" " | b" \""));
    let mut start = 0;
    for clause in fields.chunk_by(adjoin) {
        let cuts = &mut cuts[start..start + clause.len()];
        start += clause.len();
        // `Last clearing of "show interface" counters never`
        let is_quoted = |field: &Judged| {
            text[..field.phrase().end].ends_with(field.value) && text[field.phrase().end..].starts_with(b"\"")
        };
        let (last, rest) = (cuts[cuts.len() - 1], &clause[..clause.len() - 1]);
        let is_wording =
            |field: &Judged| !has_digit(field.value) && field.severity.is_none() && !field.is_assigned(text);
        if last.is_some() && rest.iter().any(is_quoted) && rest.iter().all(is_wording) {
            cuts.fill(cuts[cuts.len() - 1]);
        }
        if !cuts.contains(&None) {
            continue;
        }
        for (cut, field) in cuts.iter_mut().zip(clause) {
            if matches!(cut, Some(Cut::Usual | Cut::Default | Cut::Further)) && !field.is_assigned(text) {
                *cut = None;
            }
        }
    }
}

/// Whether a line's first field says what a later one is of: `RX packets:900 dropped:5`, `7 packets output, 3 errors`.
fn needs_first(first: &Judged, later: &Judged) -> bool {
    let is_vague = terms(later.label).all(|term| words::VAGUE.contains(term)) && later.kind != ValueKind::Text;
    let has_direction = |field: &Judged| has_term(field.label, words::DIRECTIONS);
    match is_count(first) {
        true => is_vague && has_direction(first),
        false => is_vague || has_direction(first) && !has_direction(later),
    }
}

/// Whether a field's label follows its value: `44 CRC`.
fn is_count(field: &Judged) -> bool {
    matches!(field.place, Place::Text { phrase, value } if phrase.start == value.start && phrase.end > value.end)
}
