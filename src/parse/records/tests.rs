use bstr::ByteSlice;

use crate::model::{Document, Role};
use crate::options::Options;
use crate::parse::{Piece, Reader};

fn document(text: &str) -> Document {
    let (mut reader, mut documents) = (Reader::new(&Options::default(), 1 << 16), Vec::new());
    let collect = &mut |piece: Piece| {
        if let Piece::Parsed { sections, .. } = piece {
            documents.extend(sections.into_iter().map(|section| section.document));
        }
        Ok(())
    };
    reader.push(text.as_bytes(), collect).and_then(|()| reader.flush(collect)).unwrap();
    documents.remove(0)
}

/// Each record as the first word of each scope above it and of each of its lines.
fn records(text: &str) -> Vec<String> {
    let document = document(text);
    let first_word = |at: usize| {
        let line = &document.lines[at];
        let text = match line.has_cells() {
            true => document.cells(line).find(|cell| !cell.is_empty()).unwrap_or(b"{}"),
            false => document.text(line),
        };
        text.fields().next().unwrap().to_str_lossy().into_owned()
    };
    let describe = |at: usize| {
        let scopes = document.ancestors(at).filter(|&above| document.lines[above].role == Role::Scope);
        let scopes: String = scopes.map(|scope| first_word(scope) + " > ").collect();
        scopes + &(at..document.end(at)).map(first_word).collect::<Vec<_>>().join(" ")
    };
    document.records().map(describe).collect()
}

#[test]
fn a_record_starts_at_the_first_line_that_recurs_and_keeps_its_last() {
    let text = "Neighbours\n\nDevice: a\nHold: 1\nMode: two-way\nDevice: b\nHold: 2\nMode: one-way\n\nTotal: 2\n";
    assert_eq!(records(text), ["Device: Hold: Mode:", "Device: Hold: Mode:"]);
}

#[test]
fn a_preamble_with_the_same_labels_does_not_shift_the_records() {
    let vlans = [10, 20, 30].map(|vlan| format!("\nVlan {vlan}:\nSnooping: on\nLeave: off\n")).concat();
    assert!(
        records(&format!("Snooping: on\nLeave: off\n{vlans}"))
            .ends_with(&["Vlan Snooping: Leave:"; 3].map(String::from))
    );
}

#[test]
fn a_bare_name_opens_its_record() {
    let text = "lan\nmtu: 1\nstate: up\nwan\nmtu: 2\nstate: up\ndmz\nmtu: 3\nstate: down\n";
    assert_eq!(records(text), ["lan mtu: state:", "wan mtu: state:", "dmz mtu: state:"]);
}

#[test]
fn a_port_is_a_record_whatever_its_first_line_goes_on_to_say() {
    let text = "Eth1 is up, line protocol is up\nadmin state is up\n  MTU 1500\nEth2 is down\n  MTU 1500\n";
    assert_eq!(records(text), ["Eth1 admin MTU", "Eth2 MTU"]);
}

#[test]
fn rx_and_tx_are_sections_of_one_record() {
    let text = "Eth1 is up\n  RX\n    4 packets\n    0 errors\n  TX\n    5 packets\n    0 errors\n";
    let document = document(text);
    assert_eq!(document.lines.iter().filter(|line| line.role == Role::Record).count(), 1);
}

#[test]
fn a_heading_is_above_the_routes_below_it() {
    let text = "     10.0.0.0/24 is subnetted, 1 subnets\nS       10.1.1.0 [1/0] via 192.0.2.1\n                 \
                [1/0] via 192.0.2.2\n     172.16.0.0/26 is subnetted, 1 subnets\nO       172.16.1.0 [110/2] via 192.0.2.3\n\
                B    198.51.100.0/24 [20/0] via 192.0.2.4\n";
    assert_eq!(records(text), ["10.0.0.0/24 > S [1/0]", "172.16.0.0/26 > O", "B"]);
}

#[test]
fn a_row_with_no_name_belongs_to_the_row_above() {
    let text = "VRF red\nPrefix          Next hop     Metric\n192.0.2.0/25    10.0.0.1     10\n                \
                10.0.0.2     20\n192.0.2.128/25  10.0.0.1     10\n";
    assert_eq!(records(text), ["VRF > 192.0.2.0/25 10.0.0.2", "VRF > 192.0.2.128/25"]);
}

#[test]
fn labelled_lines_with_nothing_to_repeat_are_one_record() {
    assert_eq!(records("Model: X1\nSerial: 0042\nUptime: 3 days\n"), ["Model: Serial: Uptime:"]);
}

#[test]
fn configuration_has_blocks_with_or_without_indentation() {
    let text = "hostname r1\ninterface Gi0/1\n mtu 9000\n shutdown\ninterface Gi0/2\n mtu 1500\n";
    let expected = ["hostname", "interface mtu shutdown", "interface mtu"];
    assert_eq!(records(text), expected);
    assert_eq!(records(&text.replace("\n ", "\n")), expected);
}

#[test]
fn the_items_of_a_list_and_the_members_of_a_map_are_records() {
    let list = r#"{"ports": [{"name": "Et1", "mtu": 1500}, {"name": "Et2", "mtu": 9000}]}"#;
    assert_eq!(records(list), ["ports > {} > {} name mtu"; 2]);
    let map = r#"{"Et1": {"up": true, "mtu": 1500}, "Et2": {"up": true, "mtu": 9000}}"#;
    assert_eq!(records(map), ["{} > Et1 up mtu", "{} > Et2 up mtu"]);
}
