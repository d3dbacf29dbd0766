//! Keeps shell/completions and man/ equal to the clap definition and the manual.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;
use clap::{Command, CommandFactory};
use clap_complete::{Generator, Shell};
use clap_mangen::Man;

use super::{Cli, EXAMPLES};

const FOLDERS: [&str; 2] = ["man", "shell/completions"];

/// Pages of docs/ that are also man pages: name, section and summary.
const TOPICS: [(&str, u8, &str); 2] =
    [("notation", 7, "how to read compact output"), ("specs", 5, "the format of command-family specs")];

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn completions(files: &mut Files) {
    for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
        let script = files.entry(Path::new("shell/completions").join(shell.file_name("nterse"))).or_default();
        clap_complete::generate(shell, &mut Cli::command(), "nterse", script);
        // For fish, clap_complete gives up on a line that ends in an option, so its values are never offered.
        *script = script.replace("2>/dev/null\n    or return\n", "2>/dev/null\n    or return 0\n");
    }
}

fn command_pages(command: &Command, files: &mut Files) {
    let man = Man::new(command.clone()).source("nterse");
    let page = files.entry(Path::new("man").join(man.get_filename())).or_default();
    man.render(page).unwrap();
    if command.get_name() == "nterse" {
        page.extend(format!(".SH EXAMPLES\n.nf{}\n.fi\n", EXAMPLES.replace('-', "\\-").replace('\'', "\\(aq")).bytes());
    }
    let topics = TOPICS.map(|(name, section, _)| format!("\\fBnterse\\-{name}\\fR({section})"));
    page.extend(format!(".SH \"SEE ALSO\"\n{}\n", topics.join(", ")).bytes());
    command.get_subcommands().for_each(|subcommand| command_pages(subcommand, files));
}

fn topic_pages(files: &mut Files) {
    for (name, section, summary) in TOPICS {
        let markdown = fs::read_to_string(format!("docs/{name}.md")).unwrap();
        let (_title, body) = markdown.split_once('\n').unwrap();
        let markdown = format!("## NAME\nnterse-{name} - {summary}\n## DESCRIPTION\n{body}");
        let page = mandown::convert(&markdown, &format!("nterse-{name}"), section);
        // The first line tells man to lay out tables.
        files.insert(format!("man/nterse-{name}.{section}").into(), format!("'\\\" t\n{page}").into());
    }
}

#[test]
#[ignore = "needs the default features; shell/regenerate runs it"]
fn generated_files_are_current() {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let mut files = Files::new();
    completions(&mut files);
    command_pages(&command, &mut files);
    topic_pages(&mut files);

    if env::var_os("NTERSE_REGENERATE").is_some() {
        for folder in FOLDERS {
            let _ = fs::remove_dir_all(folder);
            fs::create_dir_all(folder).unwrap();
        }
        files.iter().for_each(|(path, content)| fs::write(path, content).unwrap());
    }
    let on_disk = FOLDERS.iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    let paths = on_disk.chain(files.keys().cloned());
    let stale: BTreeSet<_> = paths.filter(|path| fs::read(path).ok().as_ref() != files.get(path)).collect();
    assert!(stale.is_empty(), "out of date: {stale:?}; run shell/regenerate");
}
