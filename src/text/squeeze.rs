//! Takes the padding out of one line.

use super::Span;
use super::lexer::is_leader;
use super::scan::{any, count, last_pair, one_of, word_spans};

/// With no value after them, fewer dots may be a progress bar.
const MIN_TRAILING_DOTS: usize = 16;

/// Appends `content`, which has no space at either end, without its padding.
pub fn line(content: &[u8], out: &mut Vec<u8>) {
    let content = without_title_rules(content);
    let start = out.len();
    if is_barred(content) {
        let inside = content.strip_prefix(b"|").and_then(|rest| rest.strip_suffix(b"|")).unwrap_or(content);
        return inside.split(|&byte| byte == b'|').enumerate().for_each(|(index, text)| {
            out.extend((index > 0).then_some(b'|'));
            line(text.trim_ascii(), out);
        });
    }
    let Some(last_padding) = last_pair(content, one_of(b" :=."), one_of(b" :=,.")) else {
        return out.extend_from_slice(content);
    };
    let (last_quote, mut in_quotes) = (memchr::memrchr(b'"', content).unwrap_or(0), false);
    let mut words = word_spans(content).peekable();
    let (mut previous_end, mut copied, mut gaps) = (0, 0, 0);
    while let Some(span) = words.next_if(|span| span.start as usize <= last_padding + 1) {
        let word = &content[span.range()];
        let spaces = span.start - previous_end;
        let is_ordinary = spaces <= 1
            && !matches!(word, [b':' | b',' | b'=', ..] | [.., b'.'])
            && !matches!(content[..previous_end as usize], [.., b':' | b'=' | b'.']);
        let pending = copied as usize..previous_end as usize;
        previous_end = span.end;
        let is_quoted = in_quotes && span.start as usize <= last_quote;
        in_quotes ^= last_quote > 0 && super::ends_in_quotes(word);
        // Words with nothing to squeeze are copied together.
        if is_ordinary || is_quoted {
            continue;
        }
        out.extend_from_slice(&content[pending]);
        copied = span.end;
        let written = &out[start..];
        if let Some(label) = before_leader(word, written, gaps, words.peek().is_some()) {
            out.extend_from_slice(if label.is_empty() || written.is_empty() { b"" } else { b" " });
            out.extend_from_slice(label);
            if out.last() != Some(&b':') {
                out.push(b':');
            }
            continue;
        }
        if !written.is_empty() && !joins(written, word, spaces, words.peek().map(|next| content[next.start as usize])) {
            out.push(b' ');
            if spaces > 1 && gap_is_needed(&out[start..], span, words.peek(), content, gaps) {
                out.push(b' ');
            }
        }
        gaps += usize::from(spaces > 1);
        out.extend_from_slice(word);
    }
    out.extend_from_slice(&content[copied as usize..]);
}

/// Whether a colon right after `text` cannot be read as part of a name or an address.
fn is_label(text: &[u8]) -> bool {
    let mut word = text.iter().rev().take_while(|&&byte| byte != b' ').take(64);
    text.last().is_some_and(|&byte| byte.is_ascii_alphabetic() || b")]*#".contains(&byte))
        && word.clone().all(|&byte| byte != b':')
        && word.any(|byte| !byte.is_ascii_hexdigit())
}

/// Whether `value` follows the colon that ends `before` with no space. A space before a digit is a
/// token of its own, while before a letter it is free.
#[inline]
pub fn sits_tight(before: &[u8], value: &[u8]) -> bool {
    let Some(label) = before.strip_suffix(b":") else { return false };
    // In a list, `- vlan:5` would be one string.
    let opens_item = || label.starts_with(b"- ") && !any(label, one_of(b":,"));
    let colons = || value.iter().take_while(|&&byte| byte != b' ').filter(|&&byte| byte == b':').count();
    value.first().is_some_and(u8::is_ascii_digit)
        && is_label(label)
        && !opens_item()
        && colons() <= 2 * usize::from(value.get(2) == Some(&b':'))
}

/// Whether bars part the line into padded cells.
pub fn is_barred(text: &[u8]) -> bool {
    count(text, one_of(b"|")) > 1
        && !any(text, one_of(b"\""))
        && text.windows(3).any(|three| matches!(three, b"  |" | b"|  "))
}

/// Appends a table cell without the padding inside it. Two spaces between letters are as typed.
pub fn cell(content: &[u8], out: &mut Vec<u8>) {
    if any(content, one_of(b"\"")) {
        return out.extend_from_slice(content);
    }
    let mut previous_end = 0;
    for word in word_spans(content).map(Span::range) {
        if previous_end > 0 {
            let typed = word.start == previous_end + 2
                && content[previous_end - 1].is_ascii_lowercase()
                && content[word.start].is_ascii_lowercase();
            out.extend_from_slice(if typed { b"  " } else { b" " });
        }
        previous_end = word.end;
        out.extend_from_slice(&content[word]);
    }
}

/// Whether the space before `word` is padding around a label's colon or equals sign, or before a comma.
fn joins(written: &[u8], word: &[u8], spaces: u32, next: Option<u8>) -> bool {
    let ends_a_label = |byte: &u8| byte.is_ascii_alphanumeric() || b")]#".contains(byte);
    match word {
        [b':'] => written.last().is_some_and(ends_a_label),
        [b','] => written.last().is_some_and(|last| ends_a_label(last) || *last == b':'),
        [b':', next, ..] => spaces > 1 && *next != b':' && is_label(written),
        [b'='] => written.last().is_some_and(ends_a_label) && next.is_some_and(|next| next.is_ascii_digit()),
        [b'0'..=b'9', ..] if written.ends_with(b"=") => written.iter().nth_back(1).is_some_and(ends_a_label),
        _ => sits_tight(written, word),
    }
}

/// Whether only the gap shows where one run of words ends and the next begins.
fn gap_is_needed(written: &[u8], word: Span, next: Option<&Span>, content: &[u8], gaps: usize) -> bool {
    let written = written.trim_ascii_end();
    let several_words_follow = next.is_some_and(|next| next.start == word.end + 1);
    let label_follows = content[word.end as usize - 1] == b':' || content[word.range()].contains(&b'=');
    match written.last() {
        // A label with no value must not take the next label for one.
        Some(b':') => label_follows,
        Some(last) if last.is_ascii_alphabetic() && content[word.start as usize].is_ascii_alphabetic() => {
            let cell = written.rsplit(|&byte| byte == b' ').nth(1);
            let several_words_precede = cell.is_some_and(|word| !word.is_empty()) && gaps == 0 && next.is_some();
            (several_words_follow || several_words_precede) && !label_follows
        }
        // In `0 runts  5 giants` it shows which word each number counts.
        Some(last) => last.is_ascii_alphabetic() && written[0].is_ascii_digit() && is_counter(word, next, content),
        None => false,
    }
}

fn is_counter(number: Span, next: Option<&Span>, content: &[u8]) -> bool {
    content[number.range()].iter().all(u8::is_ascii_digit) && next.is_some_and(|next| next.start == number.end + 1)
}

/// The end of a label, if `word` is that and a dot leader, as in `Status........ Enabled`.
fn before_leader<'a>(word: &'a [u8], written: &[u8], gaps: usize, value_follows: bool) -> Option<&'a [u8]> {
    if word.last() != Some(&b'.') {
        return None;
    }
    let dots = word.iter().rev().take_while(|&&byte| byte == b'.').count();
    let label = &word[..word.len() - dots];
    // Lost pings and the text side of a hex dump are dots too.
    let named = written.first().or(label.first()).is_some_and(u8::is_ascii_alphabetic)
        && written.iter().chain(label).take(64).filter(|byte| byte.is_ascii_alphabetic()).nth(1).is_some()
        && label.iter().all(|byte| !b".!".contains(byte));
    (named && is_leader(label, dots) && (value_follows || dots >= MIN_TRAILING_DOTS) && gaps == 0).then_some(label)
}

/// `Title` from `------ Title ------`.
fn without_title_rules(content: &[u8]) -> &[u8] {
    let &[mark @ (b'-' | b'='), ..] = content else { return content };
    let left = content.iter().take_while(|&&byte| byte == mark).count();
    let right = content.iter().rev().take_while(|&&byte| byte == mark).count();
    if left < 5 || right < 5 || left == content.len() {
        return content;
    }
    let title = content[left..content.len() - right].trim_ascii();
    if title.first().is_some_and(u8::is_ascii_alphabetic) && !title.contains(&mark) { title } else { content }
}

#[cfg(test)]
mod tests {
    fn squeezed(text: &str) -> String {
        let mut out = Vec::new();
        super::line(text.as_bytes(), &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn padding_goes() {
        assert_eq!(squeezed("Hold time     :   90"), "Hold time:90");
        assert_eq!(squeezed("PID: X-1      , VID: V01"), "PID: X-1, VID: V01");
        assert_eq!(squeezed("Radio state........... Enabled"), "Radio state: Enabled");
        assert_eq!(squeezed("------- Line cards -------"), "Line cards");
    }

    #[test]
    fn what_only_looks_like_padding_stays() {
        for text in [
            "Next hop: 2001:db8::1",
            "Gi0/1: 5",
            "face: 12",
            "!!!!.....",
            "U.U.U....",
            "Password: ********",
            "Name:  Speed: auto",
            "Source ::",
            "deny ^6449.... 64500$",
            "key \"blue  sky : 7\"",
        ] {
            assert_eq!(squeezed(text), text);
        }
    }
}
