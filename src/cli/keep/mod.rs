//! The filter with `--save` or `--since`: the input is kept while the output is written.

mod poll;

use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use nterse::Options;
use nterse::store::{Saving, Snapshot};

use self::poll::Poll;
use super::save::{self, SAVED_LINE_TOKENS, SaveFlags};

#[derive(clap::Args)]
pub struct KeepFlags {
    #[command(flatten)]
    save: SaveFlags,
    /// Print only what differs from LABEL's last snapshot, and save the input as its next
    #[arg(long, value_name = "LABEL", value_parser = save::label, conflicts_with_all = ["save", "follow", "textfsm"])]
    since: Option<String>,
}

impl KeepFlags {
    pub fn is_wanted(&self) -> bool {
        self.save.wanted() || self.since.is_some()
    }

    /// Refuses FILE arguments that cannot be what was meant.
    pub fn check(&self, files: &[std::path::PathBuf]) -> Result<()> {
        anyhow::ensure!(self.since.is_none() || files.len() < 2, "--since takes one input");
        match files.iter().find(|file| self.save.is_unlabelled() && !file.exists() && file.as_os_str() != "-") {
            Some(file) => anyhow::bail!("{0}: no such file; if it is a label, write --save={0}", file.display()),
            None => Ok(()),
        }
    }

    /// Runs `compact` from `input` to standard output, and keeps the input if that was asked for.
    /// Trouble with the store is reported only once the output is delivered.
    ///
    /// If the reader of the output leaves, the rest of the input is still saved, unless it `is_endless`.
    /// `has_failed` is asked after the input's end whether the command that wrote it failed.
    pub fn around(
        &self,
        mut options: Options,
        input: Box<dyn Read + Send>,
        is_endless: bool,
        has_failed: &dyn Fn() -> bool,
        compact: impl FnOnce(&Options, Box<dyn Read + Send>, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut out = LineEnds { inner: io::stdout().lock(), mid_line: false };
        if let Some(label) = &self.since {
            return Poll { label, store: &self.save.store, out }.run(options, input, has_failed, compact);
        }
        if !self.save.wanted() {
            return compact(&options, input, &mut out);
        }
        let saving = match self.save.start(&options) {
            Ok(saving) => saving,
            Err(error) => {
                return unless_closed(compact(&options, input, &mut out)).and(Err(error).context("not saved"));
            }
        };
        options.fetch_hint = Some(self.save.store.command(&format!("store get {}", saving.id())));
        options.max_tokens = options.max_tokens.map(|cap| cap.saturating_sub(SAVED_LINE_TOKENS));
        let tee = Tee(Arc::new(Mutex::new((input, Some(saving)))));
        let written = compact(&options, Box::new(tee.clone()), &mut out);
        if is_endless {
            written?
        } else {
            unless_closed(written)?
        }
        let snapshot = tee.finish().context("not saved")?;
        Ok(out.write_last_line(&format!("[saved: {}]", snapshot.id()))?)
    }
}

fn unless_closed(written: Result<()>) -> Result<()> {
    written.or_else(|error| if crate::is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Copies what is read into a snapshot. It is shared because a live stream is read on another thread.
#[derive(Clone)]
struct Tee(Arc<Mutex<TeeEnds>>);

type TeeEnds = (Box<dyn Read + Send>, Option<Saving>);

impl Tee {
    /// Reads whatever is left, and publishes the snapshot.
    fn finish(mut self) -> Result<Snapshot> {
        io::copy(&mut self, &mut io::sink())?;
        let saving = self.lock().1.take().context("the input could not be read")?;
        Ok(saving.finish()?)
    }

    fn lock(&self) -> MutexGuard<'_, TeeEnds> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (input, saving) = &mut *self.lock();
        let count = input.read(buffer).inspect_err(|error| {
            // A snapshot with a hole in it must not pass for the original.
            saving.take_if(|_| error.kind() != ErrorKind::Interrupted);
        })?;
        saving.as_mut().map_or(Ok(()), |saving| saving.write_all(&buffer[..count]))?;
        Ok(count)
    }
}

/// Remembers whether the output stopped inside a line.
struct LineEnds<W> {
    inner: W,
    mid_line: bool,
}

impl<W: Write> LineEnds<W> {
    fn write_last_line(&mut self, line: &str) -> io::Result<()> {
        let line_end = if self.mid_line { "\n" } else { "" };
        writeln!(self, "{line_end}{line}")?;
        self.flush()
    }
}

impl<W: Write> Write for LineEnds<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(bytes)?;
        self.mid_line = bytes[..count].last().map_or(self.mid_line, |&last| last != b'\n');
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
