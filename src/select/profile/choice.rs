//! Which records, lines and fields a profile keeps.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::brief::{Topic, Topics, is_identifier};
use super::omitted::{Cut, Omitted};
use super::rows::is_bare_figure;
use super::{Output, join, name_line, prose};
use crate::analyze::events::is_event;
use crate::analyze::health::{Judged, Judgement, Meaning, Reading, Severity, Verdict};
use crate::analyze::terms::{has_term, terms};
use crate::model::{Document, Kind, Role, Syntax, Type, ValueKind, level};
use crate::options::Profile;
use crate::parse::names::{Names, Place};
use crate::parse::records::name_column;
use crate::select::Selection;
use crate::spec::Spec;
use crate::spec::common::brief as words;
use crate::text::{has_digit, scan, shape};

/// Fields of fewer bytes, all together, cost less than the marker that would stand for them.
const MIN_CUT_BYTES: usize = 40;

/// Beside those that it needs, a record keeps so many fields, and the rest of the line that the last is on.
const MAX_FURTHER_FIELDS: usize = 6;
/// A record's name is among so many of its first fields.
const MAX_NAME_FIELDS: usize = 3;

/// How much of a record stays.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Nothing,
    /// Its name, its states and its findings.
    States,
    Brief,
}

/// What becomes of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It shows only if a line under it does.
    Frame,
    /// It shows those of its fields that stay.
    Fields,
    /// It stays as it is, on a line of its own.
    Whole,
}

pub struct Choice<'a, 'd> {
    profile: Profile,
    pub document: &'d Document,
    pub judgement: &'a Judgement<'d>,
    /// For each line, the spec that may drop from it.
    pub specs: Vec<Option<&'a Spec>>,
    extents: Vec<Extent>,
    pub fates: Vec<Fate>,
    /// For each field of the judgement, why it goes.
    cuts: Vec<Option<Cut>>,
    topics: Topics<'d>,
    /// For each header, which columns stay.
    columns: HashMap<usize, Vec<bool>>,
    fine_records: usize,
    /// Some record stays without the fine records within it.
    drops_parts: bool,
}

impl<'a, 'd> Choice<'a, 'd> {
    pub fn new(
        profile: Profile,
        document: &'d Document,
        judgement: &'a Judgement<'d>,
        outputs: &'a [Output],
        omitted: &mut Omitted,
    ) -> Self {
        let count = document.lines.len();
        let mut choice = Choice {
            profile,
            document,
            judgement,
            specs: vec![None; count],
            extents: vec![Extent::Brief; count],
            fates: vec![Fate::Frame; count],
            cuts: vec![None; judgement.range(0..count).len()],
            topics: Topics::default(),
            columns: HashMap::default(),
            fine_records: 0,
            drops_parts: false,
        };
        for output in outputs {
            choice.specs[output.lines.clone()].fill(output.spec.as_deref());
        }
        choice.choose_records();
        choice.cut_fields();
        choice.choose_lines();
        for output in outputs.iter().filter(|output| output.syntax == Syntax::Config) {
            choice.fates[output.lines.clone()].fill(Fate::Frame);
        }
        choice.account(omitted);
        choice
    }

    pub fn select(&self, selection: &mut Selection) {
        for (&header, stay) in &self.columns {
            selection.keep_columns(header, stay.clone());
        }
        join::select(self, selection);
    }

    pub fn select_whole_records(&self, selection: &mut Selection) {
        let (document, mut at) = (self.document, 0);
        while at < document.lines.len() {
            let is_listed = document.lines[at].role == Role::Record && self.judgement.set_size(at) > 1;
            match self.extents[at] {
                Extent::Nothing => {}
                _ if is_listed => selection.keep_node(at),
                _ => selection.keep_line(at),
            }
            at = if is_listed { document.end(at) } else { at + 1 };
        }
    }

    /// Whether records stay under `errors` or `updown` only because nothing shows how they are.
    pub fn is_unjudged(&self) -> bool {
        let (document, judgement) = (self.document, self.judgement);
        let is_unknown = |at| judgement.verdict(at) == Verdict::Unknown && !is_event(document, at);
        self.profile == Profile::Errors
            && document.syntax != Syntax::Config
            && self.fine_records == 0
            && document.records().next().is_some()
            && document.records().all(is_unknown)
            && document.nodes(0..document.lines.len()).all(|at| judgement.of_node(at).is_none())
    }

    pub fn cuts(&self, at: usize) -> &[Option<Cut>] {
        &self.cuts[self.judgement.range(at..at + 1)]
    }

    /// Whether the judgement's field at `index` stays.
    pub fn stays(&self, index: usize) -> bool {
        self.cuts[index].is_none()
    }

    fn choose_records(&mut self) {
        let (document, judgement) = (self.document, self.judgement);
        for at in 0..document.lines.len() {
            let above = document.parent(at).map_or(Extent::Brief, |parent| self.extents[parent]);
            let goes_on = || document.parent(at).is_some_and(|parent| document.lines[parent].kind == Kind::Row);
            let is_record = document.lines[at].role == Role::Record && !is_event(document, at) && !goes_on();
            let has_state = || (at..document.end(at)).any(|line| self.has_state(line));
            let is_one_of_many = judgement.set_size(at) > 1;
            let is_vouched_for = || is_one_of_many && self.specs[at].is_some_and(|spec| spec.errors) && !has_state();
            self.extents[at] = match (self.profile, judgement.verdict(at)) {
                _ if above == Extent::Nothing || !is_record => above,
                (Profile::Updown, _) if has_state() => Extent::States,
                (Profile::Errors, Verdict::Fine) => Extent::Nothing,
                (Profile::Errors, Verdict::Unknown) if is_vouched_for() => Extent::Nothing,
                (Profile::Errors, Verdict::Flagged(_))
                    if is_one_of_many && document.lines[at].kind != Kind::Row && has_state() =>
                {
                    Extent::States
                }
                _ => above,
            };
            if self.extents[at] == Extent::Nothing && above != Extent::Nothing {
                let is_listed =
                    |above: usize| document.lines[above].role == Role::Record && judgement.set_size(above) > 1;
                match document.ancestors(at).any(is_listed) {
                    true => self.drops_parts = true,
                    false => self.fine_records += 1,
                }
            }
        }
    }

    fn has_state(&self, at: usize) -> bool {
        self.judgement.fields(at).iter().any(|field| self.is_state(at, field))
    }

    fn is_state(&self, at: usize, field: &Judged) -> bool {
        field.is_state() || !field.label.is_empty() && self.specs[at].is_some_and(|spec| spec.updown.name(field.label))
    }

    /// Gives each field the reason why it can go, and then takes back those that are needed after all.
    fn cut_fields(&mut self) {
        let (document, judgement) = (self.document, self.judgement);
        let (is_legal, mut listed_end) = (prose::legal_lines(document), 0);
        for (at, line) in document.lines.iter().enumerate() {
            if self.extents[at] == Extent::Nothing || line.role == Role::Host || is_event(document, at) {
                continue;
            }
            let brief = self.specs[at].and_then(|spec| spec.brief.as_ref());
            if brief.is_some_and(|brief| brief.drop_blocks.open(&document.words(line))) && !self.is_first_line(at) {
                listed_end = listed_end.max(document.end(at));
            }
            let whole_cut = match line.kind {
                _ if at < listed_end => Some(Cut::Listed),
                Kind::Text if is_legal[at] => Some(Cut::Legal),
                Kind::Text if prose::is_encoded(document.text(line)) => Some(Cut::Internal),
                Kind::Row if brief.is_some_and(|brief| brief.drop.name(&document.words(line))) => Some(Cut::Listed),
                _ => None,
            };
            for (index, field) in judgement.range(at..at + 1).zip(judgement.fields(at)) {
                let is_listed = line.has_cells() && brief.is_some_and(|brief| brief.drop_columns.name(field.label));
                self.cuts[index] = match self.extents[at] {
                    _ if field.severity.is_some() => None,
                    Extent::States => (!self.is_needed_with_states(at, field)).then_some(Cut::Detail),
                    _ if is_listed => Some(Cut::Listed),
                    _ => whole_cut.or_else(|| self.topics.cut(field)),
                };
            }
            if line.kind == Kind::Text && whole_cut.is_none() {
                self.spare_first_line(at);
                self.cut_listed_phrases(at);
            }
        }
        self.spare_subject(0..document.lines.len());
        self.cut_to_one_line();
        let bytes = |(field, _): (&Judged, _)| field.label.len() + field.value.len();
        let cut = judgement.all_fields().iter().zip(&self.cuts).filter(|(_, cut)| cut.is_some());
        if cut.map(bytes).sum::<usize>() < MIN_CUT_BYTES && self.fine_records == 0 {
            self.cuts.fill(None);
        }
    }

    /// Among its fellows, a record keeps only the first few of the fields that no rule speaks for or against.
    fn cut_to_one_line(&mut self) {
        let (document, judgement) = (self.document, self.judgement);
        // The records that the line is in, each with how many such fields it has kept.
        let mut records: Vec<(usize, usize)> = Vec::new();
        for (at, line) in document.lines.iter().enumerate() {
            records.retain(|&(record, _)| at < document.end(record));
            if line.role == Role::Record && document.end(at) > at + 1 && judgement.set_size(at) > 1 {
                records.push((at, 0));
            }
            let Some((_, kept)) = records.last_mut() else { continue };
            if line.kind == Kind::Row
                || self.extents[at] != Extent::Brief
                || self.is_first_line(at)
                || is_event(document, at)
            {
                continue;
            }
            let is_full = *kept >= MAX_FURTHER_FIELDS;
            for (index, field) in judgement.range(at..at + 1).zip(judgement.fields(at)) {
                if self.cuts[index].is_none() && !self.topics.is_needed(field) {
                    *kept += 1;
                    self.cuts[index] = is_full.then_some(Cut::Further);
                }
            }
        }
    }

    /// Whether a field helps to read a record that shows only its states and findings.
    fn is_needed_with_states(&mut self, at: usize, field: &Judged<'d>) -> bool {
        let is_key = self.specs[at]
            .is_some_and(|spec| spec.key.iter().any(|key| key.as_bytes().eq_ignore_ascii_case(field.label)));
        let is_blank = self.topics.cut(field) == Some(Cut::Default);
        let tells_why = self.topics.of(field.label) == Topic::History || field.column.meaning == Meaning::Reason;
        let is_description = field.kind == ValueKind::FreeText || field.column.meaning == Meaning::FreeText;
        let is_essential = is_description || self.topics.of(field.label) == Topic::Essential;
        is_key
            || self.is_state(at, field)
            || !is_blank && (tells_why || self.profile == Profile::Errors && is_essential)
    }

    /// A record's first line says what it is, so only figures that change by themselves go from it.
    fn spare_first_line(&mut self, at: usize) {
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

    /// Whether line `at` names a record or a scope. A lone `label: value` that recurs is no more than a field.
    pub fn is_first_line(&self, at: usize) -> bool {
        let (document, line) = (self.document, &self.document.lines[at]);
        let fields = self.judgement.fields(at);
        let is_nested = || document.ancestors(at).any(|above| document.lines[above].role == Role::Record);
        let is_one_field = document.end(at) == at + 1 && fields.windows(2).all(|pair| is_in_label(&pair[0], &pair[1]));
        match line.role {
            _ if is_one_field && fields.last().is_some_and(|field| !field.label.is_empty()) && line.level >= level::BODY => false,
            Role::Scope => line.level < level::BODY || document.end(at) > at + 1 && !is_nested(),
            Role::Record if !is_nested() => true,
            Role::Record => line.shape <= shape::NUMBERED || fields.first().is_some_and(is_identifier),
            _ => false,
        }
    }

    /// Applies a spec's `drop` patterns, each of which covers whole fields.
    fn cut_listed_phrases(&mut self, at: usize) {
        let Some(brief) = self.specs[at].and_then(|spec| spec.brief.as_ref()) else { return };
        let (text, fields) = (self.document.text(&self.document.lines[at]), self.judgement.fields(at));
        let (first, mut listed_end) = (self.judgement.range(at..at + 1).start, 0);
        for (index, field) in fields.iter().enumerate().skip(usize::from(self.is_first_line(at))) {
            let start = if index == 0 { 0 } else { field.phrase().start };
            let may_end = |end: usize| text.get(start + end).is_none_or(|next| !next.is_ascii_alphanumeric());
            if field.kind != ValueKind::FreeText || index == 0 {
                let length = brief.drop.longest(&text[start..], may_end, |_| false);
                listed_end = listed_end.max(length.map_or(0, |length| start + length));
            }
            let is_needed = field.severity.is_some()
                || self.topics.of(field.label) == Topic::History && self.cuts[first + index].is_none();
            if field.phrase().end <= listed_end && !is_needed && self.extents[at] == Extent::Brief {
                self.cuts[first + index] = Some(Cut::Listed);
            }
        }
    }

    /// Where totals, timers or internals are most of what is there, they are what the user asked for.
    fn spare_subject(&mut self, lines: Range<usize>) {
        let range = self.judgement.range(lines);
        let fields = &self.judgement.all_fields()[range.clone()];
        let staying = self.cuts[range.clone()]
            .iter()
            .zip(fields)
            .filter(|(cut, field)| cut.is_none() && !field.label.is_empty())
            .count();
        let has_states = fields.iter().any(Judged::is_state);
        for subject in [Cut::Total, Cut::Timer] {
            let cuts = &mut self.cuts[range.clone()];
            if !has_states && cuts.iter().filter(|cut| **cut == Some(subject)).count() > staying {
                cuts.iter_mut().filter(|cut| **cut == Some(subject)).for_each(|cut| *cut = None);
            }
        }
    }

    fn choose_lines(&mut self) {
        let (document, judgement) = (self.document, self.judgement);
        let mut names = Names::new(document);
        self.keep_members_alike();
        for (at, line) in document.lines.iter().enumerate() {
            if self.extents[at] == Extent::Nothing || line.reminder && line.kind != Kind::Header {
                continue;
            }
            match line.kind {
                Kind::Header => self.choose_columns(at),
                Kind::Row => {}
                Kind::Text if judgement.of_line(at) == Some(Severity::DeviceError) || is_event(document, at) => {
                    self.fates[at] = Fate::Whole;
                }
                Kind::Text => self.choose_phrases(at),
                Kind::Exact | Kind::Note | Kind::Member(Type::Output) => self.fates[at] = Fate::Whole,
                Kind::Member(_) => {
                    if let Some(name) = name_line(&mut names, document, at) {
                        self.cuts[judgement.range(name..name + 1)].fill(None);
                    }
                    if self.stays_in_tree(at) {
                        self.cuts[judgement.range(at..at + 1)].fill(None);
                        self.fates[at] = Fate::Whole;
                    }
                }
            }
        }
    }

    /// A tree's records become rows, in which a blank means "no such member". So a member stays in all or in none.
    fn keep_members_alike(&mut self) {
        let (document, judgement) = (self.document, self.judgement);
        let is_shown =
            |at: &usize| matches!(document.lines[*at].kind, Kind::Member(_)) && self.extents[*at] != Extent::Nothing;
        let members = (0..document.lines.len()).filter(is_shown).flat_map(|at| judgement.range(at..at + 1));
        let (staying, cut): (Vec<usize>, Vec<usize>) = members.partition(|&index| self.cuts[index].is_none());
        let keys: HashSet<u64> = staying.into_iter().map(|index| judgement.all_fields()[index].key).collect();
        for index in cut.into_iter().filter(|&index| keys.contains(&judgement.all_fields()[index].key)) {
            self.cuts[index] = None;
        }
    }

    fn stays_in_tree(&self, at: usize) -> bool {
        let line = &self.document.lines[at];
        let is_item = self.document.cell(line, 0).is_empty();
        match self.cuts(at).first() {
            None => line.role == Role::Record || line.depth == 0,
            // A list of scalars, such as an AS path, stays or goes whole.
            Some(Some(Cut::Zero | Cut::Default | Cut::Usual)) if is_item => true,
            Some(cut) => cut.is_none(),
        }
    }

    /// Settles the fields of a text line, of which some cannot be read without others.
    fn choose_phrases(&mut self, at: usize) {
        let (document, judgement, line) = (self.document, self.judgement, &self.document.lines[at]);
        let (fields, is_first_line) = (judgement.fields(at), self.is_first_line(at));
        let cuts = &mut self.cuts[judgement.range(at..at + 1)];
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

    /// A column goes only if every cell in it can.
    fn choose_columns(&mut self, header: usize) {
        let (document, judgement) = (self.document, self.judgement);
        let is_row = |&at: &usize| document.lines[at].kind == Kind::Row && document.header(at) == Some(header);
        let all_rows: Vec<usize> = (header + 1..document.end(header)).filter(is_row).collect();
        let (name, width) = (name_column(document, header), document.cells(&document.lines[header]).len());
        let is_nested = document.ancestors(header).any(|above| document.lines[above].role == Role::Record);
        let (mut stay, mut rows) = (vec![false; width], Vec::new());
        for &row in all_rows.iter().filter(|&&row| self.extents[row] != Extent::Nothing) {
            let staying = || self.cuts(row).iter().enumerate().filter(|&(column, cut)| cut.is_none() && column != name);
            let has_no_other = width == 1 && self.cuts(row).contains(&None);
            let is_listed = self.cuts(row).iter().all(|cut| *cut == Some(Cut::Listed));
            let is_named = !is_nested && !is_listed || self.cuts(row).contains(&Some(Cut::Usual));
            if is_named || has_no_other || staying().next().is_some() || judgement.of_line(row).is_some() {
                staying().for_each(|(column, _)| stay[column] = true);
                rows.push(row);
            }
        }
        stay[..=name].fill(true);
        // A column that is the same in most rows is data, unless it is the same in all.
        for &row in &rows {
            for (column, (field, cut)) in judgement.fields(row).iter().zip(self.cuts(row)).enumerate() {
                let is_evidence = field.reading == Reading::Good && self.extents[row] == Extent::Brief;
                stay[column] |= *cut == Some(Cut::Usual) && (field.alike < field.fellows || !is_nested) || is_evidence;
            }
        }
        // Text among the rows may be lined up under the header.
        let has_text = (header + 1..document.end(header))
            .any(|at| document.lines[at].aligned && self.extents[at] != Extent::Nothing);
        if has_text {
            stay.fill(true);
        }
        for &row in &rows {
            self.fates[row] = Fate::Whole;
            for (cut, _) in self.cuts[judgement.range(row..row + 1)].iter_mut().zip(&stay).filter(|(_, stays)| **stays)
            {
                *cut = None;
            }
        }
        if document.end(header) == header + 1 && !is_nested {
            self.fates[header] = Fate::Whole;
        } else if stay.contains(&false) {
            self.columns.insert(header, stay);
        }
    }

    fn account(&self, omitted: &mut Omitted) {
        omitted.fine_records += self.fine_records;
        if self.drops_parts {
            omitted.add(Cut::Detail);
        }
        for at in (0..self.fates.len()).filter(|&at| self.extents[at] != Extent::Nothing) {
            self.cuts(at).iter().flatten().for_each(|&cut| omitted.add(cut));
            let brief = self.specs[at].and_then(|spec| spec.brief.as_ref());
            if let Some(brief) = brief.filter(|_| self.cuts(at).contains(&Some(Cut::Listed))) {
                omitted.add_listed(&brief.omits);
            }
        }
    }
}

fn is_in_label(field: &Judged, next: &Judged) -> bool {
    next.phrase().start < field.phrase().end
}

/// Without its usual words, a sentence would say something else: `permit tcp any host 192.0.2.1 eq 443`. So a
/// clause with no colon loses them only if it goes whole.
fn spare_sentences(text: &[u8], fields: &[Judged], cuts: &mut [Option<Cut>]) {
    let adjoin = |a: &Judged, b: &Judged| matches!(text.get(a.phrase().end..b.phrase().start), Some(b" " | b"\" " | b" \""));
    let mut start = 0;
    for clause in fields.chunk_by(adjoin) {
        let cuts = &mut cuts[start..start + clause.len()];
        start += clause.len();
        // `Last clearing of "show interface" counters never`
        let is_never = clause[clause.len() - 1].value == b"never" && cuts[cuts.len() - 1].is_some();
        if is_never && clause.iter().all(|field| !has_digit(field.value) && field.severity.is_none()) {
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
    let is_count = matches!(first.place, Place::Text { phrase, value } if phrase.start == value.start);
    let is_vague = terms(later.label).all(|term| words::VAGUE.contains(term)) && later.kind != ValueKind::Text;
    let has_direction = |field: &Judged| has_term(field.label, words::DIRECTIONS);
    match is_count {
        true => is_vague && has_direction(first),
        false => is_vague || has_direction(first) && !has_direction(later),
    }
}
