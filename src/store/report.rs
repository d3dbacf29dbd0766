//! Writes a difference, which `diff` only builds as a document.

use std::io::{self, Write};

use crate::diff::Difference;
use crate::output::notation::encode;
use crate::select::budget;

impl Difference {
    /// Writes the counts, and then the records that differ.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.check()?;
        out.write_all(&encode([&self.lines.document]))
    }

    /// Writes at most `max_tokens` o200k tokens, keeping first what got worse. If any changes are left out, a marker
    /// ends with `remedy`, which tells how to see them. Captures of more than 100,000 lines are ranked only if they
    /// were read with [`Options::max_tokens`](crate::Options::max_tokens) set.
    pub fn write_within(&self, max_tokens: usize, remedy: &str, mut out: impl Write) -> io::Result<()> {
        self.check()?;
        let (document, severities) = (&self.lines.document, &self.lines.severities);
        out.write_all(&budget::fit(document, severities, max_tokens, remedy, &|documents| encode(documents)))
    }
}
