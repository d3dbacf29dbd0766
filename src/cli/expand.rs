//! `nterse expand [--from 0.1] [FILE]`

use std::io::{self, BufReader, BufWriter};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct Expand {
    /// The release that wrote the text, if its notation was not today's
    #[arg(long, value_name = "RELEASE", value_parser = ["0.1"])]
    from: Option<String>,
    /// Compact text to read
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl Expand {
    pub fn run(self) -> Result<ExitCode> {
        let compact = BufReader::new(super::filter::open(&self.file)?);
        let out = BufWriter::new(io::stdout().lock());
        let expanded =
            if self.from.is_some() { nterse::expand_from_0_1(compact, out) } else { nterse::expand(compact, out) };
        expanded.with_context(|| self.file.display().to_string())?;
        Ok(ExitCode::SUCCESS)
    }
}
