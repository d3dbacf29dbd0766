//! `nterse [FILE]...`

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use nterse::{Compactor, Format, Options};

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
        let can_join = matches!(self.flags.format, Format::Terse | Format::Json);
        anyhow::ensure!(can_join || self.files.len() < 2, "--format {} takes one input", self.flags.format);
        let options = self.flags.options()?;
        let stdin = [PathBuf::from("-")];
        let mut code = ExitCode::SUCCESS;
        for path in if self.files.is_empty() { &stdin[..] } else { &self.files } {
            match open(path) {
                Ok(input) => {
                    self.flags.filter(options.clone(), input, &|| false).with_context(|| path.display().to_string())?
                }
                // As with cat, one missing file does not hold up the others.
                Err(error) => code = crate::complain(&error),
            }
        }
        Ok(code)
    }
}

// The flags of the filter, which `run` shares. A doc comment would become `run`'s summary.
#[derive(clap::Args)]
pub struct FilterFlags {
    #[command(flatten)]
    pub compact: CompactFlags,
    #[command(flatten)]
    keep: KeepFlags,
    /// The form of the output; all but terse are for programs, and may be larger
    #[arg(short, long, value_parser = super::options::formats(), default_value_t, ignore_case = true)]
    format: Format,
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
    pub fn options(&self) -> Result<Options> {
        let options = Options { format: self.format, ..self.compact.options()? };
        let adds_text = self.follow || self.keep.is_wanted();
        anyhow::ensure!(self.format == Format::Terse || !adds_text, "--follow, --save and --since need --format terse");
        options.check()?;
        Ok(options)
    }

    /// Compacts `input` to standard output. `has_failed` tells, once it has ended, whether its writer failed.
    pub fn filter(&self, options: Options, input: Box<dyn Read + Send>, has_failed: &dyn Fn() -> bool) -> Result<()> {
        // A template needs a command's whole output, and a field its whole record, however slowly they come.
        let needs_whole = options.textfsm.is_some() || options.query.names_fields();
        let is_live = self.follow || (io::stdout().is_terminal() && !needs_whole);
        self.keep.around(options, input, self.follow, has_failed, |options, input, out| {
            let compactor = Compactor::new(options, out);
            let report = feed(if self.stats { compactor.counting_tokens() } else { compactor }, input, is_live)?;
            let mut lines = if self.explain { account::explain(&report) } else { Vec::new() };
            lines.extend(report.textfsm_misses.iter().map(|why| format!("not parsed with TextFSM: {why}")));
            if let Some((before, after)) = report.tokens_in.zip(report.tokens_out) {
                let bytes = account::change("bytes", report.bytes_in, report.bytes_out);
                lines.push(format!("{}, {bytes}", account::change("tokens", before, after)));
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
