//! The small wildcard language of specs. It needs no compiling, so it costs nothing at start-up.
//!
//! Letter case is ignored. A space matches any run of white space, `#` a number, `?` one byte, `*`
//! any text up to the next comma or semicolon, and a final `...` the rest of the line. `{a|b}`
//! gives alternatives. Space around a colon or before a comma is optional.

use serde::Deserialize;

/// The most alternatives that one pattern's braces may multiply out to.
const MAX_ALTERNATIVES: usize = 1024;

/// A list of patterns, any of which may match.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Vec<Pattern>")]
pub struct Patterns(Vec<Pattern>);

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern {
    written: String,
    /// Lower case, with no braces.
    forms: Vec<String>,
}

impl From<Vec<Pattern>> for Patterns {
    fn from(patterns: Vec<Pattern>) -> Patterns {
        Patterns(patterns)
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(written: String) -> Result<Pattern, String> {
        let mut forms = multiply_out(&written.to_ascii_lowercase())?;
        for form in &mut forms {
            *form = form.split_ascii_whitespace().collect::<Vec<_>>().join(" ").replace(" :", ":");
            if form.is_empty() {
                return Err("a pattern cannot be empty".into());
            }
            if form.trim_end_matches("...").contains("...") {
                return Err(format!("`...` can only end a pattern: `{written}`"));
            }
        }
        Ok(Pattern { written, forms })
    }
}

fn multiply_out(pattern: &str) -> Result<Vec<String>, String> {
    let (mut forms, mut rest) = (vec![String::new()], pattern);
    while !rest.is_empty() {
        let (choices, after) = match rest.strip_prefix('{') {
            Some(open) => match open.split_once('}').filter(|(choices, _)| !choices.contains('{')) {
                Some((choices, after)) => (choices.split('|').collect(), after),
                None => return Err(format!("a `{{` has no `}}`, or is inside another: `{pattern}`")),
            },
            None => {
                let (plain, after) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
                (vec![plain], after)
            }
        };
        if forms.len() * choices.len() > MAX_ALTERNATIVES {
            return Err(format!("more than {MAX_ALTERNATIVES} alternatives: `{pattern}`"));
        }
        forms = forms.iter().flat_map(|form| choices.iter().map(move |choice| [form, *choice].concat())).collect();
        rest = after;
    }
    Ok(forms)
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The patterns as the spec has them.
    pub fn written(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|pattern| pattern.written.as_str())
    }

    /// Every alternative, for [`opens`].
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|pattern| &pattern.forms).map(String::as_str)
    }

    /// Whether `text` starts with a match that does not end inside a word.
    pub fn open(&self, text: &[u8]) -> bool {
        self.forms().any(|form| opens(form, text))
    }

    /// Whether the whole of a column's or field's `name` matches.
    pub fn name(&self, name: &[u8]) -> bool {
        self.longest(name, |end| end == name.len(), |_| false).is_some()
    }

    /// The end of the longest match that starts `text`, ends where `may_end` allows, and has no `*`
    /// across a place that `is_wall`.
    pub fn longest(
        &self,
        text: &[u8],
        may_end: impl Fn(usize) -> bool,
        is_wall: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        self.forms()
            .filter(|form| could_start(form, text))
            .filter_map(|form| match_start(form, text, &may_end, &is_wall))
            .max()
    }
}

/// Whether `text` starts with a match of one brace-free `form` that does not end inside a word.
pub fn opens(form: &str, text: &[u8]) -> bool {
    let in_word = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    could_start(form, text)
        && match_start(form, text, &|end| end == 0 || !(in_word(end - 1) && in_word(end)), &|_| false).is_some()
}

/// Most forms fail on their first letters, which is far quicker to see here.
#[inline]
fn could_start(form: &str, text: &[u8]) -> bool {
    let mut letters = form.bytes().take_while(u8::is_ascii_lowercase).zip(text);
    letters.all(|(wanted, byte)| wanted == byte | 0x20)
        && (!form.starts_with('#') || text.first().is_some_and(u8::is_ascii_digit))
}

/// Only the last `*` is ever retried, so the time is at most the product of the two lengths.
fn match_start(
    form: &str,
    text: &[u8],
    may_end: &impl Fn(usize) -> bool,
    is_wall: &impl Fn(usize) -> bool,
) -> Option<usize> {
    let past_space = |from: usize| text.len() - text[from..].trim_ascii_start().len();
    let stops_star = |at: usize| matches!(text.get(at), None | Some(b',' | b';')) || is_wall(at);
    let (mut form, mut at, mut retry) = (form.as_bytes(), 0, None);
    loop {
        let next = text.get(at).copied();
        let matched_to = match form {
            [] if may_end(at) => return Some(at),
            [] => None,
            b"..." => return Some(text.len()),
            b"*" => (at..).find(|&end| stops_star(end)).map(|end| text[..end].trim_ascii_end().len().max(at)),
            [b'*', rest @ ..] => {
                retry = Some((rest, at));
                Some(at)
            }
            [b' ', ..] => Some(past_space(at)).filter(|&end| end > at || text[..at].ends_with(b":")),
            [mark @ (b':' | b','), ..] => Some(past_space(at) + 1).filter(|end| text.get(end - 1) == Some(mark)),
            [b'#', ..] => number_end(text, at),
            [b'?', ..] => next.map(|_| at + 1),
            [wanted, ..] => (next.map(|byte| byte.to_ascii_lowercase()) == Some(*wanted)).then_some(at + 1),
        };
        if let Some(end) = matched_to {
            (form, at) = (&form[1..], end);
        } else {
            let (rest, from) = retry.filter(|&(_, from)| !stops_star(from))?;
            (form, at, retry) = (rest, from + 1, Some((rest, from + 1)));
        }
    }
}

/// Past digits, with any commas and points between them.
fn number_end(text: &[u8], start: usize) -> Option<usize> {
    let digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    let inside = |at: usize| digit(at) || (matches!(text.get(at), Some(b',' | b'.')) && digit(at + 1));
    digit(start).then(|| (start..).find(|&at| !inside(at)))?
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterns(written: &str) -> Patterns {
        Patterns(vec![Pattern::try_from(written.to_owned()).unwrap()])
    }

    #[test]
    fn wildcards_match_as_documented() {
        for (pattern, text, expected) in [
            ("mtu # bytes", "MTU   1,500 bytes, BW 10", Some("MTU   1,500 bytes")),
            ("BW *", "BW 10 Kbit , DLY 10", Some("BW 10 Kbit")),
            ("* is {up|down}", "Gi0/1 is down", Some("Gi0/1 is down")),
            ("* is up", "a, b is up", None),
            ("last ...", "Last input, output", Some("Last input, output")),
            ("interval ?#", "Interval #2", Some("Interval #2")),
            ("a : #, b: #", "a:1 , b  :  2", Some("a:1 , b  :  2")),
            ("# bytes", "many bytes", None),
        ] {
            let end = patterns(pattern).longest(text.as_bytes(), |_| true, |_| false);
            assert_eq!(end.map(|end| &text[..end]), expected, "{pattern}");
        }
    }

    #[test]
    fn an_opening_never_ends_inside_a_word() {
        assert!(patterns("end").open(b"end of list"));
        assert!(!patterns("end").open(b"endif"));
    }

    #[test]
    fn malformed_patterns_are_refused() {
        for bad in ["", "{a|b", "{a|{b|c}}", "a ... b", "{a|}", &"{a|b}".repeat(11)] {
            assert!(Pattern::try_from(bad.to_owned()).is_err(), "{bad}");
        }
    }
}
