//! What a run found and what it left out.

use serde::Serialize;

/// The account of one run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Report {
    /// The command families recognised, as `platform/family`, each once, in order of appearance.
    pub families: Vec<String>,
    /// Each kind of thing that the output lacks, once.
    pub dropped: Vec<Dropped>,
    /// Each reason why some input went out unchanged, once.
    pub passed_through: Vec<PassedThrough>,
    /// Each reason why TextFSM templates gave no rows for some output, once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub textfsm_misses: Vec<String>,
    /// Bytes read.
    pub bytes_in: u64,
    /// Bytes written.
    pub bytes_out: u64,
    /// o200k tokens read, if [`Compactor::counting_tokens`](crate::Compactor::counting_tokens) asked for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens_in: Option<u64>,
    /// o200k tokens written, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens_out: Option<u64>,
}

/// Something that the input has and the output lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Dropped {
    /// Alignment spaces, rules and blank lines.
    Padding,
    /// Escapes, backspaces, carriage returns and answered pager prompts.
    TerminalArtefacts,
    /// Legend entries for ordinary codes, or for codes that no row uses.
    Legend,
    /// A column header that the device printed again.
    RepeatedHeader,
    /// Data left out on request, in the words of its inline `[omitted: ...]` marker.
    Omitted(String),
}

/// Why some input went out unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PassedThrough {
    /// The compact form was not smaller in both bytes and tokens.
    NotSmaller,
    /// It is not text.
    Binary,
    /// It is past a documented limit.
    OverLimit,
    /// It is the rest of a long JSON or XML document that turned out to be malformed or cut off.
    Malformed,
    /// A bug stopped its compaction.
    Fault,
}

/// Adds `item` unless the list has it.
pub(crate) fn note<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
