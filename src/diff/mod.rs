//! What changed between two captures.

mod align;
mod budget;
mod duration;
mod heading;
mod keys;
mod labels;
mod likeness;
mod line;
mod rules;
mod timers;
mod vocabulary;
mod volatile;
mod walk;

use std::io::{self, Read, Write};

use crate::options::Options;
use crate::outline::Outline;

/// A capture held in memory, ready to compare.
///
/// ```
/// use nterse::{Capture, Options};
///
/// let old = Capture::read(&b"Gi0/1 is up\n  4 CRC\nGi0/2 is up\n  0 CRC\n"[..], &Options::default())?;
/// let new = Capture::read(&b"Gi0/2 is up\n  0 CRC\nGi0/1 is up\n  9 CRC\n"[..], &Options::default())?;
/// let difference = old.diff(&new);
/// assert_eq!((difference.unchanged, difference.changed), (1, 1));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Capture(Outline);

impl Capture {
    /// Reads all of `input`, with the hints in `options`. Past 1 GiB of memory it fails with
    /// [`io::ErrorKind::FileTooLarge`].
    pub fn read(input: impl Read, options: &Options) -> io::Result<Capture> {
        Outline::to_compare(input, options).map(Capture)
    }

    /// Compares this capture with a later one, record by record.
    pub fn diff(&self, new: &Capture) -> Difference {
        walk::compare([&self.0, &new.0])
    }
}

/// The result of [`Capture::diff`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Difference {
    /// Records that differ in volatile fields at most.
    pub unchanged: usize,
    /// Records on both sides that differ.
    pub changed: usize,
    /// Records on the new side only.
    pub new: usize,
    /// Records on the old side only.
    pub missing: usize,
    /// The volatile fields whose differences were ignored.
    pub ignored: Vec<String>,
    details: Vec<u8>,
}

impl Difference {
    /// Whether nothing differs but volatile fields.
    pub fn is_empty(&self) -> bool {
        self.details.is_empty()
    }

    /// Writes the counts, and then the records that differ.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(self.counts().as_bytes())?;
        out.write_all(&self.details)
    }

    /// Writes at most `max_tokens` o200k tokens, keeping unhealthy lines first. If any are left
    /// out, a marker ends with `remedy`, which tells how to see them.
    pub fn write_within(&self, max_tokens: usize, remedy: &str, mut out: impl Write) -> io::Result<()> {
        out.write_all(&budget::fit(self.counts().as_bytes(), &self.details, max_tokens, remedy))
    }

    fn counts(&self) -> String {
        let Difference { unchanged, changed, new, missing, ignored, .. } = self;
        let ignored = if ignored.is_empty() { String::new() } else { format!("; ignored: {}", ignored.join(", ")) };
        format!("[{unchanged} unchanged, {changed} changed, {new} new, {missing} missing{ignored}]\n")
    }
}
