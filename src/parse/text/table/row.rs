//! Splits one row into a table's cells, or declines where that is uncertain.

use bstr::ByteSlice;

use super::layout::Layout;
use super::words::{self, Measure, Word};
use super::{flags, search};
use crate::parse::text::source::SourceLine;
use crate::text::Span;
use crate::text::scan::{self, Block, count, one_of};

/// A row's cells. Its buffer is reused from row to row.
#[derive(Default)]
pub struct Split {
    /// The bytes of its flags, on its first line.
    pub flags: Span,
    pub cells: Vec<Word>,
    /// No cell has padding within it.
    pub is_plain: bool,
}

impl Split {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_blank()).count()
    }
}

impl Layout {
    /// Splits the row that the device printed on `lines`. No word is ever cut, but for tight flags.
    #[inline]
    pub fn split(&self, lines: &[SourceLine], split: &mut Split) -> bool {
        if let [line] = lines
            && self.split_plainly(line, split)
        {
            return true;
        }
        let text = lines[0].text;
        (split.flags, split.is_plain) = (self.flags_of(text), false);
        if let Some(first) = self.first_compartment {
            return lines.len() == 1 && self.split_at_bars(text, first, &mut split.cells);
        }
        let measures = if lines.iter().all(|line| line.text.is_ascii()) { 1 } else { Measure::ALL.len() };
        let by_width = self.words_of(lines, Measure::Width);
        if self.cut(&by_width, &mut split.cells)
            || Measure::ALL[1..measures]
                .iter()
                .any(|measure| self.cut(&self.words_of(lines, *measure), &mut split.cells))
        {
            return true;
        }
        // Values beside their labels belong to no column, and nor does a message such as `%LINK-3-UPDOWN: ...`.
        let labels = scan::count_pairs(text, one_of(b":>"), one_of(b" "))
            + scan::count_pairs(text, |bytes| scan::between(bytes, b'g', b'z'), one_of(b":")) / 3
            + text.find_iter("=>").count();
        let has_log_tag = scan::has_pair(text, one_of(b"%"), |bytes| scan::between(bytes, b'A', b'Z'));
        !(has_log_tag && labels > 0)
            && labels < 2 + usize::from(!split.flags.is_empty())
            && search::split(&self.columns, lines, &by_width, &mut split.cells)
    }

    /// Splits a row in which every cell lines up and has only single spaces. Nearly all rows are such, so this
    /// works on one bit for each byte, where [`Layout::cut`] takes each word in turn.
    #[inline]
    pub fn split_plainly(&self, line: &SourceLine, split: &mut Split) -> bool {
        let text = line.text;
        if self.bars > 0 || text.len() >= u128::BITS as usize || !text.is_ascii() {
            return false;
        }
        let spaces = |part: &[u8]| u128::from(Block::new(part).mask(one_of(b" ")));
        let beyond = if text.len() > 64 { spaces(&text[64..]) } else { u128::from(u64::MAX) };
        split.flags = self.flags_of(text);
        let mut ink = !(spaces(text) | beyond << 64) & u128::MAX << split.flags.end;
        split.cells.clear();
        for column in &self.columns {
            let later = ink & u128::MAX.unbounded_shl(column.limit);
            let own = ink ^ later;
            ink = later;
            if own == 0 {
                split.cells.push(Word::default());
                continue;
            }
            let place = Span { start: own.trailing_zeros(), end: u128::BITS - own.leading_zeros() };
            let inner_spaces = !own & u128::MAX << place.start & !(u128::MAX << place.end);
            let runs_on = later >> place.end & 1 == 1;
            if runs_on || inner_spaces & inner_spaces >> 1 != 0 || !column.holds(place, inner_spaces != 0) {
                return false;
            }
            split.cells.push(Word::ascii(place));
        }
        split.is_plain = true;
        true
    }

    #[inline]
    fn flags_of(&self, text: &[u8]) -> Span {
        self.flags_limit.map_or(Span::default(), |limit| flags::of(text, limit))
    }

    /// The words of a row's `lines`, less its flags and the bars of its box.
    pub fn words_of(&self, lines: &[SourceLine], measure: Measure) -> Vec<Word> {
        let mut words = Vec::with_capacity(2 * self.columns.len());
        for (index, line) in lines.iter().enumerate() {
            let at_bars = self.bars > 0 && count(line.text, one_of(b"|")) <= self.bars;
            words::place(line.text, index, measure, at_bars, &mut words);
        }
        let after = self.flags_of(lines[0].text).end;
        words.retain(|word| word.line > 0 || word.bytes.end > after);
        if let Some(name) = words.first_mut().filter(|word| word.line == 0 && word.bytes.start < after) {
            (name.at.start, name.bytes.start) = (after, after);
        }
        words
    }

    /// Gives each word to the column that it starts in. Returns whether every cell then lines up.
    pub fn cut(&self, words: &[Word], cells: &mut Vec<Word>) -> bool {
        cells.clear();
        let (mut index, mut cell) = (0, Word::default());
        let (mut column, mut last_word) = (&self.columns[0], Word::default());
        for &word in words {
            while word.at.start >= column.limit {
                let runs_on = cell.at.end > column.limit && cell.line == word.line;
                if !cell.is_blank() && (runs_on || !column.holds(cell.at, cell != last_word)) {
                    return false;
                }
                cells.push(std::mem::take(&mut cell));
                index += 1;
                column = &self.columns[index];
            }
            let may_have_gap = || column.habits.is_some_and(|habits| habits.has_gaps) && cell.line == word.line;
            cell = match cell.is_blank() {
                true => word,
                false if cell.is_next_to(word) || may_have_gap() => cell.to(word),
                false => return false,
            };
            last_word = word;
        }
        // A row's last cell may run on, but only as one word from where its column starts.
        let runs_on = cell.at.end > column.limit && last_word.at.start != column.usual.start;
        cells.push(cell);
        cells.resize(self.columns.len(), Word::default());
        !cell.is_blank() && column.holds(cell.at, cell != last_word) && !runs_on
    }

    fn split_at_bars(&self, text: &[u8], first: usize, cells: &mut Vec<Word>) -> bool {
        cells.clear();
        let mut start = 0;
        for (index, compartment) in text.split(|&byte| byte == b'|').enumerate() {
            let cell = compartment.trim_ascii();
            if (first..first + self.columns.len()).contains(&index) {
                let cell_start = start + compartment.len() - compartment.trim_ascii_start().len();
                cells.push(Word::ascii(Span::new(cell_start..cell_start + cell.len())));
            } else if !cell.is_empty() {
                return false;
            }
            start += compartment.len() + 1;
        }
        count(text, one_of(b"|")) == self.bars
    }
}
