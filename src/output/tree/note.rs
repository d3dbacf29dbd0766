//! The notes that open and end a tree.

use std::fmt;

use crate::model::Form;

const ALL_STRINGS: &str = ", all strings";
const WRAPPED: (&str, &str) = (", each value was [{\"", "\":value}]");

const NAMES: [(Form, &str); 6] = [
    (Form::Json, "json"),
    (Form::JsonLines, "json lines"),
    (Form::ListBegins, "json list begins"),
    (Form::ListContinues, "json list continues"),
    (Form::ListEnds, "json list ends"),
    (Form::Xml, "xml"),
];

/// The note that ends a tree when anything follows it.
pub fn end_note(form: Form) -> &'static str {
    if form == Form::Xml { "[xml end]" } else { "[json end]" }
}

pub fn is_end_note(note: &[u8]) -> bool {
    [Form::Json, Form::Xml].into_iter().any(|form| end_note(form).as_bytes() == note)
}

/// The note that opens a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub form: Form,
    /// There are no numbers or booleans, so strings that look like them go unquoted.
    pub all_strings: bool,
    /// The key of a wrapper that was taken off every value.
    pub wrapper: Option<String>,
}

impl Opening {
    pub fn parse(note: &[u8]) -> Option<Opening> {
        let mut words = str::from_utf8(note).ok()?.strip_prefix('[')?.strip_suffix(']')?;
        let mut wrapper = None;
        if let Some((before, key)) = words.split_once(WRAPPED.0) {
            (words, wrapper) = (before, Some(key.strip_suffix(WRAPPED.1)?.to_owned()));
        }
        let name = words.strip_suffix(ALL_STRINGS);
        let (form, _) = NAMES.into_iter().find(|(_, known)| *known == name.unwrap_or(words))?;
        Some(Opening { form, all_strings: name.is_some() || form == Form::Xml, wrapper })
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "[{}", NAMES.iter().find(|(form, _)| *form == self.form).map_or("", |(_, name)| name))?;
        if self.all_strings && self.form != Form::Xml {
            out.write_str(ALL_STRINGS)?;
        }
        if let Some(key) = &self.wrapper {
            write!(out, "{}{key}{}", WRAPPED.0, WRAPPED.1)?;
        }
        out.write_str("]")
    }
}
