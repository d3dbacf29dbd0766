//! The tool that `--save` adds, with which an agent that has no shell reads a saved original.

use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};
use nterse::store::Excerpt;
use serde::Deserialize;
use serde_json::{Value, json};

use super::message::Message;
use crate::cli::save::StoreFlag;

pub const NAME: &str = "nterse_fetch";

/// The most text that one call returns. The rest is a call away.
const PAGE_BYTES: usize = 32 * 1024;

pub fn definition() -> Value {
    json!({
        "name": NAME,
        "description": "Read the original of a tool result that ends in [saved: ID], to get what was omitted. \
            Narrow it with match or lines.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "id": {"type": "string"},
                "match": {"type": "string", "description": "Regex, ignoring case: whole records and rows that match"},
                "lines": {"type": "string", "description": "A range from 1, such as 7-20"},
                "offset": {"type": "integer", "description": "Bytes to skip, to continue a long excerpt"},
            },
            "required": ["id"],
        },
        "annotations": {"readOnlyHint": true, "openWorldHint": false},
    })
}

/// How an `[omitted: ...]` marker tells the agent to get the rest.
pub fn hint(id: &str) -> String {
    format!("{NAME} id={id}")
}

pub fn is_called_by(request: &Message) -> bool {
    request.is("tools/call") && request.params.string("name").as_deref() == Some(NAME)
}

/// The call's result. A mistake is a tool error, which the model sees and can put right.
pub fn call(store: &StoreFlag, request: &Message) -> Value {
    let fetched = fetch(store, request.params.get("arguments").map_or("{}", |arguments| arguments.text()));
    let is_error = fetched.is_err();
    let text = fetched.unwrap_or_else(|error| format!("{error:#}"));
    let mut result = json!({"content": [{"type": "text", "text": text}], "isError": is_error});
    if request.stateless_version().is_some() {
        result["resultType"] = "complete".into();
    }
    result
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    id: String,
    r#match: Option<String>,
    /// Models send a single line's number as a number.
    lines: Option<Value>,
    offset: Option<usize>,
}

fn fetch(store: &StoreFlag, arguments: &str) -> Result<String> {
    let Arguments { id, r#match, lines, offset } = serde_json::from_str(arguments).context("invalid arguments")?;
    let lines = lines.map(|lines| lines.as_str().map_or_else(|| lines.to_string(), String::from));
    let excerpt = match (r#match.filter(|pattern| !pattern.is_empty()), lines.filter(|range| !range.is_empty())) {
        (Some(_), Some(_)) => bail!("give match or lines, not both"),
        (Some(pattern), None) => Excerpt::matching(&pattern, true).context("match")?,
        (None, range) => Excerpt::lines(range.as_deref().unwrap_or("1-"))?,
    };
    // Labels are refused: they are easy to guess, and the store holds the user's other captures too.
    let (store, unknown) = (store.open()?, || format!("no saved result has the id {id:?}"));
    let snapshot = match store.find(&id) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => bail!(unknown()),
        found => found?,
    };
    ensure!(snapshot.id() == id, unknown());

    let mut page = Page { offset: offset.unwrap_or(0), bytes: Vec::new(), total: 0 };
    let found = store.excerpt(&snapshot, &excerpt, &mut page)?;
    ensure!(!found || page.offset < page.total, "the offset is past the excerpt's {} bytes", page.total);
    Ok(if found { page.into_text() } else { format!("nothing in {id} matches") })
}

/// Keeps [`PAGE_BYTES`] of what is written, from `offset` on.
struct Page {
    offset: usize,
    bytes: Vec<u8>,
    total: usize,
}

impl Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let wanted = bytes.iter().skip(self.offset.saturating_sub(self.total));
        self.bytes.extend(wanted.take(PAGE_BYTES - self.bytes.len()));
        self.total += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Page {
    fn into_text(self) -> String {
        if self.offset + self.bytes.len() == self.total {
            return String::from_utf8_lossy(&self.bytes).into_owned();
        }
        let last_character = || self.bytes.len() - bstr::decode_last_utf8(&self.bytes).1;
        let end = memchr::memrchr(b'\n', &self.bytes).map_or_else(last_character, |newline| newline + 1);
        let (text, next) = (String::from_utf8_lossy(&self.bytes[..end]), self.offset + end);
        let line_end = if text.ends_with('\n') { "" } else { "\n" };
        format!("{text}{line_end}[omitted: {} more bytes; call again with offset={next}]\n", self.total - next)
    }
}
