use nterse::{Options, PassedThrough, compact};
use serde_json::json;

use crate::{PORTS, expand, input, parse, terse, words};

#[test]
fn controllers_answers_shrink_and_come_back_equal() {
    for (name, wrapper) in [
        ("aci-ports.json", "attributes"),
        ("aci-tenant.json", "fvBD"),
        ("genie-ospf.json", "neighbor_router_id"),
        ("gnmi-counters.json", "in-octets"),
        ("graphql-devices.json", "InfraDevice"),
        ("junos-terse.json", "\"data\""),
        ("nxos-vlans.json", "ROW_"),
        ("sdwan-devices.json", "reachability"),
    ] {
        let original = input(name);
        let compact = terse(&original);
        assert!(
            compact.starts_with("[json") && (1..=3).contains(&compact.matches(wrapper).count()),
            "{name}: {compact}"
        );
        assert_eq!(parse(&expand(&compact)), parse(&original), "{name}");
    }
}

#[test]
fn xml_comes_back_with_its_attributes_and_order() {
    let original = input("netconf-interfaces.xml");
    let compact = terse(&original);
    assert!(compact.contains("R&D uplink") && compact.matches("oper-status").count() == 1, "{compact}");
    let wanted = original.split_once('\n').unwrap().1.replace("<description></description>", "<description/>");
    assert_eq!(expand(&compact), wanted);
}

#[test]
fn an_elements_text_stays_exact_though_it_looks_like_a_table() {
    let original = format!("<r>\n{}</r>\n", format!("  <note>{}</note>\n  <mtu>9000</mtu>\n", PORTS.trim()).repeat(3));
    let padded = original.replace("  <", "\n\t\t\n        <");
    assert_eq!(expand(&terse(&padded)), original);
}

#[test]
fn long_strings_of_one_pattern_say_it_once() {
    let capability =
        |name| format!("http://example.com/ns/yang/{name}?module={name}&revision=2025-01-0{}", str::len(name));
    let mut all: Vec<_> =
        ["bgp", "isis", "ospf-v3", "lldp", "vlan", "qos", "ac l", "-ntp", "snmp", "aaa", "ldp", "pim", "bfd", "vrrp"]
            .map(capability)
            .into();
    all.extend([
        "urn:ietf:params:netconf:base:1.1".to_owned(),
        "http://example.com/ns/yang/a?module=b&revision=c".to_owned(),
    ]);
    let original = json!({"capabilities": all});
    let compact = terse(&original.to_string());
    let template = "/<name>?module=<name>&revision=<revision>";
    assert!(compact.contains(template) && compact.matches("ospf-v3").count() == 1, "{compact}");
    assert_eq!(parse(&expand(&compact)), original);
}

#[test]
fn null_absent_empty_and_numbers_stay_distinct() {
    let cells = ["null", "\"\"", "\"1\"", "1", "1.0", "\"null\"", "[]", "{}", "123456789012345678901234567890.10"];
    let rows = cells.map(|cell| format!("{{\"port\":\"Et1\",\"value\":{cell}}}")).join(",");
    let original = format!("[{rows},{{\"port\":\"Et2\"}}]");
    let compact = terse(&original);
    assert_ne!(compact, original);
    assert_eq!(expand(&compact).replace([' ', '\n'], ""), original);
}

#[test]
fn a_document_after_a_prompt_ends_where_the_text_goes_on() {
    let document = input("nxos-vlans.json");
    let compact =
        terse(&format!("sw1# show vlan brief | json\n{document}name: not a member\nsw1# show int status\n{PORTS}"));
    assert!(!compact.contains("\"vlanshowbr"), "{compact}");
    let plain = expand(&compact);
    let (json, rest) =
        plain.strip_prefix("sw1# show vlan brief | json\n").unwrap().split_once("name: not a member\n").unwrap();
    assert_eq!(parse(json), parse(&document));
    assert_eq!(words(rest), words(&format!("sw1# show int status\n{PORTS}")));
}

#[test]
fn saved_and_coloured_copies_give_the_same_result() {
    for name in ["nxos-vlans.json", "netconf-interfaces.xml", "events.jsonl"] {
        let clean = input(name);
        let coloured: String = clean.lines().map(|line| format!("\x1b[0;32m{line}\x1b[0m\n")).collect();
        for copy in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), clean.trim_end().to_owned(), coloured] {
            assert_eq!(terse(&copy), terse(&clean), "{copy:.60?}");
        }
    }
}

#[test]
fn broken_documents_are_text() {
    let (json, xml) = (input("nxos-vlans.json"), input("netconf-interfaces.xml"));
    let bomb =
        format!("<!DOCTYPE r [<!ENTITY a \"aaaa\"><!ENTITY b \"&a;&a;\">]>\n<r>{}</r>\n", "<v>&b;</v>".repeat(30));
    for broken in
        [&json[..800], &xml[..1200], &json.replacen("110,", "110", 1), &xml.replacen("</name>", "</x>", 1), &bomb]
    {
        let compact = terse(broken);
        assert!(!compact.contains("[json") && !compact.contains("[xml"), "{compact}");
        assert_eq!(words(&expand(&compact)), words(broken));
    }
}

#[test]
fn a_document_that_is_too_deep_passes_through() {
    for (open, close) in [("{  \"a\":  ", "  }"), ("<a b='1'>\n   ", "</a>\n")] {
        let deep = format!("{}1{}", open.repeat(5000), close.repeat(5000));
        let compacted = compact(deep.as_bytes(), &Options::default()).unwrap();
        assert_eq!(
            (compacted.text, compacted.report.passed_through),
            (deep.into_bytes(), vec![PassedThrough::OverLimit])
        );
    }
}

#[test]
fn a_row_has_its_name_first_and_its_own_list_under_it() {
    let route = |n: usize| {
        let hops: Vec<_> = (0..1 + n % 2).map(|hop| json!({"via": format!("192.0.2.{hop}"), "up": hop == 0})).collect();
        json!({"metric": n * 7, "age": format!("{n}d"), "prefix": format!("198.51.100.{n}/32"), "hops": hops})
    };
    let original = json!((0..6).map(route).collect::<Vec<_>>());
    let compact = terse(&original.to_string());
    let mut lines = compact.lines().skip_while(|line| !line.starts_with("198.51.100.1/32"));
    assert_eq!(lines.nth(1), Some(" hops:"), "{compact}");
    assert_eq!(parse(&expand(&compact)), original);
}

#[test]
fn a_key_that_its_record_repeats_is_said_once() {
    let port = |n| (format!("Et{n}/1"), json!({"mtu": 1500 + n, "name": format!("Et{n}/1")}));
    let original = json!((1..6).map(port).collect::<serde_json::Map<_, _>>());
    let compact = terse(&original.to_string());
    assert!(compact.contains("name(key)") && compact.matches("Et3/1").count() == 1, "{compact}");
    assert_eq!(parse(&expand(&compact)), original);
}

#[test]
fn no_line_is_too_long_to_read() {
    let peer = |n: usize| -> serde_json::Map<_, _> {
        (0..8).map(|key| (format!("note{key}"), json!(format!("{n}{key} {}", "word ".repeat(n + 6).trim())))).collect()
    };
    let original = json!({"peers": (0..9).map(peer).collect::<Vec<_>>(), "vlans": (1..900).collect::<Vec<_>>()});
    let compact = terse(&serde_json::to_string_pretty(&original).unwrap());
    assert!(compact.starts_with("[json") && compact.lines().all(|line| line.len() <= 240), "{compact}");
    assert_eq!(parse(&expand(&compact)), original);
}

#[test]
fn printed_python_shrinks_like_its_json_twin() {
    let port =
        |n| format!("{{'port': 'Gi0/{n}', 'up': True, 'peer': None, 'note': \"it's {}\", 'vlans': [{n}, 20]}}", n * 7);
    let printed = format!("[{}]\n", (1..9).map(port).collect::<Vec<_>>().join(",\n "));
    let twin = printed.replace("it's", "its").replace('\'', "\"").replace("its", "it's");
    let twin = twin.replace("True", "true").replace("None", "null");
    assert_eq!(terse(&printed), terse(&twin).replace("[json]", "[python]"));
    assert_eq!(
        words(&expand(&terse(&printed)))[..8],
        ["[", "{", "'port':", "'Gi0/1'", "'up':", "True", "'peer':", "None"]
    );
}

#[test]
fn nan_and_infinity_stay_apart_from_strings() {
    let rows =
        ["NaN", "\"NaN\"", "Infinity", "-Infinity", "-2.5"].map(|rx| format!("{{\"port\":\"Et1\",\"rx\":{rx}}}"));
    let original = format!("[{}]", [&rows[..], &rows].concat().join(","));
    assert!(terse(&original).contains("'NaN'"), "{}", terse(&original));
    assert_eq!(expand(&terse(&original)).replace([' ', '\n'], ""), original);
}

#[test]
fn netconf_messages_are_read_in_either_framing() {
    let message = input("netconf-interfaces.xml");
    let (message, plain) = (message.trim_end(), expand(&terse(&message)));
    let chunk = |chunk: &[u8]| format!("\n#{}\n{}", chunk.len(), str::from_utf8(chunk).unwrap());
    let chunked = message.as_bytes().chunks(97).map(chunk).collect::<String>() + "\n##\n";
    for saved in [chunked.repeat(2), chunked.repeat(2).replace('\n', "\r\n")] {
        assert_eq!(expand(&terse(&saved)).trim_start(), plain.repeat(2));
    }
    let compact = terse(&format!("<rpc-reply><ok/></rpc-reply>]]>]]>{message}]]>]]>{message}]]>]]>"));
    assert_eq!(compact.matches("\n[xml]\n").count(), 2, "{compact}");
    assert_eq!(
        words(&expand(&compact)),
        words(&format!("<rpc-reply><ok/></rpc-reply>]]>]]>\n{plain}]]>]]>\n{plain}]]>]]>"))
    );
}

#[test]
fn a_table_printed_with_its_escapes_keeps_its_blank_cells() {
    let as_json = json!(PORTS).to_string();
    for printed in [as_json.replace('"', "'"), as_json] {
        let table = expand(&terse(&printed));
        let lines: Vec<_> = table[1..].split("\\n").collect();
        assert_eq!(lines[2].find("notconnect"), lines[0].find("Status"), "{table}");
    }
}

#[test]
fn json_lines_may_be_indented() {
    let lines = |indent: &str| {
        (1..9).map(|n| format!("{indent}{}\n", json!({"peer": format!("192.0.2.{n}"), "up": true}))).collect::<String>()
    };
    assert!(terse(&lines("")).starts_with("[json lines"));
    assert_eq!(terse(&lines("    ")), terse(&lines("")));
}
