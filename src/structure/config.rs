//! Configuration, which must stay pasteable.

use bstr::ByteSlice;

use crate::document::{Document, Kind};
use crate::{detect, notation, scan};

/// How many lines are read to tell configuration from other output.
const SAMPLE_LINES: usize = 200;

/// First words that open a block or a file of configuration, in any vendor's dialect.
const OPENERS: &[&str] = &[
    "Building configuration",
    "Current configuration :",
    "Current configuration:",
    "!Command: show running-config",
    "! Command: show running-config",
    "!RANCID-CONTENT-TYPE",
    "## Last commit",
    "## Last changed",
    "banner ",
];
const KEYWORDS: &[&str] = &[
    "aaa",
    "add",
    "class-map",
    "config",
    "configure",
    "crypto",
    "hostname",
    "interface",
    "ip",
    "ipv6",
    "line",
    "logging",
    "ntp",
    "object",
    "object-group",
    "policy-map",
    "route-map",
    "route-policy",
    "router",
    "set",
    "snmp-server",
    "sysname",
    "username",
    "vlan",
    "vrf",
];

/// Whether `body` is configuration, to judge from its text alone.
pub fn looks_like(body: &[u8]) -> bool {
    let (mut statements, mut others, mut keywords) = (0, 0, 0);
    for line in body.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()) {
        if statements + others == SAMPLE_LINES {
            break;
        }
        if OPENERS.iter().any(|opener| line.starts_with_str(opener)) {
            return true;
        }
        if matches!(line[0], b'!' | b'#' | b'}' | b'/') {
            continue;
        }
        let first = line.split(|&byte| byte == b' ').next().unwrap_or(line);
        let is_free_text = matches!(first, b"description" | b"remark" | b"set" | b"add");
        if line[0].is_ascii_lowercase()
            && (is_free_text || !line.windows(2).any(|pair| matches!(pair, b": " | b"  " | b", ")))
        {
            statements += 1;
            keywords +=
                usize::from(line.ends_with(b" {") || KEYWORDS.iter().any(|keyword| keyword.as_bytes() == first));
        } else {
            others += 1;
        }
        if others > 4 + statements {
            return false;
        }
    }
    keywords > 0 && others * 4 <= statements
}

/// Where in a configuration the last window ended.
#[derive(Default)]
pub struct Config {
    /// The text that ends the open banner.
    banner_end: Option<Vec<u8>>,
}

impl Config {
    /// Keeps every statement as it is, and drops only blank lines and lone `!` outside banners.
    pub fn parse(&mut self, body: &[u8], document: &mut Document) {
        for (_, line) in scan::lines(body) {
            if let Some(end) = &self.banner_end {
                if line.contains_str(end) {
                    self.banner_end = None;
                }
                document.push_text(Kind::Exact, 0, line);
                continue;
            }
            self.banner_end = banner_end(line);
            let statement = line.trim_ascii();
            if self.banner_end.is_none() && matches!(statement, b"" | b"!") {
                continue;
            }
            // Each `set` line repeats its whole path, so these alone are worth folding.
            let is_path = line.starts_with(b"set ") && self.banner_end.is_none();
            document.push_text(
                if is_path { Kind::Text } else { Kind::Exact },
                0,
                if is_path { statement } else { line },
            );
        }
    }
}

/// The text that will end the banner or quoted string that `line` leaves open.
fn banner_end(line: &[u8]) -> Option<Vec<u8>> {
    let statement = line.trim_ascii();
    let opens_string = || {
        let is_free_text = matches!(statement.first(), Some(b'!' | b'#')) || statement.starts_with(b"description ");
        notation::ends_in_quotes(statement) && !is_free_text && statement.contains_str(" \"")
    };
    detect::banner_delimiter(statement).or_else(|| opens_string().then_some(b"\"")).map(<[u8]>::to_vec)
}
