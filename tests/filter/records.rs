//! Repeated blocks: each value stays with its own record.

use crate::{compacted, line_with};

fn interface(port: usize, crc: [usize; 2]) -> String {
    let [rx, tx] = crc;
    format!(
        "Ethernet1/{port} is up\n  MTU 9216 bytes, BW 10000000 Kbit\n  Queueing strategy: fifo\n  RX\n    {} packets\n    \
         0 runts  {rx} CRC\n  TX\n    {} packets\n    0 runts  {tx} CRC\n",
        port * 311,
        port * 173
    )
}

#[test]
fn one_odd_value_is_on_the_line_that_names_its_record() {
    for (count, odd) in [(5, 1), (48, 17), (48, 48), (3000, 1900)] {
        for (crc, section) in [([987_654_321, 0], "RX"), ([0, 987_654_321], "TX")] {
            let input: String =
                (1..=count).map(|port| interface(port, if port == odd { crc } else { [0, 0] })).collect();
            let text = compacted(&input);
            let line = line_with(&text, "987654321");
            assert!(line.starts_with(&format!("Ethernet1/{odd} up")) && line.contains(section), "{line}");
            assert!(text.len() * 2 < input.len());
        }
    }
}

#[test]
fn a_record_may_open_with_a_line_that_is_indented_past_its_later_ones() {
    let peer = |n: usize| {
        format!(
            "     Peer is 192.0.2.{n}, remote AS 64500\n     Type: external link\n     Hold time is ninety seconds\n\
             Received: Total {} messages\nAuthentication type configured: none\nNo export route filter\n\n",
            n * 1111
        )
    };
    for title in ["", "Peers of this router\n"] {
        let text = compacted(&format!("{title}{}", (1..9).map(peer).collect::<String>()));
        let named_before =
            |value: &str| text[..text.find(value).unwrap()].rfind("192.0.2.").map(|at| &text[at..at + 9]);
        assert_eq!(named_before("4444"), Some("192.0.2.4"), "{text}");
        assert!(!line_with(&text, "4444").contains("192.0.2.5"), "{text}");
    }
}

#[test]
fn a_line_that_a_record_lacks_is_said_to_be_lacking() {
    let without =
        |port| interface(port, [0, 0]).replace(if port == 4 { "  Queueing strategy: fifo\n" } else { "?" }, "");
    let text = compacted(&(1..9).map(without).collect::<String>());
    assert!(line_with(&text, "Ethernet1/4 ").ends_with("; lacks Queueing strategy"), "{text}");
}

#[test]
fn a_certificate_stays_exact() {
    let pem =
        format!("-----BEGIN CERTIFICATE-----\n{}-----END CERTIFICATE-----\n", "QUJDQUJDQUJDQUJDQUJDQUJD\n".repeat(6));
    let text = compacted(&format!("Name      :   web\nIssuer    :   lab\nSerial    :   12\nBits      :   2048\n{pem}"));
    assert!(text.starts_with("Name: web\n") && text.ends_with(&pem), "{text}");
}

#[test]
fn a_value_in_a_slot_is_not_stated_again() {
    let vlan = |n: usize| {
        let ports = vec![vec![n]; n % 3 + 2];
        serde_json::json!({"vlan_id": n * 37, "age": format!("00:00:1{n}"), "remark": "the same for all", "ports": ports})
    };
    let text = compacted(&serde_json::to_string_pretty(&(1..9).map(vlan).collect::<Vec<_>>()).unwrap());
    assert_eq!([text.matches("148").count(), text.matches("00:00:14").count()], [1, 1], "{text}");
}

#[test]
fn dropping_zero_errors_keeps_the_punctuation_of_the_rest() {
    let text = compacted(
        "sw1#show interfaces\nGi0/1 is up, line protocol is up\n     0 runts, 0 giants, 0 throttles\n     \
         0 output errors, 0 collisions, 0 deferred\n     sent so far; 70 packets output, 900 bytes, 0 underruns\n",
    );
    assert!(text.ends_with("sent so far; 70 packets output, 900 bytes\n[zero error counters omitted]\n"), "{text}");
}
