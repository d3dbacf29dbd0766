//! The one model of a capture: nodes, and the fields of each.

mod document;
mod field;
mod report;

pub use self::document::{Document, Form, Kind, Line, Role, Syntax, Type, level};
pub use self::field::{Field, ValueKind};
pub(crate) use self::report::note;
pub use self::report::{Dropped, PassedThrough, Report};
