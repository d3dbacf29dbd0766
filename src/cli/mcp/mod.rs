//! `nterse mcp URL | -- COMMAND...`: a proxy that compacts an MCP server's tool results, and redacts its secrets.
//!
//! The client speaks JSON-RPC on our standard input and output. [`relay`] keeps track of its
//! calls, [`tools`] edits their results, and the server is reached through [`child`] or [`http`].
//! Messages stay raw text throughout, so whatever the proxy does not know gets through unchanged.

mod child;
mod choice;
mod fetch;
mod http;
mod json;
mod line;
mod message;
mod mirror;
mod relay;
mod secrets;
mod shrink;
mod tools;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use self::line::{Line, MAX_MESSAGE_BYTES};
use self::relay::Relay;
use self::tools::Tools;
use super::options::CompactFlags;
use super::run::end_like;
use super::save::SaveFlags;

/// How long pending calls may still take once the client has closed our input.
const DRAIN_WAIT: Duration = Duration::from_secs(5);

/// How long the server gets for each step of stopping. Clients allow us two seconds for theirs.
const STOP_WAIT: Duration = Duration::from_secs(1);

/// How long requests are still answered with the cause once the server is gone. A server that
/// fails as it starts is often gone before the client's first request arrives.
const LAST_WORDS_WAIT: Duration = Duration::from_millis(250);

const SAVE_HELP: &str =
    "Keep the original of each compacted result, and add a tool that fetches it; a label needs the =";

const EXAMPLES: &str = "\
Examples:
  nterse mcp -- python3 server.py
  nterse mcp --header-env 'Authorization: Bearer MCP_TOKEN' https://mcp.example.net/mcp
  nterse mcp --save --max-tokens 2000 -- python3 server.py";

#[derive(clap::Args)]
#[command(mut_arg("save", |flag| flag.help(SAVE_HELP)))]
#[command(override_usage = "nterse mcp [OPTIONS] URL\n       nterse mcp [OPTIONS] -- COMMAND...", after_help = EXAMPLES)]
pub struct Mcp {
    #[command(flatten)]
    compact: CompactFlags,
    #[command(flatten)]
    save: SaveFlags,
    #[command(flatten)]
    choices: choice::ToolFlags,
    /// Leave structuredContent and outputSchema as they are, even where they repeat the text
    #[arg(long)]
    keep_structured: bool,
    /// Don't write a line to standard error for each compacted call
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    headers: http::HeaderFlags,
    /// The address of a Streamable HTTP server
    // A list, so that the stray words of an unquoted header reach our message and not clap's, which repeats them.
    #[arg(value_name = "URL")]
    url: Vec<String>,
    /// The command that starts a stdio server
    #[arg(last = true, conflicts_with_all = ["header", "header_env"])]
    command: Vec<OsString>,
}

/// Why the proxy stops.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    /// The client has no more to say, but may still be reading.
    InputEnded,
    ClientGone,
    ServerGone,
    Signal(i32),
}

/// Sends a client's line to the server. Dropping it ends the server's input.
type Forward = Box<dyn FnMut(Vec<u8>) + Send>;

/// A running server. Dropping it ends its processes or its session.
trait Server {
    /// Waits for its last messages. Returns its status if it is a process and has exited.
    fn finish(&self, patience: Duration) -> Option<ExitStatus>;
}

impl Mcp {
    pub fn run(self) -> Result<ExitCode> {
        let (sender, endings) = mpsc::channel();
        let save = self.save.wanted().then(|| self.save.clone());
        // A mistake in the store's address should stop us now, not spoil every call.
        save.as_ref().map(|save| save.store.open()).transpose()?;
        let mut options = self.compact.options()?;
        options.redact.get_or_insert(true);
        let tools = Tools {
            options,
            save,
            choices: self.choices.clone(),
            keep_structured: self.keep_structured,
            quiet: self.quiet,
        };
        let relay = Arc::new(Relay::new(tools, sender.clone()));

        let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM])?;
        thread::spawn(move || signals.forever().try_for_each(|signal| sender.send(Ending::Signal(signal))));

        let (server, forward) = self.start_server(Arc::clone(&relay))?;
        let client_relay = Arc::clone(&relay);
        thread::spawn(move || {
            if let Err(error) = forward_all(&client_relay, forward) {
                log(format_args!("cannot read from the client: {error}"));
            }
        });
        wind_down(server, &relay, &endings).map(end_like)
    }

    fn start_server(&self, relay: Arc<Relay>) -> Result<(Box<dyn Server>, Forward)> {
        match (&self.url[..], &self.command[..]) {
            ([url], []) => {
                let (remote, forward) = http::Remote::start(url, &self.headers, relay)?;
                Ok((Box::new(remote), forward))
            }
            ([], [program, arguments @ ..]) => {
                let (child, forward) = child::Child::start(program, arguments, relay)?;
                Ok((Box::new(child), forward))
            }
            _ => bail!("give one URL, or -- and the command that starts the server; put each header in quotes"),
        }
    }
}

fn forward_all(relay: &Relay, mut forward: Forward) -> Result<()> {
    let mut client = io::stdin().lock();
    let outcome = loop {
        match Line::read(&mut client, MAX_MESSAGE_BYTES) {
            Ok(Some(Line::Whole(line))) if relay.admit(&line) => forward(line),
            Ok(Some(Line::Whole(_))) => {}
            Ok(Some(Line::Long(_))) => break Err(anyhow::anyhow!("a message is over {MAX_MESSAGE_BYTES} bytes")),
            Ok(None) => break Ok(()),
            Err(error) => break Err(error.into()),
        }
    };
    // Said before `forward` is dropped, so that the server's exit is known to be one that we asked for.
    relay.end(Ending::InputEnded);
    outcome
}

/// Waits for a reason to stop, settles the calls that are still pending, and chooses the exit status.
fn wind_down(server: Box<dyn Server>, relay: &Relay, endings: &Receiver<Ending>) -> Result<ExitStatus> {
    let mut ending = endings.recv()?;
    let was_asked = ending != Ending::ServerGone;
    if ending == Ending::InputEnded {
        wait_until(DRAIN_WAIT, || endings.try_recv().map(|next| ending = next).is_ok() || relay.is_idle());
    }
    match ending {
        Ending::Signal(signal) => return Ok(ExitStatus::from_raw(signal)),
        Ending::ClientGone => return Ok(ExitStatus::default()),
        Ending::InputEnded | Ending::ServerGone => {}
    }

    let status = server.finish(STOP_WAIT);
    let cause = match status {
        Some(status) => format!("the server exited ({status})"),
        None if ending == Ending::ServerGone => "the server closed the connection".to_owned(),
        None => "the client's input ended before the server answered".to_owned(),
    };
    let mut calls_failed = !relay.is_idle();
    relay.fail_pending(&cause);
    if !was_asked {
        let _ = endings.recv_timeout(LAST_WORDS_WAIT);
        calls_failed |= relay.fail_pending(&cause);
    }
    match status {
        Some(status) if !status.success() => {
            log(cause);
            Ok(status)
        }
        _ if calls_failed || (status.is_none() && !was_asked) => bail!(cause),
        _ => Ok(ExitStatus::default()),
    }
}

fn wait_until(patience: Duration, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < patience {
        thread::sleep(Duration::from_millis(2));
    }
}

/// Writes a line in one piece, since the server shares our standard error.
fn log(line: impl Display) {
    let _ = io::stderr().write_all(format!("nterse: {line}\n").as_bytes());
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
