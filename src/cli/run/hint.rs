//! Finds the device command among a program's arguments.
//!
//! Arguments can hold passwords, and a hint is saved with its snapshot, so only words that read as
//! a device command are ever taken.

use std::ffi::OsString;

/// First words of commands that print a device's state, with their usual abbreviations.
const VERBS: [&str; 10] = ["show", "sho", "sh", "display", "disp", "dis", "get", "diagnose", "diag", "info"];

/// Linux tools that are the device command themselves.
const TOOLS: [&str; 4] = ["ip", "bridge", "ethtool", "tc"];

/// The one device command in `arguments`. A hint would be wrong for all but one of several.
pub fn device_command(arguments: &[OsString]) -> Option<String> {
    let mut arguments: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let program = arguments.first_mut()?;
    program.drain(..program.rfind('/').map_or(0, |slash| slash + 1));
    let mut found = Vec::new();
    collect(&arguments, &mut found);
    found.pop().filter(|command| found.is_empty() && !command.contains([';', '\n', '&']))
}

fn collect(arguments: &[String], found: &mut Vec<String>) {
    for (at, argument) in arguments.iter().enumerate() {
        let words: Vec<_> = argument.split_ascii_whitespace().collect();
        if words.len() > 1 && is_command(&words) {
            found.push(argument.trim().to_owned());
        } else if words.len() > 1 {
            // A command line for another shell, as in `ssh r1 "vtysh -c 'show ip route'"`.
            collect(&shlex::split(argument).unwrap_or_default(), found);
        } else if is_command(&arguments[at..]) {
            return found.push(arguments[at..].join(" "));
        }
    }
}

fn is_command(words: &[impl AsRef<str>]) -> bool {
    let mut words = words.iter().map(AsRef::as_ref);
    let (Some(first), Some(second)) = (words.next(), words.clone().next()) else { return false };
    if TOOLS.contains(&first) {
        // `ip netns exec NAME COMMAND...` runs another program.
        return !words.any(|word| word == "exec");
    }
    if first.starts_with('/') {
        // A RouterOS menu path.
        return words.any(|word| word == "print");
    }
    // Options and paths tell `sh int` from `sh -c` and `sh backup.sh`, and `get system` from `kubectl get`.
    VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(first))
        && !second.contains(['/', '.'])
        && words.take_while(|&word| word != "|").all(|word| !word.starts_with('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hint(line: &str) -> Option<String> {
        device_command(&shlex::split(line).unwrap().into_iter().map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn finds_the_device_command() {
        for (line, command) in [
            ("ssh sw1 'show int status'", "show int status"),
            ("ssh -p 2222 -l admin sw1 SH int status", "SH int status"),
            ("sshpass -p secret ssh sw1 'show ip bgp | grep -v Idle'", "show ip bgp | grep -v Idle"),
            ("docker exec r1 vtysh -c 'show bgp summary'", "show bgp summary"),
            (r#"ssh r1 "sudo vtysh -c 'show ip route'""#, "show ip route"),
            ("sh -c 'ssh r1 display interface brief'", "display interface brief"),
            ("/usr/bin/ssh r1 '/ip route print'", "/ip route print"),
            ("/usr/bin/ssh r1 /ip route print", "/ip route print"),
            ("/sbin/ip -s link", "ip -s link"),
            ("ip netns exec red ip addr", "ip addr"),
        ] {
            assert_eq!(hint(line).as_deref(), Some(command), "{line}");
        }
    }

    #[test]
    fn gives_no_hint_for_other_programs_or_several_commands() {
        for line in [
            "cat capture.txt",
            "sh backup.sh secret",
            "sshpass -p secret ssh sw1",
            "kubectl get pods --token secret",
            "vtysh -c 'show ip route' -c 'show bgp summary'",
            "ssh sw1 'show version ; show clock'",
        ] {
            assert_eq!(hint(line), None, "{line}");
        }
    }
}
