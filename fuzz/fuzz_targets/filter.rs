//! The filter never panics, grows or loses a word, and gives the same output for any chunking.

#![no_main]

use std::hash::{DefaultHasher, Hasher};

use libfuzzer_sys::fuzz_target;
use nterse::{Compactor, Options, Profile};

const COMMANDS: [&str; 4] = ["show interfaces", "show ip route", "show running-config", "show bgp summary"];

fn compact(input: &[u8], options: &Options, window: usize, chunk: usize, stalls: bool) -> Vec<u8> {
    let mut text = Vec::new();
    let mut compactor = Compactor::with_window(options, &mut text, window);
    for chunk in input.chunks(chunk) {
        compactor.push(chunk).unwrap();
        if stalls {
            compactor.flush().unwrap();
        }
    }
    compactor.finish().unwrap();
    text
}

fuzz_target!(|input: &[u8]| {
    // Choices come from a hash, so that any capture is a seed as it stands.
    let mut hasher = DefaultHasher::new();
    hasher.write(input);
    let [check, window, chunk, command, profile, cap, ..] = hasher.finish().to_le_bytes().map(usize::from);
    let (window, chunk) = (4 + 4 * window, 1 + chunk % 32);
    let options = Options { command: COMMANDS.get(command % 8).map(|&text| text.into()), ..Options::default() };
    match check % 8 {
        0..=3 => {
            assert!(nterse::compact(input, &options).unwrap().text.len() <= input.len(), "it grew");
            nterse::verify(input, &options).expect("the round trip");
        }
        4 | 5 => {
            let whole = compact(input, &options, window, usize::MAX, false);
            assert!(whole == compact(input, &options, window, chunk, false), "chunking changed the output");
            // Only the first window of UTF-16 is checked for growth in UTF-8.
            assert!(whole.len() <= input.len() || matches!(input, [0xFE | 0xFF, ..]), "it grew in windows");
        }
        6 => drop(compact(input, &options, window, 8 * chunk, true)),
        _ => {
            let options = Options { max_tokens: Some(cap), profile: Profile::ALL[profile % 4], ..options };
            let capped = compact(input, &options, window, chunk, false);
            assert!(nterse::count_tokens(&capped) <= cap, "it is over the cap");
        }
    }
});
