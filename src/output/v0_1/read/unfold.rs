//! Undoes the outer layer: groups, lists and repeats.

use super::group::Group;
use super::{MAX_EXPANSION_BYTES, Sink};
use crate::output::v0_1::syntax::{list, markers, template};

/// Groups nested deeper than this are read as text.
const MAX_NESTING: usize = 80;

pub type Lines = Vec<(usize, Vec<u8>)>;

#[derive(Default)]
pub struct Unfolder {
    state: State,
    nesting: usize,
}

#[derive(Default)]
enum State {
    #[default]
    Plain,
    /// Between a group's opening bracket and its closing one.
    Header {
        lines: Lines,
        open_brackets: isize,
        bytes: usize,
    },
    Rows {
        group: Box<Group>,
        after_blank: bool,
    },
}

impl Unfolder {
    pub fn inside(nesting: usize) -> Unfolder {
        Unfolder { state: State::Plain, nesting: nesting + 1 }
    }

    pub fn push(&mut self, depth: usize, text: &[u8], sink: Sink) {
        match &mut self.state {
            State::Plain if text.starts_with(&[markers::ESCAPE]) => sink(depth, text),
            State::Plain if text == markers::END => sink(0, b""),
            State::Plain if markers::group_opening(text).is_some() && self.nesting < MAX_NESTING => {
                self.state = State::Header { lines: Vec::new(), open_brackets: 0, bytes: 0 };
                self.push(depth, text, sink);
            }
            State::Plain => match bounded_repeats(text) {
                Some((line, count)) => (0..count).for_each(|_| sink(depth, line)),
                None => list::expand(text, &mut |line| sink(depth, line)),
            },
            State::Header { lines, open_brackets, bytes } => {
                lines.push((depth, text.to_vec()));
                *open_brackets += markers::bracket_balance(text);
                *bytes += text.len();
                if *open_brackets == 0
                    && text.ends_with(b"]")
                    && let Some(group) = Group::from_header(lines, self.nesting)
                {
                    self.state = State::Rows { group: Box::new(group), after_blank: false };
                } else if *open_brackets <= 0 || lines.len() > 4 * template::MAX_LINES || *bytes > MAX_EXPANSION_BYTES {
                    self.finish(sink);
                }
            }
            State::Rows { after_blank, .. } if text.is_empty() => *after_blank = true,
            State::Rows { group, after_blank } if depth > group.depth => {
                if std::mem::take(after_blank) {
                    group.push_own_line(0, b"", sink);
                }
                group.push_own_line(depth, text, sink);
            }
            State::Rows { group, after_blank: false } if depth == group.depth && text != markers::END => {
                group.push_row(text, sink)
            }
            State::Rows { .. } => {
                self.finish(sink);
                self.push(depth, text, sink);
            }
        }
    }

    pub fn finish(&mut self, sink: Sink) {
        match std::mem::take(&mut self.state) {
            State::Plain => {}
            State::Header { lines, .. } => lines.iter().for_each(|(depth, text)| sink(*depth, text)),
            State::Rows { mut group, after_blank } => {
                group.end_record(sink);
                if after_blank {
                    sink(0, b"");
                }
            }
        }
    }
}

pub fn bounded_repeats(text: &[u8]) -> Option<(&[u8], usize)> {
    markers::repeats(text).filter(|(line, count)| line.len() * count <= MAX_EXPANSION_BYTES)
}
