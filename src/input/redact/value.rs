//! Finds the value that follows a label or a statement.

use std::ops::Range;

use bstr::ByteSlice;

use super::escapes::{Escapes, Unescaped};
use super::judge::{self, Evidence};
use super::placeholder::{self, Edit};
use super::rules::Rules;
use super::scopes::indentation;
use super::tokens::{self, Kind, Line, Token};
use crate::spec::common::secrets_words::{LEADS_PROSE, PROSE, QUALIFIERS, TRAILERS};
use crate::spec::secrets::Slot;

/// The most words, such as `level 7 encrypted`, between a label and its secret.
const MAX_TYPE_WORDS: usize = 6;
/// How much of a bare word is read to judge it. The rest is read only if it is secret, so time stays linear.
pub const MAX_JUDGED_BYTES: usize = 256;
/// A longer first word is a hash or a cipher, and so is no start of a phrase.
const MAX_PHRASE_WORD_BYTES: usize = 20;

/// The secrets of one line.
pub struct Finds<'a> {
    pub rules: &'a Rules,
    pub line: &'a Line<'a>,
    pub edits: Vec<Edit>,
    pub sequel: Option<Sequel>,
}

/// A value that starts or goes on in the next line.
#[derive(Clone, Copy)]
pub enum Sequel {
    /// It starts there: after RouterOS's `password=\`, or `"password":` or `<password>` at the end of a line.
    Value(Slot),
    /// After `password=abc\`.
    RestOfWord,
    /// After `password="abc\`.
    RestOfString(u8),
    /// After a long hash or cipher that ends a full line, and that a terminal may have wrapped.
    Wrapped,
    /// After YAML's `password: |`, which was indented this far.
    Block(usize),
}

impl Finds<'_> {
    pub fn take(&mut self, range: Range<usize>) {
        self.edits.push(Edit::secret(self.line.text, range));
    }

    /// Takes a value that is known to belong to its label, unless it is harmless. Returns whether it did.
    pub fn take_keyed(&mut self, range: Range<usize>, slot: Slot) -> bool {
        self.take_if_secret(range, Evidence { slot, is_keyed: true, is_quoted: true, ..Evidence::default() })
    }

    /// The same for a table's cell or a map's key, where a keyword may be a heading.
    pub fn take_listed(&mut self, range: Range<usize>, slot: Slot) -> bool {
        self.take_if_secret(range, Evidence { slot, is_keyed: true, ..Evidence::default() })
    }

    /// Gives the last secret the number that it has in plain text.
    fn unescape_last(&mut self, escapes: Escapes) {
        if let Some(Edit { secret: Some(secret), .. }) = self.edits.last_mut() {
            *secret = Unescaped::new(secret, escapes).text;
        }
    }

    fn take_if_secret(&mut self, range: Range<usize>, evidence: Evidence) -> bool {
        let is_secret = judge::is_secret(self.rules, &self.line.text[range.clone()], evidence);
        if is_secret {
            self.take(range);
        }
        is_secret
    }
}

/// Takes the value after the tokens in `label`, if it is secret.
pub fn find(label: Range<usize>, slot: Slot, finds: &mut Finds) {
    let (line, last) = (finds.line, &finds.line.tokens[label.end - 1]);
    if last.kind == Kind::Tag {
        return find_in_element(last, slot, finds);
    }
    let Some((mut at, separator)) = separator(line, last, label.len() > 1, slot) else { return };
    let mut evidence = Evidence { slot, is_keyed: separator.is_some(), ..Evidence::default() };
    match line.text[at..].trim_ascii_end() {
        b"" if last.kind == Kind::Quoted && evidence.is_keyed => return finds.sequel = Some(Sequel::Value(slot)),
        b"\\" => return finds.sequel = Some(Sequel::Value(slot)),
        b"|" | b"|-" | b"|+" | b">" | b">-" | b"!vault |" if separator == Some(b':') && slot != Slot::Maybe => {
            return finds.sequel = Some(Sequel::Block(indentation(line.text).0));
        }
        _ => {}
    }
    let mut is_clear_text = true;
    if separator != Some(b'=') && !line.is_key(last) {
        for _ in 0..MAX_TYPE_WORDS {
            let Some((word, next)) = type_word(finds.rules, line.text, at) else { break };
            evidence.is_typed = true;
            is_clear_text = word == b"0";
            at = next;
        }
    }
    if is_string(line.text, at) {
        return take_string(at, evidence, finds);
    }
    // Junos logs `unauthorized SNMP community from A to B (name)`.
    if label.len() > 2 && !evidence.is_keyed && line.text[at..].starts_with(b"(") && line.text.ends_with(b")") {
        at += 1;
    }
    let in_query = matches!(line.text[..last.start].last(), Some(b'?' | b'&'));
    let ends = Ends { in_query, in_json: line.is_key(last), in_list: separator == Some(b'=') };
    let judged = word_at(&line.text[..line.text.len().min(at + MAX_JUDGED_BYTES)], at, ends);
    evidence.is_last = is_last(line.text, judged.end);
    let rest = line.text[judged.end..].trim_ascii();
    evidence.has_number_after = !rest.is_empty() && rest.iter().all(u8::is_ascii_digit);
    // `password 0 default`
    evidence.is_certain =
        evidence.is_typed && is_clear_text && evidence.is_last && !evidence.is_keyed && slot != Slot::Maybe;
    let is_secret = judge::is_secret(finds.rules, &line.text[judged.clone()], evidence)
        && !judge::is_code(line, &label, judged.clone(), separator);
    evidence.is_doubted = is_secret && judge::is_doubted(line, &label, judged.clone(), evidence);
    if !is_secret || evidence.is_doubted && !judge::is_secret(finds.rules, &line.text[judged], evidence) {
        return;
    }
    let mut value = word_at(line.text, at, ends);
    if slot == Slot::Phrase && is_clear_text && separator != Some(b'=') && !ends.in_json && !evidence.is_doubted {
        value.end = phrase_end(line.text, value.clone());
    }
    if ends.in_json {
        // A number gives way to a string, so the document stays JSON.
        return finds.edits.push(Edit::secret(line.text, value).in_quotes(line.text[last.start]));
    }
    take_wrapped(value, Sequel::RestOfWord, finds);
}

/// Takes the word after the tokens in `label`, which a statement's later words have shown to be its secret.
pub fn find_between(label: Range<usize>, finds: &mut Finds) {
    let (line, at) = (finds.line, finds.line.tokens[label.end].start);
    let mut evidence = Evidence { is_certain: true, ..Evidence::default() };
    if is_string(line.text, at) {
        return take_string(at, evidence, finds);
    }
    let value = word_at(&line.text[..line.text.len().min(at + MAX_JUDGED_BYTES)], at, Ends::default());
    let word = &line.text[value.clone()];
    // `Community access: read-only`, and `the community is read-only`.
    let is_other = word.ends_with(b":") || line.mark_after(value.end) == Some(b':') || PROSE.contains(word);
    evidence.is_doubted =
        line.tokens[..label.start].last().is_some_and(|before| LEADS_PROSE.contains(line.text_of(before)));
    if !is_other {
        finds.take_if_secret(value, evidence);
    }
}

/// Takes the start of a line, if it is the value or the rest of the value that the last line left open.
pub fn resume(sequel: Sequel, finds: &mut Finds) {
    let text = finds.line.text;
    let (at, own) = indentation(text);
    let start = text.len() - text.trim_ascii_start().len();
    match sequel {
        Sequel::Block(_) | Sequel::Value(_) if own.is_empty() => finds.sequel = Some(sequel),
        Sequel::Block(indent) if start > indent => {
            if !own.starts_with(b"BEGIN ") {
                finds.take(start..at + own.len());
                finds.sequel = Some(sequel);
            }
        }
        Sequel::Block(_) => {}
        Sequel::Value(slot) if is_string(text, start) => {
            take_string(start, Evidence { slot, is_keyed: true, ..Evidence::default() }, finds);
        }
        Sequel::Value(_) if b"<{[".contains(&own[0]) => {}
        Sequel::Value(slot) => {
            let word = word_at(text, start, Ends::default());
            if finds.take_keyed(word.clone(), slot) {
                finds.edits.pop();
                take_wrapped(word, Sequel::RestOfWord, finds);
            }
        }
        Sequel::Wrapped => {
            let length =
                text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"./+=$-".contains(byte)).count();
            let is_alone = matches!(text[length..], [] | [b'"', ..]);
            if judge::is_random(&text[..length])
                && (is_alone || length >= MAX_PHRASE_WORD_BYTES && text[length] == b' ')
            {
                finds.take(0..length);
            }
        }
        Sequel::RestOfWord => take_wrapped(word_at(text, start, Ends::default()), sequel, finds),
        Sequel::RestOfString(quote) => {
            take_wrapped(start..tokens::closing_quote(text, start, quote).unwrap_or(text.len()), sequel, finds);
        }
    }
}

/// Where the value may start after `label`, and the `=` or `:` before it. `None` if no value can follow.
fn separator(line: &Line, label: &Token, is_statement: bool, slot: Slot) -> Option<(usize, Option<u8>)> {
    let mut rest = &line.text[label.end..];
    if label.kind == Kind::Quoted {
        rest = rest.strip_prefix(b"]").unwrap_or(rest);
    }
    let is_spaced = rest.first().is_some_and(u8::is_ascii_whitespace);
    rest = rest.trim_ascii_start();
    // As in `Password (encrypted): ...`.
    if rest.starts_with(b"(")
        && matches!(slot, Slot::Secret | Slot::Phrase)
        && let Some(close) = rest.iter().take(32).position(|&byte| byte == b')')
        && matches!(rest[close + 1..].trim_ascii_start(), [b':' | b'=' | b'.', ..])
    {
        rest = rest[close + 1..].trim_ascii_start();
    }
    let dots = rest.iter().take_while(|&&byte| byte == b'.').count();
    let (length, mark) = match rest {
        [b'=', b'=', ..] if slot == Slot::Maybe => return None,
        // TL1 leaves a field empty before the password.
        [b':', b':', ..] if is_statement => (2, Some(b'=')),
        [b':', b':', ..] | [b':', b'/', b'/', ..] => return None,
        [b'=', b'>' | b'=', b' ', ..] | [b':', b'=', ..] => (2, Some(b'=')),
        [mark @ (b':' | b'='), ..] => (1, Some(*mark)),
        // A statement has said that the value is next: `-ingestauth=key,VALUE`.
        [b',', b'!'..=b'~', ..] if is_statement && label.kind == Kind::Word => (1, Some(b'=')),
        [b'-', b'-' | b'>', b' ', ..] => (2, Some(b':')),
        _ if dots > 1 => (dots + usize::from(rest[dots..].trim_ascii_start().starts_with(b": ")) * 2, Some(b':')),
        // A file's name, such as `/etc/passwd`, labels nothing.
        _ if !is_spaced || !is_statement && (label.kind == Kind::Quoted || line.text_of(label).contains(&b'/')) => {
            return None;
        }
        _ => (0, None),
    };
    let value = rest[length..].trim_ascii_start();
    // In `secret= service=any`, the secret is empty.
    let is_tight = mark == Some(b'=') && length == 1 && !is_spaced;
    if is_tight
        && value.len() + 1 < rest.len()
        && value.fields().next().is_some_and(|word| word.trim_end_with(|c| c == '=').contains(&b'='))
    {
        return None;
    }
    Some((line.text.len() - value.len(), mark))
}

/// The word at `at` if it says how the secret is stored or which it is, and where the next word starts.
fn type_word<'a>(rules: &Rules, text: &'a [u8], at: usize) -> Option<(&'a [u8], usize)> {
    let word_from =
        |at: usize| &text[at..at + text[at..].iter().take(64).take_while(|byte| !byte.is_ascii_whitespace()).count()];
    let word = word_from(at);
    let next = text.len() - text[at + word.len()..].trim_ascii_start().len();
    let following = word_from(next);
    let is_type = match word {
        _ if following.is_empty() || next == at + word.len() => false,
        // A type or a level. After a gap comes another field: `Bad PSK : 0    Other : 1`.
        [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9' | b'a'] => next == at + word.len() + 1,
        b"--" | b"=" | b":" => true,
        _ if QUALIFIERS.contains(word) => rules.types.contains(following) || following.starts_with(b"user"),
        // `Key type : RSA` is about the key, and `Key text : ...` is the key.
        _ if rules.types.contains(word) => !(matches!(following, b":" | b"=") && rules.keywords.contains(word)),
        [name @ .., b':'] => rules.types.contains(name) && !rules.keywords.contains(name),
        _ if word.iter().all(u8::is_ascii_digit) => rules.types.contains(following) && !TRAILERS.contains(following),
        // `key-string password 0822455D`, but not `password password privilege 15`.
        _ => rules.is_label(word) && !rules.keywords.contains(following),
    };
    is_type.then_some((word, next))
}

fn is_last(text: &[u8], end: usize) -> bool {
    matches!(text[end..].trim_ascii(), b"" | b";")
}

fn is_string(text: &[u8], at: usize) -> bool {
    matches!(text.get(at), Some(b'"' | b'\''))
}

fn take_string(at: usize, evidence: Evidence, finds: &mut Finds) {
    let text = finds.line.text;
    let (mut content, end) = tokens::string_at(text, at);
    // A cipher may start with a quote, and a bare password may have one within it.
    if text.get(end).is_some_and(u8::is_ascii_alphanumeric) {
        content = at..word_at(text, end, Ends::default()).end;
    }
    if judge::is_secret(
        finds.rules,
        &text[content.clone()],
        Evidence { is_quoted: true, is_last: is_last(text, end), ..evidence },
    ) {
        take_wrapped(content, Sequel::RestOfString(text[at]), finds);
        finds.unescape_last(Escapes::Backslashes);
    }
}

/// Takes `value`. If it ends the line with a backslash, the next line has the `rest`.
fn take_wrapped(mut value: Range<usize>, rest: Sequel, finds: &mut Finds) {
    let text = finds.line.text;
    if value.end == text.len() && text.ends_with(b"\\") && !value.is_empty() {
        value.end -= 1;
        finds.sequel = Some(rest);
    }
    if !value.is_empty() {
        finds.take(value);
    }
}

fn find_in_element(tag: &Token, slot: Slot, finds: &mut Finds) {
    const CDATA: &[u8] = b"<![CDATA[";
    let text = finds.line.text;
    let close = text[tag.end..].find_byteset("<>").map(|close| tag.end + close);
    let Some(close) = close.filter(|&close| text[close] == b'>' && text[close - 1] != b'/') else { return };
    let mut start = text.len() - text[close + 1..].trim_ascii_start().len();
    if text[start..].starts_with(CDATA) {
        start += CDATA.len();
        let end = text[start..].find("]]>").map_or(text.len(), |length| start + length);
        finds.take_keyed(start..end, slot);
        return;
    }
    let end = text[start..].find_byte(b'<').map_or(text.len(), |length| start + length);
    let is_alone = || text[..tag.start - 1].trim_ascii().is_empty();
    if start == text.len() && is_alone() {
        finds.sequel = Some(Sequel::Value(slot));
    } else if (text[end..].starts_with(b"</") || end == text.len() && is_alone())
        && finds.take_keyed(start..start + text[start..end].trim_ascii_end().len(), slot)
    {
        finds.unescape_last(Escapes::Entities);
    }
}

/// What ends a bare value, besides white space and an end tag.
#[derive(Clone, Copy, Default)]
struct Ends {
    /// `&`, in a URL.
    in_query: bool,
    /// `,` or a closing bracket.
    in_json: bool,
    /// The `;user=` or `,user=` that starts the next pair.
    in_list: bool,
}

/// The bare value at `start`, less the punctuation of the text around it.
fn word_at(text: &[u8], start: usize, ends: Ends) -> Range<usize> {
    if let Some(length) = placeholder::length_at(&text[start..]) {
        return start..start + length;
    }
    let is_end = |at: &usize| match text[*at] {
        b'<' => text.get(at + 1) == Some(&b'/') && text[at + 2..].first().is_some_and(u8::is_ascii_alphabetic),
        b'&' if ends.in_query => true,
        b',' | b'}' | b']' if ends.in_json => true,
        b',' | b';' | b'&' => ends.in_list && opens_pair(&text[at + 1..]),
        byte => byte.is_ascii_whitespace(),
    };
    let mut word = &text[start..(start..text.len()).find(is_end).unwrap_or(text.len())];
    for _ in 0..4 {
        let Some((&last, rest)) = word.split_last() else { break };
        let opener = match last {
            b')' => b'(',
            b']' => b'[',
            b'}' => b'{',
            b'"' | b'\'' | b'`' => last,
            b';' | b',' => 0,
            _ => break,
        };
        if rest.contains(&opener) {
            break;
        }
        word = rest;
    }
    start..start + word.len()
}

/// Where the words end that follow `first`, each after one space, up to a keyword or a comment.
fn phrase_end(text: &[u8], first: Range<usize>) -> usize {
    let mut end = first.end;
    while first.len() <= MAX_PHRASE_WORD_BYTES && text.get(end) == Some(&b' ') {
        let next = word_at(text, end + 1, Ends::default());
        let word = &text[next.clone()];
        let is_keyword = TRAILERS.contains(word) || word.contains(&b'=') || word.ends_with(b":");
        let is_type = word.len() == 1 && word[0].is_ascii_digit() && next.end == text.len();
        if !word.first().is_some_and(|first| first.is_ascii_alphanumeric() || !first.is_ascii())
            || is_keyword
            || is_type
        {
            break;
        }
        end = next.end;
    }
    end
}

/// Whether `text` starts with a name and `=`.
pub fn opens_pair(text: &[u8]) -> bool {
    let name = text.iter().take(32).take_while(|byte| byte.is_ascii_alphabetic() || b"-_".contains(byte)).count();
    name > 2 && text.get(name) == Some(&b'=')
}
