//! The man pages: one for each command, made from its options, and two made from the manual.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use crate::cli::{Cli, EXAMPLES};

/// `shell/regenerate` converts these from docs/, so that the program needs no Markdown parser.
const TOPICS: [(&str, &str); 2] = [
    ("nterse-notation.7", include_str!("../../../man/nterse-notation.7")),
    ("nterse-specs.5", include_str!("../../../man/nterse-specs.5")),
];

const SEE_ALSO: &str = ".SH \"SEE ALSO\"\n\\fBnterse\\-notation\\fR(7), \\fBnterse\\-specs\\fR(5)\n";

pub struct Page {
    /// Such as `nterse-run.1`, where 1 is the section.
    pub file_name: String,
    pub roff: Vec<u8>,
}

impl Page {
    /// Where `man` looks for the page, such as `man1/nterse-run.1`.
    pub fn installed_path(&self) -> PathBuf {
        let section = self.file_name.rsplit('.').next().unwrap_or_default();
        format!("man{section}/{}", self.file_name).into()
    }
}

pub fn pages() -> io::Result<Vec<Page>> {
    let mut pages = Vec::from(TOPICS.map(|(name, roff)| Page { file_name: name.into(), roff: roff.into() }));
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    add_command(&command, &mut pages)?;
    Ok(pages)
}

fn add_command(command: &Command, pages: &mut Vec<Page>) -> io::Result<()> {
    let man = Man::new(command.clone()).source("nterse");
    let mut roff = Vec::new();
    man.render(&mut roff)?;
    if command.get_name() == "nterse" {
        let examples = EXAMPLES.replace('-', "\\-").replace('\'', "\\(aq");
        write!(roff, ".SH EXAMPLES\n.nf{examples}\n.fi\n")?;
    }
    roff.extend_from_slice(SEE_ALSO.as_bytes());
    pages.push(Page { file_name: man.get_filename(), roff });
    for subcommand in command.get_subcommands() {
        add_command(subcommand, pages)?;
    }
    Ok(())
}
