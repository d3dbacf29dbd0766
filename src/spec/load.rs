//! Reads a folder of specs. `build.rs` uses it for the built-in ones.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use super::schema::Spec;

/// The largest spec file that is read.
const MAX_SPEC_BYTES: u64 = 256 * 1024;

/// The folder whose files hold words for any platform, and are not specs.
pub const COMMON_FOLDER: &str = "common";

/// Why a spec file, or a folder of them, cannot be used.
#[derive(Clone, Debug)]
pub struct SpecError {
    /// The file or folder.
    pub path: PathBuf,
    /// The line of the mistake, from 1, if the file could be read.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for SpecError {}

/// Each spec with its source, in order of name: `path` itself if it is a file, or else
/// `path/<family>.toml` and `path/<platform>/<family>.toml`.
pub fn read_all(path: &Path) -> Vec<Result<(Spec, String), SpecError>> {
    let walk = walkdir::WalkDir::new(path).max_depth(2).follow_links(true).sort_by_file_name().into_iter();
    let entries =
        walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry) && entry.file_name() != COMMON_FOLDER);
    let specs = entries.filter_map(|entry| match entry {
        Ok(entry) => (entry.file_type().is_file() && (is_toml(&entry) || entry.depth() == 0)).then(|| read(&entry)),
        Err(error) => {
            let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
            Some(Err(SpecError { path: error.path().unwrap_or(path).to_owned(), line: None, cause }))
        }
    });
    specs.collect()
}

pub fn is_hidden(entry: &walkdir::DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

pub fn is_toml(entry: &walkdir::DirEntry) -> bool {
    entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn read(file: &walkdir::DirEntry) -> Result<(Spec, String), SpecError> {
    let error = |line, cause| SpecError { path: file.path().to_owned(), line, cause };
    let source = read_source(file)?;
    let stem = file.path().with_extension("");
    let mut parts: Vec<_> = stem.iter().rev().take(file.depth().max(1)).map(|part| part.to_string_lossy()).collect();
    parts.reverse();
    let spec = Spec::checked(&parts.join("/"), &source).map_err(|mistake| error(Some(mistake.line), mistake.cause))?;
    Ok((spec, source))
}

pub fn read_source(file: &walkdir::DirEntry) -> Result<String, SpecError> {
    let error = |cause| SpecError { path: file.path().to_owned(), line: None, cause };
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_SPEC_BYTES) {
        return Err(error(format!("a spec cannot be larger than {MAX_SPEC_BYTES} bytes")));
    }
    fs::read_to_string(file.path()).map_err(|cause| error(cause.to_string()))
}
