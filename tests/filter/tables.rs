//! Tables from the text alone: each value stays under its own name, or the lines stay text.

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
        "Port,Name,Status,Vlan\nGi0/1,café east,connected,10\nGi0/2,,notconnect,20\nGi0/3,printer,connected,30\n"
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
    assert_eq!(text, "Port,Peer name,Vlan\nEt1,oak 1,10\nEt7,,20\n");
}

#[test]
fn wrapped_headers_and_rows_are_joined() {
    let text = compacted(
        "Device          Local         Hold     Remote\n\
         Name            Port          Time     Port\n\
         ------------    ----------    -----    ------\n\
         oak             Gi0/1         120      Et4\n\
         a-very-long-name.example.net\n\
         \x20               Gi0/7         131      Et9\n",
    );
    assert_eq!(
        line_with(&text, "Local").replace(['"', ','], " ").split_whitespace().collect::<Vec<_>>().join(" "),
        "Device Name Local Port Hold Time Remote Port"
    );
    assert_eq!(line_with(&text, "example.net"), "a-very-long-name.example.net Gi0/7 131 Et9");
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
