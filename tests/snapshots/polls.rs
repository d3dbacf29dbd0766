//! `--since` and `diff` on the command line: the baseline, profiles, queries and secrets.

use std::io::Write;
use std::process::Stdio;

use crate::{Site, interface, lossy, mac_table};

fn ports(states: impl Fn(usize) -> &'static str) -> String {
    let row = |n: usize| format!("{:10}{:14}{}\n", format!("Gi1/0/{n}"), states(n), 10 + n % 3);
    ["Port      Status        Vlan\n".to_owned()].into_iter().chain((1..=100).map(row)).collect()
}

/// The report of `nterse diff` with `flags`, and its exit status.
fn compared(old: &str, new: &str, flags: &[&str]) -> (String, i32) {
    let site = Site::new();
    site.write("old", old);
    let output = site.run(&[&["diff", "old", "-"], flags].concat(), new);
    (lossy(&output.stdout) + &lossy(&output.stderr), output.status.code().unwrap())
}

#[test]
fn a_failed_poll_leaves_the_baseline_alone_and_says_so() {
    let site = Site::new();
    assert!(site.text(&["--since", "sw1"], "% Invalid input detected\n").ends_with("there is no baseline yet]\n"));
    let first = site.save(&["--since", "sw1"], mac_table(14));
    let cut_short = mac_table(5) + "Connection reset by peer\n";
    for (reply, cause) in [
        ("", "the reply is empty"),
        ("sw1#show mac address-table\nsw1#\n", "the reply is empty"),
        ("% Authorization failed.\n", "the reply has an error"),
        (r#"{"error": {"code": 1002, "message": "invalid command"}}"#, "the reply has an error"),
        (&cut_short, "the connection ended"),
    ] {
        let text = site.text(&["--since", "sw1"], reply);
        assert!(text.ends_with(&format!("[not saved: {cause}; the baseline is still {first}]\n")), "{text}");
        assert!(!text.contains("missing"), "{text}");
    }
    site.write("part", mac_table(5));
    let failed = site.run(&["run", "--since", "sw1", "--", "sh", "-c", "cat part; exit 7"], "");
    assert_eq!(failed.status.code(), Some(7));
    assert!(lossy(&failed.stdout).contains("[not saved: the command failed;"), "{}", lossy(&failed.stdout));

    assert_eq!(site.ids(), [first]);
    assert!(site.text(&["--since", "sw1"], mac_table(14)).starts_with("[14 unchanged, 0 changed, 0 new, 0 missing]"));
}

#[test]
fn an_error_that_every_poll_has_does_not_hold_the_baseline() {
    let site = Site::new();
    let reply =
        |rows| format!("sw1#show mac address-table\n{}sw1#show poe\n% Invalid input detected\n", mac_table(rows));
    let closed = |rows| reply(rows) + "Connection to sw1 closed.\n";
    for input in [closed(9), closed(8), reply(9)] {
        site.save(&["--since", "sw1"], input);
    }
}

#[test]
fn a_closed_pipe_does_not_swallow_the_change() {
    let site = Site::new();
    let first = site.save(&["--since", "sw1"], mac_table(14));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = site.command(&["--since", "sw1"]);
    let mut poll = command.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    poll.stdin.take().unwrap().write_all(mac_table(15).as_bytes()).unwrap();
    assert!(lossy(&poll.wait_with_output().unwrap().stderr).contains("the baseline stays"));
    assert_eq!(site.ids(), [first]);
    assert!(site.text(&["--since", "sw1"], mac_table(15)).contains(" 1 new"));
}

#[test]
fn errors_shows_only_what_got_worse_and_a_cap_keeps_that_first() {
    let old = ports(|n| if n < 60 { "notconnect" } else { "connected" });
    let new = ports(|n| if n == 90 { "err-disabled" } else { "connected" });
    let (report, status) = compared(&old, &new, &["--profile", "errors"]);
    assert!(status == 1 && report.contains("Gi1/0/90") && !report.contains("notconnect"), "{report}");
    assert!(report.contains("[omitted: 59 changes"), "{report}");
    assert_eq!(compared(&old, &ports(|_| "connected"), &["--profile", "errors"]).1, 0);

    let (report, _) = compared(&old, &new, &["--max-tokens", "90"]);
    assert!(report.contains("Gi1/0/90: Status connected -> err-disabled"), "{report}");
    assert!(report.starts_with("[40 unchanged") && nterse::count_tokens(report.as_bytes()) <= 90, "{report}");

    let (few, many) = (interface(1, "up", 4), interface(1, "up", 9));
    assert_eq!([(&few, &many), (&many, &few)].map(|(old, new)| compared(old, new, &["--profile", "errors"]).1), [1, 0]);
    assert_eq!(compared(&mac_table(5), &mac_table(4), &["--profile", "errors"]).1, 1);
}

#[test]
fn a_query_keeps_the_changes_to_records_that_match_before_or_after() {
    let old = ports(|n| if n < 3 { "notconnect" } else { "connected" });
    let new = ports(|n| if n == 90 { "err-disabled" } else { "connected" })
        .replace("1/0/7   connected     11", "1/0/7   connected     99");
    let (report, status) = compared(&old, &new, &["--where", "status=notconnect"]);
    assert!(status == 1 && report.contains("~ Gi1/0/2: Status notconnect -> connected"), "{report}");
    assert!(!report.contains("Gi1/0/90") && report.contains("[omitted: 2 changes outside the query"), "{report}");

    let (report, _) = compared(&old, &new, &["--fields", "vlan"]);
    assert!(report.contains("~ Gi1/0/7: Vlan 11 -> 99") && !report.contains("Status"), "{report}");
    let (report, _) = compared(&old, &new, &["--match", "err-dis"]);
    assert!(report.contains("Gi1/0/90") && !report.contains("Vlan"), "{report}");
    let (report, _) = compared(&old, &new, &["--count-by", "status"]);
    assert!(report.contains("connected: count 98 -> 99") && report.contains("+ err-disabled"), "{report}");
    let (message, status) = compared(&old, &new, &["--where", "colour=red"]);
    assert!(status == 2 && message.contains("colour"), "{message}");
}

#[test]
fn a_changed_secret_is_reported_without_printing_it_and_the_store_keeps_it() {
    let config = |secret: &str| {
        format!(
            "hostname r1\nsnmp-server community Example9 RO\nrouter bgp 64496\n neighbor 192.0.2.1 password {secret}\n"
        )
    };
    let site = Site::new();
    let polls =
        ["OldExample1", "OldExample1", "NewExample2"].map(|secret| site.text(&["--since", "r1"], config(secret)));
    assert!(polls[1].starts_with("[3 unchanged, 0 changed"), "{}", polls[1]);
    assert!(polls[2].contains("password <secret 2>\n+  neighbor 192.0.2.1 password <secret 3>"), "{}", polls[2]);
    assert!(polls.iter().all(|poll| !poll.contains("Example")), "{polls:?}");
    assert_eq!(site.text(&["store", "get", "r1"], ""), config("NewExample2"));

    let [old, new] =
        ["OldExample1", "NewExample2"].map(|secret| format!(r#"{{"peer": "r2", "password": "{secret}"}}"#));
    let (report, status) = compared(&old, &new, &[]);
    assert!(status == 1 && report.contains("<secret 1> -> <secret 2>"), "{report}");
    assert!(compared(&old, &new, &["--no-redact"]).0.contains("OldExample1 -> NewExample2"));
}

#[test]
fn what_redaction_withholds_does_not_pass_for_unchanged() {
    let [old, new] = ['a', 'b'].map(|last| format!("{}{last}", "\0\x01\x02\x03".repeat(2000)));
    assert_eq!([compared(&old, &old, &[]).1, compared(&old, &new, &[]).1], [0, 1]);
}

#[test]
fn users_can_add_volatile_labels() {
    let site = Site::new();
    std::fs::create_dir_all(site.folder.path().join("specs/common")).unwrap();
    site.write("specs/common/volatile.toml", "totals = [\"widgets\"]\n");
    site.write("old", "Widgets: 5\n");
    let status = |flags: &[&str]| site.run(&[&["diff", "old", "-"], flags].concat(), "Widgets: 9\n").status.code();
    assert_eq!([status(&[]), status(&["--specs", "specs"])], [Some(1), Some(0)]);
}
