//! Seeded round trips from a tree to document lines and back, and the splitter under any chunking.

use fastrand::Rng;

use crate::model::{Document, Form, Kind, Syntax, level};
use crate::output::notation::{Encoder, Folded};
use crate::parse::tree::syntax::{Members, json, python, xml};
use crate::parse::tree::{Part, Sequel, Splitter, Unframer, Value, value_at};

const DECLARATION: &str = "<?xml version=\"1.0\"?>";
const KEYS: [&str; 29] = [
    "name",
    "state",
    "mtu",
    "key",
    "key[]",
    "data",
    "attributes",
    "#text",
    "@unit",
    "a.b",
    "Gi0/1.100",
    "192.0.2.1",
    "2001:db8::1",
    "a: b",
    "a:",
    "if:name",
    "*",
    "- x",
    "",
    " ",
    "'",
    "x(str)",
    "x(key)",
    "1",
    "|",
    "{}",
    "[]",
    "stdout",
    "é\n",
];
const SCALARS: [&str; 39] = [
    "null",
    "true",
    "0",
    "1",
    "-1.50",
    "1e400",
    "123456789012345678901234567890",
    "[]",
    "{}",
    r#""""#,
    r#""1""#,
    r#""2""#,
    r#""true""#,
    r#""null""#,
    r#""up""#,
    r#""a b""#,
    r#"" a""#,
    r#""a: b""#,
    r#""a:""#,
    r#""a:1""#,
    r#""[a]""#,
    r#""{}""#,
    r#""|""#,
    r#""|text""#,
    r#""(same)""#,
    r#""'""#,
    r#""it's \\""#,
    r#""a,\"b\"""#,
    r#""-""#,
    r#""- a""#,
    r#""a\nb""#,
    r#""  a\n\n'b \n\tc\r\n [json end]\n""#,
    r#""\u0000\u0085\u00a0""#,
    r#""007""#,
    r#""$1 {a; b}""#,
    r#""all 0""#,
    "NaN",
    "-Infinity",
    r#""NaN""#,
];

/// JSON whose shape comes from `shape` and whose values come from `values`, so that siblings can be alike.
fn random_json(shape: &mut Rng, values: &mut Rng, depth: usize) -> String {
    let key = |rng: &mut Rng| serde_json::to_string(rng.choice(KEYS).unwrap()).unwrap();
    let like = |shape: &mut Rng, values: &mut Rng| {
        let mut shape = if values.u8(..8) == 0 { values.fork() } else { shape.clone() };
        random_json(&mut shape, values, depth - 1)
    };
    let join = |parts: Vec<String>| parts.join(",");
    match if depth == 0 { 0 } else { shape.u8(..8) } {
        0 => SCALARS[values.usize(..SCALARS.len())].to_owned(),
        1 => SCALARS[values.usize(9..13)].to_owned(),
        2 => format!("[{}]", join((0..values.usize(1..7)).map(|_| like(shape, values)).collect())),
        3 => {
            let repeats_keys = values.bool();
            let members = (0..values.usize(1..7)).map(|_| {
                let (key, value) = (key(values), like(shape, values));
                match value.strip_prefix("{\"").filter(|_| repeats_keys) {
                    Some(rest) => format!("{key}:{{\"id\":{key},\"{rest}"),
                    None => format!("{key}:{value}"),
                }
            });
            format!("{{{}}}", join(members.collect()))
        }
        4 => format!("[{{\"data\":{}}}]", random_json(shape, values, depth - 1)),
        _ => {
            let members = (0..shape.usize(1..5)).filter_map(|_| {
                let member = format!("{}:{}", key(shape), random_json(&mut shape.fork(), values, depth - 1));
                (values.u8(..8) > 0).then_some(member)
            });
            format!("{{{}}}", join(members.collect()))
        }
    }
}

fn random_xml(shape: &mut Rng, values: &mut Rng, depth: usize) -> String {
    let name = shape.choice(["a", "b", "key", "if:name", "x.y", "x.1"]).unwrap();
    let attribute = if shape.u8(..4) == 0 && values.bool() { " unit=\"a&#10;&lt;b\"" } else { "" };
    let mut content = String::new();
    if depth == 0 || shape.u8(..4) == 0 {
        content += values.choice(["", "1", "null", "up", "a &amp; b", "a\n b\n\nc\nd", "<!-- x -->", "[1]"]).unwrap();
    } else {
        for _ in 0..shape.usize(1..5) {
            let (child, most) = (shape.fork(), if shape.bool() { 2 } else { 6 });
            (0..values.usize(..most)).for_each(|_| content += &random_xml(&mut child.clone(), values, depth - 1));
        }
    }
    format!("<{name}{attribute}>{content}</{name}>")
}

/// `value` as JSON, with its keys sorted if `any_order`.
fn canonical(value: &Value, any_order: bool) -> String {
    let mut members: Vec<_> = value.members().iter().map(|(key, value)| (key, canonical(value, any_order))).collect();
    if any_order {
        members.sort();
    }
    match value {
        Value::Object(_) => {
            format!("{{{}}}", members.iter().map(|(key, value)| format!("{key:?}:{value},")).collect::<String>())
        }
        Value::List(items) => {
            format!("[{}]", items.iter().map(|item| canonical(item, any_order) + ",").collect::<String>())
        }
        Value::String(text) => format!("{text:?}"),
        Value::Literal(text) => text.to_string(),
        _ => "null".to_owned(),
    }
}

/// The members of `text`, which must be one whole document.
fn parse(form: Form, text: &[u8]) -> Document {
    let mut members = Members::new(Document::new(Syntax::Tree(form)), level::BODY, usize::MAX);
    let bytes = text.trim_ascii();
    let end = match form {
        Form::Xml => xml::read(
            &[DECLARATION.as_bytes(), bytes.strip_prefix(DECLARATION.as_bytes()).unwrap_or(bytes)].concat(),
            &[],
            &mut members,
        ),
        Form::Python => python::read(bytes, &[], &mut members),
        _ => json::read(bytes, &[], &mut members),
    };
    assert!(end.is_ok_and(|end| end.length >= bytes.len()), "{end:?} in {}", String::from_utf8_lossy(text));
    members.document.link();
    members.document
}

fn tree(form: Form, text: &[u8]) -> String {
    canonical(&value_at(&parse(form, text), 0), form == Form::Json)
}

fn expanded(compact: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    crate::expand(compact, &mut text).unwrap();
    text
}

/// Documents of each form. Those in Python are the JSON ones, as `expand` would print them.
fn documents() -> impl Iterator<Item = (Form, String)> {
    let in_python = |text: String| {
        let opening = super::Opening::parse(b"[python]").unwrap();
        String::from_utf8(super::source::spell(&opening, &value_at(&parse(Form::Json, text.as_bytes()), 0))).unwrap()
    };
    let python = json_cases()
        .step_by(5)
        .map(in_python)
        .filter(|text| text.split('\'').next().is_some_and(|start| start.len() < text.len()));
    let xml = xml_cases().map(|text| (Form::Xml, text));
    json_cases().map(|text| (Form::Json, text)).chain(xml).chain(python.map(|text| (Form::Python, text)))
}

fn json_cases() -> impl Iterator<Item = String> {
    let case = |seed| random_json(&mut Rng::with_seed(seed), &mut Rng::with_seed(!seed), 1 + seed as usize % 4);
    (0..cases()).map(case).filter(|text| text.starts_with(['{', '[']))
}

fn xml_cases() -> impl Iterator<Item = String> {
    let case = |seed| random_xml(&mut Rng::with_seed(seed), &mut Rng::with_seed(!seed), 1 + seed as usize % 3);
    (0..cases() / 3).map(case).map(|text| format!("{DECLARATION}\n{text}"))
}

fn cases() -> u64 {
    std::env::var("NTERSE_TEST_CASES").map_or(1500, |count| count.parse().unwrap())
}

#[test]
fn trees_come_back_from_their_lines() {
    for (form, text) in documents() {
        let mut lines = Document::default();
        super::write(form, &parse(form, text.as_bytes()), 0, &mut lines, &mut |_, _, _, _| unreachable!());
        for line in lines.lines.iter().filter(|line| line.kind == Kind::Text) {
            let text = lines.text(line);
            assert!(!text.is_empty() && text.trim_ascii() == text && !text.contains(&b'\n'));
        }
        let (opening, root, _) = super::read::read(&lines, 0, &|_, _| unreachable!()).expect(&text);
        assert_eq!(tree(form, text.as_bytes()), tree(form, &super::source::spell(&opening, &root)), "{text}");
    }
}

#[test]
fn trees_come_back_through_the_notation() {
    for (form, text) in documents().step_by(2) {
        // Padding gets each past the gate, and another key keeps strings from counting as device output.
        let input = text.replace("stdout", "stdin") + &" \t\n".repeat(2 * text.len() + 50);
        let compact = crate::compact(input.as_bytes(), &crate::Options::default()).unwrap().text;
        let shown = String::from_utf8_lossy(&compact);
        assert_eq!(tree(form, input.as_bytes()), tree(form, &expanded(&compact)), "{}", shown.trim());
    }
}

#[test]
fn parts_join_into_the_document_whichever_of_them_pass_through() {
    let (mut rng, mut cuts) = (Rng::with_seed(7), 0);
    for (form, text) in documents().filter(|(_, text)| text.len() > 200) {
        let (mut splitter, mut encoder, mut compact) =
            (Splitter::cutting_at(rng.usize(200..900)), Encoder::default(), Vec::new());
        let mut joined: Option<Document> = None;
        let emit = &mut |part: Part| {
            let Part::Tree(tree) = part else { panic!("not a document: {text}") };
            let (raw, document) = (tree.raw, tree.into_section().document);
            if rng.u8(..4) == 0 {
                encoder.close(raw, &mut compact);
                compact.extend_from_slice(raw);
            } else {
                encoder.append(&Folded::of([&document], None), &mut compact);
            }
            cuts += usize::from(document.lines[0].unfinished);
            match &mut joined {
                Some(whole) => crate::parse::tree::join(whole, &document),
                None => joined = Some(document),
            }
            Ok(())
        };
        splitter.push(text.as_bytes(), emit).unwrap();
        splitter.release(Sequel::Nothing, emit).unwrap();
        let (wanted, shown) = (tree(form, text.as_bytes()), String::from_utf8_lossy(&compact));
        assert_eq!(wanted, tree(form, &expanded(&compact)), "{shown}");
        let mut whole = joined.unwrap();
        whole.link();
        let opening = super::Opening { form, ..super::Opening::parse(b"[json]").unwrap() };
        assert_eq!(wanted, tree(form, &super::source::spell(&opening, &value_at(&whole, 0))), "{text}");
    }
    assert!(cuts > 500, "{cuts}");
}

#[test]
fn chunk_headers_go_wherever_the_input_is_cut() {
    let framed = "\n#4\n<rpc\n#12\n-reply>\n#7\nx\n#12\n</rpc-reply>\n##\n\n#4\n<a/>\n##\n";
    let plain = "\n<rpc-reply>\n#7\nx</rpc-reply>\n\n<a/>\n";
    let numbered = "#1\n<sw1>display clock\n#2\n<sw1>\n##\n";
    let in_crlf = (framed.replace('\n', "\r\n"), "\r\n<rpc-reply>\r\n#7\r\nx</rpc-reply>\n\r\n<a/>\n");
    for (input, wanted) in [(framed, plain), (&in_crlf.0, in_crlf.1), (numbered, numbered)] {
        for chunk in 1..=input.len() {
            let (mut unframer, mut text) = (Unframer::default(), Vec::new());
            let emit = &mut |bytes: &[u8]| std::io::Write::write_all(&mut text, bytes);
            input.as_bytes().chunks(chunk).for_each(|bytes| unframer.push(bytes, emit).unwrap());
            unframer.flush(emit).unwrap();
            assert_eq!(String::from_utf8(text).unwrap(), wanted, "in chunks of {chunk}");
        }
    }
}

/// The parts of `input`, with each tree in `«»`.
fn parts(input: &[u8], chunk: usize) -> String {
    let (mut splitter, mut marked) = (Splitter::default(), Vec::new());
    let emit = &mut |part: Part| {
        match part {
            Part::Text(text) => marked.extend(text),
            Part::Tree(tree) => marked.extend(["«".as_bytes(), tree.raw, "»".as_bytes()].concat()),
            Part::Opaque(rest, _) => marked.extend(rest.iter().map(|_| b'!')),
        }
        Ok(())
    };
    let (first, rest) = input.split_at(chunk.min(input.len()));
    [first].into_iter().chain(rest.chunks(chunk)).for_each(|bytes| splitter.push(bytes, emit).unwrap());
    splitter.release(Sequel::Nothing, emit).unwrap();
    String::from_utf8(marked).unwrap()
}

#[test]
fn documents_are_found_wherever_the_input_is_cut() {
    let words = "é word".repeat(24);
    let json = format!("{{\n  \"a\": [1, 2.5e3, true, \"\\ud83d\\ude00\"],\r\n  \"b\": \"{words}\"\n}}\n");
    let xml = format!("<r a='é'>\n<!-- c -->\n<b>&amp;&#65;<![CDATA[<]]></b>\n<c>{words}</c><d/>\n</r>\n");
    let (cut_json, cut_xml) = (&json[..json.len() - 2], &xml[..xml.len() - 5]);
    for marked in [
        format!("«{json}»"),
        "«[1,2]»".to_owned(),
        format!("sw1# show x | json\n«{json}\n»sw1#"),
        format!("[admin@rb] > x\n<sw1>\n<sw1>\n<sw1>display x\n«{xml}»{{master:0}}\n     [110/2] via\n[1]\n{{}}\n"),
        format!("«{xml}]]>]]>\n»«{xml}»"),
        format!("«{}]]>]]>»«{xml}]]>]]>»<ok/>]]>]]>«{xml}»", xml.trim_end()),
        format!("sw1\n«[{{'a': u'{words}', 1: (None, -inf),\n  'b': 'x\\n'\n       \"it's\"}}]\n»>>> "),
        format!("«\"Port  Rx\\nGi1   4\"\n»«'a\\nb'\n»\"one line\"\n«{json}»"),
        format!("TASK [a]\n«ok: [sw1] => {json}»«sw2 | FAILED! => {json}»ok: [sw3] => {{\"a\": 1}}\n"),
        format!(
            "«ok: [sw1] => \r\n    a: '{words}'\n\n    b: |-\n        # c\n\n»ok: [sw2] => \n  a: {words} # b\nend"
        ),
        format!("«{json}{json}[1]\n»{{\"cut\": \nlog\n«{json}»"),
        format!("{cut_json}sw1#\n{cut_xml}<&>\n{xml}"),
        format!("{} and more\n", json.trim_end()),
        format!("<!DOCTYPE r [<!ENTITY e 'x'>]>\n{xml}"),
    ] {
        let input = marked.replace(['«', '»'], "");
        for chunk in 1..=input.len() {
            assert_eq!(parts(input.as_bytes(), chunk), marked, "in chunks of {chunk}");
        }
    }
}

#[test]
fn markup_that_never_ends_is_held_only_so_long() {
    for line in ["x\n<a\n", "x\n<!--\n", "x\n<a b=\"\n", "<![CDATA[\n"] {
        let (mut splitter, input) = (Splitter::default(), line.repeat(3_000_000 / line.len()));
        let mut released = 0;
        splitter
            .push(input.as_bytes(), &mut |part| {
                released += if let Part::Text(text) = part { text.len() } else { 0 };
                Ok(())
            })
            .unwrap();
        assert!(released > input.len() / 2, "{line}");
    }
}

#[test]
fn text_that_only_looks_like_a_document_is_not_held() {
    for opening in ["[admin@rb] > x\n", "<sw1>display x\n", "<sw1>\n<sw1>\n", "{master:0}\n", "[{admin}]\n", "{\"cut\n"]
    {
        let (input, mut released) = (opening.to_owned() + &"a line\n".repeat(50), 0);
        let emit = &mut |part: Part| {
            released += if let Part::Text(text) = part { text.len() } else { 0 };
            Ok(())
        };
        Splitter::default().push(input.as_bytes(), emit).unwrap();
        assert_eq!(released, input.len(), "{opening}");
    }
}
