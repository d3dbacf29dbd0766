//! Release 0.1.0 wrote each `.terse` file in `from-0.1/`, and its `expand` wrote each `.expanded` one.

use std::fs;
use std::path::Path;

#[test]
fn text_that_release_0_1_wrote_opens_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/notation/from-0.1");
    let mut count = 0;
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "terse") {
            let mut plain = Vec::new();
            nterse::expand_from_0_1(&fs::read(&path).unwrap()[..], &mut plain).unwrap();
            let expected = fs::read_to_string(path.with_extension("expanded")).unwrap();
            assert_eq!(String::from_utf8(plain).unwrap(), expected, "{}", path.display());
            count += 1;
        }
    }
    assert!(count >= 8);
}

#[test]
fn plain_expand_names_the_option_at_an_old_template() {
    let old = "[each: $1 is $2\n MTU 1500]\nGi1 up\nGi2 down\n";
    let run =
        |arguments: &[&str]| assert_cmd::cargo::cargo_bin_cmd!("nterse").args(arguments).write_stdin(old).assert();
    let refusal = run(&["expand"]).code(2);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("expand --from 0.1"));
    run(&["expand", "--from", "0.1"]).success().stdout("Gi1 is up\n MTU 1500\n\nGi2 is down\n MTU 1500\n");
}
