//! Splits rows with many values into parts, each under its own header, as devices do with wide counters.

use super::columns::Planner;
use crate::model::ValueKind;
use crate::output::notation::syntax::markers::MAX_LINE_BYTES;
use crate::output::notation::syntax::template::Template;

/// A reader loses count in more columns.
const MAX_COLUMNS_UNSPLIT: usize = 16;
/// Rows that must be split anyway get narrower parts.
const MAX_COLUMNS_IN_A_PART: usize = 12;

/// The columns of each part. Every part starts with the record's name and shows its state.
pub fn split(planner: &Planner, template: &Template) -> Vec<Vec<usize>> {
    let all: Vec<usize> = (0..template.names.len()).collect();
    let fits =
        |part: &[usize]| part.iter().map(|&column| template.names[column].len() + 3).sum::<usize>() <= MAX_LINE_BYTES;
    if template.lines.len() == 1 || all.len() <= MAX_COLUMNS_UNSPLIT && fits(&all) {
        return vec![all];
    }
    let places: Vec<_> = planner.columns().into_iter().map(|index| &planner.places[index]).collect();
    let name = places.iter().position(|place| place.field.kind != ValueKind::Flags).unwrap_or(0);
    let state = places.iter().position(|place| place.is_needed && place.named.is_state());
    let is_in_every_part = |column: &usize| [Some(0), Some(name), state].contains(&Some(*column));
    let (naming, rest): (Vec<usize>, Vec<usize>) = all.into_iter().partition(is_in_every_part);
    let mut count = rest.len().div_ceil(MAX_COLUMNS_IN_A_PART - naming.len()).max(2);
    loop {
        let parts: Vec<Vec<usize>> =
            rest.chunks(rest.len().div_ceil(count)).map(|own| [&naming, own].concat()).collect();
        if count >= rest.len() || parts.iter().all(|part| fits(part)) {
            return parts;
        }
        count += 1;
    }
}
