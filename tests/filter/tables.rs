//! Tables from the text alone: each value stays under its own name, or the lines stay text.

use nterse::{Format, Options};
use serde_json::Value;

use crate::{compacted, line_with};

#[test]
fn blank_cells_and_cells_with_spaces_keep_their_columns() {
    let text = compacted(
        "Port      Name          Status        Vlan\n\
         Gi0/1     café east     connected     10\n\
         Gi0/2                   notconnect    20\n\
         Gi0/3     printer       connected     30\n",
    );
    assert_eq!(
        text,
        "Port,Name,Status,Vlan:\nGi0/1,café east,connected,10\nGi0/2,,notconnect,20\nGi0/3,printer,connected,30\n"
    );
}

#[test]
fn a_boxed_table_loses_its_box() {
    let text = compacted(
        "+--------+-----------+-------+\n\
         | Port   | Peer name | Vlan  |\n\
         +--------+-----------+-------+\n\
         | Et1    | oak 1     | 10    |\n\
         | Et7    |           | 20    |\n\
         +--------+-----------+-------+\n",
    );
    assert_eq!(text, "Port,Peer name,Vlan:\nEt1,oak 1,10\nEt7,,20\n");
}

#[test]
fn wrapped_headers_and_rows_are_joined() {
    let table = "Device          Local         Hold     Remote\n\
         Name            Port          Time     Port\n\
         ------------    ----------    -----    ------\n\
         oak             Gi0/1         120      Et4\n\
         a-very-long-name.example.net\n\
         \x20               Gi0/7         131      Et9\n";
    assert_eq!(
        row_with(table, "example"),
        "Device Name=a-very-long-name.example.net, Local Port=Gi0/7, Hold Time=131, Remote Port=Et9"
    );
}

#[test]
fn a_state_stays_on_each_row_even_if_all_agree() {
    let rows: String = (1..30).map(|n| format!("Gi0/{:<8}down      {}\n", n * n, n * 7)).collect();
    assert_eq!(line_with(&compacted(&format!("Port        Link      Vlan\n{rows}")), "Gi0/25 "), "Gi0/25 down 35");
}

#[test]
fn labelled_lines_are_no_part_of_a_header() {
    let text = compacted(
        "Server Version     -     N/A\n\
         Client Version     -     N/A\n\
         ----------------------------\n\
         Slot               1     12\n",
    );
    assert!(text.starts_with("Server Version") || text.starts_with("{Server Client} Version"), "{text}");
}

#[test]
fn labels_that_line_up_by_chance_are_no_table() {
    let text = compacted(
        "Power Supply mode (operational)          Combined\n\n\
         Total Power Capacity (configured)        900.00 W\n\
         Total Grid-A (first inlet) Capacity      450.00 W\n\
         Total Power of all Inputs                901.00 W\n",
    );
    assert!(!text.contains([',', '=']), "{text}");
}

#[test]
fn a_shifted_row_is_not_split_by_position() {
    let text = compacted(
        "Interface        Status         Protocol Description\n\
         GigabitEthernet0/0              up             up\n",
    );
    assert!(!text.contains(','), "{text}");
}

#[test]
fn a_legend_keeps_only_the_odd_codes_in_use() {
    let legend = "Codes:\nU   - up\ns   - suspended\nH   - hot standby\nw   - waiting\n";
    let rows = "Group    Bundle     Ports\n1        Po1(U)     Gi0/1(s)\n2        Po2(U)     Gi0/7(U)\n";
    let text = compacted(&format!("{legend}{rows}"));
    assert!(text.starts_with("Codes: s - suspended\nGroup"), "{text}");
}

#[test]
fn only_a_broken_word_is_joined_across_header_lines() {
    let text = compacted(
        "Port      Admin-       --Rx--\n\
         Name      State        -Pkts\n\
         ------    ---------    ------\n\
         Gi0/1     enabled      120\n\
         Gi0/7     shut         131\n",
    );
    assert!(text.contains("Admin-State") && text.contains("--Rx-- -Pkts"), "{text}");
}

#[test]
fn no_break_spaces_from_a_pasted_page_are_padding() {
    let table = "Port      Name       Vlan\nGi0/1     core       10\nGi0/7                20\n";
    assert_eq!(compacted(&table.replace(' ', "\u{A0}")), compacted(table));
}

#[test]
fn a_wrapped_header_that_comes_again_is_never_a_row() {
    for (top, bottom, cell) in [("", "", ""), ("  Current", "  (mA)", "    6.1")] {
        let header = format!(
            "           Temperature  Voltage{top}\nPort       (Celsius)    (Volts){bottom}\n{}\n",
            "-".repeat(40)
        );
        let text = compacted(&format!(
            "{header}Te1/1/1    31.2         3.29 {cell}\n{header}Te1/1/7    33.0         3.28 {cell}\n"
        ));
        assert_eq!(text.matches("Temperature").count(), text.matches("Temperature (Celsius)").count(), "{text}");
        assert_eq!(text.matches("Celsius").count(), if top.is_empty() { 2 } else { 1 }, "{text}");
    }
}

/// The row that has `word`, as `--format json` names its cells: `Port=Gi0/1, Vlan=10`. Blank cells are left out.
fn row_with(input: &str, word: &str) -> String {
    fn find(value: &Value, word: &str, found: &mut Vec<String>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| find(item, word, found)),
            Value::Object(members) => {
                let cells = members.iter().filter_map(|(name, cell)| Some((name, cell.as_str()?)));
                let cells: Vec<_> =
                    cells.filter(|(_, cell)| !cell.is_empty()).map(|(k, v)| format!("{k}={v}")).collect();
                found.extend(Some(cells.join(", ")).filter(|row| row.contains(word)));
                members.values().for_each(|member| find(member, word, found));
            }
            _ => {}
        }
    }
    compacted(input);
    let options = Options { format: Format::Json, ..Options::default() };
    let json = nterse::compact(input.as_bytes(), &options).unwrap().text;
    let mut found = Vec::new();
    find(&serde_json::from_slice(&json).unwrap(), word, &mut found);
    assert_eq!(found.len(), 1, "rows with {word:?} in {}", json.escape_ascii());
    found.remove(0)
}

const BGP_HEADER: &str = "   Network          Next Hop            Metric LocPrf Weight Path\n";

#[test]
fn bgp_paths_keep_their_columns_and_their_prefix() {
    let table = format!(
        "{BGP_HEADER}\
         Route Distinguisher: 64496:1\n\
         *> 192.0.2.0/24     198.51.100.1           200             0 64496 i\n\
         *>i203.0.113.0/24   198.51.100.2                  200      0 64496 i\n\
         * i                 198.51.100.3             5    100      0 64497 64496 ?\n\
         *>i2001:db8:1234:5678::/64\n\
         \x20                   2001:db8:ffff:ffff:ffff::4\n\
         \x20                                                 300      0 i\n"
    );
    for (word, row) in [
        ("100.1", "flags=*>, Network=192.0.2.0/24, Next Hop=198.51.100.1, Metric=200, Weight=0, Path=64496 i"),
        ("100.2", "flags=*>i, Network=203.0.113.0/24, Next Hop=198.51.100.2, LocPrf=200, Weight=0, Path=64496 i"),
        (
            "::4",
            "flags=*>i, Network=2001:db8:1234:5678::/64, Next Hop=2001:db8:ffff:ffff:ffff::4, LocPrf=300, Weight=0, Path=i",
        ),
    ] {
        assert_eq!(row_with(&table, word), row);
    }
    assert!(
        row_with(&table, "100.3").starts_with("flags=* i, Network=203.0.113.0/24, Next Hop=198.51.100.3, Metric=5")
    );
}

#[test]
fn a_blank_is_believed_though_the_row_has_a_word_for_each_column() {
    let table = format!(
        "{BGP_HEADER}\
         *>  192.0.2.0/24     198.51.100.1           200             0 64496 i\n\
         *>  203.0.113.0/24   198.51.100.2                  200      0 64496 i\n"
    );
    assert!(row_with(&table, "100.1").ends_with("Metric=200, Weight=0, Path=64496 i"));
    assert!(row_with(&table, "100.2").ends_with("LocPrf=200, Weight=0, Path=64496 i"));
}

#[test]
fn columns_that_are_first_filled_far_down_are_told_apart() {
    let rows: String = (0..200).map(|n| format!("Gi0/{n:<6}up\n")).collect();
    let table = format!("Port      Link  Rx-Err Tx-Err\n{rows}Gi1/1     up    44\nGi1/2     up           44\n");
    assert_eq!(row_with(&table, "Gi1/1"), "Port=Gi1/1, Link=up, Rx-Err=44");
    assert_eq!(row_with(&table, "Gi1/2"), "Port=Gi1/2, Link=up, Tx-Err=44");
}

#[test]
fn rows_that_overflow_or_slip_stay_in_the_table() {
    let table = "Neighbor        V    AS MsgRcvd MsgSent   TblVer  InQ OutQ Up/Down  State/PfxRcd\n\
                 192.0.2.1       4 64496     120     131       17    0    0 3w0d           12\n\
                 192.0.2.2       4 64497 26552304 14931352 512185206    0    0 19w5d      558720\n\
                 192.0.2.3       4 4200000117\n\
                 \x20                         57508   53320     1922    0    0 2w4d           28\n\
                 192.0.2.4     4 64499       0       0        1    0    0 never    Idle (Admin)\n";
    assert!(row_with(table, "2.2").contains("MsgRcvd=26552304, MsgSent=14931352, TblVer=512185206, InQ=0"));
    assert!(row_with(table, "2.3").contains("AS=4200000117, MsgRcvd=57508"));
    assert!(row_with(table, "2.4").ends_with("Up/Down=never, State/PfxRcd=Idle (Admin)"));
}

#[test]
fn a_value_between_two_columns_keeps_its_spacing() {
    let rows: String = (1..9).map(|n| format!("Gi0/{n}     up      {n}           {n}           ok\n")).collect();
    let doubtful = "Gi0/9     up            44                ok";
    let text = compacted(&format!("Port      Link    In          Out         Note\n{rows}{doubtful}\n{rows}"));
    assert_eq!(line_with(&text, "44").trim(), doubtful);
    assert_eq!(text.matches("Port").count(), 1, "{text}");
}

#[test]
fn a_name_over_several_columns_goes_to_the_first() {
    let table = "               Received          Sent\n\
                 Port      Pkts    Bytes     Pkts    Bytes\n\
                 -----------------------------------------\n\
                 Gi0/1     11      1200      13      1400\n";
    let row = row_with(table, "Gi0/1");
    assert!(row.contains("Received") && row.contains("Sent"), "{row}");
    assert_eq!(
        row.split(", ").map(|cell| cell.split_once('=').unwrap().1).collect::<Vec<_>>(),
        ["Gi0/1", "11", "1200", "13", "1400"]
    );
}

#[test]
fn tabs_part_cells_unless_they_only_pad() {
    let parted = "Interface\tRx-Errors\tTx-Errors\nEthernet1\t44\nEthernet2\t\t44\nEthernet3\t1\t2\n";
    assert_eq!(row_with(parted, "Ethernet1"), "Interface=Ethernet1, Rx-Errors=44");
    assert_eq!(row_with(parted, "Ethernet2"), "Interface=Ethernet2, Tx-Errors=44");
    let padded = "Interface\tRx-Errors\tTx-Errors\nEt1\t\t44\nEthernet3\t1\t\t2\n";
    assert_eq!(row_with(padded, "Et1"), "Interface=Et1, Rx-Errors=44");
}

#[test]
fn wide_characters_are_padded_by_width_bytes_or_count() {
    for padding in [6, 1, 11] {
        let table = format!(
            "Port      Description     PHY     Protocol\n\
             GE0/0/1   核心交换机{}up      down\n\
             GE0/0/2   spare                   down\n\
             GE0/0/3   ap              up      up\n",
            " ".repeat(padding)
        );
        assert_eq!(row_with(&table, "0/1"), "Port=GE0/0/1, Description=核心交换机, PHY=up, Protocol=down");
    }
}

#[test]
fn cells_that_a_box_cut_are_joined_but_lists_are_not() {
    let rule = "+---------------+------------+--------+\n";
    let boxed = |rows: &str| format!("{rule}| Prefix        | Next hop   | Metric |\n{rule}{rows}{rule}");
    let cut = boxed(
        "| 192.0.2.0/28  | 198.51.100 | 10     |\n|               | .21        |        |\n\
         | 192.0.2.16/28 | 203.0.113. | 20     |\n|               | 22         |        |\n\
         | 192.0.2.32/28 | 192.0.2.20 | 30     |\n|               | 3          |        |\n",
    );
    assert_eq!(row_with(&cut, "0/28"), "Prefix=192.0.2.0/28, Next hop=198.51.100.21, Metric=10");
    assert_eq!(row_with(&cut, "32/28"), "Prefix=192.0.2.32/28, Next hop=192.0.2.203, Metric=30");
    let listed = boxed(
        "| 192.0.2.0/28  | 192.0.2.21 | 10     |\n|               | 192.0.2.22 |        |\n\
         | 192.0.2.16/28 | 192.0.2.23 | 20     |\n|               | 192.0.2.24 |        |\n",
    );
    assert_eq!(row_with(&listed, "2.24"), "Prefix=192.0.2.16/28, Next hop=192.0.2.24");
}

#[test]
fn rows_with_details_or_members_beneath_them_stay_a_table() {
    let table = "Port          State     Speed    Errors\n\
                 Trunk1        up        20G      0\n\
                 \x20 Gi0/1       up        10G      0\n\
                 \x20   Partner is not responding\n\
                 \x20   Last change: 3 days\n\
                 \x20 Gi0/7       down               44\n\
                 Gi0/9         up        1G       0\n";
    assert_eq!(row_with(table, "Gi0/7"), "Port=Gi0/7, State=down, Errors=44");
    let mut options = Options::default();
    options.query.pattern = Some("responding".into());
    let kept = String::from_utf8(nterse::compact(table.as_bytes(), &options).unwrap().text).unwrap();
    assert!(kept.contains("Trunk1") && kept.contains("Gi0/1") && !kept.contains("Gi0/9"), "{kept}");
}

#[test]
fn a_routeros_comment_belongs_to_its_row() {
    let header = " #    NAME     TYPE    MTU\n";
    let plain = " 1 R  ether2   ether   1500\n";
    for commented in [";;; to isp\n 0 R  ether1   ether   1500\n", " 0 R  ;;; to isp\n      ether1   ether   1500\n"] {
        let row = row_with(&format!("{header}{commented}{plain}"), "to isp");
        assert!(row.contains("#=0") && row.contains("NAME=ether1"), "{row}");
    }
}

#[test]
fn a_label_may_head_a_table() {
    let link = "2: swp1: <BROADCAST,UP> mtu 1500 state UP\n\
                \x20   RX:  bytes packets errors dropped\n\
                \x20        52468     307      0       7\n\
                \x20   TX:  bytes packets errors carrier\n\
                \x20        55687     331      0       9\n";
    assert_eq!(row_with(link, "52468"), "bytes=52468, packets=307, errors=0, dropped=7");
    assert_eq!(row_with(link, "55687"), "bytes=55687, packets=331, errors=0, carrier=9");
}

#[test]
fn a_line_of_states_is_no_legend() {
    for line in ["Status: AC - Failed, DC - Failed, Fan - Stopped", "State: PS1 - Good, PS2 - Absent, FAN - Slow"] {
        let table = "Slot      Model       Watts\n1         PWR-750     750\n2         PWR-350     350\n";
        assert!(compacted(&format!("{line}\n{table}")).contains(line));
    }
}

#[test]
fn a_graph_keeps_every_space() {
    let graph = "      11111     99999\n  100           *****\n   50           *****\n   10 *****     *****\n     0....5....1....1\n";
    let table = "Slot          Model           Watts\n1             PWR-750         750\n";
    assert!(compacted(&format!("{table}\nCPU load\n{graph}")).contains(graph));
}

#[test]
fn a_table_whose_rows_have_details_goes_on_across_windows() {
    let row = |n: usize| {
        format!(
            "Gi0/{n:<10}up        {:<9}{}\n    Last change: {n} days ago\n",
            if n.is_multiple_of(2) { "44" } else { "" },
            if n.is_multiple_of(2) { "" } else { "44" }
        )
    };
    let table = format!("Port          State     Rx-Err   Tx-Err\n{}", (0..9000).map(row).collect::<String>());
    assert_eq!(row_with(&table, "Gi0/8999"), "Port=Gi0/8999, State=up, Tx-Err=44");
}

#[test]
fn configuration_with_no_prompt_stays_exact_in_any_dialect() {
    for statement in [
        "/ip address add address=192.0.2.N/32 interface=etherN\n",
        "/configure port 1/1/N admin-state enable\n",
        "    port 1/1/N\n        no shutdown\n    exit\n",
        " neighbor 192.0.2.N remote-as 6449N\n",
        "-A FORWARD -s 192.0.2.N/32 -p tcp -m tcp --dport 22 -j ACCEPT\n",
        "iface swpN\n    address 192.0.2.N/32\n    mtu 9216\n",
        "nv set interface swpN ip address 192.0.2.N/32\n",
        "network.lanN.ipaddr='192.0.2.N'\n",
        "prefix-set PN\n  192.0.2.N/32,\n  198.51.100.N/32\nend-set\n",
    ] {
        let configuration: String = (1..9).map(|n| statement.replace('N', &n.to_string())).collect();
        assert_eq!(compacted(&configuration), configuration);
    }
}

#[test]
fn a_flag_may_name_its_own_column() {
    let table = "Interface   Grp  Pri P State   Active          Virtual IP\n\
                 Vl10        10   110 P Active  local           192.0.2.1\n\
                 Vl20        20   100   Standby 198.51.100.2    198.51.100.1\n";
    assert!(row_with(table, "Vl10").contains("Pri=110, P=P, State=Active"));
    assert!(row_with(table, "Vl20").contains("Pri=100, State=Standby"));
}

#[test]
fn a_cell_that_overflows_pushes_the_rest_of_its_row_along() {
    let row = |[port, peer, cost, state, drops]: [&str; 5]| {
        format!("{port:<9} {peer:<15} {cost:>6} {state:<10} {drops:>6}\n")
    };
    let mut table = row(["Port", "Peer", "Cost", "State", "Drops"]);
    table.extend((1..9).map(|n| row([&format!("Gi0/{n}"), "192.0.2.1", ["10", ""][n % 2], "up", "0"])));
    table += &row(["TenGigE0/0/0/1.516", "192.0.2.2", "20", "admin down", "7"]);
    table += &row(["Gi1/1", "2001:db8:31b9:144::49d", "", "up", "44"]);
    assert_eq!(row_with(&table, "516"), "Port=TenGigE0/0/0/1.516, Peer=192.0.2.2, Cost=20, State=admin down, Drops=7");
    assert_eq!(row_with(&table, "Gi1/1"), "Port=Gi1/1, Peer=2001:db8:31b9:144::49d, State=up, Drops=44");
}

#[test]
fn a_border_with_a_title_names_no_column() {
    let boxed = "+------  Port Info ------+\n\
                 | Port  | Peer   | Vlan  |\n\
                 +-------+--------+-------+\n\
                 | Et1   | oak    | 10    |\n\
                 | Et7   | elm    | 20    |\n\
                 | Et9   | ash    | 30    |\n";
    assert_eq!(row_with(boxed, "Et7"), "Port=Et7, Peer=elm, Vlan=20");
}

#[test]
fn a_value_with_a_remark_is_no_header() {
    let text = compacted(
        "Current transport               tcp  (TLS)\n\
         Open sessions                   12\n\
         Closed sessions                 340\n\
         Refused sessions                7\n\
         Idle sessions                   3\n",
    );
    assert!(text.contains("tcp (TLS)\n") && text.contains("Closed sessions 340\n"), "{text}");
}
