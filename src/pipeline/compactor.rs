//! The push interface that joins the stages.

use std::io::{self, Write};

use super::gate::Gate;
use crate::input::WINDOW_BYTES;
use crate::model::{Document, Dropped, Kind, PassedThrough, Report, note};
use crate::options::{Options, Profile};
use crate::output::Formatter;
use crate::output::notation::{self, Encoder, Folded, Screen};
use crate::panics;
use crate::parse::{Piece, Reader, Section, tree};
use crate::select::Profiler;
use crate::select::budget::{Budget, Fitted};
use crate::select::query::Answerer;
use crate::tokens::TokenCounter;

/// Past this, the start of an answer is written though one of its fields is still unknown.
const MAX_DOUBTFUL_BYTES: usize = 1024 * 1024;

/// Compacts a stream in bounded memory. The output depends only on the bytes pushed, not on how
/// they were split. Large input is folded on two more threads, which end with it.
pub struct Compactor<W: Write> {
    reader: Reader,
    tokens_in: Option<TokenCounter>,
    output: Output<W>,
    /// Why no input could satisfy the options.
    refusal: Option<String>,
}

impl<W: Write> Compactor<W> {
    /// Starts a run that writes to `writer`.
    pub fn new(options: &Options, writer: W) -> Self {
        Self::start(options, writer, WINDOW_BYTES)
    }

    /// Starts a run with a window of another size, for tests and fuzzers.
    #[cfg(any(test, fuzzing))]
    pub fn with_window(options: &Options, writer: W, window_bytes: usize) -> Self {
        Self::start(options, writer, window_bytes)
    }

    fn start(options: &Options, writer: W, window_bytes: usize) -> Self {
        let answerer = options.check().and_then(|()| Answerer::new(&options.query));
        let refusal = answerer.as_ref().err().map(ToString::to_string);
        let output = Output {
            answerer: answerer.ok().flatten(),
            stages: Stages::of(options),
            marker: None,
            doubtful: Vec::new(),
            profiler: Profiler::new(options),
            budget: Budget::new(options),
            gate: Gate::default(),
            for_people: None,
            formatter: Formatter::new(options),
            tokens: None,
            buffer: Vec::new(),
            report: Report::default(),
            writer,
        };
        Compactor { reader: Reader::new(options, window_bytes), tokens_in: None, output, refusal }
    }

    /// Has the report count o200k tokens as well as bytes, which is several times slower.
    pub fn counting_tokens(mut self) -> Self {
        (self.tokens_in, self.output.tokens) = (Some(TokenCounter::default()), Some(TokenCounter::default()));
        self
    }

    /// Lays the output out for a person: tables in aligned columns, and with `colour`, unhealthy
    /// values in ANSI colours. Such output may be larger than the input, and is not for `expand`.
    pub fn for_people(mut self, colour: bool) -> Self {
        self.output.for_people = Some((Screen { colour, width: None }, Encoder::default()));
        self
    }

    /// After [`Compactor::for_people`], shows rows that are wider than `columns` in parts that fit.
    pub fn fitting_width(mut self, columns: usize) -> Self {
        if let Some((screen, _)) = &mut self.output.for_people {
            screen.width = Some(columns);
        }
        self
    }

    /// Takes more input, and writes whatever is complete.
    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.check()?;
        self.output.report.bytes_in += bytes.len() as u64;
        self.tokens_in.iter_mut().for_each(|counter| counter.push(bytes));
        self.reader.push(bytes, &mut |piece| self.output.write(piece))?;
        self.output.catch_up(false)
    }

    /// Writes what is held without waiting for more, as when a live stream stalls. A named format and
    /// a token cap both need the end of the input, so they always wait.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.output.formatter.is_none() && self.output.budget.is_none() {
            self.reader.stall(&mut |piece| self.output.write(piece))?;
            self.output.catch_up(true)?;
            self.output.write_held()?;
            self.output.buffer.clear();
            self.output.send()?;
        }
        self.output.writer.flush()
    }

    /// Ends the input and writes the rest.
    pub fn finish(self) -> io::Result<Report> {
        self.finish_answer().map(|(report, _)| report)
    }

    /// The same, and tells whether a query, if there is one, found anything.
    pub(crate) fn finish_answer(mut self) -> io::Result<(Report, bool)> {
        self.check()?;
        self.reader.flush(&mut |piece| self.output.write(piece))?;
        self.output.catch_up(true)?;
        let has_found = self.output.write_endings()?;
        self.output.finish()?;
        self.output.report.textfsm_misses = self.reader.textfsm_misses().to_vec();
        self.output.writer.flush()?;
        let total = |counter: Option<TokenCounter>| counter.map(|counter| counter.total() as u64);
        let (tokens_in, tokens_out) = (total(self.tokens_in), total(self.output.tokens));
        Ok((Report { tokens_in, tokens_out, ..self.output.report }, has_found))
    }

    fn check(&self) -> io::Result<()> {
        self.refusal.as_deref().map_or(Ok(()), |why| Err(io::Error::new(io::ErrorKind::InvalidInput, why)))
    }
}

/// How a profile and a query combine.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stages {
    /// The query sees every field, and the profile shortens the records that match.
    QueryThenProfile,
    /// `--profile errors` chooses the records that go into the query's table.
    ProfileThenQuery,
    /// The fields that a query's table names outrank those that a profile would keep.
    QueryAlone,
}

impl Stages {
    fn of(options: &Options) -> Stages {
        match options.profile {
            _ if !options.query.makes_a_table() => Stages::QueryThenProfile,
            Profile::Errors => Stages::ProfileThenQuery,
            _ => Stages::QueryAlone,
        }
    }
}

struct Output<W> {
    answerer: Option<Answerer>,
    stages: Stages,
    /// The query's last line, which the budget must not cut.
    marker: Option<Document>,
    /// The start of an answer, while one of its fields is unknown.
    doubtful: Vec<u8>,
    profiler: Profiler,
    budget: Option<Budget>,
    gate: Gate,
    for_people: Option<(Screen, Encoder)>,
    formatter: Option<Formatter>,
    tokens: Option<TokenCounter>,
    buffer: Vec<u8>,
    report: Report,
    writer: W,
}

impl<W: Write> Output<W> {
    fn write(&mut self, piece: Piece) -> io::Result<()> {
        let (Piece::Parsed { raw, .. } | Piece::Opaque(raw, _)) = piece;
        self.buffer.clear();
        if panics::contain(|| self.select_and_render(piece)).is_none() {
            self.buffer.clear();
            self.select_and_render(Piece::Opaque(raw, PassedThrough::Fault));
        }
        self.formatter.as_ref().map_or(Ok(()), Formatter::check)?;
        self.deliver()
    }

    /// Writes the pieces that are folded by now, or with `wait`, all of them.
    fn catch_up(&mut self, wait: bool) -> io::Result<()> {
        self.buffer.clear();
        self.gate.catch_up(wait, &mut self.buffer, &mut self.report);
        self.deliver()
    }

    fn deliver(&mut self) -> io::Result<()> {
        let must_wait = self.must_wait();
        match &mut self.budget {
            Some(budget) => budget.hold(&self.buffer),
            None if must_wait => self.doubtful.append(&mut self.buffer),
            None => self.send()?,
        }
        Ok(())
    }

    /// Half of an answer is no use if the query then fails, so it waits until all its fields are known.
    fn must_wait(&self) -> bool {
        self.doubtful.len() < MAX_DOUBTFUL_BYTES && self.answerer.as_ref().is_some_and(Answerer::is_in_doubt)
    }

    /// Writes what the profile and the query add after the input, and tells whether the query found anything.
    fn write_endings(&mut self) -> io::Result<bool> {
        self.write_held()?;
        let Some(ending) = self.answerer.as_ref().map(Answerer::finish).transpose()? else { return Ok(true) };
        let dropped = || ending.omitted.iter().cloned().map(Dropped::Omitted).collect();
        if let Some(counts) = ending.counts {
            self.write_ending(Section::of(counts), dropped(), true)?;
        }
        if self.formatter.is_none() || !ending.is_complete {
            let mut marker = Document::default();
            marker.push_text(Kind::Note, 0, ending.marker.as_bytes());
            self.marker = Some(marker.clone());
            self.write_ending(Section::of(marker), dropped(), false)?;
        }
        Ok(!ending.is_empty)
    }

    /// Writes the log that the profile was still counting, if any.
    fn write_held(&mut self) -> io::Result<()> {
        let mut dropped = Vec::new();
        self.profiler.finish(&mut dropped).map_or(Ok(()), |section| self.write_ending(section, dropped, true))
    }

    /// Writes a section that stands for no input.
    fn write_ending(&mut self, section: Section, dropped: Vec<Dropped>, may_be_cut: bool) -> io::Result<()> {
        let piece = Piece::Parsed { raw: b"", clean: b"", sections: vec![section], dropped };
        if let Some(budget) = self.budget.as_mut().filter(|_| may_be_cut) {
            budget.consider(&piece);
        }
        self.buffer.clear();
        self.render(piece, true);
        self.deliver()
    }

    /// Writes what had to wait for the end of the input.
    fn finish(&mut self) -> io::Result<()> {
        self.buffer = match (&mut self.formatter, self.budget.take()) {
            (Some(formatter), _) => formatter.finish()?,
            (None, None) => Vec::new(),
            (None, Some(budget)) => {
                match budget.finish(&|documents| notation::encode(tree::joined(documents).iter().chain(&self.marker))) {
                    Fitted::Whole(text) => text,
                    Fitted::Cut(text, omitted) => {
                        self.report.passed_through.clear();
                        self.report.dropped.push(Dropped::Omitted(omitted));
                        text
                    }
                }
            }
        };
        self.send()
    }

    fn send(&mut self) -> io::Result<()> {
        if !self.doubtful.is_empty() {
            self.doubtful.append(&mut self.buffer);
            self.buffer = std::mem::take(&mut self.doubtful);
        }
        self.report.bytes_out += self.buffer.len() as u64;
        self.tokens.iter_mut().for_each(|counter| counter.push(&self.buffer));
        self.writer.write_all(&self.buffer)
    }

    fn select_and_render(&mut self, mut piece: Piece) {
        match (&mut piece, &mut self.answerer) {
            (Piece::Parsed { sections, dropped, .. }, _) => {
                for mut section in std::mem::take(sections) {
                    sections.extend(self.select(&mut section, dropped));
                    sections.push(section);
                }
            }
            // A live stream's unfinished line may be a prompt that waits for an answer.
            (Piece::Opaque(_, PassedThrough::NotSmaller), _) | (Piece::Opaque(..), None) => {}
            (Piece::Opaque(raw, _), Some(answerer)) => return answerer.skip(raw.len()),
        }
        if let Some(budget) = &mut self.budget {
            budget.consider(&piece);
        }
        self.render(piece, self.answerer.is_some());
    }

    /// Returns what the profile held of earlier sections, which goes before this one.
    fn select(&mut self, section: &mut Section, dropped: &mut Vec<Dropped>) -> Option<Section> {
        for spec in section.embedded.iter().map(|output| &output.spec).chain([&section.spec]).flatten() {
            note(&mut self.report.families, spec.name.clone());
        }
        if self.stages == Stages::ProfileThenQuery {
            self.profiler.drop_fine_records(section, dropped);
        }
        if let Some(answerer) = &mut self.answerer {
            answerer.apply(section);
        }
        if self.stages == Stages::QueryThenProfile { self.profiler.apply(section, dropped) } else { None }
    }

    /// A piece that `is_answer` is written even if its input is smaller.
    fn render(&mut self, mut piece: Piece, is_answer: bool) {
        // The budget keeps its own copy, and a named format joins the parts of a long tree itself.
        if let (Piece::Parsed { sections, .. }, true, None) = (&mut piece, is_answer, &self.formatter) {
            sections.iter_mut().for_each(|section| tree::close_ends(&mut section.document));
        }
        if let Some(formatter) = &mut self.formatter {
            formatter.take(piece, &mut self.buffer, &mut self.report);
        } else if let Some((screen, encoder)) = &mut self.for_people {
            // Padding costs a person nothing, so no gate applies.
            match piece {
                Piece::Parsed { sections, .. } => {
                    encoder.append(
                        &Folded::of(sections.iter().map(|section| &section.document), Some(*screen)),
                        &mut self.buffer,
                    );
                }
                Piece::Opaque(raw, _) => {
                    encoder.close(raw, &mut self.buffer);
                    self.buffer.extend_from_slice(raw);
                }
            }
        } else if self.budget.as_ref().is_none_or(Budget::may_fit) {
            match piece {
                Piece::Parsed { sections, dropped, .. } if is_answer => {
                    self.gate.write_answer(sections.iter().map(|section| &section.document), &mut self.buffer);
                    dropped.into_iter().for_each(|drop| note(&mut self.report.dropped, drop));
                }
                piece => self.gate.render(piece, &mut self.buffer, &mut self.report),
            }
            // The budget must see each piece's size before it is offered the next.
            if self.budget.is_some() {
                self.gate.catch_up(true, &mut self.buffer, &mut self.report);
            }
        } else if let Piece::Parsed { dropped, .. } = piece {
            dropped.into_iter().for_each(|drop| note(&mut self.report.dropped, drop));
        }
    }
}

/// The result of [`compact`].
#[derive(Clone, Debug)]
pub struct Compacted {
    /// The compact text. It is UTF-8 if the input was.
    pub text: Vec<u8>,
    /// The families found and what was dropped.
    pub report: Report,
}

/// Compacts a whole buffer. It fails only if `options` ask for something that the input cannot give.
pub fn compact(input: &[u8], options: &Options) -> io::Result<Compacted> {
    let mut text = Vec::new();
    let mut compactor = Compactor::new(options, &mut text);
    compactor.push(input)?;
    let report = compactor.finish()?;
    Ok(Compacted { text, report })
}
