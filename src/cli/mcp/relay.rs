//! The client's side of the proxy: which calls it waits for, and everything written to it.

use std::collections::BTreeMap;
use std::io::{self, StdoutLock, Write};
use std::sync::Mutex;
use std::sync::mpsc::Sender;

use super::json::Edits;
use super::line::{self, COMPACT_BYTES, Line};
use super::message::{self, Id, Message};
use super::tools::{ToolCall, Tools};
use super::{Ending, lock, log};

/// The most requests that may await an answer at once. Another gets an error.
const PENDING_CALLS: usize = 16_384;

#[derive(Clone)]
enum Call {
    Tool(ToolCall),
    ListTools {
        first_page: bool,
    },
    /// It stays open for as long as the client wants notifications.
    Subscription,
    Other,
}

pub struct Relay {
    tools: Tools,
    /// A call leaves this map under the lock on standard output, just before its answer is written.
    /// So it is answered once, its id is free by the time the client knows, and no exit cuts in between.
    pending: Mutex<BTreeMap<Id, Call>>,
    endings: Sender<Ending>,
}

impl Relay {
    pub fn new(tools: Tools, endings: Sender<Ending>) -> Relay {
        Relay { tools, pending: Mutex::default(), endings }
    }

    /// Notes a line from the client. Returns whether it goes on to the server.
    pub fn admit(&self, line: &[u8]) -> bool {
        let messages = Message::parse_all(line);
        if let [request] = &messages[..]
            && let Some(id) = request.asks()
            && let Some(result) = self.tools.answer(request)
        {
            self.write(&mut io::stdout().lock(), id.response("result", result).as_bytes(), []);
            return false;
        }
        let requests = || messages.iter().filter_map(|message| Some((message.asks()?, message)));
        let mut pending = lock(&self.pending);
        for id in messages.iter().filter_map(Message::cancels) {
            pending.remove(&id);
        }
        pending.extend(requests().map(|(id, request)| (id.clone(), Call::new(request))));
        let overloaded = pending.len() > PENDING_CALLS;
        drop(pending);

        if overloaded {
            let error = message::error(&format!("{PENDING_CALLS} calls are already waiting for the server"));
            requests().for_each(|(id, _)| self.refuse(id, &error));
        }
        !overloaded
    }

    /// Writes a line from the server, with its tool results compacted. Returns the calls that it answers.
    pub fn deliver(&self, line: Line) -> io::Result<Vec<Id>> {
        let line = match line {
            Line::Whole(line) => line,
            Line::Long(input) => {
                let mut client = io::stdout().lock();
                let answered = line::copy_long(input, &mut client);
                self.write(&mut client, b"", answered.iter().flatten());
                return answered.map(Vec::from_iter);
            }
        };
        let (mut edits, mut answered) = (Edits::new(&line), Vec::new());
        for message in Message::parse_all(&line) {
            let Some(id) = message.answers() else { continue };
            answered.push(id.clone());
            let call = lock(&self.pending).get(id).cloned().filter(|_| line.len() <= COMPACT_BYTES);
            let result = || message.members.object("result");
            match call {
                Some(Call::Tool(call)) => self.tools.edit_result(&call, &result(), &mut edits),
                Some(Call::ListTools { first_page }) => self.tools.edit_list(&result(), first_page, &mut edits),
                _ => {}
            }
        }
        self.write(&mut io::stdout().lock(), edits.apply().as_ref().unwrap_or(&line), &answered);
        Ok(answered)
    }

    /// Answers a call with a JSON-RPC `error`, unless it was answered or cancelled.
    pub fn refuse(&self, id: &Id, error: &str) {
        let mut client = io::stdout().lock();
        if self.awaits(id) {
            self.write(&mut client, id.response("error", error).as_bytes(), [id]);
        }
    }

    /// Ends every pending call with an error that names `cause`. Returns whether there were any.
    pub fn fail_pending(&self, cause: &str) -> bool {
        let _no_answer_is_half_written = io::stdout().lock();
        let pending: Vec<Id> = lock(&self.pending).keys().cloned().collect();
        pending.iter().for_each(|id| self.refuse(id, &message::error(cause)));
        !pending.is_empty()
    }

    pub fn awaits(&self, id: &Id) -> bool {
        lock(&self.pending).contains_key(id)
    }

    /// No answer is due.
    pub fn is_idle(&self) -> bool {
        lock(&self.pending).values().all(|call| matches!(call, Call::Subscription))
    }

    /// Tells the main thread why the proxy should stop.
    pub fn end(&self, ending: Ending) {
        let _ = self.endings.send(ending);
    }

    fn write<'i>(&self, client: &mut StdoutLock, line: &[u8], answered: impl IntoIterator<Item = &'i Id>) {
        for id in answered {
            lock(&self.pending).remove(id);
        }
        let line_end: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n" };
        if let Err(error) = client.write_all(line).and_then(|()| client.write_all(line_end)) {
            if error.kind() != io::ErrorKind::BrokenPipe {
                log(format_args!("cannot write to the client: {error}"));
            }
            self.end(Ending::ClientGone);
        }
    }
}

impl Call {
    fn new(request: &Message) -> Call {
        match request.method.as_deref() {
            Some("tools/call") => Call::Tool(ToolCall::new(&request.params)),
            Some("tools/list") => Call::ListTools { first_page: request.params.get("cursor").is_none() },
            Some("subscriptions/listen") => Call::Subscription,
            _ => Call::Other,
        }
    }
}
