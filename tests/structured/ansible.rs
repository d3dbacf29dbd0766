use nterse::{Options, compact};
use serde_json::json;

use crate::{PORTS, expand, parse, terse, words};

fn result() -> serde_json::Value {
    json!({"changed": false, "stdout": [PORTS.trim_end()], "stdout_lines": [PORTS.lines().collect::<Vec<_>>()]})
}

#[test]
fn each_host_shows_its_output_once_and_failures_stay() {
    let failure = "fatal: [sw3]: UNREACHABLE! => {\"changed\": false, \"msg\": \"timed out\"}\n";
    let recap = "PLAY RECAP\nsw3 : ok=0 unreachable=1\n";
    let compact = terse(&format!("ok: [sw1] => {:#}\nsw2 | SUCCESS => {}\n{failure}{recap}", result(), result()));
    let hosts: Vec<_> = compact.split("sw2 | SUCCESS").map(|part| part.matches("cam-dock-2").count()).collect();
    assert_eq!(hosts, [1, 1], "{compact}");
    assert!(!compact.contains("\\n") && expand(&compact).ends_with(&format!("{failure}{recap}")), "{compact}");
}

#[test]
fn the_yaml_format_gives_what_json_does() {
    let block: String = PORTS.lines().map(|line| format!("        {line}\n")).collect();
    let lines: Vec<_> = PORTS.lines().map(|line| format!("- '{line}  '\n")).collect();
    let yaml = format!(
        "ok: [sw1] => \n    changed: false\n    stdout:\n    - |-\n{block}    stdout_lines:\n    -   {}",
        lines.join("        ")
    );
    assert_eq!(terse(&yaml), terse(&format!("ok: [sw1] => {}\n", result())));
}

#[test]
fn stdout_comes_back_as_its_words_and_rebuilds_its_lines() {
    let back = parse(&expand(&terse(&result().to_string())));
    let stdout = back["stdout"][0].as_str().unwrap();
    assert_eq!(words(stdout), words(PORTS));
    assert_eq!(back["stdout_lines"], json!([stdout.lines().collect::<Vec<_>>()]));
}

#[test]
fn lines_that_differ_from_stdout_stay() {
    let mut result = result();
    result["stdout_lines"][0][1] = "Gi1/0/9   unmirrored".into();
    assert!(expand(&terse(&result.to_string())).contains("unmirrored"));
}

#[test]
fn lines_with_no_stdout_are_device_output() {
    let debug = json!({"out.stdout_lines": result()["stdout_lines"]});
    let compact = terse(&format!("ok: [sw1] => {debug:#}\n"));
    assert!(compact.contains("|lines") && compact.contains("Gi1/0/2,,notconnect"), "{compact}");
}

#[test]
fn a_sibling_command_is_the_hint() {
    let reply = json!({"command": "show ip arp", "result": "Total number of entries:     1\n  none  of them  shown\n"});
    let options = Options { platform: Some("nxos".to_owned()), ..Options::default() };
    let families = compact(format!("{reply:#}").as_bytes(), &options).unwrap().report.families;
    assert!(families.len() == 1 && families[0].contains("arp"), "{families:?}");
}

#[test]
fn output_that_is_keyed_by_host_is_device_output() {
    let compact = terse(&format!("{:#}", json!({"sw1": PORTS, "sw2": PORTS.replace("notconnect", "disabled  ")})));
    assert_eq!(compact.matches("|text").count(), 2, "{compact}");
    let back = parse(&expand(&compact));
    assert_eq!(words(back["sw1"].as_str().unwrap()), words(PORTS));
}

#[test]
fn other_strings_stay_exact() {
    let config = "hostname r1\n!\ninterface Gi0/1\n description  two  gaps\n!\ninterface Gi0/2\n shutdown\n!\n";
    let script = "for n in range(3):\n    if n:\n        print(n)\n";
    let original =
        json!({"running": config, "banner": "  two   words \r\n\n\n", "text": script, "a": 1, "b": 2, "c": 3});
    let compact = terse(&format!("{original:#}"));
    assert!(compact.starts_with("[json]"));
    assert_eq!(parse(&expand(&compact)), original);
}
