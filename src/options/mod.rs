//! What a caller can ask for.

mod placeholders;
mod query;

use std::{fmt, io};

pub use self::placeholders::Placeholders;
pub use self::query::Query;
use crate::spec::{Specs, Templates};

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
    /// The numbers in those placeholders. Clones of these options share them.
    pub placeholders: Placeholders,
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

impl Options {
    /// Whether secrets are replaced, by choice or by default.
    pub fn redacts(&self) -> bool {
        self.redact.unwrap_or(self.profile != Profile::Full || self.max_tokens.is_some())
    }

    /// Refuses choices that no input could satisfy, so that a caller can stop before it reads any.
    ///
    /// ```
    /// use nterse::{Format, Options};
    ///
    /// let options = Options { format: Format::Json, max_tokens: Some(500), ..Options::default() };
    /// assert!(options.check().is_err());
    /// ```
    pub fn check(&self) -> io::Result<()> {
        let why = match self.format {
            Format::Terse => return Ok(()),
            _ if self.max_tokens.is_some() => "a token budget applies only to the terse format",
            Format::Toon | Format::Gcf if !cfg!(feature = "formats") => "this build lacks the `formats` feature",
            _ => return Ok(()),
        };
        Err(io::Error::new(io::ErrorKind::InvalidInput, format!("cannot write {}: {why}", self.format)))
    }
}

/// How much of the input to keep. All but `Full` say inline what they leave out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Profile {
    /// Every profile.
    pub const ALL: [Profile; 4] = [Profile::Full, Profile::Brief, Profile::Updown, Profile::Errors];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Profile::Full => "full",
            Profile::Brief => "brief",
            Profile::Updown => "updown",
            Profile::Errors => "errors",
        }
    }

    /// The profile of that name, in any letter case.
    pub fn from_name(name: &str) -> Option<Profile> {
        Profile::ALL.into_iter().find(|profile| profile.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// The form of the output. All but `Terse` are for programs: they are written even if larger, once
/// the input has ended, or else the run fails with the reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Format {
    /// Every format.
    pub const ALL: [Format; 5] = [Format::Terse, Format::Csv, Format::Json, Format::Toon, Format::Gcf];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Format::Terse => "terse",
            Format::Csv => "csv",
            Format::Json => "json",
            Format::Toon => "toon",
            Format::Gcf => "gcf",
        }
    }

    /// The format of that name, in any letter case.
    pub fn from_name(name: &str) -> Option<Format> {
        Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
