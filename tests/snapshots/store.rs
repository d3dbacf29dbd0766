//! What every kind of store must do.

use std::io::Write;
use std::process::Stdio;

use crate::{Site, interface, lossy, mac_table};

/// Makes one test of each behaviour, run by `$with_site`.
macro_rules! behaviours {
    ($with_site:expr $(, #[$attribute:meta])?) => {
        $crate::store::behaviours!(@each [$(#[$attribute])?] $with_site;
            returns_the_original_byte_for_byte,
            fetches_lines,
            fetches_whole_rows_and_records,
            lists_removes_and_prunes,
            keeps_concurrent_writers_apart,
            shows_nothing_of_a_killed_writer,
            finishes_the_save_when_the_reader_leaves,
            polls_with_since,
            takes_any_text_as_a_label);
    };
    (@each $attributes:tt $with_site:expr; $($name:ident),*) => {
        $($crate::store::behaviours!(@one $attributes $with_site; $name);)*
    };
    (@one [$($attribute:tt)*] $with_site:expr; $name:ident) => {
        #[test]
        $($attribute)*
        fn $name() {
            $with_site($crate::store::$name);
        }
    };
}
pub(crate) use behaviours;

pub fn returns_the_original_byte_for_byte(site: &Site) {
    let mut random = fastrand::Rng::with_seed(7);
    let binary: Vec<u8> = (0..2_500_000).map(|_| random.u8(..)).collect();
    for original in [&b""[..], b"\xef\xbb\xbfcaf\xe9   up\r\n\x1b[0m --More-- ", mac_table(50).as_bytes(), &binary] {
        let id = site.save(&["--save"], original);
        assert!(site.run(&["store", "get", &id], "").stdout == original);
    }
    assert!(site.trouble(&["store", "get", "s000000000"]).contains("no snapshot"));
}

pub fn fetches_lines(site: &Site) {
    let id = site.save(&["--save"], "one\r\ntwo\n\nfour");
    for (range, lines) in
        [("2", "two\n"), ("1-2", "one\r\ntwo\n"), ("3:", "\nfour"), ("-1", "one\r\n"), ("4-9", "four")]
    {
        assert_eq!(site.text(&["store", "get", &id, "--lines", range], ""), lines);
    }
    let utf16: Vec<u8> = "\u{feff}one\r\ntwo\r\nthree\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(site.text(&["store", "get", &site.save(&["--save"], utf16), "--lines", "2"], ""), "two\r\n");
    assert_eq!(site.run(&["store", "get", &id, "--lines", "5"], "").status.code(), Some(1));
    assert!(site.trouble(&["store", "get", &id, "--lines", "3-2"]).contains("7-20"));
}

pub fn fetches_whole_rows_and_records(site: &Site) {
    let excerpt = |id: &str, pattern| site.text(&["expand"], site.text(&["store", "get", id, "--match", pattern], ""));
    let table = site.save(&["--save"], mac_table(9000));
    let row = excerpt(&table, r"5e00\.2327");
    assert!(row.lines().count() == 3 && row.ends_with("1 of 9000 records match]\n"), "{row}");
    assert!(row.contains("Mac Address") && row.contains("Gi1/0/23"), "{row}");

    let padded = site.save(&["--save"], "Metric:     10\nHostname:   r1\n");
    for pattern in ["Metric: 10", "Metric:     10", r"Metric:\s+10"] {
        assert!(excerpt(&padded, pattern).contains("10"));
    }

    let ports: String = (1..=4).map(|port| interface(port, "up", if port == 3 { 44 } else { 0 })).collect();
    let ports = site.save(&["--save"], ports);
    let record = excerpt(&ports, "44 CRC");
    assert!(record.starts_with("Ethernet1/3 is up") && record.contains("350 unicast"), "{record}");
    assert_eq!(record.matches("Ethernet").count(), 1, "{record}");
    assert_eq!(site.run(&["store", "get", &ports, "--match", "44 crc"], "").status.code(), Some(1));
    assert!(site.text(&["store", "get", &ports, "-i", "--match", "44 crc"], "").contains("Ethernet1/3"));
    assert!(site.trouble(&["store", "get", &ports, "--match", "(CRC"]).contains("unclosed group"));
}

pub fn lists_removes_and_prunes(site: &Site) {
    let first = site.save(&["--save=sw1", "--cmd", "show clock"], "12:00\n");
    let second = site.save(&["--save=sw1"], "sw1#show version\nVersion 17\n");
    let third = site.save(&["--save"], "x\n");
    let fourth = site.save(&["--save=sw2"], "y\n");
    let listed = site.text(&["store", "list", "sw1", "--json"], "");
    let listed: Vec<serde_json::Value> = listed.lines().map(|line| line.parse().unwrap()).collect();
    let facts: Vec<_> = listed.iter().map(|it| format!("{} {} {}", it["label"], it["command"], it["bytes"])).collect();
    assert_eq!(facts, [r#""sw1" "show clock" 6"#, r#""sw1" "show version" 28"#]);

    site.trouble(&["store", "rm", &second, "unknown"]);
    assert_eq!(site.ids(), [&first, &second, &third, &fourth].map(String::clone));
    site.text(&["store", "rm", &second], "");
    assert_eq!(site.text(&["store", "get", "sw1"], ""), "12:00\n");
    site.text(&["store", "rm", "sw1"], "");
    assert_eq!(site.text(&["store", "prune", "--older-than", "1h"], ""), "0 removed\n");
    assert_eq!(site.text(&["store", "prune", "--older-than", "0s", "sw2"], ""), "1 removed\n");
    assert_eq!(site.ids(), [third]);
}

pub fn keeps_concurrent_writers_apart(site: &Site) {
    std::thread::scope(|scope| {
        for writer in 0..12 {
            scope.spawn(move || {
                let original = format!("writer {writer}\n").repeat(2000);
                let id = site.save(&["--save=shared"], &original);
                assert!(site.text(&["store", "get", &id], "") == original);
            });
        }
    });
    assert_eq!(site.ids().len(), 12);
}

pub fn shows_nothing_of_a_killed_writer(site: &Site) {
    let before = site.save(&["--save=sw1"], "whole\n");
    let mut writer = site.command(&["--save=sw1"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    // More than a pipe holds, so the save is under way when this returns.
    writer.stdin.as_mut().unwrap().write_all(mac_table(5000).as_bytes()).unwrap();
    writer.kill().unwrap();
    writer.wait().unwrap();
    assert_eq!(site.ids(), [before]);
    assert_eq!(site.text(&["store", "get", "sw1"], ""), "whole\n");
}

pub fn finishes_the_save_when_the_reader_leaves(site: &Site) {
    let original = mac_table(20_000);
    let mut writer = site.command(&["--save=sw1"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(writer.stdout.take());
    writer.stdin.take().unwrap().write_all(original.as_bytes()).unwrap();
    assert!(writer.wait().unwrap().success());
    assert!(site.text(&["store", "get", "sw1"], "") == original);
}

pub fn polls_with_since(site: &Site) {
    let poll = |input: &str| {
        let text = site.text(&["--since", "sw1 macs"], input);
        text[..text.rfind("[saved: ").unwrap()].to_owned()
    };
    let (table, moved) = (mac_table(30), mac_table(30).replace("Gi1/0/7\n", "Gi1/0/48\n"));
    assert_eq!(poll(&table), site.text(&[], &table));
    assert_eq!(poll(&table), "[30 unchanged, 0 changed, 0 new, 0 missing]\n");
    assert_eq!(
        poll(&moved),
        "[29 unchanged, 1 changed, 0 new, 0 missing]\n~ Vlan 11 0000.5e00.0007: Ports Gi1/0/7 -> Gi1/0/48\n"
    );
    assert_eq!(poll(&moved), "[30 unchanged, 0 changed, 0 new, 0 missing]\n");

    let by_id_and_label = site.run(&["diff", &site.ids()[0], "sw1 macs"], "");
    assert_eq!(by_id_and_label.status.code(), Some(1));
    assert!(lossy(&by_id_and_label.stdout).contains("Gi1/0/7 -> Gi1/0/48"));
}

pub fn takes_any_text_as_a_label(site: &Site) {
    for label in ["../../outside", "..", "a/b: show ip route *", "Ünï", "A", "a", &"long ".repeat(200)] {
        site.save(&[&format!("--save={label}")], label);
        assert_eq!(site.text(&["store", "get", label], ""), label);
    }
    let mut beside_the_store = std::fs::read_dir(&site.folder).unwrap();
    assert!(beside_the_store.all(|entry| entry.unwrap().file_name() == "store"));
    for label in ["", "two\nlines", "s123456789"] {
        assert!(site.trouble(&[&format!("--save={label}")]).contains("a label cannot"));
    }
}

#[test]
fn a_match_brings_its_own_host_and_no_other() {
    let site = Site::new();
    let output = |host: u32| {
        format!("Port      Octets   FCS-Err\nEt1        91820         0\nEt2        70413        {host}7\n")
    };
    let result = |host| serde_json::json!({"changed": false, "stdout": [output(host)]});
    let trees: String = (1..=3).map(|host| format!("edge{host} | SUCCESS => {:#}\n", result(host))).collect();
    let texts: String = (4..=6).map(|host| format!("edge{host} | CHANGED | rc=0 >>\n{}\n", output(host))).collect();
    let id = site.save(&["--save"], texts + &trees);
    for host in 1..=6 {
        let text = site.text(&["store", "get", &id, "--match", &format!("^{host}7$")], "");
        assert!(text.starts_with(&format!("edge{host} | ")) && text.matches("edge").count() == 1, "{text}");
        assert!(text.contains("Et2") && !text.contains("Et1"), "{text}");
    }
}
