//! `--save` and `--store`, for every command that can keep an original.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use nterse::Options;
use nterse::store::{Saving, Store, check_label};

const STORE_VARIABLE: &str = "NTERSE_STORE";
/// The most that the closing `[saved: ID]` line costs, with a line end before it.
pub const SAVED_LINE_TOKENS: usize = 10;

#[derive(clap::Args, Clone)]
pub struct StoreFlag {
    /// A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]
    #[arg(long, value_name = "FOLDER|URL")]
    store: Option<PathBuf>,
}

impl StoreFlag {
    pub fn open(&self) -> io::Result<Store> {
        let variable = || std::env::var_os(STORE_VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from);
        self.store.clone().or_else(variable).map_or_else(Store::private, Store::at)
    }

    /// The shell command that prints snapshot `id`.
    fn fetch_command(&self, id: &str) -> String {
        let Some(location) = &self.store else { return format!("nterse store get {id}") };
        let text = location.to_string_lossy();
        let text = match std::path::absolute(location) {
            Ok(folder) if folder.is_dir() => folder.to_string_lossy().into_owned(),
            _ if text.contains(['@', '?']) => "URL".into(),
            _ => text.into_owned(),
        };
        format!("nterse store get {id} --store {}", shlex::try_quote(&text).unwrap_or_default())
    }
}

#[derive(clap::Args, Clone)]
pub struct SaveFlags {
    /// Keep the exact input as a snapshot, and end the output with its id; a label needs the =
    #[arg(long, value_name = "LABEL", require_equals = true, value_parser = label)]
    save: Option<Option<String>>,
    #[command(flatten)]
    pub store: StoreFlag,
}

pub fn label(text: &str) -> io::Result<String> {
    check_label(text).map(|()| text.into())
}

impl SaveFlags {
    /// Whether `--save` was given.
    pub fn wanted(&self) -> bool {
        self.save.is_some()
    }

    /// Starts a snapshot with the label that was given and the hints in `options`.
    pub fn start(&self, options: &Options) -> io::Result<Saving> {
        self.store.open()?.save(self.save.clone().flatten().as_deref(), options)
    }

    /// Runs `compact` from `input` to standard output, and saves the input if that was asked for.
    /// A failed save is reported only once the output is delivered.
    pub fn around(
        &self,
        mut options: Options,
        input: Box<dyn Read + Send>,
        compact: impl FnOnce(&Options, Box<dyn Read + Send>, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut out = LineEnds { inner: io::stdout().lock(), mid_line: false };
        if !self.wanted() {
            return compact(&options, input, &mut out);
        }
        let saving = match self.start(&options) {
            Ok(saving) => saving,
            Err(error) => return compact(&options, input, &mut out).and(Err(error).context("not saved")),
        };
        options.fetch_hint = Some(self.store.fetch_command(saving.id()));
        options.max_tokens = options.max_tokens.map(|cap| cap.saturating_sub(SAVED_LINE_TOKENS));
        let tee = Tee(Arc::new(Mutex::new((input, Some(saving)))));
        compact(&options, Box::new(tee.clone()), &mut out)?;
        let saving = tee.lock().1.take().context("not saved: the input failed")?;
        let snapshot = saving.finish().context("not saved")?;
        let line_end = if out.mid_line { "\n" } else { "" };
        Ok(writeln!(out, "{line_end}[saved: {}]", snapshot.id())?)
    }
}

/// Copies what is read into a snapshot. It is shared because a live stream is read on another thread.
#[derive(Clone)]
struct Tee(Arc<Mutex<TeeEnds>>);

type TeeEnds = (Box<dyn Read + Send>, Option<Saving>);

impl Tee {
    fn lock(&self) -> MutexGuard<'_, TeeEnds> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (input, saving) = &mut *self.lock();
        let count = input.read(buffer)?;
        saving.as_mut().map_or(Ok(()), |saving| saving.write_all(&buffer[..count]))?;
        Ok(count)
    }
}

/// Remembers whether the output stopped inside a line.
struct LineEnds<W> {
    inner: W,
    mid_line: bool,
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
