//! Splits clean text into the output of single commands, and finds each one's spec.

use std::sync::Arc;

use bstr::ByteSlice;

use super::banner::lines_outside_banners;
use super::prompt::{self, Opener, is_prompt};
use crate::options::Options;
use crate::spec::{self, Spec};

/// A header that reveals a family comes within this much of its output.
const REVEALING_BYTES: usize = 4096;

/// The part of one command's output that lies in one window.
pub struct Output<'a> {
    /// The prompt or banner lines that open it, which are kept exact.
    pub opening: &'a [u8],
    pub body: &'a [u8],
    /// The command as hinted or echoed.
    pub command: Option<String>,
    pub spec: Option<Arc<Spec>>,
    /// It goes on from the previous window's last output.
    pub continued: bool,
    /// The input has stalled, so its lines may come one at a time.
    pub is_live: bool,
}

pub struct Detector {
    options: Options,
    /// The hint, until a prompt names another command.
    command: Option<String>,
    spec: Option<Arc<Spec>>,
    /// How much of the open output has been seen, or `None` if none is open.
    seen: Option<usize>,
    /// The name in the last sure prompt.
    host: Vec<u8>,
    /// How far a pasted transcript is indented, or `None` before its first line.
    margin: Option<usize>,
    is_live: bool,
}

impl Detector {
    pub fn new(options: &Options) -> Detector {
        let command = options.command.clone();
        Detector {
            options: options.clone(),
            command,
            spec: None,
            seen: None,
            host: Vec::new(),
            margin: None,
            is_live: false,
        }
    }

    pub fn split<'a>(&mut self, clean: &'a [u8]) -> Vec<Output<'a>> {
        let mut outputs = Vec::new();
        // The open output's opening is `start..body`. Context lines from `context` on go with the next prompt.
        let (mut start, mut body, mut context) = (0, 0, None);
        for (at, line) in lines_outside_banners(clean) {
            let end = clean.len().min(at + line.len() + 1);
            if let Some(opener) = self.opener(line, end == clean.len()) {
                let next = context.take().unwrap_or(at);
                if next > start {
                    outputs.push(self.output(&clean[start..body], &clean[body..next]));
                }
                self.open(&opener);
                (start, body) = (next, end);
            } else if at == body && body > start && prompt::is_timestamp(line) {
                body = end;
            } else if matches!(line.first(), Some(b'{' | b'[')) && prompt::is_context(line) {
                context.get_or_insert(at);
            } else {
                context = None;
            }
        }
        if start < clean.len() {
            outputs.push(self.output(&clean[start..body], &clean[body..]));
        }
        outputs
    }

    /// The command that the open output answers.
    pub fn command(&self) -> Option<String> {
        self.command.clone()
    }

    /// Takes note that the input has stalled.
    pub fn note_stall(&mut self) {
        self.is_live = true;
    }

    /// Takes note of a line that went out by itself.
    pub fn observe(&mut self, line: &[u8]) {
        if let Some(opener) = line.strip_suffix(b"\n").and_then(|line| self.opener(line, false)) {
            self.open(&opener);
        }
    }

    #[inline]
    fn opener<'a>(&mut self, line: &'a [u8], is_last: bool) -> Option<Opener<'a>> {
        let Some(margin) = self.margin else { return self.first_opener(line, is_last) };
        let indent = line.iter().take(margin).take_while(|&&byte| byte == b' ').count();
        let is_sure = |opener: &Opener| {
            !opener.doubtful
                || opener.host == self.host
                || (is_last && opener.command.is_empty() && line.trim_ascii_end().ends_with(b"#"))
        };
        prompt::opener(&line[indent..]).filter(is_sure).or_else(|| prompt::is_divider(line).then(Opener::default))
    }

    /// The first line may be indented, or be a command with no prompt.
    fn first_opener<'a>(&mut self, line: &'a [u8], is_last: bool) -> Option<Opener<'a>> {
        let text = line.trim_ascii();
        if text.is_empty() {
            return None;
        }
        self.margin = Some(if is_prompt(text) { line.len() - line.trim_ascii_start().len() } else { 0 });
        let command = text.strip_prefix(b"#").unwrap_or(text);
        let echo = || prompt::is_echo(command).then(|| Opener { command, ..Opener::default() });
        self.opener(line, is_last).or_else(echo)
    }

    fn open(&mut self, opener: &Opener) {
        if !opener.command.is_empty() {
            self.command = Some(prompt::device_command(opener.command).to_str_lossy().into_owned());
        }
        if !opener.host.is_empty() {
            opener.host.clone_into(&mut self.host);
        }
        (self.spec, self.seen) = (None, None);
    }

    fn output<'a>(&mut self, opening: &'a [u8], body: &'a [u8]) -> Output<'a> {
        let seen = self.seen.unwrap_or(0);
        if self.spec.is_none() && seen < REVEALING_BYTES && !body.trim_ascii().is_empty() {
            self.spec =
                spec::find(&self.options.specs, self.options.platform.as_deref(), self.command.as_deref(), body);
        }
        let continued = self.seen.replace(seen.saturating_add(body.len())).is_some();
        Output {
            opening,
            body,
            command: self.command.clone(),
            spec: self.spec.clone(),
            continued,
            is_live: self.is_live,
        }
    }
}

#[cfg(test)]
mod tests;
