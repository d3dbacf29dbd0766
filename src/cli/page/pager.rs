//! Chooses and starts the user's pager.

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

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

/// Lets `write` feed the pager if one is `wanted` and can be started, and standard output otherwise.
pub fn with_output(wanted: bool, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let Some(setting) = wanted.then(choose).flatten() else { return write(&mut io::stdout()) };
    let mut pager = match start(&setting) {
        Ok(pager) => pager,
        Err(error) => {
            eprintln!("nterse: cannot start the pager {setting}: {error}");
            return write(&mut io::stdout());
        }
    };
    // Ctrl-C is the pager's. If we ended first, the shell would fight it for the terminal.
    signal_hook::flag::register(SIGINT, Arc::default())?;
    let written = write(pager.stdin.as_mut().expect("stdin is piped"));
    let code = pager.wait()?.code();
    let shell_failed = [CANNOT_EXECUTE, NOT_FOUND].map(|code| Some(code.into())).contains(&code);
    ensure!(!shell_failed, "cannot start the pager {setting}");
    written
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
