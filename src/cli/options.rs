//! The flags shared by every command that compacts.

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nterse::{Format, Options, Profile, Templates};

#[derive(clap::Args, Clone)]
pub struct CompactFlags {
    /// The command that produced the input, abbreviated or not
    #[arg(short, long, value_name = "TEXT")]
    pub cmd: Option<String>,
    /// The device's platform, such as cisco_nxos, eos or junipernetworks.junos.junos
    #[arg(short, long, value_name = "NAME")]
    pub platform: Option<String>,
    #[command(flatten)]
    pub specs: super::specs::SpecFlags,
    /// How much to keep
    #[arg(long, value_parser = profiles(), default_value_t, ignore_case = true)]
    pub profile: Profile,
    #[command(flatten)]
    pub query: super::query::QueryFlags,
    #[command(flatten)]
    pub redact: super::redact::RedactFlags,
    /// Write at most N o200k tokens, keeping errors and unhealthy records first
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<usize>,
    /// Parse with a TextFSM template, or with an ntc-templates folder by --cmd and --platform; drops the rest
    #[arg(long, value_name = "PATH")]
    pub textfsm: Option<std::path::PathBuf>,
}

impl CompactFlags {
    pub fn options(&self) -> Result<Options> {
        let open = |path: &std::path::Path| Templates::open(path).with_context(|| path.display().to_string());
        Ok(Options {
            command: self.cmd.clone(),
            platform: self.platform.clone(),
            specs: self.specs.load(),
            profile: self.profile,
            query: self.query.query()?,
            redact: self.redact.choice(),
            max_tokens: self.max_tokens,
            textfsm: self.textfsm.as_deref().map(open).transpose()?,
            ..Options::default()
        })
    }
}

/// The values of `--profile`.
pub fn profiles() -> impl TypedValueParser<Value = Profile> {
    let values = Profile::ALL.map(|profile| {
        PossibleValue::new(profile.name()).help(match profile {
            Profile::Full => "Everything",
            Profile::Brief => "The operational essentials",
            Profile::Updown => "The name and state of ports and neighbours",
            Profile::Errors => "Only unhealthy records, and a count of the rest",
        })
    });
    PossibleValuesParser::new(values).try_map(|name| Profile::from_name(&name).context("no such profile"))
}

/// The values of `--format`.
pub fn formats() -> impl TypedValueParser<Value = Format> {
    let values = Format::ALL.map(|format| {
        PossibleValue::new(format.name()).help(match format {
            Format::Terse => "The compact notation",
            Format::Csv => "Rows under one header",
            Format::Json => "JSON on one line",
            Format::Toon => "Token-Oriented Object Notation",
            Format::Gcf => "Graph Compact Format, in its generic profile",
        })
    });
    PossibleValuesParser::new(values).try_map(|name| Format::from_name(&name).context("no such format"))
}
