//! TextFSM templates: a command's output as rows, which then go the way of any JSON list.

#[cfg(feature = "textfsm")]
mod index;
#[cfg(feature = "textfsm")]
mod rows;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use crate::detect::Output;
use crate::document::Document;
use crate::options::Options;
use crate::report::Dropped;

/// The most output of one command that a template sees. The rest is compacted as usual.
pub const WINDOW_BYTES: usize = 16 * 1024 * 1024;

/// The most reasons for finding no rows that a run reports.
pub const MAX_MISSES: usize = 16;

/// Where an index is, from the folder of the templates, of the Python package, or of its repository.
const INDEX_PATHS: [&str; 3] = ["index", "templates/index", "ntc_templates/templates/index"];

/// One TextFSM template, or a folder of them with an ntc-templates index.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "textfsm"), allow(dead_code))]
pub struct Templates {
    /// The template or the index, and its text.
    path: PathBuf,
    text: Arc<str>,
    is_index: bool,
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

    /// The rows of `output`, or else why there are none.
    pub(crate) fn parse(
        &self,
        output: &Output,
        options: &Options,
        dropped: &mut Vec<Dropped>,
    ) -> Result<Document, String> {
        #[cfg(feature = "textfsm")]
        return rows::document(self, output, options, dropped);
        #[cfg(not(feature = "textfsm"))]
        Err({
            let _ = (output, options, dropped);
            String::new()
        })
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}
