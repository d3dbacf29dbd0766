use std::sync::LazyLock;

use nterse::{Dropped, Options};

use crate::{compacted, expanded, table};

static TIKTOKEN: LazyLock<tiktoken_rs::CoreBPE> = LazyLock::new(|| tiktoken_rs::o200k_base().unwrap());

/// The capped output, checked against the reference tokenizer.
fn capped(input: impl AsRef<[u8]>, cap: usize) -> String {
    let result = nterse::compact(input.as_ref(), &Options { max_tokens: Some(cap), ..Options::default() }).unwrap();
    let text = String::from_utf8_lossy(&result.text).into_owned();
    assert!(TIKTOKEN.encode_ordinary(&text).len() <= cap, "over {cap}: {text}");
    text
}

/// A table of ports whose last three cells `cells` gives.
fn ports(count: usize, cells: impl Fn(usize) -> (&'static str, usize, usize)) -> String {
    let rows = (0..count).map(|port| {
        let (status, errors, mtu) = cells(port);
        format!("Eth1/{port:<8} {:>9}   {status:<12} {errors:>7} {mtu:>6}\n", 100_000 + port * 7919 % 99_991)
    });
    format!("sw1#show ports\nPort             Octets   Status       FCS-Err    MTU\n{}", rows.collect::<String>())
}

fn interfaces(count: usize, faulty: usize, gap: &str) -> String {
    let record = |port: usize| {
        let (crc, packets) = (if port == faulty { 44 } else { 0 }, 1000 + port * 7919 % 8999);
        format!(
            "Ethernet1/{port} is up\nadmin state is up\n  MTU 1500 bytes\n  RX\n    {packets} packets\n    {crc} CRC\n  TX\n    {port} packets\n{gap}"
        )
    };
    (0..count).map(record).collect()
}

#[test]
fn output_that_fits_is_unchanged_to_the_last_token() {
    let whole = compacted(table());
    let tokens = TIKTOKEN.encode_ordinary(&whole).len();
    assert_eq!(capped(table(), tokens), whole);
    assert_eq!(capped(table(), usize::MAX), whole);
    assert!(capped(table(), tokens - 1).contains("[omitted: "));
}

#[test]
fn the_cap_holds_whatever_the_input() {
    let mut random = fastrand::Rng::with_seed(1);
    let binary: Vec<_> = (0..5000).map(|_| random.u8(..)).collect();
    let json = format!("[{}0]", "{\"name\": \"\u{7aef}\u{53e3} 7\", \"up\": true, \"n\": [1, 2]},".repeat(200));
    for input in [&binary, "7 ".repeat(150_000).as_bytes(), json.as_bytes(), interfaces(50, 9, "\n").as_bytes()] {
        for cap in [0, 1, 5, 12, 30, 200] {
            let text = capped(input, cap);
            assert!(cap < 30 || text.contains("[omitted") || text == capped(input, usize::MAX), "{text}");
        }
    }
}

#[test]
fn one_port_with_errors_survives_among_dead_ones_and_the_rest_are_counted() {
    let cells = |port| (if port % 2 == 1 { "down" } else { "up" }, if port == 1998 { 44 } else { 0 }, 1500);
    let text = capped(ports(2000, cells) + "% Command authorization failed\n", 1000);
    let lines = expanded(&text);
    assert!(lines.iter().any(|line| line.starts_with("Eth1/1998 ") && line.ends_with("up 44 1500")), "{text}");
    assert!(text.starts_with("sw1#show ports\n") && text.contains("% Command authorization failed\n"), "{text}");
    let shown = lines.iter().filter(|line| line.starts_with("Eth1/")).count();
    assert!(
        text.contains(&format!("[omitted: {} of 2000 records", 2000 - shown)) && text.contains(" faults among them"),
        "{text}"
    );
}

#[test]
fn an_outlier_survives_and_the_rest_fill_in_order() {
    let lines = expanded(&capped(ports(2000, |port| ("up", 0, if port == 1500 { 9216 } else { 1500 })), 300));
    let names: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("Eth1/")?.split(' ').next()).collect();
    let (last, first) = names.split_last().unwrap();
    assert!(first.len() > 10 && first.iter().zip(0..).all(|(name, port)| *name == port.to_string()), "{lines:?}");
    assert_eq!(*last, "1500");
}

#[test]
fn a_fault_stays_under_its_own_interface_wherever_the_windows_fall() {
    for (faulty, gap) in [(3999, "\n"), (2700, "")] {
        let lines = expanded(&capped(interfaces(4000, faulty, gap), 200));
        let fault = lines.iter().position(|line| line.contains("44 CRC")).expect("the fault is kept");
        let above = |start: &[&str]| lines[..fault].iter().rfind(|line| start.iter().any(|it| line.starts_with(it)));
        assert_eq!(above(&["Ethernet"]), Some(&format!("Ethernet1/{faulty} is up")));
        assert_eq!(above(&["RX", "TX"]).unwrap(), "RX");
        assert!(lines.last().unwrap().contains(" of 4000 records"), "{lines:?}");
    }
}

#[test]
fn a_route_keeps_the_name_of_its_vrf() {
    let vrf = |vrf: usize| {
        let routes = (0..50).map(|host| {
            let state = if (vrf, host) == (33, 40) { " is possibly down" } else { "" };
            format!("O        198.51.100.{host}/32{state} [110/{vrf}] via 192.0.2.{vrf}\n")
        });
        format!("\nRouting Table: CUST-{vrf}\n\nGateway of last resort is not set\n\n{}", routes.collect::<String>())
    };
    let lines = expanded(&capped((0..40).map(vrf).collect::<String>(), 200));
    let route = lines.iter().position(|line| line.contains("possibly down")).expect("the fault is kept");
    assert!(lines[..route].iter().rfind(|line| line.contains("CUST-")).unwrap().ends_with("CUST-33"), "{lines:?}");
}

#[test]
fn a_json_record_with_errors_survives_with_its_name() {
    let record = |port| {
        format!(r#""Ethernet{port}": {{"rx_errors": {}, "rx_octets": {}}}"#, u8::from(port == 1900), port * 7919)
    };
    let text =
        capped(format!("{{\"interfaces\": {{{}}}}}", (0..2000).map(record).collect::<Vec<_>>().join(",\n")), 300);
    assert!(
        text.contains("Ethernet1900") && text.contains("interfaces") && text.contains(" of 2000 records"),
        "{text}"
    );
}

#[test]
fn the_marker_says_how_to_fetch_the_rest_and_the_report_agrees() {
    let options = Options { max_tokens: Some(99), fetch_hint: Some("nterse store get 7".into()), ..Options::default() };
    let result = nterse::compact(ports(500, |_| ("up", 0, 1500)).as_bytes(), &options).unwrap();
    let Some(Dropped::Omitted(what)) = result.report.dropped.last() else { panic!("{:?}", result.report) };
    assert!(result.text.ends_with(format!("[omitted: {what}; nterse store get 7]\n").as_bytes()));
}

#[test]
fn output_within_an_ansible_result_keeps_its_host() {
    let result = |host: usize| {
        let output = ports(40, |port| ("up", usize::from((host, port) == (17, 30)) * 44, 1500));
        format!("sw{host} | SUCCESS => {:#}\n", serde_json::json!({"changed": false, "stdout": [output]}))
    };
    let text = capped((0..30).map(result).collect::<String>(), 200);
    let (above, below) = text.split_once("Eth1/30").expect("the fault is kept");
    assert!(above.lines().rfind(|line| line.contains("SUCCESS")).unwrap().starts_with("sw17 "), "{text}");
    assert!(below.contains("44"), "{text}");
}

#[test]
fn a_record_shown_in_part_is_not_said_to_lack_the_rest() {
    let record =
        |port| format!("Ethernet{port} is down\n  Description: rack {port}\n  MTU 1500\n  {} packets\n", port * 7919);
    for cap in (150..400).step_by(50) {
        let text = capped((0..30).map(record).collect::<String>(), cap);
        assert!(!text.contains("lacks"), "{text}");
    }
}

#[test]
fn a_device_error_brings_its_own_host_and_prompt() {
    let healthy = ports(300, |_| ("up", 0, 1500));
    for error in [
        "Connection to 192.0.2.7 closed by remote host.",
        "client_loop: send disconnect: Broken pipe",
        "Timeout, server edge2 not responding.",
        "Read from remote host edge2: Operation timed out",
        "Connection to edge2 timed out",
        "---- show clock ----\n% Invalid input",
        "edge2#show clock\nConnection reset by 192.0.2.7",
    ] {
        let wanted = format!("edge2 | CHANGED | rc=0 >>\n{error}\n");
        let text = capped(format!("edge1 | CHANGED | rc=0 >>\n{healthy}\n{wanted}"), 60);
        assert!(text.contains(&wanted), "{text}");
    }
}

#[test]
fn a_device_error_in_a_tree_brings_the_keys_above_it() {
    let hosts = serde_json::json!({
        "edge1": {"output": ports(300, |_| ("up", 0, 1500))},
        "edge2": {"output": "edge#show ports\n% Invalid input\n"},
    });
    let text = capped(format!("{hosts:#}"), 60);
    assert!(text.split_once("% Invalid input").is_some_and(|(above, _)| above.contains("edge2")), "{text}");
}

#[test]
fn no_host_is_shown_as_if_it_returned_nothing() {
    let output = ports(3, |_| ("up", 0, 1500)).replace("sw1#show ports\n", "");
    let result = serde_json::json!({"changed": false, "stdout": [output]});
    for reply in [format!("SUCCESS => {result:#}\n"), format!("CHANGED | rc=0 >>\n{output}")] {
        let input: String = (0..30).map(|host| format!("edge{host} | {reply}")).collect();
        for cap in (30..300).step_by(15) {
            let text = capped(&input, cap);
            assert!(text.split("edge").skip(1).all(|host| host.contains("Eth1/0")), "{text}");
        }
    }
}

#[test]
fn a_fault_in_a_nested_row_survives() {
    let trunk = |n: usize| {
        let (load, errors) = (n * 7919 % 97, if n % 100 == 99 { 7 } else { 0 });
        format!("Trunk{n:<8} up    {load:>5} {errors:>9}\n  Port{n:<7} up    {load:>5} {errors:>9}\n")
    };
    let text = capped(format!("Interface     PHY    Load  inErrors\n{}", (0..300).map(trunk).collect::<String>()), 200);
    assert!(text.contains("Trunk299") && text.contains("inErrors"), "{text}");
}

#[test]
fn commands_and_hosts_share_the_budget() {
    let table = ports(400, |_| ("up", 0, 1500));
    let input = [table.clone(), table.replace("show ports", "show trunks"), table.replace("sw1#", "sw2#")].concat();
    let text = capped(input, 400);
    let (first, second) = text.split_once("sw2#").expect("both hosts are shown");
    let rows = |text: &str| expanded(text).iter().filter(|line| line.starts_with("Eth1/")).count();
    assert!(first.contains("show trunks") && rows(first).abs_diff(rows(&format!("sw2#{second}"))) <= 1, "{text}");
    assert!(text.contains("no fault found in them"), "{text}");
}

#[test]
fn a_log_shows_each_kind_of_event_before_any_repeat_and_favours_the_newest() {
    let event = |second: usize, text: &str| format!("Mar  9 10:{:02}:{:02}: {text}\n", second / 60, second % 60);
    let flap = |second| event(second, "%LINK-3-UPDOWN: Interface Gi0/1, changed state to down");
    let log = event(0, "%SYS-5-CONFIG_I: Configured from console by ops") + &(1..3000).map(flap).collect::<String>();
    let text = capped(log, 150);
    assert!(text.contains("CONFIG_I") && text.contains("10:49:59") && !text.contains("10:00:01"), "{text}");
}

#[test]
fn a_fault_outranks_the_markers_own_words() {
    let text = capped(ports(300, |port| ("up", usize::from(port == 200) * 44, 1500)), 36);
    assert!(text.contains("Eth1/200") && text.contains("[omitted"), "{text}");
}

#[test]
fn a_long_device_error_shows_its_start() {
    let error = format!("sw3#show ports\n% Failed: unknown type{}\n", " os17".repeat(900));
    let text = capped(ports(300, |_| ("up", 0, 1500)) + &error, 300);
    assert!(text.contains("% Failed: unknown type os17") && text.contains("[rest of line omitted]"), "{text}");
}

#[test]
fn a_fault_keeps_its_prompt_in_input_too_large_to_hold() {
    let dump =
        |name: &str, faulty| ports(30_000, |port| ("up", usize::from(port == faulty) * 44, 1500)).replace("sw1", name);
    let text = capped(dump("sw1", usize::MAX) + &dump("sw2", 29_000) + &dump("sw3", usize::MAX), 120);
    let above = text.split_once("Eth1/29000").expect("the fault is kept").0;
    assert!(above.lines().rfind(|line| line.contains('#')).unwrap().starts_with("sw2#"), "{text}");
    assert!(text.contains(" of 90000 records"), "{text}");
}
