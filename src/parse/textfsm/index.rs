//! Picks a command's templates from an ntc-templates index.
//!
//! Compiling a whole index takes 200 ms, so the library sees only the rows that could match.

use std::collections::HashMap;

use textfsm_core::Index;

/// The templates of the first row that matches `command`, under the first of `platforms` that has one.
pub fn templates(index: &str, platforms: &[&str], command: &str) -> Option<Vec<String>> {
    let mut lines = index.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let header = lines.next()?;
    let column = |name| header.split(',').position(|column| column.trim() == name);
    let (platform_column, command_column) = (column("Platform").or(column("Vendor")), column("Command")?);
    platforms.iter().find_map(|&platform| {
        let attributes = [("Platform", platform), ("Vendor", platform), ("Command", command)];
        let attributes = HashMap::from(attributes.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let could_match = |row: &&str| {
            let cell = |column| row.split(',').nth(column).unwrap_or_default().trim();
            row.contains('"')
                || (platform_column.is_none_or(|column| could_open(cell(column), platform))
                    && could_open(cell(command_column), command))
        };
        lines.clone().filter(could_match).find_map(|row| {
            Some(Index::parse_str(&format!("{header}\n{row}")).ok()?.find_match(&attributes)?.templates().to_vec())
        })
    })
}

/// Whether `text` opens as the plain words that `pattern` opens with demand, such as `sh[[ow]] ip`.
fn could_open(pattern: &str, text: &str) -> bool {
    let is_plain = |word: &&str| {
        word.replace("[[", "").replace("]]", "").chars().all(|c| c.is_alphanumeric() || "-_/".contains(c))
    };
    let mut depth = 0;
    let has_bare_choice = pattern.chars().any(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == '|' && depth == 0
    });
    let stems = pattern.split(' ').take_while(is_plain).map(|word| word.split('[').next().unwrap_or(word));
    has_bare_choice || stems.zip(text.split(' ').chain([""])).all(|(stem, word)| word.starts_with(stem))
}
