//! TextFSM templates: a command's output as rows, which then go the way of any JSON list.

#[cfg(feature = "textfsm")]
mod index;
#[cfg(feature = "textfsm")]
mod rows;

use crate::input::Output;
use crate::model::Document;
use crate::model::Dropped;
use crate::options::Options;
use crate::spec::Templates;

/// The most output of one command that a template sees. The rest is compacted as usual.
pub const WINDOW_BYTES: usize = 16 * 1024 * 1024;

/// The most reasons for finding no rows that a run reports.
pub const MAX_MISSES: usize = 16;

/// The rows of `output`, or else why there are none.
pub fn parse(
    templates: &Templates,
    output: &Output,
    options: &Options,
    dropped: &mut Vec<Dropped>,
) -> Result<Document, String> {
    #[cfg(feature = "textfsm")]
    return rows::document(templates, output, options, dropped);
    #[cfg(not(feature = "textfsm"))]
    Err({
        let _ = (templates, output, options, dropped);
        String::new()
    })
}
