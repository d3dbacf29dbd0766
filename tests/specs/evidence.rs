//! What makes `errors` keep or drop a record of a device that no spec knows.

use nterse::Profile::Errors;

use crate::{assert_in_order, read};

/// Twelve rows, `unit1` to `unit12`, of which the seventh has the `odd` cells.
fn table(header: &str, usual: &str, odd: &str) -> String {
    let line = |name: &str, cells: &str| {
        let padded: String = cells.split('|').map(|cell| format!("{cell:<18}")).collect();
        format!("{name:<12}{}\n", padded.trim_end())
    };
    let rows = (1..=12).map(|unit| line(&format!("unit{unit}"), if unit == 7 { odd } else { usual }));
    line("Unit", header) + &rows.collect::<String>()
}

#[test]
fn one_row_stays_on_each_kind_of_evidence() {
    for (header, usual, odd) in [
        ("State|Kind", "U|trunk", "D|trunk"),
        ("Link|Kind", "up|trunk", "wobbly|trunk"),
        ("Link|Kind", "up|trunk", "|trunk"),
        ("State|MTU", "up|9216", "up|1500"),
        ("State|Duplex", "up|full", "up|half"),
        ("State|Routes", "up|812", "up|0"),
        ("State|Nbrs F/C", "up|1/1", "up|0/1"),
        ("State|CPU", "up|12%", "up|99%"),
        ("Temp|High Alarm|Low Alarm", "41.5|70.0|-5.0", "71.5|70.0|-5.0"),
        ("Rx|High Warn|Low Warn", "-3.5|0.5|-14.4", "-19.5|0.5|-14.4"),
    ] {
        let text = read(&table(header, usual, odd), Errors);
        assert_in_order(&text, &["unit7", "11 records with no fault found"]);
    }
}

#[test]
fn every_row_stays_where_nothing_is_known_to_be_good() {
    for (header, cells) in
        [("State|Kind", "wobbly|trunk"), ("Verdict|Kind", "refused|trunk"), ("Admin|Oper", "up|wobbly")]
    {
        let text = read(&table(header, cells, cells), Errors);
        let state = cells.split('|').find(|cell| *cell != "up").unwrap();
        assert!(text.contains("unit1 ") && text.contains(state) && !text.contains("no fault"), "{text}");
    }
}

#[test]
fn a_lone_record_stays() {
    let text =
        read("Pump 1 is up\n  Model: EX-4400 with a long name\n  0 errors, 0 drops, 0 overruns, 0 underruns\n", Errors);
    assert!(text.contains("Pump 1 is up") && !text.contains("no fault"), "{text}");
}

fn optics(odd_power: &str) -> String {
    let port = |port: usize| {
        let power = if port == 3 { odd_power } else { "-3.10" };
        format!(
            "Physical interface: xe-0/0/{port}\n    Laser rx power    : {power} dBm\n    \
             Laser rx power high alarm threshold : 2.00 dBm\n    Laser rx power low alarm threshold  : -20.00 dBm\n"
        )
    };
    (1..=3).map(port).collect()
}

#[test]
fn a_reading_is_held_to_thresholds_on_other_lines() {
    assert_in_order(&read(&optics("-24.50"), Errors), &["xe-0/0/3", "-24.50", "2 records with no fault found"]);
    assert_in_order(&read(&optics("-9.50"), Errors), &["3 records with no fault found"]);
}

#[test]
fn a_word_that_no_list_has_stands_out_in_running_text() {
    let fan =
        |fan: usize| format!("Fan {fan} tray reports {} at speed step 3\n", if fan == 4 { "wobbly" } else { "OK" });
    assert_in_order(&read(&(1..=9).map(fan).collect::<String>(), Errors), &["wobbly"]);
}

#[test]
fn a_count_takes_its_label_from_its_row() {
    let port = |port: usize| {
        let errors = if port == 2 { 312 } else { 0 };
        format!(
            "Interface 1/1/{port} is up\n Statistic          RX         TX\n ----------  ---------  ---------\n \
             Packets       {port}009100    {port}008200\n Errors      {errors:>9}          0\n\n"
        )
    };
    let text = read(&(1..=3).map(port).collect::<String>(), Errors);
    assert!(text.contains("1/1/2") && text.contains("312") && !text.contains("1/1/3"), "{text}");
}

#[test]
fn a_reason_stays_whole() {
    let peer = |peer: usize, state: &str| {
        format!(
            "Peer 192.0.2.{peer}, remote AS 6450{peer}\n  State = {state}\n  Last reset 00:01:44, Notification sent (Bad AS)\n"
        )
    };
    let text = read(&(peer(1, "Established") + &peer(2, "Idle") + &peer(3, "Established")), Errors);
    assert_in_order(&text, &["192.0.2.2", "Idle", "Notification sent (Bad AS)"]);
}
