//! Documents as text: the notation and its reader, the layout for people, and named formats.

mod expand;
mod format;
pub mod notation;
mod plain;
pub mod tree;
mod v0_1;

pub use self::expand::{expand, expand_from_0_1, unfold};
pub use self::format::Formatter;
