//! `--max-tokens`: the whole output if it fits, and otherwise the lines that matter most.

mod context;
mod outliers;
mod pool;

use bstr::ByteSlice;

use self::pool::{Counts, Pool, Rank};
use crate::model::PassedThrough;
use crate::model::{Document, Kind};
use crate::options::Options;
use crate::panics;
use crate::parse::Piece;
use crate::tokens::count_tokens;

/// The memory for candidate lines: this much for each token of the cap, between these bounds.
/// It is generous because folding can put many lines in few tokens.
const POOL_BYTES_PER_TOKEN: usize = 256;
const LEAST_POOL_BYTES: usize = 1024 * 1024;
const MOST_POOL_BYTES: usize = 16 * 1024 * 1024;
/// Text cut short may count a few tokens more than the same text continued.
const SEAM_TOKENS: usize = 64;
/// How many records that are too large are passed over for smaller ones after them.
const MOST_SKIPS: usize = 8;

pub struct Budget {
    cap: usize,
    fetch_hint: Option<String>,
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

impl Budget {
    pub fn new(options: &Options) -> Option<Budget> {
        let cap = options.max_tokens?.min(usize::MAX / 16);
        let pool_bytes = cap.saturating_mul(POOL_BYTES_PER_TOKEN).clamp(LEAST_POOL_BYTES, MOST_POOL_BYTES);
        Some(Budget {
            cap,
            fetch_hint: options.fetch_hint.clone(),
            whole: Some(Vec::new()),
            next_count: cap,
            pool: Pool::new(pool_bytes, longest_line(cap)),
            unparsed: Vec::new(),
            binary_bytes: 0,
        })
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
                sections.iter().for_each(|section| self.pool.add(&section.document, section.continued))
            }
            Piece::Opaque(bytes, PassedThrough::Binary) => self.binary_bytes += bytes.len(),
            Piece::Opaque(text, _) => self.consider_unparsed(text),
        }
    }

    fn consider_unparsed(&mut self, text: &[u8]) {
        let mut document = Document::default();
        for part in text.lines_with_terminator() {
            let room = longest_line(self.cap) + 1 - self.unparsed.len();
            let words = part.trim_end_with(|c| c == '\r' || c == '\n');
            self.unparsed.extend_from_slice(&words[..words.len().min(room)]);
            if part.ends_with(b"\n") && !self.unparsed.is_empty() {
                document.push_text(Kind::Exact, 0, &std::mem::take(&mut self.unparsed));
            }
        }
        self.pool.add(&document, true);
    }

    /// The most that fits.
    pub fn finish(mut self, encode: &dyn Fn(&[Document]) -> Vec<u8>) -> Fitted {
        if let Some(whole) = self.whole.take().filter(|whole| fits(whole, self.cap)) {
            return Fitted::Whole(whole);
        }
        self.consider_unparsed(b"\n");
        let attempt = |ranks: &[Rank], with_hint: bool| {
            let (mut documents, shown) = panics::contain(|| self.pool.select(ranks))?;
            let omitted = self.omitted(shown);
            let hint = self.fetch_hint.as_deref().unwrap_or("rerun without --max-tokens");
            let marker =
                if with_hint { format!("[omitted: {omitted}; {hint}]") } else { format!("[omitted: {omitted}]") };
            documents.push_mut(Document::default()).push_text(Kind::Note, 0, marker.as_bytes());
            let text = panics::contain(|| encode(&documents))?;
            fits(&text, self.cap).then_some((text, omitted))
        };
        let Some(mut best) = attempt(&[], true) else {
            let omitted = self.omitted(Counts::default());
            let bare = || b"[omitted]\n".to_vec();
            let text = attempt(&[], false).map_or_else(bare, |(text, _)| text);
            return Fitted::Cut(if fits(&text, self.cap) { text } else { Vec::new() }, omitted);
        };
        let mut ranks = self.pool.ranks();
        let mut taken = 0;
        for _ in 0..MOST_SKIPS {
            taken = longest(taken, ranks.len(), |count| attempt(&ranks[..count], true).map(|fit| best = fit).is_some());
            if taken == ranks.len() || !fits(&best.0, self.cap - self.cap / 4) {
                break;
            }
            ranks.remove(taken);
        }
        Fitted::Cut(best.0, best.1)
    }

    fn omitted(&self, shown: Counts) -> String {
        let seen = self.pool.seen;
        let (records, faults) = (seen.records - shown.records, seen.faults - shown.faults);
        let lines = if faults == 1 { "line" } else { "lines" };
        let parts = [
            (records > 0).then(|| format!("{records} of {} records", seen.records)),
            (shown.partial > 0)
                .then(|| format!("parts of {}{}", shown.partial, if records > 0 { " more" } else { " records" })),
            (faults > 0).then(|| format!("{faults} unhealthy {lines} among them")),
            (self.binary_bytes > 0).then(|| format!("{} bytes of binary data", self.binary_bytes)),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() { format!("{} lines", seen.lines - shown.lines) } else { parts.join(", ") }
    }
}

fn longest_line(cap: usize) -> usize {
    (3 * cap).clamp(256, MOST_POOL_BYTES)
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
