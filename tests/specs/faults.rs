//! Ways in which a compactor can mislead a diagnosis. None may happen, by default or under a profile.

use nterse::Profile::{self, Brief, Errors, Full, Updown};

use crate::{PROFILES, assert_in_order, capture, read};

#[track_caller]
fn assert_says(input: &str, profiles: &[Profile], parts: &[&str]) {
    profiles.iter().for_each(|&profile| assert_in_order(&read(input, profile), parts));
}

fn eos_port(number: u32, state: &str, crc: u32) -> String {
    format!(
        "Ethernet{number} is {state}\n  Hardware is Ethernet, address is 0000.5e00.53{number:02}\n  \
         Ethernet MTU 9214 bytes, BW 1000000 kbit\n     {number}204 packets input, 88120 bytes\n     \
         {crc} input errors, {crc} CRC, 0 alignment, 0 symbol\n"
    )
}

#[test]
fn a_down_port_starts_a_record_and_keeps_its_own_counters() {
    let (up, down) = ("up, line protocol is up (connected)", "down, line protocol is notpresent (notconnect)");
    let ports = [eos_port(1, up, 0), eos_port(2, down, 0), eos_port(3, down, 731), eos_port(4, up, 0)];
    let input = format!("leaf#show interfaces\n{}", ports.concat());
    assert_says(&input, &PROFILES, &["Ethernet2", "down", "Ethernet3", "down", "731 CRC"]);
    assert_says(&input, &[Full, Brief, Updown], &["Ethernet1", "up", "731 CRC", "Ethernet4", "up"]);
}

#[test]
fn a_row_behind_a_pager_prompt_is_not_taken_for_zero() {
    for prompt in [
        " --More-- \x08\x08\x08\x08\x08\x08\x08\x08\x08\x08          \x08\x08\x08\x08\x08\x08\x08\x08\x08\x08",
        " --More-- ",
    ] {
        let row =
            format!("{prompt}Gi1/0/6             0       48211           0           0          0            0\n");
        assert_says(&(capture("cisco_ios/interfaces_counters_errors") + &row), &PROFILES, &["Gi1/0/6", "48211"]);
    }
}

#[test]
fn nothing_is_skipped_after_a_one_line_banner_or_for_starting_like_end() {
    let policy = "route-policy IN\n  if destination in BOGONS then\n    drop\n  endif\nend-policy\n!\nend\n";
    let input = capture("cisco_ios/running_config").replace("end\n", policy);
    assert_says(
        &input,
        &PROFILES,
        &["banner motd ^CAuthorised use only^C", "ip address 192.0.2.1", "endif\nend-policy"],
    );
}

#[test]
fn continuation_lines_stay_with_their_rows() {
    assert_says(&capture("cisco_ios/etherchannel_summary"), &PROFILES, &["Po2(SU)", "Gi1/0/4(s)"]);
    assert_says(
        &capture("cisco_ios/ip_route"),
        &PROFILES,
        &["198.51.100.0 [", "192.0.2.2", "192.0.2.3", "198.51.100.64"],
    );
    let wrapped = "192.0.2.18      4   4200000001\n                                   0       0        1    0    0 never    Idle\n";
    let peers = capture("cisco_ios/bgp_summary") + wrapped;
    assert_says(&peers, &[Full, Brief], &["192.0.2.18", "4200000001", "Idle"]);
    assert_says(&peers, &PROFILES, &["192.0.2.18", "Idle"]);
}

#[test]
fn routes_keep_their_vrf_and_mask() {
    let scoped = ["VRF \"default\"", "203.0.113.12/32", "VRF \"blue\"", "198.51.100.0/24"];
    assert_says(&capture("cisco_nxos/ip_route"), &PROFILES, &scoped);
    assert_says(&capture("cisco_ios/ip_route"), &PROFILES, &["198.51.100.0/26 is subnetted", "198.51.100.64"]);
    assert_says(
        &capture("cisco_nxos/ip_interface"),
        &PROFILES,
        &["\nIP Interface Status for VRF \"blue\"\n", "Vlan20"],
    );
}

#[test]
fn a_failed_check_stays_beside_the_table() {
    assert_says(&capture("cisco_nxos/vpc"), &PROFILES, &["consistency status:failed", "STP Mode inconsistent", "Po22"]);
}

#[test]
fn odd_rows_stay_under_the_devices_own_header() {
    let ios = capture("cisco_ios/ospf_neighbor");
    assert_says(&ios, &[Full, Brief, Updown], &["203.0.113.3", "FULL/ -"]);
    let nxos = ios.replace("Dead Time", "Up Time  ");
    assert_says(&nxos, &PROFILES, &["Up Time", "00:00:39"]);
    assert!(PROFILES.iter().all(|&profile| !read(&nxos, profile).contains("Dead")));
}

#[test]
fn up_times_reset_reasons_and_hit_counts_are_not_noise() {
    assert_says(&capture("cisco_ios/bgp_summary"), &[Full, Brief, Updown], &["3w0d", "00:00:04"]);
    assert_says(&capture("cisco_ios/bgp_neighbors"), &PROFILES, &["up for 00:00:04", "hold time expired"]);
    assert_says(&capture("cisco_ios/access_lists"), &PROFILES, &["(214 matches)", "(77 matches)"]);
    assert_says(&capture("cisco_asa/access_list"), &PROFILES, &["hitcnt=91203", "hitcnt=0", "hitcnt=77"]);
}

#[test]
fn err_disabled_and_output_drops_are_shown() {
    assert_says(&capture("cisco_ios/interfaces"), &PROFILES, &["(err-disabled)", "Total output drops:85120044"]);
}

#[test]
fn optical_alarm_flags_and_units_stay() {
    assert_says(&capture("cisco_nxos/interface_transceiver"), &PROFILES, &["78.10 C ++", "-29.20 dBm --"]);
    assert_says(&capture("cisco_ios/interfaces_transceiver_detail"), &PROFILES, &["(dBm)", "-31.5 --"]);
}

#[test]
fn no_column_cuts_through_a_word() {
    let shifted = "Te1/1/1.4000 Wireless Controller notconnect   routed     auto   auto 10GBase-SR\n";
    let input = capture("cisco_ios/interfaces_status") + shifted;
    assert_says(&input, &[Full, Brief], &["Te1/1/1.4000", "Wireless Controller", "notconnect"]);
    assert_says(&input, &PROFILES, &["Te1/1/1.4000", "notconnect"]);
}

#[test]
fn device_errors_show_that_output_was_cut_off() {
    for family in
        ["cisco_ios/interfaces", "cisco_ios/interfaces_status", "cisco_ios/bgp_neighbors", "cisco_nxos/interface"]
    {
        let input = capture(family) + "% Command authorization failed\nConnection closed by foreign host.\n";
        assert_says(&input, &PROFILES, &["\n% Command authorization failed\n", "Connection closed by foreign host.\n"]);
    }
}

#[test]
fn the_notation_does_not_change_with_the_data() {
    for (rows, description) in [(3, "spare"), (40, "spare"), (3, "a, \"b\": [c]"), (40, "a, \"b\": [c]")] {
        let row = |n: u32| format!("Gi0/{:<27}down           down     {description} {}\n", n * n, n % 3);
        let input = capture("cisco_ios/interfaces_description") + &(3..rows + 3).map(row).collect::<String>();
        for profile in [Full, Brief, Errors] {
            assert_in_order(&read(&input, profile), &["Interface Status Protocol Description\n", "Gi0/2 up down"]);
        }
    }
}
