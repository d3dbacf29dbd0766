//! Tables whose rows a spec describes with a regular expression, where spacing cannot show the columns.

use regex_automata::meta::Regex;
use regex_automata::util::captures::Captures;
use regex_automata::util::syntax;

use super::lines::push_stray;
use super::source::SourceLine;
use crate::model::{Document, Kind};
use crate::spec::Spec;
use crate::text::scan::words;
use crate::text::squeeze;

/// The most lines that do not match between two rows that do.
const MAX_STRAY_LINES: usize = 4;

pub struct LineRegex {
    names: Vec<String>,
    row: Regex,
    groups: Captures,
    pub depth: u16,
}

impl LineRegex {
    /// The spec's table and the height of its header, if `lines` start with that header and a row.
    pub fn starting(lines: &[SourceLine], spec: &Spec) -> Option<(LineRegex, usize)> {
        let pattern = spec.row.as_ref()?;
        let height = (1..=lines.len().min(2)).find(|&height| is_header(&lines[..height], &spec.columns))?;
        let bytes = syntax::Config::new().unicode(false).utf8(false);
        let row = Regex::builder().syntax(bytes).build(&format!("^(?:{pattern})$")).ok()?;
        let mut table = LineRegex { names: spec.columns.clone(), groups: row.create_captures(), row, depth: 0 };
        table.is_row(lines.get(height)?).then_some((table, height))
    }

    pub fn push_header(&self, document: &mut Document, after_gap: bool, reminder: bool) {
        let line = document.push_cells(Kind::Header, self.depth, &self.names);
        (line.after_gap, line.reminder) = (after_gap, reminder);
    }

    /// Adds the rows at the start of `lines`, with any stray lines among them, and returns how many
    /// lines that took.
    pub fn read_rows(&mut self, lines: &[SourceLine], document: &mut Document) -> usize {
        let mut at = 0;
        loop {
            let follows_header = document.lines.last().is_some_and(|last| last.kind == Kind::Header);
            let near = lines[at..].iter().take(MAX_STRAY_LINES + 1);
            let mut near = near.take_while(|line| follows_header || !line.after_gap());
            let Some(strays) = near.position(|line| self.is_row(line)) else { return at };
            if document.lines.is_empty() {
                self.push_header(document, false, true);
            }
            lines[at..at + strays].iter().for_each(|stray| push_stray(stray, self.depth, 0, stray.has_gap(), document));
            let text = lines[at + strays].content();
            document.push_written_cells(Kind::Row, self.depth, self.names.len(), |column, out| {
                let cell = self.groups.get_group(column + 1).map_or(&[][..], |group| &text[group.range()]);
                squeeze::cell(cell.trim_ascii(), out);
            });
            at += strays + 1;
        }
    }

    /// Whether `line` matches, with each of its words whole in exactly one group.
    fn is_row(&mut self, line: &SourceLine) -> bool {
        let text = line.content();
        self.row.captures(text, &mut self.groups);
        let groups = self.groups.iter().skip(1).flatten();
        self.groups.is_match() && groups.flat_map(|group| words(&text[group.range()])).eq(words(text))
    }
}

/// Whether `names` are the words of `header`, read down each column and then across.
fn is_header(header: &[SourceLine], names: &[String]) -> bool {
    // A wrapped header that has lost its alignment does not show which word was under which.
    if header.len() > 1 && !header.iter().any(SourceLine::has_gap) {
        return false;
    }
    let mut lines: Vec<_> = header.iter().map(|line| words(line.text).peekable()).collect();
    let mut wanted = names.iter().flat_map(|name| words(name.as_bytes()));
    wanted.all(|word| lines.iter_mut().any(|line| line.next_if_eq(&word).is_some()))
        && lines.iter_mut().all(|line| line.next().is_none())
}
