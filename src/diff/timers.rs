//! Splits the lines of one capture into what is volatile and what is steady.

use super::volatile::{self, Column, Timer};
use crate::outline::words::{self, hash_all};
use crate::outline::{Outline, Record};

pub struct Timers {
    /// The columns of each setting.
    tables: Vec<Vec<Column>>,
}

impl Timers {
    pub fn new(outline: &Outline) -> Timers {
        let columns = |setting: &crate::outline::Setting| {
            setting.columns.iter().map(|name| Column::new(name, setting.spec.as_deref())).collect()
        };
        Timers { tables: outline.settings.iter().map(columns).collect() }
    }

    /// The volatile values in a record's first line, in order.
    pub fn of<'a>(&self, line: Record<'a>) -> Vec<Timer<'a>> {
        if !line.is_row() {
            return volatile::in_text(line);
        }
        let mut start = 0;
        let cells = line.cells().zip(&self.tables[line.setting_index()]).zip(&line.setting().columns);
        let timers = cells.filter_map(|((cell, column), name)| {
            start += cell.len() + 1;
            column.timer(name, cell, start - cell.len() - 1)
        });
        timers.collect()
    }

    pub fn steady_columns(&self, row: Record) -> impl Iterator<Item = bool> {
        self.tables[row.setting_index()].iter().map(|&column| column == Column::Steady)
    }

    /// A hash of the words of a record's first line that are not volatile.
    pub fn steady(&self, line: Record) -> u64 {
        let (text, mut from) = (line.text(), 0);
        let ranges = self.of(line).into_iter().map(|timer| timer.range).chain(Some(text.len()..text.len()));
        hash_all(ranges.flat_map(|timer| words::split(&text[std::mem::replace(&mut from, timer.end)..timer.start])))
    }
}
