//! Tells a secret from the keywords, prose and source code that also follow words such as `password`.

use std::net::IpAddr;
use std::ops::Range;

use bstr::ByteSlice;

use super::placeholder;
use super::rules::Rules;
use super::tokens::{Kind, Line, Token};
use crate::spec::common::secrets_words::{ALSO_PASSWORDS, CODE, FREE_TEXT, LEADS_PROSE, PROSE, PUBLIC_OPENINGS};
use crate::spec::secrets::Slot;
use crate::text::class::Class;

/// A shorter number is a type, a level or a key's id: `password 7`.
const MIN_SECRET_DIGITS: usize = 3;
/// Where the label is in doubt, a shorter word is a name or a count: `key K1`.
const MIN_LIKELY_BYTES: usize = 6;
/// There, a number that 64 bits can hold is a counter: `#pkts encrypted: 1234567890123`.
const MAX_COUNTER_DIGITS: usize = 20;
/// And a hexadecimal figure is an id unless it is this long: `key 0x0301`.
const MIN_LIKELY_DIGITS: usize = 12;
/// Words and abbreviations, such as `vlanmgmt`, seldom have this many consonants in a row.
const MIN_RANDOM_CONSONANTS: usize = 6;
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
    /// The rest of its line is a number.
    pub has_number_after: bool,
    /// No keyword can stand in its place.
    pub is_certain: bool,
    /// Its label seems to be a word of a sentence.
    pub is_doubted: bool,
}

pub fn is_secret(rules: &Rules, value: &[u8], evidence: Evidence) -> bool {
    if PUBLIC_OPENINGS.iter().any(|opening| value.starts_with(opening)) {
        return false;
    }
    if value.len() > MAX_HARMLESS_BYTES {
        return evidence.slot != Slot::Maybe || !value[..MAX_HARMLESS_BYTES].contains(&b' ');
    }
    if is_stand_in(value) || is_data(value) || !evidence.is_certain && is_keyword(rules, value, evidence) {
        return false;
    }
    let is_sure = match evidence.slot {
        Slot::Maybe => evidence.is_typed && (evidence.is_last || evidence.is_quoted),
        Slot::Last => return !evidence.is_keyed && evidence.is_last && !evidence.is_doubted && !is_figure(value),
        Slot::Field if !evidence.is_keyed || is_figure(value) || is_capital_name(value) => return false,
        _ => true,
    };
    is_sure && !evidence.is_doubted || looks_secret(rules, value, evidence)
}

/// A count or an id: `32771` or `0x14`.
fn is_figure(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_digit) || value.starts_with(b"0x") && value.len() < MIN_LIKELY_DIGITS
}

/// Engineers name lists, chains and policies so: `OSPF-KEYS-1`.
fn is_capital_name(value: &[u8]) -> bool {
    let is_mark = |byte: &u8| b"-_".contains(byte);
    value.iter().any(is_mark)
        && value.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || is_mark(byte))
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
        [b'-', name @ ..] => name.len() == 1 || name.iter().all(u8::is_ascii_lowercase),
        _ => false,
    }
}

/// An address, a BGP community, a time, a small number, a path, a URL or a link.
fn is_data(value: &[u8]) -> bool {
    let is_digits = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
    let first = value.split(|byte| b"/ ".contains(byte)).next().unwrap_or_default();
    // `64500:100`, `RT:64500:7` or `target:192.0.2.1:7`, and also a time of day.
    let is_community = |text: &[u8]| {
        let numbers = text.trim_end_with(|c| c == ',').split(|byte| b":.".contains(byte));
        numbers.clone().skip(1).all(is_digits) && numbers.filter(|part| is_digits(part)).count() > 1
    };
    let is_path = ["/", "./", "~/"].iter().any(|start| value.starts_with_str(start))
        && !value.contains(&b'=')
        && value.iter().filter(|byte| byte.is_ascii_uppercase()).count() < 4;
    is_digits(value) && value.len() < MIN_SECRET_DIGITS
        || first.to_str().is_ok_and(|text| text.parse::<IpAddr>().is_ok())
        || (2..=4).contains(&first.split_str(":").count()) && is_community(first)
        || first.len() == 10 && Class::of(first) == Class::Time
        || is_path
        || value.contains_str("://")
        || value.contains_str("](") && value.ends_with(b")") && value.contains(&b'/') && !value.contains(&b'$')
}

/// A word such as `required` or `sha256`, or one made of such words, such as `min-length` or `"not set"`.
fn is_keyword(rules: &Rules, value: &[u8], evidence: Evidence) -> bool {
    let value = value.trim_with(|c| ".,:;?()`*".contains(c));
    let is_known = |word: &[u8]| rules.keywords.contains(word) || rules.types.contains(word) || PROSE.contains(word);
    if is_known(value) {
        let is_whole = evidence.is_last || evidence.is_quoted;
        let is_state = rules.harmless.contains(value) || rules.types.contains(value);
        return !is_whole || !ALSO_PASSWORDS.contains(value) && (is_state || !evidence.is_keyed);
    }
    let parts = || value.split(|byte| b"-_ /,".contains(byte)).filter(|part| !part.is_empty());
    let is_number = |part: &[u8]| part.len() <= 3 && part.iter().all(u8::is_ascii_digit);
    let is_label =
        |part: &[u8]| [&b"key"[..], b"password", b"secret"].iter().any(|label| part.eq_ignore_ascii_case(label));
    // In `password strength-check` more may follow. After `=`, or at the end of a line, `my-key` is a secret.
    let is_option = !evidence.is_keyed && !evidence.is_quoted && !evidence.is_typed;
    let known = parts().filter(|part| is_known(part) || is_option && is_label(part)).count();
    // `password lower-case 1`
    let is_setting = is_option && evidence.has_number_after && parts().count() > 1 && !crate::text::has_digit(value);
    known > 0
        && (is_setting
            || known + parts().skip(1).filter(|part| is_number(part) && is_option).count() == parts().count())
}

/// Whether `value` has the digits, marks or mix of cases that a word or a name would not have.
fn looks_secret(rules: &Rules, value: &[u8], evidence: Evidence) -> bool {
    // Pointers, colours and Markdown's emphasis have marks at their edges.
    let value = value.trim_end_with(|c| ".,:;?*`".contains(c)).trim_start_with(|c| "*&#`".contains(c));
    let count = |test: fn(&u8) -> bool| value.iter().filter(|byte| test(byte)).count();
    let (letters, digits) = (count(u8::is_ascii_alphabetic), count(u8::is_ascii_digit));
    if value.len() < MIN_LIKELY_BYTES || value.contains(&b' ') {
        return false;
    }
    if letters == 0 || value.starts_with(b"0x") {
        let min_digits = if letters == 0 { MAX_COUNTER_DIGITS + 1 } else { MIN_LIKELY_DIGITS };
        return digits + letters >= min_digits && !value.iter().any(|byte| b"./:-".contains(byte));
    }
    let changes = changes(value);
    let has_marks = value.iter().any(|byte| b"!@#$%^&*+~".contains(byte)) && !is_email(value);
    let stem = &value[..value.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
    // `Ethernet1/7`, `Vlan100`, `aes256-ctr`, `router1.example.net` and a UUID name something.
    let is_name = rules.keywords.contains(stem)
        || rules.types.contains(stem)
        || is_capital_name(value) && changes < 4
        || value.len() < 24 && value.contains(&b'/') && value.last().is_some_and(u8::is_ascii_digit)
        || count(|byte| *byte == b'.') > 1
        || count(|byte| *byte == b':') > 1
        || count(|byte| b"-_".contains(byte)) > 2 && value.len() <= 36
        || count(|byte| b"([".contains(byte)) > 0 && changes < 5;
    // `"key": "leaf101"` is common in data, so a key alone is not enough for a word with a number after it.
    let min_digits = if evidence.is_keyed && evidence.slot == Slot::Maybe && changes < 2 { 4 } else { 1 };
    has_marks || !is_name && (is_random(value) || digits >= min_digits)
}

/// Whether digits, capitals and small letters take turns as they do in a hash, or it cannot be pronounced.
pub fn is_random(value: &[u8]) -> bool {
    let consonants = value.split(|byte| !byte.is_ascii_lowercase() || b"aeiouy".contains(byte)).map(<[u8]>::len);
    let (changes, length) = (changes(value), value.iter().filter(|byte| byte.is_ascii_alphanumeric()).count());
    changes >= 3 && changes * 5 >= length || consonants.max() >= Some(MIN_RANDOM_CONSONANTS)
}

/// How often one kind of character follows another. A capital before small letters, as in `PortChannel`, is one word.
fn changes(value: &[u8]) -> usize {
    let alphanumerics = || value.iter().filter(|byte| byte.is_ascii_alphanumeric());
    let is_change = |(a, b): &(&u8, &u8)| {
        a.is_ascii_digit() != b.is_ascii_digit() || a.is_ascii_lowercase() && b.is_ascii_uppercase()
    };
    alphanumerics().zip(alphanumerics().skip(1)).filter(is_change).count()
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
        || matches!(
            rest[words..],
            [b':'] | [b':', b' ', ..] | [b'.', b'.', ..] | [b'.' | b'?'] | [b'.' | b'?' | b',', b' ', ..]
        )
}

/// Whether the bare `value` is an expression in a program: `password = getpass()` or `secret=args.secret,`.
pub fn is_code(line: &Line, label: &Range<usize>, value: Range<usize>, separator: Option<u8>) -> bool {
    let (name, word) = (&line.tokens[label.end - 1], &line.text[value.clone()]);
    let is_keyword = |token: &Token| {
        token.kind == Kind::Word && line.text[token.start].is_ascii_lowercase() && CODE.contains(line.text_of(token))
    };
    let before = &line.tokens[..label.start];
    let is_in_statement = before.first().is_some_and(is_keyword)
        || line.text_of(name).starts_with(b"self.")
        || line.mark_before(name.start) == Some(b',') && line.text[name.end..].starts_with(b" = ");
    if is_in_statement && (!crate::text::has_digit(word) || word.find_byteset("([").is_some()) {
        return true;
    }
    if separator.is_none() {
        // The next of several pairs, as in `key-id=1 type=broadcast`.
        return super::value::opens_pair(word) && !word.ends_with(b"=");
    }
    // `pam_unix(passwd:chauthtok):`
    if line.text[..name.start].ends_with(b"(") && word.ends_with(b"):") {
        return true;
    }
    let word = word.trim_start_with(|c| c == '&' || c == '*');
    let is_in_name = |byte: &&u8| byte.is_ascii_alphabetic() || b"_.:".contains(byte);
    let (head, tail) = word.split_at(word.iter().take_while(is_in_name).count());
    let starts_small = head.first().is_some_and(|first| first.is_ascii_lowercase() || *first == b'_');
    let after = &line.text[value.end..];
    match tail {
        _ if head.is_empty() => separator == Some(b'=') && line.text[name.end] == b' ' && word.starts_with(b"("),
        // A call, an index, a generic type or a formatted string.
        [opener @ (b'(' | b'[' | b'<' | b'"' | b'\''), inner @ ..] => {
            let has_string = inner.first().is_some_and(|first| b"\"'".contains(first));
            let is_closed = matches!(word.last(), Some(b')' | b']' | b'>' | b'(' | b'[' | b'"' | b'\''));
            let is_named = starts_small || *opener != b'(' || head.find_byteset(".:").is_some();
            has_string || tail.starts_with(b"<&") || is_named && (is_closed || after.starts_with(b","))
        }
        // A macro, such as `format!(`.
        [b'!', b'(' | b'[', ..] => starts_small,
        [] if line.is_key(name) => true,
        [] => {
            let is_listed = after.starts_with(b")")
                || after.starts_with(b",")
                    && (after.len() == 1
                        || line.text[name.start.saturating_sub(MAX_HARMLESS_BYTES)..name.start].contains(&b'('));
            let is_spaced = line.text[name.end..].starts_with(b" = ");
            // `password = args.password` hands a secret on.
            let is_handed_on = is_spaced && head.rsplit_str(".").next() == Some(line.text_of(name));
            is_listed && (separator == Some(b'=') || after.len() == 1 && after != b")")
                || is_handed_on
                || head.contains_str("::")
        }
        _ => false,
    }
}
