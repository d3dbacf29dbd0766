//! The notes that open and end a tree.

use std::fmt;

const ALL_STRINGS: &str = ", all strings";
const WRAPPED: (&str, &str) = (", each value was [{\"", "\":value}]");

/// What a tree's lines stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Json,
    /// Values that follow one another, shown as a list.
    JsonLines,
    /// The first, a middle or the last items of a list too long to hold.
    ListBegins,
    ListContinues,
    ListEnds,
    Xml,
}

impl Form {
    const ALL: [Form; 6] =
        [Form::Json, Form::JsonLines, Form::ListBegins, Form::ListContinues, Form::ListEnds, Form::Xml];

    fn name(self) -> &'static str {
        match self {
            Form::Json => "json",
            Form::JsonLines => "json lines",
            Form::ListBegins => "json list begins",
            Form::ListContinues => "json list continues",
            Form::ListEnds => "json list ends",
            Form::Xml => "xml",
        }
    }

    /// The note that ends a tree when anything follows it.
    pub fn end_note(self) -> &'static str {
        if self == Form::Xml { "[xml end]" } else { "[json end]" }
    }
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
        let form = Form::ALL.into_iter().find(|form| form.name() == name.unwrap_or(words))?;
        Some(Opening { form, all_strings: name.is_some() || form == Form::Xml, wrapper })
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "[{}", self.form.name())?;
        if self.all_strings && self.form != Form::Xml {
            out.write_str(ALL_STRINGS)?;
        }
        if let Some(key) = &self.wrapper {
            write!(out, "{}{key}{}", WRAPPED.0, WRAPPED.1)?;
        }
        out.write_str("]")
    }
}
