//! Graphs drawn with characters, such as `show processes cpu history`, in which every space is data.

use std::ops::Range;

use bstr::ByteSlice;

use super::source::SourceLine;

/// The most lines that one graph takes, with its peaks above and its axis below.
const MAX_LINES: usize = 64;
/// What IOS and NX-OS draw under a graph.
const AXIS: &[u8] = b"0....5....1";

/// The lines of the first graph in `lines`.
pub fn find(lines: &[SourceLine]) -> Option<Range<usize>> {
    let mut at = 0;
    while let Some(found) = lines[at..].iter().position(is_drawn).map(|found| at + found) {
        let has_no_words =
            |line: &&SourceLine| !line.text.windows(2).any(|two| two.iter().all(u8::is_ascii_alphabetic));
        let above = lines[at..found].iter().rev().take(MAX_LINES).take_while(has_no_words).count();
        let below = lines[found..].iter().take(MAX_LINES).take_while(has_no_words).count();
        let graph = found - above..found + below.max(1);
        // The scale falls from line to line, while the hops of a traceroute count up.
        let scale: Vec<u32> = lines[graph.clone()].iter().filter_map(level).collect();
        let falls = scale.windows(2).filter(|two| two[0] > two[1]).count();
        if falls * 2 >= scale.len().max(1) {
            return Some(graph);
        }
        at = graph.end;
    }
    None
}

/// Whether `line` is a level with marks beside it, or the axis.
#[inline]
fn is_drawn(line: &SourceLine) -> bool {
    line.text[line.indent].is_ascii_digit()
        && (matches!(line.text.last(), Some(b'*' | b'#' | b'|')) && level(line).is_some()
            || line.content().starts_with(AXIS))
}

/// The number that opens a line that has only marks after it.
fn level(line: &SourceLine) -> Option<u32> {
    let (number, marks) =
        line.content().split_at(line.content().find_not_byteset("0123456789").unwrap_or(line.content().len()));
    let is_level = number.len() <= 3 && marks.iter().all(|byte| b"%*#|+-.: xX".contains(byte));
    is_level.then(|| number.to_str().ok()?.parse().ok()).flatten()
}
