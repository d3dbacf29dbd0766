//! A template's lines: how slots are filled, which lines a row has, and which words a remark replaces.

use std::ops::Range;

use bstr::ByteSlice;

pub const MAX_LINES: usize = 2048;
pub const MAX_BYTES: usize = 128 * 1024;
/// Around the heading that tells which of two like phrases a remark is about: `44 errors (under TX)`.
pub const UNDER: (&[u8], &[u8]) = (b" (under ", b")");

pub struct Line {
    pub depth: u16,
    pub text: Vec<u8>,
    /// Where each `<name>` stands, and its column.
    slots: Vec<(Range<usize>, usize)>,
    words: Vec<Range<usize>>,
}

pub struct Template {
    pub lines: Vec<Line>,
    /// The slots' names, each once, in the order in which they first come.
    pub names: Vec<Vec<u8>>,
}

/// The words of a template's line that a remark stands in place of.
#[derive(Clone, PartialEq, Eq)]
pub struct Target {
    pub line: usize,
    pub range: Range<usize>,
}

impl Template {
    pub fn new(texts: impl IntoIterator<Item = (u16, Vec<u8>)>) -> Template {
        let mut template = Template { lines: Vec::new(), names: Vec::new() };
        for (depth, text) in texts {
            let (mut slots, mut from) = (Vec::new(), 0);
            while let Some(open) = text[from..].find_byte(b'<').map(|open| from + open)
                && let Some(close) = text[open..].find_byte(b'>').map(|close| open + close)
            {
                let name = &text[open + 1..close];
                let column = template.names.iter().position(|known| known == name).unwrap_or(template.names.len());
                if column == template.names.len() {
                    template.names.push(name.to_vec());
                }
                slots.push((open..close + 1, column));
                from = close + 1;
            }
            template.lines.push(Line { depth, words: words(&text).collect(), text, slots });
        }
        template
    }

    /// Which lines a row has. It lacks a line with a blank slot, and a heading with no slot and nothing left under it.
    pub fn present_lines(&self, is_blank: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut present = vec![true; self.lines.len()];
        for (at, line) in self.lines.iter().enumerate().rev() {
            let under = at + 1..at + 1 + self.lines[at + 1..].iter().take_while(|next| next.depth > line.depth).count();
            present[at] = match line.slots[..] {
                [] => at == 0 || under.is_empty() || present[under].contains(&true),
                _ => !line.slots.iter().any(|(_, column)| is_blank(*column)),
            };
        }
        present
    }

    /// A remark's own words, and what they replace: the first words of the template that differ from them in just
    /// one, or else the whole line, with no slot, that is most like them.
    pub fn target<'r>(&self, remark: &'r [u8]) -> Option<(&'r [u8], Target)> {
        let placed = remark.strip_suffix(UNDER.1).and_then(|rest| rest.rsplit_once_str(UNDER.0));
        let (phrase, heading) = placed.unwrap_or((remark, b""));
        let first = self.lines.iter().position(|line| line.text.starts_with(heading))?;
        let wanted: Vec<&[u8]> = words(phrase).map(|word| &phrase[word]).collect();
        let target = self.phrase_like(&wanted, first).or_else(|| self.line_like(&wanted, first))?;
        Some((phrase, target))
    }

    fn phrase_like(&self, wanted: &[&[u8]], first: usize) -> Option<Target> {
        for (at, line) in self.lines.iter().enumerate().skip(first).filter(|_| wanted.len() > 1) {
            for window in line.words.windows(wanted.len()) {
                let mut differing =
                    window.iter().zip(wanted).filter(|(word, wanted)| line.text[(*word).clone()] != ***wanted);
                let (Some((old, new)), None) = (differing.next(), differing.next()) else { continue };
                let range = window[0].start..window[wanted.len() - 1].end;
                // A number stands for a number, so that `44 runts` is never taken for `44 CRC`.
                let is_like = line.text[old.start].is_ascii_digit() == new[0].is_ascii_digit();
                let is_label = !new[0].is_ascii_digit() && wanted.iter().any(|word| word[0].is_ascii_digit());
                if is_like
                    && !is_label
                    && !line.slots.iter().any(|(slot, _)| slot.start < range.end && range.start < slot.end)
                {
                    return Some(Target { line: at, range });
                }
            }
        }
        None
    }

    /// Likeness is how many words both start with, and then how many they share.
    fn line_like(&self, wanted: &[&[u8]], first: usize) -> Option<Target> {
        let (mut best, mut best_likeness) = (None, (0, 0));
        for (at, line) in self.lines.iter().enumerate().skip(first).filter(|(_, line)| line.slots.is_empty()) {
            let words = line.words.iter().map(|word| &line.text[word.clone()]);
            let leading = words.clone().zip(wanted).take_while(|(own, wanted)| own == *wanted).count();
            if leading >= best_likeness.0 {
                let likeness = (leading, words.filter(|own| wanted.contains(own)).count());
                if likeness > best_likeness {
                    (best, best_likeness) = (Some(Target { line: at, range: 0..line.text.len() }), likeness);
                }
            }
        }
        best
    }

    /// Line `at`, with `values` in its slots and any of `remarks` in their places.
    pub fn fill(&self, at: usize, values: &[impl AsRef<[u8]>], remarks: &[(&[u8], Target)]) -> Vec<u8> {
        let line = &self.lines[at];
        let slots = line.slots.iter().map(|(slot, column)| (slot, values[*column].as_ref()));
        let own = remarks.iter().filter(|(_, target)| target.line == at);
        let mut changes: Vec<_> = slots.chain(own.map(|(phrase, target)| (&target.range, *phrase))).collect();
        changes.sort_by_key(|(range, _)| range.start);
        let (mut text, mut copied) = (Vec::new(), 0);
        for (range, new) in changes {
            text.extend_from_slice(line.text.get(copied..range.start).unwrap_or_default());
            text.extend_from_slice(new);
            copied = range.end;
        }
        text.extend_from_slice(&line.text[copied..]);
        text.truncate(text.trim_ascii_end().len());
        text
    }

    pub fn has_slot(&self, at: usize) -> bool {
        !self.lines[at].slots.is_empty()
    }

    /// The most that one row of `row_bytes` can stand for.
    pub fn most_bytes(&self, row_bytes: usize) -> usize {
        self.lines.iter().map(|line| line.text.len() + line.slots.len() * row_bytes).sum::<usize>() + row_bytes
    }
}

/// Spaces and punctuation part words. A colon is part of a time or an address unless a letter comes before it.
pub fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_break = move |at: usize| match text[at] {
        b' ' | b',' | b'=' | b'(' | b')' => true,
        b':' => at == 0 || !text[at - 1].is_ascii_digit() || text.get(at + 1).is_none_or(|&next| next == b' '),
        _ => false,
    };
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = (from..text.len()).find(|&at| !is_break(at))?;
        from = (start..text.len()).find(|&at| is_break(at)).unwrap_or(text.len());
        Some(start..from)
    })
}
