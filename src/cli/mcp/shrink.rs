//! Runs the texts of one tool result through the engine, and saves the original on request.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use nterse::{Content, Options, Profile, count_tokens};

use super::choice::Choice;
use super::fetch;
use crate::cli::save::{SAVED_LINE_TOKENS, SaveFlags};

/// Text stays as the server wrote it unless compacting saves one token in this many, and at least so many tokens.
const TOKENS_PER_SAVED: usize = 10;
const MIN_SAVED_TOKENS: usize = 8;
/// Counting tokens is slow, so in larger text only this much is counted, and the rest is taken to be like it.
const MAX_COUNTED_BYTES: usize = 16 * 1024;
/// No o200k token is longer, so text with more bytes than this for each token of the cap is surely over it.
const MAX_TOKEN_BYTES: usize = 128;

/// The texts of one result.
pub struct Texts<'a> {
    pub blocks: &'a [&'a str],
    /// Embedded resources and structured content. They are never compacted, but they count against the cap.
    pub others: &'a [&'a str],
}

#[derive(Default)]
pub struct Shrunk {
    /// One text for each block, or if `is_joined`, one for all the blocks and the other texts.
    pub texts: Vec<String>,
    pub is_joined: bool,
    /// The last text that was compacted or cut, and not only redacted.
    pub last_shrunk: Option<usize>,
    family: Option<String>,
    saved: Option<String>,
}

pub fn texts(texts: &Texts, choice: Choice, options: &Options) -> Result<Shrunk> {
    let Some(cap) = options.max_tokens.filter(|_| choice != Choice::Excluded) else {
        return each(texts.blocks, choice, options);
    };
    let all = [texts.blocks, texts.others].concat();
    if all.len() > 1 || texts.blocks.is_empty() {
        let shrunk = each(texts.blocks, choice, options)?;
        if fits(shrunk.texts.iter().map(String::as_str).chain(texts.others.iter().copied()), cap) {
            return Ok(shrunk);
        }
    }
    // The cap is for the whole result, and only one run over all of it can choose what to keep.
    let mut shrunk = Shrunk { is_joined: all.len() > 1 || texts.blocks.is_empty(), ..Shrunk::default() };
    shrunk.push(&join(&all), choice, options)?;
    Ok(shrunk)
}

/// Shrinks each block by itself, with no cap.
fn each(blocks: &[&str], choice: Choice, options: &Options) -> Result<Shrunk> {
    let (mut shrunk, options) = (Shrunk::default(), Options { max_tokens: None, ..options.clone() });
    blocks.iter().try_for_each(|block| shrunk.push(block, choice, &options))?;
    Ok(shrunk)
}

/// Like [`texts`], but also saves the original and ends the last text that shrank with its id.
pub fn and_save(original: &Texts, choice: Choice, mut options: Options, save: &SaveFlags) -> Result<Shrunk> {
    let mut saving = save.start(&options)?;
    options.fetch_hint = Some(fetch::hint(saving.id()));
    options.max_tokens = options.max_tokens.map(|cap| cap.saturating_sub(SAVED_LINE_TOKENS));
    let mut shrunk = texts(original, choice, &options)?;
    let Some(last) = shrunk.last_shrunk.map(|last| &mut shrunk.texts[last]) else { return Ok(shrunk) };

    *last = join(&[last, &format!("[saved: {}]\n", saving.id())]).into_owned();
    shrunk.saved = Some(saving.id().to_owned());
    let others = if shrunk.is_joined { original.others } else { &[] };
    saving.write_all(join(&[original.blocks, others].concat()).as_bytes())?;
    saving.finish()?;
    Ok(shrunk)
}

impl Shrunk {
    /// It leaves out the call's arguments, since a command can hold a password.
    pub fn ledger(&self, original: &Texts) -> String {
        let before = bytes(original.blocks) + if self.is_joined { bytes(original.others) } else { 0 };
        let after = bytes(&self.texts);
        let saved = before.saturating_sub(after) * 100 / before.max(1);
        let mut parts = vec![format!("{before} -> {after} bytes ({saved}% less)")];
        parts.extend(self.family.clone());
        parts.extend(self.saved.as_ref().map(|id| format!("saved as {id}")));
        parts.join(", ")
    }

    fn push(&mut self, original: &str, choice: Choice, options: &Options) -> Result<()> {
        let exact = if options.redacts() { nterse::redact::text(original, options) } else { original.to_owned() };
        let shorter = self.shorten(&exact, choice, &Options { redact: Some(false), ..options.clone() })?;
        if shorter.is_some() {
            self.last_shrunk = Some(self.texts.len());
        }
        self.texts.push(shorter.unwrap_or(exact));
        Ok(())
    }

    /// `text` compacted or cut, or `None` if it is to stay as it is.
    fn shorten(&mut self, text: &str, choice: Choice, options: &Options) -> Result<Option<String>> {
        let exceeded_cap = options.max_tokens.filter(|&cap| !fits([text], cap));
        let content = match choice {
            Choice::Compact => Content::Report,
            Choice::ByContent => nterse::content(text.as_bytes(), options),
            Choice::Exact | Choice::Excluded => Content::Other,
        };
        match (content, exceeded_cap) {
            (Content::Report, _) | (Content::Configuration, Some(_)) => {}
            (_, cap) => return Ok(cap.map(|cap| first_lines(text, cap, options))),
        }
        let compacted = nterse::compact(text.as_bytes(), options)?;
        let compact = String::from_utf8(compacted.text)?;
        let is_asked_for = choice == Choice::Compact || options.profile != Profile::Full || options.textfsm.is_some();
        let is_wanted = exceeded_cap.is_some()
            || !options.query.is_empty()
            || compact.len() < text.len() && (is_asked_for || is_worth_having(text, &compact));
        if is_wanted {
            self.family = self.family.take().or(compacted.report.families.into_iter().next());
        }
        Ok(is_wanted.then_some(compact))
    }
}

fn is_worth_having(text: &str, compact: &str) -> bool {
    let tokens = |text: &str| {
        let sample = &text.as_bytes()[..text.len().min(MAX_COUNTED_BYTES)];
        count_tokens(sample) * text.len() / sample.len().max(1)
    };
    let before = tokens(text);
    before.saturating_sub(tokens(compact)) >= MIN_SAVED_TOKENS.max(before / TOKENS_PER_SAVED)
}

fn fits<'a>(texts: impl IntoIterator<Item = &'a str> + Clone, cap: usize) -> bool {
    let bytes: usize = texts.clone().into_iter().map(str::len).sum();
    let tokens = || texts.into_iter().map(|text| count_tokens(text.as_bytes())).sum::<usize>();
    bytes <= cap || bytes / MAX_TOKEN_BYTES <= cap && tokens() <= cap
}

/// As much of the start of `text` as fits in `cap` with a marker. It ends within a line only if that is the first.
fn first_lines(text: &str, cap: usize, options: &Options) -> String {
    let way = options.fetch_hint.as_deref().unwrap_or("the result without --max-tokens");
    let cut_at = |end: usize| {
        let end =
            text[..text.floor_char_boundary(end)].rfind('\n').map_or(text.floor_char_boundary(end), |last| last + 1);
        join(&[&text[..end], &format!("[omitted: the last {} bytes; see {way}]\n", text.len() - end)]).into_owned()
    };
    let (mut fitting, mut too_long) = (0, text.len().min(cap.saturating_mul(MAX_TOKEN_BYTES)));
    while fitting + 1 < too_long {
        let middle = fitting.midpoint(too_long);
        if fits([cut_at(middle).as_str()], cap) { fitting = middle } else { too_long = middle }
    }
    let shortest = ["[omitted]", ""].map(String::from);
    [cut_at(fitting)].into_iter().chain(shortest).find(|cut| fits([cut.as_str()], cap)).unwrap_or_default()
}

/// Starts each block on a line of its own.
fn join<'a>(blocks: &[&'a str]) -> Cow<'a, str> {
    if let [only] = blocks {
        return Cow::Borrowed(only);
    }
    let mut joined = String::new();
    for block in blocks {
        if !joined.is_empty() && !joined.ends_with('\n') {
            joined.push('\n');
        }
        joined.push_str(block);
    }
    Cow::Owned(joined)
}

fn bytes(texts: &[impl AsRef<str>]) -> usize {
    texts.iter().map(|text| text.as_ref().len()).sum()
}
