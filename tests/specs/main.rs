//! The catalogue of specs, their loader and the profiles.

mod catalogue;
mod evidence;
mod faults;
mod loader;
mod no_spec;
mod profiles;

use std::fs;
use std::path::{Path, PathBuf};

use nterse::{Options, Profile};

const PROFILES: [Profile; 4] = [Profile::Full, Profile::Brief, Profile::Updown, Profile::Errors];

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn capture(family: &str) -> String {
    fs::read_to_string(fixtures().join(format!("{family}.txt"))).unwrap()
}

fn compact(input: &str, options: &Options) -> String {
    String::from_utf8(nterse::compact(input.as_bytes(), options).unwrap().text).unwrap()
}

fn with_profile(profile: Profile) -> Options {
    Options { profile, ..Options::default() }
}

/// What a reader makes of the output: its plain lines, with single spaces and `label:value` tight.
fn read(input: &str, profile: Profile) -> String {
    let mut plain = Vec::new();
    nterse::expand(compact(input, &with_profile(profile)).as_bytes(), &mut plain).unwrap();
    let squeeze =
        |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ").replace(" :", ":").replace(": ", ":");
    String::from_utf8(plain).unwrap().lines().map(|line| squeeze(line) + "\n").collect()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| match rest.split_once(part) {
        Some((_, after)) => after,
        None => panic!("`{part}` is missing or out of place in:\n{text}"),
    });
}
