//! What an answer says beside its records, and how it combines with other options.

use crate::{STATUS, interface, interfaces, plain, rows, text, trouble};

#[test]
fn an_empty_answer_says_so_and_shows_real_values() {
    let marker = "[omitted: 4 records; 0 of 4 records match; Status is only ever connected, notconnect]";
    assert_eq!(text(&["-w", "status=down"], STATUS), format!("{marker}\n"));
    for format in ["json", "csv"] {
        assert!(text(&["-w", "status=down", "-f", format], STATUS).contains(marker), "{format}");
    }
    assert!(text(&["-w", "status=down"], "").contains("0 of 0 records match"));
}

#[test]
fn a_word_among_numbers_is_reported() {
    assert_eq!(rows(&["-w", "speed>=1G", "--fields", "speed"], STATUS), ["Gi1/0/1|10G", "Gi1/0/2|a-1000"]);
    assert!(text(&["-w", "speed>=1G"], STATUS).contains("1 record could not be compared, such as Speed auto"));
}

#[test]
fn a_device_error_always_shows() {
    let refusal = "sw2#show interfaces statsu\n                       ^\n% Invalid input detected at '^' marker.\n";
    let transcript = format!("sw1#show interfaces status\n{STATUS}{refusal}");
    for query in [&["-m", "printer"], &["-w", "vlan=20"], &["--fields", "vlan"], &["--count-by", "vlan"]] {
        for input in [refusal, &transcript] {
            let answer = text(query, input);
            assert!(answer.contains("sw2#show interfaces statsu") && answer.contains("% Invalid input"), "{answer}");
        }
    }
    assert!(trouble(&["-w", "mtu>0"], &transcript).contains("% Invalid input"));

    let host = r#"sw3 | UNREACHABLE! => {"changed": false, "msg": "timed out", "unreachable": true}"#;
    let hosts = format!("sw1 | CHANGED | rc=0 >>\n{STATUS}{host}\n");
    for query in [["-w", "vlan=20"], ["--count-by", "vlan"]] {
        let answer = text(&query, &hosts);
        assert!(answer.contains("sw3") && answer.contains("timed out"), "{answer}");
    }
    let reply = "<rpc-reply><rpc-error><error-message>syntax error</error-message></rpc-error></rpc-reply>";
    assert!(text(&["-m", "ge-"], reply).contains("syntax error"));
}

#[test]
fn input_that_cannot_be_read_is_never_an_empty_answer() {
    assert!(trouble(&["-w", "CRC>0"], b"\x7fELF\0\0\0\x01\x02\0\0\0").contains("not text"));
}

#[test]
fn an_answer_is_written_even_if_its_input_is_smaller() {
    assert_eq!(text(&["-m", "b"], "b\n"), "b\n[omitted: no record; 1 of 1 records match]\n");
}

#[test]
fn counts_come_largest_first_with_a_total() {
    assert_eq!(rows(&["--count-by", "vlan"], STATUS), ["10|2", "trunk|1", "20|1"]);
    assert_eq!(
        rows(&["--count-by", "status,vlan", "-w", "vlan!=trunk", "-m", "a-"], STATUS),
        ["connected|10|1", "connected|20|1"]
    );
    assert!(rows(&["--count-by", "name"], STATUS).contains(&"(none)|1".to_owned()));
    assert!(text(&["--count-by", "vlan"], STATUS).ends_with("[total: 4 records; 3 distinct values]\n"));
    assert!(trouble(&["--count-by", "vlan", "--fields", "vlan"], STATUS).contains("--fields"));
}

#[test]
fn counts_past_the_limit_are_totalled() {
    let row = |n: usize| format!("{:<8}0000.5e00.{n:04x}    Gi1/0/1\n", 10);
    let table = "Vlan    Mac Address       Ports\n".to_owned() + &(0..50_100).map(row).collect::<String>();
    let answer = text(&["--count-by", "mac"], table);
    let last = answer.lines().last().unwrap();
    assert!(last.contains("50100 records; over 50000 distinct") && last.contains("total 49100"), "{last}");
}

#[test]
fn a_query_sees_the_fields_that_a_profile_drops() {
    let capture = format!("sw1#show interfaces\n{}", interfaces());
    let brief = plain(&["-w", "DLY=10", "-w", "CRC=44", "--profile", "brief"], &capture);
    assert!(brief.contains("1/0/2") && !brief.contains("1/0/1") && !brief.contains("ARPA"), "{brief}");
    assert_eq!(rows(&["--count-by", "DLY", "--profile", "brief"], &capture), ["10 usec|4"]);
    assert_eq!(rows(&["--count-by", "DLY", "--profile", "errors"], &capture), ["10 usec|3"]);
}

#[test]
fn the_budget_never_cuts_the_count_of_matches() {
    let ports: String = (1..=200).map(|port| interface(port, "up", "", port as u64 % 2 * 977 * port as u64)).collect();
    let answer = text(&["-w", "CRC>0", "--max-tokens", "200"], ports);
    assert!(nterse::count_tokens(answer.as_bytes()) <= 200 && answer.contains("GigabitEthernet"), "{answer}");
    assert!(answer.ends_with("100 of 200 records match]\n"), "{answer}");
}

#[test]
fn a_query_cannot_probe_a_redacted_secret() {
    let config = "r1#show running-config\nhostname r1\nsnmp-server community hunter2 RO\n";
    assert!(text(&["-m", "hunter2", "--redact"], config).contains("0 of 2 records match"));
}

#[test]
fn run_and_page_answer_as_the_filter_does() {
    let answer = text(&["-w", "vlan=10"], STATUS);
    assert_eq!(text(&["run", "-w", "vlan=10", "--", "cat"], STATUS), answer);
    assert_eq!(text(&["page", "-w", "vlan=10"], STATUS), answer);
    let coloured = text(&["page", "--color", "always", "--count-by", "vlan"], STATUS);
    assert!(coloured.contains("trunk") && coloured.contains("[total: 4 records"), "{coloured}");
}

#[test]
fn input_as_people_save_it_gives_the_same_answer() {
    let query = ["-w", "speed>100", "--fields", "status"];
    let indented: String = STATUS.lines().map(|line| format!("    {line}\n")).collect();
    for input in
        [STATUS.replace('\n', "\r\n"), format!("\u{feff}{STATUS}"), indented, format!("Ports of sw1\n\n{STATUS}")]
    {
        assert_eq!(rows(&query, &input), rows(&query, STATUS), "{input}");
    }
}
