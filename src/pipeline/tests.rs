//! Generated captures come back word for word, however they are read and whatever the hint.

use crate::{Compactor, Options};
use fastrand::Rng;

const WORDS: &[&str] =
    &["up", "down", "full", "auto", "packets", "core", "192.0.2.7", "2001:db8::9", "0", "17", "1500", "Gi0/4"];
const LOOKALIKES: &[&str] = &[
    "[each:", "$1", "$2]", "{a", "b}", "{x;", "Eth1..4", "all", "[x3]", "\\", "[end]", "lacks", "+", "A=1", "[B=2]",
    "\"", "_",
];
const NAMES: &[&str] = &["Port", "Name", "Status", "Vlan", "Peer Address", "Speed", "Type", "Age"];
const HINTS: &[&str] = &["show interfaces", "show ip route", "show running-config", "show vlan", "nonsense"];

struct Device {
    random: Rng,
    /// How many words in a hundred look like notation.
    hostility: u8,
    text: String,
}

impl Device {
    fn word(&mut self) -> &'static str {
        let words = if self.random.u8(..100) < self.hostility { LOOKALIKES } else { WORDS };
        self.random.choice(words).unwrap()
    }

    fn table(&mut self) {
        let names = &NAMES[..self.random.usize(3..=NAMES.len())];
        let right_aligned: Vec<bool> = names.iter().map(|_| self.random.u8(..4) == 0).collect();
        let line = |cells: &[&str]| {
            let padded = cells.iter().zip(&right_aligned).map(|(cell, &right)| match right {
                true => format!("{cell:>14}  "),
                false => format!("{cell:14}  "),
            });
            padded.collect::<String>().trim_end().to_owned() + "\n"
        };
        self.text += &line(names);
        if self.random.bool() {
            self.text += &line(&vec!["--------------"; names.len()]);
        }
        let mut cells: Vec<&str> = names.iter().map(|_| self.word()).collect();
        for number in 0..self.random.usize(1..40) {
            for cell in &mut cells {
                match self.random.u8(..24) {
                    0 => *cell = "",
                    1..4 => *cell = self.word(),
                    _ => {}
                }
            }
            self.text += &line(&[&[&format!("Eth1/{number}")[..]], &cells[1..]].concat());
        }
    }

    fn records(&mut self) {
        let mut lines: Vec<_> =
            NAMES.iter().map(|name| (self.random.usize(1..4), name, self.word(), self.word())).collect();
        lines.truncate(self.random.usize(..NAMES.len()));
        for number in 0..self.random.usize(1..20) {
            let state = self.word();
            self.text += &format!("Tunnel{number} is {state}\n");
            for &(depth, label, value, unit) in &lines {
                let value = if self.random.u8(..6) == 0 { self.word() } else { value };
                if self.random.u8(..12) > 0 {
                    self.text += &format!("{}{label:14}: {value}   {unit}\n", "  ".repeat(depth));
                }
            }
        }
    }
}

fn capture(seed: u64) -> String {
    let mut device =
        Device { random: Rng::with_seed(seed), hostility: [0, 4, 30][seed as usize % 3], text: String::new() };
    for part in 0..device.random.usize(1..4) {
        device.text += &format!("Part {part}\n\n");
        if device.random.bool() {
            device.table()
        } else {
            device.records()
        }
        device.text += "\n";
    }
    device.text
}

fn streamed(input: &str, options: &Options, window: usize, chunk: usize) -> Vec<u8> {
    let mut text = Vec::new();
    let mut compactor = Compactor::with_window(options, &mut text, window);
    input.as_bytes().chunks(chunk).for_each(|chunk| compactor.push(chunk).unwrap());
    compactor.finish().unwrap();
    text
}

/// The words of `text`, less padding.
fn words(text: &[u8]) -> Vec<&str> {
    let words = str::from_utf8(text).unwrap().split(|c: char| c.is_whitespace() || c == ':' || c == '-');
    words.filter(|word| !word.is_empty()).collect()
}

#[test]
fn any_capture_comes_back_whatever_the_reads_window_and_hint() {
    let seeds = std::env::var("NTERSE_SEEDS").map_or(300, |seeds| seeds.parse().unwrap());
    let mut shrunk = 0;
    for seed in 0..seeds {
        let (input, mut random) = (capture(seed), Rng::with_seed(seed));
        let command = random.choice(HINTS).filter(|_| random.bool()).map(|&hint| hint.to_owned());
        let options = Options { command, ..Options::default() };
        crate::verify(input.as_bytes(), &options).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{input}"));

        let window = random.usize(200..3000);
        let compact = streamed(&input, &options, window, usize::MAX);
        assert!(compact == streamed(&input, &options, window, 1), "seed {seed}: 1-byte reads changed the output");
        assert!(compact.len() <= input.len(), "seed {seed}: it grew");
        shrunk += u64::from(compact.len() * 4 < input.len() * 3);
        // Text that looks like notation passes through unescaped until something has shrunk, and is then not for `expand`.
        if seed % 3 == 0 {
            let mut plain = Vec::new();
            crate::expand(&compact[..], &mut plain).unwrap();
            assert_eq!(words(&plain), words(input.as_bytes()), "seed {seed}, window {window}");
        }
    }
    assert!(shrunk * 2 > seeds, "only {shrunk} captures shrank");
}

#[test]
fn windows_folded_on_threads_keep_their_order() {
    let input: String = (0..400).map(|seed| format!("sw{seed}#show tunnels\n{}", capture(3 * seed))).collect();
    assert!(input.len() > 4 * 256 * 1024);
    let compact = crate::compact(input.as_bytes(), &Options::default()).unwrap().text;
    assert!(compact == streamed(&input, &Options::default(), 256 * 1024, 4093));
    let mut plain = Vec::new();
    crate::expand(&compact[..], &mut plain).unwrap();
    let (found, wanted) = (words(&plain), words(input.as_bytes()));
    found.chunks(40).zip(wanted.chunks(40)).for_each(|(found, wanted)| assert_eq!(found, wanted));
    assert_eq!(found.len(), wanted.len());
}
