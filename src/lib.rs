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
//! assert!(String::from_utf8_lossy(&whole.text).contains("Eth1/1..3"));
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

mod analyze;
mod diff;
mod input;
mod model;
mod options;
mod output;
mod panics;
mod parse;
mod pipeline;
mod select;
mod spec;
pub mod store;
mod text;
mod tokens;

pub use diff::{Capture, Difference};
pub use input::redact;
pub use model::{Dropped, PassedThrough, Report};
pub use options::{Format, Options, Placeholders, Profile, Query};
pub use output::{expand, expand_from_0_1};
pub use parse::content::{Content, content};
pub use pipeline::{Candidate, Compacted, Compactor, candidates, compact, verify};
pub use spec::{Family, SpecError, Specs, Templates};
pub use tokens::count_tokens;
