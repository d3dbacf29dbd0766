//! Bytes as they arrive to windows of clean lines.

pub mod banner;
mod binary;
mod commands;
mod complaints;
mod cut;
mod decode;
pub mod pager;
pub mod prefix;
pub mod prompt;
pub mod redact;
mod screen;
pub mod stamps;
mod terminal;
mod wraps;

use std::borrow::Cow;
use std::io;

use bstr::ByteSlice;

pub use self::commands::{Detector, Output};
pub use self::complaints::{is_device_error, is_hang_up};
pub use self::decode::Decoder;
use self::stamps::Stamps;
use self::wraps::Wraps;
use crate::model::PassedThrough;
use crate::options::{Format, Options, Profile};
use crate::panics;

/// The most text that is held and compacted at once, and so the longest line.
pub const WINDOW_BYTES: usize = 256 * 1024;

pub enum Window<'a> {
    /// Whole lines, unless the input ended inside the last. `clean` is `raw` as a terminal would
    /// show it, with LF line ends and any host prefixes said once.
    Text { raw: &'a [u8], clean: &'a [u8] },
    /// A clean line that a stall interrupted, as far as it has come, and the part of it to write.
    Live { line: &'a [u8], unseen: &'a [u8] },
    /// Bytes that go out as they are.
    Opaque(&'a [u8], PassedThrough),
}

type Emit<'e> = &'e mut dyn FnMut(Window) -> io::Result<()>;

/// Cuts a stream into windows at places that depend only on its bytes.
pub struct Windows {
    limit: usize,
    held: Vec<u8>,
    /// What a stall has already shown of the first line held.
    shown: Vec<u8>,
    state: State,
    wraps: Wraps,
    /// `None` if time stamps stay.
    stamps: Option<Stamps>,
}

#[derive(PartialEq)]
enum State {
    Text,
    /// Inside a line that is longer than a window.
    LongLine,
    /// Binary data has no end that can be told, so all the rest passes through.
    Binary,
}

impl Windows {
    pub fn new(limit: usize) -> Windows {
        Windows {
            limit,
            held: Vec::new(),
            shown: Vec::new(),
            state: State::Text,
            wraps: Wraps::default(),
            stamps: None,
        }
    }

    /// Drops time stamps if `options` ask for records rather than for all of the text.
    pub fn for_options(mut self, options: &Options) -> Windows {
        if options.format != Format::Terse || options.profile != Profile::Full || !options.query.is_empty() {
            self.drop_stamps();
        }
        self
    }

    /// Leaves out a time stamp that a terminal put on every line.
    pub fn drop_stamps(&mut self) {
        self.stamps = Some(Stamps::default());
    }

    pub fn push(&mut self, mut bytes: &[u8], emit: Emit) -> io::Result<()> {
        while self.state != State::Binary && self.held.len() + bytes.len() > self.limit {
            let (head, rest) = bytes.split_at(self.limit - self.held.len());
            self.held.extend_from_slice(head);
            bytes = rest;
            if self.settle(emit)? || self.held.len() < self.limit {
                continue;
            }
            match panics::contain(|| cut::best(&self.held)).flatten() {
                Some(end) => self.emit_text(end, emit)?,
                None => self.pass(self.held.len(), State::LongLine, emit)?,
            }
        }
        if self.state == State::Binary {
            return emit(Window::Opaque(bytes, PassedThrough::Binary));
        }
        self.held.extend_from_slice(bytes);
        Ok(())
    }

    /// Emits all that is held. Unless this is the `last` of the input, an unfinished line is shown
    /// as far as it goes and is finished later.
    pub fn flush(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        self.settle(emit)?;
        while cut::crowded_length(&self.held).is_some()
            && let Some(end) = panics::contain(|| cut::best(&self.held)).flatten()
        {
            self.emit_text(end, emit)?;
        }
        if last && self.shown.is_empty() {
            return self.emit_text(self.held.len(), emit);
        }
        self.emit_text(self.held.rfind_byte(b'\n').map_or(0, |newline| newline + 1), emit)?;
        self.emit_live(self.held.len(), emit)
    }

    pub fn is_binary(&self) -> bool {
        self.state == State::Binary
    }

    /// Deals with what is held up to the first whole line of text. Returns whether that was all of it.
    fn settle(&mut self, emit: Emit) -> io::Result<bool> {
        let first_line = self.held.find_byte(b'\n').map(|newline| newline + 1);
        if binary::is_binary(&self.held) {
            self.pass(self.held.len(), State::Binary, emit)?;
        } else if self.state == State::LongLine {
            let next = if first_line.is_some() { State::Text } else { State::LongLine };
            self.pass(first_line.unwrap_or(self.held.len()), next, emit)?;
        } else if let Some(end) = first_line.filter(|_| !self.shown.is_empty()) {
            self.emit_live(end, emit)?;
        }
        Ok(self.held.is_empty())
    }

    fn pass(&mut self, end: usize, next: State, emit: Emit) -> io::Result<()> {
        let why = if next == State::Binary { PassedThrough::Binary } else { PassedThrough::OverLimit };
        let seen = if self.held.starts_with(&self.shown) { self.shown.len() } else { 0 };
        emit(Window::Opaque(&self.held[seen..end], why))?;
        self.held.drain(..end);
        self.shown.clear();
        self.state = next;
        Ok(())
    }

    fn emit_text(&mut self, end: usize, emit: Emit) -> io::Result<()> {
        let raw = &self.held[..end];
        let clean = || {
            let mut clean = terminal::clean(raw)?;
            clean = self.stamps.as_mut().and_then(|stamps| stamps.strip(&clean)).map_or(clean, Cow::Owned);
            clean = prefix::hoist(&clean).map_or(clean, Cow::Owned);
            Some(self.wraps.join(&clean).map_or(clean, Cow::Owned))
        };
        match panics::contain(clean) {
            _ if raw.is_empty() => {}
            Some(Some(clean)) => emit(Window::Text { raw, clean: &clean })?,
            Some(None) => emit(Window::Opaque(raw, PassedThrough::OverLimit))?,
            None => emit(Window::Opaque(raw, PassedThrough::Fault))?,
        }
        self.held.drain(..end);
        Ok(())
    }

    /// Shows what is new in the first line held, which has come as far as `end`.
    fn emit_live(&mut self, end: usize, emit: Emit) -> io::Result<()> {
        let raw = &self.held[..end];
        let line = terminal::clean(raw).unwrap_or(raw.into()).into_owned();
        let finished = raw.ends_with(b"\n");
        match line.strip_prefix(&self.shown[..]) {
            Some(b"") => {}
            Some(unseen) => emit(Window::Live { line: &line, unseen })?,
            // The device has redrawn the line, as after a pager, so it starts afresh below.
            None => {
                emit(Window::Live { line: b"", unseen: b"\n" })?;
                self.shown.clear();
                return if finished { Ok(()) } else { self.emit_live(end, emit) };
            }
        }
        self.shown = line;
        if finished {
            self.shown.clear();
            self.held.drain(..end);
        }
        Ok(())
    }
}
