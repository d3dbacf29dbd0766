//! A tree as document lines, and back: each spelling's writer beside its reader.

mod fields;
mod note;
mod path;
mod read;
mod scalar;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod wrapper;
mod write;

pub use self::fields::{fields, shape};
pub use self::note::{Opening, end_note, is_end_note};
pub use self::scalar::Spelling;
pub use self::source::expand;
pub use self::write::write;

/// Opens the exact lines of a string, which follow one level deeper.
const EXACT_MARKER: &str = "|";
