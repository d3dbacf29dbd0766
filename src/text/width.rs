//! How many terminal columns text takes.

use bstr::ByteSlice;
use unicode_width::UnicodeWidthChar;

/// A byte that is not UTF-8 counts as one column, as it does in Latin-1 and GBK.
#[inline]
pub fn width(text: &[u8]) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    let of_valid = |valid: &str| valid.chars().map(|character| character.width().unwrap_or(1)).sum::<usize>();
    ByteSlice::utf8_chunks(text).map(|chunk| of_valid(chunk.valid()) + chunk.invalid().len()).sum()
}
