//! Which records, lines and fields a profile keeps.

mod cells;
mod phrases;

use std::ops::Range;

use foldhash::HashMap;

use self::phrases::is_in_label;
use super::brief::{Topic, Topics, has_essential_value, is_identifier};
use super::omitted::{Cut, Omitted};
use super::{Output, join, name_line, prose};
use crate::analyze::events::is_event;
use crate::analyze::health::{Judged, Judgement, Meaning, Severity, Verdict};
use crate::model::{Document, Kind, Role, Syntax, Type, level};
use crate::options::Profile;
use crate::parse::names::Names;
use crate::select::Selection;
use crate::spec::Spec;
use crate::text::{has_digit, shape};

/// Fields of fewer bytes, all together, cost less than the marker that would stand for them.
const MIN_CUT_BYTES: usize = 40;

/// Beside those that it needs, a record keeps so many fields, and the rest of the line that the last is on.
const MAX_FURTHER_FIELDS: usize = 5;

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
    drops_certificates: bool,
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
            drops_certificates: false,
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
                // A tree's records become rows, in which a blank would mean "no such member".
                (Profile::Errors, _) if above == Extent::States && document.is_tree() => above,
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
            if brief.is_some_and(|brief| brief.drop_blocks.open(&document.words(line))) && !self.is_out_of_reach(at) {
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
            self.cut_echoes(at);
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

    /// Cuts a name that its line has just given: `NAME: "Gi0/1", DESCR: "Gi0/1"`.
    fn cut_echoes(&mut self, at: usize) {
        let (fields, first) = (self.judgement.fields(at), self.judgement.range(at..at + 1).start);
        if let [name, next, ..] = fields
            && next.value == name.value
            && next.column.meaning == Meaning::FreeText
            && self.cuts[first + 1].is_none()
        {
            self.cuts[first + 1] = Some(Cut::Default);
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
        let is_description = field.column.meaning == Meaning::FreeText && field.alike * 2 <= field.fellows.max(2);
        let is_setting = self.topics.of(field.label) == Topic::Essential && has_digit(field.value);
        let is_essential = is_description || is_setting || has_essential_value(field);
        is_key
            || self.is_state(at, field)
            || !is_blank && (tells_why || self.profile == Profile::Errors && is_essential)
    }

    /// Whether line `at` names an outermost record or a scope, which no pattern of a spec can take.
    fn is_out_of_reach(&self, at: usize) -> bool {
        self.is_first_line(at)
            && self.document.ancestors(at).all(|above| self.document.lines[above].role != Role::Record)
    }

    /// Whether line `at` names a record or a scope. A lone `label: value` that recurs is no more than a field.
    pub fn is_first_line(&self, at: usize) -> bool {
        let (document, line) = (self.document, &self.document.lines[at]);
        let fields = self.judgement.fields(at);
        let is_nested = || document.ancestors(at).any(|above| document.lines[above].role == Role::Record);
        let is_one_field = document.end(at) == at + 1 && fields.windows(2).all(|pair| is_in_label(&pair[0], &pair[1]));
        match line.role {
            _ if is_one_field
                && fields.last().is_some_and(|field| !field.label.is_empty())
                && line.level >= level::BODY =>
            {
                false
            }
            Role::Scope => line.level < level::BODY || document.end(at) > at + 1 && !is_nested(),
            Role::Record if !is_nested() => true,
            Role::Record => line.shape <= shape::NUMBERED || fields.first().is_some_and(is_identifier),
            _ => false,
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
                Kind::Exact if prose::is_encoded(document.text(line)) => self.drops_certificates = true,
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

    fn account(&self, omitted: &mut Omitted) {
        omitted.fine_records += self.fine_records;
        if self.drops_certificates {
            omitted.add(Cut::Certificate);
        }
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
