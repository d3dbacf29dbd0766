//! Seeded checks over generated captures.

use fastrand::Rng;

use crate::diff::diff;

/// Stands for a value that must be compared. Values are few, so that records often look alike.
const VALUE: char = '§';
/// Stands for an up time, which grows between polls.
const UP_TIME: char = '¤';
/// Stands for the number of a record.
const NUMBER: char = '№';

/// An opening, a record and a closing.
const LAYOUTS: [[&str; 3]; 11] = [
    ["Port      Vlan   Errors   Uptime\n-------   ----   ------   ------\n", "Gi0/№    §    §      ¤\n", "Total: §\n"],
    ["Vlan   Type   Count\n----   ----   -----\n", "§    §    §\n", ""],
    ["", "Gi0/№ is up\n  MTU § bytes\n  RX\n    § drops § errors\n  TX\n    § drops § errors\n  Uptime: ¤\n", ""],
    ["Neighbours: §\n\n", "Device ID: sw№\nPort: Gi0/§\nAge: ¤, Cost: §\n\n", "Total entries: §\n"],
    ["", "LS age: ¤\nLink: §\nMetric: §\nMetric: §\n\n", ""],
    ["", "O 192.0.2.№/32 [110/§] via 198.51.100.§, ¤, Gi0/§\n     [110/§] via 198.51.100.§, ¤, Gi0/§\n", ""],
    ["hostname sw§\n!\n", "interface Gi0/№\n description link §\n mtu §\n!\n", "ntp server 192.0.2.§\n"],
    ["", "sw№#show version\nVersion §\nsw uptime is ¤\n", ""],
    ["{\"count\": §, \"peers\": [", "{\"name\": \"r№\", \"as\": §, \"uptime\": \"¤\", \"tags\": [§, §]}, ", "{}]}"],
    ["{", "\"Gi0/№\": {\"mtu\": §, \"rx\": {\"errors\": §}, \"name\": \"§\"}, ", "\"total\": §}"],
    ["<peers>", "<peer id=\"№\"><as>§</as><uptime>¤</uptime><rib><in>§</in></rib></peer>", "</peers>"],
];

fn template(random: &mut Rng) -> String {
    let [opening, record, closing] = LAYOUTS[random.usize(..LAYOUTS.len())];
    let records: String = (0..random.usize(1..8)).map(|n| record.replace(NUMBER, &(10 + n).to_string())).collect();
    [opening, &records, closing].concat()
}

fn fill(template: &str, values: &[u16], up_time: &str) -> String {
    let values = values.iter().map(u16::to_string).chain([String::new()]);
    template.replace(UP_TIME, up_time).split(VALUE).zip(values).map(|(text, value)| text.to_owned() + &value).collect()
}

#[test]
fn any_single_change_to_a_steady_value_is_reported_and_time_alone_is_not() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1500 {
        let template = template(&mut random);
        let mut values: Vec<_> = template.matches(VALUE).map(|_| random.u16(100..103)).collect();
        let old = fill(&template, &values, "23:58:01");

        let later = diff(&old, &fill(&template, &values, "1d02h"));
        assert_eq!(later.lines().count(), 1, "{old}\n{later}");

        let at = random.usize(..values.len());
        let was = values[at];
        values[at] = 100 + (was + random.u16(1..5)) % 5;
        let new = fill(&template, &values, "1d02h");
        let report = diff(&old, &new);
        let (counts, details) = report.split_once('\n').unwrap();
        assert!(
            !counts.contains(" 0 changed, 0 new, 0 missing") || counts.contains("outside records"),
            "{old}\n{new}\n{report}"
        );
        assert!([was, values[at]].iter().all(|value| details.contains(&value.to_string())), "{old}\n{new}\n{report}");
    }
}

#[test]
fn losing_or_gaining_any_run_of_lines_is_reported() {
    let mut random = Rng::with_seed(2);
    for _ in 0..500 {
        let template = template(&mut random);
        let old = fill(&template, &vec![100; template.matches(VALUE).count()], "00:00:09");
        let lines: Vec<_> = old.split_inclusive('\n').collect();
        let at = random.usize(..lines.len());
        if at == 0 || lines[at].contains("100") {
            let shorter = [&lines[..at], &lines[random.usize(at + 1..=lines.len())..]].concat().concat();
            for report in [diff(&old, &shorter), diff(&shorter, &old)] {
                assert!(report.lines().count() > 1, "{old}\n{shorter}\n{report}");
            }
        }
    }
}

#[test]
fn a_record_added_above_many_windows_of_others_is_the_only_change() {
    for [opening, record, closing] in LAYOUTS {
        let text = |first: usize, up_time: &str| {
            let records: String = (first..12_000).map(|n| record.replace(NUMBER, &n.to_string())).collect();
            [opening, &records, closing].concat().replace(VALUE, "100").replace(UP_TIME, up_time)
        };
        let report = diff(&text(11, "23:58:01"), &text(10, "1d02h"));
        assert!(report.lines().count() <= 9 && report.contains(" 0 missing"), "{}", &report[..report.len().min(900)]);
    }
}
