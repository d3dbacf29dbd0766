//! Cuts a report down to a number of tokens.

use bstr::ByteSlice;

use super::walk::{CHANGED, CONTEXT};
use crate::analyze::health;
use crate::tokens::count_tokens;

/// `counts`, as much of `details` as fits in `cap` tokens, and a marker for the rest. Lines that
/// are unhealthy come first, then new and missing ones, each with the lines that it stands under.
pub fn fit(counts: &[u8], details: &[u8], cap: usize, remedy: &str) -> Vec<u8> {
    let lines: Vec<_> = details.lines_with_terminator().collect();
    let marker = |omitted: usize| format!("[omitted: {omitted} of {} lines; {remedy}]\n", lines.len());
    if lines.len() <= cap && count_tokens(&[counts, details].concat()) <= cap {
        return [counts, details].concat();
    }
    let Some(mut room) = cap.checked_sub(count_tokens(counts) + count_tokens(marker(lines.len()).as_bytes())) else {
        let shortest = [[counts, b"[omitted]\n"].concat(), b"[omitted]\n".into()];
        return shortest.into_iter().find(|text| count_tokens(text) <= cap).unwrap_or_default();
    };
    let parents = parents(&lines);
    let mut order: Vec<_> = (0..lines.len()).filter(|&at| !lines[at].starts_with(CONTEXT)).collect();
    order.sort_by_cached_key(|&at| {
        (health::in_text(&as_it_is_now(lines[at])).is_empty(), lines[at].starts_with(CHANGED))
    });
    let mut is_kept = vec![false; lines.len()];
    for at in order {
        let chain = std::iter::successors(Some(at), |&line| parents[line]);
        let needed: Vec<_> = chain.take_while(|&line| !is_kept[line]).collect();
        let Some(left) = room.checked_sub(needed.iter().map(|&line| count_tokens(lines[line])).sum()) else { break };
        room = left;
        needed.into_iter().for_each(|line| is_kept[line] = true);
    }
    let kept: Vec<_> = lines.iter().zip(is_kept).filter_map(|(&line, is_kept)| is_kept.then_some(line)).collect();
    [counts, &kept.concat(), marker(lines.len() - kept.len()).as_bytes()].concat()
}

/// A line's words without the marks of a change, so that `[0 -> 44 (+44)] CRC` reads as `0 44 CRC`.
fn as_it_is_now(line: &[u8]) -> Vec<u8> {
    let words = line[CONTEXT.len()..].fields().filter(|word| *word != b"->" && !word.starts_with(b"(+"));
    bstr::join(" ", words.map(|word| word.trim_with(|c| c == '[' || c == ']')))
}

/// The line that each stands under. A header is as far indented as its rows, but unmarked.
fn parents(lines: &[&[u8]]) -> Vec<Option<usize>> {
    let mut open: Vec<(usize, usize)> = Vec::new();
    let parent = |(at, line): (usize, &&[u8])| {
        let indent = line[CONTEXT.len()..].iter().take_while(|&&byte| byte == b' ').count();
        let rank = 2 * indent + usize::from(!line.starts_with(CONTEXT));
        open.retain(|&(_, above)| above < rank);
        let parent = open.last().map(|&(parent, _)| parent);
        open.push((at, rank));
        parent
    };
    lines.iter().enumerate().map(parent).collect()
}
