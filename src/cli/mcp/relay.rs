//! The client's side of the proxy: which calls it waits for, and everything written to it.

use std::collections::BTreeMap;
use std::io::{self, StdoutLock, Write};
use std::sync::Mutex;
use std::sync::mpsc::Sender;

use super::json::Edits;
use super::line::{self, Line, MAX_MESSAGE_BYTES};
use super::message::{self, Id, Message};
use super::tools::{ToolCall, Tools};
use super::{Ending, lock, log, secrets};

/// The most requests that may await an answer at once. Another gets an error.
const MAX_PENDING_CALLS: usize = 16_384;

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
        if messages.iter().any(|message| self.tools.refuses(message)) {
            for (id, _) in requests() {
                let refusal = id.response("error", message::error(secrets::REFUSAL));
                self.write(&mut io::stdout().lock(), refusal.as_bytes(), []);
            }
            return false;
        }
        let mut pending = lock(&self.pending);
        for id in messages.iter().filter_map(Message::cancels) {
            pending.remove(&id);
        }
        pending.extend(requests().map(|(id, request)| (id.clone(), Call::new(request, &self.tools))));
        let overloaded = pending.len() > MAX_PENDING_CALLS;
        drop(pending);

        if overloaded {
            let error = message::error(&format!("{MAX_PENDING_CALLS} calls are already waiting for the server"));
            requests().for_each(|(id, _)| self.refuse(id, &error));
        }
        !overloaded
    }

    /// Writes a line from the server, compacted and redacted. Returns the calls that it answers.
    pub fn deliver(&self, line: Line) -> io::Result<Vec<Id>> {
        let line = match line {
            Line::Whole(line) => line,
            Line::Long(input) => {
                let cause = format!("the server sent a message of over {MAX_MESSAGE_BYTES} bytes, which was dropped");
                log(&cause);
                let answered = line::skip_long(input)?;
                answered.iter().for_each(|id| self.refuse(id, &message::error(&cause)));
                return Ok(Vec::from_iter(answered));
            }
        };
        let (mut edits, mut answered) = (Edits::new(&line), Vec::new());
        let (messages, options) = (Message::parse_all(&line), &self.tools.options);
        for message in &messages {
            let call = message.answers().and_then(|id| lock(&self.pending).get(id).cloned());
            answered.extend(message.answers().cloned());
            let result = || message.members.object("result");
            match call {
                Some(Call::Tool(call)) => self.tools.edit_result(&call, &result(), &mut edits),
                Some(Call::ListTools { first_page }) => self.tools.edit_list(&result(), first_page, &mut edits),
                _ => {}
            }
            if options.redacts() {
                secrets::redact_message(&message.members, options, &mut edits);
            }
        }
        // Servers print banners and debugging text too, and clients log them.
        let is_text = options.redacts() && messages.iter().any(|message| message.members.members().next().is_none());
        let mut edited = edits.apply();
        if is_text {
            let text = String::from_utf8_lossy(edited.as_ref().unwrap_or(&line));
            edited = Some(nterse::redact::text(&text, options)).filter(|new| *new != text).map(Vec::from).or(edited);
        }
        self.write(&mut io::stdout().lock(), edited.as_ref().unwrap_or(&line), &answered);
        Ok(answered)
    }

    /// Answers a call with a JSON-RPC `error`, unless it was answered or cancelled.
    pub fn refuse(&self, id: &Id, error: &str) {
        let mut client = io::stdout().lock();
        if self.awaits(id) {
            // It may quote the server.
            let (response, options) = (id.response("error", error), &self.tools.options);
            let mut edits = Edits::new(response.as_bytes());
            if options.redacts() {
                secrets::redact_message(&Message::parse(response.as_bytes()).members, options, &mut edits);
            }
            self.write(&mut client, edits.apply().as_deref().unwrap_or(response.as_bytes()), [id]);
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
    fn new(request: &Message, tools: &Tools) -> Call {
        match request.method.as_deref() {
            Some("tools/call") => Call::Tool(tools.call(&request.params)),
            Some("tools/list") => Call::ListTools { first_page: request.params.get("cursor").is_none() },
            Some("subscriptions/listen") => Call::Subscription,
            _ => Call::Other,
        }
    }
}
