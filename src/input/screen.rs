//! One line of a terminal. A line that has been left is never changed, so no escape can destroy it.

use anstyle_parse::{Params, Parser, Perform};
use bstr::ByteSlice;

use super::{pager, prompt};

/// How far right an escape can move the cursor, and the widest line that one can edit.
const MAX_SCREEN_COLUMNS: usize = 1024;

const TAB_STOP: usize = 8;
/// A scrolled command is put together only where its two parts overlap by this much.
const MIN_SCROLL_OVERLAP: usize = 8;

const ESCAPE: u8 = 0x1B;
const STRING_TERMINATOR: &[u8] = b"\x1B\\";

/// The control bytes that a terminal acts on or swallows. Others, such as ETX and tab, are text.
pub const ARTEFACTS: &[u8; 9] = &[0, 0x07, 0x08, b'\r', 0x0E, 0x0F, 0x11, 0x13, ESCAPE];

/// A UTF-8 character, or bytes that are none, padded with NULs.
type Cell = [u8; 4];
const DOLLAR: Cell = [b'$', 0, 0, 0];
const BLANK: Cell = [b' ', 0, 0, 0];

pub struct Screen<'a> {
    out: &'a mut Vec<u8>,
    /// `out` stops growing at about this length.
    max_bytes: usize,
    cells: Vec<Cell>,
    column: usize,
    saved_column: usize,
    /// The row, once an escape has named it.
    row: Option<usize>,
    /// The cursor has moved since the last character.
    moved: bool,
    /// The whole line is erased. That takes effect only if something replaces it, because
    /// `grep --color` puts an erase after the CR of a line that it means to show.
    erased: bool,
    escape_ended: bool,
    /// A pager's prompt above has yet to be wiped, so the wipe will fall on whatever was printed since.
    is_at_pager: bool,
    /// Where a device that scrolls a long command sideways put its `$`, and the command until then.
    scrolled: Option<(usize, Vec<Cell>)>,
}

impl<'a> Screen<'a> {
    /// Appends to `out` what a terminal would show for `line`, which has no LF. Takes and returns whether a
    /// pager's prompt has yet to be wiped.
    pub fn show(line: &[u8], out: &'a mut Vec<u8>, max_bytes: usize, is_at_pager: bool) -> bool {
        let mut screen = Screen {
            out,
            max_bytes,
            cells: Vec::with_capacity(line.len()),
            column: 0,
            saved_column: 0,
            row: None,
            moved: false,
            erased: false,
            escape_ended: false,
            is_at_pager,
            scrolled: None,
        };
        for segment in line.split_str("\r").filter(|segment| !segment.is_empty()) {
            if screen.would_garble(segment) || screen.has_message_at_pager() {
                screen.leave_line();
            }
            screen.move_to(0);
            screen.write(segment);
        }
        if screen.erased && screen.is_pager() {
            screen.cells.clear();
        }
        screen.copy_line();
        screen.is_at_pager
    }

    /// Whether the line holds a message that the device printed while its pager waited.
    fn has_message_at_pager(&self) -> bool {
        let start: Vec<u8> = text(&self.cells).take(2 * pager::MAX_BYTES).collect();
        match pager::strip(&start) {
            Some(rest) => !rest.trim_ascii().is_empty(),
            None => self.is_at_pager && !start.trim_ascii().is_empty() && prompt::opener(&start).is_none(),
        }
    }

    /// Moves left, as a wipe does first.
    fn go_back(&mut self, count: usize) {
        if (self.is_at_pager || !self.moved) && self.has_message_at_pager() {
            self.leave_line();
            self.column = 0;
        }
        self.is_at_pager = false;
        self.move_to(self.column.saturating_sub(count));
    }

    /// The line's cells, with the start of a command that the device scrolled out of sight.
    fn unscroll(&mut self) {
        let Some((mark, earlier)) = self.scrolled.take() else { return };
        let Some([DOLLAR, shown @ ..]) = self.cells.get(mark..) else { return };
        let overlap = shown.get(..MIN_SCROLL_OVERLAP).unwrap_or_default();
        let is_place = |at: &usize| {
            let rest = &earlier[*at..];
            !overlap.is_empty() && rest.starts_with(overlap) && rest.iter().zip(shown).all(|(old, new)| old == new)
        };
        if let Some(start) = (mark..earlier.len()).find(is_place) {
            self.cells = [&earlier[..start], shown].concat();
        }
    }

    /// A device that means to overwrite a line covers all of it, and does not overwrite rows of
    /// data. Any other bare CR ends a line.
    fn would_garble(&mut self, segment: &[u8]) -> bool {
        if self.erased
            || segment.iter().any(|&byte| matches!(byte, ESCAPE | 0x08))
            || segment.iter().all(|byte| ARTEFACTS.contains(byte))
        {
            return false;
        }
        self.trim_to(0);
        if self.is_pager() {
            return false;
        }
        let old = text(&self.cells).collect::<Vec<_>>();
        let is_row =
            old.trim_ascii().contains_str("  ") && !segment.starts_with(&old) && !segment.trim_ascii().is_empty();
        is_row || segment.chars().count() < self.cells.len()
    }

    fn write(&mut self, mut bytes: &[u8]) {
        while let Some(&byte) = bytes.first() {
            let mut taken = 1;
            match byte {
                ESCAPE => taken = self.escape(bytes),
                0x08 => self.go_back(1),
                _ if ARTEFACTS.contains(&byte) => {}
                _ => {
                    taken = bstr::decode_utf8(bytes).1;
                    self.put(&bytes[..taken]);
                }
            }
            bytes = &bytes[taken..];
        }
    }

    /// Acts on the escape sequence that `bytes` starts with, and returns its length.
    fn escape(&mut self, bytes: &[u8]) -> usize {
        let end = bytes[1..].find_byte(ESCAPE).map_or(bytes.len(), |next| next + 1);
        let mut parser = Parser::<anstyle_parse::DefaultCharAccumulator>::new();
        self.escape_ended = false;
        for (at, &byte) in bytes[..end].iter().enumerate() {
            parser.advance(self, byte);
            if self.escape_ended {
                return at + 1;
            }
        }
        // One that never ends would swallow the text after it, so only its ESC goes.
        if bytes[end..].starts_with(STRING_TERMINATOR) { end } else { 1 }
    }

    /// Prints the last character `count` more times, as far as the widest line.
    fn repeat(&mut self, count: usize) {
        let Some(&cell) = self.cells.get(self.column.wrapping_sub(1)) else { return };
        let character: Vec<u8> = text(&[cell]).collect();
        for _ in 0..count.min(MAX_SCREEN_COLUMNS.saturating_sub(self.column)) {
            self.put(&character);
        }
    }

    fn put(&mut self, character: &[u8]) {
        let overwrites = self.moved && self.column + MIN_SCROLL_OVERLAP < self.cells.len();
        if character == b"$" && overwrites && self.cells.len() <= MAX_SCREEN_COLUMNS {
            let shown = self.cells.clone();
            self.unscroll();
            self.scrolled = Some((self.column, std::mem::replace(&mut self.cells, shown)));
        }
        if self.erased || (self.moved && self.column < self.cells.len() && self.is_pager()) {
            self.cells.clear();
        }
        if self.moved {
            self.trim_to(self.column);
        }
        (self.moved, self.erased) = (false, false);
        let mut cell = [0; 4];
        cell[..character.len()].copy_from_slice(character);
        if self.column >= self.cells.len() {
            self.cells.resize(self.column + 1, BLANK);
        }
        self.cells[self.column] = cell;
        self.column += 1;
    }

    fn move_to(&mut self, column: usize) {
        self.column = column.min(self.cells.len().max(MAX_SCREEN_COLUMNS));
        self.moved = true;
    }

    /// Drops the blanks that a wipe left at the end of the line, from `column` on.
    fn trim_to(&mut self, column: usize) {
        while self.cells.len() > column && self.cells.last() == Some(&BLANK) {
            self.cells.pop();
        }
    }

    fn is_pager(&self) -> bool {
        self.cells.len() <= pager::MAX_BYTES && pager::is_alone(&text(&self.cells).collect::<Vec<_>>())
    }

    fn copy_line(&mut self) {
        if self.moved {
            self.trim_to(self.column);
        }
        self.unscroll();
        if self.out.len() <= self.max_bytes {
            self.out.extend(text(&self.cells));
        }
    }

    /// Moves to another row, and keeps this one if it says anything.
    fn leave_line(&mut self) {
        if self.cells.iter().any(|&cell| cell != BLANK) && !self.is_pager() {
            self.copy_line();
            self.out.push(b'\n');
        }
        self.cells.clear();
        self.move_to(self.column);
        self.erased = false;
    }

    fn go_to(&mut self, row: usize, column: usize) {
        if self.row.map_or(column < self.cells.len(), |known| known != row) {
            self.leave_line();
        }
        self.row = Some(row);
        self.move_to(column);
    }

    /// Erases, deletes or inserts within the line.
    fn edit(&mut self, action: u8, argument: usize) {
        let length = self.cells.len();
        let (start, end) = (self.column.min(length), (self.column + argument.max(1)).min(length));
        match (action, argument) {
            (b'K' | b'J', 0) if start > 0 => self.cells.truncate(start),
            (b'K', 0 | 2) | (b'J', 0) => self.erased = true,
            (b'J', _) => self.leave_line(),
            _ if length > MAX_SCREEN_COLUMNS => {}
            (b'K', _) => self.cells[..end].fill(BLANK),
            (b'X', _) => self.cells[start..end].fill(BLANK),
            (b'P', _) => drop(self.cells.drain(start..end)),
            _ => drop(self.cells.splice(start..start, vec![BLANK; argument.clamp(1, MAX_SCREEN_COLUMNS)])),
        }
    }
}

impl Perform for Screen<'_> {
    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _ignore: bool, action: u8) {
        self.escape_ended = true;
        let argument = |index| params.iter().nth(index).map_or(0, |param| usize::from(param[0]));
        let count = argument(0).max(1);
        match action {
            _ if !intermediates.is_empty() => {}
            b'C' | b'a' => self.move_to(self.column + count),
            b'D' => self.go_back(count),
            b'I' => self.move_to((self.column / TAB_STOP + count) * TAB_STOP),
            b'Z' => self.move_to(self.column.div_ceil(TAB_STOP).saturating_sub(count) * TAB_STOP),
            b'b' => self.repeat(count),
            b'G' | b'`' => self.move_to(count - 1),
            b'H' | b'f' => self.go_to(count, argument(1).max(1) - 1),
            b'A' | b'B' | b'd' | b'e' | b'S' | b'T' => self.leave_line(),
            b'E' | b'F' | b'L' | b'M' => {
                self.leave_line();
                self.move_to(0);
            }
            b'J' | b'K' | b'P' | b'X' | b'@' => self.edit(action, argument(0)),
            b's' => self.saved_column = self.column,
            b'u' => self.move_to(self.saved_column),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _ignore: bool, action: u8) {
        self.escape_ended = true;
        match action {
            _ if !intermediates.is_empty() => {}
            b'E' if self.cells.is_empty() => self.out.push(b'\n'),
            b'E' | b'c' => {
                self.leave_line();
                self.move_to(0);
            }
            b'D' | b'M' => self.leave_line(),
            b'7' => self.saved_column = self.column,
            b'8' => self.move_to(self.saved_column),
            _ => {}
        }
    }

    fn osc_dispatch(&mut self, _params: &[&[u8]], _bell_terminated: bool) {
        self.escape_ended = true;
    }
}

fn text(cells: &[Cell]) -> impl Iterator<Item = u8> {
    cells.iter().flatten().copied().filter(|&byte| byte != 0)
}
