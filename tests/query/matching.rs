//! `--match`.

use crate::{STATUS, interfaces, plain, text, trouble};

#[test]
fn a_row_comes_with_its_header_and_a_record_comes_whole() {
    let row = plain(&["-m", "printer"], STATUS);
    assert!(row.contains("Duplex") && row.contains("Gi1/0/4") && !row.contains("desk-2"), "{row}");
    let record = plain(&["-m", "44 CRC"], interfaces());
    assert!(record.starts_with("GigabitEthernet1/0/2 is up") && record.contains("0 collisions"), "{record}");
    assert_eq!(record.matches("line protocol").count(), 1);
    assert!(text(&["-m", "44 CRC"], interfaces()).ends_with("[omitted: 3 records; 1 of 4 records match]\n"));
}

#[test]
fn a_pattern_is_tried_on_each_cell_and_without_padding() {
    for pattern in ["^20$", "printer connected", "printer     connected", r"printer\s+connected"] {
        assert!(text(&["-m", pattern], STATUS).contains("1 of 4 records match"), "{pattern}");
    }
    assert!(text(&["-m", "PRINTER"], STATUS).contains("0 of 4 records match"));
    assert!(text(&["-i", "-m", "PRINTER"], STATUS).contains("1 of 4 records match"));
    assert!(trouble(&["-m", "(CRC"], STATUS).contains("unclosed group"));
}

#[test]
fn a_prompt_or_header_that_matches_does_not_bring_its_rows() {
    for pattern in ["status", "Duplex"] {
        let answer = text(&["-m", pattern], format!("sw1#show interfaces status\n{STATUS}"));
        assert!(answer.contains(pattern) && answer.contains("0 of 4 records") && !answer.contains("Gi1"), "{answer}");
    }
}

#[test]
fn configuration_gives_the_line_with_its_parents_and_children() {
    let config = "r1#show running-config\nhostname r1\n!\nrouter bgp 64496\n bgp log-neighbor-changes\n \
        neighbor 192.0.2.1\n  remote-as 64497\n neighbor 192.0.2.9\n  remote-as 64498\n  address-family ipv4 unicast\n";
    assert!(plain(&["-m", r"192\.0\.2\.9"], config).starts_with(
        "r1#show running-config\nrouter bgp 64496\n neighbor 192.0.2.9\n  remote-as 64498\n  \
         address-family ipv4 unicast\n["
    ));
    let junos = "user@r1> show configuration\nprotocols {\n    bgp {\n        \
        group a {\n            peer-as 64497;\n        \
        }\n        group b {\n            peer-as 64498;\n        }\n    }\n}\n";
    let answer = plain(&["-m", "64498"], junos);
    assert!(answer.contains("group b") && !answer.contains("group a"), "{answer}");
    assert_eq!((answer.matches('{').count(), answer.matches('}').count()), (3, 3), "{answer}");
}

#[test]
fn a_long_record_gives_its_name_and_the_matching_lines() {
    let port = |name: &str| {
        let counters: String = (0..80).map(|counter| format!(r#""counter{counter}": {counter}, "#)).collect();
        format!(r#"{{{counters}"name": "{name}", "alarm": "{name}-alarm"}}"#)
    };
    let answer = text(&["-m", "et2-alarm"], format!(r#"{{"ports": [{}, {}]}}"#, port("et1"), port("et2")));
    assert!(answer.contains("name: et2") && !answer.contains("counter") && !answer.contains("et1"), "{answer}");
    assert!(answer.contains("other lines; 1 of 2 records match"), "{answer}");
}

#[test]
fn a_heading_is_written_once_however_many_windows_its_records_take() {
    let route = |n: usize| format!("B        10.{}.{}.0/24 [20/0] via 192.0.2.{}, 1w2d\n", n >> 8, n & 255, 1 + n % 9);
    let table = |vrf: &str| format!("Routing Table: {vrf}\n\n") + &(0..12_000).map(route).collect::<String>() + "\n";
    let answer =
        plain(&["-m", r"10\.(30|45)\.7\.0"], format!("r1#show ip route vrf *\n{}{}", table("red"), table("blue")));
    let firsts: Vec<_> = answer.lines().map(|line| &line[..line.len().min(11)]).collect();
    let vrf = ["Routing Tab", "B 10.30.7.0", "B 10.45.7.0"];
    assert_eq!(firsts, [&["r1#show ip "][..], &vrf, &vrf, &["[omitted: 2"]].concat(), "{answer}");
}
