//! Finding a spec, and users' own specs.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use nterse::{Options, Specs};

use crate::{assert_in_order, capture, compact};

const WIDGETS: &str = "commands = [\"show widgets\"]\n[brief]\nomits = \"serials\"\ndrop_columns = [\"Serial\"]\n";
const WIDGET_TABLE: &str = "\
Widget          Serial                              Count
left            EXA-0000-0101-4471-9023-1180        12
right           EXA-0000-0102-8810-2231-7745        31
spare           EXA-0000-0103-1207-6652-3098        7
";

fn family(command: &str, platform: Option<&str>, body: &str) -> Option<String> {
    let options = Options { command: Some(command.into()), platform: platform.map(Into::into), ..Options::default() };
    nterse::compact(body.as_bytes(), &options).unwrap().report.families.pop()
}

#[test]
fn commands_are_read_as_operators_type_them() {
    for (command, expected) in [
        ("sh int", Some("cisco_ios/interfaces")),
        ("SHOW INTERFACE Gi0/1", Some("cisco_ios/interfaces")),
        ("do sh int gig 0/1 | inc CRC", Some("cisco_ios/interfaces")),
        ("sh int e1/1-4 count err", Some("cisco_ios/interfaces_counters_errors")),
        ("sh ip int br", Some("cisco_ios/ip_interface_brief")),
        ("sh ip ro vrf blue 192.0.2.0", Some("cisco_ios/ip_route")),
        ("show bgp vrf all ipv4 unicast summary", Some("cisco_ios/bgp_summary")),
        ("sh ip bgp nei 192.0.2.1", Some("cisco_ios/bgp_neighbors")),
        ("sh ip bgp nei 192.0.2.1 routes", Some("cisco_ios/bgp_table")),
        ("sh run int Gi0/1", Some("cisco_ios/running_config")),
        ("run show interfaces terse ge-0/0/0", Some("juniper_junos/interfaces_terse")),
        ("/ip/route/print", Some("mikrotik_routeros/ip_route_print")),
        ("sudo ip -s link show dev eth0", Some("linux/ip_link")),
        ("show interfaces accounting", None),
        ("", None),
    ] {
        assert_eq!(family(command, None, "nothing telling\n").as_deref(), expected, "{command}");
    }
}

#[test]
fn the_platform_or_else_the_text_settles_a_shared_command() {
    assert_eq!(family("sh int", Some("cisco.nxos.nxos"), "text\n").unwrap(), "cisco_nxos/interface");
    assert_eq!(family("sh int", Some("toaster"), "text\n").unwrap(), "cisco_ios/interfaces");
    let junos = capture("juniper_junos/interfaces");
    assert_eq!(family("show interface", None, junos.split_once('\n').unwrap().1).unwrap(), "juniper_junos/interfaces");
}

fn folder_with(name: &str, source: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, source).unwrap();
    folder
}

/// The binary, with no specs but those in `config`.
fn nterse(config: &Path) -> Command {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("nterse");
    command.env("XDG_CONFIG_HOME", config).env_remove("NTERSE_SPECS");
    command
}

fn outputs(command: &mut Command, code: i32) -> (String, String) {
    let output = command.assert().code(code).get_output().clone();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn own_specs_come_from_the_flag_the_environment_or_the_config_folder() {
    let (config, empty) = (folder_with("nterse/specs/acme/widgets.toml", WIDGETS), tempfile::tempdir().unwrap());
    let specs = config.path().join("nterse/specs");
    let (mut by_flag, mut by_variable) = (nterse(empty.path()), nterse(empty.path()));
    by_flag.arg("--specs").arg(&specs);
    by_variable.env("NTERSE_SPECS", &specs);
    for mut command in [by_flag, by_variable, nterse(config.path())] {
        let (text, warnings) =
            outputs(command.args(["-c", "sh wid", "--profile", "brief"]).write_stdin(WIDGET_TABLE), 0);
        assert!(text.contains("[omitted: serials;") && !text.contains("EXA") && warnings.is_empty(), "{text}");
    }
}

#[test]
fn an_own_spec_replaces_the_built_in_one_of_its_name() {
    let source = "\u{feff}commands = [\"show interfaces status\"]\r\n[brief]\r\nomits = \"names\"\r\ndrop_columns = [\"Name\"]\r\n";
    let (specs, errors) = Specs::load([folder_with("cisco_ios/interfaces_status.toml", source).path()]);
    assert!(errors.is_empty(), "{errors:?}");
    let options = Options { specs, profile: nterse::Profile::Brief, ..Options::default() };
    let text = compact(&capture("cisco_ios/interfaces_status"), &options);
    assert!(text.contains("[omitted: names") && !text.contains("printer") && !text.contains("media"), "{text}");
}

#[test]
fn a_spec_for_another_platform_or_command_drops_nothing() {
    let (specs, _) =
        Specs::load([folder_with("acme/widgets.toml", &format!("signatures = [\"Widget Serial\"]\n{WIDGETS}")).path()]);
    let keeps_serials = |command: &str, platform: &str, input: &str| {
        let (command, platform) = (Some(command.into()), Some(platform).filter(|it| !it.is_empty()).map(Into::into));
        let options =
            Options { specs: specs.clone(), profile: nterse::Profile::Brief, command, platform, ..Options::default() };
        compact(input, &options).contains("EXA-0000-0102")
    };
    assert!(!keeps_serials("show widgets", "acme", WIDGET_TABLE) && !keeps_serials("sh wid", "", WIDGET_TABLE));
    assert!(keeps_serials("show widgets", "toaster", WIDGET_TABLE));
    assert!(keeps_serials("show gadgets", "acme", WIDGET_TABLE));
    assert!(keeps_serials("sh wid", "", &WIDGET_TABLE.replace("Widget", "Width ")));
}

#[test]
fn users_can_add_to_the_vocabulary_of_health() {
    let input = "Pump     State     Sloshes\n".to_owned()
        + &["p1       humming   0\n", "p2       humming   0\n"].concat().repeat(9)
        + "p3       humming   4\np4       coughing  0\n";
    let words = "good_states = [\"Humming\"]\nfailed_states = [\"coughing\"]\nerror_counters = [\"sloshes\"]\n";
    let (specs, errors) = Specs::load([folder_with("common/health-site.toml", words).path()]);
    assert!(errors.is_empty(), "{errors:?}");
    let options = Options { profile: nterse::Profile::Errors, ..Options::default() };
    assert!(compact(&input, &options).contains("p1"));
    let text = compact(&input, &Options { specs, ..options });
    assert!(text.contains("p3") && text.contains("p4") && !text.contains("p1"), "{text}");

    for (name, source, cause) in
        [("health.toml", "good = []", "unknown field `good`"), ("helth.toml", "", "must start with")]
    {
        let (_, errors) = Specs::load([folder_with(&format!("common/{name}"), source).path()]);
        assert!(errors[0].cause.contains(cause), "{errors:?}");
    }
}

#[test]
fn a_broken_spec_or_missing_folder_warns_and_the_pipe_goes_on() {
    let folder = folder_with("acme/broken.toml", "commands = [");
    let mut command = nterse(folder.path());
    command.arg("--specs").arg(folder.path()).arg("--specs").arg(folder.path().join("absent"));
    let (text, warnings) = outputs(command.write_stdin("hello\n"), 0);
    assert_eq!(text, "hello\n");
    assert_in_order(&warnings, &["warning", "broken.toml:1: ", "warning", "absent: "]);
}

#[test]
fn check_names_the_file_line_and_cause() {
    for (mistake, cause) in [
        ("colums = []", "unknown field `colums`"),
        ("strategy = \"tabel\"", "unknown variant `tabel`"),
        ("strategy = \"records\"", "`records` needs `record_start`"),
        ("signatures = [\"{a|b\"]", "a `{` has no `}`"),
        ("signatures = [\"* #\"]", "one of a signature's first 4 words must have no wildcard"),
        ("row = '(a'\nstrategy = \"line-regex\"", "error: unclosed group"),
        ("row = '(a) (b)'\nstrategy = \"line-regex\"\ncolumns = [\"A\"]", "`row` has 2 groups for 1 columns"),
    ] {
        let folder = folder_with("acme/bad.toml", &format!("commands = [\"show x\"]\n\n{mistake}\n"));
        let (report, _) = outputs(nterse(folder.path()).args(["specs", "check"]).arg(folder.path()), 1);
        assert_in_order(&report, &[&format!("bad.toml:3: {cause}"), "0 sound, 1 broken"]);
    }
    let folder = folder_with("widgets.toml", WIDGETS);
    assert_eq!(outputs(nterse(folder.path()).args(["specs", "check"]).arg(folder.path()), 0).0, "1 sound, 0 broken\n");
}

#[test]
fn list_shows_coverage_profiles_and_drops() {
    let config = folder_with("nterse/specs/acme/widgets.toml", WIDGETS);
    let (all, _) = outputs(nterse(config.path()).args(["specs", "list"]), 0);
    assert_in_order(&all, &["acme/widgets (yours)", "cisco_ios/interfaces\n", "arista_eos", "refines: brief"]);
    let (one, _) = outputs(nterse(config.path()).args(["specs", "list", "widgets"]), 0);
    assert_in_order(&one, &["brief omits: serials", "Serial"]);
    let (json, _) = outputs(nterse(config.path()).args(["specs", "list", "--json", "widgets"]), 0);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["brief_drops"][0], "Serial");
}

#[test]
fn a_row_pattern_makes_a_table_of_unaligned_lines_and_keeps_the_rest() {
    let source = "commands = [\"show jobs\"]\nstrategy = \"line-regex\"\ncolumns = [\"Job\", \"Owner Name\", \"Run Time\"]\n\
                  row = '(\\d+) +([a-z ]+?) +(\\d+:\\d+)(?: ago)?'\n";
    let (specs, errors) = Specs::load([folder_with("jobs.toml", source).path()]);
    assert!(errors.is_empty(), "{errors:?}");
    let rows: String = (1..30)
        .map(|job| {
            format!(
                "{job} {0} {2} {0} {1}:15\n",
                "   ".repeat(job),
                job * job,
                ["night shift", "ops", "day shift"][job % 3]
            )
        })
        .collect();
    let input =
        format!("Job Owner Name Run Time\n{rows}job table is nearly full\n9    ops    1:15 ago\n10  ops     2:15\n");
    let options = Options { specs, command: Some("show jobs".into()), ..Options::default() };
    assert_in_order(&compact(&input, &options), &["Job,Owner Name,Run Time", "nearly full\n", "1:15 ago\n"]);
    nterse::verify(input.as_bytes(), &options).unwrap();
    // Under another header, the spec's column names would be invented.
    assert!(!compact(&input.replace("Run Time", "Started"), &options).contains("Run Time"));
}
