//! Stands in for a wrapped command: signals go to it, and its way of ending becomes ours.

use std::cell::OnceCell;
use std::ffi::c_int;
use std::io::{self, PipeReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, ExitCode, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, setrlimit};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::low_level::emulate_default_handler;

const FORWARDED: [c_int; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];

/// How long held output has to be written once a signal has ended the run.
const LAST_WRITE: Duration = Duration::from_secs(5);

type Signals = SignalsInfo<WithOrigin>;

pub struct Wrapped {
    status: Receiver<io::Result<ExitStatus>>,
    ended: OnceCell<Result<ExitStatus, String>>,
}

impl Wrapped {
    /// Takes over a child whose stdout is piped. Handlers are set only now that it has started, so
    /// that it inherits the signals that we were told to ignore, as under `nohup`.
    pub fn supervise(mut child: Child) -> io::Result<(Wrapped, Output)> {
        let mut signals = Signals::new(FORWARDED.iter().chain(&[SIGCHLD]))?;
        let (cut_off, keep_open) = io::pipe()?;
        let output = Output { pipe: child.stdout.take().expect("stdout is piped"), cut_off };
        let (sender, status) = mpsc::channel();
        thread::spawn(move || {
            let mut forwarded = Vec::new();
            let ended = forward_until_exit(&mut child, &mut signals, &mut forwarded);
            let fatal = ended.as_ref().ok().and_then(ExitStatus::signal).filter(|signal| forwarded.contains(signal));
            let _ = sender.send(ended);
            // The child's own children may hold the pipe open, and must not make us deaf to signals.
            let later = || signals.forever().map(|origin| origin.signal).find(|&signal| signal != SIGCHLD);
            if let Some(signal) = fatal.or_else(later) {
                drop(keep_open);
                thread::sleep(LAST_WRITE);
                die_by(signal);
            }
        });
        Ok((Wrapped { status, ended: OnceCell::new() }, output))
    }

    pub fn wait(&self) -> io::Result<ExitStatus> {
        let receive = || self.status.recv().map_err(io::Error::other).flatten().map_err(|error| error.to_string());
        self.ended.get_or_init(receive).clone().map_err(io::Error::other)
    }
}

/// Only this thread reaps the child, so a signal can never reach a reused process id.
fn forward_until_exit(child: &mut Child, signals: &mut Signals, seen: &mut Vec<c_int>) -> io::Result<ExitStatus> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for origin in signals.wait().filter(|origin| origin.signal != SIGCHLD) {
            if !seen.contains(&origin.signal) {
                seen.push(origin.signal);
            }
            // The terminal sends these to the whole process group, and many programs give up on a second.
            let from_keyboard = matches!(origin.signal, SIGINT | SIGQUIT) && origin.process.is_none();
            if let Some(signal) = Signal::from_named_raw(origin.signal).filter(|_| !from_keyboard) {
                // A child that changed its user, such as sudo, may refuse it.
                let _ = kill_process(Pid::from_child(child), signal);
            }
        }
    }
}

/// The child's stdout. It also ends when it is empty and `cut_off` has been closed.
pub struct Output {
    pipe: ChildStdout,
    cut_off: PipeReader,
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut ready = [PollFd::new(&self.pipe, PollFlags::IN), PollFd::new(&self.cut_off, PollFlags::IN)];
        retry_on_intr(|| poll(&mut ready, None))?;
        if ready[0].revents().is_empty() { Ok(0) } else { self.pipe.read(buffer) }
    }
}

/// Whether the command has no failure of its own to report.
pub fn succeeded_or_lost_its_reader(status: ExitStatus) -> bool {
    status.success() || status.signal() == Some(SIGPIPE)
}

/// Gives the child's exit code, or dies by its signal: a shell leaves a loop on Ctrl-C only then.
pub fn end_like(status: ExitStatus) -> ExitCode {
    let code = status.signal().map_or(status.code().unwrap_or(1), |signal| {
        die_by(signal);
        128 + signal
    });
    ExitCode::from(code as u8)
}

fn die_by(signal: c_int) {
    // Our core file would overwrite the child's.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    let _ = emulate_default_handler(signal);
}
