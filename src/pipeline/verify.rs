//! The proof that nothing was lost: compact, expand, and compare with the input word for word.
//!
//! The comparison knows nothing of tables or folding. It allows only what the run's report
//! declares as dropped.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;

use bstr::ByteSlice;

use super::{Compacted, compact};
use crate::input::WINDOW_BYTES;
use crate::model::Dropped;
use crate::options::Options;
use crate::output::unfold;
use crate::parse::text;
use crate::parse::tree::{self, Part, Sequel};
use crate::parse::{Piece, Reader};
use crate::text::has_digit;

/// The most lines that a header wraps over, and whose words may change order when it is joined.
const HEADER_LINES: usize = 4;

/// Checks that [`expand`] gives back every word of `input`, in order, from its compact form. The
/// error names the first line that it does not. Lossy options make the check fail, as they should.
///
/// ```
/// let capture = b"Port    Errors    Drops\nGi1     0         0\nGi2     0         0\nGi3     0         0\n";
/// assert!(nterse::verify(capture, &nterse::Options::default()).is_ok());
/// ```
pub fn verify(input: &[u8], options: &Options) -> io::Result<()> {
    check(input, &compact(input, options)?)
}

/// The same, for a result that is already at hand.
pub(crate) fn check(input: &[u8], compacted: &Compacted) -> io::Result<()> {
    let shown = as_shown(input)?;
    let mut expanded = Vec::new();
    unfold(&compacted.text[..], &mut expanded)?;
    if expanded == input || expanded == shown {
        return Ok(());
    }
    compare(&with_trees_as_lines(&shown)?, &with_trees_as_lines(&expanded)?, &compacted.report.dropped)
}

/// `input` as a terminal would show it.
fn as_shown(input: &[u8]) -> io::Result<Vec<u8>> {
    let (mut reader, mut shown) = (Reader::new(&Options::default(), WINDOW_BYTES), Vec::new());
    let collect = &mut |piece: Piece| {
        let (Piece::Parsed { clean: text, .. } | Piece::Opaque(text, _)) = piece;
        shown.extend_from_slice(text);
        Ok(())
    };
    reader.push(input, collect)?;
    reader.flush(collect)?;
    Ok(shown)
}

fn with_trees_as_lines(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut lines = Vec::new();
    tree::split(text, Sequel::Nothing, &mut |part| {
        match part {
            Part::Text(text) | Part::Opaque(text, _) => lines.extend_from_slice(text),
            Part::Tree(tree) => tree.write_for_comparison(&mut lines),
        }
        Ok(())
    })?;
    Ok(text::with_plain_columns(&lines).into_owned())
}

fn compare(source: &[u8], expanded: &[u8], dropped: &[Dropped]) -> io::Result<()> {
    let got: Vec<&[u8]> = text::lines_and_legends(expanded).into_iter().flat_map(|(line, _)| words(line)).collect();
    let lines: Vec<_> =
        text::lines_and_legends(source).into_iter().map(|(line, legend)| (line, words(line), legend)).collect();
    // For each number of source lines, how many expanded words they could account for.
    let mut reach = BTreeMap::from([(0, BTreeSet::from([0]))]);
    let mut seen = HashSet::new();
    let is_repeat: Vec<bool> = lines.iter().map(|(line, ..)| !has_digit(line) && !seen.insert(line)).collect();
    while let Some((index, starts)) = reach.pop_first() {
        let Some((line, wanted, is_legend)) = lines.get(index) else {
            return if starts.contains(&got.len()) {
                Ok(())
            } else {
                Err(lost("(end of input)".as_bytes(), &got, &starts))
            };
        };
        let is_repeated_header = is_repeat[index] && dropped.contains(&Dropped::RepeatedHeader);
        let may_lack = *is_legend && dropped.contains(&Dropped::Legend);
        for &start in &starts {
            let mut ends = ends_of(wanted, &got, start, may_lack);
            ends.extend(is_repeated_header.then_some(start));
            if !ends.is_empty() {
                reach.entry(index + 1).or_default().append(&mut ends);
            }
            let could_be_header =
                |line: &&(&[u8], _, _)| !line.0.windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit));
            let mut header = Vec::new();
            for (height, (_, more, _)) in
                lines[index..].iter().take(HEADER_LINES).take_while(could_be_header).enumerate()
            {
                header.extend_from_slice(more);
                if height > 0 && got.get(start..start + header.len()).is_some_and(|found| is_reordering(found, &header))
                {
                    reach.entry(index + height + 1).or_default().insert(start + header.len());
                }
            }
        }
        if reach.is_empty() {
            return Err(lost(line, &got, &starts));
        }
    }
    Ok(())
}

/// Where in `got` the words `wanted` could end, from `start`.
fn ends_of(wanted: &[&[u8]], got: &[&[u8]], start: usize, may_lack: bool) -> BTreeSet<usize> {
    let mut ends = vec![start];
    for word in wanted {
        let matched = ends.iter().filter(|&&end| got.get(end) == Some(word)).map(|end| end + 1).collect::<Vec<_>>();
        if !may_lack {
            ends.clear();
        }
        ends.extend(matched);
        ends.sort_unstable();
        ends.dedup();
    }
    ends.into_iter().collect()
}

fn is_reordering(a: &[&[u8]], b: &[&[u8]]) -> bool {
    let (mut a, mut b) = (a.to_vec(), b.to_vec());
    a.sort_unstable();
    b.sort_unstable();
    a == b
}

fn lost(line: &[u8], got: &[&[u8]], starts: &BTreeSet<usize>) -> io::Error {
    let found = bstr::join(" ", got.iter().skip(starts.last().copied().unwrap_or(0)).take(12));
    let line = line.trim_ascii();
    io::Error::other(format!("wanted {:?}, found {:?}", line[..line.len().min(120)].as_bstr(), found.as_bstr()))
}

/// Runs of letters and digits, and single symbols. Separators, rules and dot leaders are padding.
fn words(line: &[u8]) -> Vec<&[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let runs = line.chunk_by(|a, b| is_letter(a) && is_letter(b) || a == b && b"-=.".contains(a));
    let is_padding = |run: &&[u8]| {
        run[0].is_ascii_whitespace() || b",:|".contains(&run[0]) || run.len() > 3 && b"-=.".contains(&run[0])
    };
    if line.trim_ascii() == b"!" { Vec::new() } else { runs.filter(|run| !is_padding(run)).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_changed_added_or_moved_word_is_caught() {
        let source = b"Gi1  up  10 errors\nGi2  down  20 errors\n";
        assert!(compare(source, b"Gi1 up 10 errors\nGi2 down 20 errors\n", &[]).is_ok());
        for wrong in
            ["Gi1 up 10 errors\n", "Gi1 up 10 errors\nGi2 up 20 errors\n", "Gi2 down 20 errors\nGi1 up 10 errors\n"]
        {
            assert!(compare(source, wrong.as_bytes(), &[]).is_err(), "{wrong}");
        }
        assert!(compare(source, b"Gi1 up 10 errors\nGi2 down 20 errors\nGi3\n", &[]).is_err());
    }
}
