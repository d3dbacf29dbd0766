//! Folds a run of like records into one template and a row for each.
//!
//! `records` finds where each starts, `outline` lines their lines up, `fields` finds what varies
//! within a line, `plan` chooses the template, `stretches` decides where a new one is due, `row`
//! states what each record changes, and `layout` writes it all.

mod fields;
mod layout;
mod outline;
mod plan;
mod records;
mod row;
pub mod stretches;

pub use self::layout::write;
pub use self::plan::Plan;
pub use self::records::{Found, Run, find};
