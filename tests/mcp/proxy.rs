//! The client's end of a running proxy, and the messages that tests send through it.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// Long enough for a loaded machine. Only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Proxy {
    pub process: Child,
    lines: Receiver<String>,
    stderr: std::fs::File,
}

pub struct Ended {
    pub status: ExitStatus,
    pub stderr: String,
    pub unread: Vec<String>,
}

impl Proxy {
    pub fn start(arguments: &[&str]) -> Proxy {
        Proxy::start_with(arguments, &[])
    }

    pub fn start_with(arguments: &[&str], variables: &[(&str, &str)]) -> Proxy {
        let stderr = tempfile::tempfile().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_nterse"));
        command.arg("mcp").args(arguments).envs(variables.iter().copied());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.try_clone().unwrap());
        let mut process = command.spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            stdout.split(b'\n').try_for_each(|line| sender.send(String::from_utf8_lossy(&line.unwrap()).into_owned()))
        });
        Proxy { process, lines, stderr }
    }

    /// With `cat` as the server, whatever the client sends comes back as the server's message.
    pub fn echoing(flags: &[&str]) -> Proxy {
        Proxy::start(&[flags, &["--", "cat"]].concat())
    }

    pub fn send(&mut self, message: impl ToString) {
        self.process.stdin.as_mut().unwrap().write_all((message.to_string() + "\n").as_bytes()).unwrap();
    }

    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    pub fn message(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    pub fn echo(&mut self, message: impl ToString) -> String {
        self.send(message);
        self.line()
    }

    /// What the client gets when the echoing server answers `request` with `result`.
    pub fn result(&mut self, request: Value, result: Value) -> Value {
        assert_eq!(self.echo(&request), request.to_string());
        self.send(response(request["id"].clone(), result));
        self.message()["result"].take()
    }

    /// The message of the error that ends call `id`.
    pub fn error(&self, id: impl Into<Value>) -> String {
        let message = self.message();
        assert_eq!(message["id"], id.into(), "{message}");
        message["error"]["message"].as_str().unwrap_or_else(|| panic!("{message}")).into()
    }

    /// Closes the proxy's input and waits for it to exit.
    pub fn close(mut self) -> Ended {
        self.process.stdin.take();
        self.wait()
    }

    pub fn wait(mut self) -> Ended {
        let _kept_open = self.process.stdin.take();
        let status = self.process.wait().unwrap();
        let mut stderr = String::new();
        self.stderr.rewind().and_then(|()| self.stderr.read_to_string(&mut stderr)).unwrap();
        Ended { status, stderr, unread: self.lines.iter().collect() }
    }
}

pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

pub fn call(id: impl Into<Value>) -> Value {
    request(id, "tools/call", json!({"name": "show", "arguments": {"command": COMMAND}}))
}

pub fn response(id: impl Into<Value>, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "result": result})
}

pub fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

pub fn stateless(mut request: Value) -> Value {
    request["params"]["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    request
}

pub fn block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

pub fn text_result(text: &str) -> Value {
    json!({"content": [block(text)]})
}

pub fn text_of(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{result}"))
}

pub const COMMAND: &str = "show interface counters errors";

/// Error counters for `ports` ports, of which only Eth1/7 has errors.
pub fn table(ports: usize) -> String {
    let row = |port: &str, cells: [&str; 3]| format!("{port:12}{:>12}{:>12}{:>12}\n", cells[0], cells[1], cells[2]);
    let rows = (1..=ports).map(|port| row(&format!("Eth1/{port}"), ["0", if port == 7 { "4821" } else { "0" }, "0"]));
    row("Port", ["Align-Err", "FCS-Err", "Xmit-Err"]) + &"-".repeat(48) + "\n" + &rows.collect::<String>()
}

/// What the library makes of `text` as the output of [`COMMAND`].
pub fn compacted(text: &str) -> String {
    let options = nterse::Options { command: Some(COMMAND.into()), ..Default::default() };
    let compact = String::from_utf8(nterse::compact(text.as_bytes(), &options).unwrap().text).unwrap();
    assert!(compact.len() < text.len(), "this text does not shrink: {text}");
    compact
}
