//! Repeated blocks: each value stays with its own record.

use crate::{compacted, line_with};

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
