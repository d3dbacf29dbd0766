//! `nterse [FILE]...`

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use nterse::Compactor;

use super::account;
use super::feed::feed;
use super::keep::KeepFlags;
use super::options::CompactFlags;

#[derive(clap::Args)]
pub struct Filter {
    #[command(flatten)]
    flags: FilterFlags,
    /// Files to read; standard input if there are none, or for -
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Filter {
    pub fn run(self) -> Result<ExitCode> {
        self.flags.keep.check(&self.files)?;
        let stdin = [PathBuf::from("-")];
        for path in if self.files.is_empty() { &stdin[..] } else { &self.files } {
            self.flags.filter(open(path)?).with_context(|| path.display().to_string())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The flags of the filter, which `run` shares.
#[derive(clap::Args)]
pub struct FilterFlags {
    #[command(flatten)]
    pub compact: CompactFlags,
    #[command(flatten)]
    keep: KeepFlags,
    /// Write held lines whenever the input stalls, as on a terminal
    #[arg(long)]
    follow: bool,
    /// Print bytes and tokens, before and after, to standard error
    #[arg(long)]
    stats: bool,
    /// Print the family found, what was dropped and what passed through, to standard error
    #[arg(long)]
    explain: bool,
}

impl FilterFlags {
    /// Compacts `input` to standard output.
    pub fn filter(&self, input: Box<dyn Read + Send>) -> Result<()> {
        self.keep.around(self.compact.options()?, input, self.follow, |options, input, out| {
            let report = feed(Compactor::new(options, out), input, self.follow || io::stdout().is_terminal())?;
            let mut lines = if self.explain { account::explain(&report) } else { Vec::new() };
            if self.stats {
                lines.push(account::change("bytes", report.bytes_in, report.bytes_out));
            }
            lines.iter().try_for_each(|line| writeln!(io::stderr(), "nterse: {line}"))?;
            Ok(())
        })
    }
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| path.display().to_string())?))
}
