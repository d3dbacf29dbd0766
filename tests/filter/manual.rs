//! Runs each `console` example in the README and docs/, and compares what it prints.
//!
//! `NTERSE_REGENERATE=1 cargo test --test filter manual` rewrites the pages with what is printed.
//! `NTERSE_REGENERATE=guide.md` rewrites only that page.

use std::ops::Range;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use regex_automata::meta::Regex;

/// Ends each command's output, so that one shell can run a whole page and keep its state.
const END_OF_OUTPUT: char = '\x1e';

/// One `$ command` of a page, and the place of the output that is shown under it.
struct Example {
    command: String,
    shown: Range<usize>,
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut in_block, mut end) = (Vec::<Example>::new(), false, 0);
    for line in page.split_inclusive('\n') {
        end += line.len();
        if line.starts_with("```") {
            in_block = line == "```console\n";
        } else if in_block {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push(Example { command: command.into(), shown: end..end }),
                (None, Some(last)) if is_unfinished(&last.command) => {
                    last.command += line;
                    last.shown = end..end;
                }
                (None, last) => last.expect("an example starts with `$ `").shown.end = end,
            }
        }
    }
    examples
}

fn is_unfinished(command: &str) -> bool {
    command.ends_with("|\n") || command.ends_with("\\\n") || command.matches('\'').count() % 2 == 1
}

/// Runs a page's examples in a new folder, and gives what each printed.
fn run(examples: &[Example]) -> Vec<String> {
    let (root, binary) = (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_BIN_EXE_nterse")));
    let folder = tempfile::tempdir().unwrap();
    for name in ["docs", "tests"] {
        symlink(root.join(name), folder.path().join(name)).unwrap();
    }
    let mut script = String::from("exec 2>&1\n");
    for example in examples {
        // The exit status is kept for an `echo $?` that follows.
        script += &format!("{}status=$?; printf {END_OF_OUTPUT}; (exit $status)\n", example.command);
    }
    let mut shell = Command::new("bash");
    shell.args(["-c", &script]).current_dir(&folder).env_remove("NTERSE_SPECS").env_remove("NTERSE_STORE");
    shell.env("PATH", format!("{}:{}", binary.parent().unwrap().display(), env::var("PATH").unwrap()));
    for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
        shell.env(name, folder.path());
    }
    let printed = String::from_utf8_lossy(&shell.output().unwrap().stdout).into_owned();
    let outputs: Vec<_> = printed.split_terminator(END_OF_OUTPUT).map(String::from).collect();
    assert_eq!(outputs.len(), examples.len(), "the shell stopped early:\n{printed}");
    outputs
}

/// The text without its snapshot ids, which are random.
fn without_ids(text: &str) -> Vec<&str> {
    let id = Regex::new(r"(?-u:\b)s[0-9]{9}(?-u:\b)").unwrap();
    id.split(text).map(|span| &text[span.range()]).collect()
}

#[test]
#[cfg_attr(not(all(feature = "formats", feature = "textfsm", feature = "mcp")), ignore = "needs the default features")]
fn every_example_prints_what_it_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let (mut count, mut stale) = (0, String::new());
    for path in pages.chain([root.join("README.md")]) {
        let rewrites = env::var("NTERSE_REGENERATE").is_ok_and(|name| name == "1" || path.ends_with(name));
        let mut page = fs::read_to_string(&path).unwrap();
        let examples = examples(&page);
        count += examples.len();
        // From the last to the first, so that a rewrite moves no place that is still to come.
        for (Example { command, shown }, printed) in examples.iter().zip(run(&examples)).rev() {
            let old = &page[shown.clone()];
            if without_ids(old) == without_ids(&printed) {
                continue;
            }
            if rewrites {
                page.replace_range(shown.clone(), &printed);
                fs::write(&path, &page).unwrap();
            } else {
                stale += &format!("{}: $ {command}--- shows\n{old}--- prints\n{printed}\n", path.display());
            }
        }
    }
    assert!(stale.is_empty(), "{stale}");
    assert!(count > 10, "only {count} examples were found");
}
