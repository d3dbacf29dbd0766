//! Questions that an agent asks of a saved result through the proxy's `nterse_fetch`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{STATUS, interfaces, text};

fn save(store: &TempDir, input: &str) -> String {
    let output = text(&["--save", "--store", store.path().to_str().unwrap()], input);
    output.lines().last().unwrap().trim_start_matches("[saved: ").trim_end_matches(']').to_owned()
}

/// The text of the tool's result, or of its error. The proxy answers by itself, so its server only has to wait.
fn fetch(store: &TempDir, arguments: Value) -> Result<String, String> {
    let mut proxy = Command::new(env!("CARGO_BIN_EXE_nterse"));
    proxy.args(["mcp", "--quiet", "--save", "--store"]).arg(store.path()).args(["--", "cat"]);
    let mut proxy = proxy.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let params = json!({"name": "nterse_fetch", "arguments": arguments});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    writeln!(proxy.stdin.as_mut().unwrap(), "{request}").unwrap();
    let mut line = String::new();
    BufReader::new(proxy.stdout.take().unwrap()).read_line(&mut line).unwrap();
    proxy.wait().unwrap();
    let result = line.parse::<Value>().unwrap()["result"].take();
    let text = result["content"][0]["text"].as_str().unwrap().to_owned();
    if result["isError"] == true { Err(text) } else { Ok(text) }
}

#[test]
fn a_saved_result_answers_as_the_filter_does() {
    let store = TempDir::new().unwrap();
    let id = save(&store, STATUS);
    let asked = fetch(&store, json!({"id": id, "where": ["vlan=10", "speed>100"], "fields": "status,duplex"}));
    assert_eq!(asked, Ok(text(&["-w", "vlan=10", "-w", "speed>100", "--fields", "status,duplex"], STATUS)));
    let counted = fetch(&store, json!({"id": id, "count_by": ["vlan"], "where": "", "match": null, "lines": ""}));
    assert_eq!(counted, Ok(text(&["--count-by", "vlan"], STATUS)));
    assert!(fetch(&store, json!({"id": id, "where": "vlan=7"})).unwrap().contains("0 of 4 records match"));
    assert!(fetch(&store, json!({"id": id, "where": "mtu>0"})).unwrap_err().contains("Duplex = full"));
    assert!(fetch(&store, json!({"id": id, "profile": "short"})).unwrap_err().contains("profile"));
}

#[test]
fn a_profile_and_a_cap_can_be_asked_for_later() {
    let store = TempDir::new().unwrap();
    let id = save(&store, &interfaces());
    let faults = fetch(&store, json!({"id": id, "profile": "errors"})).unwrap();
    assert!(faults.contains("1204") && !faults.contains("uplink"), "{faults}");
    let capped = fetch(&store, json!({"id": id, "max_tokens": 90})).unwrap();
    assert!(nterse::count_tokens(capped.as_bytes()) <= 90 && capped.contains(&id), "{capped}");
}

#[test]
fn since_gives_the_changes_that_the_question_is_about() {
    let store = TempDir::new().unwrap();
    let (old, new) = (save(&store, STATUS), save(&store, &STATUS.replace("a-half", "a-full").replace("10G", "40G")));
    let all = fetch(&store, json!({"id": new, "since": old})).unwrap();
    assert!(all.contains("a-half -> a-full") && all.contains("10G -> 40G"), "{all}");
    let some = fetch(&store, json!({"id": new, "since": old, "where": "vlan=20"})).unwrap();
    assert!(some.contains("a-half -> a-full") && !some.contains("40G"), "{some}");
    assert!(fetch(&store, json!({"id": new, "since": "poll"})).unwrap_err().contains("no saved result"));
}

#[test]
fn no_question_reveals_a_secret() {
    let store = TempDir::new().unwrap();
    let config = "r1#show running-config\nhostname r1\nsnmp-server community hunter2 RO\n";
    let (old, id) = (save(&store, &config.replace("hunter2", "hunter1")), save(&store, config));
    for mut arguments in [json!({}), json!({"lines": "3"}), json!({"match": "snmp"}), json!({"since": old})] {
        arguments["id"] = json!(id);
        let answer = fetch(&store, arguments).unwrap();
        assert!(answer.contains("<secret") && !answer.contains("hunter"), "{answer}");
    }
}
