//! Users' additions to the vocabulary in `specs/common/`: the files in `common/` of their own specs folders.

use std::path::{Path, PathBuf};

use super::load::{self, COMMON_FOLDER, SpecError};

/// The files of `specs/common/` that users can add to. `secrets-site.toml` adds to `secrets`.
const TOPICS: [&str; 3] = ["health", "secrets", "volatile"];

/// One of a user's files in `common/`. It is valid TOML.
#[derive(Clone, Debug)]
pub struct Addition {
    pub topic: &'static str,
    pub path: PathBuf,
    pub source: String,
    table: toml::Table,
}

impl Addition {
    /// The strings in the list `key`.
    pub fn words<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.table.get(key).and_then(toml::Value::as_array).into_iter().flatten().filter_map(toml::Value::as_str)
    }

    /// The whole file as `T`, or else where and why it is not one.
    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, SpecError> {
        parse(&self.path, &self.source)
    }
}

/// The files in `folder/common/`, in order of name.
pub fn read_all(folder: &Path) -> Vec<Result<Addition, SpecError>> {
    let walk = walkdir::WalkDir::new(folder.join(COMMON_FOLDER)).min_depth(1).max_depth(1);
    let entries = walk.follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| load::is_toml(entry) && !load::is_hidden(entry)).map(|entry| read(&entry)).collect()
}

fn read(file: &walkdir::DirEntry) -> Result<Addition, SpecError> {
    let (path, name) = (file.path().to_owned(), file.file_name().to_string_lossy().to_lowercase());
    let Some(topic) = TOPICS.into_iter().find(|topic| name.starts_with(topic)) else {
        let cause = format!("the name of a file in {COMMON_FOLDER}/ must start with one of: {}", TOPICS.join(", "));
        return Err(SpecError { path, line: None, cause });
    };
    let source = load::read_source(file)?;
    if topic == "health" {
        parse::<super::OwnWords>(&path, &source)?;
    }
    if topic == "secrets" {
        parse::<super::secrets::SecretRules>(&path, &source)?;
    }
    Ok(Addition { topic, table: parse(&path, &source)?, path, source })
}

fn parse<T: serde::de::DeserializeOwned>(path: &Path, source: &str) -> Result<T, SpecError> {
    toml::from_str(source).map_err(|error| {
        let line = error.span().map(|span| source[..span.start].matches('\n').count() + 1);
        SpecError { path: path.to_owned(), line, cause: error.message().to_owned() }
    })
}
