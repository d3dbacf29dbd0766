//! Shrinks network-device output before an LLM agent or a person reads it, and loses nothing.
//!
//! [`compact`] handles a whole buffer, [`Compactor`] a stream, and [`expand`] turns the result
//! back into plain lines.
//!
//! ```
//! let capture = "\
//! Port      Errors    Drops
//! Eth1/1    0         0
//! Eth1/2    0         0
//! Eth1/3    0         0
//! Eth1/4    44        0
//! ";
//! let options = nterse::Options::default();
//! let whole = nterse::compact(capture.as_bytes(), &options)?;
//! assert_eq!(whole.text, b"Port,Errors,Drops\nEth1/1..3 all 0\nEth1/4 44 0\n");
//! assert_eq!(whole.report.dropped, [nterse::Dropped::Padding]);
//!
//! let mut streamed = Vec::new();
//! let mut compactor = nterse::Compactor::new(&options, &mut streamed);
//! for line in capture.split_inclusive('\n') {
//!     compactor.push(line.as_bytes())?;
//! }
//! compactor.finish()?;
//! assert_eq!(streamed, whole.text);
//! # Ok::<(), std::io::Error>(())
//! ```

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
