//! Rows as `page` shows them.

use nterse::{Compactor, Options};

use crate::{line_with, ports};

fn shown(input: &str, colour: bool, width: usize) -> String {
    let mut text = Vec::new();
    let mut compactor = Compactor::new(&Options::default(), &mut text).for_people(colour).fitting_width(width);
    compactor.push(input.as_bytes()).unwrap();
    compactor.finish().unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn rows_under_a_template_line_up_under_their_names() {
    let text = shown(&ports(12, 1, |_, port| port), false, 200);
    let column = text.lines().find(|line| line.starts_with("name ")).unwrap().find("state").unwrap();
    for name in ["Ethernet1/1 ", "Ethernet1/12 "] {
        assert_eq!(line_with(&text, name).find("up"), Some(column), "{text}");
    }
}

#[test]
fn wide_rows_come_in_parts_that_fit_and_each_has_the_name() {
    let text = shown(&ports(6, 6, |_, port| port), false, 80);
    assert!(text.lines().all(|line| line.len() <= 80), "{text}");
    assert!(text.matches("Ethernet1/6 ").count() > 2, "{text}");
}

#[test]
fn a_fault_is_red_and_nothing_else_is() {
    let input = ports(6, 1, |number, port| if number == 4 { port.replace("is up", "is down") } else { port });
    let text = shown(&input, true, 200);
    assert!(line_with(&text, "Ethernet1/4").contains("\x1b[1;31mdown"), "{text}");
    assert_eq!(text.matches("\x1b[1;31m").count(), 1, "{text}");
}
