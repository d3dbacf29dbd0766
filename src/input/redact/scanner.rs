//! Applies the rules to each line, and to the text within its strings.

use std::ops::Range;

use bstr::ByteSlice;

use super::escapes::{self, Escapes, Unescaped};
use super::lines::{self, CONTROLS, Clues, Piece};
use super::placeholder::{self, Edit};
use super::rules::{Label, Rules};
use super::scopes::Scopes;
use super::shapes::{self, PrivateKey};
use super::table::Table;
use super::tokens::{self, Kind, Line, Token};
use super::value::{self, Finds, Sequel};
use crate::input::terminal;
use crate::spec::secrets::Slot;
use crate::text::scan::{self, one_of};

/// The most words, strings and brackets in a line that has a clue. One with more is withheld.
const MAX_TOKENS: usize = 256 * 1024;
/// How deep strings may lie within strings. One that is deeper, and has a clue, is withheld.
const MAX_NESTING: usize = 8;

/// A secret of this length, at the end of a line of this length, may go on in the next line.
const MIN_WRAPPED_BYTES: usize = 12;
const MIN_TERMINAL_COLUMNS: usize = 72;
/// How far ahead a line end is looked for, so that the pieces of one long line take linear time.
const MAX_SKIPPED_BYTES: usize = 2048;

pub const WITHHELD_LINE: &str = "[withheld: a line that is too long or too deeply nested to search for secrets]";

/// What earlier lines mean for the next.
#[derive(Clone, Default)]
pub struct Scanner {
    /// How many strings this text is within.
    nesting: usize,
    scopes: Scopes,
    table: Option<Table>,
    private_key: PrivateKey,
    sequel: Option<Sequel>,
    /// The strings of a list are read as the lines of one text, as in Ansible's `stdout_lines`.
    listed: Option<Box<Scanner>>,
    /// The last piece stopped before the end of its line.
    is_mid_line: bool,
    /// Whether the text opened as XML. `None` until it has opened.
    is_xml: Option<bool>,
}

impl Scanner {
    /// Appends the edits for `text`, in order, and returns how much of it that covers. Unless `text` `is_whole`,
    /// an unfinished line is left for the next call.
    pub fn scan(&mut self, rules: &Rules, text: &[u8], is_whole: bool, edits: &mut Vec<Edit>) -> usize {
        let (mut clues, mut at) = (Clues::new(&rules.clues, text), 0);
        while at < text.len() {
            let clue = clues.next(at);
            let is_idle = self.is_idle();
            if is_idle
                && !self.is_new()
                && let Some(line_end) = memchr::memrchr(b'\n', &text[at..clue.min(at + MAX_SKIPPED_BYTES)])
            {
                (at, self.is_mid_line) = (at + line_end + 1, false);
                continue;
            }
            let last = || {
                is_whole.then(|| Piece { end: at + text[at..].trim_end_with(|c| c == '\r').len(), next: text.len() })
            };
            let Some(piece) = lines::piece_at(text, at).or_else(last) else { break };
            if self.is_new() && !text[at..piece.end].trim_ascii().is_empty() {
                self.is_xml = Some(opens_xml(text[at..piece.end].trim_ascii()));
            }
            if !is_idle || clue < piece.end {
                for mut edit in self.scan_as_shown(rules, &text[at..piece.end]) {
                    edit.range = at + edit.range.start..at + edit.range.end;
                    edits.push(edit);
                }
            }
            (at, self.is_mid_line) = (piece.next, piece.next == piece.end && piece.next < text.len());
        }
        at
    }

    /// Whether it has read nothing but white space.
    pub fn is_new(&self) -> bool {
        self.is_xml.is_none()
    }

    /// Whether only a line with a clue could hold a secret.
    pub fn is_idle(&self) -> bool {
        self.scopes.is_empty()
            && self.table.is_none()
            && !self.private_key.is_open()
            && self.sequel.is_none()
            && self.listed.is_none()
    }

    fn scan_whole(&mut self, rules: &Rules, text: &[u8]) -> Vec<Edit> {
        let mut edits = Vec::new();
        self.scan(rules, text, true, &mut edits);
        edits
    }

    /// A line with escapes or backspaces is searched as a terminal shows it, and is written so if it has a secret.
    fn scan_as_shown(&mut self, rules: &Rules, raw: &[u8]) -> Vec<Edit> {
        if !scan::any(raw, one_of(CONTROLS)) {
            return self.scan_line(rules, raw);
        }
        let Some(shown) = terminal::clean(raw) else { return vec![Edit::plain(0..raw.len(), WITHHELD_LINE)] };
        let found = self.scan_whole(rules, &blank_controls(&shown));
        // What was typed and then rubbed out is still in the bytes.
        let is_rubbed_out = || raw.contains(&0x08) || raw.contains_str("\x1B[2K") || raw.contains_str("D\x1B[K");
        if found.is_empty() && (!is_rubbed_out() || self.inner().scan_whole(rules, &blank_controls(raw)).is_empty()) {
            return found;
        }
        let (mut edits, mut copied) = (vec![Edit::plain(0..raw.len(), "")], 0);
        let end = raw.len()..raw.len();
        for edit in found {
            edits.push(Edit::plain(end.clone(), &shown[copied..edit.range.start]));
            copied = edit.range.end;
            edits.push(Edit { range: end.clone(), ..edit });
        }
        edits.push(Edit::plain(end, &shown[copied..]));
        edits
    }

    fn scan_line(&mut self, rules: &Rules, text: &[u8]) -> Vec<Edit> {
        let Some(line) = Line::new(text, MAX_TOKENS) else { return vec![Edit::plain(0..text.len(), WITHHELD_LINE)] };
        let mut finds = Finds { rules, line: &line, edits: Vec::new(), sequel: None };
        if let Some(sequel) = self.sequel.take() {
            value::resume(sequel, &mut finds);
        }
        if !self.is_mid_line {
            self.scopes.start_line(&line);
            self.table = Table::read(self.table.take(), &mut finds);
        }
        // Escaped strings are searched for these once their escapes are undone.
        let is_escaped = |token: &&Token| token.kind == Kind::Quoted && line.text_of(token).contains(&b'\\');
        let mut plain_start = 0;
        for escaped in line.tokens.iter().filter(is_escaped) {
            self.find_shapes(plain_start..escaped.start, &mut finds);
            plain_start = escaped.end;
        }
        self.find_shapes(plain_start..text.len(), &mut finds);
        self.find_by_words(&mut finds);

        let Finds { mut edits, sequel, .. } = finds;
        let ends_line = |edit: &Edit| edit.range.end == text.len() && edit.range.len() >= MIN_WRAPPED_BYTES;
        let may_wrap = text.len() >= MIN_TERMINAL_COLUMNS && !self.private_key.is_open() && edits.iter().any(ends_line);
        self.sequel = sequel.or(may_wrap.then_some(Sequel::Wrapped));
        if self.is_xml == Some(true)
            || line.tokens.iter().any(|token| line.text_of(token).starts_with(b"</")) && is_markup(text)
        {
            for edit in edits.iter_mut().filter(|edit| !text[..edit.range.start].ends_with(b"<![CDATA[")) {
                escapes::escape(edit, Escapes::Entities);
            }
        }
        if text.contains(&b'&') && ["&lt;", "&#", "&quot;"].iter().any(|entity| text.contains_str(entity)) {
            let mut inner = self.inner();
            edits.extend(inner.scan_escaped(rules, text, 0..text.len(), Escapes::Entities));
        }
        placeholder::merge(&mut edits);
        edits
    }

    fn find_shapes(&mut self, range: Range<usize>, finds: &mut Finds) {
        self.private_key.read(range.clone(), finds);
        shapes::find(range, finds);
    }

    fn find_by_words(&mut self, finds: &mut Finds) {
        let line = finds.line;
        // Secrets that start at or before the token at hand reach this far. Words within one mean nothing.
        let (mut secret_end, mut ahead) = (0, Vec::new());
        placeholder::merge(&mut finds.edits);
        let (shapes, mut next_shape, mut noted) = (finds.edits.len(), 0, finds.edits.len());
        for (index, token) in line.tokens.iter().enumerate() {
            while next_shape < shapes && finds.edits[next_shape].range.start <= token.start + 1 {
                ahead.push(finds.edits[next_shape].range.clone());
                next_shape += 1;
            }
            let content = if token.kind == Kind::Quoted {
                tokens::string_at(line.text, token.start).0
            } else {
                token.start..token.end
            };
            ahead.retain(|secret: &Range<usize>| {
                if secret.start <= content.start {
                    secret_end = secret_end.max(secret.end);
                }
                secret.start > content.start
            });
            if content.end <= secret_end && secret_end > 0 {
                continue;
            }
            self.scopes.read_token(index, finds);
            if let Some(slot) = slot_of_label(finds.rules, line, token) {
                value::find(index..index + 1, slot, finds);
            }
            ahead.extend(finds.edits[noted..].iter().map(|edit| edit.range.clone()));
            match token.kind {
                Kind::Quoted => self.scan_string(token, content, finds),
                Kind::Close => self.listed = None,
                _ => {}
            }
            noted = finds.edits.len();
        }
    }

    fn scan_string(&mut self, token: &Token, content: Range<usize>, finds: &mut Finds) {
        let line = finds.line;
        let is_listed = matches!(line.mark_before(token.start), None | Some(b',' | b'[' | b'-')) && !line.is_key(token);
        let resumed = self.listed.take().filter(|_| is_listed);
        // One word has been searched as it stands.
        if resumed.is_none() && line.text[content.clone()].find_byteset(" \t\\=:<,").is_none() {
            return;
        }
        let mut inner = resumed.map_or_else(|| self.inner(), |listed| *listed);
        finds.edits.extend(inner.scan_escaped(finds.rules, line.text, content, Escapes::Backslashes));
        if is_listed && !inner.is_idle() {
            self.listed = Some(Box::new(inner));
        }
    }

    /// A scanner for text within this one's.
    fn inner(&self) -> Scanner {
        Scanner { nesting: self.nesting + 1, ..Scanner::default() }
    }

    fn scan_escaped(&mut self, rules: &Rules, text: &[u8], range: Range<usize>, escapes: Escapes) -> Vec<Edit> {
        let unescaped = Unescaped::new(&text[range.clone()], escapes);
        if self.is_idle() && Clues::new(&rules.clues, &unescaped.text).next(0) == unescaped.text.len() {
            return Vec::new();
        }
        if escapes == Escapes::Entities && unescaped.text.len() == range.len() {
            return Vec::new();
        }
        if self.nesting > MAX_NESTING {
            return vec![Edit::plain(range, WITHHELD_LINE)];
        }
        // An empty string in a list of lines is a blank line, which ends a table.
        let edits = self.scan_whole(rules, if range.is_empty() { b"\n" } else { &unescaped.text });
        edits.into_iter().map(|edit| unescaped.in_source(edit, range.start)).collect()
    }
}

/// What the label that ends at `token` says of the value after it. `password2` is a label as `password` is.
fn slot_of_label(rules: &Rules, line: &Line, token: &Token) -> Option<Slot> {
    if line.letters(token).is_empty() {
        return None;
    }
    let letters = line.letters_up_to(token);
    match (rules.label(letters), line.letters(token)) {
        (Some(Label::Of(slot)), _) => Some(slot),
        (None, [.., b'a'..=b'z', b'0'..=b'9']) => {
            (rules.label(&letters[..letters.len() - 1]) == Some(Label::Of(Slot::Secret))).then_some(Slot::Maybe)
        }
        _ => None,
    }
}

/// Huawei's prompt, such as `<SW1>` or `<sw1>display version`, is no element.
fn opens_xml(line: &[u8]) -> bool {
    let name = line.iter().skip(1).take_while(|byte| byte.is_ascii_lowercase() || b"-_:".contains(byte)).count();
    let is_element = name > 0 && matches!(line[1 + name..], [b'>'] | [b'>', b'<', ..]);
    is_markup(line) && (line.starts_with(b"<?xml") || line.contains_str("=\"") || is_element)
}

fn is_markup(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"<")
}

fn blank_controls(text: &[u8]) -> Vec<u8> {
    text.iter().map(|byte| if CONTROLS.contains(byte) { b' ' } else { *byte }).collect()
}
