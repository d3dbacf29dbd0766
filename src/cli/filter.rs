//! `nterse [FILE]...`

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use nterse::Compactor;

use super::options::CompactFlags;
use super::save::SaveFlags;

const READ_BYTES: usize = 64 * 1024;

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
    save: SaveFlags,
}

impl FilterFlags {
    /// Compacts `input` to standard output.
    pub fn filter(&self, input: Box<dyn Read + Send>) -> Result<()> {
        self.save.around(self.compact.options()?, input, |options, mut input, out| {
            let mut compactor = Compactor::new(options, out);
            let mut buffer = vec![0; READ_BYTES];
            while let count @ 1.. = input.read(&mut buffer)? {
                compactor.push(&buffer[..count])?;
            }
            compactor.finish()?;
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
