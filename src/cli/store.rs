//! `nterse store get|list|rm|prune`

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use nterse::Options;
use nterse::store::{Excerpt, Snapshot, Store};

use super::query::QueryFlags;
use super::redact::RedactFlags;
use super::save::StoreFlag;
use super::specs::SpecFlags;

#[derive(clap::Args)]
#[command(mut_arg("store", |flag| flag.global(true)))]
pub struct StoreCommand {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    store: StoreFlag,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print an original byte for byte, or a part of it
    Get(Box<Get>),
    /// List snapshots, oldest first
    #[command(alias = "ls")]
    List {
        /// List only this label's snapshots
        label: Option<String>,
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Delete snapshots
    Rm {
        /// An id, or a label to delete all of its snapshots
        #[arg(required = true, value_name = "ID|LABEL")]
        names: Vec<String>,
    },
    /// Delete old snapshots
    Prune {
        /// The least age to delete, such as 90m, 12h or 30d
        #[arg(long, value_name = "AGE", value_parser = humantime::parse_duration)]
        older_than: Duration,
        /// Delete only this label's snapshots
        label: Option<String>,
    },
}

#[derive(clap::Args)]
struct Get {
    /// An id, or a label for its last snapshot
    #[arg(value_name = "ID|LABEL")]
    name: String,
    /// Print only these lines, counted from 1: 7, 7-20, 7- or -20
    #[arg(short = 'n', long, value_name = "RANGE", allow_hyphen_values = true, conflicts_with = "QueryFlags")]
    lines: Option<String>,
    #[command(flatten)]
    query: QueryFlags,
    #[command(flatten)]
    redact: RedactFlags,
    #[command(flatten)]
    specs: SpecFlags,
}

impl StoreCommand {
    pub fn run(self) -> Result<ExitCode> {
        let store = self.store.open()?;
        let mut out = BufWriter::new(io::stdout().lock());
        let mut code = ExitCode::SUCCESS;
        match self.action {
            Action::Get(get) => code = get.run(&store, &mut out)?,
            Action::List { label, json } => list(&store.list(label.as_deref())?, json, &mut out)?,
            Action::Rm { names } => store.remove_named(&names)?,
            Action::Prune { older_than, label } => {
                writeln!(out, "{} removed", store.prune(label.as_deref(), older_than)?)?;
            }
        }
        out.flush()?;
        Ok(code)
    }
}

impl Get {
    fn run(self, store: &Store, out: &mut dyn Write) -> Result<ExitCode> {
        let (query, redact) = (self.query.query()?, self.redact.choice());
        let options = Options { query, redact, specs: self.specs.load(), ..Options::default() };
        let excerpt = match self.lines.as_deref().or(options.redacts().then_some("1-")) {
            _ if !options.query.is_empty() => Some(Excerpt::filtered(&options)?),
            Some(range) => Some(Excerpt::lines(range).context("--lines")?.redacted_by(&options)),
            None => None,
        };
        let snapshot = store.find(&self.name)?;
        let Some(excerpt) = excerpt else {
            io::copy(&mut store.read(&snapshot)?, out)?;
            return Ok(ExitCode::SUCCESS);
        };
        if store.excerpt(&snapshot, &excerpt, out)? || self.lines.is_none() && options.query.is_empty() {
            return Ok(ExitCode::SUCCESS);
        }
        writeln!(io::stderr(), "nterse: nothing in {} matches", snapshot.id())?;
        Ok(ExitCode::FAILURE)
    }
}

/// An unreadable snapshot is reported after the others are listed.
fn list(snapshots: &[Snapshot], json: bool, out: &mut dyn Write) -> Result<()> {
    let readable = || snapshots.iter().filter(|snapshot| snapshot.check().is_ok());
    let width = readable().filter_map(Snapshot::label).map(|label| label.chars().count()).fold(5, usize::max);
    if !json {
        writeln!(out, "{:10}  {:20}  {:>10}  {:width$}  COMMAND", "ID", "TIME", "BYTES", "LABEL")?;
    }
    for snapshot in readable() {
        let (id, bytes, label, command) = (snapshot.id(), snapshot.bytes(), snapshot.label(), snapshot.command());
        let time = humantime::format_rfc3339_seconds(snapshot.time()).to_string();
        if json {
            let platform = snapshot.platform();
            let object = serde_json::json!({
                "id": id, "time": time, "bytes": bytes, "label": label, "command": command, "platform": platform
            });
            writeln!(out, "{object}")?;
        } else {
            let command = command.unwrap_or("-").replace(char::is_control, " ");
            writeln!(out, "{id}  {time}  {bytes:>10}  {:width$}  {command}", label.unwrap_or("-"))?;
        }
    }
    out.flush()?;
    Ok(snapshots.iter().try_for_each(Snapshot::check)?)
}
