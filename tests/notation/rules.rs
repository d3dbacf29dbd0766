//! A record is the device's own text or a row under named columns.

use crate::{compacted, expanded, line_with, port, ports};

#[test]
fn slots_have_names_and_a_header_repeats_them() {
    let text = compacted(&ports(5, 1, |_, port| port)).replace('"', "").replace(',', " ");
    assert!(text.starts_with("[each row is like this:\n<name> is <state>\n"), "{text}");
    assert!(text.contains("]\nname state RX unicast"), "{text}");
    assert!(line_with(&text, "Ethernet1/3").starts_with("Ethernet1/3 up 281"), "{text}");
}

#[test]
fn two_records_stay_as_text() {
    assert!(compacted(&ports(2, 1, |_, port| port)).starts_with("Ethernet1/1 is up\n"));
}

#[test]
fn a_rare_error_count_has_its_label_and_its_section() {
    for (count, odd) in [(5, 1), (48, 17), (48, 48), (3000, 1900)] {
        let spoil = |number, port: String| match number == odd {
            true => port.strip_suffix("0 CRC\n").unwrap().to_owned() + "987654321 CRC\n",
            false => port,
        };
        let text = compacted(&ports(count, 1, spoil));
        let line = line_with(&text, "987654321");
        assert!(
            line.replace(',', " ").starts_with(&format!("Ethernet1/{odd} up"))
                && line.ends_with("; 987654321 CRC (under TX)"),
            "{line}"
        );
    }
}

#[test]
fn a_blank_cell_means_that_the_record_has_no_such_line() {
    let describe = |number: usize, port: String| match number % 2 {
        0 => port.replace("  MTU", &format!("  Description: to rack {number}\n  MTU")),
        _ => port,
    };
    let text = compacted(&ports(8, 1, describe));
    assert!(line_with(&text, "Ethernet1/3,").starts_with("Ethernet1/3,up,,"), "{text}");
    assert!(line_with(&text, "Ethernet1/4,").starts_with("Ethernet1/4,up,to rack 4,"), "{text}");
    assert_eq!(expanded(&text).matches("Description").count(), 4);
}

#[test]
fn a_record_that_does_not_fit_is_text_and_the_rows_go_on() {
    let odd = "Vlan10 is up, line protocol is up\n  Hardware is EtherSVI\n  Internet address is 192.0.2.1/24\n";
    let text = compacted(&ports(8, 1, |number, port| if number == 4 { port + odd } else { port }));
    assert!(text.contains("\n\nVlan10 is up, line protocol is up\n Hardware is EtherSVI\n"), "{text}");
    assert!(text.contains("[more rows as above]\nname"), "{text}");
}

#[test]
fn a_state_is_whole_and_on_every_row() {
    let text = compacted(&ports(5, 1, |_, port| port.replace("is up", "is down (Link not connected)")));
    assert_eq!(text.matches(",down (Link not connected),").count(), 5, "{text}");
}

#[test]
fn many_values_come_in_parts_and_a_cut_text_loses_no_row() {
    let text = compacted(&ports(6, 10, |number, port| port.replace("TX\n    ", &format!("TX\n    {number}"))));
    let (first, _) = text.split_once("[more columns of the same rows]").unwrap();
    assert!(text.lines().all(|line| line.len() <= 240 && line.matches(',').count() < 16), "{text}");
    assert_eq!(text.matches("Ethernet1/6,up,").count(), text.matches("name,state,").count());
    assert!(expanded(first).contains(line_with(first, "Ethernet1/6")));
}

#[test]
fn a_records_own_list_is_under_its_row() {
    let route = |number: usize| {
        let second_path = if number == 3 { "        [20/0] via 192.0.2.99, 4w1d\n" } else { "" };
        format!("B     198.51.100.{}/29 [20/0] via 192.0.2.{number}, 1w{number}d\n{second_path}", number * 8)
    };
    let text = compacted(&(1..=20).map(route).collect::<String>());
    assert!(text.starts_with("[each row is like this: B <prefix> [20/0] via <via>, <time>]\n"), "{text}");
    assert!(
        text.contains("\n198.51.100.24/29 192.0.2.3 1w3d\n [20/0] via 192.0.2.99, 4w1d\n198.51.100.32/29"),
        "{text}"
    );
}

#[test]
fn a_line_that_is_worded_otherwise_keeps_its_value_whole() {
    let peer = |number: usize| {
        let state = if number.is_multiple_of(2) {
            "Idle (no route to peer)".to_owned()
        } else {
            format!("Established, up for {number}w")
        };
        format!(
            "Peer is 192.0.2.{number}, an external link of this router\n  Session state = {state}\n  Hold time is ninety seconds\n  Route refresh was both advertised and received\n"
        )
    };
    let text = compacted(&(1..=8).map(peer).collect::<String>());
    assert!(line_with(&text, "192.0.2.4").contains("Idle (no route to peer)"), "{text}");
    assert!(line_with(&text, "192.0.2.5").contains("Established"), "{text}");
}

#[test]
fn braces_hold_three_or_more_whole_labels() {
    let lines = "Input runts      : 0\nInput giants     : 0\nLate collisions  : 0\nDrops    : 4\nPauses   : 4\n";
    assert_eq!(compacted(lines), "{Input runts; Input giants; Late collisions}:0\nDrops:4\nPauses:4\n");
}

#[test]
fn a_long_table_gives_a_steady_column_once_but_never_a_state() {
    let row = |number: usize| {
        format!(
            "{:<16}{:<18}{:<12}up\n",
            format!("10.0.{number}.0/24"),
            format!("192.0.2.{}", number / 20),
            "learnt-bgp"
        )
    };
    let text = compacted(&format!(
        "Prefix          Gateway           Source      Status\n{}",
        (0..60).map(row).collect::<String>()
    ));
    assert!(
        text.starts_with("[in every row: Source=learnt-bgp (column 3)]\n[rows below: Gateway=192.0.2.0 (column 2)]\n"),
        "{text}"
    );
    assert!(text.contains("\n[rows below: Gateway=192.0.2.1]\n10.0.20.0/24 up\n"), "{text}");
}

#[test]
fn text_that_passes_through_passes_through_expand_byte_for_byte() {
    for text in [
        "\u{FEFF}Name,Port\r\na,1\r\n\r\n\r\n  last line  ",
        "policy { accept; log; count; }\n{master:0}\nVLANs 1,2:\n1..4 all 0\n",
        "\\\\server\\share\n[1/2]\n\tindented\n",
    ] {
        assert_eq!(expanded(text), text);
    }
}

#[test]
fn a_device_line_that_looks_like_notation_comes_back_as_it_was() {
    let lookalikes = "[table]\n{a; b; c}:0\nName,Port:\nx,1\nagain [3 times]\n[each: $1]\n";
    let text = compacted(&(ports(5, 1, |_, port| port) + "\n" + lookalikes));
    assert!(expanded(&text).ends_with(lookalikes), "{text}");
    assert_eq!(expanded(&compacted(&port(1, 0))).lines().next(), Some("Ethernet1/1 is up"));
}

#[test]
fn lines_of_numbers_with_no_labels_keep_the_device_s_layout() {
    let line = |unit: usize| {
        let [short, medium, long] = [unit * 3, unit * 5, unit * 7];
        format!("Unit {unit} {short}.5 ({short}.1 + 0.0) {medium}.5 ({medium}.2 + 0.0) {long}.5 ({long}.3 + 0.0)\n")
    };
    let lines: String = (1..40).map(line).collect();
    assert_eq!(compacted(&lines), lines);
}
