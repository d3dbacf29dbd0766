//! Tells device output, in which spacing is padding, from text in which it may matter.

use std::io;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::{Piece, Reader, Section};
use crate::input::{WINDOW_BYTES, prompt};
use crate::model::{Document, Kind, Role, Syntax, Type};
use crate::options::Options;
use crate::spec::common::content::{CODE_OPENINGS, DIFF_OPENINGS};

/// Fewer like lines or items are a coincidence.
const MIN_RECORDS: usize = 3;
/// Text is a program if one line in this many looks like a statement.
const LINES_PER_STATEMENT: usize = 8;
/// How many lines are read for signs of a program, a diff, YAML or Markdown.
const MAX_SAMPLED_LINES: usize = 2000;

/// What some text is, as far as that can be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A device's report, or data with repeated records. Compacting it loses only padding.
    Report,
    /// A device's configuration.
    Configuration,
    /// Anything else, such as source code, prose or a diff.
    Other,
}

/// Judges `text` by its first window, and by the command and platform in `options`.
///
/// [`compact`](crate::compact) takes any text for device output. A program that also handles other text can ask first.
pub fn content(text: &[u8], options: &Options) -> Content {
    let options = Options {
        command: options.command.clone(),
        platform: options.platform.clone(),
        specs: options.specs.clone(),
        ..Options::default()
    };
    let (mut reader, mut all, mut bytes) = (Reader::new(&options, WINDOW_BYTES), Vec::new(), 0);
    let collect = &mut |piece: Piece| {
        let Piece::Parsed { raw, sections, .. } = piece else { return Err(io::ErrorKind::InvalidData.into()) };
        all.extend(sections);
        bytes += raw.len();
        if bytes < WINDOW_BYTES / 2 { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    };
    // An error only says that enough has been read.
    let _ = reader.push(text, collect).and_then(|()| reader.flush(collect));
    of_sections(text, &all, options.command.as_deref())
}

/// The content of `text`, which has been read as `sections`.
pub fn of_sections(text: &[u8], sections: &[Section], command: Option<&str>) -> Content {
    let lines_in = |test: fn(&Section) -> bool| -> usize {
        sections.iter().filter(|section| test(section)).map(|section| section.document.lines.len()).sum()
    };
    let is_most = |lines: usize| 2 * lines > lines_in(|_| true);
    if is_most(lines_in(|section| section.document.is_tree())) {
        return if sections.iter().any(is_report_tree) { Content::Report } else { Content::Other };
    }
    let signs = Signs::of(text);
    if signs.is_diff() {
        return Content::Other;
    }
    if is_most(lines_in(|section| section.document.syntax == Syntax::Config)) {
        return if signs.is_program() { Content::Other } else { Content::Configuration };
    }
    let has_spec = sections.iter().any(|section| section.spec.is_some());
    let is_asked_of_device =
        command.is_some_and(|command| has_spec || prompt::is_echo(prompt::device_command(command.trim().as_bytes())));
    let has_prompt =
        sections.iter().any(|section| section.document.lines.iter().any(|line| line.role == Role::Command));
    let has_records = || is_most(sections.iter().map(|section| lines_in_records(&section.document)).sum());
    let is_report = is_asked_of_device || !signs.is_written_by_hand() && (has_spec || has_prompt || has_records());
    if is_report { Content::Report } else { Content::Other }
}

fn is_report_tree(section: &Section) -> bool {
    let document = &section.document;
    let has_output = section.embedded.iter().any(|output| output.syntax != Syntax::Config);
    // The lines of the objects that open with the same key, at the same depth.
    let mut kinds: HashMap<_, (usize, usize)> = HashMap::default();
    for (at, line) in document.lines.iter().enumerate() {
        if line.role == Role::Record && line.kind == Kind::Member(Type::Object) && document.end(at) > at + 1 {
            let (count, lines) = kinds.entry((line.level, document.cell(&document.lines[at + 1], 0))).or_default();
            (*count, *lines) = (*count + 1, *lines + document.end(at) - at);
        }
    }
    let repeated: usize = kinds.values().filter(|(count, _)| *count >= MIN_RECORDS).map(|(_, lines)| lines).sum();
    has_output || 2 * repeated > document.lines.len()
}

/// The lines of tables, and of records that have a figure in them, as the sentences of prose seldom do.
fn lines_in_records(document: &Document) -> usize {
    let has_figure = |line: &crate::model::Line| line.has_cells() || crate::text::has_digit(document.text(line));
    let records = document.records().map(|record| &document.lines[record..document.end(record)]);
    let sizes: Vec<usize> = records.filter(|lines| lines.iter().any(has_figure)).map(<[_]>::len).collect();
    let headers = document.lines.iter().filter(|line| line.kind == Kind::Header).count();
    if sizes.len() + headers < MIN_RECORDS { 0 } else { sizes.iter().sum::<usize>() + headers }
}

/// Counts of the lines that a device would seldom print.
#[derive(Default)]
struct Signs {
    lines: usize,
    /// They open as only a program's lines do: `import os`, `return x`.
    program_lines: usize,
    statements: usize,
    /// `key: value`, `key:` and `- item`, with no padding.
    yaml: usize,
    is_nested: bool,
    /// Markdown's fences, headings and the rules of its tables.
    markup: usize,
    /// `* A point`.
    bullets: usize,
    /// They start with `+` or `-` and then have a word.
    changes: usize,
    has_hunk: bool,
}

impl Signs {
    fn of(text: &[u8]) -> Signs {
        let mut signs = Signs::default();
        for line in text.lines().filter(|line| !line.trim_ascii().is_empty()).take(MAX_SAMPLED_LINES) {
            let own = line.trim_ascii();
            signs.lines += 1;
            let is_program_line = CODE_OPENINGS.iter().any(|opening| own.starts_with(opening));
            signs.program_lines += usize::from(is_program_line);
            signs.statements += usize::from(is_program_line || is_statement(own));
            signs.yaml += usize::from(is_yaml(own));
            signs.is_nested |= line[0] == b' ';
            signs.markup += usize::from(is_markup(line));
            signs.bullets += usize::from(matches!(own, [b'*', b' ', b'A'..=b'z', ..]) && !own.contains_str("  "));
            signs.changes += usize::from(is_change(line));
            signs.has_hunk |= DIFF_OPENINGS.opens(line);
        }
        signs
    }

    fn is_diff(&self) -> bool {
        self.changes > 0 && self.has_hunk || self.changes * 4 >= self.lines
    }

    fn is_program(&self) -> bool {
        self.program_lines * 4 >= self.lines
    }

    fn is_written_by_hand(&self) -> bool {
        self.statements * LINES_PER_STATEMENT >= self.lines
            || self.is_nested && self.yaml * 4 >= self.lines * 3
            || self.bullets * 4 >= self.lines
            || self.markup > 0
    }
}

/// `total += 1`, `x = f(y)`, `} else {` or `<p>Text</p>`.
fn is_statement(line: &[u8]) -> bool {
    let is_assignment = line.split_once_str("= ").is_some_and(|(name, _)| {
        let name = name.trim_end_with(|c| " +-*|:".contains(c));
        name.first().is_some_and(|first| !first.is_ascii_digit()) && !name.contains(&b' ') && !line.contains_str("  ")
    });
    matches!(line, [.., b';' | b'{' | b'}' | b'(' | b'[' | b'\\'] | [.., b')' | b'"' | b'\'' | b'}' | b']', b','])
        || line.starts_with(b"<") && line.ends_with(b">")
        || is_assignment
}

fn is_yaml(line: &[u8]) -> bool {
    let key = line.iter().take_while(|byte| !b" :".contains(byte)).count();
    line.starts_with(b"- ") || line.starts_with(b"#") || matches!(line[key..], [b':'] | [b':', b' ', b'!'..=b'~', ..])
}

fn is_markup(line: &[u8]) -> bool {
    let is_heading = matches!(line.trim_start_with(|c| c == '#'), [b' ', b'A'..=b'Z', ..]) && !line.contains_str("  ");
    let is_rule =
        line.starts_with(b"|") && line.find_iter("|").count() > 2 && line.iter().all(|byte| b"|-: ".contains(byte));
    line.starts_with(b"```") || line.starts_with(b"#") && is_heading && prompt::opener(line).is_none() || is_rule
}

fn is_change(line: &[u8]) -> bool {
    matches!(line, [b'+' | b'-', rest @ ..] if rest.trim_ascii_start().first().is_some_and(|first| first.is_ascii_alphanumeric() || b"\"'<#}".contains(first)))
}
