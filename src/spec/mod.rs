//! Declarative knowledge about command families.

use std::sync::Arc;

use serde::Deserialize;

use crate::options::Options;

/// What the text of one command family cannot tell by itself.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// `platform/family`, from the file's path.
    #[serde(skip)]
    pub name: String,
    pub strategy: Strategy,
    /// Column names, where single spaces leave it open how a header's words group.
    pub columns: Vec<String>,
    /// Labels of error counters, which may go when they are zero.
    pub error_counters: Vec<String>,
    /// Columns or labels whose values name a row or record.
    pub key: Vec<String>,
    /// Columns or labels whose values change by themselves, such as ages and timers.
    pub volatile: Vec<String>,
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

/// The spec for `body`, from its command or else from its own headers and legends.
pub fn find(_options: &Options, _command: Option<&str>, _body: &[u8]) -> Option<Arc<Spec>> {
    None
}
