//! The main job, end to end: text in, fewer tokens out, nothing lost or misread.

mod command;
mod manual;
mod records;
mod tables;

use nterse::Options;

/// The compact form of `input`, which must come back whole.
fn compacted(input: &str) -> String {
    nterse::verify(input.as_bytes(), &Options::default()).unwrap();
    String::from_utf8(nterse::compact(input.as_bytes(), &Options::default()).unwrap().text).unwrap()
}

/// The one line of `text` that has `word`.
fn line_with<'a>(text: &'a str, word: &str) -> &'a str {
    let found: Vec<_> = text.lines().filter(|line| line.contains(word)).collect();
    assert_eq!(found.len(), 1, "lines with {word:?} in\n{text}");
    found[0]
}
