//! The store in a folder, and the flags around it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::{Site, lossy, mac_table};

crate::store::behaviours!(|test: fn(&Site)| test(&Site::new()));

fn everything_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| everything_in(&path).into_iter().chain([path])).collect()
}

#[test]
fn stores_nothing_unless_asked() {
    let site = Site::new();
    site.text(&[], mac_table(5));
    site.text(&["store", "list"], "");
    site.text(&["store", "prune", "--older-than", "1d"], "");
    assert_eq!(everything_in(site.folder.path()), Vec::<PathBuf>::new());
}

#[test]
#[cfg(unix)]
fn the_default_store_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site { store: "".into(), ..Site::new() };
    let id = site.save(&["--save=sw1"], "secret\n");
    assert!(site.folder.path().join("nterse/store/snapshots").join(id).is_dir());
    for path in everything_in(site.folder.path()) {
        let mode = path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(mode, if path.is_dir() { 0o700 } else { 0o600 }, "{path:?}");
    }
}

#[test]
fn a_word_after_save_is_a_file_and_never_a_label() {
    let site = Site::new();
    site.write("capture", "from the file\n");
    let id = site.save(&["--save", "capture"], "from stdin\n");
    assert_eq!(site.text(&["store", "get", &id], ""), "from the file\n");
    assert!(site.trouble(&["--save", "sw1"]).contains("write --save=sw1"));
    assert!(site.trouble(&["--since", "sw1", "capture", "capture"]).contains("one input"));
}

#[test]
fn a_name_reaches_nothing_outside_the_store() {
    let site = Site::new();
    site.save(&["--save"], "x\n");
    site.write("raw", "outside\n");
    for name in ["../..", "../../raw", &site.folder.path().to_string_lossy()] {
        assert!(site.trouble(&["store", "get", name]).contains("no snapshot"));
        assert!(site.trouble(&["store", "rm", name]).contains("no snapshot"));
    }
    assert!(site.folder.path().join("raw").exists());
}

#[test]
fn a_store_that_cannot_be_made_still_lets_the_output_through() {
    let site = Site::new();
    site.write("store", "a file in the way");
    for flag in ["--save", "--since=sw1"] {
        let output = site.run(&[flag], mac_table(20));
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(lossy(&output.stdout), site.text(&[], mac_table(20)));
        assert!(lossy(&output.stderr).contains("not saved"));
    }
}

#[test]
#[cfg(unix)]
fn running_out_of_space_leaves_no_half_snapshot() {
    let site = Site::new();
    let before = site.save(&["--save=sw1"], "whole\n");
    let files = everything_in(site.folder.path());
    let output = assert_cmd::Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" --save=sw1", env!("CARGO_BIN_EXE_nterse")])
        .env("NTERSE_STORE", &site.store)
        .write_stdin(mac_table(2000))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(lossy(&output.stdout) == site.text(&[], mac_table(2000)));
    assert!(lossy(&output.stderr).contains("not saved"));
    assert_eq!((site.ids(), everything_in(site.folder.path())), (vec![before], files));
}

#[test]
fn the_next_save_deletes_what_a_killed_writer_left_but_not_a_live_ones_work() {
    let site = Site::new();
    let drafts = || everything_in(&Path::new(&site.store).join("partial")).iter().filter(|path| path.is_dir()).count();
    let mut writer = site.command(&["--save"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    writer.stdin.as_mut().unwrap().write_all(mac_table(5000).as_bytes()).unwrap();
    site.save(&["--save"], "x\n");
    assert_eq!(drafts(), 1);
    writer.kill().unwrap();
    writer.wait().unwrap();
    site.save(&["--save"], "y\n");
    assert_eq!(drafts(), 0);
}

#[test]
fn a_damaged_or_newer_snapshot_is_named_and_harms_no_other() {
    let site = Site::new();
    let [short, newer, sound] = ["--save=short", "--save=newer", "--save"].map(|flag| site.save(&[flag], "whole\n"));
    site.write(&format!("store/snapshots/{short}/raw"), "who");
    site.write(&format!("store/snapshots/{newer}/snapshot.json"), r#"{"version": 2}"#);
    assert!(site.trouble(&["store", "get", &short]).contains("damaged"));
    assert!(site.trouble(&["store", "get", &newer]).contains("needs a newer nterse"));
    assert!(lossy(&site.run(&["store", "list"], "").stdout).contains(&sound));

    let poll = site.run(&["--since", "short"], "next\n");
    assert!(lossy(&poll.stdout).starts_with("next\n[saved: ") && lossy(&poll.stderr).contains("not compared"));
    site.text(&["store", "rm", "short", &newer], "");
    assert_eq!(site.ids(), [sound]);
}

/// Never regenerate this store: it stands for those on users' disks.
#[test]
fn a_version_1_store_stays_readable() {
    let site = Site { store: concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/store-v1").into(), ..Site::new() };
    assert_eq!(site.text(&["store", "list", "--json"], ""), include_str!("store-v1.jsonl"));
    assert_eq!(site.text(&["store", "get", "sw1 version"], ""), "sw1#show version\nVersion 17.9\n");
}
