//! A document to the notation. Each choice goes to the form with the fewest estimated tokens.

mod folder;
mod group;
mod items;
mod list;
mod page;
mod runs;
mod table;

use self::folder::Folder;
use self::items::Items;
use self::page::{Open, Page};
pub use self::table::ranges;
use crate::document::Document;

/// `documents`, folded, with nothing to follow them.
pub fn encode<'d>(documents: impl IntoIterator<Item = &'d Document>) -> Vec<u8> {
    let (mut encoder, mut text) = (Encoder::default(), Vec::new());
    documents.into_iter().for_each(|document| encoder.encode(document, &mut text));
    encoder.close(b"", &mut text);
    text
}

/// Writes documents one after another, carrying an open table or group across them.
#[derive(Clone, Default)]
pub struct Encoder {
    open: Option<Open>,
}

impl Encoder {
    /// Appends `document`, folded, to `out`.
    pub fn encode(&mut self, document: &Document, out: &mut Vec<u8>) {
        let mut page = Page::continuing(std::mem::take(out), self.open.take());
        let items = Items::of(document);
        Folder::new(document, &items).fold(&items.list, 0, &mut page);
        (*out, self.open) = page.into_parts();
    }

    /// The most that [`Encoder::close`] would write.
    pub fn closing_bytes(&self) -> usize {
        let mut closing = Vec::new();
        self.open.iter().for_each(|open| open.close(true, &mut closing));
        closing.len()
    }

    /// Ends any open table or group, so that `next` can follow as it is.
    pub fn close(&mut self, next: &[u8], out: &mut Vec<u8>) {
        if let Some(open) = self.open.take() {
            open.close(next.trim_ascii_start().len() < next.len(), out);
        }
    }
}
