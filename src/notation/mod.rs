//! The compact notation, which `docs/notation.md` describes.
//!
//! It has two layers, each exact. The inner one makes every document line one line of text: cells
//! are joined, and text that looks like notation is escaped. The outer one folds repeats among
//! those lines into groups and lists. `syntax` holds the rules that `write` and `read` share.

mod read;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

pub use self::read::Decoder;
pub use self::syntax::atoms::{is_label, phrase_spans, sits_tight};
pub use self::syntax::list::ends_in_quotes;
pub use self::syntax::markers::{ZERO_ERRORS_NOTE, could_be_misread};
pub use self::write::{Encoder, Folded, encode, ranges};
