//! The only changes that the proxy makes: to tool results, and to the list of tools.

use anyhow::Result;
use nterse::Options;
use serde_json::Value;

use super::json::{self, Edits, Json, Object};
use super::message::Message;
use super::mirror::{self, Mirror};
use super::shrink::{self, Shrunk};
use super::{fetch, log};
use crate::cli::save::SaveFlags;

pub struct Tools {
    pub options: Options,
    /// `None` without `--save`.
    pub save: Option<SaveFlags>,
    pub keep_structured: bool,
    pub quiet: bool,
}

/// What a `tools/call` request says about its result.
#[derive(Clone)]
pub struct ToolCall {
    /// Escaped, for logs.
    name: String,
    command: Option<String>,
}

impl ToolCall {
    pub fn new(params: &Object) -> ToolCall {
        let name = params.string("name").unwrap_or_default().escape_debug().to_string();
        ToolCall { name, command: params.object("arguments").string("command") }
    }
}

/// A text block of a result.
struct Block<'a> {
    /// Its place among blocks of all kinds.
    index: usize,
    quoted: Json<'a>,
    text: String,
}

impl Tools {
    /// The result of a request that is ours to answer.
    pub fn answer(&self, request: &Message) -> Option<Value> {
        let save = self.save.as_ref().filter(|_| fetch::is_called_by(request))?;
        Some(fetch::call(&save.store, &self.options, request))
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

    pub fn edit_result(&self, call: &ToolCall, result: &Object, edits: &mut Edits) {
        let is_complete = result.string("resultType").is_none_or(|kind| kind == "complete");
        if !is_complete || result.decode("isError") == Some(true) {
            return;
        }
        let content = result.items("content");
        let blocks: Vec<Block> = content.iter().enumerate().filter_map(Block::new).collect();
        let texts: Vec<&str> = blocks.iter().map(|block| block.text.as_str()).collect();
        let shrunk = match self.shrink(call, &texts) {
            Ok(Some(shrunk)) => shrunk,
            Ok(None) => return,
            Err(error) => return log(format_args!("{}: not compacted: {error:#}", call.name)),
        };
        if !self.quiet {
            log(format_args!("{}: {}", call.name, shrunk.ledger(&texts)));
        }

        let mut joined_away = vec![false; content.len()];
        blocks[shrunk.texts.len()..].iter().for_each(|block| joined_away[block.index] = true);
        edits.remove_items(&content, |index| joined_away[index]);
        for (block, text) in blocks.iter().zip(&shrunk.texts).filter(|(block, text)| block.text != **text) {
            edits.replace(block.quoted, json::quote(text));
        }
        let structured = result.get("structuredContent").filter(|_| !self.keep_structured);
        match structured.and_then(|structured| mirror::find(structured, &texts)) {
            Some(Mirror::Text(copy)) => edits.replace(copy, json::quote(&shrunk.texts[0])),
            Some(Mirror::Copy) => edits.remove_member(result, "structuredContent"),
            None => {}
        }
    }

    fn shrink(&self, call: &ToolCall, texts: &[&str]) -> Result<Option<Shrunk>> {
        let mut options = self.options.clone();
        options.command = call.command.clone().or(options.command);
        if let Some(save) = &self.save {
            match shrink::and_save(texts, options.clone(), save) {
                Err(error) => log(format_args!("{}: not saved: {error:#}", call.name)),
                saved => return saved,
            }
        }
        shrink::texts(texts, &options)
    }
}

impl<'a> Block<'a> {
    fn new((index, block): (usize, &Json<'a>)) -> Option<Block<'a>> {
        let block = block.object();
        let quoted = block.get("text").filter(|_| block.string("type").as_deref() == Some("text"))?;
        Some(Block { index, quoted, text: quoted.decode()? })
    }
}
