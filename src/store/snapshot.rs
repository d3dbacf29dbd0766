//! A snapshot's id and description, and the form in which they are stored.

use std::io::{self, ErrorKind};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::options::Options;

/// Every later release must read this version. New fields need no new version.
const FORMAT_VERSION: u64 = 1;
/// Digits cost a third of a token each, half as much as letters.
const ID_DIGITS: u32 = 9;
const MAX_LABEL_BYTES: usize = 1024;

/// `s` and nine digits, so it is safe in any path or key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Id(String);

impl Id {
    pub fn random() -> Id {
        Id(format!("s{}", fastrand::u32(10u32.pow(ID_DIGITS - 1)..10u32.pow(ID_DIGITS))))
    }

    pub fn parse(text: &str) -> Option<Id> {
        let digits = text.strip_prefix('s')?;
        (digits.len() == ID_DIGITS as usize && digits.bytes().all(|b| b.is_ascii_digit())).then(|| Id(text.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Fails unless `label` can label a snapshot: any one line of text that is not shaped like an id.
pub fn check_label(label: &str) -> io::Result<()> {
    let fault = if label.trim().is_empty() {
        "be empty".into()
    } else if label.len() > MAX_LABEL_BYTES {
        format!("be longer than {MAX_LABEL_BYTES} bytes")
    } else if label.contains(char::is_control) {
        "hold a control character".into()
    } else if Id::parse(label).is_some() {
        "look like a snapshot id".into()
    } else {
        return Ok(());
    };
    Err(io::Error::new(ErrorKind::InvalidInput, format!("a label cannot {fault}")))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Description {
    version: u64,
    pub unix_micros: u64,
    pub bytes: u64,
    label: Option<String>,
    command: Option<String>,
    platform: Option<String>,
    /// Only for display: a transcript may go on with other commands, so it is no hint.
    pub echoed_command: Option<String>,
}

/// What is known about one saved original.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) id: Id,
    pub(super) description: Description,
    fault: Option<String>,
}

impl Snapshot {
    pub(super) fn new(id: Id, label: Option<&str>, options: &Options) -> Snapshot {
        let description = Description {
            version: FORMAT_VERSION,
            label: label.map(String::from),
            command: options.command.clone(),
            platform: options.platform.clone(),
            ..Description::default()
        };
        Snapshot { id, description, fault: None }
    }

    /// An unreadable description still gives a snapshot, so that it can be named and removed.
    pub(super) fn from_json(id: Id, json: &[u8]) -> Snapshot {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let description = match serde_json::from_slice(json) {
            Ok(Versioned { version }) if version > FORMAT_VERSION => {
                Err(format!("has format version {version}, which needs a newer nterse"))
            }
            _ => serde_json::from_slice(json).map_err(|error| format!("is damaged: {error}")),
        };
        match description {
            Ok(description) => Snapshot { id, description, fault: None },
            Err(fault) => Snapshot { id, description: Description::default(), fault: Some(fault) },
        }
    }

    /// Dates the snapshot and gives its stored description.
    pub(super) fn seal(&mut self, now: SystemTime) -> io::Result<String> {
        self.description.unix_micros = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
        Ok(serde_json::to_string(&self.description)? + "\n")
    }

    pub(super) fn answers_to(&self, name: &str) -> bool {
        self.fault.is_some() || self.id() == name || self.label() == Some(name)
    }

    pub(super) fn cut_short(&self) -> io::Error {
        io::Error::new(ErrorKind::InvalidData, format!("snapshot {} is damaged or was just removed", self.id()))
    }

    /// Fails if the snapshot is damaged or in a newer format. Then only its id is known.
    pub fn check(&self) -> io::Result<()> {
        match &self.fault {
            Some(fault) => Err(io::Error::new(ErrorKind::InvalidData, format!("snapshot {} {fault}", self.id()))),
            None => Ok(()),
        }
    }

    /// The short name that fetches it.
    pub fn id(&self) -> &str {
        self.id.as_str()
    }

    /// The label that it was saved under.
    pub fn label(&self) -> Option<&str> {
        self.description.label.as_deref()
    }

    /// The command as hinted, or else as first echoed.
    pub fn command(&self) -> Option<&str> {
        self.description.command.as_deref().or(self.description.echoed_command.as_deref())
    }

    /// The platform as hinted.
    pub fn platform(&self) -> Option<&str> {
        self.description.platform.as_deref()
    }

    /// When its input ended.
    pub fn time(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_micros(self.description.unix_micros)
    }

    /// The size of the original.
    pub fn bytes(&self) -> u64 {
        self.description.bytes
    }

    /// `options`, with the hints that it lacks taken from those that were saved.
    pub fn hints(&self, options: &Options) -> Options {
        let mut options = options.clone();
        options.command = options.command.or_else(|| self.description.command.clone());
        options.platform = options.platform.or_else(|| self.description.platform.clone());
        options
    }
}
