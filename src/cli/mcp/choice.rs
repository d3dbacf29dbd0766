//! Which tools' results are compacted.

use super::json::Object;

/// A tool with one of these in its name returns a file or a configuration, whatever that looks like.
const EXACT_NAME_WORDS: [&str; 9] =
    ["file", "files", "directory", "config", "configs", "configuration", "diff", "compare", "template"];
/// So does a tool that is given one of these.
const FILE_ARGUMENTS: [&str; 4] = ["file", "file_path", "filePath", "filename"];
/// So do these commands, in a shell or on a device.
const FILE_COMMANDS: [&str; 9] = ["cat", "head", "tail", "more", "less", "sed", "git", "diff", "file"];

#[derive(clap::Args, Clone)]
pub struct ToolFlags {
    /// Compact all that this tool returns, device output or not; NAME may end in *
    #[arg(long, value_name = "NAME")]
    include_tool: Vec<String>,
    /// Never compact or cut what this tool returns, though secrets still go; NAME may end in *
    #[arg(long, value_name = "NAME")]
    exclude_tool: Vec<String>,
}

/// What may be done with a call's result.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Compact,
    /// It is compacted if it proves to be device output or repeated records.
    ByContent,
    /// It stays exact, unless it is over the token cap.
    Exact,
    Excluded,
}

impl ToolFlags {
    pub fn choose(&self, name: &str, arguments: &Object) -> Choice {
        let is_named =
            |pattern: &String| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
        let command = arguments.string("command").unwrap_or_default();
        let reads_file = words(name).iter().any(|word| EXACT_NAME_WORDS.contains(&word.as_str()))
            || FILE_ARGUMENTS.iter().any(|argument| arguments.get(argument).is_some())
            || command.split_whitespace().next().is_some_and(|program| FILE_COMMANDS.contains(&program));
        match (self.exclude_tool.iter().any(is_named), self.include_tool.iter().any(is_named)) {
            (true, _) => Choice::Excluded,
            (false, true) => Choice::Compact,
            (false, false) if reads_file => Choice::Exact,
            (false, false) => Choice::ByContent,
        }
    }
}

/// The words of `read_file`, `read-file` or `readFile`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(String::from).collect()
}
