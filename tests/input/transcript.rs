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
    assert_eq!(expanded(&output), expanded(&input));
    nterse::verify(input.as_bytes(), &nterse::Options::default()).unwrap();
}

#[test]
fn commented_output_never_becomes_configuration() {
    let commented: String = table().lines().map(|line| format!("!Ports: {line}\n")).collect();
    let output = compacted(format!("!RANCID-CONTENT-TYPE: cisco\n!\n{commented}!\nhostname sw1\n!\nend\n"));
    let live: Vec<_> = output.lines().filter(|line| !line.starts_with('!')).collect();
    assert_eq!(live, ["hostname sw1", "end"]);
}
