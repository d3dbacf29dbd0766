//! One client message's way to the server, and the way back of all that the server sends in reply.

use std::sync::Arc;

use serde_json::json;
use ureq::http::{HeaderMap, Method};

use super::endpoint::{Connection, Failure};
use super::replies::{Replies, join_lines};
use super::session::Session;
use super::{Link, own_result};
use crate::cli::mcp::json::{Edits, Json};
use crate::cli::mcp::line::Line;
use crate::cli::mcp::message::{self, Id, Message};
use crate::cli::mcp::{lock, log};

/// The server's error for headers that disagree with the body.
const HEADER_MISMATCH: i64 = -32020;

/// The most pages of tools that are read to learn which arguments belong in headers.
const MAX_TOOL_PAGES: usize = 1000;

pub struct Post<'a> {
    link: &'a Link,
    connection: &'a Connection,
    body: &'a [u8],
    message: Message<'a>,
    unanswered: Vec<Id>,
    /// The session that this message opens.
    opened: Option<Arc<Session>>,
}

impl<'a> Post<'a> {
    pub fn new(link: &'a Link, connection: &'a Connection, body: &'a [u8]) -> Post<'a> {
        let unanswered = Message::parse_all(body).iter().filter_map(Message::asks).cloned().collect();
        Post { link, connection, body, message: Message::parse(body), unanswered, opened: None }
    }

    /// Sees that each request gets an answer or an error. Returns what is left of a successful response.
    pub fn run(mut self) -> Option<Replies<'a>> {
        self.exchange().map_err(|failure| self.report(failure)).ok()
    }

    fn exchange(&mut self) -> Result<Replies<'a>, Failure> {
        let session = lock(&self.link.session).clone();
        let mut replies = match session {
            _ if self.message.is("initialize") => self.open_session()?,
            Some(session) if self.message.stateless_version().is_none() => self.send_in(&session)?,
            _ => self.send_stateless()?,
        };
        while !self.unanswered.is_empty() {
            let line = match replies.next()? {
                Line::Whole(line) => Line::Whole(self.inspect(line)?),
                long => long,
            };
            let hung_up = |error| self.link.endpoint.failure(format_args!("hung up as it answered: {error}"));
            let answered = self.link.relay.deliver(line).map_err(hung_up)?;
            self.unanswered.retain(|id| !answered.contains(id));
        }
        Ok(replies)
    }

    fn open_session(&mut self) -> Result<Replies<'a>, Failure> {
        let (session, replies) = Session::open(&self.link.endpoint, self.connection, self.body)?;
        *lock(&self.link.session) = Some(Arc::clone(&session));
        self.opened = Some(session);
        Ok(replies)
    }

    fn send_in(&self, session: &Arc<Session>) -> Result<Replies<'a>, Failure> {
        let send = |session: &Session| self.send(self.body, &session.headers(), Some(session.headers()));
        match send(session) {
            // The server has not acted on the request, so it is safe to send it again.
            Err(failure) if session.has_expired(&failure) && !self.unanswered.is_empty() => {
                let renewed = self.renew(session).map_err(|again| Failure {
                    cause: format!("{}; when asked for a new session, {}", failure.cause, again.cause),
                    body: Vec::new(),
                    ..failure
                })?;
                send(&renewed)
            }
            Ok(replies) if self.message.is("notifications/initialized") => {
                self.listen(session);
                Ok(replies)
            }
            sent => sent,
        }
    }

    /// Replaces an expired session, unless another call already has.
    fn renew(&self, expired: &Arc<Session>) -> Result<Arc<Session>, Failure> {
        let mut current = lock(&self.link.session);
        if let Some(newer) = current.as_ref().filter(|current| !Arc::ptr_eq(current, expired)) {
            return Ok(Arc::clone(newer));
        }
        let renewed = expired.renew(&self.link.endpoint, self.connection)?;
        log("the server ended the session, so a new one was opened");
        self.listen(&renewed);
        Ok(Arc::clone(current.insert(renewed)))
    }

    fn listen(&self, session: &Arc<Session>) {
        session.listen(Arc::clone(&self.link.endpoint), Arc::clone(&self.link.relay));
    }

    fn send_stateless(&self) -> Result<Replies<'a>, Failure> {
        let derive = || lock(&self.link.stateless).headers(&self.message);
        let headers = derive();
        let failure = match self.send(self.body, &headers, None) {
            Err(failure) if self.message.is("tools/call") => failure,
            sent => return sent,
        };
        // A client may call a tool that it listed in an earlier run, or whose schema has changed since.
        let code = Message::parse(&failure.body).members.object("error").decode("code");
        if code == Some(HEADER_MISMATCH) && self.list_tools().is_ok() && derive() != headers {
            return self.send(self.body, &derive(), None);
        }
        Err(failure)
    }

    fn list_tools(&self) -> Result<(), Failure> {
        let mut meta: serde_json::Map<_, _> = self.message.params.decode("_meta").unwrap_or_default();
        meta.remove("progressToken");
        let mut request = json!({"jsonrpc": "2.0", "id": "nterse", "method": "tools/list", "params": {"_meta": meta}});
        for _ in 0..MAX_TOOL_PAGES {
            let body = request.to_string().into_bytes();
            let headers = lock(&self.link.stateless).headers(&Message::parse(&body));
            let cursor = own_result(&self.link.endpoint, self.send(&body, &headers, None)?, |result| {
                lock(&self.link.stateless).learn(&result.items("tools"));
                result.string("nextCursor")
            })?;
            let Some(cursor) = cursor else { break };
            request["params"]["cursor"] = cursor.into();
        }
        Ok(())
    }

    fn send(&self, body: &[u8], headers: &HeaderMap, session: Option<HeaderMap>) -> Result<Replies<'a>, Failure> {
        let response = self.link.endpoint.send(self.connection, Method::POST, headers, Some(body))?;
        Ok(Replies::new(&self.link.endpoint, self.connection, session, response))
    }

    /// Takes from a reply what later requests need, before the client can send them.
    fn inspect(&self, line: Vec<u8>) -> Result<Vec<u8>, Failure> {
        let (reply, mut edits) = (Message::parse(&line), Edits::new(&line));
        if reply.id.is_none() && reply.method.is_none() && !line.trim_ascii_start().starts_with(b"[") {
            // An error with no id can only be about this request.
            let failure = self.link.endpoint.failure("sent something other than a JSON-RPC answer");
            return Err(Failure { body: line, ..failure });
        }
        if let Some(session) = &self.opened {
            session.agree(&reply.members.object("result"));
        } else if self.message.is("tools/list") && self.message.stateless_version().is_some() {
            let tools = reply.members.object("result").items("tools");
            let usable = lock(&self.link.stateless).learn(&tools);
            edits.remove_items(&tools, |index| !usable[index]);
        }
        Ok(edits.apply().unwrap_or(line))
    }

    /// Passes on the server's own JSON-RPC error if it sent one, and otherwise names the cause.
    fn report(&self, mut failure: Failure) {
        if self.connection.is_closed() {
            return;
        }
        join_lines(&mut failure.body);
        let reply = Message::parse(&failure.body);
        let is_error = |error: &Json| error.object().decode::<i64>("code").and(error.object().get("message")).is_some();
        let error = reply.members.get("error").filter(is_error);
        if error.is_some() && reply.answers().is_some_and(|id| self.unanswered == std::slice::from_ref(id)) {
            let _ = self.link.relay.deliver(Line::Whole(failure.body));
            return;
        }
        // Clients try `server/discover` to learn the server's style, so a refusal is no news.
        if !(self.message.is("server/discover") && failure.status.is_some_and(|status| status == 400)) {
            log(&failure.cause);
        }
        let error = error.map_or_else(|| message::error(&failure.cause), |error| error.text().to_owned());
        self.unanswered.iter().for_each(|id| self.link.relay.refuse(id, &error));
    }
}
