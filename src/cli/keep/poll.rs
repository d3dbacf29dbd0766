//! `--since LABEL`. The baseline moves only when a poll succeeded and its report was delivered.

use std::io::{self, Cursor, ErrorKind, Read, StdoutLock, Write};

use anyhow::{Context, Result, ensure};
use nterse::store::{Snapshot, Store};
use nterse::{Capture, Options};

use super::{LineEnds, unless_closed};
use crate::cli::save::{SAVED_LINE_TOKENS, StoreFlag};

/// A poll is held whole, since only its end shows whether it succeeded.
const MAX_POLL_BYTES: u64 = 1 << 30;

pub struct Poll<'a> {
    pub label: &'a str,
    pub store: &'a StoreFlag,
    pub out: LineEnds<StdoutLock<'static>>,
}

impl Poll<'_> {
    pub fn run(
        mut self,
        mut options: Options,
        input: Box<dyn Read + Send>,
        has_failed: &dyn Fn() -> bool,
        compact: impl FnOnce(&Options, Box<dyn Read + Send>, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        options.redact = options.redact.or(Some(true));
        let mut raw = Vec::new();
        input.take(MAX_POLL_BYTES + 1).read_to_end(&mut raw)?;
        ensure!(raw.len() as u64 <= MAX_POLL_BYTES, "too large: a poll may have up to {} MiB", MAX_POLL_BYTES >> 20);

        // The baseline is read only now, so that a poll which ended meanwhile is not reported again.
        let store = self.store.open();
        let last = store.as_ref().map_or(Ok(None), |store| read_last(store, self.label, &mut options));
        let baseline = last.as_ref().ok().and_then(Option::as_ref);
        let capture = Capture::read(&raw[..], &options)?;
        let failure = capture.failure(baseline.map(|(_, capture)| capture));
        if let Some(why) = if has_failed() { Some("the command failed") } else { failure } {
            let kept = baseline
                .map_or("there is no baseline yet".into(), |(last, _)| format!("the baseline is still {}", last.id()));
            let note = format!("[not saved: {why}; {kept}]");
            options.max_tokens =
                options.max_tokens.map(|cap| cap.saturating_sub(1 + nterse::count_tokens(note.as_bytes())));
            // A query would fail on a reply that has none of its fields, and hide the cause.
            compact(&Options { query: Default::default(), ..options }, Box::new(Cursor::new(raw)), &mut self.out)?;
            return Ok(self.out.write_last_line(&note)?);
        }

        let (mut saving, store) = match store.and_then(|store| Ok((store.save(Some(self.label), &options)?, store))) {
            Ok(started) => started,
            Err(error) => {
                let written = compact(&options, Box::new(Cursor::new(raw)), &mut self.out);
                return unless_closed(written).and(Err(error).context("not saved"));
            }
        };
        saving.write_all(&raw)?;
        options.max_tokens = options.max_tokens.map(|cap| cap.saturating_sub(SAVED_LINE_TOKENS));
        let written = match baseline {
            Some((snapshot, old)) => {
                drop(raw);
                let remedy = self.store.command(&format!("diff {} {}", snapshot.id(), saving.id()));
                let difference = old.diff(&capture.with_fetch_hint(&remedy));
                let written = match options.max_tokens {
                    Some(cap) => difference.write_within(cap, &remedy, &mut self.out),
                    None => difference.write(&mut self.out),
                };
                written.map_err(anyhow::Error::from)
            }
            None => {
                options.fetch_hint = Some(self.store.command(&format!("store get {}", saving.id())));
                compact(&options, Box::new(Cursor::new(raw)), &mut self.out)
            }
        };
        written.and_then(|()| Ok(self.out.flush()?)).inspect_err(say_undelivered)?;
        let snapshot = saving.finish().context("not saved")?;
        // A reader that has left by now may not have read the report.
        if let Err(error) = self.out.write_last_line(&format!("[saved: {}]", snapshot.id())) {
            store.remove(&[snapshot])?;
            return Err(error.into()).inspect_err(say_undelivered);
        }
        last.map(drop).context("not compared")
    }
}

/// A label's last snapshot, and what it holds. A poll keeps that one's hints.
fn read_last(store: &Store, label: &str, options: &mut Options) -> io::Result<Option<(Snapshot, Capture)>> {
    let last = match store.find(label) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        found => found?,
    };
    *options = last.hints(options);
    Capture::read(store.read(&last)?, options).map(|capture| Some((last, capture)))
}

fn say_undelivered(_: &anyhow::Error) {
    let _ = writeln!(io::stderr(), "nterse: not saved: the report was not delivered, so the baseline stays");
}
