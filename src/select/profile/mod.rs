//! The lossy profiles. Each one marks lines in a [`Plan`], and [`write`] makes the shorter document.

mod brief;
mod errors;
mod fields;
mod plan;
mod updown;
mod write;

use std::sync::Arc;

use bstr::ByteSlice;

use self::plan::{Fate, Plan, last_name};
use crate::model::{Document, Kind};
use crate::model::{Dropped, note};
use crate::options::{Options, Profile};
use crate::parse::Section;
use crate::spec::{self, Spec};

/// How many lines of a tree have their field names read as its signature.
const SIGNATURE_LINES: usize = 32;

/// Applies the profile to sections as they stream by.
pub struct Profiler {
    options: Options,
    /// The last command seen, which a tree after it answers.
    command: Option<String>,
    /// The headings that were open at the end of the last section.
    open: Document,
}

impl Profiler {
    pub fn new(options: &Options) -> Profiler {
        Profiler { options: options.clone(), command: options.command.clone(), open: Document::default() }
    }

    /// Removes what the profile leaves out, and says so in the document and in `dropped`.
    pub fn apply(&mut self, section: &mut Section, dropped: &mut Vec<Dropped>) {
        let profile = self.options.profile;
        if profile == Profile::Full {
            return;
        }
        let is_tree = section.document.is_tree();
        let has_profile = |spec: &Arc<Spec>| match profile {
            _ if is_tree => false,
            Profile::Updown => !spec.updown.is_empty(),
            Profile::Errors => spec.errors,
            _ => spec.brief.is_some(),
        };
        let mut whole = std::mem::take(&mut self.open);
        let Some(spec) = self.spec_of(section).filter(has_profile) else { return };
        // A record that began in the last window is named again if any more of it stays.
        let carried = if section.continued { whole.lines.len() } else { 0 };
        if carried > 0 {
            section.document.lines.iter().for_each(|line| _ = whole.push_from(&section.document, line));
        }
        let mut plan = Plan::new(if carried > 0 { &whole } else { &section.document }, &spec);
        self.open = plan.open_lines();

        if let Some(brief) = &spec.brief {
            brief::apply(&mut plan, brief);
        }
        let healthy = if profile == Profile::Errors { errors::apply(&mut plan, carried) } else { 0 };
        if profile == Profile::Updown {
            updown::apply(&mut plan);
        }
        plan.steps[..carried].iter_mut().filter(|it| it.fate == Fate::Keep).for_each(|it| it.fate = Fate::Heading);
        plan.settle();
        let omitted = plan.loses_anything(carried..plan.steps.len()).then(|| omitted(&plan, profile, healthy));
        let mut document = write::write(&plan);
        if let Some(omitted) = omitted {
            let way = self.options.fetch_hint.as_deref().unwrap_or("--profile full");
            let depth = section.document.lines.iter().map(|line| line.depth).min().unwrap_or(0);
            document.push_text(Kind::Note, depth, format!("[omitted: {omitted}; see {way}]").as_bytes());
            note(dropped, Dropped::Omitted(omitted));
        }
        section.document = document;
    }

    /// What had to wait for the end of the input, such as the counts of a log's events.
    pub fn finish(&mut self, _dropped: &mut Vec<Dropped>) -> Option<Section> {
        None
    }

    /// Text comes with its spec. A tree's is found here, from the command and its field names.
    fn spec_of(&mut self, section: &Section) -> Option<Arc<Spec>> {
        let document = &section.document;
        if section.spec.is_some() || !document.is_tree() {
            self.command.clone_from(&section.command);
            return section.spec.clone();
        }
        let mut names = Vec::new();
        for line in document.lines.iter().take(SIGNATURE_LINES) {
            match line.kind {
                Kind::Header => names.extend(document.cells(line).map(last_name)),
                Kind::Text => names.extend(document.text(line).split_str(":").next().map(last_name)),
                _ => {}
            }
        }
        spec::find(
            &self.options.specs,
            self.options.platform.as_deref(),
            self.command.as_deref(),
            &bstr::join("\n", names),
        )
    }
}

/// What is missing, in the marker's words.
fn omitted(plan: &Plan, profile: Profile, healthy: usize) -> String {
    let is_shortened = plan.steps.iter().any(|it| it.fate == Fate::Keep && (it.text.is_some() || it.columns.is_some()));
    let is_cut = |record: &std::ops::Range<usize>| {
        plan.steps[record.start].fate == Fate::Keep && plan.loses_anything(record.clone())
    };
    let details = plan.spec.brief.as_ref().map(|brief| brief.omits.as_str());
    let records = format!("{healthy} healthy record{}", if healthy == 1 { "" } else { "s" });
    match details {
        _ if profile == Profile::Updown => "all but names, states and faults".to_owned(),
        Some(details) if healthy == 0 => details.to_owned(),
        Some(details) if is_shortened || plan.records.iter().any(is_cut) => format!("{records}, {details}"),
        _ if healthy == 0 => "the rest of a healthy record".to_owned(),
        _ => records,
    }
}
