use super::*;

/// Each output's opening, command and body.
fn split(hint: Option<&str>, text: &str) -> Vec<[String; 3]> {
    let mut detector = Detector::new(&Options { command: hint.map(str::to_owned), ..Options::default() });
    let lossy = |bytes: &[u8]| bytes.to_str_lossy().into_owned();
    let outputs = detector.split(text.as_bytes()).into_iter();
    outputs.map(|output| [lossy(output.opening), output.command.unwrap_or_default(), lossy(output.body)]).collect()
}

#[test]
fn prompts_and_banners_name_their_commands() {
    for (line, command) in [
        ("sw1>sh int stat", "sh int stat"),
        ("sw1(config-if)#do sh ip int br | e  down   down", "sh ip int br | e  down   down"),
        ("sw1(s1)(vrf:mgmt)#SHOW VLAN", "SHOW VLAN"),
        ("leaf3 # show vpc", "show vpc"),
        ("fw1/pri/act# show failover", "show failover"),
        ("RP/0/RSP0/CPU0:pe1#install log", "install log"),
        ("noc@mx1# run show route", "show route"),
        ("noc@pa1(active)> test routing", "test routing"),
        ("noc@srx1:RE:0% netstat -rn", "netstat -rn"),
        ("<agg1>dis int br", "dis int br"),
        ("[~ce1-10GE1/0/4]dis this", "dis this"),
        ("[ce1]display interface | include >", "display interface | include >"),
        ("HRP_M<fw1>display hrp state", "display hrp state"),
        ("*A:sr1>config>router# info", "info"),
        ("A:noc@sr1# show port", "show port"),
        ("fg1 (root) # get sys arp", "get sys arp"),
        ("(Cisco Controller) >show ap summary", "show ap summary"),
        ("(md1) [mynode] *#show ap database", "show ap database"),
        ("* Slot-1 x440.12 # show ports", "show ports"),
        ("SSH@icx1#sh clock", "sh clock"),
        ("[noc@rb 1] > /ip address print", "/ip address print"),
        ("[noc@rb1] /ip route> print", "print"),
        ("noc@(lb1)(cfg-sync Standalone)(Active)(/Common)(tmos)# list ltm pool", "list ltm pool"),
        ("[noc@jump ~]$ ssh sw1 'show vlan'", "show vlan"),
        ("noc@leaf1:mgmt:~$ sudo vtysh -c \"show bgp summary\"", "show bgp summary"),
        ("$ ip -s link", "ip -s link"),
        ("-> show vlan", "show vlan"),
        ("------------------ show clock ------------------", "show clock"),
        ("------------------ dir flash: ------------------", "dir flash:"),
        ("`show interface brief`", "show interface brief"),
        ("++++++++ show bgp summary [10:02:44.519 UTC Tue] ++++++++", "show bgp summary"),
        ("===============display version===============", "display version"),
        ("Command : show system", "show system"),
        ("### get system status", "get system status"),
    ] {
        let opening = format!("{line}\n");
        let outputs = split(Some("hint"), &format!("above\n{opening}below\n"));
        assert_eq!(outputs, [["", "hint", "above\n"], [&opening, command, "below\n"]]);
    }
}

#[test]
fn look_alikes_are_not_prompts() {
    for line in [
        "Port#",
        "Slot#1 is up",
        "Seq# action",
        "r>i 192.0.2.0/24",
        "*>e192.0.2.0/24",
        "[Timestamps]",
        "<command>show version</command>",
        "Contact: noc@example.net>",
        "2: eth0@if5: <BROADCAST,UP> mtu 1500",
        "Gi1/0/10  sw9#show version   notconnect",
        "sw9#show version     Gi1/0/10     notconnect",
        "          sw9#show version",
        "show version",
        "------ Interface summary ------",
        "# show version",
        "banner motd ^C\nsw9#show version\n^C",
        "banner login\nsw9#show version\nEOF",
    ] {
        let text = format!("above\n{line}\nbelow\n");
        assert_eq!(split(None, &text), [["", "", &text]]);
    }
}

#[test]
fn a_banner_that_never_closes_hides_no_prompt() {
    assert_eq!(split(None, "banner motd ^C\nwelcome\nsw1#show vlan\n").len(), 2);
}

#[test]
fn a_known_host_may_be_given_any_command_or_none() {
    let outputs = split(Some("hint"), "sw1#show vlan\na\nsw1#\nsw1#license status\nb\n");
    assert_eq!(outputs[1..], [["sw1#\n", "show vlan", ""], ["sw1#license status\n", "license status", "b\n"]]);
}

#[test]
fn the_first_line_may_be_a_bare_command_or_indented() {
    assert_eq!(split(Some("hint"), "show vlan brief\na\n"), [["show vlan brief\n", "show vlan brief", "a\n"]]);
    let outputs = split(None, "  sw1#show vlan\n  a\n  sw1#show clock\n  b\n");
    assert_eq!(outputs[1], ["  sw1#show clock\n", "show clock", "  b\n"]);
}

#[test]
fn context_lines_and_timestamps_go_with_the_prompt() {
    let opening = "{master:0}\nnoc@ex1> show arp\nTue Mar 11 09:42:55.871 UTC\n";
    assert_eq!(split(None, &format!("a\n{opening}b\n")), [["", "", "a\n"], [opening, "show arp", "b\n"]]);
}
