//! The notes that open and end a tree.

use std::fmt;

use super::scalar::Spelling;
use crate::model::Form;
use crate::parse::tree::Ends;

const ALL_STRINGS: &str = ", all strings";
const NON_FINITE: &str = ", with NaN or Infinity";
const RESUMED: &str = ", continued from depth ";
const UNFINISHED: &str = ", cut at depth ";
const WRAPPED: (&str, &str) = (", each value was [{\"", "\":value}]");

/// Each form's name, and the notes that end a whole document of it and a part.
const FORMS: [(Form, &str, &str, &str); 4] = [
    (Form::Json, "json", "[json end]", "[json goes on as it came]"),
    (Form::JsonLines, "json lines", "[json end]", "[json goes on as it came]"),
    (Form::Python, "python", "[python end]", "[python goes on as it came]"),
    (Form::Xml, "xml", "[xml end]", "[xml goes on as it came]"),
];
/// Release 0.1's names for the parts of a long list, each with the depths that it resumes and is cut at.
const LIST_PARTS: [(&str, usize, usize); 3] =
    [("json list begins", 0, 1), ("json list continues", 1, 1), ("json list ends", 1, 0)];

pub fn is_end_note(note: &[u8]) -> bool {
    FORMS.iter().any(|(_, _, whole, part)| whole.as_bytes() == note || part.as_bytes() == note)
}

/// Whether `text` opens with a later part of a long document. The part before it then needs no end note.
pub fn is_next_part(text: &[u8]) -> bool {
    let note = text.strip_prefix(b"\n").and_then(|lines| lines.split(|&byte| byte == b'\n').next());
    note.and_then(Opening::parse).is_some_and(|opening| opening.ends.resumed > 0)
}

/// The note that opens a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub form: Form,
    pub spelling: Spelling,
    pub ends: Ends,
    /// The key of a wrapper that was taken off every value.
    pub wrapper: Option<String>,
}

impl Opening {
    pub fn parse(note: &[u8]) -> Option<Opening> {
        let mut words = str::from_utf8(note.strip_prefix(b"[")?.strip_suffix(b"]")?).ok()?;
        let mut wrapper = None;
        if let Some((before, key)) = words.split_once(WRAPPED.0) {
            (words, wrapper) = (before, Some(key.strip_suffix(WRAPPED.1)?.to_owned()));
        }
        let mut take_flag = |flag| words.strip_suffix(flag).map(|before| words = before).is_some();
        let (non_finite, all_strings) = (take_flag(NON_FINITE), take_flag(ALL_STRINGS));
        let mut take_depth = |label| {
            let Some((before, depth)) = words.split_once(label) else { return Some(0) };
            words = before;
            depth.parse().ok()
        };
        let (unfinished, resumed) = (take_depth(UNFINISHED)?, take_depth(RESUMED)?);
        let (form, resumed, unfinished) = match LIST_PARTS.into_iter().find(|(name, ..)| *name == words) {
            Some((_, resumed, unfinished)) => (Form::Json, resumed, unfinished),
            None => (FORMS.iter().find(|(_, name, ..)| *name == words)?.0, resumed, unfinished),
        };
        let spelling = Spelling { all_strings: all_strings || form == Form::Xml, non_finite };
        Some(Opening { form, spelling, ends: Ends { resumed, unfinished }, wrapper })
    }

    /// The note that ends the tree when anything but its next part follows it.
    pub fn end_note(&self) -> &'static str {
        let (_, _, whole, part) = self.words();
        if self.ends.unfinished > 0 { part } else { whole }
    }

    fn words(&self) -> (Form, &'static str, &'static str, &'static str) {
        FORMS.into_iter().find(|(form, ..)| *form == self.form).unwrap_or(FORMS[0])
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "[{}", self.words().1)?;
        for (label, depth) in [(RESUMED, self.ends.resumed), (UNFINISHED, self.ends.unfinished)] {
            if depth > 0 {
                write!(out, "{label}{depth}")?;
            }
        }
        if self.spelling.all_strings && self.form != Form::Xml {
            out.write_str(ALL_STRINGS)?;
        }
        if self.spelling.non_finite {
            out.write_str(NON_FINITE)?;
        }
        if let Some(key) = &self.wrapper {
            write!(out, "{}{key}{}", WRAPPED.0, WRAPPED.1)?;
        }
        out.write_str("]")
    }
}
