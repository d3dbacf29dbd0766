//! The life and death of a stdio server.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::proxy::*;

fn script(script: &str) -> Proxy {
    Proxy::start(&["--", "sh", "-c", script])
}

/// A zombie that waits for a container's init counts as gone.
fn is_running(pid: &str) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"));
    let exists = Command::new("sh").args(["-c", r#"kill -0 "$0""#, pid]).output().unwrap().status.success();
    exists && !stat.is_ok_and(|stat| stat.contains(") Z"))
}

#[test]
fn the_server_gets_its_arguments_environment_and_standard_error() {
    let arguments = ["--", "sh", "-c", r#"echo "$SITE $0"; echo hello >&2"#, "$(a b); --quiet"];
    let ended = Proxy::start_with(&arguments, &[("SITE", "lab")]).wait();
    assert_eq!((&*ended.unread[0], &*ended.stderr, ended.status.code()), ("lab $(a b); --quiet", "hello\n", Some(0)));
}

#[test]
fn pending_calls_learn_how_the_server_ended() {
    for (end, cause, status) in [
        ("exit 3", "exit status: 3", Some(3)),
        (r#"printf '{"id":1,"res'; exit 0"#, "exit status: 0", Some(2)),
        ("kill -KILL $$", "SIGKILL", None),
        ("exec sleep 600 >&-", "closed the connection", Some(2)),
    ] {
        let mut proxy = script(&format!("read a; read b; read c; read d; {end}"));
        let cancellation = notification("notifications/cancelled", json!({"requestId": 2}));
        [call(1), call(2), call(3), cancellation].iter().for_each(|message| proxy.send(message));
        assert!(proxy.error(1).contains(cause) && proxy.error(3).contains(cause), "{end}");
        let ended = proxy.wait();
        assert!(ended.stderr.contains(cause) && ended.unread.is_empty(), "{}", ended.stderr);
        assert_eq!(ended.status.code(), status);
    }
}

#[test]
fn a_death_is_noticed_while_a_grandchild_holds_the_pipe() {
    let mut proxy = script("sleep 600 & echo $!; read call; exit 1");
    let grandchild = proxy.line();
    proxy.send(call(1));
    assert!(proxy.error(1).contains("exit status: 1"));
    proxy.wait();
    assert!(!is_running(&grandchild));
}

const STUBBORN: &str = "trap '' TERM; sleep 600 & echo $$; echo $!; wait";

#[test]
fn a_stubborn_server_is_stopped_when_the_client_leaves() {
    let proxy = script(STUBBORN);
    let processes = [proxy.line(), proxy.line()];
    assert!(processes.iter().all(|pid| is_running(pid)));
    assert_eq!(proxy.close().status.code(), Some(0));
    assert!(!processes.iter().any(|pid| is_running(pid)));
}

#[test]
fn a_stubborn_server_is_stopped_when_the_proxy_is_signalled() {
    let proxy = script(STUBBORN);
    let processes = [proxy.line(), proxy.line()];
    kill_process(Pid::from_child(&proxy.process), Signal::TERM).unwrap();
    assert_eq!(proxy.wait().status.signal(), Some(Signal::TERM.as_raw()));
    assert!(!processes.iter().any(|pid| is_running(pid)));
}

#[test]
fn answers_still_arrive_after_the_input_ends() {
    let answer = response(1, json!({})).to_string();
    let mut proxy = script(&format!("cat >/dev/null; echo '{answer}'"));
    proxy.send(call(1));
    let ended = proxy.close();
    assert_eq!((ended.unread, ended.status.code()), (vec![answer], Some(0)));
}

#[test]
fn mistakes_on_the_command_line_name_their_cause() {
    for (arguments, cause) in [
        (&[][..], "give one URL"),
        (&["--", "/no/such/server"], "/no/such/server"),
        (&["server.py"], "put -- before it"),
        (&["http://127.0.0.1/", "--", "cat"], "give one URL"),
        (&["-H", "A: b", "--", "cat"], "cannot be used with"),
    ] {
        let ended = Proxy::start(arguments).close();
        assert!(ended.stderr.contains(cause) && ended.status.code() == Some(2), "{}", ended.stderr);
    }
}
