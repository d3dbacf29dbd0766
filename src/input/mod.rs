//! Bytes as they arrive to windows of clean lines.

mod cut;

use std::borrow::Cow;
use std::io;

use crate::report::PassedThrough;

/// The most text that is held and compacted at once.
pub const WINDOW_BYTES: usize = 256 * 1024;

pub enum Window<'a> {
    /// Whole lines, unless the input ended or stalled inside the last. `clean` is `raw` as a
    /// terminal would show it, with LF line ends; it is borrowed when they are the same.
    Text { raw: &'a [u8], clean: Cow<'a, [u8]> },
    /// Bytes that go out as they are.
    Opaque(&'a [u8], PassedThrough),
}

/// Cuts a stream into windows at places that depend only on its bytes.
pub struct Windows {
    limit: usize,
    held: Vec<u8>,
}

impl Windows {
    pub fn new(limit: usize) -> Windows {
        Windows { limit, held: Vec::new() }
    }

    pub fn push(&mut self, mut bytes: &[u8], emit: &mut dyn FnMut(Window) -> io::Result<()>) -> io::Result<()> {
        while self.held.len() + bytes.len() > self.limit {
            let (head, rest) = bytes.split_at(self.limit - self.held.len());
            self.held.extend_from_slice(head);
            bytes = rest;
            match cut::best(&self.held) {
                Some(end) => {
                    emit(text(&self.held[..end]))?;
                    self.held.drain(..end);
                }
                None => {
                    emit(Window::Opaque(&self.held, PassedThrough::OverLimit))?;
                    self.held.clear();
                }
            }
        }
        self.held.extend_from_slice(bytes);
        Ok(())
    }

    /// Emits all that is held.
    pub fn flush(&mut self, emit: &mut dyn FnMut(Window) -> io::Result<()>) -> io::Result<()> {
        if !self.held.is_empty() {
            emit(text(&self.held))?;
            self.held.clear();
        }
        Ok(())
    }
}

fn text(raw: &[u8]) -> Window<'_> {
    Window::Text { raw, clean: Cow::Borrowed(raw) }
}
