//! `before {a; b} after`: lines that share a start or an end.

use crate::text::scan::{count, first, one_of};

/// A longer line is never a list.
pub const MAX_BYTES: usize = 1024;

pub struct List<'a> {
    before: &'a [u8],
    items: Vec<&'a [u8]>,
    after: &'a [u8],
}

/// Whether `item` can be parted from the next by a space alone.
pub fn is_word(item: &[u8]) -> bool {
    !item.ends_with(b":") && !item.iter().any(|byte| b" ,\"{}".contains(byte))
}

/// A brace inside quotes, as in a table's cell, opens no list.
pub fn ends_in_quotes(text: &[u8]) -> bool {
    count(text, one_of(b"\"")) % 2 == 1
}

pub fn parse(text: &[u8]) -> Option<List<'_>> {
    let open = first(text, one_of(b"{")).filter(|&open| text.len() <= MAX_BYTES && !ends_in_quotes(&text[..open]))?;
    let close = memchr::memrchr(b'}', text).filter(|&close| close > open)?;
    let inner = &text[open + 1..close];
    let (mut depth, mut balanced) = (0, true);
    let mut items: Vec<&[u8]> = inner
        .split(|&byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            balanced &= depth >= 0;
            byte == b';' && depth == 0
        })
        .collect();
    if items.len() == 1 {
        items = inner.split(|&byte| byte == b' ').collect();
        balanced &= items.iter().all(|item| is_word(item));
    }
    items.iter_mut().skip(1).for_each(|item| *item = item.strip_prefix(b" ").unwrap_or(item));
    let is_tidy = |item: &&[u8]| !item.is_empty() && !item.starts_with(b" ") && !item.ends_with(b" ");
    let is_list = balanced && depth == 0 && items.len() > 1 && items.iter().all(is_tidy);
    is_list.then(|| List { before: &text[..open], items, after: &text[close + 1..] })
}

/// Calls `each` with every line that `text` stands for; with `text` itself if it is no list.
pub fn expand(text: &[u8], each: &mut dyn FnMut(&[u8])) {
    let Some(list) = parse(text) else { return each(text) };
    for item in list.items {
        expand(item, &mut |item| each(&[list.before, item, list.after].concat()));
    }
}
