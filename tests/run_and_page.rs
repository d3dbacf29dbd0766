//! `nterse run`, and `nterse page` off a terminal. tests/integration covers terminals and real programs.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Stdio};

use assert_cmd::Command;
use rustix::process::{Pid, Signal, kill_process};

const NTERSE: &str = env!("CARGO_BIN_EXE_nterse");
const TABLE: &str = "\
Port      Name               Status       Vlan       Duplex  Speed Type
Gi1/0/1   desk 1             connected    10         a-full a-1000 10/100/1000BaseTX
Gi1/0/2                      err-disabled 20           auto   auto 10/100/1000BaseTX
";

fn nterse(arguments: &[&str]) -> Command {
    let mut command = Command::new(NTERSE);
    command.args(arguments);
    command
}

fn filtered(input: &str) -> Vec<u8> {
    nterse(&[]).write_stdin(input).output().unwrap().stdout
}

/// Starts `nterse run` on a script, and returns once the script has written a line to stderr.
/// The script's stdin stays open until the child is dropped.
fn start(script: &str) -> (Child, ChildStdout) {
    let mut command = std::process::Command::new(NTERSE);
    command.args(["run", "--", "sh", "-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let stdout = child.stdout.take().unwrap();
    (child, stdout)
}

/// More than a pipe holds: once it is written, nterse has begun to read and its handlers are set.
const FILL_PIPE: &str = "head -c 100000 /dev/zero | tr '\\0' x; echo";

fn signal_and_read(child: &Child, signal: Signal, mut stdout: ChildStdout) -> String {
    kill_process(Pid::from_child(child), signal).unwrap();
    let mut output = String::new();
    stdout.read_to_string(&mut output).unwrap();
    output
}

#[test]
fn run_compacts_stdout_and_keeps_stdin_stderr_and_status() {
    let mut command = nterse(&["run", "--", "sh", "-c", "cat; echo 'a    warning' >&2; exit 3"]);
    command.write_stdin(TABLE).assert().code(3).stdout(filtered(TABLE)).stderr("a    warning\n");
}

#[test]
fn run_gives_arguments_to_no_shell() {
    nterse(&["run", "printf", "%s", "$HOME;*`id`", "--help"]).assert().success().stdout("$HOME;*`id`--help");
}

#[test]
fn run_reports_a_command_that_cannot_start_as_a_shell_would() {
    let missing = nterse(&["run", "--", "no-such-program"]).assert().code(127);
    assert!(missing.get_output().stderr.starts_with(b"nterse: no-such-program: "));
    nterse(&["run", "--", "/"]).assert().code(126);
}

#[test]
fn run_checks_its_options_before_the_command_starts() {
    let refused =
        nterse(&["run", "--follow", "--format", "csv", "--", "sh", "-c", "echo started >&2"]).assert().code(2);
    assert!(!String::from_utf8_lossy(&refused.get_output().stderr).contains("started"));
}

#[test]
fn run_writes_what_it_holds_and_dies_by_the_commands_signal() {
    let output = nterse(&["run", "--", "sh", "-c", "cat; kill -KILL $$"]).write_stdin(TABLE).output().unwrap();
    assert_eq!((output.stdout, output.status.signal()), (filtered(TABLE), Some(Signal::KILL.as_raw())));
}

#[test]
fn run_forwards_signals() {
    let script = format!("trap 'echo caught; exit 9' TERM; {FILL_PIPE}; echo >&2; while :; do sleep 0.05; done");
    let (mut child, stdout) = start(&script);
    assert!(signal_and_read(&child, Signal::TERM, stdout).ends_with("caught\n"));
    assert_eq!(child.wait().unwrap().code(), Some(9));
}

#[test]
fn run_ends_on_a_signal_though_a_grandchild_holds_the_pipe() {
    let (mut child, stdout) = start(&format!("{FILL_PIPE}; echo held; (echo >&2; cat); echo unreached"));
    assert!(signal_and_read(&child, Signal::TERM, stdout).ends_with("held\n"));
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn run_leaves_ignored_signals_ignored() {
    let mut command = Command::new("sh");
    command.args(["-c", "trap '' HUP; exec \"$0\" run -- sh -c 'kill -HUP $$; echo alive'", NTERSE]);
    command.assert().success().stdout("alive\n");
}

#[test]
fn run_ends_quietly_with_its_command_when_the_reader_leaves() {
    let (child, stdout) = start("echo >&2; exec yes");
    drop(stdout);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn page_is_the_filter_when_not_on_a_terminal() {
    nterse(&["page"]).env("PAGER", "false").write_stdin(TABLE).assert().success().stdout(filtered(TABLE));
}

#[test]
fn lessopen_declines_stdin_which_less_could_not_read_again() {
    nterse(&["page", "--lessopen", "-"]).write_stdin(TABLE).assert().code(1).stdout("");
}
