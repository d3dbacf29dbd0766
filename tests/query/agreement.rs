//! Seeded random captures and queries: every feature must find the same records.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{interface, records, text};

const STATES: [&str; 2] = ["up", "down"];
/// For each kind of capture, many records. Those of text fill more than one window.
const MANY: [usize; 3] = [9000, 1300, 600];

/// A capture of `count` ports, and what it calls their name, state and error count.
fn capture(rng: &mut Rng, kind: usize, count: usize) -> (String, [&'static str; 3]) {
    let ports = (1..=count).map(|port| (port, STATES[rng.usize(..2)], rng.u64(..4).pow(5)));
    match kind {
        0 => {
            let row = |(port, state, crc)| format!("Gi1/0/{port:<8}{state:<10}{crc:>8}\n");
            (
                "Port          Status     FCS-Err\n".to_owned() + &ports.map(row).collect::<String>(),
                ["Port", "Status", "FCS-Err"],
            )
        }
        1 => (ports.map(|(port, state, crc)| interface(port, state, "", crc)).collect(), ["name", "state", "CRC"]),
        _ => {
            let item = |(port, state, crc)| json!({"name": format!("et{port}"), "linkStatus": state, "inErrors": crc});
            (format!("{:#}\n", ports.map(item).collect::<Value>()), ["name", "linkStatus", "inErrors"])
        }
    }
}

fn cell(record: &Value, field: &str) -> String {
    record[field].as_str().map_or_else(|| record[field].to_string(), String::from)
}

/// The two numbers of the last `3 of 48 records` in `text`.
fn share(text: &str) -> (usize, usize) {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_share = |words: &&[&str]| words[1] == "of" && words[3].starts_with("record");
    let words = words.windows(4).rfind(is_share).expect(text);
    (words[0].parse().expect(text), words[2].parse().expect(text))
}

#[test]
fn answers_equal_those_computed_from_json() {
    let mut rng = Rng::with_seed(17);
    for round in 0..36 {
        let count = MANY.get(round).copied().unwrap_or_else(|| rng.usize(4..60));
        let (input, [name, state, errors]) = capture(&mut rng, round % 3, count);
        let all = records(&[], &input);
        assert_eq!(all.len(), count);

        let (sign, limit) = (rng.choice(["=", "!=", "<", "<=", ">", ">="]).unwrap(), rng.u64(..4).pow(5));
        let (state_sign, word) = (rng.choice(["=", "!=", "~", "!~"]).unwrap(), STATES[rng.usize(..2)]);
        let holds = |record: &&Value| {
            let order = cell(record, errors).parse::<u64>().unwrap().cmp(&limit);
            let is_in_order = match sign {
                "!=" => order.is_ne(),
                _ => sign.contains(['<', '=', '>'][(order as i8 + 1) as usize]),
            };
            is_in_order && (cell(record, state) == word) != state_sign.starts_with('!')
        };
        let expected: Vec<&Value> = all.iter().filter(holds).collect();
        let tests = [format!("--where={errors}{sign}{limit}"), format!("--where={state} {state_sign} {word}")];
        let ask = |more: &[&str]| records(&[&[&*tests[0], &*tests[1]], more].concat(), &input);

        let pairs =
            |records: Vec<&Value>| records.iter().map(|it| (cell(it, name), cell(it, errors))).collect::<Vec<_>>();
        assert_eq!(pairs(ask(&["--fields", errors]).iter().collect()), pairs(expected.clone()), "{tests:?}");
        if round % 3 < 2 {
            assert_eq!(ask(&[]).iter().collect::<Vec<_>>(), expected, "{tests:?}");
        }
        assert_eq!(share(&text(&[&tests[0], &tests[1]], &input)), (expected.len(), count), "{tests:?}");

        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for record in &expected {
            *counts.entry(cell(record, errors)).or_default() += 1;
        }
        let counted = ask(&["--count-by", errors]);
        let counted = counted.iter().map(|row| (cell(row, errors), cell(row, "count").parse().unwrap()));
        assert_eq!(counted.collect::<BTreeMap<_, _>>(), counts, "{tests:?}");
    }
}

#[test]
fn formats_counts_excerpts_and_the_budget_agree_on_the_number_of_records() {
    let (mut rng, store) = (Rng::with_seed(3), tempfile::tempdir().unwrap());
    let store = store.path().to_str().unwrap();
    for (kind, count) in (0..3).flat_map(|kind| [(kind, 150), (kind, MANY[kind])]) {
        let (input, [_, state, _]) = capture(&mut rng, kind, count);
        text(&["--save=ports", "--store", store], &input);
        let counts = records(&["--count-by", state], &input);
        let found = [
            ("json", records(&[], &input).len()),
            ("csv", text(&["-f", "csv"], &input).lines().count() - 1),
            ("count-by", counts.iter().map(|row| cell(row, "count").parse::<usize>().unwrap()).sum()),
            ("total", share(&text(&["--count-by", state, "-w", "state=up"], &input)).1),
            ("match", share(&text(&["-m", "down"], &input)).1),
            ("excerpt", share(&text(&["store", "get", "ports", "--store", store, "-m", "down"], "")).1),
            ("budget", share(&text(&["--max-tokens", "150"], &input)).1),
        ];
        for (feature, records) in found {
            assert_eq!(records, count, "{feature} on kind {kind}");
        }
        if cfg!(feature = "formats") {
            assert!(text(&["-f", "toon"], &input).starts_with(&format!("[{count}]")), "toon on kind {kind}");
        }
    }
}
