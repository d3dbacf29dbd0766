//! One of the two captures, with its lines read as values.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;

use foldhash::HashSet;

use super::capture::Capture;
use super::columns::Headings;
use super::vocabulary::{Signs, Vocabulary};
use crate::model::{Document, Kind, Line, Type, ValueKind};
use crate::parse::names::{Named, Names, Place};
use crate::parse::records;
use crate::spec::Spec;
use crate::text::duration::Duration;
use crate::text::lexer::{self, Word};
use crate::text::{hash, mix, scan};

/// A field's whole value, or else one word or mark from between the values.
#[derive(Clone, Debug)]
pub struct Piece<'c> {
    pub text: &'c [u8],
    /// Where it is in a text line. For a cell, it starts at the column's index.
    pub range: Range<usize>,
    pub label: &'c [u8],
    /// `None` for what lies between values.
    pub kind: Option<ValueKind>,
}

pub struct Side<'c> {
    pub capture: &'c Capture,
    pub document: &'c Document,
    pub vocabulary: &'c Vocabulary,
    /// For each node, a hash of its lines and their nesting.
    pub hashes: Vec<u64>,
    /// Each part's spec, if the other side has it too. A key that only one side knows would match nothing.
    specs: Vec<Option<&'c Spec>>,
    headings: OnceCell<Headings>,
    encrypted_keys: OnceCell<Vec<Range<usize>>>,
    /// The last header asked about, and its column of names.
    last_name_column: Cell<Option<(usize, usize)>>,
    buffers: RefCell<(Names<'c>, Vec<Named<'c>>, Vec<Word>)>,
}

impl<'c> Side<'c> {
    pub fn new(capture: &'c Capture, other: &Capture, vocabulary: &'c Vocabulary) -> Side<'c> {
        let document = &capture.document;
        let mut hashes = vec![0; document.lines.len()];
        for (at, line) in document.lines.iter().enumerate().rev() {
            let own = match line.kind {
                Kind::Member(kind) => document.cells(line).fold(kind as u64, |sum, cell| mix(sum, hash(cell))),
                _ if line.has_cells() => document.cells(line).fold(0, |sum, cell| mix(sum, hash(cell))),
                _ => hash(document.text(line)),
            };
            hashes[at] = hash(document.children(at).fold(own, |sum, child| mix(sum, hashes[child])));
        }
        let names: HashSet<&str> = other.parts.iter().filter_map(|part| Some(&*part.spec.as_ref()?.name)).collect();
        let specs = capture.parts.iter().map(|part| part.spec.as_deref().filter(|spec| names.contains(&*spec.name)));
        let specs = specs.collect();
        let buffers = RefCell::new((Names::new(document), Vec::new(), Vec::new()));
        Side {
            capture,
            document,
            vocabulary,
            hashes,
            specs,
            headings: OnceCell::new(),
            encrypted_keys: OnceCell::new(),
            last_name_column: Cell::new(None),
            buffers,
        }
    }

    pub fn line(&self, at: usize) -> &'c Line {
        &self.document.lines[at]
    }

    pub fn has_children(&self, at: usize) -> bool {
        self.document.end(at) > at + 1
    }

    /// The key of the member at `at`. It is empty for an item, and for any other line.
    pub fn key(&self, at: usize) -> &'c [u8] {
        if self.member(at).is_some() { self.document.cell(self.line(at), 0) } else { b"" }
    }

    pub fn member(&self, at: usize) -> Option<Type> {
        match self.line(at).kind {
            Kind::Member(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn is_scalar(&self, at: usize) -> bool {
        self.member(at).is_some_and(Type::is_scalar)
    }

    /// The text of a line that has no cells, without its indentation. It is empty for any other line.
    pub fn text(&self, at: usize) -> &'c [u8] {
        let line = self.line(at);
        if line.has_cells() { b"" } else { self.document.text(line).trim_ascii() }
    }

    pub fn is_config(&self, at: usize) -> bool {
        self.capture.part(at).is_config
    }

    pub fn signs(&self, at: usize, label: &[u8]) -> Signs {
        self.vocabulary.signs(label, self.spec(at))
    }

    pub fn spec(&self, at: usize) -> Option<&'c Spec> {
        self.specs[self.capture.part_index(at)]
    }

    /// Whether line `at` is in the body of an encrypted private key, which FortiOS encrypts afresh each time.
    pub fn is_in_encrypted_key(&self, at: usize) -> bool {
        let keys = self.encrypted_keys.get_or_init(|| {
            let (mut keys, mut start) = (Vec::new(), None);
            for line in 0..self.document.lines.len() {
                match self.text(line) {
                    text if text.ends_with(b"-----BEGIN ENCRYPTED PRIVATE KEY-----") => start = Some(line + 1),
                    text if text.starts_with(b"-----END ") => keys.extend(start.take().map(|start| start..line)),
                    text if text.contains(&b' ') && !text.starts_with(b"<secret") => start = None,
                    _ => {}
                }
            }
            keys
        });
        keys.get(keys.partition_point(|key| key.end <= at)).is_some_and(|key| key.contains(&at))
    }

    /// If line `at` is a row, the column that names it.
    pub fn name_column(&self, at: usize) -> Option<usize> {
        let header = (self.line(at).kind == Kind::Row).then(|| self.document.header(at))??;
        let known = self.last_name_column.get().filter(|known| known.0 == header);
        self.last_name_column.set(known.or_else(|| Some((header, records::name_column(self.document, header)))));
        self.last_name_column.get().map(|known| known.1)
    }

    /// Replaces `pieces` with the values of line `at`, and with `all`, the words and marks between them too.
    pub fn pieces(&self, at: usize, all: bool, pieces: &mut Vec<Piece<'c>>) {
        pieces.clear();
        let (names, fields, words) = &mut *self.buffers.borrow_mut();
        fields.clear();
        names.of_line(at, fields);
        let line = self.line(at);
        if line.has_cells() {
            for (column, field) in fields.iter().enumerate() {
                let (text, label) = (field.value, field.label);
                pieces.push(Piece { text, range: column..column, label, kind: Some(field.kind) });
            }
            return;
        }
        let text = self.document.text(line);
        let mut done = 0;
        for field in fields.iter().filter(|field| !field.is_text() && !field.value.is_empty()) {
            let Place::Text { value, .. } = field.place else { continue };
            let (mut range, mut kind) = (value.range(), field.kind);
            if range.start < done {
                continue;
            }
            // The commas of `6 days, 23 hours` part fields, but not the value.
            let may_be_time = matches!(kind, ValueKind::Time | ValueKind::Figure);
            if let Some(time) = may_be_time.then(|| Duration::parse(&text[range.start..])).flatten() {
                let end = range.start + time.length;
                let ago = if text[end..].starts_with(b" ago") { " ago".len() } else { 0 };
                if kind == ValueKind::Time || ago > 0 {
                    (range.end, kind) = (range.end.max(end + ago), ValueKind::Time);
                }
            }
            if all {
                push_words(text, done..range.start, words, pieces);
            }
            done = range.end;
            pieces.push(Piece { text: &text[range.clone()], range, label: field.label, kind: Some(kind) });
        }
        if all {
            push_words(text, done..text.len(), words, pieces);
        }
        let unlabelled = pieces.iter().filter(|piece| piece.kind.is_some() && piece.label.is_empty()).count();
        if line.kind == Kind::Text && (unlabelled > 1 || line.aligned) {
            self.headings.get_or_init(|| Headings::new(self.document)).label(self, at, words, pieces);
        }
    }
}

fn push_words<'c>(text: &'c [u8], within: Range<usize>, words: &mut Vec<Word>, pieces: &mut Vec<Piece<'c>>) {
    let mut push =
        |range: Range<usize>| pieces.push(Piece { text: &text[range.clone()], range, label: b"", kind: None });
    lexer::lex(&text[within.clone()], words);
    let spans = words.iter().map(|word| within.start + word.span.start as usize..within.start + word.span.end as usize);
    let mut done = within.start;
    for word in spans.filter(|word| !word.is_empty()).chain(Some(within.end..within.end)) {
        for mark in done..word.start {
            // The dots that lead to a value are padding.
            let is_leader = text[mark] == b'.' && mark > done && text[mark - 1] == b'.';
            if !text[mark].is_ascii_whitespace() && !is_leader {
                push(mark..mark + 1);
            }
        }
        done = word.end;
        if !word.is_empty() {
            push(word);
        }
    }
}

impl Piece<'_> {
    /// The same for pieces that differ in padding at most.
    pub fn hash(&self) -> u64 {
        match self.kind {
            Some(ValueKind::FreeText) => hash(self.text),
            _ => hash_words(self.text),
        }
    }
}

pub fn hash_words(text: &[u8]) -> u64 {
    scan::words(text).fold(0, |sum, word| mix(sum, hash(word)))
}
