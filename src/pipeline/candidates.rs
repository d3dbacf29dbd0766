//! One input in every format, for callers that choose by a policy of their own.

use std::io;

use super::{Compacted, compact};
use crate::options::{Format, Options};
use crate::tokens;

/// One way to render an input.
#[derive(Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// Its format.
    pub format: Format,
    /// Whether TextFSM templates were offered the input.
    pub with_textfsm: bool,
    /// The text and what it drops, or why the format was refused.
    pub rendering: io::Result<Compacted>,
    /// An estimate of the text's o200k tokens, or `None` if it was refused.
    pub tokens: Option<usize>,
}

/// Renders `input` in every format, with and without any TextFSM templates in `options`, for callers
/// that choose by a policy of their own.
///
/// ```
/// use nterse::{Format, Options, candidates};
///
/// let input = br#"[{"port": "Et1", "vlan": 10}, {"port": "Et2", "vlan": 20}]"#;
/// let all = candidates(input, &Options::default());
/// let csv = all.into_iter().find(|candidate| candidate.format == Format::Csv).unwrap();
/// assert_eq!(csv.rendering?.text, b"port,vlan\nEt1,10\nEt2,20\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn candidates(input: &[u8], options: &Options) -> Vec<Candidate> {
    let mut all = Vec::new();
    for textfsm in [None].into_iter().chain(options.textfsm.clone().map(Some)) {
        for format in Format::ALL {
            let rendering = compact(input, &Options { format, textfsm: textfsm.clone(), ..options.clone() });
            let tokens = rendering.as_ref().ok().map(|compacted| tokens::estimate(&compacted.text));
            all.push(Candidate { format, with_textfsm: textfsm.is_some(), rendering, tokens });
        }
    }
    all
}
