//! Splits one row into a table's cells, or declines where that is uncertain.

use bstr::ByteSlice;

use super::layout::Layout;
use super::words::{self, Measure, Word};
use super::{flags, search};
use crate::parse::text::source::SourceLine;
use crate::text::Span;
use crate::text::scan::{self, count, one_of, word_spans};

/// A row's cells. Its buffer is reused from row to row.
#[derive(Default)]
pub struct Split {
    /// The bytes of its flags, on its first line.
    pub flags: Span,
    pub cells: Vec<Word>,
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
        let text = lines[0].text;
        split.flags = self.flags_of(text);
        if let Some(first) = self.first_compartment {
            return lines.len() == 1 && self.split_at_bars(text, first, &mut split.cells);
        }
        if lines.len() == 1 && self.bars == 0 && text.is_ascii() {
            let after = split.flags.end;
            let words = word_spans(&text[after as usize..]);
            let words = words.map(|word| Word::ascii(Span { start: word.start + after, end: word.end + after }));
            if self.cut(words, &mut split.cells) {
                return true;
            }
        } else {
            let measures = if lines.iter().all(|line| line.text.is_ascii()) { 1 } else { Measure::ALL.len() };
            for measure in &Measure::ALL[..measures] {
                if self.cut(self.words_of(lines, *measure).into_iter(), &mut split.cells) {
                    return true;
                }
            }
        }
        // Values beside their labels belong to no column.
        let labels = scan::count_pairs(text, one_of(b":>"), one_of(b" ")) + text.find_iter("=>").count();
        labels < 2 + usize::from(!split.flags.is_empty())
            && search::split(&self.columns, lines, &self.words_of(lines, Measure::Width), &mut split.cells)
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
    #[inline]
    pub fn cut(&self, words: impl Iterator<Item = Word>, cells: &mut Vec<Word>) -> bool {
        cells.clear();
        let (mut index, mut cell) = (0, Word::default());
        let (mut column, mut last_word) = (&self.columns[0], Word::default());
        for word in words {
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
