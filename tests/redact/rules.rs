//! What is found, and what takes its place.

use nterse::{Options, Specs, redact};
use serde_json::{Value, json};

use crate::*;

#[test]
fn only_the_secrets_go() {
    assert_redacts(MARKED, &redacted(&unmarked(MARKED)));
}

#[test]
fn line_ends_do_not_matter() {
    for line_end in ["\r\n", "\r", "\r\r\n"] {
        let output = redacted(&unmarked(MARKED).replace('\n', line_end));
        assert_redacts(MARKED, &output.replace(line_end, "\n"));
    }
}

#[test]
fn text_in_a_json_string_or_a_list_of_lines_is_redacted_as_text_is() {
    let text = unmarked(MARKED);
    let document =
        json!({"stdout": text, "stdout_lines": text.lines().collect::<Vec<_>>(), "encoded": json!(text).to_string()});
    for written in [format!("{document}"), format!("{document:#}")] {
        let output: Value = serde_json::from_str(&redacted(&written)).unwrap();
        let stdout = output["stdout"].as_str().unwrap();
        assert_redacts(MARKED, stdout);
        let lines: Vec<&str> = output["stdout_lines"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        assert_redacts(MARKED, &(lines.join("\n") + "\n"));
        assert_eq!(serde_json::from_str::<String>(output["encoded"].as_str().unwrap()).unwrap(), stdout);
    }
}

#[test]
fn redacting_twice_changes_nothing() {
    let once = redacted(&unmarked(MARKED));
    assert_eq!(redacted(&once), once);
}

#[test]
fn equal_secrets_get_equal_numbers_however_they_are_written() {
    let text = "key-string a<b9\n{\"password\": \"a\\u003cb9\", \"secret\": \"other\"}\n<psk>a&lt;b9</psk>\n";
    let expected = "key-string <secret 1>\n{\"password\": \"<secret 1>\", \"secret\": \"<secret 2>\"}\n\
                    <psk>&lt;secret 1&gt;</psk>\n";
    assert_eq!(redacted(text), expected);
}

#[test]
fn numbers_are_shared_by_clones_of_the_options_only() {
    let options = Options::default();
    assert_eq!(redact::text("password alpha", &options), "password <secret 1>");
    assert_eq!(redact::text("password bravo", &options.clone()), "password <secret 2>");
    assert_eq!(redacted("password bravo"), "password <secret 1>");
}

#[test]
fn json_and_xml_stay_well_formed() {
    assert_eq!(redacted(r#"{"psk":12345678,"n":1}"#), r#"{"psk":"<secret 1>","n":1}"#);
    let xml = "<configuration-text>\nsnmp {\n    community tern;\n}\n</configuration-text>\n";
    assert_eq!(redacted(xml), xml.replace("tern", "&lt;secret 1&gt;"));
}

#[test]
fn a_table_keeps_its_columns_and_hides_the_length_of_a_secret() {
    let table =
        "Community            Group\n---------            -----\nabc                  ops\nmuchlongerthanthat   noc\n";
    let rows = "<secret 1>           ops\n<secret 2>           noc\n";
    assert!(redacted(table).ends_with(rows), "{}", redacted(table));
}

#[test]
fn a_placeholder_is_known_however_it_is_escaped() {
    for text in ["key <secret 12> 7", "<a>&lt;secret 1&gt;</a>", r"\u003Csecret 3\u003E", "x=%3Csecret%201%3E"] {
        assert!(redact::has_placeholder(text), "{text}");
    }
    for text in ["enable secret 5 abc", "<secret>abc</secret>", "<secret 1", "secret 1>"] {
        assert!(!redact::has_placeholder(text), "{text}");
    }
}

fn with_own_rules(rules: &str) -> (Options, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("common")).unwrap();
    std::fs::write(folder.path().join("common/secrets-site.toml"), rules).unwrap();
    let (specs, errors) = Specs::load([folder.path()]);
    (Options { specs, ..Options::default() }, errors.iter().map(ToString::to_string).collect())
}

#[test]
fn users_add_their_own_rules() {
    let (options, errors) = with_own_rules(
        r#"
        labels = ["door-code"]
        statements = ["modem > unlock * SECRET"]
        openings = ["acme_"]
        harmless = ["frobnicate"]
        "#,
    );
    assert_eq!(errors, [""; 0]);
    let marked = "x\ndoorCode: «4711»\nmodem 1\n unlock sim «tern»\nunlock sim kept\n«acme_0123456789abcdefgh»\n\
                  password frobnicate\npassword «tern»\n";
    assert_redacts(marked, &redact::text(&unmarked(marked), &options));
}

#[test]
fn a_mistake_in_a_users_rules_is_named() {
    for (rules, cause) in [("statements = ['modem unlock']", "must have one of SECRET"), ("lables = []", "lables")] {
        let (_, errors) = with_own_rules(rules);
        assert!(errors.len() == 1 && errors[0].contains(cause), "{errors:?}");
    }
}
