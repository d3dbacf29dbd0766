//! Keeps secrets from the client, and their placeholders from the server.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use nterse::{Options, redact};
use serde_json::Value;

use super::json::{self, Edits, Json, Object};
use super::message::Message;

pub const REFUSAL: &str = "nterse did not send this call, because its arguments hold a placeholder such as <secret 1>. \
    A placeholder only stands for a secret that was hidden from you, and sending it would overwrite the real one. \
    Leave out the lines that have one, or ask the user to make this change.";

const WITHHELD: &str = "[withheld: it could not be redacted as JSON]";

/// No member of the protocol lies deeper. What does is redacted as data.
const MAX_DEPTH: usize = 8;

/// Members that hold more members of the protocol.
const CONTAINERS: [&str; 8] = ["result", "error", "params", "content", "contents", "resource", "messages", "task"];

/// Members that the client must get as they are, since it sends them back or checks data against them.
const PROTOCOL: [&str; 13] = [
    "jsonrpc",
    "id",
    "method",
    "_meta",
    "capabilities",
    "tools",
    "nextCursor",
    "cursor",
    "progressToken",
    "requestState",
    "requestedSchema",
    "elicitationId",
    "taskId",
];

/// Whether `message` calls a tool with a placeholder in its arguments.
pub fn writes_placeholder(message: &Message) -> bool {
    let Some(arguments) = message.params.get("arguments").filter(|_| message.is("tools/call")) else { return false };
    // Writing them again undoes any escapes.
    let plain = arguments.decode::<Value>().map(|arguments| arguments.to_string());
    redact::has_placeholder(plain.as_deref().unwrap_or(arguments.text()))
}

/// Redacts all that a server's message could show to a model, but for the parts that `edits` already replace.
pub fn redact_message(message: &Object, options: &Options, edits: &mut Edits) {
    redact_members(message, MAX_DEPTH, options, edits);
}

fn redact_members(object: &Object, depth: usize, options: &Options, edits: &mut Edits) {
    let opaque = match (object.string("type").as_deref(), object.string("mode").as_deref()) {
        (Some("image" | "audio"), _) => Some("data"),
        // The address that the user is asked to open.
        (_, Some("url")) => Some("url"),
        _ => None,
    };
    for (key, value) in object.members() {
        let name = key.decode::<String>().unwrap_or_default();
        if edits.is_settled(value) || PROTOCOL.contains(&&*name) || opaque == Some(&name) {
            continue;
        }
        let inner: Vec<Json> = match value.text().as_bytes()[0] {
            b'{' if name == "inputRequests" => value.object().members().map(|(_, request)| request).collect(),
            b'{' if CONTAINERS.contains(&&*name) => vec![value],
            b'[' if CONTAINERS.contains(&&*name) => value.items(),
            _ => Vec::new(),
        };
        if depth > 0 && !inner.is_empty() && inner.iter().all(|item| item.text().starts_with('{')) {
            inner.iter().for_each(|item| redact_members(&item.object(), depth - 1, options, edits));
        } else if let Some(redacted) = redacted(&name, value, options) {
            edits.replace(value, redacted);
        }
    }
}

/// The value of the member `name` without its secrets, if it has any.
fn redacted(name: &str, value: Json, options: &Options) -> Option<String> {
    match (name, value.lossy_string()) {
        ("text", Some(text)) => changed(&text, options).map(|text| json::quote(&text)),
        // A file that is not text is no more readable to a model than an image's bytes are.
        ("blob", Some(blob)) => {
            let text = String::from_utf8(BASE64.decode(blob).ok()?).ok().filter(|text| !text.contains('\0'))?;
            changed(&text, options).map(|text| json::quote(&BASE64.encode(text)))
        }
        _ => {
            // The name may be what marks the value as secret.
            let member = changed(&format!("{{{}:{}}}", json::quote(name), value.text()), options)?;
            let value = Json::parse(member.as_bytes()).and_then(|member| member.object().only_value());
            Some(value.map_or_else(|| json::quote(WITHHELD), |value| value.text().to_owned()))
        }
    }
}

fn changed(text: &str, options: &Options) -> Option<String> {
    Some(redact::text(text, options)).filter(|redacted| redacted != text)
}
