//! `--save` and the tool that it adds.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::proxy::*;

fn saving(flags: &[&str]) -> (Proxy, TempDir) {
    let store = TempDir::new().unwrap();
    (Proxy::echoing(&[&["--save=poll", "--store", store.path().to_str().unwrap()], flags].concat()), store)
}

fn saved_id(text: &str) -> &str {
    text.rsplit_once("\n[saved: ").and_then(|(_, id)| id.strip_suffix("]\n")).unwrap_or_else(|| panic!("{text}"))
}

fn fetch(proxy: &mut Proxy, arguments: Value) -> Value {
    proxy.send(request("f", "tools/call", json!({"name": "nterse_fetch", "arguments": arguments})));
    proxy.message()["result"].take()
}

#[test]
fn the_tool_is_listed_once_and_only_with_save() {
    let names = |proxy: &mut Proxy, params, tools| {
        let result = proxy.result(request(1, "tools/list", params), json!({"tools": tools}));
        result["tools"].as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect::<Value>()
    };
    let (mut proxy, _store) = saving(&[]);
    assert_eq!(names(&mut proxy, json!({}), json!([{"name": "a"}])), json!(["a", "nterse_fetch"]));
    assert_eq!(names(&mut proxy, json!({}), json!([])), json!(["nterse_fetch"]));
    assert_eq!(names(&mut proxy, json!({"cursor": ""}), json!([{"name": "b"}])), json!(["b"]));
    assert_eq!(names(&mut Proxy::echoing(&[]), json!({}), json!([{"name": "a"}])), json!(["a"]));
}

#[test]
fn a_saved_result_can_be_fetched_whole_or_in_part() {
    let (mut proxy, _store) = saving(&[]);
    let result = proxy.result(call(1), text_result(&table(40)));
    let id = saved_id(text_of(&result));
    assert_eq!(text_of(&fetch(&mut proxy, json!({"id": id}))), table(40));
    let line = table(40).lines().nth(8).unwrap().to_owned() + "\n";
    for lines in [json!("9-9"), json!(9)] {
        assert_eq!(text_of(&fetch(&mut proxy, json!({"id": id, "lines": lines, "match": null}))), line);
    }
    let matched = fetch(&mut proxy, json!({"id": id, "match": r"eth1/7\b"}));
    assert!(text_of(&matched).contains("4821") && !text_of(&matched).contains("Eth1/8"), "{matched}");
    assert!(proxy.close().stderr.ends_with(&format!("saved as {id}\n")));
}

#[test]
fn what_a_cap_omits_is_a_fetch_away() {
    let (mut proxy, _store) = saving(&["--max-tokens", "120"]);
    let original = (1..500).fold(table(40), |text, n| text + &format!("Po{:<10}{:>12}{:>12}{:>12}\n", n * n, 0, 0, 0));
    let result = proxy.result(call(1), text_result(&original));
    let (text, id) = (text_of(&result), saved_id(text_of(&result)));
    assert!(nterse::count_tokens(text.as_bytes()) <= 120 && text.contains(&format!("nterse_fetch id={id}")), "{text}");
    assert_eq!(text_of(&fetch(&mut proxy, json!({"id": id}))), original);
}

#[test]
fn a_long_excerpt_comes_in_pages_that_add_up() {
    let (mut proxy, _store) = saving(&["--include-tool", "show"]);
    for original in [table(2000), "€".repeat(30_000) + "\n" + &table(40)] {
        let result = proxy.result(call(1), text_result(&original));
        let (mut offset, mut pages) = (0, 0);
        while offset < original.len() {
            let page = fetch(&mut proxy, json!({"id": saved_id(text_of(&result)), "offset": offset}));
            let next = text_of(&page).rsplit_once("offset=").map(|(_, next)| next.trim_end_matches("]\n"));
            let next = next.map_or(original.len(), |next| next.parse().unwrap());
            assert!(text_of(&page).starts_with(&original[offset..next]) && text_of(&page).len() < 33_000);
            (offset, pages) = (next, pages + 1);
        }
        assert!(pages > 2);
    }
}

#[test]
fn mistakes_are_tool_errors_that_name_the_cause() {
    let (mut proxy, _store) = saving(&[]);
    let result = proxy.result(call(1), text_result(&table(40)));
    let id = saved_id(text_of(&result));
    for (arguments, cause) in [
        (json!({}), "missing field `id`"),
        (json!({"id": "poll"}), "no saved result"),
        (json!({"id": "../x"}), "no saved result"),
        (json!({"id": id, "match": "("}), "unclosed group"),
        (json!({"id": id, "lines": "9-2"}), "line range"),
        (json!({"id": id, "lines": "1", "match": "a"}), "not both"),
        (json!({"id": id, "offset": 1 << 20}), "past the excerpt"),
        (json!({"id": id, "grep": "a"}), "unknown field"),
    ] {
        let result = fetch(&mut proxy, arguments);
        assert!(result["isError"] == true && text_of(&result).contains(cause), "{result}");
    }
}

#[test]
fn a_result_that_is_left_alone_is_not_saved() {
    let (mut proxy, store) = saving(&[]);
    assert_eq!(proxy.result(call(1), text_result("up    up\n")), text_result("up    up\n"));
    assert!(nterse::store::Store::at(store.path()).unwrap().list(None).unwrap().is_empty());
}

#[test]
fn a_failed_save_still_delivers_the_result_and_names_no_id() {
    let (mut proxy, store) = saving(&[]);
    proxy.echo("started");
    let path = store.path().to_owned();
    store.close().unwrap();
    std::fs::write(&path, "not a folder").unwrap();
    let result = proxy.result(call(1), text_result(&table(40)));
    std::fs::remove_file(path).unwrap();
    assert_eq!(result, text_result(&compacted(&table(40))));
    assert!(proxy.close().stderr.contains("show: not saved"));
}
