//! `nterse diff OLD NEW`

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use nterse::store::{Snapshot, Store};
use nterse::{Capture, Options};

use super::options::CompactFlags;
use super::save::StoreFlag;

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if there is no change to report, 1 if there is, and 2 on trouble. Secrets are \
        replaced unless --no-redact is given.",
    mut_arg("profile", |flag| flag.help("Which changes to show; errors shows only what got worse")),
    mut_arg("max_tokens", |flag| flag.help("Write at most N o200k tokens, keeping first what got worse")),
    mut_arg("textfsm", |flag| flag.hide(true))
)]
pub struct Diff {
    /// A file, - for standard input, a snapshot's id, or a label for its last snapshot
    old: PathBuf,
    /// The same, for the later capture
    new: PathBuf,
    #[command(flatten)]
    compact: CompactFlags,
    #[command(flatten)]
    store: StoreFlag,
}

impl Diff {
    pub fn run(self) -> Result<ExitCode> {
        if self.old == Path::new("-") && self.new == self.old {
            bail!("only one side can be standard input");
        }
        let (old, old_snapshot) = self.open(&self.old)?;
        let (new, new_snapshot) = self.open(&self.new)?;
        let options = self.compact.options()?;
        ensure!(options.textfsm.is_none(), "diff does not take --textfsm, since templates drop what they do not know");
        let options = Options { redact: options.redact.or(Some(true)), ..options };
        // Both sides are read with the same hints, or their records could be split differently.
        let options = new_snapshot.iter().chain(&old_snapshot).fold(options, |options, saved| saved.hints(&options));
        let old = Capture::read(old, &options).with_context(|| self.old.display().to_string())?;
        let new = Capture::read(new, &options).with_context(|| self.new.display().to_string())?;
        let difference = old.diff(&new);
        let mut out = io::stdout().lock();
        let written = match options.max_tokens {
            Some(cap) => difference.write_within(cap, "rerun without --max-tokens", &mut out),
            None => difference.write(&mut out),
        };
        match written.and_then(|()| out.flush()) {
            // `| head` must not turn "different" into "the same".
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(ExitCode::from(u8::from(!difference.is_empty()))),
        }
    }

    /// A file comes before a snapshot of the same name.
    fn open(&self, name: &Path) -> Result<(Box<dyn Read + Send>, Option<Snapshot>)> {
        if name == Path::new("-") || name.exists() {
            return Ok((super::filter::open(name)?, None));
        }
        let find = |store: Store| {
            let snapshot = store.find(&name.to_string_lossy())?;
            Ok((store.read(&snapshot)?, Some(snapshot)))
        };
        self.store.open().and_then(find).with_context(|| format!("{}: no such file", name.display()))
    }
}
