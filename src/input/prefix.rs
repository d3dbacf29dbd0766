//! The `host: ` that pdsh and clush put before every line, said once for each host's run of lines.
//!
//! With the prefix out of the way the lines are read as any device's are. `expand` puts it back.

use std::io::{self, Write};

use bstr::ByteSlice;

use super::prompt;

const OPENING: &[u8] = b"[prefix ";
const END: &[u8] = b"[prefix end]";
/// Where hosts take turns faster than this, a marker would cost more than the prefixes.
const MIN_LINES_PER_RUN: usize = 4;
const MAX_PREFIX_BYTES: usize = 256;

/// The `host:` that `line` starts with, and the line as its host printed it.
#[inline]
pub fn split(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.@".contains(byte);
    let name = line.iter().take(MAX_PREFIX_BYTES - 1).take_while(in_name).count();
    let rest = line[name..].strip_prefix(b":").filter(|_| name > 0)?;
    Some((&line[..=name], rest.strip_prefix(b" ").or(matches!(rest, b"" | b"\n").then_some(rest))?))
}

pub fn is_marker(line: &[u8]) -> bool {
    line == END || opened_by(line).is_some()
}

/// The `host:` that a marker line says the lines below it had.
pub fn opened_by(line: &[u8]) -> Option<&[u8]> {
    let prefix = line.strip_prefix(OPENING)?.strip_suffix(b"]")?;
    (split(prefix)?.0 == prefix).then_some(prefix)
}

/// `text` with its prefixes said once, if every line but prompts has one.
pub fn hoist(text: &[u8]) -> Option<Vec<u8>> {
    let (mut hoisted, mut open, mut runs, mut lines) = (Vec::new(), None, 0, 0);
    for line in text.lines_with_terminator() {
        let (prefix, rest) = match split(line) {
            Some((_, rest)) if is_marker(rest.trim_ascii()) => return None,
            Some((prefix, rest)) => (Some(prefix), rest),
            None if line.trim_ascii().is_empty() => (open, line),
            None if prompt::ends_output(line) => (None, line),
            None => return None,
        };
        if prefix != open {
            hoisted.extend(prefix.map_or(END.to_vec(), |prefix| [OPENING, prefix, b"]"].concat()));
            hoisted.push(b'\n');
            (open, runs) = (prefix, runs + 1);
        }
        hoisted.extend_from_slice(rest);
        lines += usize::from(prefix.is_some());
    }
    if open.is_some() {
        hoisted.extend([if hoisted.ends_with(b"\n") { &b""[..] } else { b"\n" }, END, b"\n"].concat());
    }
    (runs > 0 && runs * MIN_LINES_PER_RUN <= lines && hoisted.len() < text.len()).then_some(hoisted)
}

/// Undoes [`hoist`] on the way to a writer.
pub struct Restorer<W> {
    out: W,
    prefix: Vec<u8>,
    /// The start of the current line, while it may still be a marker.
    start: Option<Vec<u8>>,
}

impl<W: Write> Restorer<W> {
    pub fn new(out: W) -> Self {
        Restorer { out, prefix: Vec::new(), start: Some(Vec::new()) }
    }

    fn write_start(&mut self, start: &[u8]) -> io::Result<()> {
        match start.strip_suffix(b"\n").filter(|line| is_marker(line)) {
            Some(marker) => self.prefix = opened_by(marker).map_or(Vec::new(), |prefix| [prefix, b" "].concat()),
            None if start == b"\n" => self.out.write_all(start)?,
            None => self.out.write_all(&self.prefix).and_then(|()| self.out.write_all(start))?,
        }
        Ok(())
    }
}

impl<W: Write> Write for Restorer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(part) = bytes.lines_with_terminator().next() else { return Ok(0) };
        match self.start.take().map(|start| [&start, part].concat()) {
            Some(start) if !part.ends_with(b"\n") && start.len() <= OPENING.len() + MAX_PREFIX_BYTES + 1 => {
                self.start = Some(start)
            }
            Some(start) => self.write_start(&start)?,
            None => self.out.write_all(part)?,
        }
        if part.ends_with(b"\n") {
            self.start = Some(Vec::new());
        }
        Ok(part.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(start) = self.start.take_if(|start| !start.is_empty()) {
            self.write_start(&start)?;
        }
        self.out.flush()
    }
}
