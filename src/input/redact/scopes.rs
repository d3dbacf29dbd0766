//! Matches statements, and remembers the blocks in which their later parts are still to come.

use bstr::ByteSlice;

use super::rules::Label;
use super::shapes;
use super::tokens::{self, Kind, Line, Token};
use super::value::{self, Finds};
use crate::input::prompt;
use crate::spec::common::secrets_words::{BLOCK_OPENERS, BLOCK_VERBS, VERBS};
use crate::spec::secrets::{Glob, Part, Slot, Step};
use crate::text::has_digit;

/// How many words `...` may stand for.
const MAX_SKIPPED_WORDS: usize = 24;
/// How far the words after a value are looked for.
const MAX_VALUE_BYTES: usize = 256;

#[derive(Clone, Default)]
pub struct Scopes {
    /// Each part of each statement is here at most once for each kind of end.
    open: Vec<Scope>,
    /// How deep the token at hand is, from wherever counting began.
    brackets: isize,
    tags: isize,
    indent: usize,
}

#[derive(Clone)]
struct Scope {
    statement: usize,
    /// The part that is looked for. Past the last, it is the members of a list or map.
    part: usize,
    end: End,
    /// The first token of this line that is within it.
    first_token: usize,
    /// How far its members are indented, once one has been seen.
    member_indent: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    /// A line that is indented this far or less.
    Indent(usize),
    /// A bracket that closes to this depth.
    Brackets(isize),
    Tags(isize),
    /// The next heading such as `[snmp]`.
    Heading,
    /// As `Indent`, but lines such as `add ...` and `set ...` go on with it. RouterOS does not indent them.
    Verbs(usize),
}

impl Scopes {
    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn start_line(&mut self, line: &Line) {
        let (indent, text) = indentation(line.text);
        self.indent = indent;
        self.open.retain(|scope| match scope.end {
            _ if text.is_empty() => true,
            End::Indent(own) => indent > own,
            End::Verbs(own) => indent > own || BLOCK_VERBS.opens(text),
            End::Heading if is_heading(text) => false,
            // A prompt ends a document that was cut short.
            End::Heading | End::Brackets(_) | End::Tags(_) => indent > 0 || !prompt::is_prompt(text),
        });
    }

    pub fn read_token(&mut self, index: usize, finds: &mut Finds) {
        let (rules, line) = (finds.rules, finds.line);
        let token = &line.tokens[index];
        if index == 0 {
            self.open.iter_mut().for_each(|scope| scope.first_token = 0);
        }
        match token.kind {
            Kind::Open => self.brackets += 1,
            Kind::Close => {
                self.brackets -= 1;
                self.open.retain(|scope| !matches!(scope.end, End::Brackets(depth) if self.brackets <= depth));
            }
            Kind::EndTag => {
                self.tags -= 1;
                self.open.retain(|scope| !matches!(scope.end, End::Tags(depth) if self.tags <= depth));
            }
            Kind::Tag => self.tags += 1,
            Kind::Word | Kind::Quoted => {}
        }
        if !token.is_name() {
            return;
        }
        for at in 0..self.open.len() {
            let Scope { statement, part, first_token, .. } = self.open[at];
            if part == rules.statements[statement].parts.len() {
                self.read_member(at, index, finds);
            } else if index >= first_token {
                self.try_part(statement, part, index, finds);
            }
        }
        rules.each_statement_at(line.letters(token), |statement| self.try_part(statement, 0, index, finds));
    }

    fn try_part(&mut self, statement: usize, part: usize, index: usize, finds: &mut Finds) {
        let (rule, line) = (&finds.rules.statements[statement], finds.line);
        let Part { is_anchored, steps } = &rule.parts[part];
        match_steps(steps, line, index, &mut |end| {
            if *is_anchored && !opens_line(line, index) {
                return;
            }
            if finds.rules.label(line.letters_up_to(&line.tokens[end - 1])) == Some(Label::Exception) {
                return;
            }
            if part + 1 == rule.parts.len() && rule.slot != Slot::Members {
                if rule.slot == Slot::Ciphers {
                    shapes::find_ciphers(end, finds);
                } else if rule.after.is_empty() {
                    value::find(index..end, rule.slot, finds);
                } else if is_followed_by(&rule.after, line, end) {
                    value::find_between(index..end, finds);
                }
            } else if let Some(scope_end) = self.end_of_block(line, end - 1) {
                self.enter(Scope { statement, part: part + 1, end: scope_end, first_token: end, member_indent: None });
            }
        });
    }

    /// A scope within one that looks for the same thing adds nothing.
    fn enter(&mut self, scope: Scope) {
        let kind = std::mem::discriminant;
        let is_same = |open: &Scope| {
            (open.statement, open.part, kind(&open.end)) == (scope.statement, scope.part, kind(&scope.end))
        };
        if !self.open.iter().any(is_same) {
            self.open.push(scope);
        }
    }

    /// How the block ends that the token at `index` names, if it can name one.
    fn end_of_block(&self, line: &Line, index: usize) -> Option<End> {
        let token = &line.tokens[index];
        let (_, text) = indentation(line.text);
        let is_opened = line.tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Open);
        Some(match token.kind {
            Kind::Tag => End::Tags(self.tags - 1),
            Kind::Quoted if !line.is_key(token) => return None,
            Kind::Quoted if is_opened => End::Brackets(self.brackets),
            // `"snmp_version": 2` says what the members after it are about.
            Kind::Quoted if !text.ends_with(b":") => End::Brackets(self.brackets - 1),
            _ if is_opened || text.ends_with(b"{") => End::Brackets(self.brackets),
            _ if BLOCK_OPENERS.opens(text) => End::Verbs(self.indent),
            _ if is_heading(text) => End::Heading,
            _ => End::Indent(self.indent),
        })
    }

    /// Takes the token at `index` if it is an item of the scope's list, or the key of an object in its map.
    fn read_member(&mut self, scope: usize, index: usize, finds: &mut Finds) {
        let (scope, line) = (&mut self.open[scope], finds.line);
        let token = &line.tokens[index];
        let after = line.text[token.end..].trim_ascii();
        let is_member = match scope.end {
            End::Brackets(depth) if self.brackets == depth + 1 => match after.strip_prefix(b":") {
                Some(value) => value.trim_ascii_start().starts_with(b"{"),
                None => token.kind == Kind::Quoted && line.mark_before(token.start) != Some(b':'),
            },
            End::Indent(own) if self.indent > own && token.start == self.indent => {
                let is_outermost = *scope.member_indent.get_or_insert(self.indent) == self.indent;
                is_outermost
                    && if line.mark_before(token.start) == Some(b'-') { after.is_empty() } else { after == b":" }
            }
            _ => false,
        };
        if is_member {
            let quoted = (token.kind == Kind::Quoted).then(|| tokens::string_at(line.text, token.start).0);
            finds.take_listed(quoted.unwrap_or(token.start..token.end), Slot::Secret);
        }
    }
}

/// Calls `matched` with the index after each way in which `steps` match the tokens from `index` on.
fn match_steps(steps: &[Step], line: &Line, index: usize, matched: &mut dyn FnMut(usize)) {
    let Some((step, rest)) = steps.split_first() else { return matched(index) };
    let Some(token) = line.tokens.get(index).filter(|token| token.is_name()) else { return };
    let is_match = match step {
        Step::Word(globs) => globs.iter().any(|glob| is_glob_match(glob, line.letters(token))),
        Step::AnyWord => true,
        Step::Number => line.text_of(token).iter().all(u8::is_ascii_digit),
        Step::AnyWords => {
            let words = line.tokens[index..].iter().take(MAX_SKIPPED_WORDS).take_while(|token| token.is_name());
            return (0..words.count()).for_each(|skipped| match_steps(rest, line, index + skipped, matched));
        }
    };
    if is_match {
        match_steps(rest, line, index + 1, matched);
    }
}

/// Whether `steps` match after the value that starts with the token at `index`.
fn is_followed_by(steps: &[Step], line: &Line, index: usize) -> bool {
    let is_next =
        |value: &&Token| matches!(line.text[line.tokens[index - 1].end..value.start].trim_ascii(), b"" | b":");
    let Some(value) = line.tokens.get(index).filter(|value| value.is_name()).filter(is_next) else { return false };
    let rest = line.text[value.end..].iter().take(MAX_VALUE_BYTES).take_while(|byte| !byte.is_ascii_whitespace());
    let end = value.end + rest.count();
    let mut is_match = false;
    match_steps(steps, line, line.tokens.partition_point(|token| token.start < end), &mut |_| is_match = true);
    is_match
}

#[inline]
fn is_glob_match(glob: &Glob, letters: &[u8]) -> bool {
    let Some(spare) = letters.len().checked_sub(glob.letters.len()) else { return false };
    let is_at = |start: usize| letters[start..start + glob.letters.len()].eq_ignore_ascii_case(&glob.letters);
    match (glob.is_open_before, glob.is_open_after) {
        (false, false) => spare == 0 && is_at(0),
        (false, true) => is_at(0),
        (true, false) => is_at(spare),
        (true, true) => (0..=spare).any(is_at),
    }
}

/// Whether only a prompt, a prefix such as `sw1:` or `12:`, a diff's mark or a verb such as `no` is before `index`.
fn opens_line(line: &Line, index: usize) -> bool {
    let is_first = |token: &Token| {
        token.start == indentation(line.text).0 || matches!(line.mark_before(token.start), Some(b'#' | b'>' | b':'))
    };
    let before = index.checked_sub(1).map(|before| &line.tokens[before]);
    is_first(&line.tokens[index]) || before.is_some_and(|verb| VERBS.contains(line.text_of(verb)) && is_first(verb))
}

/// Where a line's own text starts, and that text. A host's name or a line's number before it, a diff's mark and
/// the dash of a YAML item all count as indentation.
pub fn indentation(line: &[u8]) -> (usize, &[u8]) {
    let numbered = line.trim_ascii_start().trim_start_with(|c| c.is_ascii_digit());
    let rest = match line.iter().take(64).position(|byte| matches!(byte, b' ' | b':')) {
        _ if numbered.starts_with(b"\t") => numbered,
        Some(colon) if line[colon..].starts_with(b": ") && has_digit(&line[..colon]) => &line[colon + 1..],
        _ => line,
    };
    let text = &rest[rest.iter().take_while(|byte| b" \t+-!>".contains(byte)).count()..];
    (line.len() - text.len(), text.trim_ascii_end())
}

fn is_heading(text: &[u8]) -> bool {
    matches!(text, [b'[', b'a'..=b'z' | b'A'..=b'Z', .., b']'])
}
