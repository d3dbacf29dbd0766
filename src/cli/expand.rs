//! `nterse expand [FILE]`

use std::io::{self, BufReader, BufWriter};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct Expand {
    /// Compact text to read
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl Expand {
    pub fn run(self) -> Result<ExitCode> {
        let compact = BufReader::new(super::filter::open(&self.file)?);
        nterse::expand(compact, BufWriter::new(io::stdout().lock()))
            .with_context(|| self.file.display().to_string())?;
        Ok(ExitCode::SUCCESS)
    }
}
