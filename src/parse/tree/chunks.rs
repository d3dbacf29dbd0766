//! Takes NETCONF's chunked framing (RFC 6242) off XML messages.
//!
//! A message is `\n#LENGTH\n` and so many bytes, once or more, and then `\n##\n`. A header can fall anywhere,
//! even inside a value. One is taken off only where the last header's length says that it is due.

use std::io;

use bstr::ByteSlice;

use crate::text::scan::{count_pairs, one_of};

/// A header with two CRLFs and the greatest length, 4294967295.
const MAX_HEADER_BYTES: usize = 15;
/// A first chunk up to this long counts only if a header follows it. No text numbers its lines so high.
const MAX_CHECKED_BYTES: usize = 64 * 1024;

type Emit<'e> = &'e mut dyn FnMut(&[u8]) -> io::Result<()>;

#[derive(Default)]
pub struct Unframer {
    /// Bytes that may be framing.
    held: Vec<u8>,
    mid_line: bool,
    /// What is left of the open chunk.
    chunk: Option<Chunk>,
}

#[derive(Clone, Copy)]
struct Chunk {
    length: usize,
    /// Its header ended in CRLF, so each LF that the device sent was saved as two bytes.
    has_crlf: bool,
}

enum Header {
    /// Its own length, and the chunk after it unless it ends the message.
    Found(usize, Option<Chunk>),
    Absent,
    Unknown,
}

impl Unframer {
    /// Emits `bytes` without their framing.
    pub fn push(&mut self, bytes: &[u8], emit: Emit) -> io::Result<()> {
        self.take(bytes, true, emit)
    }

    /// Emits what is held, as it is.
    pub fn flush(&mut self, emit: Emit) -> io::Result<()> {
        self.take(b"", false, emit)
    }

    fn take(&mut self, bytes: &[u8], may_wait: bool, emit: Emit) -> io::Result<()> {
        let mut held = std::mem::take(&mut self.held);
        if held.is_empty() {
            let used = self.unframe(bytes, may_wait, emit)?;
            held.extend_from_slice(&bytes[used..]);
        } else {
            held.extend_from_slice(bytes);
            held.drain(..self.unframe(&held, may_wait, emit)?);
        }
        self.held = held;
        Ok(())
    }

    /// Returns how many of `bytes` it has dealt with.
    fn unframe(&mut self, bytes: &[u8], may_wait: bool, emit: Emit) -> io::Result<usize> {
        // Content runs from `done`, and the search goes on at `at`.
        let (mut done, mut at) = (0, 0);
        while at < bytes.len() {
            let header = match &mut self.chunk {
                Some(chunk) => {
                    at += chunk.take(&bytes[at..]);
                    if chunk.length > 0 { Header::Unknown } else { later_header(&bytes[at..]) }
                }
                None => {
                    let opens_line = |&mark: &usize| if mark == 0 { !self.mid_line } else { bytes[mark - 1] == b'\n' };
                    let mut marks = memchr::memchr_iter(b'#', &bytes[at..]).map(|found| at + found);
                    at = marks.find(opens_line).unwrap_or(bytes.len());
                    first_header(&bytes[at..])
                }
            };
            match header {
                Header::Found(length, chunk) => {
                    emit(&bytes[done..at])?;
                    at += length;
                    // The end of a message leaves its last line end.
                    (done, self.chunk) = (at - usize::from(chunk.is_none()), chunk);
                }
                Header::Unknown if may_wait || at == bytes.len() => break,
                _ => (at, self.chunk) = (at + 1, None),
            }
        }
        self.mid_line = bytes[..at].last().map_or(self.mid_line, |&last| last != b'\n');
        emit(&bytes[done..at])?;
        Ok(at)
    }
}

impl Chunk {
    /// How many of `bytes` are in the chunk. A last CR waits for its LF.
    fn take(&mut self, bytes: &[u8]) -> usize {
        let bytes = if self.has_crlf { bytes.strip_suffix(b"\r").unwrap_or(bytes) } else { bytes };
        let mut at = 0;
        while self.length > 0 && at < bytes.len() {
            let mut end = bytes.len().min(at.saturating_add(self.length));
            let mut added = 0;
            if self.has_crlf {
                end += usize::from(bytes[end - 1..].starts_with(b"\r\n"));
                added = count_pairs(&bytes[at..end], one_of(b"\r"), one_of(b"\n"));
            }
            self.length -= end - at - added;
            at = end;
        }
        at
    }
}

/// The header that opens a message, if `bytes` start with one that has XML after it.
fn first_header(bytes: &[u8]) -> Header {
    let (length, mut chunk) = match header_line(bytes) {
        Header::Found(length, Some(chunk)) => (length, chunk),
        Header::Found(..) => return Header::Absent,
        other => return other,
    };
    let (found, content) = (Header::Found(length, Some(chunk)), &bytes[length..]);
    match content.iter().take(MAX_HEADER_BYTES).find(|byte| !byte.is_ascii_whitespace()) {
        Some(b'<') => {}
        None if content.len() < MAX_HEADER_BYTES => return Header::Unknown,
        _ => return Header::Absent,
    }
    if chunk.length > MAX_CHECKED_BYTES {
        return found;
    }
    match later_header(&content[chunk.take(content)..]) {
        Header::Found(..) => found,
        other => other,
    }
}

/// The header that `bytes` start with, line end first.
fn later_header(bytes: &[u8]) -> Header {
    let line = match bytes {
        [b'\n', line @ ..] | [b'\r', b'\n', line @ ..] => line,
        [] | [b'\r'] => return Header::Unknown,
        _ => return Header::Absent,
    };
    match header_line(line) {
        Header::Found(length, chunk) => Header::Found(bytes.len() - line.len() + length, chunk),
        other => other,
    }
}

/// The line `#LENGTH` or `##`.
fn header_line(bytes: &[u8]) -> Header {
    let near = &bytes[..bytes.len().min(MAX_HEADER_BYTES)];
    let Some(newline) = near.find_byte(b'\n') else {
        let may_be_one = near.len() < MAX_HEADER_BYTES && near.find_not_byteset("#0123456789\r").is_none();
        return if may_be_one { Header::Unknown } else { Header::Absent };
    };
    let has_crlf = near[..newline].ends_with(b"\r");
    match &near[..newline - usize::from(has_crlf)] {
        b"##" => Header::Found(newline + 1, None),
        [b'#', digits @ ..] if digits.first().is_some_and(|first| (b'1'..=b'9').contains(first)) => {
            let length = digits.to_str().ok().and_then(|digits| digits.parse().ok());
            length.map_or(Header::Absent, |length| Header::Found(newline + 1, Some(Chunk { length, has_crlf })))
        }
        _ => Header::Absent,
    }
}
