//! `--match`, `--where`, `--fields` and `--count-by`. The captures are model-written.

mod agreement;
mod answers;
#[cfg(feature = "mcp")]
mod fetch;
mod fields;
mod matching;

use std::process::Output;

use serde_json::Value;

fn run(args: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_nterse"));
    command.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR")).env_remove("NTERSE_SPECS");
    command.args(args).write_stdin(input.as_ref()).output().unwrap()
}

/// The output of a command that must succeed.
fn text(args: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(args, input);
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The answer in the device's words, however it was folded.
fn plain(args: &[&str], input: impl AsRef<[u8]>) -> String {
    text(&["expand"], text(args, input))
}

/// The message of a command that must fail, and write no part of an answer.
fn trouble(args: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(args, input);
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b""[..]), "{args:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// The rows and records that `--format json` gives, out of their blocks.
fn records(args: &[&str], input: impl AsRef<[u8]>) -> Vec<Value> {
    let items: Vec<Value> = serde_json::from_str(&text(&[args, &["--format", "json"]].concat(), input)).unwrap();
    let is_text = |item: &Value| item.as_object().is_some_and(|item| item.len() == 1 && item.contains_key("text"));
    if !items.iter().any(is_text) {
        return items;
    }
    let lists = items.iter().filter_map(|block| block.get("table").or(block.get("records"))?.as_array());
    lists.flatten().cloned().collect()
}

/// Each row of a `--fields` or `--count-by` answer, with `|` between its cells.
fn rows(args: &[&str], input: impl AsRef<[u8]>) -> Vec<String> {
    let cells = |row: &Value| row.as_object().unwrap().values().map(|cell| cell.as_str().unwrap().to_owned()).collect();
    records(args, input).iter().map(cells).map(|cells: Vec<String>| cells.join("|")).collect()
}

fn interface(port: usize, state: &str, description: &str, crc: u64) -> String {
    let description = if description.is_empty() { String::new() } else { format!("  Description: {description}\n") };
    format!(
        "GigabitEthernet1/0/{port} is {state}, line protocol is {state}\n  Hardware is Gigabit Ethernet\n\
         {description}  MTU 1500 bytes, BW 1000000 Kbit/sec, DLY 10 usec\n  Encapsulation ARPA, loopback not set\n     \
         {crc} input errors, {crc} CRC, 0 frame\n     0 output errors, 0 collisions\n"
    )
}

fn interfaces() -> String {
    let ports = [("up", "uplink to core-1", 0), ("up", "desk-2", 44), ("down", "", 0), ("up", "", 1204)];
    ports.iter().enumerate().map(|(at, (state, text, crc))| interface(at + 1, state, text, *crc)).collect()
}

const STATUS: &str = "\
Port      Name        Status       Vlan   Duplex  Speed
Gi1/0/1   uplink      connected    trunk  full    10G
Gi1/0/2   desk-2      connected    10     a-full  a-1000
Gi1/0/3               notconnect   10     auto    auto
Gi1/0/4   printer     connected    20     a-half  a-100
";
