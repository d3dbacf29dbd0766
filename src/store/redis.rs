//! Snapshots on a Redis server.
//!
//! ```text
//! nterse:snapshot:ID    hash: `description`, and the original in fields 0, 1, 2...
//! nterse:snapshots      sorted set of all ids, by time
//! nterse:label:LABEL    sorted set of one label's ids, by time
//! ```
//!
//! A draft stays on this machine, and goes up in one transaction, which the server discards if the
//! writer dies. Each operation has its own connection, so none goes stale while a device is slow.
//! A server that is short of memory may evict any one of these keys and keep the others.

use std::collections::BTreeSet;
use std::io::{self, Cursor, ErrorKind, Read, Seek, Write};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use redis::{Client, Connection, RedisError, RedisResult, cmd};
use tempfile::SpooledTempFile;

use super::{Backend, Draft, Id, Snapshot};

const CHUNK_BYTES: usize = 1024 * 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);
const ALL_IDS: &str = "nterse:snapshots";
const SNAPSHOT_PREFIX: &str = "nterse:snapshot:";
const LABEL_PREFIX: &str = "nterse:label:";
/// Requests stay this small, so that none holds up the server's other clients.
const KEYS_PER_REQUEST: usize = 1000;
const DESCRIPTION: &str = "description";

fn snapshot_key(id: &Id) -> String {
    format!("{SNAPSHOT_PREFIX}{}", id.as_str())
}

fn label_key(label: &str) -> String {
    format!("{LABEL_PREFIX}{label}")
}

/// The sorted sets that list `snapshot`.
fn indexes(snapshot: &Snapshot) -> impl Iterator<Item = String> {
    [ALL_IDS.into()].into_iter().chain(snapshot.label().map(label_key))
}

#[derive(Clone)]
pub struct Redis {
    client: Client,
}

impl Redis {
    pub fn new(url: &str) -> io::Result<Redis> {
        let form = "redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], with the password percent-encoded";
        let invalid = |error| io::Error::new(ErrorKind::InvalidInput, format!("store URL: {error}; write {form}"));
        Ok(Redis { client: Client::open(url).map_err(invalid)? })
    }

    fn connect(&self) -> RedisResult<Connection> {
        let connection = self.client.get_connection_with_timeout(CONNECT_TIMEOUT)?;
        connection.set_read_timeout(Some(REPLY_TIMEOUT))?;
        connection.set_write_timeout(Some(REPLY_TIMEOUT))?;
        Ok(connection)
    }

    fn talk<T>(&self, exchange: impl FnOnce(&mut Connection) -> RedisResult<T>) -> io::Result<T> {
        self.connect().and_then(|mut connection| exchange(&mut connection)).map_err(|error| self.explain(&error))
    }

    /// A server may quote a command that it refuses, and the first command holds the password.
    fn explain(&self, error: &RedisError) -> io::Error {
        let mut cause = if error.is_timeout() { "the server did not answer in time".into() } else { error.to_string() };
        if let Some(password) = self.client.get_connection_info().redis_settings().password() {
            cause = if password.is_empty() { cause } else { cause.replace(password, "***") };
        }
        io::Error::other(format!("Redis store: {cause}"))
    }
}

fn server_time(connection: &mut Connection) -> RedisResult<SystemTime> {
    let (seconds, micros) = cmd("TIME").query(connection)?;
    Ok(UNIX_EPOCH + Duration::from_secs(seconds) + Duration::from_micros(micros))
}

/// The keys that start with `prefix`, each once. A user who may not `SCAN` gets none, and relies on the indexes.
fn keys_starting(connection: &mut Connection, prefix: &str) -> RedisResult<BTreeSet<Vec<u8>>> {
    let (mut keys, mut cursor) = (BTreeSet::new(), 0u64);
    loop {
        let mut scan = cmd("SCAN");
        scan.arg(cursor).arg("MATCH").arg(format!("{prefix}*")).arg("COUNT").arg(KEYS_PER_REQUEST);
        let (next, found): (u64, Vec<Vec<u8>>) = match scan.query(connection) {
            Err(error) if matches!(error.code(), Some("NOPERM" | "ERR")) => return Ok(keys),
            reply => reply?,
        };
        keys.extend(found);
        if next == 0 {
            return Ok(keys);
        }
        cursor = next;
    }
}

impl Backend for Redis {
    fn draft(&self, id: &Id) -> io::Result<Option<Box<dyn Draft>>> {
        if self.talk(|connection| cmd("EXISTS").arg(snapshot_key(id)).query(connection))? {
            return Ok(None);
        }
        Ok(Some(Box::new(RedisDraft { redis: self.clone(), spool: SpooledTempFile::new(CHUNK_BYTES) })))
    }

    fn ids(&self, label: Option<&str>) -> io::Result<Vec<Id>> {
        let index = label.map_or(ALL_IDS.into(), label_key);
        let names: Vec<String> = self.talk(|connection| cmd("ZRANGE").arg(index).arg(0).arg(-1).query(connection))?;
        Ok(names.iter().filter_map(|name| Id::parse(name)).collect())
    }

    fn unindexed_ids(&self) -> io::Result<Vec<Id>> {
        let keys = self.talk(|connection| keys_starting(connection, SNAPSHOT_PREFIX))?;
        Ok(keys.iter().filter_map(|key| Id::parse(str::from_utf8(&key[SNAPSHOT_PREFIX.len()..]).ok()?)).collect())
    }

    fn descriptions(&self, ids: &[Id]) -> io::Result<Vec<Option<Vec<u8>>>> {
        let mut reads = redis::pipe();
        for id in ids {
            reads.cmd("HGET").arg(snapshot_key(id)).arg(DESCRIPTION);
        }
        if ids.is_empty() { Ok(Vec::new()) } else { self.talk(|connection| reads.query(connection)) }
    }

    fn raw(&self, snapshot: &Snapshot) -> io::Result<Box<dyn Read + Send>> {
        let chunks = Chunks {
            redis: self.clone(),
            snapshot: snapshot.clone(),
            next_field: 0,
            unfetched_bytes: snapshot.bytes(),
            chunk: Cursor::default(),
        };
        Ok(Box::new(chunks))
    }

    fn remove(&self, snapshots: &[Snapshot]) -> io::Result<()> {
        let mut removals = redis::pipe();
        for snapshot in snapshots {
            removals.cmd("DEL").arg(snapshot_key(&snapshot.id));
            for index in indexes(snapshot) {
                removals.cmd("ZREM").arg(index).arg(snapshot.id());
            }
        }
        // No transaction, since a server that is out of memory refuses those.
        if snapshots.is_empty() { Ok(()) } else { self.talk(|connection| removals.exec(connection)) }
    }

    fn now(&self) -> io::Result<SystemTime> {
        self.talk(server_time)
    }

    /// Takes the ids of evicted snapshots out of every index.
    fn sweep(&self) {
        let _ = self.talk(|connection| {
            for index in keys_starting(connection, LABEL_PREFIX)?.into_iter().chain([ALL_IDS.into()]) {
                let ids: Vec<String> = cmd("ZRANGE").arg(&index).arg(0).arg(-1).query(connection)?;
                for ids in ids.chunks(KEYS_PER_REQUEST) {
                    let mut tests = redis::pipe();
                    for id in ids {
                        tests.cmd("EXISTS").arg(format!("{SNAPSHOT_PREFIX}{id}"));
                    }
                    let exist: Vec<bool> = tests.query(connection)?;
                    let gone: Vec<_> = ids.iter().zip(exist).filter(|(_, exists)| !exists).map(|(id, _)| id).collect();
                    if !gone.is_empty() {
                        cmd("ZREM").arg(&index).arg(gone).exec(connection)?;
                    }
                }
            }
            Ok(())
        });
    }
}

struct RedisDraft {
    redis: Redis,
    spool: SpooledTempFile,
}

impl Draft for RedisDraft {
    fn commit(self: Box<Self>, snapshot: &mut Snapshot) -> io::Result<()> {
        let RedisDraft { redis, mut spool } = *self;
        spool.rewind()?;
        if redis.talk(|connection| upload(connection, spool, snapshot))? {
            return Ok(());
        }
        Err(io::Error::other(format!("Redis store: another writer took the id {}", snapshot.id())))
    }
}

/// Tells whether the id was still free.
fn upload(connection: &mut Connection, mut raw: impl Read, snapshot: &mut Snapshot) -> RedisResult<bool> {
    let key = snapshot_key(&snapshot.id);
    cmd("WATCH").arg(&key).exec(connection)?;
    if cmd("EXISTS").arg(&key).query(connection)? {
        return Ok(false);
    }
    let description = snapshot.seal(server_time(connection)?)?;
    cmd("MULTI").exec(connection)?;
    for field in 0u64.. {
        let mut chunk = Vec::new();
        if raw.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk)? == 0 {
            break;
        }
        cmd("HSET").arg(&key).arg(field).arg(chunk).exec(connection)?;
    }
    cmd("HSET").arg(&key).arg(DESCRIPTION).arg(description).exec(connection)?;
    for index in indexes(snapshot) {
        cmd("ZADD").arg(index).arg(snapshot.description.unix_micros).arg(snapshot.id()).exec(connection)?;
    }
    Ok(cmd("EXEC").query::<Option<Vec<i64>>>(connection)?.is_some())
}

impl Write for RedisDraft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spool.write(bytes).map_err(|error| io::Error::other(format!("temporary file: {error}")))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads an original a field at a time.
struct Chunks {
    redis: Redis,
    snapshot: Snapshot,
    next_field: u64,
    unfetched_bytes: u64,
    chunk: Cursor<Vec<u8>>,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 && self.unfetched_bytes > 0 {
            let key = snapshot_key(&self.snapshot.id);
            let chunk: Option<Vec<u8>> =
                self.redis.talk(|connection| cmd("HGET").arg(key).arg(self.next_field).query(connection))?;
            let chunk = chunk.filter(|chunk| (1..=self.unfetched_bytes).contains(&(chunk.len() as u64)));
            self.chunk = Cursor::new(chunk.ok_or_else(|| self.snapshot.cut_short())?);
            self.unfetched_bytes -= self.chunk.get_ref().len() as u64;
            self.next_field += 1;
        }
        self.chunk.read(buffer)
    }
}
