//! Joins lines whose labels share a value, or whose values share a label.

use std::ops::Range;

use super::sheet::Sheet;
use crate::model::Field;
use crate::output::notation::syntax::braces::{self, Braces};
use crate::output::notation::syntax::markers;
use crate::parse::fields::FieldReader;

/// Braces are kept short enough to take in at a glance.
pub const MAX_BRACES_BYTES: usize = 200;

pub struct Joiner<'a> {
    sheet: &'a Sheet,
    reader: FieldReader,
    spare: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Label,
    Value,
}

impl<'a> Joiner<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        Joiner { sheet, reader: FieldReader::default(), spare: Vec::new() }
    }

    /// The first of `lines` as one line with braces, and how many those are. Each comes with its place in the
    /// sheet. With `may_split`, a line of zeros, such as `0 runts, 0 giants`, gives an item for each.
    #[inline]
    pub fn join<'t>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'t [u8])> + Clone,
        may_split: bool,
    ) -> Option<(Vec<u8>, usize)> {
        let mut opening = lines.clone().map(|(_, text)| text);
        let first = opening.next()?;
        let may_split = may_split && (first.starts_with(b"0 ") || first.ends_with(b":0"));
        if !may_split {
            let others = [opening.next()?, opening.next()?];
            let ends = |text: &'t [u8]| (text.get(..2), text.get(text.len().max(2) - 2..));
            let ((start, end), others) = (ends(first), others.map(ends));
            if others.iter().any(|other| other.0 != start) && others.iter().any(|other| other.1 != end) {
                return None;
            }
        }
        self.join_by(Item::Label, lines.clone(), may_split).or_else(|| self.join_by(Item::Value, lines, false))
    }

    fn join_by<'t>(
        &mut self,
        item: Item,
        lines: impl Iterator<Item = (usize, &'t [u8])>,
        may_split: bool,
    ) -> Option<(Vec<u8>, usize)> {
        let (mut items, mut around, mut length, mut count) = (Vec::new(), None, 0, 0);
        for (at, text) in lines {
            let Some(phrases) = self.phrases(at, text, item, may_split) else { break };
            // Zeros on different lines may count different things, such as input and output.
            let is_split = phrases.len() > 1;
            if is_split && count > 0 {
                break;
            }
            let beside = |(whole, inner): &(Range<usize>, Range<usize>)| {
                (&text[whole.start..inner.start], &text[inner.end..whole.end])
            };
            let (before, after) = *around.get_or_insert(beside(&phrases[0]));
            length += phrases.iter().map(|(_, inner)| inner.len() + braces::SEPARATOR.len()).sum::<usize>();
            if length + before.len() + after.len() > MAX_BRACES_BYTES
                || phrases.iter().any(|phrase| beside(phrase) != (before, after))
            {
                break;
            }
            items.extend(phrases.into_iter().map(|(_, inner)| &text[inner]));
            count += 1;
            if is_split {
                break;
            }
        }
        let (before, after) = around?;
        let braced = [before, b"{", &items.join(braces::SEPARATOR), b"}", after].concat();
        let is_ours = !braced.starts_with(b"[") && braced[0] != markers::ESCAPE && markers::repeats(&braced).is_none();
        (is_ours && Braces::parse(&braced).is_some()).then_some((braced, count))
    }

    /// The ranges of a line's phrases, each with that of its item, if they are all of the line.
    fn phrases(
        &mut self,
        at: usize,
        text: &[u8],
        item: Item,
        may_split: bool,
    ) -> Option<Vec<(Range<usize>, Range<usize>)>> {
        let is_in_tree = self.sheet.is_in_tree(at);
        let fields = self.sheet.fields(at, false, &mut self.reader, &mut self.spare);
        let inner = |field: &Field| {
            let range = match item {
                // In a tree the label is the path's last key, and the whole path is the item.
                Item::Label if is_in_tree => 0..field.label.end as usize,
                Item::Label => field.label.range(),
                Item::Value => field.value.range(),
            };
            (!field.label.is_empty() && !range.is_empty() && range.end <= text.len()).then_some(range)
        };
        let may_split = may_split && !fields.iter().any(|field| field.in_label);
        let fields: Vec<&Field> = fields.iter().filter(|field| !field.in_label).collect();
        if let [field] = fields[..] {
            return Some(vec![(0..text.len(), inner(field)?)]).filter(|_| braces::can_hold(text));
        }
        // Two phrases with only a gap between them may be two columns, such as Transmit and Receive.
        let joints =
            || fields.windows(2).map(|pair| text.get(pair[0].phrase.end as usize..pair[1].phrase.start as usize));
        let is_list = joints().all(|joint| joint == Some(b", "))
            || fields.len() > 2 && joints().all(|joint| joint == Some(b"  "));
        let is_whole = fields.first()?.phrase.start == 0 && fields.last()?.phrase.end as usize == text.len();
        if !may_split
            || is_in_tree
            || !is_list
            || !is_whole
            || !braces::can_hold(text)
            || fields.iter().any(|field| field.value.of(text) != b"0")
        {
            return None;
        }
        fields.iter().map(|field| Some((field.phrase.range(), inner(field)?))).collect()
    }
}
