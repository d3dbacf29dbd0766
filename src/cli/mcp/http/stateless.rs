//! The stateless style of revision 2026-07-28, in which headers repeat parts of each request.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use ureq::http::{HeaderMap, HeaderName, HeaderValue};

use super::VERSION_HEADER;
use crate::cli::mcp::json::{Json, Object};
use crate::cli::mcp::log;
use crate::cli::mcp::message::Message;

const ANNOTATION: &str = "x-mcp-header";
const ENCODED_START: &str = "=?base64?";
const ENCODED_END: &str = "?=";

/// The most tools whose header arguments are remembered. Past it they are learnt afresh.
const KNOWN_TOOLS: usize = 65_536;

/// JSON Schema keywords that hold a schema or a list of them, and those that hold a map of them.
#[rustfmt::skip]
const SUBSCHEMAS: [&str; 16] = [
    "additionalItems", "additionalProperties", "allOf", "anyOf", "contains", "contentSchema", "else", "if", "items",
    "not", "oneOf", "prefixItems", "propertyNames", "then", "unevaluatedItems", "unevaluatedProperties",
];
const SUBSCHEMA_MAPS: [&str; 4] = ["$defs", "definitions", "dependentSchemas", "patternProperties"];

/// An argument that the server wants in a header too.
struct Parameter {
    path: Vec<String>,
    header: HeaderName,
}

#[derive(Default)]
pub struct Stateless {
    /// The revision of the latest request, since notifications name none. It is `None` after `initialize`.
    pub version: Option<String>,
    parameters: HashMap<String, Vec<Parameter>>,
}

impl Stateless {
    pub fn headers(&self, message: &Message) -> HeaderMap {
        let name = match message.method.as_deref() {
            Some("tools/call" | "prompts/get") => message.params.string("name"),
            Some("resources/read") => message.params.string("uri"),
            Some("tasks/get" | "tasks/update" | "tasks/cancel") => message.params.string("taskId"),
            _ => None,
        };
        let version = message.stateless_version().or_else(|| self.version.clone());
        let mut headers = HeaderMap::new();
        for (header, value) in [(VERSION_HEADER, &version), ("mcp-method", &message.method), ("mcp-name", &name)] {
            if let Some(value) = value {
                headers.insert(header, encode(value));
            }
        }
        let tool = name.filter(|_| message.is("tools/call"));
        for Parameter { path, header } in tool.and_then(|tool| self.parameters.get(&tool)).into_iter().flatten() {
            let arguments = message.params.get("arguments");
            let argument = arguments.and_then(|all| path.iter().try_fold(all, |outer, key| outer.object().get(key)));
            if let Some(scalar) = argument.filter(|argument| !argument.text().starts_with(['{', '['])) {
                headers.insert(header, encode(&scalar.decode().unwrap_or_else(|| scalar.text().to_owned())));
            }
        }
        headers
    }

    /// Learns from a page of listed tools. Returns, for each, whether the specification lets a client use it.
    pub fn learn(&mut self, tools: &[Json]) -> Vec<bool> {
        if self.parameters.len() > KNOWN_TOOLS {
            self.parameters.clear();
        }
        let learn_one = |tool: Object| {
            let name = tool.string("name").unwrap_or_default();
            let mut parameters = Vec::new();
            let checked = collect(&tool.decode("inputSchema").unwrap_or_default(), Some(&[]), &mut parameters);
            match checked {
                Ok(()) => drop(self.parameters.insert(name, parameters)),
                Err(fault) => log(format_args!("{}: left out, as an {ANNOTATION} {fault}", name.escape_debug())),
            }
            checked.is_ok()
        };
        tools.iter().map(|tool| tool.object()).map(learn_one).collect()
    }
}

/// Finds the annotations in `schema`. `path` leads to it through `properties` alone, if any path does.
fn collect(schema: &Value, path: Option<&[String]>, found: &mut Vec<Parameter>) -> Result<(), &'static str> {
    if let Some(annotation) = schema.get(ANNOTATION) {
        let path = path.filter(|path| !path.is_empty()).ok_or("is not on a plain property")?;
        let token = annotation.as_str().filter(|token| !token.is_empty());
        let header = token.and_then(|token| format!("mcp-param-{token}").parse().ok()).ok_or("is not a header name")?;
        if !is_scalar(&schema["type"]) {
            return Err("is not on a string, integer or boolean");
        }
        if found.iter().any(|parameter| parameter.header == header) {
            return Err("is used twice");
        }
        found.push(Parameter { path: path.to_vec(), header });
    }
    let members = |keyword| schema[keyword].as_object().into_iter().flatten();
    for (name, property) in members("properties") {
        collect(property, path.map(|path| [path, std::slice::from_ref(name)].concat()).as_deref(), found)?;
    }
    let listed = SUBSCHEMAS.iter().flat_map(|keyword| one_or_many(&schema[keyword]));
    let named = SUBSCHEMA_MAPS.into_iter().flat_map(members).map(|(_, inner)| inner);
    listed.chain(named).filter(|inner| inner.is_object()).try_for_each(|inner| collect(inner, None, found))
}

/// It may also be null, for which no header is sent.
fn is_scalar(schema_type: &Value) -> bool {
    let mut kinds = one_or_many(schema_type).iter().filter(|kind| *kind != "null").peekable();
    kinds.peek().is_some() && kinds.all(|kind| matches!(kind.as_str(), Some("string" | "integer" | "boolean")))
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Wraps in Base64 what would not survive as a header value, or would be taken for such a wrapper.
fn encode(text: &str) -> HeaderValue {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        && text.trim() == text
        && !(text.starts_with(ENCODED_START) && text.ends_with(ENCODED_END));
    let wrapped = || format!("{ENCODED_START}{}{ENCODED_END}", BASE64_STANDARD.encode(text));
    HeaderValue::try_from(if is_plain { text.to_owned() } else { wrapped() }).expect("it is printable ASCII")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_encoded_as_in_the_specification() {
        assert_eq!(encode("us-west1"), "us-west1");
        assert_eq!(encode("Hello, 世界"), "=?base64?SGVsbG8sIOS4lueVjA==?=");
        assert_eq!(encode(" padded "), "=?base64?IHBhZGRlZCA=?=");
        assert_eq!(encode("line1\nline2"), "=?base64?bGluZTEKbGluZTI=?=");
        assert_eq!(encode("=?base64?literal?="), "=?base64?PT9iYXNlNjQ/bGl0ZXJhbD89?=");
    }

    #[test]
    fn annotations_are_checked() {
        let count = |properties: Value| {
            let mut found = Vec::new();
            collect(&json!({"properties": properties}), Some(&[]), &mut found).map(|()| found.len()).ok()
        };
        let marked = |kind: Value, header: &str| json!({"type": kind, ANNOTATION: header});
        let site = marked(json!("string"), "Site");
        assert_eq!(count(json!({"a": site, "b": {"properties": {"c": marked(json!("integer"), "C")}}})), Some(2));
        assert_eq!(count(json!({"a": marked(json!(["boolean", "null"]), "A")})), Some(1));
        assert_eq!(count(json!({ANNOTATION: {"type": "object", "default": site}})), Some(0));
        for invalid in [
            json!({"a": marked(json!("number"), "A")}),
            json!({"a": marked(json!("string"), "")}),
            json!({"a": marked(json!("string"), "two words")}),
            json!({"a": site, "b": marked(json!("string"), "SITE")}),
            json!({"a": {"items": site}}),
            json!({"a": {"anyOf": [{"properties": {"b": site}}]}}),
            json!({"a": {"$defs": {"b": site}}}),
        ] {
            assert_eq!(count(invalid.clone()), None, "{invalid}");
        }
    }
}
