//! The `nterse` command. Exit codes are chosen here, once.

mod cli;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};
use std::process::ExitCode;
use std::sync::Once;

use clap::Parser;

const TROUBLE: u8 = 2;

/// Once a block this large has been freed, glibc keeps freed memory for the next window rather than
/// hand it back and fault it in again; see `M_MMAP_THRESHOLD` in mallopt(3). It is never touched.
const REUSED_HEAP_BYTES: usize = 2 * 1024 * 1024;

fn main() -> ExitCode {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(REUSED_HEAP_BYTES)));
    panic::set_hook(Box::new(report_bug));
    match cli::Cli::parse().run() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => complain(&error),
    }
}

/// Says where the first panic was. Its message is left out, since it may quote input that holds a secret.
fn report_bug(panic: &PanicHookInfo) {
    static REPORTED: Once = Once::new();
    REPORTED.call_once(|| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let _ = writeln!(io::stderr(), "nterse: met a bug at {place}; please report it");
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            let _ = write!(io::stderr(), "{backtrace}");
        }
    });
}

fn complain(error: &anyhow::Error) -> ExitCode {
    let _ = writeln!(io::stderr(), "nterse: {error:#}");
    ExitCode::from(TROUBLE)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
