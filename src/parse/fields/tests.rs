use super::FieldReader;

/// Each field as `label=value`, with the kind of value in angle brackets where there is no label.
fn fields(line: &str) -> String {
    let mut reader = FieldReader::default();
    let described = reader.read(line.as_bytes(), false).iter().filter(|field| !field.in_label).map(|field| {
        let (label, value) = (&line[field.label.range()], &line[field.value.range()]);
        if label.is_empty() { format!("<{}>={value}", field.kind.name()) } else { format!("{label}={value}") }
    });
    described.collect::<Vec<_>>().join("|")
}

#[test]
fn labels_end_in_colons_signs_leaders_and_padding() {
    for (line, expected) in [
        ("Hold time      : 90", "Hold time=90"),
        ("name: wan1 ip: 192.0.2.1 255.255.255.0 status: up", "name=wan1|ip=192.0.2.1 255.255.255.0|status=up"),
        ("MTU (in bytes) :    1514", "MTU (in bytes)=1514"),
        ("Radio state........... Enabled", "Radio state=Enabled"),
        ("physical type          E1", "physical type=E1"),
        ("name=\"a b\" mtu=1500 comment=to the core cost=4", "name=a b|mtu=1500|comment=to the core|cost=4"),
        ("40GE0/0/1 current state : DOWN", "<value>=40GE0/0/1|current state=DOWN"),
        ("Queue 3: 5", "Queue 3=5"),
        ("Vlan10 current state: UP", "<interface>=Vlan10|current state=UP"),
        ("Next hop: 192.0.2.1 via ae0.0 weight 0x1", "Next hop=192.0.2.1|via=ae0.0|weight=0x1"),
        ("Admin state:      Oper state: up", "Admin state=|Oper state=up"),
    ] {
        assert_eq!(fields(line), expected);
    }
}

#[test]
fn phrases_need_no_colon() {
    for (line, expected) in [
        ("0 runts  0 giants 44 CRC", "runts=0|giants=0|CRC=44"),
        ("MTU 1500 bytes, BW 10000 Kbit/sec, loopback not set", "MTU=1500 bytes|BW=10000 Kbit/sec|loopback=not set"),
        ("5 minute input rate 0 bits/sec, 2 packets/sec", "5 minute input rate=0 bits/sec|packets/sec=2"),
        ("mtu 1500 qdisc noqueue state UP qlen 1000", "mtu=1500|qdisc=noqueue|state=UP|qlen=1000"),
        ("Encapsulation ARPA, Dedicated Interface", "Encapsulation=ARPA|<text>=Dedicated Interface"),
        (
            "O E2  192.0.2.0/24 [110/20] via 198.51.100.2, 1d18h, Gi0/1",
            "<flags>=O E2|<prefix>=192.0.2.0/24|<distance/metric>=110/20|via=198.51.100.2|<time>=1d18h|<interface>=Gi0/1",
        ),
    ] {
        assert_eq!(fields(line), expected);
    }
}

#[test]
fn a_value_is_whole() {
    for (line, expected) in [
        ("Eth 1/4 is down (Link not connected)", "<interface>=Eth 1/4|<state>=down (Link not connected)"),
        ("Last reset Mon Mar 9 10:15:02 UTC 2026, due to 3", "Last reset=Mon Mar 9 10:15:02 UTC 2026|due to=3"),
        ("Port down for 306 days 14 hours 40 minutes", "Port down for=306 days 14 hours 40 minutes"),
        ("Description: rack 9, shelf: 2  (spare)", "Description=rack 9, shelf: 2  (spare)"),
        (
            "7: *Mar  9 10:15:02: %PM-4-ERR: Port Gi0/1",
            "<number>=7|<time>=*Mar  9 10:15:02|<event>=%PM-4-ERR|Port=Gi0/1",
        ),
        (
            "2026 Mar 9 10:15:02 sw1 %PM-4-ERR: Port Gi0/1",
            "<time>=2026 Mar 9 10:15:02|<name>=sw1|<event>=%PM-4-ERR|Port=Gi0/1",
        ),
        ("Uptime      18 minutes, 56 seconds", "Uptime=18 minutes, 56 seconds"),
        ("Last change : 2 weeks, 5 days, 8:24:38 ago", "Last change=2 weeks, 5 days, 8:24:38 ago"),
        ("Hold 10 sec, 5 minute rate 0", "Hold=10 sec|5 minute rate=0"),
        ("2: lo: <LOOPBACK,UP> mtu 65536", "<number>=2|<interface>=lo|<flags>=<LOOPBACK,UP>|mtu=65536"),
        ("Flags: Active, Int, Ext", "Flags=Active, Int, Ext"),
    ] {
        assert_eq!(fields(line), expected);
    }
}

#[test]
fn any_line_has_its_values_in_order_and_apart() {
    const PIECES: [&str; 24] = [
        "is",
        "up",
        "not",
        ":",
        "=",
        " ",
        " ",
        " ",
        "  ",
        ",",
        "(",
        ")",
        "\"",
        "44",
        "Gi0/1",
        "192.0.2.1",
        "Mar",
        "sec",
        "state",
        "Gig",
        "....",
        "Description",
        "<",
        "\"\"",
    ];
    let (mut random, mut reader) = (fastrand::Rng::with_seed(1), FieldReader::default());
    for _ in 0..50_000 {
        let line: String = (0..random.usize(1..12)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let fields = reader.read(line.trim().as_bytes(), random.bool());
        assert!(fields.windows(2).all(|pair| pair[0].value.end <= pair[1].value.start), "{line:?}");
    }
}
