//! A log's lines: which are events, and which events are of one kind.

use crate::model::{Document, Kind};
use crate::text::class::{self, Class};
use crate::text::lexer::{Word, lex};
use crate::text::{Span, hash, mix, shape};

/// A line with a time and fewer words than this is a row of figures, and no message.
const MIN_MESSAGE_WORDS: usize = 2;
/// A time may follow a serial number, a host's name or a card's, within this many words.
const MAX_WORDS_BEFORE_TIME: usize = 3;

pub struct Event {
    /// The same for messages that differ only in their names and numbers.
    pub kind: u64,
    pub time: Span,
    /// The interfaces, addresses and other names in its message.
    pub subjects: Vec<Span>,
}

/// Reads one line after another, and reuses its buffer.
#[derive(Default)]
pub struct EventReader {
    words: Vec<Word>,
}

/// Whether line `at` opens with a time or has a tag such as `%LINK-3-UPDOWN`.
pub fn is_event(document: &Document, at: usize) -> bool {
    let line = &document.lines[at];
    line.kind == Kind::Text && (line.shape == shape::EVENT || tag(document.text(line)).is_some())
}

/// Where a line has a tag such as `%LINK-3-UPDOWN`, and the syslog level in it.
pub fn tag(text: &[u8]) -> Option<(Span, u8)> {
    memchr::memchr_iter(b'%', text).find_map(|start| {
        let rest = &text[start + 1..];
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
        let level = rest[..length].windows(3).find(|three| matches!(three, [b'-', b'0'..=b'7', b'-']))?;
        rest[0].is_ascii_uppercase().then(|| (Span::new(start..start + 1 + length), level[1] - b'0'))
    })
}

impl EventReader {
    pub fn read(&mut self, document: &Document, at: usize) -> Option<Event> {
        if !is_event(document, at) {
            return None;
        }
        let text = document.text(&document.lines[at]);
        lex(text, &mut self.words);
        let (time, message) = split_time(text, &self.words);
        let tag = tag(text).map(|(tag, _)| tag.of(text));
        let (mut kind, mut subjects, mut plain_words) = (hash(tag), Vec::new(), 0);
        for word in message {
            let own = word.span.of(text);
            match word.class {
                Class::Plain | Class::Remark | Class::Quoted => {
                    kind = mix(kind, hash(own));
                    plain_words += 1;
                }
                Class::Address | Class::Name if own[0] != b'%' => subjects.push(word.span),
                _ => {}
            }
        }
        (tag.is_some() || plain_words >= MIN_MESSAGE_WORDS).then_some(Event { kind, time, subjects })
    }
}

/// The date and time that a line opens with, and the words after them.
fn split_time<'w>(text: &[u8], words: &'w [Word]) -> (Span, &'w [Word]) {
    let is_time = |word: &Word| {
        let own = word.span.of(text);
        // IOS marks a time that no server has confirmed: `*Mar  9`.
        let own = own.strip_prefix(b"*").or(own.strip_prefix(b".")).unwrap_or(own);
        word.class == Class::Time || class::is_month_or_day(own)
    };
    let Some(start) = words.iter().take(MAX_WORDS_BEFORE_TIME).position(is_time) else {
        return (Span::default(), words);
    };
    let run = words[start..].iter().take_while(|word| is_time(word) || word.class == Class::Number).count();
    let last = start + words[start..start + run].iter().rposition(is_time).unwrap_or(0);
    (words[start].span.to(words[last].span), &words[last + 1..])
}
