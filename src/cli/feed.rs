//! Feeds a compactor from a reader, in bulk or as a live stream.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use nterse::{Compactor, Report};

const READ_BYTES: usize = 64 * 1024;
/// The silence after which a live stream's held lines are written.
const STALL: Duration = Duration::from_millis(150);
/// A stream that trickles and never stalls is written this often.
const MAX_HOLD: Duration = Duration::from_secs(2);
/// A stream that brings this much within `MAX_HOLD` fills windows by itself.
const BRISK_BYTES: usize = 256 * 1024;

/// Compacts all of `input`. If reading fails, what came before is written first.
pub fn feed<W: Write>(mut compactor: Compactor<W>, input: Box<dyn Read + Send>, live: bool) -> io::Result<Report> {
    let read = if live { follow(&mut compactor, input)? } else { drain(input, |bytes| compactor.push(bytes))? };
    let report = compactor.finish();
    read.and(report)
}

/// The outer error is `take`'s, and the inner one is `input`'s.
fn drain<E>(mut input: impl Read, mut take: impl FnMut(&[u8]) -> Result<(), E>) -> Result<io::Result<()>, E> {
    let mut buffer = vec![0; READ_BYTES];
    loop {
        match input.read(&mut buffer) {
            Ok(0) => return Ok(Ok(())),
            Ok(count) => take(&buffer[..count])?,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Ok(Err(error)),
        }
    }
}

fn follow<W: Write>(compactor: &mut Compactor<W>, input: Box<dyn Read + Send>) -> io::Result<io::Result<()>> {
    let (sender, chunks) = mpsc::sync_channel(1);
    let reader = thread::spawn(move || drain(input, |bytes| sender.send(bytes.to_vec())).unwrap_or(Ok(())));
    while let Ok(first) = chunks.recv() {
        let (mut next, mut since, mut bytes) = (Ok(first), Instant::now(), 0);
        while let Ok(chunk) = &next {
            compactor.push(chunk)?;
            bytes += chunk.len();
            if bytes > BRISK_BYTES {
                (since, bytes) = (Instant::now(), 0);
            } else if since.elapsed() > MAX_HOLD {
                break;
            }
            next = chunks.recv_timeout(STALL);
        }
        if next != Err(RecvTimeoutError::Disconnected) {
            compactor.flush()?;
        }
    }
    reader.join().map_err(|_| io::Error::other("the reader stopped"))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(ErrorKind::ConnectionReset.into())
        }
    }

    #[test]
    fn what_came_before_a_read_error_is_written() {
        for live in [false, true] {
            let (mut text, input) = (Vec::new(), Box::new(b"one\ntwo".chain(Broken)));
            let error = feed(Compactor::new(&nterse::Options::default(), &mut text), input, live).unwrap_err();
            assert_eq!((&text[..], error.kind()), (&b"one\ntwo"[..], ErrorKind::ConnectionReset));
        }
    }
}
