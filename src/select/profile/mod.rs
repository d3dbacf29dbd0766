//! The lossy profiles, for text, JSON and XML. A spec only refines them.
//!
//! `choice` picks the records and fields that stay, by the judgement of their health and by what `brief` needs.
//! `join` puts a record's fields on one line, `config` folds configuration, and `log` counts repeated events.

mod brief;
mod choice;
mod config;
mod join;
mod log;
mod omitted;
mod prose;
mod rows;

use std::sync::Arc;

use self::choice::Choice;
use self::log::Log;
use self::omitted::Omitted;
pub use self::omitted::counted;
use super::{Selection, Shown};
use crate::analyze::health::Judge;
use crate::model::{Document, Dropped, Kind, Role, Syntax, Type, note};
use crate::options::{Options, Profile};
use crate::parse::Section;
use crate::parse::names::Names;
use crate::spec::{self, Spec};

/// How many lines can show a spec's signature.
const SIGNATURE_LINES: usize = 32;
/// A section of this size may be cut from a longer log. A shorter one ends in a prompt, a stall or the input's end.
const MIN_UNFINISHED_BYTES: usize = 64 * 1024;
/// A log with fewer repeats is not worth holding for its counts.
const MIN_HELD_REPEATS: usize = 16;
/// In less output, a note on why nothing went would cost more than it tells.
const MIN_NOTED_BYTES: usize = 2048;

/// Applies the profile to sections as they stream by.
pub struct Profiler {
    options: Options,
    judge: Judge,
    shown: Shown,
    /// The spec that may drop things from the output that is being read.
    spec: Option<Arc<Spec>>,
    /// A log whose counts wait for the rest of it.
    held: Option<(Log, Omitted)>,
}

/// The lines of one command's output, which may be a string in a tree.
struct Output {
    lines: std::ops::Range<usize>,
    spec: Option<Arc<Spec>>,
    syntax: Syntax,
}

impl Profiler {
    pub fn new(options: &Options) -> Profiler {
        let judge = Judge::new(&options.specs);
        Profiler { options: options.clone(), judge, shown: Shown::default(), spec: None, held: None }
    }

    /// Removes what the profile leaves out, and says so in the document and in `dropped`. Returns a log that
    /// was held and has now ended, which goes before `section`.
    pub fn apply(&mut self, section: &mut Section, dropped: &mut Vec<Dropped>) -> Option<Section> {
        if self.options.profile == Profile::Full {
            return None;
        }
        let is_tree = section.document.is_tree();
        let ended = if section.continued && !is_tree { None } else { self.finish(dropped) };
        let (mut log, mut omitted) = self.held.take().unwrap_or_default();
        let may_go_on = section.document.size() >= MIN_UNFINISHED_BYTES && !is_tree;
        if log.add(self.reduce(section, &mut omitted), &mut omitted) && may_go_on && omitted.repeats >= MIN_HELD_REPEATS
        {
            note(dropped, Dropped::Omitted("repeated events".to_owned()));
            (self.held, section.document) = (Some((log, omitted)), Document::default());
        } else {
            section.document = self.marked(log.finish(), &omitted, dropped);
        }
        ended
    }

    /// Removes only the records that `errors` would, and leaves the others whole for a query to read.
    pub fn drop_fine_records(&mut self, section: &mut Section, dropped: &mut Vec<Dropped>) {
        let (document, outputs, mut omitted) = (&section.document, self.outputs(section), Omitted::default());
        let judgement = self.judge.document(document, self.spec.as_deref());
        let choice = Choice::new(Profile::Errors, document, &judgement, &outputs, &mut omitted);
        let mut selection = Selection::new(document);
        choice.select_whole_records(&mut selection);
        let selected = selection.finish(&mut self.shown);
        section.document = self.marked(selected, &Omitted::of_records(omitted.fine_records), dropped);
    }

    /// What had to wait for the end of the input: the counts of a log's events.
    pub fn finish(&mut self, dropped: &mut Vec<Dropped>) -> Option<Section> {
        let (log, omitted) = self.held.take()?;
        Some(Section::of(self.marked(log.finish(), &omitted, dropped)))
    }

    fn reduce(&mut self, section: &Section, omitted: &mut Omitted) -> Document {
        let (document, outputs) = (&section.document, self.outputs(section));
        let judgement = self.judge.document(document, self.spec.as_deref());
        let choice = Choice::new(self.options.profile, document, &judgement, &outputs, omitted);
        let mut selection = Selection::new(document);
        choice.select(&mut selection);
        for output in outputs.iter().filter(|output| output.syntax == Syntax::Config) {
            if self.options.profile != Profile::Updown {
                config::select(document, output.lines.clone(), &mut selection, omitted);
            } else {
                document.nodes(output.lines.clone()).for_each(|at| selection.keep_node(at));
            }
        }
        let mut reduced = selection.finish(&mut self.shown);
        join::tidy(&mut reduced);
        omitted.is_unjudged = choice.is_unjudged() && reduced.size() >= MIN_NOTED_BYTES;
        reduced
    }

    fn marked(&self, mut document: Document, omitted: &Omitted, dropped: &mut Vec<Dropped>) -> Document {
        if omitted.is_unjudged {
            document.push_text(Kind::Note, 0, b"[no state is known to be good, so every record stays]");
        }
        if let Some(words) = omitted.words() {
            let way = format!("see {}", self.options.fetch_hint.as_deref().unwrap_or("--profile full"));
            document.push_text(Kind::Note, 0, super::marker(&words, &way).as_bytes());
            note(dropped, Dropped::Omitted(words));
        }
        document.link();
        document
    }

    /// The section itself, and then each string in it that holds device output.
    fn outputs(&mut self, section: &Section) -> Vec<Output> {
        let document = &section.document;
        let whole = 0..document.lines.len();
        if !section.continued {
            self.spec = self.sure_spec(document, whole.clone(), section.command.as_deref(), section.spec.clone());
        }
        let mut outputs = vec![Output { lines: whole, spec: self.spec.clone(), syntax: document.syntax }];
        for (at, line) in document.lines.iter().enumerate().filter(|(_, line)| line.kind == Kind::Member(Type::Output))
        {
            if let Some(embedded) = section.embedded.get(line.shape as usize) {
                let lines = at + 1..document.end(at);
                let spec = self.sure_spec(document, lines.clone(), embedded.command.as_deref(), embedded.spec.clone());
                outputs.push(Output { lines, spec, syntax: embedded.syntax });
            }
        }
        outputs
    }

    /// The spec of `lines`, if it is surely theirs. Text comes with the one that `fits` best. A tree's is found here.
    fn sure_spec(
        &self,
        document: &Document,
        lines: std::ops::Range<usize>,
        command: Option<&str>,
        fits: Option<Arc<Spec>>,
    ) -> Option<Arc<Spec>> {
        let first_lines = document.lines[lines].iter().take(SIGNATURE_LINES).map(|line| match line.kind {
            Kind::Member(_) => document.cell(line, 0).into(),
            _ => document.words(line),
        });
        let (opening, platform) = (bstr::join("\n", first_lines), self.options.platform.as_deref());
        let of_tree = || spec::find(&self.options.specs, platform, command, &opening).filter(|_| document.is_tree());
        fits.or_else(of_tree).filter(|spec| spec.is_surely_for(platform, command, &opening))
    }
}

/// The member that names the record at `at` in a tree, unless its key does.
pub fn name_line<'d>(names: &mut Names<'d>, document: &'d Document, at: usize) -> Option<usize> {
    let line = &document.lines[at];
    if !matches!(line.kind, Kind::Member(_)) || line.role != Role::Record || line.depth == 0 {
        return None;
    }
    let fields = names.of_record(at);
    let name = names.name(at, &fields);
    fields.iter().find(|field| std::ptr::eq(field.value, name)).map(|field| field.line)
}
