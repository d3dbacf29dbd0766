use std::io::{Read, Write};
use std::process::{Command, Stdio};

use nterse::{Compactor, Options};

use crate::{compacted, nterse, table, unspaced};

/// The output when the input stalls after each part.
fn stalled(parts: &[&str]) -> String {
    let mut text = Vec::new();
    let mut compactor = Compactor::new(&Options::default(), &mut text);
    for part in parts {
        compactor.push(part.as_bytes()).and_then(|()| compactor.flush()).unwrap();
    }
    compactor.finish().unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_command_typed_at_a_prompt_stays_on_its_line() {
    let output = stalled(&["sw1#", "s", "h int", " status\r", "\n", &format!("{}sw1#", table())]);
    assert_eq!(unspaced(&output), format!("sw1#sh int status\n{}sw1#", compacted(table())));
}

#[test]
fn a_pager_shows_while_it_waits_and_the_next_row_is_whole() {
    let output = stalled(&["first\r\n --More-- ", "\r          \rsecond\r\n"]);
    assert_eq!(output.replace('\r', ""), "first\n --More-- \nsecond\n");
}

#[test]
fn follow_writes_a_prompt_with_no_newline_while_the_input_is_open() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nterse"));
    let mut child = command.arg("--follow").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(format!("{}sw1#", table()).as_bytes()).unwrap();
    let mut shown = String::new();
    while !shown.ends_with("sw1#") {
        let mut byte = [0];
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
        shown.push(byte[0].into());
    }
    assert_eq!(unspaced(&shown), format!("{}sw1#", compacted(table())));
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_unreadable_file_is_named_and_the_others_are_still_read() {
    let output = nterse(&["no-such-file", "-"]).write_stdin(table()).assert().code(2).stdout(compacted(table()));
    assert!(output.get_output().stderr.starts_with(b"nterse: no-such-file: No such file"));
}

#[test]
fn stats_and_explain_write_to_stderr_only() {
    let input = table().replace('\n', "\r\n");
    let output = nterse(&["--stats", "--explain"]).write_stdin(input.clone()).assert().stdout(compacted(&input));
    let told = String::from_utf8_lossy(&output.get_output().stderr).into_owned();
    let [before, after] = [&input, &compacted(&input)].map(|text| nterse::count_tokens(text.as_bytes()));
    assert!(told.contains(&format!("{before} -> {after} tokens")), "{told}");
    assert!(told.contains("family: ") && told.contains("dropped: terminal artefacts"), "{told}");
}

#[test]
fn a_header_that_comes_by_itself_still_names_the_columns() {
    let mut options = Options::default();
    options.query.tests.push("Tx-Err>0".into());
    let mut text = Vec::new();
    let mut compactor = Compactor::new(&options, &mut text);
    for line in ["Port      Rx-Err     Tx-Err\n", "Gi0/4     44\n", "Gi0/5                44\n"] {
        compactor.push(line.as_bytes()).and_then(|()| compactor.flush()).unwrap();
    }
    compactor.finish().unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains("Gi0/5") && !text.contains("Gi0/4"), "{text}");
}

#[test]
fn rows_that_come_one_at_a_time_keep_their_blank_cells() {
    let rows = [
        "Gi0/4     44                    3\n",
        "Gi0/5                44         3\n",
        "Gi0/6     44\n",
        "Gi0/7                44\n",
    ];
    let (header, rule) = ("Port      Rx-Err     Tx-Err     Drops\n", "-------------------------------------\n");
    let with_first_row = format!("{header}Gi0/1     1          2          3\n");
    for opening in [&[header][..], &[header, rule], &[&with_first_row], &[]] {
        let output = stalled(&[opening, &rows].concat());
        let after = |name: &str| output.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap();
        assert_ne!(after("Gi0/4"), after("Gi0/5"), "{output}");
        assert_ne!(after("Gi0/6"), after("Gi0/7"), "{output}");
    }
}
