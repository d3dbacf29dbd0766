//! `--redact`. `marked.txt` has lines from many vendors, with each invented secret between « and ».

mod closed;
mod defaults;
mod rules;

use nterse::{Options, redact};

const MARKED: &str = include_str!("marked.txt");

fn unmarked(marked: &str) -> String {
    marked.replace(['«', '»'], "")
}

fn redacting() -> Options {
    Options { redact: Some(true), ..Options::default() }
}

fn redacted(text: &str) -> String {
    redact::text(text, &Options::default())
}

/// `text` with `@` for each stretch from `open` to `close`.
fn masked(text: &str, open: &str, close: &str) -> String {
    let mut parts = text.split(open);
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |masked, part| masked + "@" + part.split_once(close).unwrap().1)
}

/// Checks that `output` is `marked` with a placeholder for each secret, and is otherwise exact.
fn assert_redacts(marked: &str, output: &str) {
    let expected = masked(marked, "«", "»");
    let output = masked(&masked(output, "<secret ", ">"), "&lt;secret ", "&gt;");
    let wrong: Vec<_> = expected.lines().zip(output.lines()).filter(|(expected, line)| expected != line).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(output, expected);
}

/// The secrets of `marked.txt` that are no part of anything else in it.
fn distinct_secrets() -> Vec<&'static str> {
    let rest = masked(MARKED, "«", "»");
    let secrets = MARKED.split('«').skip(1).map(|part| part.split_once('»').unwrap().0);
    secrets.filter(|secret| !rest.contains(secret) && !"<secret 123456789>".contains(secret)).collect()
}

fn assert_no_secret(output: &[u8]) {
    let output = String::from_utf8_lossy(output);
    let leaked: Vec<_> = distinct_secrets().into_iter().filter(|secret| output.contains(secret)).collect();
    assert!(leaked.is_empty(), "{leaked:?}");
}

fn nterse(arguments: &[&str], input: impl Into<Vec<u8>>) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_nterse"));
    let output = command.args(arguments).write_stdin(input).assert().success();
    String::from_utf8_lossy(&output.get_output().stdout).into_owned()
}
