//! Chooses and starts the user's pager.

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use anyhow::{Result, ensure};
use signal_hook::consts::SIGINT;

use crate::cli::run::{CANNOT_EXECUTE, NOT_FOUND};

/// Set for the pager, so that one which turns out to start `nterse page` again can be told.
const PAGING: &str = "NTERSE_PAGING";

const DEFAULT: &str = "less";

/// A setting with one of these needs a shell, as in git.
const SHELL_SYNTAX: &str = "|&;<>()$`\\\"'*?[#~=";

/// Whether this process is, through some script, the pager of another `nterse page`.
pub fn is_nested() -> bool {
    env::var_os(PAGING).is_some()
}

/// Writes to the pager, or to standard output if there is none.
///
/// The pager starts at the first write. Until then ssh may need the terminal to ask for a password,
/// and vtysh runs its pager even for commands that print nothing.
pub struct Pager {
    /// The command line of a pager that has yet to start.
    pending: Option<String>,
    out: Box<dyn Write>,
    running: Option<JoinHandle<Result<()>>>,
}

impl Pager {
    pub fn new(wanted: bool) -> Pager {
        Pager { pending: wanted.then(choose).flatten(), out: Box::new(io::stdout()), running: None }
    }

    /// Ends the pager's input, and waits for the user to leave it.
    pub fn close(self) -> Result<()> {
        drop(self.out);
        self.running.map_or(Ok(()), |waiter| waiter.join().expect("waiting does not panic"))
    }

    fn attach(&mut self, mut child: Child, setting: String) -> io::Result<()> {
        self.out = Box::new(child.stdin.take().expect("stdin is piped"));
        // While the pager runs, Ctrl-C is its own. If we ended first, the shell would fight it for the terminal.
        let ended = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register_conditional_default(SIGINT, ended.clone())?;
        self.running = Some(thread::spawn(move || {
            let code = child.wait()?.code();
            ended.store(true, Ordering::SeqCst);
            let shell_failed = [CANNOT_EXECUTE, NOT_FOUND].map(|code| Some(code.into())).contains(&code);
            ensure!(!shell_failed, "cannot start the pager {setting}");
            Ok(())
        }));
        Ok(())
    }
}

impl Write for Pager {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(setting) = self.pending.take() {
            match start(&setting) {
                Ok(child) => self.attach(child, setting)?,
                Err(error) => eprintln!("nterse: cannot start the pager {setting}: {error}"),
            }
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The pager's command line, or `None` if the user set it to nothing.
fn choose() -> Option<String> {
    let mut settings = ["NTERSE_PAGER", "PAGER"].into_iter().filter_map(|name| env::var(name).ok());
    let setting = settings.find(|setting| !is_nested() && !names_nterse(setting));
    Some(setting.unwrap_or_else(|| DEFAULT.to_owned())).filter(|setting| !setting.trim().is_empty())
}

fn names_nterse(setting: &str) -> bool {
    setting.split_whitespace().any(|word| Path::new(word).ends_with("nterse"))
}

/// Starts the pager with its stdin piped.
fn start(setting: &str) -> io::Result<Child> {
    let words: Vec<_> = if setting.contains(|c| SHELL_SYNTAX.contains(c)) {
        vec!["sh", "-c", setting]
    } else {
        setting.split_whitespace().collect()
    };
    // R shows colours; F and X leave short output on the screen, unless the user chose otherwise.
    let less = env::var("LESS").map_or_else(|_| "FRX".to_owned(), |own| format!("-R {own}"));
    Command::new(words[0])
        .args(&words[1..])
        .env(PAGING, "1")
        .env("LESS", less)
        .env_remove("LESSOPEN")
        .stdin(Stdio::piped())
        .spawn()
}
