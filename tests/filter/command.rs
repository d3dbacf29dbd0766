//! Odd input and closed pipes, through the binary.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::thread;

fn filtered(input: &[u8]) -> Vec<u8> {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_nterse"));
    command.write_stdin(input).assert().success().stderr("").get_output().stdout.clone()
}

#[test]
fn what_cannot_shrink_comes_through_byte_for_byte() {
    let mut random = fastrand::Rng::with_seed(1);
    let binary: Vec<u8> = (0..400_000).map(|_| random.u8(..)).collect();
    let long_line = b"word  ".repeat(500_000);
    for input in [&b""[..], b"\n", b"no final newline", b"up\r\n", b"caf\xe9 \xff\xfe\n", &binary, &long_line] {
        assert!(filtered(input) == input, "{} bytes changed", input.len());
    }
}

#[test]
fn bytes_that_are_not_utf8_survive_compaction() {
    let rows =
        (1..9).flat_map(|port| [format!("Gi0/{port}      {}        caf", port * 7).into_bytes(), b"\xe9\n".into()]);
    let input: Vec<u8> = b"Port       Vlan     Name\n".iter().copied().chain(rows.flatten()).collect();
    let output = filtered(&input);
    assert!(output.len() < input.len() && output.windows(4).any(|word| word == b"caf\xe9"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nterse"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let writer = thread::spawn(move || (0u64..).find(|n| writeln!(input, "Gi0/{}      {n}      up", n * n).is_err()));
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
    assert!(writer.join().unwrap().is_some());
}
