//! A bug in one stage costs a window's savings, never its bytes.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and gives `None` with no message if it panics. The caller must then discard
/// whatever `work` could have left half changed. Tests and fuzzers see the panic instead.
pub fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    if cfg!(any(test, fuzzing)) { Some(work()) } else { catch_quietly(work) }
}

fn catch_quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !CONTAINED.get() {
                report(panic);
            }
        }));
    });
    let outer = CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CONTAINED.set(outer);
    result.ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_caught_and_later_work_is_unaffected() {
        assert_eq!(catch_quietly(|| panic!("a bug")), None::<()>);
        assert_eq!(catch_quietly(|| 7), Some(7));
        assert!(!CONTAINED.get());
    }
}
