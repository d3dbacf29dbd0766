//! Clean text to a document: tables, nested lines, legends and configuration.

mod aligned;
mod boxes;
mod config;
mod graph;
mod legend;
mod line_regex;
mod lines;
mod nesting;
mod source;
mod table;
mod tabs;

use std::borrow::Cow;

use bstr::ByteSlice;

use self::config::Config;
use self::line_regex::LineRegex;
use self::nesting::Nesting;
use self::source::SourceLine;
use self::table::{KnownLayouts, SAMPLE_LINES, Table, could_head_a_table};
use self::tabs::Tabs;
use super::records;
use crate::input::{Output, prefix, prompt, stamps};
use crate::model::{Document, Dropped, Kind, Role, Syntax, level, note};
use crate::spec::{Spec, Strategy};

/// The most of a slow stream that is read again with each new line.
const MAX_RECENT_BYTES: usize = 16 * 1024;

/// Holds what a command's output carries from one window to the next.
#[derive(Default)]
pub struct Parser {
    config: Option<Config>,
    nesting: Nesting,
    /// The table that reached the end of the last window.
    table: Option<Table>,
    /// How many tables have the current line among their rows' details.
    outer_tables: usize,
    /// The same, for a table that a spec's `row` describes.
    line_regex: Option<LineRegex>,
    /// The last line was part of a certificate or key, which stays exact.
    is_in_pem: bool,
    layouts: KnownLayouts,
    tabs: Tabs,
    /// On a slow stream, the output's last lines, among which may be the header of the rows to come.
    recent: Vec<u8>,
    is_live: bool,
}

impl Parser {
    pub fn parse(&mut self, output: &Output, dropped: &mut Vec<Dropped>) -> Document {
        let spec = output.spec.as_deref();
        if !output.continued {
            *self = Parser { layouts: std::mem::take(&mut self.layouts), ..Parser::default() };
        }
        self.is_live = output.is_live;
        if self.config.is_none() && (has_strategy(spec, Strategy::Config) || config::looks_like(output.body)) {
            self.config = Some(Config::default());
        }
        let mut document = Document::with_room_for(output.body.len());
        push_opening(output.opening, &mut document);
        match &mut self.config {
            Some(config) => {
                document.syntax = Syntax::Config;
                config.parse(output.body, &mut document);
            }
            None => self.parse_text(output.body, spec, &mut document, dropped),
        }
        records::find(&mut document, spec);
        document
    }

    fn parse_text(&mut self, body: &[u8], spec: Option<&Spec>, document: &mut Document, dropped: &mut Vec<Dropped>) {
        let mut body = plain(body, &mut self.tabs);
        let earlier = std::mem::take(&mut self.recent);
        if self.is_live {
            body = Cow::Owned([&earlier, &body[..]].concat());
            self.recent = last_lines(&body).to_vec();
        }
        let (all_lines, seen) = (source::lines(&body), source::lines(&earlier).len());
        self.resume_table(&all_lines, seen, spec);
        let mut lines = &all_lines[seen..];
        while let Some(graph) = graph::find(lines) {
            self.parse_explained(&lines[..graph.start], spec, document, dropped);
            for line in &lines[graph.clone()] {
                document.push_text(Kind::Exact, 0, line.text);
            }
            (lines, self.table) = (&lines[graph.end..], None);
        }
        self.parse_explained(lines, spec, document, dropped);
    }

    #[inline]
    fn find_table(&mut self, lines: &[SourceLine], spec: Option<&Spec>) -> Option<Table> {
        match spec {
            Some(spec) if spec.strategy == Strategy::KeyValue => None,
            spec => Table::starting(lines, spec.map_or(&[], |spec| &spec.columns), &mut self.layouts),
        }
    }

    /// Takes up a table whose header is among the first `seen` of `lines`, which have been written. With few rows
    /// so far, its columns are placed afresh.
    fn resume_table(&mut self, lines: &[SourceLine], seen: usize, spec: Option<&Spec>) {
        let mut at = 0;
        while at < seen && seen < lines.len() {
            let found = self.find_table(&lines[at..], spec).filter(|table| at + table.header_height() <= seen);
            at += found.as_ref().map_or(1, Table::header_height);
            let is_open = |table: &Table| {
                let is_last_header = !lines[at..seen].iter().any(|line| line.blank_above || could_head_a_table(line));
                is_last_header && table.title().is_empty()
            };
            if let Some(mut table) = found.filter(is_open) {
                table.depth = self.nesting.depth_of_block(table.indent);
                self.table = Some(table);
            }
        }
    }

    /// Shortens the legends of `lines`, and reads the lines around them.
    fn parse_explained(
        &mut self,
        lines: &[SourceLine],
        spec: Option<&Spec>,
        document: &mut Document,
        dropped: &mut Vec<Dropped>,
    ) {
        let mut at = 0;
        for (legend, needed) in legend::shorten(lines, self.is_live) {
            self.parse_described(&lines[at..legend.start], spec, document, dropped);
            let first = &lines[legend.start];
            for (index, text) in needed.iter().enumerate() {
                let depth = self.nesting.depth_of_block(first.indent) + u16::from(index > 0);
                document.push_text(Kind::Text, depth, text).after_gap = index == 0 && first.after_gap();
            }
            note(dropped, Dropped::Legend);
            (at, self.table) = (legend.end, None);
        }
        self.parse_described(&lines[at..], spec, document, dropped);
    }

    /// Reads the tables that the spec's `row` describes, and the lines around them as any others.
    fn parse_described(
        &mut self,
        mut lines: &[SourceLine],
        spec: Option<&Spec>,
        document: &mut Document,
        dropped: &mut Vec<Dropped>,
    ) {
        while let Some(described) = spec.filter(|spec| spec.strategy == Strategy::LineRegex) {
            if let Some(mut table) = self.line_regex.take() {
                lines = &lines[table.read_rows(lines, document)..];
                self.line_regex = lines.is_empty().then_some(table);
            }
            let found = (0..lines.len()).find_map(|at| Some((at, LineRegex::starting(&lines[at..], described)?)));
            let Some((at, (mut table, height))) = found else { break };
            self.parse_lines(&lines[..at], spec, document, dropped);
            table.depth = self.nesting.depth_of_block(lines[at].indent);
            table.push_header(document, lines[at].after_gap(), false);
            (lines, self.line_regex, self.table) = (&lines[at + height..], Some(table), None);
        }
        self.parse_lines(lines, spec, document, dropped);
    }
}

/// `text` with only spaces and ASCII bars between its columns, and with each cell of a box on one line.
pub fn with_plain_columns(text: &[u8]) -> Cow<'_, [u8]> {
    plain(text, &mut Tabs::default())
}

fn plain<'t>(text: &'t [u8], tabs: &mut Tabs) -> Cow<'t, [u8]> {
    let text = match tabs.replace_with_bars(text) {
        Some(barred) => Cow::Owned(source::with_spaces(&barred).into_owned()),
        None => source::with_spaces(text),
    };
    boxes::unwrap(&text).map_or(text, Cow::Owned)
}

/// As much of the end of `text` as places a table's columns.
fn last_lines(text: &[u8]) -> &[u8] {
    let end = &text[text.len().saturating_sub(MAX_RECENT_BYTES)..];
    let start = memchr::memrchr_iter(b'\n', end).take(SAMPLE_LINES).last().map_or(end.len(), |newline| newline + 1);
    let is_whole = end.len() == text.len() && memchr::memchr_iter(b'\n', end).count() < SAMPLE_LINES;
    if is_whole { end } else { &end[start..] }
}

/// The lines of `text` that are not blank or rules, and whether each is part of a legend.
pub fn lines_and_legends(text: &[u8]) -> Vec<(&[u8], bool)> {
    let lines = source::lines(text);
    let mut marked: Vec<_> = lines.iter().map(|line| (line.text, false)).collect();
    legend::find(&lines).into_iter().flat_map(|legend| legend.lines).for_each(|at| marked[at].1 = true);
    marked
}

fn has_strategy(spec: Option<&Spec>, strategy: Strategy) -> bool {
    spec.is_some_and(|spec| spec.strategy == strategy)
}

/// Adds the prompt, banner or host's heading that opens an output, with the lines that come with it.
pub fn push_opening(opening: &[u8], document: &mut Document) {
    let mut has_opened = false;
    for text in opening.lines() {
        let line = document.push_text(if text == stamps::MARKER { Kind::Note } else { Kind::Exact }, 0, text);
        (line.role, line.level) = match () {
            () if prompt::host_heading(text).or_else(|| prompt::host_of_result(text)).is_some() => {
                (Role::Host, level::HOST)
            }
            () if prefix::is_marker(text) || text == stamps::MARKER => (Role::Line, level::HOST),
            () if has_opened || prompt::is_divider(text) => (Role::Line, level::BODY),
            () if prompt::is_context(text) => (Role::Line, level::COMMAND),
            () => (Role::Command, level::COMMAND),
        };
        has_opened |= line.role != Role::Line;
    }
}
