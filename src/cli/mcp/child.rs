//! A server that runs as a child process and speaks on its standard input and output.

use std::ffi::OsString;
use std::io::{self, BufReader, PipeReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use super::json::Json;
use super::line::{Line, MAX_MESSAGE_BYTES};
use super::relay::Relay;
use super::{Ending, Forward, STOP_WAIT, Server, log, wait_until};

const PIPE_BYTES: usize = 64 * 1024;

pub struct Child {
    /// Launchers such as npx and uvx run the real server as their own child, so signals go to a group.
    group: Pid,
    status: Arc<OnceLock<ExitStatus>>,
    reader: JoinHandle<()>,
}

impl Child {
    pub fn start(program: &OsString, arguments: &[OsString], relay: Arc<Relay>) -> Result<(Child, Forward)> {
        let (exited, running) = io::pipe()?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut process = command.spawn().with_context(|| format!("cannot start {}", program.display()))?;
        let (mut input, pipe) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let group = Pid::from_child(&process);

        let status = Arc::new(OnceLock::new());
        let waited = Arc::clone(&status);
        thread::spawn(move || {
            let _ = process.wait().map(|status| waited.set(status));
            drop(running);
        });
        let server_relay = Arc::clone(&relay);
        let reader = thread::spawn(move || {
            if let Err(error) = deliver_all(Output { pipe, exited }, &server_relay) {
                log(format_args!("cannot read from the server: {error}"));
            }
            server_relay.end(Ending::ServerGone);
        });
        let forward = move |line: Vec<u8>| {
            if input.write_all(&line).is_err() {
                relay.end(Ending::ServerGone);
            }
        };
        Ok((Child { group, status, reader }, Box::new(forward)))
    }
}

impl Server for Child {
    fn finish(&self, patience: Duration) -> Option<ExitStatus> {
        wait_until(patience, || self.status.get().is_some() && self.reader.is_finished());
        self.status.get().copied()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        for signal in [Signal::TERM, Signal::KILL] {
            if kill_process_group(self.group, signal).is_ok() {
                wait_until(STOP_WAIT, || test_kill_process_group(self.group).is_err());
            }
        }
    }
}

fn deliver_all(output: Output, relay: &Relay) -> io::Result<()> {
    let mut output = BufReader::with_capacity(PIPE_BYTES, output);
    while let Some(line) = Line::read(&mut output, MAX_MESSAGE_BYTES)? {
        let is_cut_off = matches!(&line, Line::Whole(line) if !line.ends_with(b"\n") && Json::parse(line).is_none());
        if !is_cut_off {
            relay.deliver(line)?;
        }
    }
    Ok(())
}

/// The server's output. It ends once the server has exited and all that it wrote is read, even if
/// a process that it started still holds the pipe.
struct Output {
    pipe: ChildStdout,
    exited: PipeReader,
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The pipe is looked at last, so that an exit never hides what was written just before it.
        let mut watched = [PollFd::new(&self.exited, PollFlags::IN), PollFd::new(&self.pipe, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
        if watched[1].revents().is_empty() { Ok(0) } else { self.pipe.read(buffer) }
    }
}
