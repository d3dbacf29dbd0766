//! Which of a table's columns and a tree's members stay.

use foldhash::HashSet;

use super::{Choice, Extent, Fate};
use crate::analyze::health::Reading;
use crate::model::{Kind, Role};
use crate::parse::records::name_column;
use crate::select::profile::omitted::Cut;
use crate::select::profile::rows::MIN_ROWS;
use crate::text::has_digit;

impl Choice<'_, '_> {
    /// A column goes only if every cell in it can.
    pub(super) fn choose_columns(&mut self, header: usize) {
        let (document, judgement) = (self.document, self.judgement);
        let is_row = |&at: &usize| document.lines[at].kind == Kind::Row && document.header(at) == Some(header);
        let all_rows: Vec<usize> = (header + 1..document.end(header)).filter(is_row).collect();
        let (name, width) = (name_column(document, header), document.cells(&document.lines[header]).len());
        let is_nested = document.ancestors(header).any(|above| document.lines[above].role == Role::Record);
        let (mut stay, mut rows) = (vec![false; width], Vec::new());
        for &row in all_rows.iter().filter(|&&row| self.extents[row] != Extent::Nothing) {
            let staying = || self.cuts(row).iter().enumerate().filter(|&(column, cut)| cut.is_none() && column != name);
            let has_no_other = width == 1 && self.cuts(row).contains(&None);
            let is_listed = self.cuts(row).iter().all(|cut| *cut == Some(Cut::Listed));
            let is_named = !is_nested && !is_listed || self.cuts(row).contains(&Some(Cut::Usual));
            if is_named || has_no_other || staying().next().is_some() || judgement.of_line(row).is_some() {
                staying().for_each(|(column, _)| stay[column] = true);
                rows.push(row);
            }
        }
        stay[..=name].fill(true);
        // A column that is the same in most rows is data, and so is a word that is the same in all: it may be
        // a state that no list has.
        for &row in &rows {
            for (column, (field, cut)) in judgement.fields(row).iter().zip(self.cuts(row)).enumerate() {
                let is_evidence = field.reading == Reading::Good && self.extents[row] == Extent::Brief;
                stay[column] |= *cut == Some(Cut::Usual)
                    && (field.alike < field.fellows
                        || !is_nested && (field.fellows < MIN_ROWS as u32 || !has_digit(field.value)))
                    || is_evidence;
            }
        }
        // Text among the rows may be lined up under the header.
        let has_text = (header + 1..document.end(header))
            .any(|at| document.lines[at].aligned && self.extents[at] != Extent::Nothing);
        if has_text {
            stay.fill(true);
        }
        for &row in &rows {
            self.fates[row] = Fate::Whole;
            for (cut, _) in self.cuts[judgement.range(row..row + 1)].iter_mut().zip(&stay).filter(|(_, stays)| **stays)
            {
                *cut = None;
            }
        }
        if document.end(header) == header + 1 && !is_nested {
            self.fates[header] = Fate::Whole;
        } else if stay.contains(&false) {
            self.columns.insert(header, stay);
        }
    }

    /// A tree's records become rows, in which a blank means "no such member". So a member stays in all or in none.
    pub(super) fn keep_members_alike(&mut self) {
        let (document, judgement) = (self.document, self.judgement);
        let is_shown =
            |at: &usize| matches!(document.lines[*at].kind, Kind::Member(_)) && self.extents[*at] != Extent::Nothing;
        let members = (0..document.lines.len()).filter(is_shown).flat_map(|at| judgement.range(at..at + 1));
        let (staying, cut): (Vec<usize>, Vec<usize>) = members.partition(|&index| self.cuts[index].is_none());
        let keys: HashSet<u64> = staying.into_iter().map(|index| judgement.all_fields()[index].key).collect();
        for index in cut.into_iter().filter(|&index| keys.contains(&judgement.all_fields()[index].key)) {
            self.cuts[index] = None;
        }
    }

    pub(super) fn stays_in_tree(&self, at: usize) -> bool {
        let line = &self.document.lines[at];
        let is_item = self.document.cell(line, 0).is_empty();
        match self.cuts(at).first() {
            None => line.role == Role::Record || line.depth == 0,
            // A list of scalars, such as an AS path, stays or goes whole.
            Some(Some(Cut::Zero | Cut::Default | Cut::Usual)) if is_item => true,
            Some(cut) => cut.is_none(),
        }
    }
}
