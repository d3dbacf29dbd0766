//! One thing changed in each fixture is always reported, or named as ignored.

// Every mutation has one type, and some change the number of lines.
#![allow(clippy::ptr_arg)]

use std::ops::Range;
use std::path::Path;

use fastrand::Rng;
use nterse::{Dropped, Format, Options};

use crate::diff::diff;

const TRIES: usize = 3;

type Mutation = fn(&mut Vec<String>, &mut Rng) -> Option<()>;

const MUTATIONS: [(&str, Mutation); 6] = [
    ("value", change_a_digit),
    ("state", change_a_state),
    ("parent", move_to_another_parent),
    ("column", move_to_a_blank_column),
    ("order", swap_two_lines),
    ("deleted line", delete_a_line),
];

fn fixtures() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let files = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let captures = files.filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    captures.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap())).collect()
}

fn words(line: &str) -> Vec<Range<usize>> {
    let start = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    line.split_whitespace().map(|word| start(word)..start(word) + word.len()).collect()
}

fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn pick(lines: &[String], random: &mut Rng, fits: impl Fn(usize) -> bool) -> Option<usize> {
    random.choice((0..lines.len()).filter(|&at| has_words(&lines[at]) && fits(at)).collect::<Vec<_>>())
}

fn change_a_digit(lines: &mut Vec<String>, random: &mut Rng) -> Option<()> {
    let at = pick(lines, random, |at| lines[at].contains(|c: char| c.is_ascii_digit()))?;
    let (place, digit) = random.choice(lines[at].match_indices(|c: char| c.is_ascii_digit()).collect::<Vec<_>>())?;
    let other = (digit.parse::<u8>().ok()? + random.u8(1..10)) % 10;
    lines[at].replace_range(place..=place, &other.to_string());
    Some(())
}

fn change_a_state(lines: &mut Vec<String>, random: &mut Rng) -> Option<()> {
    let states = ["up", "down", "enabled", "disabled", "connected", "established", "full", "active", "ok", "yes", "no"];
    let state = |line: &str| words(line).into_iter().find(|word| states.contains(&&*line[word.clone()].to_lowercase()));
    let at = pick(lines, random, |at| state(&lines[at]).is_some())?;
    let word = state(&lines[at])?;
    lines[at].replace_range(word.clone(), &format!("{:1$}", "ko", word.len()));
    Some(())
}

fn move_to_another_parent(lines: &mut Vec<String>, random: &mut Rng) -> Option<()> {
    let is_first_child = |at: usize| at > 0 && has_words(&lines[at - 1]) && indent(&lines[at]) > indent(&lines[at - 1]);
    let from = pick(lines, random, is_first_child)?;
    let to = pick(lines, random, |at| is_first_child(at) && lines[at - 1] != lines[from - 1])?;
    let line = lines.remove(from);
    lines.insert(to - usize::from(to > from), line);
    Some(())
}

/// Moves a word to where its row is blank, and a row near it has a cell.
fn move_to_a_blank_column(lines: &mut Vec<String>, random: &mut Rng) -> Option<()> {
    let mut moves = Vec::new();
    for at in (1..lines.len()).filter(|&at| lines[at].is_ascii()) {
        let (own, above) = (words(&lines[at]), words(&lines[at - 1]));
        for (word, next) in own.iter().zip(&own[1.min(own.len())..]).skip(1) {
            let is_blank = |cell: &&Range<usize>| cell.start > word.end + 1 && cell.start + word.len() + 1 < next.start;
            let is_lined_up = [word, next].iter().all(|own| above.iter().any(|cell| cell.start == own.start));
            let starts_cell = |cell: &&Range<usize>| lines[at - 1][..cell.start].ends_with("  ");
            let blank = above.iter().filter(is_blank).find(starts_cell).filter(|_| is_lined_up);
            moves.extend(blank.map(|cell| (at, word.clone(), cell.start)));
        }
    }
    let (at, word, to) = random.choice(moves)?;
    let text = lines[at][word.clone()].to_owned();
    lines[at].replace_range(word.clone(), &" ".repeat(word.len()));
    lines[at].replace_range(to..to + word.len(), &text);
    Some(())
}

fn swap_two_lines(lines: &mut Vec<String>, random: &mut Rng) -> Option<()> {
    let differ = |a: &str, b: &str| has_words(a) && !a.split_whitespace().eq(b.split_whitespace());
    let at = pick(lines, random, |at| at > 0 && differ(&lines[at - 1], &lines[at]))?;
    lines.swap(at - 1, at);
    Some(())
}

fn delete_a_line(lines: &mut Vec<String>, random: &mut Rng) -> Option<()> {
    lines.remove(pick(lines, random, |_| true)?);
    Some(())
}

/// Whether the filter drops a legend or a repeated header, and reads the two as the same records.
fn differs_only_in_a_legend(old: &str, new: &str) -> bool {
    let options = Options { format: Format::Json, ..Options::default() };
    let [Ok(old), Ok(new)] = [old, new].map(|text| nterse::compact(text.as_bytes(), &options)) else { return false };
    old.text == new.text && old.report.dropped.iter().any(|it| matches!(it, Dropped::Legend | Dropped::RepeatedHeader))
}

#[test]
fn one_mutation_of_any_fixture_is_reported_or_named_as_ignored() {
    let (mut random, mut made, mut misses) = (Rng::with_seed(16), [0; MUTATIONS.len()], Vec::new());
    for (name, old) in fixtures() {
        let quiet = diff(&old, &old);
        assert!(quiet.ends_with(" unchanged, 0 changed, 0 new, 0 missing]\n"), "{name}: {quiet}");
        for (index, (kind, mutate)) in MUTATIONS.iter().enumerate().cycle().take(TRIES * MUTATIONS.len()) {
            let mut lines: Vec<String> = old.lines().map(String::from).collect();
            if mutate(&mut lines, &mut random).is_none() {
                continue;
            }
            let new = lines.join("\n") + "\n";
            if new.lines().eq(old.lines()) {
                continue;
            }
            made[index] += 1;
            let report = diff(&old, &new);
            if report.lines().count() == 1 && !report.contains("ignored: ") && !differs_only_in_a_legend(&old, &new) {
                let first = old.lines().zip(new.lines()).find(|(was, is)| was != is);
                misses.push(format!("{name}: {kind}: {first:?}"));
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
    assert!(made.iter().all(|&count| count >= 10), "{made:?}");
}
