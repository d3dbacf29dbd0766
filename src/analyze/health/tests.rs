use super::*;

fn worst(findings: Vec<Finding>) -> Option<Severity> {
    findings.iter().map(|finding| finding.severity).max()
}

fn marked(text: &str) -> Vec<&str> {
    in_text(text.as_bytes()).into_iter().map(|finding| &text[finding.range]).collect()
}

#[test]
fn marks_the_unhealthy_bytes() {
    for (line, expected) in [
        ("0 runts 0 giants 44 CRC 0 no buffer", &["44 CRC"][..]),
        ("3 input errors, 0 CRC, 2 frame, 0 overrun", &["3 input errors", "2 frame"]),
        ("RX packets:900 errors:0 dropped:5 overruns:0", &["dropped:5"]),
        ("RX errors 0 dropped 7 overruns 0", &["dropped 7"]),
        ("Input queue: 0/75/12/0 (size/max/drops/flushes)", &["0/75/12/0 (size/max/drops/flushes)"]),
        ("Output queue: 40/40 (size/max)", &["40/40 (size/max)"]),
        ("(queue depth/total drops/no-buffer drops) 9/4/0", &["(queue depth/total drops/no-buffer drops) 9/4/0"]),
        ("CRC/Align errors 0 5", &["CRC/Align errors 0 5"]),
        ("inCRCErrors: 1,204", &["inCRCErrors: 1,204"]),
        ("is_up: false", &["false"]),
        ("name: wan2 mode: dhcp status: down", &["down"]),
        ("Temp:78.1 C ++", &["78.1 C ++"]),
        ("Gi0/1 is down, line protocol is down (err-disabled)", &["down", "down (err-disabled)"]),
        ("BGP state = Active", &["Active"]),
        ("192.0.2.1 4 64500 0 0 1 0 0 00:01:09 Active", &["Active"]),
        ("Configuration consistency status : failed", &["failed"]),
        ("Active alarms : LINK", &["LINK"]),
        ("102 Po102(SD) Eth LACP Eth1/11(s) Eth1/12(P)", &["Po102(SD)", "Eth1/11(s)"]),
        ("reliability 201/255, txload 1/255, rxload 250/255", &["201/255", "250/255"]),
        ("Local links <active/standby/configured>: 1 / 0 / 2", &["1 / 0 / 2"]),
        ("CPU utilization for five seconds: 9%/0%; one minute: 97%", &["97%"]),
        ("Success rate is 60 percent (3/5)", &["60 percent"]),
        ("4 packets transmitted, 3 received, 25% packet loss", &["25% packet loss"]),
        ("% Command authorization failed", &["% Command authorization failed"]),
    ] {
        assert_eq!(marked(line), expected, "{line}");
    }
}

#[test]
fn healthy_lines_have_no_findings() {
    for line in [
        "0 watchdog 0 bad etype drop 0 if down drop",
        "1820 packets input, 0 errors 5 bytes",
        "RX packets 900 errors 0",
        "Description: was down, 5 errors",
        "Neighbor V AS Up/Down State/PfxRcd",
        "Proxy ARP is disabled",
        "Active alarms : None",
        "Last link down: never",
        "Last link flapped 11week(s) 6day(s)",
        "drop threshold 40",
        "rx_errors: -1",
        "Runtime 120, 55 interrupts",
        "State is Active",
        "reliability 255/255",
        "Version 1.2 - stable",
        "Origin incomplete, metric 0",
        "BGP table state: Active",
        "5 minute drop rate, 0 pkts/sec",
        "Hold-times: Up 0 ms, Down 0 ms",
        "Last State: OpenConfirm",
        "status: up wccp: disable",
        "#pkts replay failed (rcv): 0",
        "Eth1/1 up 1000(D)",
    ] {
        assert_eq!(marked(line), [""; 0], "{line}");
    }
}

#[test]
fn a_state_or_a_tag_counts_wherever_it_stands() {
    for line in ["192.0.2.9 1 INIT/DROTHER 00:00:35", "Jan 2 10:00:01: %PLATFORM-2-PS: supply 1", "Link down on Gi0/1"]
    {
        assert_eq!(worst(in_text(line.as_bytes())), Some(Severity::Fault), "{line}");
    }
}

#[test]
fn an_unused_port_ranks_below_a_failed_one() {
    let rank = |line: &str| worst(in_text(line.as_bytes()));
    assert_eq!(rank("Gi0/1 is administratively down, line protocol is down"), Some(Severity::Notice));
    assert_eq!(rank("Gi0/1 is down, line protocol is down (notconnect)"), Some(Severity::Notice));
    assert_eq!(rank("Gi0/1 is down, line protocol is down (err-disabled)"), Some(Severity::Fault));
    assert_eq!(rank("Gi0/1 is up, line protocol is down"), Some(Severity::Fault));
}

#[test]
fn a_cell_is_read_under_its_column() {
    for (column, cell, expected) in [
        ("FCS-Err", "1984", Some(Severity::Fault)),
        ("Late-Col", "2", Some(Severity::Fault)),
        ("FCS-Err", "0", None),
        ("FCS-Err", "--", None),
        ("InOctets", "1984", None),
        ("Status", "linkFlapE", Some(Severity::Fault)),
        ("Status", "xcvrAbsen", Some(Severity::Notice)),
        ("Status", "disabled", Some(Severity::Notice)),
        ("Status", "administratively down", Some(Severity::Notice)),
        ("Status", "active", None),
        ("State/PfxRcd", "Active", Some(Severity::Fault)),
        ("State", "FULL/ -", None),
        ("Name", "failed uplink", None),
        ("Rx Power (dBm)", "-40.0 --", Some(Severity::Fault)),
    ] {
        assert_eq!(worst(Column::new(column.as_bytes()).in_cell(cell.as_bytes())), expected, "{column} {cell}");
    }
}

#[test]
fn active_is_down_only_among_peers() {
    let state = |other: &str| Column::all([&b"State"[..], other.as_bytes()].into_iter())[0].in_cell(b"Active");
    assert!(!state("Up/Down").is_empty() && state("Group").is_empty());
}

#[test]
fn any_bytes_give_ordered_ranges_inside_the_line() {
    let parts = ["down", "errors", "7", "0", " ", " ", ",", ":", "(", ")", "/", "-", "%", "1.5", "A", "\u{e9}", "Idle"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let line: String = (0..random.usize(..12)).map(|_| parts[random.usize(..parts.len())]).collect();
        let mut end = 0;
        for finding in in_text(line.as_bytes()) {
            assert!(end <= finding.range.start && finding.range.end <= line.len(), "{line}");
            end = finding.range.end;
        }
    }
}
