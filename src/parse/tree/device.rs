//! Finds device output among a tree's strings, and has it read as text.
//!
//! Text loses its padding, so a string counts only if the document says that it is a command's output, or if it
//! plainly is one, as in `{"sw1": "Port  Status\n..."}`. Every other string stays exact.

use super::value::{Member, Value};
use crate::parse::Section;
use crate::parse::content::{self, Content};

/// Stands for device output that was one string.
pub const TEXT_MARKER: &str = "|text";
/// Stands for device output that was a list of lines.
pub const LINES_MARKER: &str = "|lines";
/// Stands for a list of lines that only repeats a string beside it.
pub const MIRROR_MARKER: &str = "(same)";
/// The keys of such a string and such a list, as Ansible names them.
pub const MIRRORS: [(&str, &str); 2] = [("stdout", "stdout_lines"), ("stderr", "stderr_lines")];

/// Keys that name a command, or one command for each output. NX-API calls it `input`.
const COMMAND_KEYS: [&str; 4] = ["command", "commands", "cmd", "input"];
/// Keys that always name a command's output.
const OUTPUT_KEYS: [&str; 3] = ["stdout", "stdout_lines", "output"];
/// Keys that do so once a command is known, or in an Ansible result.
const REPLY_KEYS: [&str; 8] = ["body", "msg", "raw", "raw_output", "response", "result", "results", "text"];
/// A key that opens with one of these words is a command itself, as NAPALM's `cli` has it.
const COMMAND_VERBS: [&str; 3] = ["show ", "sh ", "display "];

/// Reads the output of a command, if that is known, unless it is not text.
pub type ReadText<'r> = &'r mut dyn FnMut(&str, Option<&str>) -> Option<Vec<Section>>;

/// Replaces device output in `root` with its sections. `command` is the hint for the whole input.
pub fn read_outputs(root: &mut Value, command: Option<&str>, is_ansible: bool, is_xml: bool, read: ReadText) {
    let commands: Vec<String> = command.map(str::to_owned).into_iter().collect();
    Finder { is_ansible, is_xml, read }.search(root, &commands);
}

struct Finder<'r> {
    is_ansible: bool,
    /// In XML a device names its output, so any other text is one value, however it is laid out.
    is_xml: bool,
    read: ReadText<'r>,
}

impl Finder<'_> {
    fn search(&mut self, value: &mut Value, commands: &[String]) {
        match value {
            Value::List(items) => items.iter_mut().for_each(|item| self.search(item, commands)),
            Value::String(_) if !self.is_xml => self.convert_if_report(value, commands),
            Value::Object(_) if value.children().all(is_short_scalar) => {}
            Value::Object(members) => {
                let own = own_commands(members);
                self.search_members(members, own.as_deref().unwrap_or(commands));
            }
            _ => {}
        }
    }

    fn search_members(&mut self, members: &mut [Member], commands: &[String]) {
        let place = |name| members.iter().position(|(key, _)| key == name);
        let mirrors = MIRRORS.map(|(source, mirror)| {
            let (source, mirror) = (place(source)?, place(mirror)?);
            let (text, lines) = (&members[source].1, &members[mirror].1);
            (!lines.items().is_empty() && mirrors(text, lines, false))
                .then(|| (source, mirror, mirrors(text, lines, true)))
        });
        let is_mirror = |index| mirrors.iter().flatten().any(|&(_, mirror, _)| mirror == index);
        for (_, (key, value)) in members.iter_mut().enumerate().filter(|(index, _)| !is_mirror(*index)) {
            // Ansible's `debug` prints `out.stdout[0]` as a key.
            let name = key.rsplit('.').next().and_then(|last| last.split('[').next()).unwrap_or_default();
            let named = COMMAND_VERBS.iter().any(|verb| key.starts_with(verb)).then(|| [key.to_string()]);
            if let Some(named) = &named {
                self.convert(value, named, false);
            } else if OUTPUT_KEYS.contains(&name)
                || (REPLY_KEYS.contains(&name) && (self.is_ansible || !commands.is_empty()))
            {
                self.convert(value, commands, name == "stdout_lines" || name == "msg");
            }
            self.search(value, named.as_ref().map_or(commands, |named| &named[..]));
        }
        for (source, mirror, is_exact) in mirrors.into_iter().flatten() {
            let is_text = |value: &Value| matches!(value, Value::Output(_));
            if is_exact || is_text(&members[source].1) || members[source].1.items().iter().any(is_text) {
                members[mirror].1 = Value::output(MIRROR_MARKER, Vec::new());
            }
        }
    }

    /// Reads a string that nothing names as output, if its own lines show that it is.
    fn convert_if_report(&mut self, value: &mut Value, commands: &[String]) {
        // Only padding is gained or lost, and a string with no two spaces together has none.
        let Some(text) = value.as_str().filter(|text| text.trim_ascii().contains('\n') && text.contains("  ")) else {
            return;
        };
        let command = if let [only] = commands { Some(only.as_str()) } else { None };
        if let Some(sections) = (self.read)(text, command)
            && content::of_sections(text.as_bytes(), &sections, None) == Content::Report
        {
            *value = Value::output(TEXT_MARKER, sections);
        }
    }

    /// Reads a string of several lines, a list of such strings or, if `may_be_lines`, a list of lines.
    fn convert(&mut self, value: &mut Value, commands: &[String], may_be_lines: bool) {
        let command = if let [only] = commands { Some(only.as_str()) } else { None };
        let (marker, sections) = match value {
            Value::String(text) if text.trim_ascii().contains('\n') => (TEXT_MARKER, (self.read)(text, command)),
            Value::List(items) => match joined(items).filter(|_| may_be_lines && !is_prose(items)) {
                Some(text) => (LINES_MARKER, (self.read)(&text, command)),
                None => {
                    let one_each = commands.len() == items.len();
                    for (index, item) in items.iter_mut().enumerate() {
                        self.convert(item, if one_each { &commands[index..=index] } else { commands }, may_be_lines);
                    }
                    return;
                }
            },
            _ => return,
        };
        if let Some(sections) = sections.filter(|sections| sections.iter().any(|part| !part.document.lines.is_empty()))
        {
            *value = Value::output(marker, sections);
        }
    }
}

/// Lines with no padding gain nothing as text, so they stay exact.
fn is_prose(lines: &[Value]) -> bool {
    !lines.iter().filter_map(Value::as_str).any(|line| line.contains("  ") || line.starts_with(' '))
}

fn is_short_scalar(value: &Value) -> bool {
    value.is_scalar() && !value.as_str().is_some_and(|text| text.contains('\n'))
}

/// The commands that an object names, itself or in the arguments of an Ansible module.
fn own_commands(members: &[Member]) -> Option<Vec<String>> {
    members.iter().find_map(|(key, value)| match value {
        _ if key == "invocation" => own_commands(value.get("module_args")?.members()),
        _ if !COMMAND_KEYS.contains(&&**key) => None,
        Value::String(command) => Some(vec![command.to_string()]),
        Value::List(items) => {
            let words = items.iter().map(|item| Some(item.get("command").unwrap_or(item).as_str()?.to_owned()));
            let words: Vec<String> = words.collect::<Option<_>>()?;
            // The `command` module lists one command's arguments.
            Some(if key == "cmd" { vec![words.join(" ")] } else { words })
        }
        _ => None,
    })
}

/// The text of several strings that are each one line.
fn joined(items: &[Value]) -> Option<String> {
    let lines = items.iter().map(|item| item.as_str().filter(|line| !line.contains('\n')));
    Some(lines.collect::<Option<Vec<_>>>().filter(|lines| lines.len() > 1)?.join("\n"))
}

/// Whether `lines` only repeats `text`. Unless it must be `exact`, padding may differ, as it does
/// once Ansible's YAML format has trimmed the lines of `text`.
fn mirrors(text: &Value, lines: &Value, exact: bool) -> bool {
    let Value::List(lines) = lines else { return false };
    match text {
        Value::List(texts) => {
            texts.len() == lines.len() && texts.iter().zip(lines).all(|(text, lines)| mirrors(text, lines, exact))
        }
        Value::String(text) if exact => text.lines().map(Some).eq(lines.iter().map(Value::as_str)),
        Value::String(text) => {
            let lines = lines.iter().map(|line| line.as_str().map(str::trim_ascii_end));
            let filled = text.lines().map(str::trim_ascii_end).filter(|line| !line.is_empty());
            filled.map(Some).eq(lines.filter(|line| *line != Some("")))
        }
        _ => false,
    }
}
