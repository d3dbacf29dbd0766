//! The output of many devices at once, with `host: ` before each line, as pdsh and clush write it.

use bstr::ByteSlice;

/// Where hosts take turns faster than this, their lines are mixed and each stands alone.
const FEWEST_LINES_PER_RUN: usize = 3;
const MOST_HOST_BYTES: usize = 253;

/// `body` cut wherever the host changes, or whole unless every line has a host.
pub fn runs(body: &[u8]) -> Vec<&[u8]> {
    let (mut runs, mut start, mut at, mut lines) = (Vec::new(), 0, 0, 0);
    let mut open = None;
    for line in body.lines_with_terminator() {
        match host(line) {
            None if line.trim_ascii().is_empty() => {}
            None => return vec![body],
            Some(host) if open.replace(host).is_some_and(|open| open != host) => {
                runs.push(&body[start..at]);
                start = at;
            }
            Some(_) => {}
        }
        (at, lines) = (at + line.len(), lines + 1);
    }
    runs.push(&body[start..]);
    if runs.len() * FEWEST_LINES_PER_RUN <= lines { runs } else { vec![body] }
}

fn host(line: &[u8]) -> Option<&[u8]> {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.@".contains(byte);
    let (name, rest) = line.split_at(line.iter().take(MOST_HOST_BYTES).take_while(in_name).count());
    (!name.is_empty() && matches!(rest, [b':'] | [b':', b' ' | b'\n', ..])).then_some(name)
}
