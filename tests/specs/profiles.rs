//! What each profile keeps, and what it says about the rest.

use nterse::Profile::{Brief, Errors, Updown};
use nterse::{Dropped, Options};

use crate::{assert_in_order, capture, compact, read, with_profile};

#[test]
fn brief_gives_one_line_per_record_and_one_marker() {
    let brief = nterse::compact(capture("cisco_nxos/interface").as_bytes(), &with_profile(Brief)).unwrap();
    let text = String::from_utf8(brief.text).unwrap();
    let records: Vec<_> = text.lines().skip(1).filter(|line| !line.is_empty() && !line.starts_with('[')).collect();
    assert_eq!(records.len(), 2, "{text}");
    assert_in_order(records[0], &["Ethernet1/7", "spine-1 Eth1/3", "3week(s)", "20.48 Kbps", "RX (9 CRC)"]);
    assert!(!text.contains("Beacon") && text.matches("[omitted").count() == 1, "{text}");
    assert!(text.ends_with("[omitted: setup, totals, zeros, usual values; see --profile full]\n"), "{text}");
    assert!(brief.report.dropped.contains(&Dropped::Omitted("setup, totals, zeros, usual values".into())));
}

#[test]
fn the_marker_names_a_saved_original() {
    let options = Options { fetch_hint: Some("nterse store get k3".into()), ..with_profile(Brief) };
    assert!(compact(&capture("cisco_nxos/interface"), &options).ends_with("; see nterse store get k3]\n"));
}

#[test]
fn brief_keeps_unknown_lines_and_descriptions_whole() {
    let input = capture("cisco_nxos/interface")
        .replace("  TX\n", "  TX\n    12 quantum leaps\n")
        .replace("spine-1 Eth1/3", "was 5, 1200 bytes, Beacon is on");
    assert_in_order(&read(&input, Brief), &["was 5, 1200 bytes, Beacon is on", "TX (12 quantum leaps)"]);
}

#[test]
fn no_pattern_takes_a_records_name() {
    let input = capture("cisco_ios/ip_interface").replace("administratively down", "disabled");
    assert_in_order(&read(&input, Brief), &["GigabitEthernet0/1 is disabled"]);
}

#[test]
fn a_fault_survives_in_a_field_block_or_column_that_brief_drops() {
    let field = capture("cisco_ios/interfaces").replacen("0/75/0/0", "0/75/31/0", 1).replacen("255/255", "190/255", 1);
    assert_in_order(&read(&field, Brief), &["reliability 190/255", "0/75/31/0 (size/max/drops/flushes)"]);
    let block = read(&capture("cisco_asa/failover"), Brief);
    assert_in_order(&block, &["rerr", "TCP conn", "12"]);
    let column = capture("cisco_ios/interfaces_status").replacen("10/100/1000BaseTX", "Not Present", 1);
    assert_in_order(&read(&column, Brief), &["Type", "Not Present"]);
}

#[test]
fn updown_keeps_names_and_states() {
    let text = read(&capture("cisco_ios/interfaces_status"), Updown);
    assert_in_order(&text, &["Port", "Status", "Gi1/0/1", "connected", "Gi1/0/2", "err-disabled"]);
    assert!(!text.contains("Duplex") && !text.contains("printer"), "{text}");
}

#[test]
fn errors_keeps_unhealthy_records_and_counts_the_rest() {
    let text = compact(&capture("cisco_ios/interfaces_counters_errors"), &with_profile(Errors));
    assert_in_order(&text, &["FCS-Err", "Gi1/0/4", "312", "[omitted: 4 records with no fault found"]);
    assert!(!text.contains("Gi1/0/1"), "{text}");
}

#[test]
fn errors_does_not_take_an_unknown_state_for_healthy() {
    let input = capture("cisco_ios/interfaces_status").replacen("connected ", "wobbling  ", 1);
    assert_in_order(&read(&input, Errors), &["Gi1/0/1", "wobbling"]);
}

#[test]
fn errors_and_updown_find_faults_that_only_their_context_shows() {
    let junos = capture("juniper_junos/bgp_neighbor")
        .replace("Established", "Active")
        .replace("Hold Timer Expired Error", "None")
        .replace("flaps: 40", "flaps: 0");
    for profile in [Errors, Updown] {
        assert_in_order(&read(&capture("huawei_vrp/bgp_peer"), profile), &["192.0.2.6", "Active"]);
        assert_in_order(&read(&junos, profile), &["192.0.2.6", "State:Active"]);
        assert_in_order(&read(&capture("linux/ip_link"), profile), &["eth0", "dropped", "412"]);
    }
}

#[test]
fn a_misspelt_profile_is_a_usage_error() {
    let run = assert_cmd::cargo::cargo_bin_cmd!("nterse").args(["--profile", "breif"]).assert().code(2);
    assert_in_order(&String::from_utf8_lossy(&run.get_output().stderr), &["breif", "brief"]);
}

#[test]
fn a_record_cut_by_a_window_is_named_again() {
    let filler = "    731002 unicast packets  9120 multicast packets  4 broadcast packets\n".repeat(5000);
    let input =
        format!("leaf# show interface\nEthernet1/9 is up\nadmin state is up\n  RX\n{filler}    0 runts  7 CRC\n");
    for profile in [Brief, Errors] {
        assert_in_order(&compact(&input, &with_profile(profile)), &["Ethernet1/9 is up", "RX", "7 CRC"]);
    }
}

fn eapi(nested: bool) -> String {
    let port = |number: u32| {
        let mut port = serde_json::json!({
            "lineProtocolStatus": if number == 2 { "down" } else { "up" },
            "physicalAddress": format!("00:00:5e:00:53:0{number}"),
            "mtu": 9000 + number,
            "interfaceCounters": { "inOctets": 918_273 * number, "inErrors": if number == 3 { 44 } else { 0 } },
        });
        if nested {
            port["addresses"] =
                serde_json::json!([{ "ip": "192.0.2.1", "length": 24 }, { "ip": "192.0.2.9", "length": number }]);
        }
        (format!("Ethernet{number}"), port)
    };
    format!("{:#}", serde_json::json!({ "interfaces": (1..=4).map(port).collect::<serde_json::Map<_, _>>() }))
}

#[test]
fn profiles_apply_to_json_by_field_name() {
    for input in [eapi(false), eapi(true)] {
        let [brief, updown, errors] = [Brief, Updown, Errors].map(|profile| read(&input, profile));
        assert_in_order(&brief, &["Ethernet1", "9001", "Ethernet3", "44"]);
        assert!(!brief.contains("00:00:5e") && !brief.contains("918273"), "{brief}");
        assert_in_order(&updown, &["Ethernet1", "up", "Ethernet2", "down"]);
        assert!(!updown.contains("9001"), "{updown}");
        assert_in_order(&errors, &["Ethernet2", "down", "Ethernet3", "44"]);
        assert!(!errors.contains("Ethernet1") && !errors.contains("Ethernet4"), "{errors}");
        assert_in_order(&compact(&input, &with_profile(Errors)), &["[omitted: 2 records with no fault found"]);
    }
}

#[test]
fn profiles_apply_to_xml_by_field_name() {
    let neighbor = |number: u32| {
        format!(
            "  <ospf-neighbor>\n    <neighbor-address>192.0.2.{number}</neighbor-address>\n    \
             <ospf-neighbor-state>{}</ospf-neighbor-state>\n    <neighbor-priority>12{number}</neighbor-priority>\n  \
             </ospf-neighbor>\n",
            if number == 2 { "ExStart" } else { "Full" }
        )
    };
    let input = format!(
        "<ospf-neighbor-information>\n{}</ospf-neighbor-information>\n",
        (1..=3).map(neighbor).collect::<String>()
    );
    let options = Options {
        command: Some("show ospf neighbor | display xml".into()),
        platform: Some("junos".into()),
        ..with_profile(Errors)
    };
    let text = compact(&input, &options);
    assert_in_order(&text, &["192.0.2.2", "ExStart", "[omitted: 2 records with no fault found"]);
    assert!(!text.contains("122"), "{text}");
}

#[test]
fn errors_keeps_a_bundle_whose_member_has_any_flag_but_a_good_one() {
    let with =
        |flag: &str| read(&capture("cisco_ios/etherchannel_summary").replace("4(s)", &format!("4({flag})")), Errors);
    for flag in ["u", "m", "H", "d", "PG-", "hot-sby"] {
        assert!(with(flag).contains(&format!("Gi1/0/4({flag})")) && !with(flag).contains("Po1"), "{}", with(flag));
    }
    for flag in ["P", "PG+", "bndl"] {
        assert!(!with(flag).contains("Po2"), "{}", with(flag));
    }
}

#[test]
fn errors_reads_lacp_state_bits() {
    let bundle = |number: u32, bits: &str| {
        format!(
            "Aggregated interface: ae{number}\n    \
             LACP state:       Role   Exp   Def  Dist  Col  Syn  Aggr  Timeout  Activity\n      \
             xe-0/1/{number}       Actor    No    No   Yes  Yes  Yes   Yes     Fast    Active\n      \
             xe-0/1/{number}     Partner   {bits}     Fast    Active\n\n"
        )
    };
    let good = " No    No   Yes  Yes  Yes   Yes";
    for bad in [
        "Yes    No   Yes  Yes  Yes   Yes",
        " No   Yes   Yes  Yes  Yes   Yes",
        " No    No    No  Yes  Yes   Yes",
        " No    No   Yes   No  Yes   Yes",
        " No    No   Yes  Yes   No   Yes",
    ] {
        let text = read(&[bundle(1, good), bundle(2, bad), bundle(3, good)].concat(), Errors);
        assert!(text.contains("ae2") && !text.contains("ae1") && !text.contains("ae3"), "{text}");
    }
}

#[test]
fn errors_keeps_a_peer_with_a_backlog() {
    let peers = "r1#show ip bgp summary\n\
        Neighbor        V           AS MsgRcvd MsgSent   TblVer  InQ OutQ Up/Down  State/PfxRcd\n\
        192.0.2.1       4        64501    5120    5007      311    0    0 1w2d           17\n\
        192.0.2.2       4        64502    6233    6104      311    0  750 1w3d           23\n\
        192.0.2.3       4        64503    7346    7201      311   64    0 1w4d           29\n";
    let text = read(peers, Errors);
    assert_in_order(&text, &["OutQ", "192.0.2.2", "750", "192.0.2.3", "64"]);
    assert!(!text.contains("192.0.2.1"), "{text}");
}

#[test]
fn errors_keeps_a_row_whose_state_is_blank() {
    let input = capture("huawei_vrp/interface_brief").replace("0/3        up    up ", "0/3        up       ");
    assert_in_order(&read(&input, Errors), &["GigabitEthernet0/0/3"]);
}

#[test]
fn no_profile_takes_a_broken_session_for_a_row() {
    for line in ["Connection to r1 timed out", "Timeout, server r1 not responding.", "Write failed: Broken pipe"] {
        let input = capture("huawei_vrp/interface_brief") + line + "\n";
        for profile in [Brief, Updown, Errors] {
            assert_in_order(&compact(&input, &with_profile(profile)), &[&format!("\n{line}\n")]);
        }
    }
}

#[test]
fn errors_judges_nested_rows_with_the_row_that_they_are_in() {
    let input = "<ce1>display interface brief\n\
        Interface                   PHY   Protocol  InUti OutUti   inErrors  outErrors\n\
        Eth-Trunk1                  up    up        0.10%  0.20%          0          0\n  \
          GigabitEthernet1/0/1      up    up        0.10%  0.20%          0          0\n\
        Eth-Trunk2                  up    up        0.30%  0.40%          0          0\n  \
          GigabitEthernet1/0/2      up    up        0.30%  0.40%         77          0\n\
        Eth-Trunk3                  up    up        0.50%  0.60%          0          0\n  \
          GigabitEthernet1/0/3      up    odd       0.50%  0.60%          0          0\n";
    let text = read(input, Errors);
    assert_in_order(&text, &["inErrors", "Eth-Trunk2", "77", "Eth-Trunk3", "odd"]);
    assert!(!text.contains("Eth-Trunk1") && !text.contains("1/0/1"), "{text}");
}

#[test]
fn nxos_json_is_known_by_its_counters_alone() {
    let port = |n: u32| serde_json::json!({"interface": format!("Ethernet2/{n}"), "state": "up", "eth_crc": n / 4 * 9});
    let input = serde_json::json!({"TABLE_interface": {"ROW_interface": (1..=4).map(port).collect::<Vec<_>>()}});
    let text = compact(&format!("{input:#}"), &with_profile(Errors));
    assert_in_order(&text, &["Ethernet2/4", "[omitted: 3 records with no fault found"]);
}

#[test]
fn errors_lets_a_few_resets_pass_but_not_many() {
    let port = |(name, resets)| {
        format!("Ethernet1/{name} is up, line protocol is up\n  MTU 1500 bytes\n  {resets} interface resets\n")
    };
    let input = format!("leaf1# show interface\n{}", [(1, 2), (2, 480), (3, 0), (4, 1), (5, 9)].map(port).concat());
    let text = compact(&input, &with_profile(Errors));
    assert_in_order(&text, &["Ethernet1/2", "480 interface resets", "[omitted: 4 records with no fault found"]);
}
