//! Lines that share a label or a value: `{runts; giants; CRC}:0` and `Member: {Et1; Et2; Et3}`.

use bstr::ByteSlice;

use super::markers::MAX_LINE_BYTES;
use crate::text::scan::{any, one_of};

pub const MIN_ITEMS: usize = 3;
pub const SEPARATOR: &[u8] = b"; ";

pub struct Braces<'a> {
    pub before: &'a [u8],
    items: &'a [u8],
    pub after: &'a [u8],
}

impl<'a> Braces<'a> {
    /// A device's own braces have a space inside them, end with a `;`, nest, or stand within the line.
    #[inline]
    pub fn parse(text: &'a [u8]) -> Option<Braces<'a>> {
        if text.starts_with(b"{") == text.ends_with(b"}") || text.len() > MAX_LINE_BYTES {
            return None;
        }
        let (before, rest) = text.split_once_str("{")?;
        let (items, after) = rest.split_once_str("}")?;
        let braces = Braces { before, items, after };
        let is_tidy = |item: &[u8]| !item.is_empty() && item.trim_ascii() == item && can_hold(item);
        let are_items = braces.items().count() >= MIN_ITEMS && braces.items().all(is_tidy);
        (are_items && can_hold(before) && can_hold(after)).then_some(braces)
    }

    pub fn items(&self) -> impl Iterator<Item = &'a [u8]> {
        self.items.split_str(SEPARATOR)
    }

    pub fn lines(&self) -> impl Iterator<Item = Vec<u8>> {
        self.items().map(|item| [self.before, item, self.after].concat())
    }
}

/// Whether `text` can stand in or beside braces.
pub fn can_hold(text: &[u8]) -> bool {
    !any(text, one_of(b"{};"))
}
