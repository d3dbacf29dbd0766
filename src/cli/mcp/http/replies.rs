//! The messages in an HTTP response: one JSON document, or a stream of events that may be resumed.

use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use sse_core::{SseDecoder, SseEvent};
use ureq::http::{HeaderMap, Method, Response, StatusCode};
use ureq::{Body, BodyReader};

use super::endpoint::{Connection, Endpoint, Failure};
use crate::cli::mcp::STOP_WAIT;
use crate::cli::mcp::line::{Line, MAX_MESSAGE_BYTES};

/// The wait before reconnecting, unless the server names its own with `retry`.
const RETRY_WAIT: Duration = Duration::from_secs(1);
const MIN_RETRY: Duration = Duration::from_millis(10);

/// How many reconnections in a row may bring nothing before a call fails.
const MAX_FRUITLESS_RESUMES: u32 = 3;

/// A connection that lasted this long was healthy, even if it was silent.
const HEALTHY_AGE: Duration = Duration::from_secs(5);

pub struct Replies<'a> {
    endpoint: &'a Endpoint,
    connection: &'a Connection,
    /// The headers with which a dropped stream can be resumed. The stateless style has none.
    session: Option<HeaderMap>,
    body: Option<BufReader<BodyReader<'static>>>,
    /// `None` for a JSON body.
    events: Option<SseDecoder>,
    retry: Duration,
    /// When the last connection was made, and how many have brought nothing.
    connected: Instant,
    fruitless: u32,
}

impl<'a> Replies<'a> {
    /// An event stream that has yet to be opened with [`Replies::reconnect`].
    pub fn unopened(endpoint: &'a Endpoint, connection: &'a Connection, session: Option<HeaderMap>) -> Replies<'a> {
        let events = Some(SseDecoder::with_limit(const { NonZeroUsize::new(MAX_MESSAGE_BYTES).unwrap() }));
        let connected = Instant::now();
        Replies { endpoint, connection, session, body: None, events, retry: RETRY_WAIT, connected, fruitless: 0 }
    }

    /// The replies to a POST.
    pub fn new(
        endpoint: &'a Endpoint,
        connection: &'a Connection,
        session: Option<HeaderMap>,
        response: Response<Body>,
    ) -> Replies<'a> {
        let mut replies = Replies::unopened(endpoint, connection, session);
        replies.events.take_if(|_| !is_event_stream(&response));
        replies.body = Some(BufReader::new(response.into_body().into_reader()));
        replies
    }

    /// The next message on the way to an answer. A stream that drops is resumed if the server allows it.
    pub fn next(&mut self) -> Result<Line<'static>, Failure> {
        loop {
            let mut failure = match self.read() {
                Ok(Some(line)) => return Ok(line),
                Ok(None) => self.endpoint.failure("closed its reply without an answer"),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    return Err(self.endpoint.failure(format_args!("sent {error}")));
                }
                Err(error) => self.endpoint.failure(format_args!("hung up before it answered: {error}")),
            };
            if self.connected.elapsed() > HEALTHY_AGE {
                self.fruitless = 0;
            }
            loop {
                let is_resumable = self.session.is_some() && self.last_event_id().is_some();
                if !is_resumable || self.fruitless == MAX_FRUITLESS_RESUMES || self.connection.is_closed() {
                    return Err(failure);
                }
                self.fruitless += 1;
                thread::sleep(self.retry);
                match self.reconnect() {
                    Ok(()) => break,
                    Err(refusal) if refusal.status.is_some_and(|status| status.is_client_error()) => {
                        failure.cause += &format!("; when asked to resume, {}", refusal.cause);
                        return Err(failure);
                    }
                    Err(_) => {}
                }
            }
        }
    }

    /// The next message on this connection, or `None` at its end.
    pub fn read(&mut self) -> io::Result<Option<Line<'static>>> {
        let Some(events) = &mut self.events else {
            return self
                .body
                .take()
                .map_or(Ok(None), |body| Line::read(BufReader::new(OneLine(body)), MAX_MESSAGE_BYTES));
        };
        let Some(body) = &mut self.body else { return Ok(None) };
        while let available @ [_, ..] = body.fill_buf()? {
            let (mut unread, last_id) = (available, events.last_event_id().cloned());
            let event = events.next(&mut unread);
            let used = available.len() - unread.len();
            body.consume(used);
            if events.last_event_id() != last_id.as_ref() {
                self.fruitless = 0;
            }
            let too_long =
                |_| io::Error::new(io::ErrorKind::InvalidData, format!("an event over {MAX_MESSAGE_BYTES} bytes"));
            match event.transpose().map_err(too_long)? {
                Some(SseEvent::Retry(milliseconds)) => {
                    self.retry = MIN_RETRY.max(Duration::from_millis(milliseconds.into()))
                }
                Some(SseEvent::Message(event)) if event.event == "message" && !event.data.trim().is_empty() => {
                    let mut line = event.data.into_bytes();
                    join_lines(&mut line);
                    return Ok(Some(Line::Whole(line)));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Opens the stream with a GET, from after the last event seen.
    pub fn reconnect(&mut self) -> Result<(), Failure> {
        self.body = None;
        let mut headers = self.session.clone().unwrap_or_default();
        if let Some(id) = self.last_event_id().and_then(|id| id.parse().ok()) {
            headers.insert("last-event-id", id);
        }
        let response = self.endpoint.send(self.connection, Method::GET, &headers, None)?;
        if !is_event_stream(&response) {
            let status = Some(StatusCode::METHOD_NOT_ALLOWED);
            return Err(Failure { status, ..self.endpoint.failure("offers no event stream") });
        }
        self.events.iter_mut().for_each(SseDecoder::reconnect);
        self.body = Some(BufReader::new(response.into_body().into_reader()));
        self.connected = Instant::now();
        Ok(())
    }

    pub fn retry(&self) -> Duration {
        self.retry
    }

    /// Reads to the end of the response, so that its connection can be used again. A server that
    /// leaves the stream open loses the connection.
    pub fn finish(self) {
        let Some(mut body) = self.body else { return };
        let (finished, watch) = mpsc::channel::<()>();
        let connection = self.connection;
        thread::scope(|scope| {
            scope.spawn(move || {
                if watch.recv_timeout(STOP_WAIT) == Err(RecvTimeoutError::Timeout) {
                    connection.close();
                }
            });
            let _ = io::copy(&mut body, &mut io::sink());
            drop(finished);
        });
    }

    fn last_event_id(&self) -> Option<&str> {
        self.events.as_ref()?.last_event_id().map(|id| &**id)
    }
}

fn is_event_stream(response: &Response<Body>) -> bool {
    response.body().mime_type().is_some_and(|kind| kind.trim().eq_ignore_ascii_case("text/event-stream"))
}

/// JSON over HTTP may span lines, but not over stdio. Its strings hold no raw line ends, so this is safe.
pub fn join_lines(json: &mut [u8]) {
    json.iter_mut().filter(|byte| matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = b' ');
}

struct OneLine<R>(R);

impl<R: Read> Read for OneLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| join_lines(&mut buffer[..count]))
    }
}
