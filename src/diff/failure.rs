//! Polls that failed, and so say nothing of the network.

use bstr::ByteSlice;
use foldhash::HashSet;

use super::capture::Capture;
use crate::input::{is_hang_up, prompt};
use crate::model::{Kind, Role};
use crate::select::query::refusals;

/// A device may echo the command and print a hint around its error. More lines than that are output.
const MAX_LINES_AROUND_ERROR: usize = 3;

impl Capture {
    /// Why this poll must not take the place of `last` as the baseline, if it failed: it is empty, or has an error
    /// from the device or the connection that `last` does not have.
    pub fn failure(&self, last: Option<&Capture>) -> Option<&'static str> {
        let errors = self.errors();
        let is_output = |line: &&crate::model::Line| {
            !matches!(line.role, Role::Host | Role::Command)
                && line.level >= crate::model::level::SCOPE
                && (line.has_cells() || !prompt::is_timestamp(self.document.text(line)))
        };
        let error_lines: usize = errors.iter().map(|&at| self.document.end(at) - at).sum();
        let output_lines = self.document.lines.iter().filter(is_output).count().saturating_sub(error_lines);
        let known: HashSet<_> =
            last.iter().flat_map(|last| last.errors().into_iter().map(|at| last.wording(at))).collect();
        for at in errors {
            let wording = self.wording(at);
            // ssh and telnet say that the connection closed even when all went well.
            let is_ordinary = is_hang_up(&wording) && wording.contains_str("closed") && output_lines > 0;
            let is_failure = match last {
                Some(_) if known.contains(&wording) => output_lines == 0,
                Some(last) if is_ordinary => self.document.records().count() < last.document.records().count(),
                Some(_) => true,
                None if is_ordinary => false,
                None => {
                    is_hang_up(&wording)
                        || output_lines <= MAX_LINES_AROUND_ERROR
                        || self.document.lines[at].has_cells()
                }
            };
            if is_failure {
                return Some(if is_hang_up(&wording) { "the connection ended" } else { "the reply has an error" });
            }
        }
        (output_lines == 0).then_some("the reply is empty")
    }

    fn errors(&self) -> Vec<usize> {
        let mut errors = refusals::find(&self.document);
        errors.retain(|&at| self.document.lines[at].kind != Kind::Note);
        errors
    }

    /// An error's words without its numbers, such as a port or a time.
    fn wording(&self, error: usize) -> Vec<u8> {
        let mut words = refusals::words(&self.document, error).unwrap_or_default().into_bytes();
        words.retain(|byte| !byte.is_ascii_digit());
        words
    }
}
