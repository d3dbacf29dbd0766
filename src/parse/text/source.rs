//! The lines of a command's output, with blank lines and rules turned into facts about them.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::text::Span;
use crate::text::has_digit;
use crate::text::scan::{self, digits, has_pair, word_spans};

/// Lines that the device wrapped are joined up to this length, past which they would be hard to read.
pub const MAX_JOINED_BYTES: usize = 200;
pub const TAB_STOP: usize = 8;
/// Shorter runs of `*` or `#` are masked secrets, flags or bars of a graph.
const LONG_RULE: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct SourceLine<'a> {
    /// Not blank; with its indentation, and with no space at the end.
    pub text: &'a [u8],
    pub indent: usize,
    pub(super) has_gap: bool,
    pub blank_above: bool,
    pub rule_above: bool,
    /// The rule on the next line, or nothing.
    pub rule_below: &'a [u8],
}

impl<'a> SourceLine<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let indent = text.iter().take_while(|&&byte| byte == b' ').count();
        SourceLine { text, indent, has_gap: scan::has_gap(&text[indent..]), ..Self::default() }
    }

    pub fn content(&self) -> &'a [u8] {
        &self.text[self.indent..]
    }

    pub fn after_gap(&self) -> bool {
        self.blank_above || self.rule_above
    }

    /// Whether two or more spaces stand between any of its words.
    pub fn has_gap(&self) -> bool {
        self.has_gap
    }

    pub fn has_digit(&self) -> bool {
        has_digit(self.text)
    }

    /// The runs of words that gaps of two or more spaces set apart.
    pub fn cells(&self) -> Vec<Span> {
        let mut cells = Vec::new();
        self.find_cells(&mut cells);
        cells
    }

    pub fn find_cells(&self, cells: &mut Vec<Span>) {
        cells.clear();
        for word in word_spans(self.text) {
            match cells.last_mut() {
                Some(cell) if word.start == cell.end + 1 => cell.end = word.end,
                _ => cells.push(word),
            }
        }
    }
}

/// A line that outlives its window.
#[derive(Clone)]
pub struct SavedLine {
    pub text: Vec<u8>,
    rule_below: Vec<u8>,
    blank_above: bool,
    rule_above: bool,
}

impl SavedLine {
    pub fn of(line: &SourceLine) -> SavedLine {
        let SourceLine { text, rule_below, blank_above, rule_above, .. } = *line;
        SavedLine { text: text.to_vec(), rule_below: rule_below.to_vec(), blank_above, rule_above }
    }

    pub fn line(&self) -> SourceLine<'_> {
        let SavedLine { text, rule_below, blank_above, rule_above } = self;
        SourceLine { rule_below, blank_above: *blank_above, rule_above: *rule_above, ..SourceLine::new(text) }
    }
}

pub fn lines(body: &[u8]) -> Vec<SourceLine<'_>> {
    let mut lines: Vec<SourceLine> = Vec::with_capacity(body.len() / 32);
    let (mut blank_above, mut rule_above) = (false, false);
    for (_, text) in scan::lines(body) {
        let line = SourceLine::new(text.trim_ascii_end());
        let is_empty_box_row =
            || line.text.len() > line.indent + 2 && line.text.iter().all(|byte| b"| ".contains(byte));
        if line.text.is_empty() || line.content()[0] == b'|' && is_empty_box_row() {
            blank_above = true;
        } else if is_rule(line.content()) {
            if let Some(last) = lines.last_mut().filter(|_| !blank_above && !rule_above) {
                last.rule_below = line.text;
            }
            rule_above = true;
        } else {
            lines.push(SourceLine { blank_above, rule_above, ..line });
            (blank_above, rule_above) = (false, false);
        }
    }
    lines
}

/// Whether two digits stand together, as they do in values and seldom in names.
pub fn has_number(text: &[u8]) -> bool {
    has_pair(text, digits, digits)
}

fn is_rule(content: &[u8]) -> bool {
    let is_long_run = |mark: u8| {
        content.iter().all(|&byte| byte == mark || byte == b'|')
            && content.iter().filter(|&&byte| byte == mark).count() >= LONG_RULE
    };
    let is_dashes = || {
        content.iter().all(|byte| b"-=_~+| ".contains(byte))
            && content.windows(3).any(|run| run.iter().all(|byte| b"-=_~".contains(byte)))
    };
    matches!(content.first(), Some(b'-' | b'=' | b'_' | b'~' | b'+' | b'|' | b'*' | b'#'))
        && (is_dashes() || b"*#+".iter().copied().any(is_long_run))
}

/// `body` with tabs and no-break spaces as spaces and box-drawing characters as ASCII, so that columns can be counted.
pub fn with_spaces(body: &[u8]) -> Cow<'_, [u8]> {
    const BOX_LEAD: u8 = 0xE2;
    const NO_BREAK_SPACE: &str = "\u{A0}";
    if memchr::memchr3(b'\t', BOX_LEAD, NO_BREAK_SPACE.as_bytes()[0], body).is_none() {
        return Cow::Borrowed(body);
    }
    // Mail and web pages pad with these. In another encoding the same bytes are letters.
    let respaced = (body.contains_str(NO_BREAK_SPACE) && body.is_utf8()).then(|| body.replace(NO_BREAK_SPACE, " "));
    let body = respaced.as_deref().unwrap_or(body);
    let mut plain = Vec::with_capacity(body.len() + body.len() / 8);
    let (mut rest, mut line_start) = (body, 0);
    while let Some(at) = memchr::memchr3(b'\t', b'\n', BOX_LEAD, rest) {
        plain.extend_from_slice(&rest[..at]);
        let (character, length) = bstr::decode_utf8(&rest[at..]);
        match character {
            Some('\t') => plain.resize(plain.len() + TAB_STOP - (plain.len() - line_start) % TAB_STOP, b' '),
            Some('\n') => {
                plain.push(b'\n');
                line_start = plain.len();
            }
            Some('│' | '┃' | '║') => plain.push(b'|'),
            Some('─' | '━' | '═') => plain.push(b'-'),
            Some(corner @ '┌'..='╬') if !is_tree_branch(corner, &rest[at + length..]) => plain.push(b'+'),
            _ => plain.extend_from_slice(&rest[at..at + length]),
        }
        rest = &rest[at + length..];
    }
    plain.extend_from_slice(rest);
    Cow::Owned(plain)
}

/// A corner that leads to a name, as in `└─sda1`, shows nesting and is no part of a box.
fn is_tree_branch(corner: char, after: &[u8]) -> bool {
    let line = after.lines().next().unwrap_or_default();
    matches!(corner, '├' | '└') && line.iter().take(16).any(u8::is_ascii_alphanumeric)
}
