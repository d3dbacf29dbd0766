//! A line as the words, strings, tags and brackets that rules match.
//!
//! The line may be configuration, JSON, XML, YAML or a log, or a broken piece of one, so nothing here can fail.

use std::ops::Range;

use super::placeholder;

/// A longer string is no label, and no word of a statement.
const MAX_NAME_BYTES: usize = 96;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    /// With its quotes. It runs to the end of the line if they are not closed.
    Quoted,
    /// The name of an XML element, where it opens.
    Tag,
    /// `</name>` or `/>`.
    EndTag,
    /// `{` or `[`.
    Open,
    Close,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    /// Where its letters are in [`Line::letters`].
    letters: (u32, u32),
}

impl Token {
    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted | Kind::Tag)
    }
}

pub struct Line<'a> {
    pub text: &'a [u8],
    pub tokens: Vec<Token>,
    /// The tokens' letters and digits. Each part of a word starts with a capital, so `pre_shared key` and
    /// `preSharedKey` are both `PreSharedKey`. A NUL stands for punctuation between tokens.
    letters: Vec<u8>,
}

impl<'a> Line<'a> {
    /// `None` if `text` has more than `max_tokens`.
    pub fn new(text: &'a [u8], max_tokens: usize) -> Option<Line<'a>> {
        let room = text.len().min(256);
        let mut line = Line { text, tokens: Vec::with_capacity(room / 4), letters: Vec::with_capacity(room) };
        let mut at = 0;
        while at < text.len() {
            at = line.read_token(at);
            if line.tokens.len() > max_tokens {
                return None;
            }
        }
        Some(line)
    }

    /// The letters of one token.
    #[inline]
    pub fn letters(&self, token: &Token) -> &[u8] {
        &self.letters[token.letters.0 as usize..token.letters.1 as usize]
    }

    /// The letters of a token and of all before it, for labels of several words.
    pub fn letters_up_to(&self, token: &Token) -> &[u8] {
        &self.letters[..token.letters.1 as usize]
    }

    pub fn text_of(&self, token: &Token) -> &'a [u8] {
        &self.text[token.start..token.end]
    }

    /// The first byte from `at` on that is not white space.
    pub fn mark_after(&self, at: usize) -> Option<u8> {
        self.text[at..].trim_ascii_start().first().copied()
    }

    pub fn mark_before(&self, at: usize) -> Option<u8> {
        self.text[..at].trim_ascii_end().last().copied()
    }

    /// Whether `token` is the key of a JSON member.
    pub fn is_key(&self, token: &Token) -> bool {
        token.kind == Kind::Quoted && self.mark_after(token.end) == Some(b':')
    }

    /// Returns where the next token may start.
    fn read_token(&mut self, at: usize) -> usize {
        let text = self.text;
        match text[at..] {
            [b' ' | b'\t', ..] => at + 1,
            [b'"' | b'\'', ..] if opens_string(text, at) => self.push(Kind::Quoted, at, string_at(text, at).1),
            [b'{' | b'[', ..] => self.push(Kind::Open, at, at + 1),
            [b'}' | b']', ..] => self.push(Kind::Close, at, at + 1),
            [b'<' | b'&', ..] if placeholder::length_at(&text[at..]).is_some() => {
                self.push(Kind::Word, at, at + placeholder::length_at(&text[at..]).unwrap_or(1))
            }
            [b'<', b'/', ..] => self.push(Kind::EndTag, at, name_end(text, at + 2)),
            [b'/', b'>', ..] => self.push(Kind::EndTag, at, at + 2),
            [b'<', next, ..] if next.is_ascii_alphabetic() => self.push(Kind::Tag, at + 1, name_end(text, at + 1)),
            [byte, ..] if is_in_word(byte) && byte != b'.' => self.push(Kind::Word, at, word_end(text, at)),
            _ => {
                self.letters.push(0);
                at + 1
            }
        }
    }

    fn push(&mut self, kind: Kind, start: usize, end: usize) -> usize {
        if kind != Kind::Word {
            self.letters.push(0);
        }
        let first = self.letters.len();
        let is_name = matches!(kind, Kind::Word | Kind::Quoted | Kind::Tag) && end - start <= MAX_NAME_BYTES;
        if is_name || kind == Kind::Word {
            // The end of a long word may be a label, as in `/system/aaa/.../config/password`.
            push_letters(&self.text[start.max(end.saturating_sub(MAX_NAME_BYTES))..end], &mut self.letters);
        }
        self.tokens.push(Token { kind, start, end, letters: (first as u32, self.letters.len() as u32) });
        if kind != Kind::Word || self.letters.len() == first {
            self.letters.push(0);
        }
        end
    }
}

/// Appends the letters of `name`, less any YANG module or XML namespace before it.
pub fn push_letters(name: &[u8], letters: &mut Vec<u8>) {
    let (start, mut previous) = (letters.len(), b' ');
    for &byte in name {
        if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
            let starts_part =
                !previous.is_ascii_alphanumeric() || byte.is_ascii_uppercase() && !previous.is_ascii_uppercase();
            if previous == b':' && byte.is_ascii_alphabetic() {
                letters.truncate(start);
            }
            letters.push(if starts_part { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() });
        }
        previous = byte;
    }
}

fn is_in_word(byte: u8) -> bool {
    const IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b'!' as usize);
        while byte < 256 {
            table[byte] = !matches!(
                byte as u8,
                b'=' | b':'
                    | b','
                    | b';'
                    | b'{'
                    | b'}'
                    | b'['
                    | b']'
                    | b'('
                    | b')'
                    | b'"'
                    | b'\''
                    | b'<'
                    | b'>'
                    | b'?'
                    | b'&'
                    | b'|'
                    | b'#'
                    | b'`'
                    | b'\\'
            );
            byte += 1;
        }
        table
    };
    IN_WORD[usize::from(byte)]
}

/// A word keeps the colons of an IPv6 address, and leaves out a full stop or a row of dots after it.
fn word_end(text: &[u8], start: usize) -> usize {
    let mut is_hex = true;
    for at in start..text.len() {
        let next = text.get(at + 1);
        let goes_on = match text[at] {
            b':' => is_hex && next.is_some_and(|next| next.is_ascii_hexdigit() || *next == b':'),
            b'.' => next.is_some_and(|&next| is_in_word(next) && next != b'.'),
            b'/' if next == Some(&b'>') => false,
            byte => {
                is_hex &= byte.is_ascii_hexdigit();
                is_in_word(byte)
            }
        };
        if !goes_on {
            return at;
        }
    }
    text.len()
}

fn name_end(text: &[u8], start: usize) -> usize {
    start + text[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_:.".contains(byte)).count()
}

/// A quote within a word, as in `don't` or in a cipher, opens nothing. Python's `b'...'` and `u'...'` do.
fn opens_string(text: &[u8], at: usize) -> bool {
    match text[..at] {
        [.., before, b'b' | b'u'] => !before.is_ascii_alphanumeric(),
        [b'b' | b'u'] | [] => true,
        [.., before] => before.is_ascii_whitespace() || b"=:,{[(>+-".contains(&before),
    }
}

/// What is within the quotes that open at `start`, and where they end.
pub fn string_at(text: &[u8], start: usize) -> (Range<usize>, usize) {
    match closing_quote(text, start + 1, text[start]) {
        Some(close) => (start + 1..close, close + 1),
        None => (start + 1..text.len(), text.len()),
    }
}

pub fn closing_quote(text: &[u8], mut at: usize, quote: u8) -> Option<usize> {
    loop {
        at += memchr::memchr2(quote, b'\\', text.get(at..)?)?;
        if text[at] == quote {
            return Some(at);
        }
        at += 2;
    }
}
