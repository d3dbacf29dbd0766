//! `nterse specs list|check`, and where users' specs are found.

use std::env;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use etcetera::BaseStrategy;
use nterse::{Family, Specs};

#[derive(clap::Args, Clone)]
pub struct SpecFlags {
    /// A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs
    #[arg(long = "specs", value_name = "DIR")]
    folders: Vec<PathBuf>,
}

impl SpecFlags {
    /// The built-in specs and the user's. A broken one costs only a warning.
    pub fn load(&self) -> Specs {
        let (specs, errors) = Specs::load(self.search_path());
        for error in errors {
            let _ = writeln!(io::stderr(), "nterse: warning: spec ignored: {error}");
        }
        specs
    }

    fn search_path(&self) -> Vec<PathBuf> {
        let listed = env::var_os("NTERSE_SPECS").unwrap_or_default();
        let listed = env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
        let configured = etcetera::choose_base_strategy().map(|base| base.config_dir().join("nterse/specs"));
        self.folders.iter().cloned().chain(listed).chain(configured.ok().filter(|folder| folder.exists())).collect()
    }
}

#[derive(clap::Args)]
pub struct SpecsCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show each family's platforms, commands, profiles and what they drop
    List {
        /// Only families with this text in their name, platforms or commands, and every drop in full
        text: Option<String>,
        /// One JSON object a line
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        specs: SpecFlags,
    },
    /// Name the file, line and cause of each mistake in your specs; exit 1 if there is one
    Check {
        /// Spec files or folders; by default, those that the filter would read
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        specs: SpecFlags,
    },
}

impl SpecsCommand {
    pub fn run(self) -> Result<ExitCode> {
        let mut out = BufWriter::new(io::stdout().lock());
        let code = match self.action {
            Action::List { text, json, specs } => list(&specs.load(), text.as_deref(), json, &mut out),
            Action::Check { paths, specs } if paths.is_empty() => check(&specs.search_path(), &mut out),
            Action::Check { paths, specs } => check(&[paths, specs.folders].concat(), &mut out),
        };
        out.flush()?;
        code
    }
}

fn list(specs: &Specs, text: Option<&str>, json: bool, out: &mut impl Write) -> Result<ExitCode> {
    let wanted = text.unwrap_or_default().to_lowercase();
    let mut families = specs.families();
    families.retain(|family| {
        let mut names = [&family.name].into_iter().chain(&family.platforms).chain(&family.commands);
        names.any(|name| name.to_lowercase().contains(&wanted))
    });
    if families.is_empty() {
        bail!("no family has `{wanted}` in its name, platforms or commands");
    }
    for family in &families {
        if json {
            writeln!(out, "{}", serde_json::to_string(family)?)?;
        } else {
            describe(family, text.is_some(), out)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(family: &Family, in_full: bool, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}{}", family.name, if family.built_in { "" } else { " (yours)" })?;
    let mut line = |label, value: &str| if value.is_empty() { Ok(()) } else { writeln!(out, "  {label}: {value}") };
    line("platforms", &family.platforms.join(", "))?;
    line("commands", &family.commands.join("; "))?;
    line("refines", &family.profiles.join(", "))?;
    if in_full {
        line("error counters", &family.error_counters.join(", "))?;
    }
    line("brief omits", family.brief_omits.as_deref().unwrap_or_default())?;
    family.brief_drops.iter().filter(|_| in_full).try_for_each(|pattern| writeln!(out, "    {pattern}"))
}

fn check(paths: &[PathBuf], out: &mut impl Write) -> Result<ExitCode> {
    let (specs, errors) = Specs::load(paths);
    errors.iter().try_for_each(|error| writeln!(out, "{error}"))?;
    let sound = specs.families().iter().filter(|family| !family.built_in).count();
    writeln!(out, "{sound} sound, {} broken", errors.len())?;
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
