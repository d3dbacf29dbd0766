//! `brief` and `updown` on output that no spec knows, and on logs and configuration.

use nterse::Profile::{Brief, Errors, Updown};

use crate::{assert_in_order, compact, read, with_profile};

fn tunnels(count: usize) -> String {
    let tunnel = |n: usize| {
        format!(
            "Tunnel{n} is up\n  Peer: 192.0.2.{n}\n  Compression: disabled\n  Rekey interval: {n}600 seconds\n  \
             {n}48213 packets, {n}9911204 bytes\n  0 replay errors, {} auth errors\n",
            usize::from(n == 2) * 7
        )
    };
    (1..=count).map(tunnel).collect()
}

#[test]
fn brief_gives_each_record_a_line_or_a_row() {
    let marker = "[omitted: zeros, defaults, totals, timers; see --profile full]";
    assert_eq!(
        read(&tunnels(2), Brief),
        format!(
            "Tunnel1 is up; Peer:192.0.2.1\nTunnel2 is up; Peer:192.0.2.2; 7 auth errors\n{}\n",
            marker.replace(": ", ":")
        )
    );
    let text = read(&tunnels(5), Brief);
    assert_in_order(
        &text,
        &["name state Peer other\n", "Tunnel1 up 192.0.2.1\n", "192.0.2.2 7 auth errors\n", "Tunnel5"],
    );
}

#[test]
fn updown_keeps_names_states_and_faults() {
    let text = read(&tunnels(2), Updown);
    assert!(text.starts_with("Tunnel1 is up\nTunnel2 is up; 7 auth errors\n["), "{text}");
}

#[test]
fn totals_stay_where_they_are_the_subject() {
    let row = |n: usize| format!("Gi0/{n}     {n}7731002     {n}918273      0           0\n");
    let input =
        format!("Port      InOctets     InPkts       InPause     OutPause\n{}", (1..9).map(row).collect::<String>());
    assert_in_order(&read(&input, Brief), &["InOctets", "Gi0/8 87731002 8918273"]);
}

#[test]
fn a_rule_loses_none_of_its_words() {
    let rule = |n: usize| format!("    {n}0 permit tcp host 192.0.2.{n} any eq 443\n");
    let input = format!("Rule set WEB\n{}", (1..9).map(rule).collect::<String>());
    assert_in_order(&read(&input, Brief), &["80 permit tcp host 192.0.2.8 any eq 443"]);
}

#[test]
fn legal_notices_go_and_the_version_stays() {
    let input = "Acme OS, Version 4.2.1\nCopyright (c) 2001-2026 by Acme, Inc.\n\n\
        This software comes with no warranty of any kind, and you may\nuse it only under the terms that came with it.\n\n\
        Serial number: EXA0000201\n";
    let text = read(input, Brief);
    assert_in_order(&text, &["Version 4.2.1", "EXA0000201", "legal notices"]);
    assert!(!text.contains("Copyright") && !text.contains("terms"), "{text}");
}

fn flaps(count: usize) -> String {
    let flap = |n: usize| {
        let (time, state) = (format!("{:02}:{:02}:{:02}", n / 3600, n / 60 % 60, n % 60), ["down", "up"][n % 2]);
        format!("Mar  9 {time}: %LINK-3-UPDOWN: Interface Gi0/{}, changed state to {state}\n", n / 2 % 2 + 1)
    };
    (0..count).map(flap).collect()
}

#[test]
fn a_log_has_each_kind_of_event_once_however_long_it_is() {
    for (count, last) in [(40, "00:00:38"), (20_000, "05:33:18")] {
        let input = flaps(count) + "Mar  9 06:00:00: %SYS-5-CONFIG_I: Configured from console by ops\nsw1#show clock\n";
        for profile in [Brief, Errors] {
            let text = compact(&input, &with_profile(profile));
            let summary = format!("Gi0/1, changed state to down [{} times, last Mar 9 {last}; also Gi0/2]", count / 2);
            assert_in_order(
                &text,
                &["00:00:00", &summary, "state to up [", "by ops\n", "repeated events", "show clock"],
            );
            assert_eq!(text.lines().count(), 5, "{text}");
        }
    }
}

#[test]
fn no_window_of_a_long_table_passes_through_whole() {
    let row = |n: usize| format!("Eth1/{n:<8} {}\n", if n == 39_000 { "down" } else { "up" });
    let text =
        compact(&format!("Port          Status\n{}", (0..40_000).map(row).collect::<String>()), &with_profile(Errors));
    assert!(text.contains("Eth1/39000 down") && text.len() < 600, "{}", &text[..text.len().min(900)]);
}

#[test]
fn configuration_has_identical_stanzas_once_and_no_certificate_body() {
    let port = |n: usize| {
        format!("interface Gi0/{n}\n switchport access vlan {}\n spanning-tree portfast\n!\n", 10 + n / 4 % 2)
    };
    let body = "  30820330 30820218 A0030201 02020101 300D0609 2A864886 F70D0101 05050030\n".repeat(6);
    let input = format!(
        "sw1#show running-config\n{}crypto pki certificate chain TP\n certificate 01\n{body}  31312F30 2D\n  quit\nend\n",
        (1..=9).map(port).collect::<String>()
    );
    let text = compact(&input, &with_profile(Brief));
    assert_in_order(
        &text,
        &["interface Gi0/1..3, Gi0/8..9\n switchport access vlan 10\n", "interface Gi0/4..7\n", "certificate 01\nend"],
    );
    assert!(text.contains("certificate bodies") && !text.contains("3131") && !text.contains("3082"), "{text}");
}

#[test]
fn set_lines_go_under_the_words_that_they_share() {
    let input = "ops@mx1> show configuration | display set\n\
        set interfaces ge-0/0/0 description \"to core\"\n\
        set interfaces ge-0/0/0 unit 0 family inet address 192.0.2.1/31\n\
        set interfaces ge-0/0/0 unit 0 family iso\n\
        set interfaces lo0 unit 0 family inet address 203.0.113.1/32\n\
        set system host-name mx1\n";
    let folded = "set interfaces\n ge-0/0/0\n  description \"to core\"\n  unit 0 family\n   inet address 192.0.2.1/31\n   iso\n \
        lo0 unit 0 family inet address 203.0.113.1/32\nset system host-name mx1\n";
    assert_in_order(&compact(input, &with_profile(Brief)), &[folded]);
}
