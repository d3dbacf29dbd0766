use nterse::{Format, Options, candidates, compact};
use serde_json::json;

use crate::{PORTS, input, parse, run};

fn as_format(format: Format, input: &str) -> String {
    run(input, &Options { format, ..Options::default() })
}

fn refusal(format: Format, input: &[u8]) -> String {
    compact(input, &Options { format, ..Options::default() }).unwrap_err().to_string()
}

#[test]
fn a_text_table_becomes_rows() {
    let rows = parse(&as_format(Format::Json, PORTS));
    let blank = json!({"Port": "Gi1/0/2", "Name": "", "Status": "notconnect", "Vlan": "120", "Duplex": "auto", "Speed": "auto"});
    assert_eq!((rows.as_array().unwrap().len(), &rows[1]), (4, &blank));
    let csv = as_format(Format::Csv, PORTS);
    assert_eq!(csv.lines().nth(3), Some("Gi1/0/3,\"printer, east\",connected,130,a-full,a-100"));
}

#[test]
fn text_around_a_table_is_kept() {
    let capture = format!("sw1#show int status\n{PORTS}% Connection closed\n");
    let blocks = parse(&as_format(Format::Json, &capture));
    assert_eq!(
        (&blocks[0], &blocks[2]),
        (&json!({"text": ["sw1#show int status"]}), &json!({"text": ["% Connection closed"]}))
    );
    let csv = as_format(Format::Csv, &capture);
    assert!(csv.starts_with("Port,Name,Status,Vlan,Duplex,Speed,text\n,,,,,,sw1#show int status\n"), "{csv}");
    assert!(csv.ends_with(",,,,,,% Connection closed\n"), "{csv}");
}

#[test]
fn a_table_longer_than_a_window_is_one_table() {
    let (header, rows) = PORTS.split_once('\n').unwrap();
    let rows = parse(&as_format(Format::Json, &format!("{header}\n{}", rows.repeat(2000))));
    assert_eq!(rows.as_array().unwrap().len(), 8000);
}

#[test]
fn json_keeps_every_value_as_it_came() {
    let original = format!("{{\"stdout\":{},\"big\":123456789012345678901234567890,\"a\":1.50}}\n", json!(PORTS));
    assert_eq!(as_format(Format::Json, &original), original);
    assert_eq!(as_format(Format::Json, "{\"a\":1}\n{\"a\":2}\n"), "[{\"a\":1},{\"a\":2}]\n");
    assert_eq!(as_format(Format::Json, "{'a': True, 7: [-inf]}\n"), "{\"a\":true,\"7\":[\"-Infinity\"]}\n");
}

#[test]
fn xml_gathers_children_of_one_name() {
    let json = as_format(Format::Json, "<r u=\"s\"><a>1</a><b k=\"v\">x</b><a/></r>");
    assert_eq!(parse(&json), json!({"r": {"@u": "s", "a": ["1", ""], "b": {"#text": "x", "@k": "v"}}}));
}

#[test]
fn csv_finds_the_rows_within_wrappers() {
    let csv = as_format(
        Format::Csv,
        r#"{"count": 2, "ports": {"Et1": {"rx": {"errors": 0}, "vlans": [1, 2]}, "Et2": {"rx": {"errors": 7}}}}"#,
    );
    assert_eq!(csv, "key,rx.errors,vlans,path,text\n,,,,count: 2\nEt1,0,\"[1,2]\",ports,\nEt2,7,,ports,\n");
}

#[test]
fn csv_keeps_the_keys_above_the_rows() {
    let input = json!({"edge1": {"BLUE": [{"path": "64500"}, {"path": "64501"}]}});
    assert_eq!(as_format(Format::Csv, &input.to_string()), "path,path 2\n64500,edge1.BLUE\n64501,edge1.BLUE\n");
}

#[test]
fn csv_gives_a_row_to_each_member_of_a_nested_map() {
    let ports = json!({
        "Et1": {"mtu": 1500, "peers": {"192.0.2.1": {"state": "full"}, "192.0.2.2": {"state": "init"}}},
        "Et2": {"mtu": 9000, "peers": {"192.0.2.5": {"state": "full"}}},
        "Et3": {"mtu": 1500},
    });
    let wanted = "key,mtu,peers.key,peers.state\nEt1,1500,192.0.2.1,full\nEt1,1500,192.0.2.2,init\nEt2,9000,192.0.2.5,full\nEt3,1500,,\n";
    assert_eq!(as_format(Format::Csv, &ports.to_string()), wanted);
}

#[test]
fn what_cannot_be_delivered_is_refused_with_the_reason() {
    assert_eq!(refusal(Format::Csv, b"sw1#show clock\n"), "cannot write csv: the input has no table and no records");
    assert_eq!(
        refusal(Format::Json, b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0>\0\x01\0\0\0"),
        "cannot write json: the input is not text"
    );
    assert!(refusal(Format::Json, b"caf\xe9\n").contains("not UTF-8"));
}

#[cfg(feature = "formats")]
#[test]
fn toon_and_gcf_are_delivered_unless_a_value_would_change() {
    let rows = r#"[{"a": 1, "b": "1"}, {"a": 2.5, "b": null}]"#;
    assert_eq!(as_format(Format::Toon, rows), "[2]{a,b}:\n  1,\"1\"\n  2.5,null\n");
    assert!(as_format(Format::Gcf, rows).starts_with("GCF profile=generic\n"));
    for format in [Format::Toon, Format::Gcf] {
        assert!(refusal(format, b"[123456789012345678901234567890]").ends_with("would be rounded"));
        assert!(refusal(format, b"[1e400]").ends_with("would be rounded"));
        assert!(refusal(format, br#"{"a": 1, "a": 2}"#).ends_with("twice"));
    }
}

#[test]
fn the_command_writes_nothing_when_it_refuses() {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_nterse"));
    let refused = command.args(["-f", "CSV"]).write_stdin("sw1#show clock\n").assert().code(2).stdout("");
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains("no table"));
}

#[test]
fn candidates_list_each_format_with_its_size() {
    let all = candidates(input("sdwan-devices.json").as_bytes(), &Options::default());
    let formats: Vec<_> = all.iter().map(|candidate| candidate.format).collect();
    assert_eq!(formats, [Format::Terse, Format::Csv, Format::Json, Format::Toon, Format::Gcf]);
    assert!(all[0].tokens.unwrap() < all[2].tokens.unwrap());
}
