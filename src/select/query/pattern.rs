//! `--match`: the lines in which a regular expression matches, each with its record.

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use crate::model::{Document, Kind, Role, Syntax};
use crate::parse::names::Names;
use crate::select::Selection;
use crate::spec::common::configuration::CLOSERS;
use crate::text::scan;

/// A longer record, such as a BGP neighbour's 150 lines, gives only its matching lines. An interface's 45 stay whole.
const MAX_WHOLE_RECORD_LINES: usize = 64;

pub struct Pattern {
    regex: Regex,
    /// It may span words, so a line is tried again with one space between them.
    spans_words: bool,
    spare: Vec<u8>,
}

impl Pattern {
    pub fn new(pattern: &str, ignore_case: bool) -> Result<Pattern, String> {
        let spans_words = pattern.contains(' ') || pattern.contains(r"\s");
        Ok(Pattern { regex: compile(pattern, ignore_case)?, spans_words, spare: Vec::new() })
    }

    /// Keeps what matches. With `is_whole`, the document is the start of its command's output.
    pub fn select(&mut self, document: &Document, is_whole: bool, selection: &mut Selection) {
        // A lone record, as in `show version`, is the whole output.
        let is_lone = is_whole && document.records().nth(1).is_none();
        let mut at = 0;
        while let Some(line) = document.lines.get(at) {
            if !self.is_match(document, at) {
                at += 1;
            } else if matches!(line.role, Role::Host | Role::Command | Role::Table) {
                // `-m err` matches the prompt `show interfaces counters errors`, and does not mean all of its rows.
                if !line.reminder {
                    selection.keep_line(at);
                }
                at += 1;
            } else {
                let node = whole_record(document, at, is_lone).unwrap_or(at);
                selection.keep_node(node);
                at = document.end(node);
            }
        }
    }

    /// A row is tried whole and cell by cell, so that `^down$` finds a cell.
    fn is_match(&mut self, document: &Document, at: usize) -> bool {
        let line = &document.lines[at];
        self.spare.clear();
        if line.has_cells() {
            let separator: &[u8] = if line.in_table() { b" " } else { b": " };
            for cell in document.cells(line).filter(|cell| !cell.is_empty()) {
                if self.regex.is_match(cell) {
                    return true;
                }
                push_after(separator, cell, &mut self.spare);
            }
            return self.regex.is_match(&self.spare);
        }
        let text = document.text(line);
        if self.regex.is_match(text) {
            return true;
        }
        let has_padding = text.starts_with(b" ") || self.spans_words && scan::has_gap(text);
        if !has_padding {
            return false;
        }
        for word in scan::words(text) {
            push_after(b" ", word, &mut self.spare);
        }
        self.regex.is_match(&self.spare)
    }
}

/// A regular expression on bytes. One that was copied from padded text also matches without the padding.
pub fn compile(pattern: &str, ignore_case: bool) -> Result<Regex, String> {
    let mut unpadded: Vec<char> = pattern.chars().collect();
    unpadded.dedup_by(|a, b| (*a, *b) == (' ', ' '));
    let mut patterns = vec![pattern.to_owned(), String::from_iter(unpadded)];
    patterns.dedup();
    let syntax = syntax::Config::new().utf8(false).case_insensitive(ignore_case);
    let regex = Regex::builder().syntax(syntax).build_many(&patterns);
    regex.map_err(|error| error.syntax_error().map_or_else(|| error.to_string(), ToString::to_string))
}

fn push_after(separator: &[u8], word: &[u8], text: &mut Vec<u8>) {
    if !text.is_empty() {
        text.extend_from_slice(separator);
    }
    text.extend_from_slice(word);
}

/// The outermost record around line `at` that is short enough to show whole.
fn whole_record(document: &Document, at: usize, is_lone: bool) -> Option<usize> {
    let is_record = |node: &usize| document.lines[*node].role == Role::Record;
    let is_statement = |node: usize| document.syntax == Syntax::Config || document.lines[node].kind == Kind::Exact;
    let mut records = std::iter::once(at).chain(document.ancestors(at)).filter(is_record).peekable();
    let mut whole = None;
    while let Some(record) = records.next() {
        let is_all = is_lone && records.peek().is_none();
        let is_long = document.end(record) - record > MAX_WHOLE_RECORD_LINES || is_all || is_statement(record);
        if !is_long || document.lines[record].kind == Kind::Row {
            whole = Some(record);
        }
    }
    whole
}

/// Adds what makes the kept lines readable: the name of a record that is kept in part, the end of a block of
/// configuration, and the title of one table among several.
pub fn add_context(document: &Document, selection: &mut Selection) {
    selection.keep_ancestors();
    let is_table = |at: &usize| document.lines[*at].role == Role::Table;
    let (mut names, mut has_tables) = (Names::new(document), None);
    for (at, line) in document.lines.iter().enumerate() {
        if !selection.is_kept(at) || (at..document.end(at)).all(|inner| selection.is_kept(inner)) {
            continue;
        }
        let is_item = matches!(line.kind, Kind::Member(_)) && document.cell(line, 0).is_empty();
        if line.kind == Kind::Exact {
            let last = document.children(at).last().map(|child| (child, &document.lines[child]));
            if let Some((child, last)) = last.filter(|(_, last)| last.kind == Kind::Exact)
                && CLOSERS.contains(document.text(last).trim_ascii())
            {
                selection.keep_line(child);
            }
        } else if line.role == Role::Record || is_item {
            let fields = names.of_record(at);
            let name = names.name(at, &fields);
            if let Some(field) = fields.iter().find(|field| std::ptr::eq(field.value, name)) {
                selection.keep_line(field.line);
            }
        } else if line.role == Role::Table && at > 0 {
            let above = &document.lines[at - 1];
            let is_title =
                above.kind == Kind::Text && above.role == Role::Line && document.parent(at - 1) == document.parent(at);
            let find_tables = || (0..document.lines.len()).filter(is_table).nth(1).is_some();
            if is_title && *has_tables.get_or_insert_with(find_tables) {
                selection.keep_line(at - 1);
            }
        }
    }
}
