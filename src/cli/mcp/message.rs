//! The little that the proxy needs to know of a JSON-RPC message.

use std::fmt;

use super::json::{self, Json, Object};

/// JSON-RPC's "internal error". Its message says what went wrong.
const INTERNAL_ERROR: i32 = -32603;

/// A request's id as JSON, spelt one way however its sender escaped it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(String);

impl Id {
    pub fn new(id: Json) -> Id {
        Id(id.decode::<String>().map_or_else(|| id.text().to_owned(), |text| json::quote(&text)))
    }

    /// The response whose `member`, `result` or `error`, is the JSON in `value`.
    pub fn response(&self, member: &str, value: impl fmt::Display) -> String {
        format!(r#"{{"jsonrpc":"2.0","id":{},"{member}":{value}}}"#, self.0)
    }
}

/// The `error` member for a failure that the proxy itself reports.
pub fn error(cause: &str) -> String {
    serde_json::json!({"code": INTERNAL_ERROR, "message": format!("nterse: {cause}")}).to_string()
}

/// A request, notification or response. Text that is none of these has no members.
#[derive(Default)]
pub struct Message<'a> {
    pub id: Option<Id>,
    pub method: Option<String>,
    pub params: Object<'a>,
    pub members: Object<'a>,
}

impl<'a> Message<'a> {
    pub fn parse(line: &'a [u8]) -> Message<'a> {
        let members: Object = serde_json::from_slice(line).unwrap_or_default();
        let id = members.get("id").map(Id::new);
        Message { id, method: members.string("method"), params: members.object("params"), members }
    }

    /// The messages in `line`: one, or several if it is a batch, as revision 2025-03-26 allows.
    pub fn parse_all(line: &'a [u8]) -> Vec<Message<'a>> {
        match serde_json::from_slice::<Vec<Json>>(line) {
            Ok(batch) => batch.iter().map(|item| Message::parse(item.text().as_bytes())).collect(),
            Err(_) => vec![Message::parse(line)],
        }
    }

    pub fn is(&self, method: &str) -> bool {
        self.method.as_deref() == Some(method)
    }

    /// Its id, if it is a request.
    pub fn asks(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| self.method.is_some())
    }

    /// Its id, if it is a response. Each side numbers its own requests, so an id alone tells nothing.
    pub fn answers(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| self.method.is_none())
    }

    /// The request that it cancels.
    pub fn cancels(&self) -> Option<Id> {
        self.params.get("requestId").filter(|_| self.is("notifications/cancelled")).map(Id::new)
    }

    /// The protocol revision that a request in the stateless style names.
    pub fn stateless_version(&self) -> Option<String> {
        self.params.object("_meta").string("io.modelcontextprotocol/protocolVersion")
    }
}
