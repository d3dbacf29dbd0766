//! Folds large windows on threads of their own while the next are read, and keeps them in order.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::thread;

use crate::document::Document;
use crate::notation::Folded;
use crate::report::Dropped;
use crate::{fault, tokens};

/// A smaller piece is folded sooner than a thread starts.
const LEAST_THREADED_BYTES: usize = 48 * 1024;
/// The memory that the pieces in the queue may take while they are folded.
const MOST_QUEUED_BYTES: usize = 7 * 1024 * 1024;
/// About what folding takes for each line, and for each byte of input.
const BYTES_PER_LINE: usize = 256;
const BYTES_PER_BYTE: usize = 7;

/// A parsed piece, and in time its compact form.
pub struct Job {
    pub raw: Vec<u8>,
    /// Absent if it is the same as `raw`.
    clean: Option<Vec<u8>>,
    documents: Vec<Document>,
    pub dropped: Vec<Dropped>,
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
        let clean = (!std::ptr::eq(raw, clean)).then(|| clean.to_vec());
        Job { raw: raw.to_vec(), clean, documents, dropped, draft: OnceLock::new() }
    }

    pub fn clean(&self) -> &[u8] {
        self.clean.as_ref().unwrap_or(&self.raw)
    }

    /// Folds the piece, or waits for the thread that is doing so. `None` if a bug stopped it.
    pub fn draft(&self) -> Option<&Draft> {
        let fold = || {
            let folded = Folded::of_all(&self.documents);
            Draft {
                tokens_before: tokens::estimate(self.clean()),
                tokens_after: tokens::estimate(&folded.text),
                folded,
            }
        };
        self.draft.get_or_init(|| fault::contain(fold)).as_ref()
    }

    fn weight(&self) -> usize {
        let lines: usize = self.documents.iter().map(|document| document.lines.len()).sum();
        lines * BYTES_PER_LINE + self.raw.len() * BYTES_PER_BYTE
    }
}

#[derive(Default)]
pub struct Queue {
    jobs: VecDeque<Arc<Job>>,
    weight: usize,
}

impl Queue {
    pub fn push(&mut self, job: Job) {
        let (weight, job) = (job.weight(), Arc::new(job));
        if job.raw.len() >= LEAST_THREADED_BYTES && weight <= MOST_QUEUED_BYTES {
            let shared = Arc::clone(&job);
            // If no thread can start, the job is done when its turn comes.
            let _ = thread::Builder::new().spawn(move || _ = shared.draft());
        } else if self.weight + weight <= MOST_QUEUED_BYTES {
            job.draft();
        }
        self.weight += weight;
        self.jobs.push_back(job);
    }

    /// The oldest job, if it is done or must make room for `next`.
    pub fn pop_before(&mut self, next: Option<&Job>) -> Option<Arc<Job>> {
        let is_full = self.weight + next.map_or(0, Job::weight) > MOST_QUEUED_BYTES;
        if is_full || self.jobs.front()?.draft.get().is_some() { self.pop() } else { None }
    }

    pub fn pop(&mut self) -> Option<Arc<Job>> {
        self.jobs.pop_front().inspect(|job| self.weight -= job.weight())
    }
}
