//! `--max-tokens`: the whole output if it fits, and otherwise the lines that matter most.

mod pool;
mod rank;

use bstr::ByteSlice;

use self::pool::{Counts, Pool};
use super::marker;
use super::profile::counted;
use crate::analyze::health::{self, Judge, Severity};
use crate::model::{Document, Kind, PassedThrough};
use crate::options::Options;
use crate::panics;
use crate::parse::{Piece, Section};
use crate::tokens::count_tokens;

/// The memory for candidate lines: this much for each token of the cap, between these bounds.
/// It is generous because folding can put many lines in few tokens.
const POOL_BYTES_PER_TOKEN: usize = 256;
const MIN_POOL_BYTES: usize = 1024 * 1024;
const MAX_POOL_BYTES: usize = 16 * 1024 * 1024;
/// However small the cap, a line of this length is not cut short.
const MIN_LINE_BYTES: usize = 320;
/// Text cut short may count a few tokens more than the same text continued.
const SEAM_TOKENS: usize = 64;
/// How many candidates that are too large are passed over for smaller ones after them.
const MAX_SKIPS: usize = 16;
/// While nothing at all fits, so many more faults are tried.
const MAX_LONE_FAULTS: usize = 256;

/// Writes documents as text.
pub type Encode<'e> = &'e dyn Fn(&[Document]) -> Vec<u8>;

pub struct Budget {
    cap: usize,
    /// How to get what is omitted.
    remedy: String,
    judge: Judge,
    /// The output as it would be with no cap, while it may still fit.
    whole: Option<Vec<u8>>,
    /// The length of `whole` past which it is counted next. No token is shorter than a byte.
    next_count: usize,
    pool: Pool,
    /// The start of an unfinished line of text that was not parsed.
    unparsed: Vec<u8>,
    binary_bytes: usize,
}

pub enum Fitted {
    Whole(Vec<u8>),
    /// The text, and what its marker says is omitted.
    Cut(Vec<u8>, String),
}

/// A linked `document` in at most `cap` tokens. If it must be cut, its lines are chosen by their `severities`,
/// and a marker gives the `remedy`.
pub fn fit(document: &Document, severities: &[Option<Severity>], cap: usize, remedy: &str, encode: Encode) -> Vec<u8> {
    let mut budget = Budget::with_cap(cap, remedy, Judge::default());
    budget.hold(&encode(std::slice::from_ref(document)));
    budget.pool.add(document, rank::of_severities(document, severities), false);
    let (Fitted::Whole(text) | Fitted::Cut(text, _)) = budget.finish(encode);
    text
}

impl Budget {
    pub fn new(options: &Options) -> Option<Budget> {
        let remedy = options.fetch_hint.as_deref().unwrap_or("rerun without --max-tokens");
        Some(Budget::with_cap(options.max_tokens?, remedy, Judge::new(&options.specs)))
    }

    fn with_cap(cap: usize, remedy: &str, judge: Judge) -> Budget {
        let cap = cap.min(usize::MAX / 16);
        Budget {
            cap,
            remedy: remedy.to_owned(),
            judge,
            whole: Some(Vec::new()),
            next_count: cap,
            pool: Pool::new(
                cap.saturating_mul(POOL_BYTES_PER_TOKEN).clamp(MIN_POOL_BYTES, MAX_POOL_BYTES),
                max_line_bytes(cap),
            ),
            unparsed: Vec::new(),
            binary_bytes: 0,
        }
    }

    /// Whether the uncapped output is still wanted.
    pub fn may_fit(&self) -> bool {
        self.whole.is_some()
    }

    /// Takes more of the uncapped output.
    pub fn hold(&mut self, output: &[u8]) {
        let Some(whole) = &mut self.whole else { return };
        whole.extend_from_slice(output);
        if whole.len() > self.next_count {
            self.next_count = 2 * whole.len();
            let cap = self.cap + SEAM_TOKENS;
            self.whole.take_if(|whole| !fits(whole, cap));
        }
    }

    /// Takes a piece's lines as candidates, in case the whole does not fit.
    pub fn consider(&mut self, piece: &Piece) {
        match piece {
            Piece::Parsed { sections, .. } => {
                for section in sections {
                    self.consider_section(section);
                }
            }
            Piece::Opaque(bytes, PassedThrough::Binary) => self.binary_bytes += bytes.len(),
            Piece::Opaque(text, _) => self.consider_unparsed(text),
        }
    }

    fn consider_section(&mut self, Section { document, spec, continued, .. }: &Section) {
        let judgement = self.judge.document(document, spec.as_deref());
        let goes_on = *continued || document.lines.iter().any(|line| line.reminder && line.has_cells());
        self.pool.add(document, rank::of_judgement(document, &judgement), goes_on);
    }

    /// Text that was not parsed is judged line by line.
    fn consider_unparsed(&mut self, text: &[u8]) {
        let (mut document, mut severities) = (Document::default(), Vec::new());
        for part in text.lines_with_terminator() {
            let room = max_line_bytes(self.cap) + 1 - self.unparsed.len();
            let words = part.trim_end_with(|c| c == '\r' || c == '\n');
            self.unparsed.extend_from_slice(&words[..words.len().min(room)]);
            if part.ends_with(b"\n") && !self.unparsed.is_empty() {
                let line = std::mem::take(&mut self.unparsed);
                severities.push(health::in_text(&line).iter().map(|finding| finding.severity).max());
                document.push_text(Kind::Exact, 0, &line);
            }
        }
        document.link();
        self.pool.add(&document, rank::of_severities(&document, &severities), true);
    }

    /// The most that fits.
    pub fn finish(mut self, encode: Encode) -> Fitted {
        if let Some(whole) = self.whole.take().filter(|whole| fits(whole, self.cap)) {
            return Fitted::Whole(whole);
        }
        self.consider_unparsed(b"\n");
        let mut order = self.pool.order();
        let faults: Vec<usize> = order.iter().copied().filter(|&it| self.pool.is_fault(it)).collect();
        let (mut best, mut taken) = (None, 0);
        for _ in 0..MAX_SKIPS {
            let mut attempt = |count| self.attempt(&order[..count], Marker::Full, encode).map(|fit| best = Some(fit));
            taken = longest(taken, order.len(), |count| attempt(count).is_some());
            let is_nearly_full = best.as_ref().is_some_and(|(text, _)| !fits(text, self.cap - self.cap / 8));
            if taken == order.len() || is_nearly_full {
                break;
            }
            order.remove(taken);
        }
        // A fault under a short marker says more than anything else under a long one.
        if !order[..taken].iter().any(|&it| self.pool.is_fault(it)) {
            let lone = |form| faults.iter().take(MAX_LONE_FAULTS).find_map(|&it| self.attempt(&[it], form, encode));
            best = MARKERS.into_iter().find_map(lone).or(best);
        }
        let best = best.or_else(|| MARKERS.into_iter().find_map(|form| self.attempt(&[], form, encode)));
        let (text, omitted) = best.unwrap_or_else(|| (Vec::new(), self.omitted(Counts::default())));
        Fitted::Cut(text, omitted)
    }

    /// The text of the `chosen` candidates and what it omits, if it fits.
    fn attempt(&self, chosen: &[usize], form: Marker, encode: Encode) -> Option<(Vec<u8>, String)> {
        let (mut documents, shown) = panics::contain(|| self.pool.select(chosen))?;
        let omitted = self.omitted(shown);
        let note = match form {
            Marker::Full => marker(&omitted, &self.remedy),
            Marker::NoRemedy => format!("[omitted: {omitted}]"),
            Marker::Bare => "[omitted]".to_owned(),
        };
        let last = documents.push_mut(Document::default());
        last.push_text(Kind::Note, 0, note.as_bytes());
        last.link();
        let text = panics::contain(|| encode(&documents))?;
        fits(&text, self.cap).then_some((text, omitted))
    }

    fn omitted(&self, shown: Counts) -> String {
        let seen = self.pool.seen;
        let (records, mut parts) = (seen.records - shown.records, Vec::new());
        if records > 0 {
            parts.push(format!("{records} of {}", counted(seen.records, "record")));
        }
        match shown.partial {
            0 => {}
            partial if records > 0 => parts.push(format!("parts of {partial} more")),
            partial => parts.push(format!("parts of {}", counted(partial, "record"))),
        }
        if self.binary_bytes > 0 {
            parts.push(format!("{} bytes of binary data", self.binary_bytes));
        }
        if parts.is_empty() {
            parts.push(counted(seen.lines.saturating_sub(shown.lines), "line"));
        }
        match seen.faults - shown.faults {
            0 if self.binary_bytes > 0 => {}
            0 => parts.push("no fault found in them".to_owned()),
            faults => parts.push(format!("{} among them", counted(faults, "fault"))),
        }
        parts.join(", ")
    }
}

#[derive(Clone, Copy)]
enum Marker {
    Full,
    NoRemedy,
    Bare,
}

/// From the longest to the shortest.
const MARKERS: [Marker; 3] = [Marker::Full, Marker::NoRemedy, Marker::Bare];

/// A token is seldom under two bytes, so such a line takes at most half of the cap.
fn max_line_bytes(cap: usize) -> usize {
    cap.clamp(MIN_LINE_BYTES, MAX_POOL_BYTES)
}

/// Counts no more of `text` than it must.
fn fits(text: &[u8], cap: usize) -> bool {
    let start = &text[..text.len().min(8 * (cap + SEAM_TOKENS))];
    let surely_over = || start.len() < text.len() && count_tokens(start) > cap + SEAM_TOKENS;
    (text.len() <= cap && text.is_ascii()) || (!surely_over() && count_tokens(text) <= cap)
}

/// The greatest count up to `most` that `fits`, given that `least` does. Steps grow and then shrink,
/// so no attempt is much larger than the answer, and the last success is the answer.
fn longest(mut least: usize, most: usize, mut fits: impl FnMut(usize) -> bool) -> usize {
    let (mut step, mut growing) = (1, true);
    while step > 0 && least < most {
        let count = most.min(least + step);
        if fits(count) {
            least = count;
        } else {
            growing = false;
        }
        step = if growing { step * 2 } else { step / 2 };
    }
    least
}
