//! Text that starts with a byte order mark, to plain UTF-8.

use std::io;
use std::mem;

use encoding_rs::{Encoding, UTF_8};

use super::binary::is_binary;

const UTF_8_MARK: &[u8] = b"\xEF\xBB\xBF";

type Emit<'e> = &'e mut dyn FnMut(&[u8]) -> io::Result<()>;

/// Drops a byte order mark and decodes UTF-16. Anything else comes through untouched.
pub struct Decoder {
    sample_bytes: usize,
    state: State,
}

enum State {
    /// Binary data can start like a mark, so nothing changes until a sample has proved to be text.
    Sampling(Vec<u8>),
    Utf16(encoding_rs::Decoder),
    Plain,
}

impl Decoder {
    pub fn new(sample_bytes: usize) -> Decoder {
        Decoder { sample_bytes: sample_bytes.max(UTF_8_MARK.len()), state: State::Sampling(Vec::new()) }
    }

    pub fn push(&mut self, bytes: &[u8], emit: Emit) -> io::Result<()> {
        match &mut self.state {
            State::Plain => emit(bytes),
            State::Utf16(decoder) => {
                bytes.chunks(self.sample_bytes).try_for_each(|chunk| emit(decode(decoder, chunk, false).0.as_bytes()))
            }
            State::Sampling(sample) => {
                let marked = Encoding::for_bom(sample).is_some();
                let wanted = if marked { self.sample_bytes } else { UTF_8_MARK.len() };
                if sample.len() + bytes.len() <= wanted {
                    sample.extend_from_slice(bytes);
                    return Ok(());
                }
                let (head, rest) = bytes.split_at(wanted - sample.len());
                sample.extend_from_slice(head);
                if sample.len() == self.sample_bytes || Encoding::for_bom(sample).is_none() {
                    self.decide(false, emit)?;
                }
                self.push(rest, emit)
            }
        }
    }

    /// Emits what is held. `last` says that no more input will come.
    pub fn flush(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        match &mut self.state {
            State::Sampling(sample) if !sample.is_empty() => self.decide(last, emit),
            State::Utf16(decoder) if last => emit(decode(decoder, b"", true).0.as_bytes()),
            _ => Ok(()),
        }
    }

    fn decide(&mut self, last: bool, emit: Emit) -> io::Result<()> {
        let State::Sampling(sample) = mem::replace(&mut self.state, State::Plain) else { return Ok(()) };
        match Encoding::for_bom(&sample) {
            Some((encoding, mark)) if encoding != UTF_8 => {
                let mut decoder = encoding.new_decoder_without_bom_handling();
                let (text, malformed) = decode(&mut decoder, &sample[mark..], last);
                if malformed || text.len() >= sample.len() || is_binary(text.as_bytes()) {
                    return emit(&sample);
                }
                self.state = State::Utf16(decoder);
                emit(text.as_bytes())
            }
            Some((_, mark)) if !is_binary(&sample) => emit(&sample[mark..]),
            _ => emit(&sample),
        }
    }
}

/// The text, and whether any of it was malformed.
fn decode(decoder: &mut encoding_rs::Decoder, bytes: &[u8], last: bool) -> (String, bool) {
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
    let (_, _, malformed) = decoder.decode_to_string(bytes, &mut text, last);
    (text, malformed)
}
