//! A whole input as one linked document.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;

use bstr::ByteSlice;

use super::vocabulary::phrase;
use crate::input::{WINDOW_BYTES, stamps};
use crate::model::{Document, Kind, PassedThrough, Role, Syntax, Type};
use crate::options::Options;
use crate::parse::{Piece, Reader, Section};
use crate::spec::Spec;
use crate::spec::common::volatile::CONFIGURATION;
use crate::text::{hash, mix, scan};

/// The most memory that one capture's document may take.
const MAX_CAPTURE_BYTES: usize = 1 << 30;

/// A capture held in memory, ready to compare.
///
/// ```
/// use nterse::{Capture, Options};
///
/// let options = Options::default();
/// let old = Capture::read(&b"Gi0/1 is up\n  4 CRC\nGi0/2 is up\n  0 CRC\n"[..], &options)?;
/// let new = Capture::read(&b"Gi0/2 is up\n  0 CRC\nGi0/1 is up\n  9 CRC\n"[..], &options)?;
/// let difference = old.diff(&new);
/// assert_eq!((difference.unchanged, difference.changed), (1, 1));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Capture {
    pub(super) document: Document,
    pub(super) parts: Vec<Part>,
    pub(super) options: Options,
    /// A hash of the input as it came, which shows a change in what redaction withheld.
    pub(super) input_hash: u64,
    /// A terminal had put the time before each line.
    pub(super) had_stamps: bool,
}

/// What is known of the lines from `start` up to the next part.
#[derive(Clone, Default)]
pub struct Part {
    pub start: usize,
    pub command: Option<String>,
    pub spec: Option<Arc<Spec>>,
    /// It is configuration, in any syntax.
    pub is_config: bool,
}

impl Capture {
    /// Reads all of `input`, with the hints and choices in `options`. Read both sides of a comparison with the same
    /// `options` or their clones, so that redacted secrets can be compared. Past 1 GiB of memory it fails with
    /// [`io::ErrorKind::FileTooLarge`].
    pub fn read(mut input: impl Read, options: &Options) -> io::Result<Capture> {
        let mut reader = Reader::new(options, WINDOW_BYTES).without_stamps();
        let (mut joiner, mut chunk) = (Joiner::default(), Vec::new());
        let mut input_hash = 0;
        while input.by_ref().take(WINDOW_BYTES as u64).read_to_end(&mut chunk)? > 0 {
            reader.push(&chunk, &mut |piece| joiner.take(piece))?;
            input_hash = mix(input_hash, hash(&chunk));
            chunk.clear();
        }
        reader.flush(&mut |piece| joiner.take(piece))?;
        joiner.end_unparsed();
        if let (bytes @ 1.., hash) = joiner.binary {
            joiner.push_unparsed(format!("binary data: {bytes} bytes, hash {hash:016x}\n").as_bytes());
        }
        joiner.document.link();
        let Joiner { document, parts, had_stamps, .. } = joiner;
        Ok(Capture { document, parts, options: options.clone(), input_hash, had_stamps })
    }

    /// Sets [`Options::fetch_hint`] for the markers of a comparison with this capture, once it is known.
    pub fn with_fetch_hint(mut self, hint: &str) -> Capture {
        self.options.fetch_hint = Some(hint.into());
        self
    }

    /// The same words with no structure, to compare line by line.
    pub(super) fn as_plain_lines(&self) -> Capture {
        let mut joiner = Joiner::default();
        for line in &self.document.lines {
            joiner.push_unparsed(&[&self.document.words(line), &b"\n"[..]].concat());
        }
        joiner.document.link();
        Capture { document: joiner.document, parts: joiner.parts, options: self.options.clone(), ..*self }
    }

    /// Whether redaction put a marker in place of text that it could not search.
    pub(super) fn has_withheld_text(&self) -> bool {
        let document = &self.document;
        self.options.redacts() && document.lines.iter().any(|line| document.words(line).contains_str("[withheld: "))
    }

    /// The spec of its only command.
    pub(super) fn spec(&self) -> Option<&Spec> {
        let mut specs = self.parts.iter().filter_map(|part| part.spec.as_deref());
        specs.next().filter(|first| specs.all(|other| other.name == first.name))
    }

    pub(super) fn part(&self, at: usize) -> &Part {
        &self.parts[self.part_index(at)]
    }

    pub(super) fn part_index(&self, at: usize) -> usize {
        self.parts.partition_point(|part| part.start <= at) - 1
    }
}

#[derive(Default)]
struct Joiner {
    document: Document,
    parts: Vec<Part>,
    /// The start of a line of text that was not parsed.
    unparsed: Vec<u8>,
    /// The length and hash of the binary data, which has no lines.
    binary: (usize, u64),
    had_stamps: bool,
}

impl Joiner {
    fn take(&mut self, piece: Piece) -> io::Result<()> {
        match piece {
            Piece::Parsed { sections, .. } => sections.iter().for_each(|section| self.push_section(section)),
            Piece::Opaque(raw, PassedThrough::Binary) => {
                let hash = raw.iter().fold(self.binary.1, |hash, &byte| mix(hash, u64::from(byte) + 1));
                self.binary = (self.binary.0 + raw.len(), hash);
            }
            Piece::Opaque(raw, _) => self.push_unparsed(raw),
        }
        if self.document.size() + self.unparsed.len() > MAX_CAPTURE_BYTES {
            let message = format!("too large: a capture may take up to {} MiB of memory", MAX_CAPTURE_BYTES >> 20);
            return Err(io::Error::new(ErrorKind::FileTooLarge, message));
        }
        Ok(())
    }

    fn push_section(&mut self, section: &Section) {
        self.end_unparsed();
        let document = &section.document;
        let part = |command: &Option<String>, spec: &Option<Arc<Spec>>, syntax: Syntax| {
            let is_config = syntax == Syntax::Config || command.as_deref().is_some_and(shows_configuration);
            Part { start: 0, command: command.clone(), spec: spec.clone(), is_config }
        };
        // Each part that is open, with the line at which it ends.
        let mut open = vec![(part(&section.command, &section.spec, document.syntax), usize::MAX)];
        self.start_part(&open[0].0);
        for (at, line) in document.lines.iter().enumerate() {
            while open.pop_if(|(_, end)| *end == at).is_some() {
                self.start_part(&open[open.len() - 1].0);
            }
            let is_stamps_marker = !line.has_cells() && document.text(line) == stamps::MARKER;
            self.had_stamps |= is_stamps_marker;
            if !line.reminder && !is_stamps_marker {
                self.document.push_from(document, line);
            }
            let outer = &open[open.len() - 1].0;
            let inner = match line.kind {
                Kind::Member(Type::Output) => {
                    let output = &section.embedded[line.shape as usize];
                    part(&output.command, &output.spec, output.syntax)
                }
                Kind::Member(Type::Object | Type::List)
                    if !outer.is_config && is_config_key(document.cell(line, 0)) =>
                {
                    Part { is_config: true, ..outer.clone() }
                }
                _ => continue,
            };
            self.start_part(&inner);
            open.push((inner, document.end(at)));
        }
    }

    fn start_part(&mut self, part: &Part) {
        let spec = |part: &Part| part.spec.as_ref().map(Arc::as_ptr);
        let is_same =
            |last: &Part| (&last.command, spec(last), last.is_config) == (&part.command, spec(part), part.is_config);
        if self.parts.last().is_some_and(is_same) {
            return;
        }
        self.parts.push(Part { start: self.document.lines.len(), ..part.clone() });
    }

    /// Text that was not parsed is compared line by line, as configuration is.
    fn push_unparsed(&mut self, text: &[u8]) {
        self.start_part(&Part { is_config: true, ..Part::default() });
        for line in text.lines_with_terminator() {
            self.unparsed.extend_from_slice(line);
            if line.ends_with(b"\n") {
                self.end_unparsed();
            }
        }
    }

    fn end_unparsed(&mut self) {
        if !self.unparsed.trim_ascii().is_empty() {
            self.document.push_text(Kind::Exact, 0, self.unparsed.trim_ascii_end()).role = Role::Record;
        }
        self.unparsed.clear();
    }
}

/// `show running-config`, `sh run` or `/export`. The `run` that opens a Junos command is no sign.
fn shows_configuration(command: &str) -> bool {
    scan::words(&phrase(command.strip_prefix("run ").unwrap_or(command).as_bytes()))
        .any(|word| CONFIGURATION.contains(word))
}

/// `configuration`, or with a module's name, `openconfig-system:config`.
fn is_config_key(key: &[u8]) -> bool {
    CONFIGURATION.contains(key.rsplit_str(":").next().unwrap_or(key))
}
