//! Tells a `structuredContent` that only repeats a result's text from one with data of its own.

use serde_json::Value;

use super::json::Json;

pub enum Mirror<'a> {
    /// This string, the only member of an object such as `{"result": text}`, is the one text block.
    Text(Json<'a>),
    /// The text blocks hold the same data, written as JSON.
    Copy,
}

pub fn find<'a>(structured: Json<'a>, texts: &[&str]) -> Option<Mirror<'a>> {
    let wrapped = structured.object().only_value();
    if let (Some(inner), [text]) = (wrapped, texts)
        && inner.decode::<String>().is_some_and(|inner| inner == *text)
    {
        return Some(Mirror::Text(inner));
    }
    // SDKs wrap any value that is not an object in `result`. Another key may be data, such as a host name.
    let result = wrapped.and(structured.object().get("result"));
    [result, Some(structured)].into_iter().flatten().any(|value| is_copy(value, texts)).then_some(Mirror::Copy)
}

/// SDKs write a value as one block, or a list as a block for each item.
fn is_copy(value: Json, texts: &[&str]) -> bool {
    let Some(value) = value.decode::<Value>() else { return false };
    let by_item = |items: &Vec<Value>| items.len() == texts.len() && items.iter().zip(texts).all(|(a, b)| says(a, b));
    matches!(texts, [text] if says(&value, text)) || value.as_array().is_some_and(by_item)
}

fn says(value: &Value, text: &str) -> bool {
    value.as_str() == Some(text) || serde_json::from_str::<Value>(text).is_ok_and(|parsed| parsed == *value)
}
