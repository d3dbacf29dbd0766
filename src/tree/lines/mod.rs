//! A tree as document lines, and back: each spelling's writer beside its reader.

mod note;
mod path;
mod pattern;
mod read;
mod scalar;
mod table;
mod wrapper;
mod write;

pub use note::{Form, Opening};
pub use read::{PlainText, read};
pub use scalar::Spelling;
pub use write::write;

/// Opens the exact lines of a string, which follow one level deeper.
const EXACT_MARKER: &str = "|";
/// Opens a list of strings that follow the pattern after it.
const PATTERN_MARKER: &str = "|each ";
/// Opens device output that was one string.
pub const TEXT_MARKER: &str = "|text";
/// Opens device output that was a list of lines.
pub const LINES_MARKER: &str = "|lines";
/// Stands for a list of lines that only repeats a string beside it.
pub const MIRROR_MARKER: &str = "(same)";
/// The keys of such a string and such a list, as Ansible names them.
pub const MIRRORS: [(&str, &str); 2] = [("stdout", "stdout_lines"), ("stderr", "stderr_lines")];
