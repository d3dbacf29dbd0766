//! The command line: one file per command.

mod account;
mod audit;
mod diff;
mod expand;
mod feed;
mod filter;
mod generate;
mod init;
mod keep;
#[cfg(feature = "mcp")]
mod mcp;
mod options;
mod page;
mod query;
mod redact;
mod run;
mod save;
mod specs;
mod store;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

const EXAMPLES: &str = "
  ssh sw1 'show interface' | nterse             say the common part once
  nterse run -- ssh sw1 'show int status'       keep ssh's exit status
  nterse --profile errors capture.txt           only what is unhealthy
  nterse -w 'CRC>0' --fields CRC capture.txt    only the records that pass a test
  nterse --redact config.txt                    no passwords, keys or communities
  nterse --since sw1 capture.txt                only what changed since last time
  nterse --max-tokens 1000 show-tech.txt        fit a budget, faults first
  nterse page capture.txt                       aligned and coloured, in a pager
  nterse capture.txt | nterse expand            the device's words again";

/// The top-level help opens with examples.
fn help_template() -> String {
    format!("{{about}}\n\nExamples:{EXAMPLES}\n\n{{usage-heading}} {{usage}}\n\n{{all-args}}")
}

/// Shrink network-device output before an LLM agent or a person reads it, and lose nothing.
#[derive(Parser)]
#[command(name = "nterse", version, args_conflicts_with_subcommands = true, args_override_self = true, help_template = help_template())]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    filter: filter::Filter,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a command and compact its output, keeping its stdin, stderr, signals and exit status
    Run(run::Run),
    /// Show the compact form in a pager, with columns aligned and unhealthy values coloured
    Page(page::Page),
    /// Turn compact text back into plain lines
    Expand(expand::Expand),
    /// Replace secrets with placeholders, and change nothing else
    Redact(redact::Redact),
    /// Measure exact token savings on captures, and check that each comes back whole
    Audit(audit::Audit),
    /// Stand in front of an MCP server and compact its tool results
    #[cfg(feature = "mcp")]
    Mcp(mcp::Mcp),
    /// Show what changed between two captures, record by record
    Diff(diff::Diff),
    /// Fetch, list and delete the originals that --save kept
    Store(store::StoreCommand),
    /// List the command families, or check your own specs
    Specs(specs::SpecsCommand),
    /// Print the shell code that adds tab completion and the verbs terse, brief, updown and errors
    Init(init::Init),
    /// Write the man pages, the Ansible collection or a coding agent's skill into a folder
    Generate(generate::Generate),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            None => self.filter.run(),
            Some(Command::Run(run)) => run.run(),
            Some(Command::Page(page)) => page.run(),
            Some(Command::Expand(expand)) => expand.run(),
            Some(Command::Redact(redact)) => redact.run(),
            Some(Command::Audit(audit)) => audit.run(),
            #[cfg(feature = "mcp")]
            Some(Command::Mcp(mcp)) => mcp.run(),
            Some(Command::Diff(diff)) => diff.run(),
            Some(Command::Specs(specs)) => specs.run(),
            Some(Command::Store(store)) => store.run(),
            Some(Command::Init(init)) => init.run(),
            Some(Command::Generate(generate)) => generate.run(),
        }
    }
}
