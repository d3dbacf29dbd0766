use std::fs;

use nterse::{Dropped, Format, Options, Templates, compact};
use serde_json::json;
use tempfile::TempDir;

use crate::{PORTS, parse, run, terse};

const STATUS: &str =
    "Value Key PORT (\\S+)\nValue STATUS (\\S*connect\\S*|err-disabled)\n\nStart\n  ^${PORT} .* ${STATUS}  -> Record\n";
const SPEED: &str = "Value Key PORT (Gi\\S+[15])\nValue SPEED (\\S+)\n\nStart\n  ^${PORT} .* ${SPEED}$$ -> Record\n";
const INDEX: &str = "\
# A comment
Template, Hostname, Platform, Command

strict.textfsm, .*, cisco_ios, sh[[ow]] int[[erfaces]] des[[cription]]
status.textfsm:speed.textfsm, .*, cisco_(ios|nxos), sh[[ow]] (?:int[[erfaces]]|port) st[[atus]]
";

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let strict = "Value PORT (\\S+)\n\nStart\n  ^. -> Error\n";
    for (name, text) in
        [("index", INDEX), ("status.textfsm", STATUS), ("speed.textfsm", SPEED), ("strict.textfsm", strict)]
    {
        fs::write(folder.path().join(name), text.replace('\n', "\r\n")).unwrap();
    }
    folder
}

fn hinted(folder: &TempDir, platform: &str, command: &str) -> Options {
    let textfsm = Some(Templates::open(folder.path()).unwrap());
    Options { textfsm, platform: Some(platform.to_owned()), command: Some(command.to_owned()), ..Options::default() }
}

#[test]
fn one_template_gives_rows_and_says_what_it_drops() {
    let options = Options {
        textfsm: Some(Templates::open(&folder().path().join("status.textfsm")).unwrap()),
        ..Options::default()
    };
    let compacted = compact(format!("{PORTS}% Connection closed\n").as_bytes(), &options).unwrap();
    let text = String::from_utf8(compacted.text).unwrap();
    assert!(text.starts_with("[omitted: ") && text.contains("err-disabled") && !text.contains("cam-dock"), "{text}");
    assert!(text.ends_with("% Connection closed\n"), "{text}");
    assert!(compacted.report.dropped.iter().any(|dropped| matches!(dropped, Dropped::Omitted(_))));
}

#[test]
fn the_index_picks_and_merges_templates_for_any_spelling() {
    let folder = folder();
    for (platform, command) in [("cisco_ios", "show interfaces status"), ("cisco.nxos.nxos", "SH  int st | i Gi")] {
        let blocks = parse(&run(PORTS, &Options { format: Format::Json, ..hinted(&folder, platform, command) }));
        assert_eq!(blocks[1]["data"][0], json!({"port": "Gi1/0/1", "status": "connected", "speed": "a-1000"}));
        assert_eq!(blocks[1]["data"][1], json!({"port": "Gi1/0/2", "status": "notconnect", "speed": ""}));
    }
}

#[test]
fn no_template_or_a_failed_parse_gives_the_default_and_the_reason() {
    let folder = folder();
    for (platform, command, reason) in [("eos", "sh int st", "no template"), ("ios", "sh int des", "strict.textfsm")] {
        let options = hinted(&folder, platform, command);
        let compacted = compact(PORTS.as_bytes(), &options).unwrap();
        assert_eq!(compacted.text, run(PORTS, &Options { textfsm: None, ..options }).into_bytes());
        assert!(compacted.report.textfsm_misses[0].contains(reason), "{:?}", compacted.report);
    }
}

#[test]
fn lists_that_would_pair_the_wrong_values_give_the_default() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("lists.textfsm");
    fs::write(&path, "Value List PORT (Gi\\S+)\nValue List NAME (\\S+)\n\nStart\n  ^${PORT}   ${NAME}?\n").unwrap();
    assert_eq!(
        run(PORTS, &Options { textfsm: Some(Templates::open(&path).unwrap()), ..Options::default() }),
        terse(PORTS)
    );
}

#[test]
fn a_path_with_no_templates_is_an_error() {
    let empty = TempDir::new().unwrap();
    assert!(Templates::open(empty.path()).unwrap_err().to_string().contains("index"));
    assert!(Templates::open(&empty.path().join("missing.textfsm")).is_err());
}
