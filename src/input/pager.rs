//! Pager prompts, as they look when nothing has wiped them.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};

/// A pager starts at the margin. Further right, the same words are a cell.
const MAX_INDENT: usize = 2;
/// No pager prompt is longer.
pub const MAX_BYTES: usize = 128;

/// The prompts, in any letter case. `might_start` must let each one through.
const PROMPTS: &[&str] = &[
    // Cisco, Arista, Junos, Huawei, H3C, FortiOS and F5, then the help that HPE, Brocade, Zyxel and Dell add.
    r"<?-{2,4} ?\(?(more|less)( \d+%| ?\([^)]{1,60}\))?\)? ?-{2,4}>?( ?\(\d+%\)| or \(q\)uit| \(q\) ?quit \(u\) pageup \(/\) search \(n\) repeat|,? next page: .{1,60}quit: (control-c|ctrl-c|\^c|esc|q))?",
    r"--more or \(q\)uit current module or <ctrl-z> to abort",
    // RouterOS
    r"-- \[q quit\|[a-z |-]{1,50}\]",
    // SR OS, EXOS, AireOS, Fabric OS, Cisco Small Business and D-Link
    r"press any key to continue( \(q to quit\)| or esc to stop scrolling\.|\.* *$)",
    r"press <space> to continue or <q> to quit:?",
    r"press enter to continue( or <ctrl-z> to abort|\.* *$)",
    r"type <cr> to continue, q<cr> to stop:",
    r"more: <space>, +quit: q( or ctrl\+z| or <ctrl>\+z)?, one line: <return>",
    r"ctrl\+c esc q quit space n next page (enter next entry a all|p previous page r refresh)",
    // less, as on PAN-OS
    r"lines \d+-\d+(/\d+)?( \(end\)| \d+%)? *$",
];

/// What is left of a wipe once a log has lost its control bytes or spelt them out.
const SPELT_WIPE: &str = r"(\^?\[?\[[0-9;]*m)*( ?(\^H|\^M|(\^\[)?\[\d*[DK])+( *(\^H|\^M|(\^\[)?\[\d*[DK])+)?)?";

/// The spaces that follow each prompt and wipe it, longest first, where the log kept only printable bytes.
const WIPES: &[(&str, &[usize])] = &[
    (" --More--", &[9, 1]),
    ("--More--", &[10, 8, 1]),
    ("<--- More --->", &[14]),
    ("---(more", &[40]),
    ("  ---- More ----", &[42, 16]),
    ("---- More ----", &[15]),
];

static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(" *(?i:{})(?<wipe>{SPELT_WIPE})", PROMPTS.join("|"));
    let config = Regex::config().utf8_empty(false).onepass(false).dfa(false).hybrid(false).auto_prefilter(false);
    let syntax = syntax::Config::new().unicode(false).utf8(false);
    Regex::builder().configure(config).syntax(syntax).build(&pattern).expect("the pattern is valid")
});

/// Keeps the pattern from being compiled or run for ordinary lines.
#[inline]
fn might_start(line: &[u8]) -> bool {
    let indent = line.iter().take(MAX_INDENT).take_while(|&&byte| byte == b' ').count();
    let text = &line[indent..];
    let starts =
        |text: &[u8], word: &str| text.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word.as_bytes()));
    match text.first().map(u8::to_ascii_lowercase) {
        Some(b'-' | b'<') => {
            let marks = text.iter().take(6).take_while(|byte| b"<-( ".contains(byte)).count();
            ["more", "less", "[q"].iter().any(|word| starts(&text[marks..], word))
        }
        Some(b'p') => starts(text, "press "),
        Some(b't') => starts(text, "type <"),
        Some(b'm') => starts(text, "more: "),
        Some(b'c') => starts(text, "ctrl+c"),
        Some(b'l') => text.starts_with(b"lines "),
        _ => false,
    }
}

/// What follows the pager prompt that `line` starts with, and its wipe.
#[inline]
pub fn strip(line: &[u8]) -> Option<&[u8]> {
    might_start(line).then(|| strip_match(line)).flatten()
}

fn strip_match(line: &[u8]) -> Option<&[u8]> {
    let mut found = PATTERN.create_captures();
    PATTERN.search_captures(&Input::new(&line[..line.len().min(2 * MAX_BYTES)]).anchored(Anchored::Yes), &mut found);
    let wipe = found.get_group_by_name("wipe")?;
    let rest = &line[wipe.end..];
    if !wipe.is_empty() {
        return Some(rest);
    }
    let spaces = rest.find_not_byteset(" ").unwrap_or(rest.len());
    let widths = WIPES.iter().find(|(prompt, _)| line.starts_with_str(prompt)).map_or(&[][..], |(_, widths)| widths);
    Some(&rest[widths.iter().copied().find(|&width| width <= spaces).unwrap_or(0)..])
}

/// Whether `line` is a pager prompt and nothing else.
#[inline]
pub fn is_alone(line: &[u8]) -> bool {
    strip(line).is_some_and(|rest| rest.trim_ascii().is_empty())
}
