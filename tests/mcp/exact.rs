//! Which texts are compacted, and which stay as they are.

use serde_json::{Value, json};

use crate::proxy::*;

fn named(name: &str, arguments: Value) -> Value {
    request(1, "tools/call", json!({"name": name, "arguments": arguments}))
}

fn repeated(text: &str) -> String {
    (1..30).map(|n| text.replace('N', &n.to_string())).collect()
}

fn python() -> String {
    repeated("def portN(device):\n    if device.up:\n        return N\n    return 0\n\n\n")
}

#[test]
fn source_prose_diffs_and_configuration_stay_exact() {
    let mut proxy = Proxy::echoing(&[]);
    for text in [
        python(),
        "hosts:\n".to_owned() + &repeated("  swN:\n    address: 192.0.2.N\n    groups:\n      - access\n"),
        "# Ports\n\n| Port  | Use   |\n|-------|-------|\n".to_owned() + &repeated("| Gi0/N | desk  |\n"),
        "The   uplink   flapped twice.\n\n    Nobody knows    why.\n".repeat(20),
        "[edit interfaces]\n".to_owned() + &repeated("-   ge-0/0/N {\n-       mtu 9192;\n-   }\n"),
        "--- a\n+++ b\n@@ -1,9 +1,9 @@\n".to_owned() + &repeated(" interface Gi0/N\n- mtu 1500\n+ mtu 9000\n"),
        "hostname r1\n!\n".to_owned() + &repeated("interface Gi0/N\n description  desk  N\n no shutdown\n!\n"),
        format!("{:#}", json!({"name": "lab", "version": "1.0", "scripts": {"test": "run"}, "files": ["a", "b", "c"]})),
    ] {
        assert_eq!(text_of(&proxy.result(named("run", json!({})), text_result(&text))), text);
    }
}

#[test]
fn device_output_is_known_with_no_command() {
    let mut proxy = Proxy::echoing(&[]);
    for text in [table(40), format!("{:#}", json!({"sw1": table(40), "sw2": table(30)})), json!(table(40)).to_string()]
    {
        let result = proxy.result(named("counters", json!({})), text_result(&text));
        assert!(text_of(&result).len() < text.len() / 2 && text_of(&result).contains("4821"), "{result}");
    }
}

#[test]
fn a_small_gain_is_not_taken() {
    let text = "Clock:  09:14:33 UTC\nSource:  NTP\n";
    assert_eq!(text_of(&Proxy::echoing(&[]).result(call(1), text_result(text))), text);
}

#[test]
fn files_stay_exact_whatever_they_hold_and_flags_overrule_that() {
    let is_exact = |flags: &[&str], request: Value, text: &str| {
        text_of(&Proxy::echoing(flags).result(request, text_result(text))) == text
    };
    assert!(is_exact(&[], named("read_text_file", json!({"path": "a.txt"})), &table(40)));
    assert!(is_exact(&[], named("shell", json!({"command": "cat a.txt"})), &table(40)));
    assert!(!is_exact(&[], named("get_profile", json!({"path": "/interfaces"})), &table(40)));
    assert!(!is_exact(&["--include-tool", "read_*"], named("read_text_file", json!({})), &table(40)));
    assert!(!is_exact(&["--include-tool", "*"], named("run", json!({})), &"Some   spaced   prose.\n".repeat(9)));
    assert!(is_exact(&["--include-tool", "*", "--exclude-tool", "show", "--max-tokens", "9"], call(1), &table(40)));
}

#[test]
fn the_cap_cuts_exact_text_after_a_line() {
    let result = Proxy::echoing(&["--max-tokens", "100"]).result(named("run", json!({})), text_result(&python()));
    let (kept, marker) = text_of(&result).split_once("[omitted: ").unwrap();
    assert!(python().starts_with(kept) && kept.ends_with('\n') && kept.len() > 200, "{result}");
    assert!(marker.starts_with(&format!("the last {} bytes", python().len() - kept.len())));
    assert!(nterse::count_tokens(text_of(&result).as_bytes()) <= 100);
}

#[test]
fn the_cap_holds_for_errors_resources_and_structured_content() {
    let mut proxy = Proxy::echoing(&["--max-tokens", "100"]);
    let ports: Vec<Value> = (1..500).map(|n| json!({"port": n, "octets": n * n * 7919})).collect();
    for sent in [
        json!({"content": [block(&python())], "isError": true}),
        json!({"content": [{"type": "resource", "resource": {"uri": "lab://a", "text": python()}}]}),
        json!({"content": [block("done")], "structuredContent": {"ports": ports}}),
        json!({"structuredContent": {"ports": ports}}),
    ] {
        let result = proxy.result(call(1), sent);
        assert!(nterse::count_tokens(text_of(&result).as_bytes()) <= 100, "{result}");
        assert!(text_of(&result).contains("[omitted: ") && result.to_string().len() < 1000, "{result}");
    }
}
