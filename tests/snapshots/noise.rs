//! What is noise between two polls, and what only looks like it.

use serde_json::json;

use crate::diff::{diff, diff_with};

/// Compares `text` with itself, each `«old|new»` in it taking one value and then the other.
fn between(text: &str) -> String {
    let [old, new] = [0, 1].map(|side| {
        let choose = |part: &str| match part.split_once('»') {
            Some((values, rest)) => values.split('|').nth(side).unwrap().to_owned() + rest,
            None => part.to_owned(),
        };
        text.split('«').map(choose).collect::<String>()
    });
    diff(&old, &new)
}

#[test]
fn time_passing_and_traffic_flowing_give_one_line() {
    for text in [
        "Gi0/1 is up\n  Last input «00:00:05|00:00:01», output «00:00:00|00:00:02», output hang never\n",
        "Gi0/1 is up\n  5 minute input rate «9000|14000» bits/sec, «9|12» packets/sec\n",
        "Gi0/1 is up\n  «998|1204» packets input, «99120|120400» bytes, 0 no buffer\n",
        "Gi0/1 is up\n  reliability 255/255, txload «1|4»/255, rxload «9|2»/255\n",
        "Neighbor 192.0.2.1\n  Progressive change «48.114s|1m42s» ago\n  Dead timer due in «6.387|7.760»s\n",
        "2: swp1: <UP> mtu 1500\n    RX:  bytes packets errors dropped\n    «     52468     307|    101902     605»      0       0\n",
        "GE1/0/1 current state: UP\n  Input: «31012|41012» packets, «4690428|5690428» bytes\n",
        "(*, 233.252.0.1), «00:19:29/00:02:48|00:24:29/00:02:31», RP 192.0.2.1, flags: S\n",
        "Routing entry for 192.0.2.0/24\n  Installed Mar 27 02:45:53.105 for «1d16h|1d17h»\n",
        "r1#show clock\n*«23:59:58.120 UTC Thu Dec 31 2026|00:05:01.007 UTC Fri Jan 1 2027»\n",
        "r1#show ip int brief\nMon Mar  9 10:«15:02.123|20:07.001» UTC\nLoopback0 is up\n",
        "Protocol  Address     Age (min)  Hardware Addr\nInternet  192.0.2.1   «57|0 »         0000.5e00.5301\n",
        "Slot  Sensor  Voltage\n----  ------  -------\nP0    Vin     «230|228» V\nP1    Vin     229 V\n",
        r#"[{"ifname": "swp1", "stats64": {"rx": {"bytes": «5|900», "packets": «1|7», "errors": 0}}}]"#,
        r#"{"peerUptimeMsec": «1100000000|1100300000», "establishedEpoch": «1799085103|1799085104»}"#,
        "Building configuration...\n! Last configuration change at 10:«15|45»:02 UTC Mon Mar 9 2026\nhostname r1\n",
        "# «2026-03-09 10:00:02|2026-03-10 09:00:00» by RouterOS 7.15\n/ip address\nadd address=192.0.2.1/24\n",
        "table inet filter {\n\tchain input {\n\t\ttcp dport 22 counter packets «9 bytes 505|25 bytes 2994» accept\n\t}\n}\n",
    ] {
        let report = between(text);
        assert!(report.lines().count() == 1 && report.contains("; ignored: "), "{text}\n{report}");
    }
}

#[test]
fn a_volatile_field_that_misbehaves_is_a_change() {
    for text in [
        "Gi0/1 is up\n  5 minute input rate «9000|0» bits/sec\n",
        "Gi0/1 is up\n  5 minute input rate «0|9000» bits/sec\n",
        "Gi0/1 is up\n  5 minute input rate «900000000|1000» bits/sec\n",
        "Gi0/1 is up\n  «1204|3» packets input\n",
        "Gi0/1 is up\n  reliability 255/255, txload «1|250»/255\n",
        "Gi0/1 is up\n  «4|9» pause frames\n",
        "Class voice\n  Dropped: «4|9» packets, «400|900» bytes\n",
        "2: swp1: <UP> mtu 1500\n    RX:  bytes packets errors dropped\n         52468     307      «0|7»       0\n",
        "r1#show clock\n*10:00:00.000 UTC «Mon Mar 9 2026|Mon Mar 1 1993»\n",
        "Slot  Sensor  Voltage\n----  ------  -------\nP0    Vin     «230|110» V\nP1    Vin     229 V\n",
        "Peer 192.0.2.1\n  Last flapped: «2026-03-01 10:00:00|2026-03-09 08:00:00» UTC\n",
        "Mar  9 «10:15:02|10:45:09»: %LINK-3-UPDOWN: Interface Gi0/1, changed state to down\n",
        "Routing entry for 192.0.2.0/24\n  Installed Mar 27 «02|09»:45:53 for 1d16h\n",
        "Supply 1\n  Remaining power: «370|20»\n",
        "Session 1\n  Creation timestamp: 2026-03-«01|09» 10:00:00\n",
        r#"{"name": "swp1", "drops": {"packets": «1|7»}}"#,
        r#"{"peer": "192.0.2.1", "received_prefixes": «10|12»}"#,
        r#"{"peer": "192.0.2.1", "upDownTime": «1799085103.5|1799085193.5»}"#,
    ] {
        assert!(between(text).lines().count() > 1, "{text}");
    }
}

#[test]
fn settings_free_text_and_configuration_are_always_compared() {
    for text in [
        r#"{"interface": "Et1", "dead_time": "«40|4»s"}"#,
        r#"{"peer": "192.0.2.1", "holdTime": «180|18»}"#,
        r#"{"peer": "192.0.2.1", "description": "up for «5|7» days"}"#,
        r#"{"configuration": {"arp": {"age": «20|40»}}}"#,
        "<configuration><policer><packets>«20|40»</packets></policer></configuration>",
        "Interface  Hello  Dead\n---------  -----  ----\nEt1        10     «40|4 »\nEt2        10     40\n",
        "Vlan10 is up\n  ARP type: ARPA, ARP Timeout «04|05»:00:00\n",
        "Vlan10 is up\n  Description: uptime «5|7» days\n",
        "hostname r1\ninterface Gi0/1\n ip ospf lsa age «20|40»\n",
        "# 2026-03-09 10:00:02 by RouterOS «7.15|7.16»\n/ip address\nadd address=192.0.2.1/24\n",
    ] {
        assert!(between(text).lines().count() > 1, "{text}");
    }
    let [old, new] = [20, 40].map(|age| json!({"arp": {"age": age}}).to_string());
    assert_eq!(diff_with(&old, &new, Some("show running-config | json")).lines().count(), 2);
}

#[test]
fn secrets_that_are_encrypted_afresh_are_counted_and_not_printed() {
    let report = between(
        "config system admin\n    edit \"admin\"\n        set password ENC «SH2aaaa|SH2bbbb»\n        \
         set private-key \"-----BEGIN ENCRYPTED PRIVATE KEY-----\n«MIIaaaa|MIIbbbb»\n«cccc|dddd»\n\
         -----END ENCRYPTED PRIVATE KEY-----\"\n    next\nend\n",
    );
    assert_eq!(report, "[1 unchanged, 0 changed, 0 new, 0 missing; ignored: 2 secrets encrypted afresh]\n");
}

#[test]
fn many_like_changes_are_said_once_with_their_names() {
    let route = |n: usize| match n {
        ..40 => format!("B 198.51.100.{n}/32 [20/0] via 192.0.2.1, «{n}d02h|00:00:07»\n"),
        _ => format!("B 198.51.100.{n}/32 [20/0] via 192.0.2.5, «3w0d|3w1d»\n"),
    };
    let report = between(&(1..60).map(route).collect::<String>().replace("«1d", "«9d"));
    assert!(report.contains("\n~ 39 routes via 192.0.2.1: age reset\n") && report.lines().count() < 9, "{report}");
    assert!((1..60).all(|n| report.contains(&format!(".{n}/32")) == (n < 40)), "{report}");

    let report = between(
        &(1..10).map(|n| format!("«B 198.51.100.{n}/32 [20/0] via 192.0.2.1, {n}d02h|»\n")).collect::<String>(),
    );
    assert!(report.contains("\n- 8 more routes like that:\n") && report.contains("198.51.100.9/32"), "{report}");
}

#[test]
fn a_change_is_named_by_its_record_and_what_that_is_under() {
    for (text, names) in [
        (
            "Network          Next Hop    Metric\n192.0.2.0/26     192.0.2.1   0\n«                 192.0.2.5   0\n|»\
             192.0.2.64/26    192.0.2.1   0\n«|                 192.0.2.5   0\n»192.0.2.128/26   192.0.2.1   0\n",
            &["192.0.2.0/26", "\n- ", "192.0.2.64/26", "\n+ "][..],
        ),
        (
            "!Command: show running-config\ninterface Ethernet1/1\nmtu 1500\ninterface Ethernet1/2\nmtu «1500|9216»\n",
            &["interface Ethernet1/2", "+ mtu 9216"],
        ),
        (
            r#"[{"ifindex": 1, "ifname": "swp1", "operstate": "UP"}, {"ifindex": 2, "ifname": "swp2", "operstate": "«UP|DOWN»"}]"#,
            &["~ swp2: operstate UP -> DOWN"],
        ),
        (
            "Bridge alpha\n\nPort   Cost\n-----  ----\nGi0/1  4\nGi0/2  4\n\nBridge beta\n\nPort   Cost\n-----  ----\nGi0/1  4\nGi0/2  «4|9»\n",
            &["Bridge beta", "Gi0/2: Cost 4 -> 9"],
        ),
        ("«|Licence expires soon\n»Model: C9300\nVersion: 17.9\nSerial: A1\nPorts: 48\n", &["missing", "\n+ Licence"]),
    ] {
        let report = between(text);
        let rest = names.iter().try_fold(&report[..], |rest, name| Some(rest.split_once(name)?.1));
        assert!(rest.is_some() && report.lines().count() <= 6, "{report}");
    }
}

#[test]
fn order_is_data_unless_it_is_known_not_to_be() {
    for text in [
        "*filter\n-A INPUT -i lo -j ACCEPT\n«|-A INPUT -j DROP\n»-A INPUT -p icmp -j ACCEPT\n«-A INPUT -j DROP\n|»COMMIT\n",
        r#"{"login": [{"name": "«tacacs|local»"}, {"name": "«local|tacacs»"}]}"#,
        r#"{"dns": [{"address": "192.0.2.«1|2»", "port": 53}, {"address": "192.0.2.«2|1»", "port": 53}]}"#,
        "Name servers:\n  192.0.2.«1|2»\n  192.0.2.«2|1»\n  192.0.2.3\n",
    ] {
        assert!(between(text).contains(" [moved: position "), "{text}");
    }
    let report = between("Port   Vlan\n-----  ----\nGi0/«1  10|2  20»\nGi0/«2  20|1  10»\n");
    assert_eq!(report, "[2 unchanged, 0 changed, 0 new, 0 missing; ignored: order]\n");
}
