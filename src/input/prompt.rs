//! The lines that start a command's output: prompts, and the banners of support dumps.

use bstr::ByteSlice;

use super::complaints::is_hang_up;
use super::{pager, prefix, stamps};
use crate::spec::common::prompts::{CLOCKS, CONTEXTS, OTHER_VERBS, QUERIES};
use crate::text::WordSet;
use crate::text::scan::{any, one_of};

/// No prompt is longer, up to its `#` or `>`.
const MAX_PROMPT_BYTES: usize = 96;
/// No prompt line is longer, with its command.
const MAX_COMMAND_BYTES: usize = 1024;

/// A device scrolls a command only once it fills the line.
const MIN_SCROLLED_BYTES: usize = 24;

/// A line that starts a section.
#[derive(Debug, Default, PartialEq)]
pub struct Opener<'a> {
    /// The device's name, or nothing.
    pub host: &'a [u8],
    /// What was typed, or nothing.
    pub command: &'a [u8],
    /// Ordinary output has lines like it (`Port#`), so it takes a known host to be sure.
    pub doubtful: bool,
}

/// Whether `line` is a prompt with its command, or a banner that names a command.
pub fn is_prompt(line: &[u8]) -> bool {
    opener(line).is_some_and(|opener| !opener.doubtful)
}

/// Whether `line` shows that the output above it is over: any prompt, or a closed connection.
pub fn ends_output(line: &[u8]) -> bool {
    ends_session(line) || opener(line).is_some_and(|opener| !opener.doubtful || opener.command.is_empty())
}

#[inline]
pub fn opener(line: &[u8]) -> Option<Opener<'_>> {
    if line.len() > MAX_COMMAND_BYTES || line.first()?.is_ascii_whitespace() {
        return None;
    }
    let line = line.trim_ascii_end();
    banner(line).map(|command| Opener { command, ..Opener::default() }).or_else(|| prompt(line))
}

/// Whether `line` separates outputs but names no command: a host's heading in a run on many, a
/// closed connection, or a pager that nobody answered.
#[inline]
pub fn is_divider(line: &[u8]) -> bool {
    host_heading(line).is_some()
        || prefix::is_marker(line)
        || line == stamps::MARKER
        || ends_session(line)
        || pager::is_alone(line)
}

/// The host or file that the output below `line` is from, if `line` is a heading that a tool for many hosts prints.
#[inline]
pub fn host_heading(line: &[u8]) -> Option<&[u8]> {
    match line {
        // Ansible: `sw1 | CHANGED | rc=0 >>`
        [.., b' ', b'>', b'>'] if line.contains_str(" | rc=") => line.split_str(" | ").next(),
        // `head` and `tail`: `==> sw1.txt <==`
        [b'=', b'=', b'>', b' ', name @ .., b' ', b'<', b'=', b'='] => Some(name),
        // Nornir: `* sw1 ** changed : False *****`
        [b'*', b' ', rest @ ..] => rest.split_once_str(" ** changed : ").map(|(name, _)| name),
        [b'[', ..] => prefix::opened_by(line).map(|prefix| &prefix[..prefix.len() - 1]),
        _ => None,
    }
}

/// The host in the lead of an Ansible result: `sw1 | SUCCESS =>` or `ok: [sw1] =>`.
pub fn host_of_result(line: &[u8]) -> Option<&[u8]> {
    let lead = line.strip_suffix(b" =>")?;
    match lead.split_once_str(": [") {
        Some((_, name)) => name.split_str("]").next(),
        None => lead.split_once_str(" | ").map(|(name, _)| name),
    }
}

/// The device that a heading, a prompt or the lead of an Ansible result names.
pub fn host_of(line: &[u8]) -> Option<&[u8]> {
    let lead = host_of_result(line);
    let named = host_heading(line).or(lead).or_else(|| opener(line.trim_ascii_start()).map(|opener| opener.host));
    named.filter(|name| !name.is_empty())
}

#[inline]
fn ends_session(line: &[u8]) -> bool {
    is_hang_up(line) || line.starts_with(b"Script done")
}

/// Whether `line` is a command with no prompt before it.
pub fn is_echo(line: &[u8]) -> bool {
    line.len() <= MAX_COMMAND_BYTES
        && line.first().is_some_and(u8::is_ascii_lowercase)
        && starts_with_verb(line, QUERIES)
        && line.contains(&b' ')
        && !line.contains_str(": ")
        && !has_columns(line)
}

/// The line that Junos and SR OS print above a prompt, such as `{master:0}` or `[edit interfaces]`.
pub fn is_context(line: &[u8]) -> bool {
    CONTEXTS.opens(line) && matches!(line.last(), Some(b'}' | b']'))
}

/// A line that IOS or IOS XR prints between a command and its output.
pub fn is_timestamp(line: &[u8]) -> bool {
    let starts_with_day = line.get(3) == Some(&b' ') && crate::text::class::is_day(&line[..3]);
    CLOCKS.opens(line) || (starts_with_day && line.len() < 40 && line.contains(&b':'))
}

/// The device's own command within what was typed, as in `do show vlan` or `vtysh -c 'show bgp'`.
pub fn device_command(typed: &[u8]) -> &[u8] {
    if starts_with_verb(typed, QUERIES) {
        return typed;
    }
    let wrapped = typed.strip_prefix(b"do ").or_else(|| typed.strip_prefix(b"run "));
    let quoted = || typed.split(|byte| b"'\"".contains(byte)).nth(1).filter(|text| starts_with_verb(text, QUERIES));
    wrapped.or_else(quoted).unwrap_or(typed).trim_ascii()
}

/// The command in `---- show clock ----`, `` `show clock` ``, `### get system status` and the like.
#[inline]
fn banner(line: &[u8]) -> Option<&[u8]> {
    let is_frame = |byte: &&u8| matches!(byte, b'-' | b'=' | b'+' | b'*' | b'#' | b'~' | b'`' | b'<' | b'>' | b' ');
    let left = line.iter().take_while(is_frame).count();
    if left == 0 && !line.starts_with(b"Command") {
        return None;
    }
    let right = line[left..].iter().rev().take_while(is_frame).count();
    let inner = &line[left..line.len() - right];
    let labelled = inner.strip_prefix(b"Command").and_then(|rest| rest.trim_ascii_start().strip_prefix(b":"));
    let command = labelled.unwrap_or(inner).trim_ascii();
    let command = command.split_once_str(" [").map_or(command, |(command, _time)| command.trim_ascii());
    let framed = left > 2 || labelled.is_some() || line[..left].find_byteset("`>").is_some();
    let boxed =
        left > 2 && right > 2 && ["dir ", "more ", "bash ", "admin "].iter().any(|verb| command.starts_with_str(verb));
    (boxed || (framed && is_echo(command))).then_some(command)
}

#[inline]
fn prompt(line: &[u8]) -> Option<Opener<'_>> {
    let start = &line[..line.len().min(MAX_PROMPT_BYTES)];
    if !start.starts_with(b"[") && !start.starts_with(b"HRP_") && !any(start, one_of(b"#>$@")) {
        return None;
    }
    // Huawei and H3C put the name in brackets, after the firewall's cluster role if any.
    let role = if start.starts_with(b"HRP_M") || start.starts_with(b"HRP_S") { "HRP_M".len() } else { 0 };
    let closer = match start.get(role)? {
        b'<' => Some(b'>'),
        b'[' if !start.contains(&b'@') => Some(b']'),
        _ => None,
    };
    let end = closer.map_or_else(|| sigil(start), |closer| start.find_byte(closer))?;
    let (head, command) = (&line[role..end], line[end + 1..].trim_ascii_start());
    // A long command that the device has scrolled sideways starts with `$`.
    let is_scrolled = line[end] != b'$' && line[end + 1..].starts_with(b"$") && command.len() >= MIN_SCROLLED_BYTES;
    let is_command =
        is_scrolled || command.first().is_none_or(|&first| first.is_ascii_alphabetic() || b"/.?".contains(&first));
    if !is_command || has_columns(command) || command.contains_str("</") {
        return None;
    }
    let has_verb = is_scrolled
        || command.starts_with(b"/")
        || [QUERIES, OTHER_VERBS].iter().any(|verbs| starts_with_verb(command, verbs));
    let host = match closer {
        Some(_) => bracketed_host(head)?,
        None if line.starts_with(b"$ ") && has_verb => b"",
        None => host(head)?,
    };
    let unmistakable = closer.is_none()
        && (head.contains(&b'@') || head.contains_str("(config") || (head.starts_with(b"RP/") && head.contains(&b':')));
    Some(Opener { host, command, doubtful: !has_verb && !unmistakable })
}

/// Where the mark that ends a prompt is.
#[inline]
fn sigil(start: &[u8]) -> Option<usize> {
    let Some(first) = memchr::memchr3(b'#', b'>', b'$', start) else {
        return memchr::memchr(b'@', start).and_then(|_| start.find("% "));
    };
    // SR OS separates its contexts with `>`, as in `A:sr1>config>router#`.
    let word = start.split_str(" ").next()?;
    Some(if word.ends_with(b"#") && start[first] == b'>' { word.len() - 1 } else { first })
}

fn bracketed_host(head: &[u8]) -> Option<&[u8]> {
    let name = head.get(1..)?.trim_start_with(|c| c == '~' || c == '*');
    (name.first()?.is_ascii_alphanumeric() && !name.contains(&b' ')).then_some(name)
}

/// The name in a prompt that is one word and any bracketed modes, as in `fw1 (root) ` or `[noc@rb1] /ip route`.
fn host(head: &[u8]) -> Option<&[u8]> {
    // EXOS marks unsaved changes and the stack slot.
    let head = head.strip_prefix(b"* ").unwrap_or(head);
    let head = if head.starts_with(b"Slot-") { head.split_once_str(" ").map_or(head, |(_, rest)| rest) } else { head };
    let start = head.iter().take(2).take_while(|byte| b"*([".contains(byte)).count();
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"-_./:@~+\\".contains(byte);
    let (name, mut modes) = head[start..].split_at(head[start..].iter().take_while(in_name).count());
    if name.len() < 2 || name[0].is_ascii_punctuation() || name.ends_with(b"-") {
        return None;
    }
    if head[..start].find_byteset("([").is_some() {
        modes = &modes[modes.find_byteset(")]")? + 1..];
    }
    loop {
        modes = match modes.strip_prefix(b" ").unwrap_or(modes) {
            [] | [b'/' | b'~' | b'>', ..] => return Some(name),
            [b'*' | b'^', rest @ ..] => rest,
            [b'(' | b'[', rest @ ..] => &rest[rest.find_byteset(")]")? + 1..],
            _ => return None,
        };
    }
}

/// Each of `verbs` may be cut short anywhere after its `|`.
fn starts_with_verb(command: &[u8], verbs: &WordSet) -> bool {
    let word = &command[..command.find_byte(b' ').unwrap_or(command.len())];
    verbs.iter().any(|verb| {
        let (needed, optional) = verb.split_once_str("|").unwrap_or((verb, b""));
        word.split_at_checked(needed.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(needed)
                && optional.get(..rest.len()).is_some_and(|it| it.eq_ignore_ascii_case(rest))
        })
    })
}

/// Whether text is spaced like a table's row rather than typed. A filter's pattern may hold any spacing.
fn has_columns(command: &[u8]) -> bool {
    let typed = command.split_once_str("|").map_or(command, |(typed, _)| typed).trim_ascii_end();
    typed.find_iter("  ").nth(1).is_some() || typed.contains_str("   ")
}
