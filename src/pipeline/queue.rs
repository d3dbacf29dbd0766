//! Folds large windows on other threads while the next are read, and keeps them in order.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;

use crate::model::Document;
use crate::model::Dropped;
use crate::output::notation::Folded;
use crate::text::scan;
use crate::{panics, tokens};

/// Each has a heap of its own, and reading cannot keep more busy.
const WORKERS: usize = 2;
/// A smaller piece is not worth handing over.
const MIN_THREADED_BYTES: usize = 48 * 1024;
/// A piece that takes more memory to fold stays on this thread, so that only one heap grows for it.
const MAX_HANDED_BYTES: usize = 4608 * 1024;
/// What the pieces in the queue would take if all were folded at once.
const MAX_QUEUED_BYTES: usize = 8 * 1024 * 1024;
/// About what folding takes for each line, word and byte of input.
const BYTES_PER_LINE: usize = 192;
const BYTES_PER_WORD: usize = 36;
const BYTES_PER_BYTE: usize = 4;

/// If samples of the compact form have at most this share of the tokens, the rest need not be counted.
const CLEAR_PERCENT: usize = 85;

/// A parsed piece, and in time its compact form.
pub struct Job {
    pub raw: Vec<u8>,
    /// Absent if it is the same as `raw`.
    clean: Option<Vec<u8>>,
    documents: Vec<Document>,
    pub dropped: Vec<Dropped>,
    weight: usize,
    draft: OnceLock<Option<Draft>>,
}

pub struct Draft {
    pub folded: Folded,
    /// Estimates for the clean input and for `folded`.
    pub tokens_before: usize,
    pub tokens_after: usize,
}

impl Job {
    pub fn new(raw: &[u8], clean: &[u8], documents: Vec<Document>, dropped: Vec<Dropped>) -> Job {
        let lines: usize = documents.iter().map(|document| document.lines.len()).sum();
        let words = scan::count_pairs(clean, scan::one_of(b" "), |bytes| scan::between(bytes, b'!', 0xFF));
        let weight = lines * BYTES_PER_LINE + words * BYTES_PER_WORD + raw.len() * BYTES_PER_BYTE;
        let clean = (!std::ptr::eq(raw, clean)).then(|| clean.to_vec());
        Job { raw: raw.to_vec(), clean, documents, dropped, weight, draft: OnceLock::new() }
    }

    pub fn clean(&self) -> &[u8] {
        self.clean.as_ref().unwrap_or(&self.raw)
    }

    /// Folds the piece, or waits for the thread that is doing so. `None` if a bug stopped it.
    pub fn draft(&self) -> Option<&Draft> {
        let fold = || {
            let folded = Folded::of(&self.documents, None);
            let (before, after) = (tokens::sampled_estimate(self.clean()), tokens::sampled_estimate(&folded.text));
            if after * 100 <= before * CLEAR_PERCENT {
                return Draft { tokens_before: before, tokens_after: after, folded };
            }
            Draft {
                tokens_before: tokens::estimate(self.clean()),
                tokens_after: tokens::estimate(&folded.text),
                folded,
            }
        };
        self.draft.get_or_init(|| panics::contain(fold)).as_ref()
    }
}

#[derive(Default)]
pub struct Queue {
    jobs: VecDeque<Arc<Job>>,
    weight: usize,
    /// In the order of their turns. Each ends when the queue is dropped.
    workers: VecDeque<Sender<Arc<Job>>>,
}

impl Queue {
    pub fn push(&mut self, job: Job) {
        let (weight, job) = (job.weight, Arc::new(job));
        if job.raw.len() >= MIN_THREADED_BYTES && weight <= MAX_HANDED_BYTES {
            self.hand_out(Arc::clone(&job));
        } else if self.weight + weight <= MAX_QUEUED_BYTES {
            job.draft();
        }
        self.weight += weight;
        self.jobs.push_back(job);
    }

    /// If no thread can start or take it, the job is done when its turn comes.
    fn hand_out(&mut self, job: Arc<Job>) {
        if self.workers.len() < WORKERS {
            let (sender, jobs) = mpsc::channel::<Arc<Job>>();
            let _ = thread::Builder::new().spawn(move || jobs.iter().for_each(|job| _ = job.draft()));
            self.workers.push_front(sender);
        }
        let _ = self.workers[0].send(job);
        self.workers.rotate_left(1);
    }

    /// The oldest job, if it is done or must make room for `next`.
    pub fn pop_before(&mut self, next: Option<&Job>) -> Option<Arc<Job>> {
        let is_full = self.weight + next.map_or(0, |next| next.weight) > MAX_QUEUED_BYTES;
        if is_full || self.jobs.front()?.draft.get().is_some() { self.pop() } else { None }
    }

    pub fn pop(&mut self) -> Option<Arc<Job>> {
        self.jobs.pop_front().inspect(|job| self.weight -= job.weight)
    }
}
