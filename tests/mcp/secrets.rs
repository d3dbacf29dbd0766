//! Secrets stay out of all that the client gets, and placeholders out of all that the server gets.

use serde_json::json;

use crate::proxy::*;

const CONFIG: &str = "hostname r1\n!\n  enable secret hunter2\n";
const REDACTED: &str = "hostname r1\n!\n  enable secret <secret 1>\n";

#[test]
fn every_part_of_every_message_is_redacted() {
    let mut proxy = Proxy::echoing(&[]);
    let results = |text: &str, secret: &str| {
        [
            json!({"content": [block(text)], "structuredContent": {"result": text}}),
            json!({"content": [block(text)], "isError": true}),
            json!({"content": [], "structuredContent": {"r1": {"config": text, "psk": secret}}}),
            json!({"content": [{"type": "resource", "resource": {"uri": "lab://r1", "text": text}}]}),
            json!({"contents": [{"uri": format!("ftp://bob:{secret}@192.0.2.1/r1"), "text": text}]}),
            json!({"messages": [{"role": "user", "content": block(text)}], "password": secret}),
        ]
    };
    for (sent, expected) in results(CONFIG, "hunter2").into_iter().zip(results(REDACTED, "<secret 1>")) {
        assert_eq!(proxy.result(call(1), sent), expected);
    }
    let others = |text: &str| {
        [
            json!({"id": 2, "error": {"code": 1, "message": text, "data": {"sent": [text]}}}).to_string(),
            notification("notifications/message", json!({"level": "debug", "data": text})).to_string(),
            format!("DEBUG {}", text.lines().last().unwrap()),
        ]
    };
    for (sent, expected) in others(CONFIG).into_iter().zip(others(REDACTED)) {
        assert_eq!(proxy.echo(sent), expected);
    }
}

#[test]
fn text_in_a_blob_or_with_half_a_surrogate_pair_is_redacted() {
    let mut proxy = Proxy::echoing(&[]);
    let blob = |base64: &str| json!({"contents": [{"blob": base64}]});
    assert_eq!(proxy.result(call(1), blob("cGFzc3dvcmQgaHVudGVyMg==")), blob("cGFzc3dvcmQgPHNlY3JldCAxPg=="));
    proxy.echo(call(2));
    let line = proxy.echo(r#"{"id":2,"result":{"content":[{"type":"text","text":"\ud800 password hunter2"}]}}"#);
    assert!(line.contains("password <secret 1>"), "{line}");
}

#[test]
fn what_the_client_sends_back_is_left_alone() {
    let token = "eyJhbGciOiJIUzI1NiJ9.eyJuIjoxfQ";
    let result = json!({
        "content": [{"type": "image", "data": token}], "nextCursor": token, "requestState": token, "_meta": {"token": token},
    });
    assert_eq!(Proxy::echoing(&[]).result(call(1), result.clone()), result);
}

#[test]
fn no_redact_keeps_secrets_and_lets_placeholders_through() {
    let mut proxy = Proxy::echoing(&["--no-redact"]);
    let write = request(1, "tools/call", json!({"name": "configure", "arguments": {"lines": REDACTED}}));
    assert_eq!(proxy.result(write, text_result(CONFIG)), text_result(CONFIG));
}

#[test]
fn a_call_with_a_placeholder_never_reaches_the_server() {
    let mut proxy = Proxy::echoing(&[]);
    let write = |arguments| request(1, "tools/call", json!({"name": "configure", "arguments": arguments}));
    for line in [
        write(json!({"lines": [{"line": REDACTED}]})).to_string(),
        write(json!({"xml": "<psk>&lt;secret 7&gt;</psk>"})).to_string(),
        write(json!({"line": "key <secret 1>"})).to_string().replace("<s", r"\u003c\u0073"),
    ] {
        proxy.send(line);
        let result = proxy.message()["result"].take();
        assert!(result["isError"] == true && text_of(&result).contains("placeholder"), "{result}");
    }
    proxy.send(json!([write(json!({"line": REDACTED})), call(2)]));
    assert!(proxy.error(1).contains("placeholder") && proxy.error(2).contains("placeholder"));
    assert_eq!(proxy.close().unread, [""; 0]);
}

#[test]
fn a_fetch_is_redacted_with_the_same_numbers_and_the_store_is_exact() {
    let store = tempfile::tempdir().unwrap();
    let mut proxy = Proxy::echoing(&["--save", "--store", store.path().to_str().unwrap()]);
    proxy.result(call(1), text_result("password tern"));
    let original = table(40) + "Shared secret: hunter2\n";
    let result = proxy.result(call(2), text_result(&original));
    assert!(text_of(&result).contains("<secret 2>"), "{result}");
    let id = text_of(&result).rsplit_once("[saved: ").unwrap().1.trim_end_matches("]\n");
    proxy.send(request(3, "tools/call", json!({"name": "nterse_fetch", "arguments": {"id": id}})));
    assert_eq!(text_of(&proxy.message()["result"]), original.replace("hunter2", "<secret 2>"));

    let store = nterse::store::Store::at(store.path()).unwrap();
    assert_eq!(std::io::read_to_string(store.read(&store.find(id).unwrap()).unwrap()).unwrap(), original);
}
