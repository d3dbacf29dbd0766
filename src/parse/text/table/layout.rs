//! Works out where a table's columns lie, from its header and its first rows.

use super::column::Column;
use super::headings::{self, Heading};
use super::ink::Ink;
use super::row::Split;
use super::words::{Measure, Word, overlap, share_an_edge};
use super::{flags, search};
use crate::parse::text::source::SourceLine;
use crate::spec::common::columns::{ENDINGS, OPENINGS, POSSIBLE_ENDINGS, WHOLE_NAMES};
use crate::text::class::is_flag;
use crate::text::scan::count;
use crate::text::scan::one_of;
use crate::text::{Span, has_digit};

/// A wider table is left as text.
pub const MAX_COLUMNS: usize = 64;
/// How many rows are split to compare two groupings of a header's words.
pub const TRIAL_ROWS: usize = 8;
/// A header with more single spaces keeps the grouping that the rows' positions suggest.
const MAX_DOUBTFUL_SPACES: usize = 16;
/// How far from its heading a word may lie, where words are dealt out by counting.
const MAX_DRIFT: u32 = 6;
/// Under a longer name, two words may be one cell.
const MAX_LIST_NAME: usize = 6;
/// What it costs for each row to part a name such as `MAC Address`, and to join two such as `InQ OutQ`.
const PARTED_NAME: u32 = 4;
const JOINED_NAMES: u32 = 2;

#[derive(Clone, Default)]
pub struct Layout {
    pub columns: Vec<Column>,
    /// How many bars of a box the header has.
    pub bars: usize,
    /// If bars part all the columns, how many compartments stand before the first.
    pub first_compartment: Option<usize>,
    /// The screen column before which a row has its flags, which are in none of `columns`.
    pub flags_limit: Option<usize>,
}

/// A header's lines, and the words of the rows below.
struct Sample<'s> {
    header: &'s [SourceLine<'s>],
    rows: &'s [&'s SourceLine<'s>],
    words: Vec<Vec<Word>>,
    ink: Ink,
}

impl Layout {
    /// `known_names` are a spec's column names, which settle how a header's words group.
    pub fn find(header: &[SourceLine], rows: &[&SourceLine], known_names: &[String]) -> Option<Layout> {
        let bars = header.iter().map(|line| count(line.text, one_of(b"|"))).max()?;
        let mut layout = Layout { bars, ..Layout::default() };
        if !layout.find_compartments(header, rows) {
            layout.find_columns(header, rows, known_names)?;
        }
        // The header's first word must stay first.
        let leftmost = header.iter().min_by_key(|line| line.indent)?.content();
        let first_word = leftmost.split(|byte| b" |".contains(byte)).find(|word| !word.is_empty())?;
        let first_name = layout.columns.iter().map(|column| &column.name).find(|name| !name.is_empty())?;
        ((2..=MAX_COLUMNS).contains(&layout.columns.len()) && first_name.starts_with(first_word)).then_some(layout)
    }

    /// Takes the columns from the bars, if they part all the names and the rows have them too.
    fn find_compartments(&mut self, header: &[SourceLine], rows: &[&SourceLine]) -> bool {
        let boxed = rows.iter().filter(|row| count(row.text, one_of(b"|")) == self.bars).count();
        let Some(headings) = headings::between_bars(header).filter(|_| boxed * 2 > rows.len()) else { return false };
        let is_open = |index: usize| rows.iter().any(|row| row.content()[[0, row.content().len() - 1][index]] != b'|');
        let first = usize::from(headings[0].words.is_empty() && !(is_open(0) && boxed == rows.len()));
        let end = headings.len() - usize::from(headings[self.bars].words.is_empty());
        self.columns = headings[first..end.max(first)].iter().map(|it| Column::new(it.name(header), it.span)).collect();
        self.first_compartment = Some(first);
        true
    }

    fn find_columns(&mut self, header: &[SourceLine], rows: &[&SourceLine], known_names: &[String]) -> Option<()> {
        let mut headings = headings::find(header);
        if headings.len() > 2 * MAX_COLUMNS {
            return None;
        }
        let margin = rows.iter().map(|row| row.indent).min()?;
        if self.bars == 0 && headings.len() > 2 {
            self.flags_limit = flags::limit(rows, margin, headings[0].span);
        }
        let words: Vec<Vec<Word>> = rows.iter().map(|row| self.words_of(&[**row], Measure::Width)).collect();
        let ink = Ink::of(&words, headings.last()?.span.end);
        let sample = Sample { header, rows, words, ink };
        sample.add_unnamed(&mut headings);
        sample.join_spanning(&mut headings);

        let mut joins = vec![false; headings.len()];
        let mut name_start = 0;
        let mut doubtful = Vec::new();
        for index in 1..headings.len() {
            joins[index] = sample.settled_join(&headings[name_start..=index], known_names).unwrap_or_else(|| {
                doubtful.push(index);
                let name = headings[name_start].span.to(headings[index - 1].span);
                sample.ink.joins(name, &headings[index..])
                    || sample.has_list_across(name, headings[index].span)
                    || sample.reads_as_one(&headings, index) && !sample.has_own_cells(&headings, index)
            });
            if !joins[index] {
                name_start = index;
            }
        }
        if let Some(counted) = sample.by_count(&headings, &joins, &doubtful) {
            self.columns = sample.columns(&headings, &counted);
        } else {
            self.columns = sample.columns(&headings, &joins);
            let mut cells = Vec::new();
            let aligned = sample.words.iter().filter(|words| self.cut(words, &mut cells)).count();
            if aligned * 5 < rows.len() * 4 && (1..=MAX_DOUBTFUL_SPACES).contains(&doubtful.len()) {
                self.columns = sample.cheapest_columns(&headings, &mut joins, &doubtful);
            }
        }
        self.learn_habits(&sample);
        Some(())
    }

    /// Notes what each column's cells are like, in the rows that split beyond doubt.
    fn learn_habits(&mut self, sample: &Sample) {
        let mut seen = vec![Vec::new(); self.columns.len()];
        let mut split = Split::default();
        let counted = sample.words.iter().filter(|words| words.len() == self.columns.len()).count();
        for (row, words) in sample.rows.iter().zip(&sample.words) {
            if !self.split(&[**row], &mut split) {
                // Where most rows have one word for each name, such a row needs no alignment.
                if counted < 2
                    || counted * 3 < sample.rows.len() * 2
                    || !search::can_count(&self.columns, &[**row], words)
                {
                    continue;
                }
                split.cells.clone_from(words);
            }
            // A name that stands alone above the rest of its row leaves no column blank.
            if split.cells[1..].iter().any(|cell| !cell.is_blank()) {
                for (cell, seen) in split.cells.iter().zip(&mut seen) {
                    seen.push((cell.at, cell.bytes.of(row.text)));
                }
            }
        }
        for (column, seen) in self.columns.iter_mut().zip(&seen) {
            column.learn(seen);
        }
        // Rows that are all pushed along have their gaps elsewhere than the header.
        for index in 1..self.columns.len() {
            let gap = self.columns[index - 1].usual.end..self.columns[index].usual.start;
            if !gap.is_empty() && !gap.contains(&self.columns[index - 1].limit) {
                self.columns[index - 1].limit = sample.ink.clearest(gap);
            }
        }
    }
}

impl Sample<'_> {
    /// Adds a heading for the rows' names where the header has none, and for the flags after RouterOS's `#`.
    fn add_unnamed(&self, headings: &mut Vec<Heading>) {
        let first = headings[0].span;
        let names = self.words.iter().filter_map(|words| words.first()).filter(|word| word.at.end < first.start);
        let span = names.clone().map(|word| word.at).reduce(cover);
        let fills_first = |(row, words): &(&&SourceLine, &Vec<Word>)| {
            let is_cell = |two: &[Word]| !two[0].is_next_to(two[1]) || two[1].bytes.of(row.text)[0].is_ascii_digit();
            words.windows(2).any(|two| overlap(two[1].at, first) > 0 && is_cell(two))
        };
        if let Some(span) = span
            && names.count() * 2 > self.rows.len()
            && self.rows.iter().zip(&self.words).filter(fills_first).count() * 2 > self.rows.len()
        {
            headings.insert(0, Heading::unnamed(span));
        } else if let [number, next, ..] = &headings[..]
            && number.name(self.header) == b"#"
        {
            let between = Span { start: number.span.end + 1, end: next.span.start.saturating_sub(1) };
            let is_code = |row: &SourceLine, word: &Word| {
                let text = word.bytes.of(row.text);
                between.start <= word.at.start && word.at.end <= between.end && is_flag(text) && !has_digit(text)
            };
            if self.rows.iter().zip(&self.words).any(|(row, words)| words.iter().any(|word| is_code(row, word))) {
                headings.insert(1, Heading::unnamed(between));
            }
        }
    }

    /// Whether the last of `headings` goes on with the name that the others make, if the header alone shows it.
    fn settled_join(&self, headings: &[Heading], known_names: &[String]) -> Option<bool> {
        let [.., before, last] = headings else { return None };
        if last.apart || before.words.is_empty() {
            return Some(false);
        }
        let (first, word) = (*headings[0].words.first()?, *last.words.first()?);
        let from_name = &self.header[first.line].text[first.bytes.start as usize..];
        let known = known_names.iter().filter(|known| {
            from_name.strip_prefix(known.as_bytes()).is_some_and(|after| after.first().is_none_or(|&byte| byte == b' '))
        });
        if let Some(length) = known.map(String::len).max().filter(|_| first.line == word.line) {
            return Some(first.bytes.start as usize + length > word.bytes.start as usize);
        }
        let (before, last) = (self.first_word(before), self.first_word(last));
        // `Table / VRF` and `last 72 hours` are one name each.
        let is_link = |word: &[u8]| matches!(word, b"/" | b"-" | b"&");
        if is_link(before)
            || is_link(last)
            || last.iter().all(u8::is_ascii_digit) && !has_digit(before) && (last.len() > 1 || self.header.len() > 1)
        {
            return Some(true);
        }
        (WHOLE_NAMES.contains(before) && WHOLE_NAMES.contains(last) || before.ends_with(b":")).then_some(false)
    }

    /// Whether heading `index` and the one before are likely to be one name, to judge by their words.
    fn reads_as_one(&self, headings: &[Heading], index: usize) -> bool {
        let (before, word) = (self.first_word(&headings[index - 1]), self.first_word(&headings[index]));
        let is_sentence =
            before.first().is_some_and(u8::is_ascii_uppercase) && word.first().is_some_and(u8::is_ascii_lowercase);
        OPENINGS.contains(before) || ENDINGS.contains(word) || word.starts_with(b"(") || is_sentence
    }

    /// Whether some rows have a cell that is flush with heading `index`, and is not just the next word of a phrase.
    fn has_own_cells(&self, headings: &[Heading], index: usize) -> bool {
        let pairs = self.words.iter().flat_map(|words| words.windows(2));
        let flush = pairs.filter(|two| {
            share_an_edge(two[1].at, headings[index].span) && two[0].at.end > headings[index - 1].span.start
        });
        let is_sure = !OPENINGS.contains(self.first_word(&headings[index - 1]));
        let apart = flush.clone().filter(|two| !two[0].is_next_to(two[1])).count();
        apart * 3 > self.rows.len() || is_sure && apart > 0 || is_sure && flush.count() == self.rows.len()
    }

    /// Whether every row has a list of words that runs from under `name` to under `next`, as VLANs do.
    fn has_list_across(&self, name: Span, next: Span) -> bool {
        let is_across = |three: &[Word]| {
            let is_run = three[0].is_next_to(three[1]) && three[1].is_next_to(three[2]);
            is_run && name.start <= three[0].at.start && three[1].at.end <= name.end && overlap(three[2].at, next) > 0
        };
        let filled = self.words.iter().filter(|words| words.iter().any(|word| overlap(word.at, next) > 0));
        let lists = filled.clone().filter(|words| words.windows(3).any(is_across)).count();
        name.len() <= MAX_LIST_NAME && lists * 4 > filled.count()
    }

    /// The joins that leave one name for each word of most rows, with each word near its name.
    fn by_count(&self, headings: &[Heading], joins: &[bool], doubtful: &[usize]) -> Option<Vec<bool>> {
        let with = |joins_at: &dyn Fn(usize) -> bool| {
            let mut changed = joins.to_vec();
            for &index in doubtful {
                changed[index] = joins_at(index);
            }
            changed
        };
        let by_words = with(&|index| self.reads_as_one(headings, index) && !self.has_own_cells(headings, index));
        let may_end = |index: usize| POSSIBLE_ENDINGS.contains(self.first_word(&headings[index]));
        let by_ink = with(&|index| joins[index] && (self.reads_as_one(headings, index) || may_end(index)));
        let finest = with(&|index| joins[index] && self.reads_as_one(headings, index));
        [by_ink, by_words, finest].into_iter().find(|joins| {
            let columns = self.columns(headings, joins);
            let is_near = |(word, column): (&Word, &Column)| {
                word.at.start < column.heading.end + MAX_DRIFT && column.heading.start < word.at.end + MAX_DRIFT
            };
            let covers_next = |(word, next): (&Word, &Column)| word.at.end >= next.heading.end;
            let fits = |words: &&Vec<Word>| {
                words.len() == columns.len()
                    && words.iter().zip(&columns).all(is_near)
                    && !words.iter().zip(&columns[1..]).any(covers_next)
            };
            self.words.iter().filter(fits).count() * 3 >= self.rows.len() * 2
        })
    }

    /// Gives a name that is centred over two columns to the first, as `Alarms` is over `High  Low`. Such
    /// columns come again under another name.
    fn join_spanning(&self, headings: &mut Vec<Heading>) {
        let is_upper = |heading: &Heading| heading.words.iter().all(|word| word.line + 1 < self.header.len());
        let last_word = |heading: &Heading| {
            heading.words.iter().max_by_key(|word| word.line).map(|word| word.bytes.of(self.header[word.line].text))
        };
        for index in (1..headings.len().saturating_sub(1)).rev() {
            let [left, middle, right] = &headings[index - 1..=index + 1] else { break };
            let recurs = || headings.iter().filter(|other| last_word(other) == last_word(left)).count() > 1;
            let is_filled = || {
                let mut pairs = self.words.iter().flat_map(|words| words.windows(2));
                pairs.any(|two| share_an_edge(two[1].at, middle.span) && !two[0].is_next_to(two[1]))
            };
            if is_upper(middle) && !is_upper(left) && !is_upper(right) && recurs() && !is_filled() {
                let spanning = headings.remove(index);
                headings[index - 1].words.extend(spanning.words);
            }
        }
    }

    fn first_word(&self, heading: &Heading) -> &[u8] {
        heading.words.iter().min_by_key(|word| word.line).map_or(b"", |word| word.bytes.of(self.header[word.line].text))
    }

    /// The columns that `headings` make, where each that `joins` is a part of the one before.
    fn columns(&self, headings: &[Heading], joins: &[bool]) -> Vec<Column> {
        let mut joined: Vec<Heading> = Vec::new();
        for (heading, &joins) in headings.iter().zip(joins) {
            match joined.last_mut() {
                Some(last) if joins => last.join(heading),
                _ => joined.push(heading.clone()),
            }
        }
        let mut columns: Vec<Column> = joined.iter().map(|it| Column::new(it.name(self.header), it.span)).collect();
        for (column, next) in columns.iter_mut().zip(&joined[1..]) {
            column.limit = self.ink.clearest(column.heading.end..next.span.start);
        }
        columns
    }

    /// For rows that do not line up: joins or parts the `doubtful` headings while that makes the rows fit better.
    fn cheapest_columns(&self, headings: &[Heading], joins: &mut [bool], doubtful: &[usize]) -> Vec<Column> {
        let rows = self.rows.iter().zip(&self.words).step_by(self.rows.len().div_ceil(TRIAL_ROWS));
        let is_one_name = |index: usize| self.reads_as_one(headings, index);
        let cost = |joins: &[bool]| {
            let columns = self.columns(headings, joins);
            let parted = doubtful.iter().filter(|&&index| !joins[index] && is_one_name(index)).count() as u32;
            let may_end =
                |index: usize| is_one_name(index) || POSSIBLE_ENDINGS.contains(self.first_word(&headings[index]));
            let joined = doubtful.iter().filter(|&&index| joins[index] && !may_end(index)).count() as u32;
            let of_row = |(row, words): (&&SourceLine, &Vec<Word>)| search::cost(&columns, &[**row], words);
            rows.clone().map(|row| of_row(row) + parted * PARTED_NAME + joined * JOINED_NAMES).sum::<u32>()
        };
        let mut least = cost(joins);
        // Words are misgrouped in runs, which no single change improves, so start from the likelier of two guesses.
        let mut by_words = joins.to_vec();
        for &index in doubtful {
            by_words[index] = is_one_name(index);
        }
        if let Some(other) = (by_words != joins).then(|| cost(&by_words)).filter(|&other| other <= least) {
            least = other;
            joins.copy_from_slice(&by_words);
        }
        for &index in doubtful {
            // No change can gain enough once the rows fit well.
            if least <= rows.len() as u32 {
                break;
            }
            joins[index] ^= true;
            match cost(joins) {
                other if other + (rows.len() as u32) < least => least = other,
                _ => joins[index] ^= true,
            }
        }
        self.columns(headings, joins)
    }
}

fn cover(a: Span, b: Span) -> Span {
    Span { start: a.start.min(b.start), end: a.end.max(b.end) }
}
