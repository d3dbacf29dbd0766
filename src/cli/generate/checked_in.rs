//! Keeps man/, shell/completions and the wheel's links to them equal to what the program writes.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use super::{COLLECTION, SKILL, SKILL_NAME_LINE, man};
use crate::cli::init::Shell;

/// pip puts what is here into `share/` of the environment that it installs the wheel into.
const WHEEL_SHARE: &str = "python/nterse.data/data/share";

const FOLDERS: [&str; 3] = ["man", "shell/completions", WHEEL_SHARE];

/// Each shell, its file in shell/completions, and where it looks for that file under `share/`.
const COMPLETIONS: [(Shell, &str, &str); 3] = [
    (Shell::Bash, "nterse.bash", "bash-completion/completions/nterse"),
    (Shell::Zsh, "_nterse", "zsh/site-functions/_nterse"),
    (Shell::Fish, "nterse.fish", "fish/vendor_completions.d/nterse.fish"),
];

/// Each man page that is made from a page of docs/: its file, its source and its summary.
const TOPICS: [(&str, &str, &str); 2] = [
    ("nterse-notation.7", "docs/notation.md", "how to read compact output"),
    ("nterse-specs.5", "docs/specs.md", "the format of command-family specs"),
];

struct Generated {
    path: PathBuf,
    /// A symbolic link to `path`, which puts the file in the wheel.
    link: PathBuf,
    content: Vec<u8>,
}

fn generated() -> Vec<Generated> {
    let share = Path::new(WHEEL_SHARE);
    let mut files = Vec::new();
    for (shell, name, installed) in COMPLETIONS {
        let path = Path::new("shell/completions").join(name);
        files.push(Generated { path, link: share.join(installed), content: shell.completion() });
    }
    for page in man::pages().unwrap() {
        let path = Path::new("man").join(&page.file_name);
        let link = share.join("man").join(page.installed_path());
        files.push(Generated { path, link, content: topic_page(&page.file_name).unwrap_or(page.roff) });
    }
    files
}

fn topic_page(file_name: &str) -> Option<Vec<u8>> {
    let (_, source, summary) = TOPICS.into_iter().find(|topic| topic.0 == file_name)?;
    let (name, section) = file_name.rsplit_once('.').unwrap();
    let markdown = fs::read_to_string(source).unwrap();
    let (_title, body) = markdown.split_once('\n').unwrap();
    let markdown = format!("## NAME\n{name} - {summary}\n## DESCRIPTION\n{body}");
    let page = mandown::convert(&markdown, name, section.parse().unwrap());
    // The first line tells man to lay out tables.
    Some(format!("'\\\" t\n{page}").into())
}

fn rewrite(files: &[Generated]) {
    for folder in FOLDERS {
        let _ = fs::remove_dir_all(folder);
    }
    for Generated { path, link, content } in files {
        super::write(path, content).unwrap();
        let folder = link.parent().unwrap();
        fs::create_dir_all(folder).unwrap();
        let root: PathBuf = folder.iter().map(|_| "..").collect();
        symlink(root.join(path), link).unwrap();
    }
}

fn files_under(folder: &str) -> BTreeSet<PathBuf> {
    let entries = WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != "__pycache__");
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| !path.is_dir()).collect()
}

#[test]
#[ignore = "needs the default features; shell/regenerate runs it"]
fn generated_files_are_current() {
    let files = generated();
    if env::var_os("NTERSE_REGENERATE").is_some() {
        rewrite(&files);
    }
    let mut wanted = BTreeMap::new();
    for Generated { path, link, content } in &files {
        wanted.extend([(path.clone(), content), (link.clone(), content)]);
    }
    let mut paths: BTreeSet<_> = FOLDERS.into_iter().flat_map(files_under).collect();
    paths.extend(wanted.keys().cloned());
    paths.retain(|path| fs::read(path).ok().as_ref() != wanted.get(path).copied());
    assert!(paths.is_empty(), "out of date: {paths:?}; run shell/regenerate");
}

#[test]
fn the_program_holds_the_whole_collection_at_its_own_version() {
    let root = "shell/ansible_collections/nterse/net";
    let held: BTreeSet<_> = COLLECTION.iter().map(|(path, _)| Path::new(root).join(path)).collect();
    assert_eq!(held, files_under(root));
    let galaxy = fs::read_to_string(Path::new(root).join("galaxy.yml")).unwrap();
    assert!(galaxy.contains(concat!("version: ", env!("CARGO_PKG_VERSION"), "\n")));
}

#[test]
fn the_skill_has_the_name_that_marks_it_as_ours() {
    assert!(SKILL.lines().any(|line| line == SKILL_NAME_LINE));
}
