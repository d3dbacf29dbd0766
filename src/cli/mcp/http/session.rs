//! The protocol style that opens with `initialize`, as in revisions 2025-03-26 to 2025-11-25.

use std::sync::mpsc;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use bstr::ByteSlice;
use ureq::http::{HeaderMap, HeaderValue, Method, StatusCode};

use super::endpoint::{Connection, Endpoint, Failure};
use super::replies::Replies;
use super::{VERSION_HEADER, own_result};
use crate::cli::mcp::json::Object;
use crate::cli::mcp::message::Message;
use crate::cli::mcp::relay::Relay;

const SESSION_HEADER: &str = "mcp-session-id";
const INITIALIZED: &[u8] = br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;

/// How long the first call waits for the GET stream, on which the server may send it a request.
/// Some servers send no headers until they have an event.
const LISTEN_WAIT: Duration = Duration::from_millis(250);

/// The longest pause between attempts to open the GET stream while the server is unreachable.
const MAX_BACKOFF: Duration = Duration::from_secs(30);

pub struct Session {
    /// The client's own request, with which an expired session is opened again.
    initialize: Vec<u8>,
    id: Option<HeaderValue>,
    version: OnceLock<HeaderValue>,
}

impl Session {
    /// Sends `initialize`. The caller passes its result to [`Session::agree`].
    pub fn open<'a>(
        endpoint: &'a Endpoint,
        connection: &'a Connection,
        initialize: &[u8],
    ) -> Result<(Arc<Session>, Replies<'a>), Failure> {
        let response = endpoint.send(connection, Method::POST, &HeaderMap::new(), Some(initialize))?;
        let id = response.headers().get(SESSION_HEADER).cloned();
        let session = Session { initialize: initialize.to_vec(), id, version: OnceLock::new() };
        let replies = Replies::new(endpoint, connection, Some(session.headers()), response);
        Ok((Arc::new(session), replies))
    }

    pub fn agree(&self, initialize_result: &Object) {
        if let Some(version) = initialize_result.string("protocolVersion").and_then(|version| version.parse().ok()) {
            let _ = self.version.set(version);
        }
    }

    pub fn headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        for (name, value) in [(SESSION_HEADER, self.id.as_ref()), (VERSION_HEADER, self.version.get())] {
            if let Some(value) = value {
                headers.insert(name, value.clone());
            }
        }
        headers
    }

    /// The specification says 404. The Python SDK before 1.26, and servers that follow the TypeScript SDK's
    /// example, say 400 and "No valid session ID provided".
    pub fn has_expired(&self, failure: &Failure) -> bool {
        let blames_session = || failure.body.to_ascii_lowercase().contains_str("session");
        self.id.is_some()
            && (failure.status == Some(StatusCode::NOT_FOUND)
                || failure.status == Some(StatusCode::BAD_REQUEST) && blames_session() && !is_answer(&failure.body))
    }

    /// Repeats the handshake, which a stdio client has no reason to do by itself.
    pub fn renew(&self, endpoint: &Endpoint, connection: &Connection) -> Result<Arc<Session>, Failure> {
        let (session, replies) = Session::open(endpoint, connection, &self.initialize)?;
        own_result(endpoint, replies, |result| session.agree(result))?;
        endpoint.send(connection, Method::POST, &session.headers(), Some(INITIALIZED))?;
        Ok(session)
    }

    /// Relays what the server sends outside any call, until it refuses the stream or the session is replaced.
    pub fn listen(self: &Arc<Self>, endpoint: Arc<Endpoint>, relay: Arc<Relay>) {
        let (session, headers) = (Arc::downgrade(self), self.headers());
        let (tried, first_try) = mpsc::channel();
        thread::spawn(move || {
            let connection = endpoint.connection();
            let mut replies = Replies::unopened(&endpoint, &connection, Some(headers));
            let mut backoff = Duration::ZERO;
            while session.strong_count() > 0 {
                let opened = replies.reconnect();
                let _ = tried.send(());
                match opened.map_err(|failure| failure.status) {
                    Ok(()) => backoff = Duration::ZERO,
                    // 409 says that the server has yet to notice that the last stream dropped.
                    Err(Some(status)) if !status.is_server_error() && status != StatusCode::CONFLICT => return,
                    Err(_) => backoff = (backoff * 2).clamp(LISTEN_WAIT, MAX_BACKOFF),
                }
                while let Ok(Some(line)) = replies.read() {
                    let _ = relay.deliver(line);
                }
                thread::sleep(replies.retry() + backoff);
            }
        });
        let _ = first_try.recv_timeout(LISTEN_WAIT);
    }

    pub fn close(&self, endpoint: &Endpoint) {
        if self.id.is_some() {
            let _ = endpoint.send(&endpoint.connection(), Method::DELETE, &self.headers(), None);
        }
    }
}

/// An error with the call's own id may come from a tool that has run, and speak of its session with a device.
fn is_answer(body: &[u8]) -> bool {
    let message = Message::parse(body);
    let text = message.members.object("error").string("message").unwrap_or_default().to_ascii_lowercase();
    message.id.is_some() && !text.contains("session id")
}
