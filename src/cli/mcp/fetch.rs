//! The tool that `--save` adds, with which an agent that has no shell reads a saved original.

use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};
use nterse::store::{Excerpt, Snapshot, Store};
use nterse::{Capture, Options, Profile};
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
        "description": "Read the original of a tool result that ends in [saved: ID], or ask a question of it, \
            without touching the device. Prefer where and count_by to filtering and counting by eye.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "id": {"type": "string"},
                "match": {"type": "string", "description": "Regex, ignoring case: whole records and rows that match"},
                "where": {"type": "array", "items": {"type": "string"}, "description":
                    "Tests that must all hold: CRC>0, state!=up, name~^Gi, uptime<1h, prefix contains 192.0.2.7"},
                "fields": {"type": "array", "items": {"type": "string"}, "description":
                    "Show only the name and these fields. An unknown one lists the real ones"},
                "count_by": {"type": "array", "items": {"type": "string"}, "description": "Count by these fields"},
                "profile": {"type": "string", "enum": Profile::ALL.map(Profile::name)},
                "max_tokens": {"type": "integer"},
                "since": {"type": "string", "description": "An earlier id: show only what changed"},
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
pub fn call(store: &StoreFlag, proxy: &Options, request: &Message) -> Value {
    let fetched = fetch(store, proxy, request.params.get("arguments").map_or("{}", |arguments| arguments.text()));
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
    r#where: Option<List>,
    fields: Option<List>,
    count_by: Option<List>,
    profile: Option<String>,
    max_tokens: Option<usize>,
    since: Option<String>,
    /// Models send a single line's number as a number.
    lines: Option<Value>,
    offset: Option<usize>,
}

/// Models send a list of one as a string.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of strings")]
enum List {
    One(String),
    Many(Vec<String>),
}

fn items(list: Option<&List>) -> impl Iterator<Item = &str> {
    let items = match list {
        Some(List::One(item)) => std::slice::from_ref(item),
        Some(List::Many(items)) => items,
        None => &[],
    };
    items.iter().map(String::as_str).filter(|item| !item.trim().is_empty())
}

/// Models fill the arguments that they do not use with empty strings.
fn given(argument: Option<&String>) -> Option<&str> {
    argument.map(String::as_str).filter(|text| !text.is_empty())
}

impl Arguments {
    /// The proxy's own profile, cap and hints do not apply: the agent asks for what those left out.
    fn options(&self, proxy: &Options) -> Result<Options> {
        let names = |list| items(list).flat_map(|item| item.split(',')).map(String::from).collect();
        let profile = |name| Profile::from_name(name).with_context(|| format!("no profile is called {name:?}"));
        let mut options = Options {
            specs: proxy.specs.clone(),
            profile: given(self.profile.as_ref()).map(profile).transpose()?.unwrap_or_default(),
            redact: Some(proxy.redacts()),
            placeholders: proxy.placeholders.clone(),
            max_tokens: self.max_tokens.filter(|&cap| cap > 0),
            fetch_hint: Some(hint(&self.id)),
            ..Options::default()
        };
        options.query.pattern = given(self.r#match.as_ref()).map(String::from);
        options.query.ignore_case = true;
        options.query.tests = items(self.r#where.as_ref()).map(String::from).collect();
        options.query.fields = names(self.fields.as_ref());
        options.query.count_by = names(self.count_by.as_ref());
        options.query.check()?;
        Ok(options)
    }
}

fn fetch(store: &StoreFlag, proxy: &Options, arguments: &str) -> Result<String> {
    let arguments: Arguments = serde_json::from_str(arguments).context("invalid arguments")?;
    let (options, since) = (arguments.options(proxy)?, given(arguments.since.as_ref()));
    let lines = arguments.lines.as_ref().map(|lines| lines.as_str().map_or_else(|| lines.to_string(), String::from));
    let lines = given(lines.as_ref());
    let is_filtered = !options.query.is_empty() || options.profile != Profile::Full || options.max_tokens.is_some();
    ensure!(lines.is_none() || !is_filtered && since.is_none(), "give lines or a question such as match, not both");
    let store = store.open()?;
    let snapshot = find(&store, &arguments.id)?;

    let mut page = Page { offset: arguments.offset.unwrap_or(0), bytes: Vec::new(), total: 0 };
    if let Some(since) = since {
        write_changes(&store, &find(&store, since)?, &snapshot, &options, &mut page)?;
    } else if is_filtered {
        store.excerpt(&snapshot, &Excerpt::filtered(&options)?, &mut page)?;
    } else if !store.excerpt(&snapshot, &Excerpt::lines(lines.unwrap_or("1-"))?.redacted_by(&options), &mut page)? {
        return Ok(format!("nothing in {} matches", arguments.id));
    }
    ensure!(page.offset < page.total.max(1), "the offset is past the excerpt's {} bytes", page.total);
    Ok(page.into_text())
}

/// Labels are refused: they are easy to guess, and the store holds the user's other captures too.
fn find(store: &Store, id: &str) -> Result<Snapshot> {
    match store.find(id) {
        Ok(snapshot) if snapshot.id() == id => Ok(snapshot),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => bail!("no saved result has the id {id:?}"),
    }
}

fn write_changes(store: &Store, old: &Snapshot, new: &Snapshot, options: &Options, page: &mut Page) -> Result<()> {
    // Both sides are read with the same hints, or their records could be split differently.
    let options = old.hints(&new.hints(options));
    let difference = Capture::read(store.read(old)?, &options)?.diff(&Capture::read(store.read(new)?, &options)?);
    Ok(match options.max_tokens {
        Some(cap) => difference.write_within(cap, "call again without max_tokens", page),
        None => difference.write(page),
    }?)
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
