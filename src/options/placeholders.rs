//! The numbers that stand for secrets.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

/// The most secrets that are remembered. Each later one gets a new number every time that it is seen.
const MAX_REMEMBERED_SECRETS: usize = 100_000;

/// Numbers secrets in the order in which they are first seen, so a number says nothing of its secret.
///
/// Clones share their numbers. Runs that use the same [`Options`](super::Options), or clones of them, therefore
/// give equal secrets equal placeholders.
#[derive(Clone, Default)]
pub struct Placeholders(Arc<Mutex<Seen>>);

#[derive(Default)]
struct Seen {
    /// By a hash with a random key. The secrets themselves are not kept.
    numbers: HashMap<u64, usize>,
    count: usize,
}

impl Placeholders {
    pub(crate) fn number(&self, secret: &[u8]) -> usize {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let hash = seen.numbers.hasher().hash_one(secret);
        if let Some(&number) = seen.numbers.get(&hash) {
            return number;
        }
        seen.count += 1;
        let number = seen.count;
        if number <= MAX_REMEMBERED_SECRETS {
            seen.numbers.insert(hash, number);
        }
        number
    }
}

impl std::fmt::Debug for Placeholders {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Placeholders")
    }
}
