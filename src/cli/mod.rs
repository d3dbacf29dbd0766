//! The command line: one file per command.

mod expand;
mod filter;
mod options;
mod save;
mod store;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Shrink network-device output before an LLM agent or a person reads it, and lose nothing.
#[derive(Parser)]
#[command(name = "nterse", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    filter: filter::Filter,
}

#[derive(Subcommand)]
enum Command {
    /// Turn compact text back into plain lines
    Expand(expand::Expand),
    /// Fetch, list and delete the originals that --save kept
    Store(store::StoreCommand),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            None => self.filter.run(),
            Some(Command::Expand(expand)) => expand.run(),
            Some(Command::Store(store)) => store.run(),
        }
    }
}
