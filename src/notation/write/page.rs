//! The text being written, and the table or group that is still open at its end.

use crate::notation::syntax::markers;
use crate::tokens;

/// A table or group. More rows could follow it, so anything else must end it first.
#[derive(Clone, PartialEq)]
pub struct Open {
    pub depth: usize,
    pub header: Vec<u8>,
    pub kind: OpenKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OpenKind {
    Table { has_constants: bool },
    Group,
}

impl Open {
    /// A deeper line would belong to a group's last record even after a blank line.
    pub fn close(&self, next_is_deeper: bool, out: &mut Vec<u8>) {
        if self.kind == OpenKind::Group && next_is_deeper {
            out.resize(out.len() + self.depth, b' ');
            out.extend_from_slice(markers::END);
        }
        out.push(b'\n');
    }

    /// Writes what must stand between the last row and `text`, and returns the rest of `text`. If that
    /// opens with the same header, its rows just go on.
    pub fn lead_into<'t>(&self, text: &'t [u8], out: &mut Vec<u8>) -> &'t [u8] {
        let (indent, line) = text.split_at(text.iter().take_while(|&&byte| byte == b' ').count());
        let header = if self.kind == OpenKind::Group { Some(line) } else { line.strip_prefix(markers::CONTINUED) };
        let rows = header.and_then(|header| header.strip_prefix(&self.header[..])?.strip_prefix(b"\n"));
        let Some(rows) = rows.filter(|_| indent.len() == self.depth) else {
            self.close(indent.len() > self.depth, out);
            return text;
        };
        if self.kind == (OpenKind::Table { has_constants: true }) && rows.get(self.depth) != Some(&b'[') {
            out.extend([indent, markers::ALL_COLUMNS, b"\n"].concat());
        }
        rows
    }
}

#[derive(Default)]
pub struct Page {
    pub bytes: Vec<u8>,
    pub open: Option<Open>,
    /// Where no blank line is wanted.
    start: usize,
}

/// A place to come back to after trying one way of writing.
pub struct Mark {
    length: usize,
    open: Option<Open>,
}

impl Page {
    /// No blank line is wanted before the next line.
    pub fn start_afresh(&mut self) {
        self.start = self.bytes.len();
    }

    /// Starts a line that is no row of what is open.
    pub fn start_line(&mut self, depth: usize, after_blank: bool) {
        match self.open.take() {
            Some(open) => open.close(depth > open.depth, &mut self.bytes),
            None if after_blank && self.bytes.len() != self.start => self.bytes.push(b'\n'),
            None => {}
        }
        self.indent(depth);
    }

    pub fn indent(&mut self, depth: usize) {
        self.bytes.resize(self.bytes.len() + depth, b' ');
    }

    pub fn line(&mut self, depth: usize, after_blank: bool, text: &[u8]) {
        self.start_line(depth, after_blank);
        self.bytes.extend_from_slice(text);
        self.bytes.push(b'\n');
    }

    pub fn mark(&self) -> Mark {
        Mark { length: self.bytes.len(), open: self.open.clone() }
    }

    pub fn cost_since(&self, mark: &Mark) -> usize {
        tokens::estimate(&self.bytes[mark.length..])
    }

    /// Takes back what was written since `mark`, in a form that [`Page::restore`] can put back.
    pub fn rewind(&mut self, mark: &Mark) -> (Vec<u8>, Option<Open>) {
        (self.bytes.split_off(mark.length), std::mem::replace(&mut self.open, mark.open.clone()))
    }

    pub fn restore(&mut self, mark: &Mark, (bytes, open): (Vec<u8>, Option<Open>)) {
        self.bytes.truncate(mark.length);
        self.bytes.extend_from_slice(&bytes);
        self.open = open;
    }

    /// Writes in two ways, and keeps the cheaper; the second on a tie. `good_enough` can spare the second.
    /// The first may fail, and otherwise returns how many tokens more it must save for being harder to read.
    pub fn cheaper<C>(
        &mut self,
        context: &mut C,
        first: impl FnOnce(&mut C, &mut Page) -> Option<usize>,
        good_enough: usize,
        second: impl FnOnce(&mut C, &mut Page),
    ) {
        let mark = self.mark();
        let cost = first(context, self).map(|penalty| penalty + self.cost_since(&mark));
        if cost.is_some_and(|cost| cost <= good_enough) {
            return;
        }
        let written = self.rewind(&mark);
        second(context, self);
        if cost.is_some_and(|cost| cost < self.cost_since(&mark)) {
            self.restore(&mark, written);
        }
    }
}
