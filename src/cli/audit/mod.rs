//! `nterse audit PATH...`

mod captures;
mod tally;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use nterse::{Dropped, Options, PassedThrough, count_tokens};

use self::captures::Capture;
use self::tally::{Problem, Summary, Tally};
use super::account;
use super::options::CompactFlags;

const DEFAULT_SHOW: usize = 20;
const CAPTURES_PER_TICK: usize = 64;

#[derive(clap::Args)]
pub struct Audit {
    #[command(flatten)]
    flags: CompactFlags,
    /// List the N costliest families [default: 20, or all with --json]
    #[arg(long, value_name = "N")]
    show: Option<usize>,
    /// Write the report as JSON
    #[arg(long)]
    json: bool,
    /// Don't pass on each capture's command and platform as hints
    #[arg(long)]
    no_hint: bool,
    /// JSON Lines of {command, platform, raw} (- for standard input), captures, or folders of either
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Audit {
    /// Fails, as `diff` does, if any capture grew or did not come back.
    pub fn run(self) -> Result<ExitCode> {
        let (options, mut summary) = (self.flags.options()?, Summary::default());
        let on_terminal = io::stderr().is_terminal();
        let progress = |text: &str| _ = on_terminal.then(|| write!(io::stderr(), "\r\x1b[K{text}"));
        let read = self.paths.iter().try_for_each(|path| {
            captures::each(path, &mut |capture| {
                if summary.total.captures % CAPTURES_PER_TICK == 0 {
                    progress(&format!("{} captures", summary.total.captures));
                }
                self.judge(capture, &options, &mut summary)
            })
        });
        progress("");
        read?;
        ensure!(
            summary.total.captures > 0,
            "no captures found: folders are searched for .raw, .txt, .log and .jsonl files"
        );
        let out = &mut io::stdout().lock();
        if self.json {
            summary.write_json(self.show.unwrap_or(usize::MAX), out)?;
        } else {
            summary.write_text(self.show.unwrap_or(DEFAULT_SHOW), out)?;
        }
        Ok(if summary.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn judge(&self, capture: Capture, flags: &Options, summary: &mut Summary) -> Result<()> {
        let Capture { name, command, platform, raw } = capture;
        let mut options = flags.clone();
        if !self.no_hint {
            options.command = options.command.or(command.clone());
            options.platform = options.platform.or(platform.clone());
        }
        let nterse::Compacted { text, report } = nterse::compact(&raw, &options).with_context(|| name.clone())?;
        let (before, after) = (count_tokens(&raw), count_tokens(&text));
        let problem = if report.passed_through.contains(&PassedThrough::Fault) {
            Some(account::passed_words(PassedThrough::Fault).to_owned())
        } else if text.len() > raw.len() || after > before {
            Some(format!("it grew from {} bytes and {before} tokens to {} and {after}", raw.len(), text.len()))
        } else if !report.dropped.iter().any(|dropped| matches!(dropped, Dropped::Omitted(_))) {
            summary.verified += 1;
            nterse::verify(&raw, &options).err().map(|error| format!("it did not come back: {error}"))
        } else {
            None
        };
        summary.problems.extend(problem.map(|problem| Problem { capture: name, problem }));

        let family = match (platform, command) {
            (Some(platform), Some(command)) => format!("{platform}: {command}"),
            (_, command) => command.or(report.families.first().cloned()).unwrap_or_else(|| "unknown".into()),
        };
        // A marker's words hold counts, so they would each be a kind of their own.
        let kind = |dropped| {
            if matches!(dropped, &Dropped::Omitted(_)) { "data, on request" } else { account::dropped_words(dropped) }
        };
        let tally = Tally {
            captures: 1,
            tokens_in: before as u64,
            tokens_out: after as u64,
            bytes_in: report.bytes_in,
            bytes_out: report.bytes_out,
            dropped: report.dropped.iter().map(|dropped| (kind(dropped).into(), 1)).collect(),
            passed_through: report.passed_through.iter().map(|&why| (account::passed_words(why).into(), 1)).collect(),
            specs: report.families.into_iter().collect(),
        };
        summary.add(family, tally);
        Ok(())
    }
}
