//! No path around the redactor.

use nterse::{Compactor, Options, compact, redact};

use crate::*;

fn copied(input: &[u8]) -> String {
    let mut output = Vec::new();
    redact::copy(input, &mut output, &Options::default()).unwrap();
    String::from_utf8_lossy(&output).into_owned()
}

#[test]
fn the_edges_of_pushes_and_windows_do_not_matter() {
    let text = unmarked(MARKED).repeat(30);
    let whole = compact(text.as_bytes(), &redacting()).unwrap().text;
    assert_no_secret(&whole);
    let (mut random, mut streamed) = (fastrand::Rng::with_seed(1), Vec::new());
    let mut compactor = Compactor::new(&redacting(), &mut streamed);
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        let (pushed, later) = rest.split_at(random.usize(1..300).min(rest.len()));
        compactor.push(pushed).unwrap();
        rest = later;
    }
    compactor.finish().unwrap();
    assert!(streamed == whole);
}

#[test]
fn a_stall_at_any_byte_shows_no_secret() {
    let mut output = Vec::new();
    let mut compactor = Compactor::new(&redacting(), &mut output);
    for byte in unmarked(MARKED).bytes() {
        compactor.push(&[byte]).and_then(|()| compactor.flush()).unwrap();
    }
    compactor.finish().unwrap();
    assert_no_secret(&output);
}

#[test]
fn a_stall_shows_a_prompt_and_keeps_back_half_a_password() {
    for (sent, shown) in [("r1#", "r1#"), ("Password: ", "Password: "), ("enable secret hun", "enable ")] {
        let mut output = Vec::new();
        let mut compactor = Compactor::new(&redacting(), &mut output);
        compactor.push(sent.as_bytes()).and_then(|()| compactor.flush()).unwrap();
        drop(compactor);
        assert_eq!(String::from_utf8_lossy(&output), shown);
    }
}

#[test]
fn a_line_longer_than_a_window_is_searched() {
    let padding = "abcdefg ".repeat(40_000);
    let output = compact(format!("{padding}password hunter2 {padding}\nnext\n").as_bytes(), &redacting()).unwrap();
    assert!(output.text == format!("{padding}password <secret 1> {padding}\nnext\n").as_bytes());
}

#[test]
fn json_on_one_line_is_searched_in_pieces_that_keep_their_context() {
    let others = r#""port":"a, b","#.repeat(10_000);
    let marked = format!(r#"{{"snmp":{{{others}"communities":[{{{others}"name":"«tern»"}}]}},{others}"name":"kept"}}"#);
    assert_redacts(&marked, &redacted(&unmarked(&marked)));
}

#[test]
fn a_long_list_of_numbers_is_not_withheld() {
    let marked = format!(r#"{{"psk":"«a,1»","counts":[{}0],"psk":"«tern»"}}"#, "1,".repeat(300_000));
    assert_redacts(&marked, &redacted(&unmarked(&marked)));
}

#[test]
fn a_line_that_cannot_be_searched_is_withheld() {
    let crowded = format!("password hunter2{}\nnext\n", " a".repeat(300_000));
    let nested = (0..12).fold("password hunter2".to_owned(), |text, _| serde_json::json!(text).to_string());
    let endless = format!("password hunter2{}\nnext\n", "a".repeat(65 << 20));
    for text in [crowded, nested + "\nnext\n", endless] {
        let output = redacted(&text);
        assert!(output.contains("[withheld: a line") && !output.contains("hunter2") && output.ends_with("\nnext\n"));
    }
}

#[test]
fn utf_16_is_decoded_or_withheld() {
    let text = "hostname r1\r\nenable secret hunter2\r\n";
    let bare: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(copied(&[b"\xFF\xFE", &bare[..]].concat()), "hostname r1\r\nenable secret <secret 1>\r\n");
    // With no byte order mark, and after other text, as PowerShell's `>>` leaves it.
    for input in [bare.clone(), [&b"up\n".repeat(30_000)[..], &bare].concat()] {
        let output = copied(&input).replace('\0', "");
        assert!(!output.contains("hunter2") && (output.contains("[withheld: ") || output.contains("<secret 1>")));
    }
}

#[test]
fn binary_data_is_withheld() {
    let mut random = fastrand::Rng::with_seed(2);
    let bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(200_000).collect();
    let output = compact(&bytes, &redacting()).unwrap().text;
    assert_eq!(output, b"[withheld: the rest is binary data, which cannot be searched for secrets]\n");
}

#[test]
fn escapes_and_backspaces_hide_nothing() {
    for (raw, expected) in [
        ("enable \x1b[01;31mpass\x1b[mword hunter2\n", "enable password <secret 1>\n"),
        (
            " --More-- \x08\x08\x08\x08\x08\x08\x08\x08\x08\x08          \x08\x08\x08\x08\x08\x08\x08\x08\x08\x08 key tern\n",
            " key <secret 1>\n",
        ),
        ("r1#password hunter2\x08\x08\x08\x08\x08\x08\x08\x1b[K\n", "r1#password\n"),
        ("\x1b[32mpassword aging\x1b[m\n", "\x1b[32mpassword aging\x1b[m\n"),
    ] {
        assert_eq!(redacted(raw).replace(" \n", "\n"), expected);
    }
}

/// A panic would withhold the rest of the input.
#[test]
fn broken_text_never_stops_the_search() {
    let (text, mut random) = (unmarked(MARKED), fastrand::Rng::with_seed(3));
    let marks = b"\"'\\<>/{}[]=:,;&$%|# \n\t-";
    for _ in 0..3000 {
        let start = random.usize(..text.len() - 300);
        let mut broken = text.as_bytes()[start..start + random.usize(..300)].to_vec();
        for _ in 0..random.usize(..12) {
            let at = random.usize(..=broken.len());
            broken.splice(at..(at + random.usize(..12)).min(broken.len()), [marks[random.usize(..marks.len())]]);
        }
        let output = copied(&broken);
        assert!(!output.contains("[withheld"), "{:?}", String::from_utf8_lossy(&broken));
    }
}
