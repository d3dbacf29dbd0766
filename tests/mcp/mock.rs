//! An HTTP server on loopback, which a test answers one request at a time.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;

use crate::proxy::PATIENCE;

pub struct Mock {
    pub url: String,
    requests: Receiver<Exchange>,
}

/// A request that awaits its response. Dropping it hangs up.
pub struct Exchange {
    start: String,
    headers: HashMap<String, String>,
    pub body: String,
    stream: TcpStream,
}

impl Mock {
    pub fn start() -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, (sender, requests)) = (format!("http://{}/mcp", listener.local_addr().unwrap()), mpsc::channel());
        thread::spawn(move || listener.incoming().try_for_each(|stream| sender.send(Exchange::read(stream.unwrap()))));
        Mock { url, requests }
    }

    /// The next request, whose first line must begin with `start`.
    pub fn expect(&self, start: &str) -> Exchange {
        let exchange = self.requests.recv_timeout(PATIENCE).unwrap();
        assert!(exchange.start.starts_with(start), "{} {}", exchange.start, exchange.body);
        exchange
    }

    pub fn is_quiet(&self) -> bool {
        self.requests.try_recv().is_err()
    }
}

impl Exchange {
    fn read(stream: TcpStream) -> Exchange {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut reader = BufReader::new(&stream);
        let mut head = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let start = head.next().unwrap_or_default();
        let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
        let headers: HashMap<_, _> = head.filter_map(header).collect();
        let mut body = String::new();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        reader.take(length).read_to_string(&mut body).unwrap();
        Exchange { start, headers, body, stream }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn message(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    /// Sends a status, with any header lines after it, and a body.
    pub fn reply(mut self, head: &str, body: impl ToString) {
        let body = body.to_string();
        self.write(&format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn json(self, body: impl ToString) {
        self.reply("200 OK\r\nContent-Type: application/json", body);
    }

    pub fn open_stream(mut self) -> Exchange {
        self.write("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/event-stream; charset=utf-8\r\n\r\n");
        self
    }

    pub fn event(&mut self, message: &Value) {
        self.write(&format!("data: {message}\n\n"));
    }

    pub fn write(&mut self, text: &str) {
        self.stream.write_all(text.as_bytes()).unwrap();
    }

    pub fn wait_for_hang_up(mut self) {
        let read = self.stream.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(read, Ok(0) | Err(ErrorKind::ConnectionReset)), "{read:?}");
    }
}
