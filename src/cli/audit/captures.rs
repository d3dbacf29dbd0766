//! Finds captures, and the command and platform of each.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::cli::filter::open;

/// The largest capture, or line of JSON. Checking a round trip takes several times this in memory.
const MAX_CAPTURE_BYTES: u64 = 64 * 1024 * 1024;

pub struct Capture {
    /// Its id, or where it was found.
    pub name: String,
    pub command: Option<String>,
    pub platform: Option<String>,
    pub raw: Vec<u8>,
}

#[derive(Deserialize)]
struct JsonCapture {
    id: Option<serde_json::Value>,
    command: Option<String>,
    platform: Option<String>,
    raw: String,
}

/// Gives `take` each capture in a file, or in the files of a folder that hold captures.
pub fn each(path: &Path, take: &mut dyn FnMut(Capture) -> Result<()>) -> Result<()> {
    let mut take_file =
        |file: &Path| each_in_file(file, BufReader::new(open(file)?), take).with_context(|| file.display().to_string());
    if !path.is_dir() {
        return take_file(path);
    }
    for entry in WalkDir::new(path).sort_by_file_name() {
        let file = entry?.into_path();
        if file.is_file() && has_extension(&file, &["raw", "txt", "log", "jsonl", "ndjson"]) {
            take_file(&file)?;
        }
    }
    Ok(())
}

fn each_in_file(path: &Path, mut input: impl BufRead, take: &mut dyn FnMut(Capture) -> Result<()>) -> Result<()> {
    if path != Path::new("-") && !has_extension(path, &["jsonl", "ndjson"]) {
        let mut raw = Vec::new();
        check_size(input.take(MAX_CAPTURE_BYTES + 1).read_to_end(&mut raw)?)?;
        let (platform, command) = hints(&std::path::absolute(path)?);
        return take(Capture { name: path.display().to_string(), command, platform, raw });
    }
    for number in 1.. {
        let mut line = Vec::new();
        if check_size(input.by_ref().take(MAX_CAPTURE_BYTES + 1).read_until(b'\n', &mut line)?)? == 0 {
            break;
        }
        let json = line.trim_start_with(|c| c == '\u{feff}').trim_ascii();
        if !json.is_empty() {
            let expected = || format!("line {number} is not an object with command, platform and raw");
            let JsonCapture { id, command, platform, raw } = serde_json::from_slice(json).with_context(expected)?;
            let id = id.as_ref().and_then(serde_json::Value::as_str);
            let name = id.map_or_else(|| format!("{}:{number}", path.display()), str::to_owned);
            take(Capture { name, command, platform, raw: raw.into_bytes() })?;
        }
    }
    Ok(())
}

fn check_size(bytes: usize) -> Result<usize> {
    ensure!(bytes as u64 <= MAX_CAPTURE_BYTES, "a capture is over the limit of {} MiB", MAX_CAPTURE_BYTES >> 20);
    Ok(bytes)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// The platform and command in `PLATFORM/COMMAND/NAME.raw`, as ntc-templates files its captures,
/// or the platform in `fixtures/PLATFORM/NAME.txt`, whose captures start with their prompts.
fn hints(path: &Path) -> (Option<String>, Option<String>) {
    let mut folders = path.iter().rev().skip(1).filter_map(OsStr::to_str);
    match (folders.next(), folders.next()) {
        (Some(command), Some(platform)) if has_extension(path, &["raw"]) => {
            (Some(platform.into()), Some(command.replace('_', " ")))
        }
        (Some(platform), Some("fixtures")) => (Some(platform.into()), None),
        _ => (None, None),
    }
}
