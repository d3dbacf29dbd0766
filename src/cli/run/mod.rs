//! `nterse run [OPTIONS] -- COMMAND...`

mod child;
mod hint;

use std::ffi::OsString;
use std::io;
use std::process::{Command, ExitCode, Stdio};

use anyhow::Result;

use super::filter::FilterFlags;
use child::Wrapped;
pub use child::end_like;

/// The statuses that shells, `env` and `timeout` give for a command that did not start.
pub const CANNOT_EXECUTE: u8 = 126;
pub const NOT_FOUND: u8 = 127;

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    flags: FilterFlags,
    /// The program and its arguments, which no shell sees
    #[arg(required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

impl Run {
    pub fn run(mut self) -> Result<ExitCode> {
        let compact = &mut self.flags.compact;
        compact.cmd = compact.cmd.take().or_else(|| hint::device_command(&self.command));
        let options = self.flags.options()?;

        let program = &self.command[0];
        let child = match Command::new(program).args(&self.command[1..]).stdout(Stdio::piped()).spawn() {
            Ok(child) => child,
            Err(error) => {
                eprintln!("nterse: {}: {error}", program.display());
                return Ok(if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { CANNOT_EXECUTE }.into());
            }
        };
        let (wrapped, output) = Wrapped::supervise(child)?;
        let has_failed = || !wrapped.wait().is_ok_and(|status| status.success());
        let filtered = self.flags.filter(options, Box::new(output), &has_failed);
        let status = wrapped.wait()?;
        match filtered {
            Err(error) if child::succeeded_or_lost_its_reader(status) => return Err(error),
            Err(error) if !crate::is_closed_pipe(&error) => _ = crate::complain(&error),
            _ => {}
        }
        Ok(end_like(status))
    }
}
