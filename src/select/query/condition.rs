//! `--where`: one test, and whether a value passes it.

use std::cmp::Ordering;

use bstr::ByteSlice;
use ipnet::IpNet;
use regex_automata::meta::Regex;

use super::amount::Amount;
use super::sieve::Sieve;
use super::{network, pattern};
use crate::spec::common::fields::PORT_NAMES;

const CONTAINS: &str = " contains ";
/// Each comes before those that it starts with.
const OPERATORS: [(&str, Operator); 10] = [
    ("!=", Operator::Equals),
    ("!~", Operator::Matches),
    ("<=", Operator::Orders(Ordering::is_le)),
    (">=", Operator::Orders(Ordering::is_ge)),
    ("==", Operator::Equals),
    ("=~", Operator::Matches),
    ("=", Operator::Equals),
    ("~", Operator::Matches),
    ("<", Operator::Orders(Ordering::is_lt)),
    (">", Operator::Orders(Ordering::is_gt)),
];

#[derive(Clone, Copy)]
enum Operator {
    Equals,
    Matches,
    Orders(fn(Ordering) -> bool),
    Contains,
}

pub struct Condition {
    pub field: String,
    /// It holds if no value passes: `!=` and `!~`.
    pub is_negated: bool,
    operator: Operator,
    /// What it compares with, in each way that it can be read.
    text: Vec<u8>,
    amount: Option<Amount>,
    network: Option<(IpNet, bool)>,
    mac: Option<u64>,
    regex: Option<Regex>,
}

impl Condition {
    pub fn parse(test: &str) -> Result<Condition, String> {
        let word = test.to_ascii_lowercase().find(CONTAINS).map(|at| (at, CONTAINS, Operator::Contains));
        let signs = OPERATORS.iter().filter_map(|&(sign, operator)| Some((test.find(sign)?, sign, operator)));
        let first = signs.chain(word).min_by_key(|&(at, ..)| at).filter(|&(at, ..)| !test[..at].trim().is_empty());
        let Some((at, sign, operator)) = first else {
            return Err("a test is a field, one of = != < <= > >= ~ !~ contains, and a value, as in 'CRC>0'".into());
        };
        let text = unquoted(&test[at + sign.len()..]);
        let amount = Amount::parse(text.as_bytes());
        let is_address = text.bytes().all(|byte| byte.is_ascii_hexdigit() || b".:/".contains(&byte));
        match operator {
            Operator::Orders(_) if amount.is_none() || text.contains(['<', '>', '=', '~']) => {
                return Err(format!("{sign} needs one number or duration, such as 1500, 10G or 2h"));
            }
            Operator::Contains if text.is_empty() => return Err("contains needs a value".into()),
            _ => {}
        }
        Ok(Condition {
            field: unquoted(&test[..at]).to_owned(),
            is_negated: sign.starts_with('!'),
            operator,
            text: text.into(),
            amount,
            network: network::parse(text.as_bytes()).filter(|_| is_address),
            mac: network::mac(text.as_bytes()),
            regex: matches!(operator, Operator::Matches).then(|| pattern::compile(text, true)).transpose()?,
        })
    }

    /// What a record must hold for the test to pass, where that is quick to see.
    pub fn sieve(&self) -> Option<Sieve> {
        let network = self.network.map(|(network, _)| network);
        match (self.operator, network) {
            (Operator::Equals, _) if !self.is_negated => Sieve::for_equal(&self.text, network),
            (Operator::Contains, Some(IpNet::V4(network))) => Some(Sieve::PrefixOf(network.addr().to_bits())),
            _ => None,
        }
    }

    /// Whether the value of the field `label` passes, before any negation. `None` if it has no place in the order.
    pub fn passes(&self, label: &[u8], value: &[u8]) -> Option<bool> {
        Some(match self.operator {
            Operator::Equals => self.equals(label, value) || self.equals(label, without_marks(without_remark(value))),
            Operator::Matches => self.regex.as_ref()?.is_match(value),
            Operator::Orders(_) if !value.iter().any(u8::is_ascii_alphanumeric) => false,
            Operator::Orders(accepts) => accepts(Amount::parse(without_marks(value))?.compare(label, self.amount?)?),
            Operator::Contains => self.is_in(value),
        })
    }

    fn equals(&self, label: &[u8], value: &[u8]) -> bool {
        if value.eq_ignore_ascii_case(&self.text) {
            true
        } else if let Some((wanted, has_length)) = self.network {
            // `192.0.2.1` is the address of `192.0.2.1/24`.
            let found = value.rsplit_str(" ").next().and_then(network::parse);
            found.is_some_and(|(found, _)| if has_length { found == wanted } else { found.addr() == wanted.addr() })
        } else if self.mac.is_some() {
            network::mac(value) == self.mac
        } else if let Some(wanted) = self.amount.filter(|wanted| wanted.is_exact) {
            let amount = Amount::parse(value).filter(|amount| !amount.is_word);
            amount.and_then(|amount| amount.compare(label, wanted)) == Some(Ordering::Equal)
        } else {
            let ports = network::port(value).zip(network::port(&self.text));
            ports.is_some_and(|(own, wanted)| own.1 == wanted.1 && network::is_same_kind(own.0, wanted.0))
        }
    }

    fn is_in(&self, list: &[u8]) -> bool {
        let mut items = list.split(|byte| b" ,;".contains(byte)).filter(|item| !item.is_empty()).peekable();
        if let Some((wanted, _)) = self.network {
            while let Some(item) = items.next() {
                let Some((found, has_length)) = network::parse(item) else { continue };
                let mask = items.next_if(|next| !has_length && network::mask_length(next).is_some());
                let found = match mask.and_then(network::mask_length) {
                    Some(length) => IpNet::new(found.addr(), length).unwrap_or(found),
                    None if has_length => found,
                    None => network::classful(found),
                };
                if found.contains(&wanted) {
                    return true;
                }
            }
            return list == network::DEFAULT;
        }
        if let Some(wanted) = range(&self.text) {
            let covers = |(first, last): (u64, u64)| first <= wanted.0 && wanted.1 <= last;
            return list.eq_ignore_ascii_case(b"all") || items.filter_map(|item| range(unbracketed(item))).any(covers);
        }
        match network::port(&self.text).filter(|(kind, _)| PORT_NAMES.opens(kind)) {
            Some(port) if self.equals(b"", list) || items.any(|item| has_port(without_remark(item), port)) => true,
            Some((_, number)) if number.contains(&b'/') => false,
            _ => self.mac.is_some() && items.any(|item| network::mac(item) == self.mac) || has_text(list, &self.text),
        }
    }
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

/// `down` of `down (Link not connected)`, and `Po1` of `Po1(SU)`.
fn without_remark(value: &[u8]) -> &[u8] {
    match value.find_byte(b'(') {
        Some(start @ 1..) if value.ends_with(b")") => value[..start].trim_ascii_end(),
        _ => value,
    }
}

/// `10` of `* 10`, and `ge-0/0/1.0` of `ge-0/0/1.0*`.
fn without_marks(value: &[u8]) -> &[u8] {
    Some(value.trim_with(|mark| "*> ".contains(mark))).filter(|rest| !rest.is_empty()).unwrap_or(value)
}

fn unbracketed(item: &[u8]) -> &[u8] {
    without_remark(item).trim_with(|mark| "()[]{}\"".contains(mark))
}

/// The ends of `7`, `10-20` or `10..20`.
fn range(item: &[u8]) -> Option<(u64, u64)> {
    let text = item.to_str().ok()?;
    let (first, last) = text.split_once('-').or_else(|| text.split_once("..")).unwrap_or((text, text));
    first.parse().ok().zip(last.parse().ok())
}

/// Whether `item` is the port, or a range of ports such as `Gi1/0/1-4` that holds it.
fn has_port(item: &[u8], (kind, number): (&[u8], &[u8])) -> bool {
    let Some((own_kind, own_number)) = network::port(without_marks(item)) else { return false };
    let slots = |number: &[u8]| number.rfind_byte(b'/').map_or(0, |slash| slash + 1);
    let (own, wanted) = (own_number.split_at(slots(own_number)), number.split_at(slots(number)));
    let is_in_range = range(own.1).zip(range(wanted.1)).is_some_and(|(own, at)| own.0 <= at.0 && at.1 <= own.1);
    own.0 == wanted.0 && (own.1 == wanted.1 || is_in_range) && network::is_same_kind(own_kind, kind)
}

/// Whether `text` holds `part`, and not as a piece of a longer number: `sw1` is not in `sw10`.
fn has_text(text: &[u8], part: &[u8]) -> bool {
    let (text, part) = (text.to_lowercase(), part.to_lowercase());
    let joins = |a: Option<&u8>, b: Option<&u8>| a.is_some_and(u8::is_ascii_digit) && b.is_some_and(u8::is_ascii_digit);
    let stands_apart =
        |at: usize| !joins(text[..at].last(), part.first()) && !joins(part.last(), text.get(at + part.len()));
    text.find_iter(&part).any(stands_apart)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(value: &str, test: &str) -> bool {
        let condition = Condition::parse(&format!("field {test}")).expect(test);
        (condition.passes(b"field", value.as_bytes()) == Some(true)) != condition.is_negated
    }

    #[test]
    fn values_pass_in_any_spelling() {
        for (value, test) in [
            ("Connected", "= connected"),
            ("down (Link not connected)", "=down"),
            ("notconnect", "!= connected"),
            ("1500 bytes", "== 1,500"),
            ("GigabitEthernet1/0/4", "= Gi1/0/4"),
            ("Gig 1/0/4", "= gigabitethernet1/0/4"),
            ("* 10", "= 10"),
            ("a-1000", "= 1000"),
            ("00:05:00", "= 5m"),
            ("BE7", "= Bundle-Ether7"),
            ("2001:DB8:0::1", "= 2001:db8::1"),
            ("00:00:5e:00:53:01", "= 0000.5E00.5301"),
            ("a=b > c", "= 'a=b > c'"),
            ("", "="),
            ("FULL/DR", "~ ^full|2way"),
            ("*> 198.51.100.0/26", "contains 198.51.100.7"),
            ("198.51.100.0 255.255.255.128", "CONTAINS 198.51.100.64/26"),
            ("198.51.100.0", "contains 198.51.100.7"),
            ("default", "contains 198.51.100.7"),
            ("2001:db8::/32", "contains 2001:db8::7"),
            ("1,10-20, 30", "contains 15"),
            ("ALL", "contains 15"),
            ("Gi1/0/1-4, Po1", "contains GigabitEthernet1/0/3"),
            ("Eth1/1(P) Eth1/2(D)", "contains Ethernet1/2"),
            ("Uplink to sw1", "contains uplink"),
        ] {
            assert!(holds(value, test), "{value} {test}");
        }
    }

    #[test]
    fn near_misses_do_not_pass() {
        for (value, test) in [
            ("notconnect", "= connect"),
            ("Gi1/0/40", "= Gi1/0/4"),
            ("Te1/0/4", "= Gi1/0/4"),
            ("1 VRF red", "= 1 VRF blue"),
            ("65002 i", "= 65002 e"),
            ("5a", "= 5"),
            ("switch1", "= sw1"),
            ("192.0.2.0/25", "= 192.0.2.0/24"),
            ("never", "> 0"),
            ("", "< 1"),
            ("198.51.100.0/26", "contains 198.51.100.70"),
            ("198.51.100.1", "contains 198.51.100.7"),
            ("0.0.0.0/0", "contains 2001:db8::7"),
            ("1,100-200", "contains 10"),
            ("Gi1/0/10, Gi1/0/1.5", "contains Gi1/0/1"),
            ("to sw10", "contains sw1"),
        ] {
            assert!(!holds(value, test), "{value} {test}");
        }
    }

    #[test]
    fn a_broken_test_is_refused() {
        for test in ["CRC", ">0", "CRC>many", "CRC>0 and MTU>1500", "name~(", "vlans contains "] {
            assert!(Condition::parse(test).is_err(), "{test}");
        }
    }
}
