//! The user's own headers. Their values are secrets, so no message here repeats an argument.

use std::env;
use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, Result, bail};
use ureq::http::{HeaderMap, HeaderName, HeaderValue};

#[derive(clap::Args)]
pub struct HeaderFlags {
    /// Send this HTTP header; repeat it for more
    #[arg(short = 'H', long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// Send a header whose value, after any prefix such as Bearer, is that of an environment variable
    #[arg(long, value_name = "NAME: [PREFIX] VARIABLE")]
    header_env: Vec<String>,
}

impl HeaderFlags {
    pub fn headers(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        for argument in &self.header {
            let (name, value) = split(argument, &[':']).context("--header takes 'NAME: VALUE'")?;
            append(&mut headers, name, value.as_bytes())?;
        }
        for argument in &self.header_env {
            let (name, value) = split(argument, &[':', '=']).context("--header-env takes 'NAME: [PREFIX] VARIABLE'")?;
            let (prefix, variable) = value.split_at(value.rfind(' ').map_or(0, |space| space + 1));
            let Some(secret) = env::var_os(variable).filter(|secret| !secret.is_empty()) else {
                // What does not look like a variable's name may be the secret itself.
                let is_name = variable.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
                let variable = if is_name { variable } else { "the variable" };
                bail!("--header-env {name}: {variable} is not set or is empty");
            };
            append(&mut headers, name, &[prefix.as_bytes(), secret.as_bytes().trim_ascii()].concat())?;
        }
        Ok(headers)
    }
}

fn split<'a>(argument: &'a str, separators: &[char]) -> Option<(HeaderName, &'a str)> {
    let (name, value) = argument.split_once(separators)?;
    Some((name.trim().parse().ok()?, value.trim()))
}

fn append(headers: &mut HeaderMap, name: HeaderName, value: &[u8]) -> Result<()> {
    let Ok(mut value) = HeaderValue::from_bytes(value) else {
        bail!("the value of the header {name} holds a line break or another control character");
    };
    value.set_sensitive(true);
    headers.append(name, value);
    Ok(())
}
