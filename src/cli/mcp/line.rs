//! One message a line, in bounded memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::json::Json;
use super::message::Id;

/// The longest message, from either side. Each is held whole.
pub const MAX_MESSAGE_BYTES: usize = 1 << 30;

pub enum Line<'a> {
    /// With its line end, unless the input ended first.
    Whole(Vec<u8>),
    /// A reader at the start of a line that is too long to hold.
    Long(Box<dyn BufRead + 'a>),
}

impl<'a> Line<'a> {
    /// The next line, or `None` at the end of `input`.
    pub fn read(mut input: impl BufRead + 'a, limit: usize) -> io::Result<Option<Line<'a>>> {
        let mut line = Vec::new();
        input.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut line)?;
        Ok(match line.last() {
            None => None,
            Some(&last) if last == b'\n' || line.len() <= limit => Some(Line::Whole(line)),
            Some(_) => Some(Line::Long(Box::new(Cursor::new(line).chain(input)))),
        })
    }
}

/// Reads past a long line, and finds the request that it answers.
pub fn skip_long(input: impl BufRead) -> io::Result<Option<Id>> {
    #[derive(Deserialize)]
    struct Envelope {
        id: Box<RawValue>,
        method: Option<IgnoredAny>,
    }

    let mut line = RestOfLine { input, ended: false };
    let envelope = serde_json::from_reader::<_, Envelope>(BufReader::new(&mut line));
    io::copy(&mut line, &mut io::sink())?;
    let response = envelope.ok().filter(|envelope| envelope.method.is_none());
    Ok(response.and_then(|response| Json::parse(response.id.get().as_bytes()).map(Id::new)))
}

/// Reads up to the end of a line.
struct RestOfLine<R> {
    input: R,
    ended: bool,
}

impl<R: BufRead> Read for RestOfLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ended {
            return Ok(0);
        }
        let available = self.input.fill_buf()?;
        let available = &available[..available.len().min(buffer.len())];
        let line_end = memchr::memchr(b'\n', available);
        let count = line_end.unwrap_or(available.len());
        buffer[..count].copy_from_slice(&available[..count]);
        self.ended = line_end.is_some();
        self.input.consume(count + usize::from(self.ended));
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_skipped_and_the_next_is_untouched() {
        let response = r#"{"result":{"id":1,"method":"x"},"id":"a"}"#;
        for (line, answers) in [(response, true), (r#"{"id":"a","method":"ping"}"#, false), ("not JSON at all", false)]
        {
            let mut input = Cursor::new(format!("{line}\nnext\n"));
            let Some(Line::Long(long)) = Line::read(&mut input, 8).unwrap() else { panic!("it was held") };
            let id = skip_long(long).unwrap();
            assert!(id == Json::parse(br#""a""#).map(Id::new).filter(|_| answers));
            assert!(matches!(Line::read(&mut input, 8), Ok(Some(Line::Whole(next))) if next == b"next\n"));
        }
    }
}
