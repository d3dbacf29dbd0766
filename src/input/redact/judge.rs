//! Tells a secret from the keywords, prose and source code that also follow words such as `password`.

use std::net::IpAddr;
use std::ops::Range;

use bstr::ByteSlice;

use super::placeholder;
use super::rules::Rules;
use super::tokens::{Kind, Line, Token};
use crate::spec::common::secrets_words::{CODE, FREE_TEXT, LEADS_PROSE, PROSE};
use crate::spec::secrets::Slot;
use crate::text::class::Class;

/// A shorter number is a type, a level or a key's id: `password 7`.
const MIN_SECRET_DIGITS: usize = 3;
/// Where the label is in doubt, a shorter word is a name or a count: `key K1`.
const MIN_LIKELY_BYTES: usize = 6;
/// There, a number or a hexadecimal figure is an id unless it is this long: `key 0x0301`.
const MIN_LIKELY_DIGITS: usize = 12;
/// How many words on each side of a label are read for signs of a sentence.
const NEARBY_WORDS: usize = 5;
/// A longer value is no keyword, path or expression.
const MAX_HARMLESS_BYTES: usize = 256;

/// What is known of a value, apart from its own text.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub slot: Slot,
    /// `:`, `=`, an element or a column ties it to its label.
    pub is_keyed: bool,
    /// A word such as `7` or `encrypted` is before it.
    pub is_typed: bool,
    pub is_quoted: bool,
    /// Nothing follows it on its line.
    pub is_last: bool,
    /// Its label seems to be a word of a sentence.
    pub is_doubted: bool,
}

pub fn is_secret(rules: &Rules, value: &[u8], evidence: Evidence) -> bool {
    // A private key's own lines are found by their shape, and a certificate is public.
    if value.starts_with(b"-----BEGIN") {
        return false;
    }
    if value.len() > MAX_HARMLESS_BYTES {
        return evidence.slot != Slot::Maybe || !value[..MAX_HARMLESS_BYTES].contains(&b' ');
    }
    if is_stand_in(value) || is_data(value) || is_keyword(rules, value, evidence) {
        return false;
    }
    let is_sure = match evidence.slot {
        Slot::Maybe => evidence.is_typed && (evidence.is_last || evidence.is_quoted),
        Slot::Last => !evidence.is_keyed && evidence.is_last && !value.iter().all(u8::is_ascii_digit),
        _ => true,
    };
    is_sure && !evidence.is_doubted || evidence.slot != Slot::Last && looks_secret(rules, value, evidence)
}

/// `*****`, `<removed>`, `{{ vault_password }}`, `$PASSWORD` and `%s` stand where a secret would.
fn is_stand_in(value: &[u8]) -> bool {
    let is_words = |text: &[u8]| text.iter().all(|byte| byte.is_ascii_alphabetic() || b" _-.:*/".contains(byte));
    match value {
        _ if !value.iter().any(|byte| (byte.is_ascii_alphanumeric() || !byte.is_ascii()) && !b"xX".contains(byte)) => {
            true
        }
        _ if placeholder::length_at(value).is_some() => true,
        [b'{', b'{' | b'"' | b'\'', ..] | [b'[', b'{' | b'"' | b'\'', ..] | [b'$', b'{' | b'(', ..] => true,
        [b'%', b's' | b'(' | b'v', ..] => value.len() == 2 || value.ends_with(b")s"),
        [b'<' | b'[' | b'(' | b'{', inner @ .., b'>' | b']' | b')' | b'}'] => is_words(inner),
        [b'<' | b'[' | b'(', inner @ ..] => is_words(inner),
        [b'$', name @ ..] => {
            is_words(name) && !(name.iter().any(u8::is_ascii_lowercase) && name.iter().any(u8::is_ascii_uppercase))
        }
        [b'0', b'x', digits @ ..] => digits.iter().all(|&digit| digit == b'0'),
        // The next option of a command.
        [b'-', b'-', name @ ..] => is_words(name),
        [b'-', letter] => letter.is_ascii_alphabetic(),
        _ => false,
    }
}

/// An address, a BGP community, a time, a small number, a path or a URL.
fn is_data(value: &[u8]) -> bool {
    let is_digits = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
    let first = value.split(|byte| b"/ ".contains(byte)).next().unwrap_or_default();
    let is_path = ["/", "./", "~/"].iter().any(|start| value.starts_with_str(start))
        && !value.contains(&b'=')
        && value.iter().filter(|byte| byte.is_ascii_uppercase()).count() < 4;
    is_digits(value) && value.len() < MIN_SECRET_DIGITS
        || first.to_str().is_ok_and(|text| text.parse::<IpAddr>().is_ok())
        || (2..=3).contains(&first.split_str(":").count()) && first.split_str(":").skip(1).all(is_digits)
        || first.len() == 10 && Class::of(first) == Class::Time
        || is_path
        || value.contains_str("://")
}

/// A word such as `required` or `sha256`, or one made of such words, such as `min-length` or `"not set"`.
fn is_keyword(rules: &Rules, value: &[u8], evidence: Evidence) -> bool {
    let value = value.trim_with(|c| ".,:;!?()".contains(c));
    let is_known = |word: &[u8]| rules.harmless.contains(word) || rules.types.contains(word) || PROSE.contains(word);
    if is_known(value) {
        return true;
    }
    let parts = || value.split(|byte| b"-_ /,".contains(byte)).filter(|part| !part.is_empty());
    let is_number = |part: &[u8]| part.len() <= 3 && part.iter().all(u8::is_ascii_digit);
    let is_label =
        |part: &[u8]| [&b"key"[..], b"password", b"secret"].iter().any(|label| part.eq_ignore_ascii_case(label));
    // In `password strength-check` more may follow. After `=`, or at the end of a line, `my-key` is a secret.
    let is_option = !evidence.is_keyed && !evidence.is_quoted && !evidence.is_typed;
    let known = parts().filter(|part| is_known(part) || is_option && is_label(part)).count();
    known > 0 && known + parts().skip(1).filter(|part| is_number(part) && is_option).count() == parts().count()
}

/// Whether `value` has the digits, marks or mix of cases that a word or a name would not have.
fn looks_secret(rules: &Rules, value: &[u8], evidence: Evidence) -> bool {
    let value = value.trim_end_with(|c| ".,:;?".contains(c));
    let count = |test: fn(&u8) -> bool| value.iter().filter(|byte| test(byte)).count();
    let (letters, digits) = (count(u8::is_ascii_alphabetic), count(u8::is_ascii_digit));
    if value.len() < MIN_LIKELY_BYTES || value.contains(&b' ') {
        return false;
    }
    if letters == 0 || value.starts_with(b"0x") {
        return digits + letters >= MIN_LIKELY_DIGITS && !value.iter().any(|byte| b"./:-".contains(byte));
    }
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let alphanumerics = || value.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(class);
    // A capital before small letters starts a word, as in `PortChannel`, so it is no change of kind.
    let is_change = |(a, b): &((bool, bool), (bool, bool))| a != b && !(a.1 && *b == (false, false));
    let changes = alphanumerics().zip(alphanumerics().skip(1)).filter(is_change).count();
    let has_marks = value.iter().any(|byte| b"!@#$%^&*+~".contains(byte)) && !is_email(value);
    let stem = &value[..value.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
    // `Ethernet1/7`, `Vlan100`, `aes256-ctr`, `router1.example.net` and a UUID name something.
    let is_name = rules.harmless.contains(stem)
        || rules.types.contains(stem)
        || value.len() < 24 && value.contains(&b'/') && value.last().is_some_and(u8::is_ascii_digit)
        || count(|byte| *byte == b'.') > 1
        || count(|byte| *byte == b':') > 1
        || count(|byte| b"-_".contains(byte)) > 2 && value.len() <= 36
        || count(|byte| b"([".contains(byte)) > 0 && changes < 5;
    let is_random = changes >= 3 && changes * 4 >= letters + digits;
    // `"key": "leaf101"` is common in data, so a key alone is not enough for a word with a number after it.
    let min_digits = if evidence.is_keyed && evidence.slot == Slot::Maybe && changes < 2 { 4 } else { 1 };
    has_marks || !is_name && (is_random || digits >= min_digits)
}

fn is_email(value: &[u8]) -> bool {
    value.split_once_str("@").is_some_and(|(_, domain)| domain.contains(&b'.') && !domain.contains(&b'@'))
}

/// Whether the tokens in `label`, with the bare word at `value`, read as a sentence or as a longer label.
pub fn is_doubted(line: &Line, label: &Range<usize>, value: Range<usize>, evidence: Evidence) -> bool {
    let word = &line.text[value.clone()];
    let is_number = word.iter().all(u8::is_ascii_digit);
    if evidence.is_typed && evidence.is_last || evidence.is_keyed && evidence.is_last && !is_number {
        return false;
    }
    let text = |token: &Token| line.text_of(token);
    let before = &line.tokens[label.start.saturating_sub(NEARBY_WORDS)..label.start];
    let after = line.tokens[label.end..].iter().skip_while(|token| token.start < value.end).take(NEARBY_WORDS);
    // `the password`, `the new password` and `Bad password`.
    let mut adjacent = before.iter().rev().take(2).take_while(|token| line.text.get(token.end) == Some(&b' '));
    let is_led = adjacent.any(|token| LEADS_PROSE.contains(text(token)));
    let prose_words = before.iter().chain(after.clone()).filter(|token| PROSE.contains(text(token))).count();
    let is_free_text = line.tokens[..label.start].iter().take(3).any(|token| FREE_TEXT.contains(text(token)));
    if is_led || prose_words >= 2 || is_free_text {
        return true;
    }
    if evidence.is_keyed {
        return false;
    }
    // `Password Aging Policy`, and `Secret rotation period : 30`.
    let is_title =
        |word: &[u8]| matches!(word, [b'A'..=b'Z', b'a'..=b'z', rest @ ..] if rest.iter().all(u8::is_ascii_alphabetic));
    let is_heading = is_title(word) && line.text[line.tokens[label.end - 1].start].is_ascii_uppercase();
    let rest = &line.text[value.start..line.text.len().min(value.start + 64)];
    let words = rest.iter().take_while(|byte| byte.is_ascii_alphabetic() || b" -()/".contains(byte)).count();
    let has_count = rest[word.len().min(words)..words].trim_ascii_start().ends_with(b"  ");
    is_heading
        || has_count
        || matches!(rest[words..], [b':', ..] | [b'.', b'.', ..] | [b'.' | b'?'] | [b'.' | b'?' | b',', b' ', ..])
}

/// Whether the bare `value` is an expression in a program: `password = getpass()` or `secret=args.secret,`.
pub fn is_code(line: &Line, label: &Range<usize>, value: Range<usize>, separator: Option<u8>) -> bool {
    let (name, word) = (&line.tokens[label.end - 1], &line.text[value.clone()]);
    let opening = line.tokens.first().filter(|first| first.kind == Kind::Word && label.start > 0);
    if opening.is_some_and(|first| CODE.contains(line.text_of(first))) || line.text_of(name).starts_with(b"self.") {
        return true;
    }
    if separator.is_none() {
        // The next of several pairs, as in `key-id=1 type=broadcast`.
        return super::value::opens_pair(word) && !word.ends_with(b"=");
    }
    let word = word.trim_start_with(|c| c == '&' || c == '*');
    let is_in_name = |byte: &&u8| byte.is_ascii_alphabetic() || b"_.:".contains(byte);
    let (head, tail) = word.split_at(word.iter().take_while(is_in_name).count());
    let starts_small = head.first().is_some_and(|first| first.is_ascii_lowercase() || *first == b'_');
    let after = &line.text[value.end..];
    match tail {
        _ if head.is_empty() => false,
        // A call, an index, a generic type or a formatted string.
        [b'(' | b'[' | b'<' | b'"' | b'\'', inner @ ..] => {
            matches!(word.last(), Some(b')' | b']' | b'>' | b'(' | b'[' | b'"' | b'\''))
                || after.starts_with(b",")
                || inner.first().is_some_and(|first| b"\"'".contains(first))
        }
        [] if line.is_key(name) => true,
        [] => {
            let is_argument = after.starts_with(b")")
                || after.starts_with(b",") && (after.len() == 1 || line.text[..name.start].contains(&b'('));
            let is_path = starts_small && (head.contains_str("::") || head.contains(&b'.') && separator == Some(b'='));
            is_argument
                || is_path
                || head == line.text_of(name) && line.mark_after(name.end) == Some(b'=') && line.text[name.end] == b' '
        }
        _ => false,
    }
}
