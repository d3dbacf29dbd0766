use crate::{compacted, expanded, table, unspaced};

#[test]
fn every_prompt_ends_the_table_above_and_stays_exact() {
    for prompt in
        ["sw1(config-if)#do sh int  status", "------- show interfaces status -------", "sw2 | CHANGED | rc=0 >>"]
    {
        let output = compacted(format!("{0}{prompt}\n{0}", table()));
        assert_eq!(unspaced(&output), format!("{0}{prompt}\n{0}", compacted(table())));
    }
}

#[test]
fn each_host_of_a_parallel_run_keeps_its_rows() {
    let prefixed = |host: &str| table().lines().map(|line| format!("{host}: {line}\n")).collect::<String>();
    let input = prefixed("sw1") + &prefixed("sw2");
    let output = compacted(&input);
    let one = compacted(table());
    assert_eq!(unspaced(&output), format!("[prefix sw1:]\n{one}[prefix sw2:]\n{one}[prefix end]\n"));
    let mut wanted = expanded(&input);
    wanted.retain(|line| !line.contains("---"));
    assert_eq!(expanded(&output), wanted);
    nterse::verify(input.as_bytes(), &nterse::Options::default()).unwrap();
}

#[test]
fn commented_output_never_becomes_configuration() {
    let commented: String = table().lines().map(|line| format!("!Ports: {line}\n")).collect();
    let output = compacted(format!("!RANCID-CONTENT-TYPE: cisco\n!\n{commented}!\nhostname sw1\n!\nend\n"));
    let live: Vec<_> = output.lines().filter(|line| !line.starts_with('!')).collect();
    assert_eq!(live, ["hostname sw1", "end"]);
}

#[test]
fn a_terminals_time_stamps_are_kept_unless_records_are_wanted() {
    let session = format!("sw1#show interfaces status\n{}", table());
    let mut options = nterse::Options::default();
    options.query.tests.push("Status=err-disabled".into());
    for stamp in ["[2026-03-09 10:15:0N.016] ", "2026-03-09T10:15:0N.016Z ", "Mar 09 10:15:0N "] {
        let stamp = |at: usize| stamp.replace('N', &at.to_string());
        let stamped: String = session.lines().enumerate().map(|(at, line)| format!("{}{line}\n", stamp(at))).collect();
        nterse::verify(stamped.as_bytes(), &nterse::Options::default()).unwrap();
        assert!(expanded(&compacted(&stamped)).iter().any(|line| line.contains("10:15:03")));
        let answer = String::from_utf8(nterse::compact(stamped.as_bytes(), &options).unwrap().text).unwrap();
        assert!(answer.contains("Gi1/0/2") && !answer.contains("Gi1/0/3"), "{answer}");
        assert!(answer.starts_with("[omitted: the time stamp"), "{answer}");
    }
}

#[test]
fn a_logs_own_times_always_stay() {
    let log: String = (1..9).map(|n| format!("Mar 09 10:15:0{n} sw1 link {n} is down\n")).collect();
    let mut options = nterse::Options::default();
    options.query.pattern = Some("link 3".into());
    let answer = String::from_utf8(nterse::compact(log.as_bytes(), &options).unwrap().text).unwrap();
    assert!(answer.contains("10:15:03"), "{answer}");
}
