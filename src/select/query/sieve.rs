//! A quick look at a record's bytes that rules most records out, before their fields are read.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;

use super::network::DEFAULT;
use crate::model::Document;

/// What a record must hold for a test to pass.
pub enum Sieve {
    /// These bytes, in any letter case.
    Text(Vec<u8>),
    /// An IPv4 prefix around this address.
    PrefixOf(u32),
}

impl Sieve {
    /// For a test that a value equals `text`, unless that has other spellings, as numbers and ports do.
    pub fn for_equal(text: &[u8], network: Option<IpNet>) -> Option<Sieve> {
        match network.map(|network| network.addr()) {
            Some(IpAddr::V4(address)) => Some(Sieve::Text(address.to_string().into_bytes())),
            None if !text.is_empty() && text.iter().all(u8::is_ascii_alphabetic) => Some(Sieve::Text(text.to_vec())),
            _ => None,
        }
    }

    /// False only if the test cannot hold for the record at `at`.
    pub fn may_pass(&self, document: &Document, at: usize) -> bool {
        document.lines[at..document.end(at)].iter().any(|line| match line.has_cells() {
            true => document.cells(line).any(|cell| self.is_in(cell)),
            false => self.is_in(document.text(line)),
        })
    }

    fn is_in(&self, text: &[u8]) -> bool {
        match self {
            Sieve::Text(part) => text.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part)),
            Sieve::PrefixOf(address) => may_hold_prefix(text, *address) || text.starts_with(DEFAULT),
        }
    }
}

fn may_hold_prefix(mut text: &[u8], wanted: u32) -> bool {
    while let Some(start) = text.iter().position(u8::is_ascii_digit) {
        text = &text[start..];
        let mut octets = [0; 4];
        let mut count = 0;
        while count < octets.len() {
            (octets[count], text) = number(text);
            count += 1;
            match text {
                [b'.', rest @ ..] => text = rest,
                _ => break,
            }
        }
        if count < octets.len() {
            continue;
        }
        let found = Ipv4Addr::from(octets).to_bits();
        let host_bits = match text {
            // A mask gives its length to the address before it, which may be any host's.
            _ if octets[0] == u8::MAX => return true,
            [b'/', length @ ..] if !number(length).1.starts_with(b".") => 32u32.saturating_sub(number(length).0.into()),
            _ => found.trailing_zeros(),
        };
        if (found ^ wanted).checked_shr(host_bits).unwrap_or(0) == 0 {
            return true;
        }
    }
    false
}

/// The number that `text` opens with, and the rest.
#[inline]
fn number(mut text: &[u8]) -> (u8, &[u8]) {
    let mut number = 0u8;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (number, text) = (number.wrapping_mul(10).wrapping_add(digit - b'0'), rest);
    }
    (number, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_prefix_that_cannot_hold_the_address_is_ruled_out() {
        let wanted = Ipv4Addr::new(198, 51, 100, 70).to_bits();
        for (text, may_hold) in [
            ("B 198.51.100.64/26 [20/0] via 192.0.2.1", true),
            ("*>i198.51.100.65/26", true),
            ("S* 0.0.0.0/0", true),
            ("O 198.51.100.64 [110/2]", true),
            ("198.51.100.65 255.255.255.0", true),
            ("198.51.100.65/255.255.255.0", true),
            ("B 198.51.100.0/26 [20/0] via 198.51.100.1, 1.5s...", false),
            ("Gi0/1.100 0000.5e00.5301", false),
        ] {
            assert_eq!(may_hold_prefix(text.as_bytes(), wanted), may_hold, "{text}");
        }
    }
}
