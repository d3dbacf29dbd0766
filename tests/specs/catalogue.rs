//! Every spec against its captures, `tests/fixtures/<platform>/<family>[.<case>].txt`.
//!
//! A capture opens with its prompt and command. `NTERSE_REGENERATE=1` rewrites the `.expected`
//! file beside it.

use std::path::PathBuf;
use std::{env, fs};

use nterse::{Compactor, Options, Specs};

use crate::{PROFILES, compact, fixtures, with_profile};

struct Fixture {
    path: PathBuf,
    platform: String,
    family: String,
    capture: String,
}

impl Fixture {
    fn all() -> Vec<Fixture> {
        let files = walkdir::WalkDir::new(fixtures()).min_depth(2).sort_by_file_name().into_iter();
        let paths = files.map(|file| file.unwrap().into_path()).filter(|path| path.extension().unwrap() == "txt");
        let read = |path: PathBuf| {
            let platform = path.parent().unwrap().file_name().unwrap().to_str().unwrap().to_owned();
            let family = format!("{platform}/{}", path.file_prefix().unwrap().display());
            Fixture { capture: fs::read_to_string(&path).unwrap(), path, platform, family }
        };
        paths.map(read).collect()
    }

    /// The capture less its prompt line.
    fn body(&self) -> &str {
        self.capture.split_once('\n').unwrap().1
    }

    fn options(&self) -> Options {
        Options { platform: Some(self.platform.clone()), ..Options::default() }
    }
}

fn families(input: &str, options: &Options) -> Vec<String> {
    nterse::compact(input.as_bytes(), options).unwrap().report.families
}

/// Runs `check` on each fixture, and reports every failure at once.
fn check_each(check: impl Fn(&Fixture) -> Result<(), String>) {
    let fail = |fixture: &Fixture| check(fixture).err().map(|why| format!("{}: {why}", fixture.path.display()));
    let failures: Vec<_> = Fixture::all().iter().filter_map(fail).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn specs_and_fixtures_pair_up() {
    let mut tested: Vec<_> = Fixture::all().into_iter().map(|fixture| fixture.family).collect();
    tested.sort();
    tested.dedup();
    assert_eq!(Specs::default().families().into_iter().map(|family| family.name).collect::<Vec<_>>(), tested);
}

#[test]
fn each_profile_gives_the_expected_output() {
    check_each(|fixture| {
        let (mut output, mut full) = (String::new(), None);
        for profile in PROFILES {
            let text = compact(&fixture.capture, &Options { profile, ..fixture.options() });
            if full.as_ref() != Some(&text) {
                output += &format!("=== {profile:?}\n{text}");
            }
            full.get_or_insert(text);
        }
        let path = fixture.path.with_extension("expected");
        if env::var_os("NTERSE_REGENERATE").is_some() {
            fs::write(&path, &output).unwrap();
        }
        let is_expected = fs::read_to_string(path).is_ok_and(|expected| expected == output);
        is_expected.then_some(()).ok_or(format!("set NTERSE_REGENERATE=1 if this is right:\n{output}"))
    });
}

#[test]
fn the_command_finds_the_spec() {
    check_each(|fixture| {
        let found = families(&fixture.capture, &fixture.options());
        (found == [fixture.family.as_str()]).then_some(()).ok_or(format!("found {found:?}"))
    });
}

#[test]
fn signatures_find_the_spec() {
    check_each(|fixture| {
        let source = fixtures().join(format!("../../specs/{}.toml", fixture.family));
        let found = families(fixture.body(), &fixture.options());
        let is_right =
            found == [fixture.family.as_str()] || !fs::read_to_string(source).unwrap().contains("signatures");
        is_right.then_some(()).ok_or(format!("found {found:?}"))
    });
}

#[test]
fn one_byte_pushes_give_the_same_output() {
    check_each(|fixture| {
        PROFILES.map(with_profile).iter().try_for_each(|options| {
            let mut text = Vec::new();
            let mut compactor = Compactor::new(options, &mut text);
            fixture.capture.bytes().for_each(|byte| compactor.push(&[byte]).unwrap());
            compactor.finish().unwrap();
            (text == compact(&fixture.capture, options).as_bytes())
                .then_some(())
                .ok_or(format!("{:?}", options.profile))
        })
    });
}

#[test]
fn no_hint_loses_anything_however_wrong() {
    let hints = [
        ("show running-config", "cisco_ios"),
        ("show interface", "cisco_nxos"),
        ("show interfaces extensive", "junos"),
        ("show ip bgp summary", "cisco_ios"),
        ("show ip eigrp neighbors", "cisco_ios"),
        ("show access-list", "cisco_asa"),
        ("make coffee", "toaster"),
    ];
    check_each(|fixture| {
        nterse::verify(fixture.capture.as_bytes(), &fixture.options()).map_err(|error| error.to_string())?;
        hints.iter().try_for_each(|&(command, platform)| {
            let options =
                Options { command: Some(command.into()), platform: Some(platform.into()), ..Options::default() };
            nterse::verify(fixture.body().as_bytes(), &options).map_err(|error| format!("as `{command}`: {error}"))
        })
    });
}
