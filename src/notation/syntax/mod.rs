//! What the writer and the reader must agree on.

pub mod atoms;
pub mod cells;
pub mod list;
pub mod markers;
pub mod range;
pub mod template;
