//! Finds the volatile values of rows that stayed text, from the line of column names above them.
//!
//! Rows stay text where their columns are uncertain, or where details stand between them.

use std::ops::Range;

use super::duration::Duration;
use super::labels::{self, Phrase};
use super::vocabulary;
use super::volatile::{Column, Timer, time_length};
use crate::model::Kind;
use crate::outline::words::{self, has_digit};
use crate::outline::{Form, Record};

const LEAST_COLUMNS: usize = 3;
const MOST_COLUMNS: usize = 32;

pub struct Heading<'a> {
    pub line: Record<'a>,
    columns: Vec<(&'a [u8], Column)>,
}

impl<'a> Heading<'a> {
    /// The heading that `line` is, if it names any volatile column.
    pub fn of(line: Record<'a>) -> Option<Heading<'a>> {
        let text = line.text();
        let is_names = line.kind() != Kind::Row && !has_digit(text) && !text.iter().any(|byte| b":,".contains(byte));
        if line.form() != Form::Show
            || !is_names
            || !(LEAST_COLUMNS..=MOST_COLUMNS).contains(&words::split(text).count())
        {
            return None;
        }
        let spec = line.setting().spec.as_deref();
        let is_one_name = |pair: &[u8]| {
            let mut known = spec.iter().flat_map(|spec| [&spec.volatile, &spec.key, &spec.columns]).flatten();
            known.any(|label| labels::names_column(label, pair)) || Phrase::new(pair).ends_with_any(&["time", "id"])
        };
        let mut names: Vec<Range<usize>> = Vec::new();
        for word in words::ranges(text) {
            match names.last_mut() {
                Some(last) if is_one_name(&text[last.start..word.end]) => last.end = word.end,
                _ => names.push(word),
            }
        }
        let columns: Vec<_> =
            names.into_iter().map(|name| (&text[name.clone()], Column::new(&text[name], spec))).collect();
        columns.iter().any(|(_, column)| *column != Column::Steady).then_some(Heading { line, columns })
    }

    /// Words go to columns one by one if they are as many. Otherwise only times, if they are as many, do.
    pub fn timers(&self, text: &[u8]) -> Vec<Timer<'a>> {
        let cells: Vec<_> = words::ranges(text).take(2 * MOST_COLUMNS).collect();
        let is_labelled = |cell: &Range<usize>| matches!(text[cell.end - 1], b':' | b',');
        if cells.iter().any(is_labelled) || !cells.iter().take(2).any(|cell| has_digit(&text[cell.clone()])) {
            return Vec::new();
        }
        let timer = |(&(name, column), cell): (&(&'a [u8], Column), &Range<usize>)| {
            time_length(&text[cell.clone()], true).and_then(|_| column.timer(name, &text[cell.clone()], cell.start))
        };
        let is_time = |cell: &&Range<usize>| Duration::parse(&text[(*cell).clone()]).is_some_and(|time| !time.is_bare);
        let is_running = |(name, _): &&(&[u8], Column)| vocabulary::rises(&Phrase::new(name)).is_some();
        let is_in_step =
            self.columns.iter().zip(&cells).all(|(column, cell)| !is_time(&cell) || column.1 != Column::Steady);
        if cells.len() == self.columns.len() && is_in_step {
            return self.columns.iter().zip(&cells).filter_map(timer).collect();
        }
        let (running, times) = (self.columns.iter().filter(is_running), cells.iter().filter(is_time));
        if running.clone().count() != times.clone().count() {
            return Vec::new();
        }
        running.zip(times).filter_map(timer).collect()
    }
}
