//! `--save` and `--store`, for every command that can keep an original.

use std::io;
use std::path::PathBuf;

use nterse::Options;
use nterse::store::{Saving, Store, check_label};

const STORE_VARIABLE: &str = "NTERSE_STORE";
/// The most that the closing `[saved: ID]` line costs, with a line end before it.
pub const SAVED_LINE_TOKENS: usize = 10;

#[derive(clap::Args, Clone)]
pub struct StoreFlag {
    /// A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]
    #[arg(long, value_name = "FOLDER|URL")]
    store: Option<PathBuf>,
}

impl StoreFlag {
    pub fn open(&self) -> io::Result<Store> {
        let variable = || std::env::var_os(STORE_VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from);
        self.store.clone().or_else(variable).map_or_else(Store::private, Store::at)
    }

    /// The shell command that runs nterse with `arguments` on this store. It never holds a password.
    pub fn command(&self, arguments: &str) -> String {
        let Some(location) = &self.store else { return format!("nterse {arguments}") };
        let text = location.to_string_lossy();
        let text = match std::path::absolute(location) {
            Ok(folder) if folder.is_dir() => folder.to_string_lossy().into_owned(),
            _ if text.contains(['@', '?']) => "URL".into(),
            _ => text.into_owned(),
        };
        format!("nterse {arguments} --store {}", shlex::try_quote(&text).unwrap_or_default())
    }
}

#[derive(clap::Args, Clone)]
pub struct SaveFlags {
    /// Keep the exact input as a snapshot, and end the output with its id; a label needs the =
    #[arg(long, value_name = "LABEL", require_equals = true, value_parser = label)]
    save: Option<Option<String>>,
    #[command(flatten)]
    pub store: StoreFlag,
}

pub fn label(text: &str) -> io::Result<String> {
    check_label(text).map(|()| text.into())
}

impl SaveFlags {
    /// Whether `--save` was given.
    pub fn wanted(&self) -> bool {
        self.save.is_some()
    }

    pub fn is_unlabelled(&self) -> bool {
        self.save == Some(None)
    }

    /// Starts a snapshot with the label that was given and the hints in `options`.
    pub fn start(&self, options: &Options) -> io::Result<Saving> {
        self.store.open()?.save(self.save.clone().flatten().as_deref(), options)
    }
}
