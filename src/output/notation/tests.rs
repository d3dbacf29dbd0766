//! The notation is exact: any document, however much it looks like notation, decodes to itself.

use bstr::ByteSlice;
use fastrand::Rng;

use super::{Decoder, Encoder, Folded};
use crate::model::{Document, Kind};
use crate::parse::records;
use crate::text::squeeze;

const WORDS: &[&str] = &[
    "Port",
    "Name",
    "Dead Time",
    "input",
    "output",
    "errors",
    "packets",
    "State:",
    "MTU",
    "is",
    "up",
    "down",
    "RX",
    "TX",
    "Queue",
    "bytes,",
    "rate:",
    "via",
    "0",
    "0",
    "7",
    "1500",
    "Gi1/0/1",
    "192.0.2.1",
    "2001:db8::1",
    "(bia",
    "x)",
    "Count:5",
    "a,b",
    "-",
    "all",
];
#[rustfmt::skip]
const LOOKALIKES: &[&str] = &[
    "[each:", "[each row is like this:", "<name>", "<a>]", "]", "[", "{a;", "b;", "c}", "{a; b; c}", "{", "}", ";", "a;",
    "\"", "\"x y\"", "\\", "[table]", "[3 times]", "[more rows as above]", "(under RX)", ">", "<", "Eth1..4", "all 0",
    "[table continues]", "[in every row: A=1 (column 2)]", "A=1", "[omitted:", "[json]", "Port,Name:", ":", ",", "", "é",
];

struct Generator {
    random: Rng,
    /// How many words in a hundred look like notation.
    hostility: u8,
    document: Document,
}

impl Generator {
    fn word(&mut self) -> String {
        let words = if self.random.u8(..100) < self.hostility { LOOKALIKES } else { WORDS };
        self.random.choice(words).unwrap().to_string()
    }

    fn words(&mut self, most: usize) -> Vec<String> {
        (0..self.random.usize(1..=most)).map(|_| self.word()).collect()
    }

    /// `model` with a few words changed, added or removed.
    fn varied(&mut self, model: &[String]) -> String {
        let mut words = model.to_vec();
        while self.random.u8(..3) == 0 && !words.is_empty() {
            let at = self.random.usize(..words.len());
            match self.random.u8(..8) {
                0 => words.insert(at, self.word()),
                1 => _ = words.remove(at),
                2 | 3 => words[at] = self.word(),
                _ => words[at] = self.random.u32(..20).to_string(),
            }
        }
        words.join(" ").trim().to_owned()
    }

    fn line(&mut self, depth: u16, text: &str) {
        let kind = if self.random.u8(..200) == 0 { Kind::Exact } else { Kind::Text };
        if !text.is_empty() {
            let line = self.document.push_text(kind, depth, text.as_bytes());
            (line.after_gap, line.aligned) = (self.random.u8(..12) == 0, self.random.u8(..60) == 0);
        }
    }

    fn table(&mut self, depth: u16, names: &[String], model: &[String]) {
        self.document.push_cells(
            Kind::Header,
            depth,
            names.iter().map(|name| if name.is_empty() { "Name" } else { name }),
        );
        let (mut number, mut cells) = (0, model.to_vec());
        for _ in 0..*self.random.choice(&[1, 2, 3, 12, 50]).unwrap() {
            number += u32::from(self.random.u8(..8) > 0);
            let mut row = cells.clone();
            for (column, cell) in row.iter_mut().enumerate() {
                match self.random.u8(..12) {
                    0 => *cell = self.varied(&[cell.clone(), model[0].clone()]),
                    1 => cells[column] = self.word(),
                    2..10 if column == 0 => *cell = format!("Eth1/{number}"),
                    _ => *cell = cell.trim().to_owned(),
                }
            }
            if row.iter().all(String::is_empty) {
                row[0] = "-".to_owned();
            }
            self.document.push_cells(Kind::Row, depth, &row);
        }
    }

    /// Like records, each made from `seed`, with lines left out and lists of records inside.
    fn records(&mut self, depth: u16, seed: u64) {
        for number in 0..self.random.usize(1..if depth == 0 { 14 } else { 5 }) {
            let mut shape =
                Generator { random: Rng::with_seed(seed), hostility: self.hostility, document: Document::default() };
            let head = shape.words(5);
            let head = format!("{} Gi{number}", self.varied(&head));
            self.line(depth, head.trim());
            let mut level = depth;
            for _ in 0..shape.random.usize(..9) {
                level = shape.random.u16(depth..=level + 1);
                let (words, kind, inner_seed) = (shape.words(7), shape.random.u8(..14), shape.random.u64(..));
                let names: Vec<String> = words.iter().map(|_| shape.word().trim().to_owned()).collect();
                match kind {
                    _ if self.random.u8(..10) == 0 => {}
                    0 if depth < 3 => self.records(level + 1, inner_seed),
                    1 => self.table(level, &names, &words),
                    _ => {
                        let text = self.varied(&words);
                        self.line(level, &text);
                    }
                }
                if self.random.u8(..20) == 0 {
                    let stray = self.words(4).join(" ");
                    self.line(level, stray.trim());
                }
            }
        }
    }
}

/// Each line's words. A small table may come back as text, and a label's colon with another space after it.
fn described(document: &Document) -> Vec<String> {
    let lines = document.lines.iter().filter(|line| line.has_cells() || !document.text(line).is_empty());
    let words = lines.map(|line| {
        let mut text = Vec::new();
        squeeze::line(document.words(line).trim_ascii(), &mut text);
        text.to_str_lossy().replace(' ', "")
    });
    words.collect()
}

/// The rows that have a blank between cells, which only a table can show.
fn rows_with_blanks(document: &Document) -> Vec<Vec<&[u8]>> {
    let rows =
        document.lines.iter().filter(|line| line.kind == Kind::Row).map(|row| document.cells(row).collect::<Vec<_>>());
    rows.filter(|cells| cells.windows(2).any(|pair| pair[0].is_empty() && !pair[1].is_empty())).collect()
}

#[test]
fn any_documents_decode_to_themselves() {
    let seeds = std::env::var("NTERSE_SEEDS").map_or(1500, |seeds| seeds.parse().unwrap());
    let mut folded = 0;
    for seed in 0..seeds {
        let mut generator = Generator {
            random: Rng::with_seed(seed),
            hostility: [0, 3, 25][seed as usize % 3],
            document: Document::default(),
        };
        let (mut encoder, mut text, mut all) = (Encoder::default(), Vec::new(), Document::default());
        for _ in 0..generator.random.usize(1..=3) {
            let (depth, shape) = (generator.random.u16(..4) / 3, seed + generator.random.u64(..2));
            generator.records(depth, shape);
            let mut document = std::mem::take(&mut generator.document);
            records::find(&mut document, None);
            encoder.append(&Folded::of([&document], None), &mut text);
            document.lines.iter().for_each(|line| _ = all.push_from(&document, line));
        }
        let (mut decoder, mut decoded) = (Decoder::default(), Document::default());
        text.split_str("\n").for_each(|line| decoder.push(line, &mut decoded));
        decoder.finish(&mut decoded);
        let (expected, found) = (described(&all), described(&decoded));
        if let Some(at) = (0..expected.len().max(found.len())).find(|&at| expected.get(at) != found.get(at)) {
            panic!(
                "seed {seed}, line {at}: wanted {:?}, found {:?}, from\n{}",
                expected.get(at),
                found.get(at),
                text.as_bstr()
            );
        }
        assert_eq!(rows_with_blanks(&all), rows_with_blanks(&decoded), "seed {seed}");
        folded += u64::from(text.contains_str("[each row"));
    }
    assert!(folded * 8 > seeds, "only {folded} documents had a group");
}
