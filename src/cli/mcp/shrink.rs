//! Runs the text blocks of one tool result through the engine, and saves the original on request.

use std::io::Write;

use anyhow::Result;
use nterse::Options;

use super::fetch;
use crate::cli::save::{SAVED_LINE_TOKENS, SaveFlags};

pub struct Shrunk {
    /// One text for each block, or one for all of them if they were joined.
    pub texts: Vec<String>,
    family: Option<String>,
    saved: Option<String>,
}

/// Compacts `blocks`, or returns `None` if none of them gets smaller.
pub fn texts(blocks: &[&str], options: &Options) -> Result<Option<Shrunk>> {
    let mut shrunk = each(blocks, options)?;
    let tokens = || shrunk.texts.iter().map(|text| nterse::count_tokens(text.as_bytes())).sum::<usize>();
    if blocks.len() > 1 && options.max_tokens.is_some_and(|cap| bytes(&shrunk.texts) > cap && tokens() > cap) {
        // The cap is for the whole result, and only one run over all of it can choose what to keep.
        shrunk = each(&[&join(blocks)], options)?;
    }
    Ok(shrunk.if_smaller_than(blocks))
}

fn each(blocks: &[&str], options: &Options) -> Result<Shrunk> {
    let mut shrunk = Shrunk { texts: Vec::new(), family: None, saved: None };
    for &block in blocks {
        let compacted = nterse::compact(block.as_bytes(), options)?;
        let text = String::from_utf8(compacted.text)?;
        shrunk.family = shrunk.family.or(compacted.report.families.into_iter().next());
        shrunk.texts.push(if text.len() < block.len() { text } else { block.to_owned() });
    }
    Ok(shrunk)
}

/// Like [`texts`], but also saves the original and ends the last changed text with its id.
pub fn and_save(blocks: &[&str], mut options: Options, save: &SaveFlags) -> Result<Option<Shrunk>> {
    let mut saving = save.start(&options)?;
    options.fetch_hint = Some(fetch::hint(saving.id()));
    options.max_tokens = options.max_tokens.map(|cap| cap.saturating_sub(SAVED_LINE_TOKENS));
    let Some(mut shrunk) = texts(blocks, &options)? else { return Ok(None) };

    let changed = shrunk.texts.iter().zip(blocks).rposition(|(text, block)| text != block);
    let last = &mut shrunk.texts[changed.unwrap_or(0)];
    *last = join(&[last, &format!("[saved: {}]\n", saving.id())]);
    shrunk.saved = Some(saving.id().to_owned());
    let Some(shrunk) = shrunk.if_smaller_than(blocks) else { return Ok(None) };
    saving.write_all(join(blocks).as_bytes())?;
    saving.finish()?;
    Ok(Some(shrunk))
}

impl Shrunk {
    /// It leaves out the call's arguments, since a command can hold a password.
    pub fn ledger(&self, blocks: &[&str]) -> String {
        let (before, after) = (bytes(blocks), bytes(&self.texts));
        let mut parts = vec![format!("{before} -> {after} bytes ({}% less)", (before - after) * 100 / before)];
        parts.extend(self.family.clone());
        parts.extend(self.saved.as_ref().map(|id| format!("saved as {id}")));
        parts.join(", ")
    }

    fn if_smaller_than(self, blocks: &[&str]) -> Option<Shrunk> {
        (bytes(&self.texts) < bytes(blocks)).then_some(self)
    }
}

/// Starts each block on a line of its own.
fn join(blocks: &[&str]) -> String {
    let mut joined = String::new();
    for block in blocks {
        if !joined.is_empty() && !joined.ends_with('\n') {
            joined.push('\n');
        }
        joined.push_str(block);
    }
    joined
}

fn bytes(texts: &[impl AsRef<str>]) -> usize {
    texts.iter().map(|text| text.as_ref().len()).sum()
}
