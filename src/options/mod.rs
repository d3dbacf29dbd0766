//! What a caller can ask for.

mod query;

pub use self::query::Query;
use crate::spec::Specs;
use crate::spec::Templates;

/// Hints and choices for one run. The default loses nothing.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The command that produced the input, as an operator would type it.
    pub command: Option<String>,
    /// The device's platform, as netmiko, scrapli, ntc-templates, NAPALM or Ansible spell it.
    pub platform: Option<String>,
    /// Specs to use beside the built-in ones.
    pub specs: Specs,
    /// How much to keep.
    pub profile: Profile,
    /// Which records and fields to keep, or to count.
    pub query: Query,
    /// Whether to replace secrets with placeholders. By default that happens under a lossy profile or a token cap.
    pub redact: Option<bool>,
    /// A hard cap on the output, in o200k tokens.
    pub max_tokens: Option<usize>,
    /// How a reader gets the whole output, for `[omitted: ...]` markers: the command or tool call
    /// that fetches a saved original. Without it, markers name the option to leave out.
    pub fetch_hint: Option<String>,
    /// The form of the output.
    pub format: Format,
    /// TextFSM templates to try first. They drop what they do not capture, and the output says so.
    pub textfsm: Option<Templates>,
}

/// How much of the input to keep. All but `Full` say inline what they leave out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Profile {
    /// Everything
    #[default]
    Full,
    /// The operational essentials, one line per record
    Brief,
    /// The name and state of ports and neighbours
    Updown,
    /// Only unhealthy records, and a count of the rest
    Errors,
}

/// The form of the output. All but `Terse` are for programs: they are written even if larger, once
/// the input has ended, or else the run fails with the reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The compact notation
    #[default]
    Terse,
    /// Rows under one header
    Csv,
    /// JSON on one line
    Json,
    /// Token-Oriented Object Notation
    Toon,
    /// Graph Compact Format, in its generic profile
    Gcf,
}

impl std::fmt::Display for Format {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}
