//! The rules in `specs/common/secrets*.toml` and in users' files, arranged for searching.

use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use foldhash::HashSet;

use crate::spec::Specs;
use crate::spec::common::{secrets, secrets_words};
use crate::spec::secrets::{Glob, Part, SecretRules, Slot, Statement, Step};
use crate::text::WordSet;

/// No word in a list is longer.
const MAX_WORD_BYTES: usize = 48;

static BUILT_IN: LazyLock<Arc<Rules>> = LazyLock::new(|| Arc::new(Rules::new(Vec::new())));

pub struct Rules {
    /// Finds, in [`fold`]ed text, every line that a rule could start to match.
    pub clues: AhoCorasick,
    /// The longest first, so that `auth-key` is found before `key`.
    labels: ByLetter<(Glob, Label)>,
    pub statements: Vec<Statement>,
    /// Indexes of `statements`, by the first letter of their first word or, for `*word`, by its last.
    by_first: ByLetter<usize>,
    by_last: ByLetter<usize>,
    pub openings: ByLetter<String>,
    pub types: Words,
    pub harmless: Words,
    /// They include the harmless words.
    pub keywords: Words,
}

/// What a label says of the value after it.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Of(Slot),
    /// It names secrets only as a table's header.
    Column,
    Exception,
}

impl Rules {
    pub fn of(specs: &Specs) -> Arc<Rules> {
        // Each file was checked when it was loaded.
        let own: Vec<SecretRules> = specs.additions("secrets").filter_map(|file| file.parse().ok()).collect();
        if own.is_empty() { Arc::clone(&BUILT_IN) } else { Arc::new(Rules::new(own)) }
    }

    fn new(mut files: Vec<SecretRules>) -> Rules {
        files.push(built_in());
        let mut clues: Vec<Vec<u8>> = secrets::CLUES.iter().chain(secrets::FENCES.iter()).map(folded).collect();
        let (mut labels, mut statements, mut openings) = (Vec::new(), Vec::new(), ByLetter::default());
        let (mut types, mut harmless, mut keywords) = (Words::default(), Words::default(), Words::default());
        keywords.extend(list(secrets_words::KEYWORDS));
        for file in files {
            for (words, label) in [
                (file.exceptions, Label::Exception),
                (file.labels, Label::Of(Slot::Secret)),
                (file.weak_labels, Label::Of(Slot::Maybe)),
                (file.columns, Label::Column),
            ] {
                labels.extend(words.iter().map(|word| (Glob::new(word), label)));
            }
            statements.extend(file.statements);
            for opening in file.openings.into_iter().filter(|opening| !opening.is_empty()) {
                clues.push(folded(opening.as_bytes()));
                openings.add(opening.as_bytes()[0], opening);
            }
            types.extend(file.types);
            keywords.extend(file.harmless.clone());
            harmless.extend(file.harmless);
        }

        labels.sort_by_key(|(glob, _)| std::cmp::Reverse(glob.letters.len()));
        let mut by_ending = ByLetter::default();
        for (glob, label) in labels {
            let Some(&last) = glob.letters.last() else { continue };
            if label != Label::Exception && !has_clue(&glob, &clues) {
                clues.push(folded(&glob.clue));
            }
            by_ending.add(last, (glob, label));
        }
        let (mut by_first, mut by_last) = (ByLetter::default(), ByLetter::default());
        for (index, statement) in statements.iter().enumerate() {
            add_clues(&statement.parts[0], &mut clues);
            for glob in words_of(&statement.parts[0]).next().into_iter().flatten() {
                match (glob.is_open_before, glob.is_open_after) {
                    (false, _) => by_first.add_once(glob.letters[0], index),
                    (true, false) => by_last.add_once(glob.letters[glob.letters.len() - 1], index),
                    (true, true) => (0..32).for_each(|letter| by_first.add_once(letter, index)),
                }
            }
        }
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        let clues = builder.build(&clues).expect("the files that hold the rules are small");
        Rules { clues, labels: by_ending, statements, by_first, by_last, openings, types, harmless, keywords }
    }

    /// The longest label that `letters` end with. In them, each part of a word starts with a capital.
    pub fn label(&self, letters: &[u8]) -> Option<Label> {
        let ends = |glob: &Glob| match letters.len().checked_sub(glob.letters.len()) {
            Some(start) => {
                (glob.is_open_before || !letters[start].is_ascii_lowercase())
                    && letters[start..].eq_ignore_ascii_case(&glob.letters)
            }
            None => false,
        };
        self.labels.get(*letters.last()?).iter().find(|(glob, _)| ends(glob)).map(|&(_, label)| label)
    }

    /// Whether all of `word` is a label.
    pub fn is_label(&self, word: &[u8]) -> bool {
        let letters = || word.iter().filter(|byte| !b"-_".contains(byte)).map(u8::to_ascii_lowercase);
        let labels = word.last().map_or(&[][..], |&last| self.labels.get(last));
        labels.iter().any(|(glob, label)| matches!(label, Label::Of(_)) && letters().eq(glob.letters.iter().copied()))
    }

    /// The statements that might start with the word that has these `letters`.
    pub fn statements_at(&self, letters: &[u8]) -> impl Iterator<Item = usize> {
        let firsts = letters.first().map_or(&[][..], |&first| self.by_first.get(first));
        let lasts = letters.last().map_or(&[][..], |&last| self.by_last.get(last));
        firsts.iter().chain(lasts).copied()
    }
}

fn list(words: &WordSet) -> Vec<String> {
    words.iter().map(|word| String::from_utf8_lossy(word).into_owned()).collect()
}

fn built_in() -> SecretRules {
    let statements = list(secrets::STATEMENTS);
    SecretRules {
        labels: list(secrets::LABELS),
        weak_labels: list(secrets::WEAK_LABELS),
        columns: list(secrets::COLUMNS),
        exceptions: list(secrets::EXCEPTIONS),
        statements: statements.iter().map(|text| Statement::parse(text).expect("a test reads them all")).collect(),
        openings: list(secrets::OPENINGS),
        types: list(secrets_words::TYPES),
        harmless: list(secrets_words::HARMLESS),
    }
}

fn words_of(part: &Part) -> impl Iterator<Item = &[Glob]> {
    part.steps.iter().filter_map(|step| if let Step::Word(globs) = step { Some(&globs[..]) } else { None })
}

/// Makes sure that every line which `part` matches has a clue, by adding the fewest and longest.
fn add_clues(part: &Part, clues: &mut Vec<Vec<u8>>) {
    let lacking = |globs: &[Glob]| -> Vec<Vec<u8>> {
        globs.iter().filter(|glob| !has_clue(glob, clues)).map(|glob| folded(&glob.clue)).collect()
    };
    let shortest = |added: &Vec<Vec<u8>>| added.iter().map(Vec::len).min().unwrap_or(usize::MAX);
    let best = words_of(part).map(lacking).max_by_key(shortest);
    clues.extend(best.into_iter().flatten());
}

fn has_clue(glob: &Glob, clues: &[Vec<u8>]) -> bool {
    clues.iter().any(|clue| glob.letters.windows(clue.len()).any(|run| run == clue))
}

/// Makes letter case not matter. It also makes some marks alike, which costs only a needless look at a line.
#[inline]
pub fn fold(byte: u8) -> u8 {
    byte | 0x20
}

fn folded(text: &[u8]) -> Vec<u8> {
    text.iter().copied().map(fold).collect()
}

/// Lists that are found by one letter, in either case.
pub struct ByLetter<T>([Vec<T>; 32]);

impl<T> Default for ByLetter<T> {
    fn default() -> Self {
        ByLetter(std::array::from_fn(|_| Vec::new()))
    }
}

impl<T> ByLetter<T> {
    pub fn get(&self, letter: u8) -> &[T] {
        &self.0[usize::from(letter) % 32]
    }

    fn add(&mut self, letter: u8, item: T) {
        self.0[usize::from(letter) % 32].push(item);
    }
}

impl ByLetter<usize> {
    fn add_once(&mut self, letter: u8, item: usize) {
        if !self.get(letter).contains(&item) {
            self.add(letter, item);
        }
    }
}

/// A long list of words, searched in any letter case and with `_` for `-`.
#[derive(Default)]
pub struct Words(HashSet<Vec<u8>>);

impl Words {
    fn extend(&mut self, words: Vec<String>) {
        self.0.extend(words.into_iter().map(|word| word.bytes().map(plain).collect::<Vec<u8>>()));
    }

    pub fn contains(&self, word: &[u8]) -> bool {
        let mut buffer = [0; MAX_WORD_BYTES];
        let Some(buffer) = buffer.get_mut(..word.len()) else { return false };
        for (to, &from) in buffer.iter_mut().zip(word) {
            *to = plain(from);
        }
        self.0.contains(&*buffer)
    }
}

fn plain(byte: u8) -> u8 {
    if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With more clues, or shorter ones, aho-corasick stops searching with SIMD.
    #[test]
    fn the_built_in_clues_are_few_and_long_enough_for_the_quick_search() {
        assert!(BUILT_IN.clues.patterns_len() <= 64, "{}", BUILT_IN.clues.patterns_len());
        assert!(BUILT_IN.clues.min_pattern_len() >= 3);
    }
}
