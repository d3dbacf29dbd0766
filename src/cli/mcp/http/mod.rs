//! A server reached by Streamable HTTP. Each message is a POST on a thread of its own.

mod endpoint;
mod flags;
mod post;
mod replies;
mod session;
mod stateless;

use std::collections::BTreeMap;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;

use self::endpoint::{Connection, Endpoint, Failure};
pub use self::flags::HeaderFlags;
use self::post::Post;
use self::replies::Replies;
use self::session::Session;
use self::stateless::Stateless;
use super::json::Object;
use super::line::Line;
use super::message::{self, Id, Message};
use super::relay::Relay;
use super::{Forward, STOP_WAIT, Server, lock, wait_until};

const VERSION_HEADER: &str = "mcp-protocol-version";

/// The most messages that wait their turn before we stop reading from the client.
const MAX_QUEUED_MESSAGES: usize = 1024;

/// How long later messages wait behind one that the server should see first.
const ORDER_WAIT: Duration = Duration::from_secs(10);

pub struct Remote {
    link: Arc<Link>,
    dispatcher: JoinHandle<()>,
}

/// What the POSTs to one server share.
struct Link {
    endpoint: Arc<Endpoint>,
    relay: Arc<Relay>,
    session: Mutex<Option<Arc<Session>>>,
    stateless: Mutex<Stateless>,
    in_flight: Mutex<BTreeMap<Id, Arc<Connection>>>,
}

impl Remote {
    pub fn start(url: &str, headers: &HeaderFlags, relay: Arc<Relay>) -> Result<(Remote, Forward)> {
        let link = Arc::new(Link {
            endpoint: Arc::new(Endpoint::new(url, headers.headers()?)?),
            relay,
            session: Mutex::default(),
            stateless: Mutex::default(),
            in_flight: Mutex::default(),
        });
        let (queue, lines) = mpsc::sync_channel(MAX_QUEUED_MESSAGES);
        let dispatching = Arc::clone(&link);
        let dispatcher = thread::spawn(move || lines.into_iter().for_each(|line| dispatching.dispatch(line)));
        Ok((Remote { link, dispatcher }, Box::new(move |line| drop(queue.send(line)))))
    }
}

impl Server for Remote {
    fn finish(&self, patience: Duration) -> Option<ExitStatus> {
        wait_until(patience, || self.dispatcher.is_finished());
        None
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        let link = Arc::clone(&self.link);
        let closing = thread::spawn(move || lock(&link.session).take().map(|session| session.close(&link.endpoint)));
        wait_until(STOP_WAIT, || closing.is_finished());
    }
}

impl Link {
    fn dispatch(self: &Arc<Self>, line: Vec<u8>) {
        if line.trim_ascii().is_empty() {
            return;
        }
        let Some(id) = Message::parse(&line).cancels() else { return self.post(line) };
        // In the stateless style, closing the call's connection is the whole signal.
        let connection = lock(&self.in_flight).remove(&id);
        if lock(&self.stateless).version.is_none() {
            self.post(line);
        }
        connection.inspect(|connection| connection.close());
    }

    /// Requests run side by side. The handshake and notifications keep their place in the order.
    fn post(self: &Arc<Self>, line: Vec<u8>) {
        let message = Message::parse(&line);
        let keeps_order = message.is("initialize") || (message.method.is_some() && message.id.is_none());
        let (id, version) = (message.asks().cloned(), message.stateless_version());
        let connection = self.endpoint.connection();
        if let Some(id) = &id {
            lock(&self.in_flight).insert(id.clone(), Arc::clone(&connection));
        }
        if version.is_some() || message.is("initialize") {
            lock(&self.stateless).version = version;
        }

        let (link, call, (running, done)) = (Arc::clone(self), id.clone(), mpsc::channel::<()>());
        let spawned = thread::Builder::new().spawn(move || {
            let replies = Post::new(&link, &connection, line.trim_ascii()).run();
            drop(running);
            if let Some(replies) = replies {
                replies.finish();
            }
            if call.is_none_or(|id| link.land(&id, &connection)) {
                link.endpoint.release(connection);
            }
        });
        if let (Err(error), Some(id)) = (spawned, id) {
            lock(&self.in_flight).remove(&id);
            self.relay.refuse(&id, &message::error(&format!("cannot start another call: {error}")));
        }
        if keeps_order {
            let _ = done.recv_timeout(ORDER_WAIT);
        }
    }

    /// Ends a call's flight. Returns false if a cancellation, or a new call with its id, got there first.
    fn land(&self, id: &Id, connection: &Arc<Connection>) -> bool {
        let mut in_flight = lock(&self.in_flight);
        in_flight.get(id).is_some_and(|flying| Arc::ptr_eq(flying, connection)) && in_flight.remove(id).is_some()
    }
}

/// Reads the result of a request that the proxy made for itself, which the client never sees.
fn own_result<T>(endpoint: &Endpoint, mut replies: Replies, read: impl FnOnce(&Object) -> T) -> Result<T, Failure> {
    while let Line::Whole(line) = replies.next()? {
        let message = Message::parse(&line);
        if let Some(result) = message.members.get("result") {
            return Ok(read(&result.object()));
        } else if message.answers().is_some() {
            break;
        }
    }
    Err(endpoint.failure("answered with an error"))
}
