//! `nterse redact [FILE]`, and the flags that turn redaction on and off in other commands.

use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use nterse::Options;

#[derive(clap::Args)]
pub struct Redact {
    #[command(flatten)]
    specs: super::specs::SpecFlags,
    /// The file to read; standard input for -
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
}

impl Redact {
    pub fn run(self) -> Result<ExitCode> {
        let options = Options { specs: self.specs.load(), ..Options::default() };
        let input = BufReader::new(super::filter::open(&self.file)?);
        nterse::redact::copy(input, io::stdout().lock(), &options).with_context(|| self.file.display().to_string())?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args, Clone)]
pub struct RedactFlags {
    /// Replace passwords, keys and SNMP communities with placeholders such as <secret 1>
    #[arg(long, overrides_with = "no_redact")]
    redact: bool,
    /// Keep secrets, even where they are replaced by default
    #[arg(long, overrides_with = "redact")]
    no_redact: bool,
}

impl RedactFlags {
    /// What was asked for, if anything.
    pub fn choice(&self) -> Option<bool> {
        (self.redact || self.no_redact).then_some(self.redact)
    }
}
