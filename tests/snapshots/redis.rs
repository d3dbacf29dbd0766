//! The store on a real Redis server, which each test starts for itself on loopback.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use crate::{Site, lossy, mac_table};

const PASSWORD: &str = "hunter2-example";

struct Server {
    process: Child,
    port: u16,
}

impl Server {
    /// Another test may take the free port first, so it tries again.
    fn start(settings: &[&str]) -> Server {
        (0..5).find_map(|_| Server::try_start(settings)).expect("redis-server did not start")
    }

    fn try_start(settings: &[&str]) -> Option<Server> {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", "", "--requirepass", PASSWORD]);
        let process = command.args(settings).stdout(Stdio::piped()).spawn().expect("redis-server is not installed");
        let mut server = Server { process, port };
        let mut log = BufReader::new(server.process.stdout.as_mut()?).lines();
        log.any(|line| line.unwrap().contains("Ready to accept")).then_some(server)
    }

    fn url(&self) -> String {
        format!("redis://:{PASSWORD}@127.0.0.1:{}/2", self.port)
    }

    fn site(&self) -> Site {
        Site { store: self.url().into(), ..Site::new() }
    }

    fn query<T: redis::FromRedisValue>(&self, words: &[&str]) -> T {
        redis::cmd(words[0]).arg(&words[1..]).query(&mut redis::Client::open(self.url()).unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

crate::store::behaviours!(|test: fn(&Site)| test(&Server::start(&[]).site()), #[ignore = "needs redis-server"]);

#[test]
#[ignore = "needs redis-server"]
fn a_full_server_keeps_no_half_snapshot_and_can_be_emptied() {
    let server = Server::start(&["--maxmemory", "4mb"]);
    let site = server.site();
    let before = site.save(&["--save=sw1"], "whole\n");
    let output = site.run(&["--save=sw1"], vec![0; 8 << 20]);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 8 << 20));
    assert!(lossy(&output.stderr).contains("maxmemory"), "{}", lossy(&output.stderr));
    assert_eq!((site.ids(), server.query(&["DBSIZE"])), (vec![before], 3));

    server.query::<()>(&["CONFIG", "SET", "maxmemory", "1"]);
    site.text(&["store", "rm", "sw1"], "");
    assert_eq!(server.query::<u64>(&["DBSIZE"]), 0);
}

#[test]
#[ignore = "needs redis-server"]
fn no_password_shows() {
    let server = Server::start(&["--rename-command", "HELLO", ""]);
    let (site, url) = (server.site(), server.url());
    let refused = [url.replace(PASSWORD, "hunter2-wrong"), format!("{url}?protocol=resp3"), url.replace("/2", "/x")];
    let mistyped =
        [url.replace("redis://", "redis:/"), url.replace("redis://", ""), url.replace("-example", "/example")];
    for url in refused.iter().chain(&mistyped) {
        let output = site.run(&["--save", "--store", url], "up\n");
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b"up\n"[..]), "{url}");
        assert!(!lossy(&output.stderr).contains("hunter2"), "{}", lossy(&output.stderr));
    }
    assert_eq!(std::fs::read_dir(&site.folder).unwrap().count(), 0);
    assert!(!site.text(&["--help"], "").contains("hunter2"));
    assert!(!site.text(&["--save", "--store", &url, "--max-tokens", "100"], mac_table(500)).contains("hunter2"));
}

#[test]
#[ignore = "needs redis-server"]
fn version_1_keys_stay_readable() {
    let server = Server::start(&[]);
    let description = r#"{"version":1,"unix_micros":1798891200000000,"bytes":6,"label":"sw1"}"#;
    server.query::<()>(&["HSET", "nterse:snapshot:s100000001", "description", description, "0", "who", "1", "le\n"]);
    for index in ["nterse:snapshots", "nterse:label:sw1"] {
        server.query::<()>(&["ZADD", index, "1798891200000000", "s100000001"]);
    }
    assert_eq!(server.site().text(&["store", "get", "sw1"], ""), "whole\n");
    assert_eq!(server.site().ids(), ["s100000001"]);
}

#[test]
#[ignore = "needs redis-server"]
fn rm_and_prune_cope_with_evicted_keys() {
    let server = Server::start(&[]);
    let site = server.site();
    let prune = ["store", "prune", "--older-than", "0s"];
    for removal in [&prune[..], &["store", "rm", "sw1"]] {
        for evicted in ["nterse:snapshot:FIRST", "nterse:snapshot:LAST", "nterse:label:sw1", "nterse:snapshots"] {
            let [first, last] = ["one\n", "two\n"].map(|text| site.save(&["--save=sw1"], text));
            server.query::<()>(&["DEL", &evicted.replace("FIRST", &first).replace("LAST", &last)]);
            assert_eq!(
                site.text(&["store", "get", "sw1"], ""),
                if evicted.ends_with("LAST") { "one\n" } else { "two\n" }
            );
            site.save(&["--save=sw1"], "three\n");
            site.text(removal, "");
            assert_eq!(server.query::<u64>(&["DBSIZE"]), 0, "{removal:?} without {evicted}");
        }
    }
    for by_id in [true, false] {
        let id = site.save(&["--save=sw1"], "one\n");
        server.query::<()>(&["DEL", &format!("nterse:snapshot:{id}")]);
        site.text(&["store", "rm", if by_id { &id } else { "sw1" }], "");
        assert_eq!(server.query::<u64>(&["DBSIZE"]), 0);
    }
}

#[test]
#[ignore = "needs redis-server"]
fn a_user_who_may_not_scan_still_has_the_indexes() {
    let server = Server::start(&[]);
    server.query::<()>(&["ACL", "SETUSER", "default", "-scan"]);
    let site = server.site();
    let id = site.save(&["--since", "sw1"], "one\n");
    assert_eq!(site.ids(), [id]);
    site.text(&["store", "rm", "sw1"], "");
    assert_eq!(server.query::<u64>(&["DBSIZE"]), 0);
}
