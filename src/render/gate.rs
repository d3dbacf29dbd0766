//! Writes each piece in the notation if that is smaller, and as it came otherwise.

use crate::notation::Encoder;
use crate::reader::Piece;
use crate::report::{PassedThrough, Report, note};
use crate::tokens;

#[derive(Default)]
pub struct Gate {
    encoder: Encoder,
}

impl Gate {
    /// Appends `piece` to `out`, and accounts for it in `report`.
    pub fn render(&mut self, piece: Piece, out: &mut Vec<u8>, report: &mut Report) {
        let (raw, why) = match piece {
            Piece::Opaque(raw, why) => (raw, why),
            Piece::Parsed { raw, sections, dropped, .. } => {
                let start = out.len();
                sections.iter().for_each(|section| self.encoder.encode(&section.document, out));
                if out.len() - start < raw.len() && tokens::estimate(&out[start..]) < tokens::estimate(raw) {
                    return dropped.into_iter().for_each(|drop| note(&mut report.dropped, drop));
                }
                out.truncate(start);
                (raw, PassedThrough::NotSmaller)
            }
        };
        self.encoder.close(out);
        out.extend_from_slice(raw);
        note(&mut report.passed_through, why);
    }
}
