//! The one parser: bytes to documents of hosts, commands, scopes, records, rows and fields.

pub mod content;
pub mod fields;
pub mod names;
mod reader;
pub mod records;
pub mod text;
pub mod textfsm;
pub mod tree;

pub use self::reader::{Embedded, Piece, Reader, Section};
