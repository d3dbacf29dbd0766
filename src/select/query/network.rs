//! Addresses, prefixes and the names of ports, each of which has several spellings.

use std::net::{IpAddr, Ipv4Addr};

use bstr::ByteSlice;
use ipnet::{IpNet, Ipv4Net};

use crate::spec::common::fields::PORT_NAMES;
use crate::spec::common::queries::PORT_ALIASES;

/// Linux's name for the prefix that holds every address.
pub const DEFAULT: &[u8] = b"default";

/// The address or prefix that `word` is, less any codes before it and any remark after it: `*>i192.0.2.0/24`.
/// The flag tells whether it has a length.
pub fn parse(word: &[u8]) -> Option<(IpNet, bool)> {
    let word = &word[..word.find_byteset("(%[").unwrap_or(word.len())];
    let is_code = |byte: &&u8| !byte.is_ascii_hexdigit() && **byte != b':';
    let text = word[word.iter().take_while(is_code).count()..].to_str().ok()?;
    let (address, length) = text.split_once('/').map_or((text, None), |(address, length)| (address, Some(length)));
    let address: IpAddr = address.parse().ok()?;
    let Some(length) = length else { return Some((address.into(), false)) };
    let length = length.parse().ok().or_else(|| mask_length(length.as_bytes()))?;
    Some((IpNet::new(address, length).ok()?, true))
}

/// The length of a mask such as `255.255.255.0`.
pub fn mask_length(word: &[u8]) -> Option<u8> {
    ipnet::ipv4_mask_to_prefix(word.to_str().ok()?.parse().ok()?).ok()
}

/// The network that an address with no length stands for: IOS leaves out the length of a classful one.
pub fn classful(address: IpNet) -> IpNet {
    let IpAddr::V4(address4) = address.addr() else { return address };
    let length = match address4.octets()[0] {
        _ if address4 == Ipv4Addr::UNSPECIFIED => 0,
        ..128 => 8,
        128..192 => 16,
        192.. => 24,
    };
    let network = Ipv4Net::new_assert(address4, length);
    if network.network() == address4 { network.into() } else { address }
}

/// The twelve digits of a MAC address, in any vendor's spelling.
pub fn mac(word: &[u8]) -> Option<u64> {
    let groups = || word.split(|byte| b".:-".contains(byte));
    let width = groups().next()?.len();
    if !matches!((width, word.len()), (2, 17) | (4, 14) | (6, 13)) || groups().any(|group| group.len() != width) {
        return None;
    }
    groups().flatten().try_fold(0, |sum, &digit| Some(sum << 4 | u64::from(char::from(digit).to_digit(16)?)))
}

/// A port's kind and number: `Gi` and `1/0/4`.
pub fn port(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let (kind, number) = name.split_at(name.iter().position(u8::is_ascii_digit)?);
    let kind = kind.trim_ascii_end();
    let is_kind = kind.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'-');
    (is_kind && !kind.is_empty()).then_some((kind, number))
}

/// Whether two kinds of port are one, as `Gi` and `GigabitEthernet` are.
pub fn is_same_kind(a: &[u8], b: &[u8]) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_alias = |alias: &[u8]| {
        let (own_short, own_long) = alias.split_once_str("=").unwrap_or_default();
        own_short.eq_ignore_ascii_case(short) && own_long.eq_ignore_ascii_case(long)
    };
    let is_start = long[..short.len()].eq_ignore_ascii_case(short);
    is_start && (short.len() == long.len() || PORT_NAMES.opens(long)) || PORT_ALIASES.iter().any(is_alias)
}
