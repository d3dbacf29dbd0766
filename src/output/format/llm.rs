//! TOON and GCF, from their official encoders.

use serde::ser::{Error, Serialize, SerializeMap, Serializer};
use serde_json::Number;

use crate::model::{Document, Kind, Type, level};
use crate::options::Format;
use crate::parse::tree::syntax::{Members, json};

/// The encoders take up to about 600 bytes of memory for each value.
const MAX_VALUES: usize = 500_000;
/// Any double can be written in this many significant digits.
const DOUBLE_DIGITS: usize = 17;

/// The value of `json` in `format`, unless that would change it.
pub fn encode(format: Format, json: &[u8]) -> Result<Vec<u8>, String> {
    let mut members = Members::new(Document::default(), level::BODY, usize::MAX);
    json::read(json, &[], &mut members).or(Err("a document is too deep"))?;
    let mut document = members.document;
    if document.lines.len() > MAX_VALUES {
        return Err(format!("it has over {MAX_VALUES} values; use csv or json"));
    }
    document.link();
    let root = Exact { document: &document, at: 0 };
    let mut text = match format {
        Format::Toon => toon_format::encode_default(&root).map_err(|error| match error {
            toon_format::ToonError::SerializationError(why) => why,
            error => error.to_string(),
        })?,
        _ => gcf::encode_generic(&serde_json::to_value(root).map_err(|error| error.to_string())?)?,
    };
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text.into_bytes())
}

/// A member that refuses to be serialized as another value than its own.
struct Exact<'d> {
    document: &'d Document,
    at: usize,
}

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = self.document;
        let cell = |at: usize, cell| str::from_utf8(document.cell(&document.lines[at], cell)).map_err(S::Error::custom);
        let children: Vec<_> = document.children(self.at).map(|at| Exact { document, at }).collect();
        match (document.lines[self.at].kind, cell(self.at, 1)?) {
            (Kind::Member(Type::List), _) => serializer.collect_seq(children),
            (Kind::Member(Type::Object), _) => {
                let (mut map, mut keys) =
                    (serializer.serialize_map(Some(children.len()))?, foldhash::HashSet::default());
                for child in children {
                    let key = cell(child.at, 0)?;
                    if !keys.insert(key) {
                        return Err(S::Error::custom(format!("an object has the key {key:?} twice")));
                    }
                    map.serialize_entry(key, &child)?;
                }
                map.end()
            }
            (Kind::Member(Type::String), text) => serializer.serialize_str(text),
            (Kind::Member(Type::Literal), truth @ ("true" | "false")) => serializer.serialize_bool(truth == "true"),
            (Kind::Member(Type::Literal), text) => match exact_number(text) {
                Some(number) => number.serialize(serializer),
                None => Err(S::Error::custom(format!("the number {text:.40} would be rounded"))),
            },
            _ => serializer.serialize_unit(),
        }
    }
}

fn exact_number(text: &str) -> Option<Number> {
    let number = text.parse::<Number>().ok()?;
    let mantissa = text.split(['e', 'E']).next()?.replace(['-', '.'], "");
    let digits = mantissa.trim_matches('0').len();
    let is_exact = match number.as_f64().filter(|_| number.is_f64()) {
        Some(double) => {
            digits == 0 || (text.contains(['.', 'e', 'E']) && digits <= DOUBLE_DIGITS && double.is_normal())
        }
        None => true,
    };
    is_exact.then_some(number)
}
