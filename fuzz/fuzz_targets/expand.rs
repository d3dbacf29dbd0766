//! `expand` never panics, and no line unfolds without bound.

#![no_main]

use std::io::{self, Write};

use libfuzzer_sys::fuzz_target;

/// Twice the decoder's limit, to allow for the padding that lines columns up.
const MAX_BYTES_PER_LINE: usize = 32 << 20;

/// Counts down the bytes that may still be written.
struct Room(usize);

impl Write for Room {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).expect("a line unfolded past the limit");
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fuzz_target!(|compact: &[u8]| {
    let lines = compact.split(|&byte| byte == b'\n').count();
    // Refusing a document that is past a limit is allowed.
    let _ = nterse::expand(compact, Room(lines * MAX_BYTES_PER_LINE));
});
