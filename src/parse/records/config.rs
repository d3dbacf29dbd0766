//! The blocks of a configuration. Each outermost statement is a record.

use crate::model::{Document, Kind, Role, level};
use crate::spec::common::configuration as words;
use crate::text::shape::shape;

/// Deeper indentation nests no further.
const MAX_INDENT: usize = 256;

pub fn find(document: &mut Document) {
    let indent = |text: &[u8]| text.len() - text.trim_ascii_start().len();
    let is_statement = |at: &usize| document.lines[*at].kind == Kind::Exact && document.lines[*at].level == level::BODY;
    let statements: Vec<usize> = (0..document.lines.len()).filter(is_statement).collect();
    let is_flat = statements.iter().all(|&at| indent(document.text(&document.lines[at])) == 0);
    let mut is_in_block = false;
    for at in statements {
        let line = document.lines[at];
        let (text, statement) = (document.text(&line), document.text(&line).trim_ascii());
        let opens_block = is_flat && words::BLOCKS.opens(text);
        let is_inner = is_in_block && !opens_block && !line.after_gap || words::CLOSERS.contains(statement);
        is_in_block = opens_block || is_in_block && is_inner;
        // RouterOS names a section by its path, as in `/ip address`.
        let is_section = matches!(text, [b'/', b'a'..=b'z', ..]) && !text.contains(&b'=');
        let own_level = level::of_depth(indent(text).min(MAX_INDENT) as u16) + u16::from(is_inner);
        let own_shape = if statement.is_empty() { 0 } else { shape(statement) };
        let line = &mut document.lines[at];
        (line.level, line.shape) = (if is_section { level::SCOPE } else { own_level }, own_shape);
        line.role = if is_section { Role::Scope } else { Role::Line };
    }
    document.link();
    for at in 0..document.lines.len() {
        let is_outermost = document.parent(at).is_none_or(|parent| document.lines[parent].level < level::BODY);
        let line = &document.lines[at];
        let is_comment = || matches!(document.text(line).trim_ascii(), [] | [b'!' | b'#', ..]);
        if line.kind == Kind::Exact && line.level >= level::BODY && is_outermost && !is_comment() {
            document.lines[at].role = Role::Record;
        }
    }
}
