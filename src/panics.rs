//! A bug in one stage costs a window's savings, never its bytes.

use std::panic::{self, AssertUnwindSafe};

/// Runs `work`, and gives `None` if it panics. The caller must then discard whatever `work` could
/// have left half changed. The program's own panic hook reports it. Unit tests and fuzzers see the
/// panic instead.
pub fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    if cfg!(any(test, fuzzing)) {
        return Some(work());
    }
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}
