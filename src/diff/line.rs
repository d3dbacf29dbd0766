//! Compares two lines that stand for the same thing, and words the change.

use std::borrow::Cow;
use std::ops::Range;

use bstr::{ByteSlice, ByteVec};
use imara_diff::{Algorithm, Diff, InternedInput};

use super::timers::Timers;
use super::volatile::Timer;
use crate::outline::words::{self};
use crate::outline::{Form, Record};

/// How many unchanged words are shown at each end of a long unchanged stretch.
const CONTEXT_WORDS: usize = 12;
/// A longer line of configuration is shown by its changed words, not whole.
const MAX_WHOLE_LINE_BYTES: usize = 1000;
const MAX_IGNORED_NAMES: usize = 20;

pub enum Change {
    /// One line that holds the old and new values.
    Inline(Vec<u8>),
    /// The cells of a row that differ.
    Cells(Vec<u8>),
    /// The two lines must be shown as they are.
    Whole,
}

/// Compares lines, and keeps the names of the volatile fields that differed.
pub struct Lines<'k> {
    timers: &'k [Timers<'k>; 2],
    pub ignored: Vec<String>,
}

impl<'k> Lines<'k> {
    pub fn new(timers: &'k [Timers<'k>; 2]) -> Lines<'k> {
        Lines { timers, ignored: Vec::new() }
    }

    pub fn compare(&mut self, old: Record, new: Record) -> Option<Change> {
        let are_rows = old.is_row() && new.is_row() && !is_split_differently(old, new);
        if old.text() == new.text() && (!are_rows || old.setting().columns == new.setting().columns) {
            return None;
        }
        let aged = self.aged(old, new);
        if are_rows {
            return changed_cells(old, &aged, new);
        }
        let is_exact = old.keeps_spacing() && new.keeps_spacing();
        if words::split(&aged).eq(words::split(new.text())) {
            // Spacing is all that shows the column of a value in a row that could not be split.
            let is_respaced = is_exact && aged == old.text() && aged.trim_ascii() != new.text().trim_ascii();
            return is_respaced.then_some(Change::Whole);
        }
        if new.form() == Form::Verbatim && new.text().len() <= MAX_WHOLE_LINE_BYTES {
            return Some(Change::Whole);
        }
        Some(Change::Inline(changed_words(&aged, new.text())))
    }

    /// The old line as it would be now if only time had passed.
    fn aged<'a>(&mut self, old: Record<'a>, new: Record) -> Cow<'a, [u8]> {
        let timers = self.timers[0].of(old);
        if timers.is_empty() {
            return Cow::Borrowed(old.text());
        }
        let mut current = self.timers[1].of(new).into_iter();
        let (mut aged, mut from) = (Vec::with_capacity(new.text().len()), 0);
        for timer in timers {
            let Some(skip) = current.as_slice().iter().take(8).position(|now| now.name == timer.name) else { continue };
            let Some(Timer { range, .. }) = current.nth(skip) else { continue };
            let (was, is) = (&old.text()[timer.range.clone()], &new.text()[range]);
            if was != is && timer.explains(was, is) {
                aged.extend_from_slice(&old.text()[from..timer.range.start]);
                aged.extend_from_slice(is);
                from = timer.range.end;
                self.note_ignored(timer.name);
            }
        }
        aged.extend_from_slice(&old.text()[from..]);
        Cow::Owned(aged)
    }

    fn note_ignored(&mut self, name: &[u8]) {
        let name = if self.ignored.len() < MAX_IGNORED_NAMES { name } else { b"other timers" };
        if !self.ignored.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(name)) {
            self.ignored.push(name.to_str_lossy().into());
        }
    }
}

/// A wider value can change where one header is split into columns. Then only words can be compared.
fn is_split_differently(old: Record, new: Record) -> bool {
    let [old, new] = [old, new].map(|row| &row.setting().columns);
    let [old_words, new_words] = [old, new].map(|columns| columns.iter().flat_map(|name| words::split(name)));
    old != new && old_words.eq(new_words)
}

/// `Column old -> new; ...`
fn changed_cells(old: Record, aged: &[u8], new: Record) -> Option<Change> {
    let (old_columns, columns) = (&old.setting().columns, &new.setting().columns);
    if aged == new.text() && old_columns == columns {
        return None;
    }
    let old_cells: Vec<_> = aged.split_str("\n").collect();
    let mut unpaired = vec![true; old_columns.len()];
    let mut changes = Vec::new();
    for (at, (name, cell)) in columns.iter().zip(new.cells()).enumerate() {
        let is_renamed = old_columns.len() == columns.len() && !columns.contains(&old_columns[at]);
        let by_name = || old_columns.iter().position(|old_name| old_name == name);
        let partner = if old_columns.get(at) == Some(name) { Some(at) } else { by_name().or(is_renamed.then_some(at)) };
        partner.inspect(|&partner| unpaired[partner] = false);
        changes.extend(changed_cell(name, partner.map_or(b"", |partner| old_cells[partner]), cell));
    }
    let gone = (0..old_columns.len()).filter(|&at| unpaired[at]);
    changes.extend(gone.filter_map(|at| changed_cell(&old_columns[at], old_cells[at], b"")));
    (!changes.is_empty()).then(|| Change::Cells(changes.join(&b"; "[..])))
}

fn changed_cell(name: &[u8], old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    (old != new).then(|| [name, b" ", &old_and_new(old, new)].concat())
}

/// `old -> new`, and the step if they are different counts.
fn old_and_new(old: &[u8], new: &[u8]) -> Vec<u8> {
    let [was, is] = [old, new].map(|value| if value.is_empty() { b"(none)" } else { value });
    let mut text = [was, b" -> ", is].concat();
    if let Some((old, new)) = count(old).zip(count(new)).filter(|(old, new)| old != new) {
        text.push_str(format!(" ({:+})", new - old));
    }
    text
}

/// `1204` or `1,204`, which JSON may quote.
fn count(text: &[u8]) -> Option<i128> {
    let text = text.trim_with(|c| c == '\'');
    let is_grouped = text.split_str(",").skip(1).all(|group| group.len() == 3);
    let is_code = text.len() > 1 && text[0] == b'0';
    text.replace(",", "").to_str().ok()?.parse::<u64>().ok().filter(|_| is_grouped && !is_code).map(i128::from)
}

/// The new line, with `[old -> new]` wherever it differs.
fn changed_words(old: &[u8], new: &[u8]) -> Vec<u8> {
    let [old, new] = [old, new].map(|text| Words { text, ranges: words::ranges(text).collect() });
    let (mut pieces, mut from) = (Vec::new(), 0);
    for (before, after) in hunks(&old, &new) {
        pieces.extend(new.context(from..after.start));
        from = after.end;
        pieces.push(bracketed(&old.span(before), &new.span(after)));
    }
    pieces.extend(new.context(from..new.ranges.len()));
    pieces.join(&b' ')
}

struct Words<'a> {
    text: &'a [u8],
    ranges: Vec<Range<usize>>,
}

impl Words<'_> {
    fn each(&self) -> impl Iterator<Item = &[u8]> {
        self.ranges.iter().map(|word| &self.text[word.clone()])
    }

    fn span(&self, words: Range<usize>) -> Vec<u8> {
        let ends = self.ranges[words.clone()].first().zip(self.ranges[words].last());
        ends.map_or_else(Vec::new, |(first, last)| {
            let unspaced = self.text[first.start..last.end].split(u8::is_ascii_whitespace);
            bstr::join(" ", unspaced.filter(|word| !word.is_empty()))
        })
    }

    fn context(&self, words: Range<usize>) -> Option<Vec<u8>> {
        if words.len() <= 3 * CONTEXT_WORDS {
            return (!words.is_empty()).then(|| self.span(words));
        }
        let ends = [words.start..words.start + CONTEXT_WORDS, words.end - CONTEXT_WORDS..words.end];
        Some(ends.map(|end| self.span(end)).join(&b" ... "[..]))
    }
}

/// The old and new words of each stretch that differs.
fn hunks(old: &Words, new: &Words) -> Vec<(Range<usize>, Range<usize>)> {
    let pairs = || old.each().zip(new.each());
    // Lines of counters repeat their words, so a diff could slide one count onto another's label.
    if old.ranges.len() == new.ranges.len() && pairs().all(|(was, is)| was == is || words::has_digit(was)) {
        let differing = pairs().enumerate().filter(|(_, (was, is))| was != is);
        return differing.map(|(at, _)| (at..at + 1, at..at + 1)).collect();
    }
    let mut input = InternedInput::default();
    input.update_before(old.each());
    input.update_after(new.each());
    let range = |range: Range<u32>| range.start as usize..range.end as usize;
    Diff::compute(Algorithm::Myers, &input).hunks().map(|hunk| (range(hunk.before), range(hunk.after))).collect()
}

/// Leaves a shared label or mark outside the brackets: `drops=[4 -> 9 (+5)],`.
fn bracketed(old: &[u8], new: &[u8]) -> Vec<u8> {
    let shared = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let start = new[..shared].rfind_byteset("=(").map_or(0, |mark| mark + 1);
    let closing = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = closing.take_while(|(a, b)| a == b && b",;)".contains(a)).count();
    let change = old_and_new(&old[start..old.len() - end], &new[start..new.len() - end]);
    [&new[..start], b"[", &change, b"]", &new[new.len() - end..]].concat()
}
