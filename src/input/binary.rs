//! Tells binary data from terminal output, which has control bytes of its own.

use encoding_rs::{Encoding, UTF_8};

/// Text has fewer than one stray control byte in this many.
const BYTES_PER_STRAY: usize = 32;
/// Keystrokes and telnet options bring a few kinds of stray control byte; compressed data has all.
const MAX_STRAY_KINDS: u32 = 7;
/// The longest run of NULs that a terminal line sends as padding.
const MAX_PADDING: usize = 64;

pub fn is_binary(bytes: &[u8]) -> bool {
    // Text in UTF-16 has been decoded by now.
    if Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8) {
        return true;
    }
    // With no early exit within a block, the compiler vectorises this.
    if !bytes.chunks(1024).any(|block| block.iter().fold(false, |found, &byte| found | is_stray(byte))) {
        return false;
    }
    let (mut strays, mut kinds, mut nuls, mut lines, mut padding) = (0, 0u32, 0, 0, 0);
    for &byte in bytes {
        match byte {
            b'\r' | b'\n' | 0x08 => {
                lines += 1;
                padding = MAX_PADDING;
            }
            0 if padding > 0 => padding -= 1,
            _ if is_stray(byte) => {
                strays += 1;
                nuls += usize::from(byte == 0);
                kinds |= 1 << byte;
            }
            _ => padding = 0,
        }
    }
    strays * BYTES_PER_STRAY > bytes.len() || kinds.count_ones() > MAX_STRAY_KINDS || nuls > lines
}

/// A control byte that devices don't print. They do print ETX, which delimits IOS banners.
#[inline]
fn is_stray(byte: u8) -> bool {
    (byte < b' ') & (byte != 0x03) & (byte != 0x1B) & !(0x07..=0x0F).contains(&byte)
}
