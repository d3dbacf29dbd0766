//! The flags shared by every command that compacts.

use anyhow::{Context, Result};
use nterse::{Options, Profile, Templates};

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
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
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
