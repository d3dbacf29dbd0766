//! Documents and named formats that are too long to hold.

use nterse::{Compactor, Format, Options, PassedThrough, compact};
use serde_json::{Value, json};

use crate::{PORTS, expand, parse, run, terse};

/// Enough for several parts. Twice as many are more than a named format holds.
const ROUTES: usize = 15_000;

fn routes(count: usize) -> Vec<Value> {
    let route = |n| json!({"prefix": format!("2001:db8:{n:x}::/48"), "metric": n % 7, "remark": "r".repeat(150)});
    (0..count).map(route).collect()
}

fn json_lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

fn vrfs(count: usize) -> Value {
    json!({"host": "rtr1", "vrfs": [{"name": "red", "routes": routes(count)}, {"routes": routes(count), "name": "blue"}]})
}

fn route_tables(count: usize) -> String {
    let route =
        |n| format!("    <rt>\n      <to>2001:db8:{n:x}::/48</to>\n      <age unit=\"s\">{n}</age>\n    </rt>\n");
    let table = |name| format!("  <table name=\"{name}\">\n{}  </table>\n", (0..count).map(route).collect::<String>());
    format!("<reply>\n{}{}</reply>\n", table("red"), table("blue"))
}

fn with_format(format: Format) -> Options {
    Options { format, ..Options::default() }
}

/// The output, much of which must be written before the input ends.
fn streamed(original: &str, options: &Options) -> String {
    let mut text = Vec::new();
    let mut compactor = Compactor::new(options, &mut text);
    original.as_bytes().chunks(10_000).for_each(|chunk| compactor.push(chunk).unwrap());
    drop(compactor);
    let whole = run(original, options);
    assert!(text.len() > whole.len() / 5 && whole.as_bytes().starts_with(&text), "{} of {}", text.len(), whole.len());
    whole
}

#[test]
fn json_lines_stream() {
    let original = json_lines(&routes(2 * ROUTES));
    assert!(expand(&streamed(&original, &Options::default())) == original);
}

#[test]
fn json_streams_at_any_depth() {
    let original = vrfs(ROUTES);
    for text in [original.to_string(), format!("{original:#}")] {
        let compact = streamed(&text, &Options::default());
        assert!(compact.len() < text.len() && compact.contains("[json, continued from depth 4, cut at depth 4]"));
        assert!(parse(&expand(&compact)) == original);
    }
}

#[test]
fn xml_streams_at_any_depth() {
    let original = route_tables(2 * ROUTES);
    let compact = streamed(&original, &Options::default());
    assert!(compact.len() < original.len() / 2 && expand(&compact) == original);
}

#[test]
fn a_document_comes_back_when_only_some_parts_shrink() {
    let mut rng = fastrand::Rng::with_seed(1);
    let numbers: Vec<_> = (0..100_000).map(|_| rng.u16(..)).collect();
    let original = json!({"a": routes(ROUTES / 2), "b": {"c": numbers}, "d": routes(ROUTES / 4)});
    let compact = terse(&original.to_string());
    assert!(compact.contains("[json goes on as it came]") && parse(&expand(&compact)) == original);
}

#[test]
fn a_malformed_tail_passes_through_under_a_marker() {
    let (json, xml) = (format!("{:#}\n", vrfs(ROUTES / 2)), route_tables(ROUTES));
    for (whole, marker) in [(&json, "[json goes on as it came]\n"), (&xml, "[xml goes on as it came]\n")] {
        let line_end = whole[..whole.len() - 9000].rfind('\n').unwrap() + 1;
        let (start, end) = whole.split_at(line_end);
        for broken in [start.to_owned(), format!("{start}<<  Connection   reset\n{end}")] {
            let compacted = compact(broken.as_bytes(), &Options::default()).unwrap();
            let compact = String::from_utf8(compacted.text).unwrap();
            assert!(broken.ends_with(compact.split_once(marker).unwrap().1) && expand(&compact) == broken);
            assert_eq!(compacted.report.passed_through, [PassedThrough::Malformed]);
        }
    }
}

#[test]
fn the_parts_of_a_list_from_release_0_1_still_join() {
    let parts =
        "[json list begins]\n- 1\n[json end]\n2,\n\n[json list continues]\n- 3\n[json end]\n\n[json list ends]\n- 4\n";
    let mut plain = Vec::new();
    nterse::expand_from_0_1(parts.as_bytes(), &mut plain).unwrap();
    assert_eq!(parse(str::from_utf8(&plain).unwrap()), json!([1, 2, 3, 4]));
}

#[test]
fn a_stall_does_not_end_a_long_document() {
    let (original, mut text) = (vrfs(ROUTES / 2).to_string(), Vec::new());
    let mut compactor = Compactor::new(&Options::default(), &mut text);
    for chunk in original.as_bytes().chunks(original.len() * 4 / 5) {
        compactor.push(chunk).unwrap();
        compactor.flush().unwrap();
    }
    compactor.finish().unwrap();
    assert!(text == terse(&original).as_bytes());
}

#[test]
fn a_long_ansible_result_still_says_its_lines_once() {
    let lines: Vec<_> = (0..30_000).map(|n| format!("event {n} of many, on some port or other")).collect();
    let result = json!({"stdout": [lines.join("\n")], "stdout_lines": [lines]});
    assert!(terse(&format!("ok: [sw1] => {result}\n")).contains("stdout_lines: (same)"));
}

#[test]
fn a_query_finds_records_in_any_part_with_their_keys() {
    let mut options = with_format(Format::Json);
    options.query.pattern = Some("2001:db8:3a00:".to_owned());
    let original = json!({"vrfs": {"red": {"routes": routes(ROUTES)}, "blue": {"routes": routes(ROUTES)}}}).to_string();
    let found = run(&original, &options);
    let route = &routes(ROUTES)[0x3a00];
    let wanted = json!({"vrfs": {"red": {"routes": [route]}, "blue": {"routes": [route]}}});
    assert!(found.contains(&wanted.to_string()), "{}", parse(&found));
}

#[test]
fn what_a_query_or_the_budget_keeps_of_a_long_document_is_a_whole_document() {
    let original = vrfs(ROUTES).to_string();
    let (mut query, budget) = (Options::default(), Options { max_tokens: Some(900), ..Options::default() });
    query.query.pattern = Some("2001:db8:3a00:".to_owned());
    for (options, documents) in [(query, 2), (budget, 1)] {
        let kept = run(&original, &options);
        assert!(kept.matches("[json]").count() == documents && !kept.contains("as it came"), "{kept}");
    }
}

#[test]
fn json_output_streams() {
    let options = with_format(Format::Json);
    let document = vrfs(2 * ROUTES).to_string() + "\n";
    assert!(streamed(&document, &options) == document);
    let values = routes(4 * ROUTES);
    assert!(parse(&streamed(&json_lines(&values), &options)) == json!(values));
    let blocks = parse(&streamed(&format!("rtr1#show route | json\n{document}rtr1#\n"), &options));
    assert!(blocks[1]["data"] == parse(&document) && blocks[2] == json!({"text": ["rtr1#"]}));
}

#[test]
fn long_xml_has_no_key_twice() {
    let options = with_format(Format::Json);
    assert_eq!(parse(&run(&route_tables(ROUTES), &options))["reply"]["table"][1]["@name"], "blue");
    let reply = &parse(&streamed(&route_tables(4 * ROUTES), &options))["reply"];
    for (key, name) in [("table", "red"), ("table 2", "blue")] {
        assert_eq!((&reply[key]["@name"], reply[key]["rt"].as_array().unwrap().len()), (&json!(name), 4 * ROUTES));
    }
}

fn long_table(rows: usize) -> String {
    let row = |n| format!("Et{n:<8}  {:<100}  {}\n", format!("desk-{n:0>90}"), n % 7);
    format!("{:<12}{:<102}Vlan\n{}", "Port", "Name", (0..rows).map(row).collect::<String>())
}

#[test]
fn a_long_table_streams_as_one_list_that_later_text_joins() {
    let rows = parse(&streamed(&(long_table(50_000) + "sw1#\n"), &with_format(Format::Json)));
    assert_eq!((&rows[49_999]["Port"], &rows[50_000]), (&json!("Et49999"), &json!({"text": ["sw1#"]})));
}

#[test]
fn csv_streams_and_gives_late_columns_as_text() {
    let csv = streamed(&format!("{}sw1#show int status\n{PORTS}", long_table(50_000)), &with_format(Format::Csv));
    let last = "\nGi1/0/5,cam-dock-2,140,Status: err-disabled; Duplex: auto; Speed: auto\n";
    assert!(csv.starts_with("Port,Name,Vlan,text\n") && csv.ends_with(last), "{}", &csv[csv.len() - 300..]);

    let csv = streamed(
        &json!({"vrfs": {"red": routes(2 * ROUTES), "blue": routes(2 * ROUTES)}}).to_string(),
        &with_format(Format::Csv),
    );
    assert!(csv.starts_with("prefix,metric,remark,path,text\n"), "{csv:.99}");
    for path in [",vrfs.red,\n", ",vrfs.blue,\n"] {
        assert_eq!(csv.matches(path).count(), 2 * ROUTES);
    }
}

#[cfg(feature = "formats")]
#[test]
fn toon_is_refused_before_a_long_input_ends() {
    let mut compactor = Compactor::new(&with_format(Format::Toon), Vec::new());
    let error = compactor.push(json_lines(&routes(4 * ROUTES)).as_bytes()).unwrap_err();
    assert!(error.to_string().contains("use csv or json"), "{error}");
}
