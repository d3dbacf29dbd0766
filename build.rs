//! Checks the specs in `specs/` with the loader that users' specs go through, and embeds their index.
//! Also embeds the words in `specs/common/` and the o200k vocabulary.

// The build needs only the loading half of these modules.
#![allow(dead_code)]

#[path = "src/spec/command.rs"]
mod command;
#[path = "src/spec/index.rs"]
mod index;
#[path = "src/spec/load.rs"]
mod load;
#[path = "src/spec/pattern.rs"]
mod pattern;
#[path = "src/spec/platform.rs"]
mod platform;
#[path = "src/spec/schema.rs"]
mod schema;
#[path = "src/tokens/table.rs"]
mod table;

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    write_vocabulary()?;
    write_common_words()?;
    write_index()
}

/// Lays out tiktoken's o200k_base vocabulary so that the program can read it in place.
fn write_vocabulary() -> io::Result<()> {
    let tiktoken = tiktoken_rs::o200k_base().map_err(io::Error::other)?;
    write("o200k", &table::build((0..).map_while(|rank| tiktoken.decode_bytes(&[rank]).ok())))
}

/// Turns each list of strings in `specs/common/FILE.toml` into a constant, `FILE::KEY`.
fn write_common_words() -> io::Result<()> {
    let mut code = String::new();
    for entry in walkdir::WalkDir::new(Path::new("specs").join(load::COMMON_FOLDER)).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let table: toml::Table = fs::read_to_string(&path)?.parse().map_err(io::Error::other)?;
        let mut constants = String::new();
        for (key, value) in table {
            if let Ok(words) = value.try_into::<Vec<String>>() {
                let name = key.to_uppercase();
                constants += &format!("pub const {name}: &WordSet = &WordSet::new(&{words:?});\n");
            }
        }
        if !constants.is_empty() {
            let module = path.file_stem().unwrap_or_default().display();
            code += &format!("pub mod {module} {{\nuse crate::text::WordSet;\n{constants}}}\n");
        }
    }
    write("common.rs", code.as_bytes())
}

fn write_index() -> io::Result<()> {
    println!("cargo::rerun-if-changed=specs");
    let report = |error| println!("cargo::error={error}");
    let specs = load::read_all(Path::new("specs")).into_iter().filter_map(|spec| spec.map_err(report).ok());
    let mut specs: Vec<_> = specs.collect();
    // Where nothing tells platforms apart, the most common one wins.
    specs.sort_by_key(|(spec, _)| (!spec.name.starts_with("cisco_ios/"), !spec.name.starts_with("cisco_nxos/")));

    let index::Index { text, entries, commands, signatures } = index::Index::new(&specs);
    let code = format!(
        "Index {{ text: Cow::Borrowed({text:?}), entries: Cow::Borrowed(&{entries:?}), \
         commands: Cow::Borrowed(&{commands:?}), signatures: Cow::Borrowed(&{signatures:?}) }}"
    );
    write("index.rs", code.as_bytes())
}

fn write(name: &str, content: &[u8]) -> io::Result<()> {
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join(name), content)
}
