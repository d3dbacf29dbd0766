//! One column of a table: where it lies, and what its cells have been like.

use super::words::share_an_edge;
use crate::text::Span;
use crate::text::class::Class;
use crate::text::scan::has_gap;

/// A kind of value is usual in a column if one cell in this many has it.
const CELLS_PER_USUAL_KIND: usize = 6;
/// The [`kind`] of a number, and of a word with no digits.
pub const NUMBER: u8 = 1;
pub const WORD: u8 = 8;

#[derive(Clone)]
pub struct Column {
    pub name: Vec<u8>,
    /// Its heading, widened to the rule beneath.
    pub heading: Span,
    /// The first position past it, where rows have a space.
    pub limit: u32,
    /// Where its cells most often start and end.
    pub usual: Span,
    /// Where its heading or its longest cell ends, short of `limit`.
    pub reach: u32,
    /// What its first cells were like, once they have been read.
    pub habits: Option<Habits>,
}

#[derive(Clone, Copy, Default)]
pub struct Habits {
    pub has_blanks: bool,
    /// Some cell has several words.
    pub has_phrases: bool,
    /// Some cell has two spaces together.
    pub has_gaps: bool,
    /// Whether its cells start together or else end together, if their lengths show that.
    pub keeps_to_left: Option<bool>,
    /// Each [`kind`] that is usual for a cell's first word.
    pub kinds: u8,
}

impl Column {
    pub fn new(name: Vec<u8>, heading: Span) -> Column {
        Column { name, heading, limit: u32::MAX, usual: heading, reach: heading.end, habits: None }
    }

    /// Whether a cell at `place` is plainly in this column.
    #[inline]
    pub fn lines_up(&self, place: Span) -> bool {
        share_an_edge(place, self.usual)
            || share_an_edge(place, self.heading)
            || self.heading.start <= place.start && place.end <= self.heading.end
    }

    /// The same, but a first cell of several words must start where the column does. Else it may be a number
    /// and the next column's value, in a row that has slipped left.
    #[inline]
    pub fn holds(&self, place: Span, is_phrase: bool) -> bool {
        match is_phrase && !self.habits.is_some_and(|habits| habits.has_phrases) {
            true => place.start == self.usual.start || place.start == self.heading.start,
            false => self.lines_up(place),
        }
    }

    /// How far right of the column a cell at `place` lies, by each edge that its cells keep to.
    pub fn offsets(&self, place: Span) -> [i64; 4] {
        let from_start = |edges: Span| i64::from(place.start) - i64::from(edges.start);
        let from_end = |edges: Span| i64::from(place.end) - i64::from(edges.end);
        let [starts, ends] = [[self.usual, self.heading].map(from_start), [self.usual, self.heading].map(from_end)];
        match self.habits.and_then(|habits| habits.keeps_to_left) {
            Some(true) => [starts[0], starts[1], starts[0], starts[1]],
            Some(false) => [ends[0], ends[1], ends[0], ends[1]],
            None => [starts[0], ends[0], starts[1], ends[1]],
        }
    }

    pub fn has_blanks(&self) -> bool {
        self.habits.is_some_and(|habits| habits.has_blanks)
    }

    /// Whether its cells have all been of other kinds than `kind`.
    pub fn is_other_kind(&self, kind: u8) -> bool {
        kind != 0 && self.habits.is_some_and(|habits| habits.kinds != 0 && habits.kinds & kind == 0)
    }

    /// Takes its habits from `cells`, each with its place.
    pub fn learn(&mut self, cells: &[(Span, &[u8])]) {
        let (mut habits, mut kinds) = (Habits::default(), Vec::new());
        for (_, text) in cells {
            let first_word = text.split(|&byte| byte == b' ').next().unwrap_or_default();
            habits.has_blanks |= text.is_empty();
            habits.has_phrases |= first_word.len() < text.len();
            habits.has_gaps |= has_gap(text);
            kinds.push(if text.is_empty() { 0 } else { kind(first_word) });
        }
        kinds.retain(|&kind| kind != 0);
        kinds.sort_unstable();
        for same in kinds.chunk_by(u8::eq).filter(|same| same.len() * CELLS_PER_USUAL_KIND >= kinds.len()) {
            habits.kinds |= same[0];
        }
        let places = cells.iter().map(|(place, _)| place).filter(|place| !place.is_empty());
        let (start, starts) = most_common(places.clone().map(|place| place.start), self.heading.start);
        let (end, ends) = most_common(places.clone().map(|place| place.end), self.heading.end);
        let is_kept = |count: usize| count * 4 >= places.clone().count() * 3;
        habits.keeps_to_left = (is_kept(starts) != is_kept(ends)).then_some(is_kept(starts));
        self.usual = Span { start, end };
        let in_line = places.filter(|place| place.end <= self.limit && share_an_edge(**place, self.usual));
        self.reach = in_line.map(|place| place.end).fold(self.heading.end, u32::max);
        self.habits = Some(habits).filter(|_| !cells.is_empty());
    }
}

/// A bit for the kind of value that `word` is. A mark such as `-` has none, since it may stand for any.
pub fn kind(word: &[u8]) -> u8 {
    match Class::of(word) {
        Class::Symbol => 0,
        Class::Number => NUMBER,
        Class::Address => 2,
        Class::Time | Class::Figure => 4,
        Class::Plain | Class::Quoted | Class::Remark => WORD,
        Class::Name => 16,
    }
}

/// The position that most often recurs, or else that of the `heading`, and how many cells have it.
fn most_common(positions: impl Iterator<Item = u32>, heading: u32) -> (u32, usize) {
    let mut positions: Vec<u32> = positions.collect();
    positions.sort_unstable();
    let most = positions.chunk_by(u32::eq).max_by_key(|same| (same.len(), same[0] == heading));
    most.filter(|same| same.len() > 1 || same[0] == heading).map_or((heading, 0), |same| (same[0], same.len()))
}
