//! Snapshots in a folder.
//!
//! ```text
//! snapshots/ID/raw               the original
//! snapshots/ID/snapshot.json     its description
//! labels/HASH/MICROS-ID          an empty file, so that a label's last snapshot is found quickly
//! partial/ID/                    a snapshot on its way in or out
//! ```
//!
//! A snapshot enters and leaves `snapshots` by one rename. Whoever uses `partial` holds a shared
//! lock on it, so whatever lies there when nobody does was left by a killed process.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Backend, Draft, Id, Snapshot};

const RAW: &str = "raw";
const DESCRIPTION: &str = "snapshot.json";

#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(root: &Path) -> Folder {
        Folder { root: root.into() }
    }

    fn snapshot(&self, id: &Id) -> PathBuf {
        self.root.join("snapshots").join(id.as_str())
    }

    fn partial(&self) -> PathBuf {
        self.root.join("partial")
    }

    /// Named by the label's 64-bit FNV-1a hash, so that a label's text is never part of a path.
    fn label(&self, label: &str) -> PathBuf {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.root.join("labels").join(format!("{:016x}", label.bytes().fold(0xcbf2_9ce4_8422_2325, step)))
    }

    fn label_entry(&self, snapshot: &Snapshot) -> Option<PathBuf> {
        let name = format!("{:020}-{}", snapshot.description.unix_micros, snapshot.id());
        Some(self.label(snapshot.label()?).join(name))
    }

    fn lock_file(&self) -> io::Result<File> {
        private_file().create(true).open(self.partial().join("lock"))
    }

    fn enter_partial(&self) -> io::Result<File> {
        private_folder().recursive(true).create(self.partial())?;
        let lock = self.lock_file()?;
        // Where the file system has no locks, nothing is swept either.
        let _ = lock.lock_shared();
        Ok(lock)
    }

    fn start_draft(&self, id: &Id) -> io::Result<Option<Box<dyn Draft>>> {
        self.sweep();
        let lock = self.enter_partial()?;
        let path = self.partial().join(id.as_str());
        if unless(ErrorKind::AlreadyExists, private_folder().create(&path))?.is_none() {
            return Ok(None);
        }
        let partial = Partial { path, _lock: lock };
        if self.snapshot(id).exists() {
            return Ok(None);
        }
        let raw = private_file().create_new(true).open(partial.path.join(RAW))?;
        Ok(Some(Box::new(FolderDraft { folder: self.clone(), raw, partial })))
    }

    fn remove_one(&self, snapshot: &Snapshot) -> io::Result<()> {
        let _lock = self.enter_partial()?;
        let leaving = self.partial().join(snapshot.id());
        if unless(ErrorKind::NotFound, fs::rename(self.snapshot(&snapshot.id), &leaving))?.is_some() {
            fs::remove_dir_all(leaving)?;
        }
        if let Some(entry) = self.label_entry(snapshot) {
            unless(ErrorKind::NotFound, fs::remove_file(entry))?;
        }
        Ok(())
    }

    /// The kind is dropped, so that a missing folder is not taken for a missing snapshot.
    fn explain(&self, error: io::Error) -> io::Error {
        io::Error::other(format!("store {}: {error}", self.root.display()))
    }
}

impl Backend for Folder {
    fn draft(&self, id: &Id) -> io::Result<Option<Box<dyn Draft>>> {
        self.start_draft(id).map_err(|error| self.explain(error))
    }

    fn ids(&self, label: Option<&str>) -> io::Result<Vec<Id>> {
        let folder = label.map_or_else(|| self.root.join("snapshots"), |label| self.label(label));
        let mut names = names_in(&folder).map_err(|error| self.explain(error))?;
        names.sort_unstable();
        Ok(names.iter().filter_map(|name| Id::parse(name.rsplit('-').next()?)).collect())
    }

    fn descriptions(&self, ids: &[Id]) -> io::Result<Vec<Option<Vec<u8>>>> {
        let read = |id| unless(ErrorKind::NotFound, fs::read(self.snapshot(id).join(DESCRIPTION)));
        ids.iter().map(|id| read(id).map_err(|error| self.explain(error))).collect()
    }

    fn raw(&self, snapshot: &Snapshot) -> io::Result<Box<dyn Read + Send>> {
        let file = unless(ErrorKind::NotFound, File::open(self.snapshot(&snapshot.id).join(RAW)));
        match file.map_err(|error| self.explain(error))? {
            Some(file) if file.metadata()?.len() == snapshot.bytes() => Ok(Box::new(file)),
            _ => Err(snapshot.cut_short()),
        }
    }

    fn remove(&self, snapshots: &[Snapshot]) -> io::Result<()> {
        snapshots.iter().try_for_each(|snapshot| self.remove_one(snapshot)).map_err(|error| self.explain(error))
    }

    fn now(&self) -> io::Result<SystemTime> {
        Ok(SystemTime::now())
    }

    fn sweep(&self) {
        if let Ok(lock) = self.lock_file()
            && lock.try_lock().is_ok()
        {
            for id in names_in(&self.partial()).iter().flatten().filter_map(|name| Id::parse(name)) {
                let _ = fs::remove_dir_all(self.partial().join(id.as_str()));
            }
        }
    }
}

/// A folder under `partial`, which goes unless it has been renamed.
struct Partial {
    path: PathBuf,
    _lock: File,
}

impl Drop for Partial {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

struct FolderDraft {
    folder: Folder,
    raw: File,
    partial: Partial,
}

impl FolderDraft {
    fn publish(&self, snapshot: &mut Snapshot) -> io::Result<()> {
        self.raw.sync_data()?;
        let mut description = private_file().create_new(true).open(self.partial.path.join(DESCRIPTION))?;
        description.write_all(snapshot.seal(self.folder.now()?)?.as_bytes())?;
        description.sync_data()?;
        // The entry comes first: one with no snapshot is skipped, but a snapshot with none is lost to its label.
        if let Some(entry) = self.folder.label_entry(snapshot) {
            create_parent(&entry)?;
            private_file().create_new(true).open(entry)?;
        }
        let home = self.folder.snapshot(&snapshot.id);
        create_parent(&home)?;
        fs::rename(&self.partial.path, home)
    }
}

impl Draft for FolderDraft {
    fn commit(self: Box<Self>, snapshot: &mut Snapshot) -> io::Result<()> {
        self.publish(snapshot).map_err(|error| self.folder.explain(error))
    }
}

impl Write for FolderDraft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.raw.write(bytes).map_err(|error| self.folder.explain(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Turns one expected kind of error into `None`.
fn unless<T>(expected: ErrorKind, result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == expected => Ok(None),
        other => other.map(Some),
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let entries = unless(ErrorKind::NotFound, fs::read_dir(folder))?.into_iter().flatten();
    entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), |parent| private_folder().recursive(true).create(parent))
}

fn private_folder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}

fn private_file() -> fs::OpenOptions {
    let mut options = File::options();
    options.read(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
