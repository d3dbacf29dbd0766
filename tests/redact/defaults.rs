//! Where redaction is on.

use crate::*;

const CONFIG: &str = "hostname r1\nenable secret hunter2\n";

#[test]
fn the_plain_filter_keeps_secrets_and_a_lossy_one_does_not() {
    for (flags, is_kept) in [
        (&[][..], true),
        (&["--redact"], false),
        (&["--redact", "--format", "json"], false),
        (&["--profile", "brief"], false),
        (&["--max-tokens", "100"], false),
        (&["--max-tokens", "100", "--no-redact"], true),
        (&["--no-redact", "--redact"], false),
        (&["redact"], false),
    ] {
        let output = nterse(flags, CONFIG);
        assert_eq!((output.contains("hunter2"), output.contains("<secret 1>")), (is_kept, !is_kept), "{flags:?}");
    }
}

#[test]
fn the_store_keeps_the_exact_original() {
    let store = tempfile::tempdir().unwrap();
    let store = store.path().to_str().unwrap();
    assert!(!nterse(&["--redact", "--save=r1", "--store", store], CONFIG).contains("hunter2"));
    assert_eq!(nterse(&["store", "get", "r1", "--store", store], ""), CONFIG);
}

#[test]
fn a_changed_secret_is_reported_and_not_printed() {
    let store = tempfile::tempdir().unwrap();
    let since = ["--since", "r1", "--store", store.path().to_str().unwrap()];
    nterse(&since, format!("{CONFIG}snmp-server community tern RO\n"));
    let changes = nterse(&since, format!("{}snmp-server community tern RO\n", CONFIG.replace("hunter2", "hunter3")));
    assert!(changes.contains("<secret 3>") && !changes.contains("hunter") && !changes.contains("snmp"), "{changes}");
}

#[test]
fn placeholders_come_back_from_expand() {
    let users: String = (1..20).map(|n| format!("Peer: p{n}\n  Port: {n}\n  Shared secret: word{n}\n\n")).collect();
    let expanded = nterse(&["expand"], nterse(&["--redact"], users));
    assert!((1..20).all(|n| expanded.contains(&format!("secret: <secret {n}>"))), "{expanded}");
}
