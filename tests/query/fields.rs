//! What a field's name stands for, and which values a record has.

use serde_json::json;

use crate::{STATUS, interfaces, plain, rows, text, trouble};

#[test]
fn a_name_may_be_spelt_in_any_way_that_is_unique() {
    for name in ["input errors", "INPUT_ERRORS", "inputErrors", "input", "input-err"] {
        let found = rows(&["-w", &format!("{name}>1,000"), "--fields", name], interfaces());
        assert_eq!(found, ["GigabitEthernet1/0/4|1204"], "{name}");
    }
}

#[test]
fn an_unknown_or_ambiguous_name_lists_the_real_ones() {
    let unknown = trouble(&["--fields", "vlan,mtu"], STATUS);
    assert!(unknown.contains("\"mtu\"") && unknown.contains("\n  Status = connected"), "{unknown}");
    let ambiguous = trouble(&["-w", "errors>0"], interfaces());
    assert!(ambiguous.contains("input errors = 0") && ambiguous.contains("output errors = 0"), "{ambiguous}");
    assert!(!ambiguous.contains("MTU"), "{ambiguous}");
}

#[test]
fn every_record_has_a_name_and_most_a_state() {
    assert_eq!(rows(&["-w", "name=Gi1/0/3", "--fields", "state"], interfaces()), ["GigabitEthernet1/0/3|down"]);
    assert_eq!(rows(&["-w", "state!=connected", "--fields", "state"], STATUS), ["Gi1/0/3|notconnect"]);
    // A column that the device calls Name comes first, as it does in JSON.
    assert_eq!(rows(&["-w", "name=printer", "--fields", "name"], STATUS), ["Gi1/0/4|printer"]);
}

#[test]
fn a_bgp_session_with_a_count_of_prefixes_is_established() {
    let summary = "\
Neighbor        V    AS MsgRcvd MsgSent  Up/Down  State/PfxRcd
192.0.2.1       4 64497    8100    8050  3w0d              120
192.0.2.5       4 64498       0       0  never    Active
192.0.2.9       4 64499      12      14  00:04:31            0
";
    assert_eq!(rows(&["-w", "state!=established", "--fields", "state"], summary), ["192.0.2.5|Active"]);
    assert_eq!(rows(&["-w", "pfxrcd=0", "-w", "up/down<1h", "--fields", "as"], summary), ["192.0.2.9|64499"]);
}

#[test]
fn the_state_is_a_labelled_one_before_a_stray_word_and_the_answer_says_which() {
    let neighbour = |host: u8, state: &str| {
        format!(
            "BGP neighbor is 192.0.2.{host}\n  Remote AS 64497\n  Passive mode, enabled\n  \
             BGP state = {state}\n  Hold time is 90\n\n"
        )
    };
    let answer = text(&["-w", "state=idle"], neighbour(1, "Established") + &neighbour(5, "Idle"));
    assert!(answer.contains("1 of 2 records match; state is the field BGP state]"), "{answer}");
}

#[test]
fn a_name_that_is_only_a_number_brings_the_words_that_name_its_record() {
    let processes =
        "PID   Holding   Freed   Process\n1     40872     3088    Chunk Manager\n2     7096      232     Load Meter\n";
    assert_eq!(rows(&["-w", "holding>9000", "--fields", "holding"], processes), ["1|Chunk Manager|40872"]);
    assert_eq!(rows(&["-w", "pid=2", "--fields", "freed,process"], processes), ["2|232|Load Meter"]);
}

#[test]
fn a_missing_line_is_a_blank_value() {
    let names =
        |test| rows(&["-w", test, "--fields", "name"], interfaces()).join(" ").replace("GigabitEthernet1/0/", "");
    assert_eq!(names("description!~uplink"), "2 3 4");
    assert_eq!(names("description="), "3 4");
    assert_eq!(names("description!="), "1 2");
    let blank = rows(&["-w", "CRC>100", "--fields", "description,CRC"], interfaces());
    assert_eq!(blank, ["GigabitEthernet1/0/4||1204"]);
}

const ROUTES: &str = "\
     198.51.100.0/26 is subnetted, 2 subnets
O       198.51.100.0 [110/20] via 192.0.2.1, 1d18h, Ethernet0/0
O       198.51.100.64 [110/20] via 192.0.2.1, 00:05:45, Ethernet0/0
                      [110/20] via 192.0.2.5, 00:05:45, Ethernet0/1
     203.0.113.0/24 is variably subnetted, 2 subnets, 2 masks
O       203.0.113.0/25 [110/30] via 192.0.2.5, 3w0d, Ethernet0/1
O       203.0.113.128/26 [110/30] via 192.0.2.5, 3w0d, Ethernet0/1
";

#[test]
fn a_prefix_has_its_length_wherever_the_device_put_it() {
    let covering = |input: &str, address: &str| {
        let found = rows(&["-w", &format!("prefix contains {address}"), "--count-by", "prefix"], input);
        found.join(" ").replace("|1", "")
    };
    assert_eq!(covering(ROUTES, "198.51.100.70"), "198.51.100.64/26");
    assert_eq!(covering(ROUTES, "203.0.113.130"), "203.0.113.128/26");
    assert_eq!(covering(ROUTES, "203.0.113.200"), "");
    let masks = "\
Destination     Gateway         Genmask         Flags Metric Iface
0.0.0.0         192.0.2.1       0.0.0.0         UG    100    eth0
192.0.2.0       0.0.0.0         255.255.255.128 U     100    eth0
192.0.2.128     0.0.0.0         255.255.255.128 U     100    eth1
";
    assert_eq!(covering(masks, "192.0.2.130"), "0.0.0.0/0 192.0.2.128/25");
    let linux =
        "default via 192.0.2.1 dev eth0\n192.0.2.0/25 dev eth0 scope link\n192.0.2.128/25 dev eth1 scope link\n";
    assert_eq!(covering(linux, "192.0.2.130"), "default 192.0.2.128/25");
    let lengths = r#"[{"prefix": "192.0.2.0", "prefixLen": 25}, {"prefix": "192.0.2.128", "prefixLen": 25}]"#;
    assert_eq!(covering(lengths, "192.0.2.130"), "192.0.2.128/25");
}

#[test]
fn a_route_has_each_of_its_next_hops() {
    assert!(text(&["-w", "via=192.0.2.5"], ROUTES).contains("3 of 4 records match"));
    assert!(text(&["-w", "via!=192.0.2.5"], ROUTES).contains("1 of 4 records match"));
    assert_eq!(rows(&["--count-by", "via"], ROUTES), ["192.0.2.5|3", "192.0.2.1|2"]);
    assert!(text(&["--count-by", "via"], ROUTES).contains("[total: 4 records, but 5 counted"));
    let route =
        |n: u8| format!("B>* 203.0.113.{n}/32 [20/0] via 192.0.2.1, swp1\n  *                 via 192.0.2.5, swp2\n");
    assert_eq!(rows(&["--count-by", "flags"], (1..=4).map(route).collect::<String>()), ["B>*|4"]);
}

#[test]
fn all_tests_must_hold_for_one_inner_record() {
    let hop = |ip: u8, up: bool| json!({"ip": format!("198.51.100.{ip}"), "up": up});
    let route = |prefix: &str, hops| json!({"prefix": prefix, "metric": 20, "vrf": "red", "age": 7, "hops": hops});
    let routes = json!([
        route("192.0.2.0/25", vec![hop(1, true), hop(5, false)]),
        route("192.0.2.128/25", vec![hop(1, false), hop(5, true)]),
        route("203.0.113.0/24", vec![hop(1, false)]),
    ]);
    let routes = &routes.to_string();
    let found = rows(&["-w", "ip=198.51.100.1", "-w", "up=false", "--fields", "ip"], routes);
    assert_eq!(found, ["192.0.2.128/25|198.51.100.1", "203.0.113.0/24|198.51.100.1"]);
    assert_eq!(rows(&["--count-by", "up"], routes), ["false|3", "true|2"]);

    let wide = json!([
        route("192.0.2.0/24", (1..=9).map(|ip| hop(ip, ip != 7)).collect()),
        route("203.0.113.0/24", vec![hop(1, false)])
    ]);
    let found = rows(&["-w", "prefix contains 192.0.2.7", "-w", "up=false", "--count-by", "ip"], wide.to_string());
    assert_eq!(found, ["198.51.100.7|1"]);
}

#[test]
fn xml_is_asked_as_text_is() {
    let port = |name, state| {
        format!("<interface><name>{name}</name><oper-status>{state}</oper-status><mtu>1514</mtu></interface>")
    };
    let xml = format!("<interfaces>{}{}</interfaces>", port("ge-0/0/0", "up"), port("ge-0/0/1", "down"));
    assert_eq!(rows(&["-w", "state!=up", "--fields", "mtu"], &xml), ["ge-0/0/1|1514"]);
    let answer = plain(&["-w", "oper-status=down"], &xml);
    assert!(answer.contains("<name>ge-0/0/1</name>") && !answer.contains("ge-0/0/0"), "{answer}");
}

#[test]
fn a_record_has_its_host_and_the_keys_above_it() {
    let hosts = format!("sw1#show interfaces status\n{STATUS}sw2#show interfaces status\n{STATUS}");
    assert_eq!(rows(&["-w", "vlan=10", "--count-by", "host"], &hosts), ["sw1|2", "sw2|2"]);
    let answer = text(&["-w", "host=sw2", "-w", "vlan=20", "--fields", "duplex"], &hosts);
    assert!(answer.starts_with("sw2#") && answer.contains("a-half") && !answer.contains("sw1"), "{answer}");

    let peers = r#"{"peers": {"192.0.2.1": {"state": "Idle", "as": 1}, "192.0.2.5": {"state": "Up", "as": 2}}}"#;
    let vrfs = format!(r#"{{"vrfs": {{"red": {peers}, "blue": {peers}}}}}"#);
    let answer = text(&["-w", "state=idle", "-w", "path~blue", "--fields", "as"], vrfs);
    assert!(answer.contains("blue") && answer.contains("192.0.2.1") && answer.contains("1 of 4"), "{answer}");
}

#[test]
fn each_command_of_a_transcript_has_its_own_fields() {
    let transcript = format!("sw1#show interfaces status\n{STATUS}sw1#show interfaces\n{}", interfaces());
    let answer = plain(&["-w", "CRC=44"], &transcript);
    assert!(answer.starts_with("sw1#show interfaces\nGigabitEthernet1/0/2") && answer.contains("1 of 8"), "{answer}");
    let counts = text(&["--count-by", "vlan"], transcript);
    assert!(counts.contains("4 of 8 records; 3 distinct values; 4 more records of another kind"), "{counts}");
}
