//! The schema of `common/secrets.toml`, and the small language of its statements.

use serde::Deserialize;

/// A user's rules. `specs/common/secrets.toml` says what each list is for.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SecretRules {
    pub labels: Vec<String>,
    pub weak_labels: Vec<String>,
    pub columns: Vec<String>,
    pub exceptions: Vec<String>,
    pub statements: Vec<Statement>,
    pub openings: Vec<String>,
    pub types: Vec<String>,
    pub harmless: Vec<String>,
}

/// Words that lead up to a secret, such as `snmp* > community SECRET`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Statement {
    /// Each part comes after the one before, on its line or in the block under it.
    pub parts: Vec<Part>,
    pub slot: Slot,
    /// What must follow the secret, as in `community SECRET ro|rw`. Such a secret may be any word, even a keyword.
    pub after: Vec<Step>,
}

pub struct Part {
    /// `^`: it opens a line.
    pub is_anchored: bool,
    /// The first is always [`Step::Word`].
    pub steps: Vec<Step>,
}

pub enum Step {
    /// `a|b*|*c`
    Word(Vec<Glob>),
    /// `*`
    AnyWord,
    /// `#`
    Number,
    /// `...`
    AnyWords,
}

/// What follows the words of a statement.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Slot {
    /// `SECRET`: one value.
    #[default]
    Secret,
    /// `PHRASE`: a value that may have spaces and no quotes.
    Phrase,
    /// `MAYBE`: a value that is secret only if it looks like a secret.
    Maybe,
    /// `LAST`: one word that ends the line, is not a number, and has no `:` or `=` before it.
    Last,
    /// `FIELD`: a value after `:` or `=`, unless it is a number or a name in capitals such as `CUST-ROUTES`.
    Field,
    /// `CIPHERS`: each long run of hexadecimal or base64 in the rest of the line, unless it is named as public.
    Ciphers,
    /// `MEMBERS`: a list of secrets, or a map whose keys are secret.
    Members,
}

/// A word, with `*` at either end for any letters.
pub struct Glob {
    /// In lower case and without punctuation, so that `auth-key` matches `auth_key` and `authKey`.
    pub letters: Vec<u8>,
    pub is_open_before: bool,
    pub is_open_after: bool,
    /// The longest run of letters, which any spelling of the word has.
    pub clue: Vec<u8>,
}

impl Glob {
    pub fn new(text: &str) -> Glob {
        let lower = text.to_ascii_lowercase().into_bytes();
        let runs = || lower.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
        Glob {
            letters: runs().flatten().copied().collect(),
            is_open_before: text.starts_with('*'),
            is_open_after: text.ends_with('*'),
            clue: runs().max_by_key(|run| run.len()).unwrap_or_default().to_vec(),
        }
    }
}

impl TryFrom<String> for Statement {
    type Error = String;

    fn try_from(text: String) -> Result<Statement, String> {
        Statement::parse(&text).map_err(|cause| format!("the statement {text:?} {cause}"))
    }
}

impl Statement {
    pub fn parse(text: &str) -> Result<Statement, &'static str> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut slots = words.iter().enumerate().filter_map(|(at, word)| Some((at, Slot::named(word)?)));
        let (Some((at, slot)), None) = (slots.next(), slots.next()) else {
            return Err("must have one of SECRET, PHRASE, MAYBE, LAST, FIELD, CIPHERS and MEMBERS");
        };
        let parts = words[..at].split(|word| *word == ">").map(Part::parse).collect::<Result<_, _>>()?;
        Ok(Statement { parts, slot, after: steps(&words[at + 1..])? })
    }
}

impl Slot {
    fn named(word: &str) -> Option<Slot> {
        match word {
            "SECRET" => Some(Slot::Secret),
            "PHRASE" => Some(Slot::Phrase),
            "MAYBE" => Some(Slot::Maybe),
            "LAST" => Some(Slot::Last),
            "FIELD" => Some(Slot::Field),
            "CIPHERS" => Some(Slot::Ciphers),
            "MEMBERS" => Some(Slot::Members),
            _ => None,
        }
    }
}

impl Part {
    fn parse(words: &[&str]) -> Result<Part, &'static str> {
        let unanchored = words.strip_prefix(&["^"]);
        let steps = steps(unanchored.unwrap_or(words))?;
        match steps.first() {
            Some(Step::Word(_)) => Ok(Part { is_anchored: unanchored.is_some(), steps }),
            _ => Err("must have a word at its start and after each `>`"),
        }
    }
}

fn steps(words: &[&str]) -> Result<Vec<Step>, &'static str> {
    let mut steps = Vec::new();
    for &word in words {
        let step = match word {
            "*" => Step::AnyWord,
            "#" => Step::Number,
            "..." => Step::AnyWords,
            _ => Step::Word(word.split('|').map(Glob::new).collect()),
        };
        if matches!(&step, Step::Word(globs) if globs.iter().any(|glob| glob.letters.is_empty())) {
            return Err("has a word with no letter or digit");
        }
        steps.push(step);
    }
    if matches!(steps.last(), Some(Step::AnyWords)) { Err("must have a word after each `...`") } else { Ok(steps) }
}
