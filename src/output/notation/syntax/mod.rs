//! What the writer and the reader must agree on.

pub mod braces;
pub mod cells;
pub mod markers;
pub mod range;
pub mod template;
