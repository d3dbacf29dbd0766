//! Commands as operators type them, against commands as specs spell them.

/// Words before a command that only say where to run it.
const WRAPPERS: [&str; 5] = ["do", "run", "sudo", "vtysh", "admin"];
/// Words that, with the name after them, narrow a command and leave its layout alone.
const SCOPES: [&str; 6] = ["vrf", "vpn-instance", "instance", "table", "logical-system", "dev"];
/// No family needs more words than this to be told from another.
const MAX_WORDS: usize = 16;

/// A typed command in lower case, with no pipe tail.
pub fn normalise(typed: &str) -> String {
    let command = typed.split('|').next().unwrap_or_default().trim().to_ascii_lowercase();
    // RouterOS spells `/ip route print` and `/ip/route/print` alike.
    if command.starts_with('/') { command.replace('/', " ") } else { command }
}

/// The words of a normalised command, less wrappers and flags.
pub fn words(command: &str) -> Vec<&str> {
    let words = command.split_ascii_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let words = words.filter(|word| !word.is_empty() && !word.starts_with('-'));
    words.skip_while(|word| WRAPPERS.contains(word)).take(MAX_WORDS).collect()
}

/// How well the `typed` words fit a spec's `form`, if they do. More keywords fit better, and then
/// more of them typed in full.
pub fn fit(form: &str, typed: &[&str]) -> Option<(usize, usize)> {
    let (mut rest, mut keywords, mut in_full) = (typed, 0, 0);
    for keyword in form.as_bytes().split(|&byte| byte == b' ') {
        match keyword {
            b"..." => return Some((keywords, in_full)),
            b"*" => {
                let is_scoped = rest.len() > 2 && SCOPES.contains(&rest[0]);
                rest = rest.get(if is_scoped { 3.. } else { 1.. })?;
            }
            _ => {
                while !keyword.starts_with(rest.first()?.as_bytes()) {
                    rest = past_argument(rest)?;
                }
                keywords += 1;
                in_full += usize::from(rest[0].as_bytes() == keyword);
                rest = &rest[1..];
            }
        }
    }
    while !rest.is_empty() {
        rest = past_argument(rest)?;
    }
    Some((keywords, in_full))
}

/// What follows a leading argument: `gi0/1`, `ethernet 1/1`, `vrf blue`.
fn past_argument<'a, 'w>(words: &'a [&'w str]) -> Option<&'a [&'w str]> {
    let is_value = |word: &str| word.bytes().any(|byte| byte.is_ascii_digit() || b":./=<".contains(&byte));
    match words {
        [scope, _, rest @ ..] if SCOPES.contains(scope) => Some(rest),
        [value, rest @ ..] if is_value(value) => Some(rest),
        [_, number, rest @ ..] if number.starts_with(|c: char| c.is_ascii_digit()) => Some(rest),
        _ => None,
    }
}
