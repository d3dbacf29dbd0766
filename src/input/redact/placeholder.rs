//! `<secret 3>`, and the edits that put it in a secret's place.

use std::ops::Range;

use bstr::ByteSlice;

use crate::options::Placeholders;

const WORD: &str = "secret ";
/// A placeholder's brackets as they are, in XML, and in the JSON that Go and .NET write.
const BRACKETS: [(&str, &str); 6] =
    [("<", ">"), ("&lt;", "&gt;"), ("&lt;", ">"), ("&amp;lt;", "&amp;gt;"), ("\\u003c", "\\u003e"), ("%3C", "%3E")];
/// Two spaces part the cells of a table.
const MIN_GAP: usize = 2;

/// Whether `text` holds a placeholder such as `<secret 3>`, plain or escaped for XML, JSON or a URL.
///
/// A program that lets a model configure devices should refuse such text, since the device would take the
/// placeholder for the new secret.
pub fn has_placeholder(text: &str) -> bool {
    let text = text.replace("%20", " ").replace("secret+", WORD).to_ascii_lowercase();
    text.match_indices(WORD).any(|(word, _)| {
        let mut starts = BRACKETS.iter().filter_map(|(open, _)| word.checked_sub(open.len()));
        starts.any(|start| length_at(&text.as_bytes()[start..]).is_some())
    })
}

/// The length of the placeholder that `text` starts with.
pub fn length_at(text: &[u8]) -> Option<usize> {
    fn after<'a>(text: &'a [u8], start: &str) -> Option<&'a [u8]> {
        let (head, rest) = text.split_at_checked(start.len())?;
        head.eq_ignore_ascii_case(start.as_bytes()).then_some(rest)
    }
    BRACKETS.iter().find_map(|(open, close)| {
        let number = after(after(text, open)?, WORD)?;
        let digits = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
        after(&number[digits..], close).filter(|_| digits > 0).map(|rest| text.len() - rest.len())
    })
}

/// Replaces `range` with `before`, the number of `secret` if there is one, and `after`.
#[derive(Clone)]
pub struct Edit {
    pub range: Range<usize>,
    pub before: Vec<u8>,
    /// With any escapes undone, so that it has the same number in JSON as in text.
    pub secret: Option<Vec<u8>>,
    pub after: Vec<u8>,
    /// For a table's cell, the width that keeps the next cell in its column.
    pub width: Option<usize>,
}

impl Edit {
    pub fn secret(text: &[u8], range: Range<usize>) -> Edit {
        let secret = Some(text[range.clone()].to_vec());
        Edit { range, before: format!("<{WORD}").into(), secret, after: b">".into(), width: None }
    }

    pub fn plain(range: Range<usize>, with: impl Into<Vec<u8>>) -> Edit {
        Edit { range, before: with.into(), secret: None, after: Vec::new(), width: None }
    }

    /// Takes in the padding after the secret, which would otherwise show its length.
    pub fn in_column(mut self, text: &[u8]) -> Edit {
        let spaces = text[self.range.end..].find_not_byteset(" ").unwrap_or(0);
        if spaces >= MIN_GAP {
            self.range.end += spaces;
            self.width = Some(self.range.len());
        }
        self
    }

    pub fn in_quotes(mut self, quote: u8) -> Edit {
        self.before.insert(0, quote);
        self.after.push(quote);
        self
    }

    pub fn write(&self, numbers: &Placeholders, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&self.before);
        if let Some(secret) = &self.secret {
            out.extend_from_slice(numbers.number(secret).to_string().as_bytes());
        }
        out.extend_from_slice(&self.after);
        if let Some(width) = self.width {
            out.resize((start + width).max(out.len() + MIN_GAP), b' ');
        }
    }
}

/// Puts `edits` in order. Where several overlap, the longest covers them all.
pub fn merge(edits: &mut Vec<Edit>) {
    edits.sort_by_key(|edit| edit.range.start);
    edits.dedup_by(|later, earlier| {
        if later.range.start >= earlier.range.end {
            return false;
        }
        let both = earlier.range.start..earlier.range.end.max(later.range.end);
        if later.range.len() > earlier.range.len() {
            std::mem::swap(later, earlier);
        }
        earlier.range = both;
        true
    });
}
