//! The compact notation, which `docs/notation.md` describes.
//!
//! A record is either the device's own text or a row under named columns. `syntax` holds the rules that
//! `write` and `read` share. People keep compact text, so those rules never depend on the parser.

mod read;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

pub use self::read::Decoder;
pub use self::syntax::markers::{could_be_misread, is_from_0_1};
pub use self::write::{Encoder, Folded, Screen, encode};
