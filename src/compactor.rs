//! The push interface that joins the stages.

use std::io::{self, Write};

use crate::fault;
use crate::input::WINDOW_BYTES;
use crate::options::Options;
use crate::reader::{Piece, Reader};
use crate::reduce::Profiler;
use crate::render::{Formatter, Gate};
use crate::report::{PassedThrough, Report, note};

/// Compacts a stream in bounded memory. The output depends only on the bytes pushed, not on how
/// they were split.
pub struct Compactor<W: Write> {
    reader: Reader,
    output: Output<W>,
}

impl<W: Write> Compactor<W> {
    /// Starts a run that writes to `writer`.
    pub fn new(options: &Options, writer: W) -> Self {
        Self::with_window(options, writer, WINDOW_BYTES)
    }

    pub(crate) fn with_window(options: &Options, writer: W, window_bytes: usize) -> Self {
        let output = Output {
            profiler: Profiler::new(options),
            gate: Gate::default(),
            formatter: Formatter::new(options),
            buffer: Vec::new(),
            report: Report::default(),
            writer,
        };
        Compactor { reader: Reader::new(options, window_bytes), output }
    }

    /// Takes more input, and writes whatever is complete.
    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.output.report.bytes_in += bytes.len() as u64;
        self.reader.push(bytes, &mut |piece| self.output.write(piece))
    }

    /// Writes what is held without waiting for more, as when a live stream stalls. A named format always waits.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.output.formatter.is_some() {
            return Ok(());
        }
        self.reader.stall(&mut |piece| self.output.write(piece))?;
        self.output.writer.flush()
    }

    /// Ends the input and writes the rest.
    pub fn finish(mut self) -> io::Result<Report> {
        self.reader.flush(&mut |piece| self.output.write(piece))?;
        if let Some(formatter) = &self.output.formatter {
            let text = formatter.finish()?;
            self.output.report.bytes_out = text.len() as u64;
            self.output.writer.write_all(&text)?;
        }
        self.output.report.textfsm_misses = self.reader.textfsm_misses().to_vec();
        self.output.writer.flush()?;
        Ok(self.output.report)
    }
}

struct Output<W> {
    profiler: Profiler,
    gate: Gate,
    formatter: Option<Formatter>,
    buffer: Vec<u8>,
    report: Report,
    writer: W,
}

impl<W: Write> Output<W> {
    fn write(&mut self, piece: Piece) -> io::Result<()> {
        let (Piece::Parsed { raw, .. } | Piece::Opaque(raw, _)) = piece;
        self.buffer.clear();
        if fault::contain(|| self.render(piece)).is_none() {
            self.buffer.clear();
            self.gate = Gate::default();
            self.render(Piece::Opaque(raw, PassedThrough::Fault));
        }
        self.formatter.as_ref().map_or(Ok(()), Formatter::check)?;
        self.report.bytes_out += self.buffer.len() as u64;
        self.writer.write_all(&self.buffer)
    }

    fn render(&mut self, mut piece: Piece) {
        if let Piece::Parsed { sections, dropped, .. } = &mut piece {
            for section in sections {
                if let Some(spec) = &section.spec {
                    note(&mut self.report.families, spec.name.clone());
                }
                self.profiler.apply(section, dropped);
            }
        }
        match &mut self.formatter {
            Some(formatter) => formatter.take(piece, &mut self.report),
            None => self.gate.render(piece, &mut self.buffer, &mut self.report),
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
