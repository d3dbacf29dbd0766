//! Names that count up, as in `Eth1/4..24`.

/// The most rows that one range or repeat stands for.
pub const MAX_ROWS: usize = 4096;

/// A name's stem and the number that ends it. An address is never shortened, so it has none.
fn numbered(name: &[u8]) -> Option<(&[u8], u32)> {
    let (stem, digits) = name.split_at(name.len() - name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count());
    let is_plain = (1..=9).contains(&digits.len()) && (digits[0] != b'0' || digits.len() == 1);
    let is_address = || {
        stem.iter().filter(|byte| matches!(byte, b'.' | b':')).count() > 1
            || stem.iter().filter(|&&byte| byte == b'-').count() > 1
    };
    (is_plain && !is_address())
        .then(|| (stem, digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))))
}

/// The names that `text` stands for, if it is a range.
pub fn parse(text: &[u8]) -> Option<impl ExactSizeIterator<Item = Vec<u8>>> {
    let (before, last) = text.split_at(text.iter().rposition(|byte| !byte.is_ascii_digit())? + 1);
    let ((stem, first), (_, last)) = (numbered(before.strip_suffix(b"..")?)?, numbered(last)?);
    let is_range = first < last && ((last - first) as usize) < MAX_ROWS;
    is_range.then(|| (first..last + 1).map(move |number| [stem, number.to_string().as_bytes()].concat()))
}
