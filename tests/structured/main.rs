//! JSON, XML, Ansible results, `--format` and `--textfsm`. The inputs are model-written.

mod ansible;
mod formats;
mod streams;
#[cfg(feature = "textfsm")]
mod textfsm;
mod trees;

use nterse::{Options, compact};

const PORTS: &str = "\
Port      Name               Status       Vlan       Duplex  Speed
Gi1/0/1   ap-lobby           connected    110        a-full a-1000
Gi1/0/2                      notconnect   120          auto   auto
Gi1/0/3   printer, east      connected    130        a-full  a-100
Gi1/0/5   cam-dock-2         err-disabled 140          auto   auto
";

fn input(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/structured/inputs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn run(input: &str, options: &Options) -> String {
    String::from_utf8(compact(input.as_bytes(), options).unwrap().text).unwrap()
}

fn terse(input: &str) -> String {
    run(input, &Options::default())
}

fn expand(compact: &str) -> String {
    let mut plain = Vec::new();
    nterse::expand(compact.as_bytes(), &mut plain).unwrap();
    String::from_utf8(plain).unwrap()
}

fn parse(json: &str) -> serde_json::Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error}: {json:.2000}"))
}

fn words(text: &str) -> Vec<&str> {
    text.split([' ', '\n', '\r', ',', '"']).filter(|word| !word.is_empty()).collect()
}
