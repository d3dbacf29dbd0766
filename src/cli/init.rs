//! `nterse init bash|zsh|fish`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use bstr::ByteSlice;
use clap::CommandFactory;

use super::Cli;

const EXAMPLES: &str = r#"Add one line to your shell's start-up file:
  eval "$(nterse init bash)"    in ~/.bashrc
  eval "$(nterse init zsh)"     in ~/.zshrc
  nterse init fish | source     in ~/.config/fish/config.fish"#;

const VERBS: &str = include_str!("../../shell/verbs.sh");
const FISH_VERBS: &str = include_str!("../../shell/verbs.fish");

const BASH_END: &str = "complete -F _nterse -o bashdefault -o default terse brief updown errors\n";

/// zsh has no `compdef` until `compinit` has run, which may be further down in `~/.zshrc`. So the
/// completion script goes into a function, which then waits for the first prompt.
const ZSH_START: &str = "function _nterse_register {
precmd_functions=(${precmd_functions:#_nterse_register})
(( $+functions[compdef] )) || return 0
";
const ZSH_END: &str = "compdef _nterse terse brief updown errors
}
if (( $+functions[compdef] )); then _nterse_register; else precmd_functions+=(_nterse_register); fi
";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Init {
    /// The shell that will read the code
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

impl Init {
    pub fn run(self) -> Result<ExitCode> {
        let (verbs, start, end) = match self.shell {
            Shell::Bash => (VERBS, "", BASH_END),
            Shell::Zsh => (VERBS, ZSH_START, ZSH_END),
            Shell::Fish => (FISH_VERBS, "", ""),
        };
        let script = [verbs.as_bytes(), start.as_bytes(), &self.shell.completion(), end.as_bytes()].concat();
        io::stdout().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Shell {
    /// The script that completes nterse's options in this shell.
    pub fn completion(self) -> Vec<u8> {
        let generator = match self {
            Shell::Bash => clap_complete::Shell::Bash,
            Shell::Zsh => clap_complete::Shell::Zsh,
            Shell::Fish => clap_complete::Shell::Fish,
        };
        let mut script = Vec::new();
        clap_complete::generate(generator, &mut Cli::command(), "nterse", &mut script);
        // For fish, clap_complete gives up on a line that ends in an option, so its values are never offered.
        script.replace("2>/dev/null\n    or return\n", "2>/dev/null\n    or return 0\n")
    }
}
