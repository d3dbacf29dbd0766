//! The lines that may yet be shown, in bounded memory.

use bstr::ByteSlice;

use super::rank::{self, Candidate, Source};
use crate::input::prompt::host_of;
use crate::model::{Document, Kind, Line, Role, Type};
use crate::select::{Selection, Shown};
use crate::text::{hash, mix};

const CUT_SHORT: &[u8] = b" [rest of line omitted]";

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub lines: usize,
    pub records: usize,
    /// Records that are shown without some of their lines.
    pub partial: usize,
    pub faults: usize,
}

pub struct Pool {
    parts: Vec<Part>,
    /// Those of all the parts, in order.
    candidates: Vec<Candidate>,
    bytes: usize,
    max_bytes: usize,
    /// Of a longer line, only the start is shown.
    max_line_bytes: usize,
    source: Source,
    pub seen: Counts,
}

struct Part {
    document: Document,
    /// For each line, how many lines its node had in the input.
    sizes: Vec<u32>,
    /// Where its candidates end.
    end: usize,
}

impl Part {
    fn bytes(&self) -> usize {
        size_of::<Part>() + self.document.size() + self.sizes.len() * (size_of::<Candidate>() + size_of::<u32>())
    }

    /// The lines that `candidates` need, in order.
    fn lines_for<'c>(&self, candidates: impl Iterator<Item = &'c Candidate>, also: Option<usize>) -> Vec<usize> {
        let mut lines: Vec<usize> = also.into_iter().collect();
        for candidate in candidates {
            lines.extend(
                (candidate.first..candidate.first + candidate.count).chain(candidate.needs).map(|at| at as usize),
            );
        }
        let mut is_needed = vec![false; self.document.lines.len()];
        for at in lines {
            let mut line = Some(at);
            while let Some(at) = line.filter(|&at| !is_needed[at]) {
                (is_needed[at], line) = (true, self.document.parent(at));
            }
        }
        (0..is_needed.len()).filter(|&at| is_needed[at]).collect()
    }

    fn select(&self, lines: &[usize], shown: &mut Shown) -> Document {
        let mut selection = Selection::new(&self.document);
        for &at in lines {
            selection.keep_line(at);
        }
        selection.finish(shown)
    }
}

impl Pool {
    pub fn new(max_bytes: usize, max_line_bytes: usize) -> Pool {
        let (source, seen) = (Source::default(), Counts::default());
        Pool { parts: Vec::new(), candidates: Vec::new(), bytes: 0, max_bytes, max_line_bytes, source, seen }
    }

    /// Takes a linked document and its candidates, which are in order.
    pub fn add(&mut self, document: &Document, candidates: Vec<Candidate>, continued: bool) {
        self.seen.lines += document.lines.iter().filter(|line| !line.reminder).count();
        self.seen.records += document.records().count();
        self.seen.faults += candidates.iter().filter(|candidate| candidate.is_fault()).count();
        self.source.command += u32::from(!continued);
        let mut at = 0;
        for mut candidate in candidates {
            while at <= candidate.first as usize {
                self.follow(document, at);
                at += 1;
            }
            candidate.source = self.source;
            self.candidates.push(candidate);
        }
        for at in at..document.lines.len() {
            self.follow(document, at);
        }
        let sizes = (0..document.lines.len()).map(|at| (document.end(at) - at) as u32).collect();
        let part = Part { document: self.shortened(document), sizes, end: self.candidates.len() };
        self.bytes += part.bytes();
        self.parts.push(part);
        if self.bytes > 2 * self.max_bytes {
            self.prune();
        }
    }

    /// A copy of `document` in which no line of text is too long to show.
    fn shortened(&self, document: &Document) -> Document {
        let is_long = |line: &Line| !line.has_cells() && document.text(line).len() > self.max_line_bytes;
        if !document.lines.iter().any(is_long) {
            return document.clone();
        }
        let mut copy = Document::new(document.syntax);
        for line in &document.lines {
            if !is_long(line) {
                copy.push_from(document, line);
                continue;
            }
            let start = &document.text(line)[..self.max_line_bytes - CUT_SHORT.len()];
            let end = start.char_indices().next_back().map_or(0, |(last, ..)| last);
            copy.push_text(line.kind, line.depth, &[&start[..end], CUT_SHORT].concat()).take_place_of(line);
        }
        copy.link();
        copy
    }

    /// Notes the host or the command that line `at` starts.
    fn follow(&mut self, document: &Document, at: usize) {
        let line = &document.lines[at];
        match (line.role, line.kind) {
            _ if line.reminder => {}
            (_, Kind::Member(Type::Output)) => self.source.command += 1,
            (Role::Host, Kind::Text | Kind::Exact) => self.source.host = hash(document.text(line)),
            (Role::Command, Kind::Text | Kind::Exact) if document.parent(at).is_none() => {
                self.source.host = host_of(document.text(line)).map_or(self.source.host, hash);
            }
            _ => {}
        }
    }

    /// The candidates' indexes, most needed first.
    pub fn order(&self) -> Vec<usize> {
        rank::order(&self.candidates)
    }

    pub fn is_fault(&self, candidate: usize) -> bool {
        self.candidates[candidate].is_fault()
    }

    /// Calls `take` with each part and those of its candidates that are `chosen`.
    fn for_each_part(&self, chosen: &[usize], mut take: impl FnMut(usize, &mut dyn Iterator<Item = &Candidate>)) {
        let mut chosen = chosen.to_vec();
        chosen.sort_unstable();
        let mut rest = &chosen[..];
        for (index, part) in self.parts.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|&candidate| candidate < part.end));
            take(index, &mut own.iter().map(|&candidate| &self.candidates[candidate]));
        }
    }

    /// Keeps the candidates that are most needed, in about `max_bytes`.
    fn prune(&mut self) {
        let mut best = self.order();
        best.truncate((best.len() as f64 * self.max_bytes as f64 / self.bytes as f64) as usize);
        let (mut parts, mut candidates, mut shown) = (Vec::new(), Vec::new(), Shown::default());
        self.for_each_part(&best, |index, chosen| {
            let (part, start) = (&self.parts[index], candidates.len());
            candidates.extend(chosen.copied());
            // The next document's reminders stand for the lines that the last line is under.
            let open = part.document.lines.len().checked_sub(1).filter(|_| index + 1 == self.parts.len());
            let lines = part.lines_for(candidates[start..].iter(), open);
            let moved = |at: u32| lines.partition_point(|&line| line < at as usize) as u32;
            for candidate in &mut candidates[start..] {
                (candidate.first, candidate.needs) = (moved(candidate.first), candidate.needs.map(moved));
            }
            let (document, sizes) = (part.select(&lines, &mut shown), lines.iter().map(|&at| part.sizes[at]).collect());
            if !lines.is_empty() {
                parts.push(Part { document, sizes, end: candidates.len() });
            }
        });
        self.bytes = parts.iter().map(Part::bytes).sum();
        (self.parts, self.candidates) = (parts, candidates);
    }

    /// The documents that show the `chosen` candidates.
    pub fn select(&self, chosen: &[usize]) -> (Vec<Document>, Counts) {
        let faults = chosen.iter().filter(|&&candidate| self.is_fault(candidate)).count();
        let (mut documents, mut counts, mut shown) =
            (Vec::new(), Counts { faults, ..Counts::default() }, Shown::default());
        self.for_each_part(chosen, |index, chosen| {
            let part = &self.parts[index];
            let lines = part.lines_for(chosen, None);
            let mut document = part.select(&lines, &mut shown);
            let is_partial = |document: &Document, at: usize| document.end(at) - at < part.sizes[lines[at]] as usize;
            counts.lines += document.lines.iter().filter(|line| !line.reminder).count();
            counts.records += document.records().count();
            counts.partial += document.records().filter(|&at| is_partial(&document, at)).count();
            // Under one template with whole records, a record shown in part would seem to lack the rest.
            for at in 0..lines.len() {
                if document.lines[at].kind == Kind::Text && is_partial(&document, at) {
                    let shapes = document.lines[at..document.end(at)].iter().map(|line| line.shape.into());
                    document.lines[at].shape = (shapes.fold(1, mix) >> 32) as u32;
                }
            }
            if !lines.is_empty() {
                documents.push(document);
            }
        });
        (documents, counts)
    }
}
