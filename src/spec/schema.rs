//! What a spec file holds, and the checks that it must pass.

use serde::Deserialize;

use super::pattern::Patterns;

/// What the text of one command family cannot tell by itself.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// `platform/family`, from the file's path.
    #[serde(skip)]
    pub name: String,
    /// Other platforms with the same layout.
    pub also: Vec<String>,
    /// The commands, spelt in full.
    pub commands: Patterns,
    /// Openings of lines near the top that reveal the family when there is no command.
    pub signatures: Patterns,
    pub strategy: Strategy,
    /// Column names, where single spaces leave it open how a header's words group.
    pub columns: Vec<String>,
    /// For `line-regex`: a whole row, with one group for each of `columns`.
    pub row: Option<String>,
    /// For `records`: openings of a record's first line.
    pub record_start: Patterns,
    /// For `records`: openings of the lines between records, such as a VRF's name.
    pub scopes: Patterns,
    /// Labels of error counters that the vocabulary of health lacks.
    pub error_counters: Vec<String>,
    /// Columns or labels whose values name a row or record.
    pub key: Vec<String>,
    /// Columns or labels whose values change by themselves, such as ages and timers.
    pub volatile: Vec<String>,
    /// What `--profile brief` drops.
    pub brief: Option<Brief>,
    /// Columns or labels that hold a state: what `--profile updown` keeps beside `key`.
    pub updown: Patterns,
    /// Whether `--profile errors` may drop a record that has no finding, though it has no state either.
    pub errors: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// Columns under a header.
    #[default]
    Table,
    /// Lines of a fixed pattern, whose fields are columns.
    LineRegex,
    /// Labels and values, with no tables.
    KeyValue,
    /// A block for each interface, neighbour or route.
    Records,
    /// Configuration, which stays pasteable.
    Config,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brief {
    /// What is missing, in the few words of the marker.
    pub omits: String,
    /// Whole fields of a line, or whole rows.
    #[serde(default)]
    pub drop: Patterns,
    /// Fields that stay but for their last word.
    #[serde(default)]
    pub drop_units: Patterns,
    /// Openings of lines that go with all that is under them.
    #[serde(default)]
    pub drop_blocks: Patterns,
    /// Table columns, and JSON or XML fields.
    #[serde(default)]
    pub drop_columns: Patterns,
}

/// A mistake in a spec's text.
#[derive(Debug)]
pub struct Mistake {
    pub line: usize,
    pub cause: String,
}

impl Spec {
    /// Reads a spec that is known to pass [`Spec::checked`], or fails only on its syntax.
    pub fn parse(name: &str, source: &str) -> Result<Spec, Mistake> {
        let spec: Spec = toml::from_str(source).map_err(|error| {
            let before = source.bytes().take(error.span().map_or(0, |span| span.start));
            Mistake { line: 1 + before.filter(|&byte| byte == b'\n').count(), cause: error.message().to_owned() }
        })?;
        Ok(Spec { name: name.to_owned(), ..spec })
    }

    /// The platforms that it is for, in their canonical spelling.
    pub fn platforms(&self) -> impl Iterator<Item = String> {
        let home = self.name.rsplit_once('/').map(|(folder, _)| folder);
        home.into_iter()
            .chain(self.also.iter().map(String::as_str))
            .map(|name| super::platform::canonical(name).to_string())
    }

    /// Reads a spec, and refuses keys that contradict each other or would do nothing.
    pub fn checked(name: &str, source: &str) -> Result<Spec, Mistake> {
        let spec = Spec::parse(name, source)?;
        let Err((key, cause)) = spec.check() else { return Ok(spec) };
        let sets_key = |line: &str| line.split('=').next().is_some_and(|start| start.trim() == key);
        Err(Mistake { line: 1 + source.lines().position(sets_key).unwrap_or(0), cause })
    }

    fn check(&self) -> Result<(), (&'static str, String)> {
        let require = |holds: bool, key, cause: &str| if holds { Ok(()) } else { Err((key, cause.to_owned())) };
        let (records, line_regex) = (self.strategy == Strategy::Records, self.strategy == Strategy::LineRegex);
        require(
            !(self.commands.is_empty() && self.signatures.is_empty()),
            "commands",
            "a spec needs `commands` or `signatures`, or nothing can find it",
        )?;
        require(
            self.commands.forms().all(|form| form.split(' ').take(2).all(is_plain_word)),
            "commands",
            "a command's first two words cannot hold wildcards",
        )?;
        require(
            self.signatures.forms().all(|form| anchor(form).is_some()),
            "signatures",
            &format!("one of a signature's first {ANCHOR_WORDS} words must have no wildcard"),
        )?;
        require(!records || !self.record_start.is_empty(), "strategy", "`records` needs `record_start`")?;
        require(records || self.record_start.is_empty(), "record_start", "`record_start` needs strategy `records`")?;
        require(records || self.scopes.is_empty(), "scopes", "`scopes` needs strategy `records`")?;
        require(!line_regex || self.row.is_some(), "strategy", "`line-regex` needs `row` and `columns`")?;
        require(line_regex || self.row.is_none(), "row", "`row` needs strategy `line-regex`")?;
        require(records || self.updown.is_empty() || !self.key.is_empty(), "updown", "`updown` needs `key`")?;
        if let Some(row) = &self.row {
            let regex = regex_syntax::ParserBuilder::new().unicode(false).utf8(false).build().parse(row);
            let regex =
                regex.map_err(|error| ("row", error.to_string().lines().last().unwrap_or_default().to_owned()))?;
            let (groups, columns) = (regex.properties().explicit_captures_len(), self.columns.len());
            require(
                groups == columns && groups > 0,
                "row",
                &format!("`row` has {groups} groups for {columns} columns"),
            )?;
        }
        let Some(brief) = &self.brief else { return Ok(()) };
        require(
            !brief.omits.trim().is_empty() && !brief.omits.contains(['[', ']', '\n', '\r']),
            "omits",
            "`omits` must be a few words on one line, with no square brackets",
        )?;
        let drops_nothing = brief.drop.is_empty() && brief.drop_blocks.is_empty() && brief.drop_columns.is_empty();
        require(!drops_nothing, "omits", "`[brief]` needs `drop`, `drop_blocks` or `drop_columns`")
    }
}

/// A signature is looked up by a plain word among this many at the start of a line.
pub const ANCHOR_WORDS: usize = 4;

pub fn anchor(signature: &str) -> Option<&str> {
    signature.split(' ').take(ANCHOR_WORDS).find(|word| is_plain_word(word))
}

fn is_plain_word(word: &str) -> bool {
    !word.contains(['*', '#', '?']) && !word.ends_with("...")
}
