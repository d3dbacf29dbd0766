//! A line of text as fields, which profiles keep or drop whole.

use std::ops::Range;

use bstr::ByteSlice;

use crate::analyze::health;
use crate::spec::Patterns;

/// A longer line is one field, and no pattern is tried on it.
pub const LONGEST_LINE: usize = 2048;

pub struct Field {
    pub range: Range<usize>,
    /// It follows another label and value with no comma between: `mode: static status: up`.
    next_label: bool,
    pub kept: bool,
}

pub struct Fields<'a> {
    text: &'a [u8],
    /// The length of a leading `Input:` or `TX:`, which qualifies every field.
    direction: usize,
    pub list: Vec<Field>,
}

impl<'a> Fields<'a> {
    /// Splits at commas and semicolons, between counts (`0 runts 4 CRC`), between labelled values,
    /// and after a closing bracket. All fields start out kept.
    pub fn new(text: &'a [u8]) -> Fields<'a> {
        let is_direction = |&colon: &usize| is_direction(&text[..colon]);
        let direction = text.find_byte(b':').filter(is_direction).map_or(0, |colon| colon + 1);
        let mut fields = Fields { text, direction, list: Vec::new() };
        for phrase in health::phrases(&text[direction..]) {
            fields.split(direction + phrase.start..direction + phrase.end);
        }
        fields
    }

    fn split(&mut self, phrase: Range<usize>) {
        let text = &self.text[..phrase.end];
        let counts_first = text[phrase.start..].split_str(" ").next().is_some_and(health::is_count);
        let last_colon = text.rfind_byte(b':').unwrap_or(0);
        let (mut previous, mut labelled) = (&b""[..], false);
        for word in crate::text::scan::word_spans(&text[phrase.clone()]) {
            let range = phrase.start + word.start as usize..phrase.start + word.end as usize;
            let word = &text[range.clone()];
            let after_value = labelled && !previous.ends_with(b":");
            let ends_value = previous.last().is_some_and(u8::is_ascii_digit) || text[..range.start].ends_with(b"  ");
            let next_label = is_assignment(word)
                || after_value
                    && word[0].is_ascii_alphabetic()
                    && range.start < last_colon
                    && (is_label(word) || ends_value);
            let next_count = counts_first && health::is_count(word) && !health::is_count(previous);
            match self.list.last_mut() {
                Some(field) if !(previous.is_empty() || next_label || next_count || previous.ends_with(b")")) => {
                    field.range.end = range.end;
                }
                _ => self.list.push(Field { range, next_label: next_label && !previous.is_empty(), kept: true }),
            }
            (previous, labelled) = (word, is_label(word) || (labelled && !next_label));
        }
    }

    pub fn direction(&self) -> &'a [u8] {
        &self.text[..self.direction]
    }

    pub fn text(&self, field: &Field) -> &'a [u8] {
        &self.text[field.range.clone()]
    }

    /// The runs of whole fields that `patterns` match, as indexes into `list`.
    pub fn matching(&self, patterns: &Patterns) -> Vec<Range<usize>> {
        let (mut runs, mut first) = (Vec::new(), 0);
        while let Some(field) = self.list.get(first) {
            let (start, rest) = (field.range.start, &self.list[first..]);
            let reach = |end: usize| rest.partition_point(|field| field.range.end <= start + end);
            let ends_field = |end| rest[..reach(end)].last().is_some_and(|field| field.range.end == start + end);
            // A `*` must not run on into the next label.
            let is_wall = |at| rest.get(reach(at)).is_some_and(|next| next.next_label && start + at < next.range.start);
            let count = patterns.longest(&self.text[start..], ends_field, is_wall).map_or(0, reach);
            runs.extend((count > 0).then_some(first..first + count));
            first += count.max(1);
        }
        runs
    }

    /// Shortens each kept field that `patterns` match by a word, and tells whether there was one.
    pub fn drop_last_words(&mut self, patterns: &Patterns) -> bool {
        let mut any = false;
        for field in self.list.iter_mut().filter(|field| field.kept && patterns.name(&self.text[field.range.clone()])) {
            if let Some(space) = self.text[field.range.clone()].rfind_byte(b' ') {
                (field.range.end, any) = (field.range.start + space, true);
            }
        }
        any
    }

    /// The bytes from the first of `run`'s fields to the last.
    pub fn span(&self, run: &Range<usize>) -> Range<usize> {
        self.list[run.start].range.start..self.list[run.end - 1].range.end
    }

    /// The kept fields, parted by the strongest mark that stood between them. Empty if there are none.
    pub fn kept(&self) -> Vec<u8> {
        let (mut out, mut end) = (Vec::new(), None);
        for field in self.list.iter().filter(|field| field.kept) {
            match end.replace(field.range.end).map(|end| &self.text[end..field.range.start]) {
                None if self.direction > 0 => out.extend([self.direction(), b" "].concat()),
                None => {}
                Some(between) if between.contains(&b';') => out.extend_from_slice(b"; "),
                Some(between) if between.contains(&b',') => out.extend_from_slice(b", "),
                Some(between) if between.trim_ascii().is_empty() => out.extend_from_slice(between),
                Some(_) => out.push(b' '),
            }
            out.extend_from_slice(self.text(field));
        }
        out
    }
}

/// `mtu:` or `mtu:1500`, but not a time or an address.
fn is_label(word: &[u8]) -> bool {
    word.split_once_str(":")
        .is_some_and(|(label, value)| label.last().is_some_and(|last| !last.is_ascii_digit()) && !value.contains(&b':'))
}

fn is_assignment(word: &[u8]) -> bool {
    word[0].is_ascii_alphabetic() && word.contains(&b'=')
}

pub fn is_direction(word: &[u8]) -> bool {
    ["rx", "tx", "in", "out", "input", "output"].iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_split_into_fields() {
        for (line, expected) in [
            ("MTU 1,500 bytes, BW 10 Kbit;", "MTU 1,500 bytes|BW 10 Kbit"),
            ("0 runts 0 giants 44 CRC", "0 runts|0 giants|44 CRC"),
            ("Input:12 packets, 90 bytes", "12 packets|90 bytes"),
            ("name: wan1 ip:192.0.2.1 255.255.255.0 status: up", "name: wan1|ip:192.0.2.1 255.255.255.0|status: up"),
            ("permit ip any any (hitcnt=7) 0x1a2b", "permit ip any any (hitcnt=7)|0x1a2b"),
            ("Last flapped: 2026-03-03 09:12:01 UTC", "Last flapped: 2026-03-03 09:12:01 UTC"),
        ] {
            let fields = Fields::new(line.as_bytes());
            assert_eq!(bstr::join("|", fields.list.iter().map(|field| fields.text(field))).as_bstr(), expected);
        }
    }
}
