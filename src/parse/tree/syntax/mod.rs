//! Reads the value at the start of some bytes, which may be cut short or go on past it.

pub mod json;
pub mod xml;
pub mod yaml;

/// Why there is no value. An offset is how far the bytes were sound, whatever comes after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The bytes ended first.
    Short(usize),
    Malformed(usize),
    TooDeep,
}

impl Stop {
    /// The same stop, for bytes that began `start` earlier.
    pub fn after(self, start: usize) -> Stop {
        match self {
            Stop::Short(sound) => Stop::Short(start + sound),
            Stop::Malformed(sound) => Stop::Malformed(start + sound),
            Stop::TooDeep => Stop::TooDeep,
        }
    }
}

/// The offset of the first byte at or after `from` that is not white space.
pub fn next_mark(bytes: &[u8], from: usize) -> Option<usize> {
    bytes[from..].iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).map(|skipped| from + skipped)
}
