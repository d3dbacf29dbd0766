//! TOON and GCF, from their official encoders.

use serde_json::{Map, Number, Value as Json};

use crate::parse::tree::Value;

/// Any double can be written in this many significant digits.
const DOUBLE_DIGITS: usize = 17;

pub fn toon(value: &Value) -> Result<String, String> {
    toon_format::encode_default(&json(value)?).map_err(|error| error.to_string())
}

pub fn gcf(value: &Value) -> Result<String, String> {
    gcf::encode_generic(&json(value)?)
}

/// `value` as the encoders take it, unless that would change it.
fn json(value: &Value) -> Result<Json, String> {
    Ok(match value {
        Value::Null | Value::Output(_) => Json::Null,
        Value::String(text) => Json::from(&**text),
        Value::Literal(text) => literal(text).ok_or_else(|| format!("the number {text:.40} would be rounded"))?,
        Value::List(items) => Json::Array(items.iter().map(json).collect::<Result<_, _>>()?),
        Value::Object(members) => {
            let mut map = Map::with_capacity(members.len());
            for (key, member) in members {
                if map.insert(key.to_string(), json(member)?).is_some() {
                    return Err(format!("an object has the key {key:?} twice"));
                }
            }
            Json::Object(map)
        }
    })
}

fn literal(text: &str) -> Option<Json> {
    let Ok(number) = text.parse::<Number>() else { return text.parse().ok().map(Json::Bool) };
    let mantissa = text.split(['e', 'E']).next()?.replace(['-', '.'], "");
    let digits = mantissa.trim_matches('0').len();
    let is_exact = match number.as_f64().filter(|_| number.is_f64()) {
        Some(double) => {
            digits == 0 || (text.contains(['.', 'e', 'E']) && digits <= DOUBLE_DIGITS && double.is_normal())
        }
        None => true,
    };
    is_exact.then_some(Json::Number(number))
}
