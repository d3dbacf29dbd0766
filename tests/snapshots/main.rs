//! `--save`, `--since`, `nterse store` and `nterse diff`. The captures are model-written.

mod diff;
mod folder;
mod mutations;
mod noise;
mod polls;
mod properties;
#[cfg(feature = "redis")]
mod redis;
mod store;

use std::ffi::OsString;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A scratch folder, and a store that every command of one test uses.
struct Site {
    folder: TempDir,
    store: OsString,
}

impl Site {
    fn new() -> Site {
        let folder = TempDir::new().unwrap();
        Site { store: folder.path().join("store").into(), folder }
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nterse"));
        command.args(args).current_dir(&self.folder).env("NTERSE_STORE", &self.store);
        command.env("XDG_CONFIG_HOME", self.folder.path()).env("XDG_DATA_HOME", self.folder.path());
        command
    }

    fn run(&self, args: &[&str], input: impl AsRef<[u8]>) -> Output {
        assert_cmd::Command::from_std(self.command(args)).write_stdin(input.as_ref()).output().unwrap()
    }

    /// The output of a command that must succeed.
    fn text(&self, args: &[&str], input: impl AsRef<[u8]>) -> String {
        let output = self.run(args, input);
        assert!(output.status.success(), "{args:?}: {}", lossy(&output.stderr));
        lossy(&output.stdout)
    }

    /// The message of a command that must end in trouble.
    fn trouble(&self, args: &[&str]) -> String {
        let output = self.run(args, "");
        assert_eq!(output.status.code(), Some(2), "{args:?}");
        lossy(&output.stderr)
    }

    /// Runs a command that saves, and gives the id on its last line.
    fn save(&self, args: &[&str], input: impl AsRef<[u8]>) -> String {
        let text = self.text(args, input);
        let id = text.lines().last().and_then(|line| line.strip_prefix("[saved: ")?.strip_suffix(']'));
        id.expect(&text).into()
    }

    fn ids(&self) -> Vec<String> {
        self.text(&["store", "list"], "").lines().skip(1).map(|line| line[..10].into()).collect()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(name), content).unwrap();
    }
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn mac_table(rows: usize) -> String {
    let row = |n: usize| {
        format!("{:>4}    0000.5e{:02x}.{:04x}    DYNAMIC     Gi1/0/{}\n", 10 + n % 3, n >> 16, n & 0xffff, n % 48)
    };
    let header = "Vlan    Mac Address       Type        Ports\n----    -----------       --------    -----\n";
    [header.to_owned()].into_iter().chain((0..rows).map(row)).collect()
}

fn interface(port: usize, state: &str, input_crc: u64) -> String {
    format!(
        "Ethernet1/{port} is {state}\nadmin state is up, Dedicated Interface\n  Description: core-{port}\n  \
         MTU 1500 bytes, BW 10000000 Kbit\n  RX\n    {port}00 unicast packets  12 broadcast packets\n    \
         0 runts  0 giants  {input_crc} CRC\n  TX\n    {port}50 unicast packets  9 broadcast packets\n    \
         0 output error  0 collision\n\n"
    )
}
