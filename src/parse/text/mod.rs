//! Clean text to a document: tables, nested lines, legends and configuration.

mod aligned;
mod config;
mod legend;
mod line_regex;
mod nesting;
mod source;
mod table;

use bstr::ByteSlice;

use self::config::Config;
use self::line_regex::LineRegex;
use self::nesting::Nesting;
use self::source::SourceLine;
pub use self::source::with_plain_columns;
use self::table::Table;
use super::records;
use crate::input::{Output, is_device_error, prefix, prompt};
use crate::model::{Document, Dropped, Kind, Role, Syntax, level, note};
use crate::spec::{Spec, Strategy};

/// Holds what a command's output carries from one window to the next.
#[derive(Default)]
pub struct Parser {
    config: Option<Config>,
    nesting: Nesting,
    /// The table that reached the end of the last window.
    table: Option<Table>,
    /// The same, for a table that a spec's `row` describes.
    line_regex: Option<LineRegex>,
    /// The last line was part of a certificate or key, which stays exact.
    is_in_pem: bool,
}

impl Parser {
    pub fn parse(&mut self, output: &Output, dropped: &mut Vec<Dropped>) -> Document {
        let spec = output.spec.as_deref();
        if !output.continued {
            *self = Parser::default();
        }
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
        let body = source::with_plain_columns(body);
        let lines = source::lines(&body);
        let mut at = 0;
        for (legend, needed) in legend::shorten(&lines) {
            self.parse_described(&lines[at..legend.start], spec, document, dropped);
            if !needed.is_empty() {
                let first = &lines[legend.start];
                document.push_text(Kind::Text, self.nesting.depth_of_block(first.indent), &needed).after_gap =
                    first.after_gap();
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

    fn parse_lines(
        &mut self,
        mut lines: &[SourceLine],
        spec: Option<&Spec>,
        document: &mut Document,
        dropped: &mut Vec<Dropped>,
    ) {
        let find_table = |lines: &[SourceLine]| match spec {
            Some(spec) if spec.strategy == Strategy::KeyValue => None,
            spec => Table::starting(lines, spec.map_or(&[], |spec| &spec.columns)),
        };
        let mut found = None;
        while let Some(first) = lines.first() {
            if let Some(table) = self.table.take() {
                let Some(strays) = table.strays(lines) else { continue };
                if document.lines.is_empty() {
                    table.push_header(document, false, true);
                }
                lines[..strays].iter().for_each(|stray| push_stray(stray, table.depth, document));
                let taken = table.read_rows(&lines[strays..], document, dropped);
                (lines, self.table) = (&lines[strays + taken..], (taken > 0).then_some(table));
            } else if let Some(mut table) = found.take().or_else(|| find_table(lines)) {
                table.depth = self.nesting.depth_of_block(table.indent);
                table.push_header(document, first.after_gap(), false);
                lines = &lines[table.header_height()..];
                (lines, self.table) = (&lines[table.read_rows(lines, document, dropped)..], Some(table));
            } else {
                // Among rows, a line with no digits is one more row, unless a rule marks it out.
                let keep_spacing = aligned::run(lines, |next, cells_above| {
                    let is_marked = lines[next..].iter().take(4).any(|line| !line.rule_below.is_empty());
                    found = (is_marked || next == 1 || cells_above < 3).then(|| find_table(&lines[next..])).flatten();
                    found.is_some()
                });
                let (run, rest) = lines.split_at(keep_spacing.len().max(1));
                if keep_spacing.contains(&true) {
                    self.push_aligned(run, &keep_spacing, document);
                } else {
                    run.iter().for_each(|line| self.push_plain(line, document));
                }
                lines = rest;
            }
        }
    }

    fn push_plain(&mut self, line: &SourceLine, document: &mut Document) {
        let is_in_pem = self.is_in_pem || line.content().starts_with(b"-----BEGIN ");
        // A block that was cut short ends at the first line that is not base64.
        self.is_in_pem = is_in_pem && !(self.is_in_pem && line.content().contains(&b' '));
        if is_in_pem || line.content() == b"^" || line.indent == 0 && is_device_error(line.text) {
            document.push_text(Kind::Exact, 0, line.text);
            return;
        }
        let depth = self.nesting.depth_of(line);
        document.push_text(Kind::Text, depth, line.content()).after_gap = line.after_gap();
    }

    fn push_aligned(&mut self, run: &[SourceLine], keep_spacing: &[bool], document: &mut Document) {
        let margin = run.iter().map(|line| line.indent).min().unwrap_or(0);
        let margin_depth = usize::from(self.nesting.depth_of_block(margin));
        for (line, &keep) in run.iter().zip(keep_spacing) {
            // Depths follow the indentation itself, so that kept and squeezed lines still nest rightly.
            let is_nested = keep || !line.content()[0].is_ascii_digit();
            let depth = if is_nested { (margin_depth + line.indent).saturating_sub(margin) } else { margin_depth };
            let pushed = document.push_text(Kind::Text, u16::try_from(depth).unwrap_or(u16::MAX), line.content());
            (pushed.after_gap, pushed.aligned) = (line.after_gap(), keep);
        }
    }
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

/// A line among a table's rows that is not one keeps its spacing.
fn push_stray(line: &SourceLine, table_depth: u16, document: &mut Document) {
    let stray = document.push_text(Kind::Text, table_depth + 1, line.content());
    // At the margin it stands beside the rows. Indented, it is a detail of the row above.
    stray.aligned = true;
    if line.indent == 0 {
        stray.level = level::of_depth(table_depth) + 1;
    }
}

/// Adds the prompt, banner or host's heading that opens an output, with the lines that come with it.
pub fn push_opening(opening: &[u8], document: &mut Document) {
    let mut has_opened = false;
    for text in opening.lines() {
        let line = document.push_text(Kind::Exact, 0, text);
        (line.role, line.level) = match () {
            () if prompt::host_heading(text).is_some() => (Role::Host, level::HOST),
            () if prefix::is_marker(text) => (Role::Line, level::HOST),
            () if has_opened || prompt::is_divider(text) => (Role::Line, level::BODY),
            () if prompt::is_context(text) => (Role::Line, level::COMMAND),
            () => (Role::Command, level::COMMAND),
        };
        has_opened |= line.role != Role::Line;
    }
}
