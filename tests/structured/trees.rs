use nterse::{Compactor, Options, PassedThrough, compact};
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
        assert!(compact.starts_with("[json") && compact.matches(wrapper).count() == 1, "{name}: {compact}");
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
    assert!(compact.contains("/$1?module=$1&revision=$2") && compact.matches("ospf-v3").count() == 1, "{compact}");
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

fn routes() -> Vec<String> {
    let route = |n| json!({"prefix": format!("2001:db8:{n:x}::/48"), "metric": n % 7, "remark": "r".repeat(200)});
    (0..20_000).map(|n| route(n).to_string()).collect()
}

/// The compact text, most of which must be written before the input ends.
fn streamed(original: &str) -> String {
    let mut text = Vec::new();
    let mut compactor = Compactor::new(&Options::default(), &mut text);
    original.as_bytes().chunks(10_000).for_each(|chunk| compactor.push(chunk).unwrap());
    drop(compactor);
    let whole = terse(original);
    assert!(text.len() > whole.len() / 3 && whole.as_bytes().starts_with(&text));
    whole
}

#[test]
fn json_lines_stream() {
    let original = routes().join("\n") + "\n";
    assert_eq!(expand(&streamed(&original)), original);
}

#[test]
fn a_long_list_streams() {
    for separator in [",", ",\n  "] {
        let original = format!("[{}]", routes().join(separator));
        assert_eq!(parse(&expand(&streamed(&original))), parse(&original));
    }
}

#[test]
fn a_long_list_comes_back_when_only_some_parts_shrink() {
    let mut rng = fastrand::Rng::with_seed(1);
    let numbers: Vec<_> = (0..200_000).map(|_| rng.u16(..).to_string()).collect();
    let original = format!("[{}]", [&routes()[..2100], &numbers, &routes()[..4000]].concat().join(","));
    assert!(terse(&original).contains(&numbers[100_000..100_010].join(",")));
    assert_eq!(parse(&expand(&terse(&original))), parse(&original));
}

#[test]
fn a_long_list_that_is_cut_off_loses_nothing() {
    let original = format!("[{}", routes().join(",\n"));
    assert_eq!(expand(&terse(&original)).replace('\n', ""), original.replace('\n', ""));
}

#[test]
fn json_lines_may_be_indented() {
    let lines = |indent: &str| {
        (1..9).map(|n| format!("{indent}{}\n", json!({"peer": format!("192.0.2.{n}"), "up": true}))).collect::<String>()
    };
    assert!(terse(&lines("")).starts_with("[json lines"));
    assert_eq!(terse(&lines("    ")), terse(&lines("")));
}
