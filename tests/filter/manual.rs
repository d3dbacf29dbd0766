//! Runs each `console` example in the README and docs/, and compares what it prints.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The commands of each example on a page, with the output shown for them.
fn examples(page: &str) -> impl Iterator<Item = (String, String)> {
    page.split("```console\n").skip(1).map(|rest| {
        let (mut script, mut shown) = (String::new(), String::new());
        for line in rest.split("```\n").next().unwrap().split_inclusive('\n') {
            let goes_on = script.ends_with("|\n") || script.ends_with("\\\n") || script.matches('\'').count() % 2 == 1;
            match line.strip_prefix("$ ") {
                Some(command) => script += command,
                None if goes_on => script += line,
                None => shown += line,
            }
        }
        (script, shown)
    })
}

#[test]
#[cfg_attr(not(all(feature = "formats", feature = "textfsm")), ignore = "needs the default features")]
fn every_example_prints_what_it_shows() {
    let (root, binary) = (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_BIN_EXE_nterse")));
    let path = format!("{}:{}", binary.parent().unwrap().display(), env::var("PATH").unwrap());
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in pages.filter(|page| page.is_file()).chain([root.join("README.md")]) {
        let folder = tempfile::tempdir().unwrap();
        ["docs", "tests"].iter().for_each(|name| symlink(root.join(name), folder.path().join(name)).unwrap());
        for (script, shown) in examples(&fs::read_to_string(&page).unwrap()) {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1\n{script}")]).current_dir(&folder).env("PATH", &path);
            let printed =
                shell.env("XDG_CONFIG_HOME", folder.path()).env_remove("NTERSE_SPECS").output().unwrap().stdout;
            assert_eq!(String::from_utf8_lossy(&printed), shown, "{}:\n{script}", page.display());
            count += 1;
        }
    }
    assert!(count > 10, "only {count} examples were found");
}
