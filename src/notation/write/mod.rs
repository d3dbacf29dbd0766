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
    let Folded { mut text, open } = Folded::of_all(documents);
    Encoder { open }.close(b"", &mut text);
    text
}

/// Documents folded with no knowledge of what comes before them, so that any thread can do it.
#[derive(Default)]
pub struct Folded {
    pub text: Vec<u8>,
    open: Option<Open>,
}

impl Folded {
    fn of(document: &Document) -> Folded {
        let (items, mut page) = (Items::of(document), Page::default());
        Folder::new(document, &items).fold(&items.list, 0, &mut page);
        Folded { text: page.bytes, open: page.open }
    }

    pub fn of_all<'d>(documents: impl IntoIterator<Item = &'d Document>) -> Folded {
        let mut documents = documents.into_iter();
        let Folded { mut text, open } = documents.next().map(Folded::of).unwrap_or_default();
        let mut encoder = Encoder { open };
        documents.for_each(|document| encoder.encode(document, &mut text));
        Folded { text, open: encoder.open }
    }
}

/// Writes documents one after another, carrying an open table or group across them.
#[derive(Clone, Default)]
pub struct Encoder {
    open: Option<Open>,
}

impl Encoder {
    /// Appends `document`, folded, to `out`.
    pub fn encode(&mut self, document: &Document, out: &mut Vec<u8>) {
        let folded = Folded::of(document);
        let has_gap = document.lines.first().is_some_and(|first| first.after_gap) && !folded.text.is_empty();
        out.extend((has_gap && self.open.is_none() && !out.is_empty()).then_some(b'\n'));
        self.append(&folded, out);
    }

    /// Appends `folded`, less a header that is still open. Returns how much of its end went unchanged.
    pub fn append(&mut self, folded: &Folded, out: &mut Vec<u8>) -> usize {
        let mut text = &folded.text[..];
        if text.is_empty() {
            return 0;
        }
        if let Some(open) = std::mem::replace(&mut self.open, folded.open.clone()) {
            text = open.lead_into(text, out);
        }
        out.extend_from_slice(text);
        text.len()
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
