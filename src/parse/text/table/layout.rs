//! Works out where a table's columns lie, from its header and its first rows.

use super::header::{self, Heading};
use crate::parse::text::source::SourceLine;
use crate::text::Span;
use crate::text::scan::word_spans;

/// A wider table is left as text.
pub const MAX_COLUMNS: usize = 64;
/// How far from its heading a column's cells may lie.
const MAX_DRIFT: u32 = 4;

#[derive(Clone)]
pub struct Column {
    pub name: Vec<u8>,
    /// Its heading, widened to the rule beneath.
    pub heading: Span,
    /// The first position past it, where rows have a space.
    pub limit: u32,
    /// Where its cells most often start and end.
    pub usual: Span,
    /// Some row has a blank or several words here, so words cannot be dealt out by counting.
    pub irregular: bool,
}

#[derive(Clone)]
pub struct Layout {
    pub columns: Vec<Column>,
    /// Where the header has the bars of a box.
    pub bars: Vec<usize>,
}

impl Layout {
    /// `known_names` are a spec's column names, which settle how a header's words group.
    pub fn find(header: &[SourceLine], rows: &[&SourceLine], known_names: &[String]) -> Option<Layout> {
        let bottom = header[header.len() - 1].text;
        let bars: Vec<usize> = memchr::memchr_iter(b'|', bottom).collect();
        let headings = header::headings(header)?;
        let width = rows.iter().map(|row| row.text.len() as u32).fold(headings.last()?.span.end, u32::max);
        let ink = Ink::of(rows, &bars, width.min(headings.last()?.span.end + 2 * MAX_DRIFT));
        let counted = word_for_word(&headings, rows);
        let mut columns: Vec<Column> = Vec::new();
        for (index, heading) in headings.iter().enumerate() {
            match columns.last_mut() {
                Some(last)
                    if counted.is_none()
                        && continues_name(last.heading, &headings[index..], &ink, bottom, known_names) =>
                {
                    last.heading.end = heading.span.end;
                }
                last => {
                    if let Some(last) = last {
                        let between = last.heading.end..heading.span.start;
                        let bar = bars.iter().map(|&bar| bar as u32).find(|bar| between.contains(bar));
                        last.limit = bar.unwrap_or_else(|| ink.clearest(between));
                        // Rows that a wide column has pushed along have their gaps elsewhere than the header.
                        let gap = counted.as_ref().map(|cells| cells[index - 1].end..cells[index].start);
                        if let Some(gap) = gap.filter(|gap| !gap.is_empty() && !gap.contains(&last.limit)) {
                            last.limit = ink.clearest(gap);
                        }
                    }
                    let heading = heading.span;
                    columns.push(Column {
                        name: Vec::new(),
                        heading,
                        limit: u32::MAX,
                        usual: heading,
                        irregular: false,
                    });
                }
            }
        }
        if !(2..=MAX_COLUMNS).contains(&columns.len()) || !columns.is_sorted_by(|left, right| left.limit < right.limit)
        {
            return None;
        }
        let mut layout = Layout { columns, bars };
        layout.name_columns(header)?;
        layout.learn_habits(rows);
        Some(layout)
    }

    /// Joins each column's words from top to bottom. The header's first word must stay first.
    fn name_columns(&mut self, header: &[SourceLine]) -> Option<()> {
        for line in header {
            for word in header::name_spans(line.text) {
                let column = self.columns.iter_mut().find(|column| word.start < column.heading.end)?;
                let is_hyphenated = header.len() > 1
                    && matches!(column.name[..], [.., letter, b'-'] if letter.is_ascii_alphanumeric())
                    && line.text[word.start as usize].is_ascii_alphanumeric();
                if !column.name.is_empty() && !is_hyphenated {
                    column.name.push(b' ');
                }
                column.name.extend_from_slice(&line.text[word.range()]);
            }
        }
        let leftmost = header.iter().min_by_key(|line| line.indent)?;
        let first_word = header::name_spans(leftmost.text).next()?;
        self.columns[0].name.starts_with(&leftmost.text[first_word.range()]).then_some(())
    }

    fn learn_habits(&mut self, rows: &[&SourceLine]) {
        let (mut cells, mut seen) = (Vec::new(), vec![Vec::new(); self.columns.len()]);
        for row in rows {
            if self.cut(row.text, |byte| byte, &mut cells).is_some() && !cells[0].is_empty() {
                for ((column, cell), seen) in self.columns.iter_mut().zip(&cells).zip(&mut seen) {
                    column.irregular |= cell.is_empty() || row.text[cell.range()].contains(&b' ');
                    seen.extend((!cell.is_empty()).then_some(*cell));
                }
            }
        }
        for (column, seen) in self.columns.iter_mut().zip(seen) {
            column.usual.start = most_common(seen.iter().map(|cell| cell.start)).unwrap_or(column.heading.start);
            column.usual.end = most_common(seen.iter().map(|cell| cell.end)).unwrap_or(column.heading.end);
        }
    }
}

/// Where each column's cells usually lie, if most rows have just one word near each heading.
fn word_for_word(headings: &[Heading], rows: &[&SourceLine]) -> Option<Vec<Span>> {
    let fits = |words: &Vec<Span>| {
        let is_near = |(word, heading): (&Span, &Heading)| {
            word.start < heading.span.end + MAX_DRIFT && heading.span.start < word.end + MAX_DRIFT
        };
        let covers_next = |(word, next): (&Span, &Heading)| word.end >= next.span.end;
        words.len() == headings.len()
            && words.iter().zip(headings).all(is_near)
            && !words.iter().zip(&headings[1..]).any(covers_next)
    };
    let words = rows.iter().map(|row| {
        // The second line of a wrapped row has no name.
        let name = (row.indent as u32 > headings[0].span.end).then_some(headings[0].span);
        name.into_iter().chain(word_spans(row.text)).take(headings.len() + 1).collect::<Vec<_>>()
    });
    let regular: Vec<Vec<Span>> = words.filter(fits).collect();
    let middle = |column: usize| {
        let mut cells: Vec<Span> = regular.iter().map(|words| words[column]).collect();
        *cells.select_nth_unstable_by_key(regular.len() / 2, |cell| cell.end).1
    };
    (regular.len() * 3 >= rows.len() * 2).then(|| (0..headings.len()).map(middle).collect())
}

fn most_common(positions: impl Iterator<Item = u32>) -> Option<u32> {
    let mut positions: Vec<u32> = positions.collect();
    positions.sort_unstable();
    positions.chunk_by(u32::eq).max_by_key(|same| same.len()).filter(|same| same.len() > 1).map(|same| same[0])
}

/// Whether the first of `rest` is one more word of the name at `name`, as in `MAC Address`.
fn continues_name(name: Span, rest: &[Heading], ink: &Ink, header: &[u8], known_names: &[String]) -> bool {
    let next = rest[0];
    if next.apart {
        return false;
    }
    let from_name = header.get(name.start as usize..).unwrap_or_default();
    let known = known_names.iter().filter(|known| {
        from_name.strip_prefix(known.as_bytes()).is_some_and(|after| after.first().is_none_or(|&byte| byte == b' '))
    });
    if let Some(length) = known.map(String::len).max() {
        return length > name.len();
    }
    let next_limit = rest.get(1).map_or(u32::MAX, |after| after.span.start);
    let has_own_cells = ink.any(name.start..name.end) && ink.any(next.span.start..next.span.end.min(next_limit));
    // Beside a column that is blank throughout, the other's cells end or start just where its word does.
    let is_in_a_row_of_names = rest.get(1).is_some_and(|after| !after.apart);
    let is_flush = |inside: u32, outside: u32| ink.at(inside) * 5 >= ink.rows * 4 && ink.at(outside) == 0;
    let is_right_aligned = is_flush(name.end - 1, name.end) && ink.at(name.start) * 2 < ink.rows;
    let is_left_aligned = is_flush(next.span.start, name.end) && ink.at(next.span.end - 1) * 2 < ink.rows;
    !(has_own_cells || is_in_a_row_of_names && (is_right_aligned || is_left_aligned)) || ink.at(name.end) * 5 > ink.rows
}

/// How many rows have something printed at each position.
struct Ink {
    counts: Vec<u32>,
    rows: u32,
}

impl Ink {
    fn of(rows: &[&SourceLine], bars: &[usize], width: u32) -> Ink {
        let mut counts = vec![0; width as usize + 1];
        let all_foreign = rows.iter().all(|row| !row.text.is_ascii());
        for row in rows {
            // A row that is not ASCII may be padded by bytes or by characters, so it cannot say.
            counts
                .iter_mut()
                .zip(row.text)
                .take_while(|(_, byte)| byte.is_ascii() || all_foreign)
                .for_each(|(count, &byte)| *count += u32::from(byte != b' '));
        }
        for &bar in bars {
            if let Some(count) = counts.get_mut(bar) {
                *count = 0;
            }
        }
        Ink { counts, rows: rows.len() as u32 }
    }

    fn at(&self, position: u32) -> u32 {
        self.counts.get(position as usize).copied().unwrap_or(0)
    }

    fn any(&self, mut positions: std::ops::Range<u32>) -> bool {
        positions.any(|position| self.at(position) > 0)
    }

    /// A position in the emptiest stretch of `between`: the one next to the heading on the right if
    /// there is one, since most columns are left-aligned, and else the widest.
    fn clearest(&self, between: std::ops::Range<u32>) -> u32 {
        let least = between.clone().map(|position| self.at(position)).min().unwrap_or(0);
        let clear: Vec<u8> =
            between.clone().map(|position| if self.at(position) == least { b'x' } else { b' ' }).collect();
        let best = word_spans(&clear).max_by_key(|stretch| (stretch.end as usize == clear.len(), stretch.len()));
        match best {
            Some(stretch) if stretch.end as usize == clear.len() && self.at(between.end) > least => between.end - 1,
            Some(stretch) => between.start + (stretch.start + stretch.end - 1) / 2,
            None => between.start,
        }
    }
}
