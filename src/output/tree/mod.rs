//! A tree as document lines, and back: each spelling's writer beside its reader.

mod fields;
mod node;
mod note;
mod path;
mod read;
mod rows;
mod scalar;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod wrapper;
mod write;

pub use self::fields::fields;
pub use self::note::{Opening, is_end_note, is_next_part};
pub use self::source::{expand, write_json};
pub use self::write::write;

/// Opens the exact lines of a string, which follow one level deeper.
const EXACT_MARKER: &str = "|";
