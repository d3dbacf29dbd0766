//! The `nterse` command. Exit codes are chosen here, once.

mod cli;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

const TROUBLE: u8 = 2;

/// Once a block this large has been freed, glibc keeps freed memory for the next window rather than
/// hand it back and fault it in again; see `M_MMAP_THRESHOLD` in mallopt(3). It is never touched.
const REUSED_HEAP_BYTES: usize = 2 * 1024 * 1024;

fn main() -> ExitCode {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(REUSED_HEAP_BYTES)));
    match cli::Cli::parse().run() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => complain(&error),
    }
}

fn complain(error: &anyhow::Error) -> ExitCode {
    let _ = writeln!(io::stderr(), "nterse: {error:#}");
    ExitCode::from(TROUBLE)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
