//! Writes each piece in the notation if that is smaller, and as it came otherwise.

use bstr::ByteSlice;

use crate::notation::{self, Encoder};
use crate::o200k::count_tokens;
use crate::reader::Piece;
use crate::report::{Dropped, PassedThrough, Report, note};
use crate::tokens;

/// The estimate must show a saving of this many tokens, and of one in `MARGIN_SHARE`, to be sure of one.
const MARGIN_TOKENS: i64 = 2;
const MARGIN_SHARE: i64 = 30;
/// A saving within the margin is counted exactly, which is far slower, in text up to this size.
const MAX_COUNTED_BYTES: usize = 16 * 1024;

#[derive(Clone, Default)]
pub struct Gate {
    encoder: Encoder,
    /// What earlier pieces have surely saved.
    saved: Saving,
}

#[derive(Clone, Copy, Default)]
struct Saving {
    bytes: i64,
    tokens: i64,
}

impl Saving {
    fn is_real(self) -> bool {
        self.bytes > 0 && self.tokens > 0
    }
}

impl Gate {
    /// Appends `piece` to `out`, and accounts for it in `report`.
    pub fn render(&mut self, piece: Piece, out: &mut Vec<u8>, report: &mut Report) {
        let (text, why) = match piece {
            Piece::Opaque(raw, why) => (raw, why),
            Piece::Parsed { raw, clean, sections, dropped } => {
                let (start, mut encoder) = (out.len(), self.encoder.clone());
                sections.iter().for_each(|section| encoder.encode(&section.document, out));
                let saving = Saving {
                    bytes: clean.len().min(raw.len()) as i64 - (out.len() - start + encoder.closing_bytes()) as i64,
                    tokens: tokens_saved(clean, &out[start..]),
                };
                let total =
                    Saving { bytes: self.saved.bytes + saving.bytes, tokens: self.saved.tokens + saving.tokens };
                // Earlier savings pay for escapes, without which `expand` would misread this piece.
                if saving.is_real() || total.is_real() && clean.lines().any(notation::could_be_misread) {
                    (self.encoder, self.saved) = (encoder, total);
                    return dropped.into_iter().for_each(|drop| note(&mut report.dropped, drop));
                }
                out.truncate(start);
                if has_artefacts(raw, clean) {
                    note(&mut report.dropped, Dropped::TerminalArtefacts);
                }
                (if has_artefacts(raw, clean) { clean } else { raw }, PassedThrough::NotSmaller)
            }
        };
        self.encoder.close(text, out);
        out.extend_from_slice(text);
        note(&mut report.passed_through, why);
    }
}

/// At least how many tokens `after` has fewer than `before`.
fn tokens_saved(before: &[u8], after: &[u8]) -> i64 {
    let estimate = tokens::estimate(before) as i64;
    let (saved, margin) = (estimate - tokens::estimate(after) as i64, MARGIN_TOKENS + estimate / MARGIN_SHARE);
    if saved > margin || saved <= 0 || before.len() > MAX_COUNTED_BYTES {
        return saved - margin;
    }
    count_tokens(before) as i64 - count_tokens(after) as i64
}

/// Whether cleaning took more from `raw` than the CR of each CRLF, which costs no token.
fn has_artefacts(raw: &[u8], clean: &[u8]) -> bool {
    clean.len() < raw.len() && clean.len() + raw.find_iter("\r\n").count() < raw.len()
}
