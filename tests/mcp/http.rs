//! Streamable HTTP, in both protocol styles.

use serde_json::{Value, json};

use crate::mock::{Exchange, Mock};
use crate::proxy::*;

const SECRET: &str = "s3cret-t0ken";

fn connect(flags: &[&str]) -> (Proxy, Mock) {
    let server = Mock::start();
    (Proxy::start_with(&[flags, &[&server.url]].concat(), &[("TOKEN", &format!("{SECRET}\n"))]), server)
}

fn initialize() -> Value {
    request(0, "initialize", json!({"protocolVersion": "2025-11-25"}))
}

/// Plays the server's part of the handshake, and returns the GET for the standing stream.
fn accept_session(server: &Mock, session: &str) -> Exchange {
    let opening = server.expect("POST");
    assert_eq!((opening.message(), opening.header("mcp-session-id")), (initialize(), None));
    let head = format!("200 OK\r\nContent-Type: application/json\r\nMcp-Session-Id: {session}");
    opening.reply(&head, response(0, json!({"protocolVersion": "2025-06-18"})));
    let initialized = expect_in_session(server, "POST", session);
    assert_eq!(initialized.message()["method"], "notifications/initialized");
    initialized.reply("202 Accepted", "");
    expect_in_session(server, "GET", session)
}

fn expect_in_session(server: &Mock, start: &str, session: &str) -> Exchange {
    let exchange = server.expect(start);
    assert_eq!(exchange.header("mcp-session-id"), Some(session));
    assert_eq!(exchange.header("mcp-protocol-version"), Some("2025-06-18"));
    exchange
}

/// The client does not wait between its first two messages, as when they come from a pipe.
fn open_session() -> (Proxy, Mock, Exchange) {
    let (mut proxy, server) = connect(&[]);
    proxy.send(initialize());
    proxy.send(notification("notifications/initialized", json!({})));
    let standing = accept_session(&server, "one");
    assert_eq!(proxy.message()["id"], 0);
    (proxy, server, standing)
}

fn session_without_standing_stream() -> (Proxy, Mock) {
    let (proxy, server, standing) = open_session();
    standing.reply("405 Method Not Allowed", "");
    (proxy, server)
}

#[test]
fn a_session_carries_streams_and_server_requests_and_is_deleted() {
    let (mut proxy, server, standing) = open_session();
    let mut standing = standing.open_stream();
    proxy.send(call(1));
    let post = expect_in_session(&server, "POST /mcp", "one");
    assert_eq!(post.header("accept"), Some("application/json, text/event-stream"));
    assert_eq!((post.header("content-type"), &post.body), (Some("application/json"), &call(1).to_string()));
    let mut post = post.open_stream();

    post.write(": keep-alive\r\n\r\nid: 1\r\ndata:\r\n\r\nevent: other\r\ndata: x\r\n\r\n");
    post.write("event: message\r\ndata: {\"method\":\r\ndata: \"notifications/progress\"}\r\n\r\n");
    assert_eq!(proxy.line(), r#"{"method": "notifications/progress"}"#);
    for stream in [&mut post, &mut standing] {
        stream.event(&request(1, "roots/list", json!({})));
        assert_eq!(proxy.message()["method"], "roots/list");
        proxy.send(response(1, json!({"roots": []})));
        expect_in_session(&server, "POST", "one").reply("202 Accepted", "");
    }
    post.event(&response(1, text_result(&table(40))));
    assert_eq!(text_of(&proxy.message()["result"]), compacted(&table(40)));
    post.wait_for_hang_up();

    proxy.process.stdin.take();
    expect_in_session(&server, "DELETE", "one").reply("200 OK", "");
    assert_eq!(proxy.wait().status.code(), Some(0));
}

#[test]
fn dropped_streams_are_resumed() {
    let (mut proxy, server, standing) = open_session();
    standing.open_stream().write("retry: 5\nid: g1\ndata:\n\n");
    let again = expect_in_session(&server, "GET", "one");
    assert_eq!(again.header("last-event-id"), Some("g1"));
    again.reply("405 Method Not Allowed", "");

    proxy.send(call(1));
    server.expect("POST").open_stream().write("retry: 5\nid: p1\ndata:\n\nid: p2\ndata: {\"cut off");
    let resumed = expect_in_session(&server, "GET", "one");
    assert_eq!(resumed.header("last-event-id"), Some("p1"));
    resumed.open_stream().event(&response(1, json!({})));
    assert_eq!(proxy.message(), response(1, json!({})));

    proxy.send(call(2));
    server.expect("POST").open_stream().write("retry: 5\nid: p3\n\n");
    (0..3).for_each(|_| drop(server.expect("GET").open_stream()));
    assert!(proxy.error(2).contains("without an answer"));
}

#[test]
fn an_expired_session_is_opened_again_unseen() {
    let (mut proxy, server) = session_without_standing_stream();
    proxy.send(call(1));
    server.expect("POST").reply("404 Not Found", "");
    accept_session(&server, "two").reply("405 Method Not Allowed", "");
    let again = expect_in_session(&server, "POST", "two");
    assert_eq!(again.message(), call(1));
    again.json(response(1, json!({})));
    assert_eq!(proxy.message(), response(1, json!({})));

    proxy.send(call(2));
    server.expect("POST").reply("404 Not Found", "");
    server.expect("POST").reply("503 Service Unavailable", "");
    let error = proxy.error(2);
    assert!(error.contains("404") && error.contains("503"), "{error}");
}

#[test]
fn a_400_opens_a_new_session_only_if_it_blames_the_old_one() {
    let (mut proxy, server) = session_without_standing_stream();
    let refusal =
        |id: Value, message: &str| json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32000, "message": message}});
    let unknown = "Bad Request: No valid session ID provided";
    for (session, body) in [("two", unknown.to_owned()), ("three", refusal(Value::Null, unknown).to_string())] {
        proxy.send(call(1));
        server.expect("POST").reply("400 Bad Request", body);
        accept_session(&server, session).reply("405 Method Not Allowed", "");
        expect_in_session(&server, "POST", session).json(response(1, json!({})));
        assert_eq!(proxy.message(), response(1, json!({})));
    }
    for message in ["Invalid params", "The SSH session to r1 dropped"] {
        proxy.send(call(2));
        server.expect("POST").reply("400 Bad Request", refusal(json!(2), message));
        assert_eq!(proxy.error(2), message);
    }
    assert!(server.is_quiet());
}

#[test]
fn in_a_session_a_cancellation_is_posted() {
    let (mut proxy, server) = session_without_standing_stream();
    proxy.send(call(1));
    let slow = server.expect("POST").open_stream();
    let cancellation = notification("notifications/cancelled", json!({"requestId": 1}));
    proxy.send(&cancellation);
    let posted = expect_in_session(&server, "POST", "one");
    assert_eq!(posted.message(), cancellation);
    posted.reply("202 Accepted", "");
    slow.wait_for_hang_up();
}

#[test]
fn without_a_session_a_cancellation_closes_only_its_own_call() {
    let (mut proxy, server) = connect(&[]);
    let [silent, streaming, kept] = [1, 2, 3].map(|id| {
        proxy.send(stateless(call(id)));
        server.expect("POST")
    });
    for (id, exchange) in [(1, silent), (2, streaming.open_stream())] {
        proxy.send(notification("notifications/cancelled", json!({"requestId": id})));
        exchange.wait_for_hang_up();
    }
    proxy.send(notification("notifications/cancelled", json!({"requestId": 9})));
    kept.json(serde_json::to_string_pretty(&response(3, text_result(&table(40)))).unwrap());
    assert_eq!(proxy.message(), response(3, text_result(&compacted(&table(40)))));
    assert!(proxy.close().unread.is_empty() && server.is_quiet());
}

fn annotated_tools() -> Value {
    let property = |kind, header| json!({"type": kind, "x-mcp-header": header});
    let properties = json!({
        "site": property("string", "Site"),
        "dry": property("boolean", "Dry"),
        "where": {"type": "object", "properties": {"rack": property("integer", "Rack")}},
    });
    let invalid =
        json!({"name": "bad", "inputSchema": {"properties": {"n": property("number", "N")}}, "outputSchema": {}});
    json!({"tools": [invalid, {"name": "show", "inputSchema": {"properties": properties}}]})
}

fn annotated_call() -> Value {
    let arguments = json!({"site": "a\r\nX-Other: b", "dry": null, "where": {"rack": -7}});
    stateless(request(2, "tools/call", json!({"name": "show", "arguments": arguments})))
}

fn assert_annotated_headers(post: &Exchange) {
    let names = ["mcp-protocol-version", "mcp-method", "mcp-name", "mcp-param-site", "mcp-param-rack", "mcp-param-dry"];
    let site = "=?base64?YQ0KWC1PdGhlcjogYg==?=";
    assert_eq!(
        names.map(|name| post.header(name).unwrap_or("-")),
        ["2026-07-28", "tools/call", "show", site, "-7", "-"]
    );
}

#[test]
fn stateless_headers_come_from_the_body_and_the_listed_schemas() {
    let (mut proxy, server) = connect(&[]);
    proxy.send(stateless(request(1, "tools/list", json!({}))));
    server.expect("POST").json(response(1, annotated_tools()));
    assert_eq!(proxy.message()["result"]["tools"], json!([annotated_tools()["tools"][1]]));
    proxy.send(annotated_call());
    let post = server.expect("POST");
    assert_annotated_headers(&post);
    post.json(response(2, json!({})));
    proxy.send(stateless(request(3, "resources/read", json!({"uri": "net://leaf-1"}))));
    assert_eq!(server.expect("POST").header("mcp-name"), Some("net://leaf-1"));
    assert!(proxy.close().stderr.contains("bad: left out"));
}

#[test]
fn a_tool_that_was_never_listed_is_looked_up_when_its_headers_are_missed() {
    let (mut proxy, server) = connect(&[]);
    proxy.send(annotated_call());
    server.expect("POST").reply("400 Bad Request", json!({"id": 2, "error": {"code": -32020, "message": "mismatch"}}));
    for (cursor, page) in [(json!(null), json!({"tools": [], "nextCursor": ""})), (json!(""), annotated_tools())] {
        let list = server.expect("POST");
        let asked = list.message();
        assert_eq!((list.header("mcp-method"), &asked["params"]["cursor"]), (Some("tools/list"), &cursor));
        list.json(response(asked["id"].clone(), page));
    }
    let again = server.expect("POST");
    assert_annotated_headers(&again);
    again.json(response(2, json!({})));
    assert_eq!(proxy.message(), response(2, json!({})));
}

#[test]
fn each_failure_ends_its_call_with_the_cause_and_the_proxy_goes_on() {
    let (mut proxy, server) = connect(&[]);
    type Failure = fn(Exchange);
    let failures: [(Failure, &str); 9] = [
        (|post| post.reply("500 Oops", "pool\nexhausted"), "HTTP 500 Internal Server Error: pool exhausted"),
        (|post| post.reply("401 No", r#"{"error":"invalid_token"}"#), "HTTP 401 Unauthorized"),
        (|post| post.reply("403 No", r#"{"id":null,"error":{"code":-1,"message":"bad origin"}}"#), "bad origin"),
        (|post| post.json(r#"{"id":null,"error":{"code":-32700,"message":"Parse error"}}"#), "Parse error"),
        (|post| post.reply("202 Accepted", ""), "without an answer"),
        (|post| post.reply("200 OK\r\nContent-Type: text/html", "<html>Sign in"), "other than a JSON-RPC answer"),
        (|post| post.open_stream().write("id: 1\ndata:\n\n"), "without an answer"),
        (|mut post| post.write("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"), "hung up"),
        (drop, "gave no answer"),
    ];
    for (id, (fail, cause)) in failures.into_iter().enumerate() {
        proxy.send(stateless(call(id)));
        fail(server.expect("POST"));
        let error = proxy.error(id);
        assert!(error.contains(cause), "{error}");
    }
    let refusal = r#"{"id": "x", "error": {"code": -32022, "message": "m", "data": {"supported": []}}, "more": 1}"#;
    proxy.send(stateless(call("x")));
    server.expect("POST").reply("400 Bad Request", refusal);
    assert_eq!(proxy.line(), refusal);
}

#[test]
fn headers_are_sent_as_given_and_never_shown() {
    let flags =
        ["-H", "X-Site: $HOME a:b", "--header-env", "Authorization: Bearer TOKEN", "--header-env", "X-Key=TOKEN"];
    let (mut proxy, server) = connect(&flags);
    proxy.send(stateless(call(1)));
    let post = server.expect("POST");
    let sent = ["x-site", "authorization", "x-key"].map(|name| post.header(name).unwrap());
    assert_eq!(sent, ["$HOME a:b", &format!("Bearer {SECRET}"), SECRET]);
    post.reply("401 Unauthorized", format!("{SECRET} has expired"));
    let shown = proxy.error(1) + &proxy.close().stderr;
    assert!(shown.contains("401") && !shown.contains(SECRET), "{shown}");
}

#[test]
fn secrets_in_the_url_or_in_a_mistyped_header_are_never_shown() {
    let server = Mock::start();
    let url = server.url.replace("//", &format!("//user:{SECRET}@")) + "?key=" + SECRET;
    let mut proxy = Proxy::start(&[&url]);
    proxy.send(stateless(call(1)));
    server.expect("POST").reply("403 Forbidden", SECRET);
    assert!(!(proxy.error(1) + &proxy.close().stderr).contains(SECRET));

    let (broken, as_variable) = (format!("A: {SECRET}\nB: c"), format!("A: {SECRET}"));
    for flags in
        [&["-H", SECRET][..], &["-H", &broken], &["-H", "A:", "Bearer", SECRET], &["--header-env", &as_variable]]
    {
        let ended = Proxy::start(&[flags, &[&server.url]].concat()).close();
        assert!(ended.status.code() == Some(2) && !ended.stderr.contains(SECRET), "{}", ended.stderr);
    }
}

#[test]
fn redirects_are_followed_only_on_the_same_server() {
    let (mut proxy, server) = connect(&["--header-env", "X-Key: TOKEN"]);
    let redirect = |post: Exchange, to: &str| post.reply(&format!("307 Temporary Redirect\r\nLocation: {to}"), "");
    proxy.send(stateless(call(1)));
    redirect(server.expect("POST /mcp "), &format!("{}/", server.url));
    redirect(server.expect("POST /mcp/ "), "/v2?a=b");
    let post = server.expect("POST /v2?a=b ");
    assert_eq!((post.header("x-key"), post.message()), (Some(SECRET), stateless(call(1))));
    post.json(response(1, json!({})));
    assert_eq!(proxy.message(), response(1, json!({})));

    let other = Mock::start();
    for location in [&other.url, other.url.trim_start_matches("http:"), &server.url.replace("127.0.0.1", "localhost")] {
        proxy.send(stateless(call(2)));
        redirect(server.expect("POST"), location);
        assert!(proxy.error(2).contains("307") && other.is_quiet() && server.is_quiet());
    }
}

#[test]
fn a_web_proxy_is_not_used_for_loopback() {
    let (server, web_proxy) = (Mock::start(), Mock::start());
    let variables = [("ALL_PROXY", web_proxy.url.trim_end_matches("/mcp")), ("NO_PROXY", "")];
    let mut proxy = Proxy::start_with(&[&server.url], &variables);
    proxy.send(stateless(call(1)));
    server.expect("POST /mcp").json(response(1, json!({})));
    assert!(proxy.message()["id"] == 1 && web_proxy.is_quiet());
}
