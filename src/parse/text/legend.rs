//! Drops the legend entries that a reader does not need.

use std::ops::Range;

use bstr::ByteSlice;

use super::source::{MAX_JOINED_BYTES, SourceLine, has_number};
use crate::spec::common::legends::{FLAG_TITLES, ORDINARY, PROSE, STATE_TITLES, SURE_TITLES};
use crate::text::scan::{self, one_of, words};
use crate::text::{WordSet, squeeze};

/// Two entries may be one record's decoded flags.
const MIN_ENTRIES: usize = 3;
/// No record has so many flags at once, so they need no table beside them.
const MIN_UNMISTAKABLE_ENTRIES: usize = 7;
const MAX_LINES: usize = 32;
const MAX_CODE_BYTES: usize = 8;
/// Output this long may go on past the window, so any code may yet be used.
const LONG_OUTPUT_LINES: usize = 1000;

const MAX_TITLE_BYTES: usize = 32;
/// How many lines may stand between a doubtful legend and the table that it explains.
const TABLE_REACH: usize = 4;

struct Entry<'a> {
    code: &'a [u8],
    /// The code and its meaning, as printed.
    text: Vec<&'a [u8]>,
}

pub struct Legend<'a> {
    pub lines: Range<usize>,
    title: &'a [u8],
    entries: Vec<Entry<'a>>,
}

/// Each legend in `lines`, with the lines that stand for it, which are none if no entry is needed.
/// If `more_may_come`, any code may yet be used.
pub fn shorten(lines: &[SourceLine], more_may_come: bool) -> Vec<(Range<usize>, Vec<Vec<u8>>)> {
    let legends = find(lines);
    if legends.is_empty() {
        return Vec::new();
    }
    let mut codes: Vec<&[u8]> =
        legends.iter().flat_map(|legend| &legend.entries).flat_map(|entry| words(entry.code)).collect();
    codes.sort_unstable_by_key(|code| (usize::MAX - code.len(), *code));
    codes.dedup();
    let used =
        if more_may_come || lines.len() > LONG_OUTPUT_LINES { codes } else { used_codes(lines, &legends, &codes) };
    let is_used = |entry: &Entry| words(entry.code).all(|code| used.contains(&code));
    let shortened = legends.iter().map(|legend| {
        let mut kept: Vec<Vec<u8>> = Vec::new();
        for entry in legend.entries.iter().filter(|entry| is_used(entry) && !is_ordinary(entry)) {
            let mut text = Vec::new();
            squeeze::cell(&entry.text.join(&b' '), &mut text);
            match kept.last_mut() {
                Some(line) if line.len() + text.len() < MAX_JOINED_BYTES => line.extend([b", ", &text[..]].concat()),
                None if !legend.title.is_empty() => kept.push([legend.title, b" ", &text].concat()),
                _ => kept.push(text),
            }
        }
        (legend.lines.clone(), kept)
    });
    shortened.collect()
}

pub fn find<'a>(lines: &[SourceLine<'a>]) -> Vec<Legend<'a>> {
    let (mut legends, mut at) = (Vec::new(), 0);
    while at < lines.len() {
        match starting_at(lines, at) {
            Some(legend) => {
                at = legend.lines.end;
                legends.push(legend);
            }
            None => at += 1,
        }
    }
    legends
}

fn starting_at<'a>(lines: &[SourceLine<'a>], start: usize) -> Option<Legend<'a>> {
    let content = lines[start].content();
    let opening = &content[..content.len().min(MAX_TITLE_BYTES)];
    let mark = scan::first(opening, one_of(b":-="))?;
    let is_untitled = opening[mark] != b':' && (2..=4).contains(&mark) && opening[mark - 1] == b' ';
    let title_end = if is_untitled { 0 } else { scan::first(opening, one_of(b":"))? + 1 };
    let name = content[..title_end.saturating_sub(1)].split(|&byte| byte == b'(').next()?.trim_ascii_end();
    if !is_untitled && !name.last()?.is_ascii_alphabetic() {
        return None;
    }
    let is_titled = |titles: &WordSet| {
        let last_words = |title: &[u8]| name.split_at(name.len().saturating_sub(title.len()));
        titles.iter().any(|title| {
            last_words(title).1.eq_ignore_ascii_case(title)
                && last_words(title).0.last().is_none_or(|&byte| byte == b' ')
        })
    };
    let is_sure_title = is_titled(SURE_TITLES);
    if !is_untitled && !is_sure_title && !is_titled(FLAG_TITLES) && !is_titled(STATE_TITLES) {
        return None;
    }
    let mut legend = Legend { lines: start..start + 1, title: &content[..title_end], entries: Vec::new() };
    let first = content[title_end..].trim_ascii();
    if !first.is_empty() && !add_entries(first, &mut legend.entries) {
        return None;
    }
    // Without a title that says so, each line must look like a legend by itself.
    let needs_plain_lines = is_untitled || is_titled(STATE_TITLES);
    let is_plain = |line: &SourceLine| {
        let dashes = line.text.windows(3).filter(|three| matches!(*three, b" - " | b" = ")).count();
        let code = words(line.text).next().unwrap_or_default();
        !has_number(line.text) && (dashes > 1 || dashes == 1 && code.len() <= 3 && code != b"-")
    };
    for line in lines[start + 1..].iter().take(MAX_LINES) {
        if line.after_gap() || needs_plain_lines && !is_plain(line) || !add_entries(line.content(), &mut legend.entries)
        {
            break;
        }
        legend.lines.end += 1;
    }
    let has_symbol =
        legend.entries.iter().any(|entry| is_dashed(entry) && !entry.code.iter().any(u8::is_ascii_alphanumeric));
    let around = lines[start.saturating_sub(TABLE_REACH)..start]
        .iter()
        .chain(lines[legend.lines.end..].iter().take(TABLE_REACH));
    let is_by_table = || around.clone().any(|line| line.cells().len() > 2 && !line.text.contains_str(": "));
    let is_sure = match legend.entries.len() {
        0 => false,
        _ if needs_plain_lines && !is_plain(&lines[start]) => false,
        _ if is_sure_title && is_dashed(&legend.entries[0]) || has_symbol => true,
        entries if is_sure_title => entries >= MIN_ENTRIES || entries > 1 && lines[start].indent == 0 && is_by_table(),
        _ if !explains_codes(&legend.entries) => false,
        entries if is_untitled => {
            entries >= MIN_ENTRIES
                && legend.entries.iter().all(|entry| !entry.text[0].contains(&b'=') || entry.code.len() < 3)
                && is_by_table()
        }
        entries => {
            entries >= MIN_UNMISTAKABLE_ENTRIES
                || is_by_table() && entries >= if lines[start].indent == 0 { 2 } else { MIN_ENTRIES }
        }
    };
    is_sure.then_some(legend)
}

/// Whether most codes are short for their meanings, and no two mean the same. In `AC - Failed, DC - Failed`
/// the codes are things and the meanings are their states.
fn explains_codes(entries: &[Entry]) -> bool {
    let meanings: Vec<Vec<u8>> = entries.iter().map(meaning).collect();
    let is_short_for = |(entry, meaning): &(&Entry, &Vec<u8>)| {
        let mut letters = entry.code.iter().filter(|byte| byte.is_ascii_alphabetic()).map(u8::to_ascii_lowercase);
        let Some(first) = letters.next() else { return true };
        meaning.split(|byte| !byte.is_ascii_alphabetic()).any(|word| word.first() == Some(&first))
    };
    let repeats = (1..entries.len()).filter(|&at| meanings[..at].contains(&meanings[at])).count();
    repeats * MIN_UNMISTAKABLE_ENTRIES < entries.len()
        && entries.iter().zip(&meanings).filter(is_short_for).count() * 2 > entries.len()
}

/// What the entry says after its code, in small letters.
fn meaning(entry: &Entry) -> Vec<u8> {
    let meaning = entry.text[0].find(entry.code).map(|at| &entry.text[0][at + entry.code.len()..]).unwrap_or_default();
    meaning.trim_start_with(|c| !c.is_alphanumeric()).to_ascii_lowercase()
}

/// Adds the entries of one line, if it holds nothing else.
fn add_entries<'a>(line: &'a [u8], entries: &mut Vec<Entry<'a>>) -> bool {
    let mut found: Vec<Entry> = Vec::new();
    let mut rest = line;
    while !rest.is_empty() {
        let (code, meaning) = split_entry(rest).map_or((None, rest), |(code, meaning)| (Some(code), meaning));
        let length = meaning.windows(2).position(|pair| pair[0] == b',' || pair == b"  ").unwrap_or(meaning.len());
        let (piece, after) = rest.split_at(rest.len() - meaning.len() + length);
        let piece = piece.strip_suffix(b",").unwrap_or(piece);
        match (code, found.last_mut()) {
            (Some(code), _) => found.push(Entry { code, text: vec![piece] }),
            (None, Some(entry)) if piece.first().is_some_and(u8::is_ascii_alphabetic) => entry.text.push(piece),
            _ => return false,
        }
        rest = after.strip_prefix(b",").unwrap_or(after).trim_ascii_start();
    }
    // A meaning with a number in it may be a reading.
    let is_spaced = |entry: &Entry| !is_dashed(entry) && entry.text[0].get(entry.code.len()) == Some(&b' ');
    let columns = found.iter().map(|entry| entry.text.len() - 1).sum::<usize>() > found.len()
        || found.iter().any(is_spaced) && line.contains_str("   ") && !line.contains(&b',');
    if columns || !found.iter().all(is_dashed) && (has_number(line) || found.len() < 2) {
        return false;
    }
    entries.append(&mut found);
    true
}

fn is_dashed(entry: &Entry) -> bool {
    matches!(entry.text[0][entry.code.len()..].trim_ascii_start(), [b'-' | b'=', b' ', ..])
}

/// The code and what follows it, from `C - connected`, `(R) Router`, `A:active` or `s suppressed`.
fn split_entry(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let word = text.split(|&byte| byte == b' ').next()?;
    let after = text[word.len()..].trim_ascii_start();
    let (code, meaning) = match (word, after) {
        (_, [b'-' | b'=', b' ', meaning @ ..]) if word.len() <= MAX_CODE_BYTES => (word, meaning.trim_ascii_start()),
        // `I L1 - IS-IS level 1`
        ([_], [b'A'..=b'Z', ..]) if let Some(dash) = after[..after.len().min(6)].find(" - ") => {
            (&text[..text.len() - after.len() + dash], &after[dash + 3..])
        }
        ([b'(', code @ .., b')'], _) if (1..=3).contains(&code.len()) => (code, after),
        _ => match word.iter().skip(1).take(3).position(|byte| b"-:=".contains(byte)) {
            Some(at) if word.len() == at + 2 => (&word[..=at], after),
            Some(at) => (&word[..=at], &text[at + 2..]),
            None if word.len() <= 2 => (word, after),
            _ => return None,
        },
    };
    let is_word = meaning.iter().take(4).any(u8::is_ascii_alphabetic) && meaning[0].is_ascii_alphanumeric();
    (is_word && !code.iter().all(u8::is_ascii_digit)).then_some((code, meaning))
}

fn is_ordinary(entry: &Entry) -> bool {
    let meaning = meaning(entry);
    ORDINARY.iter().filter_map(|entry| entry.split_once_str(" ")).any(|(code, known)| {
        code == entry.code
            && meaning.strip_prefix(known).is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_alphabetic))
    })
}

/// The codes, longest first, that spell a word or the part of one next to a number or bracket.
fn used_codes<'a>(lines: &[SourceLine], legends: &[Legend], codes: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let mut starts_code = [false; 256];
    codes.iter().for_each(|code| {
        starts_code[usize::from(code.strip_prefix(b"(").unwrap_or(code).first().copied().unwrap_or(0))] = true
    });
    let mut used = vec![false; codes.len()];
    let mut spelled = Vec::new();
    let mut spell = |mut piece: &[u8]| {
        spelled.clear();
        while piece.first().is_some_and(|&byte| starts_code[usize::from(byte)]) {
            let bare =
                |code: &&'a [u8]| code.strip_prefix(b"(").and_then(|code| code.strip_suffix(b")")).unwrap_or(code);
            let Some(index) = codes.iter().position(|code| piece.starts_with(bare(code)) && !bare(code).is_empty())
            else {
                return;
            };
            piece = &piece[bare(&codes[index]).len()..];
            spelled.push(index);
        }
        if piece.is_empty() {
            spelled.iter().for_each(|&index| used[index] = true);
        }
    };
    let mut legends = legends.iter().peekable();
    for (index, line) in lines.iter().enumerate() {
        while legends.next_if(|legend| legend.lines.end <= index).is_some() {}
        if legends.peek().is_some_and(|legend| legend.lines.contains(&index)) {
            continue;
        }
        for word in words(line.text).flat_map(|word| word.split(|byte| b"()[]{},/:|".contains(byte))) {
            if !PROSE.iter().any(|prose| prose == word) && (word.len() <= 4 || !word.iter().all(u8::is_ascii_lowercase))
            {
                spell(word);
            }
            let letters = word.iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let symbols = word.iter().take_while(|byte| !byte.is_ascii_alphanumeric()).count();
            let tail = word.iter().rev().take_while(|byte| !byte.is_ascii_alphanumeric()).count();
            // `Gi1` is a name, but `*>i10.0.0.0` and `B10.0.0.0` are codes tight against a prefix.
            let letters = if symbols > 0 || word.contains(&b'.') { letters } else { 0 };
            [&word[..letters], &word[..symbols], &word[word.len() - tail..]].into_iter().for_each(&mut spell);
        }
    }
    codes.iter().zip(used).filter_map(|(code, used)| used.then_some(*code)).collect()
}
