//! What the lines that play one part in a run of records have in common.

use crate::outline::words::{has_digit, hash, is_address};
use crate::scan;

/// A hash of the word that says what kind of line this is: its first, or the one after a name or a
/// count, as in `Vlan10 is up` and `44 CRC`. All lines that list an address after some flags are alike.
pub fn shape(line: &[u8]) -> u64 {
    const ADDRESS: u64 = 0;
    const MOST_FLAG_BYTES: usize = 4;
    let mut words = scan::words(line);
    let [first, second, third] = std::array::from_fn(|_| words.next().unwrap_or(b" "));
    let is_flag =
        |word: &[u8]| word.len() <= MOST_FLAG_BYTES && word.iter().filter(|byte| byte.is_ascii_lowercase()).count() < 2;
    if is_address(first) || (is_flag(first) && (is_address(second) || (is_flag(second) && is_address(third)))) {
        ADDRESS
    } else if !has_digit(first) {
        // `Name: a` and `Name b` are labels with values, but `Port state is up` starts a sentence.
        hash((first, Some(second).filter(|_| third != b" " && !first.ends_with(b":") && !has_digit(second))))
    } else {
        hash(Some(second).filter(|second| !has_digit(second)))
    }
}
