//! Configuration, which must stay pasteable.

use bstr::ByteSlice;

use crate::input::banner;
use crate::model::{Document, Kind};
use crate::spec::common::configuration::{FREE_TEXT, KEYWORDS, OPENERS, PATH_VERBS};
use crate::text::class::is_address;
use crate::text::{ends_in_quotes, scan};

/// How many lines are read to tell configuration from other output.
const SAMPLE_LINES: usize = 200;

/// Whether `body` is configuration, to judge from its text alone.
pub fn looks_like(body: &[u8]) -> bool {
    let (mut statements, mut others, mut keywords) = (0, 0, 0);
    for line in body.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()) {
        if statements + others == SAMPLE_LINES {
            break;
        }
        if OPENERS.iter().any(|opener| line.starts_with(opener)) {
            return true;
        }
        // `-A INPUT` is a rule of iptables, and `network.lan.proto='static'` a setting of OpenWrt.
        let is_command = line[0] == b'/' && PATH_VERBS.iter().any(|verb| line.contains_str(verb))
            || line.starts_with(b"-A ")
            || line.ends_with(b"'") && line.split_once_str("='").is_some_and(|(key, _)| !key.contains(&b' '));
        if is_command {
            (statements, keywords) = (statements + 1, keywords + 1);
            continue;
        }
        // A list within a block, such as a set of prefixes, is neither a statement nor a report.
        let is_item =
            keywords > 0 && line.split(|&byte| byte == b' ').next().is_some_and(is_address) && !scan::has_gap(line);
        if is_item || matches!(line[0], b'!' | b'#' | b'}' | b'/') {
            continue;
        }
        let first = line.split(|&byte| byte == b' ').next().unwrap_or(line);
        let is_free_text = FREE_TEXT.contains(first) || line.contains_str(" { ");
        if line[0].is_ascii_lowercase()
            && (is_free_text || !line.windows(2).any(|pair| matches!(pair, b": " | b"  " | b", ")))
        {
            statements += 1;
            keywords += usize::from(line.ends_with(b" {") || KEYWORDS.contains(first));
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
        let mut after_gap = false;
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
            let is_gap = self.banner_end.is_none() && matches!(statement, b"" | b"!");
            if !is_gap {
                document.push_text(Kind::Exact, 0, line).after_gap = after_gap;
            }
            after_gap = is_gap;
        }
    }
}

/// The text that will end the banner or quoted string that `line` leaves open.
fn banner_end(line: &[u8]) -> Option<Vec<u8>> {
    let statement = line.trim_ascii();
    let opens_string = || {
        let is_free_text = matches!(statement.first(), Some(b'!' | b'#')) || statement.starts_with(b"description ");
        ends_in_quotes(statement) && !is_free_text && statement.contains_str(" \"")
    };
    banner::delimiter(statement).or_else(|| opens_string().then_some(b"\"")).map(<[u8]>::to_vec)
}
