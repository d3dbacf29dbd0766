//! Where TextFSM templates are.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

/// Where an index is, from the folder of the templates, of the Python package, or of its repository.
const INDEX_PATHS: [&str; 3] = ["index", "templates/index", "ntc_templates/templates/index"];

/// One TextFSM template, or a folder of them with an ntc-templates index.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "textfsm"), allow(dead_code))]
pub struct Templates {
    /// The template or the index, and its text.
    pub(crate) path: PathBuf,
    pub(crate) text: Arc<str>,
    pub(crate) is_index: bool,
}

impl Templates {
    /// Reads the template at `path`, or the index in that folder. Templates are compiled only when used.
    pub fn open(path: &Path) -> io::Result<Templates> {
        if cfg!(not(feature = "textfsm")) {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "this build lacks the `textfsm` feature"));
        }
        let no_index = || io::Error::new(io::ErrorKind::NotFound, "the folder has no `index` file");
        let path = match path.is_dir() {
            true => {
                INDEX_PATHS.iter().map(|index| path.join(index)).find(|index| index.is_file()).ok_or_else(no_index)?
            }
            false => path.to_owned(),
        };
        Ok(Templates { text: read_text(&path)?.into(), is_index: path.ends_with(INDEX_PATHS[0]), path })
    }
}

pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}
