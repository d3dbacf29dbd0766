//! Originals kept out of band, to fetch or compare later.
//!
//! ```
//! use std::io::Write;
//! use nterse::store::{Excerpt, Store};
//!
//! # let folder = tempfile::tempdir()?;
//! let store = Store::at(folder.path())?;
//! let mut saving = store.save(Some("sw1 clock"), &nterse::Options::default())?;
//! saving.write_all(b"sw1#show clock\n12:00:00 UTC\n")?;
//! let snapshot = saving.finish()?;
//!
//! let mut line = Vec::new();
//! store.excerpt(&snapshot, &Excerpt::lines("2")?, &mut line)?;
//! assert_eq!(line, b"12:00:00 UTC\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod excerpt;
mod folder;
#[cfg(feature = "redis")]
mod redis;
mod report;
mod saving;
mod snapshot;

use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::time::SystemTime;

use etcetera::BaseStrategy;

use crate::options::Options;
pub use excerpt::Excerpt;
pub use saving::Saving;
use snapshot::Id;
pub use snapshot::{Snapshot, check_label};

/// Where snapshots lie. Only a checked [`Id`] ever names one.
trait Backend: Send + Sync {
    /// Starts a snapshot that nobody sees before its commit. `None` means that `id` is taken.
    fn draft(&self, id: &Id) -> io::Result<Option<Box<dyn Draft>>>;
    /// All ids in any order, or those of `label`, oldest first. Some may be gone.
    fn ids(&self, label: Option<&str>) -> io::Result<Vec<Id>>;
    /// The ids that [`Backend::ids`] may lack because an index was lost.
    fn unindexed_ids(&self) -> io::Result<Vec<Id>> {
        Ok(Vec::new())
    }
    /// The stored description of each id that exists.
    fn descriptions(&self, ids: &[Id]) -> io::Result<Vec<Option<Vec<u8>>>>;
    fn raw(&self, snapshot: &Snapshot) -> io::Result<Box<dyn Read + Send>>;
    fn remove(&self, snapshots: &[Snapshot]) -> io::Result<()>;
    /// The time by the clock that all writers share.
    fn now(&self) -> io::Result<SystemTime>;
    /// Deletes what killed writers or evictions left.
    fn sweep(&self) {}
}

/// A snapshot being written. Dropping it leaves nothing.
trait Draft: Write + Send {
    /// Sets the snapshot's time and publishes it in one step.
    fn commit(self: Box<Self>, snapshot: &mut Snapshot) -> io::Result<()>;
}

/// A set of snapshots in a folder or on a Redis server. Making one touches neither.
pub struct Store {
    backend: Box<dyn Backend>,
}

impl Store {
    /// The user's own store, `nterse/store` in the XDG data folder.
    pub fn private() -> io::Result<Store> {
        let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
        Store::at(folders.data_dir().join("nterse").join("store"))
    }

    /// The store in a folder or at a `redis://` URL. No error repeats a URL, which may hold a password.
    pub fn at(location: impl AsRef<Path>) -> io::Result<Store> {
        let location = location.as_ref();
        let text = location.to_string_lossy();
        if !is_url(&text) {
            return Ok(Store { backend: Box::new(folder::Folder::new(location)) });
        }
        #[cfg(feature = "redis")]
        return Ok(Store { backend: Box::new(redis::Redis::new(&text)?) });
        #[cfg(not(feature = "redis"))]
        Err(io::Error::new(ErrorKind::Unsupported, "the store is a URL, and this build lacks the redis feature"))
    }

    /// Starts a snapshot, which keeps the command and platform of `options`.
    pub fn save(&self, label: Option<&str>, options: &Options) -> io::Result<Saving> {
        label.map(check_label).transpose()?;
        loop {
            let id = Id::random();
            if let Some(draft) = self.backend.draft(&id)? {
                return Ok(Saving::new(Snapshot::new(id, label, options), draft));
            }
        }
    }

    /// The snapshot with this id, or the last one with this label. If there is none, the error's
    /// kind is [`ErrorKind::NotFound`].
    pub fn find(&self, name: &str) -> io::Result<Snapshot> {
        let ids = match Id::parse(name) {
            Some(id) => vec![id],
            None => self.backend.ids(Some(name))?,
        };
        for id in ids.into_iter().rev() {
            if let Some(snapshot) = self.describe(vec![id])?.pop().filter(|found| found.answers_to(name)) {
                return Ok(snapshot);
            }
        }
        let unindexed = if Id::parse(name).is_none() { self.list(Some(name))?.pop() } else { None };
        unindexed.ok_or_else(|| not_found(name))
    }

    /// All snapshots, or those with `label`, oldest first.
    pub fn list(&self, label: Option<&str>) -> io::Result<Vec<Snapshot>> {
        let ids = self.backend.ids(label)?;
        let mut others = self.backend.unindexed_ids()?;
        let indexed: foldhash::HashSet<&str> = ids.iter().map(Id::as_str).collect();
        others.retain(|id| !indexed.contains(id.as_str()));
        let mut snapshots = self.describe(others)?;
        snapshots.retain(|snapshot| label.is_none() || snapshot.label() == label);
        snapshots.extend(self.describe(ids)?);
        snapshots.retain(|snapshot| label.is_none_or(|label| snapshot.answers_to(label)));
        snapshots.sort_by_key(Snapshot::time);
        Ok(snapshots)
    }

    /// The original, byte for byte.
    pub fn read(&self, snapshot: &Snapshot) -> io::Result<Box<dyn Read + Send>> {
        snapshot.check()?;
        self.backend.raw(snapshot)
    }

    /// Writes a part of the original, and tells whether there was any.
    pub fn excerpt(&self, snapshot: &Snapshot, excerpt: &Excerpt, out: &mut dyn Write) -> io::Result<bool> {
        excerpt.write(self.read(snapshot)?, &snapshot.hints(&Options::default()), out)
    }

    /// Deletes snapshots.
    pub fn remove(&self, snapshots: &[Snapshot]) -> io::Result<()> {
        self.backend.remove(snapshots)
    }

    /// Deletes the snapshots with these ids, and all those with these labels. It deletes nothing unless every name is
    /// known. A name whose snapshots the server has evicted is known, and is forgotten.
    pub fn remove_named(&self, names: &[impl AsRef<str>]) -> io::Result<()> {
        let mut snapshots = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            let id = Id::parse(name);
            let found = match &id {
                Some(id) => self.describe(vec![id.clone()])?,
                None => self.list(Some(name))?,
            };
            if found.is_empty() {
                let indexed = self.backend.ids(id.is_none().then_some(name))?;
                if !indexed.iter().any(|other| id.as_ref().is_none_or(|id| id == other)) {
                    return Err(not_found(name));
                }
            }
            snapshots.extend(found);
        }
        self.remove(&snapshots)?;
        self.backend.sweep();
        Ok(())
    }

    /// Deletes the readable snapshots, or only those with `label`, that are at least `age` old.
    /// Returns how many there were.
    pub fn prune(&self, label: Option<&str>, age: std::time::Duration) -> io::Result<usize> {
        let now = self.backend.now()?;
        let mut old = self.list(label)?;
        old.retain(|snapshot| snapshot.check().is_ok() && now.duration_since(snapshot.time()).is_ok_and(|a| a >= age));
        self.remove(&old)?;
        self.backend.sweep();
        Ok(old.len())
    }

    fn describe(&self, ids: Vec<Id>) -> io::Result<Vec<Snapshot>> {
        let descriptions = self.backend.descriptions(&ids)?;
        Ok(ids.into_iter().zip(descriptions).filter_map(|(id, json)| Some(Snapshot::from_json(id, &json?))).collect())
    }
}

fn not_found(name: &str) -> io::Error {
    io::Error::new(ErrorKind::NotFound, format!("no snapshot has the id or label {name:?}"))
}

/// Mistyped URLs count too, or their passwords would become the names of folders.
fn is_url(location: &str) -> bool {
    let lower = location.trim_start().to_ascii_lowercase();
    let has_credentials = lower.split_once(':').is_some_and(|(_, rest)| rest.contains('@'));
    let is_absolute = Path::new(location).is_absolute();
    !is_absolute && (lower.contains("://") || lower.starts_with("redis:") || has_credentials)
}
