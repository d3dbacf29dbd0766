use nterse::{Compactor, Options, PassedThrough};

use crate::{HEADER, ROWS, compacted, run, table};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect()
}

fn noise(length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..length).map(|_| random.u8(..)).collect()
}

#[test]
fn line_ends_and_encodings_make_no_difference() {
    let clean = format!("caf\u{e9}#show interfaces status\n{}", table());
    let ends = ["\r\n", "\r\r\n", "\n\r", "\r", "\r\0\n", "\r\n\0\0\0", "\x1bE", "\r\x1b[m\x1b[K\n", "\x1b[1L"];
    let mut twins: Vec<_> = ends.iter().map(|end| clean.replace('\n', end).into_bytes()).collect();
    twins.push(format!("\u{feff}{clean}").into_bytes());
    twins.extend([u16::to_le_bytes, u16::to_be_bytes].map(|bytes| utf16(&clean.replace('\n', "\r\n"), bytes)));
    for twin in twins {
        assert_eq!(compacted(&twin), compacted(&clean), "{}", twin.escape_ascii());
    }
}

#[test]
fn a_row_that_shares_a_line_with_a_pager_survives() {
    let spaces = |count| " ".repeat(count);
    let pagers = [
        format!(" --More-- {0}{1}{0}", "\x08".repeat(9), spaces(8)),
        format!(" --More-- {0}{1}{0}", "^H".repeat(9), spaces(8)),
        format!(" --More-- {}", spaces(8)),
        format!("<--- More --->\r{}\r", spaces(14)),
        format!("<--- More --->{}", spaces(14)),
        format!("---(more 58%)---\r{}\r", spaces(40)),
        format!("---(more)---{}", spaces(40)),
        format!("  ---- More ----\x1b[42D{}\x1b[42D", spaces(42)),
        format!("  ---- More ----[42D{}[42D", spaces(42)),
        format!("---- More ----\r\r{}\r", spaces(15)),
        format!("Press any key to continue (Q to quit)\0\r{}\r", spaces(38)),
        "\x1b[7m--More--\x1b[m\r\x1b[K".into(),
        "\x1b[7mlines 1-23 \x1b[27m\x1b[K\r\x1b[K".into(),
        "\x1b[7mPress <SPACE> to continue or <Q> to quit:\x1b[m\x1b[60;D\x1b[K".into(),
        "-- MORE --, next page: Space, next line: Enter, quit: Control-C\x1b[24;1H\x1b[2K".into(),
        "--More--, next page: Space, next line: Return key, quit: Control-c".into(),
        "More: <space>,  Quit: q or CTRL+Z, One line: <return> \r".into(),
        "CTRL+C ESC q Quit SPACE n Next Page ENTER Next Entry a All \r\n".into(),
        "-- [Q quit|D dump|down]\r".into(),
        "--More-- or (q)uit\r\n".into(),
        "--More--(45%)\n".into(),
        "---(less 12%)---".into(),
    ];
    for pager in pagers {
        let paged = format!("{HEADER}{}{}{pager}{}{}", ROWS[0], ROWS[1], ROWS[2], ROWS[3]);
        assert_eq!(compacted(paged), compacted(table()), "{pager:?}");
    }
}

#[test]
fn a_pager_that_nobody_answered_stays() {
    for end in [
        " --More-- ",
        "--More--\r",
        "--More--\nsw1#",
        "--More--^C\nsw1#",
        "--More--\nclient_loop: send disconnect: Broken pipe\n",
        "---(more)---\r\nConnection to 192.0.2.1 closed.\r\n",
    ] {
        let output = compacted(format!("{}{end}", table()));
        let pager = output.lines().find(|line| line.to_lowercase().contains("more"));
        assert_eq!(pager.map(str::trim), end.lines().next().map(str::trim), "{output}");
    }
}

#[test]
fn words_that_only_look_like_a_pager_stay() {
    let banner = "banner login ^C\nPress any key to continue\n--More--\n^C\n";
    assert!(compacted(format!("!\nhostname sw1\n!\n{banner}!\n!\nend\n")).contains(banner));
    for line in ["-- more specific routes --", "lines 1-4 are busy", "Press any key to continue the test"] {
        assert!(compacted(format!("{line}\n{}", table())).contains(line.trim_matches(['-', ' '])), "{line}");
    }
}

#[test]
fn a_line_reads_as_a_terminal_would_show_it() {
    for (sent, shown) in [
        ("sw1#sh itn\x08 \x08\x08 \x08nt\x07", "sw1#sh int"),
        ("sw1#sh intx\x08\x1b[K", "sw1#sh int"),
        ("sw1#sh nt\x1b[2D\x1b[@i", "sw1#sh int"),
        ("sw1#sh xint\x1b[4D\x1b[P", "sw1#sh int"),
        ("sw1#sh ver\r\x1b[Ksw1#sh int", "sw1#sh int"),
        ("\x1b]0;title\x07\x1b[?2004h\x1b[1;32msw1\x1b(B\x1b[m#sh int", "sw1#sh int"),
        ("\x1b]0;title\x1b\\sw1#sh\x1b[Cint", "sw1#sh int"),
        ("sw1#sh \u{e9}\x08int", "sw1#sh int"),
        ("copied 10%\rcopied 55%\rcopied 100%", "copied 100%"),
        ("sw1#sh int\x1b[H\x1b[2Jsw1#sh ver", "sw1#sh int\nsw1#sh ver"),
        // Neither a stray CR nor an escape that never ends may take data with it.
        ("Software version 4.2\rbuild 7", "Software version 4.2\nbuild 7"),
        ("uplink \x1b]to core", "uplink ]to core"),
    ] {
        assert_eq!(compacted(format!("{sent}\r\n{}", table())), compacted(format!("{shown}\n{}", table())), "{sent:?}");
    }
}

#[test]
fn bytes_that_are_not_utf8_come_through_a_dirty_line() {
    let output = run([table().as_bytes(), b"\x1b[1mcaf\xe9 \x9b\xb0\x7c\x1b[m\r\n"].concat()).text;
    assert!(output.ends_with(b"caf\xe9 \x9b\xb0\x7c\n"), "{}", output.escape_ascii());
}

#[test]
fn binary_data_passes_through_whole() {
    let binaries = [
        noise(300),
        [&noise(300_000), table().repeat(2000).as_bytes()].concat(),
        [table().repeat(50).as_bytes(), &noise(400)].concat(),
        [b"\xff\xfe", &noise(2000)[..]].concat(),
        [b"\xef\xbb\xbf", &noise(2000)[..]].concat(),
        [table().as_bytes(), &[0; 512]].concat(),
        "/var/log/network/devices/sw1/running   config.txt\0".repeat(20).into_bytes(),
        utf16(&table(), u16::to_le_bytes)[2..].to_vec(),
    ];
    for (index, binary) in binaries.into_iter().enumerate() {
        let result = run(&binary);
        assert!(result.text == binary, "{index}");
        assert_eq!(result.report.passed_through, [PassedThrough::Binary], "{index}");
    }
}

#[test]
fn a_line_longer_than_a_window_passes_through_between_compacted_tables() {
    let long = format!("{}\r\n", "a   b ".repeat(100_000));
    let result = run(format!("{0}{long}sw1#show interfaces status\n{0}", table()));
    let text = String::from_utf8(result.text).unwrap();
    assert!(text.contains(&long) && !text.contains(ROWS[0]));
    assert_eq!(text.matches("err-disabled").count(), 2);
    assert_eq!(result.report.passed_through, [PassedThrough::OverLimit]);
}

#[test]
fn cursor_moves_cannot_make_the_output_grow() {
    let input = "\x1b[999Cx\n".repeat(1000);
    assert_eq!(compacted(&input), input);
}

#[test]
fn one_byte_reads_give_the_same_output() {
    let paged = format!("{0} --More-- \r          \r{0}", table());
    for input in [utf16(&paged, u16::to_be_bytes), format!("\u{feff}{paged}").into_bytes(), noise(99), b"\xef".to_vec()]
    {
        let mut text = Vec::new();
        let mut compactor = Compactor::new(&Options::default(), &mut text);
        input.chunks(1).for_each(|byte| compactor.push(byte).unwrap());
        compactor.finish().unwrap();
        assert_eq!(text, run(&input).text);
    }
}

#[test]
fn a_message_at_a_pager_survives_the_wipe() {
    let message = "%LINK-3-UPDOWN: Interface Gi1/0/7, changed state to down";
    let back = "\x08".repeat(10);
    for wipe in [
        format!("{back}{:10}{back}", ""),
        format!("\r{:10}\r", ""),
        "\r\x1b[K".into(),
        format!("\x1b[10D{:10}\x1b[10D", ""),
    ] {
        for (before, after) in [("\r\n", ""), ("\r\n", "\r"), ("", "")] {
            let output =
                compacted(format!("{HEADER}{} --More-- {before}{message}{after}{wipe}{}", ROWS[0], ROWS[1..].concat()));
            assert!(output.lines().any(|line| line.trim() == message), "{wipe:?}: {output}");
            assert!(
                output.lines().any(|line| line.starts_with("Gi1/0/2") && line.contains("err-disabled")),
                "{wipe:?}: {output}"
            );
        }
    }
}

#[test]
fn an_echo_that_was_scrolled_sideways_is_still_the_prompt() {
    let command = "show interfaces status | exclude notconnect|disabled|monitoring|inactive";
    let shown = format!("sw1#{}{}${:60}\r\n", &command[..60], "\x08".repeat(60), &command[20..]);
    assert_eq!(compacted(shown + &table()).lines().next().unwrap().trim_end(), format!("sw1#{command}"));
    let logged = format!("sw1#${}\n", &command[20..]);
    assert_eq!(compacted(logged.clone() + &table()), logged + &compacted(table()));
}

#[test]
fn escapes_that_repeat_a_character_or_move_right_are_acted_on() {
    for (sent, shown) in [("errors 10\x1b[5b", "errors 1000000"), ("a\x1b[Ib", "a b"), ("a\x1b[2ab", "a b")] {
        assert_eq!(crate::expanded(&compacted(format!("{sent}\n\n{}", table())))[0], shown);
    }
}

#[test]
fn a_table_that_the_terminal_wrapped_is_joined() {
    let row = |cells: [&str; 8]| cells.map(|cell| format!("{cell:>12}")).concat() + "\n";
    let mut table = row(["Port", "Align", "FCS", "Xmit", "Rcv", "Runts", "OutDiscards", "Giants"]);
    table.extend(["Gi0/1", "Gi0/3", "Gi0/5", "Gi0/7"].map(|port| row([port, "0", "1", "0", "0", "0", "512000", "7"])));
    let wrapped: String = table.lines().map(|line| format!("{}\n{}\n", &line[..80], &line[80..])).collect();
    assert_eq!(compacted(wrapped), compacted(table));
}

#[test]
fn other_lines_that_just_fill_the_terminal_are_not_joined() {
    let text = format!("description {}\nshutdown\n", "x".repeat(68)).repeat(6);
    assert!(!compacted(text).contains("xshutdown"));
}
