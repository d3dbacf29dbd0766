//! The layouts of recent tables. A transcript, or a table in each of many records, has the same headers many times.

use std::sync::Arc;

use super::column::Column;
use super::layout::Layout;
use super::row::Split;
use super::words::{Word, share_an_edge};
use crate::parse::text::source::SourceLine;
use crate::text::{hash, mix};

/// With more headers than this, all are forgotten.
const MAX_LAYOUTS: usize = 256;

#[derive(Default)]
pub struct KnownLayouts {
    by_header: foldhash::HashMap<u64, Arc<Layout>>,
}

impl KnownLayouts {
    /// What stands for `header`, and for the names that a spec gives its columns.
    pub fn key(header: &[SourceLine], names: &[String]) -> u64 {
        header.iter().fold(hash(names), |sum, line| mix(sum, hash((line.text, line.rule_below))))
    }

    /// The layout that the header last had, if all of `rows` lie just as its rows did.
    pub fn get(&self, key: u64, rows: &[&SourceLine]) -> Option<Arc<Layout>> {
        let layout = self.by_header.get(&key)?;
        let mut split = Split::default();
        let mut fits = |row: &&SourceLine| {
            let is_usual = |(column, cell): (&Column, &Word)| match column.habits {
                Some(habits) if cell.is_blank() => habits.has_blanks,
                // A name of two words may be two columns, of which those rows filled only one.
                Some(habits) => habits.kinds != 0 && share_an_edge(cell.at, column.usual),
                None => false,
            };
            layout.split_plainly(row, &mut split) && layout.columns.iter().zip(&split.cells).all(is_usual)
        };
        rows.iter().all(&mut fits).then(|| layout.clone())
    }

    pub fn insert(&mut self, key: u64, layout: Arc<Layout>) {
        if self.by_header.len() == MAX_LAYOUTS {
            self.by_header.clear();
        }
        self.by_header.insert(key, layout);
    }
}
