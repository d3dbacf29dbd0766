//! What the words of a label say about its value. The words are in `specs/common/{volatile,order}.toml`.

use std::cell::RefCell;
use std::ops::BitOr;

use bstr::ByteSlice;
use foldhash::HashMap;

use crate::analyze::health;
use crate::spec::common::{fields, order, volatile};
use crate::spec::{Spec, Specs};
use crate::text::WordSet;

/// The most words in one phrase of the vocabulary.
const MAX_PHRASE_WORDS: usize = 3;
/// Past this many labels, the cache starts again. Only text that is not really labels gets there.
const MAX_CACHED_LABELS: usize = 1 << 16;

/// The lists that a label has a phrase from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signs(u32);

impl Signs {
    pub const CLOCK: Signs = Signs(1);
    pub const AGE: Signs = Signs(1 << 1);
    pub const CACHE_AGE: Signs = Signs(1 << 2);
    pub const COUNTDOWN: Signs = Signs(1 << 3);
    pub const REMAINDER: Signs = Signs(1 << 4);
    pub const TIMER: Signs = Signs(1 << 5);
    pub const SETTING: Signs = Signs(1 << 6);
    pub const TOTAL: Signs = Signs(1 << 7);
    pub const QUALIFIER: Signs = Signs(1 << 8);
    pub const NOT_TRAFFIC: Signs = Signs(1 << 9);
    pub const RATE: Signs = Signs(1 << 10);
    pub const LINK_LOAD: Signs = Signs(1 << 11);
    pub const PROCESSOR_LOAD: Signs = Signs(1 << 12);
    pub const READING: Signs = Signs(1 << 13);
    pub const DELAY: Signs = Signs(1 << 14);
    pub const EXPORT_MARK: Signs = Signs(1 << 15);
    pub const FRESH_CIPHER: Signs = Signs(1 << 16);
    pub const VERDICT: Signs = Signs(1 << 17);
    pub const ORDERED_LIST: Signs = Signs(1 << 18);
    /// The label's last word is one of the identifiers.
    pub const IDENTIFIER: Signs = Signs(1 << 19);
    /// Some word is neither a total's nor a qualifier, as `pause` in `pause frames`.
    pub const OTHER_WORD: Signs = Signs(1 << 20);
    /// The family's spec lists the label as volatile.
    pub const DECLARED: Signs = Signs(1 << 21);
    pub const HOLDING: Signs = Signs(1 << 22);
    pub const TIME: Signs = Signs(1 << 23);
    pub const RATE_UNIT: Signs = Signs(1 << 24);
    /// The label's last word is one of those for free text.
    pub const FREE_TEXT: Signs = Signs(1 << 25);
    pub const COUNT: Signs = Signs(1 << 26);

    pub fn has(self, any: Signs) -> bool {
        self.0 & any.0 != 0
    }

    pub fn only(self, signs: Signs) -> Signs {
        Signs(self.0 & signs.0)
    }

    fn without(self, signs: Signs) -> Signs {
        Signs(self.0 & !signs.0)
    }
}

impl BitOr for Signs {
    type Output = Signs;

    fn bitor(self, other: Signs) -> Signs {
        Signs(self.0 | other.0)
    }
}

/// Each list, with its key in a user's `common/volatile*.toml`.
const LISTS: [(&str, &WordSet, Signs); 26] = [
    ("clocks", volatile::CLOCKS, Signs::CLOCK),
    ("ages", volatile::AGES, Signs::AGE),
    ("cache_ages", volatile::CACHE_AGES, Signs::CACHE_AGE),
    ("countdowns", volatile::COUNTDOWNS, Signs::COUNTDOWN),
    ("remainders", volatile::REMAINDERS, Signs::REMAINDER),
    ("times", volatile::TIMES, Signs::TIME),
    ("counts", volatile::COUNTS, Signs::COUNT),
    ("timers", volatile::TIMERS, Signs::TIMER),
    ("settings", volatile::SETTINGS, Signs::SETTING),
    ("totals", volatile::TOTALS, Signs::TOTAL),
    ("qualifiers", volatile::QUALIFIERS, Signs::QUALIFIER),
    ("not_traffic", volatile::NOT_TRAFFIC, Signs::NOT_TRAFFIC),
    ("holdings", volatile::HOLDINGS, Signs::HOLDING),
    ("rates", volatile::RATES, Signs::RATE),
    ("rate_units", volatile::RATE_UNITS, Signs::RATE_UNIT),
    ("free_text", volatile::FREE_TEXT, Signs::FREE_TEXT),
    ("free_text", fields::FREE_TEXT, Signs::FREE_TEXT),
    ("link_loads", volatile::LINK_LOADS, Signs::LINK_LOAD),
    ("processor_loads", volatile::PROCESSOR_LOADS, Signs::PROCESSOR_LOAD),
    ("readings", volatile::READINGS, Signs::READING),
    ("delays", volatile::DELAYS, Signs::DELAY),
    ("export_marks", volatile::EXPORT_MARKS, Signs::EXPORT_MARK),
    ("fresh_ciphers", volatile::FRESH_CIPHERS, Signs::FRESH_CIPHER),
    ("verdicts", order::VERDICTS, Signs::VERDICT),
    ("ordered_lists", order::ORDERED_LISTS, Signs::ORDERED_LIST),
    ("identifiers", order::IDENTIFIERS, Signs::IDENTIFIER),
];

pub struct Vocabulary {
    phrases: HashMap<Vec<u8>, Signs>,
    /// The signs of each label seen so far, for each spec by its address.
    seen: RefCell<HashMap<usize, HashMap<Vec<u8>, Signs>>>,
}

impl Vocabulary {
    pub fn new(specs: &Specs) -> Vocabulary {
        let mut phrases: HashMap<Vec<u8>, Signs> = HashMap::default();
        for (key, built_in, sign) in LISTS {
            let own = specs.additions("volatile").flat_map(|addition| addition.words(key)).map(str::as_bytes);
            for text in built_in.iter().map(phrase).chain(own.map(phrase)) {
                let signs = phrases.entry(text).or_default();
                *signs = *signs | sign;
            }
        }
        Vocabulary { phrases, seen: RefCell::default() }
    }

    pub fn signs(&self, label: &[u8], spec: Option<&Spec>) -> Signs {
        if label.is_empty() {
            return Signs::default();
        }
        let mut by_spec = self.seen.borrow_mut();
        let seen = by_spec.entry(spec.map_or(0, |spec| std::ptr::from_ref(spec).addr())).or_default();
        if let Some(&signs) = seen.get(label) {
            return signs;
        }
        let words = phrase(label);
        let unit = label.rsplit_once_str("(").map_or(Signs::default(), |(_, unit)| self.signs_in(unit));
        let mut signs = self.of_phrase(&words) | unit.only(Signs::READING | Signs::RATE_UNIT);
        if health::is_error_count(label, b"1") {
            signs = signs | Signs::NOT_TRAFFIC;
        }
        for name in spec.iter().flat_map(|spec| &spec.volatile).map(|name| phrase(name.as_bytes())) {
            if words == name {
                signs = signs.without(Signs::SETTING) | Signs::DECLARED;
            } else if words.ends_with(&[b" ", &name[..]].concat()) {
                signs = signs | Signs::DECLARED;
            }
        }
        if seen.len() == MAX_CACHED_LABELS {
            seen.clear();
        }
        seen.insert(label.to_vec(), signs);
        signs
    }

    /// The signs among the words of a whole line, which is too rare to cache.
    pub fn signs_in(&self, text: &[u8]) -> Signs {
        self.of_phrase(&phrase(text))
    }

    fn of_phrase(&self, phrase: &[u8]) -> Signs {
        let ends: Vec<usize> = phrase.find_iter(" ").chain([phrase.len()]).collect();
        // Words before `known_words` are part of a total's label.
        let (mut all, mut start, mut known_words) = (Signs::default(), 0, 0);
        for first in 0..ends.len() {
            for (last, &end) in ends.iter().enumerate().skip(first).take(MAX_PHRASE_WORDS) {
                let signs = self.phrases.get(&phrase[start..end]).copied().unwrap_or_default();
                let signs = if end - start == phrase.len() { signs } else { signs.without(Signs::CLOCK) };
                all =
                    all | if end == phrase.len() { signs } else { signs.without(Signs::IDENTIFIER | Signs::FREE_TEXT) };
                if signs.has(Signs::TOTAL | Signs::QUALIFIER | Signs::RATE_UNIT) {
                    known_words = known_words.max(last + 1);
                }
            }
            if known_words <= first && !phrase[start..ends[first]].iter().all(u8::is_ascii_digit) {
                all = all | Signs::OTHER_WORD;
            }
            start = ends[first] + 1;
        }
        all
    }
}

/// A label as lower-case words, however it was spelt: `Up/Down`, `up_down` or `upDown`. A unit in brackets, as in
/// `Age (min)`, is left out.
pub fn phrase(label: &[u8]) -> Vec<u8> {
    let unit = label.ends_with(b")").then(|| label.rfind_byte(b'(')).flatten();
    let is_short = |&bracket: &usize| bracket > 0 && !label[bracket..].contains(&b' ');
    let label = &label[..unit.filter(is_short).unwrap_or(label.len())];
    let (mut words, mut last) = (Vec::with_capacity(label.len()), b' ');
    for (at, &byte) in label.iter().enumerate() {
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        // The `I` of `ifHCInOctets` starts a word, and the `U` of `BPDUs` does not.
        let leads_lower = || matches!(label[at + 1..], [b'a'..=b'z', b'a'..=b'z', ..] | [b'a'..=b'r', ..]);
        let is_hump = byte.is_ascii_uppercase() && (last.is_ascii_lowercase() || leads_lower());
        if is_in_word(byte) {
            if !words.is_empty() && (!is_in_word(last) || is_hump || last.is_ascii_digit() != byte.is_ascii_digit()) {
                words.push(b' ');
            }
            words.push(byte.to_ascii_lowercase());
        }
        last = byte;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_match_however_they_are_spelt() {
        let vocabulary = Vocabulary::new(&Specs::default());
        let signs = |label: &str| vocabulary.signs(label.as_bytes(), None);
        for label in ["Up/Down", "up_time", "peerUpTime", "Age (min)"] {
            assert!(signs(label).has(Signs::AGE) && !signs(label).has(Signs::SETTING), "{label}");
        }
        for label in ["ifHCInOctets", "packets input", "BPDUs sent", "TblVer", "rx_64_bytes"] {
            assert!(signs(label).has(Signs::TOTAL) && !signs(label).has(Signs::OTHER_WORD), "{label}");
        }
        for label in ["pause frames", "prefixes received", "Message"] {
            assert!(!signs(label).has(Signs::AGE), "{label}");
            assert_eq!(signs(label).has(Signs::OTHER_WORD), label != "Message");
        }
    }
}
