//! The rules of the 0.1 notation.

pub mod atoms;
pub mod cells;
pub mod list;
pub mod markers;
pub mod range;
pub mod template;
