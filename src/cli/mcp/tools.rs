//! The changes that the proxy makes to tool results, and to the list of tools.

use nterse::Options;
use serde_json::{Value, json};

use super::choice::{Choice, ToolFlags};
use super::json::{self, Edits, Json, Object};
use super::message::Message;
use super::mirror::{self, Mirror};
use super::shrink::{self, Shrunk, Texts};
use super::{fetch, log, secrets};
use crate::cli::save::SaveFlags;

pub struct Tools {
    pub options: Options,
    /// `None` without `--save`.
    pub save: Option<SaveFlags>,
    pub choices: ToolFlags,
    pub keep_structured: bool,
    pub quiet: bool,
}

/// What a `tools/call` request says about its result.
#[derive(Clone)]
pub struct ToolCall {
    /// Escaped, for logs.
    name: String,
    command: Option<String>,
    choice: Choice,
}

/// A block of a result that holds text.
struct Block<'a> {
    /// Its place among blocks of all kinds.
    index: usize,
    quoted: Json<'a>,
    text: String,
    is_resource: bool,
}

impl Tools {
    pub fn call(&self, params: &Object) -> ToolCall {
        let (name, arguments) = (params.string("name").unwrap_or_default(), params.object("arguments"));
        let choice = self.choices.choose(&name, &arguments);
        ToolCall { name: name.escape_debug().to_string(), command: arguments.string("command"), choice }
    }

    /// The result of a request that is ours to answer.
    pub fn answer(&self, request: &Message) -> Option<Value> {
        if let Some(save) = self.save.as_ref().filter(|_| fetch::is_called_by(request)) {
            return Some(fetch::call(&save.store, &self.options, request));
        }
        if !self.refuses(request) {
            return None;
        }
        // A tool error, unlike a JSON-RPC error, is shown to the model, which can then put it right.
        let mut result = json!({"content": [{"type": "text", "text": secrets::REFUSAL}], "isError": true});
        if request.stateless_version().is_some() {
            result["resultType"] = "complete".into();
        }
        Some(result)
    }

    pub fn refuses(&self, request: &Message) -> bool {
        self.options.redacts() && secrets::writes_placeholder(request)
    }

    pub fn edit_list(&self, result: &Object, first_page: bool, edits: &mut Edits) {
        let Some(list) = result.get("tools").filter(|list| list.text().starts_with('[')) else { return };
        let tools: Vec<Object> = list.items().into_iter().map(Json::object).collect();
        if !self.keep_structured {
            // A client rejects a result that lacks the structured content which this schema promises.
            tools.iter().for_each(|tool| edits.remove_member(tool, "outputSchema"));
        }
        let is_listed = || tools.iter().any(|tool| tool.string("name").as_deref() == Some(fetch::NAME));
        if self.save.is_some() && first_page && !is_listed() {
            edits.append_item(list, &fetch::definition().to_string());
        }
    }

    /// Compacts, cuts and redacts the texts of `result`. What it leaves untouched has yet to be redacted.
    pub fn edit_result(&self, call: &ToolCall, result: &Object, edits: &mut Edits) {
        if result.string("resultType").is_some_and(|kind| kind != "complete") {
            return;
        }
        let content = result.items("content");
        let all_blocks = content.iter().enumerate().filter_map(Block::new);
        let (resources, blocks): (Vec<Block>, Vec<Block>) = all_blocks.partition(|block| block.is_resource);
        let texts: Vec<&str> = blocks.iter().map(|block| block.text.as_str()).collect();
        let structured = result.get("structuredContent").filter(|_| !self.keep_structured);
        let mirror = structured.and_then(|structured| mirror::find(structured, &texts));
        let mut others: Vec<&str> = resources.iter().map(|block| block.text.as_str()).collect();
        others.extend(structured.filter(|_| mirror.is_none()).map(Json::text));
        let original = Texts { blocks: &texts, others: &others };

        let is_error = result.decode("isError") == Some(true);
        let choice = if is_error && call.choice != Choice::Excluded { Choice::Exact } else { call.choice };
        let shrunk = self.shrink(call, choice, &original);
        if shrunk.last_shrunk.is_some() && !self.quiet {
            log(format_args!("{}: {}", call.name, shrunk.ledger(&original)));
        }

        if shrunk.is_joined {
            let mut is_text = vec![false; content.len()];
            blocks.iter().chain(&resources).for_each(|block| is_text[block.index] = true);
            let mut kept = vec![json!({"type": "text", "text": shrunk.texts[0]}).to_string()];
            kept.extend(content.iter().zip(is_text).filter(|(_, is_text)| !is_text).map(|(item, _)| self.shown(*item)));
            return replace_content(result, &format!("[{}]", kept.join(",")), structured, edits);
        }
        for (block, text) in blocks.iter().zip(&shrunk.texts) {
            if block.text == *text { edits.keep(block.quoted) } else { edits.replace(block.quoted, json::quote(text)) }
        }
        match mirror {
            Some(Mirror::Text(copy)) => {
                if texts[0] != shrunk.texts[0] {
                    edits.replace(copy, json::quote(&shrunk.texts[0]));
                }
                structured.into_iter().for_each(|all| edits.keep(all));
            }
            Some(Mirror::Copy) if shrunk.last_shrunk.is_some() => edits.remove_member(result, "structuredContent"),
            _ => {}
        }
    }

    /// A block of content as the client may see it.
    fn shown(&self, block: Json) -> String {
        let mut edits = Edits::new(block.text().as_bytes());
        if self.options.redacts() {
            secrets::redact_message(&block.object(), &self.options, &mut edits);
        }
        edits.apply().map_or_else(|| block.text().to_owned(), |edited| String::from_utf8_lossy(&edited).into_owned())
    }

    /// If compacting fails, as a query can, the texts are still redacted and capped.
    fn shrink(&self, call: &ToolCall, choice: Choice, texts: &Texts) -> Shrunk {
        let mut options = self.options.clone();
        options.command = call.command.clone().or(options.command);
        if let Some(save) = &self.save {
            match shrink::and_save(texts, choice, options.clone(), save) {
                Ok(shrunk) => return shrunk,
                Err(error) => log(format_args!("{}: not saved: {error:#}", call.name)),
            }
        }
        shrink::texts(texts, choice, &options).unwrap_or_else(|error| {
            log(format_args!("{}: not compacted: {error:#}", call.name));
            shrink::texts(texts, Choice::Exact, &options).expect("exact text does not go through the engine")
        })
    }
}

/// Gives `result` the `content`, in place of its own and of its `structured` content.
fn replace_content(result: &Object, content: &str, structured: Option<Json>, edits: &mut Edits) {
    match (result.get("content"), structured) {
        (Some(old), _) => {
            edits.replace(old, content.to_owned());
            structured.inspect(|_| edits.remove_member(result, "structuredContent"));
        }
        (None, _) => edits.replace_member(result, "structuredContent", format!("\"content\":{content}")),
    }
}

impl<'a> Block<'a> {
    fn new((index, block): (usize, &Json<'a>)) -> Option<Block<'a>> {
        let block = block.object();
        let (quoted, is_resource) = match block.string("type")?.as_str() {
            "text" => (block.get("text")?, false),
            "resource" => (block.object("resource").get("text")?, true),
            _ => return None,
        };
        Some(Block { index, quoted, text: quoted.lossy_string()?, is_resource })
    }
}
