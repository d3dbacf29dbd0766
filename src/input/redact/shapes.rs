//! Secrets that are known by their own look: hashes, ciphers, tokens, passwords in URLs and private keys.

use std::ops::Range;

use bstr::ByteSlice;

use super::judge;
use super::tokens::Kind;
use super::value::{Finds, MAX_JUDGED_BYTES};
use crate::spec::common::secrets::{FENCES, PRIVATE_KEYS};
use crate::spec::common::secrets_words::PUBLIC_LABELS;
use crate::spec::secrets::Slot;
use crate::text::has_digit;

/// The least that follows `$9$` or a token's opening.
const MIN_BODY_BYTES: usize = 8;
/// 128 bits, the shortest key in use, in hexadecimal and in base64.
const MIN_HEX_CIPHER_BYTES: usize = 32;
const MIN_BASE64_CIPHER_BYTES: usize = 22;
/// How many words after one such as `ipsec` are looked at.
const MAX_CIPHER_DISTANCE: usize = 24;
/// The longest name of a hash's scheme: `$pbkdf2-sha256$`.
const MAX_SCHEME_BYTES: usize = 16;
/// The longest user name with its password in a URL.
const MAX_USER_BYTES: usize = 512;
/// A shorter word in a private key counts only as its last line.
const MIN_KEY_LINE_BYTES: usize = 16;
/// A private key that was cut short ends after this many lines with none of it. It may open with three.
const MAX_KEYLESS_LINES: usize = 4;

/// Takes the secrets that start within `range` of the line.
pub fn find(range: Range<usize>, finds: &mut Finds) {
    let (line, text) = (finds.line, finds.line.text);
    let mut end = 0;
    for at in memchr::memchr3_iter(b'$', b'%', b':', &text[range.clone()]).map(|at| range.start + at) {
        if at < end {
            continue;
        }
        if text[at] == b':' {
            if let Some(password) = password_in_url(text, at) {
                finds.take_keyed(password, Slot::Secret);
            }
        } else if let Some(found) = fenced(text, at).or_else(|| hash(text, at)) {
            end = found.end;
            finds.take(found);
        }
    }
    let tokens = &line.tokens[line.tokens.partition_point(|token| token.start < range.start)..];
    for token in tokens.iter().take_while(|token| token.start < range.end) {
        let start = token.start + usize::from(token.kind == Kind::Quoted);
        let Some(&first) = text.get(start).filter(|_| start >= end) else { continue };
        for opening in finds.rules.openings.get(first).iter().filter(|opening| text[start..].starts_with_str(opening)) {
            if let Some(length) = body_length(&text[start + opening.len()..], 2 * MIN_BODY_BYTES) {
                end = start + opening.len() + length;
                finds.take(start..end);
            }
        }
    }
}

/// Takes each word, from the token at `first` on, that looks like a key or a cipher. It needs no label, so it
/// covers vendors that give none: `set system user nsroot dff638a35abf...`.
pub fn find_ciphers(first: usize, finds: &mut Finds) {
    let line = finds.line;
    let mut is_public = false;
    for token in line.tokens[first..].iter().take(MAX_CIPHER_DISTANCE).take_while(|token| token.is_name()) {
        let start = token.start + usize::from(token.kind == Kind::Quoted);
        let word = encoded(&line.text[start..line.text.len().min(start + MAX_JUDGED_BYTES)]);
        if is_cipher(word) && !line.is_key(token) && !is_public {
            finds.take_keyed(start..start + encoded(&line.text[start..]).len(), Slot::Secret);
        }
        let letters = line.letters(token);
        let ends_with =
            |end: &[u8]| letters.len() >= end.len() && letters[letters.len() - end.len()..].eq_ignore_ascii_case(end);
        is_public |= !is_cipher(word) && PUBLIC_LABELS.iter().any(ends_with);
    }
}

fn is_cipher(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"0x").unwrap_or(word);
    let count = |test: fn(&u8) -> bool| digits.iter().filter(|byte| test(byte)).count();
    if count(u8::is_ascii_hexdigit) == digits.len() {
        return digits.len() >= MIN_HEX_CIPHER_BYTES && count(u8::is_ascii_alphabetic) > 0;
    }
    let has_both_cases =
        count(u8::is_ascii_uppercase) * 5 > word.len() && count(u8::is_ascii_lowercase) * 5 > word.len();
    word.len() >= MIN_BASE64_CIPHER_BYTES
        && word.find_byteset("._-").is_none()
        && has_both_cases
        && judge::is_random(word)
}

/// Huawei's `%^%#...%^%#`, which may hold any mark. `at` is its first `%`.
fn fenced(text: &[u8], at: usize) -> Option<Range<usize>> {
    [at, at.saturating_sub(1)].into_iter().find_map(|start| {
        let fence = FENCES.iter().find(|fence| text[start..].starts_with(fence))?;
        let body = start + fence.len();
        let is_end = |at: &usize| text[*at].is_ascii_whitespace() || text[*at..].starts_with(fence);
        let close = (body..text.len()).find(is_end).unwrap_or(text.len());
        let end = if text[close..].starts_with(fence) { close + fence.len() } else { close };
        (close - body >= MIN_BODY_BYTES && text[body..close].iter().any(u8::is_ascii_alphanumeric))
            .then_some(start..end)
    })
}

/// `$6$salt$hash`, and the ciphers that vendors write in the same way, such as `$9$...` and `$c$3$...`.
fn hash(text: &[u8], at: usize) -> Option<Range<usize>> {
    let rest = text[at..].strip_prefix(b"$").filter(|_| !text[..at].last().is_some_and(u8::is_ascii_alphanumeric))?;
    let scheme = &rest[..rest.iter().take(MAX_SCHEME_BYTES).position(|&byte| byte == b'$')?];
    let is_scheme = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || *byte == b'-';
    if !(scheme.len() == 1 && scheme[0].is_ascii_uppercase() || !scheme.is_empty() && scheme.iter().all(is_scheme)) {
        return None;
    }
    body_length(&rest[scheme.len() + 1..], MIN_BODY_BYTES).map(|length| at..at + scheme.len() + 2 + length)
}

/// The length of the body that `text` starts with. Unlike a shell's `$a$directory`, it has digits or both cases.
fn body_length(text: &[u8], min_bytes: usize) -> Option<usize> {
    let start = encoded(&text[..text.len().min(MAX_JUDGED_BYTES)]);
    let has = |test: fn(&u8) -> bool| start.iter().any(test);
    let is_mixed = has(u8::is_ascii_digit) || has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    (start.len() >= min_bytes && is_mixed).then(|| encoded(text).len())
}

/// The start of `text` that a hash or a token could be written with.
fn encoded(text: &[u8]) -> &[u8] {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"./+=$-_".contains(byte)).count();
    &text[..length]
}

/// The password in `scp://user:password@host`, whose first colon is at `at`. Devices do not escape `@` or `/` in it.
fn password_in_url(text: &[u8], at: usize) -> Option<Range<usize>> {
    let rest = text[at..].strip_prefix(b"://")?;
    let is_in_url = |byte: &&u8| !byte.is_ascii_whitespace() && !b"\"<".contains(byte);
    let url = &rest[..rest.iter().take(MAX_USER_BYTES).take_while(is_in_url).count()];
    let colon = url.find_byteset(":/[").filter(|&colon| url[colon] == b':')?;
    let first = colon + url[colon..].find_byte(b'@')?;
    let port = url[colon + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    if port > 0 && url[colon + 1 + port] == b'/' {
        return None;
    }
    let host_end = url[first..].find_byte(b'/').map_or(url.len(), |slash| first + slash);
    Some(at + 3 + colon + 1..at + 3 + url[..host_end].rfind_byte(b'@')?)
}

/// Follows a private key from its `BEGIN` line to its `END` line. Each line of it is a secret of its own, so
/// lines keep their numbers.
#[derive(Clone, Default)]
pub struct PrivateKey {
    /// `None` outside a key.
    keyless_lines: Option<usize>,
}

impl PrivateKey {
    pub fn is_open(&self) -> bool {
        self.keyless_lines.is_some()
    }

    pub fn read(&mut self, mut range: Range<usize>, finds: &mut Finds) {
        let text = finds.line.text;
        loop {
            let Some(keyless_lines) = self.keyless_lines else {
                let Some(length) = opening_end(&text[range.clone()]) else { return };
                (range.start, self.keyless_lines) = (range.start + length, Some(1));
                continue;
            };
            let closing = ["-----END", "---- END"].iter().filter_map(|end| text[range.clone()].find(end)).min();
            let body = range.start..closing.map_or(range.end, |length| range.start + length);
            let has_key = take_base64(body.clone(), keyless_lines == 0, finds);
            let keyless_lines = if has_key { 0 } else { keyless_lines + 1 };
            self.keyless_lines = Some(keyless_lines).filter(|&lines| closing.is_none() && lines <= MAX_KEYLESS_LINES);
            if closing.is_none() {
                return;
            }
            range.start = body.end + "-----END".len();
        }
    }
}

/// The end of the first `-----BEGIN RSA PRIVATE KEY-----` or the like.
fn opening_end(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'B', text).filter(|&at| text[at..].starts_with(b"BEGIN ")).find_map(|at| {
        let name = &text[at..text.len().min(at + 48)];
        let name = &name[..name.find("---")?];
        PRIVATE_KEYS.iter().any(|kind| name.contains_str(kind)).then_some(at + name.len())
    })
}

/// Takes each long run of base64 in `range`, and a short one that ends it after a long one.
fn take_base64(range: Range<usize>, mut is_after_key: bool, finds: &mut Finds) -> bool {
    let text = &finds.line.text[range.clone()];
    let (mut at, mut has_key) = (0, false);
    for run in text.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/=".contains(byte)) {
        let end = at + run.len();
        let is_long = run.len() >= MIN_KEY_LINE_BYTES && (run.len() >= 40 || has_digit(run));
        let is_last = || !text[end..].iter().any(u8::is_ascii_alphanumeric);
        if is_long || is_after_key && run.len() >= 4 && run.len() % 4 == 0 && is_last() {
            finds.take(range.start + at..range.start + end);
        }
        (at, has_key, is_after_key) = (end + 1, has_key || is_long, is_after_key || is_long);
    }
    has_key
}
