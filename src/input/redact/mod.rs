//! Replaces secrets with placeholders such as `<secret 3>`, and leaves every other byte as it is.
//!
//! [`compact`](crate::compact) does this by itself when [`Options::redacts`] holds. This module is for text that is
//! to stay exact in every other way.
//!
//! ```
//! let options = nterse::Options::default();
//! let config = "snmp-server community Tern-4rq81 RO 23\nsnmp-server host 192.0.2.9 Tern-4rq81\n";
//! let redacted = nterse::redact::text(config, &options);
//! assert_eq!(redacted, "snmp-server community <secret 1> RO 23\nsnmp-server host 192.0.2.9 <secret 1>\n");
//! assert!(nterse::redact::has_placeholder(&redacted));
//! ```

// `lines` skips the lines that have no clue, such as `pass` or `$`. `scanner` cuts each other line into `tokens`, and
// has `shapes`, `table`, `scopes` and `value` look for secrets by the `rules`. It works on bytes, before any parser,
// so text that is malformed or passes through is searched like any other.
mod escapes;
mod judge;
mod lines;
mod placeholder;
mod rules;
mod scanner;
mod scopes;
mod shapes;
mod table;
mod tokens;
mod value;

use std::io;
use std::sync::Arc;

use bstr::{ByteSlice, ByteVec};

use self::lines::Clues;
use self::placeholder::Edit;
pub use self::placeholder::has_placeholder;
use self::rules::Rules;
use self::scanner::{Scanner, WITHHELD_LINE};
use super::binary::is_binary;
use super::{Decoder, pager, prompt, terminal};
use crate::options::{Options, Placeholders};
use crate::panics;

/// Input is checked and searched in blocks of this size, so the result does not depend on how it was pushed.
const BLOCK_BYTES: usize = 64 * 1024;
/// In fewer bytes, one keystroke such as Ctrl-U would look like binary data.
const MIN_BINARY_BYTES: usize = 128;
/// The longest line, or the longest string in a line of JSON or XML. A longer one is withheld.
const MAX_LINE_BYTES: usize = 64 * 1024 * 1024;

const WITHHELD_BINARY: &str = "[withheld: the rest is binary data, which cannot be searched for secrets]\n";
const WITHHELD_FAULT: &str = "[withheld: the rest, because a bug stopped the search for secrets]\n";

type Emit<'e> = &'e mut dyn FnMut(&[u8]) -> io::Result<()>;

/// `text` with its secrets replaced, whatever [`Options::redact`] says. The options give the user's own rules
/// and the placeholders' numbers.
pub fn text(text: &str, options: &Options) -> String {
    let (mut stream, mut redacted) = (Stream::new(options), Vec::with_capacity(text.len()));
    let emit = &mut |bytes: &[u8]| io::Write::write_all(&mut redacted, bytes);
    stream.push(text.as_bytes(), emit).and_then(|()| stream.flush(true, emit)).expect("a Vec takes any bytes");
    redacted.into_string_lossy()
}

/// Copies `input` to `output` as [`text`] would redact it, in bounded memory. UTF-16 becomes UTF-8.
pub fn copy(mut input: impl io::BufRead, mut output: impl io::Write, options: &Options) -> io::Result<()> {
    let (mut decoder, mut stream) = (Decoder::new(BLOCK_BYTES), Stream::new(options));
    let write = &mut |bytes: &[u8]| output.write_all(bytes);
    while let bytes @ [_, ..] = input.fill_buf()? {
        let length = bytes.len();
        decoder.push(bytes, &mut |text| stream.push(text, write))?;
        input.consume(length);
    }
    decoder.flush(true, &mut |text| stream.push(text, write))?;
    stream.flush(true, write)?;
    output.flush()
}

/// Redacts a stream of UTF-8 if the options ask for that, and otherwise hands it on untouched.
pub(crate) struct Redactor(Option<Stream>);

impl Redactor {
    pub fn new(options: &Options) -> Redactor {
        Redactor(options.redacts().then(|| Stream::new(options)))
    }

    pub fn push(&mut self, bytes: &[u8], emit: Emit) -> io::Result<()> {
        match &mut self.0 {
            Some(stream) => stream.push(bytes, emit),
            None => emit(bytes),
        }
    }

    /// Emits what is held. Unless this is the `last` of the input, it keeps back what may prove to be a secret.
    pub fn flush(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        self.0.as_mut().map_or(Ok(()), |stream| stream.flush(last, emit))
    }
}

struct Stream {
    rules: Arc<Rules>,
    numbers: Placeholders,
    scanner: Scanner,
    state: State,
    /// An unfinished line, and then `unchecked` bytes of the next block.
    held: Vec<u8>,
    unchecked: usize,
    /// How much to hold before the next search. It grows by a factor, so that a long line takes linear time.
    search_at: usize,
    /// How much of `held` a stall has already emitted.
    shown: usize,
    out: Vec<u8>,
}

#[derive(PartialEq)]
enum State {
    Searching,
    WithholdingLine,
    WithholdingRest,
}

impl Stream {
    fn new(options: &Options) -> Stream {
        Stream {
            rules: Rules::of(&options.specs),
            numbers: options.placeholders.clone(),
            scanner: Scanner::default(),
            state: State::Searching,
            held: Vec::new(),
            unchecked: 0,
            search_at: 0,
            shown: 0,
            out: Vec::new(),
        }
    }

    fn push(&mut self, mut bytes: &[u8], emit: Emit) -> io::Result<()> {
        while !bytes.is_empty() && self.state != State::WithholdingRest {
            let (block, rest) = bytes.split_at(bytes.len().min(BLOCK_BYTES - self.unchecked));
            self.held.extend_from_slice(block);
            (bytes, self.unchecked) = (rest, self.unchecked + block.len());
            if self.unchecked == BLOCK_BYTES {
                self.check_block(false, emit)?;
                if self.held.len() >= self.search_at {
                    self.search(false, emit)?;
                }
            }
        }
        Ok(())
    }

    fn flush(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        self.check_block(last, emit)?;
        self.search(last, emit)?;
        let safe = panics::contain(|| self.safe_length()).unwrap_or(0);
        if safe > self.shown {
            emit(&self.held[self.shown..safe])?;
            self.shown = safe;
        }
        Ok(())
    }

    fn check_block(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        let block = &self.held[self.held.len() - std::mem::take(&mut self.unchecked)..];
        let is_whole_input = last && self.scanner.is_new();
        if (block.len() >= MIN_BINARY_BYTES || is_whole_input) && is_binary(block) {
            return self.withhold_rest(WITHHELD_BINARY, emit);
        }
        if self.state == State::WithholdingLine {
            let line_end = self.held.find_byteset("\r\n");
            self.held.drain(..line_end.unwrap_or(self.held.len()));
            self.state = if line_end.is_some() { State::Searching } else { State::WithholdingLine };
        }
        Ok(())
    }

    /// Emits the whole lines that are held, or with `last`, all that is.
    fn search(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        let mut edits = Vec::new();
        let Some(end) = panics::contain(|| self.scanner.scan(&self.rules, &self.held, last, &mut edits)) else {
            return self.withhold_rest(WITHHELD_FAULT, emit);
        };
        if !edits.is_empty() {
            self.apply(&edits, end);
            emit(&self.out)?;
        } else if end > self.shown {
            emit(&self.held[self.shown..end])?;
        }
        self.held.drain(..end);
        self.shown = self.shown.saturating_sub(end);
        self.search_at = (2 * self.held.len()).min(MAX_LINE_BYTES + 1);
        if self.held.len() > MAX_LINE_BYTES {
            (self.held, self.shown, self.search_at, self.state) = (Vec::new(), 0, 0, State::WithholdingLine);
            emit(WITHHELD_LINE.as_bytes())?;
        }
        Ok(())
    }

    fn apply(&mut self, edits: &[Edit], end: usize) {
        self.out.clear();
        let mut copied = self.shown;
        // A line that is written anew, without its escapes, starts below what a stall has shown of it.
        if edits[0].range.start < self.shown {
            self.out.push(b'\n');
        }
        for edit in edits {
            self.out.extend_from_slice(&self.held[copied..edit.range.start.max(copied)]);
            edit.write(&self.numbers, &mut self.out);
            copied = copied.max(edit.range.end);
        }
        self.out.extend_from_slice(&self.held[copied..end.max(copied)]);
    }

    /// How much of an unfinished line can be shown whatever comes next, so that a prompt appears and half a
    /// password does not.
    fn safe_length(&self) -> usize {
        let line = &self.held[..];
        let clue = if self.scanner.is_idle() { Clues::new(&self.rules.clues, line).next(0) } else { 0 };
        if clue == line.len() {
            return line.len();
        }
        let mut edits = Vec::new();
        self.scanner.clone().scan(&self.rules, line, true, &mut edits);
        let shown = terminal::clean(line).unwrap_or_default();
        let is_prompt = match shown.trim_ascii() {
            [text @ .., b':' | b'?'] => !text.contains(&b':'),
            text @ [.., b'#' | b'>' | b'$'] => !text.contains(&b' ') || prompt::ends_output(text),
            _ => pager::is_alone(&shown),
        };
        // A later word may yet show an earlier one to be secret, so all waits from the word with the first clue on.
        let clue_word = line[..clue].rfind_byte(b' ').map_or(0, |space| space + 1);
        if is_prompt && edits.is_empty() { line.len() } else { clue_word }
    }

    fn withhold_rest(&mut self, marker: &str, emit: Emit) -> io::Result<()> {
        let line_end = if self.shown > 0 { "\n" } else { "" };
        (self.held, self.shown, self.state) = (Vec::new(), 0, State::WithholdingRest);
        emit(format!("{line_end}{marker}").as_bytes())
    }
}
