//! Splits a row that does not line up with its header.
//!
//! Each way of dealing the words out to the columns has a cost: for cells that lie away from their column,
//! and for blanks, phrases and kinds of value that the column has not had. The cheapest way is taken only
//! if it is cheap, and if every other is clearly dearer.

use super::column::{Column, NUMBER, WORD, kind};
use super::words::{Word, overlap};
use crate::parse::text::source::SourceLine;
use crate::text::Span;

/// How much dearer the second best way must be.
const MIN_MARGIN: u32 = 2;
/// The same, to believe in a blank although the row has a word for each column.
const MIN_MARGIN_OVER_COUNT: u32 = 4;
/// A cell that is pushed along by the one before, or is under its heading but flush with neither edge.
const NEARLY_IN_PLACE: u32 = 1;
/// Any other cell costs this and its distance, up to `MAX_MISPLACED`.
const MISPLACED: u32 = 2;
const MAX_MISPLACED: u32 = 8;
/// A cell that costs this much could belong to a blank beside it.
const ADRIFT: u32 = 7;
/// A blank or a second word, before the column's habits are known and against them.
const UNKNOWN: u32 = 2;
const UNUSUAL: u32 = 3;
/// Two spaces within a cell, beside the cost of its second word.
const INNER_GAP: u32 = 2;
/// So many spaces within a cell cost one more.
const WIDE_GAP: u32 = 4;
/// A cell with a whole word in the next column or the one before.
const TWO_CELLS: u32 = 5;
/// Both a blank and a phrase that the columns have not had, as when a value is taken for part of its neighbour.
const SLIP: u32 = 4;
/// A kind of value that the column has not had, such as an address among numbers.
const OTHER_KIND: u32 = 2;
/// What a row costs that has no way at all.
const MAX_COST: u32 = 64;
/// The most spaces that a device prints between two fields.
const MAX_SEPARATOR: i64 = 4;
/// A row that takes more steps is left as it is.
const MAX_STEPS: usize = 4096;
const MAX_WORDS: usize = 256;

/// How far right of its column the next cell is expected. After a cell that overflows, that depends on the width
/// of its field, which the text does not show exactly.
#[derive(Clone, Copy, Default)]
struct Shift {
    least: i64,
    most: i64,
}

impl Shift {
    fn distance(self, offset: i64) -> i64 {
        (self.least - offset).max(offset - self.most).max(0)
    }
}

/// The way so far.
#[derive(Clone, Copy, Default)]
struct Way {
    cost: u32,
    /// The part of the cost that is for where the cells lie.
    misplacement: u32,
    /// The part that is for unusual phrases and kinds.
    oddness: u32,
    shift: Shift,
    has_new_blank: bool,
    has_new_phrase: bool,
    /// How many cells follow the one before by a single space and line up with nothing, as in a sentence.
    crowded: u32,
    /// Some cell is [`ADRIFT`].
    has_adrift_cell: bool,
}

impl Way {
    fn total(&self) -> u32 {
        self.cost + if self.has_new_blank && self.has_new_phrase && self.misplacement > 0 { SLIP } else { 0 }
    }
}

struct Search<'s> {
    columns: &'s [Column],
    words: &'s [Word],
    kinds: Vec<u8>,
    /// For each word, whether it is of a kind that ends a phrase.
    are_tails: Vec<bool>,
    /// The row has single spaces only, so its positions say little and it cannot show a blank.
    is_unspaced: bool,
    cells: Vec<Word>,
    best: Option<(Way, Vec<Word>)>,
    second_cost: u32,
    steps: usize,
}

/// Fills `cells` with the one way to split the `words` of `lines`, if there is one.
pub fn split(columns: &[Column], lines: &[SourceLine], words: &[Word], cells: &mut Vec<Word>) -> bool {
    let search = Search::run(columns, lines, words);
    search.take_best(cells)
        || !search.shows_blank() && (search.take_runs(cells, Word::is_next_to) || search.take_runs(cells, |_, _| false))
}

/// Whether `words`, one for each column, may be dealt out by counting.
pub fn can_count(columns: &[Column], lines: &[SourceLine], words: &[Word]) -> bool {
    words.len() == columns.len() && !Search::run(columns, lines, words).shows_blank()
}

/// The cost of the best way to split the `words` of `lines`. Blanks count twice, since a name that is parted
/// wrongly leaves one.
pub fn cost(columns: &[Column], lines: &[SourceLine], words: &[Word]) -> u32 {
    Search::run(columns, lines, words).best.map_or(MAX_COST, |(way, cells)| {
        way.total() + UNKNOWN * cells.iter().filter(|cell| cell.is_blank()).count() as u32
    })
}

impl<'s> Search<'s> {
    fn run(columns: &'s [Column], lines: &[SourceLine], words: &'s [Word]) -> Search<'s> {
        let texts = words.iter().take(MAX_WORDS).map(|word| word.bytes.of(lines[word.line].text));
        let mut search = Search {
            columns,
            words,
            kinds: texts.clone().map(kind).collect(),
            are_tails: texts.map(|text| text[0] == b'(' || text == b"%").collect(),
            is_unspaced: words.len() > 2
                && lines[0].indent < 2
                && words.windows(2).all(|two| two[0].is_next_to(two[1])),
            cells: Vec::with_capacity(columns.len()),
            best: None,
            second_cost: MAX_COST,
            steps: 0,
        };
        if (1..=MAX_WORDS).contains(&words.len()) {
            search.deal(0, Way::default());
        }
        search
    }

    fn take_best(&self, cells: &mut Vec<Word>) -> bool {
        let Some((way, best)) = &self.best else { return false };
        let has_blank = best[1..].iter().any(|cell| cell.is_blank());
        let margin = match () {
            () if way.misplacement == 0 && way.shift.most == 0 => 1,
            () if has_blank && self.words.len() == best.len() => MIN_MARGIN_OVER_COUNT,
            () => MIN_MARGIN,
        };
        if self.steps > MAX_STEPS || self.second_cost < way.total() + margin {
            return false;
        }
        cells.clone_from(best);
        let filled = cells.iter().filter(|cell| !cell.is_blank()).count() as u32;
        let is_complete = filled as usize + usize::from(cells[0].is_blank()) == cells.len();
        let is_familiar = self.columns[0].habits.is_some() && filled > 2 && way.oddness * 2 <= filled;
        match (self.is_unspaced, is_complete) {
            (true, _) => is_familiar && self.is_mostly_values(),
            // Each cell may be a little out of place, or a few far out.
            (false, true) if is_familiar && (way.oddness == 0 || way.crowded * 2 < filled) => true,
            (false, true) => way.misplacement + way.oddness <= 3 * filled && way.crowded * 3 <= filled,
            (false, false) => {
                !way.has_adrift_cell && way.misplacement + way.oddness <= 2 * filled && way.crowded * 4 <= filled
            }
        }
    }

    /// With single spaces only, that is what tells a row from a sentence.
    fn is_mostly_values(&self) -> bool {
        self.kinds.iter().filter(|&&kind| kind != WORD).count() * 2 >= self.kinds.len()
    }

    /// Whether the row lines up well with a blank between two cells, which counting would fill.
    fn shows_blank(&self) -> bool {
        self.best.as_ref().is_some_and(|(way, cells)| {
            let is_clear = way.misplacement <= NEARLY_IN_PLACE || self.second_cost >= way.total() + MIN_MARGIN;
            is_clear && cells[1..].windows(2).any(|two| two[0].is_blank() && !two[1].is_blank())
        })
    }

    /// Takes the runs of words that `goes_on` joins, if there is one of the usual kind for each column.
    fn take_runs(&self, cells: &mut Vec<Word>, goes_on: fn(Word, Word) -> bool) -> bool {
        cells.clear();
        let (mut first, mut odd) = (0, 0);
        for run in self.words[..self.kinds.len()].chunk_by(|left, right| goes_on(*left, *right)) {
            odd += usize::from(self.columns.get(cells.len()).is_some_and(|it| it.is_other_kind(self.kinds[first])));
            cells.push(run[0].to(run[run.len() - 1]));
            first += run.len();
        }
        let has_value = self.kinds.iter().any(|&kind| kind != 0 && kind != WORD);
        // Where a gap is within a cell and another cell is blank, some cell lines up with the wrong column.
        let is_astray = |(index, cell): (usize, &Word)| {
            let [before, after] = [index.wrapping_sub(1), index + 1].map(|other| self.columns.get(other));
            before.into_iter().chain(after).any(|other| other.usual.start == cell.at.start && other.habits.is_some())
        };
        cells.len() == self.columns.len()
            && first == self.words.len()
            && has_value
            // Single spaces may be a sentence's, unless the column's kinds are known.
            && (cells.windows(2).all(|two| !two[0].is_next_to(two[1])) || self.columns[0].habits.is_some() && odd == 0 && cells.len() > 2 && (!self.is_unspaced || self.is_mostly_values()))
            && odd * 4 < cells.len()
            && cells[0].at.start < self.columns[0].limit
            && !cells.iter().enumerate().any(|(index, cell)| is_astray((index, cell)) && (cells.len() < self.words.len() || odd > 0))
    }

    /// No way that costs this much can be the best, or cast doubt on it.
    fn bound(&self) -> u32 {
        self.best.as_ref().map_or(MAX_COST, |(best, _)| self.second_cost.min(best.total() + MIN_MARGIN_OVER_COUNT))
    }

    /// Tries each way to deal the words from `first` on to the columns that have no cell yet.
    fn deal(&mut self, first: usize, way: Way) {
        self.steps += 1;
        if way.total() >= self.bound() || self.steps > MAX_STEPS {
            return;
        }
        let Some(column) = self.columns.get(self.cells.len()) else {
            if first == self.words.len() {
                self.finish(way);
            }
            return;
        };
        // The likelier way comes first, so that it bounds the others.
        let is_past = |word: &Word| i64::from(word.at.start) - way.shift.least.max(0) >= i64::from(column.limit);
        let is_likely_blank = self.words.get(first).is_none_or(is_past);
        if is_likely_blank {
            self.leave_blank(first, way);
        }
        self.fill(first, way);
        if !is_likely_blank {
            self.leave_blank(first, way);
        }
    }

    fn leave_blank(&mut self, first: usize, way: Way) {
        let cost = match self.columns[self.cells.len()].habits {
            _ if self.is_unspaced && first < self.words.len() => return,
            Some(habits) if habits.has_blanks => 0,
            Some(_) => UNUSUAL,
            None => UNKNOWN,
        };
        self.cells.push(Word::default());
        self.deal(
            first,
            Way { cost: way.cost + cost, has_new_blank: way.has_new_blank || cost > 0 && first > 0, ..way },
        );
        self.cells.pop();
    }

    /// Tries each run of words from `first` on as the next cell.
    fn fill(&mut self, first: usize, way: Way) {
        let (index, words) = (self.cells.len(), self.words);
        let (column, is_last) = (&self.columns[index], index + 1 == self.columns.len());
        let habits = column.habits.unwrap_or_default();
        let is_other_kind = self.kinds.get(first).is_some_and(|&kind| column.is_other_kind(kind));
        let mut oddness = if is_other_kind { OTHER_KIND } else { 0 };
        for last in (first..words.len()).take_while(|&last| words[last].line == words[first].line) {
            if last > first {
                let spaces = words[last].at.start - words[last - 1].at.end;
                if spaces > 1 {
                    oddness += if habits.has_gaps { 0 } else { INNER_GAP } + (spaces / WIDE_GAP).min(INNER_GAP);
                }
                oddness += match column.habits {
                    _ if habits.has_phrases || is_last && last > first + 1 => 0,
                    None if last > first + 1 => 0,
                    _ if is_last => UNKNOWN / 2,
                    Some(_) => UNUSUAL,
                    None => UNKNOWN,
                };
            }
            if way.cost + oddness >= self.bound() {
                return;
            }
            if is_last && last + 1 < words.len() {
                continue;
            }
            let cell = words[first].to(words[last]);
            let (mut misplacement, offset) = self.misplacement(cell, way.shift);
            // A cell that is far from its column does not excuse its own words.
            let drift = if misplacement == 0 || misplacement == NEARLY_IN_PLACE && offset >= 0 {
                offset
            } else {
                way.shift.least
            };
            let before = index.checked_sub(1).map(|before| &self.columns[before]);
            let reaches_on = last > first
                && i64::from(words[last].at.start)
                    - drift.min(self.misplacement(words[first], way.shift).1.max(way.shift.least)).max(0)
                    >= i64::from(column.limit);
            let reaches_back = before.is_some_and(|it| i64::from(words[first].at.end) - drift <= i64::from(it.limit));
            let is_from_blank = cell.at.start != column.heading.start
                && self.cells.last().is_some_and(|cell| cell.is_blank())
                && before.is_some_and(|it| i64::from(cell.at.start) - way.shift.least <= i64::from(it.heading.start));
            if (last > first && (reaches_on || reaches_back) || is_from_blank) && !self.is_unspaced {
                misplacement += TWO_CELLS;
            }
            let mut shift = shift_after(column, self.columns.get(index + 1), cell, offset, self.kinds[first] == NUMBER);
            // A name may be indented by itself, or with its whole row.
            if index == 0 && cell.at.end <= column.limit {
                shift = Shift { least: shift.least.min(0), most: shift.most.max(0) };
            }
            let has_number = self.kinds[first..=last].contains(&NUMBER);
            if column.lines_up(cell.at) && !self.is_unspaced && !column.holds(cell.at, last > first && has_number) {
                misplacement += NEARLY_IN_PLACE;
            }
            // `(Admin)` after `Idle` and `%` after a number are no cells of their own.
            let is_tail = first > 0 && words[first - 1].is_next_to(cell) && self.are_tails[first];
            if is_tail && cell.at.start != column.heading.start {
                misplacement += TWO_CELLS;
            }
            // No one parts two cells by a single space, and pads within the second.
            let has_gap = words[first..=last].windows(2).any(|two| !two[0].is_next_to(two[1]));
            if has_gap
                && !habits.has_gaps
                && first > 0
                && words[first - 1].is_next_to(cell)
                && cell.at.start != column.heading.start
            {
                misplacement += TWO_CELLS;
            }
            let is_crowded = misplacement > 0 && first > 0 && words[first - 1].is_next_to(cell);
            // The last column's text may have several words, but not from left of where it starts.
            let is_free_text =
                is_last && way.shift.distance(i64::from(cell.at.start) - i64::from(column.heading.start)) <= 1;
            self.cells.push(cell);
            let way = Way {
                cost: way.cost + misplacement + oddness,
                misplacement: way.misplacement + misplacement,
                oddness: way.oddness + oddness,
                shift,
                has_new_blank: way.has_new_blank,
                has_new_phrase: way.has_new_phrase || last > first && !habits.has_phrases && !is_free_text,
                has_adrift_cell: way.has_adrift_cell || misplacement >= ADRIFT,
                crowded: way.crowded + u32::from(is_crowded),
            };
            self.deal(last + 1, way);
            self.cells.pop();
        }
    }

    /// What `cell` costs for its place in the next column, and how far right of that it lies.
    fn misplacement(&self, cell: Word, shift: Shift) -> (u32, i64) {
        let (column, place) = (&self.columns[self.cells.len()], cell.at);
        if self.is_unspaced || shift.distance(0) == 0 && column.lines_up(place) {
            return (0, 0);
        }
        // A cell that starts just where its heading does is in place, whatever came before.
        if place.start == column.heading.start && shift.most <= 0 {
            return (0, 0);
        }
        let offsets = column.offsets(place);
        let distance = |offset: &i64| shift.distance(*offset).min(offset.abs() + 1);
        let offset = offsets.into_iter().min_by_key(distance).unwrap_or(0);
        let before = self.cells.last().filter(|before| !before.is_blank() && before.line == cell.line);
        let is_pushed = offset > 0 && before.is_some_and(|before| place.start <= before.at.end + 2);
        let unshifted = |edge: u32| u32::try_from(i64::from(edge) - shift.least).unwrap_or(0);
        let is_under = overlap(Span { start: unshifted(place.start), end: unshifted(place.end) }, column.heading) > 0
            || self.cells.is_empty() && place.end <= column.limit;
        let is_crowded = offset < 0 && before.is_some_and(|before| before.is_next_to(cell));
        // Some devices take up an overflow in the next cell's padding, and are then back in line.
        let is_back_in_line = offset == 0 || shift.least < 0 && column.lines_up(place);
        let cost = match shift.distance(offset) {
            0 => 0,
            _ if is_pushed || is_under || is_back_in_line => NEARLY_IN_PLACE,
            _ => (MISPLACED + distance(&offset) as u32).min(MAX_MISPLACED),
        };
        (cost + u32::from(is_crowded && cost > 0), offset)
    }

    fn finish(&mut self, way: Way) {
        let best_cost = self.best.as_ref().map_or(MAX_COST, |(best, _)| best.total());
        self.second_cost = self.second_cost.min(way.total().max(best_cost));
        if way.total() < best_cost {
            self.best = Some((way, self.cells.clone()));
        }
    }
}

/// Where cells are expected after `cell`, which lies `offset` right of its `column`.
fn shift_after(column: &Column, next: Option<&Column>, cell: Word, offset: i64, is_number: bool) -> Shift {
    let (past_reach, past_limit) =
        [column.reach, column.limit].map(|edge| i64::from(cell.at.end) - i64::from(edge)).into();
    // A number's field ends with its heading, and any other shortly before the next column.
    let most = if is_number { past_reach } else { past_reach.min(past_limit + MAX_SEPARATOR) };
    if most <= offset.max(0) {
        return Shift { least: offset, most: offset };
    }
    let past_next = next.map_or(0, |next| i64::from(cell.at.end) + 1 - i64::from(next.heading.start));
    Shift { least: offset.max(past_next).min(most), most }
}
