//! The rules in `specs/common/secrets*.toml` and in users' files, arranged for searching.

use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, Span, packed};
use bstr::ByteSlice;
use foldhash::HashSet;

use crate::spec::Specs;
use crate::spec::common::{secrets, secrets_words};
use crate::spec::secrets::{Glob, Part, SecretRules, Slot, Statement, Step};
use crate::text::WordSet;

/// No word in a list is longer.
const MAX_WORD_BYTES: usize = 48;

/// The SIMD search looks at this many bytes of each clue, or fewer if any clue is shorter. It then stops far more
/// often for nothing, so the short clues get a search of their own.
const FINGERPRINT_BYTES: usize = 4;

static BUILT_IN: LazyLock<Arc<Rules>> = LazyLock::new(|| Arc::new(Rules::new(Vec::new())));

pub struct Rules {
    /// They find, in [`fold`]ed text, every line that a rule could start to match.
    pub clues: [Finder; 2],
    /// The longest first, so that `auth-key` is found before `key`.
    labels: ByLetter<(Glob, Label)>,
    pub statements: Vec<Statement>,
    /// The [`letter_set`] of each statement's first word, with the statement's index. `word` is listed by its
    /// first letter, `*word` by its last, and `*word*` by none.
    by_first: ByLetter<(u32, usize)>,
    by_last: ByLetter<(u32, usize)>,
    by_none: Vec<(u32, usize)>,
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
        let (mut by_first, mut by_last, mut by_none) = (ByLetter::default(), ByLetter::default(), Vec::new());
        for (index, statement) in statements.iter().enumerate() {
            add_clues(&statement.parts[0], &mut clues);
            for glob in words_of(&statement.parts[0]).next().into_iter().flatten() {
                let start = (letter_set(&glob.letters), index);
                match (glob.is_open_before, glob.is_open_after) {
                    (false, _) => by_first.add(glob.letters[0], start),
                    (true, false) => by_last.add(glob.letters[glob.letters.len() - 1], start),
                    (true, true) => by_none.push(start),
                }
            }
        }
        let (short, long) = clues.into_iter().partition(|clue| clue.len() < FINGERPRINT_BYTES);
        let clues = [Finder::new(short), Finder::new(long)];
        Rules { clues, labels: by_ending, statements, by_first, by_last, by_none, openings, types, harmless, keywords }
    }

    /// The longest label that `letters` end with. In them, each part of a word starts with a capital.
    pub fn label(&self, letters: &[u8]) -> Option<Label> {
        let ends = |glob: &Glob| match letters.len().checked_sub(glob.letters.len()) {
            Some(start) => {
                fold(letters[start]) == fold(glob.letters[0])
                    && (glob.is_open_before || !letters[start].is_ascii_lowercase())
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

    /// Calls `visit` with each statement that might start with the word that has these `letters`.
    #[inline]
    pub fn each_statement_at(&self, letters: &[u8], mut visit: impl FnMut(usize)) {
        let (Some(&first), Some(&last)) = (letters.first(), letters.last()) else { return };
        let (set, mut visited) = (letter_set(letters), usize::MAX);
        for starts in [self.by_first.get(first), self.by_last.get(last), &self.by_none] {
            for &(needed, statement) in starts {
                if set & needed == needed && statement != visited {
                    visited = statement;
                    visit(statement);
                }
            }
        }
    }
}

/// A bit for each letter. A word can match another only if it has all of its letters, and few have.
#[inline]
fn letter_set(letters: &[u8]) -> u32 {
    letters.iter().fold(0, |set, letter| set | 1 << (letter % 32))
}

/// Finds the first of many short texts.
pub enum Finder {
    Simd(packed::Searcher),
    /// For a processor that lacks the instructions, or for very many clues.
    Automaton(AhoCorasick),
}

impl Finder {
    fn new(mut clues: Vec<Vec<u8>>) -> Finder {
        clues.sort();
        clues.dedup_by(|longer, shorter| longer.starts_with(shorter));
        match packed::Config::new().heuristic_pattern_limits(false).builder().extend(&clues).build() {
            Some(searcher) => Finder::Simd(searcher),
            None => Finder::Automaton(AhoCorasick::new(&clues).expect("the files that hold the rules are small")),
        }
    }

    pub fn find(&self, text: &[u8], start: usize) -> Option<usize> {
        let span = Span { start, end: text.len() };
        let found = match self {
            Finder::Simd(searcher) => searcher.find_in(text, span),
            Finder::Automaton(automaton) => automaton.find(aho_corasick::Input::new(text).span(span)),
        };
        found.map(|found| found.start())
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
    // `(config` stands for the `config` in a prompt, which is the only one that the rules mean.
    clues.iter().any(|clue| glob.letters.contains_str(clue.strip_prefix(b"(").unwrap_or(clue)))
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
pub struct ByLetter<T>([Vec<T>; 128]);

impl<T> Default for ByLetter<T> {
    fn default() -> Self {
        ByLetter(std::array::from_fn(|_| Vec::new()))
    }
}

impl<T> ByLetter<T> {
    pub fn get(&self, letter: u8) -> &[T] {
        &self.0[usize::from(fold(letter)) % 128]
    }

    fn add(&mut self, letter: u8, item: T) {
        self.0[usize::from(fold(letter)) % 128].push(item);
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
