//! Shrinks network-device output before an LLM agent or a person reads it, and loses nothing.
//!
//! [`compact`] handles a whole buffer, [`Compactor`] a stream, and [`expand`] turns the result
//! back into plain lines.

mod compactor;
mod detect;
mod diff;
mod document;
mod expand;
mod fault;
mod input;
mod notation;
mod o200k;
mod options;
mod outline;
mod plain;
mod prefix;
mod reader;
mod reduce;
mod render;
mod report;
mod scan;
mod spec;
pub mod store;
mod structure;
mod textfsm;
mod tokens;
mod tree;
mod verify;

pub use compactor::{Compacted, Compactor, compact};
pub use diff::{Capture, Difference};
pub use expand::expand;
pub use o200k::count_tokens;
pub use options::{Format, Options, Profile};
pub use render::{Candidate, candidates};
pub use report::{Dropped, PassedThrough, Report};
pub use spec::{Family, SpecError, Specs};
pub use textfsm::Templates;
pub use verify::verify;
