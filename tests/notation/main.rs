//! The notation's rules, the layout for people, text from release 0.1, and the layers of the source.

mod from_0_1;
mod layers;
mod people;
mod rules;

use nterse::Options;

/// The compact form, once `expand` has proved it whole.
#[track_caller]
fn compacted(input: &str) -> String {
    nterse::verify(input.as_bytes(), &Options::default()).unwrap();
    String::from_utf8(nterse::compact(input.as_bytes(), &Options::default()).unwrap().text).unwrap()
}

fn expanded(compact: &str) -> String {
    let mut plain = Vec::new();
    nterse::expand(compact.as_bytes(), &mut plain).unwrap();
    String::from_utf8(plain).unwrap()
}

#[track_caller]
fn line_with<'a>(text: &'a str, part: &str) -> &'a str {
    text.lines().find(|line| line.contains(part)).unwrap_or_else(|| panic!("no `{part}` in:\n{text}"))
}

/// A port with `counters` lines of traffic counts that differ from port to port.
fn port(number: usize, counters: usize) -> String {
    let kinds =
        ["unicast", "multicast", "broadcast", "jumbo", "tagged", "routed", "bridged", "queued", "shaped", "copied"];
    let mut text = format!(
        "Ethernet1/{number} is up\n  Hardware is a ten gigabit port on the first line card\n  \
         MTU 9216 bytes, BW 10000000 Kbit\n  Queueing strategy: fifo\n"
    );
    for section in ["RX", "TX"] {
        text += &format!("  {section}\n");
        for (index, kind) in kinds.iter().take(counters).enumerate() {
            text +=
                &format!("    {} {kind} frames seen on this port\n", number * number * (index + 31) + section.len());
        }
        text += "    0 runts  0 CRC\n";
    }
    text
}

fn ports(count: usize, counters: usize, change: impl Fn(usize, String) -> String) -> String {
    (1..=count).map(|number| change(number, port(number, counters))).collect()
}
