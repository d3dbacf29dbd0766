//! The only changes that the proxy makes: to tool results, and to the list of tools.

use anyhow::Result;
use nterse::{Options, Report};

use super::json::{self, Edits, Json, Object};
use super::log;
use super::mirror::{self, Mirror};

pub struct Tools {
    pub options: Options,
    pub keep_structured: bool,
    pub quiet: bool,
}

/// What a `tools/call` request says about its result.
#[derive(Clone)]
pub struct ToolCall {
    name: String,
    command: Option<String>,
}

impl ToolCall {
    pub fn new(params: &Object) -> ToolCall {
        ToolCall {
            name: params.string("name").unwrap_or_default(),
            command: params.object("arguments").string("command"),
        }
    }
}

/// A text block of a result.
struct Block<'a> {
    quoted: Json<'a>,
    text: String,
}

/// The text that takes a block's place.
struct Smaller {
    quoted: String,
    bytes: usize,
    report: Report,
}

impl Tools {
    pub fn edit_list(&self, result: &Object, _first_page: bool, edits: &mut Edits) {
        let Some(tools) = result.get("tools") else { return };
        if !self.keep_structured {
            // A client rejects a result that lacks the structured content which this schema promises.
            tools.items().iter().for_each(|tool| edits.remove_member(&tool.object(), "outputSchema"));
        }
    }

    pub fn edit_result(&self, call: &ToolCall, result: &Object, edits: &mut Edits) {
        let is_complete = result.string("resultType").is_none_or(|kind| kind == "complete");
        if !is_complete || result.decode("isError") == Some(true) {
            return;
        }
        let content = result.items("content");
        let blocks: Vec<Block> = content.iter().filter_map(|block| Block::new(&block.object())).collect();
        let smaller: Result<Vec<_>> = blocks.iter().map(|block| self.compact(call, block)).collect();
        let smaller = match smaller {
            Ok(smaller) if smaller.iter().any(Option::is_some) => smaller,
            Ok(_) => return,
            Err(error) => return log(format_args!("{}: not compacted: {error:#}", call.name.escape_debug())),
        };
        if !self.quiet {
            log(ledger(call, &blocks, &smaller));
        }

        let texts: Vec<&str> = blocks.iter().map(|block| block.text.as_str()).collect();
        let structured = result.get("structuredContent").filter(|_| !self.keep_structured);
        match (structured.and_then(|structured| mirror::find(structured, &texts)), &smaller[..]) {
            (Some(Mirror::Text(text)), [Some(smaller)]) => edits.replace(text, smaller.quoted.clone()),
            (Some(_), _) => edits.remove_member(result, "structuredContent"),
            (None, _) => {}
        }
        for (block, smaller) in blocks.iter().zip(smaller) {
            if let Some(smaller) = smaller {
                edits.replace(block.quoted, smaller.quoted);
            }
        }
    }

    fn compact(&self, call: &ToolCall, block: &Block) -> Result<Option<Smaller>> {
        let mut options = self.options.clone();
        options.command = call.command.clone().or(options.command);
        let compacted = nterse::compact(block.text.as_bytes(), &options)?;
        let text = String::from_utf8(compacted.text)?;
        let smaller = Smaller { quoted: json::quote(&text), bytes: text.len(), report: compacted.report };
        Ok((text.len() < block.text.len() && smaller.quoted.len() < block.quoted.text().len()).then_some(smaller))
    }
}

impl<'a> Block<'a> {
    fn new(block: &Object<'a>) -> Option<Block<'a>> {
        let quoted = block.get("text").filter(|_| block.string("type").as_deref() == Some("text"))?;
        Some(Block { quoted, text: quoted.decode()? })
    }
}

/// The call's arguments stay out of it, since a command can hold a password.
fn ledger(call: &ToolCall, blocks: &[Block], smaller: &[Option<Smaller>]) -> String {
    let before: usize = blocks.iter().map(|block| block.text.len()).sum();
    let sizes = blocks.iter().zip(smaller).map(|(block, new)| new.as_ref().map_or(block.text.len(), |new| new.bytes));
    let after: usize = sizes.sum();
    let saved = (before - after) * 100 / before;
    let mut line = format!("{}: {before} -> {after} bytes ({saved}% less)", call.name.escape_debug());
    if let Some(family) = smaller.iter().flatten().find_map(|smaller| smaller.report.families.first()) {
        line += &format!(", {family}");
    }
    line
}
