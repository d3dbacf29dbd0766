//! A member line, seen as a value with the values under it.

use crate::model::{Document, Kind, Line, Role, Type};
use crate::parse::tree::TEXT_KEY;

/// The longest list that is written on one line, if its items are short.
pub const MAX_INLINE_BYTES: usize = 200;
/// Longer items get a line each, where what they share can be folded.
pub const MAX_SHORT_ITEM_BYTES: usize = 24;
/// Any list of scalars this short is written on one line.
const MAX_SHORT_LIST_BYTES: usize = 120;
/// A string with fewer line breaks stays on one line, in quotes, if it is no longer than a list may be.
const MIN_BLOCK_BREAKS: usize = 3;

#[derive(Clone, Copy)]
pub struct Node<'d> {
    /// It is linked.
    pub document: &'d Document,
    pub at: usize,
}

/// The way to an only child.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Down<'d> {
    Key(&'d [u8]),
    OnlyItem,
}

impl<'d> Node<'d> {
    #[inline]
    pub fn line(self) -> &'d Line {
        &self.document.lines[self.at]
    }

    #[inline]
    pub fn kind(self) -> Type {
        if let Kind::Member(kind) = self.line().kind { kind } else { Type::Null }
    }

    #[inline]
    pub fn key(self) -> &'d [u8] {
        self.document.cell(self.line(), 0)
    }

    #[inline]
    pub fn text(self) -> &'d [u8] {
        self.document.cell(self.line(), 1)
    }

    /// How many lines it has, its own included.
    #[inline]
    pub fn size(self) -> usize {
        self.document.end(self.at) - self.at
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        self.kind().is_scalar()
    }

    /// Whether only some of it is in this part of a long document.
    #[inline]
    pub fn is_partial(self) -> bool {
        self.line().reminder || self.line().unfinished
    }

    /// Whether there is a list or a map of records under it.
    pub fn holds_records(self) -> bool {
        let lines = &self.document.lines[self.at + 1..self.at + self.size()];
        lines.iter().any(|line| line.role == Role::Record)
    }

    /// Its items or members.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'d>> + Clone {
        let document = self.document;
        let is_member = move |&at: &usize| matches!(document.lines[at].kind, Kind::Member(_));
        document.children(self.at).filter(is_member).map(move |at| Node { document, at })
    }

    #[inline]
    pub fn only_child(self) -> Option<Node<'d>> {
        let mut children = self.children();
        children.next().filter(|_| children.next().is_none())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.children().next().is_none()
    }

    /// The step to its one child, unless that is better shown in place.
    #[inline]
    pub fn down(self) -> Option<(Down<'d>, Node<'d>)> {
        match self.kind() {
            Type::Object => self.only_child().map(|child| (Down::Key(child.key()), child)),
            Type::List => self.only_child().filter(|child| !child.is_scalar()).map(|child| (Down::OnlyItem, child)),
            _ => None,
        }
    }

    pub fn innermost(self) -> Node<'d> {
        self.down().map_or(self, |(_, child)| child.innermost())
    }

    /// The text of an element that also has attributes. Those are its other members.
    #[inline]
    pub fn text_beside_attributes(self) -> Option<Node<'d>> {
        let is_text = |member: &Node| member.key() == TEXT_KEY.as_bytes();
        let mut members = self.children();
        let text = members.next().filter(is_text).filter(|text| text.is_scalar() && text.is_one_line())?;
        (members.clone().next().is_some() && !members.any(|member| is_text(&member))).then_some(text)
    }

    #[inline]
    pub fn is_one_line(self) -> bool {
        match self.kind() {
            Type::Null | Type::Literal => true,
            Type::String => {
                let most_breaks = if self.text().len() > MAX_INLINE_BYTES { 0 } else { MIN_BLOCK_BREAKS - 1 };
                !self.text().contains(&b'\n') || memchr::memchr_iter(b'\n', self.text()).nth(most_breaks).is_none()
            }
            Type::List => inline_bytes(self.children(), MAX_INLINE_BYTES).is_some(),
            Type::Object => self.is_empty(),
            Type::Output => false,
        }
    }
}

/// About how long `items` are as `[a b c]`, if they are scalars that read well so, within `most` bytes.
pub fn inline_bytes<'d>(items: impl Iterator<Item = Node<'d>>, most: usize) -> Option<usize> {
    let (mut count, mut bytes) = (0, 0);
    for item in items {
        (count, bytes) = (count + 1, bytes + item.text().len() + 1);
        if bytes > most || !item.is_scalar() || !item.is_one_line() {
            return None;
        }
    }
    (bytes <= MAX_SHORT_LIST_BYTES.max(count * MAX_SHORT_ITEM_BYTES)).then_some(bytes)
}
