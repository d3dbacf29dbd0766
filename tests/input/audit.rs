use std::fs;

use serde_json::{Value, json};

use crate::{compacted, nterse, table};

fn report(arguments: &[&str], input: &str) -> Value {
    let output = nterse(&["audit", "--json"]).args(arguments).write_stdin(input).assert().success();
    serde_json::from_slice(&output.get_output().stdout).unwrap()
}

#[test]
fn json_lines_are_counted_by_family_with_the_costliest_first() {
    let clock = json!({"command": "show clock", "platform": "cisco_ios", "raw": "10:00\n"});
    let status = json!({"command": "show things", "platform": "acme", "raw": table()});
    let report = report(&["-"], &format!("\u{feff}{clock}\r\n\r\n{status}\r\n{status}"));
    assert_eq!((&report["captures"], &report["verified"], &report["problems"]), (&json!(3), &json!(3), &json!([])));
    let (first, second) = (&report["families"][0], &report["families"][1]);
    assert_eq!(first["family"], "acme: show things");
    assert_eq!(first["tokens_in"], 2 * nterse::count_tokens(table().as_bytes()));
    assert_eq!(first["tokens_out"], 2 * nterse::count_tokens(compacted(table()).as_bytes()));
    assert_eq!(first["dropped"], json!({"padding": 2}));
    assert_eq!(second["passed_through"], json!({"it would not shrink": 1}));
}

#[test]
fn an_ntc_templates_folder_names_each_platform_and_command() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("tests/cisco_ios/show_interfaces_status");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("one.raw"), table()).unwrap();
    fs::write(folder.join("one.yml"), "parsed_sample: []").unwrap();
    let report = report(&[root.path().to_str().unwrap()], "");
    assert_eq!(report["captures"], 1);
    assert_eq!(report["families"][0]["family"], "cisco_ios: show interfaces status");
}

#[test]
fn a_bad_line_is_named() {
    let output = nterse(&["audit", "-"]).write_stdin("{\"raw\": \"\"}\n{\"text\": 1}\n").assert().code(2);
    let told = String::from_utf8_lossy(&output.get_output().stderr).into_owned();
    assert!(told.contains("line 2 ") && told.contains("missing field `raw`"), "{told}");
}
