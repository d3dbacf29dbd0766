//! Documents to the notation.
//!
//! `sheet` spells each line, `group` finds the records that become rows, and `folder` writes it all on a `page`.

mod braces;
mod folder;
mod group;
mod page;
mod people;
mod rows;
mod sheet;
mod stretches;
mod table;

use self::page::{Open, Page};
pub use self::people::Screen;
use self::sheet::Sheet;
use crate::model::Document;
use crate::output::tree::is_next_part;
use crate::text::indent;

/// `documents`, folded, with nothing to follow them.
pub fn encode<'d>(documents: impl IntoIterator<Item = &'d Document>) -> Vec<u8> {
    Folded::of(documents, None).text
}

/// Documents folded with no knowledge of what comes before them, so that any thread can do it.
#[derive(Default)]
pub struct Folded {
    pub text: Vec<u8>,
    /// If `text` opens with more rows of an earlier table, the length of their bracket lines and header,
    /// and whether the rows are plain words.
    resumes: Option<(usize, bool)>,
    open: Open,
}

impl Folded {
    /// With a `screen`, rows are laid out for a person, and are not for `expand`.
    pub fn of<'d>(documents: impl IntoIterator<Item = &'d Document>, screen: Option<Screen>) -> Folded {
        let (sheet, mut page) = (Sheet::of(documents), Page::new(screen));
        page.bytes.reserve(sheet.document.size() / 2);
        folder::write(&sheet, &mut page);
        Folded { text: page.bytes, resumes: page.resumes, open: Open { end_note: sheet.end_note, ..page.open } }
    }
}

/// Joins folded pieces and text that passes through, and carries an open table across them.
#[derive(Clone, Default)]
pub struct Encoder {
    open: Open,
}

impl Encoder {
    /// Appends `folded`, less a header that is still open. Returns how much of its end went unchanged.
    pub fn append(&mut self, folded: &Folded, out: &mut Vec<u8>) -> usize {
        let mut text = &folded.text[..];
        if text.is_empty() {
            return 0;
        }
        match (&self.open.table, folded.resumes) {
            (Some((lead, was_plain)), Some((length, is_plain)))
                if text[..length] == *lead && is_plain == *was_plain =>
            {
                text = &text[length..];
            }
            _ => self.close(text, out),
        }
        self.open = folded.open.clone();
        out.extend_from_slice(text);
        text.len()
    }

    /// The most that [`Encoder::close`] would write.
    pub fn closing_bytes(&self) -> usize {
        2 * usize::from(!self.open.depths.is_empty()) + self.open.end_note.map_or(0, |note| note.len() + 1)
    }

    /// Ends any open rows or tree, so that `next` can follow as it is.
    pub fn close(&mut self, next: &[u8], out: &mut Vec<u8>) {
        let Open { depths, end_note, .. } = std::mem::take(&mut self.open);
        if end_note.is_some() && is_next_part(next) {
            return;
        }
        if let Some(&outermost) = depths.first() {
            let may_be_deeper = end_note.is_none() && (indent(next) > usize::from(outermost) || next.is_empty());
            out.extend_from_slice(if may_be_deeper { b"\n\n" } else { b"\n" });
        }
        if let Some(note) = end_note {
            out.extend_from_slice(note.as_bytes());
            out.push(b'\n');
        }
    }
}
