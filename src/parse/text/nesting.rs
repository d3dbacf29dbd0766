//! Turns indentation into depth.

use super::source::SourceLine;
use crate::text::scan::{first, one_of};
use crate::text::shape::shape;

/// Lines nested deeper than this stay at this depth.
pub const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Nesting {
    /// The indentation of each line that is still open.
    indents: Vec<usize>,
    /// Where the last line's first number or label ended.
    right_edge: Option<usize>,
    /// The indentation and shape of the first line, if it is indented.
    opening: Option<(usize, u32)>,
}

impl Nesting {
    pub fn depth_of(&mut self, line: &SourceLine) -> u16 {
        // Where a record's first line is indented past its later ones, the next record is no part of the last line.
        let opening = || (line.indent, shape(line.content()));
        if self.indents.is_empty() {
            self.opening = (line.indent > 0).then(opening);
        } else if line.after_gap() && self.opening.is_some_and(|first| first.0 == line.indent && first == opening()) {
            self.indents.clear();
        }
        let right_edge = right_edge(line);
        let previous = std::mem::replace(&mut self.right_edge, right_edge);
        // Numbers and labels that line up on the right differ in indentation, but not in depth.
        if right_edge.is_some() && right_edge == previous && !self.indents.is_empty() {
            let parent = self.indents.iter().rev().nth(1).copied();
            if parent.is_none_or(|parent| parent < line.indent) {
                self.indents.pop();
                self.indents.push(line.indent);
                return self.indents.len() as u16 - 1;
            }
        }
        self.open(line.indent)
    }

    /// The depth of a table or an aligned block that starts `indent` spaces in.
    pub fn depth_of_block(&mut self, indent: usize) -> u16 {
        self.right_edge = None;
        self.open(indent)
    }

    fn open(&mut self, indent: usize) -> u16 {
        while self.indents.last().is_some_and(|&open| open >= indent) || self.indents.len() > MAX_DEPTH {
            self.indents.pop();
        }
        self.indents.push(indent);
        self.indents.len() as u16 - 1
    }
}

fn right_edge(line: &SourceLine) -> Option<usize> {
    let content = line.content();
    let digits = content.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits > 0 {
        return matches!(content.get(digits), Some(b' ' | b':')).then_some(line.indent + digits);
    }
    let colon = first(content, one_of(b":"))?;
    let has_value = content.get(colon + 1) == Some(&b' ');
    (has_value && !content[..colon].ends_with(b"  ")).then_some(line.indent + colon)
}
