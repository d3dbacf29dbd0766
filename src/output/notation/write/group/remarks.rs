//! What a row says after its cells, and which records differ too much to be rows.

use super::columns::{Place, Planner, Record, SAMPLE_RECORDS, Use};
use super::parts;
use super::slots::{MAX_NAME_BYTES, push_value};
use crate::model::{Field, Kind};
use crate::output::notation::syntax::cells;
use crate::output::notation::syntax::markers::MAX_LINE_BYTES;
use crate::output::notation::syntax::template::{self, Target, Template};
use crate::text::Span;
use crate::text::scan::same;

/// A record that differs in more ways is printed as text.
pub const MAX_REMARKS: usize = 3;
/// A longer line is no remark.
pub const MAX_REMARK_BYTES: usize = 90;

impl Planner<'_, '_> {
    /// Writes each record's remarks, and drops the records that cannot be rows. Returns whether the plan stands.
    pub fn keep_those_that_fit(&mut self, template: &Template, is_last_round: bool) -> bool {
        let columns = self.columns();
        let parts = parts::split(self, template);
        let varied: Vec<usize> = (0..self.places.len())
            .filter(|&index| {
                matches!(self.places[index].role, Use::Fixed | Use::Remark) && self.places[index].differing > 0
            })
            .collect();
        let has_optional_lines = self.outline.iter().any(|pattern| pattern.is_optional);
        let (mut fitting, mut unplaced) = (Vec::with_capacity(self.records.len()), Vec::<usize>::new());
        for record in &self.records {
            let value = |place: usize| self.values[record.first_value + place];
            let differing: Vec<usize> = varied
                .iter()
                .copied()
                .filter(|&index| value(index).is_some_and(|own| !same(own, self.places[index].usual)))
                .collect();
            let (mut remarks, mut count) = (Vec::new(), 0);
            let mut fits = differing.iter().all(|&index| self.places[index].role == Use::Remark);
            for on_line in differing.chunk_by(|&a, &b| self.places[a].line == self.places[b].line) {
                if !fits {
                    break;
                }
                let Some(said) = self.remarks(template, record, on_line) else {
                    unplaced.extend_from_slice(on_line);
                    fits = false;
                    break;
                };
                count += said.len();
                fits = count <= MAX_REMARKS;
                for remark in said {
                    remarks.extend_from_slice(cells::REMARK);
                    cells::write_unless_stopped(&remark, b"", &mut remarks);
                }
            }
            let part_bytes = |part: &Vec<usize>| {
                part.iter().map(|&column| value(columns[column]).map_or(1, |cell| cell.len() + 3)).sum::<usize>()
            };
            let row_bytes = parts[1..].iter().map(part_bytes).fold(part_bytes(&parts[0]) + remarks.len(), usize::max);
            let longest = || {
                self.document.lines[record.start..record.own_lines.start]
                    .iter()
                    .map(|line| self.document.words(line).len())
                    .max()
                    .unwrap_or(0)
            };
            let has_its_lines = || {
                let present = template.present_lines(|column| value(columns[column]).is_none());
                present.iter().enumerate().all(|(line, &is_present)| is_present == self.has_line(record, line))
            };
            fitting.push(
                (fits
                    && (row_bytes <= MAX_LINE_BYTES || row_bytes <= longest())
                    && (!has_optional_lines || has_its_lines()))
                .then_some(remarks),
            );
        }
        if !unplaced.is_empty() && !is_last_round {
            unplaced.into_iter().for_each(|index| self.places[index].can_remark = false);
            return false;
        }
        let (count, mut fitting) = (self.records.len(), fitting.into_iter());
        self.records.retain_mut(|record| fitting.next().flatten().map(|remarks| record.remarks = remarks).is_some());
        // A few odd records among many would not change the plan.
        (count - self.records.len()) * SAMPLE_RECORDS < count
    }

    /// What says that `record` has its own values in `places`, which are on one line.
    fn remarks(&self, template: &Template, record: &Record, places: &[usize]) -> Option<Vec<Vec<u8>>> {
        let line = self.places[places[0]].line;
        let phrase = |&index: &usize| {
            let place = Some(&self.places[index]).filter(|place| place.is_labelled())?;
            let (source, Field { value, phrase, .. }) = (&self.outline[line].text, place.field);
            let mut words = Span { start: phrase.start, end: value.start }.of(source).to_vec();
            push_value(&mut words, self.values[record.first_value + index]?);
            words.extend_from_slice(Span { start: value.end, end: phrase.end }.of(source));
            self.placed(template, place, words, Target { line, range: place.phrase.clone() })
        };
        // After a row, a line that starts with `+` or `-` would read as one that was added or taken away.
        let whole_line = || {
            let own =
                &self.document.lines[record.start + (0..line).filter(|&above| self.has_line(record, above)).count()];
            let text = Some(own)
                .filter(|own| own.kind == Kind::Text && !template.has_slot(line))
                .map(|own| self.document.text(own))?;
            let target = Target { line, range: 0..template.lines[line].text.len() };
            self.placed(template, &self.places[places[0]], text.to_vec(), target).filter(|remark| {
                remark.len() <= MAX_REMARK_BYTES && !remark.starts_with(b"+") && !remark.starts_with(b"-")
            })
        };
        let phrases = || places.iter().map(phrase).collect::<Option<Vec<_>>>();
        // Several differences read better as the line that the device printed.
        if places.len() > 1 {
            whole_line().map(|line| vec![line]).or_else(phrases)
        } else {
            phrases().or_else(|| Some(vec![whole_line()?]))
        }
    }

    /// `words`, with a heading if a reader needs that to find what they replace.
    fn placed(&self, template: &Template, place: &Place, words: Vec<u8>, wanted: Target) -> Option<Vec<u8>> {
        let lands = |remark: &Vec<u8>| {
            template.target(remark).is_some_and(|(phrase, target)| target == wanted && phrase == words)
        };
        let depth = template.lines[place.line].depth;
        let above = template.lines[..place.line].iter().skip(1).rev();
        let headings = above
            .filter(|line| line.depth < depth || line.text.ends_with(b":"))
            .take(2)
            .chain(Some(&template.lines[place.line]).filter(|_| wanted.range.start > 0));
        let placed =
            headings.filter(|heading| !heading.text.first().is_some_and(u8::is_ascii_digit)).filter_map(|heading| {
                let name = heading.text.split(|byte| b":<,".contains(byte)).next()?.trim_ascii_end();
                (1..=MAX_NAME_BYTES)
                    .contains(&name.len())
                    .then(|| [&words, template::UNDER.0, name, template::UNDER.1].concat())
            });
        // A label that the record has twice is said with its heading, even where the first is meant.
        let is_repeated = *place.named.name != *place.named.label;
        let plain = std::iter::once(words.clone());
        if is_repeated { placed.chain(plain).find(lands) } else { plain.chain(placed).find(lands) }
    }
}
