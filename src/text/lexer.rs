//! The one lexer: a line as words, each with its class and the punctuation before it.

use bstr::ByteSlice;

use super::class::Class;
use super::{Span, has_digit};

/// Fewer dots are an ellipsis.
const MIN_LEADER_DOTS: usize = 4;
/// Longer text in brackets is read word by word.
const MAX_BRACKETED_BYTES: usize = 160;

#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// It is empty for the missing value of `Description:`.
    pub span: Span,
    pub class: Class,
    pub link: Link,
}

/// What stands between a word and the one before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    /// Two or more spaces.
    pub gap: bool,
    /// A comma, a semicolon, a bar or a bracket.
    pub pause: bool,
    /// The colon, equals sign or dot leader that ends a label.
    pub assigns: bool,
}

/// Replaces `words` with those of `line`.
pub fn lex(line: &[u8], words: &mut Vec<Word>) {
    words.clear();
    let (mut at, mut link, mut label_end) = (0, Link::default(), 0);
    let mut push = |range: std::ops::Range<usize>, class: Class, link: &mut Link| {
        words.push(Word { span: Span::new(range), class, link: std::mem::take(link) });
    };
    while let Some(&byte) = line.get(at) {
        let rest = &line[at..];
        match byte {
            b' ' | b'\t' => {
                link.gap |= matches!(rest.get(1), Some(b' ' | b'\t'));
                at += 1;
            }
            b'"' if let Some(length) = rest[1..].find_byte(b'"') => {
                push(at + 1..at + 1 + length, Class::Quoted, &mut link);
                at += length + 2;
            }
            b'(' | b'<' if let Some((length, class)) = bracketed(rest) => {
                push(at..at + length, class, &mut link);
                at += length;
            }
            b'(' | b'[' | b'{' | b')' | b']' | b'}' | b',' | b';' | b'|' => {
                if link.assigns && !b"([{".contains(&byte) {
                    push(label_end..label_end, Class::Symbol, &mut link);
                }
                link.pause = true;
                at += 1;
            }
            b':' | b'=' | b'.' if let Some(length) = assignment(line, at).filter(|_| !link.assigns) => {
                at += length;
                (link.assigns, link.pause, label_end) = (true, false, at);
            }
            _ => {
                let length = word_length(rest, link.assigns);
                push(at..at + length, Class::of(&rest[..length]), &mut link);
                at += length;
                // The full stop in `denied: 0.` ends a sentence.
                if line.get(at) == Some(&b'.') && matches!(line.get(at + 1), None | Some(b' ')) {
                    (at, link.pause) = (at + 1, true);
                }
            }
        }
    }
    if link.assigns {
        push(label_end..label_end, Class::Symbol, &mut link);
    }
}

/// The length of the remark or the `<FLAGS>` that `text` opens with.
fn bracketed(text: &[u8]) -> Option<(usize, Class)> {
    let near = &text[..text.len().min(MAX_BRACKETED_BYTES)];
    if text[0] == b'<' {
        let length = near.find_byte(b'>').filter(|_| near.get(1).is_some_and(u8::is_ascii_alphabetic))? + 1;
        return Some((length, Class::Quoted));
    }
    let length = near.find_byte(b')')? + 1;
    let inner = &near[1..length - 1];
    let is_prose = !has_digit(inner) && inner.find_byteset(":=(").is_none() && !inner.contains_str("  ");
    let is_label = || !inner.contains(&b',') && text[length..].trim_ascii_start().starts_with(b":");
    (is_prose || is_label()).then_some((length, Class::Remark))
}

/// The length of the mark at `at`, if it ends a label.
fn assignment(line: &[u8], at: usize) -> Option<usize> {
    let follows_word = at > 0 && line[at - 1] != b' ';
    match line[at..] {
        _ if at == 0 => None,
        [b':', b':', ..] if !follows_word => None,
        [b'=', b'=' | b'>', ..] => None,
        [b'.', ..] => {
            let dots = line[at..].iter().take_while(|&&byte| byte == b'.').count();
            let label = line[..at].rsplit_str(" ").next().unwrap_or_default();
            is_leader(label, dots).then(|| dots + usize::from(line.get(at + dots) == Some(&b':')))
        }
        _ => Some(1),
    }
}

/// Whether `dots` after the word `label` lead to a value, as in `Status........ Enabled`. In `^6449....`
/// and `U.U....` they are part of the word.
pub fn is_leader(label: &[u8], dots: usize) -> bool {
    let is_named = label.is_empty() || label.iter().any(u8::is_ascii_alphabetic) || dots >= 2 * MIN_LEADER_DOTS;
    dots >= MIN_LEADER_DOTS && is_named && label.find_byteset(".!^$*+?[\\|").is_none()
}

/// The length of the word that `text` opens with. Straight after a label, a colon is part of the value.
#[inline]
fn word_length(text: &[u8], is_value: bool) -> usize {
    let mut depth = usize::from(text[0] == b'(');
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        if !byte.is_ascii_alphanumeric() {
            let is_last = matches!(text.get(at + 1), None | Some(b' '));
            let ends = match byte {
                b' ' | b'\t' | b'|' => true,
                b'(' | b'[' | b'{' => {
                    depth += 1;
                    false
                }
                b')' | b']' | b'}' if depth > 0 => {
                    depth -= 1;
                    false
                }
                b')' | b']' | b'}' => true,
                b',' | b';' => is_last || depth == 0 && opens_label(&text[at + 1..]),
                b'=' => !is_value && depth == 0 && text[0] != b'=' && !matches!(text.get(at + 1), Some(b'=' | b'>')),
                b':' if is_last => text[at - 1] != b':',
                b':' => !is_value && depth == 0 && is_tight_label(&text[..at], &text[at + 1..]),
                b'.' if is_last => text[at - 1].is_ascii_digit() && text[0].is_ascii_digit(),
                b'.' if text[at + 1] == b'.' && text[at - 1] != b'.' => {
                    is_leader(&text[..at], text[at..].iter().take_while(|&&byte| byte == b'.').count())
                }
                _ => false,
            };
            if ends {
                break;
            }
        }
        at += 1;
    }
    at
}

/// Whether `text` starts as `Mcast:` does in `Ucast:0,Mcast:0`.
fn opens_label(text: &[u8]) -> bool {
    let letters = text.iter().take(32).take_while(|byte| byte.is_ascii_alphabetic() || b"-_".contains(byte)).count();
    letters > 1 && matches!(text.get(letters), Some(b':' | b'=')) && !text[..letters].iter().all(u8::is_ascii_hexdigit)
}

/// Whether the colon between `before` and `after` ends a label, and is no part of a time, an address or a URL.
fn is_tight_label(before: &[u8], after: &[u8]) -> bool {
    let is_hex_group = before.len() <= 4 && before.iter().all(u8::is_ascii_hexdigit);
    let goes_on_as_address = || after.iter().take(5).take_while(|byte| **byte != b' ').any(|byte| *byte == b':');
    let ends_in_word = before.last().is_some_and(|&last| last.is_ascii_alphabetic() || b")#".contains(&last));
    let is_in_a_value = before[0].is_ascii_digit()
        || before.contains(&b':')
        || after.starts_with(b"/")
        || is_hex_group && goes_on_as_address();
    ends_in_word && !is_in_a_value
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words, each after `=` if it is assigned and after `,` if a pause or a gap comes before it.
    fn lexed(line: &str) -> String {
        let mut words = Vec::new();
        lex(line.as_bytes(), &mut words);
        let mark = |link: Link| match link {
            Link { assigns: true, .. } => "=",
            Link { pause: true, .. } | Link { gap: true, .. } => ",",
            _ => " ",
        };
        words.iter().map(|word| format!("{}{}", mark(word.link), &line[word.span.range()])).collect()
    }

    #[test]
    fn labels_end_and_values_stay_whole() {
        for (line, expected) in [
            ("Hold time   : 90, next hop:2001:db8::1", " Hold time=90,next hop=2001:db8::1"),
            ("Ucast:0,Mcast:4  age 00:01:02", " Ucast=0,Mcast=4,age 00:01:02"),
            ("Radio state......... Enabled", " Radio state=Enabled"),
            ("deny ^6449.... 64500$", " deny ^6449.... 64500$"),
            ("Name:  Speed:", " Name=Speed="),
            ("name=\"a  b\" fe80::1 (bia 0000.5e00.5301)", " name=a  b fe80::1,bia 0000.5e00.5301"),
            ("Po1(SU) is down (Link not connected)", " Po1(SU) is down (Link not connected)"),
        ] {
            assert_eq!(lexed(line), expected);
        }
    }
}
