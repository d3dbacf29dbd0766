//! Finds a spec's source among many without parsing any.
//!
//! An index is one text and sorted tables of offsets into it. The built-in one is written out by
//! `build.rs`; it holds no pointers, so the loader has nothing to relocate however large it grows.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::schema::{ANCHOR_WORDS, Spec, anchor};
use super::{command, pattern};

/// Signatures are sought in this many lines that are not blank...
const SIGNATURE_LINES: usize = 32;
/// ...within this many bytes.
const SIGNATURE_BYTES: usize = 4096;

/// A range of [`Index::text`].
type Slice = [u32; 2];

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Slice,
    /// Separated by spaces.
    pub platforms: Slice,
    pub source: Slice,
}

/// One command or signature.
#[derive(Clone, Debug)]
pub struct Rule {
    pub key: u32,
    pub form: Slice,
    pub entry: u32,
}

#[derive(Debug, Default)]
pub struct Index {
    pub text: Cow<'static, str>,
    pub entries: Cow<'static, [Entry]>,
    pub commands: Cow<'static, [Rule]>,
    pub signatures: Cow<'static, [Rule]>,
}

/// How well a spec fits. The fields are in order of weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// How many of a command's keywords were typed, and then whether the platform agrees.
    pub hints: (usize, bool),
    /// How many of its signatures are there; then the earliest line, then the longest signature.
    signature: Option<(usize, Reverse<usize>, usize)>,
    typed_in_full: usize,
    entry: Reverse<u32>,
}

impl Fit {
    pub fn entry(self) -> usize {
        self.entry.0 as usize
    }
}

impl Index {
    /// Indexes specs, each with its source. Among equal fits, the first wins.
    pub fn new<'a>(specs: impl IntoIterator<Item = &'a (Spec, String)>) -> Index {
        let (mut text, mut entries, mut commands, mut signatures) = (String::new(), vec![], vec![], vec![]);
        let mut store = |part: &str| {
            text.push_str(part);
            [(text.len() - part.len()) as u32, text.len() as u32]
        };
        for (entry, (spec, source)) in (0..).zip(specs) {
            let platforms = store(&spec.platforms().collect::<Vec<_>>().join(" "));
            entries.push(Entry { name: store(&spec.name), platforms, source: store(source) });
            for form in spec.commands.forms() {
                commands.push(Rule { key: initials(form.split(' ')), form: store(form), entry });
            }
            for form in spec.signatures.forms() {
                let key = word_key(anchor(form).unwrap_or_default().as_bytes());
                signatures.push(Rule { key, form: store(form), entry });
            }
        }
        commands.sort_by_key(|rule| rule.key);
        signatures.sort_by_key(|rule| rule.key);
        Index { text: text.into(), entries: entries.into(), commands: commands.into(), signatures: signatures.into() }
    }

    pub fn get(&self, [start, end]: Slice) -> &str {
        &self.text[start as usize..end as usize]
    }

    /// The entry that fits best. The command decides; the platform and then the text break a tie,
    /// and decide alone if no spec has the command.
    pub fn best(&self, typed: &[&str], platform: Option<&str>, body: &[u8]) -> Option<Fit> {
        let on_platform = |rule: &Rule| {
            let mut platforms = self.get(self.entries[rule.entry as usize].platforms).split(' ');
            platform.is_some_and(|wanted| platforms.any(|known| known == wanted))
        };
        let fit = |rule: &Rule, (keywords, typed_in_full)| Fit {
            hints: (keywords, on_platform(rule)),
            signature: None,
            typed_in_full,
            entry: Reverse(rule.entry),
        };
        let rules = (1..=typed.len().min(2))
            .flat_map(|words| with_key(&self.commands, initials(typed[..words].iter().copied())));
        let mut fits: Vec<Fit> =
            rules.filter_map(|rule| Some(fit(rule, command::fit(self.get(rule.form), typed)?))).collect();
        let leader = fits.iter().max().copied();
        fits.retain(|fit| leader.is_some_and(|leader| fit.hints == leader.hints));
        if leader.is_some_and(|leader| fits.iter().all(|fit| fit.entry == leader.entry)) {
            return leader;
        }
        let mut seen: Vec<(usize, &Rule)> = Vec::new();
        for (line, rule) in self.signatures_in(body) {
            if seen.iter().all(|(_, earlier)| earlier.form != rule.form) {
                seen.push((line, rule));
            }
        }
        let signed = seen.iter().filter_map(|&(line, rule)| {
            let count = seen.iter().filter(|(_, other)| other.entry == rule.entry).count();
            let by_command = fits.iter().find(|fit| fit.entry.0 == rule.entry).copied();
            let unsigned = if fits.is_empty() { fit(rule, (0, 0)) } else { by_command? };
            Some(Fit { signature: Some((count, Reverse(line), self.get(rule.form).len())), ..unsigned })
        });
        signed.chain(leader).max()
    }

    fn signatures_in<'a>(&'a self, body: &'a [u8]) -> impl Iterator<Item = (usize, &'a Rule)> {
        let lines = body[..body.len().min(SIGNATURE_BYTES)].split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        lines.filter(|line| !line.is_empty()).take(SIGNATURE_LINES).enumerate().flat_map(move |(number, line)| {
            let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(ANCHOR_WORDS);
            let rules = words.flat_map(|word| with_key(&self.signatures, word_key(word)));
            rules.filter(move |rule| pattern::opens(self.get(rule.form), line)).map(move |rule| (number, rule))
        })
    }
}

fn with_key(rules: &[Rule], key: u32) -> impl Iterator<Item = &Rule> {
    rules[rules.partition_point(|rule| rule.key < key)..].iter().take_while(move |rule| rule.key == key)
}

/// The first letters of the first two words, which no abbreviation changes.
fn initials<'a>(words: impl Iterator<Item = &'a str>) -> u32 {
    words.take(2).flat_map(|word| word.bytes().next()).fold(0, |key, byte| key << 8 | u32::from(byte))
}

/// A word's first four letters and digits. `Codes` and `codes:` have the same key.
fn word_key(word: &[u8]) -> u32 {
    let start = word.iter().take(4).take_while(|byte| byte.is_ascii_alphanumeric());
    start.fold(0, |key, byte| key << 8 | u32::from(byte.to_ascii_lowercase()))
}
