//! Writes each piece in the notation if that is smaller, and as it came otherwise.

use bstr::ByteSlice;

use super::queue::{Draft, Job, Queue};
use crate::model::{Document, Dropped, PassedThrough, Report, note};
use crate::output::notation::{self, Encoder, Folded};
use crate::parse::Piece;
use crate::tokens::count_tokens;
use crate::{panics, tokens};

/// The estimate must show a saving of this many tokens, and of one in `MARGIN_SHARE`, to be sure of one.
const MARGIN_TOKENS: i64 = 2;
const MARGIN_SHARE: i64 = 30;
/// A saving within the margin is counted exactly, which is far slower, in text up to this size.
const MAX_COUNTED_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub struct Gate {
    queue: Queue,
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
    /// Takes `piece`. Appends to `out` whichever pieces are ready, in order, and accounts for them in `report`.
    pub fn render(&mut self, piece: Piece, out: &mut Vec<u8>, report: &mut Report) {
        match piece {
            Piece::Opaque(raw, why) => {
                self.catch_up(true, out, report);
                self.pass(raw, why, out, report);
            }
            Piece::Parsed { raw, clean, sections, dropped } => {
                let job = Job::new(raw, clean, sections.into_iter().map(|section| section.document).collect(), dropped);
                while let Some(earlier) = self.queue.pop_before(Some(&job)) {
                    self.decide(&earlier, out, report);
                }
                self.queue.push(job);
            }
        }
    }

    /// Appends a query's answer. It is never passed through, since the input would not answer the question.
    pub fn write_answer<'d>(&mut self, documents: impl IntoIterator<Item = &'d Document>, out: &mut Vec<u8>) {
        self.encoder.append(&Folded::of(documents, None), out);
    }

    /// Appends the pieces that are folded by now, or with `wait`, all of them.
    pub fn catch_up(&mut self, wait: bool, out: &mut Vec<u8>, report: &mut Report) {
        while let Some(job) = if wait { self.queue.pop() } else { self.queue.pop_before(None) } {
            self.decide(&job, out, report);
        }
    }

    fn decide(&mut self, job: &Job, out: &mut Vec<u8>, report: &mut Report) {
        let start = out.len();
        if job.draft().and_then(|draft| panics::contain(|| self.write_smaller(job, draft, out, report))).is_none() {
            out.truncate(start);
            self.pass(&job.raw, PassedThrough::Fault, out, report);
        }
    }

    fn write_smaller(&mut self, job: &Job, draft: &Draft, out: &mut Vec<u8>, report: &mut Report) {
        let (raw, clean) = (&job.raw[..], job.clean());
        let (start, mut encoder) = (out.len(), self.encoder.clone());
        let unchanged = encoder.append(&draft.folded, out);
        let opening_cost = |text: &[u8]| tokens::estimate(&text[..text.len() - unchanged]) as i64;
        let tokens_after = draft.tokens_after as i64 - opening_cost(&draft.folded.text) + opening_cost(&out[start..]);
        let saving = Saving {
            bytes: clean.len().min(raw.len()) as i64 - (out.len() - start + encoder.closing_bytes()) as i64,
            tokens: tokens_saved((clean, draft.tokens_before as i64), (&out[start..], tokens_after)),
        };
        let total = Saving { bytes: self.saved.bytes + saving.bytes, tokens: self.saved.tokens + saving.tokens };
        // Earlier savings pay for escapes, without which `expand` would misread this piece.
        // A profile's marker may cost more than it left out of one piece. Passing that piece whole would show what
        // was not asked for, so it is done only if the output as a whole would grow.
        let is_selected = job.dropped.iter().any(|drop| matches!(drop, Dropped::Omitted(_)));
        let is_worth_it =
            if is_selected { saving.is_real() || total.is_real() } else { saving.is_real() && unchanged > 0 };
        if is_worth_it || total.is_real() && clean.lines().any(notation::could_be_misread) {
            (self.encoder, self.saved) = (encoder, total);
            return job.dropped.iter().for_each(|drop| note(&mut report.dropped, drop.clone()));
        }
        out.truncate(start);
        if has_artefacts(raw, clean) {
            note(&mut report.dropped, Dropped::TerminalArtefacts);
        }
        self.pass(if has_artefacts(raw, clean) { clean } else { raw }, PassedThrough::NotSmaller, out, report);
    }

    fn pass(&mut self, text: &[u8], why: PassedThrough, out: &mut Vec<u8>, report: &mut Report) {
        self.encoder.close(text, out);
        out.extend_from_slice(text);
        note(&mut report.passed_through, why);
    }
}

/// At least how many tokens `after` has fewer than `before`. Each comes with its estimate.
fn tokens_saved((before, estimate): (&[u8], i64), (after, after_estimate): (&[u8], i64)) -> i64 {
    let (saved, margin) = (estimate - after_estimate, MARGIN_TOKENS + estimate / MARGIN_SHARE);
    if saved > margin || saved <= 0 || before.len() > MAX_COUNTED_BYTES {
        return saved - margin;
    }
    count_tokens(before) as i64 - count_tokens(after) as i64
}

/// Whether cleaning took more from `raw` than the CR of each CRLF, which costs no token.
fn has_artefacts(raw: &[u8], clean: &[u8]) -> bool {
    clean.len() < raw.len() && clean.len() + raw.find_iter("\r\n").count() < raw.len()
}
