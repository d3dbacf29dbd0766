//! `nterse page [FILE]`

mod pager;

use std::env;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::ColorChoice;
use nterse::{Compactor, Options};
use rustix::termios::tcgetwinsize;

use super::feed::feed;
use super::filter::open;
use super::options::CompactFlags;
use pager::Pager;

/// How much of a file is read to tell whether it is a device capture.
const SAMPLE_BYTES: u64 = 64 * 1024;

/// Source code and documents may quote a device, so a capture also needs a fitting name.
const CAPTURE_EXTENSIONS: [&str; 10] =
    ["txt", "log", "raw", "out", "output", "cap", "capture", "cfg", "conf", "config"];

#[derive(clap::Args)]
pub struct Page {
    #[command(flatten)]
    flags: CompactFlags,
    /// When to colour unhealthy values; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", value_enum, default_value_t)]
    color: ColorChoice,
    /// Act as less's preprocessor: start no pager, and exit 1 with no output unless FILE is a device capture
    #[arg(long, requires = "file")]
    lessopen: bool,
    /// File to read; standard input if there is none, or for -
    file: Option<PathBuf>,
}

impl Page {
    pub fn run(self) -> Result<ExitCode> {
        let path = self.file.as_deref().unwrap_or(Path::new("-"));
        let from_stdin = path == Path::new("-");
        let on_terminal = io::stdout().is_terminal();
        let options = self.flags.options()?;
        if self.lessopen && (from_stdin || !is_capture(path, &options)?) {
            return Ok(ExitCode::FAILURE);
        }
        if self.file.is_none() && io::stdin().is_terminal() {
            bail!("nothing to page: name a file, or pipe output in");
        }

        let mut input = open(path)?;
        let mut pager = Pager::new(on_terminal && !self.lessopen);
        let shown = if from_stdin && pager::is_nested() {
            io::copy(&mut input, &mut pager).map(drop)
        } else {
            let (compactor, colours) = (Compactor::new(&options, &mut pager), self.colours(on_terminal));
            let for_people = on_terminal || self.lessopen || colours;
            // A template needs a command's whole output, however slowly it comes.
            let is_live = on_terminal && options.textfsm.is_none() && !options.query.names_fields();
            let compactor =
                if for_people { compactor.for_people(colours).fitting_width(terminal_width()) } else { compactor };
            feed(compactor, input, is_live).map(drop)
        };
        pager.close()?;
        shown.with_context(|| path.display().to_string())?;
        Ok(ExitCode::SUCCESS)
    }

    fn colours(&self, on_terminal: bool) -> bool {
        match self.color {
            ColorChoice::Auto => {
                on_terminal
                    && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                    && env::var_os("TERM").is_none_or(|name| name != "dumb")
            }
            choice => choice == ColorChoice::Always,
        }
    }
}

/// Under less, standard output is a pipe, but standard error or `COLUMNS` may still tell the width.
fn terminal_width() -> usize {
    let size = tcgetwinsize(io::stdout()).or_else(|_| tcgetwinsize(io::stderr()));
    let measured = size.ok().map(|size| usize::from(size.ws_col));
    let stated = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated.or(measured).filter(|&columns| columns > 0).unwrap_or(usize::MAX)
}

fn is_capture(path: &Path, options: &Options) -> Result<bool> {
    let named_as_one = path.extension().and_then(|extension| extension.to_str()).is_none_or(|extension| {
        // Dates, addresses and rotated logs end in digits.
        extension.ends_with(|c: char| c.is_ascii_digit()) || CAPTURE_EXTENSIONS.contains(&&*extension.to_lowercase())
    });
    // Only a regular file can be read again by less after we decline it.
    if !named_as_one || !path.is_file() {
        return Ok(false);
    }
    let mut sample = Vec::new();
    open(path)?.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    Ok(!nterse::compact(&sample, options)?.report.families.is_empty())
}
