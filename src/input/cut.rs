//! Where a full window ends. Each window is folded by itself, so it must start where a record does.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::{banner, prefix, prompt, terminal};
use crate::text::scan::{self, any, digits, has_gap, one_of, words};
use crate::text::shape::shape;

/// Memory goes by the line as well as by the byte, so a window of very short lines ends early.
const MAX_LINES: usize = 8 * 1024;
/// How many of a window's first record starts may set the pattern for the rest.
const MAX_PATTERNS: usize = 64;
/// They are looked for in this much of its start.
const PATTERN_BYTES: usize = 16 * 1024;
/// Enough before the last half to hold the line above its first.
const CONTEXT_BYTES: usize = 1024;
/// How many of its last are compared with them.
const MAX_CANDIDATES: usize = 256;
/// So many lines with a `host: ` prefix show that all have one.
const PREFIXED_LINES: usize = 32;
/// A gap this wide after a row's flags is a blank first cell, so the row goes on from the one above.
const BLANK_CELL: &[u8] = b"            ";
const FLAG_COLUMNS: usize = 6;

/// The length of the part of `held` to compact now, or `None` if it has no whole line.
pub fn best(held: &[u8]) -> Option<usize> {
    let held = &held[..crowded_length(held).unwrap_or(held.len())];
    let line_end = terminal::line_end(held);
    let whole = &held[..=held.rfind_byte(line_end)?];
    // Where there is no prompt to end at, a short stretch nearly always has a record's start.
    let has_prompts =
        scan::lines(&whole[..whole.len().min(PATTERN_BYTES)]).skip(1).any(|(_, line)| prompt::is_prompt(line));
    let near_end = held.len().checked_sub(PATTERN_BYTES).filter(|&from| from > held.len() / 2 && !has_prompts);
    let end =
        near_end.and_then(|from| last_start(whole, from, true)).or_else(|| last_start(whole, held.len() / 2, false));
    end.filter(|&at| at > 0).or(Some(whole.len()))
}

/// The last prompt or record start of `whole` from `half` on. If it `must_recur`, it is like the window's first.
fn last_start(whole: &[u8], half: usize, must_recur: bool) -> Option<usize> {
    let dirty = memchr::memchr2(0x08, 0x1B, whole).is_some();
    let last_lines: Vec<_> = whole.lines().rev().take(PREFIXED_LINES).map(|raw| as_shown(raw, dirty)).collect();
    let last_hosts: Vec<_> = last_lines.iter().map(|line| Some(prefix::split(line)?.0)).collect();
    let has_prefixes = last_hosts.iter().all(Option::is_some) && last_hosts.windows(2).any(|pair| pair[0] == pair[1]);
    let mut starts = Vec::new();
    let mut last_prompt = None;
    let (mut after_gap, mut above) = (true, Cow::Borrowed(&b""[..]));
    let is_needed = |(at, _): &(usize, _)| *at < PATTERN_BYTES || at + CONTEXT_BYTES >= half;
    for (at, raw) in banner::lines_outside_banners(whole).filter(is_needed) {
        let mut line = as_shown(raw, dirty);
        if has_prefixes && let Some((_, rest)) = prefix::split(&line) {
            line = Cow::Owned(rest.to_vec());
        }
        if !line.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
            after_gap = true;
            continue;
        }
        if at >= half && (prompt::is_prompt(&line) || banner::opens_banner(&line)) {
            last_prompt = Some(at);
        }
        if !continues_row(&line) && !is_header(&above) {
            let indent = line.len() - line.trim_ascii_start().len();
            starts.push(Start { at, indent, after_gap, text: line.clone() });
        }
        (after_gap, above) = (false, line);
    }
    last_prompt.or_else(|| record_start(&starts, half, must_recur))
}

/// The length of the first [`MAX_LINES`] lines, if there are more.
pub fn crowded_length(held: &[u8]) -> Option<usize> {
    let is_crowded = memchr::memchr_iter(b'\n', held).count() > MAX_LINES;
    is_crowded.then(|| scan::lines(held).nth(MAX_LINES)).flatten().map(|(start, _)| start)
}

#[inline]
fn as_shown(raw: &[u8], has_escapes: bool) -> Cow<'_, [u8]> {
    let raw = raw.trim_ascii_end();
    match has_escapes {
        true => terminal::clean(raw).unwrap_or_default(),
        false if any(raw, one_of(b"\r")) => Cow::Borrowed(raw.rsplit_str("\r").next().unwrap_or(raw)),
        false => Cow::Borrowed(raw),
    }
}

/// A line that might start a record.
struct Start<'a> {
    at: usize,
    indent: usize,
    after_gap: bool,
    text: Cow<'a, [u8]>,
}

/// The last outermost line from `half` on that is like the earliest to recur, preferring those
/// after a gap. The window began at a record's start, so that earliest line is one.
fn record_start(starts: &[Start], half: usize, must_recur: bool) -> Option<usize> {
    let late = &starts[starts.partition_point(|start| start.at < half)..];
    let rank = |start: &Start| (start.indent, !start.after_gap);
    let best = late.iter().map(rank).min()?;
    if must_recur && starts.iter().skip(1).any(|start| rank(start) < best) {
        return None;
    }
    let candidates = || late.iter().rev().filter(|start| rank(start) == best).take(MAX_CANDIDATES);
    let mut patterns = starts.iter().filter(|start| rank(start) <= best).take(MAX_PATTERNS);
    let like_first = patterns.find_map(|first| {
        let first_shape = shape(first.text.trim_ascii_start());
        let is_like = |start: &&Start| start.at > first.at && shape(start.text.trim_ascii_start()) == first_shape;
        // The gap may lie before a record's last line rather than its first.
        let ungapped = late.iter().rev().filter(|start| first.at == starts[0].at && start.indent == first.indent);
        let is_twin = |start: &&Start| is_like(start) && words(&start.text).count() == words(&first.text).count();
        candidates().find(is_like).or_else(|| ungapped.take(MAX_CANDIDATES).find(is_twin))
    });
    like_first.or_else(|| candidates().next().filter(|_| !must_recur)).map(|start| start.at)
}

fn is_header(line: &[u8]) -> bool {
    !any(line, |bytes| digits(bytes) | one_of(b":")(bytes)) && has_gap(line.trim_ascii())
}

fn continues_row(line: &[u8]) -> bool {
    line.get(FLAG_COLUMNS..).is_some_and(|rest| rest.starts_with(BLANK_CELL)) && line[..FLAG_COLUMNS].contains(&b'*')
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that wherever a window fills, the next starts with `start`.
    fn assert_cuts_before(start: &str, title: &str, record: &str) {
        let records: String = (0..12).map(|number| record.replace('N', &number.to_string())).collect();
        for text in [format!("{title}{records}"), format!("{title}{records}").replace('\n', "\r\x1b[m\n\x1b[32m")] {
            for full in (text.len() / 2..text.len() - 2 * record.len()).step_by(5) {
                let rest = text[best(&text.as_bytes()[..full]).unwrap()..].trim_start_matches("\x1b[32m");
                assert!(rest.starts_with(start), "{record:?} is cut before {:?}", &rest[..20]);
            }
        }
    }

    #[test]
    fn a_window_ends_where_a_record_starts() {
        assert_cuts_before("Eth", "mgmt0 is up\nadmin state is up\n", "Eth1/N is up\nadmin state is up\n  MTU 1500\n");
        assert_cuts_before("Device", "Codes: R\n", "-----\nDevice ID: swN\nAddress:\n  192.0.2.N\n\nVersion:\n1.N\n\n");
        assert_cuts_before("name", "Ports\n", "name: pN\nstate: up\nerrors: 0\n");
        assert_cuts_before("Vlan", "", "Vlan N\n\nPort   State\n----   -----\nGi0/N  up\n\n");
        assert_cuts_before("long", "", "long-name-N.example.net\n      Gi0/N   120   R\n");
        assert_cuts_before(" *> ", "", " *>  192.0.2.N/32  198.51.100.1\n *                 198.51.100.2\n");
        assert_cuts_before("sw1: Eth", "", "sw1: Eth1/N is up\nsw1:   MTU 1500\nsw1:   0 errors\n");
        assert_cuts_before("Transmit", "", "Transmit Gi0/N Receive\n  4 bytes  8 bytes\n\nLAST UPDATE N ago\n");
        assert_cuts_before("sw1#", "", "sw1#show vlan N\n\nfirst\n\nsecond\n");
    }
}
