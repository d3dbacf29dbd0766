//! Configuration in brief: identical stanzas once, `set` lines under their common words, and no certificate bodies.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::omitted::{Cut, Omitted};
use super::prose::{MIN_ENCODED_BYTES, is_encoded};
use crate::model::{Document, Kind, Role};
use crate::select::Selection;
use crate::spec::common::brief as words;
use crate::text::{has_digit, hash, indent, mix, scan};

/// A stanza's list of names ends here, and the next like it starts another.
const MAX_NAMES_BYTES: usize = 160;
/// Stanzas that are nested deeper are not merged, and `set` lines are folded no further.
const MAX_NESTING: usize = 8;

/// Keeps what stays of the configuration in `lines`.
pub fn select(document: &Document, lines: Range<usize>, selection: &mut Selection, omitted: &mut Omitted) {
    Folder { document, selection, omitted }.siblings(lines, 0);
}

struct Folder<'a, 'd> {
    document: &'a Document,
    selection: &'a mut Selection<'d>,
    omitted: &'a mut Omitted,
}

/// Stanzas that differ only in one name.
struct Merged<'a> {
    first: usize,
    /// Where the name is in the first line.
    name: Range<usize>,
    names: Vec<&'a [u8]>,
    bytes: usize,
}

impl<'a> Folder<'a, '_> {
    fn text(&self, at: usize) -> &'a [u8] {
        let line = &self.document.lines[at];
        if line.kind == Kind::Exact { self.document.text(line) } else { b"" }
    }

    fn siblings(&mut self, lines: Range<usize>, nesting: usize) {
        let document = self.document;
        let nodes: Vec<usize> = document.nodes(lines).collect();
        let (mut merged, mut places) = (Vec::<Merged>::new(), HashMap::<u64, usize>::default());
        let (mut index, mut follows_merged, mut in_body) = (0, false, false);
        while let Some(&at) = nodes.get(index) {
            let sets = nodes[index..]
                .iter()
                .take_while(|&&at| self.text(at).starts_with(b"set ") && document.end(at) == at + 1);
            let count = sets.count();
            if count > 1 {
                self.fold(&nodes[index..index + count], 0, 0, &mut Vec::new());
                index += count;
                continue;
            }
            index += 1;
            let statement = self.text(at).trim_ascii();
            // A body's last line may be short, and have `quit` under it.
            in_body = is_encoded(statement)
                || in_body && has_digit(statement) && is_encoded(&statement.repeat(MIN_ENCODED_BYTES));
            in_body &= document.end(at) <= at + 2;
            // The `}` or `exit` after a stanza goes with it.
            let is_closer = std::mem::take(&mut follows_merged) && matches!(statement, b"}" | b"exit" | b"next");
            if in_body {
                self.omitted.add(Cut::Certificate);
            }
            let is_divider = document.lines[at].kind == Kind::Exact && matches!(statement, b"" | b"!" | b"#");
            if in_body || is_closer || is_divider && document.end(at) == at + 1 {
                continue;
            }
            if let Some((key, name)) = self.stanza(at) {
                let own = &self.text(at)[name.clone()];
                if let Some(like) =
                    places.get(&key).map(|&place| &mut merged[place]).filter(|like| like.bytes < MAX_NAMES_BYTES)
                {
                    like.bytes += if follows(like.names[like.names.len() - 1], own) { 0 } else { own.len() + 6 };
                    like.names.push(own);
                    follows_merged = true;
                    continue;
                }
                places.insert(key, merged.len());
                merged.push(Merged { first: at, name, names: vec![own], bytes: 0 });
            }
            if nesting < MAX_NESTING {
                self.selection.keep_line(at);
                self.siblings(at + 1..document.end(at), nesting + 1);
            } else {
                self.selection.keep_node(at);
            }
        }
        for Merged { first, name, names, .. } in merged.into_iter().filter(|merged| merged.names.len() > 1) {
            let text = self.text(first);
            self.selection.keep_as(first, [&text[..name.start], &list(&names), &text[name.end..]].concat());
        }
    }

    /// A hash of a stanza apart from its name, and where that is. Where order matters, as among the terms of a
    /// filter, stanzas are not merged.
    fn stanza(&self, at: usize) -> Option<(u64, Range<usize>)> {
        let (document, text) = (self.document, self.text(at));
        let name =
            scan::word_spans(text).map(|word| word.range()).filter(|word| has_digit(&text[word.clone()])).last()?;
        let is_ordered = scan::words(text).take(3).any(|word| words::ORDERED_STANZAS.contains(word));
        let is_whole = document.end(at) < document.lines.len() && !document.lines[at].reminder;
        if is_ordered
            || !is_whole
            || document.end(at) == at + 1
            || matches!(document.lines[at].role, Role::Host | Role::Command)
        {
            return None;
        }
        let body = (at + 1..document.end(at)).map(|line| hash(document.words(&document.lines[line])));
        Some((body.fold(hash((&text[..name.start], &text[name.end..])), mix), name))
    }

    /// Writes `set` lines, less their first `skipped` bytes, under the words that neighbours share. `lead` holds
    /// the headings that still have to go above the first of them.
    fn fold(&mut self, lines: &[usize], skipped: usize, depth: usize, lead: &mut Vec<u8>) {
        let document = self.document;
        let rest = |at: usize| &document.text(&document.lines[at])[skipped..];
        // At the top, `set` and the word after it are shared.
        let words = if depth == 0 { 2 } else { 1 };
        let opening = |at: usize| shared_words(rest(at), rest(at), words);
        for group in lines.chunk_by(|&a, &b| opening(a) > 0 && rest(a)[..opening(a)] == rest(b)[..opening(b)]) {
            let shared = group.iter().map(|&at| shared_words(rest(group[0]), rest(at), usize::MAX)).min().unwrap_or(0);
            let margin = b" ".repeat(depth);
            if group.len() > 1 && shared > 0 && depth < MAX_NESTING {
                lead.extend([&margin, rest(group[0])[..shared].trim_ascii_end(), b"\n"].concat());
                self.fold(group, skipped + shared, depth + 1, lead);
                continue;
            }
            for &at in group {
                self.selection.keep_as(at, [&std::mem::take(lead), &margin, rest(at)].concat());
            }
        }
    }
}

/// How many bytes two lines share in up to `most` whole words, with the space after them. Quoted text is not shared.
fn shared_words(a: &[u8], b: &[u8], most: usize) -> usize {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b && !b"\"'[".contains(a)).count();
    let ends = a[..same].find_iter(" ").filter(|&space| space + 1 < a.len().min(b.len()) && indent(&a[space..]) == 1);
    ends.take(most).last().map_or(0, |space| space + 1)
}

/// A name's stem, and the number that it ends in.
fn numbered(name: &[u8]) -> Option<(&[u8], u32)> {
    let (stem, digits) = name.split_at(name.len() - name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count());
    let number = digits.to_str().ok()?.parse().ok().filter(|_| digits.len() == 1 || digits[0] != b'0')?;
    Some((stem, number))
}

fn follows(earlier: &[u8], name: &[u8]) -> bool {
    matches!((numbered(earlier), numbered(name)), (Some((a, first)), Some((b, next))) if a == b && first.checked_add(1) == Some(next))
}

/// `Gi0/1..4, Gi0/7`
fn list(names: &[&[u8]]) -> Vec<u8> {
    let runs = names.chunk_by(|earlier, name| follows(earlier, name)).map(|run| match numbered(run[run.len() - 1]) {
        Some((_, last)) if run.len() > 1 => [run[0], format!("..{last}").as_bytes()].concat(),
        _ => run[0].to_vec(),
    });
    bstr::join(", ", runs)
}
