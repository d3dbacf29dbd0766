//! `nterse generate man|ansible|skill DIR`

#[cfg(test)]
mod checked_in;
mod man;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

const EXAMPLES: &str = "\
Examples:
  nterse generate man ~/.local/share/man
  nterse generate ansible ~/.ansible/collections
  nterse generate skill .agents/skills/nterse";

const SKILL: &str = include_str!("../../../shell/SKILL.md");

/// The line by which a `SKILL.md` is known to be ours, and so may be replaced.
const SKILL_NAME_LINE: &str = "name: nterse";

macro_rules! collection {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../../shell/ansible_collections/nterse/net/", $path)))),*]
    };
}

/// The files of the Ansible collection, with their paths inside it.
const COLLECTION: &[(&str, &str)] = collection![
    "README.md",
    "galaxy.yml",
    "meta/runtime.yml",
    "plugins/callback/nterse.py",
    "plugins/filter/nterse.py",
    "plugins/plugin_utils/binary.py",
    "plugins/plugin_utils/compact.py",
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    /// What to write
    #[arg(ignore_case = true)]
    what: What,
    /// The folder to write into, which is made if it is missing
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// The man pages, in DIR/man1, DIR/man5 and DIR/man7
    Man,
    /// The Ansible collection nterse.net, under DIR/ansible_collections
    Ansible,
    /// DIR/SKILL.md, which teaches a coding agent to use nterse
    Skill,
}

impl Generate {
    pub fn run(self) -> Result<ExitCode> {
        let written = match self.what {
            What::Man => write_man_pages(&self.dir)?,
            What::Ansible => write_collection(&self.dir)?,
            What::Skill => write_skill(&self.dir)?,
        };
        writeln!(io::stdout(), "wrote {written}")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn write_man_pages(dir: &Path) -> Result<String> {
    let pages = man::pages()?;
    for page in &pages {
        write(&dir.join(page.installed_path()), &page.roff)?;
    }
    Ok(format!("{} man pages under {}", pages.len(), dir.display()))
}

fn write_collection(dir: &Path) -> Result<String> {
    // As with `ansible-galaxy collection install -p`, DIR may be the inner folder itself.
    let inner = Path::new("ansible_collections");
    let collections = if dir.ends_with(inner) { dir.to_owned() } else { dir.join(inner) };
    let root = collections.join("nterse/net");
    for (path, text) in COLLECTION {
        write(&root.join(path), text.as_bytes())?;
    }
    Ok(root.display().to_string())
}

fn write_skill(dir: &Path) -> Result<String> {
    let path = dir.join("SKILL.md");
    if let Ok(old) = fs::read(&path)
        && !String::from_utf8_lossy(&old).lines().any(|line| line == SKILL_NAME_LINE)
    {
        bail!("{} is another skill; give nterse's a folder of its own", path.display());
    }
    write(&path, SKILL.as_bytes())?;
    Ok(path.display().to_string())
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    }
    fs::write(path, content).with_context(|| path.display().to_string())
}
