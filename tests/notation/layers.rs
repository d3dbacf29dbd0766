//! Each folder of the library imports only those before it, so there are no cycles.

use std::fs;
use std::path::Path;

const LAYERS: [&str; 14] = [
    "panics", "text", "tokens", "model", "spec", "options", "input", "parse", "analyze", "select", "diff", "output",
    "pipeline", "store",
];

#[test]
fn no_folder_imports_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut checked = 0;
    for (rank, layer) in LAYERS.iter().enumerate() {
        for entry in walkdir::WalkDir::new(source.join(layer)).into_iter().flatten() {
            if !entry.file_type().is_file() || entry.file_name() == "tests.rs" {
                continue;
            }
            let text = fs::read_to_string(entry.path()).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
            for path in lines.flat_map(|line| line.split("crate::").skip(1)) {
                let names = match path.strip_prefix('{') {
                    Some(list) => list.split(['}', ';']).next().unwrap().split(", ").collect(),
                    None => vec![path],
                };
                for name in names.iter().filter_map(|name| name.split(|c: char| !c.is_alphanumeric()).next()) {
                    assert!(LAYERS[..=rank].contains(&name), "{} imports `{name}`", entry.path().display());
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 100);
}
