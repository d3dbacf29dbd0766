//! Splits one line into a table's cells, or declines where that is uncertain.

use bstr::ByteSlice;

use super::layout::Layout;
use crate::text::Span;
use crate::text::scan::{has_gap, word_spans};

impl Layout {
    /// Fills `cells` with a span of `text` for each column. No word is ever cut.
    pub fn split(&self, text: &[u8], cells: &mut Vec<Span>) -> bool {
        if self.split_by_position(text, |byte| byte, cells) {
            return true;
        }
        // Some devices pad by bytes and others by characters.
        let by_character = |byte: u32| text[..byte as usize].chars().count() as u32;
        if !text.is_ascii() && text.len() < 1024 && self.split_by_position(text, by_character, cells) {
            return true;
        }
        self.split_by_count(text, cells)
    }

    fn split_by_position(&self, text: &[u8], position: impl Fn(u32) -> u32 + Copy, cells: &mut Vec<Span>) -> bool {
        if self.cut(text, position, cells).is_none() || self.bars.is_empty() && looks_shifted(text, cells) {
            return false;
        }
        let mut previous_end = 0;
        self.columns.iter().zip(cells.iter()).skip_while(|(_, cell)| cell.is_empty()).enumerate().all(
            |(nth, (column, cell))| {
                if cell.is_empty() {
                    return true;
                }
                let (start, end) = (position(cell.start), position(cell.end));
                let lines_up = [column.heading, column.usual].iter().any(|edge| start == edge.start || end == edge.end);
                let stands_clear = nth == 0 || start > previous_end + 1;
                previous_end = end;
                if end > column.limit {
                    return start == column.heading.start || start == column.usual.start;
                }
                lines_up
                    || stands_clear
                        && [column.heading, column.usual].iter().any(|span| start <= span.end && span.start <= end)
            },
        )
    }

    /// Gives each word to the column that it lies in; `None` if any but the last lies across a boundary.
    pub(super) fn cut(&self, text: &[u8], position: impl Fn(u32) -> u32, cells: &mut Vec<Span>) -> Option<()> {
        cells.clear();
        cells.resize(self.columns.len(), Span::default());
        let mut column = 0;
        let mut place = |word: Span| {
            while position(word.start) >= self.columns[column].limit {
                column += 1;
            }
            let cell = &mut cells[column];
            *cell = Span { start: if cell.is_empty() { word.start } else { cell.start }, end: word.end };
            (position(word.end) <= self.columns[column].limit || word.end as usize == text.len() && column > 0)
                .then_some(())
        };
        if self.bars.is_empty() {
            return word_spans(text).try_for_each(place);
        }
        let mut unboxed = text.to_vec();
        for (at, _) in text.iter().enumerate().filter(|&(_, &byte)| byte == b'|') {
            if self.bars.contains(&(position(at as u32) as usize)) {
                unboxed[at] = b' ';
            }
        }
        word_spans(&unboxed).try_for_each(&mut place)
    }

    /// For a row that a wide cell has pushed right: one word for each column, and the rest to the last.
    fn split_by_count(&self, text: &[u8], cells: &mut Vec<Span>) -> bool {
        let count = self.columns.len();
        cells.clear();
        // The second line of a wrapped row starts in the second column.
        if word_spans(text).next().is_some_and(|word| word.start >= self.columns[0].limit) {
            cells.push(Span::default());
        }
        let mut spare_words = false;
        for word in word_spans(text) {
            match cells.get_mut(count - 1) {
                Some(last) => (last.end, spare_words) = (word.end, true),
                None => cells.push(word),
            }
        }
        if cells.len() < count || count < 3 || !self.bars.is_empty() {
            return false;
        }
        let counting_is_safe = !spare_words || self.columns[..count - 1].iter().all(|column| !column.irregular);
        let mut previous_drift = 0;
        let mut placed = self.columns.iter().zip(cells.iter()).filter(|(_, cell)| !cell.is_empty());
        let stays_near = placed.all(|(column, cell)| {
            // A cell that sits in the next column's place may have left its own blank.
            let drift = i64::from(cell.start) - i64::from(column.usual.start.max(column.heading.start));
            let jumps = cell.start >= column.limit && drift > previous_drift + 2;
            previous_drift = drift.max(i64::from(cell.end) - i64::from(column.limit)).max(0);
            !jumps && cell.end + 2 >= column.heading.start.min(column.usual.start)
        });
        let padded = cells.windows(2).filter(|pair| pair[1].start > pair[0].end + 1).count();
        counting_is_safe && stays_near && padded * 3 >= count
    }
}

/// Whether a cell holds what looks like two, while its neighbour is blank or looks like a part of it.
fn looks_shifted(text: &[u8], cells: &[Span]) -> bool {
    // A flag such as `*` may stand at the far end of its column.
    let is_two = |cell: Span| {
        let cell = &text[cell.range()];
        has_gap(cell)
            && cell
                .rsplit_once_str("    ")
                .is_some_and(|(_, last)| last.len() > 1 && last.iter().any(u8::is_ascii_alphanumeric))
    };
    let pairs = || cells.iter().zip(&cells[1..]);
    pairs().skip(1).any(|(&left, &right)| left.is_empty() && is_two(right))
        || pairs().any(|(&left, &right)| right.start == left.end + 1 && is_two(left))
}
