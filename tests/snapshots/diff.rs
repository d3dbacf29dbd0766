//! What a comparison says.

use nterse::{Capture, Options};

use crate::{Site, interface, lossy, mac_table};

pub fn diff_with(old: &str, new: &str, command: Option<&str>) -> String {
    let options = Options { command: command.map(String::from), ..Options::default() };
    let [old, new] = [old, new].map(|text| Capture::read(text.as_bytes(), &options).unwrap());
    let mut text = Vec::new();
    old.diff(&new).write(&mut text).unwrap();
    lossy(&text)
}

pub fn diff(old: &str, new: &str) -> String {
    diff_with(old, new, None)
}

#[track_caller]
fn assert_says(report: &str, counts: [usize; 4], phrases: &[&str]) {
    let [unchanged, changed, new, missing] = counts;
    assert!(
        report.starts_with(&format!("[{unchanged} unchanged, {changed} changed, {new} new, {missing} missing")),
        "{report}"
    );
    let mut rest = report;
    for phrase in phrases {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("no {phrase:?} in its place in\n{report}")).1;
    }
}

#[test]
fn exit_codes_follow_diff() {
    let site = Site::new();
    site.write("old", mac_table(3));
    let code = |new: String| site.run(&["diff", "old", "-"], new).status.code();
    assert_eq!(
        [code(mac_table(3).replace('\n', "\r\n")), code(mac_table(4)), code(String::new())],
        [0, 1, 1].map(Some)
    );
    assert!(site.trouble(&["diff", "old", "absent"]).contains("absent: no such file"));
    assert!(site.trouble(&["diff", "-", "-"]).contains("only one side"));
}

fn isis_database(has_details: bool, poll: usize) -> String {
    let mut text = String::from("IS-IS Level-2 Link State Database:\n");
    text += "LSPID                 LSP Seq Num  LSP Checksum  LSP Holdtime/Rcvd      ATT/P/OL\n";
    for router in 0..500 {
        let step = poll * usize::from(router == 17 || router == 404);
        let (id, own) = (format!("core-{router}.00-00"), if router == 0 { '*' } else { ' ' });
        let (sequence, checksum, lifetime) =
            (0x100 + router + step, 0x1000 + router * 7 + step * 99, 1 + (router * 37 + poll * 601) % 1199);
        text +=
            &format!("{id:20}{own} 0x{sequence:08X}   0x{checksum:04X}                {lifetime:>4}/1199      0/0/0\n");
        if has_details {
            text += &format!("  Area Address: 49.0001\n  Hostname: core-{router}\n");
            text += &format!("  Metric: {:<10} IS-Extended core-{}.00\n", 10 + 90 * step, router + 1);
            text += &format!("  Metric: 10         IS-Extended core-{}.00\n", router + 2);
        }
    }
    text
}

#[test]
fn two_changed_lsps_among_500_are_brief() {
    for (has_details, command) in [(false, "show isis database"), (true, "show isis database detail")] {
        for command in [Some(command), None] {
            let report = diff_with(&isis_database(has_details, 0), &isis_database(has_details, 1), command);
            assert_says(&report, [498, 2, 0, 0], &["ignored: LSP ", "core-17.00-00", "core-404.00-00"]);
            assert_eq!(report.matches("10 -> 100").count(), 2 * usize::from(has_details));
            assert!(report.len() < 400, "{report}");
        }
    }
}

#[test]
fn rows_match_by_key_in_any_order() {
    let old = mac_table(9);
    let mut lines: Vec<_> =
        old.lines().map(|line| line.replace("Gi1/0/4", "Po1").replace("00.0002", "00.00ff")).collect();
    lines[2..].reverse();
    let phrases =
        ["~ Vlan 11 0000.5e00.0004: Ports Gi1/0/4 -> Po1", "Mac Address", "\n+ 12", ".00ff", "\n- 12", ".0002"];
    assert_says(&diff(&old, &lines.join("\n")), [7, 1, 1, 1], &phrases);
}

#[test]
fn a_value_that_moves_to_a_blank_cell_is_a_change() {
    let table = |last| format!("Port    In     Out\n-----   ----   ----\nGi0/1   4      5\nGi0/2   6      7\n{last}\n");
    assert_says(
        &diff(&table("Gi0/3   8"), &table("Gi0/3          8")),
        [2, 1, 0, 0],
        &["In 8 -> (none); Out (none) -> 8"],
    );
}

#[test]
fn a_changed_counter_is_shown_under_its_record_and_section() {
    let old = [interface(1, "up", 0), interface(2, "up", 0), interface(3, "up", 1)].concat();
    let new = [interface(4, "up", 0), interface(2, "up", 44), interface(1, "down (Link not connected)", 0)].concat();
    let report = diff(&old, &new);
    assert_says(&report, [0, 2, 1, 1], &["Ethernet1/2 is up", "RX", "0 runts 0 giants [0 -> 44 (+44)] CRC"]);
    assert_says(
        &report,
        [0, 2, 1, 1],
        &["+ Ethernet1/4", "- Ethernet1/3", "~ Ethernet1/1 is [up -> down (Link not connected)]"],
    );
}

#[test]
fn flat_records_keep_their_own_values() {
    for first_line in ["Device ID: ", ""] {
        let record = |(name, port): (&str, u8)| format!("{first_line}{name}\nPlatform: C9300\nPort: Gi0/{port}\n\n");
        let old = [("alpha", 1), ("beta", 2), ("gamma", 3)].map(record).concat();
        let swapped = [("gamma", 3), ("alpha", 2), ("beta", 1)].map(record).concat();
        assert_says(&diff(&old, &swapped), [1, 2, 0, 0], &["alpha", "Gi0/1 -> Gi0/2", "beta", "Gi0/2 -> Gi0/1"]);
        assert_says(&diff(&record(("alpha", 1)), &old), [1, 0, 2, 0], &[]);
    }
}

#[test]
fn a_route_that_moves_to_another_vrf_is_missing_from_one_and_new_in_the_other() {
    let route = |host: &u8| format!("O 192.0.2.{host}/32 [110/2] via 198.51.100.1, 3w0d, Gi0/1\n");
    let routes = |red: [u8; 3], blue: &[u8]| {
        let blue: String = blue.iter().map(route).collect();
        format!("Routing Table: red\n{}Routing Table: blue\n{blue}", red.map(|host| route(&host)).concat())
    };
    let report = diff(&routes([1, 2, 3], &[1, 4]), &routes([4, 2, 1], &[3, 1]));
    assert_says(
        &report,
        [3, 0, 2, 2],
        &["red", "+ O 192.0.2.4/32", "- O 192.0.2.3/32", "blue", "+ O 192.0.2.3/32", "- O 192.0.2.4/32"],
    );
}

#[test]
fn a_block_whose_first_line_changes_state_is_the_same_block() {
    let port =
        |state| format!("admin state is {state}, Hardware: NVE\n  MTU 9216 bytes\nadmin group is red\n  Index 4\n");
    assert_says(&diff(&port("up"), &port("down")), [0, 1, 0, 0], &["[up -> down]"]);
}

#[test]
fn each_command_of_a_transcript_is_compared_with_itself() {
    let output = |host, version| format!("{host}#show version\nVersion {version}\nModel C9300\n");
    let report = diff(&(output("sw1", 16) + &output("sw2", 17)), &(output("sw2", 17) + &output("sw1", 17)));
    assert_says(&report, [1, 1, 0, 0], &["sw1#show version", "Version [16 -> 17"]);
}

#[test]
fn an_up_time_is_ignored_until_it_goes_back() {
    let bgp = |time: &str| {
        format!(
            "Neighbor        V    AS  Up/Down   State/PfxRcd\n192.0.2.1       4 64496  {time:8}  12\n\
             192.0.2.2       4 64497  never     Idle\n"
        )
    };
    let version = |time| format!("sw1 uptime is {time}\nModel C9300\n");
    let route = |time| format!("O 192.0.2.0/24 [110/2] via 198.51.100.1, {time}, Gi0/1\n");
    for [early, late] in [
        ["23:59:10", "1d00h"].map(bgp),
        ["00:00:04", "3w0d"].map(bgp),
        ["6 days, 23 hours, 59 minutes", "1 week, 2 minutes"].map(version),
        ["00:10:00", "1w2d"].map(route),
    ] {
        assert_says(&diff(&early, &late), [early.matches("192.0.2.").count().max(1), 0, 0, 0], &["; ignored: "]);
        assert!(diff(&late, &early).contains(" 1 changed"), "{late}");
    }
    assert_says(&diff(&bgp("3w0d"), &bgp("never")), [1, 1, 0, 0], &["Up/Down 3w0d -> never"]);
}

#[test]
fn a_timer_that_is_a_setting_is_not_ignored() {
    for line in [
        "Max Age # sec",
        "Hello interval # seconds",
        "Configured hold time is #",
        "ARP Timeout 0#:00:00",
        "Idle timeout: #m",
    ] {
        assert_says(&diff(&line.replace('#', "3"), &line.replace('#', "4")), [0, 1, 0, 0], &[]);
    }
}

#[test]
fn configuration_keeps_its_lines_and_the_order_of_its_rules() {
    let ports = ["interface Gi0/1\n description a  b\n mtu 1500\n!\n", "interface Gi0/2\n shutdown\n!\n"];
    let list = |rules: [&str; 2]| format!("ip access-list standard edge\n {}\n {}\n", rules[0], rules[1]);
    let old = format!("hostname sw1\n!\n{}{}{}", ports[0], ports[1], list(["deny 192.0.2.9", "permit any"]));
    assert_says(&diff(&old, &old.replace(&ports.concat(), &[ports[1], ports[0]].concat())), [4, 0, 0, 0], &[]);
    assert_says(
        &diff(&old, &old.replace("1500", "9000")),
        [3, 1, 0, 0],
        &["  interface Gi0/1\n-  mtu 1500\n+  mtu 9000\n"],
    );
    assert_says(&diff(&old, &old.replace("a  b", "a b")), [3, 1, 0, 0], &["+  description a b"]);
    let reordered = old.replace(&list(["deny 192.0.2.9", "permit any"]), &list(["permit any", "deny 192.0.2.9"]));
    assert_says(&diff(&old, &reordered), [3, 1, 0, 0], &["ip access-list standard edge"]);
}

#[test]
fn other_text_and_binary_data_get_a_line_diff() {
    let report = diff("the quick fox\njumps\nover it\n", "the quick fox\nover it\nand sleeps\n");
    assert_eq!(report, "[0 unchanged, 1 changed, 0 new, 0 missing]\n  the quick fox\n- jumps\n+ and sleeps\n");
    let binary = |byte| format!("{}{byte}", "\0\x01\x02\x03".repeat(2000));
    assert_says(&diff(&binary('a'), &binary('a')), [1, 0, 0, 0], &[]);
    let report = diff(&binary('a'), &binary('b'));
    assert!(report.contains("\n+ ") && report.len() < 400, "{report}");
}

#[test]
fn json_is_compared_by_value_however_it_is_laid_out() {
    let one = r#"{"peers": [{"name": "r1", "as": 64496, "uptime": 10}]}"#;
    let two = r#"{"peers": [{"as": 64497, "name": "r2", "uptime": 5}, {"uptime": 70, "as": 64496, "name": "r1"}]}"#;
    assert_says(&diff(one, two), [1, 0, 1, 0], &["ignored: uptime", "+ ", "r2"]);
    assert_says(&diff(two, &two.replace("64496", "64499")), [1, 1, 0, 0], &["r1: as 64496 -> 64499"]);
    assert_says(&diff(two, &two.replace("70", "3")), [1, 1, 0, 0], &["r1: uptime 70 -> 3"]);
    for (old, new) in
        [("1", r#""1""#), ("null", r#""""#), ("[1, 2]", "[2, 1]"), (r#""a b""#, r#""a  b""#), ("[]", "{}")]
    {
        let [old, new] = [old, new].map(|value| format!(r#"{{"name": "r1", "value": {value}}}"#));
        assert_says(&diff(&old, &new), [0, 1, 0, 0], &["value"]);
    }
}

#[test]
fn xml_elements_match_by_their_names() {
    let peer = |(address, state, seconds): (u8, &str, u8)| {
        format!(
            "<peer>\n<peer-address>192.0.2.{address}</peer-address>\n<state>{state}</state>\n\
             <elapsed-time seconds=\"{seconds}\">0:{seconds}</elapsed-time>\n</peer>\n"
        )
    };
    let old = format!("<bgp>\n{}</bgp>\n", [(1, "Established", 10), (2, "Established", 10)].map(peer).concat());
    let new = format!("<bgp>\n{}</bgp>\n", [(2, "Idle", 40), (1, "Established", 40)].map(peer).concat());
    assert_says(&diff(&old, &new), [1, 1, 0, 0], &["elapsed-time", "192.0.2.2: state Established -> Idle\n"]);
}

#[test]
fn device_output_within_json_stays_with_its_host() {
    let results = |tables: [String; 2]| {
        let result = |at: usize| serde_json::json!({"host": format!("sw{at}"), "command": "show mac address-table", "output": tables[at]});
        serde_json::json!([result(0), result(1)]).to_string()
    };
    let report = diff(&results([mac_table(9), mac_table(8)]), &results([mac_table(8), mac_table(9)]));
    let at = |phrase| report.find(phrase).expect(&report);
    assert!(at("sw0") < at("\n- ") && at("\n- ") < at("sw1") && at("sw1") < at("\n+ "), "{report}");
    assert_eq!(report.matches("0000.5e00.").count(), 2, "{report}");
}

#[test]
fn a_spec_gives_the_key_and_the_volatile_fields() {
    let site = Site::new();
    std::fs::create_dir_all(site.folder.path().join("specs/acme")).unwrap();
    site.write(
        "specs/acme/fans.toml",
        "commands = [\"show fans\"]\nkey = [\"Serial\"]\nvolatile = [\"Speed\", \"Inlet\"]\n",
    );
    site.write(
        "old",
        "Inlet: 21 C\n\nSlot   Serial   Speed\n----   ------   -----\n1      AAA      5000\n2      BBB      5100\n",
    );
    let new =
        "Inlet: 23 C\n\nSlot   Serial   Speed\n----   ------   -----\n2      BBB      4900\n3      AAA      5050\n";
    let report = lossy(&site.run(&["diff", "--specs", "specs", "--cmd", "show fans", "old", "-"], new).stdout);
    assert_says(&report, [1, 1, 0, 0], &["ignored: Inlet, Speed, order]", "~ Serial AAA: Slot 1 -> 3"]);
}

#[test]
fn rates_are_ignored_but_no_counter_beside_them() {
    let port = |[rate, errors]: [u8; 2]| {
        format!(
            "Gi0/1 is up, line protocol is up\n  Last input 00:00:0{rate}, output 00:00:0{rate}, output hang never\n  \
             5 minute output rate {rate}000 bits/sec, {rate} packets/sec\n  {errors} output errors, 0 collisions\n"
        )
    };
    let report = |new| diff_with(&port([5, 0]), &port(new), Some("show interfaces"));
    assert_says(&report([2, 0]), [1, 0, 0, 0], &["ignored: Last input"]);
    assert_says(&report([2, 7]), [0, 1, 0, 0], &["[0 -> 7 (+7)] output errors"]);
}

#[test]
fn rows_that_stay_text_take_their_timers_from_the_heading() {
    let neighbours = |dead, up| {
        let row = |n| format!("192.0.2.{n} 1 FULL/DR 00:00:{dead} Gi0/{n}\n    Neighbor is up for {up}\n");
        format!("Neighbor ID Pri State Dead Time Interface\n{}{}", row(1), row(2))
    };
    assert_says(&diff(&neighbours(39, "1d02h"), &neighbours(31, "1d03h")), [2, 0, 0, 0], &["ignored: Dead"]);
}

#[test]
fn an_address_is_never_taken_for_a_time() {
    let table = |hop| {
        format!(
            "Network            Next Hop        Age\n2001:db8:1::/48    2001:2:{hop}::2   5\n2001:db8:2::/48    ::              5\n"
        )
    };
    assert_says(&diff(&table(10), &table(20)), [1, 1, 0, 0], &[]);
}

#[test]
fn a_capped_poll_keeps_the_fault_and_says_how_to_see_the_rest() {
    let site = Site::new();
    let ports = |crc_port: usize, mtu: &str| -> String {
        (1..=200).map(|port| interface(port, "up", 44 * u64::from(port == crc_port)).replace("MTU 1500", mtu)).collect()
    };
    let poll = |input| site.text(&["--since", "sw1", "--max-tokens", "300"], input);
    let first = poll(ports(0, "MTU 1500"));
    let second = poll(ports(150, "MTU 9000"));
    let ids = site.ids();
    assert!(first.contains(&format!("; nterse store get {}]", ids[0])), "{first}");
    assert_says(
        &second,
        [0, 200, 0, 0],
        &["Ethernet1/150 is up", "44 (+44)] CRC", &format!("; nterse diff {} {}]", ids[0], ids[1])],
    );
    assert!([first, second].iter().all(|output| nterse::count_tokens(output.as_bytes()) <= 300));
}

#[test]
fn rules_keep_their_order_in_trees_and_tables() {
    use serde_json::json;
    for [first, second] in [
        [json!({"action": "deny", "from": "198.51.100.7"}), json!({"action": "permit", "from": "any"})],
        ["acl:DROP", "acl:ACCEPT"].map(|verdict| json!({"actions": {"config": {"forwarding-action": verdict}}})),
        [json!({"name": "a", "then": {"discard": [null]}}), json!({"name": "b", "then": {"accept": [null]}})],
    ] {
        let old = json!({"name": "edge", "rules": [first, second]}).to_string();
        assert!(diff(&old, &json!({"name": "edge", "rules": [second, first]}).to_string()).lines().count() > 1);
        assert_eq!(diff(&old, &json!({"rules": [first, second], "name": "edge"}).to_string()).lines().count(), 1);
    }
    let rows = ["deny     198.51.100.7   22\n", "permit   192.0.2.0/24   22\n"];
    let table = |a: usize, b: usize| format!("Action   Source         Port\n{}{}", rows[a], rows[b]);
    assert_says(&diff(&table(0, 1), &table(1, 0)), [1, 1, 0, 0], &["[moved: position 2 -> 1]"]);
}

#[test]
fn a_change_of_type_has_no_step() {
    assert_says(&diff(r#"{"vlan": 20}"#, r#"{"vlan": "20"}"#), [0, 1, 0, 0], &["vlan 20 -> \"20\"\n"]);
}
