//! Captures as they really arrive, live streams, the token budget and `nterse audit`.

mod audit;
mod budget;
mod live;
mod terminal;
mod transcript;

use nterse::{Compacted, Options};

const HEADER: &str = "Port      Name               Status       Vlan       Duplex  Speed Type\n\
                      --------- ------------------ ------------ ---------- ------- ----- -----------------\n";
const ROWS: [&str; 4] = [
    "Gi1/0/1   desk 1             connected    10         a-full a-1000 10/100/1000BaseTX\n",
    "Gi1/0/2                      err-disabled 20           auto   auto 10/100/1000BaseTX\n",
    "Gi1/0/3   printer east       notconnect   30           auto   auto 10/100/1000BaseTX\n",
    "Te1/1/1   uplink             connected    trunk        full    10G SFP-10GBase-SR\n",
];

fn table() -> String {
    format!("{HEADER}{}", ROWS.concat())
}

fn run(input: impl AsRef<[u8]>) -> Compacted {
    nterse::compact(input.as_ref(), &Options::default()).unwrap()
}

fn compacted(input: impl AsRef<[u8]>) -> String {
    String::from_utf8(run(input).text).unwrap()
}

/// A blank line ends a table only where something follows it.
fn unspaced(text: &str) -> String {
    text.replace("\n\n", "\n")
}

/// The lines that `compact` stands for, with single spaces between their words and cells.
fn expanded(compact: &str) -> Vec<String> {
    let mut plain = Vec::new();
    nterse::expand(compact.as_bytes(), &mut plain).unwrap();
    let squeezed = |line: &str| line.replace(',', " ").split_whitespace().collect::<Vec<_>>().join(" ");
    String::from_utf8(plain).unwrap().lines().map(squeezed).filter(|line| !line.is_empty()).collect()
}

fn nterse(arguments: &[&str]) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_nterse"));
    command.args(arguments);
    command
}
