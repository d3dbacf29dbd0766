//! What is changed in results, and what is not.

use serde_json::{Value, json};

use crate::proxy::*;

#[test]
fn only_the_text_of_a_result_changes() {
    let mut proxy = Proxy::echoing(&[]);
    let line = |text: &str| {
        let image = r#"{"type":"image","data":"AAAA  AAAA","mimeType":"image\/png"}"#;
        let (text, resource) = (json!(text), json!({"type": "resource", "resource": {"text": table(9)}}));
        format!(
            r#" {{ "result" : {{"x":1.50, "content": [{image} , {{"text":{text} ,"type":"text","n":1e999}},{resource}],
            "_meta":{{"\u00e9":123456789012345678901234567890}}}},"id":"\u0061", "jsonrpc":"2.0"}}{}"#,
            '\r'
        )
        .replace('\n', "")
    };
    proxy.echo(call("a"));
    assert_eq!(proxy.echo(line(&table(40))), line(&compacted(&table(40))));

    let (before, after) = (table(40).len(), compacted(&table(40)).len());
    let ended = proxy.close();
    assert!(ended.stderr.starts_with(&format!("nterse: show: {before} -> {after} bytes")), "{}", ended.stderr);
    assert_eq!((ended.stderr.lines().count(), ended.status.code()), (1, Some(0)));
}

#[test]
fn quiet_silences_the_ledger() {
    let mut proxy = Proxy::echoing(&["--quiet"]);
    assert_eq!(proxy.result(call(1), text_result(&table(40))), text_result(&compacted(&table(40))));
    assert_eq!(proxy.close().stderr, "");
}

#[test]
fn everything_else_is_relayed_byte_for_byte() {
    let mut proxy = Proxy::echoing(&[]);
    let with = |key: &str, value: Value| json!({"content": [block(&table(40))], key: value});
    for (request, result) in [
        (call(1), with("isError", json!(true))),
        (call(2), with("resultType", json!("input_required"))),
        (call(3), json!({"content": [block("up")], "structuredContent": {"result": "up"}})),
        (call(4), json!({"content": "odd", "structuredContent": 7})),
        (call(5), json!(null)),
        (request(6, "vendor/show", json!([1])), text_result(&table(40))),
        (request(7, "prompts/get", json!({"name": "p"})), text_result(&table(40))),
    ] {
        assert_eq!(proxy.result(request, result.clone()).to_string(), result.to_string());
    }
    proxy.echo(call(8));
    let lone_surrogate = r#"{"id":8,"result":{"content":[{"type":"text","text":"a        \ud800        b"}]}}"#;
    for line in [lone_surrogate, "a banner", "", "[]", "7", r#"{"id":null,"error":{}}"#, r#"{"method":"x/y", "z":0}"#] {
        assert_eq!(proxy.echo(line), line);
    }
    assert_eq!(proxy.close().stderr, "");
}

#[test]
fn answers_are_matched_by_id_in_any_order() {
    let mut proxy = Proxy::echoing(&[]);
    let (raw, compact) = (text_result(&table(40)), text_result(&compacted(&table(40))));
    // The echo is also a server's request with the same id, which must not be taken for the answer.
    for request in [call(1), request("1", "resources/read", json!({})), call(u64::MAX)] {
        proxy.echo(request);
    }
    for (id, expected) in [(json!(u64::MAX), &compact), (json!("1"), &raw), (json!(2), &raw), (json!(1), &compact)] {
        assert_eq!(proxy.echo(response(id.clone(), raw.clone())), response(id, expected.clone()).to_string());
    }
    assert!(proxy.close().unread.is_empty());
}

#[test]
fn results_in_a_batch_are_compacted() {
    let mut proxy = Proxy::echoing(&[]);
    proxy.echo(json!([call(1), request(2, "ping", json!({}))]));
    let answers = |text: &str| json!([response(2, json!({})), response(1, text_result(text))]).to_string();
    assert_eq!(proxy.echo(answers(&table(40))), answers(&compacted(&table(40))));
}

#[test]
fn the_token_cap_is_for_the_whole_result() {
    let mut proxy = Proxy::echoing(&["--max-tokens", "200"]);
    let image = json!({"type": "image", "data": "AAAA"});
    let leases =
        |site: usize| (1..9).map(|n| format!("host-{}    192.0.2.{}\n", n * n * site, n * site)).collect::<String>();
    let mut content: Vec<_> = (1..20).map(|site| block(&leases(site))).collect();
    content.extend([image.clone(), block(&table(40))]);
    let capped = proxy.result(call(1), json!({"content": content}));
    assert_eq!(capped["content"], json!([block(text_of(&capped)), image]));
    assert!(nterse::count_tokens(text_of(&capped).as_bytes()) <= 200);
    assert!(text_of(&capped).contains("4821") && text_of(&capped).contains("[omitted: "), "{capped}");

    let within_cap = proxy.result(call(2), json!({"content": [block(&table(4)), block(&table(5))]}));
    assert_eq!(within_cap["content"], json!([block(&compacted(&table(4))), block(&compacted(&table(5)))]));
}

fn records() -> Vec<Value> {
    let record =
        |n| json!({"name": format!("Eth1/{n}"), "vlans": (1..40).map(|v| json!({"id": v})).collect::<Value>()});
    (1..4).map(record).collect()
}

fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(value).unwrap()
}

fn structured(flags: &[&str], texts: &[String], structured: Value) -> Option<Value> {
    let content: Value = texts.iter().map(|text| block(text)).collect();
    let result = Proxy::echoing(flags).result(call(1), json!({"structuredContent": structured, "content": content}));
    assert_eq!(text_of(&result), compacted(&texts[0]));
    result.get("structuredContent").cloned()
}

#[test]
fn a_mirror_of_the_text_is_rewritten() {
    for key in ["result", "output"] {
        let mirror = json!({key: table(40)});
        assert_eq!(structured(&[], &[table(40)], mirror.clone()), Some(json!({key: compacted(&table(40))})));
        assert_eq!(structured(&["--keep-structured"], &[table(40)], mirror.clone()), Some(mirror));
    }
}

#[test]
fn an_equal_copy_is_dropped() {
    let (list, one) = (json!(records()), records().remove(0));
    let reordered = json!({"vlans": one["vlans"], "name": one["name"]});
    assert_eq!(structured(&[], &[pretty(&one)], reordered), None);
    assert_eq!(structured(&[], &[pretty(&one)], json!({"result": one})), None);
    assert_eq!(structured(&[], &[pretty(&list)], list.clone()), None);
    assert_eq!(structured(&[], &[table(40)], json!(table(40))), None);
    assert_eq!(structured(&[], &records().iter().map(pretty).collect::<Vec<_>>(), json!({"result": list})), None);
    assert_eq!(structured(&[], &[table(40), table(9)], json!({"result": [table(40), table(9)]})), None);
}

#[test]
fn structured_content_with_data_of_its_own_stays() {
    let one = records().remove(0);
    for (text, own) in [
        (table(40), json!({"result": table(40), "seconds": 2})),
        (table(40), json!({"result": table(39)})),
        (pretty(&one), json!({"leaf-1": one})),
        (pretty(&one), json!({"result": records()})),
    ] {
        assert_eq!(structured(&[], &[text], own.clone()), Some(own));
    }
}

#[test]
fn listed_tools_lose_only_their_output_schema() {
    let page = |schema: &str| {
        let input = r#""inputSchema": {"properties":{"outputSchema":{"maximum":1.0e2}}}"#;
        format!(r#"{{"id":1,"result":{{"tools":[{{"name":"a"{schema}, {input}}},{{"name":"b"}}],"nextCursor":""}}}}"#)
    };
    let schema = r#", "outputSchema": {"type":"object"}"#;
    for (flags, left) in [(&[][..], ""), (&["--keep-structured"], schema)] {
        let mut proxy = Proxy::echoing(flags);
        proxy.echo(request(1, "tools/list", json!({})));
        assert_eq!(proxy.echo(page(schema)), page(left));
    }
}

#[test]
fn the_cap_and_redaction_hold_for_a_very_large_result() {
    let head = r#"{"id":1,"result":{"content":[{"type":"text","text":"password hunter2\n"#;
    let lines = format!(r"yes '{}\n' | head -n 70000 | tr -d '\n'", "a".repeat(998));
    let script = format!(r#"read call; printf %s '{head}'; {lines}; echo '"}}]}}}}'"#);
    let mut proxy = Proxy::start(&["--max-tokens", "100", "--", "sh", "-c", &script]);
    proxy.send(request(1, "tools/call", json!({"name": "read_file"})));
    let text = "password <secret 1>\n[omitted: the last 69930000 bytes; see the result without --max-tokens]\n";
    assert_eq!(text_of(&proxy.message()["result"]), text);
}
