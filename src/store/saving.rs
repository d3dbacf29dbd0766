//! A snapshot while it is written.

use std::io::{self, Write};

use super::{Draft, Snapshot};
use crate::input::WINDOW_BYTES;
use crate::options::Options;
use crate::parse::{Piece, Reader};

/// How far into the input an echoed command is looked for.
const OPENING_BYTES: usize = 2048;

/// Takes an original's bytes. Nobody sees them before [`Saving::finish`], and dropping it leaves nothing.
///
/// Writing never fails, so that a full disk cannot stop the stream that is being copied. `finish`
/// reports the failure.
pub struct Saving {
    snapshot: Snapshot,
    draft: io::Result<Box<dyn Draft>>,
    opening: Vec<u8>,
}

impl Saving {
    pub(super) fn new(snapshot: Snapshot, draft: Box<dyn Draft>) -> Saving {
        Saving { snapshot, draft: Ok(draft), opening: Vec::new() }
    }

    /// The id that the snapshot will have.
    pub fn id(&self) -> &str {
        self.snapshot.id()
    }

    /// Publishes the snapshot.
    pub fn finish(mut self) -> io::Result<Snapshot> {
        if self.snapshot.command().is_none() {
            self.snapshot.description.echoed_command = echoed_command(&self.opening)?;
        }
        self.draft?.commit(&mut self.snapshot)?;
        Ok(self.snapshot)
    }
}

impl Write for Saving {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.opening.extend(bytes.iter().take(OPENING_BYTES - self.opening.len()));
        self.snapshot.description.bytes += bytes.len() as u64;
        if let Ok(Err(error)) = self.draft.as_mut().map(|draft| draft.write_all(bytes)) {
            // Dropping the draft gives its space back at once.
            self.draft = Err(error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `store list` prints it, so it has no secrets.
fn echoed_command(opening: &[u8]) -> io::Result<Option<String>> {
    let mut command = None;
    let mut take_first = |piece: Piece| {
        if let (None, Piece::Parsed { sections, .. }) = (&command, piece) {
            command = sections.into_iter().find_map(|section| section.command);
        }
        Ok(())
    };
    let mut reader = Reader::new(&Options { redact: Some(true), ..Options::default() }, WINDOW_BYTES);
    reader.push(opening, &mut take_first)?;
    reader.flush(&mut take_first)?;
    Ok(command)
}
